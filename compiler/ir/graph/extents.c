#include "compiler/ir/graph/extents.h"

FxRef fx_grid_size(FxGraph *graph, const FxNode *node) {
    if (node->kind == FX_NODE_SCATTER || node->number == 1)
        return node->operands[node->kind == FX_NODE_SCATTER ? 2 : 0];
    FxRef size = fx_graph_word(graph, 1);
    for (uint32_t axis = 0; axis < node->number; axis++) {
        /* Two negative extents must not make a positive size. */
        const FxRef extent =
            fx_graph_op(graph, FX_OP_SMAX, node->operands[axis], fx_graph_word(graph, 0), 0);
        size = fx_graph_op(graph, FX_OP_MUL, size, extent, 0);
    }
    return size;
}

static FxRef one_more(FxGraph *graph, FxRef length) {
    return length ? fx_graph_op(graph, FX_OP_ADD, length, fx_graph_word(graph, 1), 0) : 0;
}

FxRef fx_length_after(FxGraph *graph, FxRef before, FxRef length) {
    const FxRef counted = fx_graph_op(graph, FX_OP_SMAX, length, fx_graph_word(graph, 0), 0);
    return fx_graph_op(graph, FX_OP_ADD, before, counted, 0);
}

static FxRef join_length(FxGraph *graph, const FxMap *binders, const FxNode *join) {
    FxRef total = fx_graph_word(graph, 0);
    for (uint32_t first = 0; first < join->operand_count; first += join->results)
        total =
            fx_length_after(graph, total, fx_column_length(graph, binders, join->operands[first]));
    return total;
}

FxRef fx_column_length(FxGraph *graph, const FxMap *binders, FxRef ref) {
    const FxNode *node = fx_node(graph, ref);
    uint32_t result = 0;
    if (node->kind == FX_NODE_PICK) {
        result = node->number;
        node = fx_operand(graph, node, 0);
    }
    switch (node->kind) {
    case FX_NODE_TABLE:
        return fx_graph_word(graph, node->operand_count);
    case FX_NODE_ASSET:
        return fx_graph_word(graph, (uint32_t)(graph->assets.items[node->number].words.size / 4));
    case FX_NODE_MAP:
        return fx_grid_size(graph, node);
    case FX_NODE_SCATTER:
        return node->operands[0];
    case FX_NODE_SCAN:
        return one_more(graph, fx_column_length(graph, binders, node->operands[0]));
    case FX_NODE_DECODE:
        return node->operands[1];
    case FX_NODE_JOIN:
        return join_length(graph, binders, node);
    case FX_NODE_BOUND: {
        if (fx_map_get(binders, node->variable) == FX_NONE)
            return 0;
        const FxNode *binder = fx_node(graph, fx_map_get(binders, node->variable));
        const bool is_repeat = binder->kind == FX_NODE_REPEAT;
        return fx_column_length(
            graph, binders,
            binder->operands[is_repeat ? FX_REPEAT_HEAD + node->number : node->number - 1]);
    }
    case FX_NODE_REPEAT:
        return fx_column_length(graph, binders, node->operands[FX_REPEAT_HEAD + result]);
    case FX_NODE_IF:
        return fx_column_length(graph, binders, node->operands[FX_IF_HEAD + result]);
    case FX_NODE_FOLLOW:
        return fx_column_length(graph, binders, fx_operand(graph, node, 0)->operands[node->number]);
    case FX_NODE_TAP: {
        const FxNode *state = fx_operand(graph, node, 0);
        return fx_column_length(graph, binders, state->operands[result % state->results]);
    }
    default: /* a sort, or bins */
        return result ? one_more(graph, node->operands[1])
                      : fx_column_length(graph, binders, node->operands[0]);
    }
}

bool fx_is_own_place(FxGraph *graph, const FxNode *reader, FxRef index) {
    FxRef coordinates[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        coordinates[axis] = fx_graph_member(graph, reader->variable, axis, FX_WORD);
    if (reader->kind == FX_NODE_SCATTER)
        return index == coordinates[0];
    /* With one axis no size has a part in a place, even if it happens to be 0 or 1. */
    if (reader->number > 1)
        index = fx_sizes_compiled_in(graph, index);
    if (index == fx_graph_place(graph, coordinates, reader->operands))
        return true;
    for (uint32_t axis = reader->number; axis < 3; axis++)
        coordinates[axis] = fx_graph_word(graph, 0);
    return index == fx_graph_place(graph, coordinates, reader->operands);
}

bool fx_grid_has_size(FxGraph *graph, const FxNode *node, FxRef size) {
    FxRef product = node->operands[0];
    if (size == fx_grid_size(graph, node))
        return true;
    if (node->kind != FX_NODE_MAP)
        return false;
    for (uint32_t axis = 1; axis < node->number; axis++)
        product = fx_graph_op(graph, FX_OP_MUL, product, node->operands[axis], 0);
    return size == product;
}
