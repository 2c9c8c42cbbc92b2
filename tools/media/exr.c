#include "tools/media/exr.h"

#include "base/hash.h"
#include "tools/media/ffmpeg.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

enum {
    BLOCK_ROWS = 16,
    HASH_DIGITS = sizeof(FxHashText) - 1
};

struct FxExr {
    FxExrSpec spec;
    FxFfmpeg av;
    FxEncoder encoder;
};

FxStatus fx_exr_find(FxError *error) {
    FxFfmpeg av;
    FX_TRY(fx_ffmpeg_load(&av, NULL, error));
    return fx_encoder_find(&av, "exr", error);
}

FxStatus fx_exr_open(FxArena *arena, const FxExrSpec *spec, FxExr **exr, FxError *error) {
    FxExr *made = *exr = FX_NEW(arena, FxExr, 1);
    made->spec = *spec;
    FX_TRY(fx_ffmpeg_load(&made->av, "EXR", error));
    FX_TRY(fx_encoder_new(&made->encoder, &made->av, "exr", NULL, error));
    AVCodecContext *codec = made->encoder.codec;
    codec->width = (int)spec->width;
    codec->height = (int)spec->height;
    codec->framerate = (AVRational){(int)spec->rate.numerator, (int)spec->rate.denominator};
    codec->time_base = av_inv_q(codec->framerate);
    codec->pix_fmt = spec->channels == 1   ? AV_PIX_FMT_GRAYF32
                     : spec->channels == 3 ? AV_PIX_FMT_GBRPF32
                                           : AV_PIX_FMT_GBRAPF32;
    /* With more threads the encoder would hold pictures back. */
    const int result =
        fx_encoder_open(&made->encoder, spec->is_half ? "threads=1,compression=zip16,format=half"
                                                      : "threads=1,compression=zip16,format=float");
    if (result == AVERROR(EINVAL))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "the EXR encoder refuses %ux%u; try a smaller --size, or .png", spec->width,
                       spec->height);
    return fx_ffmpeg_check(&made->av, result, error);
}

/* FFmpeg cuts off the bits that a half lacks, and makes infinity of what is too large. */
static float nearest_half(float value) {
    const float largest = 65504;
    if (fabsf(value) >= largest)
        return copysignf(largest, value);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static void split_planes(const FxExrSpec *spec, const float *pixels, AVFrame *frame) {
    static const uint32_t channel_of_plane[] = {1, 2, 0, 3};
    for (uint32_t y = 0; y < spec->height; y++)
        for (uint32_t plane = 0; plane < spec->channels; plane++) {
            const float *from = pixels + (size_t)y * spec->width * spec->stride +
                                (spec->channels == 1 ? 0 : channel_of_plane[plane]);
            float *to = (float *)(frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane]);
            for (uint32_t x = 0; x < spec->width; x++, from += spec->stride)
                to[x] = spec->is_half ? nearest_half(*from) : *from;
        }
}

typedef struct {
    uint8_t bytes[32 + FX_STAMP_SIZE + HASH_DIGITS];
    size_t size;
} Attribute;

/* The format has no checksum, so the stamp ends with a hash of all that follows the attribute. */
static Attribute stamp_attribute(const char *stamp, FxHash rest) {
    static const char name_and_type[] = "fxc\0string";
    const size_t start = sizeof name_and_type + 4;
    Attribute attribute;
    memcpy(attribute.bytes, name_and_type, sizeof name_and_type);
    const int length = snprintf((char *)attribute.bytes + start, sizeof attribute.bytes - start,
                                "%s %s", stamp, fx_hash_text(rest).text);
    AV_WL32(attribute.bytes + sizeof name_and_type, (uint32_t)length);
    attribute.size = start + (size_t)length;
    return attribute;
}

/* A table of the blocks' places in the file follows the attributes. */
static void move_blocks(uint8_t *file, uint32_t height, size_t distance) {
    uint8_t *at = file + FX_EXR_PREAMBLE_SIZE;
    while (*at) {
        at += strlen((const char *)at) + 1; /* the name */
        at += strlen((const char *)at) + 1; /* the type */
        at += 4 + AV_RL32(at);
    }
    at++;
    for (uint32_t row = 0; row < height; row += BLOCK_ROWS, at += sizeof(uint64_t))
        AV_WL64(at, AV_RL64(at) + distance);
}

FxStatus fx_exr_write(FxExr *exr, FxNewFile *file, const float *pixels, const char *stamp,
                      FxError *error) {
    FxFfmpeg *av = &exr->av;
    FxEncoder *encoder = &exr->encoder;
    AVPacket *packet = encoder->packet;
    av->subject = file->name;
    FX_TRY(fx_ffmpeg_check(av, av->av_frame_make_writable(encoder->frame), error));
    split_planes(&exr->spec, pixels, encoder->frame);
    FX_TRY(fx_ffmpeg_check(av, av->avcodec_send_frame(encoder->codec, encoder->frame), error));
    FX_TRY(fx_ffmpeg_check(av, av->avcodec_receive_packet(encoder->codec, packet), error));
    encoder->frame->pts++;
    move_blocks(packet->data, exr->spec.height, stamp_attribute(stamp, (FxHash){0}).size);
    const FxBytes rest = {packet->data + FX_EXR_PREAMBLE_SIZE,
                          (size_t)packet->size - FX_EXR_PREAMBLE_SIZE};
    const Attribute attribute = stamp_attribute(stamp, fx_hash(rest.data, rest.size));
    FX_TRY(fx_file_append(file, (FxBytes){packet->data, FX_EXR_PREAMBLE_SIZE}, error));
    FX_TRY(fx_file_append(file, (FxBytes){attribute.bytes, attribute.size}, error));
    return fx_file_append(file, rest, error);
}

void fx_exr_close(FxExr *exr) {
    fx_encoder_close(&exr->encoder);
}
