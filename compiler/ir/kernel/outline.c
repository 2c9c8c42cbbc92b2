/* Finds the bodies that a kernel repeats.
 *
 * Values come in the order of a depth-first walk, so each use of a function of the source leaves
 * much the same run of steps. Hashes of runs, at lengths that double, suggest repeats. Those that
 * would save most are compared in full, and trimmed to whole blocks with few values crossing their
 * ends. The next round finds the repeats within the new functions, and those that overlapped. */
#include "compiler/ir/kernel/extract.h"
#include "compiler/ir/kernel/functions.h"
#include "compiler/ir/map.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ROUNDS = 6
};

/* A call, with the registers saved round it, costs about as much as ten instructions. */
const FxOutlineRule fx_outline_rule = {.least_length = 40, .per_value = 4, .least_saving = 80};

/* A gang shares one call among its vectors, and its code must fit the processor's cache of decoded
 * instructions. So even a sine is a function. */
const FxOutlineRule fx_hot_outline_rule = {.least_length = 12, .per_value = 4, .least_saving = 80};

static const uint64_t hash_base = 0x9e3779b97f4a7c15U;

/* All that two steps must share, but for where their operands come from. */
typedef struct {
    uint32_t kind, type, op, number, column;
    struct {
        uint32_t type, shape, kind, number; /* the last two for a constant or an index */
    } operands[3];
} Token;

typedef struct {
    FxWords starts;
    uint32_t length;
} Repeat;

typedef struct {
    FxKernelSteps steps;
    FxOutlineRule rule;
    uint64_t *prefixes; /* the hash of the steps before each */
    uint64_t *powers;   /* of hash_base */
    bool *is_taken;     /* for each step */
    FX_LIST(Repeat) repeats;
    FxBodies bodies;
} Finder;

static Token token_of(const FxKernelSteps *steps, uint32_t step) {
    const FxInst *inst = fx_step_inst(steps, step);
    Token token = {inst->kind, inst->type, inst->op, inst->number, inst->column, {{0}}};
    if (steps->steps[step].is_fixed)
        token.number = step;
    for (uint32_t k = 0; k < fx_inst_arity(inst); k++) {
        const FxInst *operand = &steps->lanes.code[inst->operands[k]];
        token.operands[k].type = operand->type;
        token.operands[k].shape = fx_lanes_as_parameter(&steps->lanes, inst->operands[k]);
        if (operand->kind == FX_INST_CONSTANT || operand->kind == FX_INST_INDEX) {
            token.operands[k].kind = operand->kind;
            token.operands[k].number = operand->number;
        }
    }
    return token;
}

static void hash_prefixes(Finder *finder) {
    const FxKernelSteps *steps = &finder->steps;
    finder->prefixes = FX_NEW(steps->arena, uint64_t, steps->count + 1);
    finder->powers = FX_NEW(steps->arena, uint64_t, steps->count + 1);
    finder->powers[0] = 1;
    for (uint32_t step = 0; step < steps->count; step++) {
        const Token token = token_of(steps, step);
        finder->prefixes[step + 1] =
            finder->prefixes[step] * hash_base + fx_hash(&token, sizeof token).low;
        finder->powers[step + 1] = finder->powers[step] * hash_base;
    }
}

static uint64_t hash_of(const Finder *finder, uint32_t start, uint32_t length) {
    return finder->prefixes[start + length] - finder->prefixes[start] * finder->powers[length];
}

static bool all_match(const Finder *finder, const FxWords *starts, uint32_t length) {
    for (uint32_t i = 0; i < starts->count; i++) {
        const uint32_t next = i + 1 < starts->count ? starts->items[i + 1] : finder->steps.count;
        if (starts->items[i] + length > next ||
            hash_of(finder, starts->items[i], length) != hash_of(finder, starts->items[0], length))
            return false;
    }
    return true;
}

/* `nexts` chains the starts of the runs of `length` that have one hash. They are left out if they
 * are the tails of longer ones, or will be found again at twice the length. */
static void suggest(Finder *finder, const uint32_t *nexts, uint32_t first, uint32_t length) {
    bool is_tail = first > 0;
    for (uint32_t start = first; is_tail && start != FX_NONE; start = nexts[start])
        is_tail = hash_of(finder, start - 1, 1) == hash_of(finder, first - 1, 1);
    if (is_tail)
        return;
    Repeat repeat = {.length = length};
    for (uint32_t start = first, end = 0; start != FX_NONE; start = nexts[start]) {
        if (start >= end) {
            FX_PUSH(finder->steps.arena, repeat.starts, start);
            end = start + length;
        }
    }
    if (repeat.starts.count < 2 || all_match(finder, &repeat.starts, 2 * length))
        return;
    for (uint32_t too_long = 2 * length; too_long - repeat.length > 1;) {
        const uint32_t middle = (repeat.length + too_long) / 2;
        *(all_match(finder, &repeat.starts, middle) ? &repeat.length : &too_long) = middle;
    }
    FX_PUSH(finder->steps.arena, finder->repeats, repeat);
}

static void find_repeats(Finder *finder) {
    const uint32_t count = finder->steps.count;
    uint32_t *nexts = FX_NEW(finder->steps.arena, uint32_t, count);
    bool *is_later = FX_NEW(finder->steps.arena, bool, count); /* in its chain */
    for (uint32_t length = finder->rule.least_length; length <= count / 2; length *= 2) {
        FxArena scratch = {.exhausted = finder->steps.arena->exhausted};
        FxMap firsts = {0};
        for (uint32_t start = count - length + 1; start-- > 0;) {
            if (nexts[start] == FX_NONE && !is_later[start])
                continue; /* even a shorter run from here was unlike all others */
            const uint64_t hash = hash_of(finder, start, length);
            is_later[start] = false;
            nexts[start] = fx_map_get(&firsts, hash);
            if (nexts[start] != FX_NONE)
                is_later[nexts[start]] = true;
            fx_map_set(&scratch, &firsts, hash, start);
        }
        fx_arena_free(&scratch);
        for (uint32_t start = 0; start + length <= count; start++)
            if (nexts[start] != FX_NONE && !is_later[start])
                suggest(finder, nexts, start, length);
    }
}

static int most_saving_first(const void *first, const void *second) {
    const Repeat *a = first;
    const Repeat *b = second;
    const uint64_t keys[2][2] = {
        {fx_pair((a->starts.count - 1) * a->length, a->length), a->starts.items[0]},
        {fx_pair((b->starts.count - 1) * b->length, b->length), b->starts.items[0]}};
    if (keys[0][0] != keys[1][0])
        return keys[0][0] < keys[1][0] ? 1 : -1;
    return (keys[0][1] > keys[1][1]) - (keys[0][1] < keys[1][1]);
}

/* Where an operand is made, from the start of a run: negative if that is before it, or nowhere. */
static int64_t maker_of(const FxKernelSteps *steps, uint32_t start, uint32_t value) {
    return steps->step_of[value] == FX_NONE ? -1 : (int64_t)steps->step_of[value] - start;
}

/* The least offset at which a body that holds the step at `offset` may start: past each value that
 * it reads in one run, if it reads another in some other. */
static uint32_t least_start(const FxKernelSteps *steps, const FxWords *starts, uint32_t offset) {
    const uint32_t model = starts->items[0];
    const FxInst *inst = fx_step_inst(steps, model + offset);
    const Token token = token_of(steps, model + offset);
    int64_t least = 0;
    for (uint32_t i = 1; i < starts->count; i++) {
        const uint32_t start = starts->items[i];
        const Token other = token_of(steps, start + offset);
        if (memcmp(&token, &other, sizeof token) != 0)
            return offset + 1;
        for (uint32_t k = 0; k < fx_inst_arity(inst); k++) {
            const int64_t a = maker_of(steps, model, inst->operands[k]);
            const int64_t b =
                maker_of(steps, start, fx_step_inst(steps, start + offset)->operands[k]);
            const int64_t past = (a > b ? a : b) + 1;
            if (a != b && past > least)
                least = past;
        }
    }
    return least > offset ? offset + 1 : (uint32_t)least;
}

static bool may_cut_all(const FxKernelSteps *steps, const FxWords *starts, uint32_t offset) {
    for (uint32_t i = 0; i < starts->count; i++)
        if (!steps->steps[starts->items[i] + offset].may_cut)
            return false;
    return true;
}

/* A body is the better for being longer, and the worse for each value that is live at its ends. */
static int64_t worth(const Finder *finder, const FxKernelStep *run, uint32_t first, uint32_t end) {
    return (int64_t)end - first -
           (int64_t)finder->rule.per_value * (run[first].live + run[end].live);
}

/* The best start for a body that ends at `end`, given that for the last end in the same block. */
static uint32_t best_start(const Finder *finder, const FxKernelStep *run, const bool *may_cut,
                           uint32_t least, uint32_t end, uint32_t known) {
    uint32_t best = end;
    if (known != FX_NONE && known >= least && run[known].block == run[end].block)
        return worth(finder, run, known, end) > worth(finder, run, end, end) ? known : end;
    for (uint32_t first = end;
         first-- > least && run[first].depth >= run[end].depth &&
         (run[first].depth > run[end].depth || run[first].block == run[end].block);)
        if (may_cut[first] && run[first].block == run[end].block &&
            worth(finder, run, first, end) > worth(finder, run, best, end))
            best = first;
    return best;
}

/* The part of a repeat that makes the best body: its offset, and in `length` how long it is. */
static uint32_t trim(const Finder *finder, const Repeat *repeat, uint32_t *length) {
    const FxKernelSteps *steps = &finder->steps;
    const FxKernelStep *run = &steps->steps[repeat->starts.items[0]];
    FxArena scratch = {.exhausted = finder->steps.arena->exhausted};
    bool *may_cut = FX_NEW(&scratch, bool, repeat->length + 1);
    FxMap start_by_block = {0};
    uint32_t best = 0;
    *length = 0;
    for (uint32_t end = 0, least = 0; end <= repeat->length; end++) {
        const uint32_t needed = end ? least_start(steps, &repeat->starts, end - 1) : 0;
        least = needed > least ? needed : least;
        may_cut[end] = may_cut_all(steps, &repeat->starts, end);
        if (!may_cut[end])
            continue;
        const uint32_t first = best_start(finder, run, may_cut, least, end,
                                          fx_map_get(&start_by_block, run[end].block));
        fx_map_set(&scratch, &start_by_block, run[end].block, first);
        if (end - first >= finder->rule.least_length &&
            (!*length ||
             worth(finder, run, first, end) > worth(finder, run, best, best + *length))) {
            best = first;
            *length = end - first;
        }
    }
    fx_arena_free(&scratch);
    return best;
}

/* The part of each run from `offset` on, unless one of `probes` steps spread over it is taken. */
static Repeat part_of(const Finder *finder, const Repeat *repeat, uint32_t offset, uint32_t length,
                      uint32_t probes) {
    Repeat part = {.length = length};
    for (uint32_t i = 0; i < repeat->starts.count; i++) {
        const uint32_t start = repeat->starts.items[i] + offset;
        bool is_free = true;
        for (uint64_t k = 0; is_free && k < probes; k++)
            is_free = !finder->is_taken[start + (2 * k + 1) * length / 2 / probes];
        if (is_free)
            FX_PUSH(finder->steps.arena, part.starts, start);
    }
    return part;
}

static void take_if_it_pays(Finder *finder, const Repeat *repeat) {
    const uint32_t count = repeat->starts.count;
    if (count < 2)
        return;
    FxBody body = {repeat->starts, .length = repeat->length};
    const uint32_t values = fx_body_connect(&finder->steps, &body);
    const FxOutlineRule *rule = &finder->rule;
    if (body.length < rule->least_length + rule->per_value * values ||
        (count - 1) * body.length < rule->least_saving + (count + 1) * values)
        return;
    for (uint32_t i = 0; i < count; i++)
        memset(&finder->is_taken[body.starts.items[i]], true, body.length);
    FX_PUSH(finder->steps.arena, finder->bodies, body);
}

static void take_parts(Finder *finder, const Repeat *whole, uint32_t first, uint32_t end) {
    if (end - first < finder->rule.least_length)
        return;
    const Repeat repeat = part_of(finder, whole, first, end - first, 1);
    uint32_t length = 0;
    const uint32_t offset = repeat.starts.count < 2 ? 0 : trim(finder, &repeat, &length);
    if (length == 0)
        return;
    const Repeat best = part_of(finder, &repeat, offset, length, length);
    take_if_it_pays(finder, &best);
    take_parts(finder, &repeat, 0, offset);
    take_parts(finder, &repeat, offset + length, repeat.length);
}

/* A later round may leave a function with one call, or with little in it but a call. */
static FxKernel without_idle_functions(FxArena *arena, FxArena *scratch, const FxKernel *kernel,
                                       FxOutlineRule rule) {
    const FxLanes lanes = fx_lanes_analyse(scratch, kernel);
    uint32_t *calls = FX_NEW(scratch, uint32_t, lanes.count);
    bool *is_idle = FX_NEW(scratch, bool, lanes.count);
    for (uint32_t at = lanes.count; at-- > 0;) {
        if (lanes.code[at].kind == FX_INST_CALL)
            calls[lanes.code[at].number]++;
        else if (lanes.code[at].kind == FX_INST_FUNCTION)
            is_idle[at] = calls[at] < 2 || lanes.facts[at].end - at < rule.least_length;
    }
    return fx_kernel_inline(arena, kernel, is_idle);
}

FxKernel fx_kernel_outline(FxArena *arena, const FxKernel *kernel, FxOutlineRule rule) {
    FxArena versions = {.exhausted = arena->exhausted};
    FxKernel latest = *kernel;
    bool has_changed = true;
    for (uint32_t round = 0; round < MAX_ROUNDS && has_changed; round++) {
        FxArena scratch = {.exhausted = arena->exhausted};
        Finder finder = {fx_kernel_steps(&scratch, &latest), .rule = rule};
        finder.is_taken = FX_NEW(&scratch, bool, finder.steps.count);
        hash_prefixes(&finder);
        find_repeats(&finder);
        if (finder.repeats.count > 0)
            qsort(finder.repeats.items, finder.repeats.count, sizeof(Repeat), most_saving_first);
        for (uint32_t i = 0; i < finder.repeats.count; i++)
            take_parts(&finder, &finder.repeats.items[i], 0, finder.repeats.items[i].length);
        has_changed = finder.bodies.count > 0;
        if (has_changed)
            latest = fx_kernel_extract(&versions, &finder.steps, &finder.bodies);
        fx_arena_free(&scratch);
    }
    if (latest.code.items != kernel->code.items)
        latest = without_idle_functions(arena, &versions, &latest, rule);
    fx_arena_free(&versions);
    return latest;
}
