/* The signal graph: the Signal IR as the front end builds it, before anything is scheduled.
 *
 * It is one pure, acyclic graph of scalars and columns (arrays of one scalar). Equal nodes are one
 * node, and an operand always has a lower number than its user. Nothing has a place yet: lowering
 * gives each scalar to the host or to a kernel by its rate, and to the innermost branch and the
 * outermost loop that can hold it.
 *
 * Loops, maps and states bind variables, and each binds a variable of its own. A signal such as
 * `time` is a variable that nothing has bound yet; the front end replaces it by substitution. */
#ifndef FX_COMPILER_IR_GRAPH_GRAPH_H
#define FX_COMPILER_IR_GRAPH_GRAPH_H

#include "format/plan.h"

typedef uint32_t FxRef;      /* a node; 0 is none */
typedef uint32_t FxVariable; /* 0 is none */

typedef enum {
    FX_RATE_CODE,     /* a constant that is compiled in */
    FX_RATE_SIZE,     /* from sizes: as settled as code, but a kernel takes it as data */
    FX_RATE_CONSTANT, /* from the value table */
    FX_RATE_FIXED,    /* from inputs that last a run, such as the frame's size */
    FX_RATE_TIME,     /* one value a step or frame */
    FX_RATE_ELEMENT,  /* on the device */
} FxRate;

/* X(NAME, name). Operands are in brackets; n is the node's `results`. A node with results has no
 * value of its own: picks take them. */
#define FX_NODES(X)                                                                                \
    X(CONSTANT, constant)   /* `value` */                                                          \
    X(SLOT, slot)           /* `value` as data; `number` tells slots apart */                      \
    X(SIZE, size)           /* likewise, for a size: see sizes.c */                                \
    X(INPUT, input)         /* the graph's input `number` */                                       \
    X(BOUND, bound)         /* member `number` of `variable` */                                    \
    X(OP, op)               /* the FxOp `number` of its operands */                                \
    X(BY_RATE, by_rate)     /* [host, device]: the first on the host, the second in a kernel */    \
    X(ASK, ask)             /* [value], a request to whatever binds the signal `variable` */       \
    X(CANONICAL, canonical) /* [float] as it is stored; always on the device */                    \
    X(COUNT, count)         /* [value, bool or word]: the value; adds that to counter `number` */  \
    X(LOAD, load)           /* [column, index]; zero outside the column */                         \
    X(PICK, pick)           /* [node]: its result `number` */                                      \
    X(IF, if)               /* [bool, n then, n else] */                                           \
    X(LOOP, loop)           /* [from, to, step, stop, n first, n next], as in kernel.h, with its   \
                               hint in `number`. Member 0 is the counter; 1 + k is carry k. */     \
    X(TABLE, table)         /* [host values...] as a column, which the host can read too */        \
    X(ASSET, asset)         /* the graph's asset `number` as a column, likewise */                 \
    X(MAP, map)             /* [width, height, depth, n values] as columns, over `number` axes.    \
                               Members 0 to 2 are the coordinates. Floats come canonical. */       \
    X(SCATTER, scatter)     /* [length, fill, items, then any number of (index, n words)]: columns \
                               that start as the constant fill, into which each item combines its  \
                               words by the FxOp `number`. Member 0 is the item. */                \
    X(SORT, sort)           /* [ties]: the order, by the low `number` bits; see FX_PASS_SORT */    \
    X(BINS, bins)           /* [keys, bins] or [keys, bins, ties]: the order and the starts */     \
    X(SCAN, scan)           /* [words]: a column; see FX_PASS_SCAN */                              \
    X(DECODE, decode)       /* [frame, length, asset]: a column; see FX_PASS_DECODE */             \
    X(JOIN, join)       /* [any number of (n columns of one length)]: those parts end to end */    \
    X(REPEAT, repeat)   /* [limit, n first, n next] columns; member k is column k, and column      \
                           `number` is the stop flag. See FX_PASS_REPEAT, and                      \
                           fx_node_carries_over. */                                                \
    X(STATE, state)     /* [n first, n next] columns, with nothing else free in them. Member 0     \
                           is the number of the step being made, and 1 + k is column k of the      \
                           step before. Only taps, histories and follows use it. */                \
    X(HISTORY, history) /* [n first, n next, state]: like a state, but it steps along with that    \
                           one, and is the only user of follows. `number` is FxState's memory. */  \
    X(FOLLOW, follow)   /* [state]: its column `number` at the step being made */                  \
    X(TAP, tap)         /* [state or history, step]: its columns at that step, then at the one     \
                           before */                                                               \
    X(LOOKUP, lookup)   /* [dictionary]: its word under the key `number`, or 0 */                  \
    X(SHIFT, shift)     /* [dictionary]: its entries, with `number` taken from each key */         \
    X(DICTIONARY, dictionary) /* [table of n keys, n words]; see dictionaries.h */

typedef enum {
#define X(NAME, name) FX_NODE_##NAME,
    FX_NODES(X)
#undef X
    FX_NODE_KIND_COUNT
} FxNodeKind;

/* Where a node's fixed operands end and its lists begin. */
enum {
    FX_IF_HEAD = 1,
    FX_LOOP_HEAD = 4,
    FX_MAP_HEAD = 3,
    FX_SCATTER_HEAD = 3,
    FX_REPEAT_HEAD = 1
};

/* How far the optimiser may run a map together with what reads it. It changes no bit. */
typedef enum {
    FX_BOUNDARY_NONE,
    FX_BOUNDARY_STAGE,    /* fused at any size, unless that multiplies the program's code */
    FX_BOUNDARY_ISOLATED, /* its kernel is hot; if costly, it is fused only into a plain reader */
    FX_BOUNDARY_STORED,   /* never fused, nor passed over as a copy */
} FxBoundary;

/* Names for messages and listings, and a state's clock. No hash covers them. */
typedef struct {
    const char *name;
    const char *owner;           /* see fx_owner_text */
    const FxColumnInfo *columns; /* one a result, or null */
    const bool *is_on_demand;    /* of a state: one a result, or null; see on_demand.h */
    double rate;                 /* of a state: see FxSystem */
    uint32_t origin;
} FxLabel;

/* A large scene has millions, so the fields are packed. */
typedef struct {
    /* What the builder is given. */
    const FxRef *operands;
    const FxLabel *label;
    FxScalar value; /* also filled in wherever `is_known` */
    uint32_t number;
    FxVariable variable;
    uint32_t results;
    uint32_t operand_count;
    uint32_t site; /* for a signal's member: where the source names it */
    FxNodeKind kind : 8;
    uint8_t boundary; /* of a map: an FxBoundary */
    bool is_written;  /* some expression of the scene's own has this value; see `morphed` */
    /* The builder works these out, but is given the first three for a node without operands. */
    FxType type : 8; /* of a scalar, or of a column's elements; FX_VOID for a node with results */
    FxRate rate : 8; /* a loop's members count as FX_RATE_CODE; see fx_graph_on_host */
    bool is_column;
    bool is_known;               /* a scalar that follows from constants and slots without a loop */
    bool has_param;              /* a param's slot reaches it */
    bool has_size;               /* a size reaches it, or a slot that holds one */
    uint32_t free;               /* the set of variables that it uses and does not bind */
    FxRef first_user, next_user; /* lists in which the builder finds equal nodes */
    uint32_t mark;               /* see `next_mark` */
} FxNode;

typedef enum {
    FX_VARIABLE_SIGNAL,
    FX_VARIABLE_LOOP,
    FX_VARIABLE_ELEMENT, /* of a map or scatter */
    FX_VARIABLE_REPEAT,
    FX_VARIABLE_STATE, /* of a state or history */
} FxVariableKind;

typedef struct {
    const char *name;
    double fallback;
    FxRate rate; /* FX_RATE_FIXED or FX_RATE_TIME */
} FxGraphInput;

typedef struct {
    FxParam param; /* all but its registers */
    FxRef slots[4];
} FxGraphParam;

typedef struct {
    const char *name;
    FxBytes words;
} FxGraphAsset;

typedef struct {
    const char *name;
    FxNotation notation;
    FxRef node; /* a host scalar or a column, with no variable free */
} FxGraphField;

typedef struct {
    const char *name;
    bool is_array;
    bool is_hashed;  /* false for what is only there to be inspected */
    FxRef extent[3]; /* of an array */
    FX_LIST(FxGraphField) fields;
} FxGraphOutput;

typedef struct FxGraphTables FxGraphTables;

typedef struct {
    FxArena *arena;
    FX_LIST(FxNode) nodes;
    FX_LIST(FxVariableKind) variables;
    FX_LIST(FxGraphInput) inputs;
    FX_LIST(FxGraphParam) params;
    FX_LIST(FxGraphAsset) assets;
    FX_LIST(const char *) counters; /* starts with FX_COUNTER_NON_FINITE's */
    FX_LIST(FxGraphOutput) outputs;
    FxPicture picture;
    FxGraphTables *tables;
} FxGraph;

FxGraph *fx_graph_new(FxArena *arena);

/* The pointer lasts, but building may leave it pointing at an old, equal copy. */
static inline const FxNode *fx_node(const FxGraph *graph, FxRef ref) {
    return &graph->nodes.items[ref];
}

const char *fx_node_kind_name(FxNodeKind kind);

/* Building. Each of these folds what it can without changing a bit, and finds an equal node if
 * there is one. Operands are copied. */
FxRef fx_graph_add(FxGraph *graph, FxNode node);
FxRef fx_graph_constant(FxGraph *graph, FxType type, FxScalar value);
FxRef fx_graph_word(FxGraph *graph, uint32_t word);
FxRef fx_graph_bool(FxGraph *graph, bool truth);
FxRef fx_graph_slot(FxGraph *graph, FxType type, FxScalar value, bool is_param);
FxRef fx_graph_op(FxGraph *graph, FxOp op, FxRef a, FxRef b, FxRef c);
FxRef fx_graph_load(FxGraph *graph, FxRef column, FxRef index);
FxRef fx_graph_pick(FxGraph *graph, FxRef node, uint32_t result);
FxVariable fx_graph_variable(FxGraph *graph, FxVariableKind kind);
/* A member of a variable that is not a signal. Its rate follows from the variable's kind. */
FxRef fx_graph_member(FxGraph *graph, FxVariable variable, uint32_t member, FxType type);
/* x + width * (y + height * z), in the one form that fusion recognises. */
FxRef fx_graph_place(FxGraph *graph, const FxRef coordinates[3], const FxRef extent[3]);

/* Sizes. A node that follows from sizes and code alone is one too. */
static inline bool fx_node_is_size(const FxNode *node) {
    return node->rate == FX_RATE_SIZE && node->is_known;
}
/* A constant, whose value is given, as a size. A bool becomes code, since it is there to decide. */
FxRef fx_graph_size(FxGraph *graph, FxRef origin, FxScalar value);
FxRef fx_graph_count(FxGraph *graph, uint32_t count); /* a new size */
/* What a host value, or an op on such values and indices, would be if its sizes were code. */
FxRef fx_sizes_compiled_in(FxGraph *graph, FxRef ref);
bool fx_are_equal_extents(FxGraph *graph, const FxRef *a, const FxRef *b, uint32_t count);

/* The variables free in a node, in ascending order. */
const FxVariable *fx_graph_free(const FxGraph *graph, FxRef ref, uint32_t *count);
bool fx_graph_uses(const FxGraph *graph, FxRef ref, FxVariable variable);
/* The first free variable of a kind, or 0. */
FxVariable fx_graph_uses_kind(const FxGraph *graph, FxRef ref, FxVariableKind kind);
/* Whether the host can compute it outside every loop, and so a kernel takes it as a uniform. */
bool fx_graph_on_host(const FxGraph *graph, FxRef ref);

/* Substitution: members of variables are replaced throughout a node, all at once. One substitution
 * may be applied to many nodes, which then share what they shared before. Whatever binds a variable
 * and is copied gets a new variable. Asks of a replaced variable become their values. */
typedef struct FxSubstitution FxSubstitution;
FxSubstitution *fx_substitution_new(FxGraph *graph, FxArena *arena);
void fx_substitution_set(FxSubstitution *substitution, FxVariable variable, uint32_t member,
                         FxRef replacement);
/* Replaces a whole node, in which some signal is free. */
void fx_substitution_set_node(FxSubstitution *substitution, FxRef ref, FxRef replacement);
FxRef fx_substitute(FxSubstitution *substitution, FxRef ref);

#endif
