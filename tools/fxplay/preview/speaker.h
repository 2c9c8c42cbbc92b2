/* Playing the scene's sound. A device is opened only for a scene that has some. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_SPEAKER_H
#define FX_TOOLS_FXPLAY_PREVIEW_SPEAKER_H

#include "tools/fxplay/preview/controls.h"
#include "tools/fxplay/preview/follow.h"
#include "tools/fxplay/preview/sdl.h"

/* Start one with `sdl` alone. */
typedef struct {
    const FxSdl *sdl;
    SDL_AudioDeviceID device; /* or 0 */
    uint32_t rate;            /* for which one was last opened, or could not be */
    FxFollower follower;
} FxSpeaker;

/* To be called many times a second. It fails once if there is no device, and is then silent. */
FxStatus fx_speaker_play(FxSpeaker *speaker, const FxControls *controls, double seconds_passed,
                         FxError *error);
void fx_speaker_close(FxSpeaker *speaker);

#endif
