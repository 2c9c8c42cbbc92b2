/* Resolves a graph's dictionaries and lookups, which no later stage knows.
 *
 * A dictionary stands for any number of words under constant keys, but is itself one word. So a
 * record that holds one keeps its shape whatever the entries, and can be bound, chosen, stored and
 * carried round a loop before anything knows which of them will be looked up. */
#ifndef FX_COMPILER_IR_OPTIMISE_DICTIONARIES_H
#define FX_COMPILER_IR_OPTIMISE_DICTIONARIES_H

#include "compiler/ir/graph/graph.h"

/* Each entry becomes a word of its own, which takes the same way as its dictionary does: through
 * the same selects and loads, and as one more result of the same branches, loops and arrays. No key
 * is left in the graph, so their values reach no hash. */
void fx_resolve_dictionaries(FxGraph *graph);

/* The first part of that. A shift that was not folded into its lookups, since it was chosen or
 * stored, becomes a dictionary of every key that it could have. */
void fx_spell_out_shifts(FxGraph *graph);

#endif
