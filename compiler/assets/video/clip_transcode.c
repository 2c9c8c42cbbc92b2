/* Transcoding: a clip made by decoding a file's frames and encoding them again. */
#include "compiler/assets/video/clip.h"
#include "compiler/assets/video/encoder.h"
#include "compiler/assets/video/planes.h"

typedef struct {
    FxArena *arena;
    FxFootage *footage;
    FxClipRange part;
    FxClip *clip;
    FxPlanes planes;
    FxStreamEncoder colors, matte;
    AVFrame *held;  /* the frame before the latest */
    int largest[2]; /* of the frames so far */
} Encoding;

/* A codec that may be either is taken to have lost detail already. */
static bool is_lossless(const FxFootage *footage) {
    const FxMedia *media = &footage->media;
    if (footage->webp)
        return true;
    const int kinds = media->av.avcodec_descriptor_get(media->codec->codec_id)->props;
    return kinds & AV_CODEC_PROP_LOSSLESS && !(kinds & AV_CODEC_PROP_LOSSY);
}

static FxStatus open_encoders(Encoding *encoding, FxError *error) {
    const FxMedia *media = &encoding->footage->media;
    FxPlanes *planes = &encoding->planes;
    const FxStreamWriter writer = {.arena = encoding->arena, .media = media};
    FX_TRY(fx_planes_open(planes, media, encoding->held, encoding->part.size, error));
    FX_TRY(fx_stream_encoder_open(&encoding->colors, writer, planes->coded, planes->padded,
                                  is_lossless(encoding->footage), error));
    if (planes->matte != AV_PIX_FMT_NONE)
        FX_TRY(fx_stream_encoder_open(&encoding->matte, writer, planes->matte, planes->padded, true,
                                      error));
    encoding->clip->tags = fx_frame_tags(encoding->held);
    return FX_OK;
}

static FxStatus add_held_frame(Encoding *encoding, double time, FxError *error) {
    const AVFrame *frame = encoding->held;
    if (frame->width * frame->height > encoding->largest[0] * encoding->largest[1]) {
        encoding->largest[0] = frame->width;
        encoding->largest[1] = frame->height;
    }
    if (!encoding->clip->times.count)
        FX_TRY(open_encoders(encoding, error));
    fx_clip_add_time(encoding->arena, encoding->clip, time);
    FX_TRY(fx_planes_fill(&encoding->planes, frame, encoding->colors.frame, encoding->matte.frame,
                          error));
    FX_TRY(fx_stream_encoder_add(&encoding->colors, error));
    return encoding->matte.frame ? fx_stream_encoder_add(&encoding->matte, error) : FX_OK;
}

/* A frame is held until the next says when it ends. */
static FxStatus encode_frames(Encoding *encoding, FxError *error) {
    FxFootage *footage = encoding->footage;
    const FxClipRange part = encoding->part;
    FxClip *clip = encoding->clip;
    for (bool has_frame = true;
         has_frame && footage->time - part.start < part.duration - fx_clip_margin;) {
        const double time = footage->time - part.start;
        footage->media.av.av_frame_unref(encoding->held);
        footage->media.av.av_frame_move_ref(encoding->held, footage->media.frame);
        FX_TRY(fx_footage_next(footage, &has_frame, error));
        if (footage->time - part.start > fx_clip_margin)
            FX_TRY(add_held_frame(encoding, time, error));
    }
    if (!clip->times.count)
        return FX_FAIL(error, FX_BAD_INPUT, "it ends at %.2f s, before the part that is asked for",
                       footage->time);
    clip->duration = FFMIN(footage->time - part.start, part.duration);
    clip->format = encoding->planes.meant;
    FX_TRY(fx_stream_encoder_finish(&encoding->colors, &clip->stream, error));
    return encoding->planes.is_opaque
               ? FX_OK
               : fx_stream_encoder_finish(&encoding->matte, &clip->matte, error);
}

static FxStatus encode_part(Encoding *encoding, FxFootageFile file, FxError *error) {
    const FxClipRange part = encoding->part;
    *encoding->clip = (FxClip){.size = {part.size[0], part.size[1]}};
    FX_TRY(fx_footage_skip(encoding->arena, encoding->footage, file, part.start, error));
    encoding->held = encoding->footage->media.av.av_frame_alloc();
    const FxStatus status =
        encoding->held ? encode_frames(encoding, error) : fx_media_no_memory(error);
    encoding->footage->media.av.av_frame_free(&encoding->held);
    fx_stream_encoder_close(&encoding->matte);
    fx_stream_encoder_close(&encoding->colors);
    fx_planes_close(&encoding->planes);
    return status;
}

FxStatus fx_clip_transcode(FxArena *arena, FxFootage *footage, FxFootageFile file, FxClipRange part,
                           FxClip *clip, FxError *error) {
    const AVFrame *first = footage->media.frame;
    const bool is_reduced = part.size[0] != first->width || part.size[1] != first->height;
    Encoding encoding = {.arena = arena, .footage = footage, .part = part, .clip = clip};
    FX_TRY(encode_part(&encoding, file, error));
    /* A recording of a call starts small, and grows. */
    const int *largest = encoding.largest;
    if (is_reduced || largest[0] * largest[1] <= part.size[0] * part.size[1])
        return FX_OK;
    part = (FxClipRange){part.start, part.duration, {largest[0], largest[1]}};
    fx_footage_close(footage);
    FX_TRY(fx_footage_open(arena, footage, file, error));
    encoding = (Encoding){.arena = arena, .footage = footage, .part = part, .clip = clip};
    return encode_part(&encoding, file, error);
}
