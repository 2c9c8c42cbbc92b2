/* Columns that are only there while a condition holds. Otherwise they are empty, and a load from
 * them gives zero. There are two kinds: those that are stored only to be carried over, and those
 * whose elements would all be zero without the condition, which the fixed inputs decide. */
#include "compiler/ir/lower/lowering.h"

/* How a column is used. */
typedef struct {
    uint32_t loads; /* which do not mind its length */
    uint32_t others;
    FxRef keeps; /* the condition of one of the others that carries it over, or 0 */
} Uses;

typedef struct {
    FxLowering *lowering;
    Uses *uses; /* of each visit */
    FxMap visit_by_result;
} Finder;

static bool is_zero(const FxNode *node) {
    return node->kind == FX_NODE_CONSTANT && !node->value.raw;
}

/* The columns that a carry-over only shows are used as their results are. */
static void note_carry_over(Finder *finder, const FxVisit *visit, const FxNode *node) {
    for (uint32_t k = 0; k < node->results; k++) {
        const uint32_t next = visit->operands[FX_REPEAT_HEAD + node->results + k];
        const uint32_t pick = fx_map_get(&finder->visit_by_result, fx_pair(visit->ref, k));
        if (next == FX_NONE)
            continue;
        const Uses more = pick == FX_NONE ? (Uses){0, 1, node->operands[0]} : finder->uses[pick];
        Uses *uses = &finder->uses[next];
        *uses = (Uses){uses->loads + more.loads, uses->others + more.others,
                       more.keeps ? more.keeps : uses->keeps};
    }
}

static void note_use(Uses *uses, bool is_load) {
    uses->loads += is_load;
    uses->others += !is_load;
}

static void note_operands(Finder *finder, const FxVisit *visit, const FxNode *node) {
    if (fx_node_carries_over(node)) {
        note_carry_over(finder, visit, node);
        return;
    }
    for (uint32_t i = 0; i < visit->operand_count; i++)
        if (visit->operands[i] != FX_NONE)
            note_use(&finder->uses[visit->operands[i]], node->kind == FX_NODE_LOAD);
}

/* `value` as a choice between something and zero. Its condition is FX_NONE if it is no such thing.
 */
static FxConditional as_choice(FxGraph *graph, FxRef value) {
    const FxNode *node = fx_node(graph, value);
    FxRef condition = 0;
    FxRef arms[2] = {0};
    if (is_zero(node))
        return (FxConditional){fx_graph_bool(graph, false), value};
    if (node->kind == FX_NODE_OP && node->number == FX_OP_SELECT) {
        condition = node->operands[0];
        arms[0] = node->operands[1];
        arms[1] = node->operands[2];
    } else if (node->kind == FX_NODE_PICK && fx_operand(graph, node, 0)->kind == FX_NODE_IF) {
        const FxNode *branch = fx_operand(graph, node, 0);
        condition = branch->operands[0];
        for (uint32_t i = 0; i < 2; i++)
            arms[i] = branch->operands[FX_IF_HEAD + i * branch->results + node->number];
    }
    if (condition && fx_node(graph, condition)->rate == FX_RATE_FIXED &&
        !fx_node(graph, condition)->free) {
        if (is_zero(fx_node(graph, arms[1])))
            return (FxConditional){condition, arms[0]};
        if (is_zero(fx_node(graph, arms[0])))
            return (FxConditional){fx_graph_op(graph, FX_OP_NOT, condition, 0, 0), arms[1]};
    }
    return (FxConditional){FX_NONE, value};
}

static void classify_column(Finder *finder, uint32_t at, const FxNode *pick) {
    FxLowering *lowering = finder->lowering;
    const uint64_t key = fx_pair(pick->operands[0], pick->number);
    const FxNode *map = fx_operand(lowering->graph, pick, 0);
    const Uses uses = finder->uses[at];
    fx_map_set(lowering->scratch, &finder->visit_by_result, key, at);
    if (map->kind != FX_NODE_MAP)
        return;
    FxConditional found = {FX_NONE, fx_given_value(lowering->graph, map, pick->number)};
    if (!uses.others)
        found = as_choice(lowering->graph, found.value);
    else if (uses.keeps && uses.others == 1 && !uses.loads)
        found.condition = uses.keeps;
    if (found.condition == FX_NONE)
        return;
    fx_map_set(lowering->scratch, &lowering->conditional_by_result, key,
               lowering->conditionals.count);
    FX_PUSH(lowering->scratch, lowering->conditionals, found);
}

void fx_find_conditional_columns(FxLowering *lowering, const FxWalk *walk) {
    const uint32_t count = walk->visits.count;
    Finder finder = {lowering, .uses = FX_NEW(walk->arena, Uses, count)};
    lowering->conditional_by_result = (FxMap){0};
    /* An output may have empty columns, but state may not. */
    for (uint32_t i = 0; i < walk->roots.count; i++)
        note_use(&finder.uses[walk->roots.items[i]], !lowering->is_in_system);
    for (uint32_t at = count; at-- > 0;) {
        const FxVisit *visit = &walk->visits.items[at];
        const FxNode *node = fx_visited(walk, at);
        if (visit->is_leaf)
            continue;
        if (node->kind == FX_NODE_PICK && node->is_column)
            classify_column(&finder, at, node);
        note_operands(&finder, visit, node);
    }
}

FxConditional fx_conditional(const FxLowering *lowering, FxRef map, uint32_t result) {
    const uint32_t at = fx_map_get(&lowering->conditional_by_result, fx_pair(map, result));
    return at == FX_NONE ? (FxConditional){FX_NONE, 0} : lowering->conditionals.items[at];
}

FxRef fx_conditional_length(FxLowering *lowering, FxRef column, FxRef condition) {
    FxGraph *graph = lowering->graph;
    const FxRef length = fx_column_length(graph, &lowering->binders, column);
    return condition == FX_NONE
               ? length
               : fx_graph_op(graph, FX_OP_SELECT, condition, length, fx_graph_word(graph, 0));
}
