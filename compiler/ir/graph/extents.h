/* The sizes of grids and columns, as nodes. Sizes that are the same node are the same in any run.
 */
#ifndef FX_COMPILER_IR_GRAPH_EXTENTS_H
#define FX_COMPILER_IR_GRAPH_EXTENTS_H

#include "compiler/ir/graph/builder.h"

/* The number of elements in a map's or a scatter's grid; under 1 is none. */
FxRef fx_grid_size(FxGraph *graph, const FxNode *node);
/* Whether that is `size`, unless the grid is empty. */
bool fx_grid_has_size(FxGraph *graph, const FxNode *node, FxRef size);
/* Whether an index is the place of a map's or a scatter's own element. */
bool fx_is_own_place(FxGraph *graph, const FxNode *reader, FxRef index);

/* `binders` leads from the variable of each repeat and state around the column to its node. The
 * length is 0, which is no node, if it follows from any other variable. */
FxRef fx_column_length(FxGraph *graph, const FxMap *binders, FxRef ref);
/* Where a part of a join ends, given where it starts. */
FxRef fx_length_after(FxGraph *graph, FxRef before, FxRef length);

#endif
