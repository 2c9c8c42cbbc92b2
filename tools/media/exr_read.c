/* FFmpeg decodes the pixels, but leaves black what a file lacks, so wholeness is judged here. */
#include "base/hash.h"
#include "tools/media/exr.h"
#include "tools/media/ffmpeg.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

enum {
    MAGIC = 20000630,
    TILED = 0x200,
    DEEP_OR_IN_PARTS = 0x1800,
    BOX_SIZE = 16,
    SUM_SIZE = sizeof(FxHashText) /* with the space before it */
};

/* What fxplay writes starts with these bytes, then the size and text of a stamp, which ends with a
 * hash of all that follows it. A file that has either the name or the hash must have it all. */
static bool take_stamp(FxBytes content, FxStillHeader *header) {
    static const char start[] = "\x76\x2f\x31\x01\2\0\0\0fxc\0string";
    const size_t at = sizeof start + 4;
    const char *bytes = content.data;
    if (content.size < at)
        return false;
    const size_t size = AV_RL32(bytes + sizeof start);
    const char *text = bytes + at;
    if (size <= SUM_SIZE || size - SUM_SIZE >= FX_STAMP_SIZE || size > content.size - at ||
        memcmp(text + size - SUM_SIZE + 1,
               fx_hash_text(fx_hash(text + size, content.size - at - size)).text,
               SUM_SIZE - 1) != 0)
        return strncmp(bytes + FX_EXR_PREAMBLE_SIZE, "fxc", sizeof "fxc") != 0;
    memcpy(header->stamp, text, size - SUM_SIZE);
    return memcmp(bytes, start, sizeof start) == 0 && text[size - SUM_SIZE] == ' ' &&
           strlen(header->stamp) == size - SUM_SIZE;
}

static size_t after_text(FxBytes content, size_t at) {
    return at < content.size ? at + strnlen((const char *)content.data + at, content.size - at) + 1
                             : at;
}

/* Gives where the attributes end, or 0. */
static size_t read_attributes(FxBytes content, FxStillHeader *header) {
    const char *bytes = content.data;
    for (size_t at = FX_EXR_PREAMBLE_SIZE; at < content.size;) {
        if (!bytes[at])
            return at + 1;
        const size_t value = after_text(content, after_text(content, at)) + 4;
        if (value > content.size || AV_RL32(bytes + value - 4) > content.size - value)
            return 0;
        const size_t size = AV_RL32(bytes + value - 4);
        if (size == BOX_SIZE && strcmp(bytes + at, "displayWindow") == 0) {
            header->width = AV_RL32(bytes + value + 8) - AV_RL32(bytes + value) + 1;
            header->height = AV_RL32(bytes + value + 12) - AV_RL32(bytes + value + 4) + 1;
        }
        at = value + size;
    }
    return 0;
}

/* The table of the blocks' places ends where the first block starts. A block's own header ends with
 * the size of the rest. */
static bool has_all_blocks(FxBytes content, size_t table, size_t header_size) {
    const char *bytes = content.data;
    uint64_t end = content.size;
    for (size_t at = table; at < end; at += sizeof(uint64_t)) {
        const uint64_t place = at + sizeof place <= end ? AV_RL64(bytes + at) : 0;
        if (place < at + sizeof place || place > content.size ||
            content.size - place < header_size ||
            AV_RL32(bytes + place + header_size - 4) > content.size - place - header_size)
            return false;
        end = place < end ? place : end;
    }
    return table < content.size;
}

bool fx_exr_inspect(FxBytes content, FxStillHeader *header) {
    const char *bytes = content.data;
    *header = (FxStillHeader){.samples = FX_SAMPLES_FLOAT};
    if (content.size < FX_EXR_PREAMBLE_SIZE || AV_RL32(bytes) != MAGIC ||
        AV_RL32(bytes + 4) & DEEP_OR_IN_PARTS || !take_stamp(content, header))
        return false;
    const size_t table = read_attributes(content, header);
    return table && has_all_blocks(content, table, AV_RL32(bytes + 4) & TILED ? 20 : 8);
}

static float level_of(float light) {
    return light <= 0.0031308F ? 12.92F * light : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

/* Light that only adds gets the least alpha that carries it, as in stdlib/pixels.fx. */
static void straighten(float pixel[4], const FxStillHeader *wanted, float levels) {
    const float covered = pixel[3];
    const float peak = fmaxf(pixel[0], fmaxf(pixel[1], pixel[2]));
    const bool glows = peak > covered * 1.0001F;
    const bool is_level_glow = glows && !wanted->blends_light;
    const float needed =
        is_level_glow
            ? fminf(covered + (1 - covered) * level_of((peak - covered) / (1 - covered)), 1)
            : peak;
    if (glows)
        pixel[3] = ceilf(needed * levels) / levels;
    for (int i = 0; i < 3; i++) {
        if (is_level_glow) {
            const float added = level_of(pixel[i]) / level_of(peak);
            const float hue = added + (level_of(pixel[i] / peak) - added) * (covered / peak);
            pixel[i] = fminf(hue * (needed / pixel[3]), 1);
        } else {
            pixel[i] = pixel[3] > 0 ? level_of(fminf(pixel[i] / pixel[3], 1)) : 0;
        }
    }
}

static float sample_at(const AVFrame *frame, int plane, int x, int y) {
    const float *row = (const float *)(frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane]);
    return row[x] > 0 ? fminf(row[x], 1) : 0;
}

static void convert(const AVFrame *frame, const FxStillHeader *wanted, void *pixels) {
    static const int plane_of_channel[] = {2, 0, 1, 3};
    const float levels = wanted->samples == FX_SAMPLES_8 ? UINT8_MAX : UINT16_MAX;
    const int channels = wanted->has_alpha && frame->format == AV_PIX_FMT_GBRAPF32 ? 4 : 3;
    uint8_t *bytes = pixels;
    uint16_t *words = pixels;
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++) {
            float pixel[4] = {0, 0, 0, 1};
            for (int i = 0; i < channels; i++)
                pixel[i] = sample_at(frame, plane_of_channel[i], x, y);
            straighten(pixel, wanted, levels);
            for (int i = 0; i < 4; i++)
                if (wanted->samples == FX_SAMPLES_8)
                    *bytes++ = (uint8_t)lrintf(pixel[i] * levels);
                else
                    *words++ = (uint16_t)lrintf(pixel[i] * levels);
        }
}

static int decode(const FxFfmpeg *av, AVCodecContext *codec, FxBytes content, AVFrame *frame) {
    AVPacket *packet = av->av_packet_alloc();
    int result = packet && codec && frame && content.size < INT_MAX
                     ? av->av_new_packet(packet, (int)content.size)
                     : AVERROR(ENOMEM);
    if (result >= 0) {
        memcpy(packet->data, content.data, content.size);
        result = av->avcodec_open2(codec, NULL, NULL);
    }
    if (result >= 0)
        result = av->avcodec_send_packet(codec, packet);
    av->av_packet_free(&packet);
    return result < 0 ? result : av->avcodec_receive_frame(codec, frame);
}

FxStatus fx_exr_read(const char *path, FxBytes content, const FxStillHeader *wanted, void *pixels,
                     FxError *error) {
    FxFfmpeg av;
    FX_TRY(fx_ffmpeg_load(&av, path, error));
    const AVCodec *decoder = av.avcodec_find_decoder_by_name("exr");
    if (!decoder)
        return FX_FAIL(error, FX_MACHINE, "this build of FFmpeg has no exr decoder");
    AVCodecContext *codec = av.avcodec_alloc_context3(decoder);
    AVFrame *frame = av.av_frame_alloc();
    const int result = decode(&av, codec, content, frame);
    const bool fits = result >= 0 && frame && frame->width == (int)wanted->width &&
                      frame->height == (int)wanted->height &&
                      (frame->format == AV_PIX_FMT_GBRPF32 || frame->format == AV_PIX_FMT_GBRAPF32);
    if (fits)
        convert(frame, wanted, pixels);
    av.av_frame_free(&frame);
    av.avcodec_free_context(&codec);
    if (result == AVERROR(ENOMEM))
        return FX_FAIL(error, FX_MACHINE, "out of memory for %s", path);
    return fits ? FX_OK
                : FX_FAIL(error, FX_BAD_INPUT, "cannot read %s: FFmpeg finds no RGB picture in it",
                          path);
}
