/* runtime/device.h on Vulkan. */
#include "runtime/vulkan/device.h"

#include "runtime/vulkan/loop_cap.h"
#include "runtime/vulkan/resumable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Kernels take turns with the reports, so that sharing one does not keep them apart. */
    REPORT_COUNT = 4,
    /* The staging buffer holds the reports, then part of a column. */
    STAGED_REPORTS = REPORT_COUNT * FX_SPIRV_REPORT_WORDS,
    STAGED_WORDS = 1 << 21,
};

typedef struct {
    FxDeviceKernel base;
    bool flush;
    bool is_watched; /* it has loops, and the driver a cap on them */
    FxVulkanProgram program;
    uint32_t saved_words; /* of an invocation, once the program is resumable; else 0 */
} Kernel;

typedef struct {
    FxDevice base;
    _Atomic int sharers; /* beside whoever opened it */
    FxVulkanContext context;
    FxVulkanQueue *queue;
    FxVulkanPasses passes;
    FxVulkanLoopCap loop_cap;
    bool flush;
    FxVulkanMemory staging;
    FxVulkanMemory reports[REPORT_COUNT];
    uint32_t next_report;
    bool has_news; /* a kernel has run since the reports were collected */
    bool was_cut_short;
    uint64_t counters[FX_MAX_COUNTERS];
} Device;

static Device *device_of(FxDevice *device) {
    return (Device *)device;
}

/* For a call that uses the queue. */
static Device *flush_device(FxDevice *device) {
    fx_vulkan_flush_copy(&device_of(device)->passes);
    return device_of(device);
}

static FxStatus out_of_memory(FxError *error) {
    return fx_vulkan_check(VK_ERROR_OUT_OF_HOST_MEMORY, "go on", error);
}

static FxStatus fail_cut_short(const Device *device, FxError *error) {
    return FX_FAIL(error, FX_MACHINE,
                   "%s cut a loop short, as its driver limits the iterations of one element; "
                   "use another device, or give each element less to do",
                   device->base.name);
}

static void close_device(FxDevice *base) {
    Device *device = device_of(base);
    if (device->sharers-- > 0)
        return;
    if (device->context.device)
        fx_vulkan_context_idle(&device->context);
    fx_vulkan_queue_close(device->queue);
    fx_vulkan_passes_close(&device->passes);
    fx_vulkan_loop_cap_close(&device->loop_cap);
    fx_vulkan_release(&device->context, &device->staging);
    for (uint32_t i = 0; i < REPORT_COUNT; i++)
        fx_vulkan_release(&device->context, &device->reports[i]);
    fx_vulkan_context_close(&device->context);
    free(device);
}

static void clear(Device *device, FxVulkanMemory *memory) {
    fx_vulkan_fill_words(device->queue, (FxVulkanPlace){memory, 0}, 0, memory->size);
}

static FxStatus new_buffer(FxDevice *base, uint32_t length, uint32_t columns,
                           FxDeviceBuffer **result, FxError *error) {
    Device *device = flush_device(base);
    const uint64_t lines = length ? (length - 1) / FX_COLUMN_ALIGNMENT + 1 : 1;
    const uint64_t stride = lines * FX_COLUMN_ALIGNMENT;
    FxVulkanBuffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return out_of_memory(error);
    *buffer = (FxVulkanBuffer){.base = {length, columns}, .stride = (uint32_t)stride};
    const FxStatus status =
        fx_vulkan_allocate(&device->context, FX_MEMORY_DEVICE, stride * (columns ? columns : 1),
                           &buffer->memory, error);
    if (status != FX_OK) {
        free(buffer);
        return status;
    }
    clear(device, &buffer->memory);
    *result = &buffer->base;
    return FX_OK;
}

static void free_buffer(FxDevice *base, FxDeviceBuffer *buffer) {
    fx_vulkan_wait(flush_device(base)->queue);
    fx_vulkan_release(&device_of(base)->context, &((FxVulkanBuffer *)buffer)->memory);
    free(buffer);
}

/* Makes a kernel's program, in place of any that the device is done with. */
static FxStatus load_program(Device *device, Kernel *kernel, bool is_resumable, FxError *error) {
    FxVulkanContext *context = &device->context;
    const FxKernelCode *code = kernel->base.code;
    FxSpirv module = {0};
    FX_TRY(fx_vulkan_add_float_controls(code->spirv, context->float_controls, &module.words,
                                        &module.count, error));
    kernel->is_watched = context->loop_budget && fx_spirv_find(&module, SpvOpLoopMerge);
    FxResumeFrame frame = {0};
    FxStatus status = FX_OK;
    if (kernel->is_watched && is_resumable)
        status = fx_make_resumable(&module, context->loop_budget, &frame, error);
    if (frame.loops > context->loop_budget && !context->options.is_cramped)
        status = fail_cut_short(device, error);
    const FxVulkanSignature signature = {code->dimensions, code->bindings.count, kernel->flush};
    FxVulkanProgram program;
    if (status == FX_OK)
        status = fx_vulkan_load_kernel(context, module, signature, &program, error);
    free(module.words);
    FX_TRY(status);
    fx_vulkan_unload(context, &kernel->program);
    kernel->program = program;
    kernel->saved_words = frame.words;
    return FX_OK;
}

static FxStatus new_kernel(FxDevice *base, const FxKernelCode *code, FxDeviceKernel **result,
                           FxError *error) {
    Kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return out_of_memory(error);
    *kernel = (Kernel){.base.code = code, .flush = device_of(base)->flush};
    const FxStatus status =
        load_program(device_of(base), kernel, device_of(base)->context.options.is_cramped, error);
    if (status == FX_OK)
        *result = &kernel->base;
    else
        free(kernel);
    return status;
}

static void free_kernel(FxDevice *base, FxDeviceKernel *kernel) {
    fx_vulkan_wait(flush_device(base)->queue);
    fx_vulkan_unload(&device_of(base)->context, &((Kernel *)kernel)->program);
    free(kernel);
}

static void add_report(Device *device, const uint32_t *report) {
    device->was_cut_short |= report[FX_SPIRV_CUT_SHORT] != 0;
    for (size_t i = 0; i < FX_MAX_COUNTERS; i++) {
        const uint32_t *halves = report + FX_SPIRV_COUNTERS + 2 * i;
        device->counters[i] += (uint64_t)halves[1] << 32 | halves[0];
    }
}

/* Waits for all work, and takes in what its kernels reported. */
static FxStatus collect_reports(Device *device, FxError *error) {
    const uint32_t count = device->has_news ? REPORT_COUNT : 0;
    device->has_news = false;
    for (uint32_t i = 0; i < count; i++)
        fx_vulkan_copy_words(device->queue,
                             (FxVulkanPlace){&device->staging, i * FX_SPIRV_REPORT_WORDS},
                             (FxVulkanPlace){&device->reports[i], 0}, FX_SPIRV_REPORT_WORDS);
    for (uint32_t i = 0; i < count; i++)
        clear(device, &device->reports[i]);
    fx_vulkan_wait(device->queue);
    FX_TRY(fx_vulkan_status(device->queue, error));
    for (size_t i = 0; i < count; i++)
        add_report(device, device->staging.mapped + i * FX_SPIRV_REPORT_WORDS);
    if (device->was_cut_short)
        return fail_cut_short(device, error);
    return FX_OK;
}

static FxStatus write_column(FxDevice *base, FxDeviceColumn target, const uint32_t *words,
                             FxError *error) {
    fx_vulkan_upload(flush_device(base)->queue, fx_vulkan_place(target), words,
                     target.buffer->length);
    return fx_vulkan_status(device_of(base)->queue, error);
}

static FxStatus read_column(FxDevice *base, FxDeviceColumn source, uint32_t *words,
                            FxError *error) {
    Device *device = flush_device(base);
    FxVulkanPlace from = fx_vulkan_place(source);
    for (uint32_t left = source.buffer->length; left > 0;) {
        const uint32_t part = left < STAGED_WORDS ? left : STAGED_WORDS;
        fx_vulkan_copy_words(device->queue, (FxVulkanPlace){&device->staging, STAGED_REPORTS}, from,
                             part);
        FX_TRY(collect_reports(device, error));
        memcpy(words, device->staging.mapped + STAGED_REPORTS, part * sizeof *words);
        words += part;
        from.word += part;
        left -= part;
    }
    return FX_OK;
}

static FxStatus finish(FxDevice *base, uint64_t counters[FX_MAX_COUNTERS], FxError *error) {
    Device *device = flush_device(base);
    const FxStatus status = collect_reports(device, error);
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++) {
        counters[i] += device->counters[i];
        device->counters[i] = 0;
    }
    device->was_cut_short = false;
    return status;
}

/* A kernel runs as it is until the driver cuts it short, and from then on in its resumable form. */
static FxStatus launch_watched(Device *device, Kernel *kernel, const FxVulkanLaunch *launch,
                               uint64_t scattered, FxError *error) {
    FxVulkanLoopCap *cap = &device->loop_cap;
    if (!kernel->saved_words) {
        FX_TRY(fx_vulkan_try_whole(cap, launch, scattered, error));
        if (cap->report.mapped[FX_SPIRV_CUT_SHORT])
            FX_TRY(load_program(device, kernel, true, error));
    }
    if (kernel->saved_words)
        FX_TRY(fx_vulkan_run_resumable(cap, launch, kernel->saved_words, error));
    add_report(device, cap->report.mapped);
    return FX_OK;
}

static FxStatus dispatch(FxDevice *base, const FxDispatch *work, FxError *error) {
    Device *device = flush_device(base);
    Kernel *kernel = (Kernel *)work->kernel;
    const FxKernelCode *code = work->kernel->code;
    uint32_t block[FX_SPIRV_UNIFORMS + FX_MAX_UNIFORMS];
    memset(block, 0, FX_SPIRV_UNIFORMS * sizeof *block);
    memcpy(block + FX_SPIRV_EXTENT, work->extent, sizeof work->extent);
    if (code->uniform_count)
        memcpy(block + FX_SPIRV_UNIFORMS, work->uniforms, code->uniform_count * sizeof *block);

    FxVulkanUse uses[FX_VULKAN_MAX_STORAGE] = {{&device->reports[device->next_report], true}};
    device->next_report = (device->next_report + 1) % REPORT_COUNT;
    device->has_news = true;
    uint64_t scattered = 0;
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        FxVulkanBuffer *buffer = (FxVulkanBuffer *)work->buffers[i];
        const uint32_t changes = code->bindings.items[i].access & (FX_WRITES | FX_SCATTERS);
        uses[1 + i] = (FxVulkanUse){&buffer->memory, changes != 0};
        scattered |= (uint64_t)((changes & FX_SCATTERS) != 0) << (1 + i);
        block[FX_SPIRV_SHAPES + 2 * i] = buffer->base.length;
        block[FX_SPIRV_SHAPES + 2 * i + 1] = buffer->stride;
    }
    const FxVulkanLaunch launch = {.program = &kernel->program,
                                   .extent = {work->extent[0], work->extent[1], work->extent[2]},
                                   .parameters = block + FX_VULKAN_FIRST_PARAMETER,
                                   .parameter_count = FX_SPIRV_UNIFORMS + code->uniform_count -
                                                      FX_VULKAN_FIRST_PARAMETER,
                                   .uses = uses};
    if (kernel->is_watched) {
        uses[0].memory = &device->loop_cap.report;
        return launch_watched(device, kernel, &launch, scattered, error);
    }
    fx_vulkan_launch(device->queue, &launch);
    return fx_vulkan_status(device->queue, error);
}

static FxStatus fill(FxDevice *base, FxDeviceColumn target, uint32_t word, FxError *error) {
    return fx_vulkan_fill(&device_of(base)->passes, target, word, error);
}

static FxStatus copy(FxDevice *base, FxDeviceColumn target, FxDeviceColumn source, FxError *error) {
    return fx_vulkan_copy(&device_of(base)->passes, target, source, error);
}

static FxStatus sort(FxDevice *base, const FxSort *work, FxError *error) {
    return fx_vulkan_sort(&flush_device(base)->passes, work, error);
}

static FxStatus scan(FxDevice *base, FxDeviceColumn target, FxDeviceColumn source, FxError *error) {
    return fx_vulkan_scan(&flush_device(base)->passes, target, source, error);
}

/* A failure here shows at the next call, so that the gate is always open for its `end_gate`. */
static FxStatus begin_gate(FxDevice *base, FxDeviceColumn stop, bool *is_shut, FxError *error) {
    (void)error;
    *is_shut = false;
    fx_vulkan_begin_gate(flush_device(base)->queue, fx_vulkan_place(stop));
    return FX_OK;
}

static void end_gate(FxDevice *base) {
    fx_vulkan_end_gate(flush_device(base)->queue);
}

static bool is_lost(const FxDevice *base) {
    return fx_vulkan_is_lost(((const Device *)base)->queue);
}

static void charge(FxDevice *base, FxTimeAccount account) {
    fx_vulkan_charge(device_of(base)->queue, account);
}

static const FxDeviceCalls calls = {
    .close = close_device,
    .new_buffer = new_buffer,
    .free_buffer = free_buffer,
    .new_kernel = new_kernel,
    .free_kernel = free_kernel,
    .write = write_column,
    .read = read_column,
    .dispatch = dispatch,
    .fill = fill,
    .copy = copy,
    .move = copy, /* the host cannot tell whether a gate is shut, and so whether to trade */
    .sort = sort,
    .scan = scan,
    .begin_gate = begin_gate,
    .end_gate = end_gate,
    .finish = finish,
    .is_lost = is_lost,
    .charge = charge,
};

static FxStatus set_up(Device *device, uint32_t index, FxError *error) {
    FxVulkanContext *context = &device->context;
    FX_TRY(fx_vulkan_context_open(context, index, error));
    snprintf(device->base.name, sizeof device->base.name, "vulkan:%u (%s)", index,
             context->properties.deviceName);
    device->base.has_clock = context->timestamp_bits != 0;
    device->base.buffer_limit = context->properties.limits.maxStorageBufferRange / sizeof(uint32_t);
    FX_TRY(fx_vulkan_queue_open(context, &device->queue, error));
    device->passes = (FxVulkanPasses){
        .context = context, .queue = device->queue, .sorts_by_runs = context->is_on_cpu};
    FX_TRY(fx_vulkan_allocate(context, FX_MEMORY_DOWNLOAD, STAGED_REPORTS + STAGED_WORDS,
                              &device->staging, error));
    for (uint32_t i = 0; i < REPORT_COUNT; i++) {
        FX_TRY(fx_vulkan_allocate(context, FX_MEMORY_DEVICE, FX_SPIRV_REPORT_WORDS,
                                  &device->reports[i], error));
        clear(device, &device->reports[i]);
    }
    return fx_vulkan_loop_cap_open(context, device->queue, &device->loop_cap, error);
}

FxStatus fx_vulkan_open(uint32_t index, FxVulkanOptions options, FxDevice **device,
                        FxError *error) {
    Device *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->base.calls = &calls;
    made->context.options = options;
    const FxStatus status = set_up(made, index, error);
    if (status == FX_OK)
        *device = &made->base;
    else
        close_device(&made->base);
    return status;
}

void fx_vulkan_set_flush(FxDevice *device, bool flush) {
    device_of(device)->flush = flush;
}

FxVulkanPasses *fx_vulkan_passes_of(FxDevice *device) {
    return &flush_device(device)->passes;
}

FxVulkanContext *fx_vulkan_context_of(FxDevice *device) {
    return device && device->calls == &calls ? &device_of(device)->context : NULL;
}

FxDevice *fx_vulkan_share(FxDevice *device) {
    device_of(device)->sharers++;
    return device;
}
