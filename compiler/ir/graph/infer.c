/* A node's type, rate, known value and free variables, from those of its operands. */
#include "compiler/ir/graph/builder.h"

#include <string.h>

static void infer_leaf(FxGraph *graph, FxNode *node) {
    node->is_known =
        node->kind == FX_NODE_CONSTANT || node->kind == FX_NODE_SLOT || node->kind == FX_NODE_SIZE;
    node->has_size = node->kind == FX_NODE_SIZE;
    node->has_param = node->has_param && node->kind == FX_NODE_SLOT;
    node->free = node->kind == FX_NODE_BOUND ? fx_set_of(graph, node->variable) : 0;
    if (!node->is_known)
        node->value = fx_word(0);
    else if (node->type != FX_FLOAT)
        node->value = fx_word(node->value.word);
    if (node->kind != FX_NODE_BOUND)
        node->is_column = fx_node_is_data(node);
    if (node->kind == FX_NODE_CONSTANT || node->kind == FX_NODE_TABLE)
        node->rate = FX_RATE_CODE;
    else if (node->kind == FX_NODE_SIZE)
        node->rate = FX_RATE_SIZE;
    else if (node->kind == FX_NODE_SLOT || node->kind == FX_NODE_ASSET)
        node->rate = FX_RATE_CONSTANT;
}

static void set_known(FxNode *node, const FxNode *source) {
    node->is_known = source->is_known;
    node->value = source->value;
}

static void infer_op(const FxGraph *graph, FxNode *node) {
    const FxOpInfo *info = &fx_ops[node->number];
    node->type =
        (uint8_t)(info->result == FX_ANY ? fx_operand(graph, node, 1)->type : info->result);
    FxScalar values[3] = {{0}};
    for (uint32_t i = 0; i < node->operand_count && i < FX_COUNT_OF(values); i++) {
        if (!fx_operand(graph, node, i)->is_known)
            return;
        values[i] = fx_operand(graph, node, i)->value;
    }
    node->is_known = true;
    node->value = fx_op_evaluate((FxOp)node->number, values[0], values[1], values[2]);
}

static FxScalar asset_element(FxBytes words, FxType type, uint32_t index) {
    if (index >= words.size / sizeof(uint32_t))
        return fx_word(0);
    union {
        uint32_t word;
        float real;
    } element;
    memcpy(&element, (const char *)words.data + index * sizeof element, sizeof element);
    return type == FX_FLOAT ? fx_float(element.real) : fx_word(element.word);
}

static void infer_load(const FxGraph *graph, FxNode *node) {
    const FxNode *column = fx_operand(graph, node, 0);
    const FxNode *index = fx_operand(graph, node, 1);
    node->type = column->type;
    if (!index->is_known || !fx_node_is_data(column) || node->rate > FX_RATE_CONSTANT)
        return;
    node->is_known = true;
    if (column->kind == FX_NODE_ASSET)
        node->value =
            asset_element(graph->assets.items[column->number].words, node->type, index->value.word);
    else if (index->value.word < column->operand_count)
        set_known(node, fx_operand(graph, column, index->value.word));
}

static void infer_branch_pick(const FxGraph *graph, FxNode *node, const FxNode *branch) {
    const FxNode *condition = fx_operand(graph, branch, 0);
    const FxNode *then = fx_operand(graph, branch, FX_IF_HEAD + node->number);
    const FxNode *other = fx_operand(graph, branch, FX_IF_HEAD + branch->results + node->number);
    node->type = then->type;
    node->is_column = then->is_column;
    node->has_param = condition->has_param || then->has_param || other->has_param;
    node->has_size = condition->has_size || then->has_size || other->has_size;
    if (condition->is_known && then->is_known && other->is_known)
        set_known(node, condition->value.word ? then : other);
}

static void infer_pick(const FxGraph *graph, FxNode *node) {
    const FxNode *source = fx_operand(graph, node, 0);
    node->is_column = source->kind != FX_NODE_LOOP;
    switch (source->kind) {
    case FX_NODE_IF:
        infer_branch_pick(graph, node, source);
        break;
    case FX_NODE_LOOP:
        node->type = fx_operand(graph, source, FX_LOOP_HEAD + node->number)->type;
        break;
    case FX_NODE_MAP:
        node->type = fx_operand(graph, source, FX_MAP_HEAD + node->number)->type;
        break;
    case FX_NODE_JOIN:
        node->type = fx_operand(graph, source, node->number)->type;
        break;
    case FX_NODE_REPEAT:
        node->type = fx_operand(graph, source, FX_REPEAT_HEAD + node->number)->type;
        break;
    case FX_NODE_TAP: {
        const FxNode *state = fx_operand(graph, source, 0);
        node->type = fx_operand(graph, state, node->number % state->results)->type;
        break;
    }
    default:
        node->type = FX_WORD;
    }
}

static void gather_operands(FxGraph *graph, FxNode *node) {
    node->type = FX_VOID;
    node->is_column = node->is_known = node->has_param = node->has_size = false;
    node->value = fx_word(0);
    node->rate = FX_RATE_CODE;
    node->free = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const FxNode *operand = fx_operand(graph, node, i);
        node->rate = operand->rate > node->rate ? operand->rate : node->rate;
        node->has_param |= operand->has_param;
        node->has_size |= operand->has_size;
        node->free = fx_set_union(graph, node->free, operand->free);
    }
    if (fx_node_binds(node))
        node->free = fx_set_without(graph, node->free, node->variable);
}

void fx_node_infer(FxGraph *graph, FxNode *node) {
    if (!node->operand_count) {
        infer_leaf(graph, node);
        return;
    }
    gather_operands(graph, node);
    const FxNode *first = fx_operand(graph, node, 0);
    switch (node->kind) {
    case FX_NODE_OP:
        infer_op(graph, node);
        break;
    case FX_NODE_BY_RATE:
        node->type = first->type;
        node->rate = first->rate;
        set_known(node, first);
        break;
    case FX_NODE_ASK:
        node->type = first->type;
        node->is_column = first->is_column;
        node->free = fx_set_union(graph, node->free, fx_set_of(graph, node->variable));
        break;
    case FX_NODE_CANONICAL:
    case FX_NODE_COUNT:
    case FX_NODE_DICTIONARY:
    case FX_NODE_LOOKUP:
    case FX_NODE_SHIFT:
        node->type = first->type;
        node->rate = FX_RATE_ELEMENT;
        break;
    case FX_NODE_LOAD:
        infer_load(graph, node);
        break;
    case FX_NODE_PICK:
        infer_pick(graph, node);
        break;
    case FX_NODE_IF:
    case FX_NODE_LOOP:
        break;
    case FX_NODE_TABLE:
        node->type = first->type;
        node->is_column = true;
        break;
    case FX_NODE_SORT:
    case FX_NODE_SCAN:
    case FX_NODE_DECODE:
    case FX_NODE_FOLLOW:
        node->type =
            node->kind == FX_NODE_FOLLOW ? fx_operand(graph, first, node->number)->type : FX_WORD;
        node->is_column = true;
        node->rate = FX_RATE_ELEMENT;
        break;
    default:
        node->rate = FX_RATE_ELEMENT;
    }
}
