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
            !fx_are_equal_extents(expander->graph, given->array.extent, array->array.extent, 3))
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

static const FxValue *range(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *const *arguments = call->arguments;
    FxValue value = {.kind = FX_VALUE_RANGE};
    value.range.from = arguments[0]->number.parts[0];
    value.range.to = arguments[1]->number.parts[0];
    value.range.step = arguments[2]->number.parts[0];
    value.range.is_shared = fx_node(expander->graph, arguments[3]->number.parts[0])->value.word;
    return fx_value_copy(expander->arena, &value);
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
    {"with", with},
    {"type_of", type_of},
    {"surely", surely},
    {"most_turns", most_iterations},
    {"require", require},
    {"range", range},
    {"counted", counted},
    {0},
};

const FxBuiltin *fx_builtin_named(const char *name) {
    static const FxBuiltin constructor = {"", construct};
    const FxTypeName *type = fx_type_named(name);
    if (type && type->class == FX_TYPE_NUMBER)
        return &constructor;
    const FxBuiltin *const lists[] = {
        value_builtins,    fx_array_builtins,      fx_asset_builtins, fx_image_builtins,
        fx_model_builtins, fx_mesh_index_builtins, fx_sound_builtins, fx_video_builtins,
        fx_state_builtins, fx_signal_builtins,     fx_note_builtins,  fx_morph_builtins,
        fx_text_builtins,  fx_intrinsic_builtins,  fx_row_builtins,   fx_dictionary_builtins,
        fx_lut_builtins,   fx_data_builtins};
    for (size_t i = 0; i < FX_COUNT_OF(lists); i++)
        for (const FxBuiltin *builtin = lists[i]; builtin->name; builtin++)
            if (strcmp(builtin->name, name) == 0)
                return builtin;
    return NULL;
}
