#include "tools/fxtrack/fbx_records.h"

#include <string.h>

enum {
    HEAD_SIZE = 13 /* where it ends, the count and size of its values, and its name's length */
};

static const char zeros[128];

/* Readers check these two against each other and against the time of creation, so all are fixed. */
static const uint8_t file_id[] = {0x28, 0xb3, 0x2a, 0xeb, 0xb6, 0x24, 0xcc, 0xc2,
                                  0xbf, 0xc8, 0xb0, 0x2a, 0xa9, 0x2b, 0xfc, 0xf1};
static const uint8_t footer_id[] = {0xfa, 0xbc, 0xab, 0x09, 0xd0, 0xc8, 0xd4, 0x66,
                                    0xb1, 0x76, 0xfb, 0x83, 0x1c, 0xf7, 0x26, 0x7e};
static const uint8_t last_bytes[] = {0xf8, 0x5a, 0x8c, 0x6a, 0xde, 0xf5, 0xd9, 0x7e,
                                     0xec, 0xe9, 0x0c, 0xe3, 0x75, 0x8f, 0x29, 0x0b};

static void put_word(FxText *bytes, size_t word) {
    fx_text_append(bytes, &(uint32_t){(uint32_t)word}, sizeof(uint32_t));
}

static void patch_word(FxText *bytes, size_t at, size_t word) {
    memcpy(bytes->data + at, &(uint32_t){(uint32_t)word}, sizeof(uint32_t));
}

static void put_value(FxText *bytes, char letter, va_list *values) {
    fx_text_append(bytes, letter == 'N' ? "S" : &letter, 1);
    if (letter == 'I') {
        fx_text_append(bytes, &(int){va_arg(*values, int)}, sizeof(int32_t));
    } else if (letter == 'L') {
        fx_text_append(bytes, &(int64_t){va_arg(*values, int64_t)}, sizeof(int64_t));
    } else if (letter == 'D') {
        fx_text_append(bytes, &(double){va_arg(*values, double)}, sizeof(double));
    } else if (letter == 'S' || letter == 'N') {
        const char *text = va_arg(*values, const char *);
        const char *kind = letter == 'N' ? va_arg(*values, const char *) : "";
        const size_t joint = letter == 'N' ? 2 : 0;
        put_word(bytes, strlen(text) + joint + strlen(kind));
        fx_text_append(bytes, text, strlen(text));
        fx_text_append(bytes, "\0\1", joint);
        fx_text_append(bytes, kind, strlen(kind));
    } else {
        const FxBytes data = va_arg(*values, FxBytes);
        if (letter != 'R') {
            put_word(bytes, data.size / (letter == 'i' || letter == 'f' ? 4 : 8));
            put_word(bytes, 0); /* not compressed */
        }
        put_word(bytes, data.size);
        fx_text_append(bytes, data.data, data.size);
    }
}

/* Gives where it starts. */
static size_t put_record(FxText *bytes, const char *name, const char *letters, va_list *values) {
    const size_t start = bytes->size;
    fx_text_append(bytes, zeros, HEAD_SIZE - 1);
    fx_text_print(bytes, "%c%s", (int)strlen(name), name);
    const size_t first_value = bytes->size;
    for (const char *letter = letters; *letter; letter++)
        put_value(bytes, *letter, values);
    patch_word(bytes, start, bytes->size);
    patch_word(bytes, start + 4, strlen(letters));
    patch_word(bytes, start + 8, bytes->size - first_value);
    return start;
}

void fx_fbx_leaf(FxFbx *fbx, const char *name, const char *letters, ...) {
    va_list values;
    va_start(values, letters);
    put_record(&fbx->bytes, name, letters, &values);
    va_end(values);
}

void fx_fbx_open(FxFbx *fbx, const char *name, const char *letters, ...) {
    va_list values;
    va_start(values, letters);
    fbx->starts[fbx->depth++] = put_record(&fbx->bytes, name, letters, &values);
    va_end(values);
}

void fx_fbx_close(FxFbx *fbx) {
    fx_text_append(&fbx->bytes, zeros, HEAD_SIZE);
    patch_word(&fbx->bytes, fbx->starts[--fbx->depth], fbx->bytes.size);
}

FxFbx fx_fbx_begin(FxArena *arena) {
    static const char magic[] = "Kaydara FBX Binary  \0\x1a";
    FxFbx fbx = {.bytes = fx_text(arena)};
    fx_text_append(&fbx.bytes, magic, sizeof magic);
    put_word(&fbx.bytes, FX_FBX_VERSION);
    fx_fbx_open(&fbx, "FBXHeaderExtension", "");
    fx_fbx_leaf(&fbx, "FBXHeaderVersion", "I", 1003);
    fx_fbx_leaf(&fbx, "FBXVersion", "I", FX_FBX_VERSION);
    fx_fbx_leaf(&fbx, "EncryptionType", "I", 0);
    fx_fbx_leaf(&fbx, "Creator", "S", "fxtrack");
    fx_fbx_close(&fbx);
    fx_fbx_leaf(&fbx, "FileId", "R", (FxBytes){file_id, sizeof file_id});
    fx_fbx_leaf(&fbx, "CreationTime", "S", "1970-01-01 10:00:00:000");
    fx_fbx_leaf(&fbx, "Creator", "S", "fxtrack");
    return fbx;
}

void fx_fbx_end(FxFbx *fbx) {
    FxText *bytes = &fbx->bytes;
    fx_text_append(bytes, zeros, HEAD_SIZE);
    fx_text_append(bytes, footer_id, sizeof footer_id);
    put_word(bytes, 0);
    fx_text_append(bytes, zeros, 16 - bytes->size % 16);
    put_word(bytes, FX_FBX_VERSION);
    fx_text_append(bytes, zeros, 120);
    fx_text_append(bytes, last_bytes, sizeof last_bytes);
}
