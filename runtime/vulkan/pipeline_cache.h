/* Keeps what a driver has compiled in the host's FxPipelineStore, one entry a program, so that
 * scenes share their common kernels and an entry is never written again. A failure only costs time.
 */
#ifndef FX_RUNTIME_VULKAN_PIPELINE_CACHE_H
#define FX_RUNTIME_VULKAN_PIPELINE_CACHE_H

#include "runtime/vulkan/context.h"

typedef struct {
    VkPipelineCache cache; /* or none */
    FxHash key;
    bool is_new;
} FxKeptPipeline;

/* These two go round the making of a pipeline. `constants` may be null. */
FxKeptPipeline fx_vulkan_recall(FxVulkanContext *context, FxBytes code,
                                const VkSpecializationInfo *constants);
void fx_vulkan_keep(FxVulkanContext *context, FxKeptPipeline kept, bool was_made);

#endif
