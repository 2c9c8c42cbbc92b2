#include "runtime/vulkan/program.h"

#include "runtime/vulkan/pipeline_cache.h"
#include "shaders/modules.h"

#include <assert.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* By dimensions. Elements that are near each other branch alike and share cache lines. */
static const uint32_t group_sizes[3][3] = {{128, 1, 1}, {8, 8, 1}, {8, 4, 4}};

static VkDescriptorSetLayoutBinding descriptor(uint32_t binding, VkDescriptorType type) {
    return (VkDescriptorSetLayoutBinding){binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
}

uint32_t
fx_vulkan_descriptors(const FxVulkanProgram *program,
                      VkDescriptorSetLayoutBinding descriptors[FX_VULKAN_MAX_DESCRIPTORS]) {
    uint32_t count = 0;
    descriptors[count++] =
        descriptor(0, program->stores_parameters ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                 : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    for (uint32_t i = 1; i <= program->storage_count; i++)
        descriptors[count++] = descriptor(i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    const uint32_t most = count + FX_SPIRV_MAX_TEXELS;
    for (uint32_t i = 0; i + 1 < program->storage_count && count < most; i++)
        if (program->texels >> i & 1)
            descriptors[count++] = descriptor(fx_vulkan_first_texels(program) + i,
                                              VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER);
    return count;
}

static uint64_t find_texels(const FxSpirv *module, const FxVulkanProgram *program) {
    uint64_t texels = 0;
    for (uint32_t i = 0; i + 1 < program->storage_count; i++)
        if (fx_spirv_decorated(module, SpvDecorationBinding, fx_vulkan_first_texels(program) + i))
            texels |= UINT64_C(1) << i;
    return texels;
}

/* Only a driver on a CPU gains by them, and only if a view can reach all of any buffer. */
static bool prefers_texels(const FxVulkanContext *context) {
    const VkPhysicalDeviceLimits *limits = &context->properties.limits;
    return context->is_on_cpu &&
           limits->maxTexelBufferElements >= limits->maxStorageBufferRange / sizeof(uint32_t);
}

static VkResult create_layouts(FxVulkanContext *context, FxVulkanProgram *program) {
    VkDescriptorSetLayoutBinding bindings[FX_VULKAN_MAX_DESCRIPTORS];
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = fx_vulkan_descriptors(program, bindings),
        .pBindings = bindings};
    const VkResult result =
        context->vk.CreateDescriptorSetLayout(context->device, &set, NULL, &program->set_layout);
    if (result != VK_SUCCESS)
        return result;
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &program->set_layout};
    return context->vk.CreatePipelineLayout(context->device, &layout, NULL, &program->layout);
}

static VkResult create_pipeline(FxVulkanContext *context, FxBytes code,
                                const VkSpecializationInfo *constants, FxVulkanProgram *program) {
    const VkShaderModuleCreateInfo source = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = code.size,
                                             .pCode = code.data};
    VkShaderModule module = VK_NULL_HANDLE;
    VkResult result = context->vk.CreateShaderModule(context->device, &source, NULL, &module);
    if (result != VK_SUCCESS)
        return result;
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = constants},
        .layout = program->layout};
    const FxKeptPipeline kept = fx_vulkan_recall(context, code, constants);
    result = context->vk.CreateComputePipelines(context->device, kept.cache, 1, &info, NULL,
                                                &program->pipeline);
    fx_vulkan_keep(context, kept, result == VK_SUCCESS);
    context->vk.DestroyShaderModule(context->device, module, NULL);
    return result;
}

static FxStatus load(FxVulkanContext *context, FxBytes code, const VkSpecializationInfo *constants,
                     FxVulkanProgram *program, FxError *error) {
    VkResult result = create_layouts(context, program);
    if (result == VK_SUCCESS)
        result = create_pipeline(context, code, constants, program);
    if (result != VK_SUCCESS)
        fx_vulkan_unload(context, program);
    return fx_vulkan_check(result, "compile a kernel", error);
}

FxStatus fx_vulkan_load_kernel(FxVulkanContext *context, FxSpirv module,
                               FxVulkanSignature signature, FxVulkanProgram *program,
                               FxError *error) {
    *program = (FxVulkanProgram){.storage_count = signature.buffer_count + 1,
                                 .stores_parameters = signature.stores_parameters};
    program->texels = find_texels(&module, program);
    memcpy(program->group, group_sizes[signature.dimensions - 1], sizeof program->group);

    uint32_t values[] = {
        [FX_SPIRV_FLUSH] = signature.flush, [FX_SPIRV_TEXELS] = prefers_texels(context)};
    memcpy(values + FX_SPIRV_GROUP_SIZE, program->group, sizeof program->group);
    VkSpecializationMapEntry entries[FX_COUNT_OF(values)];
    for (uint32_t i = 0; i < FX_COUNT_OF(values); i++)
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof *values, sizeof *values};
    const VkSpecializationInfo constants = {FX_COUNT_OF(values), entries, sizeof values, values};
    const FxBytes code = {module.words, module.count * sizeof *module.words};
    return load(context, code, &constants, program, error);
}

FxStatus fx_vulkan_load_module(FxVulkanContext *context, FxBytes code, uint32_t storage_count,
                               uint32_t group, FxVulkanProgram *program, FxError *error) {
    *program = (FxVulkanProgram){.storage_count = storage_count, .group = {group, 1, 1}};
    return load(context, code, NULL, program, error);
}

FxStatus fx_vulkan_load_shader(FxVulkanContext *context, const char *name, uint32_t storage_count,
                               uint32_t group, FxVulkanProgram *program, FxError *error) {
    const FxShaderModule *shader = fx_shader_modules;
    size_t start = 0;
    for (; shader->name && strcmp(shader->name, name) != 0; shader++)
        start += shader->size;
    assert(shader->name);
    *program = (FxVulkanProgram){0};
    const FxBytes packed = fx_shaders_joined[0].content;
    const size_t size = ZSTD_getFrameContentSize(packed.data, packed.size);
    uint8_t *joined = malloc(size);
    const FxStatus status =
        joined && ZSTD_decompress(joined, size, packed.data, packed.size) == size
            ? fx_vulkan_load_module(context, (FxBytes){joined + start, shader->size}, storage_count,
                                    group, program, error)
            : FX_FAIL(error, FX_MACHINE, "out of memory for a shader");
    free(joined);
    return status;
}

void fx_vulkan_unload(FxVulkanContext *context, FxVulkanProgram *program) {
    if (program->pipeline)
        context->vk.DestroyPipeline(context->device, program->pipeline, NULL);
    if (program->layout)
        context->vk.DestroyPipelineLayout(context->device, program->layout, NULL);
    if (program->set_layout)
        context->vk.DestroyDescriptorSetLayout(context->device, program->set_layout, NULL);
    *program = (FxVulkanProgram){0};
}
