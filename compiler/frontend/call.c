/* Calls: matching arguments to parameters, and running the function. */
#include "compiler/frontend/builtin.h"

typedef struct {
    FxSpan span;
    const FxSyntax *syntax; /* null when the compiler makes the call */
    const FxValue *key, *ease;
    const FxValue *value;
    uint32_t parameter; /* that takes it, or FX_NONE */
} Argument;

typedef struct {
    FxSpan span;
    const FxScope *caller;
    const FxValue *function;
    Argument *arguments;
    uint32_t count;
} Call;

static const FxSyntax *callee(const Call *call) {
    return call->function->function.syntax;
}

static const char *callee_name(FxExpander *expander, const Call *call) {
    return callee(call)->name ? fx_format(expander->arena, "`%s`", callee(call)->name->text)
                              : "this function";
}

static FxName *argument_name(const Argument *argument) {
    return argument->syntax && !argument->key ? argument->syntax->name : NULL;
}

static FxTypeClass class_of(const FxSyntax *parameter) {
    const FxTypeName *type = fx_sole_type(parameter->type);
    return type ? type->class : FX_TYPE_ANY;
}

static bool collects(const FxSyntax *parameter) {
    return class_of(parameter) >= FX_TYPE_REST;
}

static uint32_t find_parameter(const FxSyntax *function, const FxName *name,
                               FxTypeClass collector) {
    uint32_t found = FX_NONE;
    for (uint32_t i = 0; i < function->items.count; i++) {
        const FxSyntax *parameter = function->items.items[i];
        if (parameter->name == name && !collects(parameter))
            return i;
        if (class_of(parameter) == collector)
            found = i;
    }
    return found;
}

static const FxSyntax *find_modifier(const Argument *argument) {
    const FxSyntax *function = fx_find_function(argument_name(argument), argument->span.source);
    return function && function->flags & FX_IS_MODIFIER && function->items.count == 2 ? function
                                                                                      : NULL;
}

static void refuse_name(FxExpander *expander, const Call *call, const Argument *argument) {
    const FxSyntax *function = callee(call);
    const char *name = argument_name(argument)->text;
    fx_fail(expander, argument->syntax->name_span, "%s has no parameter `%s`",
            callee_name(expander, call), name);
    FxSpelling spelling = {.word = name};
    FxText names = fx_text(expander->arena);
    for (uint32_t i = 0; i < function->items.count; i++) {
        fx_spelling_offer(&spelling, function->items.items[i]->name->text);
        fx_text_print(&names, "%s%s", i ? ", " : "", function->items.items[i]->name->text);
    }
    for (uint32_t i = 0; i < expander->loader->declarations.count; i++)
        if (expander->loader->declarations.items[i]->flags & FX_IS_MODIFIER)
            fx_spelling_offer(&spelling, expander->loader->declarations.items[i]->name->text);
    if (find_parameter(function, NULL, FX_TYPE_KEYED) != FX_NONE && !spelling.best)
        fx_report_help(expander->diagnostics, "a key at a named time is written `(%s): value`",
                       name);
    else if (spelling.best)
        fx_report_help(expander->diagnostics, "did you mean `%s`?", spelling.best);
    else
        fx_report_help(expander->diagnostics, "it takes %s", names.size ? names.data : "none");
}

static bool is_repeated(const Call *call, uint32_t nth) {
    const Argument *argument = &call->arguments[nth];
    const bool is_collected =
        argument->parameter == FX_NONE || collects(callee(call)->items.items[argument->parameter]);
    for (uint32_t i = 0; i < nth; i++)
        if (is_collected ? argument_name(&call->arguments[i]) == argument_name(argument)
                         : call->arguments[i].parameter == argument->parameter)
            return true;
    return false;
}

static bool match_named(FxExpander *expander, const Call *call, uint32_t nth) {
    Argument *argument = &call->arguments[nth];
    argument->parameter = find_parameter(callee(call), argument_name(argument), FX_TYPE_FIELDS);
    if (argument->parameter == FX_NONE && !find_modifier(argument)) {
        refuse_name(expander, call, argument);
        return false;
    }
    if (!is_repeated(call, nth))
        return true;
    fx_fail(expander, argument->syntax->name_span, "`%s` is given twice",
            argument_name(argument)->text);
    return false;
}

static bool match_keyed(FxExpander *expander, const Call *call, Argument *argument) {
    argument->parameter = find_parameter(callee(call), NULL, FX_TYPE_KEYED);
    if (argument->parameter != FX_NONE)
        return true;
    if (argument->syntax->name) {
        fx_fail(expander, argument->syntax->name_span, "expected `,` before `%s`",
                argument->syntax->name->text);
    } else {
        fx_fail(expander, argument->syntax->other->span, "%s takes no keys",
                callee_name(expander, call));
        fx_report_help(expander->diagnostics,
                       "to animate a parameter, write `name: keys(0s: 1, 2s: 3)`");
    }
    return false;
}

static bool match_positional(FxExpander *expander, const Call *call, uint32_t nth,
                             uint32_t *position) {
    const FxSyntaxList *parameters = &callee(call)->items;
    Argument *argument = &call->arguments[nth];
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
                callee_name(expander, call), *position, *position == 1 ? "" : "s");
        if (class == FX_TYPE_KEYED)
            fx_report_help(expander->diagnostics, "a key is written `time: value`");
        return false;
    }
    argument->parameter = *position;
    *position += class != FX_TYPE_REST;
    return true;
}

static bool match_arguments(FxExpander *expander, const Call *call) {
    bool fits = true;
    uint32_t position = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        Argument *argument = &call->arguments[i];
        argument->parameter = FX_NONE;
        if (argument->key)
            fits &= match_keyed(expander, call, argument);
        else if (argument_name(argument))
            fits &= match_named(expander, call, i);
        else if (fits)
            fits = match_positional(expander, call, i, &position);
    }
    return fits;
}

static const FxValue *key_record(FxExpander *expander, const Argument *argument) {
    return fx_plain_record(expander, (const char *[]){"time", "ease", "value", NULL},
                           (const FxValue *[]){argument->key, argument->ease, argument->value});
}

static const FxValue *collect(FxExpander *expander, const Call *call, uint32_t parameter) {
    const FxTypeClass class = class_of(callee(call)->items.items[parameter]);
    const FxValue **items = FX_NEW(expander->arena, const FxValue *, call->count);
    FxName **names = FX_NEW(expander->arena, FxName *, call->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        const Argument *argument = &call->arguments[i];
        if (argument->parameter != parameter)
            continue;
        names[count] = argument_name(argument);
        items[count++] = class == FX_TYPE_KEYED ? key_record(expander, argument) : argument->value;
    }
    return class == FX_TYPE_FIELDS ? fx_value_record(expander->arena, NULL, names, items, count)
                                   : fx_value_list(expander->arena, items, count);
}

/* A default is data wherever the argument would have been, so writing it out changes nothing. */
static const FxValue *default_value(FxExpander *expander, const Call *call, FxScope scope,
                                    const FxSyntax *parameter) {
    scope.is_data = call->caller && call->caller->is_data;
    if (parameter->value)
        return fx_expand(expander, &scope, parameter->value);
    const FxSyntax *first = parameter->type ? parameter->type->items.items[0] : NULL;
    if (first && first->kind == FX_SYNTAX_ENUM)
        return fx_expand(expander, &scope, first);
    fx_fail(expander, call->span, "%s needs `%s`", callee_name(expander, call),
            parameter->name->text);
    fx_report_help(expander->diagnostics, "add `%s: ...`%s%s", parameter->name->text,
                   first ? ", " : "",
                   first ? fx_type_describe(expander->arena, parameter->type) : "");
    return &fx_poison;
}

/* Gives the parameters' values. After a mismatch, only the arguments that were given are checked.
 */
static const FxValue *bind_parameters(FxExpander *expander, const Call *call, FxScope *scope,
                                      bool matches) {
    const FxSyntaxList *parameters = &callee(call)->items;
    const FxValue **values = FX_NEW(expander->arena, const FxValue *, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++) {
        const FxSyntax *parameter = parameters->items[i];
        const Argument *given = NULL;
        for (uint32_t a = 0; a < call->count && !given; a++)
            given = call->arguments[a].parameter == i ? &call->arguments[a] : NULL;
        if (collects(parameter))
            values[i] = collect(expander, call, i);
        else if (given)
            values[i] = fx_admit(expander, scope, parameter, given->value, given->span);
        else if (matches)
            values[i] = fx_admit(expander, scope, parameter,
                                 default_value(expander, call, *scope, parameter), call->span);
        else
            values[i] = &fx_poison;
        fx_declare(expander, &scope->cells[parameter->slot], values[i]);
    }
    return fx_value_list(expander->arena, values, parameters->count);
}

static const FxValue *make_record(FxExpander *expander, const FxSyntax *record,
                                  const FxValue *values) {
    FxName **names = FX_NEW(expander->arena, FxName *, record->items.count);
    for (uint32_t i = 0; i < record->items.count; i++)
        names[i] = record->items.items[i]->name;
    return fx_value_record(expander->arena, record, names, values->group.items,
                           record->items.count);
}

static const FxValue *invoke(FxExpander *expander, const Call *call, bool matches) {
    const FxSyntax *function = callee(call);
    FxScope scope = fx_scope_new(expander, function, call->function->function.captured);
    const FxValue *values = bind_parameters(expander, call, &scope, matches);
    if (!matches || fx_is_poison(values) || function->declaration->flags & FX_IS_FAULTY)
        return &fx_poison;
    if (function->kind == FX_SYNTAX_RECORD)
        return make_record(expander, function, values);
    if (function->builtin)
        return function->builtin->run(
            expander,
            &(FxBuiltinCall){function->name->text, call->span, call->caller, values->group.items});
    if (!(function->flags & FX_HAS_YIELD))
        return fx_run_body(expander, &scope);
    const FxValue generator = {
        .kind = FX_VALUE_GENERATOR,
        .function = {function, fx_scope_capture(expander, &scope), expander->site}};
    return fx_value_copy(expander->arena, &generator);
}

/* Runs the function once for each part of its vector arguments. Scalars are used for every part. */
static const FxValue *invoke_by_parts(FxExpander *expander, const Call *call) {
    FxNumberType type = {FX_AS_FLOAT, 1, false};
    for (uint32_t i = 0; i < call->count; i++) {
        const FxValue *value = call->arguments[i].value;
        if (value->kind == FX_VALUE_NUMBER &&
            !fx_common_number(
                type,
                (FxNumberType){FX_AS_FLOAT, value->number.type.width, value->number.type.is_color},
                &type))
            return fx_fail(expander, call->arguments[i].span,
                           "the vectors given to %s differ in size", callee_name(expander, call));
    }
    if (type.width == 1)
        return invoke(expander, call, true);
    Call part = *call;
    part.arguments = fx_arena_copy(expander->arena, call->arguments, call->count, sizeof(Argument));
    const FxValue **results = FX_NEW(expander->arena, const FxValue *, type.width);
    for (uint32_t p = 0; p < type.width; p++) {
        for (uint32_t i = 0; i < call->count; i++) {
            const FxValue *value = call->arguments[i].value;
            if (value->kind == FX_VALUE_NUMBER && value->number.type.width > 1)
                part.arguments[i].value = p < value->number.type.width
                                              ? fx_value_part(expander->arena, value, p)
                                              : fx_int(expander, 1);
        }
        results[p] = invoke(expander, &part, true);
    }
    const FxValue *vector =
        fx_join(expander, call->span, fx_value_list(expander->arena, results, type.width));
    const bool stays_color =
        type.is_color && !fx_is_poison(vector) && vector->number.type.notation == FX_AS_FLOAT;
    return stays_color ? fx_convert_number(expander, vector, type) : vector;
}

static const FxValue *run_call(FxExpander *expander, const Call *call);

/* An argument that the function does not take goes, with the result, to the modifier of its name.
 */
static const FxValue *modify(FxExpander *expander, const Call *call, const Argument *argument,
                             const FxValue *subject) {
    const FxSyntax *modifier = find_modifier(argument);
    if (subject->kind == FX_VALUE_LIST) {
        const FxValue **items = FX_NEW(expander->arena, const FxValue *, subject->group.count);
        for (uint32_t i = 0; i < subject->group.count; i++)
            items[i] = modify(expander, call, argument, subject->group.items[i]);
        return fx_value_regroup(expander->arena, subject, items);
    }
    if (!fx_convert(expander, subject, modifier->items.items[0]->type)) {
        refuse_name(expander, call, argument);
        fx_report_help(expander->diagnostics, "`%s` applies to %s", modifier->name->text,
                       fx_type_describe(expander->arena, modifier->items.items[0]->type));
        return &fx_poison;
    }
    Argument pair[] = {{.span = call->span, .value = subject},
                       {.span = argument->span, .value = argument->value}};
    return run_call(expander, &(Call){call->span, call->caller,
                                      fx_function_value(expander, modifier), pair, 2});
}

static const FxValue *run_call(FxExpander *expander, const Call *call) {
    if (call->function->kind != FX_VALUE_FUNCTION)
        return fx_is_poison(call->function)
                   ? call->function
                   : fx_fail(expander, call->span, "this is %s, not a function",
                             fx_value_describe(expander->arena, call->function));
    const FxSpan site = expander->site;
    if (call->span.source->origin != FX_FROM_LIBRARY)
        expander->site = call->span;
    const bool matches = match_arguments(expander, call);
    const FxValue *result = matches && callee(call)->flags & FX_IS_COMPONENTWISE
                                ? invoke_by_parts(expander, call)
                                : invoke(expander, call, matches);
    for (uint32_t i = 0; matches && i < call->count; i++)
        if (call->arguments[i].parameter == FX_NONE)
            result = modify(expander, call, &call->arguments[i], result);
    expander->site = site;
    return result;
}

const FxValue *fx_function_value(FxExpander *expander, const FxSyntax *function) {
    return fx_value_copy(expander->arena,
                         &(FxValue){.kind = FX_VALUE_FUNCTION, .function.syntax = function});
}

static const FxValue *expand_callee(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    if (syntax->kind == FX_SYNTAX_NAME && syntax->slot != FX_NONE && syntax->declaration) {
        const FxValue *local = scope->cells[syntax->slot].value;
        if (local->kind != FX_VALUE_FUNCTION)
            return fx_expand_declaration(expander, syntax->declaration);
    }
    return fx_expand(expander, scope, syntax);
}

static const FxValue *expand_ease(FxExpander *expander, FxScope *scope, const FxSyntax *key) {
    if (key->body)
        return fx_expand(expander, scope, key->body);
    return key->name ? fx_value_text(expander->arena, FX_VALUE_ENUM, key->name, key->name_span)
                     : &fx_none;
}

const FxValue *fx_expand_call(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    Call call = {.span = syntax->span, .caller = scope, .count = syntax->items.count};
    call.function = expand_callee(expander, scope, syntax->value);
    call.arguments = FX_NEW(expander->arena, Argument, call.count);
    for (uint32_t i = 0; i < call.count; i++) {
        const FxSyntax *written = syntax->items.items[i];
        Argument *argument = &call.arguments[i];
        argument->span = written->value->span;
        argument->syntax = written;
        argument->key = written->other ? fx_expand(expander, scope, written->other) : NULL;
        argument->ease = written->other ? expand_ease(expander, scope, written) : NULL;
        argument->value = fx_expand(expander, scope, written->value);
    }
    return run_call(expander, &call);
}

const FxValue *fx_apply(FxExpander *expander, FxSpan span, const FxValue *function,
                        const FxValue *const *values, uint32_t count) {
    Argument *arguments = FX_NEW(expander->arena, Argument, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = (Argument){.span = span, .value = values[i]};
    return run_call(expander, &(Call){span, NULL, function, arguments, count});
}
