#include "compiler/assets/video/footage.h"

#include "format/stream.h"

#include <stdlib.h>
#include <string.h>

/* Where a file says nothing of time, as FFmpeg takes it. */
static const double usual_gap = 1.0 / 25;

/* An AVIF's tracks follow its still pictures, and one of alpha is grey. */
static AVStream *matte_of(const FxMedia *media) {
    const AVFormatContext *format = media->format;
    const AVDictionaryEntry *brand =
        format ? media->av.av_dict_get(format->metadata, "major_brand", NULL, 0) : NULL;
    if (!brand || strcmp(brand->value, "avis") != 0)
        return NULL;
    AVStream *last = format->streams[format->nb_streams - 1];
    const AVPixFmtDescriptor *layout = media->av.av_pix_fmt_desc_get(last->codecpar->format);
    return last != media->stream && last->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && layout &&
                   layout->nb_components == 1
               ? last
               : NULL;
}

bool fx_footage_has_matte(const FxMedia *media) {
    return media->layers.has_alpha || matte_of(media);
}

static FxStatus check_size(int width, int height, FxError *error) {
    if (FFMAX(width, height) <= FX_MAX_STREAM_SIDE &&
        (int64_t)width * height <= FX_MAX_STREAM_PIXELS)
        return FX_OK;
    return FX_FAIL(error, FX_BAD_INPUT,
                   "its frames are %d x %d, and a video has at most %d pixels a side and %d in all",
                   width, height, FX_MAX_STREAM_SIDE, FX_MAX_STREAM_PIXELS);
}

FxStatus fx_footage_open_stream(FxMedia *media, FxFootageFile file, FxError *error) {
    FX_TRY(fx_media_load(media, file.content, error));
    media->layers.wanted = file.wants_matte;
    FX_TRY(fx_media_open_file(media, file.path, AVMEDIA_TYPE_VIDEO, error));
    if (file.wants_matte && matte_of(media))
        media->stream = matte_of(media);
    return check_size(media->stream->codecpar->width, media->stream->codecpar->height, error);
}

static int64_t duration_of(const AVFrame *frame) {
#if LIBAVUTIL_VERSION_MAJOR < 58
    return frame->pkt_duration;
#else
    return frame->duration;
#endif
}

/* A frame with no time, or whose time runs backward, follows when the one before it ends. */
static void take_time(FxFootage *footage) {
    const FxMedia *media = &footage->media;
    const int64_t ticks = media->frame->best_effort_timestamp;
    if (ticks != AV_NOPTS_VALUE && footage->origin != AV_NOPTS_VALUE) {
        const double time =
            fx_media_seconds(media, ticks) - fx_media_seconds(media, footage->origin);
        footage->gap = time > footage->time ? time - footage->time : footage->gap;
    }
    footage->time += footage->gap;
}

/* How long the latest frame lasts, and the container's tags where it has none. */
static void take_details(FxFootage *footage) {
    AVFrame *frame = footage->media.frame;
    fx_frame_retag(frame, fx_frame_tags(frame), footage->media.stated);
    if (duration_of(frame) > 0)
        footage->gap = fx_media_seconds(&footage->media, duration_of(frame));
}

FxStatus fx_footage_next(FxFootage *footage, bool *has_frame, FxError *error) {
    FxMedia *media = &footage->media;
    const FxStatus status =
        footage->webp ? fx_webp_next(footage->webp, media, has_frame, &footage->gap, error)
                      : fx_media_next(media, has_frame, error);
    if (status == FX_BAD_INPUT)
        return FX_FAIL(error, status, "%s after %.2f s; `duration` can end it before that",
                       error->message, footage->time);
    FX_TRY(status);
    if (footage->webp) {
        footage->time = fx_webp_time(footage->webp);
    } else if (*has_frame) {
        take_time(footage);
        take_details(footage);
    } else {
        footage->time += footage->gap;
    }
    return FX_OK;
}

FxStatus fx_footage_open(FxArena *arena, FxFootage *footage, FxFootageFile file, FxError *error) {
    *footage = (FxFootage){.gap = usual_gap};
    FxMedia *media = &footage->media;
    bool has_frame;
    if (fx_webp_recognise(file.content)) {
        FX_TRY(fx_media_load(media, file.content, error));
        int size[2];
        FX_TRY(fx_webp_measure(arena, file.content, &footage->webp, size, error));
        FX_TRY(check_size(size[0], size[1], error));
        FX_TRY(fx_webp_next(footage->webp, media, &has_frame, &footage->gap, error));
    } else {
        FX_TRY(fx_footage_open_stream(media, file, error));
        FX_TRY(fx_media_open_decoder(media, error));
        const FxStatus status = fx_media_next(media, &has_frame, error);
        if (status == FX_MACHINE)
            return status;
        if (status != FX_OK || !has_frame)
            return fx_media_refuse_start(media, error);
        footage->origin = media->frame->best_effort_timestamp;
        take_details(footage);
    }
    return check_size(media->frame->width, media->frame->height, error);
}

/* A GIF's or an APNG's frames are drawn over each other, whatever it says of keys. */
static bool can_seek(const FxFootage *footage) {
    const FxMedia *media = &footage->media;
    return !footage->webp && footage->origin != AV_NOPTS_VALUE &&
           !(media->format->iformat->flags & AVFMT_NOTIMESTAMPS) &&
           media->codec->codec_id != AV_CODEC_ID_GIF && media->codec->codec_id != AV_CODEC_ID_APNG;
}

FxStatus fx_footage_skip(FxArena *arena, FxFootage *footage, FxFootageFile file, double time,
                         FxError *error) {
    /* Frames just after a key may be predicted from before it, and some seeks land late. */
    const double early = time - 2;
    FxMedia *media = &footage->media;
    if (early <= 0 || !can_seek(footage))
        return FX_OK;
    const double ticks = (double)footage->origin + early / av_q2d(media->stream->time_base);
    bool has_frame = false;
    if (fx_media_seek(media, (int64_t)FFMIN(ticks, 0x1p62)) &&
        fx_media_next(media, &has_frame, error) == FX_OK && has_frame &&
        media->frame->best_effort_timestamp != AV_NOPTS_VALUE) {
        footage->time = fx_media_seconds(media, media->frame->best_effort_timestamp) -
                        fx_media_seconds(media, footage->origin);
        take_details(footage);
        if (footage->time >= 0 && footage->time <= time)
            return FX_OK;
    }
    fx_footage_close(footage);
    return fx_footage_open(arena, footage, file, error);
}

void fx_footage_close(FxFootage *footage) {
    fx_webp_close(footage->webp);
    fx_media_close(&footage->media);
}

/* From FFmpeg 6.1 on, a frame inherits its stream's. */
static FxBytes display_matrix(const FxMedia *media) {
    const AVFrameSideData *side =
        media->av.av_frame_get_side_data(media->frame, AV_FRAME_DATA_DISPLAYMATRIX);
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100)
    for (int i = 0; !side && media->stream && i < media->stream->nb_side_data; i++)
        if (media->stream->side_data[i].type == AV_PKT_DATA_DISPLAYMATRIX)
            return (FxBytes){media->stream->side_data[i].data, media->stream->side_data[i].size};
#endif
    return side ? (FxBytes){side->data, side->size} : (FxBytes){0};
}

FxVideoOrientation fx_video_orientation(const FxMedia *media) {
    const FxBytes side = display_matrix(media);
    int32_t matrix[9];
    if (side.size < sizeof matrix)
        return (FxVideoOrientation){0};
    memcpy(matrix, side.data, sizeof matrix);
    const bool swaps = llabs(matrix[1]) > llabs(matrix[0]);
    return (FxVideoOrientation){swaps, {matrix[swaps ? 3 : 0] < 0, matrix[swaps ? 1 : 4] < 0}};
}

void fx_frame_retag(AVFrame *frame, FxColorTags tags, FxColorTags others) {
    frame->colorspace = tags.matrix != AVCOL_SPC_UNSPECIFIED ? tags.matrix : others.matrix;
    frame->color_primaries =
        tags.primaries != AVCOL_PRI_UNSPECIFIED ? tags.primaries : others.primaries;
    frame->color_trc = tags.transfer != AVCOL_TRC_UNSPECIFIED ? tags.transfer : others.transfer;
    frame->color_range = tags.range != AVCOL_RANGE_UNSPECIFIED ? tags.range : others.range;
}
