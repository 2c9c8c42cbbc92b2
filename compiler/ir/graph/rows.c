/* The rows' graphs are walked side by side. A tuple is one node from each, at the same place. */
#include "compiler/ir/graph/rows.h"

#include "compiler/ir/graph/extents.h"

#include <string.h>

typedef struct {
    const FxRef *refs;
    const uint32_t *operands; /* tuples, once they have been listed */
    FxRef rolled;             /* 0 until it is done */
} Tuple;

typedef struct {
    FxGraph *graph;
    FxArena *arena;
    const FxRows *rows;
    FX_LIST(Tuple) tuples;
    FxMap tuple_by_hash;
    FxMap variables;   /* from each that the first row binds to the one that stands for all */
    FxMap equal_pairs; /* 1 for two nodes that differ only in their sites, and 0 for others */
    FxRef *scratch;    /* has room for a tuple */
} Roller;

static const FxNode *node_in(const Roller *roller, const FxRef *refs, uint32_t row) {
    return fx_node(roller->graph, refs[row]);
}

/* Of the nodes in `scratch`. */
static uint32_t find_tuple(Roller *roller) {
    const size_t size = roller->rows->count * sizeof(FxRef);
    uint64_t key = fx_hash(roller->scratch, size).low;
    for (uint32_t found; (found = fx_map_get(&roller->tuple_by_hash, key)) < roller->tuples.count;
         key++)
        if (!memcmp(roller->tuples.items[found].refs, roller->scratch, size))
            return found;
    fx_map_set(roller->arena, &roller->tuple_by_hash, key, roller->tuples.count);
    const Tuple tuple = {.refs = fx_arena_copy(roller->arena, roller->scratch, size, 1)};
    FX_PUSH(roller->arena, roller->tuples, tuple);
    return roller->tuples.count - 1;
}

static bool have_one_head(const FxNode *a, const FxNode *b) {
    return a->free && a->free == b->free && a->kind == b->kind && a->number == b->number &&
           a->variable == b->variable && a->operand_count == b->operand_count;
}

/* A signal is a node of its own for each place that names it, and so is all that follows from it.
 */
static bool are_equal(Roller *roller, FxRef first, FxRef second) {
    FxWords stack = {0};
    FX_PUSH(roller->arena, stack, first);
    FX_PUSH(roller->arena, stack, second);
    while (stack.count) {
        const FxRef *pair = stack.items + stack.count - 2;
        const uint64_t key = fx_pair(pair[0], pair[1]);
        const FxNode *a = fx_node(roller->graph, pair[0]);
        const FxNode *b = fx_node(roller->graph, pair[1]);
        uint32_t verdict = pair[0] == pair[1] || have_one_head(a, b);
        for (uint32_t i = 0; verdict == 1 && pair[0] != pair[1] && i < a->operand_count; i++) {
            verdict = fx_map_get(&roller->equal_pairs, fx_pair(a->operands[i], b->operands[i]));
            if (verdict == FX_NONE) {
                FX_PUSH(roller->arena, stack, a->operands[i]);
                FX_PUSH(roller->arena, stack, b->operands[i]);
            }
        }
        if (verdict != FX_NONE) {
            fx_map_set(roller->arena, &roller->equal_pairs, key, verdict);
            stack.count -= 2;
        }
    }
    return fx_map_get(&roller->equal_pairs, fx_pair(first, second));
}

static bool are_all_equal(Roller *roller, const FxRef *refs) {
    for (uint32_t row = 1; row < roller->rows->count; row++)
        if (refs[row] != refs[0] && !are_equal(roller, refs[0], refs[row]))
            return false;
    return true;
}

static FxRef add_table(FxGraph *graph, const FxRef *entries, uint32_t count) {
    return fx_graph_add(
        graph, (FxNode){.kind = FX_NODE_TABLE, .operands = entries, .operand_count = count});
}

/* The row's own, of a host value for each. */
static FxRef roll_values(Roller *roller, const FxRef *refs) {
    FxGraph *graph = roller->graph;
    const FxRows *rows = roller->rows;
    if (are_all_equal(roller, refs))
        return refs[0];
    if (node_in(roller, refs, 0)->type != FX_BOOL)
        return fx_graph_load(graph, add_table(graph, refs, rows->count), rows->row);
    const FxRef zero = fx_graph_word(graph, 0);
    FxRef *words = FX_NEW(roller->arena, FxRef, rows->count);
    for (uint32_t row = 0; row < rows->count; row++)
        words[row] = fx_graph_op(graph, FX_OP_SELECT, refs[row], fx_graph_word(graph, 1), zero);
    return fx_graph_op(graph, FX_OP_NE, roll_values(roller, words), zero, 0);
}

static FxRef length_of(FxGraph *graph, FxRef column) {
    return fx_graph_op(graph, FX_OP_SMAX, fx_column_length(graph, &(FxMap){0}, column),
                       fx_graph_word(graph, 0), 0);
}

/* The map that a column is picked from, or null. */
static const FxNode *map_of(const FxGraph *graph, FxRef column) {
    const FxNode *node = fx_node(graph, column);
    const FxNode *source = node->kind == FX_NODE_PICK ? fx_operand(graph, node, 0) : NULL;
    return source && source->kind == FX_NODE_MAP ? source : NULL;
}

/* Whether columns are the same result of maps whose elements are of one type. */
static bool have_one_layout(const FxGraph *graph, const FxWords *columns) {
    const FxNode *first = map_of(graph, columns->items[0]);
    for (uint32_t i = 0; i < columns->count; i++) {
        const FxNode *map = map_of(graph, columns->items[i]);
        if (!map || map->results != first->results ||
            fx_node(graph, columns->items[i])->number != fx_node(graph, columns->items[0])->number)
            return false;
        for (uint32_t at = FX_MAP_HEAD; at < map->operand_count; at++)
            if (fx_operand(graph, map, at)->type != fx_operand(graph, first, at)->type)
                return false;
    }
    return true;
}

/* Tables make a longer table. Maps are joined whole, so that each stays one pass. */
static FxRef join_columns(Roller *roller, const FxWords *columns) {
    FxGraph *graph = roller->graph;
    FxWords operands = {0};
    bool are_tables = true;
    for (uint32_t i = 0; i < columns->count; i++)
        are_tables &= node_in(roller, columns->items, i)->kind == FX_NODE_TABLE;
    const bool is_whole = have_one_layout(graph, columns);
    const uint32_t results = is_whole ? map_of(graph, columns->items[0])->results : 1;
    for (uint32_t i = 0; i < columns->count; i++) {
        const FxNode *column = node_in(roller, columns->items, i);
        for (uint32_t k = 0; k < (are_tables ? column->operand_count : results); k++) {
            const FxRef part = are_tables ? column->operands[k]
                               : is_whole ? fx_graph_pick(graph, column->operands[0], k)
                                          : columns->items[i];
            FX_PUSH(roller->arena, operands, part);
        }
    }
    if (are_tables)
        return add_table(graph, operands.items, operands.count);
    const FxNode join = {.kind = FX_NODE_JOIN,
                         .results = results,
                         .operands = operands.items,
                         .operand_count = operands.count,
                         .label = is_whole ? map_of(graph, columns->items[0])->label : NULL};
    return fx_graph_pick(graph, fx_graph_add(graph, join),
                         is_whole ? node_in(roller, columns->items, 0)->number : 0);
}

/* Whether each row loads its own element of a column as long as its range. */
static bool loads_own_element(const Roller *roller, const FxRef *columns, const FxNode *index) {
    const FxRows *rows = roller->rows;
    if (index->kind != FX_NODE_BOUND || index->variable != rows->within)
        return false;
    for (uint32_t row = 0; row < rows->count; row++) {
        const FxNode *length = fx_node(roller->graph, length_of(roller->graph, columns[row]));
        const FxNode *range = node_in(roller, rows->lengths, row);
        if (!length->is_known || length->has_param || length->value.word != range->value.word)
            return false;
    }
    return true;
}

static FxRef roll_load(Roller *roller, const FxRef *columns, const Tuple *index) {
    FxGraph *graph = roller->graph;
    const uint32_t count = roller->rows->count;
    if (are_all_equal(roller, columns))
        return fx_graph_load(graph, columns[0], index->rolled);
    const bool is_direct = loads_own_element(roller, columns, node_in(roller, index->refs, 0));
    FxWords parts = {0};
    FxMap start_by_column = {0};
    FxRef *starts = FX_NEW(roller->arena, FxRef, count);
    FxRef *lengths = FX_NEW(roller->arena, FxRef, count);
    FxRef end = fx_graph_word(graph, 0);
    for (uint32_t row = 0; row < count; row++) {
        lengths[row] = length_of(graph, columns[row]);
        if (is_direct || fx_map_get(&start_by_column, columns[row]) == FX_NONE) {
            fx_map_set(roller->arena, &start_by_column, columns[row], end);
            FX_PUSH(roller->arena, parts, columns[row]);
            end = fx_graph_op(graph, FX_OP_ADD, end, lengths[row], 0);
        }
        starts[row] = fx_map_get(&start_by_column, columns[row]);
    }
    const FxRef joined = join_columns(roller, &parts);
    if (is_direct)
        return fx_graph_load(graph, joined, roller->rows->index);
    const FxRef row = roller->rows->row;
    const FxRef length = fx_graph_load(graph, add_table(graph, lengths, count), row);
    const FxRef place =
        fx_graph_op(graph, FX_OP_ADD, index->rolled, roll_values(roller, starts), 0);
    const FxRef is_inside = fx_graph_op(graph, FX_OP_ULT, index->rolled, length, 0);
    const FxRef outside = fx_graph_word(graph, UINT32_MAX);
    return fx_graph_load(graph, joined,
                         fx_graph_op(graph, FX_OP_SELECT, is_inside, place, outside));
}

static FxRef index_within_row(Roller *roller) {
    FxGraph *graph = roller->graph;
    const FxRows *rows = roller->rows;
    FxRef *starts = FX_NEW(roller->arena, FxRef, rows->count);
    starts[0] = fx_graph_word(graph, 0);
    for (uint32_t row = 1; row < rows->count; row++)
        starts[row] = fx_graph_op(graph, FX_OP_ADD, starts[row - 1], rows->lengths[row - 1], 0);
    return fx_graph_op(graph, FX_OP_SUB, rows->index, roll_values(roller, starts), 0);
}

/* 0 unless the walk stops at it. */
static FxRef roll_leaf(Roller *roller, const FxRef *refs) {
    const FxNode *first = node_in(roller, refs, 0);
    if (first->is_column)
        return refs[0];
    if (fx_graph_on_host(roller->graph, refs[0]))
        return roll_values(roller, refs);
    if (first->kind != FX_NODE_BOUND)
        return 0;
    if (first->variable == roller->rows->within)
        return index_within_row(roller);
    const FxVariable own = fx_map_get(&roller->variables, first->variable);
    return own == FX_NONE ? refs[0]
                          : fx_graph_member(roller->graph, own, first->number, first->type);
}

static void list_operands(Roller *roller, uint32_t at, FxWords *stack) {
    const FxRef *refs = roller->tuples.items[at].refs;
    const FxNode *first = node_in(roller, refs, 0);
    if (fx_node_binds(first))
        fx_map_set(roller->arena, &roller->variables, first->variable,
                   fx_graph_variable(roller->graph, FX_VARIABLE_LOOP));
    uint32_t *operands = FX_NEW(roller->arena, uint32_t, first->operand_count);
    for (uint32_t i = first->operand_count; i-- > 0;) {
        for (uint32_t row = 0; row < roller->rows->count; row++)
            roller->scratch[row] = node_in(roller, refs, row)->operands[i];
        operands[i] = find_tuple(roller);
        FX_PUSH(roller->arena, *stack, operands[i]);
    }
    roller->tuples.items[at].operands = operands;
}

static FxRef roll_node(Roller *roller, const Tuple *tuple) {
    const Tuple *tuples = roller->tuples.items;
    FxNode node = *node_in(roller, tuple->refs, 0);
    if (node.kind == FX_NODE_LOAD)
        return roll_load(roller, tuples[tuple->operands[0]].refs, &tuples[tuple->operands[1]]);
    FxRef *operands = FX_NEW(roller->arena, FxRef, node.operand_count);
    for (uint32_t i = 0; i < node.operand_count; i++)
        operands[i] = tuples[tuple->operands[i]].rolled;
    node.operands = operands;
    if (fx_node_binds(&node))
        node.variable = fx_map_get(&roller->variables, node.variable);
    return fx_graph_add(roller->graph, node);
}

static FxRef roll_tuple(Roller *roller, uint32_t root) {
    FxWords stack = {0};
    FX_PUSH(roller->arena, stack, root);
    while (stack.count) {
        const uint32_t at = stack.items[stack.count - 1];
        Tuple *tuple = &roller->tuples.items[at];
        if (!tuple->rolled)
            tuple->rolled =
                tuple->operands ? roll_node(roller, tuple) : roll_leaf(roller, tuple->refs);
        if (tuple->rolled)
            stack.count--;
        else
            list_operands(roller, at, &stack);
    }
    return roller->tuples.items[root].rolled;
}

const FxRef *fx_roll(FxGraph *graph, FxArena *scratch, const FxRows *rows) {
    Roller roller = {graph, scratch, rows, .scratch = FX_NEW(scratch, FxRef, rows->count)};
    FxRef *rolled = FX_NEW(scratch, FxRef, rows->items[0].count);
    for (uint32_t i = 0; i < rows->items[0].count; i++) {
        for (uint32_t row = 0; row < rows->count; row++)
            roller.scratch[row] = rows->items[row].items[i];
        rolled[i] = roll_tuple(&roller, find_tuple(&roller));
    }
    return rolled;
}
