/* Whole-column work on the pool: fill, copy, prefix sum and sort. */
#ifndef FX_RUNTIME_CPU_COLUMNS_H
#define FX_RUNTIME_CPU_COLUMNS_H

#include "runtime/cpu/memory.h"
#include "runtime/cpu/pool.h"

void fx_cpu_fill(FxPool *pool, uint32_t *target, uint32_t count, uint32_t word);
void fx_cpu_copy(FxPool *pool, uint32_t *target, const uint32_t *source, uint32_t count);
/* Writes count + 1 sums. */
void fx_cpu_scan(FxPool *pool, uint32_t *target, const uint32_t *source, uint32_t count);

/* See FX_PASS_SORT. */
typedef struct {
    const uint32_t *keys, *ties; /* either may be null */
    uint32_t *order, *starts;
    uint32_t count, bins, tie_bits;
} FxCpuSort;

/* `scratch` grows to suit the largest sort that it has served. */
FxStatus fx_cpu_sort(FxPool *pool, FxMemory *scratch, const FxCpuSort *sort, FxError *error);

#endif
