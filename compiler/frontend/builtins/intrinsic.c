/* The built-in functions that reach the IR directly: its ops, its rates and its inputs. */
#include "compiler/frontend/builtins/builtin.h"

#include <string.h>

/* A word that comes from words reads as they do; one that comes from a float reads as its op says.
 */
static FxNotation result_notation(FxOp op, const FxValue *operands) {
    if (fx_ops[op].result != FX_WORD)
        return fx_ops[op].result == FX_BOOL ? FX_AS_BOOL : FX_AS_FLOAT;
    bool is_unsigned = op == FX_OP_FTOU || op == FX_OP_BITS;
    for (uint32_t i = 0; i < operands->group.count; i++)
        is_unsigned |= fx_is_scalar(operands->group.items[i], FX_AS_UINT);
    return is_unsigned ? FX_AS_UINT : FX_AS_INT;
}

/* Whether a value ends up in a kernel is not known until its signals are bound. So an op that no
 * kernel has is left to the library, which gives each one a twin with `on_host`. */
static bool is_usable(FxExpander *expander, const FxBuiltinCall *call, const FxOpInfo *op) {
    const uint32_t count = call->arguments[1]->group.count;
    if (op->result == FX_ANY) {
        fx_fail(expander, call->span, "`primitive` has no .%s: write `condition ? a : b`",
                op->name);
    } else if (op->flags & FX_HOST_ONLY && !fx_is_library_call(call)) {
        fx_fail(expander, call->span, "kernels have no op .%s", op->name);
        fx_report_help(expander->diagnostics,
                       "`sin`, `cos`, `atan`, `exp`, `log` and `pow` work everywhere");
    } else if (op->arity != count) {
        fx_fail(expander, call->span, "the op .%s takes %u operand%s, but this has %u", op->name,
                op->arity, op->arity == 1 ? "" : "s", count);
    } else {
        return true;
    }
    return false;
}

static const FxValue *primitive(FxExpander *expander, const FxBuiltinCall *call) {
    static const struct {
        FxNotation notation;
        const char *plural;
    } types[] = {[FX_BOOL] = {FX_AS_BOOL, "bools"},
                 [FX_WORD] = {FX_AS_UINT, "ints and uints"},
                 [FX_FLOAT] = {FX_AS_FLOAT, "floats"}};
    const char *name = call->arguments[0]->text.name->text;
    const FxValue *operands = call->arguments[1];
    uint32_t op = 0;
    while (op < FX_OP_COUNT && strcmp(fx_ops[op].name, name) != 0)
        op++;
    if (op == FX_OP_COUNT)
        return fx_fail(expander, call->span, "there is no op .%s", name);
    if (!is_usable(expander, call, &fx_ops[op]))
        return &fx_poison;
    FxRef refs[3] = {0};
    for (uint32_t i = 0; i < operands->group.count; i++) {
        const FxType type = fx_ops[op].operands[i];
        const FxValue *operand = fx_convert_number(expander, operands->group.items[i],
                                                   (FxNumberType){types[type].notation, 1, false});
        if (!operand)
            return fx_fail(expander, call->span, "the op .%s takes %s, but this is %s", name,
                           types[type].plural,
                           fx_value_describe(expander->arena, operands->group.items[i]));
        refs[i] = operand->number.parts[0];
    }
    return fx_value_scalar(expander->arena, result_notation((FxOp)op, operands),
                           fx_graph_op(expander->graph, (FxOp)op, refs[0], refs[1], refs[2]));
}

static bool is_host_value(const FxGraph *graph, FxRef ref) {
    return !fx_node(graph, ref)->free && fx_graph_on_host(graph, ref);
}

static const FxValue *is_on_host(FxExpander *expander, const FxBuiltinCall *call) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, call->arguments[0], FX_SCALARS | FX_COLUMNS, &leaves);
    bool is_known = true;
    for (uint32_t i = 0; i < leaves.count; i++)
        is_known &= is_host_value(expander->graph, leaves.items[i]);
    return expander->truths[is_known];
}

static const FxValue *on_host(FxExpander *expander, const FxBuiltinCall *call) {
    const FxRef host = call->arguments[0]->number.parts[0];
    if (is_host_value(expander->graph, host))
        return call->arguments[0];
    const FxValue *given = fx_apply(expander, call->span, call->arguments[1], NULL, 0);
    if (fx_is_poison(given))
        return given;
    const FxValue *otherwise =
        fx_convert_number(expander, given, (FxNumberType){FX_AS_FLOAT, 1, false});
    if (!otherwise)
        return fx_fail(expander, call->span, "`otherwise` must give a float, but this gives %s",
                       fx_value_describe(expander->arena, given));
    const FxRef operands[] = {host, otherwise->number.parts[0]};
    const FxNode node = {.kind = FX_NODE_BY_RATE, .operands = operands, .operand_count = 2};
    return fx_value_scalar(expander->arena, FX_AS_FLOAT, fx_graph_add(expander->graph, node));
}

/* Inputs say how the player divides a frame into runs, which no picture may show. */
static const FxValue *input(FxExpander *expander, const FxBuiltinCall *call) {
    if (!fx_is_library_call(call)) {
        fx_fail(expander, call->span, "only the library can read the player's inputs");
        fx_report_help(expander->diagnostics,
                       "use `time` or `frame_size`, or a `param` for what is set from outside");
        return &fx_poison;
    }
    FxGraph *graph = expander->graph;
    const char *name = fx_format(expander->arena, "%s%s", call->arguments[0]->text.name->text,
                                 call->arguments[3]->text.name->text);
    const FxGraphInput wanted = {
        fx_name(&expander->loader->names, name)->text,
        fx_node(graph, call->arguments[1]->number.parts[0])->value.real,
        strcmp(call->arguments[2]->text.name->text, "fixed") == 0 ? FX_RATE_FIXED : FX_RATE_TIME};
    uint32_t number = 0;
    while (number < graph->inputs.count && graph->inputs.items[number].name != wanted.name)
        number++;
    if (number == graph->inputs.count)
        FX_PUSH(expander->arena, graph->inputs, wanted);
    const FxNode node = {.kind = FX_NODE_INPUT,
                         .number = number,
                         .type = FX_FLOAT,
                         .rate = graph->inputs.items[number].rate};
    return fx_value_scalar(expander->arena, FX_AS_FLOAT, fx_graph_add(graph, node));
}

static const FxValue *as_data(FxExpander *expander, const FxBuiltinCall *call) {
    FxValue *value = fx_value_copy(expander->arena, call->arguments[0]);
    for (uint32_t i = 0; i < value->number.type.width; i++) {
        const FxRef part = value->number.parts[i];
        value->number.parts[i] =
            fx_graph_size(expander->graph, part, fx_node(expander->graph, part)->value);
    }
    return value;
}

static const FxValue *is_loop_carried(FxExpander *expander, const FxBuiltinCall *call) {
    const FxGraph *graph = expander->graph;
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, call->arguments[0], FX_SCALARS, &leaves);
    const FxWords reached = fx_reachable(expander, &leaves, 0);
    bool is_carried = false;
    for (uint32_t i = 0; i < reached.count; i++) {
        const FxNode *node = fx_node(graph, reached.items[i]);
        if (node->kind != FX_NODE_BOUND || node->number == 0 ||
            graph->variables.items[node->variable] != FX_VARIABLE_LOOP)
            continue;
        for (uint32_t k = 0; k < leaves.count; k++)
            is_carried |= fx_graph_uses(graph, leaves.items[k], node->variable);
    }
    return expander->truths[is_carried];
}

const FxBuiltin fx_intrinsic_builtins[] = {
    {"is_loop_carried", is_loop_carried},
    {"primitive", primitive},
    {"is_on_host", is_on_host},
    {"on_host", on_host},
    {"input", input},
    {"as_data", as_data},
    {0},
};
