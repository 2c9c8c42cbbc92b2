#include "compiler/assets/video.h"

#include "compiler/assets/pixels.h"
#include "compiler/limits.h"

#include <libswscale/swscale.h>
#include <math.h>
#include <string.h>

enum {
    SIDE = 4,
    AREA = SIDE * SIDE,
    LAST_SHADE = 15,
    /* Packets come in the order of decoding, so a count of them by time may be this far out. */
    SPARE_FRAMES = 16,
    FEWEST_ROWS = 64, /* that a video is reduced to */
};

/* A video has too many pixels for pixels.h, so swscale converts them, in its exact mode. */
#define SCALER_CALLS(X)     \
    X(av_frame_move_ref)    \
    X(av_frame_unref)       \
    X(sws_freeContext)      \
    X(sws_getCachedContext) \
    X(sws_getCoefficients)  \
    X(sws_scale)            \
    X(sws_setColorspaceDetails)

typedef struct {
    SCALER_CALLS(FX_SYMBOL_POINTER)
    FxArena *arena;
    FxMedia media;
    FxVideoPart part;
    FxVideo *video;
    uint32_t room; /* for frames */
    struct SwsContext *scaler;
    AVFrame *held; /* the frame before the latest */
    FxOrientation turn;
    int size[2], stride; /* of `scaled`, which is not yet upright */
    uint8_t *scaled;
} Reader;

static double seconds_of(const FxMedia *media, int64_t ticks) {
    return (double)ticks * av_q2d(media->stream->time_base);
}

/* At least as many as there are in the part. */
static uint32_t count_frames(FxMedia *media, FxVideoPart part) {
    uint32_t count = 0;
    int64_t first = AV_NOPTS_VALUE;
    for (AVPacket *packet = media->packet; media->av.av_read_frame(media->format, packet) >= 0;
         media->av.av_packet_unref(packet)) {
        if (packet->stream_index != media->stream->index)
            continue;
        first = first == AV_NOPTS_VALUE ? packet->pts : first;
        const double time = seconds_of(media, packet->pts) - seconds_of(media, first) - part.start;
        count += packet->pts == AV_NOPTS_VALUE || (time >= 0 && time < part.duration);
    }
    return count + SPARE_FRAMES;
}

static uint32_t blocks_in(uint32_t pixels) {
    return (pixels + SIDE - 1) / SIDE;
}

static FxStatus choose_size(Reader *reader, FxError *error) {
    const AVFrame *frame = reader->held;
    FxVideo *video = reader->video;
    const bool swaps = reader->turn.swaps;
    const AVRational shape = frame->sample_aspect_ratio;
    const double size[] = {frame->width * (shape.num > 0 && shape.den > 0 ? av_q2d(shape) : 1),
                           frame->height};
    const double wished = fmin(fmin(reader->part.height / size[!swaps], 1),
                               FX_MAX_VIDEO_SIDE / fmax(size[0], size[1]));
    const double frames = FFMAX(reader->room - SPARE_FRAMES, 1);
    const double fitting = sqrt(FX_MAX_VIDEO_PIXELS / (size[0] * size[1] * frames));
    video->is_reduced = fitting < wished;
    if (video->is_reduced && fitting * size[!swaps] < FEWEST_ROWS)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "its %.0f frames are too many; choose a part with `start` and `duration`",
                       frames);
    for (int axis = 0; axis < 2; axis++)
        reader->size[axis] = (int)fmax(round(size[axis] * fmin(wished, fitting)), 1);
    video->width = (uint32_t)reader->size[swaps];
    video->height = (uint32_t)reader->size[!swaps];
    /* swscale writes past the end of a row. */
    reader->stride = FFALIGN(reader->size[0] * 4 + 64, 64);
    reader->scaled =
        FX_NEW(reader->arena, uint8_t, (size_t)reader->stride * (size_t)reader->size[1]);
    const size_t blocks = (size_t)blocks_in(video->width) * blocks_in(video->height) * reader->room;
    video->times = FX_NEW(reader->arena, float, reader->room);
    video->ends[0] = FX_NEW(reader->arena, uint32_t, blocks);
    video->ends[1] = FX_NEW(reader->arena, uint32_t, blocks);
    video->shades = FX_NEW(reader->arena, uint32_t, 2 * blocks);
    return FX_OK;
}

static FxStatus scale(Reader *reader, FxError *error) {
    const AVFrame *frame = reader->held;
    reader->scaler = reader->sws_getCachedContext(
        reader->scaler, frame->width, frame->height, frame->format, reader->size[0],
        reader->size[1], AV_PIX_FMT_RGBA,
        SWS_AREA | SWS_BITEXACT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, NULL, NULL, NULL);
    if (!reader->scaler)
        return FX_FAIL(error, FX_BAD_INPUT, "FFmpeg cannot convert its kind of pixels");
    const int *matrix = reader->sws_getCoefficients((int)frame->colorspace);
    reader->sws_setColorspaceDetails(reader->scaler, matrix, frame->color_range == AVCOL_RANGE_JPEG,
                                     matrix, 1, 0, 1 << 16, 1 << 16);
    reader->sws_scale(reader->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                      frame->height, (uint8_t *[4]){reader->scaled}, (int[4]){reader->stride});
    return FX_OK;
}

/* A block that hangs over the edge repeats the last row and column. */
static void read_block(const Reader *reader, uint32_t left, uint32_t top, uint8_t pixels[AREA][4]) {
    const FxVideo *video = reader->video;
    for (uint32_t i = 0; i < AREA; i++) {
        uint32_t x = FFMIN(left + i % SIDE, video->width - 1);
        uint32_t y = FFMIN(top + i / SIDE, video->height - 1);
        x = reader->turn.flips_x ? video->width - 1 - x : x;
        y = reader->turn.flips_y ? video->height - 1 - y : y;
        const size_t row = reader->turn.swaps ? x : y;
        const size_t column = reader->turn.swaps ? y : x;
        memcpy(pixels[i], reader->scaled + row * (size_t)reader->stride + column * 4, 4);
    }
}

static int product(const uint8_t pixel[4], const int axis[4]) {
    return pixel[0] * axis[0] + pixel[1] * axis[1] + pixel[2] * axis[2] + pixel[3] * axis[3];
}

/* The pixel that is least like one. */
static const uint8_t *furthest(uint8_t pixels[AREA][4], const uint8_t from[4]) {
    const uint8_t *found = from;
    int most = 0;
    for (int i = 0; i < AREA; i++) {
        int gap = 0;
        for (int c = 0; c < 4; c++)
            gap += (pixels[i][c] - from[c]) * (pixels[i][c] - from[c]);
        found = gap > most ? pixels[i] : found;
        most = FFMAX(gap, most);
    }
    return found;
}

/* Its colours are two of its own pixels, far apart, so a block of one or two colours is exact. */
static void add_block(FxVideo *video, uint8_t pixels[AREA][4]) {
    const uint8_t *first = furthest(pixels, pixels[0]);
    const uint8_t *last = furthest(pixels, first);
    int axis[4];
    for (int c = 0; c < 4; c++)
        axis[c] = last[c] - first[c];
    const int start = product(first, axis);
    const int length = product(last, axis) - start;
    const uint32_t block = video->block_count++;
    memcpy(&video->ends[0][block], first, 4);
    memcpy(&video->ends[1][block], last, 4);
    for (uint32_t i = 0; length && i < AREA; i++) {
        const int shade = ((product(pixels[i], axis) - start) * LAST_SHADE + length / 2) / length;
        video->shades[2 * block + i / 8] |= (uint32_t)FFMIN(FFMAX(shade, 0), LAST_SHADE)
                                            << i % 8 * 4;
    }
}

static FxStatus add_held_frame(Reader *reader, double time, FxError *error) {
    FxVideo *video = reader->video;
    if (!video->frame_count)
        FX_TRY(choose_size(reader, error));
    FX_TRY(scale(reader, error));
    video->times[video->frame_count] = video->frame_count ? (float)time : 0;
    video->frame_count++;
    for (uint32_t top = 0; top < video->height; top += SIDE)
        for (uint32_t left = 0; left < video->width; left += SIDE) {
            uint8_t pixels[AREA][4];
            read_block(reader, left, top, pixels);
            add_block(video, pixels);
        }
    return FX_OK;
}

/* A frame is held until the next says when it ends. One without a time, and the end of the last,
 * follow at the same pace as the one before. */
static FxStatus decode(Reader *reader, FxError *error) {
    FxMedia *media = &reader->media;
    FxVideo *video = reader->video;
    bool has_frame;
    FX_TRY(fx_media_next(media, &has_frame, error));
    if (!has_frame)
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged or cut short");
    reader->turn = fx_media_orientation(media);
    const int64_t first = media->frame->best_effort_timestamp;
    const double margin = 1e-6;
    double time = -reader->part.start;
    double gap = 1.0 / 25;
    while (has_frame && time < reader->part.duration - margin &&
           video->frame_count < reader->room) {
        reader->av_frame_unref(reader->held);
        reader->av_frame_move_ref(reader->held, media->frame);
        FX_TRY(fx_media_next(media, &has_frame, error));
        const int64_t ticks = has_frame ? media->frame->best_effort_timestamp : AV_NOPTS_VALUE;
        const double next =
            seconds_of(media, ticks) - seconds_of(media, first) - reader->part.start;
        if (ticks != AV_NOPTS_VALUE && first != AV_NOPTS_VALUE && next > time)
            gap = next - time;
        if (time + gap > margin)
            FX_TRY(add_held_frame(reader, time, error));
        time += gap;
    }
    if (!video->frame_count)
        return FX_FAIL(error, FX_BAD_INPUT, "it ends at %.2f s, before the part that is asked for",
                       time + reader->part.start);
    video->duration = fmin(time, reader->part.duration);
    return FX_OK;
}

static FxStatus read_video(Reader *reader, const char *path, FxBytes content, FxError *error) {
    static const char *const file = "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR);
#define X(name) {#name, offsetof(Reader, name)},
    static const FxLibrarySymbol symbols[] = {SCALER_CALLS(X)};
#undef X
    FxMedia *media = &reader->media;
    FX_TRY(fx_media_open(media, path, content, AVMEDIA_TYPE_VIDEO, error));
    FX_TRY(fx_library_load("that needs the FFmpeg libraries", &file, 1, symbols,
                           FX_COUNT_OF(symbols), reader, error));
    reader->room = count_frames(media, reader->part);
    fx_media_close(media);
    FX_TRY(fx_media_open(media, path, content, AVMEDIA_TYPE_VIDEO, error));
    reader->held = media->av.av_frame_alloc();
    if (!reader->held)
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    const FxStatus status = decode(reader, error);
    media->av.av_frame_free(&reader->held);
    reader->sws_freeContext(reader->scaler);
    return status;
}

FxStatus fx_video_import(FxArena *arena, const char *path, FxBytes content, FxVideoPart part,
                         FxVideo *video, FxError *error) {
    *video = (FxVideo){0};
    Reader reader = {.arena = arena, .part = part, .video = video};
    const FxStatus status = read_video(&reader, path, content, error);
    fx_media_close(&reader.media);
    return status;
}
