/* Cuts the sound for a video that holds only some of the film's frames, so that each frame has the
 * sound that the scene has during it. The sound of consecutive frames is shifted as one piece, so
 * rounding loses or doubles no sample. */
#ifndef FX_TOOLS_FXPLAY_SOUND_CUT_H
#define FX_TOOLS_FXPLAY_SOUND_CUT_H

#include "api/sound.h"
#include "tools/media/video.h"

/* `frames` rise. */
FxSoundSource fx_sound_cut(FxArena *arena, FxSound sound, FxRatio fps, FxWords frames);

#endif
