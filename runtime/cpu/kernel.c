#include "runtime/cpu/kernel.h"

#include "format/linked.h"
#include "runtime/float_mode.h"

#include <stdlib.h>
#include <string.h>

enum {
    PART_NANOSECONDS = 10 * 1000, /* less is not worth handing to another thread */
    PARTS_A_THREAD = 64,
    /* A part ends by merging its window, and a longer one has combined more in it. */
    SCATTER_PART_NANOSECONDS = 50 * 1000,
    SCATTER_PARTS_A_THREAD = 4,
    UNTIMED_ELEMENT_NANOSECONDS = 1000,
};

static FxStatus load(FxCpuKernel *kernel, FxBytes bytes, const char *target, FxError *error) {
    const void *entry = NULL;
    const FxStatus status =
        fx_object_load(&kernel->object, bytes, FX_SPELLING_OF(FX_NATIVE_ENTRY), &entry, error);
    if (status != FX_OK)
        return FX_FAIL(error, status, "cannot load a kernel's %s build: %s", target,
                       error->message);
    if (!entry)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "a kernel's %s build is for another release: compile the scene again",
                       target);
    memcpy(&kernel->entry, &entry, sizeof kernel->entry);
    return FX_OK;
}

FxStatus fx_cpu_kernel_load(const FxKernelCode *code, FxTarget target, FxCpuKernel **kernel,
                            FxError *error) {
    const char *name = fx_target_names[target];
    if (code->native[target].size == 0 && !code->linked[target])
        return FX_FAIL(error, FX_BAD_INPUT, "the pack has no %s build: add one with fxc --cpu %s",
                       name, name);
    FxCpuKernel *made = calloc(1, sizeof *made);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory for a kernel");
    made->base.code = code;
    made->entry = code->linked[target];
    const FxStatus status = made->entry ? FX_OK : load(made, code->native[target], name, error);
    if (status == FX_OK)
        *kernel = made;
    else
        fx_cpu_kernel_free(made);
    return status;
}

void fx_cpu_kernel_free(FxCpuKernel *kernel) {
    if (kernel)
        fx_object_free(&kernel->object);
    free(kernel);
}

/* The grid is cut into bands of rows, and each band into pieces of whole blocks of lanes. */
typedef struct {
    FxNativeKernel *entry;
    const FxNativeWork *grid;
    FxCounters *counters;
    FxNativeWindow *windows;
    uint32_t blocks, bands, pieces;
} Run;

static void run_part(void *context, uint32_t part, uint32_t thread) {
    const Run *run = context;
    const uint32_t band = part / run->pieces;
    const uint32_t piece = part % run->pieces;
    FxNativeWork work = *run->grid;
    work.counters = run->counters[thread];
    work.window = run->windows ? &run->windows[thread] : NULL;
    work.first_row = fx_part_start(run->grid->end_row, run->bands, band);
    work.end_row = fx_part_start(run->grid->end_row, run->bands, band + 1);
    work.first_x = fx_part_start(run->blocks, run->pieces, piece) * FX_NATIVE_LANES;
    if (piece + 1 < run->pieces)
        work.end_x = fx_part_start(run->blocks, run->pieces, piece + 1) * FX_NATIVE_LANES;
    const uint64_t mode = fx_exchange_float_mode(FX_KERNEL_FLOAT_MODE);
    run->entry(&work);
    fx_exchange_float_mode(mode);
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* How long the last runs took decides how finely this one is cut, which changes no result. */
void fx_cpu_kernel_run(FxCpuKernel *kernel, FxPool *pool, const FxNativeWork *grid,
                       FxCounters *counters, FxNativeWindow *windows) {
    const double elements = (double)grid->width * grid->end_row;
    const double known = kernel->element_nanoseconds;
    const double expected = elements * (known > 0 ? known : UNTIMED_ELEMENT_NANOSECONDS);
    const uint32_t parts =
        windows ? fx_pool_parts(pool, (uint64_t)expected, SCATTER_PART_NANOSECONDS,
                                SCATTER_PARTS_A_THREAD)
                : fx_pool_parts(pool, (uint64_t)expected, PART_NANOSECONDS, PARTS_A_THREAD);
    Run run = {kernel->entry,
               grid,
               counters,
               parts > 1 ? windows : NULL,
               .blocks = (grid->width + FX_NATIVE_LANES - 1) / FX_NATIVE_LANES,
               .bands = least(parts, grid->end_row)};
    run.pieces = least(parts / run.bands, run.blocks);

    const uint64_t start = fx_pool_nanoseconds();
    fx_pool_run(pool, run_part, &run, run.bands * run.pieces);
    const uint32_t threads = least(run.bands * run.pieces, fx_pool_size(pool));
    const double taken = (double)(fx_pool_nanoseconds() - start + 1) * threads / elements;
    kernel->element_nanoseconds = known > 0 ? (known + taken) / 2 : taken;
}
