/* The rules of graph.h, checked on all that the outputs reach. */
#include "compiler/ir/graph/walk.h"
#include "compiler/ir/lower/lower.h"

static bool is_scalar(const FxNode *node, FxType type) {
    return !node->is_column && node->type != FX_VOID && (type == FX_ANY || node->type == type);
}

static bool is_storable(const FxNode *node) {
    return node->type == FX_WORD || node->type == FX_FLOAT;
}

/* Whether `count` operands from `first` on are there, and are scalars of a type. */
static bool are_scalars(const FxGraph *graph, const FxNode *node, uint32_t first, uint32_t count,
                        FxType type) {
    for (uint32_t i = first; i < first + count; i++)
        if (i >= node->operand_count || !is_scalar(fx_operand(graph, node, i), type))
            return false;
    return true;
}

static bool is_word_column(const FxGraph *graph, const FxNode *node, uint32_t at) {
    return at < node->operand_count && fx_operand(graph, node, at)->is_column &&
           fx_operand(graph, node, at)->type == FX_WORD;
}

/* Whether two lists that match, type for type, come between a head and a tail of operands. */
static bool has_two_lists(const FxGraph *graph, const FxNode *node, uint32_t head, uint32_t tail) {
    if (node->operand_count != head + 2 * node->results + tail)
        return false;
    for (uint32_t k = 0; k < node->results; k++) {
        const FxNode *a = fx_operand(graph, node, head + k);
        const FxNode *b = fx_operand(graph, node, head + node->results + k);
        if (a->type == FX_VOID || a->type != b->type || a->is_column != b->is_column)
            return false;
        if (node->kind != FX_NODE_IF && a->is_column == (node->kind == FX_NODE_LOOP))
            return false;
    }
    return true;
}

static bool is_valid_op(const FxGraph *graph, const FxNode *node) {
    if (node->number >= FX_OP_COUNT || node->operand_count != fx_ops[node->number].arity)
        return false;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const FxType type = fx_ops[node->number].operands[i];
        if (!are_scalars(graph, node, i, 1, type == FX_ANY ? node->type : type))
            return false;
    }
    return true;
}

static bool is_valid_map(const FxGraph *graph, const FxNode *node) {
    if (node->number < 1 || node->number > 3 ||
        node->operand_count != FX_MAP_HEAD + node->results ||
        !are_scalars(graph, node, 0, FX_MAP_HEAD, FX_WORD))
        return false;
    for (uint32_t i = FX_MAP_HEAD; i < node->operand_count; i++)
        if (fx_operand(graph, node, i)->is_column || !is_storable(fx_operand(graph, node, i)))
            return false;
    return true;
}

static bool is_valid_scatter(const FxGraph *graph, const FxNode *node) {
    const uint32_t op = node->number;
    return node->operand_count >= FX_SCATTER_HEAD &&
           (node->operand_count - FX_SCATTER_HEAD) % (node->results + 1) == 0 &&
           are_scalars(graph, node, 0, node->operand_count, FX_WORD) &&
           fx_operand(graph, node, 1)->kind == FX_NODE_CONSTANT &&
           (op == FX_OP_ADD || (op >= FX_OP_SMIN && op <= FX_OP_UMAX));
}

static bool is_valid_join(const FxGraph *graph, const FxNode *node) {
    if (!node->results || node->operand_count % node->results)
        return false;
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (!fx_operand(graph, node, i)->is_column ||
            fx_operand(graph, node, i)->type != fx_operand(graph, node, i % node->results)->type)
            return false;
    return true;
}

static bool is_of_kind(const FxGraph *graph, const FxNode *node, uint32_t at, FxNodeKind kind) {
    return at < node->operand_count && fx_operand(graph, node, at)->kind == kind;
}

static bool is_valid_array(const FxGraph *graph, const FxNode *node) {
    const uint32_t count = node->operand_count;
    switch (node->kind) {
    case FX_NODE_TABLE:
        return are_scalars(graph, node, 0, count, node->type);
    case FX_NODE_ASSET:
        return node->number < graph->assets.count && is_storable(node);
    case FX_NODE_MAP:
        return is_valid_map(graph, node);
    case FX_NODE_SCATTER:
        return is_valid_scatter(graph, node);
    case FX_NODE_SORT:
    case FX_NODE_SCAN:
        return count == 1 && is_word_column(graph, node, 0) && node->number <= 32;
    case FX_NODE_DECODE:
        return count == 3 && is_word_column(graph, node, 0) &&
               are_scalars(graph, node, 1, 1, FX_WORD) && is_of_kind(graph, node, 2, FX_NODE_ASSET);
    case FX_NODE_BINS:
        return is_word_column(graph, node, 0) && are_scalars(graph, node, 1, 1, FX_WORD) &&
               (count == 2 || (count == 3 && is_word_column(graph, node, 2))) && node->number <= 32;
    case FX_NODE_JOIN:
        return is_valid_join(graph, node);
    case FX_NODE_REPEAT:
        if (fx_node_carries_over(node))
            return has_two_lists(graph, node, FX_REPEAT_HEAD, 0) &&
                   are_scalars(graph, node, 0, 1, FX_BOOL);
        return has_two_lists(graph, node, FX_REPEAT_HEAD, 0) &&
               are_scalars(graph, node, 0, 1, FX_WORD) && node->number < node->results &&
               is_word_column(graph, node, FX_REPEAT_HEAD + node->number);
    case FX_NODE_STATE:
        return has_two_lists(graph, node, 0, 0) && !node->free;
    case FX_NODE_HISTORY:
        return has_two_lists(graph, node, 0, 1) && !node->free &&
               is_of_kind(graph, node, count - 1, FX_NODE_STATE);
    case FX_NODE_FOLLOW:
        return is_of_kind(graph, node, 0, FX_NODE_STATE) &&
               node->number < fx_operand(graph, node, 0)->results;
    default:
        return count == 2 && fx_node_is_state(fx_operand(graph, node, 0)) &&
               are_scalars(graph, node, 1, 1, FX_WORD);
    }
}

static bool is_valid(const FxGraph *graph, const FxNode *node) {
    const uint32_t count = node->operand_count;
    switch (node->kind) {
    case FX_NODE_CONSTANT:
    case FX_NODE_SLOT:
    case FX_NODE_SIZE:
    case FX_NODE_BOUND:
        return node->type != FX_VOID;
    case FX_NODE_INPUT:
        return node->number < graph->inputs.count && node->type == FX_FLOAT &&
               node->rate == graph->inputs.items[node->number].rate;
    case FX_NODE_OP:
        return is_valid_op(graph, node);
    case FX_NODE_BY_RATE:
        return count == 2 && are_scalars(graph, node, 0, 2, node->type);
    case FX_NODE_ASK:
    case FX_NODE_DICTIONARY:
    case FX_NODE_LOOKUP:
    case FX_NODE_SHIFT:
        return false;
    case FX_NODE_CANONICAL:
        return count == 1 && are_scalars(graph, node, 0, 1, FX_FLOAT);
    case FX_NODE_COUNT:
        return count == 2 && are_scalars(graph, node, 0, 1, FX_ANY) &&
               (are_scalars(graph, node, 1, 1, FX_BOOL) ||
                are_scalars(graph, node, 1, 1, FX_WORD)) &&
               node->number < graph->counters.count;
    case FX_NODE_LOAD:
        return are_scalars(graph, node, 1, 1, FX_WORD) && fx_operand(graph, node, 0)->is_column;
    case FX_NODE_PICK:
        return count == 1 && node->number < fx_operand(graph, node, 0)->results &&
               !fx_node_is_state(fx_operand(graph, node, 0));
    case FX_NODE_IF:
        return has_two_lists(graph, node, FX_IF_HEAD, 0) && are_scalars(graph, node, 0, 1, FX_BOOL);
    case FX_NODE_LOOP:
        return has_two_lists(graph, node, FX_LOOP_HEAD, 0) &&
               are_scalars(graph, node, 0, 3, FX_WORD) && are_scalars(graph, node, 3, 1, FX_BOOL);
    default:
        return is_valid_array(graph, node);
    }
}

/* Whether a member exists, with the type that its binder gives it. */
static bool fits_binder(const FxGraph *graph, const FxNode *member, const FxNode *binder) {
    uint32_t first = FX_REPEAT_HEAD;
    uint32_t carry = member->number;
    if (binder->kind == FX_NODE_MAP || binder->kind == FX_NODE_SCATTER)
        return member->type == FX_WORD && member->number < 3;
    if (binder->kind != FX_NODE_REPEAT) {
        if (member->number == 0)
            return member->type == FX_WORD;
        first = binder->kind == FX_NODE_LOOP ? FX_LOOP_HEAD : 0;
        carry--;
    }
    return carry < binder->results && first + carry < binder->operand_count &&
           fx_operand(graph, binder, first + carry)->type == member->type;
}

static const char *fault_of(const FxWalk *walk, uint32_t at, FxMap *bound) {
    const FxNode *node = fx_visited(walk, at);
    const uint32_t binder = walk->visits.items[at].binder;
    if (!is_valid(walk->graph, node))
        return "has operands or fields that do not fit it";
    if (node->kind == FX_NODE_BOUND && binder == FX_NONE)
        return "has a variable that nothing binds";
    if (node->kind == FX_NODE_BOUND && !fits_binder(walk->graph, node, fx_visited(walk, binder)))
        return "does not fit what binds it";
    if (!fx_node_binds(node))
        return NULL;
    if (fx_map_get(bound, node->variable) != FX_NONE)
        return "binds a variable that another node binds";
    fx_map_set(walk->arena, bound, node->variable, at);
    return NULL;
}

static FxStatus check_walk(const FxWalk *walk, FxError *error) {
    FxMap bound = {0};
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const char *fault = fault_of(walk, at, &bound);
        if (fault)
            return FX_FAIL(error, FX_BAD_INPUT, "invalid graph: node %u (%s) %s",
                           walk->visits.items[at].ref,
                           fx_node_kind_name(fx_visited(walk, at)->kind), fault);
    }
    for (uint32_t i = 0; i < walk->roots.count; i++) {
        const FxNode *root = fx_visited(walk, walk->roots.items[i]);
        if (root->free || root->type == FX_VOID)
            return FX_FAIL(error, FX_BAD_INPUT,
                           "invalid graph: an output has a free variable, or no value");
    }
    return FX_OK;
}

FxStatus fx_graph_verify(const FxGraph *graph, FxError *error) {
    FxArena arena = {.exhausted = graph->arena->exhausted};
    const FxWords roots = fx_output_roots(graph, &arena, false);
    FxWalk walk = {.graph = graph, .arena = &arena};
    fx_walk(&walk, roots.items, roots.count);
    const FxStatus status = check_walk(&walk, error);
    fx_arena_free(&arena);
    return status;
}
