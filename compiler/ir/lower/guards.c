/* Guards: the host conditions under which a routine needs each of its columns.
 *
 * Need flows from users to operands. An arm of a choice that the host makes is needed only when the
 * choice is needed and goes its way. A kernel may still load from a pass that was skipped, but it
 * throws that value away. */
#include "compiler/ir/lower/lowering.h"

enum {
    /* A need's paths become one at the first of these counts, or a column's past the second. */
    MAX_PATHS = 16,
    MAX_COLUMN_PATHS = 4,
    MAX_CONJUNCTION = 4 /* how deep to look into a condition for parts that are on the host */
};

/* Its parent's conditions and one more. Path 0 has none. */
typedef struct {
    uint32_t parent;
    uint32_t depth;
    FxRef condition;
    FxRef truth; /* that all of them hold */
} Path;

/* Any one of some paths, none of which implies another. */
typedef struct {
    uint32_t count;
    uint32_t paths[MAX_PATHS];
} Need;

typedef struct {
    FxGraph *graph;
    FxArena *arena;
    FX_LIST(Path) paths;
    FxMap path_by_step;
    bool *leads_to_columns; /* for each visit; need matters nowhere else */
} Analysis;

static uint32_t common_path(const Analysis *analysis, uint32_t a, uint32_t b) {
    const Path *paths = analysis->paths.items;
    while (a != b && a && b) {
        if (paths[a].depth > paths[b].depth)
            a = paths[a].parent;
        else
            b = paths[b].parent;
    }
    return a == b ? a : 0;
}

static uint32_t extend(Analysis *analysis, uint32_t parent, FxRef condition, bool holds) {
    const uint64_t key = fx_pair(parent * 2 + holds, condition);
    if (fx_map_get(&analysis->path_by_step, key) == FX_NONE) {
        FxGraph *graph = analysis->graph;
        const Path before = analysis->paths.items[parent];
        const FxRef step = holds ? condition : fx_graph_op(graph, FX_OP_NOT, condition, 0, 0);
        const FxRef truth = fx_graph_op(graph, FX_OP_BOTH, before.truth, step, 0);
        fx_map_set(analysis->arena, &analysis->path_by_step, key, analysis->paths.count);
        FX_PUSH(analysis->arena, analysis->paths,
                (Path){parent, before.depth + 1, condition, truth});
    }
    return fx_map_get(&analysis->path_by_step, key);
}

/* Adds what the host can tell from a condition's going one way. */
static uint32_t narrow(Analysis *analysis, uint32_t path, FxRef condition, bool holds,
                       uint32_t depth) {
    const FxNode *node = fx_node(analysis->graph, condition);
    if (fx_graph_on_host(analysis->graph, condition))
        return extend(analysis, path, condition, holds);
    if (node->kind != FX_NODE_OP || depth == MAX_CONJUNCTION)
        return path;
    if (node->number == FX_OP_NOT)
        return narrow(analysis, path, node->operands[0], !holds, depth + 1);
    if (node->number != (holds ? FX_OP_BOTH : FX_OP_EITHER))
        return path;
    path = narrow(analysis, path, node->operands[0], holds, depth + 1);
    return narrow(analysis, path, node->operands[1], holds, depth + 1);
}

static FxRef guard_of(Analysis *analysis, const Need *need) {
    if (!need->paths[0])
        return 0;
    FxRef guard = analysis->paths.items[need->paths[0]].truth;
    for (uint32_t i = 1; i < need->count; i++)
        guard = fx_graph_op(analysis->graph, FX_OP_EITHER, guard,
                            analysis->paths.items[need->paths[i]].truth, 0);
    return guard;
}

/* The one path holds just when any of them did, so no pass comes to run for nothing. */
static void merge_paths(Analysis *analysis, Need *need) {
    uint32_t common = need->paths[0];
    for (uint32_t i = 1; i < need->count; i++)
        common = common_path(analysis, common, need->paths[i]);
    *need = (Need){1, {extend(analysis, common, guard_of(analysis, need), true)}};
}

static void add_path(Analysis *analysis, Need *need, uint32_t path) {
    if (need->count == MAX_PATHS)
        merge_paths(analysis, need);
    const Path *paths = analysis->paths.items;
    for (uint32_t i = 0; i < need->count;) {
        const uint32_t other = need->paths[i];
        const uint32_t common = common_path(analysis, path, other);
        if (common == other)
            return;
        const bool is_opposite = paths[path].parent == paths[other].parent &&
                                 paths[path].condition == paths[other].condition;
        if (common == path || is_opposite) {
            need->paths[i] = need->paths[--need->count];
            path = common;
            i = 0;
        } else {
            i++;
        }
    }
    need->paths[need->count++] = path;
}

static void propagate_need(Analysis *analysis, const FxWalk *walk, uint32_t at, Need *needs) {
    const FxVisit *visit = &walk->visits.items[at];
    const FxNode *node = fx_visited(walk, at);
    const bool is_select = node->kind == FX_NODE_OP && node->number == FX_OP_SELECT;
    const uint32_t arm = is_select ? 1 : node->results;
    for (uint32_t i = 0; i < visit->operand_count; i++) {
        if (visit->operands[i] == FX_NONE || !analysis->leads_to_columns[visit->operands[i]])
            continue;
        for (uint32_t k = 0; k < needs[at].count; k++) {
            uint32_t path = needs[at].paths[k];
            if (i > 0 && (is_select || node->kind == FX_NODE_IF))
                path = narrow(analysis, path, node->operands[0], i <= arm, 0);
            add_path(analysis, &needs[visit->operands[i]], path);
        }
    }
}

static bool *find_ways_to_columns(const FxWalk *walk) {
    bool *leads = FX_NEW(walk->arena, bool, walk->visits.count);
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxVisit *visit = &walk->visits.items[at];
        leads[at] = fx_node_makes_columns(fx_visited(walk, at));
        for (uint32_t i = 0; i < visit->operand_count; i++)
            leads[at] |= visit->operands[i] != FX_NONE && leads[visit->operands[i]];
    }
    return leads;
}

const FxRef *fx_guards(FxGraph *graph, const FxWalk *walk) {
    Analysis analysis = {graph, walk->arena, .leads_to_columns = find_ways_to_columns(walk)};
    FX_PUSH(walk->arena, analysis.paths, (Path){.truth = fx_graph_bool(graph, true)});
    Need *needs = FX_NEW(walk->arena, Need, walk->visits.count);
    FxRef *guards = FX_NEW(walk->arena, FxRef, walk->visits.count);
    for (uint32_t i = 0; i < walk->roots.count; i++)
        add_path(&analysis, &needs[walk->roots.items[i]], 0);
    for (uint32_t at = walk->visits.count; at-- > 0;) {
        if (fx_node_makes_columns(fx_visited(walk, at))) {
            if (needs[at].count > MAX_COLUMN_PATHS)
                merge_paths(&analysis, &needs[at]);
            guards[at] = guard_of(&analysis, &needs[at]);
        }
        propagate_need(&analysis, walk, at, needs);
    }
    return guards;
}
