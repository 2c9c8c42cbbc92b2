#include "tools/media/video.h"

#include "tools/common/tool.h"
#include "tools/media/converter.h"
#include "tools/media/soundtrack.h"
#include "tools/media/trailer.h"

#include <string.h>

struct FxVideo {
    FxVideoSpec spec;
    FxFfmpeg av;
    FxNewFile file;
    AVFormatContext *container;
    FxEncoder encoder;
    FxConverter *converter;
    FxSoundtrack sound;
    uint32_t written;
};

static bool has_sound(const FxVideoSpec *spec) {
    return spec->sound.rate && spec->encoding.container->sound;
}

FxStatus fx_video_find(const FxVideoSpec *spec, FxError *error) {
    const FxEncoding *encoding = &spec->encoding;
    FxFfmpeg av;
    FX_TRY(fx_ffmpeg_load(&av, spec->path, error));
    if (!av.av_guess_format(encoding->container->muxer, NULL, NULL))
        return FX_FAIL(error, FX_MACHINE, "this build of FFmpeg has no %s muxer",
                       encoding->container->muxer);
    FX_TRY(fx_encoder_find(&av, encoding->codec->encoder, error));
    if (has_sound(spec))
        FX_TRY(fx_encoder_find(&av, encoding->container->sound->encoder, error));
    return fx_converter_find(encoding->codec, error);
}

static void describe_film(AVCodecContext *codec, const FxVideoSpec *spec) {
    const FxCodec *kind = spec->encoding.codec;
    codec->width = (int)spec->width;
    codec->height = (int)spec->height;
    codec->sample_aspect_ratio = (AVRational){1, 1};
    codec->field_order = AV_FIELD_PROGRESSIVE;
    codec->framerate = (AVRational){(int)spec->rate.numerator, (int)spec->rate.denominator};
    codec->time_base = av_inv_q(codec->framerate);
    codec->pix_fmt = spec->encoding.has_alpha ? kind->transparent : kind->opaque;
    codec->color_primaries = AVCOL_PRI_BT709;
    codec->color_trc = kind->is_yuv ? AVCOL_TRC_BT709 : AVCOL_TRC_IEC61966_2_1;
    codec->colorspace = kind->is_yuv ? AVCOL_SPC_BT709 : AVCOL_SPC_RGB;
    codec->color_range = kind->is_yuv ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
    if (kind->is_yuv)
        codec->chroma_sample_location = AVCHROMA_LOC_LEFT;
}

static const char *codec_options(FxArena *arena, const FxVideoSpec *spec) {
    const FxCodec *codec = spec->encoding.codec;
    const char *options = codec->options;
    /* With fewer frames than it reorders, x265 gives them times from memory that it never set. */
    if (spec->frame_count < 3 && strcmp(codec->encoder, "libx265") == 0)
        options = fx_format(arena, "%s:bframes=0", options);
    if (codec->quality.option)
        options =
            fx_format(arena, "%s,%s=%d", options, codec->quality.option, spec->encoding.quality);
    return options;
}

static FxStatus open_picture(FxArena *arena, FxVideo *video, FxError *error) {
    const FxVideoSpec *spec = &video->spec;
    const FxCodec *codec = spec->encoding.codec;
    FxEncoder *encoder = &video->encoder;
    FX_TRY(fx_encoder_new(encoder, &video->av, codec->encoder, video->container, error));
    describe_film(encoder->codec, spec);
    const int result = fx_encoder_open(encoder, codec_options(arena, spec));
    if (result == AVERROR(ENOMEM))
        return fx_ffmpeg_no_memory(error);
    if (result < 0)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "the %s encoder refuses %ux%u at %u/%u frames a second; try another --size "
                       "or --codec",
                       codec->title, spec->width, spec->height, spec->rate.numerator,
                       spec->rate.denominator);
    encoder->stream->avg_frame_rate = encoder->codec->framerate;
    encoder->stream->sample_aspect_ratio = encoder->codec->sample_aspect_ratio;
    if (codec->tag && strcmp(spec->encoding.container->muxer, "matroska") != 0)
        encoder->stream->codecpar->codec_tag =
            (uint32_t)(codec->tag[0] | codec->tag[1] << 8 | codec->tag[2] << 16 |
                       codec->tag[3] << 24);
    return fx_converter_open(arena, codec, encoder, &video->converter, error);
}

static FxStatus write_header(FxVideo *video, FxError *error) {
    const FxFfmpeg *av = &video->av;
    AVFormatContext *container = video->container;
    FX_TRY(
        fx_ffmpeg_check(av, av->avio_open(&container->pb, container->url, AVIO_FLAG_WRITE), error));
    if (!(container->pb->seekable & AVIO_SEEKABLE_NORMAL))
        return FX_FAIL(error, FX_BAD_USAGE, "cannot write %s: a video needs a file, not a pipe",
                       video->spec.path);
    /* These options read the file back, which a device such as /dev/null cannot do. */
    const char *settings = video->file.is_in_place ? NULL : video->spec.encoding.container->options;
    AVDictionary *options = NULL;
    int result = av->av_dict_parse_string(&options, settings, "=", ",", 0);
    if (result >= 0)
        result = av->av_dict_set(&container->metadata, "comment", video->spec.stamp, 0);
    if (result >= 0)
        result = av->avformat_write_header(container, &options);
    av->av_dict_free(&options);
    return fx_ffmpeg_check(av, result, error);
}

static FxStatus start(FxArena *arena, FxVideo *video, FxError *error) {
    const FxVideoSpec *spec = &video->spec;
    const FxFfmpeg *av = &video->av;
    FX_TRY(fx_tool_begin(&video->file, spec->path, error));
    FX_TRY(fx_ffmpeg_check(
        av,
        av->avformat_alloc_output_context2(&video->container, NULL, spec->encoding.container->muxer,
                                           fx_ffmpeg_url(video->file.descriptor).text),
        error));
    video->container->flags |= AVFMT_FLAG_BITEXACT;
    FX_TRY(open_picture(arena, video, error));
    if (has_sound(spec))
        FX_TRY(fx_soundtrack_open(arena, &video->sound, av, spec, video->container, error));
    return write_header(video, error);
}

FxStatus fx_video_open(FxArena *arena, const FxVideoSpec *spec, FxVideo **video, FxError *error) {
    FX_TRY(fx_encoding_check(&spec->encoding, spec->width, spec->height, spec->rate, error));
    FX_TRY(fx_video_find(spec, error));
    FxVideo *made = FX_NEW(arena, FxVideo, 1);
    made->spec = *spec;
    FX_TRY(fx_ffmpeg_load(&made->av, spec->path, error));
    const FxStatus status = start(arena, made, error);
    if (status == FX_OK)
        *video = made;
    else
        fx_video_close(made);
    return status;
}

FxStatus fx_video_write(FxVideo *video, const void *pixels, FxError *error) {
    FX_TRY(fx_converter_write(video->converter, pixels, error));
    video->written++;
    if (!has_sound(&video->spec))
        return FX_OK;
    return fx_soundtrack_follow(&video->sound, video->written, false, error);
}

FxStatus fx_video_finish(FxVideo *video, FxError *error) {
    const FxFfmpeg *av = &video->av;
    FX_TRY(fx_converter_write(video->converter, NULL, error));
    if (has_sound(&video->spec))
        FX_TRY(fx_soundtrack_follow(&video->sound, video->written, true, error));
    FX_TRY(fx_ffmpeg_check(av, av->av_write_trailer(video->container), error));
    FX_TRY(fx_ffmpeg_check(av, av->avio_closep(&video->container->pb), error));
    if (!video->file.is_in_place)
        FX_TRY(
            fx_trailer_add(&video->file, video->spec.encoding.container, video->spec.stamp, error));
    return fx_tool_commit(&video->file, error);
}

void fx_video_close(FxVideo *video) {
    if (video->converter)
        fx_converter_close(video->converter);
    fx_soundtrack_close(&video->sound);
    fx_encoder_close(&video->encoder);
    if (video->container)
        video->av.avio_closep(&video->container->pb);
    video->av.avformat_free_context(video->container);
    fx_tool_abandon(&video->file);
}

bool fx_video_exists(const FxVideoSpec *spec) {
    return fx_trailer_verify(spec->path, spec->encoding.container, spec->stamp);
}
