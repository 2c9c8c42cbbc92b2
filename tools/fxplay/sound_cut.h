/* The sound of a video that holds only some of the film's frames. Each has the sound that the scene
 * has during it. Within a run of consecutive frames the sound is shifted as one piece, so no sample
 * is lost or doubled by rounding. */
#ifndef FX_TOOLS_FXPLAY_SOUND_CUT_H
#define FX_TOOLS_FXPLAY_SOUND_CUT_H

#include "api/sound.h"
#include "tools/media/video.h"

/* `frames` rise. */
FxSoundSource fx_sound_cut(FxArena *arena, FxSound sound, FxRatio fps, FxWords frames);

#endif
