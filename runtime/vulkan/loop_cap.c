#include "runtime/vulkan/loop_cap.h"

#include "runtime/vulkan/resumable.h"

#include <string.h>

enum {
    LONG_LOOP = 1 << 18,
    CRAMPED_BUDGET = 3,
    SAVED_WORDS = 1 << 22, /* for the invocations of one slice */
};

static FxStatus wait_for(FxVulkanLoopCap *cap, FxError *error) {
    fx_vulkan_wait(cap->queue);
    return fx_vulkan_status(cap->queue, error);
}

static FxStatus empty_report(FxVulkanLoopCap *cap, uint64_t words, FxError *error) {
    FX_TRY(fx_vulkan_reserve(cap->queue, FX_MEMORY_DOWNLOAD, FX_RESUME_STATES + words, &cap->report,
                             error));
    memset(cap->report.mapped, 0, FX_RESUME_STATES * sizeof(uint32_t));
    return FX_OK;
}

/* Lanes that take turns in a loop each spend from the one cap. What is left is for going through
 * each loop once, and for going through the ones around a suspension again. */
static uint32_t budget_under(const FxVulkanContext *context, uint32_t iterations) {
    VkPhysicalDeviceSubgroupProperties subgroup = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroup};
    context->vk.GetPhysicalDeviceProperties2(context->physical, &properties);
    return iterations / (subgroup.subgroupSize + 2);
}

FxStatus fx_vulkan_find_loop_cap(FxVulkanLoopCap *cap, FxError *error) {
    FxVulkanContext *context = cap->context;
    FxVulkanQueue *queue = cap->queue;
    const VkPhysicalDeviceType type = context->properties.deviceType;
    context->loop_budget = context->options.is_cramped ? CRAMPED_BUDGET : 0;
    if (context->loop_budget || type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ||
        type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU)
        return fx_vulkan_status(queue, error);
    FxVulkanProgram program;
    FX_TRY(empty_report(cap, 0, error));
    FX_TRY(fx_vulkan_load_shader(context, "long_loop.spv", 1, 1, &program, error));
    const FxVulkanLaunch launch = {.program = &program,
                                   .extent = {1, 1, 1},
                                   .parameters = &(uint32_t){LONG_LOOP},
                                   .parameter_count = 1,
                                   .uses = &(FxVulkanUse){&cap->report, true}};
    fx_vulkan_launch(queue, &launch);
    const FxStatus status = wait_for(cap, error);
    fx_vulkan_unload(context, &program);
    if (cap->report.mapped[0] < LONG_LOOP)
        context->loop_budget = budget_under(context, cap->report.mapped[0]);
    return status;
}

void fx_vulkan_loop_cap_close(FxVulkanLoopCap *cap) {
    if (!cap->context)
        return;
    fx_vulkan_release(cap->context, &cap->report);
    for (uint32_t i = 0; i < FX_VULKAN_MAX_STORAGE; i++)
        fx_vulkan_release(cap->context, &cap->backups[i]);
}

static FxStatus back_up(FxVulkanLoopCap *cap, const FxVulkanUse *uses, uint64_t scattered,
                        bool is_back, FxError *error) {
    for (FxVulkanMemory *backup = cap->backups; scattered; scattered >>= 1, uses++) {
        if (!(scattered & 1))
            continue;
        const uint32_t words = uses->memory->size;
        FX_TRY(fx_vulkan_reserve(cap->queue, FX_MEMORY_DEVICE, words, backup, error));
        const FxVulkanPlace places[] = {{backup++, 0}, {uses->memory, 0}};
        fx_vulkan_copy_words(cap->queue, places[is_back], places[!is_back], words);
    }
    return FX_OK;
}

FxStatus fx_vulkan_try_whole(FxVulkanLoopCap *cap, const FxVulkanLaunch *launch, uint64_t scattered,
                             FxError *error) {
    FX_TRY(empty_report(cap, 0, error));
    FX_TRY(back_up(cap, launch->uses, scattered, false, error));
    fx_vulkan_launch(cap->queue, launch);
    FX_TRY(wait_for(cap, error));
    return back_up(cap, launch->uses, cap->report.mapped[FX_SPIRV_CUT_SHORT] ? scattered : 0, true,
                   error);
}

/* As from FX_RESUME_FIRST. The host keeps its own, since a pack's kernel could write over those. */
typedef struct {
    uint32_t first, strides[3];
} Layout;

/* Readies the invocations of a slice for the next round, and narrows it to the workgroups that need
 * one. Gives whether there are any. */
static bool narrow(uint32_t *report, const uint32_t group[3], Layout *layout,
                   FxVulkanSlice *slice) {
    const uint32_t *strides = layout->strides;
    uint32_t low[3] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    uint32_t high[3] = {0};
    uint32_t at[3];
    for (at[2] = 0; at[2] < slice->size[2] * group[2]; at[2]++)
        for (at[1] = 0; at[1] < slice->size[1] * group[1]; at[1]++)
            for (at[0] = 0; at[0] < slice->size[0] * group[0]; at[0]++) {
                uint32_t *state = report + layout->first + at[0] * strides[0] + at[1] * strides[1] +
                                  at[2] * strides[2];
                const bool is_suspended = *state & FX_RESUME_SUSPENDED;
                *state = is_suspended ? *state & ~FX_RESUME_SUSPENDED : FX_RESUME_DONE;
                for (uint32_t axis = 0; is_suspended && axis < 3; axis++) {
                    const uint32_t own = at[axis] / group[axis];
                    low[axis] = own < low[axis] ? own : low[axis];
                    high[axis] = own > high[axis] ? own : high[axis];
                }
            }
    if (low[0] == UINT32_MAX)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        slice->first[axis] += low[axis];
        slice->size[axis] = high[axis] - low[axis] + 1;
        layout->first += low[axis] * group[axis] * strides[axis];
    }
    return true;
}

static FxStatus run_slice(FxVulkanLoopCap *cap, const FxVulkanLaunch *launch, uint32_t words,
                          FxVulkanSlice slice, FxError *error) {
    const uint32_t *group = launch->program->group;
    uint32_t *report = cap->report.mapped;
    uint32_t total = words;
    Layout layout = {.first = FX_RESUME_STATES};
    for (uint32_t axis = 0; axis < 3; axis++) {
        layout.strides[axis] = total;
        total *= slice.size[axis] * group[axis];
    }
    for (uint32_t at = 0; at < total; at += words)
        report[FX_RESUME_STATES + at] = FX_RESUME_RUNNING;
    do {
        memcpy(report + FX_RESUME_FIRST, &layout, sizeof layout);
        fx_vulkan_launch_slice(cap->queue, launch, &slice);
        FX_TRY(wait_for(cap, error));
    } while (!report[FX_SPIRV_CUT_SHORT] && narrow(report, group, &layout, &slice));
    return FX_OK;
}

FxStatus fx_vulkan_run_resumable(FxVulkanLoopCap *cap, const FxVulkanLaunch *launch, uint32_t words,
                                 FxError *error) {
    const uint32_t *group = launch->program->group;
    const uint64_t each = (uint64_t)words * group[0] * group[1] * group[2];
    const uint64_t room = each > SAVED_WORDS ? each : SAVED_WORDS;
    FX_TRY(empty_report(cap, room, error));
    for (FxVulkanSlice slice = {0}; fx_vulkan_next_slice(launch, (uint32_t)(room / each), &slice);)
        FX_TRY(run_slice(cap, launch, words, slice, error));
    return FX_OK;
}
