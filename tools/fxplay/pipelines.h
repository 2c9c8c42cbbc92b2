/* Keeps a Vulkan driver's compiled kernels in a folder of the kernel cache. */
#ifndef FX_TOOLS_FXPLAY_PIPELINES_H
#define FX_TOOLS_FXPLAY_PIPELINES_H

#include "api/device.h"
#include "base/arena.h"

/* All zero is none. */
typedef struct {
    FxArena loaded;
    bool has_grown;
} FxPipelines;

/* For a player, which must go before they are closed. */
FxPipelineStore fx_pipelines_store(FxPipelines *pipelines);
void fx_pipelines_close(FxPipelines *pipelines);

#endif
