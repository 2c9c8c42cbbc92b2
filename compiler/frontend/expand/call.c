/* Calls: giving parameters their values, and running the function. */
#include "compiler/frontend/builtins/builtin.h"
#include "compiler/frontend/expand/arguments.h"

#include <string.h>

/* A default is data wherever the argument would have been, so writing it out changes nothing. */
static const FxValue *default_value(FxExpander *expander, const FxCall *call, FxScope scope,
                                    const FxSyntax *parameter) {
    scope.is_data = call->caller && call->caller->is_data;
    if (parameter->value)
        return fx_expand(expander, &scope, parameter->value);
    if (fx_first_choice(parameter->type))
        return fx_expand(expander, &scope, fx_first_choice(parameter->type));
    fx_fail(expander, call->span, "%s needs `%s`", fx_callee_name(expander, call),
            parameter->name->text);
    fx_report_help(expander->diagnostics, "add `%s: ...`%s%s", parameter->name->text,
                   parameter->type ? ", " : "",
                   parameter->type ? fx_type_describe(expander->arena, parameter->type) : "");
    return &fx_poison;
}

/* Gives the parameters' values. After a mismatch, only the arguments that were given are checked.
 */
static const FxValue *bind_parameters(FxExpander *expander, const FxCall *call, FxScope *scope,
                                      bool matches) {
    const FxSyntaxList *parameters = &fx_callee(call)->items;
    const FxValue **values = FX_NEW(expander->arena, const FxValue *, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++) {
        const FxSyntax *parameter = parameters->items[i];
        const FxArgument *given = NULL;
        for (uint32_t a = 0; a < call->count && !given; a++)
            given = call->arguments[a].parameter == i ? &call->arguments[a] : NULL;
        if (fx_collects(parameter))
            values[i] = fx_collect(expander, call, i);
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

static const FxValue *make_record(FxExpander *expander, FxSpan span, const FxSyntax *record,
                                  const FxValue *values) {
    const uint32_t size = fx_declared_matrix_size(record);
    if (size)
        values = fx_value_replace(expander->arena, values, 0,
                                  fx_matrix_columns(expander, span, size, values->group.items[0]));
    if (fx_is_poison(values))
        return values;
    FxName **names = FX_NEW(expander->arena, FxName *, record->items.count);
    for (uint32_t i = 0; i < record->items.count; i++)
        names[i] = record->items.items[i]->name;
    return fx_value_record(expander->arena, record, names, values->group.items,
                           record->items.count);
}

static const FxValue *invoke(FxExpander *expander, const FxCall *call, bool matches) {
    const FxSyntax *function = fx_callee(call);
    FxScope scope = fx_scope_new(expander, function, call->function->function.captured);
    const FxValue *values = bind_parameters(expander, call, &scope, matches);
    if (!matches || fx_is_poison(values) || function->declaration->flags & FX_IS_FAULTY)
        return &fx_poison;
    if (function->kind == FX_SYNTAX_RECORD)
        return make_record(expander, call->span, function, values);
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
static const FxValue *invoke_by_parts(FxExpander *expander, const FxCall *call) {
    FxNumberType type = {FX_AS_FLOAT, 1, false};
    for (uint32_t i = 0; i < call->count; i++) {
        const FxValue *value = call->arguments[i].value;
        if (value->kind == FX_VALUE_NUMBER &&
            !fx_common_number(
                type,
                (FxNumberType){FX_AS_FLOAT, value->number.type.width, value->number.type.is_color},
                &type))
            return fx_fail(expander, call->arguments[i].span,
                           "the vectors given to %s differ in size",
                           fx_callee_name(expander, call));
    }
    if (type.width == 1)
        return invoke(expander, call, true);
    FxCall part = *call;
    part.arguments =
        fx_arena_copy(expander->arena, call->arguments, call->count, sizeof(FxArgument));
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

static const FxValue *run_call(FxExpander *expander, const FxCall *call);

/* An argument that the function does not take goes, with the result, to the modifier of its name.
 */
static const FxValue *modify(FxExpander *expander, const FxCall *call, const FxArgument *argument,
                             const FxValue *subject) {
    FxSyntax *modifier = fx_find_modifier(expander, call, argument);
    if (subject->kind == FX_VALUE_LIST) {
        const FxValue **items = FX_NEW(expander->arena, const FxValue *, subject->group.count);
        for (uint32_t i = 0; i < subject->group.count; i++)
            items[i] = modify(expander, call, argument, subject->group.items[i]);
        return fx_value_regroup(expander->arena, subject, items);
    }
    if (fx_is_poison(subject))
        return subject;
    if (!fx_convert(expander, subject, modifier->items.items[0]->type)) {
        fx_refuse_argument(expander, call, argument);
        fx_report_help(expander->diagnostics, "`%s` applies to %s", modifier->name->text,
                       fx_type_describe(expander->arena, modifier->items.items[0]->type));
        return &fx_poison;
    }
    FxArgument pair[] = {{.span = call->span, .value = subject},
                         {.span = argument->span, .value = argument->value}};
    return run_call(expander, &(FxCall){call->span, call->caller,
                                        fx_expand_declaration(expander, modifier), pair, 2});
}

static const FxValue *run_call(FxExpander *expander, const FxCall *call) {
    if (call->function->kind != FX_VALUE_FUNCTION)
        return fx_is_poison(call->function)
                   ? call->function
                   : fx_fail(expander, call->span, "this is %s, not a function",
                             fx_value_describe(expander->arena, call->function));
    const FxSpan site = expander->site;
    if (call->span.source->origin != FX_FROM_LIBRARY)
        expander->site = call->span;
    const bool matches = fx_match_arguments(expander, call);
    const FxValue *result = matches && fx_callee(call)->flags & FX_IS_COMPONENTWISE
                                ? invoke_by_parts(expander, call)
                                : invoke(expander, call, matches);
    for (uint32_t i = 0; matches && i < call->count; i++)
        if (call->arguments[i].parameter == FX_NONE)
            result = modify(expander, call, &call->arguments[i], result);
    expander->site = site;
    return result;
}

static const FxValue *expand_callee(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    if (syntax->kind == FX_SYNTAX_NAME && syntax->slot != FX_NONE) {
        const FxValue *local = scope->cells[syntax->slot].value;
        if (local && local->kind != FX_VALUE_FUNCTION && fx_meaning(syntax))
            return fx_expand_declaration(expander, fx_meaning(syntax));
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
    FxCall call = {.span = syntax->span, .caller = scope, .count = syntax->items.count};
    call.function = expand_callee(expander, scope, syntax->value);
    FxArgument few[8]; /* most calls have no more, and none outlives its call */
    call.arguments =
        call.count <= FX_COUNT_OF(few) ? few : FX_NEW(expander->arena, FxArgument, call.count);
    for (uint32_t i = 0; i < call.count; i++) {
        const FxSyntax *written = syntax->items.items[i];
        FxArgument *argument = &call.arguments[i];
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
    FxArgument *arguments = FX_NEW(expander->arena, FxArgument, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = (FxArgument){.span = span, .value = values[i]};
    return run_call(expander, &(FxCall){span, NULL, function, arguments, count});
}

const FxValue *fx_apply_library(FxExpander *expander, FxSpan span, const char *name,
                                const FxValue *const *values, uint32_t count) {
    FxLoader *loader = expander->loader;
    const char *dot = strrchr(name, '.');
    FxModule *module =
        fx_library_module(loader, fx_name_sized(&loader->names, name, (size_t)(dot - name)));
    FxSyntax *function =
        module ? fx_find_own(module, fx_name(&loader->names, dot + 1), FX_FUNCTION_NAME) : NULL;
    if (!function)
        return fx_fail(expander, span, "the library lacks %s", name);
    return fx_apply(expander, span, fx_expand_declaration(expander, function), values, count);
}
