#include "compiler/assets/sound/audio.h"

#include "base/cache.h"
#include "base/mapping.h"
#include "compiler/assets/sound/track.h"

#include <string.h>

typedef struct {
    FxListener base;
    FxSpectrum spectrum;
} Analyser;

static void begin_analysis(FxListener *listener, const FxMedia *media) {
    (void)media;
    ((Analyser *)listener)->spectrum =
        fx_spectrum_new(listener->arena, listener->rate, listener->channels, listener->output);
}

static void analyse(FxListener *listener, const float *samples) {
    fx_spectrum_add(&((Analyser *)listener)->spectrum, samples);
}

/* Gives the moments, and then the duration as a double. */
static FxStatus decode(FxArena *arena, FxMedia *media, FxBytes *decoded, FxError *error) {
    FxSpool *output = fx_spool_new(arena);
    Analyser analyser = {.base = {begin_analysis, analyse, arena, .output = output}};
    FX_TRY(fx_track_play(media, &analyser.base, error));
    fx_spectrum_finish(&analyser.spectrum);
    const double duration = (double)analyser.base.heard / analyser.base.rate;
    fx_spool_add(output, &duration, sizeof duration);
    return fx_spool_finish(output, decoded, error);
}

/* A song's spectrum takes seconds, which an edit to its scene should not. */
static FxStatus decode_once(FxArena *arena, FxMedia *media, FxHash hash, FxBytes *decoded,
                            FxError *error) {
    const FxCache cache = fx_cache_open(arena);
    const char *maker = fx_format(arena, "spectrum %d %s %u", FX_SPECTRUM_REVISION, PACKAGE_VERSION,
                                  media->av.avcodec_version());
    const FxHash maker_hash = fx_hash(maker, strlen(maker));
    const FxHash key = fx_hash_chain(maker_hash, &hash, sizeof hash);
    *decoded = fx_cache_get(&cache, key, &maker_hash);
    if (decoded->size > sizeof(double))
        return FX_OK;
    FX_TRY(decode(arena, media, decoded, error));
    FX_TRY(fx_mapping_check(media->content.data, error));
    if (decoded->size < FX_CACHE_LIMIT / 2) {
        fx_cache_put(&cache, key, maker_hash, *decoded);
        fx_cache_trim(&cache, FX_CACHE_LIMIT);
    }
    return FX_OK;
}

FxStatus fx_audio_import(FxArena *arena, const char *path, FxBytes content, FxHash hash,
                         FxLevels *levels, FxError *error) {
    FxArena scratch = {.exhausted = arena->exhausted};
    FxMedia media;
    FxBytes decoded = {0};
    FxStatus status = fx_track_open(&media, path, content, error);
    if (status == FX_OK)
        status = decode_once(&scratch, &media, hash, &decoded, error);
    fx_media_close(&media);
    if (status == FX_OK) {
        const FxBandPowers *moments = decoded.data;
        const uint32_t count = (uint32_t)(decoded.size / sizeof *moments);
        memcpy(&levels->duration, moments + count, sizeof levels->duration);
        status = fx_levels_measure(arena, moments, count, levels, error);
    }
    fx_arena_free(&scratch);
    return status;
}
