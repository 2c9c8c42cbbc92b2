/* Keeps sound in sync with the playhead, with no audio device involved. The playhead is the master
 * clock, as it may have to wait for pictures, and the sound restarts from it whenever the two drift
 * apart. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_AUDIO_SYNC_H
#define FX_TOOLS_FXPLAY_PREVIEW_AUDIO_SYNC_H

#include "tools/fxplay/preview/transport.h"

#define FX_SOUND_SLACK 0.06 /* seconds that they may be apart */

/* All zero is the start. */
typedef struct {
    int64_t next;  /* the instant after the last that was queued */
    double strain; /* the share of recent time for which the playhead was held */
} FxAudioSync;

/* What to do to the queue of sound: empty it or not, and then add some instants. */
typedef struct {
    bool clears;
    int64_t first;
    uint32_t count;
} FxAudioFeed;

/* `rate` is in instants a second, and 0 for silence. `queued` instants have yet to be heard. A
 * scene that cannot keep up with real time is silent, as it would only stutter. */
FxAudioFeed fx_audio_sync_update(FxAudioSync *sync_state, const FxTransport *transport,
                                 uint32_t rate, uint32_t queued, double seconds_passed);

#endif
