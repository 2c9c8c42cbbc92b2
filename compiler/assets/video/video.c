#include "compiler/assets/video/video.h"

#include "compiler/assets/video/planes.h"
#include "format/stream.h"

#include <math.h>
#include <string.h>

/* The width of a stored pixel over its height. The container's word counts before the codec's. */
static double pixel_aspect(const FxMedia *media) {
    const AVRational aspect =
        media->av.av_guess_sample_aspect_ratio(media->format, media->stream, media->frame);
    return aspect.num > 0 && aspect.den > 0 ? av_clipd(av_q2d(aspect), 1.0 / 16, 16) : 1;
}

static FxSamples samples_in(FxBytes stream, AVComponentDescriptor component) {
    const FxStreamPlane *planes = ((const FxStreamHeader *)stream.data)->planes;
    uint32_t start = (uint32_t)component.offset;
    for (int i = 0; i < component.plane; i++)
        start += planes[i].row_size * planes[i].rows;
    return (FxSamples){start, (uint32_t)component.step, planes[component.plane].row_size,
                       (1U << component.depth) - 1};
}

static void find_samples(const FxMedia *media, FxVideo *video) {
    const FxClip *clip = &video->clip;
    const AVPixFmtDescriptor *layout = media->av.av_pix_fmt_desc_get(clip->format);
    for (int i = 0; i < 3; i++)
        video->samples[i] =
            samples_in(clip->stream, layout->comp[layout->nb_components < 3 ? 0 : i]);
    if (clip->matte.size) {
        const int depth = (int)((const FxStreamHeader *)clip->matte.data)->depth;
        video->samples[3] = samples_in(
            clip->matte, (AVComponentDescriptor){.step = (depth + 7) / 8, .depth = depth});
    } else if (layout->flags & AV_PIX_FMT_FLAG_ALPHA) {
        video->samples[3] = samples_in(clip->stream, layout->comp[layout->nb_components - 1]);
    }
    video->alpha_gain = 1.0 / FFMAX(video->samples[3].mask, 1);
    video->chroma_shift[0] = layout->log2_chroma_w;
    video->chroma_shift[1] = layout->log2_chroma_h;
    video->is_deep = layout->comp[0].depth > 8;
}

static FxStatus check_pixels(const FxMedia *media, FxError *error) {
    const AVPixFmtDescriptor *layout = media->av.av_pix_fmt_desc_get(media->frame->format);
    if (layout->flags & AV_PIX_FMT_FLAG_FLOAT)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "its pixels are floats, a form that `video` does not read; `image` does");
    return FX_OK;
}

static FxStatus read_footage(FxArena *arena, FxFootage *footage, FxFootageFile file,
                             FxVideoPart part, FxVideo *video, FxError *error) {
    const FxMedia *media = &footage->media;
    FX_TRY(check_pixels(media, error));
    video->orientation = fx_video_orientation(media);
    const double aspect = pixel_aspect(media);
    AVFrame first = *media->frame; /* for its size and tags */
    video->is_premultiplied = media->layers.is_premultiplied;
    FX_TRY(fx_video_color(media, &first, first.format, &video->color, error));
    const double rows = video->orientation.swaps ? first.width * aspect : first.height;
    const double scale = fmin(part.height / rows, 1);
    const FxClipRange stored = {
        part.start,
        part.duration,
        {(int)fmax(round(first.width * scale), 1), (int)fmax(round(first.height * scale), 1)}};
    FxClip *clip = &video->clip;
    FX_TRY(fx_clip_make(arena, footage, file, stored, clip, error));
    video->size[video->orientation.swaps] = (uint32_t)fmax(round(clip->size[0] * aspect), 1);
    video->size[!video->orientation.swaps] = (uint32_t)clip->size[1];
    find_samples(media, video);
    fx_frame_retag(&first, clip->tags, fx_frame_tags(&first));
    return fx_video_color(media, &first, clip->format, &video->color, error);
}

static FxStatus read_track(FxArena *arena, FxFootageFile file, FxVideoPart part, FxVideo *video,
                           bool *has_matte, FxError *error) {
    *video = (FxVideo){0};
    FxFootage footage;
    FxStatus status = fx_footage_open(arena, &footage, file, error);
    if (status == FX_OK) {
        *has_matte = fx_footage_has_matte(&footage.media);
        status = read_footage(arena, &footage, file, part, video, error);
    }
    fx_footage_close(&footage);
    return status;
}

FxStatus fx_video_import(FxArena *arena, const char *path, FxBytes content, FxVideoPart part,
                         FxVideo *video, FxError *error) {
    bool has_matte = false;
    FX_TRY(
        read_track(arena, (FxFootageFile){path, content, false}, part, video, &has_matte, error));
    if (!has_matte)
        return FX_OK;
    FxVideo matte;
    FX_TRY(
        read_track(arena, (FxFootageFile){path, content, true}, part, &matte, &has_matte, error));
    if (memcmp(matte.clip.size, video->clip.size, sizeof matte.clip.size) != 0)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "its alpha has another size than its colours, a form that is not read");
    video->clip.matte = matte.clip.stream;
    video->samples[3] = matte.samples[0];
    /* AVIF's is grey, and has a range. HEVC's is the luma of a picture, and always full. */
    const bool is_grey = matte.color.matrix[0][2] == 0;
    video->alpha_gain = is_grey ? matte.color.matrix[0][0] : 1.0 / matte.samples[0].mask;
    video->alpha_offset = is_grey ? matte.color.matrix[0][3] : 0;
    return FX_OK;
}
