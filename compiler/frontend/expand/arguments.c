#include "compiler/frontend/expand/arguments.h"

#include "compiler/frontend/builtins/builtin.h"
#include "compiler/frontend/spelling.h"

const char *fx_callee_name(FxExpander *expander, const FxCall *call) {
    return fx_callee(call)->name ? fx_format(expander->arena, "`%s`", fx_callee(call)->name->text)
                                 : "this function";
}

static FxName *argument_name(const FxArgument *argument) {
    return argument->syntax && !argument->key ? argument->syntax->name : NULL;
}

static FxTypeClass class_of(const FxSyntax *parameter) {
    const FxTypeName *type = fx_sole_type(parameter->type);
    return type ? type->class : FX_TYPE_ANY;
}

bool fx_collects(const FxSyntax *parameter) {
    return class_of(parameter) >= FX_TYPE_REST;
}

static uint32_t find_parameter(const FxSyntax *function, const FxName *name,
                               FxTypeClass collector) {
    uint32_t found = FX_NONE;
    for (uint32_t i = 0; i < function->items.count; i++) {
        const FxSyntax *parameter = function->items.items[i];
        if (parameter->name == name && !fx_collects(parameter))
            return i;
        if (class_of(parameter) == collector)
            found = i;
    }
    return found;
}

FxSyntax *fx_find_modifier(FxExpander *expander, const FxCall *call, const FxArgument *argument) {
    FxSyntax *function = fx_find_modifier_in(argument->span.source->module, fx_callee(call),
                                             argument_name(argument));
    if (!function)
        return NULL;
    fx_library_read(expander->loader, function);
    return function->items.count == 2 ? function : NULL;
}

/* Gives the import that would bring the modifier of an argument's name, or null. */
static const char *offer_modifiers(FxExpander *expander, const FxCall *call,
                                   const FxArgument *argument, FxSpelling *spelling) {
    const FxModule *file = argument->span.source->module;
    const FxSyntaxList all = fx_all_declarations(expander->loader);
    const char *import = NULL;
    for (uint32_t i = 0; i < all.count; i++) {
        const FxSyntax *modifier = all.items[i];
        if (!(modifier->flags & FX_IS_MODIFIER))
            continue;
        if (fx_find_modifier_in(file, fx_callee(call), modifier->name) == modifier)
            fx_spelling_offer(spelling, modifier->name->text);
        else if (modifier->name == argument_name(argument) && !(modifier->flags & FX_IS_PRIVATE))
            import = fx_format(expander->arena, "import %s (%s)",
                               fx_import_spelling(file, fx_home(modifier)), modifier->name->text);
    }
    return import;
}

/* Whether a function of the user's has the name of one in the prelude that takes the argument. */
static bool hides_a_taker(FxExpander *expander, const FxSyntax *function,
                          const FxArgument *argument) {
    FxSyntax *hidden = function->name && !fx_home(function)->name
                           ? fx_find_in_prelude(fx_home(function), function->name, FX_FUNCTION_NAME)
                           : NULL;
    if (hidden)
        fx_library_read(expander->loader, hidden);
    return hidden && find_parameter(hidden, argument_name(argument), FX_TYPE_FIELDS) != FX_NONE;
}

void fx_refuse_argument(FxExpander *expander, const FxCall *call, const FxArgument *argument) {
    const FxSyntax *function = fx_callee(call);
    const char *name = argument_name(argument)->text;
    fx_fail(expander, argument->syntax->name_span, "%s has no parameter `%s`",
            fx_callee_name(expander, call), name);
    if (expander->diagnostics != &expander->loader->diagnostics ||
        !expander->diagnostics->last_was_listed)
        return;
    FxSpelling spelling = {.word = name};
    FxText names = fx_text(expander->arena);
    for (uint32_t i = 0; i < function->items.count; i++) {
        fx_spelling_offer(&spelling, function->items.items[i]->name->text);
        fx_text_print(&names, "%s%s", i ? ", " : "", function->items.items[i]->name->text);
    }
    const char *import = offer_modifiers(expander, call, argument, &spelling);
    if (hides_a_taker(expander, function, argument))
        fx_report_help(expander->diagnostics, "the `%s` at %s:%u hides the library's; rename it",
                       function->name->text, function->span.source->path,
                       fx_span_line(function->name_span));
    else if (import)
        fx_report_help(expander->diagnostics, "for the modifier of that name, add `%s`", import);
    else if (find_parameter(function, NULL, FX_TYPE_KEYED) != FX_NONE && !spelling.best)
        fx_report_help(expander->diagnostics, "a key at a named time is written `(%s): value`",
                       name);
    else if (spelling.best)
        fx_report_help(expander->diagnostics, "did you mean `%s`?", spelling.best);
    else
        fx_report_help(expander->diagnostics, "it takes %s", names.size ? names.data : "none");
}

static bool is_repeated(const FxCall *call, uint32_t nth) {
    const FxArgument *argument = &call->arguments[nth];
    const bool is_collected = argument->parameter == FX_NONE ||
                              fx_collects(fx_callee(call)->items.items[argument->parameter]);
    for (uint32_t i = 0; i < nth; i++)
        if (is_collected ? argument_name(&call->arguments[i]) == argument_name(argument)
                         : call->arguments[i].parameter == argument->parameter)
            return true;
    return false;
}

static bool match_named(FxExpander *expander, const FxCall *call, uint32_t nth) {
    FxArgument *argument = &call->arguments[nth];
    argument->parameter = find_parameter(fx_callee(call), argument_name(argument), FX_TYPE_FIELDS);
    if (argument->parameter == FX_NONE && !fx_find_modifier(expander, call, argument)) {
        fx_refuse_argument(expander, call, argument);
        return false;
    }
    if (!fx_spend(expander, call->span, (nth + fx_callee(call)->items.count) / 32))
        return false;
    if (!is_repeated(call, nth))
        return true;
    fx_fail(expander, argument->syntax->name_span, "`%s` is given twice",
            argument_name(argument)->text);
    return false;
}

static bool match_keyed(FxExpander *expander, const FxCall *call, FxArgument *argument) {
    argument->parameter = find_parameter(fx_callee(call), NULL, FX_TYPE_KEYED);
    if (argument->parameter != FX_NONE)
        return true;
    if (argument->syntax->name) {
        fx_fail(expander, argument->syntax->name_span, "expected `,` before `%s`",
                argument->syntax->name->text);
    } else {
        fx_fail(expander, argument->syntax->other->span, "%s takes no keys",
                fx_callee_name(expander, call));
        fx_report_help(expander->diagnostics,
                       "to animate a parameter, write `name: keys(0s: 1, 2s: 3)`");
    }
    return false;
}

static bool match_positional(FxExpander *expander, const FxCall *call, uint32_t nth,
                             uint32_t *position) {
    const FxSyntaxList *parameters = &fx_callee(call)->items;
    FxArgument *argument = &call->arguments[nth];
    if (nth > 0 && argument_name(&call->arguments[nth - 1])) {
        fx_fail(expander, argument->span, "an argument with no name cannot follow one with a name");
        fx_report_help(expander->diagnostics,
                       "name it; or is this a decimal comma, or a vector without its brackets?");
        return false;
    }
    const FxTypeClass class =
        *position < parameters->count ? class_of(parameters->items[*position]) : FX_TYPE_FIELDS;
    if (class == FX_TYPE_FIELDS || class == FX_TYPE_KEYED) {
        fx_fail(expander, argument->span, "%s takes %u unnamed argument%s, and this is one more",
                fx_callee_name(expander, call), *position, *position == 1 ? "" : "s");
        if (class == FX_TYPE_KEYED)
            fx_report_help(expander->diagnostics, "a key is written `time: value`");
        return false;
    }
    argument->parameter = *position;
    *position += class != FX_TYPE_REST;
    return true;
}

/* The user cannot change how the library calls a function of theirs, so the fault is in that. */
static bool takes_what_is_given(FxExpander *expander, const FxCall *call) {
    const FxSyntax *function = fx_callee(call);
    if (function->span.source->origin == FX_FROM_LIBRARY ||
        (call->caller && !fx_scope_in_library(call->caller)) || function->flags & FX_IS_MODIFIER)
        return true;
    bool fits = call->count <= function->items.count;
    for (uint32_t i = 0; i < function->items.count; i++) {
        const FxSyntax *parameter = function->items.items[i];
        if (fx_collects(parameter))
            return true;
        fits &= i < call->count || parameter->value || fx_first_choice(parameter->type);
    }
    if (!fits)
        fx_fail(expander, function->name ? call->span : function->span,
                "%s is called with %u argument%s, but it takes %u", fx_callee_name(expander, call),
                call->count, call->count == 1 ? "" : "s", function->items.count);
    return fits;
}

bool fx_match_arguments(FxExpander *expander, const FxCall *call) {
    for (uint32_t i = 0; i < call->count; i++)
        call->arguments[i].parameter = FX_NONE;
    if (!takes_what_is_given(expander, call))
        return false;
    bool fits = true;
    uint32_t position = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        FxArgument *argument = &call->arguments[i];
        if (argument->key)
            fits &= match_keyed(expander, call, argument);
        else if (argument_name(argument))
            fits &= match_named(expander, call, i);
        else if (fits)
            fits = match_positional(expander, call, i, &position);
    }
    return fits;
}

/* `*common` is the type that the values of the keys before it share, or has no width. It is
 * null if the values may be of any type. */
static bool is_key(FxExpander *expander, const FxArgument *argument, FxNumberType *common) {
    const FxValue *time = argument->key;
    const FxValue *value = argument->value;
    if (fx_is_poison(time) || fx_is_poison(value))
        return false;
    if (!fx_is_scalar(time, FX_AS_FLOAT) && !fx_is_scalar(time, FX_AS_INT)) {
        fx_fail(expander, argument->syntax->other->span,
                "a key's time must be a float, but this is %s",
                fx_value_describe(expander->arena, time));
        return false;
    }
    if (!common)
        return true;
    if (value->kind != FX_VALUE_NUMBER || value->number.type.notation == FX_AS_BOOL) {
        fx_fail(expander, argument->span, "a key holds a number, vector or colour, but this is %s",
                fx_value_describe(expander->arena, value));
        if (value->kind == FX_VALUE_NUMBER)
            fx_report_help(expander->diagnostics,
                           "for a switch, write `keys(0s: 1, 2s: 0, curve: .hold) > 0`");
        return false;
    }
    FxNumberType type = value->number.type;
    type.notation = FX_AS_FLOAT;
    const FxNumberType before = common->width ? *common : type;
    if (fx_common_number(before, type, common))
        return true;
    *common = before;
    fx_fail(expander, argument->span, "this key is %s, but one before it is %s",
            fx_with_article(expander->arena, fx_number_type_name(type)),
            fx_with_article(expander->arena, fx_number_type_name(before)));
    fx_report_help(expander->diagnostics, "give every key the same number of parts");
    return false;
}

static const FxValue *key_record(FxExpander *expander, const FxArgument *argument,
                                 FxNumberType *common) {
    if (!is_key(expander, argument, common))
        return &fx_poison;
    return fx_plain_record(expander, (const char *[]){"time", "ease", "value", NULL},
                           (const FxValue *[]){argument->key, argument->ease, argument->value});
}

const FxValue *fx_collect(FxExpander *expander, const FxCall *call, uint32_t parameter) {
    const FxTypeName *type = fx_sole_type(fx_callee(call)->items.items[parameter]->type);
    const FxTypeClass class = type->class;
    const bool holds_numbers = type->kind == FX_VALUE_NUMBER;
    const FxValue **items = FX_NEW(expander->arena, const FxValue *, call->count);
    FxName **names = FX_NEW(expander->arena, FxName *, call->count);
    FxNumberType common = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        const FxArgument *argument = &call->arguments[i];
        if (argument->parameter != parameter)
            continue;
        names[count] = argument_name(argument);
        items[count++] = class == FX_TYPE_KEYED
                             ? key_record(expander, argument, holds_numbers ? &common : NULL)
                             : argument->value;
    }
    return fx_weighed(expander, call->span,
                      class == FX_TYPE_FIELDS
                          ? fx_value_record(expander->arena, NULL, names, items, count)
                          : fx_value_list(expander->arena, items, count));
}
