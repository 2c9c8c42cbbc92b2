#include "compiler/ir/graph/iterations.h"

static uint64_t saturate(uint64_t iterations) {
    return iterations < FX_COUNTLESS_ITERATIONS ? iterations : FX_COUNTLESS_ITERATIONS;
}

static uint64_t own_iterations(const FxGraph *graph, const FxNode *loop) {
    int64_t range[3];
    for (uint32_t i = 0; i < 3; i++) {
        const FxNode *operand = fx_node(graph, loop->operands[i]);
        if (!operand->is_known)
            return FX_ASSUMED_ITERATIONS + 1;
        range[i] = (int32_t)operand->value.word;
    }
    const int64_t step = range[2] > 0 ? range[2] : 1;
    return range[1] > range[0] ? (uint64_t)((range[1] - range[0] + step - 1) / step) + 1 : 1;
}

/* A loop lies inside those whose variables it uses, and they come after it in the walk. */
uint32_t fx_most_iterations(const FxWalk *kernel) {
    FxMap iterations_by_variable = {0};
    uint64_t total = 0;
    for (uint32_t at = kernel->visits.count; at-- > 0;) {
        const FxNode *node = fx_visited(kernel, at);
        if (node->kind != FX_NODE_LOOP || kernel->visits.items[at].is_leaf)
            continue;
        uint32_t count;
        const FxVariable *free = fx_graph_free(kernel->graph, kernel->visits.items[at].ref, &count);
        uint64_t starts = 1;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t outer = fx_map_get(&iterations_by_variable, free[i]);
            starts = outer != FX_NONE && outer > starts ? outer : starts;
        }
        const uint64_t iterations = saturate(starts * own_iterations(kernel->graph, node));
        fx_map_set(kernel->arena, &iterations_by_variable, node->variable, (uint32_t)iterations);
        total = saturate(total + iterations);
    }
    return (uint32_t)total;
}
