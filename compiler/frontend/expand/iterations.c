/* The limit on a user's loops, which keeps a slip in a bound from holding a device for minutes. */
#include "compiler/frontend/expand/expander.h"

#include <string.h>

FxRef fx_counted(FxExpander *expander, FxSpan span, const char *name, FxRef scalar, FxRef when) {
    FxGraph *graph = expander->graph;
    uint32_t number = 0;
    while (number < graph->counters.count && strcmp(graph->counters.items[number], name) != 0)
        number++;
    if (number == FX_MAX_COUNTERS) {
        fx_fail(expander, span, "a scene has at most %d counters", FX_MAX_COUNTERS);
        return 0;
    }
    if (number == graph->counters.count)
        FX_PUSH(expander->arena, graph->counters, name);
    return fx_graph_add(graph, (FxNode){.kind = FX_NODE_COUNT,
                                        .number = number,
                                        .operands = (FxRef[]){scalar, when},
                                        .operand_count = 2});
}

/* FX_NONE unless nothing can change it while the scene runs. */
static uint32_t known_iterations(const FxGraph *graph, const FxValue *range) {
    const FxRef refs[] = {range->range.from, range->range.to, range->range.step};
    int64_t values[FX_COUNT_OF(refs)];
    for (size_t i = 0; i < FX_COUNT_OF(refs); i++) {
        const FxNode *node = fx_node(graph, refs[i]);
        if (!node->is_known || node->has_param)
            return FX_NONE;
        values[i] = (int32_t)node->value.word;
    }
    const int64_t step = values[2] > 1 ? values[2] : 1;
    const int64_t iterations =
        values[1] > values[0] ? (values[1] - values[0] + step - 1) / step : 0;
    return iterations < FX_NONE ? (uint32_t)iterations : FX_NONE - 1;
}

/* The distance between two ints fits a uint, and the new end lies between them. A loop that can
 * leave early is at fault only if its last iteration does not. */
void fx_cut_loop(FxExpander *expander, FxSpan span, uint32_t iterations, FxRef counter,
                 FxRef head[FX_LOOP_HEAD]) {
    FxGraph *graph = expander->graph;
    const FxRef from = head[0];
    const FxRef to = head[1];
    const FxRef step = fx_graph_op(graph, FX_OP_SMAX, head[2], fx_graph_word(graph, 1), 0);
    const FxRef stop = head[3];
    const FxRef stride =
        fx_graph_op(graph, FX_OP_UMIN, step, fx_graph_word(graph, UINT32_MAX / iterations), 0);
    const FxRef reach = fx_graph_op(graph, FX_OP_MUL, stride, fx_graph_word(graph, iterations), 0);
    const FxRef is_over = fx_graph_op(
        graph, FX_OP_BOTH, fx_graph_op(graph, FX_OP_SLT, from, to, 0),
        fx_graph_op(graph, FX_OP_ULT, reach, fx_graph_op(graph, FX_OP_SUB, to, from, 0), 0), 0);
    const FxRef end = fx_graph_op(graph, FX_OP_SELECT, is_over,
                                  fx_graph_op(graph, FX_OP_ADD, from, reach, 0), to);
    const char *name = fx_format(expander->arena,
                                 "error: a loop whose bound varies would make over %d iterations, "
                                 "counting those of the loops with constant bounds around it",
                                 FX_MAX_ITERATIONS);
    if (stop == fx_graph_bool(graph, false)) {
        const FxRef counted = fx_counted(expander, span, name, end, is_over);
        head[1] = counted ? counted : end;
        return;
    }
    const FxRef is_last =
        fx_graph_op(graph, FX_OP_ULE, fx_graph_op(graph, FX_OP_SUB, end, counter, 0), step, 0);
    const FxRef is_cut =
        fx_graph_op(graph, FX_OP_BOTH, fx_graph_op(graph, FX_OP_BOTH, is_over, is_last, 0),
                    fx_graph_op(graph, FX_OP_NOT, stop, 0, 0), 0);
    head[1] = end;
    const FxRef counted = fx_counted(expander, span, name, stop, is_cut);
    head[3] = counted ? counted : stop;
}

const FxValue *fx_limit_iterations(FxExpander *expander, FxSpan span, const FxValue *range) {
    const uint32_t allowed = FX_MAX_ITERATIONS / expander->iterations;
    const uint32_t iterations = known_iterations(expander->graph, range);
    if (iterations == FX_NONE) {
        FxValue *limited = fx_value_copy(expander->arena, range);
        limited->range.most_iterations = allowed;
        return limited;
    }
    if (iterations <= allowed) {
        expander->iterations *= iterations ? iterations : 1;
        return range;
    }
    fx_fail(expander, span, "this loop makes %.0f iterations%s, and the limit is %d",
            (double)iterations * expander->iterations,
            expander->iterations > 1 ? " with those around it" : "", FX_MAX_ITERATIONS);
    fx_report_help(expander->diagnostics,
                   "a loop is serial; spread the work over an array with `map` and `reduce`");
    return &fx_poison;
}
