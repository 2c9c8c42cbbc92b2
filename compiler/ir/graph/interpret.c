#include "compiler/ir/graph/interpret.h"

#include "base/error.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MILLION_STEPS = 2000,
    DEEPEST = 50000,
    LONGEST_COLUMN = 1 << 25,
};

/* What a visit last came to. That holds until one of its free variables changes. */
typedef struct {
    uint64_t made_at; /* 0 for never */
    const FxVariable *free;
    uint32_t free_count;
    bool is_on_host;
    FxScalar value;
    FxScalar *members;      /* of a loop, a map or a scatter; a loop's nexts follow its own */
    FxColumnWords *columns; /* one a result; a repeat's nexts follow its own */
} Memo;

typedef struct {
    const FxWalk *walk;
    Memo *memos;
    uint64_t *changed_at; /* for each variable */
    uint64_t clock, steps;
    uint32_t depth;
    bool has_given_up;
} Interpreter;

static FxScalar scalar_of(Interpreter *run, uint32_t at, bool on_host);
static FxColumnWords column_of(Interpreter *run, uint32_t at);

static uint32_t operand_of(const Interpreter *run, uint32_t at, uint32_t nth) {
    return run->walk->visits.items[at].operands[nth];
}

static bool is_live(const Interpreter *run, uint32_t at, uint32_t result) {
    return run->walk->visits.items[at].results[result];
}

static FxScalar from_device(FxType type, uint32_t word) {
    float real;
    memcpy(&real, &word, sizeof real);
    return type == FX_FLOAT ? fx_float(real) : fx_word(word);
}

static uint32_t word_of(Interpreter *run, uint32_t at, uint32_t nth) {
    const uint32_t operand = operand_of(run, at, nth);
    const FxScalar value = scalar_of(run, operand, false);
    const FxType type = fx_visited(run->walk, operand)->type;
    return type == FX_FLOAT && !isfinite(value.real) ? 0 : fx_scalar_to_device(type, value);
}

static uint32_t count_of(Interpreter *run, uint32_t at, uint32_t nth) {
    const int32_t count = (int32_t)word_of(run, at, nth);
    return count < 0 ? 0 : (uint32_t)count;
}

static bool is_current(const Interpreter *run, const Memo *memo) {
    for (uint32_t i = 0; i < memo->free_count; i++)
        if (run->changed_at[memo->free[i]] > memo->made_at)
            return false;
    return memo->made_at;
}

/* False once the work is given up. Whoever gets true lowers `depth` again. */
static bool descend(Interpreter *run) {
    run->has_given_up |= run->depth >= DEEPEST;
    run->depth += !run->has_given_up;
    return !run->has_given_up;
}

static bool spend(Interpreter *run) {
    run->has_given_up |= ++run->steps > MOST_MILLION_STEPS * UINT64_C(1000000);
    return !run->has_given_up;
}

/* Notes that the members which a visit binds have new values. */
static bool rebind(Interpreter *run, uint32_t at) {
    run->changed_at[fx_visited(run->walk, at)->variable] = ++run->clock;
    return spend(run);
}

static void run_loop(Interpreter *run, uint32_t at, bool on_host) {
    const uint32_t count = fx_visited(run->walk, at)->results;
    FxScalar *carries = run->memos[at].members + 1;
    FxScalar *nexts = carries + count;
    int64_t range[3];
    for (uint32_t i = 0; i < 3; i++)
        range[i] = (int32_t)scalar_of(run, operand_of(run, at, i), on_host).word;
    for (uint32_t k = 0; k < count; k++)
        if (is_live(run, at, k))
            carries[k] = scalar_of(run, operand_of(run, at, FX_LOOP_HEAD + k), on_host);
    bool stops = false;
    for (int64_t i = range[0]; i < range[1] && !stops; i += range[2] < 1 ? 1 : range[2]) {
        run->memos[at].members[0] = fx_word((uint32_t)i);
        stops = !rebind(run, at) || scalar_of(run, operand_of(run, at, 3), on_host).word;
        for (uint32_t k = 0; k < count; k++)
            if (is_live(run, at, k))
                nexts[k] = scalar_of(run, operand_of(run, at, FX_LOOP_HEAD + count + k), on_host);
        memcpy(carries, nexts, count * sizeof *nexts);
    }
}

/* The operand of a branch that is one of its results. */
static uint32_t arm_taken(Interpreter *run, uint32_t branch, uint32_t result, bool on_host) {
    const bool holds = scalar_of(run, operand_of(run, branch, 0), on_host).word;
    return operand_of(run, branch,
                      FX_IF_HEAD + result + (holds ? 0 : fx_visited(run->walk, branch)->results));
}

static FxScalar pick_scalar(Interpreter *run, uint32_t source, uint32_t result, bool on_host) {
    if (fx_visited(run->walk, source)->kind == FX_NODE_IF)
        return scalar_of(run, arm_taken(run, source, result, on_host), on_host);
    Memo *loop = &run->memos[source];
    if (!is_current(run, loop)) {
        run_loop(run, source, on_host);
        loop->made_at = run->clock;
    }
    return loop->members[1 + result];
}

static FxScalar apply(Interpreter *run, uint32_t at, bool on_host) {
    const FxNode *node = fx_visited(run->walk, at);
    FxScalar given[3] = {{0}};
    for (uint32_t i = 0; i < node->operand_count && i < FX_COUNT_OF(given); i++)
        given[i] = scalar_of(run, operand_of(run, at, i), on_host);
    const FxScalar value = fx_op_evaluate((FxOp)node->number, given[0], given[1], given[2]);
    if (on_host || node->type != FX_FLOAT)
        return value;
    const float rounded = (float)value.real;
    return fx_float(fabsf(rounded) < FLT_MIN ? copysignf(0, rounded) : rounded);
}

static FxScalar load(Interpreter *run, uint32_t at, bool on_host) {
    const uint32_t source = operand_of(run, at, 0);
    const uint32_t index = scalar_of(run, operand_of(run, at, 1), on_host).word;
    const FxNode *table = fx_visited(run->walk, source);
    if (table->kind == FX_NODE_TABLE)
        return index < table->operand_count
                   ? scalar_of(run, operand_of(run, source, index), on_host)
                   : fx_word(0);
    const FxColumnWords column = column_of(run, source);
    return from_device(table->type, index < column.length ? column.words[index] : 0);
}

static FxScalar compute(Interpreter *run, uint32_t at, bool on_host) {
    const FxNode *node = fx_visited(run->walk, at);
    switch (node->kind) {
    case FX_NODE_BOUND:
        return run->memos[run->walk->visits.items[at].binder].members[node->number];
    case FX_NODE_OP:
        return apply(run, at, on_host);
    case FX_NODE_BY_RATE:
        return scalar_of(run, operand_of(run, at, !on_host), on_host);
    case FX_NODE_CANONICAL:
        return from_device(FX_FLOAT, word_of(run, at, 0));
    case FX_NODE_LOAD:
        return load(run, at, on_host);
    case FX_NODE_PICK:
        return pick_scalar(run, operand_of(run, at, 0), node->number, on_host);
    case FX_NODE_ASK:
    case FX_NODE_COUNT:
        return scalar_of(run, operand_of(run, at, 0), on_host);
    default:
        return node->value;
    }
}

/* `on_host` says who asks. A kernel gets a host's value as a uniform. */
static FxScalar scalar_of(Interpreter *run, uint32_t at, bool on_host) {
    Memo *memo = &run->memos[at];
    const FxNode *node = fx_visited(run->walk, at);
    if (!is_current(run, memo) && spend(run) && descend(run)) {
        memo->value = node->is_known ? node->value : compute(run, at, on_host || memo->is_on_host);
        memo->made_at = run->clock;
        run->depth--;
    }
    return memo->is_on_host && !on_host
               ? from_device(node->type, fx_scalar_to_device(node->type, memo->value))
               : memo->value;
}

/* Makes one of a visit's results. It is empty if it would be too long. */
static uint32_t *new_column(Interpreter *run, uint32_t at, uint32_t result, uint64_t length) {
    run->has_given_up |= length > LONGEST_COLUMN;
    length = run->has_given_up ? 0 : length;
    uint32_t *words = FX_NEW(run->walk->arena, uint32_t, length + 1);
    run->memos[at].columns[result] = (FxColumnWords){words, (uint32_t)length};
    return words;
}

static uint32_t *writable(const Interpreter *run, uint32_t at, uint32_t result) {
    return (uint32_t *)run->memos[at].columns[result].words;
}

static void run_map(Interpreter *run, uint32_t at) {
    const FxNode *node = fx_visited(run->walk, at);
    uint32_t extent[3] = {1, 1, 1};
    uint64_t length = 1;
    for (uint32_t axis = 0; axis < node->number && axis < 3; axis++) {
        extent[axis] = count_of(run, at, axis);
        length = (length > LONGEST_COLUMN ? LONGEST_COLUMN + 1 : length) * extent[axis];
    }
    for (uint32_t k = 0; k < node->results; k++)
        if (is_live(run, at, k))
            new_column(run, at, k, length);
    FxScalar *members = run->memos[at].members;
    for (uint32_t i = 0; i < length && rebind(run, at); i++) {
        members[0] = fx_word(i % extent[0]);
        members[1] = fx_word(i / extent[0] % extent[1]);
        members[2] = fx_word(i / extent[0] / extent[1]);
        for (uint32_t k = 0; k < node->results; k++)
            if (is_live(run, at, k))
                writable(run, at, k)[i] = word_of(run, at, FX_MAP_HEAD + k);
    }
}

static void scatter_entry(Interpreter *run, uint32_t at, uint32_t first) {
    const FxNode *node = fx_visited(run->walk, at);
    const uint32_t index = word_of(run, at, first);
    for (uint32_t k = 0; k < node->results; k++)
        if (is_live(run, at, k) && index < run->memos[at].columns[k].length) {
            uint32_t *word = &writable(run, at, k)[index];
            const FxScalar given = fx_word(word_of(run, at, first + 1 + k));
            *word = fx_op_evaluate((FxOp)node->number, fx_word(*word), given, fx_word(0)).word;
        }
}

static void run_scatter(Interpreter *run, uint32_t at) {
    const FxNode *node = fx_visited(run->walk, at);
    for (uint32_t k = 0; k < node->results; k++) {
        uint32_t *words = new_column(run, at, k, is_live(run, at, k) ? count_of(run, at, 0) : 0);
        for (uint32_t i = 0; i < run->memos[at].columns[k].length; i++)
            words[i] = word_of(run, at, 1);
    }
    const uint32_t items = count_of(run, at, 2);
    for (uint32_t i = 0; i < items && rebind(run, at); i++) {
        run->memos[at].members[0] = fx_word(i);
        for (uint32_t first = FX_SCATTER_HEAD; first < node->operand_count;
             first += 1 + node->results)
            scatter_entry(run, at, first);
    }
}

typedef struct {
    uint64_t key;
    uint32_t index;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* As FX_PASS_SORT. */
static void run_sort(Interpreter *run, uint32_t at) {
    const FxNode *node = fx_visited(run->walk, at);
    const bool has_keys = node->kind == FX_NODE_BINS;
    const FxColumnWords keys = column_of(run, operand_of(run, at, 0));
    const FxColumnWords ties = !has_keys                 ? keys
                               : node->operand_count > 2 ? column_of(run, operand_of(run, at, 2))
                                                         : (FxColumnWords){0};
    const uint32_t bins = has_keys ? count_of(run, at, 1) : 1;
    uint32_t *order = new_column(run, at, 0, keys.length);
    uint32_t *starts = has_keys ? new_column(run, at, 1, (uint64_t)bins + 1) : NULL;
    if (run->has_given_up)
        return;
    const uint32_t mask = (uint32_t)((UINT64_C(1) << node->number) - 1);
    Ranked *ranked = FX_NEW(run->walk->arena, Ranked, keys.length + 1);
    for (uint32_t i = 0; i < keys.length; i++) {
        const uint32_t bin = !has_keys ? 0 : keys.words[i] < bins ? keys.words[i] : bins;
        const uint32_t tie = bin < bins && i < ties.length ? ties.words[i] & mask : 0;
        ranked[i] = (Ranked){fx_pair(bin, tie), i};
        if (starts && bin < bins)
            starts[bin + 1]++;
    }
    qsort(ranked, keys.length, sizeof *ranked, compare_ranked);
    for (uint32_t i = 0; i < keys.length; i++)
        order[i] = ranked[i].index;
    for (uint32_t bin = 0; starts && bin < bins; bin++)
        starts[bin + 1] += starts[bin];
}

static void run_scan(Interpreter *run, uint32_t at) {
    const FxColumnWords source = column_of(run, operand_of(run, at, 0));
    uint32_t *sums = new_column(run, at, 0, (uint64_t)source.length + 1);
    for (uint32_t i = 0; i < source.length && spend(run); i++)
        sums[i + 1] = sums[i] + source.words[i];
}

static void join_result(Interpreter *run, uint32_t at, uint32_t result) {
    const FxNode *node = fx_visited(run->walk, at);
    uint64_t length = 0;
    for (uint32_t i = result; i < node->operand_count; i += node->results)
        length += column_of(run, operand_of(run, at, i)).length;
    uint32_t *words = new_column(run, at, result, length);
    for (uint32_t i = result; i < node->operand_count; i += node->results) {
        const FxColumnWords part = column_of(run, operand_of(run, at, i));
        for (uint32_t k = 0; k < part.length && spend(run); k++)
            *words++ = part.words[k];
    }
}

static void run_repeat(Interpreter *run, uint32_t at) {
    const FxNode *node = fx_visited(run->walk, at);
    FxColumnWords *carries = run->memos[at].columns;
    FxColumnWords *nexts = carries + node->results;
    for (uint32_t k = 0; k < node->results; k++)
        if (is_live(run, at, k))
            carries[k] = column_of(run, operand_of(run, at, FX_REPEAT_HEAD + k));
    const FxColumnWords *stop = &carries[node->number];
    const uint32_t limit = count_of(run, at, 0);
    for (uint32_t i = 0; i < limit && !(stop->length && *stop->words) && rebind(run, at); i++) {
        for (uint32_t k = 0; k < node->results; k++)
            if (is_live(run, at, k))
                nexts[k] = column_of(run, operand_of(run, at, FX_REPEAT_HEAD + node->results + k));
        memcpy(carries, nexts, node->results * sizeof *nexts);
    }
}

static void make_columns(Interpreter *run, uint32_t at) {
    const FxNode *node = fx_visited(run->walk, at);
    switch (node->kind) {
    case FX_NODE_ASSET: {
        const FxBytes bytes = run->walk->graph->assets.items[node->number].words;
        *run->memos[at].columns = (FxColumnWords){bytes.data, (uint32_t)(bytes.size / 4)};
        break;
    }
    case FX_NODE_TABLE: {
        uint32_t *words = new_column(run, at, 0, node->operand_count);
        for (uint32_t i = 0; i < run->memos[at].columns->length; i++)
            words[i] = word_of(run, at, i);
        break;
    }
    case FX_NODE_MAP:
        run_map(run, at);
        break;
    case FX_NODE_SCATTER:
        run_scatter(run, at);
        break;
    case FX_NODE_SCAN:
        run_scan(run, at);
        break;
    case FX_NODE_JOIN:
        for (uint32_t k = 0; k < node->results; k++)
            if (is_live(run, at, k))
                join_result(run, at, k);
        break;
    case FX_NODE_REPEAT:
        run_repeat(run, at);
        break;
    default:
        run_sort(run, at);
    }
}

static FxColumnWords column_of(Interpreter *run, uint32_t at) {
    const FxNode *node = fx_visited(run->walk, at);
    if (node->kind == FX_NODE_BOUND)
        return run->memos[run->walk->visits.items[at].binder].columns[node->number];
    const uint32_t result = node->kind == FX_NODE_PICK ? node->number : 0;
    const uint32_t source = node->kind == FX_NODE_PICK ? operand_of(run, at, 0) : at;
    if (fx_visited(run->walk, source)->kind == FX_NODE_IF)
        return column_of(run, arm_taken(run, source, result, true));
    Memo *memo = &run->memos[source];
    if (!is_current(run, memo) && descend(run)) {
        make_columns(run, source);
        memo->made_at = run->clock;
        run->depth--;
    }
    return memo->columns[result];
}

bool fx_walk_is_constant(const FxWalk *walk) {
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxNode *node = fx_visited(walk, at);
        const bool is_unbound =
            node->kind == FX_NODE_BOUND && walk->visits.items[at].binder == FX_NONE;
        const bool is_played = node->kind == FX_NODE_INPUT || node->kind == FX_NODE_DECODE ||
                               node->kind >= FX_NODE_STATE || fx_node_carries_over(node);
        if (is_unbound || is_played)
            return false;
    }
    return true;
}

FxStatus fx_interpret_columns(const FxWalk *walk, FxColumnWords *columns, FxError *error) {
    Interpreter run = {.walk = walk,
                       .memos = FX_NEW(walk->arena, Memo, walk->visits.count),
                       .changed_at = FX_NEW(walk->arena, uint64_t, walk->graph->variables.count),
                       .clock = 1};
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxRef ref = walk->visits.items[at].ref;
        const FxNode *node = fx_node(walk->graph, ref);
        Memo *memo = &run.memos[at];
        memo->free = fx_graph_free(walk->graph, ref, &memo->free_count);
        memo->is_on_host = fx_graph_on_host(walk->graph, ref);
        if (fx_node_binds(node))
            memo->members = FX_NEW(walk->arena, FxScalar, 3 + 2 * node->results);
        if (fx_node_makes_columns(node))
            memo->columns = FX_NEW(walk->arena, FxColumnWords, 1 + 2 * node->results);
    }
    for (uint32_t i = 0; i < walk->roots.count; i++)
        columns[i] = column_of(&run, walk->roots.items[i]);
    return run.has_given_up
               ? FX_FAIL(error, FX_BAD_INPUT, "it takes too long to work out at compile time")
               : FX_OK;
}
