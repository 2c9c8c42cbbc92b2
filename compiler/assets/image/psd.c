/* The merged picture of a Photoshop file in CMYK or in floats. Through ImageMagick, libvips loses
 * the black ink of the one and all light above 1 of the other. */
#include "compiler/assets/image/rows.h"
#include "compiler/assets/image/vips.h"

#include <string.h>

enum {
    MODE_GREY = 1,
    MODE_RGB = 3,
    MODE_CMYK = 4,
    RESOURCE_PROFILE = 1039,
    PACKED_RAW = 0,
    PACKED_RUNS = 1,
};

/* What is left to read. Past its end all is 0, and `is_short`. */
typedef struct {
    const uint8_t *at;
    size_t size;
    bool is_short;
} Cursor;

typedef struct {
    size_t length_size; /* which is twice as long in a PSB */
    uint32_t stored;    /* channels in the file */
    uint32_t channels, colors, sample_size;
    FxSize size;
} Header;

static Cursor take(Cursor *from, size_t size) {
    from->is_short |= size > from->size;
    const Cursor taken = {from->at, from->is_short ? 0 : size, from->is_short};
    from->at += taken.size;
    from->size -= taken.size;
    return taken;
}

static size_t take_number(Cursor *from, size_t size) {
    const Cursor bytes = take(from, size);
    size_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | bytes.at[i];
    return number;
}

static Cursor take_section(Cursor *from, size_t length_size) {
    return take(from, take_number(from, length_size));
}

static FxBytes profile_among(Cursor resources) {
    while (resources.size && !resources.is_short) {
        take(&resources, strlen("8BIM"));
        const size_t kind = take_number(&resources, 2);
        take(&resources, take_number(&resources, 1) | 1);
        const Cursor content = take_section(&resources, 4);
        if (kind == RESOURCE_PROFILE)
            return (FxBytes){content.at, content.size};
        take(&resources, content.size % 2);
    }
    return (FxBytes){0};
}

/* Otherwise an extra channel is a saved selection or a spot colour. */
static bool has_transparency(Cursor layers, size_t length_size) {
    Cursor list = take_section(&layers, length_size);
    return take_number(&list, 2) > INT16_MAX || memmem(layers.at, layers.size, "8BIMMt", 6) ||
           memmem(layers.at, layers.size, "8B64Mt", 6);
}

static bool expand_runs(Cursor runs, uint8_t *row, size_t size) {
    for (size_t at = 0; at < size;) {
        const size_t code = take_number(&runs, 1);
        const size_t length = code < 128 ? code + 1 : code > 128 ? 257 - code : 0;
        const Cursor bytes = take(&runs, code < 128 ? length : code > 128);
        if (runs.is_short || length > size - at)
            return false;
        for (size_t i = 0; i < length; i++)
            row[at++] = bytes.at[code < 128 ? i : 0];
    }
    return true;
}

/* Inks are stored as the paper that they leave. Where the picture is clear it lies on white, so
 * they come out premultiplied. */
static void place_row(const Header *header, Cursor row, uint32_t channel, uint8_t *pixels) {
    const size_t size = header->sample_size;
    const uint32_t flip = header->colors == 4 && channel < 4 ? UINT32_MAX : 0;
    for (size_t x = 0; x < header->size.width; x++) {
        const uint32_t sample = (uint32_t)take_number(&row, size) ^ flip;
        memcpy(pixels + (x * header->channels + channel) * size, &sample, size);
    }
}

static void remove_white(const Header *header, float *samples) {
    for (size_t i = 0; i < (size_t)header->size.width * header->size.height; i++) {
        for (size_t c = 0; c < header->colors; c++)
            samples[c] -= 1 - samples[header->colors];
        samples += header->channels;
    }
}

static FxStatus read_planes(FxVips *vips, const Header *header, Cursor rest) {
    const FxImageFile *file = vips->file;
    const size_t packing = take_number(&rest, 2);
    if (packing > PACKED_RUNS)
        return fx_image_refuse(file, vips->form, "ZIP compression is not supported");
    const size_t height = header->size.height;
    const size_t row_size = (size_t)header->size.width * header->sample_size;
    const size_t count_size = header->length_size / 2;
    Cursor counts = take(&rest, packing == PACKED_RAW ? 0 : height * header->stored * count_size);
    uint8_t *const row = FX_NEW(file->arena, uint8_t, row_size);
    void *const pixels = FX_NEW(file->arena, float, row_size * header->channels * height / 4 + 1);
    for (uint32_t channel = 0; channel < header->channels; channel++)
        for (size_t y = 0; y < height; y++) {
            const Cursor stored =
                take(&rest, packing == PACKED_RAW ? row_size : take_number(&counts, count_size));
            if (rest.is_short || (packing == PACKED_RUNS && !expand_runs(stored, row, row_size)))
                return fx_image_refuse(file, vips->form, "a row ends too soon");
            place_row(header, packing == PACKED_RAW ? stored : (Cursor){row, row_size, false},
                      channel, (uint8_t *)pixels + y * row_size * header->channels);
        }
    if (header->sample_size == sizeof(float) && header->channels > header->colors)
        remove_white(header, pixels);
    return fx_vips_adopt(vips, pixels, header->size, header->channels,
                         header->sample_size == 1   ? VIPS_FORMAT_UCHAR
                         : header->sample_size == 2 ? VIPS_FORMAT_USHORT
                                                    : VIPS_FORMAT_FLOAT);
}

FxStatus fx_vips_load_psd(FxVips *vips) {
    Cursor rest = {vips->file->content.data, vips->file->content.size, false};
    Header header;
    take(&rest, strlen("8BPS"));
    header.length_size = take_number(&rest, 2) == 2 ? 8 : 4;
    take(&rest, 6);
    header.stored = (uint32_t)take_number(&rest, 2);
    header.size.height = (uint32_t)take_number(&rest, 4);
    header.size.width = (uint32_t)take_number(&rest, 4);
    const size_t bits = take_number(&rest, 2);
    const size_t mode = take_number(&rest, 2);
    if (!(mode == MODE_CMYK && (bits == 8 || bits == 16)) &&
        !((mode == MODE_GREY || mode == MODE_RGB) && bits == 32))
        return FX_OK;
    FX_TRY(fx_image_check_size(vips->file, header.size.width, header.size.height));
    header.sample_size = (uint32_t)bits / 8;
    header.colors = (uint32_t)mode; /* as it happens */
    take_section(&rest, 4);
    vips->stated = (FxSampleLayout){.colors = header.colors,
                                    .profile = profile_among(take_section(&rest, 4)),
                                    .transfer = bits == 32 ? FX_H273_LINEAR : 0,
                                    .is_premultiplied = true};
    const bool has_alpha =
        has_transparency(take_section(&rest, header.length_size), header.length_size);
    header.channels = header.colors + (has_alpha && header.stored > header.colors);
    if (rest.is_short || header.stored < header.colors)
        return fx_image_refuse(vips->file, vips->form, "it ends too soon");
    return read_planes(vips, &header, rest);
}
