/* Playing the scene's sound. A device is opened only for a scene that has some. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_AUDIO_OUTPUT_H
#define FX_TOOLS_FXPLAY_PREVIEW_AUDIO_OUTPUT_H

#include "tools/fxplay/preview/audio_sync.h"
#include "tools/fxplay/preview/controls.h"
#include "tools/fxplay/preview/sdl.h"

/* Start one with `sdl` alone. */
typedef struct {
    const FxSdl *sdl;
    SDL_AudioDeviceID device; /* or 0 */
    uint32_t rate;            /* for which one was last opened, or could not be */
    FxAudioSync sync_state;
} FxAudioOutput;

/* To be called many times a second. It fails once if there is no device, and is then silent. */
FxStatus fx_audio_output_play(FxAudioOutput *audio_output, const FxControls *controls,
                              double seconds_passed, FxError *error);
void fx_audio_output_close(FxAudioOutput *audio_output);

#endif
