#include "compiler/ir/graph/walk.h"

#include <string.h>

typedef struct {
    FxWalk *walk;
    uint32_t first_mark;
    FxMap binder_by_variable;
    FxWords waiting; /* visits to expand; the latest goes first, as its nodes are near in memory */
} Search;

/* Result k owns the operands at first + k, and those every `stride` after it. */
typedef struct {
    uint32_t first;
    uint32_t stride;
} Lists;

static Lists lists_of(const FxWalk *walk, const FxNode *node) {
    if (walk->follows_demand && fx_node_is_state(node))
        return (Lists){0, node->results};
    switch (node->kind) {
    case FX_NODE_IF:
        return (Lists){FX_IF_HEAD, node->results};
    case FX_NODE_LOOP:
        return (Lists){FX_LOOP_HEAD, node->results};
    case FX_NODE_MAP:
        return (Lists){FX_MAP_HEAD, node->results};
    case FX_NODE_JOIN:
        return (Lists){0, node->results};
    case FX_NODE_REPEAT:
        return (Lists){FX_REPEAT_HEAD, node->results};
    case FX_NODE_SCATTER:
        return (Lists){FX_SCATTER_HEAD + 1, node->results + 1};
    default:
        return (Lists){node->operand_count, 1};
    }
}

/* A long walk takes room for the whole graph at once, which costs nothing until it is used. */
static void make_room(FxWalk *walk) {
    enum {
        LONG_WALK = 50 * 1000
    };
    const uint32_t count = walk->visits.count;
    if (count < walk->visits.capacity || count < LONG_WALK)
        return;
    walk->visits.capacity = walk->graph->nodes.count;
    walk->visits.items = memcpy(FX_NEW(walk->arena, FxVisit, walk->visits.capacity),
                                walk->visits.items, count * sizeof(FxVisit));
}

static uint32_t reach(Search *search, FxRef ref) {
    FxWalk *walk = search->walk;
    FxNode *node = &walk->graph->nodes.items[ref];
    const uint32_t known = node->mark - search->first_mark;
    if (known < walk->visits.count && walk->visits.items[known].ref == ref)
        return known;
    FxVisit visit = {.ref = ref, .binder = FX_NONE};
    visit.is_leaf = walk->is_leaf && walk->is_leaf(walk->graph, ref, walk->context);
    visit.operand_count = visit.is_leaf ? 0 : node->operand_count;
    visit.operands = FX_NEW(walk->arena, uint32_t, visit.operand_count);
    for (uint32_t i = 0; i < visit.operand_count; i++)
        visit.operands[i] = FX_NONE;
    visit.results = node->results ? FX_NEW(walk->arena, uint8_t, node->results) : NULL;
    if (fx_node_binds(node) && !visit.is_leaf)
        fx_map_set(walk->arena, &search->binder_by_variable, node->variable, walk->visits.count);
    node->mark = search->first_mark + walk->visits.count;
    if (visit.operand_count || (node->kind == FX_NODE_BOUND && !visit.is_leaf))
        FX_PUSH(walk->arena, search->waiting, walk->visits.count);
    make_room(walk);
    FX_PUSH(walk->arena, walk->visits, visit);
    return walk->visits.count - 1;
}

static void follow(Search *search, uint32_t visit, uint32_t operand) {
    uint32_t *operands = search->walk->visits.items[visit].operands;
    operands[operand] = reach(search, fx_visited(search->walk, visit)->operands[operand]);
}

static void mark_live(Search *search, uint32_t owner, uint32_t result, uint8_t flags) {
    const FxVisit visit = search->walk->visits.items[owner];
    const FxNode *node = fx_visited(search->walk, owner);
    if (result >= node->results)
        return;
    const bool was_live = visit.results[result];
    visit.results[result] |= flags;
    const Lists lists = lists_of(search->walk, node);
    const uint32_t first = lists.first + (fx_node_carries_over(node) ? lists.stride : 0);
    for (uint32_t at = first + result; !was_live && at < visit.operand_count; at += lists.stride)
        follow(search, owner, at);
}

static void expand_member(Search *search, uint32_t visit, const FxNode *member) {
    const uint32_t binder = fx_map_get(&search->binder_by_variable, member->variable);
    search->walk->visits.items[visit].binder = binder;
    if (binder == FX_NONE)
        return;
    const FxNodeKind kind = fx_visited(search->walk, binder)->kind;
    if (kind == FX_NODE_REPEAT)
        mark_live(search, binder, member->number, FX_RESULT_LIVE);
    else if (kind == FX_NODE_LOOP && member->number > 0)
        mark_live(search, binder, member->number - 1, FX_RESULT_LIVE);
}

FxStateColumn fx_state_column(const FxWalk *walk, uint32_t at) {
    const FxNode *node = fx_visited(walk, at);
    const uint32_t binder = walk->visits.items[at].binder;
    if (binder != FX_NONE && fx_node_is_state(fx_visited(walk, binder)) && node->number > 0)
        return (FxStateColumn){walk->visits.items[binder].ref, node->number - 1};
    if (node->kind == FX_NODE_FOLLOW)
        return (FxStateColumn){node->operands[0], node->number};
    const FxNode *tap = node->kind == FX_NODE_PICK ? fx_operand(walk->graph, node, 0) : NULL;
    if (tap && tap->kind == FX_NODE_TAP)
        return (FxStateColumn){tap->operands[0], node->number % (tap->results / 2)};
    return (FxStateColumn){0};
}

static void demand_columns(Search *search, uint32_t visit) {
    const FxNode *node = fx_visited(search->walk, visit);
    const bool *is_on_demand = node->label ? node->label->is_on_demand : NULL;
    for (uint32_t k = 0; fx_node_is_state(node) && k < node->results; k++)
        if (!is_on_demand || !is_on_demand[k])
            mark_live(search, visit, k, FX_RESULT_LIVE);
    if (node->kind == FX_NODE_HISTORY)
        follow(search, visit, node->operand_count - 1);
    const FxStateColumn read = fx_state_column(search->walk, visit);
    if (read.state)
        mark_live(search, reach(search, read.state), read.column, FX_RESULT_LIVE);
}

static void expand(Search *search, uint32_t visit) {
    FxWalk *walk = search->walk;
    const FxNode *node = fx_visited(walk, visit);
    if (node->kind == FX_NODE_BY_RATE && walk->side != FX_SIDE_BOTH) {
        follow(search, visit, walk->side == FX_SIDE_DEVICE);
        return;
    }
    const Lists lists = lists_of(walk, node);
    for (uint32_t at = 0; at < lists.first && at < node->operand_count; at++)
        follow(search, visit, at);
    for (uint32_t k = 0; walk->keeps_dead && k < node->results; k++)
        mark_live(search, visit, k, FX_RESULT_LIVE);
    if (node->kind == FX_NODE_SCATTER)
        for (uint32_t at = FX_SCATTER_HEAD; at < node->operand_count; at += lists.stride)
            follow(search, visit, at);
    else if (node->kind == FX_NODE_REPEAT)
        mark_live(search, visit, node->number, FX_RESULT_LIVE);
    else if (node->kind == FX_NODE_PICK)
        mark_live(search, walk->visits.items[visit].operands[0], node->number,
                  FX_RESULT_LIVE | FX_RESULT_PICKED);
    else if (node->kind == FX_NODE_BOUND)
        expand_member(search, visit, node);
    if (walk->follows_demand)
        demand_columns(search, visit);
}

/* Each visit's place when they are listed depth first, operands before users. */
static uint32_t *number_visits(const FxWalk *walk) {
    const uint32_t count = walk->visits.count;
    uint32_t *places = FX_NEW(walk->arena, uint32_t, count);
    uint32_t *progress = FX_NEW(walk->arena, uint32_t, count); /* 1 + operands done, once begun */
    uint32_t *stack = FX_NEW(walk->arena, uint32_t, count);
    uint32_t placed = 0;
    for (uint32_t i = 0; i < walk->roots.count; i++) {
        uint32_t depth = 0;
        for (uint32_t next = walk->roots.items[i];;) {
            if (next != FX_NONE && !progress[next]) {
                progress[next] = 1;
                stack[depth++] = next;
            }
            if (!depth)
                break;
            const uint32_t top = stack[depth - 1];
            const FxVisit *visit = &walk->visits.items[top];
            if (progress[top] <= visit->operand_count) {
                next = visit->operands[progress[top]++ - 1];
            } else {
                places[top] = placed++;
                depth--;
            }
        }
    }
    return places;
}

/* In place. Each swap settles one visit, so a sweep settles half of those that are left. Following
 * a cycle to its end would wait for memory at every swap, where a sweep's swaps overlap. */
static void permute(FxVisit *visits, uint32_t *places, uint32_t count) {
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t to = places[i];
            if (to == i)
                continue;
            const FxVisit displaced = visits[to];
            visits[to] = visits[i];
            visits[i] = displaced;
            places[i] = places[to];
            places[to] = to;
            has_moved = true;
        }
    }
}

static void sort_visits(FxWalk *walk) {
    uint32_t *places = number_visits(walk);
    FxVisit *visits = walk->visits.items;
    for (uint32_t i = 0; i < walk->visits.count; i++) {
        FxVisit *visit = &visits[i];
        for (uint32_t at = 0; at < visit->operand_count; at++)
            if (visit->operands[at] != FX_NONE)
                visit->operands[at] = places[visit->operands[at]];
        if (visit->binder != FX_NONE)
            visit->binder = places[visit->binder];
    }
    for (uint32_t i = 0; i < walk->roots.count; i++)
        walk->roots.items[i] = places[walk->roots.items[i]];
    permute(visits, places, walk->visits.count);
}

void fx_walk(FxWalk *walk, const FxRef *roots, uint32_t count) {
    Search search = {walk, .first_mark = walk->graph->tables->next_mark};
    for (uint32_t i = 0; i < count; i++)
        FX_PUSH(walk->arena, walk->roots, reach(&search, roots[i]));
    while (search.waiting.count)
        expand(&search, search.waiting.items[--search.waiting.count]);
    walk->graph->tables->next_mark += walk->visits.count;
    sort_visits(walk);
}

FxRef fx_rebuild(FxGraph *graph, const FxWalk *walk, uint32_t at, const FxRef *rebuilt) {
    const FxVisit *visit = &walk->visits.items[at];
    FxNode node = *fx_visited(walk, at);
    FxRef *operands = NULL;
    for (uint32_t i = 0; i < visit->operand_count; i++) {
        if (visit->operands[i] == FX_NONE || rebuilt[visit->operands[i]] == node.operands[i])
            continue;
        if (!operands)
            operands =
                fx_arena_copy(walk->arena, node.operands, node.operand_count, sizeof *operands);
        operands[i] = rebuilt[visit->operands[i]];
    }
    node.operands = operands;
    return operands ? fx_graph_add(graph, node) : visit->ref;
}

static bool is_outside_kernel(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_node(graph, ref)->is_column || fx_graph_on_host(graph, ref);
}

FxWalk fx_walk_kernel(const FxGraph *graph, FxArena *arena, FxWords roots) {
    FxWalk walk = {
        .graph = graph, .arena = arena, .is_leaf = is_outside_kernel, .side = FX_SIDE_DEVICE};
    fx_walk(&walk, roots.items, roots.count);
    return walk;
}

FxWords fx_output_roots(const FxGraph *graph, FxArena *arena, bool only_hashed) {
    FxWords roots = {0};
    for (uint32_t i = 0; i < graph->outputs.count; i++) {
        const FxGraphOutput *output = &graph->outputs.items[i];
        if (only_hashed && !output->is_hashed)
            continue;
        for (uint32_t axis = 0; output->is_array && axis < 3; axis++)
            FX_PUSH(arena, roots, output->extent[axis]);
        for (uint32_t k = 0; k < output->fields.count; k++)
            FX_PUSH(arena, roots, output->fields.items[k].node);
    }
    return roots;
}
