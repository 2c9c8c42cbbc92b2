/* The passes that a device supplies, against plain versions. The CPU device takes the same tests,
 * so the two agree. */
#include "runtime/vulkan/device.h"
#include "shaders/sizes.h"
#include "tests/vulkan/fixture.h"

#include <stdlib.h>

static const uint32_t sizes[] = {0,    1,    2,    31,   33,   127,  128,  129,
                                 1000, 2047, 2048, 2049, 4000, 4096, 16385};

static uint32_t *random_words(Fixture *fixture, uint32_t count, uint64_t limit) {
    uint32_t *words = new_words(fixture, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = random_below(&fixture->random, limit);
    return words;
}

static uint32_t *noise(Fixture *fixture, uint32_t count) {
    return random_words(fixture, count, UINT64_C(1) << 32);
}

static uint32_t *repeated(Fixture *fixture, uint32_t count, uint32_t word) {
    uint32_t *words = new_words(fixture, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = word;
    return words;
}

/* The middle one of three, so that a wrong offset or an overrun shows. */
static FxDeviceColumn inner_column(Fixture *fixture, uint32_t length, const uint32_t *words) {
    const FxDeviceColumn column = {new_buffer(fixture, length, 3), 1};
    CALL(fixture, write, column, words ? words : noise(fixture, length));
    return column;
}

static void expect_inner(Fixture *fixture, FxDeviceColumn column, const uint32_t *words,
                         const char *what) {
    const uint32_t *zeros = new_words(fixture, column.buffer->length);
    expect_column(fixture, column, words, what);
    expect_column(fixture, (FxDeviceColumn){column.buffer, 0}, zeros, "the column before");
    expect_column(fixture, (FxDeviceColumn){column.buffer, 2}, zeros, "the column after");
}

static void check_scan(Fixture *fixture, uint32_t count) {
    const uint32_t *words = noise(fixture, count);
    uint32_t *sums = new_words(fixture, count + 1);
    for (uint32_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + words[i];
    const FxDeviceColumn target = inner_column(fixture, count + 1, NULL);
    CALL(fixture, scan, target, inner_column(fixture, count, words));
    expect_inner(fixture, target, sums, "scan");
}

static void scans(void **state) {
    for (uint32_t i = 0; i < FX_COUNT_OF(sizes); i++)
        check_scan(*state, sizes[i]);
}

/* It is also longer than a staging buffer. */
static void large_scan_of_three_levels(void **state) {
    check_scan(*state, FX_SCAN_TILE * FX_SCAN_TILE + 5);
}

typedef struct {
    uint32_t bin, tie, index;
} Item;

static int compare_items(const void *left, const void *right) {
    const Item *a = left;
    const Item *b = right;
    if (a->bin != b->bin)
        return a->bin < b->bin ? -1 : 1;
    if (a->tie != b->tie)
        return a->tie < b->tie ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* On Vulkan both ways, so that a software driver also runs the shaders meant for a GPU. */
static void expect_sorted(Fixture *fixture, FxSort sort, uint32_t count, const uint32_t *order,
                          uint32_t bins, const uint32_t *starts) {
    for (uint32_t way = 0; way < (fixture->index == FX_NONE ? 1U : 2U); way++) {
        if (fixture->index != FX_NONE)
            fx_vulkan_passes_of(fixture->device)->sorts_by_runs = way == 1;
        sort.order = inner_column(fixture, count, NULL);
        if (sort.keys.buffer)
            sort.starts = inner_column(fixture, bins + 1, NULL);
        CALL(fixture, sort, &sort);
        const char *what =
            fx_format(&fixture->arena, "%u bins and %u tie bits, way %u", bins, sort.tie_bits, way);
        expect_inner(fixture, sort.order, order, what);
        if (sort.keys.buffer)
            expect_inner(fixture, sort.starts, starts, what);
    }
}

/* Either of `keys` and `ties` may be null. */
static void check_sort(Fixture *fixture, uint32_t count, const uint32_t *keys, uint32_t bins,
                       const uint32_t *ties, uint32_t tie_bits) {
    Item *items = FX_NEW(&fixture->arena, Item, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const bool is_left_over = keys && keys[i] >= bins;
        items[i] = (Item){.bin = is_left_over ? bins : keys ? keys[i] : 0, .index = i};
        if (ties && !is_left_over)
            items[i].tie = (uint32_t)(ties[i] % (UINT64_C(1) << tie_bits));
    }
    qsort(items, count, sizeof *items, compare_items);
    uint32_t *order = new_words(fixture, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = items[i].index;
    uint32_t *starts = new_words(fixture, bins + 1);
    for (uint32_t bin = 0, at = 0; bin <= bins; bin++) {
        while (at < count && items[at].bin < bin)
            at++;
        starts[bin] = at;
    }

    FxSort sort = {.tie_bits = tie_bits};
    if (keys)
        sort.keys = inner_column(fixture, count, keys);
    if (ties)
        sort.ties = inner_column(fixture, count, ties);
    expect_sorted(fixture, sort, count, order, bins, starts);
}

static void sorts_of_each_size(void **state) {
    Fixture *fixture = *state;
    for (uint32_t i = 0; i < FX_COUNT_OF(sizes); i++) {
        const uint32_t count = sizes[i];
        const uint32_t *keys = random_words(fixture, count, count / 3 + 2);
        check_sort(fixture, count, keys, count / 4 + 1, noise(fixture, count), 12);
        check_sort(fixture, count, keys, count / 8, NULL, 0);
        check_sort(fixture, count, NULL, 0, noise(fixture, count), 32);
    }
}

/* The rank's width crosses digits and the halves of 64 bits. */
static void sorts_of_each_width(void **state) {
    static const uint32_t bins[] = {0, 1, 255, 256, 70000};
    static const uint32_t tie_bits[] = {0, 1, 8, 15, 16, 24, 31, 32};
    Fixture *fixture = *state;
    const uint32_t count = 2500;
    for (uint32_t i = 0; i < FX_COUNT_OF(bins); i++) {
        for (uint32_t j = 0; j < FX_COUNT_OF(tie_bits); j++) {
            uint32_t *keys = random_words(fixture, count, bins[i] + bins[i] / 4 + 2);
            for (uint32_t k = 0; k < count; k += 3)
                keys[k] = k % 2 ? keys[k + 1] : UINT32_MAX - k;
            check_sort(fixture, count, keys, bins[i], noise(fixture, count), tie_bits[j]);
        }
    }
}

static void sorts_of_equal_items(void **state) {
    Fixture *fixture = *state;
    const uint32_t count = 5000;
    const uint32_t *sevens = repeated(fixture, count, 7);
    check_sort(fixture, count, sevens, 100, sevens, 32);
    check_sort(fixture, count, sevens, 7, noise(fixture, count), 32);
    check_sort(fixture, count, NULL, 0, random_words(fixture, count, 3), 32);
    check_sort(fixture, count, NULL, 0, NULL, 0);
}

/* Too many tiles for each to add up the table. */
static void large_sort(void **state) {
    Fixture *fixture = *state;
    const uint32_t count = 270001;
    const uint32_t *keys = random_words(fixture, count, 330000);
    check_sort(fixture, count, keys, 300000, noise(fixture, count), 18);
}

/* Too many items to count a digit as the one before is moved. */
static void large_sort_of_two_digits(void **state) {
    const uint32_t count = (1 << 20) + 1;
    check_sort(*state, count, NULL, 0, noise(*state, count), 9);
}

static void fills_and_copies(void **state) {
    Fixture *fixture = *state;
    for (uint32_t i = 0; i < FX_COUNT_OF(sizes); i++) {
        const uint32_t *words = noise(fixture, sizes[i]);
        const FxDeviceColumn first = inner_column(fixture, sizes[i], words);
        const FxDeviceColumn second = inner_column(fixture, sizes[i], NULL);
        CALL(fixture, copy, second, first);
        CALL(fixture, fill, first, 0xabcdef01);
        expect_inner(fixture, second, words, "copy");
        expect_inner(fixture, first, repeated(fixture, sizes[i], 0xabcdef01), "fill");
        CALL(fixture, copy, (FxDeviceColumn){second.buffer, 2}, second);
        expect_column(fixture, (FxDeviceColumn){second.buffer, 2}, words, "copy in a buffer");
    }
}

static void gates_say_whether_they_are_shut(void **state) {
    Fixture *fixture = *state;
    const FxDeviceColumn stop = inner_column(fixture, 1, NULL);
    for (uint32_t flag = 0; flag <= 0x100; flag += 0x100) {
        bool is_shut = !flag;
        CALL(fixture, fill, stop, flag);
        CALL(fixture, begin_gate, stop, &is_shut);
        fixture->device->calls->end_gate(fixture->device);
        assert_int_equal(is_shut, flag != 0);
    }
}

/* Each gives the column as it was when it was started. */
static void reads_are_under_way_together(void **state) {
    Fixture *fixture = *state;
    if (!fixture->device->calls->start_read)
        return;
    const FxDeviceColumn column = inner_column(fixture, 100, NULL);
    for (uint32_t round = 0; round < 2; round++) {
        const uint64_t before = fixture->device->commands.waits;
        for (uint32_t i = 0; i < FX_MAX_READS; i++) {
            CALL(fixture, fill, column, round + i);
            CALL(fixture, start_read, column);
        }
        for (uint32_t i = 0; i < FX_MAX_READS; i++) {
            const uint32_t *words = NULL;
            CALL(fixture, end_read, &words);
            assert_memory_equal(words, repeated(fixture, 100, round + i), 100 * sizeof *words);
        }
        if (round > 0) /* the first may wait to replace memory */
            assert_int_equal(fixture->device->commands.waits - before, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(scans),
        DEVICE_TEST(large_scan_of_three_levels),
        DEVICE_TEST(sorts_of_each_size),
        DEVICE_TEST(sorts_of_each_width),
        DEVICE_TEST(sorts_of_equal_items),
        DEVICE_TEST(large_sort),
        DEVICE_TEST(large_sort_of_two_digits),
        DEVICE_TEST(fills_and_copies),
        DEVICE_TEST(gates_say_whether_they_are_shut),
        DEVICE_TEST(reads_are_under_way_together),
    };
    return run_on_devices(tests, FX_COUNT_OF(tests), true);
}
