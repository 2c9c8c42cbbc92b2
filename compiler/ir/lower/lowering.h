/* What the parts of lowering share.
 *
 *     lower.c        outputs and systems
 *     upstream.c     systems that read others
 *     routine.c      their passes, with what guards.c, taps.c, readers.c and conditional.c find out
 *     carry_over.c   what one run of a routine leaves for the next
 *     columns.c      buffers
 *     emit.c         kernels */
#ifndef FX_COMPILER_IR_LOWER_LOWERING_H
#define FX_COMPILER_IR_LOWER_LOWERING_H

#include "compiler/ir/graph/extents.h"
#include "compiler/ir/graph/walk.h"
#include "compiler/ir/lower/host.h"
#include "compiler/ir/lower/lower.h"

/* A state or a history, and where its columns are. */
typedef struct {
    FxRef node;
    uint32_t system;
    const FxColumn *front, *back;
} FxPlacedState;

/* A map's column that is stored only while a host bool holds, and what is stored in it then. */
typedef struct {
    FxRef condition, value;
} FxConditional;

typedef struct {
    FxGraph *graph;
    FxArena *arena;
    FxArena *scratch;
    FxProgram *program;
    FxError *error;
    FxHost host;
    FX_LIST(FxPlacedState) states; /* a state comes before its histories */
    FxMap state_by_node;
    FxMap buffer_by_asset;
    FxMap table_buffer_by_length;
    FxMap kernel_by_hash;
    FxMap counters; /* from the graph's numbers to the plan's */
    FxMap names;
    FxMap binders;   /* from the variables of repeats and states to their nodes */
    FxWords lengths; /* the node behind each buffer's length */
    FX_LIST(FxColumn) columns;
    /* Of the routine being made. Both maps lead to `columns`. */
    FxMap column_by_result;
    FxMap column_by_member;
    FxMap conditional_by_result;
    FX_LIST(FxConditional) conditionals;
    uint32_t follow_offset; /* where, among a state's operands, its follows are */
    bool is_in_system;
} FxLowering;

/* The node's label or kind, with a number after it if that was taken. */
const char *fx_lowering_name(FxLowering *lowering, const FxNode *node);

static inline const char *fx_owner_of(const FxNode *node) {
    return node->label ? node->label->owner : NULL;
}

/* Where a result of a node is, a member of a variable, or any column that has been made. One that
 * has no place yet has the buffer FX_NONE. A node that is itself a column has the one result 0. */
FxColumn fx_result_column(const FxLowering *lowering, FxRef ref, uint32_t result);
FxColumn fx_column_of(const FxLowering *lowering, FxRef ref);
void fx_set_result_column(FxLowering *lowering, FxRef ref, uint32_t result, FxColumn column);
void fx_set_member_column(FxLowering *lowering, FxVariable variable, uint32_t member,
                          FxColumn column);

typedef struct {
    FxRef length; /* 0 for a column that is not wanted */
    FxColumnInfo info;
} FxColumnRequest;

FxColumnInfo fx_column_info(FxLowering *lowering, const FxNode *node, uint32_t result, FxType type);
/* Makes buffers for a node's columns. Those of one length share, as far as a buffer's size allows.
 */
FxStatus fx_place_columns(FxLowering *lowering, const FxNode *node, const char *name,
                          const FxColumnRequest *requests, uint32_t count, FxColumn *columns);
/* Gives a table its column. Those of one length that are first loaded at one index share a buffer,
 * as the fields of a table of records do. So like passes get like columns, and share a kernel. */
void fx_place_table(FxLowering *lowering, FxRef ref, uint32_t index);
/* Gives a state or history its buffers and its system, if it has none yet. */
FxStatus fx_place_state(FxLowering *lowering, FxRef ref, FxPlacedState *placed);
/* Places every state and history that the placed ones read, however indirectly. */
FxStatus fx_place_upstream(FxLowering *lowering);
/* Once all have their routines, renumbers the systems so that each follows those that it reads. */
FxStatus fx_sort_systems(FxLowering *lowering);

/* For each visit that makes columns, the host bool under which they are needed; 0 for always. */
const FxRef *fx_guards(FxGraph *graph, const FxWalk *walk);
/* For each visit, whether it is a tap whose system moves on while it is still being read. */
const bool *fx_copied_taps(const FxWalk *walk);

/* A map that is a part of a join. */
typedef struct {
    uint32_t join;  /* its visit; 0 for any other node, as a join is never the first */
    uint32_t first; /* the join's operand at which the part begins */
    FxRef offset;
} FxPart;

/* One for each visit. */
const FxPart *fx_join_parts(FxGraph *graph, const FxWalk *walk);
/* For each visit, that of the index at which it is first loaded; or else its own. */
const uint32_t *fx_first_indices(const FxWalk *walk);

/* Notes the columns of a routine's maps that need not always be stored. */
void fx_find_conditional_columns(FxLowering *lowering, const FxWalk *walk);
/* The condition is FX_NONE for any other column. */
FxConditional fx_conditional(const FxLowering *lowering, FxRef map, uint32_t result);
/* The length of a column that is only there if a condition holds, which may be FX_NONE. */
FxRef fx_conditional_length(FxLowering *lowering, FxRef column, FxRef condition);
/* Gives buffers to the members of a node that carries columns over. */
FxStatus fx_begin_carry_over(FxLowering *lowering, const FxVisit *visit);
/* Follows its body: names its results, and keeps its columns for the next run. */
void fx_end_carry_over(FxLowering *lowering, const FxVisit *visit, FxRef guard, FxRoutine *routine);

/* Fills in a pass for the live results of a map or scatter, which must have their columns. A part
 * of a join has an `offset`, at which it starts to store; for any other that is 0, no node. */
FxStatus fx_emit_kernel(FxLowering *lowering, const FxVisit *visit, FxRef offset, FxPass *pass);
/* The plan's number for one of the graph's counters, which is added to the plan if need be. */
uint32_t fx_counter_number(FxLowering *lowering, uint32_t counter);

/* Appends the passes that make some columns. */
FxStatus fx_lower_passes(FxLowering *lowering, FxWords roots, FxRoutine *routine);
void fx_add_copy(FxLowering *lowering, FxRoutine *routine, FxRegister guard, FxColumn target,
                 FxColumn source);

#endif
