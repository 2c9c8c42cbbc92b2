/* runtime/device.h on Vulkan. */
#include "runtime/vulkan/device.h"

#include "runtime/vulkan/kernel.h"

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
    FxDevice base;
    _Atomic int sharers; /* beside whoever opened it */
    FxVulkanContext context;
    FxVulkanQueue *queue;
    FxVulkanPasses passes;
    bool flush;
    FxVulkanMemory staging;
    FxVulkanMemory reports[REPORT_COUNT];
    uint32_t next_report;
    bool has_news; /* a kernel has run since the reports were collected */
    bool was_cut_short;
    uint64_t counters[FX_MAX_COUNTERS];
    FxVulkanRunner runner;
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

static void close_device(FxDevice *base) {
    Device *device = device_of(base);
    if (device->sharers-- > 0)
        return;
    if (device->context.device)
        fx_vulkan_context_idle(&device->context);
    fx_vulkan_queue_close(device->queue);
    fx_vulkan_passes_close(&device->passes);
    fx_vulkan_runner_close(&device->runner);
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

static FxStatus new_kernel(FxDevice *base, const FxKernelCode *code, FxDeviceKernel **result,
                           FxError *error) {
    return fx_vulkan_new_kernel(&device_of(base)->runner, code, device_of(base)->flush, result,
                                error);
}

static void free_kernel(FxDevice *base, FxDeviceKernel *kernel) {
    fx_vulkan_free_kernel(&flush_device(base)->runner, kernel);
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
        return fx_vulkan_fail_cut_short(&device->context, error);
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

static FxStatus dispatch(FxDevice *base, const FxDispatch *work, FxError *error) {
    Device *device = flush_device(base);
    FxVulkanMemory *report = &device->reports[device->next_report];
    device->next_report = (device->next_report + 1) % REPORT_COUNT;
    device->has_news = true;
    const uint32_t *waited = NULL;
    FX_TRY(fx_vulkan_dispatch(&device->runner, work, report, &waited, error));
    if (waited)
        add_report(device, waited);
    return FX_OK;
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
    return fx_vulkan_runner_open(context, device->queue, &device->runner, error);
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
