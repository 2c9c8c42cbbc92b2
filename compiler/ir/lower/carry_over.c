/* Columns that one run of a routine leaves for the next. While nothing is carried over they take no
 * memory, and the kernel that would fill them skips its stores. */
#include "compiler/ir/lower/lowering.h"

static uint32_t next_operand(const FxNode *node, uint32_t result) {
    return FX_REPEAT_HEAD + node->results + result;
}

/* Live but not picked, so it is the next run that reads it. */
static bool is_kept(const FxVisit *visit, uint32_t result) {
    return visit->results[result] == FX_RESULT_LIVE;
}

FxStatus fx_begin_carry_over(FxLowering *lowering, const FxVisit *visit) {
    const FxNode *node = fx_node(lowering->graph, visit->ref);
    FxColumnRequest *requests = FX_NEW(lowering->scratch, FxColumnRequest, node->results);
    FxColumn *columns = FX_NEW(lowering->scratch, FxColumn, node->results);
    fx_map_set(lowering->scratch, &lowering->binders, node->variable, visit->ref);
    for (uint32_t k = 0; k < node->results; k++) {
        const FxRef first = node->operands[FX_REPEAT_HEAD + k];
        if (is_kept(visit, k))
            requests[k] = (FxColumnRequest){
                fx_conditional_length(lowering, first, node->operands[0]),
                fx_column_info(lowering, node, k, fx_node(lowering->graph, first)->type)};
    }
    FX_TRY(fx_place_columns(lowering, node, fx_lowering_name(lowering, node), requests,
                            node->results, columns));
    for (uint32_t k = 0; k < node->results; k++)
        if (is_kept(visit, k))
            fx_set_member_column(lowering, node->variable, k, columns[k]);
    return FX_OK;
}

void fx_end_carry_over(FxLowering *lowering, const FxVisit *visit, FxRef guard,
                       FxRoutine *routine) {
    FxGraph *graph = lowering->graph;
    const FxNode *node = fx_node(graph, visit->ref);
    const FxRef keeps =
        guard ? fx_graph_op(graph, FX_OP_BOTH, guard, node->operands[0], 0) : node->operands[0];
    for (uint32_t k = 0; k < node->results; k++) {
        if (!visit->results[k])
            continue;
        const FxNode *next = fx_operand(graph, node, next_operand(node, k));
        const FxColumn column = fx_column_of(lowering, node->operands[next_operand(node, k)]);
        fx_set_result_column(lowering, visit->ref, k, column);
        if (is_kept(visit, k))
            fx_add_copy(
                lowering, routine, fx_host_register(&lowering->host, keeps),
                fx_column_of(lowering, fx_graph_member(graph, node->variable, k, next->type)),
                column);
    }
}
