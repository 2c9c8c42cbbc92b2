/* The parts of joins. Each becomes a map that nothing else uses, which can then store straight into
 * its place in the join. Any other part is copied by a new one. */
#include "compiler/ir/graph/extents.h"
#include "compiler/ir/optimise/optimise.h"

typedef struct {
    FxGraph *graph;
    FxWalk walk;
    uint32_t *uses; /* of each map: one for each operand that is a pick of it */
} Splitter;

static void note_use(Splitter *splitter, uint32_t column) {
    const uint32_t map = fx_map_behind(&splitter->walk, column);
    if (map != FX_NONE)
        splitter->uses[map]++;
}

static void count_uses(Splitter *splitter) {
    const FxWalk *walk = &splitter->walk;
    for (uint32_t i = 0; i < walk->roots.count; i++)
        note_use(splitter, walk->roots.items[i]);
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxVisit *visit = &walk->visits.items[at];
        for (uint32_t i = 0; i < visit->operand_count; i++)
            note_use(splitter, visit->operands[i]);
    }
}

/* `columns` are visits, or FX_NONE where a result is dead. */
static bool is_own_map(const Splitter *splitter, const uint32_t *columns, uint32_t results) {
    uint32_t only = FX_NONE;
    uint32_t live = 0;
    for (uint32_t k = 0, next = 0; k < results; k++) {
        if (columns[k] == FX_NONE)
            continue;
        const uint32_t map = fx_map_behind(&splitter->walk, columns[k]);
        const uint32_t result = fx_visited(&splitter->walk, columns[k])->number;
        if (map == FX_NONE || (live++ && map != only) || result < next)
            return false;
        only = map;
        next = result + 1;
    }
    return splitter->uses[only] == live;
}

static void copy_part(Splitter *splitter, FxRef *columns, uint32_t results) {
    FxGraph *graph = splitter->graph;
    const FxVariable variable = fx_graph_variable(graph, FX_VARIABLE_ELEMENT);
    FxRef *operands = FX_NEW(splitter->walk.arena, FxRef, FX_MAP_HEAD + results);
    operands[0] = fx_column_length(graph, &(FxMap){0}, columns[0]);
    operands[1] = operands[2] = fx_graph_word(graph, 1);
    for (uint32_t k = 0; k < results; k++)
        operands[FX_MAP_HEAD + k] =
            fx_graph_load(graph, columns[k], fx_graph_member(graph, variable, 0, FX_WORD));
    const FxRef copy = fx_graph_add(graph, (FxNode){.kind = FX_NODE_MAP,
                                                    .number = 1,
                                                    .variable = variable,
                                                    .results = results,
                                                    .operands = operands,
                                                    .operand_count = FX_MAP_HEAD + results});
    for (uint32_t k = 0; k < results; k++)
        columns[k] = fx_graph_pick(graph, copy, k);
}

static FxRef rebuild(Splitter *splitter, uint32_t at, const FxRef *rebuilt) {
    const FxRef ref = fx_rebuild(splitter->graph, &splitter->walk, at, rebuilt);
    FxNode join = *fx_node(splitter->graph, ref);
    if (fx_visited(&splitter->walk, at)->kind != FX_NODE_JOIN)
        return ref;
    FxRef *operands =
        fx_arena_copy(splitter->walk.arena, join.operands, join.operand_count, sizeof *operands);
    for (uint32_t first = 0; first < join.operand_count; first += join.results)
        if (!is_own_map(splitter, splitter->walk.visits.items[at].operands + first, join.results))
            copy_part(splitter, operands + first, join.results);
    join.operands = operands;
    return fx_graph_add(splitter->graph, join);
}

void fx_separate_parts(FxGraph *graph, FxArena *scratch) {
    Splitter splitter = {.graph = graph, .walk = fx_walk_outputs(graph, scratch, false)};
    const uint32_t count = splitter.walk.visits.count;
    splitter.uses = FX_NEW(scratch, uint32_t, count);
    count_uses(&splitter);
    FxRef *rebuilt = FX_NEW(scratch, FxRef, count);
    for (uint32_t at = 0; at < count; at++)
        rebuilt[at] = rebuild(&splitter, at, rebuilt);
    fx_replace_outputs(graph, &splitter.walk, rebuilt);
}
