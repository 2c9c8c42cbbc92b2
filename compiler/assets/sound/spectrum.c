#include "compiler/assets/sound/spectrum.h"

#include "format/host_math.h"

#include <math.h>
#include <string.h>

FxSpectrum fx_spectrum_new(FxArena *arena, uint32_t rate, uint32_t channels, FxSpool *moments) {
    uint32_t size = 16;
    while (size < rate / 25)
        size *= 2;
    FxSpectrum spectrum = {
        .arena = arena,
        .rate = rate,
        .channels = channels,
        .size = size,
        .moments = moments,
        .recent = FX_NEW(arena, float, (size_t)size *(channels + 1)),
        .window = FX_NEW(arena, double, size),
        .cosines = FX_NEW(arena, double, size),
        .sines = FX_NEW(arena, double, size),
        .real = FX_NEW(arena, double, size),
        .imaginary = FX_NEW(arena, double, size),
        .bins = FX_NEW(arena, double, size / 2),
        .reversed = FX_NEW(arena, uint32_t, size),
    };
    for (uint32_t i = 0; i < size; i++) {
        spectrum.cosines[i] = fx_host_cos(2 * M_PI * i / size);
        spectrum.sines[i] = fx_host_sin(2 * M_PI * i / size);
        spectrum.window[i] = (1 - spectrum.cosines[i]) / 2;
        spectrum.reversed[i] = spectrum.reversed[i / 2] / 2 + (i & 1) * size / 2;
    }
    for (int edge = 0; edge <= FX_BAND_COUNT; edge++) {
        const double hertz =
            FX_LOWEST_FREQUENCY * fx_host_pow(2, (double)edge / FX_BANDS_PER_OCTAVE);
        spectrum.edges[edge] = fmin(hertz * size / rate + 0.5, size / 2.0);
    }
    return spectrum;
}

/* The Fourier transform, in place, of values in bit-reversed order. */
static void transform(const FxSpectrum *spectrum) {
    double *restrict real = spectrum->real;
    double *restrict imaginary = spectrum->imaginary;
    const size_t size = spectrum->size;
    for (size_t half = 1; half < size; half *= 2) {
        const size_t stride = size / (2 * half);
        for (size_t first = 0; first < size; first += 2 * half)
            for (size_t k = 0; k < half; k++) {
                const size_t a = first + k;
                const size_t b = a + half;
                const double cosine = spectrum->cosines[k * stride];
                const double sine = spectrum->sines[k * stride];
                const double x = real[b] * cosine + imaginary[b] * sine;
                const double y = imaginary[b] * cosine - real[b] * sine;
                real[b] = real[a] - x;
                imaginary[b] = imaginary[a] - y;
                real[a] += x;
                imaginary[a] += y;
            }
    }
}

/* Two channels share a transform, as its real and imaginary parts: the power of both at a frequency
 * is that at it and at its negative. An odd channel out is paired with a silent one. */
static void add_pair(const FxSpectrum *spectrum, uint32_t channel) {
    const uint32_t size = spectrum->size;
    const float *first = spectrum->recent + (size_t)channel * size;
    double *real = spectrum->real;
    double *imaginary = spectrum->imaginary;
    for (uint32_t i = 0; i < size; i++) {
        const uint64_t at = (spectrum->heard + i) & (size - 1);
        real[spectrum->reversed[i]] = first[at] * spectrum->window[i];
        imaginary[spectrum->reversed[i]] = first[size + at] * spectrum->window[i];
    }
    transform(spectrum);
    for (uint32_t k = 1; k < size / 2; k++)
        spectrum->bins[k] += real[k] * real[k] + imaginary[k] * imaginary[k] +
                             real[size - k] * real[size - k] +
                             imaginary[size - k] * imaginary[size - k];
}

static void add_moment(FxSpectrum *spectrum) {
    memset(spectrum->bins, 0, spectrum->size / 2 * sizeof *spectrum->bins);
    for (uint32_t channel = 0; channel < spectrum->channels; channel += 2)
        add_pair(spectrum, channel);
    const double window_power = 3.0 / 8;
    const double scale = 1 / (window_power * spectrum->size * spectrum->size * spectrum->channels);
    FxBandPowers moment;
    for (int band = 0; band < FX_BAND_COUNT; band++) {
        const double low = spectrum->edges[band];
        const double high = spectrum->edges[band + 1];
        double power = 0;
        for (uint32_t k = (uint32_t)low; k < high; k++)
            power += spectrum->bins[k] * ((k + 1 < high ? k + 1 : high) - (k > low ? k : low));
        moment.power[band] = (float)(power * scale);
    }
    fx_spool_add(spectrum->moments, &moment, sizeof moment);
    spectrum->moment_count++;
}

static uint64_t next_centre(const FxSpectrum *spectrum) {
    return (uint64_t)spectrum->moment_count * spectrum->rate / FX_MOMENTS_PER_SECOND;
}

void fx_spectrum_add(FxSpectrum *spectrum, const float *samples) {
    float *slot = spectrum->recent + (spectrum->heard++ & (spectrum->size - 1));
    for (size_t channel = 0; channel < spectrum->channels; channel++)
        slot[channel * spectrum->size] = samples[channel];
    if (spectrum->heard == next_centre(spectrum) + spectrum->size / 2)
        add_moment(spectrum);
}

void fx_spectrum_finish(FxSpectrum *spectrum) {
    const uint64_t end = spectrum->heard;
    const float *silence = FX_NEW(spectrum->arena, float, spectrum->channels);
    while (next_centre(spectrum) <= end)
        fx_spectrum_add(spectrum, silence);
}
