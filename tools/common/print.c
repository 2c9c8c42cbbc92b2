#include "tools/common/print.h"

#include "base/utf8.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_ROW_DEPTH = 3
};

FxValueText fx_word_text(FxNotation notation, uint32_t word) {
    FxValueText value;
    float real;
    memcpy(&real, &word, sizeof real);
    if (notation == FX_AS_FLOAT)
        snprintf(value.text, sizeof value.text, "%.*g", FLT_DECIMAL_DIG, (double)real);
    else if (notation == FX_AS_INT)
        snprintf(value.text, sizeof value.text, "%d", (int32_t)word);
    else if (notation == FX_AS_UINT)
        snprintf(value.text, sizeof value.text, "%u", word);
    else
        snprintf(value.text, sizeof value.text, "%s", word ? "true" : "false");
    return value;
}

FxValueText fx_scalar_text(FxNotation notation, FxScalar value) {
    if (notation != FX_AS_FLOAT)
        return fx_word_text(notation, value.word);
    FxValueText result;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value.real);
        if (strtod(result.text, NULL) == value.real)
            break;
    }
    return result;
}

static void quote(FxText *text, const char *string) {
    fx_text_append(text, "\"", 1);
    for (uint32_t size; *string; string += size ? size : 1) {
        size = fx_utf8_decode(string, NULL);
        if (*string == '"' || *string == '\\')
            fx_text_print(text, "\\%c", *string);
        else if ((unsigned char)*string < ' ')
            fx_text_print(text, "\\u%04x", (unsigned)*string);
        else if (size)
            fx_text_append(text, string, size);
        else /* JSON is UTF-8, but a file's name need not be */
            fx_text_print(text, "\\ufffd");
    }
    fx_text_append(text, "\"", 1);
}

static void start_member(FxJson *json, const char *key) {
    if (json->depth < json->row_depth)
        fx_text_print(&json->text, "%s\n%*s", json->is_first ? "" : ",", 2 * (int)json->depth, "");
    else if (!json->is_first)
        fx_text_print(&json->text, ", ");
    json->is_first = false;
    if (key) {
        quote(&json->text, key);
        fx_text_print(&json->text, ": ");
    }
}

FxJson fx_json_begin(FxArena *arena) {
    FxJson json = {fx_text(arena), 1, FIRST_ROW_DEPTH, true};
    fx_text_print(&json.text, "{");
    return json;
}

FxJson fx_json_begin_line(FxArena *arena) {
    FxJson json = fx_json_begin(arena);
    json.row_depth = json.depth;
    return json;
}

FxBytes fx_json_end(FxJson *json) {
    fx_json_close(json, '}');
    fx_text_print(&json->text, "\n");
    return (FxBytes){json->text.data, json->text.size};
}

void fx_json_open(FxJson *json, const char *key, char bracket) {
    start_member(json, key);
    fx_text_append(&json->text, &bracket, 1);
    json->depth++;
    json->is_first = true;
}

void fx_json_open_row(FxJson *json, const char *key, char bracket) {
    fx_json_open(json, key, bracket);
    if (json->depth < json->row_depth)
        json->row_depth = json->depth;
}

void fx_json_close(FxJson *json, char bracket) {
    if (json->depth < json->row_depth && !json->is_first)
        fx_text_print(&json->text, "\n%*s", 2 * ((int)json->depth - 1), "");
    if (json->depth == json->row_depth)
        json->row_depth = FIRST_ROW_DEPTH;
    fx_text_append(&json->text, &bracket, 1);
    json->depth--;
    json->is_first = false;
}

void fx_json_string(FxJson *json, const char *key, const char *string) {
    start_member(json, key);
    if (string)
        quote(&json->text, string);
    else
        fx_text_print(&json->text, "null");
}

void fx_json_scalar(FxJson *json, const char *key, FxNotation notation, FxScalar value) {
    start_member(json, key);
    const bool is_finite = notation != FX_AS_FLOAT || isfinite(value.real);
    fx_text_print(&json->text, "%s", is_finite ? fx_scalar_text(notation, value).text : "null");
}

void fx_json_bool(FxJson *json, const char *key, bool truth) {
    fx_json_scalar(json, key, FX_AS_BOOL, fx_word(truth));
}

void fx_json_number(FxJson *json, const char *key, double number) {
    fx_json_scalar(json, key, FX_AS_FLOAT, fx_float(number));
}
