/* One run of a kernel, with its inputs and outputs in plain memory. */
#ifndef FX_TESTS_KERNELS_JOB_H
#define FX_TESTS_KERNELS_JOB_H

#include "compiler/ir/kernel/kernel.h"
#include "tests/common/random.h"

#include <string.h>

/* The most that one has. */
enum {
    JOB_TABLES = 28,
    JOB_UNIFORMS = 4096,
};

typedef struct {
    uint32_t length, columns;
    uint32_t *words; /* column after column */
} Table;

typedef struct {
    uint32_t extent[3];
    const uint32_t *uniforms;
    Table tables[JOB_TABLES];
    uint64_t counters[FX_MAX_COUNTERS];
} Job;

static inline Table new_table(FxArena *arena, uint32_t length, uint32_t columns) {
    return (Table){length, columns, FX_NEW(arena, uint32_t, (size_t)length * columns + 1)};
}

static inline uint32_t *table_column(const Table *table, uint32_t column) {
    return table->words + (size_t)column * table->length;
}

static inline Job copy_job(FxArena *arena, const Job *job) {
    Job copy = *job;
    for (Table *table = copy.tables; table < copy.tables + JOB_TABLES; table++)
        if (table->words)
            table->words = fx_arena_copy(arena, table->words,
                                         (size_t)table->length * table->columns, sizeof(uint32_t));
    return copy;
}

static inline uint32_t bits_of(float real) {
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static inline float float_of(uint32_t bits) {
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

#endif
