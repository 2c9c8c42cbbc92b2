/* What every part of the expansion uses: errors, limits, scopes and constants. */
#include "compiler/frontend/expand/expander.h"

#include "compiler/ir/lower/lower.h"

FxExpander fx_expander_new(FxLoader *loader) {
    FxExpander expander = {.arena = loader->arena,
                           .graph = fx_graph_new(loader->arena),
                           .loader = loader,
                           .iterations = 1,
                           .stack_start = (uintptr_t)__builtin_frame_address(0),
                           .diagnostics = &loader->diagnostics};
    for (int truth = 0; truth < 2; truth++)
        expander.truths[truth] =
            fx_value_scalar(loader->arena, FX_AS_BOOL, fx_graph_bool(expander.graph, truth));
    return expander;
}

const FxValue *fx_fail(FxExpander *expander, FxSpan span, const char *format, ...) {
    FxText message = fx_text(expander->arena);
    va_list arguments;
    va_start(arguments, format);
    fx_text_vprint(&message, format, arguments);
    va_end(arguments);
    if (span.source->origin == FX_FROM_LIBRARY && expander->site.source) {
        fx_report(expander->diagnostics, expander->site, "%s (in %s:%u)", message.data,
                  span.source->path, fx_span_line(span));
    } else {
        fx_report(expander->diagnostics, span, "%s", message.data);
    }
    return &fx_poison;
}

static bool give_up(FxExpander *expander, FxSpan span, const char *message, int limit,
                    const char *help) {
    const bool in_library = span.source->origin == FX_FROM_LIBRARY && expander->site.source;
    fx_report(&expander->loader->diagnostics, in_library ? expander->site : span,
              "%s: the limit is %d", message, limit);
    fx_report_help(&expander->loader->diagnostics, "%s", help);
    expander->has_given_up = true;
    return false;
}

bool fx_spend(FxExpander *expander, FxSpan span, uint32_t steps) {
    if (expander->has_given_up)
        return false;
    static const char help[] =
        "lists and calls are all written out at compile time; look for one that multiplies";
    if (steps > FX_MAX_STEPS - expander->steps)
        return give_up(expander, span, "the scene takes too many steps to expand", FX_MAX_STEPS,
                       help);
    if (expander->graph->nodes.count > FX_MAX_GRAPH_NODES)
        return give_up(expander, span, "the scene expands to too many operations",
                       FX_MAX_GRAPH_NODES, help);
    expander->steps += steps;
    return true;
}

const FxValue *fx_weighed(FxExpander *expander, FxSpan span, const FxValue *value) {
    const bool is_group = value->kind == FX_VALUE_LIST || value->kind == FX_VALUE_RECORD;
    return !is_group || fx_spend(expander, span, value->group.size / 8) ? value : &fx_poison;
}

/* An eighth is kept for what runs between two levels, such as reading a file of the library. */
static bool is_short_of_stack(const FxExpander *expander) {
    const uintptr_t reserved = (uintptr_t)FX_STACK_MIB << 20;
    return (uintptr_t)__builtin_frame_address(0) + reserved / 8 * 7 < expander->stack_start;
}

bool fx_descend(FxExpander *expander, FxSpan span) {
    if (!fx_spend(expander, span, 1))
        return false;
    if (expander->depth >= FX_MAX_CALL_DEPTH || is_short_of_stack(expander))
        return give_up(expander, span, "this is reached through too many nested nodes and calls",
                       (int)expander->depth,
                       "a function cannot call itself, even through a parameter");
    expander->depth++;
    return true;
}

/* A function inside another shares the numbering of its declaration's slots. */
static uint32_t slot_count(const FxSyntax *owner) {
    return owner->declaration ? owner->declaration->slot : owner->slot;
}

FxScope fx_scope_new(FxExpander *expander, const FxSyntax *owner, const FxValue *const *captured) {
    fx_spend(expander, owner->span, slot_count(owner) / 4);
    FxScope scope = {.cells = FX_NEW(expander->arena, FxCell, slot_count(owner)), .owner = owner};
    scope.is_data = !fx_scope_in_library(&scope);
    for (uint32_t i = 0; captured && i < slot_count(owner); i++)
        fx_declare(expander, &scope.cells[i], captured[i]);
    return scope;
}

const FxValue *const *fx_scope_capture(FxExpander *expander, const FxScope *scope) {
    fx_spend(expander, scope->owner->span, slot_count(scope->owner) / 8);
    const FxValue **captured = FX_NEW(expander->arena, const FxValue *, slot_count(scope->owner));
    for (uint32_t i = 0; i < slot_count(scope->owner); i++)
        captured[i] = scope->cells[i].value;
    return captured;
}

bool fx_scope_in_library(const FxScope *scope) {
    return scope->owner->span.source->origin == FX_FROM_LIBRARY;
}

FxRef fx_literal(FxExpander *expander, bool is_data, FxNotation notation, double number) {
    const FxType type = fx_notation_type(notation);
    const FxScalar scalar =
        type == FX_FLOAT ? fx_float(number) : fx_word((uint32_t)(int64_t)number);
    return is_data ? fx_graph_slot(expander->graph, type, scalar, false)
                   : fx_graph_constant(expander->graph, type, scalar);
}

FxRef fx_written_literal(FxExpander *expander, uint64_t origin, FxNotation notation,
                         double number) {
    FxRef slot = fx_map_get(&expander->slot_by_origin, origin);
    if (slot == FX_NONE) {
        slot = fx_literal(expander, true, notation, number);
        fx_map_set(expander->arena, &expander->slot_by_origin, origin, slot);
    }
    return slot;
}

const FxValue *fx_int(FxExpander *expander, uint32_t number) {
    return fx_value_scalar(expander->arena, FX_AS_INT, fx_graph_word(expander->graph, number));
}

static void mark_baked(FxExpander *expander, FxRef root) {
    FxWords stack = {0};
    FX_PUSH(expander->arena, stack, root);
    while (stack.count) {
        const FxRef ref = stack.items[--stack.count];
        const FxNode *node = fx_node(expander->graph, ref);
        if (!node->has_param || fx_map_get(&expander->baked, ref) != FX_NONE)
            continue;
        fx_map_set(expander->arena, &expander->baked, ref, 1);
        for (uint32_t i = 0; i < node->operand_count; i++)
            FX_PUSH(expander->arena, stack, node->operands[i]);
    }
}

bool fx_bake(FxExpander *expander, FxRef ref, FxScalar *scalar) {
    const FxNode *node = fx_node(expander->graph, ref);
    FxError error;
    if (node->is_known)
        *scalar = node->value;
    else if (node->rate > FX_RATE_CONSTANT || node->free ||
             fx_graph_evaluate(expander->graph, ref, scalar, &error) != FX_OK)
        return false;
    if (node->has_param)
        mark_baked(expander, ref);
    return true;
}

const FxValue *fx_bake_value(FxExpander *expander, const FxValue *value) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, value, FX_SCALARS, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++) {
        FxScalar scalar;
        if (!fx_bake(expander, leaves.items[i], &scalar))
            return NULL;
        const FxNode *node = fx_node(expander->graph, leaves.items[i]);
        leaves.items[i] = node->has_size ? fx_graph_size(expander->graph, leaves.items[i], scalar)
                                         : fx_graph_constant(expander->graph, node->type, scalar);
    }
    return fx_value_with_leaves(expander->arena, value, FX_SCALARS, &(const FxRef *){leaves.items});
}
