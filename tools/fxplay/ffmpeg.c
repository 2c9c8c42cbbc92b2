#include "tools/fxplay/ffmpeg.h"

#include "base/arena.h"

FxStatus fx_ffmpeg_load(FxFfmpeg *ffmpeg, FxError *error) {
    /* The versions whose headers this was built with. libavformat brings libavcodec and libavutil.
     */
    static const char *const files[] = {
        "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR),
        "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR),
    };
#define X(name) {#name, offsetof(FxFfmpeg, name)},
    static const FxLibrarySymbol symbols[] = {FX_FFMPEG_CALLS(X)};
#undef X
    FX_TRY(fx_library_load("exporting needs the FFmpeg libraries", files, FX_COUNT_OF(files),
                           symbols, FX_COUNT_OF(symbols), ffmpeg, error));
    ffmpeg->av_log_set_level(AV_LOG_QUIET);
    return FX_OK;
}
