#include "tools/media/png.h"

#include <libavutil/intreadwrite.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

enum {
    COMPRESSION_LEVEL = 3,
    BUFFER_SIZE = 1 << 16,
    SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12, /* its length, type and checksum */
    HEADER_SIZE = 13
};

static const char stamp_key[] = "fxc";
static const bool is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

static void ignore_warning(png_structp png, png_const_charp text) {
    (void)png, (void)text;
}

static void fail_writing(png_structp png, png_const_charp text) {
    const FxPngWriter *writer = png_get_error_ptr(png);
    fx_error_set(writer->error, "cannot write %s: %s", writer->file->name, text);
    png_longjmp(png, 1);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    const FxPngWriter *writer = png_get_io_ptr(png);
    if (fx_file_append(writer->file, (FxBytes){bytes, size}, writer->error) != FX_OK)
        png_longjmp(png, 1);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static void write_header(png_structp png, png_infop info, const FxStillHeader *header) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, header->width, header->height, 8 * (int)header->samples,
                 header->has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_RELATIVE);
    const png_text stamp = {.compression = PNG_TEXT_COMPRESSION_NONE,
                            .key = (char *)stamp_key,
                            .text = (char *)header->stamp};
    if (header->stamp[0])
        png_set_text(png, info, &stamp, 1);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_compression_buffer_size(png, BUFFER_SIZE);
    png_write_info(png, info);
    if (!header->has_alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    if (is_little_endian)
        png_set_swap(png);
}

FxStatus fx_png_begin(FxPngWriter *writer, FxNewFile *file, const FxStillHeader *header,
                      FxError *error) {
    *writer = (FxPngWriter){
        .file = file, .row_size = (size_t)header->width * 4 * header->samples, .error = error};
    writer->png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, writer, fail_writing, ignore_warning);
    writer->info = png_create_info_struct(writer->png);
    if (!writer->info)
        return FX_FAIL(error, FX_MACHINE, "out of memory for %s", file->name);
    if (setjmp(png_jmpbuf(writer->png)))
        return FX_MACHINE;
    png_set_write_fn(writer->png, writer, write_bytes, flush_nothing);
    write_header(writer->png, writer->info, header);
    return FX_OK;
}

FxStatus fx_png_rows(FxPngWriter *writer, const void *pixels, uint32_t count, FxError *error) {
    writer->error = error;
    if (setjmp(png_jmpbuf(writer->png)))
        return FX_MACHINE;
    for (uint32_t row = 0; row < count; row++)
        png_write_row(writer->png, (const png_byte *)pixels + row * writer->row_size);
    return FX_OK;
}

FxStatus fx_png_finish(FxPngWriter *writer, FxError *error) {
    writer->error = error;
    if (setjmp(png_jmpbuf(writer->png)))
        return FX_MACHINE;
    png_write_end(writer->png, NULL);
    return FX_OK;
}

void fx_png_close(FxPngWriter *writer) {
    png_destroy_write_struct(&writer->png, &writer->info);
}

static void note_chunk(const uint8_t *type, uint32_t size, FxStillHeader *header) {
    const uint8_t *data = type + 4;
    if (memcmp(type, "IHDR", 4) == 0 && size == HEADER_SIZE) {
        header->width = AV_RB32(data);
        header->height = AV_RB32(data + 4);
        header->samples = data[8] == 16 ? FX_SAMPLES_16 : FX_SAMPLES_8;
        header->has_alpha = data[9] & PNG_COLOR_MASK_ALPHA;
    }
    header->has_alpha |= memcmp(type, "tRNS", 4) == 0; /* of a palette, or of one colour */
    if (memcmp(type, "tEXt", 4) == 0 && size >= sizeof stamp_key &&
        memcmp(data, stamp_key, sizeof stamp_key) == 0) {
        const size_t length = size - sizeof stamp_key;
        snprintf(header->stamp, sizeof header->stamp, "%.*s",
                 length < FX_STAMP_SIZE ? (int)length : FX_STAMP_SIZE - 1, data + sizeof stamp_key);
    }
}

bool fx_png_inspect(FxBytes content, FxStillHeader *header) {
    const uint8_t *bytes = content.data;
    *header = (FxStillHeader){0};
    if (content.size < SIGNATURE_SIZE || png_sig_cmp(bytes, 0, SIGNATURE_SIZE) != 0)
        return false;
    for (size_t at = SIGNATURE_SIZE; content.size - at >= CHUNK_OVERHEAD;) {
        const uint32_t size = AV_RB32(bytes + at);
        const uint8_t *type = bytes + at + 4;
        if (size > content.size - at - CHUNK_OVERHEAD ||
            crc32_z(0, type, (size_t)size + 4) != AV_RB32(type + 4 + size))
            return false;
        if (memcmp(type, "IEND", 4) == 0)
            return header->width > 0 && (!header->stamp[0] || at + CHUNK_OVERHEAD == content.size);
        note_chunk(type, size, header);
        at += (size_t)size + CHUNK_OVERHEAD;
    }
    return false;
}

typedef struct {
    const char *path;
    FxBytes rest;
    FxError *error;
} Reader;

static void fail_reading(png_structp png, png_const_charp text) {
    const Reader *reader = png_get_error_ptr(png);
    fx_error_set(reader->error, "cannot read %s: %s", reader->path, text);
    png_longjmp(png, 1);
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    Reader *reader = png_get_io_ptr(png);
    if (size > reader->rest.size)
        png_error(png, "it is cut short");
    memcpy(bytes, reader->rest.data, size);
    reader->rest = (FxBytes){(const char *)reader->rest.data + size, reader->rest.size - size};
}

static FxStatus decode(png_structp png, png_infop info, const FxStillHeader *wanted,
                       png_bytep pixels) {
    if (setjmp(png_jmpbuf(png)))
        return FX_BAD_INPUT;
    png_read_info(png, info);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    if (wanted->samples == FX_SAMPLES_8)
        png_set_scale_16(png);
    else
        png_set_expand_16(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    if (is_little_endian)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const size_t row_size = (size_t)wanted->width * 4 * wanted->samples;
    if (png_get_rowbytes(png, info) != row_size ||
        png_get_image_height(png, info) != wanted->height)
        png_error(png, "it has another size");
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t row = 0; row < wanted->height; row++)
            png_read_row(png, pixels + row * row_size, NULL);
    return FX_OK;
}

FxStatus fx_png_read(const char *path, FxBytes content, const FxStillHeader *wanted, void *pixels,
                     FxError *error) {
    Reader reader = {path, content, error};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, fail_reading, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &reader, read_bytes);
    const FxStatus status = info ? decode(png, info, wanted, pixels)
                                 : FX_FAIL(error, FX_MACHINE, "out of memory for %s", path);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}
