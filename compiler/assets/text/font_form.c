/* Recognises the format of a file that is named as a font. */
#include "compiler/assets/text/font_parts.h"
#include "compiler/limits.h"

#include <string.h>

enum {
    WOFF_LENGTH = 8,
    WOFF_UNPACKED_LENGTH = 16,
    COLLECTION_COUNT = 8,
    DIRECTORY_HEAD = 12, /* of a collection too */
    TABLE_ENTRY = 16,
    TABLE_START = 8,
    TABLE_LENGTH = 12,
};

static bool has_at(FxBytes content, size_t at, const char *bytes, size_t size) {
    return content.size >= at + size && memcmp((const char *)content.data + at, bytes, size) == 0;
}

static bool is_woff(FxBytes content) {
    return has_at(content, 0, "wOFF", 4) || has_at(content, 0, "wOF2", 4);
}

static bool is_collection(FxBytes content) {
    return has_at(content, 0, "ttcf", 4);
}

static bool is_single(FxBytes content) {
    return has_at(content, 0, "\0\1\0\0", 4) || has_at(content, 0, "OTTO", 4) ||
           has_at(content, 0, "true", 4);
}

uint64_t fx_font_word(FxBytes content, uint64_t at) {
    if (at + 4 > content.size)
        return UINT32_MAX;
    const uint8_t *bytes = (const uint8_t *)content.data + at;
    return (uint64_t)bytes[0] << 24 | (uint64_t)bytes[1] << 16 | (uint64_t)bytes[2] << 8 | bytes[3];
}

/* FreeType would pass over a table that is not all there, and the font would lose its kerning. */
static bool has_its_tables(FxBytes content, uint64_t directory) {
    for (uint64_t i = 0; i < fx_font_word(content, directory + 4) >> 16; i++) {
        const uint64_t entry = directory + DIRECTORY_HEAD + TABLE_ENTRY * i;
        if (fx_font_word(content, entry + TABLE_START) +
                fx_font_word(content, entry + TABLE_LENGTH) >
            content.size)
            return false;
    }
    return true;
}

static bool is_whole(FxBytes content) {
    if (is_woff(content))
        return fx_font_word(content, WOFF_LENGTH) <= content.size;
    if (!is_collection(content))
        return !is_single(content) || has_its_tables(content, 0);
    for (uint64_t i = 0; i < fx_font_word(content, COLLECTION_COUNT) && i < FX_MAX_FONT_FACES; i++)
        if (!has_its_tables(content, fx_font_word(content, DIRECTORY_HEAD + 4 * i)))
            return false;
    return true;
}

FxStatus fx_font_check_header(FxBytes content, FxError *error) {
    if (!is_whole(content))
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged or cut short");
    if (is_woff(content) && fx_font_word(content, WOFF_UNPACKED_LENGTH) >> 20 >= FX_MAX_FONT_MIB)
        return FX_FAIL(error, FX_BAD_INPUT, "a WOFF font must unpack to under %d MiB",
                       FX_MAX_FONT_MIB);
    return FX_OK;
}

FxStatus fx_font_refuse(FxBytes content, FT_Error code, FxError *error) {
    if (code == FT_Err_Out_Of_Memory)
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    if (is_woff(content) && code == FT_Err_Unimplemented_Feature)
        return FX_FAIL(error, FX_MACHINE, "the installed FreeType was built without WOFF");
    if (is_woff(content) || is_collection(content) || is_single(content))
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged");
    if (has_at(content, 0, "PK\3\4", 4))
        return FX_FAIL(error, FX_BAD_INPUT, "it is a ZIP archive; unpack the font from it");
    const char *form = has_at(content, 34, "LP", 2)                       ? "Embedded OpenType"
                       : memmem(content.data, content.size, "<glyph ", 7) ? "SVG"
                                                                          : NULL;
    if (form)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is an %s font, a form that is not read; save it as TrueType or OpenType",
                       form);
    return FX_FAIL(error, FX_BAD_INPUT, "it is not a TrueType, OpenType or WOFF font");
}
