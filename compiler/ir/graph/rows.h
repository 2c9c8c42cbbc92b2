/* Rolling expressions into rows: code for each kind of thing, and data for each thing.
 *
 * Expressions are of one kind if they differ only in values that the host has, and in the columns
 * that they load from. Many of a kind roll into one expression of a row's number, which reads those
 * values from tables, and those columns from a join of them. It has the bits of that row's own. */
#ifndef FX_COMPILER_IR_GRAPH_ROWS_H
#define FX_COMPILER_IR_GRAPH_ROWS_H

#include "compiler/ir/graph/builder.h"

/* Equal for lists of nodes that are of one kind. No value reaches it. */
FxHash fx_kind_of(FxGraph *graph, FxArena *scratch, const FxWords *refs);

/* Whether rolling may join a column to others. Any other must be the same in all rows. */
bool fx_column_is_joinable(FxGraph *graph, FxRef column);

typedef struct {
    const FxWords *items; /* the nodes of each row, which are of one kind */
    uint32_t count;
    FxRef row;
    /* Rows may stand for ranges of indices that lie end to end. A signal of one word then counts
     * from the start of a row's own range. Else `within` is 0. */
    FxVariable within;
    const FxRef *lengths; /* of each range */
    FxRef index;          /* from the start of the first */
} FxRows;

/* Gives a node for each of a row's. */
const FxRef *fx_roll(FxGraph *graph, FxArena *scratch, const FxRows *rows);

#endif
