#include "runtime/vulkan/program.h"

#include "base/file.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

extern const FxEmbedded fx_vulkan_shaders[];

/* By dimensions. Elements that are near each other branch alike and share cache lines. */
static const uint32_t group_sizes[3][3] = {{128, 1, 1}, {8, 8, 1}, {8, 4, 4}};

static VkResult create_layouts(FxVulkanContext *context, FxVulkanProgram *program) {
    VkDescriptorSetLayoutBinding bindings[1 + FX_VULKAN_MAX_STORAGE];
    for (uint32_t i = 0; i <= program->storage_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){.binding = i,
                                                     .descriptorType = fx_vulkan_descriptor_type(i),
                                                     .descriptorCount = 1,
                                                     .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1 + program->storage_count,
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
    result = context->vk.CreateComputePipelines(context->device, VK_NULL_HANDLE, 1, &info, NULL,
                                                &program->pipeline);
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

FxStatus fx_vulkan_load_kernel(FxVulkanContext *context, const FxKernelCode *code, bool flush,
                               FxVulkanProgram *program, FxError *error) {
    const VkPhysicalDeviceLimits *limits = &context->properties.limits;
    *program = (FxVulkanProgram){.storage_count = code->bindings.count + 1};
    memcpy(program->group, group_sizes[code->dimensions - 1], sizeof program->group);
    if (program->storage_count > limits->maxPerStageDescriptorStorageBuffers)
        return FX_FAIL(error, FX_MACHINE, "a kernel needs %u storage buffers, and %s allows %u",
                       program->storage_count, context->properties.deviceName,
                       limits->maxPerStageDescriptorStorageBuffers);

    uint32_t values[FX_SPIRV_FLUSH + 1] = {[FX_SPIRV_FLUSH] = flush};
    memcpy(values + FX_SPIRV_GROUP_SIZE, program->group, sizeof program->group);
    VkSpecializationMapEntry entries[FX_COUNT_OF(values)];
    for (uint32_t i = 0; i < FX_COUNT_OF(values); i++)
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof *values, sizeof *values};
    const VkSpecializationInfo constants = {FX_COUNT_OF(values), entries, sizeof values, values};

    uint32_t *words = NULL;
    size_t count = 0;
    FX_TRY(
        fx_vulkan_add_float_controls(code->spirv, context->float_controls, &words, &count, error));
    const FxStatus status =
        load(context, (FxBytes){words, count * sizeof *words}, &constants, program, error);
    free(words);
    return status;
}

FxStatus fx_vulkan_load_shader(FxVulkanContext *context, const char *name, uint32_t storage_count,
                               uint32_t group, FxVulkanProgram *program, FxError *error) {
    const FxEmbedded *shader = fx_vulkan_shaders;
    while (shader->name && strcmp(shader->name, name) != 0)
        shader++;
    assert(shader->name);
    *program = (FxVulkanProgram){.storage_count = storage_count, .group = {group, 1, 1}};
    return load(context, shader->content, NULL, program, error);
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
