/* The kind of an expression: a hash of it as a tree, so that it does not matter which of the host's
 * values happen to be one node. Binders are numbered as they are met. */
#include "compiler/ir/graph/extents.h"
#include "compiler/ir/graph/rows.h"

enum {
    /* A join is a copy, which is not worth a branch for an asset of more words than this. */
    LONGEST_JOINED_ASSET = 1 << 16,
    /* What a hash starts with, beside the kinds of node. */
    HOST_VALUE = FX_NODE_KIND_COUNT,
    JOINABLE_COLUMN,
    OWN_MEMBER,
};

typedef struct {
    FxGraph *graph;
    FxArena *arena;
    FxMap place_by_node;
    FX_LIST(FxHash) hashes;
    FxMap number_by_variable;
    FxWords stack, words;
} Classifier;

bool fx_column_is_joinable(FxGraph *graph, FxRef column) {
    const FxNode *node = fx_node(graph, column);
    if (node->kind == FX_NODE_ASSET)
        return graph->assets.items[node->number].words.size / 4 <= LONGEST_JOINED_ASSET;
    return node->kind != FX_NODE_DECODE && fx_column_length(graph, &(FxMap){0}, column);
}

static void put(Classifier *classifier, uint32_t word) {
    FX_PUSH(classifier->arena, classifier->words, word);
}

static void put_hash(Classifier *classifier, FxRef ref) {
    const FxHash hash = classifier->hashes.items[fx_map_get(&classifier->place_by_node, ref)];
    for (uint32_t shift = 0; shift < 64; shift += 32) {
        put(classifier, (uint32_t)(hash.high >> shift));
        put(classifier, (uint32_t)(hash.low >> shift));
    }
}

static FxHash take_hash(Classifier *classifier) {
    const uint32_t count = classifier->words.count;
    classifier->words.count = 0;
    return fx_hash(classifier->words.items, count * sizeof(uint32_t));
}

static bool is_leaf(const FxGraph *graph, FxRef ref) {
    const FxNode *node = fx_node(graph, ref);
    return node->is_column || node->kind == FX_NODE_BOUND || fx_graph_on_host(graph, ref);
}

static void put_leaf(Classifier *classifier, FxRef ref) {
    const FxNode *node = fx_node(classifier->graph, ref);
    if (!node->is_column && fx_graph_on_host(classifier->graph, ref)) {
        put(classifier, HOST_VALUE);
    } else if (node->kind == FX_NODE_BOUND) {
        const uint32_t number = fx_map_get(&classifier->number_by_variable, node->variable);
        put(classifier, number == FX_NONE ? FX_NODE_BOUND : OWN_MEMBER);
        put(classifier, number == FX_NONE ? node->variable : number);
        put(classifier, node->number);
    } else {
        put(classifier, node->kind);
        put(classifier, ref);
    }
}

static void put_node(Classifier *classifier, const FxNode *node) {
    put(classifier, node->kind);
    put(classifier, node->number);
    put(classifier, fx_node_binds(node)
                        ? fx_map_get(&classifier->number_by_variable, node->variable)
                        : node->variable);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (node->kind == FX_NODE_LOAD && i == 0 &&
            fx_column_is_joinable(classifier->graph, node->operands[0]))
            put(classifier, JOINABLE_COLUMN);
        else
            put_hash(classifier, node->operands[i]);
    }
}

/* Stacks the operands that are still to be done, and says whether there were any. */
static bool stack_operands(Classifier *classifier, const FxNode *node) {
    FxMap *numbers = &classifier->number_by_variable;
    if (fx_node_binds(node) && fx_map_get(numbers, node->variable) == FX_NONE)
        fx_map_set(classifier->arena, numbers, node->variable, numbers->count);
    const uint32_t before = classifier->stack.count;
    for (uint32_t i = node->operand_count; i-- > 0;)
        if (fx_map_get(&classifier->place_by_node, node->operands[i]) == FX_NONE)
            FX_PUSH(classifier->arena, classifier->stack, node->operands[i]);
    return classifier->stack.count > before;
}

static void classify(Classifier *classifier, FxRef root) {
    FX_PUSH(classifier->arena, classifier->stack, root);
    while (classifier->stack.count) {
        const FxRef ref = classifier->stack.items[classifier->stack.count - 1];
        const FxNode *node = fx_node(classifier->graph, ref);
        if (fx_map_get(&classifier->place_by_node, ref) != FX_NONE) {
            classifier->stack.count--;
            continue;
        }
        if (is_leaf(classifier->graph, ref))
            put_leaf(classifier, ref);
        else if (stack_operands(classifier, node))
            continue;
        else
            put_node(classifier, node);
        put(classifier, node->type);
        fx_map_set(classifier->arena, &classifier->place_by_node, ref, classifier->hashes.count);
        const FxHash hash = take_hash(classifier);
        FX_PUSH(classifier->arena, classifier->hashes, hash);
    }
}

FxHash fx_kind_of(FxGraph *graph, FxArena *scratch, const FxWords *refs) {
    Classifier classifier = {.graph = graph, .arena = scratch};
    for (uint32_t i = 0; i < refs->count; i++)
        classify(&classifier, refs->items[i]);
    put(&classifier, refs->count);
    for (uint32_t i = 0; i < refs->count; i++)
        put_hash(&classifier, refs->items[i]);
    return take_hash(&classifier);
}
