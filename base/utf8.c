#include "base/utf8.h"

#include <iconv.h>
#include <string.h>

uint32_t fx_utf8_count(const char *text, size_t size) {
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += fx_utf8_starts_character(text[i]);
    return count;
}

uint32_t fx_utf8_decode(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    const uint32_t size = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t value = size == 1 ? lead : lead & (0xffU >> size);
    for (uint32_t i = 1; i < size; i++) {
        if (fx_utf8_starts_character(text[i]))
            return 0;
        value = value << 6 | ((uint8_t)text[i] & 0x3f);
    }
    if (!fx_utf8_starts_character(text[0]) || value < least[size] || value > 0x10ffff ||
        value >> 11 == 0xd800 >> 11)
        return 0;
    if (code)
        *code = value;
    return size;
}

uint32_t fx_utf8_encode(uint32_t code, char bytes[4]) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const uint32_t more = (uint32_t)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    bytes[0] = (char)(leads[more] | code >> (6 * more));
    for (uint32_t i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | (code >> (6 * (more - i)) & 0x3f));
    return more + 1;
}

bool fx_utf8_is_valid(const char *text, size_t size) {
    for (size_t at = 0, step; at < size; at += step)
        if ((step = fx_utf8_decode(text + at, NULL)) == 0)
            return false;
    return true;
}

static bool has_mark(FxBytes content, const char *mark) {
    return content.size >= strlen(mark) && memcmp(content.data, mark, strlen(mark)) == 0;
}

FxBytes fx_utf8_from_file(FxArena *arena, FxBytes content, bool *is_whole) {
    *is_whole = true;
    if (has_mark(content, "\xef\xbb\xbf"))
        return (FxBytes){(const char *)content.data + 3, content.size - 3};
    if (!has_mark(content, "\xff\xfe") && !has_mark(content, "\xfe\xff"))
        return content;
    size_t room = content.size / 2 * 3;
    char *const text = FX_NEW(arena, char, room + 1);
    char *to = text;
    char *from = (char *)content.data;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &content.size, &to, &room);
        iconv_close(converter);
    }
    *is_whole = content.size == 0;
    return (FxBytes){text, (size_t)(to - text)};
}
