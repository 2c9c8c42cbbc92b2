/* Expressions. */
#include "base/color.h"
#include "compiler/frontend/builtins/builtin.h"

/* Its origin is even, and that of a conversion odd. */
static const FxValue *expand_number(FxExpander *expander, const FxScope *scope,
                                    const FxSyntax *literal) {
    const FxNotation notation = literal->notation;
    return fx_value_scalar(
        expander->arena, notation,
        scope->is_data ? fx_written_literal(expander, (uintptr_t)literal, notation, literal->number)
                       : fx_literal(expander, false, notation, literal->number));
}

static const FxValue *expand_color(FxExpander *expander, const FxScope *scope,
                                   const FxSyntax *literal) {
    FxRef parts[4];
    for (uint32_t i = 0; i < 4; i++) {
        const uint8_t channel = (uint8_t)((uint32_t)literal->number >> (24 - 8 * i));
        parts[i] = fx_literal(expander, scope->is_data, FX_AS_FLOAT,
                              i == 3 ? channel / 255.0 : fx_srgb_decode(channel));
    }
    return fx_value_number(expander->arena, (FxNumberType){FX_AS_FLOAT, 4, true}, parts);
}

static const FxValue *expand_name(FxExpander *expander, const FxScope *scope, const FxSyntax *use) {
    const FxValue *value = NULL;
    FxSyntax *declaration = use->slot == FX_NONE ? fx_meaning(use) : NULL;
    if (use->slot != FX_NONE)
        value = scope->cells[use->slot].value;
    else if (declaration)
        value = fx_expand_declaration(expander, declaration);
    if (!value)
        return &fx_poison;
    return value->signal ? fx_signal_at(expander, value, use->span) : value;
}

static const FxValue *make_list(FxExpander *expander, FxSpan span, const FxValue *const *items,
                                uint32_t count) {
    return fx_weighed(expander, span, fx_value_list(expander->arena, items, count));
}

static const FxValue *expand_items(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    const FxValue **items = FX_NEW(expander->arena, const FxValue *, syntax->items.count);
    for (uint32_t i = 0; i < syntax->items.count; i++)
        items[i] = fx_expand(expander, scope, syntax->items.items[i]);
    return make_list(expander, syntax->span, items, syntax->items.count);
}

const FxValue *fx_expand_index(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    if (syntax->items.count == 1)
        return fx_expand(expander, scope, syntax->items.items[0]);
    return fx_join(expander, syntax->span, expand_items(expander, scope, syntax));
}

static const FxValue *expand_comprehension(FxExpander *expander, FxScope *scope,
                                           const FxSyntax *syntax) {
    const FxValue *sequence = fx_expand(expander, scope, syntax->value);
    const FxValue *source = fx_unroll(expander, syntax->value->span, sequence);
    if (fx_is_poison(source))
        return source;
    const FxValue **items = FX_NEW(expander->arena, const FxValue *, source->group.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->group.count; i++) {
        const FxValue *item = source->group.items[i];
        /* A scene's counter is a size, so that the things which it tells apart share kernels. */
        if (scope->is_data && sequence->kind == FX_VALUE_RANGE) {
            const uint32_t number = fx_node(expander->graph, item->number.parts[0])->value.word;
            item = fx_value_scalar(expander->arena, FX_AS_INT,
                                   fx_graph_count(expander->graph, number));
        }
        fx_declare(expander, &scope->cells[syntax->slot], item);
        if (syntax->condition) {
            const FxRef condition = fx_expand_condition(expander, scope, syntax->condition);
            FxScalar is_kept;
            if (!condition)
                return &fx_poison;
            if (!fx_bake(expander, condition, &is_kept))
                return fx_fail(expander, syntax->condition->span,
                               "this must be constant, since it decides a list's length");
            if (!is_kept.word)
                continue;
        }
        items[count] = fx_expand(expander, scope, syntax->body);
        if (fx_is_poison(items[count++]))
            return &fx_poison;
    }
    return make_list(expander, syntax->span, items, count);
}

/* A constant bound is code, or a size. */
static FxRef expand_bound(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    const FxValue *bound = fx_expand(expander, scope, syntax);
    if (fx_is_scalar(bound, FX_AS_INT)) {
        const FxValue *baked = fx_bake_value(expander, bound);
        return (baked ? baked : bound)->number.parts[0];
    }
    if (!fx_is_poison(bound)) {
        fx_fail(expander, syntax->span, "a range runs between ints, but this is %s",
                fx_value_describe(expander->arena, bound));
        fx_report_help(expander->diagnostics, "convert it with `int(...)`");
    }
    return 0;
}

static const FxValue *expand_range(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    FxValue range = {.kind = FX_VALUE_RANGE};
    range.range.from = expand_bound(expander, scope, syntax->value);
    range.range.to = expand_bound(expander, scope, syntax->other);
    range.range.step = fx_graph_word(expander->graph, 1);
    range.range.may_unroll = true;
    return range.range.from && range.range.to ? fx_value_copy(expander->arena, &range) : &fx_poison;
}

FxRef fx_expand_condition(FxExpander *expander, FxScope *scope, const FxSyntax *expression) {
    const FxValue *value = fx_expand(expander, scope, expression);
    if (fx_is_scalar(value, FX_AS_BOOL))
        return value->number.parts[0];
    if (fx_is_poison(value))
        return 0;
    fx_fail(expander, expression->span, "a condition must be a bool, but this is %s",
            fx_value_describe(expander->arena, value));
    const bool is_bools =
        value->kind == FX_VALUE_NUMBER && value->number.type.notation == FX_AS_BOOL;
    fx_report_help(expander->diagnostics, "%s",
                   is_bools ? "use `all(...)` or `any(...)`" : "compare it with something");
    return 0;
}

typedef struct {
    FxScope *scope;
    const FxSyntax *syntax;
    FxCell result;
} Choice;

static void run_choice(FxExpander *expander, void *context, uint32_t holds) {
    Choice *choice = context;
    const FxSyntax *arm = holds ? choice->syntax->body : choice->syntax->other;
    fx_assign(expander, &choice->result, fx_expand(expander, choice->scope, arm));
}

static const FxValue *expand_choice(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    const FxRef condition = fx_expand_condition(expander, scope, syntax->condition);
    if (!condition)
        return &fx_poison;
    Choice choice = {.scope = scope, .syntax = syntax};
    fx_declare(expander, &choice.result, NULL);
    fx_run_branch(expander, condition, &(FxWork){run_choice, &choice, scope, syntax->span});
    return choice.result.value ? choice.result.value : &fx_poison;
}

/* Nothing has an effect, so only a side that might not expand need be skipped. */
static const FxValue *expand_binary(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    const FxValue *left = fx_expand(expander, scope, syntax->value);
    const bool is_logic = syntax->symbol == FX_SYMBOL_AND || syntax->symbol == FX_SYMBOL_OR;
    const FxNode *known = is_logic && fx_is_scalar(left, FX_AS_BOOL)
                              ? fx_node(expander->graph, left->number.parts[0])
                              : NULL;
    if (!known || !known->is_known || known->value.word != (syntax->symbol == FX_SYMBOL_OR))
        return fx_binary(expander, syntax->span, syntax->symbol, left,
                         fx_expand(expander, scope, syntax->other));
    if (fx_is_settled(expander, scope, left->number.parts[0]))
        return expander->truths[known->value.word];
    FxDiagnostics *diagnostics = expander->diagnostics;
    expander->diagnostics = &(FxDiagnostics){.arena = expander->arena};
    const FxValue *right = fx_expand(expander, scope, syntax->other);
    expander->diagnostics = diagnostics;
    return fx_is_poison(right) ? fx_bake_value(expander, left)
                               : fx_binary(expander, syntax->span, syntax->symbol, left, right);
}

static const FxValue *expand_kind(FxExpander *expander, FxScope *scope, const FxSyntax *syntax) {
    FxArena *arena = expander->arena;
    switch (syntax->kind) {
    case FX_SYNTAX_NUMBER:
        return expand_number(expander, scope, syntax);
    case FX_SYNTAX_COLOR:
        return expand_color(expander, scope, syntax);
    case FX_SYNTAX_STRING:
        return fx_value_text(arena, FX_VALUE_STRING, syntax->name, syntax->span);
    case FX_SYNTAX_ENUM:
        return fx_value_text(arena, FX_VALUE_ENUM, syntax->name, syntax->span);
    case FX_SYNTAX_NAME:
        return expand_name(expander, scope, syntax);
    case FX_SYNTAX_VECTOR:
        return fx_join(expander, syntax->span, expand_items(expander, scope, syntax));
    case FX_SYNTAX_LIST:
        return expand_items(expander, scope, syntax);
    case FX_SYNTAX_COMPREHENSION:
        return expand_comprehension(expander, scope, syntax);
    case FX_SYNTAX_RANGE:
        return expand_range(expander, scope, syntax);
    case FX_SYNTAX_UNARY:
        return fx_unary(expander, syntax->span, syntax->symbol,
                        fx_expand(expander, scope, syntax->value));
    case FX_SYNTAX_BINARY:
        return expand_binary(expander, scope, syntax);
    case FX_SYNTAX_CHOICE:
        return expand_choice(expander, scope, syntax);
    case FX_SYNTAX_MEMBER:
        return fx_member(expander, syntax, fx_expand(expander, scope, syntax->value));
    case FX_SYNTAX_INDEX: {
        const FxValue *value = fx_expand(expander, scope, syntax->value);
        return fx_index(expander, syntax->span, value, fx_expand_index(expander, scope, syntax));
    }
    case FX_SYNTAX_CALL:
        return fx_expand_call(expander, scope, syntax);
    case FX_SYNTAX_FUNCTION:
        return fx_value_copy(
            arena, &(FxValue){.kind = FX_VALUE_FUNCTION,
                              .function = {.syntax = syntax,
                                           .captured = fx_scope_capture(expander, scope)}});
    default:
        return &fx_none;
    }
}

const FxValue *fx_expand(FxExpander *expander, FxScope *scope, const FxSyntax *expression) {
    if (!fx_descend(expander, expression->span))
        return &fx_poison;
    const FxValue *value = expand_kind(expander, scope, expression);
    expander->depth--;
    if (expression->span.source->origin == FX_FROM_USER)
        fx_mark_written(expander->graph, value);
    return value;
}
