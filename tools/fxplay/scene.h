/* Playing a scene file. fxplay holds no compiler: it runs the fxc beside it, or on PATH. */
#ifndef FX_TOOLS_FXPLAY_SCENE_H
#define FX_TOOLS_FXPLAY_SCENE_H

#include "tools/fxplay/options.h"

/* The pack comes through a pipe, so no file is left behind. When fxc fails it has said why, and the
 * message is empty. */
FxStatus fx_scene_compile(FxArena *arena, const FxPlayOptions *options, FxBytes *pack,
                          FxError *error);

#endif
