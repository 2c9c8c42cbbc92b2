/* Unary and binary operators, and the making of vectors. */
#include "compiler/frontend/expand/expander.h"

static const char *const spellings[FX_SYMBOL_COUNT] = {"",
#define X(NAME, spelling) spelling,
                                                       FX_SYMBOLS(X)
#undef X
};

#define NO FX_OP_COUNT

/* The op for bools, ints, uints and floats. */
static const FxOp ops[FX_SYMBOL_COUNT][4] = {
    [FX_SYMBOL_ADD] = {NO, FX_OP_ADD, FX_OP_ADD, FX_OP_FADD},
    [FX_SYMBOL_SUBTRACT] = {NO, FX_OP_SUB, FX_OP_SUB, FX_OP_FSUB},
    [FX_SYMBOL_MULTIPLY] = {NO, FX_OP_MUL, FX_OP_MUL, FX_OP_FMUL},
    [FX_SYMBOL_DIVIDE] = {NO, NO, NO, FX_OP_FDIV},
    [FX_SYMBOL_REMAINDER] = {NO, FX_OP_SREM, FX_OP_UREM, NO},
    [FX_SYMBOL_BIT_AND] = {FX_OP_BOTH, FX_OP_AND, FX_OP_AND, NO},
    [FX_SYMBOL_BIT_OR] = {FX_OP_EITHER, FX_OP_OR, FX_OP_OR, NO},
    [FX_SYMBOL_BIT_XOR] = {FX_OP_DIFFER, FX_OP_XOR, FX_OP_XOR, NO},
    [FX_SYMBOL_SHIFT_LEFT] = {NO, FX_OP_SHL, FX_OP_SHL, NO},
    [FX_SYMBOL_SHIFT_RIGHT] = {NO, FX_OP_SAR, FX_OP_SHR, NO},
    [FX_SYMBOL_EQUAL] = {NO, FX_OP_EQ, FX_OP_EQ, FX_OP_FEQ},
    [FX_SYMBOL_UNEQUAL] = {FX_OP_DIFFER, FX_OP_NE, FX_OP_NE, FX_OP_FNE},
    [FX_SYMBOL_LESS] = {NO, FX_OP_SLT, FX_OP_ULT, FX_OP_FLT},
    [FX_SYMBOL_AT_MOST] = {NO, FX_OP_SLE, FX_OP_ULE, FX_OP_FLE},
    [FX_SYMBOL_GREATER] = {NO, FX_OP_SLT, FX_OP_ULT, FX_OP_FLT},
    [FX_SYMBOL_AT_LEAST] = {NO, FX_OP_SLE, FX_OP_ULE, FX_OP_FLE},
    [FX_SYMBOL_AND] = {FX_OP_BOTH, NO, NO, NO},
    [FX_SYMBOL_OR] = {FX_OP_EITHER, NO, NO, NO},
};

static FxRef unary_part(FxGraph *graph, FxSymbol symbol, FxNotation notation, FxRef part) {
    if (symbol == FX_SYMBOL_NOT || notation == FX_AS_BOOL)
        return symbol == FX_SYMBOL_NOT && notation == FX_AS_BOOL
                   ? fx_graph_op(graph, FX_OP_NOT, part, 0, 0)
                   : 0;
    if (notation == FX_AS_FLOAT)
        return symbol == FX_SYMBOL_SUBTRACT ? fx_graph_op(graph, FX_OP_FNEG, part, 0, 0) : 0;
    if (symbol == FX_SYMBOL_SUBTRACT)
        return fx_graph_op(graph, FX_OP_SUB, fx_graph_word(graph, 0), part, 0);
    return fx_graph_op(graph, FX_OP_XOR, part, fx_graph_word(graph, UINT32_MAX), 0);
}

const FxValue *fx_unary(FxExpander *expander, FxSpan span, FxSymbol symbol, const FxValue *value) {
    if (fx_is_poison(value))
        return value;
    if (symbol == FX_SYMBOL_SUBTRACT && fx_matrix_size(value))
        return fx_negate_matrix(expander, span, value);
    FxRef parts[4] = {0};
    for (uint32_t i = 0; value->kind == FX_VALUE_NUMBER && i < value->number.type.width; i++)
        parts[i] = unary_part(expander->graph, symbol, value->number.type.notation,
                              value->number.parts[i]);
    if (!parts[0])
        return fx_fail(expander, span, "`%s` does not apply to %s", spellings[symbol],
                       fx_value_describe(expander->arena, value));
    return fx_value_number(expander->arena, value->number.type, parts);
}

static const FxValue *refuse(FxExpander *expander, FxSpan span, FxSymbol symbol,
                             const FxValue *left, const FxValue *right) {
    fx_fail(expander, span, "`%s` does not apply to %s and %s", spellings[symbol],
            fx_value_describe(expander->arena, left), fx_value_describe(expander->arena, right));
    const char *help = NULL;
    if (left->kind == FX_VALUE_FUNCTION || right->kind == FX_VALUE_FUNCTION)
        help = "call the function first, with (...)";
    else if (fx_matrix_size(left) || fx_matrix_size(right))
        help = fx_matrix_help(expander->arena, symbol, left, right);
    else if (left->kind == FX_VALUE_LIST || left->kind == FX_VALUE_RECORD)
        help = symbol == FX_SYMBOL_ADD ? "to have both, list them: [a, b]" : NULL;
    else if (left->kind != FX_VALUE_NUMBER || right->kind != FX_VALUE_NUMBER)
        help = NULL;
    else if (symbol == FX_SYMBOL_REMAINDER)
        help = "`%` is for ints, and `mod(a, b)` for floats; `/` gives a float, and `div` an int";
    else if (symbol == FX_SYMBOL_BIT_XOR)
        help = "a power is `pow(a, b)`";
    else if (fx_is_scalar(left, FX_AS_BOOL) && symbol >= FX_SYMBOL_LESS &&
             symbol <= FX_SYMBOL_AT_LEAST)
        help = "comparisons do not chain; write `a < b && b < c`";
    else if ((symbol == FX_SYMBOL_AND || symbol == FX_SYMBOL_OR))
        help = "each side must be a bool, as `x > 0` is";
    else if (symbol >= FX_SYMBOL_BIT_AND && symbol <= FX_SYMBOL_SHIFT_RIGHT)
        help = "it works on the bits of ints";
    else if (fx_is_scalar(left, FX_AS_BOOL) || fx_is_scalar(right, FX_AS_BOOL))
        help = "`float(b)` makes a bool 0 or 1, and `x > 0` makes a number a bool";
    else if ((left->number.type.notation == FX_AS_BOOL) !=
             (right->number.type.notation == FX_AS_BOOL))
        help = "`vec2(b)`, `vec3(b)` and `vec4(b)` make each bool of a vector 0 or 1";
    else
        help = "vectors must be of one size; `.xy` and `.xyz` take parts";
    if (help)
        fx_report_help(expander->diagnostics, "%s", help);
    return &fx_poison;
}

static bool is_text(const FxValue *value) {
    return value->kind == FX_VALUE_ENUM || value->kind == FX_VALUE_STRING;
}

/* Anything compares with none or with an enum, since a parameter may take those and numbers too. */
static const FxValue *combine_others(FxExpander *expander, FxSpan span, FxSymbol symbol,
                                     const FxValue *left, const FxValue *right) {
    const bool compares = symbol == FX_SYMBOL_EQUAL || symbol == FX_SYMBOL_UNEQUAL;
    const bool is_alike = left->kind == right->kind;
    if (compares && (is_text(left) || is_text(right) || left->kind == FX_VALUE_NONE ||
                     right->kind == FX_VALUE_NONE)) {
        const bool is_equal = is_alike && (!is_text(left) || left->text.name == right->text.name);
        return expander->truths[is_equal == (symbol == FX_SYMBOL_EQUAL)];
    }
    const FxValue *result = fx_combine_matrices(expander, span, symbol, left, right);
    return result ? result : refuse(expander, span, symbol, left, right);
}

/* Noise is made of the corners of a cell, floor(p) + (1, 0) and the like. As data, no two of those
 * ones would be known to be equal, and corners would share none of their work. */
static FxRef corner_of_cell(FxGraph *graph, FxRef cell, FxRef offset) {
    const FxNode *floor = fx_node(graph, cell);
    const FxNode *written = fx_node(graph, offset);
    if (floor->kind != FX_NODE_OP || floor->number != FX_OP_FFLOOR ||
        floor->rate != FX_RATE_ELEMENT || !fx_is_literal(written))
        return 0;
    if (written->value.real != 1)
        return written->value.real == 0 ? cell : 0;
    return fx_graph_op(graph, FX_OP_FADD, cell, fx_graph_constant(graph, FX_FLOAT, fx_float(1)), 0);
}

static FxRef binary_part(FxGraph *graph, FxOp op, FxRef left, FxRef right) {
    const FxRef corner = op == FX_OP_FADD ? corner_of_cell(graph, left, right) : 0;
    return corner ? corner : fx_graph_op(graph, op, left, right, 0);
}

const FxValue *fx_binary(FxExpander *expander, FxSpan span, FxSymbol symbol, const FxValue *left,
                         const FxValue *right) {
    if (fx_is_poison(left) || fx_is_poison(right))
        return &fx_poison;
    if (left->kind != FX_VALUE_NUMBER || right->kind != FX_VALUE_NUMBER)
        return combine_others(expander, span, symbol, left, right);
    FxNumberType type;
    if (!fx_common_number(left->number.type, right->number.type, &type))
        return refuse(expander, span, symbol, left, right);
    if (symbol == FX_SYMBOL_EQUAL && type.notation == FX_AS_BOOL)
        return fx_unary(expander, span, FX_SYMBOL_NOT,
                        fx_binary(expander, span, FX_SYMBOL_UNEQUAL, left, right));
    if (symbol == FX_SYMBOL_DIVIDE && type.notation != FX_AS_BOOL)
        type.notation = FX_AS_FLOAT;
    const FxOp op = ops[symbol][type.notation];
    if (op == NO)
        return refuse(expander, span, symbol, left, right);

    /* A scalar stays one node for all parts, and scales a colour's alpha with the rest. */
    const bool swaps = symbol == FX_SYMBOL_GREATER || symbol == FX_SYMBOL_AT_LEAST;
    const FxValue *sides[2] = {swaps ? right : left, swaps ? left : right};
    const FxNumberType scalar = {type.notation, 1, false};
    for (int i = 0; i < 2; i++)
        sides[i] =
            fx_convert_number(expander, sides[i], sides[i]->number.type.width == 1 ? scalar : type);
    FxRef parts[4] = {0};
    for (uint32_t i = 0; i < type.width; i++)
        parts[i] = binary_part(expander->graph, op,
                               sides[0]->number.parts[i % sides[0]->number.type.width],
                               sides[1]->number.parts[i % sides[1]->number.type.width]);
    if (fx_ops[op].result == FX_BOOL)
        type = (FxNumberType){FX_AS_BOOL, type.width, false};
    if (symbol == FX_SYMBOL_EQUAL || symbol == FX_SYMBOL_UNEQUAL)
        for (; type.width > 1; type.width--)
            parts[0] =
                fx_graph_op(expander->graph, symbol == FX_SYMBOL_EQUAL ? FX_OP_BOTH : FX_OP_EITHER,
                            parts[0], parts[type.width - 1], 0);
    return fx_value_number(expander->arena, type, parts);
}

const FxValue *fx_join(FxExpander *expander, FxSpan span, const FxValue *list) {
    if (fx_is_poison(list))
        return list;
    FxNumberType type = {0};
    uint32_t width = 0;
    for (uint32_t i = 0; i < list->group.count; i++) {
        const FxValue *item = list->group.items[i];
        if (item->kind != FX_VALUE_NUMBER ||
            (i && (item->number.type.notation == FX_AS_BOOL) != (type.notation == FX_AS_BOOL))) {
            fx_fail(expander, span, "a vector holds numbers, but this has %s in it",
                    fx_value_describe(expander->arena, item));
            fx_report_help(expander->diagnostics, "%s",
                           fx_matrix_size(item) ? "take its columns, as `m[0]`"
                                                : "a list has square brackets: [a, b]");
            return &fx_poison;
        }
        if (item->number.type.notation > type.notation)
            type.notation = item->number.type.notation;
        width += item->number.type.width;
    }
    if (width < 1 || width > 4)
        return fx_fail(expander, span, "a vector has 2 to 4 parts, but this has %u", width);
    FxRef parts[4] = {0};
    for (uint32_t i = 0; i < list->group.count; i++) {
        const FxValue *item = list->group.items[i];
        item = fx_convert_number(expander, item,
                                 (FxNumberType){type.notation, item->number.type.width, false});
        for (uint32_t part = 0; part < item->number.type.width; part++)
            parts[type.width++] = item->number.parts[part];
    }
    return fx_value_number(expander->arena, type, parts);
}
