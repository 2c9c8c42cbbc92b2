/* A walk over the nodes that some roots need. It passes over the operands of results that nothing
 * uses, and its order follows from the graph's structure alone, never from node numbers. */
#ifndef FX_COMPILER_IR_GRAPH_WALK_H
#define FX_COMPILER_IR_GRAPH_WALK_H

#include "compiler/ir/graph/builder.h"

/* Which operand of a by_rate is followed. */
typedef enum {
    FX_SIDE_BOTH,
    FX_SIDE_HOST,
    FX_SIDE_DEVICE,
} FxSide;

enum {
    FX_RESULT_LIVE = 1,
    FX_RESULT_PICKED = 2, /* a carry can be live without this */
};

/* Visits refer to each other by their place in the walk. */
typedef struct {
    FxRef ref;
    bool is_leaf;
    uint32_t operand_count; /* 0 for a leaf */
    uint32_t binder;        /* of a member, if the walk holds it; else FX_NONE */
    uint32_t *operands;     /* FX_NONE for one that is not followed */
    uint8_t *results;
} FxVisit;

typedef struct {
    /* Set by the caller. */
    const FxGraph *graph;
    FxArena *arena;
    bool (*is_leaf)(const FxGraph *graph, FxRef ref, const void *context); /* may be null */
    const void *context;
    FxSide side;
    bool keeps_dead;     /* every result counts as live */
    bool follows_demand; /* a state's columns that are kept on demand are live only if read */
    /* Operands come before their users, and all that one root needs before the rest. */
    FX_LIST(FxVisit) visits;
    FxWords roots;
} FxWalk;

void fx_walk(FxWalk *walk, const FxRef *roots, uint32_t count);

static inline const FxNode *fx_visited(const FxWalk *walk, uint32_t visit) {
    return fx_node(walk->graph, walk->visits.items[visit].ref);
}

typedef struct {
    FxRef state; /* or history; 0 for none */
    uint32_t column;
} FxStateColumn;

/* The column that a visit is, as a member, a follow or the pick of a tap. */
FxStateColumn fx_state_column(const FxWalk *walk, uint32_t at);

/* A visit's node, built again from what the earlier visits have become. */
FxRef fx_rebuild(FxGraph *graph, const FxWalk *walk, uint32_t at, const FxRef *rebuilt);

/* The walk of one kernel. Its leaves are columns and host values. */
FxWalk fx_walk_kernel(const FxGraph *graph, FxArena *arena, FxWords roots);

/* The extents and fields of the outputs, or of the hashed ones. */
FxWords fx_output_roots(const FxGraph *graph, FxArena *arena, bool only_hashed);

/* How many of those roots are one output's: its extents, if it is an array, and then its fields. */
static inline uint32_t fx_output_root_count(const FxGraphOutput *output) {
    return (output->is_array ? 3 : 0) + output->fields.count;
}

#endif
