#include "tools/fxplay/formats.h"

#include "tools/common/tool.h"

static const FxFormat formats[] = {
    {
        .extension = ".mp4",
        .title = "H.264",
        .container = "mp4",
        .container_options = "movflags=+faststart",
        .codec = "libx264",
        /* x264's bytes depend on its thread count and, unless told otherwise, on the CPU. */
        .codec_options = "preset=veryfast,crf=17,threads=4,x264-params=cpu-independent=1",
        .pixels = AV_PIX_FMT_YUV420P,
        .is_yuv = true,
        .needs_even_size = true,
        .longest_side = 16384,
    },
    {
        .extension = ".png",
        .title = "PNG",
        .codec = "png",
        /* With more threads the encoder would hold pictures back. */
        .codec_options = "compression_level=3,pred=up,threads=1",
        .pixels = AV_PIX_FMT_RGB24,
    },
};

const FxFormat *fx_format_of(const char *path) {
    for (size_t i = 0; i < FX_COUNT_OF(formats); i++)
        if (fx_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

FxStatus fx_format_choose(const char *path, const FxFilm *film, const FxFormat **format,
                          FxError *error) {
    *format = fx_format_of(path);
    if (!*format) {
        fx_error_set(error, "cannot tell the format of %s: end its name with", path);
        for (size_t i = 0; i < FX_COUNT_OF(formats); i++)
            fx_error_set(error, "%s%s %s", error->message, i ? " or" : "", formats[i].extension);
        return FX_BAD_USAGE;
    }
    const uint32_t longest = (*format)->longest_side;
    if (longest && (film->width > longest || film->height > longest))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s takes at most %u pixels a side, not %ux%u; try a smaller --size",
                       (*format)->title, longest, film->width, film->height);
    if ((*format)->needs_even_size && (film->width % 2 || film->height % 2))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s needs an even width and height, not %ux%u; try --size %ux%u",
                       (*format)->title, film->width, film->height, film->width + film->width % 2,
                       film->height + film->height % 2);
    return FX_OK;
}
