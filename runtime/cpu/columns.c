#include "runtime/cpu/columns.h"

#include <string.h>

enum {
    MIN_PART = 1 << 15,
    MAX_PARTS = 64,
    BLOCK = 16, /* a fixed count of words, which compilers move with vector instructions */
};

typedef struct {
    uint32_t *target;
    const uint32_t *source;
    uint32_t count, parts;
    uint32_t word;
    uint32_t sums[MAX_PARTS + 1]; /* of the parts before each */
} Job;

static Job job_for(const FxPool *pool, uint32_t *target, const uint32_t *source, uint32_t count) {
    const uint32_t parts = fx_pool_parts(pool, count, MIN_PART, 2);
    return (Job){target, source, count, .parts = parts < MAX_PARTS ? parts : MAX_PARTS};
}

static uint32_t start_of(const Job *job, uint32_t part) {
    return fx_part_start(job->count, job->parts, part);
}

static void fill_part(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Job *job = context;
    uint32_t block[BLOCK];
    for (uint32_t i = 0; i < BLOCK; i++)
        block[i] = job->word;
    uint32_t *place = job->target + start_of(job, part);
    const uint32_t *end = job->target + start_of(job, part + 1);
    for (; end - place >= BLOCK; place += BLOCK)
        memcpy(place, block, sizeof block);
    memcpy(place, block, (size_t)(end - place) * sizeof *place);
}

void fx_cpu_fill(FxPool *pool, uint32_t *target, uint32_t count, uint32_t word) {
    Job job = job_for(pool, target, NULL, count);
    job.word = word;
    fx_pool_run(pool, fill_part, &job, job.parts);
}

static void copy_part(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Job *job = context;
    const uint32_t first = start_of(job, part);
    memcpy(job->target + first, job->source + first,
           (start_of(job, part + 1) - first) * sizeof(uint32_t));
}

void fx_cpu_copy(FxPool *pool, uint32_t *target, const uint32_t *source, uint32_t count) {
    Job job = job_for(pool, target, source, count);
    if (count > 0 && target != source)
        fx_pool_run(pool, copy_part, &job, job.parts);
}

static void sum_part(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    Job *job = context;
    const uint32_t end = start_of(job, part + 1);
    uint32_t sum = 0;
    for (uint32_t i = start_of(job, part); i < end; i++)
        sum += job->source[i];
    job->sums[part + 1] = sum;
}

static void scan_part(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Job *job = context;
    const uint32_t end = start_of(job, part + 1);
    uint32_t sum = job->sums[part];
    for (uint32_t i = start_of(job, part); i < end; i++) {
        sum += job->source[i];
        job->target[i + 1] = sum;
    }
}

void fx_cpu_scan(FxPool *pool, uint32_t *target, const uint32_t *source, uint32_t count) {
    Job job = job_for(pool, target, source, count);
    fx_pool_run(pool, sum_part, &job, job.parts - 1);
    for (uint32_t part = 1; part < job.parts; part++)
        job.sums[part] += job.sums[part - 1];
    target[0] = 0;
    fx_pool_run(pool, scan_part, &job, job.parts);
}
