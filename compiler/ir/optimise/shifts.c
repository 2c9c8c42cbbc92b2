/* Turns shifts of dictionaries into dictionaries: see dictionaries.h. */
#include "compiler/ir/optimise/dictionaries.h"
#include "compiler/ir/optimise/optimise.h"

/* Those of the graph's dictionaries, each once. */
static FxWords all_keys(const FxWalk *walk) {
    FxWords keys = {0};
    FxMap seen = {0};
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxNode *node = fx_visited(walk, at);
        if (node->kind != FX_NODE_DICTIONARY)
            continue;
        const FxNode *table = fx_operand(walk->graph, node, 0);
        for (uint32_t i = 0; i < table->operand_count; i++) {
            const uint32_t key = fx_operand(walk->graph, table, i)->value.word;
            if (fx_map_get(&seen, fx_pair(0, key)) != FX_NONE)
                continue;
            fx_map_set(walk->arena, &seen, fx_pair(0, key), 0);
            FX_PUSH(walk->arena, keys, key);
        }
    }
    return keys;
}

/* A shift of a shift finds its keys too: they are among those of the first, less a multiple. */
static FxRef spelled_out(FxGraph *graph, FxArena *scratch, FxWords keys, FxRef source,
                         uint32_t by) {
    FxWords table = {0};
    FxWords operands = {0};
    FxMap seen = {0};
    FX_PUSH(scratch, operands, 0);
    for (uint32_t i = 0; by && i < keys.count; i++) {
        for (uint32_t key = keys.items[i];
             key >= by && fx_map_get(&seen, fx_pair(0, key)) == FX_NONE; key -= by) {
            fx_map_set(scratch, &seen, fx_pair(0, key), 0);
            FX_PUSH(scratch, table, fx_graph_word(graph, key - by));
            FX_PUSH(scratch, operands, fx_graph_lookup(graph, source, key));
        }
    }
    if (!table.count)
        return fx_graph_word(graph, 0);
    operands.items[0] = fx_graph_add(
        graph,
        (FxNode){.kind = FX_NODE_TABLE, .operands = table.items, .operand_count = table.count});
    return fx_graph_add(graph, (FxNode){.kind = FX_NODE_DICTIONARY,
                                        .operands = operands.items,
                                        .operand_count = operands.count});
}

void fx_spell_out_shifts(FxGraph *graph) {
    FxArena scratch = {.exhausted = graph->arena->exhausted};
    FxWalk walk = {.graph = graph, .arena = &scratch, .keeps_dead = true};
    const FxWords roots = fx_output_roots(graph, &scratch, false);
    fx_walk(&walk, roots.items, roots.count);
    const FxWords keys = all_keys(&walk);
    FxRef *rebuilt = FX_NEW(&scratch, FxRef, walk.visits.count);
    for (uint32_t at = 0; at < walk.visits.count; at++) {
        const FxNode node = *fx_visited(&walk, at);
        rebuilt[at] = node.kind == FX_NODE_SHIFT
                          ? spelled_out(graph, &scratch, keys,
                                        rebuilt[walk.visits.items[at].operands[0]], node.number)
                          : fx_rebuild(graph, &walk, at, rebuilt);
    }
    fx_replace_outputs(graph, &walk, rebuilt);
    fx_arena_free(&scratch);
}
