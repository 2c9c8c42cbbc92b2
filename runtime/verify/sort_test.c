/* The self-test of a device's sorts and scans. It needs nothing from a pack: the keys are hashes of
 * their indices, and a result is judged by its definition in format/plan.h. */
#include "runtime/verify/self_test.h"

#include <stdlib.h>

typedef struct {
    uint32_t count;
    uint32_t bins; /* 0 for a sort with no keys */
    uint32_t tie_bits;
} Case;

enum {
    MOST_ITEMS = 5003
};

/* Keys, ties or both, in one workgroup and in several. None has more bins than items. */
static const Case cases[] = {
    {MOST_ITEMS, 4500, 0},
    {MOST_ITEMS, 40, 5},
    {MOST_ITEMS, 0, 32},
    {201, 7, 3},
};

/* The buffers, each of one column. The sums are a scan of the ties. */
enum {
    KEYS,
    TIES,
    ORDER,
    STARTS,
    SUMS,
    COLUMN_COUNT,
};

typedef uint32_t Column[MOST_ITEMS + 1];

/* Leaves in `columns` the buffers that it has made, even if it fails. */
static FxStatus compute(FxDevice *device, Case test, FxDeviceColumn *columns, Column *words,
                        FxError *error) {
    const FxDeviceCalls *calls = device->calls;
    const uint32_t lengths[] = {test.count, test.count, test.count, test.bins + 1, test.count + 1};
    for (uint32_t i = 0; i < test.count; i++) {
        const uint32_t spread = i * i * 0x9e3779b1U;
        words[TIES][i] = (spread ^ spread >> 15) * 0x85ebca6bU;
        words[KEYS][i] = (words[TIES][i] >> 12) % (test.bins + test.bins / 8 + 1);
    }
    for (uint32_t i = 0; i < COLUMN_COUNT; i++) {
        FX_TRY(calls->new_buffer(device, lengths[i], 1, &columns[i].buffer, error));
        if (i < ORDER)
            FX_TRY(calls->write(device, columns[i], words[i], error));
    }
    FxSort sort = {.order = columns[ORDER], .tie_bits = test.tie_bits};
    if (test.tie_bits)
        sort.ties = columns[TIES];
    if (test.bins) {
        sort.keys = columns[KEYS];
        sort.starts = columns[STARTS];
    }
    FX_TRY(calls->sort(device, &sort, error));
    FX_TRY(calls->scan(device, columns[SUMS], columns[TIES], error));
    for (uint32_t i = ORDER; i < COLUMN_COUNT; i++)
        FX_TRY(calls->read(device, columns[i], words[i], error));
    return FX_OK;
}

/* An item's bin, and in the low half its tie. */
static uint64_t rank_of(Case test, Column *words, uint32_t item) {
    if (test.bins && words[KEYS][item] >= test.bins)
        return (uint64_t)test.bins << 32;
    return (uint64_t)words[KEYS][item] << 32 |
           (words[TIES][item] & ((UINT64_C(1) << test.tie_bits) - 1));
}

/* These give the first place that is wrong, or FX_NONE. Items that strictly rise all differ. */
static uint32_t check_sort(Case test, Column *words) {
    const uint32_t *order = words[ORDER];
    uint64_t last = 0;
    uint32_t bin = 0;
    for (uint32_t at = 0; at <= test.count; at++) {
        const bool is_end = at == test.count;
        if (!is_end && order[at] >= test.count)
            return at;
        const uint64_t rank = is_end ? UINT64_MAX : rank_of(test, words, order[at]);
        if (at && (rank < last || (rank == last && order[at] <= order[at - 1])))
            return at;
        for (; bin <= test.bins && bin <= rank >> 32; bin++)
            if (words[STARTS][bin] != at)
                return at;
        last = rank;
    }
    return FX_NONE;
}

static uint32_t check_scan(Case test, Column *words) {
    uint32_t sum = 0;
    for (uint32_t at = 0; at <= test.count; sum += words[TIES][at++])
        if (words[SUMS][at] != sum)
            return at;
    return FX_NONE;
}

/* The scan comes first, since a sort may be made of scans. */
static bool is_right(const FxDevice *device, Case test, Column *words, FxError *error) {
    const uint32_t in_scan = check_scan(test, words);
    const uint32_t wrong = in_scan == FX_NONE ? check_sort(test, words) : in_scan;
    if (wrong != FX_NONE)
        fx_error_set(error, "%s fails the self-test in a %s (of %u items, wrong at %u)",
                     device->name, in_scan == FX_NONE ? "sort" : "scan", test.count, wrong);
    return wrong == FX_NONE;
}

FxStatus fx_self_test_sorts(FxDevice *device, bool *has_passed, FxError *error) {
    Column *words = calloc(COLUMN_COUNT, sizeof *words);
    if (!words)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    FxStatus status = FX_OK;
    *has_passed = true;
    for (size_t i = 0; i < FX_COUNT_OF(cases) && *has_passed; i++) {
        FxDeviceColumn columns[COLUMN_COUNT] = {0};
        status = compute(device, cases[i], columns, words, error);
        *has_passed = status == FX_OK && is_right(device, cases[i], words, error);
        for (uint32_t k = 0; k < COLUMN_COUNT && columns[k].buffer; k++)
            device->calls->free_buffer(device, columns[k].buffer);
    }
    free(words);
    return status;
}
