#include "compiler/assets/audio.h"

#include "compiler/assets/track.h"
#include "compiler/cache.h"

#include <string.h>

typedef struct {
    FxListener base;
    FxSpectrum spectrum;
} Analyser;

static void begin_analysis(FxListener *listener, const FxMedia *media) {
    (void)media;
    ((Analyser *)listener)->spectrum =
        fx_spectrum_new(listener->arena, listener->rate, listener->channels);
}

static void analyse(FxListener *listener, const float *samples) {
    fx_spectrum_add(&((Analyser *)listener)->spectrum, samples);
}

/* Gives the duration as a double, and then the moments. */
static FxStatus decode(FxArena *arena, FxMedia *media, FxBytes *decoded, FxError *error) {
    Analyser analyser = {.base = {begin_analysis, analyse, .arena = arena}};
    FX_TRY(fx_track_play(media, &analyser.base, error));
    const double duration = (double)analyser.base.heard / analyser.base.rate;
    FxSpectrum spectrum = analyser.spectrum;
    fx_spectrum_finish(&spectrum);
    FxText bytes = fx_text(arena);
    fx_text_append(&bytes, &duration, sizeof duration);
    fx_text_append(&bytes, spectrum.moments.items, spectrum.moments.count * sizeof(FxBandPowers));
    *decoded = (FxBytes){bytes.data, bytes.size};
    return FX_OK;
}

/* A song's spectrum takes seconds, which an edit to its scene should not. */
static FxStatus decode_once(FxArena *arena, FxMedia *media, FxBytes *decoded, FxError *error) {
    const FxCache cache = fx_cache_open(arena);
    const char *maker = fx_format(arena, "spectrum %d %s %u", FX_SPECTRUM_REVISION, PACKAGE_VERSION,
                                  media->av.avcodec_version());
    const FxHash maker_hash = fx_hash(maker, strlen(maker));
    const FxHash key = fx_hash_chain(maker_hash, media->content.data, media->content.size);
    *decoded = fx_cache_get(&cache, key, &maker_hash);
    if (decoded->size > sizeof(double))
        return FX_OK;
    FX_TRY(decode(arena, media, decoded, error));
    if (decoded->size < FX_CACHE_LIMIT / 2) {
        fx_cache_put(&cache, key, maker_hash, *decoded);
        fx_cache_trim(&cache, FX_CACHE_LIMIT);
    }
    return FX_OK;
}

FxStatus fx_audio_import(FxArena *arena, const char *path, FxBytes content, FxLevels *levels,
                         FxError *error) {
    FxMedia media;
    FxBytes decoded = {0};
    FxStatus status = fx_track_open(&media, path, content, error);
    if (status == FX_OK)
        status = decode_once(arena, &media, &decoded, error);
    fx_media_close(&media);
    FX_TRY(status);
    const double *duration = decoded.data;
    levels->duration = *duration;
    fx_levels_measure(arena, (const FxBandPowers *)(duration + 1),
                      (uint32_t)((decoded.size - sizeof *duration) / sizeof(FxBandPowers)), levels);
    return FX_OK;
}
