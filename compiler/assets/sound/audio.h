/* Sound files, decoded and measured. */
#ifndef FX_COMPILER_ASSETS_SOUND_AUDIO_H
#define FX_COMPILER_ASSETS_SOUND_AUDIO_H

#include "base/hash.h"
#include "compiler/assets/sound/levels.h"

/* `hash` is that of the content. */
FxStatus fx_audio_import(FxArena *arena, const char *path, FxBytes content, FxHash hash,
                         FxLevels *levels, FxError *error);

/* Each word is an instant: 16 signed bits for the left in its low half, and then the right. */
typedef struct {
    uint32_t rate;
    FxBytes words;
} FxStereo;

FxStatus fx_samples_import(FxArena *arena, const char *path, FxBytes content, FxStereo *samples,
                           FxError *error);

#endif
