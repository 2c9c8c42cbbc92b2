/* The power of a sound in bands of frequency, moment by moment. Samples stream through, so a long
 * track is never held whole. Only IEEE arithmetic is used, in a fixed order. */
#ifndef FX_COMPILER_ASSETS_SOUND_SPECTRUM_H
#define FX_COMPILER_ASSETS_SOUND_SPECTRUM_H

#include "base/spool.h"

/* stdlib/core/audio.fx has the same numbers. */
enum {
    FX_MOMENTS_PER_SECOND = 100,
    FX_LOWEST_FREQUENCY = 20,
    FX_BANDS_PER_OCTAVE = 4,
    FX_BAND_COUNT = 40
};

/* Spectra are cached: raise this with any change to what is computed. */
enum {
    FX_SPECTRUM_REVISION = 3
};

/* Mean squares over the channels, in a Hann window of about 45 ms centred on the moment. */
typedef struct {
    float power[FX_BAND_COUNT];
} FxBandPowers;

typedef struct {
    FxArena *arena;
    uint32_t rate, channels;
    uint32_t size;  /* of the window: a power of two */
    uint64_t heard; /* samples of each channel */
    float *recent;  /* a ring of `size` for each channel */
    double *window, *cosines, *sines, *real, *imaginary, *bins;
    uint32_t *reversed;
    double edges[FX_BAND_COUNT + 1]; /* in bins, where bin k spans k to k + 1 */
    FxSpool *moments;                /* of FxBandPowers */
    uint32_t moment_count;
} FxSpectrum;

FxSpectrum fx_spectrum_new(FxArena *arena, uint32_t rate, uint32_t channels, FxSpool *moments);
/* Takes one sample of each channel. */
void fx_spectrum_add(FxSpectrum *spectrum, const float *samples);
/* Adds the moments up to the last sample. */
void fx_spectrum_finish(FxSpectrum *spectrum);

#endif
