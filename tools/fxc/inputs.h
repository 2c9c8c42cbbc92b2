/* Tells a build system or a watcher which files a scene is made from. */
#ifndef FX_TOOLS_FXC_INPUTS_H
#define FX_TOOLS_FXC_INPUTS_H

#include "tools/fxc/options.h"

/* Writes the depfile and the plain list, where they were asked for. It is for failed compiles too:
 * the edit that mends one may be to any of these files, or may create one that is missing. First
 * it shows the guard those files, and all of fxc's outputs. */
FxStatus fx_inputs_write(FxArena *arena, const FxCompileOptions *options,
                         const FxFrontendResult *scene, FxError *error);

#endif
