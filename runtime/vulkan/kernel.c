#include "runtime/vulkan/kernel.h"

#include "runtime/vulkan/resumable.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    FxDeviceKernel base;
    bool flush;
    bool stores_parameters; /* they are too long for a uniform buffer */
    bool is_pooled;         /* it then has no program until a dispatch shows its buffers' sizes */
    bool has_loops;
    bool is_watched;   /* it has loops, and the driver a cap on them */
    bool is_resumable; /* as it is from the time that the driver first cuts it short */
    FxResumeFrame frame;
    FxVulkanProgram program;
    FxVulkanPooling pooling;
    uint8_t pooled_as[];
} Kernel;

FxStatus fx_vulkan_runner_open(FxVulkanContext *context, FxVulkanQueue *queue,
                               FxVulkanRunner *runner, FxError *error) {
    runner->chains.context = runner->loop_cap.context = runner->pools.context = runner->context =
        context;
    runner->chains.queue = runner->loop_cap.queue = runner->pools.queue = runner->queue = queue;
    return fx_vulkan_find_loop_cap(&runner->loop_cap, error);
}

void fx_vulkan_runner_close(FxVulkanRunner *runner) {
    fx_vulkan_loop_cap_close(&runner->loop_cap);
    fx_vulkan_pools_close(&runner->pools);
    fx_vulkan_forget_chains(&runner->chains, NULL);
}

FxStatus fx_vulkan_fail_cut_short(const FxVulkanContext *context, FxError *error) {
    return FX_FAIL(error, FX_MACHINE,
                   "%s cut a loop short, as its driver limits the iterations of one element; "
                   "use another device, or give each element less to do",
                   context->properties.deviceName);
}

/* Moves them to a storage buffer. Nothing else is in the Uniform class. */
static void store_parameters(FxSpirv *module) {
    for (size_t at = FX_SPIRV_HEADER_WORDS; at < module->count; at = fx_spirv_after(module, at)) {
        const uint32_t op = fx_spirv_op_at(module, at);
        const uint32_t which = op == SpvOpVariable ? 2 : 1;
        if ((op == SpvOpVariable || op == SpvOpTypePointer) &&
            fx_spirv_operand(module, at, which) == SpvStorageClassUniform)
            module->words[at + 1 + which] = SpvStorageClassStorageBuffer;
    }
}

static FxStatus load_module(FxVulkanContext *context, Kernel *kernel, FxSpirv *module,
                            FxError *error) {
    const FxKernelCode *code = kernel->base.code;
    const uint32_t count = code->bindings.count;
    if (kernel->stores_parameters)
        store_parameters(module);
    if (kernel->is_pooled)
        FX_TRY(fx_rewrite_for_pools(module, &kernel->pooling, count, error));
    kernel->has_loops = fx_spirv_find(module, SpvOpLoopMerge);
    kernel->is_watched = context->loop_budget && kernel->has_loops;
    if (kernel->is_watched && kernel->is_resumable)
        FX_TRY(fx_make_resumable(module, context->loop_budget, &kernel->frame, error));
    if (kernel->frame.loops > context->loop_budget && !context->options.is_cramped)
        return fx_vulkan_fail_cut_short(context, error);
    const FxVulkanSignature signature = {
        .dimensions = code->dimensions,
        .buffer_count = kernel->is_pooled ? kernel->pooling.buffer_count : count,
        .stores_parameters = kernel->stores_parameters,
        .flush = kernel->flush};
    return fx_vulkan_load_kernel(context, *module, signature, &kernel->program, error);
}

static FxStatus load(FxVulkanContext *context, Kernel *kernel, FxError *error) {
    FxSpirv module = {0};
    FX_TRY(fx_vulkan_add_float_controls(kernel->base.code->spirv,
                                        fx_vulkan_controls(context, kernel->flush), &module.words,
                                        &module.count, error));
    const FxStatus status = load_module(context, kernel, &module, error);
    free(module.words);
    return status;
}

static void unload(FxVulkanRunner *runner, Kernel *kernel) {
    if (kernel->program.pipeline)
        fx_vulkan_wait(runner->queue);
    fx_vulkan_unload(runner->context, &kernel->program);
}

FxStatus fx_vulkan_new_kernel(FxVulkanRunner *runner, const FxKernelCode *code, bool flush,
                              FxDeviceKernel **result, FxError *error) {
    FxVulkanContext *context = runner->context;
    Kernel *kernel = malloc(sizeof *kernel + code->bindings.count);
    if (!kernel)
        return fx_vulkan_check(VK_ERROR_OUT_OF_HOST_MEMORY, "go on", error);
    const VkPhysicalDeviceLimits *limits = &context->properties.limits;
    const uint32_t words = fx_spirv_first_uniform(code->bindings.count) + code->uniform_count;
    const bool stores_parameters = words > limits->maxUniformBufferRange / 16 * 4;
    const uint32_t storage = limits->maxPerStageDescriptorStorageBuffers;
    const uint32_t most =
        (storage < FX_VULKAN_MAX_STORAGE ? storage : FX_VULKAN_MAX_STORAGE) - 1 - stores_parameters;
    *kernel = (Kernel){.base.code = code,
                       .flush = flush,
                       .is_pooled = code->bindings.count > most,
                       .stores_parameters = stores_parameters,
                       .is_resumable = context->options.is_cramped,
                       .pooling = {.most = most, .buffers = kernel->pooled_as}};
    const FxStatus status = kernel->is_pooled ? FX_OK : load(context, kernel, error);
    if (status == FX_OK)
        *result = &kernel->base;
    else
        free(kernel);
    return status;
}

void fx_vulkan_free_kernel(FxVulkanRunner *runner, FxDeviceKernel *base) {
    unload(runner, (Kernel *)base);
    fx_vulkan_forget_chains(&runner->chains, base);
    free(base);
}

/* Gives their count, after the origin and the zero. */
static uint32_t write_parameters(const FxDispatch *work, uint32_t *block) {
    const FxKernelCode *code = work->kernel->code;
    const uint32_t first_uniform = fx_spirv_first_uniform(code->bindings.count);
    memset(block, 0, first_uniform * sizeof *block);
    memcpy(block + FX_SPIRV_EXTENT, work->extent, sizeof work->extent);
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        block[FX_SPIRV_SHAPES + 2 * i] = work->buffers[i]->length;
        block[FX_SPIRV_SHAPES + 2 * i + 1] = ((const FxVulkanBuffer *)work->buffers[i])->stride;
    }
    if (code->uniform_count)
        memcpy(block + first_uniform, work->uniforms, code->uniform_count * sizeof *block);
    return first_uniform + code->uniform_count - FX_VULKAN_FIRST_PARAMETER;
}

/* Fills in the uses after the report's, and gives a bit for each that is scattered to. */
static uint64_t list_uses(FxVulkanRunner *runner, const FxDispatch *work, FxVulkanUse *uses) {
    const Kernel *kernel = (const Kernel *)work->kernel;
    const FxKernelCode *code = kernel->base.code;
    uint64_t scattered = 0;
    uses[1].memory = runner->pools.memory; /* which may hold only the table */
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        const uint32_t access = code->bindings.items[i].access;
        const uint32_t buffer = kernel->is_pooled ? kernel->pooled_as[i] : i;
        FxVulkanUse *use = &uses[1 + buffer];
        use->memory = buffer < kernel->pooling.pool_count
                          ? &runner->pools.memory[buffer]
                          : &((FxVulkanBuffer *)work->buffers[i])->memory;
        use->is_written |= (access & (FX_WRITES | FX_SCATTERS)) != 0;
        scattered |= (uint64_t)((access & FX_SCATTERS) != 0) << (1 + buffer);
    }
    return scattered;
}

static FxStatus launch_watched(FxVulkanRunner *runner, Kernel *kernel, const FxVulkanLaunch *launch,
                               uint64_t scattered, FxError *error) {
    FxVulkanLoopCap *cap = &runner->loop_cap;
    if (!kernel->is_resumable) {
        FX_TRY(fx_vulkan_try_whole(cap, launch, scattered, error));
        if (!cap->report.mapped[FX_SPIRV_CUT_SHORT])
            return FX_OK;
        kernel->is_resumable = true;
        unload(runner, kernel);
        FX_TRY(load(runner->context, kernel, error));
    }
    return fx_vulkan_run_resumable(cap, launch, kernel->frame.words, error);
}

FxStatus fx_vulkan_dispatch(FxVulkanRunner *runner, const FxDispatch *work, FxVulkanMemory *report,
                            const uint32_t **waited, FxError *error) {
    Kernel *kernel = (Kernel *)work->kernel;
    FxVulkanPools *pools = &runner->pools;
    const bool is_chained =
        !kernel->is_pooled && !kernel->is_watched &&
        fx_vulkan_is_small(runner->context, kernel->base.code, kernel->has_loops, work->extent[0]);
    if (!is_chained)
        fx_vulkan_end_chain(&runner->chains);
    if (kernel->is_pooled && !fx_vulkan_lay_out_pools(pools, &kernel->pooling, work)) {
        unload(runner, kernel);
        FX_TRY(fx_vulkan_plan_pools(pools, &kernel->pooling, work, error));
    }
    if (!kernel->program.pipeline)
        FX_TRY(load(runner->context, kernel, error));
    if (kernel->is_pooled)
        FX_TRY(fx_vulkan_fill_pools(pools, &kernel->pooling, work, error));

    FxVulkanUse uses[FX_VULKAN_MAX_STORAGE] = {
        {kernel->is_watched ? &runner->loop_cap.report : report, true}};
    const uint64_t scattered = list_uses(runner, work, uses);
    const FxVulkanLaunch launch = {.program = &kernel->program,
                                   .extent = {work->extent[0], work->extent[1], work->extent[2]},
                                   .parameters = runner->parameters + FX_VULKAN_FIRST_PARAMETER,
                                   .parameter_count = write_parameters(work, runner->parameters),
                                   .uses = uses};
    if (kernel->is_watched) {
        FX_TRY(launch_watched(runner, kernel, &launch, scattered, error));
        *waited = runner->loop_cap.report.mapped;
    } else if (is_chained) {
        fx_vulkan_chain_kernel(&runner->chains, &kernel->base, kernel->flush, &launch);
    } else {
        fx_vulkan_launch(runner->queue, &launch);
    }
    if (kernel->is_pooled)
        fx_vulkan_drain_pools(pools, &kernel->pooling, work);
    return fx_vulkan_status(runner->queue, error);
}
