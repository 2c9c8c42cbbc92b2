/* Signals such as `time` and `particle`: values that are given only where an expression is used.
 *
 * A signal is a free variable of the graph. An expression is expanded once, with the variable in
 * it, and `bind` substitutes a value for it at each place of use. */
#include "compiler/frontend/builtins/builtin.h"
#include "compiler/ir/graph/walk.h"

#include <ctype.h>
#include <string.h>

static const FxSignal *signal_of(const FxExpander *expander, const FxNode *node) {
    const uint32_t index = node->kind == FX_NODE_BOUND
                               ? fx_map_get(&expander->signal_by_variable, node->variable)
                               : FX_NONE;
    return index == FX_NONE ? NULL : &expander->signals.items[index];
}

FxWords fx_reachable_until(FxExpander *expander, const FxWords *refs, FxVariable variable,
                           bool (*is_end)(const FxGraph *graph, FxRef ref)) {
    FxWords found = {0};
    FxWords stack = {0};
    FxMap seen = {0};
    for (uint32_t i = refs->count; i-- > 0;)
        FX_PUSH(expander->arena, stack, refs->items[i]);
    while (stack.count) {
        const FxRef ref = stack.items[--stack.count];
        if (fx_map_get(&seen, ref) != FX_NONE ||
            (variable && !fx_graph_uses(expander->graph, ref, variable)))
            continue;
        fx_map_set(expander->arena, &seen, ref, 1);
        FX_PUSH(expander->arena, found, ref);
        if (is_end && is_end(expander->graph, ref))
            continue;
        const FxNode *node = fx_node(expander->graph, ref);
        for (uint32_t i = node->operand_count; i-- > 0;)
            FX_PUSH(expander->arena, stack, node->operands[i]);
    }
    return found;
}

FxWords fx_reachable(FxExpander *expander, const FxWords *refs, FxVariable variable) {
    return fx_reachable_until(expander, refs, variable, NULL);
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* One that only the library can name goes by the name of what the user called. */
static const char *signal_name(FxExpander *expander, const FxNode *member) {
    const char *name = signal_of(expander, member)->name;
    const FxName *entry = fx_name(&expander->loader->names, name);
    if (!member->site || entry->outer[FX_VALUE_NAME] ||
        fx_find(expander->loader->root->module, entry, FX_VALUE_NAME))
        return name;
    const FxSpan site = expander->sites.items[member->site - 1];
    const char *text = site.source->text + site.start;
    size_t length = word_length(text);
    const FxName *first = fx_name_sized(&expander->loader->names, text, length);
    if (text[length] == '.' && fx_find_module(site.source->module, first))
        length += 1 + word_length(text + length + 1);
    return length ? fx_arena_string(expander->arena, text, length) : name;
}

const char *fx_signal_in(FxExpander *expander, FxRef ref, FxRate rate) {
    const FxWords reached = fx_reachable(expander, &(FxWords){&ref, 1, 1}, 0);
    for (uint32_t i = 0; i < reached.count; i++) {
        const FxNode *node = fx_node(expander->graph, reached.items[i]);
        if (signal_of(expander, node) && node->rate >= rate)
            return signal_name(expander, node);
    }
    return NULL;
}

void fx_bind_optional(FxExpander *expander, const FxWords *refs) {
    FxSubstitution *substitution = fx_substitution_new(expander->graph, expander->arena);
    for (uint32_t i = 0; i < expander->signals.count; i++) {
        const FxSignal *signal = &expander->signals.items[i];
        if (signal->fallback)
            fx_substitution_set(substitution, signal->variable, 0, signal->fallback);
    }
    for (uint32_t i = 0; i < refs->count; i++)
        refs->items[i] = fx_substitute(substitution, refs->items[i]);
}

bool fx_require_bound(FxExpander *expander, const FxWords *refs, FxSpan span) {
    bool is_bound = true;
    for (uint32_t i = 0; i < refs->count; i++)
        is_bound &= !fx_graph_uses_kind(expander->graph, refs->items[i], FX_VARIABLE_SIGNAL);
    const FxWords reached = is_bound ? (FxWords){0} : fx_reachable(expander, refs, 0);
    FxMap reported = {0};
    for (uint32_t i = 0; i < reached.count; i++) {
        const FxNode *node = fx_node(expander->graph, reached.items[i]);
        const FxSignal *signal = signal_of(expander, node);
        const FxSpan site = node->site ? expander->sites.items[node->site - 1] : span;
        if (!signal || fx_map_get(&reported, fx_pair(site.source->order, site.start)) != FX_NONE)
            continue;
        fx_map_set(expander->arena, &reported, fx_pair(site.source->order, site.start), 1);
        fx_fail(expander, site, "`%s` has no value where this is used",
                signal_name(expander, node));
        if (*signal->hint)
            fx_report_help(expander->diagnostics, "%s", signal->hint);
    }
    return is_bound;
}

const FxValue *fx_signal_at(FxExpander *expander, const FxValue *signal, FxSpan span) {
    if (span.source->origin == FX_FROM_LIBRARY)
        span = expander->site;
    if (!span.source)
        return signal;
    const uint32_t count = expander->sites.count;
    const FxSpan last = count ? expander->sites.items[count - 1] : (FxSpan){0};
    if (last.source != span.source || last.start != span.start || last.end != span.end)
        FX_PUSH(expander->arena, expander->sites, span);
    FxSignal *known =
        &expander->signals.items[fx_map_get(&expander->signal_by_variable, signal->signal)];
    if (known->site == expander->sites.count)
        return known->at_site;
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, signal, FX_ALL_LEAVES, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++) {
        FxNode node = *fx_node(expander->graph, leaves.items[i]);
        node.site = expander->sites.count;
        leaves.items[i] = fx_graph_add(expander->graph, node);
    }
    known->site = expander->sites.count;
    known->at_site = fx_value_with_leaves(expander->arena, signal, FX_ALL_LEAVES,
                                          &(const FxRef *){leaves.items});
    return known->at_site;
}

/* Replaces the leaves of one kind with the next members of a signal. */
static const FxValue *with_members(FxExpander *expander, const FxValue *value, FxLeafKinds kinds,
                                   FxNode *member) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, value, kinds, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++, member->number++) {
        member->type = fx_node(expander->graph, leaves.items[i])->type;
        member->is_column = kinds == FX_COLUMNS;
        leaves.items[i] = fx_graph_add(expander->graph, *member);
    }
    return fx_value_with_leaves(expander->arena, value, kinds, &(const FxRef *){leaves.items});
}

static const FxValue *new_signal(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *like = call->arguments[0];
    const char *rate = call->arguments[1]->text.name->text;
    const bool is_optional =
        fx_node(expander->graph, call->arguments[3]->number.parts[0])->value.word;
    if (is_optional && (like->kind != FX_VALUE_NUMBER || like->number.type.width != 1 ||
                        !fx_node(expander->graph, like->number.parts[0])->is_known))
        return fx_fail(expander, call->span, "an optional signal must be like one constant number");
    FxNode member = {.kind = FX_NODE_BOUND,
                     .variable = fx_graph_variable(expander->graph, FX_VARIABLE_SIGNAL)};
    fx_map_set(expander->arena, &expander->signal_by_variable, member.variable,
               expander->signals.count);
    FX_PUSH(expander->arena, expander->signals,
            (FxSignal){expander->node_name, call->arguments[2]->text.name->text, member.variable,
                       .fallback = is_optional ? like->number.parts[0] : 0});
    member.rate = !strcmp(rate, "fixed")  ? FX_RATE_FIXED
                  : !strcmp(rate, "time") ? FX_RATE_TIME
                                          : FX_RATE_ELEMENT;
    const FxValue *value = with_members(expander, like, FX_SCALARS, &member);
    member.rate = FX_RATE_FIXED;
    value = with_members(expander, value, FX_EXTENTS, &member);
    member.rate = FX_RATE_ELEMENT;
    FxValue *signal =
        fx_value_copy(expander->arena, with_members(expander, value, FX_COLUMNS, &member));
    signal->signal = member.variable;
    return signal;
}

static FxSubstitution *pair_up(FxExpander *expander, const FxBuiltinCall *call, FxArena *scratch) {
    const bool keeps_rates = strcmp(call->name, "bind") == 0;
    const FxValue *given = fx_convert_like(expander, call->arguments[2], call->arguments[1]);
    if (!given) {
        fx_fail(expander, call->span,
                "the values given to `bind` must have the types of its signals");
        return NULL;
    }
    FxWords members = {0};
    FxWords values = {0};
    fx_value_leaves(expander->arena, call->arguments[1], FX_ALL_LEAVES, &members);
    fx_value_leaves(expander->arena, given, FX_ALL_LEAVES, &values);
    FxSubstitution *substitution = fx_substitution_new(expander->graph, scratch);
    for (uint32_t i = 0; i < members.count; i++) {
        const FxNode *member = fx_node(expander->graph, members.items[i]);
        const FxSignal *signal = signal_of(expander, member);
        if (!signal) {
            fx_fail(expander, call->span, "`bind` gives values to signals, and to nothing else");
            return NULL;
        }
        if (keeps_rates && fx_node(expander->graph, values.items[i])->rate > member->rate) {
            fx_fail(expander, call->span,
                    "`%s` cannot be given a value that varies faster than it does", signal->name);
            return NULL;
        }
        fx_substitution_set(substitution, member->variable, member->number, values.items[i]);
    }
    return substitution;
}

static const FxValue *substitute(FxExpander *expander, const FxBuiltinCall *call,
                                 FxArena *scratch) {
    FxGraph *graph = expander->graph;
    FxSubstitution *substitution = pair_up(expander, call, scratch);
    if (!substitution)
        return &fx_poison;
    const FxRef first_new = graph->nodes.count;
    FxWords leaves = {0};
    fx_value_leaves(scratch, call->arguments[0], FX_ALL_LEAVES, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++)
        leaves.items[i] = fx_substitute(substitution, leaves.items[i]);
    for (FxRef ref = first_new; ref < graph->nodes.count; ref++)
        if (fx_node(graph, ref)->is_column && !fx_check_array_place(expander, call->span, ref))
            return &fx_poison;
    if (!fx_spend(expander, call->span, graph->nodes.count - first_new))
        return &fx_poison;
    return fx_value_with_leaves(expander->arena, call->arguments[0], FX_ALL_LEAVES,
                                &(const FxRef *){leaves.items});
}

static const FxValue *bind(FxExpander *expander, const FxBuiltinCall *call) {
    FxArena scratch = {.exhausted = expander->arena->exhausted};
    const FxValue *bound = substitute(expander, call, &scratch);
    fx_arena_free(&scratch);
    return bound;
}

/* 0 after an error. */
static FxVariable variable_of(FxExpander *expander, const FxValue *signal,
                              const FxBuiltinCall *call) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, signal, FX_ALL_LEAVES, &leaves);
    if (leaves.count && signal_of(expander, fx_node(expander->graph, leaves.items[0])))
        return fx_node(expander->graph, leaves.items[0])->variable;
    fx_fail(expander, call->span, "the first argument of `%s` must be a signal", call->name);
    return 0;
}

static bool lacks_variable(const FxGraph *graph, FxRef ref, const void *variable) {
    return !fx_graph_uses(graph, ref, *(const FxVariable *)variable);
}

/* A join only lays arrays side by side, so each of its parts is judged alone. */
static bool is_own_array(const FxGraph *graph, const FxNode *node) {
    return node->is_column &&
           (node->kind != FX_NODE_PICK || fx_operand(graph, node, 0)->kind != FX_NODE_JOIN);
}

/* The largest arrays among some nodes that come of a tap whose step depends on a variable. */
static FxWords find_readings(const FxGraph *graph, FxArena *scratch, const FxWords *refs,
                             FxVariable variable) {
    FxWalk walk = {.graph = graph,
                   .arena = scratch,
                   .is_leaf = lacks_variable,
                   .context = &variable,
                   .keeps_dead = true};
    fx_walk(&walk, refs->items, refs->count);
    bool *reads = FX_NEW(scratch, bool, walk.visits.count);
    bool *is_outside = FX_NEW(scratch, bool, walk.visits.count);
    for (uint32_t at = 0; at < walk.visits.count; at++) {
        const FxVisit *visit = &walk.visits.items[at];
        reads[at] = !visit->is_leaf && fx_visited(&walk, at)->kind == FX_NODE_TAP;
        for (uint32_t i = 0; i < visit->operand_count; i++)
            reads[at] |= visit->operands[i] != FX_NONE && reads[visit->operands[i]];
    }
    for (uint32_t i = 0; i < walk.roots.count; i++)
        is_outside[walk.roots.items[i]] = true;
    FxWords readings = {0};
    for (uint32_t at = walk.visits.count; at-- > 0;) {
        const FxVisit *visit = &walk.visits.items[at];
        const bool is_column = is_own_array(graph, fx_visited(&walk, at));
        if (is_outside[at] && reads[at] && is_column)
            FX_PUSH(scratch, readings, visit->ref);
        for (uint32_t i = 0; is_outside[at] && !is_column && i < visit->operand_count; i++)
            if (visit->operands[i] != FX_NONE)
                is_outside[visit->operands[i]] = true;
    }
    return readings;
}

static const FxValue *bind_readings(FxExpander *expander, const FxBuiltinCall *call) {
    FxArena scratch = {.exhausted = expander->arena->exhausted};
    FxSubstitution *given = pair_up(expander, call, &scratch);
    const FxVariable variable = given ? variable_of(expander, call->arguments[1], call) : 0;
    const FxValue *bound = &fx_poison;
    if (variable) {
        FxWords leaves = {0};
        fx_value_leaves(&scratch, call->arguments[0], FX_ALL_LEAVES, &leaves);
        const FxWords readings = find_readings(expander->graph, &scratch, &leaves, variable);
        const bool is_around = strcmp(call->name, "bind_around_readings") == 0;
        FxSubstitution *whole = is_around ? given : fx_substitution_new(expander->graph, &scratch);
        for (uint32_t i = 0; i < readings.count; i++) {
            const FxRef reading = readings.items[i];
            fx_substitution_set_node(whole, reading,
                                     is_around ? reading : fx_substitute(given, reading));
        }
        for (uint32_t i = 0; i < leaves.count; i++)
            leaves.items[i] = fx_substitute(whole, leaves.items[i]);
        bound = fx_value_with_leaves(expander->arena, call->arguments[0], FX_ALL_LEAVES,
                                     &(const FxRef *){leaves.items});
    }
    fx_arena_free(&scratch);
    return bound;
}

static const FxValue *ask(FxExpander *expander, const FxBuiltinCall *call) {
    const FxNode node = {.kind = FX_NODE_ASK,
                         .variable = variable_of(expander, call->arguments[0], call),
                         .operands = call->arguments[1]->number.parts,
                         .operand_count = 1};
    return node.variable
               ? fx_value_scalar(expander->arena, FX_AS_FLOAT, fx_graph_add(expander->graph, node))
               : &fx_poison;
}

static const FxValue *asked(FxExpander *expander, const FxBuiltinCall *call) {
    const FxVariable variable = variable_of(expander, call->arguments[0], call);
    if (!variable)
        return &fx_poison;
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, call->arguments[1], FX_ALL_LEAVES, &leaves);
    const FxWords reached = fx_reachable(expander, &leaves, variable);
    FxValueList requests = {0};
    for (uint32_t i = 0; i < reached.count; i++) {
        const FxNode *node = fx_node(expander->graph, reached.items[i]);
        if (node->kind == FX_NODE_ASK && node->variable == variable)
            FX_PUSH(expander->arena, requests,
                    fx_value_scalar(expander->arena, FX_AS_FLOAT, node->operands[0]));
    }
    return fx_value_list(expander->arena, requests.items, requests.count);
}

static const FxValue *uses(FxExpander *expander, const FxBuiltinCall *call) {
    FxWords members = {0};
    FxWords leaves = {0};
    FxMap wanted = {0};
    fx_value_leaves(expander->arena, call->arguments[0], FX_ALL_LEAVES, &members);
    fx_value_leaves(expander->arena, call->arguments[1], FX_ALL_LEAVES, &leaves);
    const FxVariable variable = variable_of(expander, call->arguments[0], call);
    if (!variable)
        return &fx_poison;
    for (uint32_t i = 0; i < members.count; i++)
        fx_map_set(expander->arena, &wanted, fx_node(expander->graph, members.items[i])->number, 1);
    const FxWords reached = fx_reachable(expander, &leaves, variable);
    for (uint32_t i = 0; i < reached.count; i++) {
        const FxNode *node = fx_node(expander->graph, reached.items[i]);
        if (node->kind == FX_NODE_BOUND && fx_map_get(&wanted, node->number) != FX_NONE)
            return expander->truths[true];
    }
    return expander->truths[false];
}

/* Whether a kernel would be handed it: an array, or a value of the host's. */
static bool is_kernel_input(const FxGraph *graph, FxRef ref) {
    const FxNode *node = fx_node(graph, ref);
    return node->is_column || (node->type != FX_VOID && fx_graph_on_host(graph, ref));
}

static const FxValue *with_uniforms(FxExpander *expander, const FxBuiltinCall *call) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, call->arguments[0], FX_SCALARS, &leaves);
    const FxWords reached = fx_reachable_until(expander, &leaves, 0, is_kernel_input);
    FxSubstitution *substitution = fx_substitution_new(expander->graph, expander->arena);
    for (uint32_t i = 0; i < reached.count; i++) {
        FxRef replacement = reached.items[i];
        if (!is_kernel_input(expander->graph, replacement) ||
            !fx_graph_uses_kind(expander->graph, replacement, FX_VARIABLE_SIGNAL))
            continue;
        const FxNode node = *fx_node(expander->graph, replacement);
        if (!node.is_column) {
            const FxNotation notation = node.type == FX_FLOAT  ? FX_AS_FLOAT
                                        : node.type == FX_BOOL ? FX_AS_BOOL
                                                               : FX_AS_INT;
            const FxValue *part = fx_value_scalar(expander->arena, notation, replacement);
            part = fx_apply(expander, call->span, call->arguments[1], &part, 1);
            if (fx_is_poison(part))
                return part;
            replacement = part->number.parts[0];
        }
        fx_substitution_set_node(substitution, reached.items[i], replacement);
    }
    for (uint32_t i = 0; i < leaves.count; i++)
        leaves.items[i] = fx_substitute(substitution, leaves.items[i]);
    return fx_value_with_leaves(expander->arena, call->arguments[0], FX_SCALARS,
                                &(const FxRef *){leaves.items});
}

const FxBuiltin fx_signal_builtins[] = {
    {"signal", new_signal},
    {"bind", bind},
    {"bind_varying", bind},
    {"ask", ask},
    {"asked", asked},
    {"used", uses},
    {"with_uniforms", with_uniforms},
    {"bind_readings", bind_readings},
    {"bind_around_readings", bind_readings},
    {0},
};
