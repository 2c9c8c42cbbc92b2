/* The CPU device. Every call does its work before it returns. */
#include "runtime/device.h"

#include "base/cores.h"
#include "runtime/cpu/columns.h"
#include "runtime/cpu/kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 1024,
    LINE_WORDS = FX_CACHE_LINE / sizeof(uint32_t),
    PAGE_WORDS = 1024,
    /* Addresses that are equal modulo a page compete for a cache set, and stall loads behind
     * stores. So columns, and buffers, start an odd number of lines further round than the last. */
    COLUMN_STAGGER = 5 * LINE_WORDS,
    BUFFER_STAGGER = 23 * LINE_WORDS,
};

typedef struct {
    FxDeviceBuffer base;
    FxMemory memory;
    FxNativeBuffer native;
} Buffer;

typedef struct {
    FxDevice base;
    FxTarget target;
    FxPool *pool;
    FxMemory counters; /* FxCounters for each thread */
    FxMemory scratch;
    uint32_t buffers_made;
} Cpu;

static uint32_t *words_of(FxDeviceColumn column) {
    const Buffer *buffer = (const Buffer *)column.buffer;
    return buffer ? buffer->native.words + (size_t)column.column * buffer->native.stride : NULL;
}

static void close_device(FxDevice *device) {
    Cpu *cpu = (Cpu *)device;
    if (cpu->pool)
        fx_pool_close(cpu->pool);
    fx_memory_free(&cpu->counters);
    fx_memory_free(&cpu->scratch);
    free(cpu);
}

static FxStatus new_buffer(FxDevice *device, uint32_t length, uint32_t columns,
                           FxDeviceBuffer **buffer, FxError *error) {
    Cpu *cpu = (Cpu *)device;
    uint32_t stride = (length + FX_NATIVE_LANES + LINE_WORDS - 1) / LINE_WORDS * LINE_WORDS;
    uint32_t lead = FX_NATIVE_LANES;
    if (stride >= PAGE_WORDS) {
        stride += (COLUMN_STAGGER - stride) % PAGE_WORDS;
        lead += cpu->buffers_made++ * BUFFER_STAGGER % PAGE_WORDS;
    }
    FxMemory memory = {0};
    FX_TRY(fx_memory_reserve(&memory, (lead + (size_t)stride * columns) * sizeof(uint32_t), error));
    Buffer *made = malloc(sizeof *made);
    if (!made) {
        fx_memory_free(&memory);
        return FX_FAIL(error, FX_MACHINE, "out of memory for a buffer");
    }
    *made = (Buffer){{length, columns}, memory, {(uint32_t *)memory.data + lead, length, stride}};
    *buffer = &made->base;
    return FX_OK;
}

static void free_buffer(FxDevice *device, FxDeviceBuffer *buffer) {
    (void)device;
    if (buffer)
        fx_memory_free(&((Buffer *)buffer)->memory);
    free(buffer);
}

static FxStatus new_kernel(FxDevice *device, const FxKernelCode *code, FxDeviceKernel **kernel,
                           FxError *error) {
    FxCpuKernel *made = NULL;
    FX_TRY(fx_cpu_kernel_load(code, ((Cpu *)device)->target, &made, error));
    *kernel = &made->base;
    return FX_OK;
}

static void free_kernel(FxDevice *device, FxDeviceKernel *kernel) {
    (void)device;
    fx_cpu_kernel_free((FxCpuKernel *)kernel);
}

static FxStatus write_column(FxDevice *device, FxDeviceColumn target, const uint32_t *words,
                             FxError *error) {
    (void)error;
    fx_cpu_copy(((Cpu *)device)->pool, words_of(target), words, target.buffer->length);
    return FX_OK;
}

static FxStatus read_column(FxDevice *device, FxDeviceColumn source, uint32_t *words,
                            FxError *error) {
    (void)error;
    fx_cpu_copy(((Cpu *)device)->pool, words, words_of(source), source.buffer->length);
    return FX_OK;
}

static FxStatus run_kernel(FxDevice *device, const FxDispatch *dispatch, FxError *error) {
    (void)error;
    Cpu *cpu = (Cpu *)device;
    FxNativeBuffer buffers[FX_MAX_BINDINGS];
    for (uint32_t i = 0; i < dispatch->kernel->code->bindings.count; i++)
        buffers[i] = ((const Buffer *)dispatch->buffers[i])->native;
    const FxNativeWork grid = {.buffers = buffers,
                               .uniforms = dispatch->uniforms,
                               .width = dispatch->extent[0],
                               .height = dispatch->extent[1],
                               .end_x = dispatch->extent[0],
                               .end_row = dispatch->extent[1] * dispatch->extent[2]};
    fx_cpu_kernel_run((FxCpuKernel *)dispatch->kernel, cpu->pool, &grid, cpu->counters.data);
    return FX_OK;
}

static FxStatus fill(FxDevice *device, FxDeviceColumn target, uint32_t word, FxError *error) {
    (void)error;
    fx_cpu_fill(((Cpu *)device)->pool, words_of(target), target.buffer->length, word);
    return FX_OK;
}

static FxStatus copy(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    return write_column(device, target, words_of(source), error);
}

static FxStatus run_sort(FxDevice *device, const FxSort *sort, FxError *error) {
    Cpu *cpu = (Cpu *)device;
    const FxCpuSort columns = {.keys = words_of(sort->keys),
                               .ties = words_of(sort->ties),
                               .order = words_of(sort->order),
                               .starts = words_of(sort->starts),
                               .count = sort->order.buffer->length,
                               .bins = sort->starts.buffer ? sort->starts.buffer->length - 1 : 0,
                               .tie_bits = sort->tie_bits};
    return fx_cpu_sort(cpu->pool, &cpu->scratch, &columns, error);
}

static FxStatus scan(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    (void)error;
    fx_cpu_scan(((Cpu *)device)->pool, words_of(target), words_of(source), source.buffer->length);
    return FX_OK;
}

static FxStatus begin_gate(FxDevice *device, FxDeviceColumn stop, bool *is_shut, FxError *error) {
    (void)device;
    (void)error;
    const uint32_t *words = words_of(stop);
    *is_shut = words && words[0] != 0;
    return FX_OK;
}

static void end_gate(FxDevice *device) {
    (void)device;
}

static FxStatus finish(FxDevice *device, uint64_t counters[FX_MAX_COUNTERS], FxError *error) {
    (void)error;
    Cpu *cpu = (Cpu *)device;
    FxCounters *counted = cpu->counters.data;
    for (uint32_t thread = 0; thread < fx_pool_size(cpu->pool); thread++)
        for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++)
            counters[i] += counted[thread][i];
    memset(counted, 0, cpu->counters.size);
    return FX_OK;
}

static const FxDeviceCalls calls = {
    .close = close_device,
    .new_buffer = new_buffer,
    .free_buffer = free_buffer,
    .new_kernel = new_kernel,
    .free_kernel = free_kernel,
    .write = write_column,
    .read = read_column,
    .dispatch = run_kernel,
    .fill = fill,
    .copy = copy,
    .sort = run_sort,
    .scan = scan,
    .begin_gate = begin_gate,
    .end_gate = end_gate,
    .finish = finish,
};

bool fx_cpu_runs(FxTarget target) {
#if defined __x86_64__
    const bool has_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool has_v4 = has_v3 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return target == FX_TARGET_SCALAR || target == FX_TARGET_X86_64 ||
           (target == FX_TARGET_X86_64_V3 && has_v3) || (target == FX_TARGET_X86_64_V4 && has_v4);
#else
    return target == FX_TARGET_SCALAR || target == FX_TARGET_ARM64;
#endif
}

FxStatus fx_cpu_open(FxTarget target, uint32_t threads, FxDevice **device, FxError *error) {
    if (!fx_cpu_runs(target))
        return FX_FAIL(error, FX_MACHINE, "this processor cannot run %s code",
                       fx_target_names[target]);
    if (threads > MAX_THREADS)
        return FX_FAIL(error, FX_BAD_USAGE, "%u threads are too many: the most is %d", threads,
                       MAX_THREADS);
    threads = threads ? threads : fx_core_count();
    Cpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return FX_FAIL(error, FX_MACHINE, "out of memory for the CPU device");
    cpu->base.calls = &calls;
    cpu->target = target;
    snprintf(cpu->base.name, sizeof cpu->base.name, "cpu (%s, %u thread%s)",
             fx_target_names[target], threads, threads == 1 ? "" : "s");
    FxStatus status = fx_memory_reserve(&cpu->counters, threads * sizeof(FxCounters), error);
    if (status == FX_OK)
        status = fx_pool_open(threads, &cpu->pool, error);
    if (status == FX_OK)
        *device = &cpu->base;
    else
        close_device(&cpu->base);
    return status;
}
