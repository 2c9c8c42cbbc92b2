#include "tools/media/encoding.h"

#include "tools/common/tool.h"

#include <libavutil/samplefmt.h>
#include <string.h>

/* The bytes of x264, x265 and libvpx depend on their thread counts, so those are fixed. The first
 * two would also write the CPU's features into the stream. */
static const FxCodec codecs[] = {
    {
        .name = "h264",
        .title = "H.264",
        .samples = FX_SAMPLES_8,
        .encoder = "libx264",
        .options = "preset=veryfast,threads=4,x264-params=cpu-independent=1",
        .quality = {"crf", 45, 5, 17},
        .opaque = AV_PIX_FMT_YUV420P,
        .is_yuv = true,
        .needs_even_size = true,
        .longest_side = 16384,
    },
    {
        .name = "hevc",
        .title = "HEVC",
        .samples = FX_SAMPLES_8,
        .encoder = "libx265",
        .options = "preset=veryfast,x265-params=log-level=none:info=0:pools=4:frame-threads=2",
        .quality = {"crf", 46, 6, 18},
        .opaque = AV_PIX_FMT_YUV420P,
        .is_yuv = true,
        .tag = "hvc1",
        .needs_even_size = true,
        .shortest_side = 16,
        .longest_side = 16384,
    },
    {
        .name = "prores",
        .title = "ProRes 422",
        .samples = FX_SAMPLES_16,
        .encoder = "prores_ks",
        .options = "vendor=apl0,threads=0,thread_type=slice",
        .quality = {"profile", 0, 3, 3}, /* Proxy, LT, standard and HQ */
        .opaque = AV_PIX_FMT_YUV422P10,
        .is_yuv = true,
        .longest_side = 16384,
    },
    {
        .name = "prores4444",
        .title = "ProRes 4444",
        .samples = FX_SAMPLES_16,
        .takes_alpha = true,
        .encoder = "prores_ks",
        .options = "vendor=apl0,threads=0,thread_type=slice",
        .quality = {"profile", 4, 5, 4}, /* plain and XQ */
        .opaque = AV_PIX_FMT_YUV444P10,
        .transparent = AV_PIX_FMT_YUVA444P10,
        .is_yuv = true,
        .longest_side = 16384,
    },
    {
        .name = "vp9",
        .title = "VP9",
        .samples = FX_SAMPLES_8,
        .takes_alpha = true,
        .encoder = "libvpx-vp9",
        .options = "b=0,deadline=good,cpu-used=4,row-mt=1,threads=4",
        .quality = {"crf", 60, 4, 21},
        .opaque = AV_PIX_FMT_YUV420P,
        .transparent = AV_PIX_FMT_YUVA420P,
        .is_yuv = true,
        .longest_side = 16384,
    },
    {
        .name = "ffv1",
        .title = "FFV1",
        .samples = FX_SAMPLES_8,
        .takes_alpha = true,
        .encoder = "ffv1",
        .options = "level=3,g=1,slicecrc=1,threads=0",
        .opaque = AV_PIX_FMT_0RGB32,
        .transparent = AV_PIX_FMT_RGB32,
        .shortest_side = 4,
        .longest_side = 16384,
    },
    {
        .name = "gif",
        .title = "GIF",
        .samples = FX_SAMPLES_8,
        .encoder = "gif",
        .opaque = AV_PIX_FMT_PAL8,
        .longest_side = 16384,
    },
    {.name = "png", .title = "PNG", .samples = FX_SAMPLES_8, .takes_alpha = true},
    {.name = "png16", .title = "PNG", .samples = FX_SAMPLES_16, .takes_alpha = true},
    {
        .name = "exr",
        .title = "EXR",
        .samples = FX_SAMPLES_FLOAT,
        .takes_alpha = true,
        .encoder = "exr",
    },
};

static const FxSoundCodec aac = {"aac", "b=256k", AV_SAMPLE_FMT_FLTP, 0, false};
static const FxSoundCodec opus = {"libopus", "b=192k", AV_SAMPLE_FMT_FLT, 48000, false};
static const FxSoundCodec pcm = {"pcm_s24le", NULL, AV_SAMPLE_FMT_S32, 0, true};
static const FxSoundCodec flac = {"flac", NULL, AV_SAMPLE_FMT_S32, 0, true};

static const FxContainer containers[] = {
    {".mp4", {"h264", "hevc"}, "mp4", "movflags=+faststart", &aac, 0},
    {".mov", {"prores", "prores4444", "h264", "hevc"}, "mov", "movflags=+faststart", &pcm, 0},
    {".mkv", {"ffv1", "h264", "hevc", "vp9"}, "matroska", NULL, &flac, 1000},
    {".webm", {"vp9"}, "webm", NULL, &opus, 1000},
    {".gif", {"gif"}, "gif", NULL, NULL, 100},
    {".png", {"png", "png16"}, NULL, NULL, NULL, 0},
    {".exr", {"exr"}, NULL, NULL, NULL, 0},
};

static const FxCodec *codec_named(const char *name) {
    for (size_t i = 0; i < FX_COUNT_OF(codecs); i++)
        if (strcmp(codecs[i].name, name) == 0)
            return &codecs[i];
    return NULL;
}

const FxContainer *fx_container_of(const char *path) {
    for (size_t i = 0; i < FX_COUNT_OF(containers); i++)
        if (fx_has_extension(path, containers[i].extension))
            return &containers[i];
    return NULL;
}

static const FxCodec *first_fit(const FxContainer *container, const FxEncodingRequest *request) {
    for (const char *const *name = container->codecs; *name; name++) {
        const FxCodec *codec = codec_named(*name);
        if ((!request->codec || strcmp(request->codec, *name) == 0) &&
            (!request->has_alpha || codec->takes_alpha))
            return codec;
    }
    return NULL;
}

/* Ends a message with "a, b or c". */
static FxStatus list(const char *const *words, size_t count, FxError *error) {
    for (size_t i = 0; i < count; i++)
        fx_error_set(error, "%s%s%s", error->message,
                     i == 0          ? " "
                     : i + 1 < count ? ", "
                                     : " or ",
                     words[i]);
    return FX_BAD_USAGE;
}

static FxStatus list_extensions(const FxEncodingRequest *request, FxError *error) {
    const char *extensions[FX_COUNT_OF(containers)];
    size_t count = 0;
    for (size_t i = 0; i < FX_COUNT_OF(containers); i++)
        if (first_fit(&containers[i], request))
            extensions[count++] = containers[i].extension;
    fx_error_set(error, "%s: end the name with", error->message);
    return list(extensions, count, error);
}

static FxStatus list_codecs(const FxContainer *container, FxError *error) {
    size_t count = 0;
    while (container->codecs[count])
        count++;
    fx_error_set(error, "%s: for %s, --codec is", error->message, container->extension);
    return list(container->codecs, count, error);
}

static FxStatus explain(const FxContainer *container, const FxEncodingRequest *request,
                        FxError *error) {
    const FxCodec *codec = first_fit(container, &(FxEncodingRequest){.codec = request->codec});
    const FxEncodingRequest any_alpha = {.has_alpha = true};
    if (!codec && !codec_named(request->codec)) {
        fx_error_set(error, "there is no codec '%s'", request->codec);
        return list_codecs(container, error);
    }
    if (!codec) {
        fx_error_set(error, "%s cannot hold %s", container->extension, request->codec);
        return list_extensions(&(FxEncodingRequest){.codec = request->codec}, error);
    }
    const FxCodec *other = first_fit(container, &any_alpha);
    if (other)
        return FX_FAIL(error, FX_BAD_USAGE, "%s has no alpha: try --codec %s", codec->title,
                       other->name);
    fx_error_set(error, "%s has no alpha", codec->title);
    return list_extensions(&any_alpha, error);
}

FxStatus fx_encoding_choose(const char *path, const FxEncodingRequest *request,
                            FxEncoding *encoding, FxError *error) {
    const FxContainer *container = fx_container_of(path);
    if (!container) {
        fx_error_set(error, "cannot tell the format of %s", path);
        return list_extensions(&(FxEncodingRequest){0}, error);
    }
    const FxCodec *codec = first_fit(container, request);
    if (!codec)
        return explain(container, request, error);
    const FxQualityScale *scale = &codec->quality;
    if (request->quality && !scale->option)
        return FX_FAIL(error, FX_BAD_USAGE, "%s has one quality: leave out --quality",
                       codec->title);
    const int quality = (int)request->quality;
    const int scaled = scale->worst * (FX_BEST_QUALITY - quality) + scale->best * quality;
    *encoding = (FxEncoding){
        .container = container,
        .codec = codec,
        .quality = quality ? (scaled + FX_BEST_QUALITY / 2) / FX_BEST_QUALITY : scale->usual,
        .has_alpha = request->has_alpha,
    };
    return FX_OK;
}

FxStatus fx_encoding_check(const FxEncoding *encoding, uint32_t width, uint32_t height,
                           FxRatio rate, FxError *error) {
    const FxCodec *codec = encoding->codec;
    if (codec->longest_side && (width > codec->longest_side || height > codec->longest_side))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s takes at most %u pixels a side, not %ux%u; try a smaller --size",
                       codec->title, codec->longest_side, width, height);
    if (width < codec->shortest_side || height < codec->shortest_side)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s takes at least %u pixels a side, not %ux%u; try a larger --size",
                       codec->title, codec->shortest_side, width, height);
    if (codec->needs_even_size && (width % 2 || height % 2))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s needs an even width and height, not %ux%u; try --size %ux%u, or .mov, "
                       ".mkv or .webm, whose own codecs take any",
                       codec->title, width, height, width + width % 2, height + height % 2);
    const uint32_t most = encoding->container->most_rate;
    if (most && rate.numerator > (uint64_t)most * rate.denominator)
        return FX_FAIL(error, FX_BAD_USAGE, "%s holds at most %u frames a second; try --fps %u",
                       encoding->container->extension, most, most / 2);
    return FX_OK;
}

FxEncoding fx_encoding_of_frames(const FxEncoding *video) {
    return (FxEncoding){
        .container = fx_container_of(".png"),
        .codec = codec_named(video->codec->samples == FX_SAMPLES_8 ? "png" : "png16"),
        .has_alpha = video->has_alpha,
    };
}
