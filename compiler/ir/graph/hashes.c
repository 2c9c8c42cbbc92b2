/* The four hash classes. Each is the structural hash of a walk; they differ in where they start and
 * stop. */
#include "base/mapping.h"
#include "compiler/ir/graph/structural_hash.h"
#include "compiler/ir/lower/lower.h"

#include <string.h>

typedef struct {
    const FxGraph *graph;
    FxArena arena;
    FxWords states, histories; /* as the picture comes to them, each after those that it reads */
    FxMap number_by_state;
    FxWords host_values; /* that the states' kernels and passes take */
    FxHash *assets;      /* zero until one is first needed */
} Hasher;

static void number_states(Hasher *hasher, const FxWalk *walk) {
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        if (!fx_node_is_state(fx_visited(walk, at)))
            continue;
        const FxRef ref = walk->visits.items[at].ref;
        const bool is_history = fx_visited(walk, at)->kind == FX_NODE_HISTORY;
        FxWords *list = is_history ? &hasher->histories : &hasher->states;
        fx_map_set(&hasher->arena, &hasher->number_by_state, ref, list->count * 2 + is_history);
        FX_PUSH(&hasher->arena, *list, ref);
    }
}

static FxHash describe_value(void *context, FxRef ref) {
    Hasher *hasher = context;
    const FxGraph *graph = hasher->graph;
    const FxNode *node = fx_node(graph, ref);
    switch (node->kind) {
    case FX_NODE_INPUT: {
        const char *name = graph->inputs.items[node->number].name;
        return fx_hash(name, strlen(name));
    }
    case FX_NODE_ASSET: {
        FxHash *hash = &hasher->assets[node->number];
        if (fx_hash_equal(*hash, (FxHash){0}))
            *hash = fx_mapping_hash(graph->assets.items[node->number].words);
        return *hash;
    }
    case FX_NODE_TAP:
        return (FxHash){1, fx_map_get(&hasher->number_by_state, node->operands[0])};
    case FX_NODE_STATE:
    case FX_NODE_HISTORY:
        return (FxHash){0, fx_map_get(&hasher->number_by_state, ref)};
    default:
        return (FxHash){0, node->value.raw};
    }
}

static bool is_host_data(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_node(graph, ref)->rate > FX_RATE_SIZE && fx_graph_on_host(graph, ref);
}

static FxHash describe_opaquely(void *context, FxRef ref) {
    Hasher *hasher = context;
    if (!is_host_data(hasher->graph, ref, NULL))
        return describe_value(context, ref);
    FX_PUSH(&hasher->arena, hasher->host_values, ref);
    return (FxHash){0, fx_node(hasher->graph, ref)->is_column};
}

static bool is_state(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_node_is_state(fx_node(graph, ref));
}

static bool is_own_state(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_node(graph, ref)->kind == FX_NODE_STATE;
}

static bool is_tap(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_node(graph, ref)->kind == FX_NODE_TAP;
}

static FxWalk walk_from(Hasher *hasher, FxWords roots,
                        bool (*is_leaf)(const FxGraph *, FxRef, const void *)) {
    FxWalk walk = {.graph = hasher->graph, .arena = &hasher->arena, .is_leaf = is_leaf};
    fx_walk(&walk, roots.items, roots.count);
    return walk;
}

/* An index is a sort or bins that the frame's size does not reach, as it does screen tiles. */
static void add_indexes(Hasher *hasher, const FxWalk *walk, FxWords *roots) {
    bool *is_of_frame = FX_NEW(&hasher->arena, bool, walk->visits.count);
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxVisit *visit = &walk->visits.items[at];
        const FxNode *node = fx_visited(walk, at);
        is_of_frame[at] = node->kind == FX_NODE_INPUT && node->rate == FX_RATE_FIXED;
        for (uint32_t i = 0; node->kind != FX_NODE_TAP && i < visit->operand_count; i++)
            is_of_frame[at] |= visit->operands[i] != FX_NONE && is_of_frame[visit->operands[i]];
        if (!is_of_frame[at] && (node->kind == FX_NODE_SORT || node->kind == FX_NODE_BINS))
            FX_PUSH(&hasher->arena, *roots, visit->ref);
    }
}

static FxHash add_output_layout(const FxGraph *graph, FxHash hash) {
    for (uint32_t i = 0; i < graph->outputs.count; i++) {
        const FxGraphOutput *output = &graph->outputs.items[i];
        const uint32_t layout[] = {output->is_array, output->fields.count};
        if (output->is_hashed)
            hash = fx_hash_chain(hash, layout, sizeof layout);
    }
    return hash;
}

void fx_graph_hashes(const FxGraph *graph, FxHash hashes[FX_HASH_CLASS_COUNT]) {
    Hasher hasher = {.graph = graph, .arena.exhausted = graph->arena->exhausted};
    hasher.assets = FX_NEW(&hasher.arena, FxHash, graph->assets.count);
    const FxWords roots = fx_output_roots(graph, &hasher.arena, true);
    const FxWalk picture = walk_from(&hasher, roots, is_state);
    FxWords shown = {0};
    for (uint32_t at = 0; at < picture.visits.count; at++)
        if (picture.visits.items[at].is_leaf)
            FX_PUSH(&hasher.arena, shown, picture.visits.items[at].ref);
    const FxWalk reached = walk_from(&hasher, shown, is_host_data);
    number_states(&hasher, &reached);
    hashes[FX_APPEARANCE] =
        add_output_layout(graph, fx_structural_hash(&picture, describe_value, &hasher));

    /* The step at which the picture shows an index is appearance. One that a history reads is not.
     */
    FxWords sorts = {0};
    add_indexes(&hasher, &picture, &sorts);
    const FxWalk indexes = walk_from(&hasher, sorts, is_tap);
    const FxHash indexed = fx_structural_hash(&indexes, describe_value, &hasher);
    const FxWalk kept = walk_from(&hasher, hasher.histories, is_own_state);
    hashes[FX_DERIVED] =
        fx_hash_chain(fx_structural_hash(&kept, describe_value, &hasher), &indexed, sizeof indexed);

    const FxWalk steps = walk_from(&hasher, hasher.states, is_host_data);
    hashes[FX_TOPOLOGY] = fx_structural_hash(&steps, describe_opaquely, &hasher);

    const FxWalk values = walk_from(&hasher, hasher.host_values, NULL);
    hashes[FX_BEHAVIOUR] = fx_structural_hash(&values, describe_value, &hasher);
    fx_arena_free(&hasher.arena);
}
