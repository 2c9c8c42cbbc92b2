/* Compute pipelines, for kernels and for the device's own shaders alike. Each has its parameters at
 * binding 0 and storage buffers from binding 1. */
#ifndef FX_RUNTIME_VULKAN_PROGRAM_H
#define FX_RUNTIME_VULKAN_PROGRAM_H

#include "format/spirv_convention.h"
#include "runtime/vulkan/context.h"
#include "runtime/vulkan/rewrite.h"

enum {
    FX_VULKAN_MAX_STORAGE = 64, /* with the report; a kernel with more has them pooled */
    FX_VULKAN_MAX_DESCRIPTORS = 1 + FX_VULKAN_MAX_STORAGE + FX_SPIRV_MAX_TEXELS,
};

typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    uint32_t storage_count;
    bool stores_parameters; /* they are in a storage buffer, and not a uniform one */
    uint64_t texels;   /* a bit for each of a kernel's buffers that it also has as a texel buffer */
    uint32_t group[3]; /* invocations a workgroup */
    double cost;       /* nanoseconds an invocation, as the queue has lately measured; 0 at first */
} FxVulkanProgram;

/* How a kernel is called. */
typedef struct {
    uint32_t dimensions;
    uint32_t buffer_count; /* beside the report */
    bool stores_parameters;
    bool flush;
} FxVulkanSignature;

/* The module must be a whole sequence of instructions. After a failure there is nothing to
 * destroy. */
FxStatus fx_vulkan_load_kernel(FxVulkanContext *context, FxSpirv module,
                               FxVulkanSignature signature, FxVulkanProgram *program,
                               FxError *error);
/* The same for a module that sets its own workgroup, of one dimension. */
FxStatus fx_vulkan_load_module(FxVulkanContext *context, FxBytes code, uint32_t storage_count,
                               uint32_t group, FxVulkanProgram *program, FxError *error);
/* The same for one of shaders/, by the name of its module: "scan_sum.spv". */
FxStatus fx_vulkan_load_shader(FxVulkanContext *context, const char *name, uint32_t storage_count,
                               uint32_t group, FxVulkanProgram *program, FxError *error);
/* The device must be done with it. */
void fx_vulkan_unload(FxVulkanContext *context, FxVulkanProgram *program);

/* The binding of the texels of its first buffer. */
static inline uint32_t fx_vulkan_first_texels(const FxVulkanProgram *program) {
    return fx_spirv_first_texels(program->storage_count - 1);
}

/* Lists its descriptors, and gives their number. */
uint32_t fx_vulkan_descriptors(const FxVulkanProgram *program,
                               VkDescriptorSetLayoutBinding descriptors[FX_VULKAN_MAX_DESCRIPTORS]);

static inline double fx_vulkan_invocations(const FxVulkanProgram *program,
                                           const uint32_t groups[3]) {
    double count = 1;
    for (uint32_t axis = 0; axis < 3; axis++)
        count *= (double)groups[axis] * program->group[axis];
    return count;
}

#endif
