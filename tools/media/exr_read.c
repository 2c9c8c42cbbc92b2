/* An EXR's linear light as the levels that a video's codec is fed. */
#include "base/color.h"
#include "tools/media/exr.h"
#include "tools/media/ffmpeg.h"

#include <math.h>
#include <string.h>

static float level_of(float light) {
    return light <= 0.0031308F ? 12.92F * light : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

/* A half's 11 bits move a byte's level by less than this. */
static const float dither_margin = 1.0F / 16;

/* Gives whole levels. Light that only adds gets the least alpha that carries it, as in
 * stdlib/pixels.fx. */
static void straighten(float pixel[4], const FxStillHeader *wanted, float levels, float dither) {
    const float covered = pixel[3];
    const float peak = fmaxf(pixel[0], fmaxf(pixel[1], pixel[2]));
    const bool glows = peak > covered * 1.0001F;
    if (glows && !wanted->blends_light) {
        const float needed =
            levels * fminf(covered + (1 - covered) * level_of((peak - covered) / (1 - covered)), 1);
        pixel[3] = floorf(needed + dither);
        for (int i = 0; i < 3; i++) {
            const float added = level_of(pixel[i]) / level_of(peak);
            const float hue = added + (level_of(pixel[i] / peak) - added) * (covered / peak);
            pixel[i] =
                roundf(fminf(floorf(hue * needed + dither) / fmaxf(pixel[3], 1), 1) * levels);
        }
        return;
    }
    const float alpha = glows ? ceilf(peak * levels) / levels : covered;
    for (int i = 0; i < 4; i++) {
        const float level = i == 3 ? alpha : alpha > 0 ? level_of(fminf(pixel[i] / alpha, 1)) : 0;
        pixel[i] = floorf(level * levels + (glows ? 0.5F : dither));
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
            straighten(pixel, wanted, levels,
                       wanted->samples == FX_SAMPLES_8
                           ? fx_dither_at((uint32_t)x, (uint32_t)y, dither_margin)
                           : 0.5F);
            for (int i = 0; i < 4; i++)
                if (wanted->samples == FX_SAMPLES_8)
                    *bytes++ = (uint8_t)pixel[i];
                else
                    *words++ = (uint16_t)pixel[i];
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
