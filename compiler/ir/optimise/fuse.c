/* Fusion of maps. It saves a buffer and a trip through memory, and computes nothing twice. */
#include "compiler/ir/graph/extents.h"
#include "compiler/ir/graph/rows.h"
#include "compiler/ir/optimise/optimise.h"

/* A fused kernel stays well inside a plan's limits, and quick to compile. */
enum {
    MAX_NODES = 3000,
    MAX_BUFFERS = 20,
    COLUMNS_PER_BUFFER = 4,
    COSTLY_NODES = 300,   /* an isolated map with so many, or with a loop, repays a buffer */
    MAX_STAGE_GROWTH = 2, /* how many times as much code fusing stages may make */
};

/* What is known of a map or scatter. */
typedef struct {
    FxRef index; /* at which its columns are loaded; FX_NONE if they have any other use */
    uint32_t nodes, buffers;    /* with all that is fused into it; 0 until measured */
    bool has_loop, is_isolated; /* likewise */
    uint32_t reader;            /* that it is fused into, or 0; a reader is never the first visit */
    FxSubstitution *fusion;     /* of its coordinates */
} Array;

typedef struct {
    FxGraph *graph;
    FxWalk walk;
    Array *arrays; /* one a visit */
    FxMap visit_by_variable;
} Fuser;

static void note_use(Fuser *fuser, uint32_t column, FxRef index) {
    const uint32_t map = fx_map_behind(&fuser->walk, column);
    if (map == FX_NONE)
        return;
    FxRef *known = &fuser->arrays[map].index;
    *known = !*known || *known == index ? index : FX_NONE;
}

static void find_uses(Fuser *fuser) {
    const FxWalk *walk = &fuser->walk;
    for (uint32_t i = 0; i < walk->roots.count; i++)
        note_use(fuser, walk->roots.items[i], FX_NONE);
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxVisit *visit = &walk->visits.items[at];
        const FxNode *node = fx_visited(walk, at);
        for (uint32_t i = 0; i < visit->operand_count; i++)
            note_use(fuser, visit->operands[i],
                     node->kind == FX_NODE_LOAD ? node->operands[1] : FX_NONE);
        if (fx_node_binds(node))
            fx_map_set(walk->arena, &fuser->visit_by_variable, node->variable, at);
    }
}

static const Array *measure(Fuser *fuser, uint32_t at) {
    Array *array = &fuser->arrays[at];
    if (array->nodes)
        return array;
    const FxVisit *visit = &fuser->walk.visits.items[at];
    const FxNode *node = fx_visited(&fuser->walk, at);
    FxArena scratch = {.exhausted = fuser->graph->arena->exhausted};
    FxArena *arena = &scratch;
    FxWords roots = {0};
    for (uint32_t i = 0; i < visit->operand_count; i++)
        if (visit->operands[i] != FX_NONE)
            FX_PUSH(arena, roots, node->operands[i]);
    const FxWalk body = fx_walk_kernel(fuser->graph, arena, roots);
    FxMap buffers = {0};
    for (uint32_t i = 0; i < body.visits.count; i++) {
        const FxNode *column = fx_visited(&body, i);
        const FxRef source = column->operand_count ? column->operands[0] : 0;
        array->has_loop |= column->kind == FX_NODE_LOOP;
        if (column->is_column)
            fx_map_set(
                arena, &buffers,
                column->kind == FX_NODE_PICK || column->kind == FX_NODE_BOUND
                    ? fx_mix(fx_pair(source, column->variable), column->number / COLUMNS_PER_BUFFER)
                    : body.visits.items[i].ref,
                0);
    }
    array->nodes = body.visits.count;
    array->is_isolated =
        node->boundary == FX_BOUNDARY_ISOLATED && (array->has_loop || array->nodes >= COSTLY_NODES);
    uint32_t written = 0;
    for (uint32_t k = 0; k < node->results; k++)
        written += visit->results[k] != 0;
    array->buffers = buffers.count + (written + COLUMNS_PER_BUFFER - 1) / COLUMNS_PER_BUFFER;
    fx_arena_free(&scratch);
    return array;
}

static bool have_one_grid(const FxNode *map, const FxNode *reader) {
    if (reader->kind != FX_NODE_MAP || reader->number != map->number)
        return false;
    for (uint32_t axis = 0; axis < map->number; axis++)
        if (map->operands[axis] != reader->operands[axis])
            return false;
    return true;
}

static bool has_same_elements(FxGraph *graph, const FxNode *map, const FxNode *reader) {
    return have_one_grid(map, reader) ||
           (map->number == 1 && fx_grid_has_size(graph, reader, map->operands[0]));
}

static bool runs_more_often(const Fuser *fuser, FxRef reader, FxRef map) {
    const FxGraph *graph = fuser->graph;
    uint32_t count;
    const FxVariable *variables = fx_graph_free(graph, reader, &count);
    for (uint32_t i = 0; i < count; i++)
        if (graph->variables.items[variables[i]] == FX_VARIABLE_REPEAT &&
            !fx_graph_uses(graph, map, variables[i]) &&
            !fx_node_carries_over(
                fx_visited(&fuser->walk, fx_map_get(&fuser->visit_by_variable, variables[i]))))
            return true;
    return false;
}

/* The visit that a map could be fused into, or FX_NONE. */
static uint32_t sole_reader(Fuser *fuser, uint32_t at) {
    FxGraph *graph = fuser->graph;
    const FxWalk *walk = &fuser->walk;
    const FxRef index = fuser->arrays[at].index;
    if (!index || index == FX_NONE || fx_visited(walk, at)->boundary == FX_BOUNDARY_STORED)
        return FX_NONE;
    const uint32_t reader = fx_map_get(&fuser->visit_by_variable,
                                       fx_graph_uses_kind(graph, index, FX_VARIABLE_ELEMENT));
    if (reader == FX_NONE ||
        runs_more_often(fuser, walk->visits.items[reader].ref, walk->visits.items[at].ref))
        return FX_NONE;
    return fx_is_own_place(graph, fx_visited(walk, reader), index) &&
                   has_same_elements(graph, fx_visited(walk, at), fx_visited(walk, reader))
               ? reader
               : FX_NONE;
}

static uint64_t kind_at(const Fuser *fuser, uint32_t at) {
    FxArena scratch = {.exhausted = fuser->graph->arena->exhausted};
    FxRef ref = fuser->walk.visits.items[at].ref;
    const FxHash kind = fx_kind_of(fuser->graph, &scratch, &(FxWords){&ref, 1, 1});
    fx_arena_free(&scratch);
    return kind.low;
}

/* Code is compiled once, however often it comes. */
static uint32_t size_if_new(Fuser *fuser, FxMap *seen, uint64_t kind, uint32_t size) {
    const bool is_new = fx_map_get(seen, kind) == FX_NONE;
    fx_map_set(fuser->walk.arena, seen, kind, 0);
    return is_new ? size : 0;
}

/* Fused, each pairing of a stage and its reader is a kernel. Apart, each kind of either is. */
static bool do_stages_multiply(Fuser *fuser) {
    FxMap seen = {0};
    uint64_t fused = 0;
    uint64_t apart = 0;
    for (uint32_t at = 0; at < fuser->walk.visits.count; at++) {
        const bool is_stage = fx_visited(&fuser->walk, at)->boundary == FX_BOUNDARY_STAGE;
        const uint32_t reader = is_stage ? sole_reader(fuser, at) : FX_NONE;
        if (reader == FX_NONE)
            continue;
        const uint64_t kinds[] = {kind_at(fuser, at), kind_at(fuser, reader)};
        const uint32_t sizes[] = {measure(fuser, at)->nodes, measure(fuser, reader)->nodes};
        fused +=
            size_if_new(fuser, &seen, fx_mix(fx_mix(0, kinds[0]), kinds[1]), sizes[0] + sizes[1]);
        for (uint32_t i = 0; i < 2; i++)
            apart += size_if_new(fuser, &seen, kinds[i], sizes[i]);
    }
    return fused > MAX_STAGE_GROWTH * apart;
}

static bool would_crowd(const Array *isolated, const Array *other) {
    return isolated->is_isolated && (other->has_loop || other->is_isolated);
}

static void try_fusing(Fuser *fuser, uint32_t at, bool fuses_stages) {
    const uint32_t reader = sole_reader(fuser, at);
    if (reader == FX_NONE)
        return;
    /* The map's own buffers leave both counts. */
    const uint32_t nodes = measure(fuser, at)->nodes + measure(fuser, reader)->nodes;
    const uint32_t buffers = fuser->arrays[at].buffers + fuser->arrays[reader].buffers - 2;
    const bool is_stage = fx_visited(&fuser->walk, at)->boundary == FX_BOUNDARY_STAGE;
    if (is_stage ? !fuses_stages : nodes > MAX_NODES || buffers > MAX_BUFFERS)
        return;
    Array *own = &fuser->arrays[at];
    Array *whole = &fuser->arrays[reader];
    if (would_crowd(own, whole) || would_crowd(whole, own))
        return;
    whole->nodes = nodes;
    whole->buffers = buffers;
    whole->has_loop |= own->has_loop;
    whole->is_isolated |= own->is_isolated;
    own->reader = reader;
}

/* Each map of a chain goes straight to the coordinates of the last, and so is copied only once. */
static FxSubstitution *new_fusion(const Fuser *fuser, uint32_t at) {
    FxGraph *graph = fuser->graph;
    const Array *array = &fuser->arrays[at];
    const FxNode *map = fx_visited(&fuser->walk, at);
    const FxNode *reader = fx_visited(&fuser->walk, array->reader);
    FxSubstitution *onward = fuser->arrays[array->reader].fusion;
    FxSubstitution *fusion = fx_substitution_new(graph, fuser->walk.arena);
    for (uint32_t axis = 0; axis < 3; axis++) {
        FxRef coordinate = fx_graph_member(graph, reader->variable, axis, FX_WORD);
        if (!have_one_grid(map, reader))
            coordinate = axis ? fx_on_device(graph, fx_graph_word(graph, 0)) : array->index;
        fx_substitution_set(fusion, map->variable, axis,
                            onward ? fx_substitute(onward, coordinate) : coordinate);
    }
    return fusion;
}

static FxRef rebuild(Fuser *fuser, uint32_t at, const FxRef *rebuilt) {
    const FxWalk *walk = &fuser->walk;
    const FxVisit *visit = &walk->visits.items[at];
    const uint32_t map = fx_map_loaded(walk, at);
    if (map == FX_NONE || !fuser->arrays[map].fusion)
        return fx_rebuild(fuser->graph, walk, at, rebuilt);
    const uint32_t result = fx_visited(walk, visit->operands[0])->number;
    const FxRef value = fx_node(fuser->graph, rebuilt[map])->operands[FX_MAP_HEAD + result];
    return fx_on_device(fuser->graph, fx_substitute(fuser->arrays[map].fusion, value));
}

void fx_fuse_maps(FxGraph *graph, FxArena *scratch) {
    Fuser fuser = {.graph = graph, .walk = fx_walk_outputs(graph, scratch, false)};
    const uint32_t count = fuser.walk.visits.count;
    fuser.arrays = FX_NEW(scratch, Array, count);
    find_uses(&fuser);
    FxRef *rebuilt = FX_NEW(scratch, FxRef, count);
    const bool fuses_stages = !do_stages_multiply(&fuser);
    for (uint32_t at = 0; at < count; at++)
        try_fusing(&fuser, at, fuses_stages);
    for (uint32_t at = count; at-- > 0;)
        if (fuser.arrays[at].reader)
            fuser.arrays[at].fusion = new_fusion(&fuser, at);
    for (uint32_t at = 0; at < count; at++) {
        rebuilt[at] = rebuild(&fuser, at, rebuilt);
        if (fuser.arrays[at].is_isolated)
            graph->nodes.items[rebuilt[at]].boundary = FX_BOUNDARY_ISOLATED;
    }
    fx_replace_outputs(graph, &fuser.walk, rebuilt);
}
