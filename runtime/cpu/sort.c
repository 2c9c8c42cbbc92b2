/* The stable sort by (bin, tie, index).
 *
 * With keys, one parallel counting pass deals the indices into buckets of neighbouring bins. Each
 * bucket is then sorted alone, in cache, and only the bins whose ties are out of order get more
 * work. Without keys it is a radix sort. Both take linear time on any input. */
#include "runtime/cpu/columns.h"

#include <stdbool.h>
#include <string.h>

enum {
    MIN_PART = 8192,
    MAX_BUCKETS = 512,
    MAX_DIRECT_BINS = 1 << 14, /* whose counters fit in a core's cache */
    NARROW_DIGIT = 8,
    WIDE_DIGIT = 11,
    MIN_FOR_WIDE = 4096,
    MOVES_AN_ITEM = 12, /* what an insertion sort may spend before a radix sort is cheaper */
};

/* A tie above an index, so that pairs order as the sort does. */
typedef uint64_t Pair;

/* How many items each part has for each digit, and then where it puts the next of them. */
typedef struct {
    uint32_t *counters;
    uint32_t parts, digits;
} Tally;

static uint32_t *row_of(const Tally *tally, uint32_t part) {
    return tally->counters + (size_t)part * tally->digits;
}

static uint32_t *cleared_row(const Tally *tally, uint32_t part) {
    return memset(row_of(tally, part), 0, tally->digits * sizeof(uint32_t));
}

static void counts_to_places(const Tally *tally) {
    uint32_t place = 0;
    for (uint32_t digit = 0; digit < tally->digits; digit++) {
        for (uint32_t part = 0; part < tally->parts; part++) {
            uint32_t *counter = &row_of(tally, part)[digit];
            const uint32_t count = *counter;
            *counter = place;
            place += count;
        }
    }
}

typedef struct {
    Pair *from, *to;
    uint32_t count, shift;
    Tally tally;
} Radix;

static void count_digits(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Radix radix = *(const Radix *)context;
    uint32_t *counts = cleared_row(&radix.tally, part);
    const uint32_t end = fx_part_start(radix.count, radix.tally.parts, part + 1);
    for (uint32_t i = fx_part_start(radix.count, radix.tally.parts, part); i < end; i++)
        counts[radix.from[i] >> radix.shift & (radix.tally.digits - 1)]++;
}

static void deal_digits(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Radix radix = *(const Radix *)context;
    uint32_t *places = row_of(&radix.tally, part);
    const uint32_t end = fx_part_start(radix.count, radix.tally.parts, part + 1);
    for (uint32_t i = fx_part_start(radix.count, radix.tally.parts, part); i < end; i++) {
        const Pair pair = radix.from[i];
        radix.to[places[pair >> radix.shift & (radix.tally.digits - 1)]++] = pair;
    }
}

/* Gives whichever of `from` and `to` ends up sorted. The tally has room for wide digits. */
static Pair *radix_sort(FxPool *pool, Radix radix, uint32_t bits) {
    const uint32_t widest = radix.count < MIN_FOR_WIDE ? NARROW_DIGIT : WIDE_DIGIT;
    radix.shift = 32;
    for (uint32_t passes = (bits + widest - 1) / widest; passes > 0; passes--) {
        const uint32_t width = (bits + passes - 1) / passes;
        radix.tally.digits = 1U << width;
        fx_pool_run(pool, count_digits, &radix, radix.tally.parts);
        counts_to_places(&radix.tally);
        fx_pool_run(pool, deal_digits, &radix, radix.tally.parts);
        Pair *sorted = radix.to;
        radix.to = radix.from;
        radix.from = sorted;
        radix.shift += width;
        bits -= width;
    }
    return radix.from;
}

/* Gives up, with equal ties still in order, once it has made too many moves. */
static bool insertion_sort(Pair *pairs, uint32_t count) {
    int64_t moves_left = (int64_t)count * MOVES_AN_ITEM;
    for (uint32_t i = 1; i < count; i++) {
        const Pair pair = pairs[i];
        uint32_t place = i;
        for (; place > 0 && pairs[place - 1] > pair; place--)
            pairs[place] = pairs[place - 1];
        pairs[place] = pair;
        moves_left -= i - place;
        if (moves_left < 0)
            return false;
    }
    return true;
}

typedef struct {
    FxCpuSort sort;
    uint32_t tie_mask;
    uint32_t shift; /* from a bin to its bucket. The left-overs have the last bucket. */
    Tally tally;
    Pair *pairs, *spare;
} Job;

static Pair pair_of(const Job *job, uint32_t index) {
    return (Pair)(job->sort.ties[index] & job->tie_mask) << 32 | index;
}

static uint32_t start_of(const Job *job, uint32_t part) {
    return fx_part_start(job->sort.count, job->tally.parts, part);
}

static uint32_t bucket_of(const Job *job, uint32_t index) {
    const uint32_t key = job->sort.keys[index];
    return key < job->sort.bins ? key >> job->shift : job->tally.digits - 1;
}

/* Keys mostly come in runs of one bucket. Taking a run at a time keeps its counter out of memory,
 * where each step would wait for the one before. */
static void count_buckets(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Job job = *(const Job *)context;
    uint32_t *counts = cleared_row(&job.tally, part);
    const uint32_t end = start_of(&job, part + 1);
    for (uint32_t i = start_of(&job, part); i < end;) {
        const uint32_t bucket = bucket_of(&job, i);
        const uint32_t first = i++;
        while (i < end && bucket_of(&job, i) == bucket)
            i++;
        counts[bucket] += i - first;
    }
}

static void deal_buckets(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Job job = *(const Job *)context;
    uint32_t *places = row_of(&job.tally, part);
    const uint32_t end = start_of(&job, part + 1);
    for (uint32_t i = start_of(&job, part); i < end;) {
        const uint32_t bucket = bucket_of(&job, i);
        uint32_t place = places[bucket];
        do
            job.sort.order[place++] = i++;
        while (i < end && bucket_of(&job, i) == bucket);
        places[bucket] = place;
    }
}

static void sort_bin(const Job *job, uint32_t first, uint32_t count) {
    Pair *pairs = job->pairs + first;
    if (insertion_sort(pairs, count))
        return;
    uint32_t counters[1 << WIDE_DIGIT];
    const Radix radix = {pairs, job->spare + first, count, .tally = {counters, .parts = 1}};
    const Pair *sorted = radix_sort(NULL, radix, job->sort.tie_bits);
    if (sorted != pairs)
        memcpy(pairs, sorted, count * sizeof *pairs);
}

/* The pairs first..end are in order of bin, and ends[b] is where bin b ends. */
static void order_ties(const Job *job, const uint32_t *ends, uint32_t first, uint32_t end) {
    const Pair *pairs = job->pairs;
    const uint32_t *keys = job->sort.keys;
    uint32_t last_bin = UINT32_MAX;
    Pair last_pair = 0;
    for (uint32_t i = first; i < end; i++) {
        const Pair pair = pairs[i];
        const uint32_t bin = keys[(uint32_t)pair];
        /* One branch that is rarely taken, not two that cannot be guessed. */
        const uint32_t is_in_order = (bin ^ last_bin) | (pair > last_pair);
        last_bin = bin;
        last_pair = pair;
        if (is_in_order)
            continue;
        const uint32_t start = bin & ((1U << job->shift) - 1) ? ends[bin - 1] : first;
        sort_bin(job, start, ends[bin] - start);
        i = ends[bin] - 1;
    }
}

/* A bucket owns the elements of `starts` that end its bins. */
static void sort_bucket(void *context, uint32_t bucket, uint32_t thread) {
    (void)thread;
    const Job job = *(const Job *)context;
    const uint32_t *bucket_ends = row_of(&job.tally, job.tally.parts - 1);
    const uint32_t first = bucket > 0 ? bucket_ends[bucket - 1] : 0;
    const uint32_t end = bucket_ends[bucket];
    const uint32_t first_bin = bucket << job.shift;
    const uint32_t bins_left = job.sort.bins - first_bin;
    const uint32_t bins = bins_left >> job.shift ? 1U << job.shift : bins_left;
    const uint32_t *keys = job.sort.keys;
    uint32_t *order = job.sort.order;
    uint32_t *ends = job.sort.starts + 1;
    if (first == end) {
        fx_cpu_fill(NULL, ends + first_bin, bins, first);
        return;
    }

    memset(ends + first_bin, 0, bins * sizeof *ends);
    for (uint32_t i = first; i < end; i++)
        ends[keys[order[i]]]++;
    for (uint32_t bin = first_bin, place = first; bin < first_bin + bins; bin++) {
        const uint32_t count = ends[bin];
        ends[bin] = place;
        place += count;
    }
    for (uint32_t i = first; i < end; i++)
        job.pairs[ends[keys[order[i]]]++] = job.tie_mask ? pair_of(&job, order[i]) : order[i];
    if (job.tie_mask)
        order_ties(&job, ends, first, end);
    for (uint32_t i = first; i < end; i++)
        order[i] = (uint32_t)job.pairs[i];
}

static void sort_bins(FxPool *pool, Job *job, bool is_direct) {
    const uint32_t buckets = job->tally.digits - 1;
    fx_pool_run(pool, count_buckets, job, job->tally.parts);
    counts_to_places(&job->tally);
    if (is_direct)
        memcpy(job->sort.starts, job->tally.counters, job->tally.digits * sizeof(uint32_t));
    fx_pool_run(pool, deal_buckets, job, job->tally.parts);
    if (is_direct)
        return;
    job->sort.starts[0] = 0;
    if (fx_pool_parts(pool, job->sort.count + job->sort.bins / 8, MIN_PART, 1) > 1)
        fx_pool_run(pool, sort_bucket, job, buckets);
    else
        for (uint32_t bucket = 0; bucket < buckets; bucket++)
            sort_bucket(job, bucket, 0);
}

static void make_pairs(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Job job = *(const Job *)context;
    const uint32_t end = start_of(&job, part + 1);
    for (uint32_t i = start_of(&job, part); i < end; i++)
        job.pairs[i] = job.tie_mask ? pair_of(&job, i) : i;
}

static void take_order(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    const Job job = *(const Job *)context;
    const uint32_t end = start_of(&job, part + 1);
    for (uint32_t i = start_of(&job, part); i < end; i++)
        job.sort.order[i] = (uint32_t)job.pairs[i];
}

static void sort_ties(FxPool *pool, Job *job) {
    fx_pool_run(pool, make_pairs, job, job->tally.parts);
    const Radix radix = {job->pairs, job->spare, job->sort.count, .tally = job->tally};
    job->pairs = radix_sort(pool, radix, job->tie_mask ? job->sort.tie_bits : 0);
    fx_pool_run(pool, take_order, job, job->tally.parts);
}

FxStatus fx_cpu_sort(FxPool *pool, FxMemory *scratch, const FxCpuSort *sort, FxError *error) {
    Job job = {*sort, .tally = {.parts = fx_pool_parts(pool, sort->count, MIN_PART, 1),
                                .digits = 1 << WIDE_DIGIT}};
    if (sort->ties)
        job.tie_mask = (uint32_t)(((uint64_t)1 << sort->tie_bits) - 1);
    /* With no ties and few bins, each bin can be a bucket, and the first pass is the only one. */
    const bool is_direct = sort->keys && !job.tie_mask && sort->bins <= MAX_DIRECT_BINS;
    if (sort->keys) {
        while (!is_direct && sort->bins >> job.shift >= MAX_BUCKETS)
            job.shift++;
        job.tally.digits = ((sort->bins + (1U << job.shift) - 1) >> job.shift) + 1;
    }

    const size_t pairs = is_direct ? 0 : sort->count;
    const size_t counters = (size_t)job.tally.parts * job.tally.digits;
    FX_TRY(
        fx_memory_reserve(scratch, 2 * pairs * sizeof(Pair) + counters * sizeof(uint32_t), error));
    job.pairs = scratch->data;
    job.spare = job.pairs + pairs;
    job.tally.counters = (uint32_t *)(job.spare + pairs);
    if (sort->keys)
        sort_bins(pool, &job, is_direct);
    else
        sort_ties(pool, &job);
    return FX_OK;
}
