/* Where columns are kept, and what buffers and passes are called. */
#include "compiler/ir/lower/lowering.h"

#include <string.h>

enum {
    /* The largest buffer that every Vulkan device can bind. */
    BUFFER_WORDS = 128 * 1024 * 1024 / 4,
    /* What a length that the frame's size decides is taken to be: 4K's pixels. */
    UNKNOWN_LENGTH = BUFFER_WORDS / 4,
};

static const char *unique_name(FxLowering *lowering, const char *stem) {
    const uint64_t key = fx_hash(stem, strlen(stem)).low;
    const uint32_t before = fx_map_get(&lowering->names, key);
    const uint32_t uses = before == FX_NONE ? 1 : before + 1;
    fx_map_set(lowering->scratch, &lowering->names, key, uses);
    return uses == 1 ? stem : fx_format(lowering->arena, "%s#%u", stem, uses);
}

const char *fx_lowering_name(FxLowering *lowering, const FxNode *node) {
    const bool is_named = node->label && node->label->name;
    return unique_name(lowering, is_named ? node->label->name : fx_node_kind_name(node->kind));
}

static FxColumn find_column(const FxLowering *lowering, const FxMap *map, uint64_t key) {
    const uint32_t at = fx_map_get(map, key);
    return at == FX_NONE ? (FxColumn){FX_NONE, 0} : lowering->columns.items[at];
}

static void keep_column(FxLowering *lowering, FxMap *map, uint64_t key, FxColumn column) {
    fx_map_set(lowering->scratch, map, key, lowering->columns.count);
    FX_PUSH(lowering->scratch, lowering->columns, column);
}

FxColumn fx_result_column(const FxLowering *lowering, FxRef ref, uint32_t result) {
    return find_column(lowering, &lowering->column_by_result, fx_pair(ref, result));
}

void fx_set_result_column(FxLowering *lowering, FxRef ref, uint32_t result, FxColumn column) {
    keep_column(lowering, &lowering->column_by_result, fx_pair(ref, result), column);
}

void fx_set_member_column(FxLowering *lowering, FxVariable variable, uint32_t member,
                          FxColumn column) {
    keep_column(lowering, &lowering->column_by_member, fx_pair(variable, member), column);
}

FxColumn fx_column_of(const FxLowering *lowering, FxRef ref) {
    const FxNode *node = fx_node(lowering->graph, ref);
    if (node->kind == FX_NODE_FOLLOW) {
        ref =
            fx_operand(lowering->graph, node, 0)->operands[lowering->follow_offset + node->number];
        node = fx_node(lowering->graph, ref);
    }
    if (node->kind == FX_NODE_BOUND)
        return find_column(lowering, &lowering->column_by_member,
                           fx_pair(node->variable, node->number));
    return node->kind == FX_NODE_PICK ? fx_result_column(lowering, node->operands[0], node->number)
                                      : fx_result_column(lowering, ref, 0);
}

FxColumnInfo fx_column_info(FxLowering *lowering, const FxNode *node, uint32_t result,
                            FxType type) {
    FxColumnInfo info = {NULL, type == FX_FLOAT ? FX_AS_FLOAT : FX_AS_UINT};
    if (node->label && node->label->columns)
        info = node->label->columns[result];
    if (!info.name)
        info.name = fx_format(lowering->arena, "%u", result);
    return info;
}

static uint64_t likely_length(const FxGraph *graph, const FxNode *length) {
    /* A column that is made on a condition is as long as when that holds. */
    if (length->kind == FX_NODE_OP && length->number == FX_OP_SELECT) {
        const FxNode *otherwise = fx_operand(graph, length, 2);
        if (otherwise->kind == FX_NODE_CONSTANT && otherwise->value.word == 0)
            return likely_length(graph, fx_operand(graph, length, 1));
    }
    if (length->kind == FX_NODE_CONSTANT)
        return (int32_t)length->value.word < 0 ? 0 : length->value.word;
    for (uint32_t i = 0; length->kind == FX_NODE_OP && length->number == FX_OP_ADD && i < 2; i++)
        if (fx_operand(graph, length, i)->kind == FX_NODE_CONSTANT)
            return likely_length(graph, fx_operand(graph, length, i)) +
                   likely_length(graph, fx_operand(graph, length, 1 - i));
    return UNKNOWN_LENGTH;
}

static uint32_t columns_per_buffer(const FxGraph *graph, FxRef length) {
    const uint64_t lines =
        (likely_length(graph, fx_node(graph, length)) + FX_COLUMN_ALIGNMENT - 1) /
        FX_COLUMN_ALIGNMENT;
    const uint64_t columns = BUFFER_WORDS / FX_COLUMN_ALIGNMENT / (lines ? lines : 1);
    return columns ? (uint32_t)columns : 1;
}

/* The first buffer from `first` on that has this length and room to spare; made if need be. */
static uint32_t buffer_with_room(FxLowering *lowering, const char *name, uint32_t first,
                                 FxRef length) {
    FxPlan *plan = &lowering->program->plan;
    const uint32_t room = columns_per_buffer(lowering->graph, length);
    for (uint32_t at = first; at < plan->buffers.count; at++)
        if (lowering->lengths.items[at] == length && plan->buffers.items[at].columns.count < room)
            return at;
    const uint32_t part = plan->buffers.count - first;
    const FxBuffer buffer = {.name = part ? fx_format(lowering->arena, "%s/%u", name, part) : name,
                             .length = fx_host_register(&lowering->host, length),
                             .asset = FX_NONE};
    FX_PUSH(lowering->arena, plan->buffers, buffer);
    FX_PUSH(lowering->scratch, lowering->lengths, length);
    return plan->buffers.count - 1;
}

FxStatus fx_place_columns(FxLowering *lowering, const FxNode *node, const char *name,
                          const FxColumnRequest *requests, uint32_t count, FxColumn *columns) {
    FxPlan *plan = &lowering->program->plan;
    const uint32_t first = plan->buffers.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!requests[i].length)
            continue;
        const FxNode *length = fx_node(lowering->graph, requests[i].length);
        if (length->rate > FX_RATE_FIXED || length->free)
            return FX_FAIL(lowering->error, FX_BAD_INPUT,
                           "the size of an array in %s must not vary with time or by element",
                           fx_owner_text(fx_owner_of(node)).text);
        const uint32_t at = buffer_with_room(lowering, name, first, requests[i].length);
        plan->buffers.items[at].owner = fx_owner_of(node);
        columns[i] = (FxColumn){at, plan->buffers.items[at].columns.count};
        FX_PUSH(lowering->arena, plan->buffers.items[at].columns, requests[i].info);
    }
    return FX_OK;
}

void fx_place_table(FxLowering *lowering, FxRef ref, uint32_t index) {
    FxPlan *plan = &lowering->program->plan;
    const FxNode *table = fx_node(lowering->graph, ref);
    const FxRef length = fx_graph_word(lowering->graph, table->operand_count);
    uint32_t at = fx_map_get(&lowering->table_buffer_by_length, fx_pair(length, index));
    if (at == FX_NONE) {
        at = buffer_with_room(lowering, unique_name(lowering, "tables"), plan->buffers.count,
                              length);
        fx_map_set(lowering->scratch, &lowering->table_buffer_by_length, fx_pair(length, index),
                   at);
    }
    FxBuffer *buffer = &plan->buffers.items[at];
    fx_set_result_column(lowering, ref, 0, (FxColumn){at, buffer->columns.count});
    const FxColumnInfo info = fx_column_info(lowering, table, buffer->columns.count, table->type);
    FX_PUSH(lowering->arena, buffer->columns, info);
}

static FxStatus place_state_buffers(FxLowering *lowering, const char *name, FxPlacedState *placed) {
    FxPlan *plan = &lowering->program->plan;
    const FxNode *node = fx_node(lowering->graph, placed->node);
    FxColumnRequest *requests = FX_NEW(lowering->scratch, FxColumnRequest, node->results);
    for (uint32_t k = 0; k < node->results; k++)
        requests[k] = (FxColumnRequest){
            fx_column_length(lowering->graph, &lowering->binders, node->operands[k]),
            fx_column_info(lowering, node, k, fx_operand(lowering->graph, node, k)->type)};
    FxColumn *front = FX_NEW(lowering->scratch, FxColumn, node->results);
    FxColumn *back = FX_NEW(lowering->scratch, FxColumn, node->results);
    const uint32_t first = plan->buffers.count;
    FX_TRY(fx_place_columns(lowering, node, name, requests, node->results, front));
    const uint32_t count = plan->buffers.count - first;
    const char *back_name = fx_format(lowering->arena, "%s (back)", name);
    FX_TRY(fx_place_columns(lowering, node, back_name, requests, node->results, back));
    for (uint32_t at = first; at < first + count; at++)
        FX_PUSH(lowering->arena, plan->systems.items[placed->system].state,
                (FxState){at, at + count, node->kind == FX_NODE_HISTORY, node->number});
    placed->front = front;
    placed->back = back;
    return FX_OK;
}

FxStatus fx_place_state(FxLowering *lowering, FxRef ref, FxPlacedState *placed) {
    const uint32_t known = fx_map_get(&lowering->state_by_node, ref);
    if (known != FX_NONE) {
        *placed = lowering->states.items[known];
        return FX_OK;
    }
    FxPlan *plan = &lowering->program->plan;
    const FxNode *node = fx_node(lowering->graph, ref);
    if (node->kind == FX_NODE_HISTORY)
        FX_TRY(fx_place_state(lowering, fx_state_of(lowering->graph, ref), placed));
    const char *name = fx_lowering_name(lowering, node);
    if (node->kind == FX_NODE_STATE) {
        placed->system = plan->systems.count;
        const FxRegister step = fx_host_new_register(&lowering->host, fx_word(0));
        const FxLabel clock = node->label ? *node->label : (FxLabel){0};
        FX_PUSH(lowering->arena, plan->systems,
                (FxSystem){.name = name, .step = step, .rate = clock.rate, .origin = clock.origin});
    }
    placed->node = ref;
    fx_map_set(lowering->scratch, &lowering->binders, node->variable, ref);
    FX_TRY(place_state_buffers(lowering, name, placed));
    fx_map_set(lowering->scratch, &lowering->state_by_node, ref, lowering->states.count);
    FX_PUSH(lowering->scratch, lowering->states, *placed);
    return FX_OK;
}
