#include "tools/fxplay/preview/audio_sync.h"

#include <math.h>

/* Seconds of sound in the queue: enough to last while the window waits for a busy device. */
static const double reserve = 0.3;
/* Strain is a mean over about a second. Its limit brings the sound back soon after a long wait. */
static const double bearable_strain = 0.08;
static const double greatest_strain = 0.12;

FxAudioFeed fx_audio_sync_update(FxAudioSync *sync_state, const FxTransport *transport,
                                 uint32_t rate, uint32_t queued, double seconds_passed) {
    const double kept = exp(-seconds_passed);
    sync_state->strain =
        fmin(sync_state->strain * kept + transport->is_held * (1 - kept), greatest_strain);
    if (!rate || transport->is_paused || transport->is_held || sync_state->strain > bearable_strain)
        return (FxAudioFeed){.clears = queued > 0};
    const int64_t now = llround(transport->position / transport->rate * rate);
    const int64_t end = llround(transport->frames / transport->rate * rate);
    const bool has_parted = fabs((double)(sync_state->next - queued - now)) > FX_SOUND_SLACK * rate;
    const int64_t first = has_parted ? now : sync_state->next;
    sync_state->next =
        (int64_t)fmax(fmin((double)now + reserve * rate, (double)end), (double)first);
    return (FxAudioFeed){has_parted, first, (uint32_t)(sync_state->next - first)};
}
