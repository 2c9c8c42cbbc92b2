/* The inside of a canvas that its tests need. */
#ifndef FX_RUNTIME_FLAT_CANVAS_H
#define FX_RUNTIME_FLAT_CANVAS_H

#include "api/flat.h"

/* Like fx_canvas_new, with the kernel for a target that this processor runs. */
FxStatus fx_canvas_for(FxTarget target, uint32_t threads, FxCanvas **canvas, FxError *error);

#endif
