#include "tools/fxplay/preview/follow.h"

#include <math.h>

/* Seconds of sound in the queue: enough to last while the window waits for a busy device. */
static const double reserve = 0.3;
/* Strain is a mean over about a second. Its limit brings the sound back soon after a long wait. */
static const double bearable_strain = 0.08;
static const double greatest_strain = 0.12;

FxFeed fx_follow(FxFollower *follower, const FxTransport *transport, uint32_t rate, uint32_t queued,
                 double seconds_passed) {
    const double kept = exp(-seconds_passed);
    follower->strain =
        fmin(follower->strain * kept + transport->is_held * (1 - kept), greatest_strain);
    if (!rate || transport->is_paused || transport->is_held || follower->strain > bearable_strain)
        return (FxFeed){.clears = queued > 0};
    const int64_t now = llround(transport->position / transport->rate * rate);
    const int64_t end = llround(transport->frames / transport->rate * rate);
    const bool has_parted = fabs((double)(follower->next - queued - now)) > FX_SOUND_SLACK * rate;
    const int64_t first = has_parted ? now : follower->next;
    follower->next = (int64_t)fmax(fmin((double)now + reserve * rate, (double)end), (double)first);
    return (FxFeed){has_parted, first, (uint32_t)(follower->next - first)};
}
