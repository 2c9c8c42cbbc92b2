#include "compiler/assets/pixels.h"

#include "format/host_math.h"

#include <stdlib.h>
#include <string.h>

FxStatus fx_pixels_open(FxArena *arena, const FxMedia *media, FxPixelReader *reader,
                        FxError *error) {
    const AVPixFmtDescriptor *layout = media->av.av_pix_fmt_desc_get(media->frame->format);
    if (!layout || layout->flags & AV_PIX_FMT_FLAG_BAYER || strncmp(layout->name, "xyz", 3) == 0 ||
        (layout->flags & AV_PIX_FMT_FLAG_FLOAT && layout->comp[0].depth != 32))
        return FX_FAIL(error, FX_BAD_INPUT, "its pixels are %s; save it as a PNG",
                       layout ? layout->name : "of no known kind");
    const size_t width = (size_t)media->frame->width;
    *reader = (FxPixelReader){media, layout, .light = FX_NEW(arena, float, UINT16_MAX + 1)};
    for (size_t i = 0; i < FX_COUNT_OF(reader->words); i++)
        reader->words[i] = FX_NEW(arena, uint32_t, width);
    for (size_t i = 0; i < FX_COUNT_OF(reader->channels); i++)
        reader->channels[i] = FX_NEW(arena, float, width);
    for (size_t code = 0; code <= UINT16_MAX; code++)
        reader->light[code] = -1;
    return FX_OK;
}

static const uint32_t *read_words(FxPixelReader *reader, int into, int component, int row,
                                  int count) {
    const AVFrame *frame = reader->media->frame;
    const uint8_t *planes[4] = {frame->data[0], frame->data[1], frame->data[2], frame->data[3]};
    reader->media->av.av_read_image_line2(reader->words[into], planes, frame->linesize,
                                          reader->layout, 0, row, component, count, 0,
                                          sizeof(uint32_t));
    return reader->words[into];
}

static float full_scale(const FxPixelReader *reader, int component) {
    return (float)((UINT64_C(1) << reader->layout->comp[component].depth) - 1);
}

static void read_component(FxPixelReader *reader, int component, int row, float *values) {
    const int width = reader->media->frame->width;
    const uint32_t *words = read_words(reader, 0, component, row, width);
    if (reader->layout->flags & AV_PIX_FMT_FLAG_FLOAT) {
        memcpy(values, words, (size_t)width * sizeof *values);
        return;
    }
    const float scale = 1 / full_scale(reader, component);
    for (int x = 0; x < width; x++)
        values[x] = (float)words[x] * scale;
}

typedef struct {
    int first, second;
    float blend;
} Between;

/* Each chroma sample is at the centre of the pixels that share it. */
static Between between_samples(int at, int size, int shift) {
    const int last = (size - 1) >> shift;
    const float place = FFMAX(((float)at + 0.5F) / (float)(1 << shift) - 0.5F, 0);
    const int first = (int)place;
    return (Between){first, FFMIN(first + 1, last), place - (float)first};
}

static float blended(const uint32_t *words, Between at) {
    return (float)words[at.first] + ((float)words[at.second] - (float)words[at.first]) * at.blend;
}

static void read_chroma(FxPixelReader *reader, int component, int row) {
    const AVFrame *frame = reader->media->frame;
    const int shift = reader->layout->log2_chroma_w;
    const int count = ((frame->width - 1) >> shift) + 1;
    const Between rows = between_samples(row, frame->height, reader->layout->log2_chroma_h);
    const uint32_t *above = read_words(reader, 0, component, rows.first, count);
    const uint32_t *below = read_words(reader, 1, component, rows.second, count);
    const float scale = 1 / full_scale(reader, component);
    for (int x = 0; x < frame->width; x++) {
        const Between at = between_samples(x, frame->width, shift);
        const float upper = blended(above, at);
        reader->channels[component][x] =
            (upper + (blended(below, at) - upper) * rows.blend) * scale;
    }
}

static void read_yuv(FxPixelReader *reader, int row) {
    const AVFrame *frame = reader->media->frame;
    float *const *channels = reader->channels;
    read_component(reader, 0, row, channels[0]);
    read_chroma(reader, 1, row);
    read_chroma(reader, 2, row);
    const bool is_709 = frame->colorspace == AVCOL_SPC_BT709;
    const bool is_2020 = frame->colorspace == AVCOL_SPC_BT2020_NCL;
    const float red_share = is_709 ? 0.2126F : is_2020 ? 0.2627F : 0.299F;
    const float blue_share = is_709 ? 0.0722F : is_2020 ? 0.0593F : 0.114F;
    const bool is_full = frame->color_range == AVCOL_RANGE_JPEG;
    const float unit = (full_scale(reader, 0) + 1) / 256 / full_scale(reader, 0); /* 1 of 255 */
    const float black = is_full ? 0 : 16 * unit;
    const float luma_gain = is_full ? 1 : 1 / (219 * unit);
    const float chroma_gain = is_full ? 1 : 1 / (224 * unit);
    for (int x = 0; x < frame->width; x++) {
        const float luma = (channels[0][x] - black) * luma_gain;
        const float blue =
            luma + 2 * (1 - blue_share) * (channels[1][x] - 128 * unit) * chroma_gain;
        const float red = luma + 2 * (1 - red_share) * (channels[2][x] - 128 * unit) * chroma_gain;
        channels[0][x] = red;
        channels[1][x] =
            (luma - red_share * red - blue_share * blue) / (1 - red_share - blue_share);
        channels[2][x] = blue;
    }
}

static void read_grey(FxPixelReader *reader, int row) {
    const AVFrame *frame = reader->media->frame;
    float *const *channels = reader->channels;
    read_component(reader, 0, row, channels[0]);
    for (int x = 0; x < frame->width; x++) {
        const float grey =
            frame->format == AV_PIX_FMT_MONOWHITE ? 1 - channels[0][x] : channels[0][x];
        channels[0][x] = channels[1][x] = channels[2][x] = grey;
    }
}

static void read_palette(FxPixelReader *reader, int row) {
    static const int shifts[] = {16, 8, 0, 24};
    const AVFrame *frame = reader->media->frame;
    const uint32_t *indices = read_words(reader, 0, 0, row, frame->width);
    for (int x = 0; x < frame->width; x++) {
        uint32_t entry;
        memcpy(&entry, frame->data[1] + indices[x] * sizeof entry, sizeof entry);
        for (int c = 0; c < 4; c++)
            reader->channels[c][x] = (float)(entry >> shifts[c] & 255) / 255;
    }
}

static void read_encoded(FxPixelReader *reader, int row) {
    const AVPixFmtDescriptor *layout = reader->layout;
    if (layout->flags & AV_PIX_FMT_FLAG_PAL) {
        read_palette(reader, row);
        return;
    }
    if (layout->flags & AV_PIX_FMT_FLAG_RGB)
        for (int c = 0; c < 3; c++)
            read_component(reader, c, row, reader->channels[c]);
    else if (layout->nb_components < 3)
        read_grey(reader, row);
    else
        read_yuv(reader, row);
    if (layout->flags & AV_PIX_FMT_FLAG_ALPHA)
        read_component(reader, layout->nb_components - 1, row, reader->channels[3]);
    else
        for (int x = 0; x < reader->media->frame->width; x++)
            reader->channels[3][x] = 1;
}

static float linear_light(FxPixelReader *reader, float encoded) {
    const int code = (int)((double)encoded * UINT16_MAX + 0.5);
    if (reader->light[code] < 0) {
        const double value = (double)code / UINT16_MAX;
        reader->light[code] =
            (float)(value <= 0.04045 ? value / 12.92 : fx_host_pow((value + 0.055) / 1.055, 2.4));
    }
    return reader->light[code];
}

/* Files of floats are linear already, and all others are taken to be sRGB. */
void fx_pixels_read(FxPixelReader *reader, int row) {
    read_encoded(reader, row);
    for (int c = 0; c < 4; c++) {
        const bool is_linear = c == 3 || reader->layout->flags & AV_PIX_FMT_FLAG_FLOAT;
        float *values = reader->channels[c];
        for (int x = 0; x < reader->media->frame->width; x++) {
            const float value = values[x] > 0 ? FFMIN(values[x], 1) : 0;
            values[x] = is_linear ? value : linear_light(reader, value);
        }
    }
}

/* From FFmpeg 6.1 on, a frame inherits its stream's. */
static FxBytes display_matrix(const FxMedia *media) {
    const AVFrameSideData *side =
        media->av.av_frame_get_side_data(media->frame, AV_FRAME_DATA_DISPLAYMATRIX);
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100)
    for (int i = 0; !side && i < media->stream->nb_side_data; i++)
        if (media->stream->side_data[i].type == AV_PKT_DATA_DISPLAYMATRIX)
            return (FxBytes){media->stream->side_data[i].data, media->stream->side_data[i].size};
#endif
    return side ? (FxBytes){side->data, side->size} : (FxBytes){0};
}

FxOrientation fx_media_orientation(const FxMedia *media) {
    static const FxOrientation by_exif[] = {{0, 0, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1},
                                            {1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0, 1}};
    const FxBytes side = display_matrix(media);
    int32_t matrix[9];
    if (side.size >= sizeof matrix) {
        memcpy(matrix, side.data, sizeof matrix);
        const bool swaps = llabs(matrix[1]) > llabs(matrix[0]);
        return (FxOrientation){swaps, matrix[swaps ? 3 : 0] < 0, matrix[swaps ? 1 : 4] < 0};
    }
    const AVDictionaryEntry *tag =
        media->av.av_dict_get(media->frame->metadata, "Orientation", NULL, 0);
    const long code = tag ? strtol(tag->value, NULL, 10) : 1;
    return by_exif[code >= 1 && code <= 8 ? code - 1 : 0];
}
