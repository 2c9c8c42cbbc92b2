/* The optimiser's passes over the graph. None changes a bit, so none may move a value from the
 * device to the host, which is more precise. */
#ifndef FX_COMPILER_IR_OPTIMISE_OPTIMISE_H
#define FX_COMPILER_IR_OPTIMISE_OPTIMISE_H

#include "compiler/ir/graph/walk.h"

/* Makes one of any maps, scatters and repeats that differ only in their variables. */
void fx_merge_arrays(FxGraph *graph, FxArena *scratch);

/* Takes loads past columns that hold one host value, and past maps that only copy. */
void fx_forward_columns(FxGraph *graph, FxArena *scratch);

/* Computes a map inside its one reader, where that reads it only at its own place. */
void fx_fuse_maps(FxGraph *graph, FxArena *scratch);

/* Makes each part of a join a map that nothing else uses. Lowering relies on it. */
void fx_separate_parts(FxGraph *graph, FxArena *scratch);

/* The walk of all device work that the outputs need. */
FxWalk fx_walk_outputs(const FxGraph *graph, FxArena *scratch, bool keeps_dead);

void fx_replace_outputs(FxGraph *graph, const FxWalk *walk, const FxRef *rebuilt);

/* The visit of the map that a visit picks from, and of the one that it loads from; or FX_NONE. */
uint32_t fx_map_behind(const FxWalk *walk, uint32_t at);
uint32_t fx_map_loaded(const FxWalk *walk, uint32_t at);
/* What takes the place of a load must be on the device, as the load was. */
FxRef fx_on_device(FxGraph *graph, FxRef value);

#endif
