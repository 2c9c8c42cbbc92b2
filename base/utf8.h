/* Text as UTF-8, whatever the locale. */
#ifndef FX_BASE_UTF8_H
#define FX_BASE_UTF8_H

#include "base/text.h"

static inline bool fx_utf8_starts_character(char byte) {
    return ((unsigned char)byte & 0xc0) != 0x80;
}

/* How many characters start in some bytes. */
uint32_t fx_utf8_count(const char *text, size_t size);
/* The bytes in the character that starts a string, or 0 if it is malformed. `code` may be null. */
uint32_t fx_utf8_decode(const char *text, uint32_t *code);
/* Writes a character with no zero after it, and gives the number of its bytes. */
uint32_t fx_utf8_encode(uint32_t code, char bytes[4]);
/* `text` ends with a zero byte, at `size` or later. */
bool fx_utf8_is_valid(const char *text, size_t size);

/* A file's text without its byte-order mark. If that says UTF-16 it is converted, up to the first
 * flaw if there is one, and a zero byte follows. */
FxBytes fx_utf8_from_file(FxArena *arena, FxBytes content, bool *is_whole);

#endif
