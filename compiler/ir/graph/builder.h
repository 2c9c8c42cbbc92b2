/* What the parts of the graph's builder share with each other and with the passes over it. */
#ifndef FX_COMPILER_IR_GRAPH_BUILDER_H
#define FX_COMPILER_IR_GRAPH_BUILDER_H

#include "compiler/ir/graph/graph.h"
#include "compiler/ir/map.h"

typedef struct {
    const FxVariable *members; /* ascending */
    uint32_t count;
    uint32_t kinds; /* a bit for each FxVariableKind among them */
    uint64_t bits;  /* fx_variable_bit of each */
} FxVariableSet;

/* Sets that share no bit share no variable. */
static inline uint64_t fx_variable_bit(FxVariable variable) {
    return UINT64_C(1) << variable % 64;
}

/* Both maps go from a hash to what has it. What collides takes the next key up. */
struct FxGraphTables {
    FxMap node_by_hash;
    FxMap set_by_hash;
    FX_LIST(FxVariableSet) sets; /* set 0 is empty */
    FxWords scratch;
    struct {
        uint32_t a, b, both;
    } unions[256];     /* the latest, by a hash of the two */
    FxMap compiled_in; /* see fx_sizes_compiled_in */
    uint32_t slot_count;
    /* A walk or a substitution marks each node that it lists with its place in that list, counted
     * from here. Any other may overwrite a mark, so it holds only if that entry is the node's. */
    uint32_t next_mark;
};

uint32_t fx_set_of(FxGraph *graph, FxVariable variable);
uint32_t fx_set_union(FxGraph *graph, uint32_t a, uint32_t b);
uint32_t fx_set_without(FxGraph *graph, uint32_t set, FxVariable variable);

static inline bool fx_set_has_kind(const FxGraph *graph, uint32_t set, FxVariableKind kind) {
    return graph->tables->sets.items[set].kinds >> kind & 1;
}

static inline const FxNode *fx_operand(const FxGraph *graph, const FxNode *node, uint32_t at) {
    return fx_node(graph, node->operands[at]);
}

static inline bool fx_node_binds(const FxNode *node) {
    return node->variable && node->kind != FX_NODE_BOUND && node->kind != FX_NODE_ASK;
}

/* A column that the host can read. */
static inline bool fx_node_is_data(const FxNode *node) {
    return node->kind == FX_NODE_TABLE || node->kind == FX_NODE_ASSET;
}

static inline bool fx_node_is_state(const FxNode *node) {
    return node->kind == FX_NODE_STATE || node->kind == FX_NODE_HISTORY;
}

/* A repeat without a stop flag takes one iteration each time that its routine runs. Its results are
 * that iteration's columns, and its members hold those of the run before. In place of a limit it
 * has a bool that lasts a run, and its members are zero unless that holds. Its first columns give
 * only lengths, and are never made. A column is either picked or read as a member, never both. */
static inline bool fx_node_carries_over(const FxNode *node) {
    return node->kind == FX_NODE_REPEAT && node->number == node->results;
}

/* Whether its columns need a buffer of their own, or a seek, before a kernel can read them. */
static inline bool fx_node_makes_columns(const FxNode *node) {
    return (node->kind >= FX_NODE_TABLE && node->kind <= FX_NODE_REPEAT) ||
           node->kind == FX_NODE_TAP;
}

/* A state itself, or the one that a history steps along with. */
static inline FxRef fx_state_of(const FxGraph *graph, FxRef ref) {
    const FxNode *node = fx_node(graph, ref);
    return node->kind == FX_NODE_HISTORY ? node->operands[node->operand_count - 1] : ref;
}

/* A map's value as it was given, before it was made canonical. */
static inline FxRef fx_given_value(const FxGraph *graph, const FxNode *map, uint32_t result) {
    const FxNode *value = fx_operand(graph, map, FX_MAP_HEAD + result);
    return value->kind == FX_NODE_CANONICAL ? value->operands[0]
                                            : map->operands[FX_MAP_HEAD + result];
}

/* Which of a dictionary's operands is its word under a key, or FX_NONE. */
static inline uint32_t fx_dictionary_entry(const FxGraph *graph, const FxNode *dictionary,
                                           uint32_t key) {
    const FxNode *keys = fx_operand(graph, dictionary, 0);
    for (uint32_t i = 0; i < keys->operand_count; i++)
        if (fx_operand(graph, keys, i)->value.word == key)
            return i + 1;
    return FX_NONE;
}

static inline FxRef fx_graph_lookup(FxGraph *graph, FxRef dictionary, uint32_t key) {
    return fx_graph_add(graph, (FxNode){.kind = FX_NODE_LOOKUP,
                                        .number = key,
                                        .operands = &dictionary,
                                        .operand_count = 1});
}

/* Fills in the fields that follow from a node's operands. */
void fx_node_infer(FxGraph *graph, FxNode *node);

/* A simpler node with the same bits, or 0. */
FxRef fx_node_fold(FxGraph *graph, const FxNode *node);

FxRef fx_graph_if(FxGraph *graph, FxRef condition, FxRef then, FxRef otherwise);

#endif
