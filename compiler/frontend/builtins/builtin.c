/* The built-in functions on plain values. */
#include "compiler/frontend/builtins/builtin.h"

#include "compiler/ir/graph/iterations.h"

#include <string.h>

static FxRef cast_part(FxGraph *graph, FxRef part, FxNotation from, FxNotation to) {
    if (from == to)
        return part;
    if (to == FX_AS_BOOL)
        return fx_graph_op(graph, from == FX_AS_FLOAT ? FX_OP_FNE : FX_OP_NE, part,
                           fx_graph_constant(graph, fx_notation_type(from), fx_word(0)), 0);
    if (from == FX_AS_BOOL) {
        const FxType type = fx_notation_type(to);
        return fx_graph_op(
            graph, FX_OP_SELECT, part,
            fx_graph_constant(graph, type, to == FX_AS_FLOAT ? fx_float(1) : fx_word(1)),
            fx_graph_constant(graph, type, fx_word(0)));
    }
    if (from == FX_AS_FLOAT)
        return fx_graph_op(graph, to == FX_AS_INT ? FX_OP_FTOS : FX_OP_FTOU, part, 0, 0);
    return to == FX_AS_FLOAT
               ? fx_graph_op(graph, from == FX_AS_INT ? FX_OP_STOF : FX_OP_UTOF, part, 0, 0)
               : part;
}

/* Serves every function that is named after a type of number. */
static const FxValue *construct(FxExpander *expander, const FxBuiltinCall *call) {
    const FxNumberType type = fx_type_named(call->name)->number;
    const FxValue *joined = fx_join(expander, call->span, call->arguments[0]);
    if (fx_is_poison(joined))
        return joined;
    const FxValue *converted = fx_convert_number(expander, joined, type);
    if (converted)
        return converted;
    FxValue *cast = fx_value_copy(expander->arena, joined);
    FxNumberType *has = &cast->number.type;
    if (call->arguments[0]->group.count == 1 && type.width > 1 && has->width > type.width)
        has->width = type.width;
    for (uint32_t i = 0; i < has->width; i++)
        cast->number.parts[i] =
            cast_part(expander->graph, cast->number.parts[i], has->notation, type.notation);
    has->notation = type.notation;
    converted = fx_convert_number(expander, cast, type);
    return converted ? converted
                     : fx_fail(expander, call->span, "`%s` takes %u number%s, but this has %u",
                               call->name, type.width, type.width == 1 ? "" : "s", has->width);
}

static const FxValue *length_of(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *value = call->arguments[0];
    if (value->kind == FX_VALUE_ARRAY)
        return fx_value_scalar(expander->arena, FX_AS_INT, fx_array_length(expander->graph, value));
    return fx_int(expander,
                  value->kind == FX_VALUE_LIST ? value->group.count : value->number.type.width);
}

static const FxValue *first_argument(FxExpander *expander, const FxBuiltinCall *call) {
    (void)expander;
    return call->arguments[0];
}

static const FxValue *with_columns(FxExpander *expander, FxSpan span, const FxValue *array,
                                   const FxValue *fields) {
    FxValue *changed = fx_value_copy(expander->arena, array);
    for (uint32_t i = 0; i < fields->group.count; i++) {
        const FxValue *element = changed->array.element;
        const FxValue *given = fields->group.items[i];
        const char *name = fields->group.names[i]->text;
        const uint32_t field =
            element->kind == FX_VALUE_RECORD ? fx_value_field(element, name) : FX_NONE;
        if (field == FX_NONE)
            return fx_fail(expander, span, "the elements of this array have no `.%s`", name);
        if (given->kind != FX_VALUE_ARRAY ||
            memcmp(given->array.extent, array->array.extent, sizeof array->array.extent) != 0)
            return fx_fail(expander, span, "`%s` must be an array of the same size", name);
        changed->array.element =
            fx_value_replace(expander->arena, element, field, given->array.element);
    }
    if (!fx_convert_like(expander, changed, array))
        return fx_fail(expander, span, "a field of an array keeps its type");
    return changed;
}

static const FxValue *with(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *record = call->arguments[0];
    const FxValue *fields = call->arguments[1];
    if (record->kind == FX_VALUE_ARRAY)
        return with_columns(expander, call->span, record, fields);
    for (uint32_t i = 0; i < fields->group.count && !fx_is_poison(record); i++)
        record = fx_with_field(expander, call->span, record, fields->group.names[i],
                               fields->group.items[i]);
    return record;
}

static const FxValue *type_of(FxExpander *expander, const FxBuiltinCall *call) {
    const FxName *name = fx_name(&expander->loader->names, fx_value_type_name(call->arguments[0]));
    return fx_value_text(expander->arena, FX_VALUE_STRING, name, call->span);
}

static const FxValue *surely(FxExpander *expander, const FxBuiltinCall *call) {
    const FxNode *node = fx_node(expander->graph, call->arguments[0]->number.parts[0]);
    return expander->truths[node->is_known && !node->has_param && node->value.word];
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

static const FxValue *most_iterations(FxExpander *expander, const FxBuiltinCall *call) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, call->arguments[0], FX_SCALARS, &leaves);
    const FxWalk kernel = fx_walk_kernel(expander->graph, expander->arena, leaves);
    return fx_int(expander, fx_most_iterations(&kernel));
}

static void print_value(FxExpander *expander, FxText *text, const FxValue *value) {
    if (value->kind == FX_VALUE_STRING) {
        fx_text_print(text, "%s", value->text.name->text);
        return;
    }
    const FxNode *node = value->kind == FX_VALUE_NUMBER && value->number.type.width == 1
                             ? fx_node(expander->graph, value->number.parts[0])
                             : NULL;
    if (node && node->is_known)
        fx_text_print(text, "%.10g", fx_scalar_number(node->value, value->number.type.notation));
    else
        fx_text_print(text, "%s", fx_value_describe(expander->arena, value));
}

static const FxValue *require(FxExpander *expander, const FxBuiltinCall *call) {
    const FxNode *condition = fx_node(expander->graph, call->arguments[0]->number.parts[0]);
    if (!condition->is_known || condition->value.word)
        return &fx_none;
    FxText message = fx_text(expander->arena);
    for (uint32_t i = 0; i < call->arguments[1]->group.count; i++)
        print_value(expander, &message, call->arguments[1]->group.items[i]);
    fx_fail(expander, expander->site.source ? expander->site : call->span, "%s", message.data);
    if (call->arguments[2]->kind == FX_VALUE_STRING)
        fx_report_help(expander->diagnostics, "%s", call->arguments[2]->text.name->text);
    return &fx_poison;
}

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

static const FxValue *primitive(FxExpander *expander, const FxBuiltinCall *call) {
    const char *name = call->arguments[0]->text.name->text;
    const FxValue *operands = call->arguments[1];
    uint32_t op = 0;
    while (op < FX_OP_COUNT && strcmp(fx_ops[op].name, name) != 0)
        op++;
    if (op == FX_OP_COUNT || fx_ops[op].result == FX_ANY ||
        fx_ops[op].arity != operands->group.count)
        return fx_fail(expander, call->span, "there is no op .%s of %u operands", name,
                       operands->group.count);
    FxRef refs[3] = {0};
    for (uint32_t i = 0; i < operands->group.count; i++) {
        const FxType type = fx_ops[op].operands[i];
        const FxNotation notation = type == FX_FLOAT  ? FX_AS_FLOAT
                                    : type == FX_WORD ? FX_AS_UINT
                                                      : FX_AS_BOOL;
        const FxValue *operand = fx_convert_number(expander, operands->group.items[i],
                                                   (FxNumberType){notation, 1, false});
        if (!operand)
            return fx_fail(expander, call->span, "this does not apply to %s",
                           fx_value_describe(expander->arena, operands->group.items[i]));
        refs[i] = operand->number.parts[0];
    }
    return fx_value_scalar(expander->arena, result_notation((FxOp)op, operands),
                           fx_graph_op(expander->graph, (FxOp)op, refs[0], refs[1], refs[2]));
}

static const FxValue *on_host(FxExpander *expander, const FxBuiltinCall *call) {
    const FxRef host = call->arguments[0]->number.parts[0];
    if (is_host_value(expander->graph, host))
        return call->arguments[0];
    const FxValue *otherwise = fx_apply(expander, call->span, call->arguments[1], NULL, 0);
    if (fx_is_poison(otherwise))
        return otherwise;
    const FxRef operands[] = {host, otherwise->number.parts[0]};
    const FxNode node = {.kind = FX_NODE_BY_RATE, .operands = operands, .operand_count = 2};
    return fx_value_scalar(expander->arena, FX_AS_FLOAT, fx_graph_add(expander->graph, node));
}

static const FxValue *range(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *const *arguments = call->arguments;
    FxValue value = {.kind = FX_VALUE_RANGE};
    value.range.from = arguments[0]->number.parts[0];
    value.range.to = arguments[1]->number.parts[0];
    value.range.step = arguments[2]->number.parts[0];
    value.range.is_shared = fx_node(expander->graph, arguments[3]->number.parts[0])->value.word;
    return fx_value_copy(expander->arena, &value);
}

static const FxValue *input(FxExpander *expander, const FxBuiltinCall *call) {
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
        const FxNode *part = fx_node(expander->graph, value->number.parts[i]);
        value->number.parts[i] = fx_graph_slot(expander->graph, part->type, part->value, false);
    }
    return value;
}

static const FxValue *counted(FxExpander *expander, const FxBuiltinCall *call) {
    FxValue *value = fx_value_copy(expander->arena, call->arguments[0]);
    value->number.parts[0] =
        fx_counted(expander, call->span, call->arguments[1]->text.name->text,
                   value->number.parts[0], call->arguments[2]->number.parts[0]);
    return value->number.parts[0] ? value : &fx_poison;
}

static const FxBuiltin value_builtins[] = {
    {"len", length_of},
    {"record", first_argument},
    {"flatten", first_argument},
    {"constant", first_argument},
    {"as_data", as_data},
    {"with", with},
    {"type_of", type_of},
    {"surely", surely},
    {"is_on_host", is_on_host},
    {"most_turns", most_iterations},
    {"require", require},
    {"primitive", primitive},
    {"on_host", on_host},
    {"range", range},
    {"input", input},
    {"counted", counted},
    {0},
};

const FxBuiltin *fx_builtin_named(const char *name) {
    static const FxBuiltin constructor = {"", construct};
    const FxTypeName *type = fx_type_named(name);
    if (type && type->class == FX_TYPE_NUMBER)
        return &constructor;
    const FxBuiltin *const lists[] = {value_builtins,    fx_array_builtins, fx_asset_builtins,
                                      fx_image_builtins, fx_model_builtins, fx_sound_builtins,
                                      fx_video_builtins, fx_state_builtins, fx_signal_builtins,
                                      fx_note_builtins,  fx_morph_builtins, fx_text_builtins};
    for (size_t i = 0; i < FX_COUNT_OF(lists); i++)
        for (const FxBuiltin *builtin = lists[i]; builtin->name; builtin++)
            if (strcmp(builtin->name, name) == 0)
                return builtin;
    return NULL;
}
