/* Columns that one run of a routine leaves for the next. While nothing is carried over they take no
 * memory, and the kernel that would fill them skips its stores. */
#include "compiler/ir/lowering.h"

static uint32_t next_operand(const FxNode *node, uint32_t result) {
    return FX_REPEAT_HEAD + node->results + result;
}

static bool is_kept(const FxVisit *visit, uint32_t result) {
    return visit->results[result] == FX_RESULT_LIVE;
}

static uint32_t count_uses(const FxWalk *walk, uint32_t used) {
    uint32_t uses = 0;
    for (uint32_t at = used + 1; at < walk->visits.count; at++)
        for (uint32_t i = 0; i < walk->visits.items[at].operand_count; i++)
            uses += walk->visits.items[at].operands[i] == used;
    return uses;
}

void fx_find_conditional_columns(FxLowering *lowering, const FxWalk *walk) {
    lowering->condition_by_result = (FxMap){0};
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxVisit *visit = &walk->visits.items[at];
        const FxNode *node = fx_visited(walk, at);
        for (uint32_t k = 0; fx_node_carries_over(node) && k < node->results; k++) {
            const FxNode *next = fx_operand(walk->graph, node, next_operand(node, k));
            if (is_kept(visit, k) && next->kind == FX_NODE_PICK &&
                fx_operand(walk->graph, next, 0)->kind == FX_NODE_MAP &&
                count_uses(walk, visit->operands[next_operand(node, k)]) == 1)
                fx_map_set(lowering->scratch, &lowering->condition_by_result,
                           fx_pair(next->operands[0], next->number), node->operands[0]);
        }
    }
}

FxRef fx_conditional_length(FxLowering *lowering, FxRef column, FxRef condition) {
    FxGraph *graph = lowering->graph;
    const FxRef length = fx_column_length(graph, &lowering->binders, column);
    return condition == FX_NONE
               ? length
               : fx_graph_op(graph, FX_OP_SELECT, condition, length, fx_graph_word(graph, 0));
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
    FX_TRY(fx_place_columns(lowering, fx_lowering_name(lowering, node), requests, node->results,
                            columns));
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
