/* The files that a scene read. */
#ifndef FX_TOOLS_FXC_SOURCES_H
#define FX_TOOLS_FXC_SOURCES_H

#include "compiler/frontend/frontend.h"
#include "format/plan.h"

/* What a pack remembers of them, so that no tool replaces one. It is the same in any folder, and
 * whatever the encoding and the line ends of the scene's text. For a scene that has compiled. A .fx
 * file is left out, since its name alone protects it. */
FxSourceFiles fx_list_sources(FxArena *arena, const FxFrontendResult *scene);
/* The files and the library's modules that were read, one a line. */
void fx_list_modules(const FxLoader *loader, FxText *text);

#endif
