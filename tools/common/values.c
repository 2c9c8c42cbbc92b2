#include "tools/common/values.h"

#include "base/color.h"
#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char character) {
    return isdigit((unsigned char)character);
}

static bool skip(const char **cursor, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(*cursor, word, length) != 0)
        return false;
    *cursor += length;
    return true;
}

static void skip_spaces(const char **cursor) {
    *cursor += strspn(*cursor, " \t");
}

void fx_parse_names(FxArena *arena, const char *text, FxNameList *names) {
    do {
        const size_t length = strcspn(text, ",");
        FX_PUSH(arena, *names, fx_arena_string(arena, text, length));
        text += length;
    } while (*text++);
}

bool fx_scan_whole(const char **cursor, uint32_t *whole) {
    if (!is_digit(**cursor))
        return false;
    char *end;
    const unsigned long long value = strtoull(*cursor, &end, 10);
    *cursor = end;
    *whole = (uint32_t)value;
    return value <= INT32_MAX;
}

/* A finite decimal number, in which an underscore may stand between digits. */
static bool scan_number(const char **cursor, double *number) {
    const char *text = *cursor;
    const size_t length = strspn(text, "0123456789_.eE+-");
    char digits[128];
    size_t kept = 0;
    if (length == 0 || length >= sizeof digits)
        return false;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '_' || i == 0 || !is_digit(text[i - 1]) || !is_digit(text[i + 1]))
            digits[kept++] = text[i];
    digits[kept] = '\0';
    char *end;
    *number = strtod(digits, &end);
    *cursor += length;
    return !*end && isfinite(*number);
}

static bool scan_quantity(const char **cursor, double *number) {
    if (!scan_number(cursor, number))
        return false;
    char unit[8] = {0};
    for (size_t i = 0; i + 1 < sizeof unit && islower((unsigned char)**cursor); i++)
        unit[i] = *(*cursor)++;
    return fx_unit_apply(number, unit);
}

static FxStatus expected(const char *what, const char *text, FxError *error) {
    return FX_FAIL(error, FX_BAD_USAGE, "expected %s, not '%s'", what, text);
}

FxStatus fx_parse_whole(const char *text, uint32_t low, uint32_t high, uint32_t *whole,
                        FxError *error) {
    const char *cursor = text;
    if (fx_scan_whole(&cursor, whole) && !*cursor && *whole >= low && *whole <= high)
        return FX_OK;
    return FX_FAIL(error, FX_BAD_USAGE, "expected a whole number from %u to %u, not '%s'", low,
                   high, text);
}

FxStatus fx_parse_fraction(const char *text, double *fraction, FxError *error) {
    const char *cursor = text;
    if (scan_number(&cursor, fraction) && !*cursor && *fraction >= 0 && *fraction <= 1)
        return FX_OK;
    return expected("a number from 0 to 1", text, error);
}

FxStatus fx_parse_time(const char *text, double *seconds, FxError *error) {
    const char *cursor = text;
    if (scan_quantity(&cursor, seconds) && !*cursor && *seconds >= 0 && !strstr(text, "deg"))
        return FX_OK;
    return expected("a time such as 2.5, 2.5s or 500ms", text, error);
}

FxStatus fx_parse_size(const char *text, uint32_t *width, uint32_t *height, FxError *error) {
    const char *cursor = text;
    if (fx_scan_whole(&cursor, width) && skip(&cursor, "x") && fx_scan_whole(&cursor, height) &&
        !*cursor && *width && *height)
        return FX_OK;
    return expected("a size such as 1920x1080", text, error);
}

FxStatus fx_parse_rate(const char *text, FxRatio *rate, FxError *error) {
    const char *cursor = text;
    *rate = (FxRatio){0, 1};
    bool is_valid = fx_scan_whole(&cursor, &rate->numerator);
    if (skip(&cursor, "/")) {
        is_valid = is_valid && fx_scan_whole(&cursor, &rate->denominator);
    } else if (skip(&cursor, ".")) {
        const uint32_t limit = INT32_MAX / 10;
        for (; is_digit(*cursor) && rate->numerator < limit && rate->denominator < limit; cursor++)
            *rate =
                (FxRatio){rate->numerator * 10 + (uint32_t)(*cursor - '0'), rate->denominator * 10};
    }
    if (is_valid && !*cursor && rate->numerator && rate->denominator)
        return FX_OK;
    return expected("a rate such as 60, 29.97 or 30000/1001", text, error);
}

static bool scan_range(const char **cursor, FxFrameRange *range) {
    if (!fx_scan_whole(cursor, &range->first))
        return false;
    range->last = range->first;
    range->stride = 1;
    if (!skip(cursor, "-"))
        return true;
    return fx_scan_whole(cursor, &range->last) && range->last >= range->first &&
           (!skip(cursor, ":") || (fx_scan_whole(cursor, &range->stride) && range->stride));
}

FxStatus fx_parse_frames(FxArena *arena, const char *text, FxFrameRanges *ranges, FxError *error) {
    const char *cursor = text;
    for (FxFrameRange range; scan_range(&cursor, &range);) {
        FX_PUSH(arena, *ranges, range);
        if (!*cursor)
            return FX_OK;
        if (!skip(&cursor, ","))
            break;
    }
    return expected("rising frame numbers such as 0-59,70,80-99:2", text, error);
}

FxStatus fx_parse_chunk(const char *text, uint32_t *index, uint32_t *count, FxError *error) {
    const char *cursor = text;
    if (fx_scan_whole(&cursor, index) && skip(&cursor, "/") && fx_scan_whole(&cursor, count) &&
        !*cursor && *index < *count)
        return FX_OK;
    return expected("I/N with I from 0 to N - 1, such as 0/8", text, error);
}

static bool parse_hex_color(const char *text, double values[4]) {
    const size_t length = strlen(text);
    if ((length != 6 && length != 8) || strspn(text, "0123456789abcdefABCDEF") != length)
        return false;
    unsigned long bytes = strtoul(text, NULL, 16);
    if (length == 6)
        bytes = bytes << 8 | 0xff;
    for (int i = 0; i < 3; i++)
        values[i] = fx_srgb_decode((uint8_t)(bytes >> (24 - 8 * i)));
    values[3] = (double)(bytes & 0xff) / 255;
    return true;
}

static bool scan_component(const char **cursor, FxNotation notation, double *value) {
    if (notation != FX_AS_BOOL)
        return scan_quantity(cursor, value);
    *value = skip(cursor, "true");
    return *value != 0 || skip(cursor, "false");
}

/* Gives how many components there are, or 0 if the text is not a list of them. */
static uint32_t parse_components(const char *text, FxNotation notation, double values[4]) {
    const bool is_bracketed = skip(&text, "(");
    uint32_t count = 0;
    do {
        skip_spaces(&text);
        if (count == 4 || !scan_component(&text, notation, &values[count++]))
            return 0;
        skip_spaces(&text);
    } while (skip(&text, ","));
    return (!is_bracketed || skip(&text, ")")) && !*text ? count : 0;
}

FxStatus fx_parse_param(const char *text, const FxParamInfo *param, double values[4],
                        FxError *error) {
    const bool is_color = strcmp(param->type, "color") == 0;
    if (is_color && text[0] == '#' && parse_hex_color(text + 1, values))
        return FX_OK;
    uint32_t count = parse_components(text, param->notation, values);
    if (count == 1)
        for (; count < (is_color ? 3 : param->width); count++)
            values[count] = values[0];
    if (is_color && count == 3)
        values[count++] = 1;
    if (count == param->width)
        return FX_OK;
    if (is_color)
        return expected("a colour such as #b4e2ff or (1, 0.5, 0)", text, error);
    if (param->notation == FX_AS_BOOL)
        return expected("true or false", text, error);
    if (param->width == 1)
        return expected("a number", text, error);
    return FX_FAIL(error, FX_BAD_USAGE, "expected one number or %u, not '%s'", param->width, text);
}
