/* The graph's store of nodes, in which equal nodes are one. */
#include "compiler/ir/graph/builder.h"

#include <string.h>

const char *fx_node_kind_name(FxNodeKind kind) {
    static const char *const names[FX_NODE_KIND_COUNT] = {
#define X(NAME, name) #name,
        FX_NODES(X)
#undef X
    };
    return names[kind];
}

FxGraph *fx_graph_new(FxArena *arena) {
    FxGraph *graph = FX_NEW(arena, FxGraph, 1);
    graph->arena = arena;
    graph->tables = FX_NEW(arena, FxGraphTables, 1);
    FX_PUSH(arena, graph->tables->sets, (FxVariableSet){0});
    FX_PUSH(arena, graph->nodes, (FxNode){0});
    FX_PUSH(arena, graph->variables, FX_VARIABLE_SIGNAL);
    FX_PUSH(arena, graph->counters, "floats that were not finite");
    return graph;
}

static uint64_t hash_node(const FxNode *node) {
    uint64_t hash = fx_mix(node->kind, fx_pair(node->number, node->variable));
    hash = fx_mix(hash, fx_pair(node->site, node->results));
    if (!node->operand_count)
        hash = fx_mix(fx_mix(hash, node->type), node->value.raw);
    for (uint32_t i = 0; i < node->operand_count; i++)
        hash = fx_mix(hash, node->operands[i]);
    return hash;
}

static bool are_equal(const FxNode *a, const FxNode *b) {
    if (a->kind != b->kind || a->number != b->number || a->variable != b->variable ||
        a->results != b->results || a->site != b->site || a->operand_count != b->operand_count)
        return false;
    if (a->operand_count)
        return !memcmp(a->operands, b->operands, a->operand_count * sizeof *a->operands);
    return a->type == b->type && a->is_column == b->is_column && a->rate == b->rate &&
           a->value.raw == b->value.raw;
}

/* The list's old copies must stay, since pointers into them last. So it takes far more room at
 * once, which costs nothing until it is used. */
static void make_room(FxGraph *graph) {
    enum {
        LEAP = 16,
        LAST_LEAP = 1600 * 1000
    };
    const uint32_t count = graph->nodes.count;
    if (count < graph->nodes.capacity || count > LAST_LEAP)
        return;
    graph->nodes.capacity = count * LEAP;
    graph->nodes.items = memcpy(FX_NEW(graph->arena, FxNode, graph->nodes.capacity),
                                graph->nodes.items, count * sizeof(FxNode));
}

static FxRef keep(FxGraph *graph, FxNode node) {
    if (node.operand_count) {
        node.operands =
            fx_arena_copy(graph->arena, node.operands, node.operand_count, sizeof *node.operands);
        fx_node_infer(graph, &node);
    }
    node.first_user = node.next_user = 0;
    make_room(graph);
    FX_PUSH(graph->arena, graph->nodes, node);
    return graph->nodes.count - 1;
}

static bool absorbs(FxNode *old, const FxNode *node) {
    if (!are_equal(old, node))
        return false;
    old->label = old->label ? old->label : node->label;
    old->is_written |= node->is_written;
    old->boundary = old->boundary > node->boundary ? old->boundary : node->boundary;
    return true;
}

static FxRef intern_by_hash(FxGraph *graph, const FxNode *node) {
    FxMap *known = &graph->tables->node_by_hash;
    uint64_t key = hash_node(node);
    for (FxRef found; (found = fx_map_get(known, key)) != FX_NONE; key++)
        if (absorbs(&graph->nodes.items[found], node))
            return found;
    const FxRef ref = keep(graph, *node);
    fx_map_set(graph->arena, known, key, ref);
    return ref;
}

/* A node is listed at its newest operand, which is most likely in the processor's cache, as a hash
 * table of millions is not. Only when that list is full does it go in the table. */
static FxRef intern(FxGraph *graph, FxNode node) {
    enum {
        MOST_LISTED = 6
    };
    FxRef newest = 0;
    for (uint32_t i = 0; i < node.operand_count; i++)
        newest = node.operands[i] > newest ? node.operands[i] : newest;
    uint32_t listed = 0;
    for (FxRef user = graph->nodes.items[newest].first_user; user;
         user = graph->nodes.items[user].next_user, listed++)
        if (absorbs(&graph->nodes.items[user], &node))
            return user;
    if (!newest || listed == MOST_LISTED)
        return intern_by_hash(graph, &node);
    const FxRef ref = keep(graph, node);
    graph->nodes.items[ref].next_user = graph->nodes.items[newest].first_user;
    graph->nodes.items[newest].first_user = ref;
    return ref;
}

static FxRef add_plain(FxGraph *graph, FxNodeKind kind, uint32_t number, const FxRef *operands,
                       uint32_t count) {
    const FxNode node = {
        .kind = kind, .number = number, .operands = operands, .operand_count = count};
    return fx_graph_add(graph, node);
}

static const FxRef *with_canonical_values(FxGraph *graph, const FxNode *map) {
    FxRef *operands =
        fx_arena_copy(graph->arena, map->operands, map->operand_count, sizeof *operands);
    for (uint32_t i = FX_MAP_HEAD; i < map->operand_count; i++)
        if (fx_node(graph, operands[i])->type == FX_FLOAT)
            operands[i] = add_plain(graph, FX_NODE_CANONICAL, 0, &operands[i], 1);
    return operands;
}

/* A bit for each operand that says how many elements there are. */
static uint32_t extents_of(FxNodeKind kind) {
    switch (kind) {
    case FX_NODE_MAP:
        return 1 | 2 | 4;
    case FX_NODE_SCATTER:
        return 1 | 4;
    case FX_NODE_BINS:
        return 2;
    default:
        return 0;
    }
}

static const FxRef *with_extents_compiled_in(FxGraph *graph, const FxNode *node) {
    FxRef *operands =
        fx_arena_copy(graph->arena, node->operands, node->operand_count, sizeof *operands);
    for (uint32_t i = 0; i < node->operand_count && extents_of(node->kind) >> i; i++)
        if (extents_of(node->kind) >> i & 1)
            operands[i] = fx_sizes_compiled_in(graph, operands[i]);
    return operands;
}

FxRef fx_graph_add(FxGraph *graph, FxNode node) {
    if (!node.operand_count) {
        fx_node_infer(graph, &node);
        return intern(graph, node);
    }
    if (extents_of(node.kind))
        node.operands = with_extents_compiled_in(graph, &node);
    if (node.kind == FX_NODE_MAP)
        node.operands = with_canonical_values(graph, &node);
    else if (node.kind == FX_NODE_SORT || node.kind == FX_NODE_SCAN || node.kind == FX_NODE_DECODE)
        node.results = 0;
    else if (node.kind == FX_NODE_BINS)
        node.results = 2;
    else if (node.kind == FX_NODE_TAP)
        node.results = 2 * fx_operand(graph, &node, 0)->results;
    const FxRef folded = fx_node_fold(graph, &node);
    return folded ? folded : intern(graph, node);
}

FxRef fx_graph_constant(FxGraph *graph, FxType type, FxScalar value) {
    return fx_graph_add(graph, (FxNode){.kind = FX_NODE_CONSTANT, .type = type, .value = value});
}

FxRef fx_graph_word(FxGraph *graph, uint32_t word) {
    return fx_graph_constant(graph, FX_WORD, fx_word(word));
}

FxRef fx_graph_bool(FxGraph *graph, bool truth) {
    return fx_graph_constant(graph, FX_BOOL, fx_word(truth));
}

FxRef fx_graph_slot(FxGraph *graph, FxType type, FxScalar value, bool is_param) {
    return fx_graph_add(graph, (FxNode){.kind = FX_NODE_SLOT,
                                        .number = graph->tables->slot_count++,
                                        .type = type,
                                        .value = value,
                                        .has_param = is_param});
}

FxRef fx_graph_op(FxGraph *graph, FxOp op, FxRef a, FxRef b, FxRef c) {
    return add_plain(graph, FX_NODE_OP, op, (FxRef[]){a, b, c}, fx_ops[op].arity);
}

FxRef fx_graph_load(FxGraph *graph, FxRef column, FxRef index) {
    return add_plain(graph, FX_NODE_LOAD, 0, (FxRef[]){column, index}, 2);
}

FxRef fx_graph_pick(FxGraph *graph, FxRef node, uint32_t result) {
    return add_plain(graph, FX_NODE_PICK, result, &node, 1);
}

FxRef fx_graph_if(FxGraph *graph, FxRef condition, FxRef then, FxRef otherwise) {
    const FxRef operands[] = {condition, then, otherwise};
    const FxNode node = {
        .kind = FX_NODE_IF, .results = 1, .operands = operands, .operand_count = 3};
    return fx_graph_pick(graph, fx_graph_add(graph, node), 0);
}

FxRef fx_graph_member(FxGraph *graph, FxVariable variable, uint32_t member, FxType type) {
    const FxVariableKind kind = graph->variables.items[variable];
    FxNode node = {.kind = FX_NODE_BOUND,
                   .variable = variable,
                   .number = member,
                   .type = type,
                   .rate = FX_RATE_ELEMENT};
    if (kind == FX_VARIABLE_LOOP)
        node.rate = FX_RATE_CODE;
    else if (kind == FX_VARIABLE_STATE && member == 0)
        node.rate = FX_RATE_TIME;
    else
        node.is_column = kind != FX_VARIABLE_ELEMENT;
    return fx_graph_add(graph, node);
}

FxRef fx_graph_place(FxGraph *graph, const FxRef coordinates[3], const FxRef extent[3]) {
    FxRef place = coordinates[2];
    for (int axis = 1; axis >= 0; axis--) {
        const FxRef before = fx_graph_op(graph, FX_OP_MUL, place, extent[axis], 0);
        place = fx_graph_op(graph, FX_OP_ADD, before, coordinates[axis], 0);
    }
    return place;
}
