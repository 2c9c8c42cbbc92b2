#include "api/sound.h"

#include "base/mapping.h"
#include "runtime/player_parts.h"

#include <math.h>
#include <string.h>

/* The asset that an output is, or null. */
static const FxBytes *asset_of(const FxPlan *plan, const FxOutput *output) {
    if (!output->is_array || output->fields.count != 1)
        return NULL;
    const uint32_t buffer = output->fields.items[0].column.buffer;
    const uint32_t asset = buffer == FX_NONE ? FX_NONE : plan->buffers.items[buffer].asset;
    return asset == FX_NONE ? NULL : &plan->assets.items[asset];
}

FxStatus fx_player_sound(FxPlayer *player, FxSound *sound, FxError *error) {
    *sound = (FxSound){0};
    const FxOutput *output = fx_plan_output(player->plan, "sound");
    if (!output)
        return FX_OK;
    double playback[4];
    FX_TRY(fx_player_run_setup(player, error));
    FX_TRY(fx_player_numbers(player, "playback", playback, 4, error));
    const FxBytes *samples = asset_of(player->plan, output);
    const double rate = playback[0];
    if (!samples || !(rate >= 1 && rate <= INT32_MAX))
        return FX_FAIL(error, FX_BAD_INPUT, "the scene's sound is damaged");
    const double furthest = 0x1p52;
    *sound = (FxSound){.rate = (uint32_t)rate,
                       .samples = samples->data,
                       .length = (int64_t)(samples->size / (2 * sizeof(int16_t))),
                       .start = llround(fmin(fmax(playback[1] * rate, -furthest), furthest)),
                       .fade_in = playback[2] * rate,
                       .fade_out = playback[3] * rate};
    return fx_mapping_check(samples->data, error);
}

static double fade_gain(int64_t elapsed, double fade) {
    return fade > 0 ? fmin(fmax((double)elapsed / fade, 0), 1) : 1;
}

/* The gain is that of `track_gain` in stdlib/core/audio.fx, so signals follow what is heard. */
void fx_sound_read(const FxSound *sound, int64_t first, size_t count, float *pairs) {
    const int64_t opening = sound->start > 0 ? sound->start : 0;
    FxBytes heard = {0};
    for (size_t i = 0; i < count; i++) {
        const int64_t at = (int64_t)((uint64_t)sound->start + (uint64_t)first + i);
        pairs[2 * i] = pairs[2 * i + 1] = 0;
        if (at < 0 || at >= sound->length)
            continue;
        const int16_t *samples = &sound->samples[2 * at];
        heard = (FxBytes){heard.data ? heard.data : samples, heard.size + 2 * sizeof *samples};
        const double gain = fade_gain(at - opening, sound->fade_in) *
                            fade_gain(sound->length - at, sound->fade_out);
        for (size_t side = 0; side < 2; side++)
            pairs[2 * i + side] = (float)(samples[side] * gain / 32768);
    }
    fx_mapping_release(heard);
    /* What has overwritten the pack would be noise at full scale. */
    if (fx_mapping_check(heard.data, &(FxError){""}) != FX_OK)
        memset(pairs, 0, count * 2 * sizeof *pairs);
}
