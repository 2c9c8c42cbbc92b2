/* Sound files, decoded and measured. */
#ifndef FX_COMPILER_ASSETS_AUDIO_H
#define FX_COMPILER_ASSETS_AUDIO_H

#include "base/text.h"
#include "compiler/assets/levels.h"

FxStatus fx_audio_import(FxArena *arena, const char *path, FxBytes content, FxLevels *levels,
                         FxError *error);

#endif
