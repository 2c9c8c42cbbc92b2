#include "tools/fxtrack/parts.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const fx_part_names[FX_PART_TYPE_COUNT] = {"u8",  "i8",  "u16", "i16", "u32",   "i32",
                                                       "u64", "i64", "f32", "f64", "string"};

FxValueText fx_component_type_text(const FxComponent *component) {
    static const char *const widths[] = {"", "", "x2", "x3", "x4"};
    FxValueText type;
    snprintf(type.text, sizeof type.text, "%s%s%s", fx_part_names[component->type],
             widths[component->width], component->is_array ? "[]" : "");
    return type;
}

bool fx_component_type_parse(const char *text, FxComponent *component) {
    for (uint32_t i = 0; i < FX_PART_TYPE_COUNT * 8; i++) {
        *component = (FxComponent){component->name, (FxPartType)(i / 8), i % 4 + 1, i & 4};
        if (strcmp(text, fx_component_type_text(component).text) == 0)
            return true;
    }
    return false;
}

static bool is_float(FxPartType type) {
    return type == FX_PART_F32 || type == FX_PART_F64;
}

static bool is_signed(FxPartType type) {
    return fx_part_names[type][0] == 'i';
}

/* Widened by its sign, if it has one. */
static uint64_t bits_of(FxPartType type, const void *part) {
    uint64_t bits = 0;
    memcpy(&bits, part, fx_part_size(type));
    const uint64_t sign = is_signed(type) ? (uint64_t)1 << (8 * fx_part_size(type) - 1) : 0;
    return (bits ^ sign) - sign;
}

double fx_part_number(FxPartType type, const void *part) {
    const FxScalar value = {bits_of(type, part)};
    float single;
    memcpy(&single, &value.word, sizeof single);
    if (is_float(type))
        return type == FX_PART_F32 ? single : value.real;
    return is_signed(type) ? (double)(int64_t)value.raw : (double)value.raw;
}

FxValueText fx_part_text(FxPartType type, const void *part) {
    const FxScalar value = {bits_of(type, part)};
    FxValueText result;
    if (is_signed(type))
        snprintf(result.text, sizeof result.text, "%" PRId64, (int64_t)value.raw);
    else if (!is_float(type))
        snprintf(result.text, sizeof result.text, "%" PRIu64, value.raw);
    else if (isnan(fx_part_number(type, part)))
        snprintf(result.text, sizeof result.text, "nan:%" PRIx64, value.raw);
    else if (type == FX_PART_F32)
        result = fx_word_text(FX_AS_FLOAT, value.word);
    else
        result = fx_scalar_text(FX_AS_FLOAT, value);
    return result;
}

/* One that is too small for the type is rounded, as any other is; one that is too large is not. */
static bool parse_float(FxPartType type, const char *text, void *part) {
    char *end;
    errno = 0;
    if (type == FX_PART_F32)
        memcpy(part, &(float){strtof(text, &end)}, sizeof(float));
    else
        memcpy(part, &(double){strtod(text, &end)}, sizeof(double));
    return end != text && !*end && !(errno == ERANGE && isinf(fx_part_number(type, part)));
}

bool fx_part_parse(FxPartType type, const char *text, void *part) {
    static const char nan_prefix[] = "nan:";
    if (is_float(type) && strncmp(text, nan_prefix, strlen(nan_prefix)) != 0)
        return parse_float(type, text, part);
    text += is_float(type) ? strlen(nan_prefix) : 0;
    char *end;
    errno = 0;
    const uint64_t bits = is_signed(type) ? (uint64_t)strtoll(text, &end, 10)
                                          : strtoull(text, &end, is_float(type) ? 16 : 10);
    memcpy(part, &bits, fx_part_size(type));
    return end != text && !*end && !errno && (is_signed(type) || !strchr(text, '-')) &&
           bits_of(type, part) == bits && (!is_float(type) || isnan(fx_part_number(type, part)));
}
