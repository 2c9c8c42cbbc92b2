/* The pool, and sort, scan, fill and copy against plain versions at many sizes and thread counts.
 */
#include "tests/cpu/support.h"

#include "runtime/cpu/columns.h"

#include <stdlib.h>
#include <unistd.h>

static const uint32_t thread_counts[] = {1, 2, 3, 7};
static const uint32_t sizes[] = {0, 1, 2, 15, 16, 17, 100, 4095, 4096, 16384, 70001};

enum {
    POOL_COUNT = FX_COUNT_OF(thread_counts),
    GUARD = 0x5a5a5a5a,
};

static FxPool *pools[POOL_COUNT];
static FxMemory scratch;

static int open_pools(void **state) {
    (void)state;
    FxError error;
    for (uint32_t i = 0; i < POOL_COUNT; i++)
        if (fx_pool_open(thread_counts[i], &pools[i], &error) != FX_OK)
            return -1;
    return 0;
}

static int close_pools(void **state) {
    (void)state;
    for (uint32_t i = 0; i < POOL_COUNT; i++)
        fx_pool_close(pools[i]);
    fx_memory_free(&scratch);
    return 0;
}

/* Words with a guard on each side. */
static uint32_t *guarded(FxArena *arena, uint32_t count) {
    uint32_t *words = FX_NEW(arena, uint32_t, count + 2);
    memset(words, GUARD & 0xff, (count + 2) * sizeof *words);
    return words + 1;
}

static void expect_words(const uint32_t *got, const uint32_t *want, uint32_t count) {
    assert_int_equal(memcmp(got - 1, want - 1, (count + 2) * sizeof *got), 0);
}

typedef struct {
    uint32_t runs[40];
    uint32_t by_thread[7];
} Record;

static void record_part(void *context, uint32_t part, uint32_t thread) {
    Record *record = context;
    record->runs[part]++;
    record->by_thread[thread]++;
}

static void each_part_runs_once(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 8000; round++) {
        Record record = {0};
        const uint32_t parts = round / POOL_COUNT % FX_COUNT_OF(record.runs);
        if (round % 199 == 0)
            usleep(400); /* long enough for the workers to fall asleep */
        fx_pool_run(pools[round % POOL_COUNT], record_part, &record, parts);
        uint32_t total = 0;
        for (uint32_t thread = 0; thread < thread_counts[round % POOL_COUNT]; thread++)
            total += record.by_thread[thread];
        assert_int_equal(total, parts);
        for (uint32_t part = 0; part < FX_COUNT_OF(record.runs); part++)
            assert_int_equal(record.runs[part], part < parts);
    }
}

/* No part ends until all have started, or until it has waited some ten seconds. */
static void meet(void *context, uint32_t part, uint32_t thread) {
    (void)part;
    _Atomic uint32_t *present = context;
    *present |= 1U << thread;
    for (int waits = 0; *present != 0x7f && waits < 10000; waits++)
        usleep(1000);
}

static void sleeping_workers_wake(void **state) {
    (void)state;
    usleep(5000);
    _Atomic uint32_t present = 0;
    fx_pool_run(pools[POOL_COUNT - 1], meet, (void *)&present, 7);
    assert_int_equal(present, 0x7f);
}

static void fills_copies_and_scans(void **state) {
    FxArena *arena = &((Fixture *)*state)->arena;
    uint64_t seed = 1;
    for (uint32_t size = 0; size <= FX_COUNT_OF(sizes); size++) {
        const uint32_t count = size < FX_COUNT_OF(sizes) ? sizes[size] : 500003;
        uint32_t *source = guarded(arena, count);
        uint32_t *filled = guarded(arena, count);
        uint32_t *sums = guarded(arena, count + 1);
        sums[0] = 0;
        for (uint32_t i = 0; i < count; i++) {
            source[i] = random_word(&seed);
            filled[i] = 0x01020304;
            sums[i + 1] = sums[i] + source[i];
        }
        for (uint32_t pool = 0; pool < POOL_COUNT; pool++) {
            uint32_t *target = guarded(arena, count);
            fx_cpu_fill(pools[pool], target, count, 0x01020304);
            expect_words(target, filled, count);
            fx_cpu_copy(pools[pool], target, source, count);
            expect_words(target, source, count);
            target = guarded(arena, count + 1);
            fx_cpu_scan(pools[pool], target, source, count);
            expect_words(target, sums, count + 1);
        }
    }
}

typedef struct {
    uint32_t fields[3]; /* bin, tie, index */
} Item;

static int compare_items(const void *first, const void *second) {
    const uint32_t *a = ((const Item *)first)->fields;
    const uint32_t *b = ((const Item *)second)->fields;
    const int field = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[field] > b[field]) - (a[field] < b[field]);
}

static void sort_plainly(FxArena *arena, const FxCpuSort *sort) {
    Item *items = FX_NEW(arena, Item, sort->count + 1);
    for (uint32_t i = 0; i < sort->count; i++) {
        const bool is_left_over = sort->keys && sort->keys[i] >= sort->bins;
        const uint32_t bin = is_left_over ? sort->bins : sort->keys ? sort->keys[i] : 0;
        const uint64_t tie = sort->ties && !is_left_over ? sort->ties[i] : 0;
        items[i] = (Item){{bin, (uint32_t)(tie % ((uint64_t)1 << sort->tie_bits)), i}};
    }
    qsort(items, sort->count, sizeof *items, compare_items);
    for (uint32_t i = 0; i < sort->count; i++)
        sort->order[i] = items[i].fields[2];
    for (uint32_t bin = 0, under = 0; sort->keys && bin <= sort->bins; bin++) {
        while (under < sort->count && items[under].fields[0] < bin)
            under++;
        sort->starts[bin] = under;
    }
}

static FxCpuSort with_outputs(FxArena *arena, FxCpuSort sort) {
    sort.order = guarded(arena, sort.count);
    sort.starts = sort.keys ? guarded(arena, sort.bins + 1) : NULL;
    return sort;
}

static void check_sort(Fixture *fixture, FxCpuSort sort) {
    FxArena arena = {0};
    const FxCpuSort want = with_outputs(&arena, sort);
    sort_plainly(&arena, &want);
    for (uint32_t pool = 0; pool < POOL_COUNT; pool++) {
        const FxCpuSort got = with_outputs(&arena, sort);
        must(fixture, fx_cpu_sort(pools[pool], &scratch, &got, &fixture->error));
        expect_words(got.order, want.order, sort.count);
        if (sort.keys)
            expect_words(got.starts, want.starts, sort.bins + 1);
    }
    fx_arena_free(&arena);
}

typedef enum {
    SCATTERED,
    NEARLY_SORTED,
    DESCENDING,
    CLUMPED,
    MOSTLY_OUTSIDE,
    PATTERN_COUNT,
} Pattern;

/* Mostly under `range`. */
static const uint32_t *make_words(FxArena *arena, Pattern pattern, uint32_t count, uint32_t range) {
    uint64_t seed = (uint64_t)count * PATTERN_COUNT + pattern + ((uint64_t)range << 32);
    uint32_t *words = guarded(arena, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t any = random_below(&seed, (size_t)range + 1);
        const uint32_t rising = (uint32_t)((uint64_t)i * range / count);
        const bool is_rare = random_below(&seed, 10) == 0;
        const uint32_t choices[] = {
            [SCATTERED] = any,
            [NEARLY_SORTED] = is_rare ? rising + any % 64 - 32 : rising,
            [DESCENDING] = range - 1 - rising,
            [CLUMPED] = is_rare ? any : range / 2,
            [MOSTLY_OUTSIDE] = is_rare ? any : random_word(&seed),
        };
        words[i] = choices[pattern];
    }
    return words;
}

static void sorts_by_ties(void **state) {
    Fixture *fixture = *state;
    static const uint32_t widths[] = {32, 0, 1, 8, 12, 23, 31};
    uint32_t trial = 0;
    for (uint32_t size = 0; size < FX_COUNT_OF(sizes); size++) {
        check_sort(fixture, (FxCpuSort){.count = sizes[size]});
        for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++)
            check_sort(fixture,
                       (FxCpuSort){.ties = make_words(&fixture->arena, pattern, sizes[size], ~0U),
                                   .count = sizes[size],
                                   .tie_bits = widths[trial++ % FX_COUNT_OF(widths)]});
    }
}

static void sorts_into_bins(void **state) {
    Fixture *fixture = *state;
    FxArena *arena = &fixture->arena;
    static const uint32_t bin_counts[] = {0, 1, 511, 512, 8160, 16385, 262144};
    static const uint32_t widths[] = {32, 17, 3};
    uint32_t trial = 0;
    for (uint32_t size = 0; size < FX_COUNT_OF(sizes); size++) {
        for (uint32_t i = 0; i < FX_COUNT_OF(bin_counts) * PATTERN_COUNT; i++, trial++) {
            FxCpuSort sort = {.count = sizes[size], .bins = bin_counts[i / PATTERN_COUNT]};
            sort.keys = make_words(arena, i % PATTERN_COUNT, sort.count, sort.bins);
            if (trial % 4 != 0) {
                sort.ties = make_words(arena, trial / 4 % PATTERN_COUNT, sort.count, ~0U);
                sort.tie_bits = widths[trial % FX_COUNT_OF(widths)];
            }
            check_sort(fixture, sort);
        }
    }
}

/* A quadratic sort would need 10^11 moves here, and the alarm would end the test. */
static void one_full_bin_is_quick(void **state) {
    Fixture *fixture = *state;
    FxCpuSort sort = {.count = 500000, .bins = 100000, .tie_bits = 32};
    sort.keys = FX_NEW(&fixture->arena, uint32_t, sort.count);
    sort.ties = make_words(&fixture->arena, DESCENDING, sort.count, ~0U);
    alarm(60);
    check_sort(fixture, sort);
    alarm(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_runs_once), cmocka_unit_test(sleeping_workers_wake),
        FIXTURE_TEST(fills_copies_and_scans),  FIXTURE_TEST(sorts_by_ties),
        FIXTURE_TEST(sorts_into_bins),         FIXTURE_TEST(one_full_bin_is_quick),
    };
    return cmocka_run_group_tests(tests, open_pools, close_pools);
}
