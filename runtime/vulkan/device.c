/* runtime/device.h on Vulkan. */
#include "runtime/vulkan/device.h"

#include "runtime/vulkan/kernel.h"
#include "runtime/vulkan/readback.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    FxDevice base;
    _Atomic int sharers; /* beside whoever opened it */
    FxVulkanContext context;
    FxVulkanQueue *queue;
    FxVulkanPasses passes;
    bool flush;
    FxVulkanReadback readback;
    FxVulkanMemory flag; /* of a gate */
    FxVulkanRunner runner;
} Device;

static Device *device_of(FxDevice *device) {
    return (Device *)device;
}

/* For a call that uses the queue. */
static Device *flush_device(FxDevice *device) {
    fx_vulkan_flush(&device_of(device)->passes);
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
    fx_vulkan_readback_close(&device->readback);
    fx_vulkan_release(&device->context, &device->flag);
    fx_vulkan_context_close(&device->context);
    free(device);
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
    fx_vulkan_fill_words(device->queue, (FxVulkanPlace){&buffer->memory, 0}, 0,
                         buffer->memory.size);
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

static FxStatus write_column(FxDevice *base, FxDeviceColumn target, const uint32_t *words,
                             FxError *error) {
    fx_vulkan_upload(flush_device(base)->queue, fx_vulkan_place(target), words,
                     target.buffer->length);
    return fx_vulkan_status(device_of(base)->queue, error);
}

static FxStatus read_column(FxDevice *base, FxDeviceColumn source, uint32_t *words,
                            FxError *error) {
    return fx_vulkan_read(&flush_device(base)->readback, fx_vulkan_place(source),
                          source.buffer->length, words, error);
}

static FxStatus start_read(FxDevice *base, FxDeviceColumn source, FxError *error) {
    return fx_vulkan_start_read(&flush_device(base)->readback, fx_vulkan_place(source),
                                source.buffer->length, error);
}

static FxStatus end_read(FxDevice *base, const uint32_t **words, FxError *error) {
    return fx_vulkan_end_read(&flush_device(base)->readback, words, error);
}

static void end_routine(FxDevice *base) {
    flush_device(base);
}

static void submit(FxDevice *base) {
    fx_vulkan_submit(flush_device(base)->queue);
}

static FxStatus finish(FxDevice *base, uint64_t counters[FX_MAX_COUNTERS], FxError *error) {
    return fx_vulkan_finish(&flush_device(base)->readback, counters, error);
}

static FxStatus dispatch(FxDevice *base, const FxDispatch *work, FxError *error) {
    Device *device = device_of(base);
    fx_vulkan_release_transfer(&device->passes);
    const uint32_t *waited = NULL;
    FX_TRY(fx_vulkan_dispatch(
        &device->runner, work,
        fx_vulkan_next_report(&device->readback, device->runner.chains.count > 0), &waited, error));
    if (waited)
        fx_vulkan_add_report(&device->readback, waited);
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
    const FxVulkanScan work = {fx_vulkan_place(target), fx_vulkan_place(source),
                               target.buffer->length, source.buffer->length};
    return fx_vulkan_scan_words(&flush_device(base)->passes, work, error);
}

/* Waiting for the flag costs less than recording iterations that may not be needed. */
static FxStatus begin_gate(FxDevice *base, FxDeviceColumn stop, bool *is_shut, FxError *error) {
    Device *device = device_of(base);
    const FxVulkanTransfer transfer = {{&device->flag, 0}, fx_vulkan_place(stop), .count = 1};
    fx_vulkan_release_transfer(&device->passes);
    fx_vulkan_chain_transfer(&device->runner.chains, &transfer);
    fx_vulkan_wait(flush_device(base)->queue);
    *is_shut = *device->flag.mapped != 0;
    return fx_vulkan_status(device->queue, error);
}

static void end_gate(FxDevice *base) {
    (void)base;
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
    .move = copy, /* a buffer's columns lie together, so none can be traded */
    .sort = sort,
    .scan = scan,
    .begin_gate = begin_gate,
    .end_gate = end_gate,
    .finish = finish,
    .is_lost = is_lost,
    .charge = charge,
    .start_read = start_read,
    .end_read = end_read,
    .end_routine = end_routine,
    .submit = submit,
};

static FxStatus set_up(Device *device, uint32_t index, FxError *error) {
    FxVulkanContext *context = &device->context;
    FX_TRY(fx_vulkan_context_open(context, index, error));
    snprintf(device->base.name, sizeof device->base.name, "vulkan:%u (%s)", index,
             context->properties.deviceName);
    device->base.has_clock = context->timestamp_bits != 0;
    device->base.buffer_limit = context->properties.limits.maxStorageBufferRange / sizeof(uint32_t);
    FX_TRY(fx_vulkan_queue_open(context, &device->base.commands, &device->queue, error));
    device->passes = (FxVulkanPasses){.context = context,
                                      .queue = device->queue,
                                      .chains = &device->runner.chains,
                                      .sorts_by_runs = context->is_on_cpu};
    device->readback = (FxVulkanReadback){.context = context, .queue = device->queue};
    FX_TRY(fx_vulkan_readback_open(&device->readback, error));
    FX_TRY(fx_vulkan_allocate(context, FX_MEMORY_DOWNLOAD, 1, &device->flag, error));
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
