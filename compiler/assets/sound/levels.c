#include "compiler/assets/sound/levels.h"

#include "base/mapping.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* In moments. */
enum {
    PEAK_SMOOTHING = 5, /* the default of `loudness` and `band`, so that they just reach 1 */
    ONSET_SPACING = 4,
    ONSET_CONTEXT = 15
};

/* What is taken for noise: -60 dB of full scale, and -40 dB of the track's loudest. */
static const double least_power = 1e-6;
static const double least_share = 1e-4;

typedef struct {
    const FxBandPowers *moments;
    int count;
} Track;

static double power_at(Track track, int moment, int band) {
    return moment >= 0 && moment < track.count ? track.moments[moment].power[band] : 0;
}

static void move_past(Track track, int moment) {
    fx_mapping_release((FxBytes){&track.moments[moment], sizeof *track.moments});
}

static void raise_peaks(Track track, int moment, float *peaks) {
    double below[FX_EDGE_COUNT] = {0};
    for (int band = 0; band < FX_BAND_COUNT; band++) {
        double sum = 0;
        for (int away = -PEAK_SMOOTHING; away <= PEAK_SMOOTHING; away++)
            sum += power_at(track, moment + away, band) * (PEAK_SMOOTHING - abs(away));
        below[band + 1] = below[band] + sum / (PEAK_SMOOTHING * PEAK_SMOOTHING);
    }
    for (int low = 0; low < FX_EDGE_COUNT; low++)
        for (int high = low + 1; high < FX_EDGE_COUNT; high++) {
            float *peak = &peaks[low * FX_EDGE_COUNT + high];
            const float power = (float)(below[high] - below[low]);
            *peak = power > *peak ? power : *peak;
        }
}

/* Devices differ on tiny floats, so none is stored. */
static float flush_tiny(double value) {
    return value > 1e-20 ? (float)value : 0;
}

static FxStatus measure_powers(FxArena *arena, Track track, FxLevels *levels, FxError *error) {
    float *peaks = levels->peaks = FX_NEW(arena, float, (size_t)FX_EDGE_COUNT *FX_EDGE_COUNT);
    for (int moment = 0; moment < track.count; moment++) {
        raise_peaks(track, moment, peaks);
        move_past(track, moment);
    }
    const double unit = fmax(peaks[FX_BAND_COUNT], least_power);
    levels->least_peak = fmax(least_share, least_power / unit);
    for (int low = 0; low < FX_EDGE_COUNT; low++)
        for (int high = low + 1; high < FX_EDGE_COUNT; high++) {
            const float peak = flush_tiny(peaks[low * FX_EDGE_COUNT + high] / unit);
            peaks[low * FX_EDGE_COUNT + high] = peak;
            peaks[high * FX_EDGE_COUNT + low] = 0 - peak;
        }
    FxSpool *rows = fx_spool_new(arena);
    for (int moment = 0; moment < track.count; moment++) {
        float below[FX_EDGE_COUNT] = {0};
        double sum = 0;
        for (int band = 0; band < FX_BAND_COUNT; band++) {
            sum += power_at(track, moment, band);
            below[band + 1] = flush_tiny(sum / unit);
        }
        fx_spool_add(rows, below, sizeof below);
        move_past(track, moment);
    }
    FxBytes bytes;
    FX_TRY(fx_spool_finish(rows, &bytes, error));
    levels->power_below = bytes.data;
    return FX_OK;
}

/* How much the bands rise into a moment. Roots of the amplitudes let a hi-hat count beside a bass
 * drum. A sound that is cut off also splashes into other bands, and that is no rise. */
static double rise_at(Track track, int moment) {
    double rise = 0;
    double before = 0;
    double now = 0;
    double after = 0;
    for (int band = 0; band < FX_BAND_COUNT; band++) {
        const double change = sqrt(sqrt(power_at(track, moment, band))) -
                              sqrt(sqrt(power_at(track, moment - 2, band)));
        rise += change > 0 ? change : 0;
        before += power_at(track, moment - 2, band);
        now += power_at(track, moment, band);
        after += power_at(track, moment + 4, band);
    }
    const bool is_ending = now < 1.25 * before && after < before / 8;
    return now > least_power && !is_ending ? rise : 0;
}

/* `rises` has ONSET_CONTEXT zeros on either side. */
static bool is_peak(const double *rises, int moment, double least) {
    double sum = 0;
    for (int away = -ONSET_CONTEXT; away <= ONSET_CONTEXT; away++) {
        const double other = rises[moment + away];
        if (abs(away) <= ONSET_SPACING &&
            (away < 0 ? other >= rises[moment] : other > rises[moment]))
            return false;
        sum += other;
    }
    return rises[moment] > 1.75 * sum / (2 * ONSET_CONTEXT + 1) + least;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The strongest quarter of the onsets count as 1, so that one crash does not dwarf the rest. */
static void find_onsets(FxArena *arena, Track track, FxLevels *levels) {
    double *rises =
        FX_NEW(arena, double, (size_t)(track.count + 2 * ONSET_CONTEXT)) + ONSET_CONTEXT;
    double steepest = 0;
    for (int moment = 0; moment < track.count; moment++) {
        rises[moment] = rise_at(track, moment);
        steepest = fmax(steepest, rises[moment]);
        move_past(track, moment);
    }
    levels->onsets = FX_NEW(arena, float, (size_t)track.count);
    FX_LIST(float) found = {0};
    for (int moment = 0; moment < track.count; moment++)
        if (is_peak(rises, moment, steepest / 20)) {
            levels->onsets[moment] = (float)rises[moment];
            FX_PUSH(arena, found, levels->onsets[moment]);
        }
    if (!found.count)
        return;
    qsort(found.items, found.count, sizeof *found.items, compare_floats);
    const double strong = found.items[found.count * 3 / 4];
    for (int moment = 0; moment < track.count; moment++)
        levels->onsets[moment] = flush_tiny(fmin(levels->onsets[moment] / strong, 1));
}

FxStatus fx_levels_measure(FxArena *arena, const FxBandPowers *moments, uint32_t count,
                           FxLevels *levels, FxError *error) {
    const Track track = {moments, (int)count};
    levels->moment_count = count;
    find_onsets(arena, track, levels);
    return measure_powers(arena, track, levels, error);
}
