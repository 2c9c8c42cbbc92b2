/* The CPU device. Every call does its work before it returns. */
#include "runtime/cpu/device.h"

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
     * stores. So each column starts an odd number of lines further round than the last. */
    COLUMN_STAGGER = 5 * LINE_WORDS,
};

/* Each column has memory of its own, so that it can trade places with any other of its length. */
typedef struct {
    FxDeviceBuffer base;
    FxMemory *memory;
    uint32_t *words[];
} Buffer;

typedef struct {
    FxDevice base;
    FxTarget target;
    FxPool *pool;
    uint64_t installed; /* bytes of memory; a confined device could not ask later */
    FxMemory counters;  /* FxCounters for each thread */
    FxMemory scratch;
    FxMemory windows; /* for each thread, once several may share a scatter */
    uint32_t columns_made;
} Cpu;

static FxNativeBlanks *blanks_of(const Buffer *buffer, uint32_t column) {
    return (FxNativeBlanks *)(buffer->words[column] + buffer->base.length + FX_NATIVE_LANES);
}

static void forget_blanks(const Buffer *buffer, uint32_t column) {
    FxNativeBlanks *blanks = blanks_of(buffer, column);
    if (blanks->state != FX_BLANKS_NONE)
        memset(blanks, 0, sizeof *blanks + buffer->base.length / FX_NATIVE_LANES);
}

uint32_t *fx_cpu_words(FxDeviceColumn column) {
    const Buffer *buffer = (const Buffer *)column.buffer;
    if (!buffer)
        return NULL;
    forget_blanks(buffer, column.column);
    return buffer->words[column.column];
}

void fx_cpu_enlarge_pages(FxDeviceBuffer *buffer) {
    Buffer *own = (Buffer *)buffer;
    for (uint32_t i = 0; i < buffer->columns; i++) {
        const ptrdiff_t lead = own->words[i] - (uint32_t *)own->memory[i].data;
        fx_memory_enlarge_pages(&own->memory[i]);
        own->words[i] = (uint32_t *)own->memory[i].data + lead;
    }
}

void fx_cpu_sleep(FxDevice *device) {
    fx_pool_sleep(((Cpu *)device)->pool);
}

static void close_device(FxDevice *device) {
    Cpu *cpu = (Cpu *)device;
    if (cpu->pool)
        fx_pool_close(cpu->pool);
    fx_memory_free(&cpu->counters);
    fx_memory_free(&cpu->scratch);
    fx_memory_free(&cpu->windows);
    free(cpu);
}

static void free_buffer(FxDevice *device, FxDeviceBuffer *buffer) {
    (void)device;
    if (!buffer)
        return;
    FxMemory *memory = ((Buffer *)buffer)->memory;
    for (uint32_t i = 0; i < buffer->columns; i++)
        fx_memory_free(&memory[i]);
    free(memory);
    free(buffer);
}

static FxStatus add_column(Cpu *cpu, Buffer *buffer, FxError *error) {
    const uint32_t length = buffer->base.length;
    FxMemory *memory = &buffer->memory[buffer->base.columns];
    size_t lead = FX_NATIVE_LANES;
    if (length >= PAGE_WORDS)
        lead += cpu->columns_made++ * COLUMN_STAGGER % PAGE_WORDS;
    const size_t blanks = sizeof(FxNativeBlanks) + length / FX_NATIVE_LANES + 1;
    FX_TRY(fx_memory_reserve(memory, (lead + length + FX_NATIVE_LANES) * sizeof(uint32_t) + blanks,
                             error));
    buffer->words[buffer->base.columns++] = (uint32_t *)memory->data + lead;
    return FX_OK;
}

static FxStatus new_buffer(FxDevice *device, uint32_t length, uint32_t columns,
                           FxDeviceBuffer **buffer, FxError *error) {
    /* The system would promise each column by itself. */
    if ((uint64_t)length * columns > ((Cpu *)device)->installed / sizeof(uint32_t))
        return FX_FAIL(error, FX_MACHINE, "out of memory for %u columns of %u words", columns,
                       length);
    Buffer *made = calloc(1, sizeof *made + columns * sizeof *made->words);
    if (made)
        *made = (Buffer){{.length = length}, calloc((size_t)columns + 1, sizeof(FxMemory))};
    if (!made || !made->memory) {
        free(made);
        return FX_FAIL(error, FX_MACHINE, "out of memory for a buffer");
    }
    FxStatus status = FX_OK;
    while (status == FX_OK && made->base.columns < columns)
        status = add_column((Cpu *)device, made, error);
    if (status == FX_OK)
        *buffer = &made->base;
    else
        free_buffer(device, &made->base);
    return status;
}

static bool needs_windows(const Cpu *cpu, const FxKernelCode *code) {
    return fx_pool_size(cpu->pool) > 1 &&
           fx_bindings_scatter(code->bindings.items, code->bindings.count);
}

static FxStatus new_kernel(FxDevice *device, const FxKernelCode *code, FxDeviceKernel **kernel,
                           FxError *error) {
    Cpu *cpu = (Cpu *)device;
    if (needs_windows(cpu, code))
        FX_TRY(fx_memory_reserve(&cpu->windows, fx_pool_size(cpu->pool) * sizeof(FxNativeWindow),
                                 error));
    FxCpuKernel *made = NULL;
    FX_TRY(fx_cpu_kernel_load(code, cpu->target, &made, error));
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
    fx_cpu_copy(((Cpu *)device)->pool, fx_cpu_words(target), words, target.buffer->length);
    return FX_OK;
}

static FxStatus read_column(FxDevice *device, FxDeviceColumn source, uint32_t *words,
                            FxError *error) {
    (void)error;
    fx_cpu_copy(((Cpu *)device)->pool, words, fx_cpu_words(source), source.buffer->length);
    return FX_OK;
}

/* Before a kernel runs, puts in doubt the marks of the columns that it may change. Afterwards,
 * clears those that it has not kept. */
static void review_blanks(const FxDispatch *dispatch, bool has_run) {
    const FxKernelCode *code = dispatch->kernel->code;
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        const Buffer *buffer = (const Buffer *)dispatch->buffers[i];
        if (!(code->bindings.items[i].access & (FX_WRITES | FX_SCATTERS)))
            continue;
        for (uint32_t column = 0; column < buffer->base.columns; column++) {
            uint32_t *state = &blanks_of(buffer, column)->state;
            if (!has_run && *state == FX_BLANKS_KEPT)
                *state = FX_BLANKS_IN_DOUBT;
            else if (has_run && *state == FX_BLANKS_IN_DOUBT)
                forget_blanks(buffer, column);
        }
    }
}

static FxStatus run_kernel(FxDevice *device, const FxDispatch *dispatch, FxError *error) {
    (void)error;
    Cpu *cpu = (Cpu *)device;
    FxNativeBuffer buffers[FX_MAX_BINDINGS];
    for (uint32_t i = 0; i < dispatch->kernel->code->bindings.count; i++)
        buffers[i] = (FxNativeBuffer){((const Buffer *)dispatch->buffers[i])->words,
                                      dispatch->buffers[i]->length};
    const FxNativeWork grid = {.buffers = buffers,
                               .uniforms = dispatch->uniforms,
                               .width = dispatch->extent[0],
                               .height = dispatch->extent[1],
                               .end_x = dispatch->extent[0],
                               .end_row = dispatch->extent[1] * dispatch->extent[2]};
    review_blanks(dispatch, false);
    fx_cpu_kernel_run((FxCpuKernel *)dispatch->kernel, cpu->pool, &grid, cpu->counters.data,
                      needs_windows(cpu, dispatch->kernel->code) ? cpu->windows.data : NULL);
    review_blanks(dispatch, true);
    return FX_OK;
}

static FxStatus fill(FxDevice *device, FxDeviceColumn target, uint32_t word, FxError *error) {
    (void)error;
    fx_cpu_fill(((Cpu *)device)->pool, fx_cpu_words(target), target.buffer->length, word);
    return FX_OK;
}

static FxStatus copy(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    return write_column(device, target, fx_cpu_words(source), error);
}

static FxStatus move(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    (void)device;
    (void)error;
    Buffer *to = (Buffer *)target.buffer;
    Buffer *from = (Buffer *)source.buffer;
    const FxMemory memory = to->memory[target.column];
    uint32_t *words = to->words[target.column];
    to->memory[target.column] = from->memory[source.column];
    to->words[target.column] = from->words[source.column];
    from->memory[source.column] = memory;
    from->words[source.column] = words;
    return FX_OK;
}

static FxStatus run_sort(FxDevice *device, const FxSort *sort, FxError *error) {
    Cpu *cpu = (Cpu *)device;
    const FxCpuSort columns = {.keys = fx_cpu_words(sort->keys),
                               .ties = fx_cpu_words(sort->ties),
                               .order = fx_cpu_words(sort->order),
                               .starts = fx_cpu_words(sort->starts),
                               .count = sort->order.buffer->length,
                               .bins = sort->starts.buffer ? sort->starts.buffer->length - 1 : 0,
                               .tie_bits = sort->tie_bits};
    return fx_cpu_sort(cpu->pool, &cpu->scratch, &columns, error);
}

static FxStatus scan(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    (void)error;
    fx_cpu_scan(((Cpu *)device)->pool, fx_cpu_words(target), fx_cpu_words(source),
                source.buffer->length);
    return FX_OK;
}

static FxStatus begin_gate(FxDevice *device, FxDeviceColumn stop, bool *is_shut, FxError *error) {
    (void)device;
    (void)error;
    const uint32_t *words = fx_cpu_words(stop);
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
    .move = move,
    .sort = run_sort,
    .scan = scan,
    .begin_gate = begin_gate,
    .end_gate = end_gate,
    .finish = finish,
};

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
    cpu->installed = fx_memory_installed();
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
