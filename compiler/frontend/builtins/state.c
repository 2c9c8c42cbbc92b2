/* The built-in functions that carry arrays through iterations (repeat) and steps (state). */
#include "compiler/frontend/builtins/builtin.h"
#include "compiler/ir/graph/builder.h"

#include <string.h>

/* Arrays before and after one iteration or step. */
typedef struct {
    FxVariable variable;
    const FxValue *shape;
    FxWords operands;
    uint32_t count;
} Carrying;

static bool holds_only_arrays(FxExpander *expander, FxSpan span, const FxValue *value) {
    FxWords scalars = {0};
    FxWords columns = {0};
    fx_value_leaves(expander->arena, value, FX_SCALARS, &scalars);
    fx_value_leaves(expander->arena, value, FX_COLUMNS, &columns);
    if (!scalars.count && columns.count)
        return true;
    fx_fail(expander, span, "only arrays can be carried, alone or in lists and records");
    fx_report_help(expander->diagnostics, "keep a single number in an array of one");
    return false;
}

/* Appends the first columns, and gives what stands for the carried ones: members from `member` on.
 */
static const FxValue *begin(FxExpander *expander, FxSpan span, Carrying *carrying,
                            FxVariableKind kind, uint32_t member) {
    if (fx_is_poison(carrying->shape) || !holds_only_arrays(expander, span, carrying->shape))
        return &fx_poison;
    const uint32_t head = carrying->operands.count;
    fx_value_leaves(expander->arena, carrying->shape, FX_COLUMNS, &carrying->operands);
    carrying->count = carrying->operands.count - head;
    carrying->variable = fx_graph_variable(expander->graph, kind);
    FxRef *members = FX_NEW(expander->arena, FxRef, carrying->count);
    for (uint32_t i = 0; i < carrying->count; i++)
        members[i] =
            fx_graph_member(expander->graph, carrying->variable, member + i,
                            fx_node(expander->graph, carrying->operands.items[head + i])->type);
    return fx_value_with_leaves(expander->arena, carrying->shape, FX_COLUMNS,
                                &(const FxRef *){members});
}

static bool add_next(FxExpander *expander, FxSpan span, Carrying *carrying, const FxValue *next) {
    if (fx_is_poison(next))
        return false;
    FxWords before = {0};
    FxWords after = {0};
    fx_value_leaves(expander->arena, carrying->shape, FX_EXTENTS, &before);
    fx_value_leaves(expander->arena, next, FX_EXTENTS, &after);
    if (!fx_convert_like(expander, next, carrying->shape) ||
        !fx_are_equal_extents(expander->graph, before.items, after.items, before.count)) {
        fx_fail(expander, span,
                "the next arrays must have the fields, types and sizes of the first");
        return false;
    }
    fx_value_leaves(expander->arena, next, FX_COLUMNS, &carrying->operands);
    return true;
}

static const FxValue *repeat(FxExpander *expander, const FxBuiltinCall *call) {
    Carrying carrying = {.shape = call->arguments[1]};
    FX_PUSH(expander->arena, carrying.operands, call->arguments[0]->number.parts[0]);
    const uint32_t field = fx_value_field(carrying.shape, "stop");
    const FxValue *stop = field == FX_NONE ? &fx_none : carrying.shape->group.items[field];
    if (stop->kind != FX_VALUE_ARRAY || !fx_is_scalar(stop->array.element, FX_AS_BOOL))
        return fx_fail(expander, call->span,
                       "what `repeat` carries needs a field `stop`, an array of one bool");
    const FxValue *carried = begin(expander, call->span, &carrying, FX_VARIABLE_REPEAT, 0);
    if (!add_next(expander, call->span, &carrying,
                  fx_apply(expander, call->span, call->arguments[2], &carried, 1)))
        return &fx_poison;
    const FxRef flag = carried->group.items[field]->array.element->number.parts[0];
    const FxNode node = {.kind = FX_NODE_REPEAT,
                         .number = fx_node(expander->graph, flag)->number,
                         .variable = carrying.variable,
                         .results = carrying.count,
                         .label = fx_label(expander, call, carrying.shape)};
    return fx_add_columns(expander, call->span, node, &carrying.operands, carrying.shape,
                          FX_COLUMNS);
}

/* What a run finds here depends on the runs before it. The library reads it only in runs whose
 * order the player fixes, within one frame. */
static const FxValue *carried_over(FxExpander *expander, const FxBuiltinCall *call) {
    if (!fx_is_library_call(call)) {
        fx_fail(expander, call->span, "only the library can carry arrays over from run to run");
        fx_report_help(expander->diagnostics,
                       "a frame cannot depend on those drawn before it; use `state` and `at_step`");
        return &fx_poison;
    }
    Carrying carrying = {.shape = call->arguments[1]};
    FX_PUSH(expander->arena, carrying.operands, call->arguments[0]->number.parts[0]);
    const FxValue *before = begin(expander, call->span, &carrying, FX_VARIABLE_REPEAT, 0);
    const FxValue *iteration = fx_apply(expander, call->span, call->arguments[2], &before, 1);
    if (fx_is_poison(iteration))
        return iteration;
    if (iteration->kind != FX_VALUE_LIST || iteration->group.count != 2)
        return fx_fail(expander, call->span, "`next` must give a list of two arrays");
    const FxValue *shown = iteration->group.items[1];
    if (!holds_only_arrays(expander, call->span, shown))
        return &fx_poison;
    fx_value_leaves(expander->arena, shown, FX_COLUMNS, &carrying.operands);
    const uint32_t results = carrying.operands.count - FX_REPEAT_HEAD;
    if (!add_next(expander, call->span, &carrying, iteration->group.items[0]))
        return &fx_poison;
    fx_value_leaves(expander->arena, shown, FX_COLUMNS, &carrying.operands);
    const FxNode node = {.kind = FX_NODE_REPEAT,
                         .number = results,
                         .variable = carrying.variable,
                         .results = results,
                         .label = fx_label(expander, call, iteration)};
    const FxValue *both =
        fx_add_columns(expander, call->span, node, &carrying.operands, iteration, FX_COLUMNS);
    return fx_is_poison(both) ? both : both->group.items[1];
}

static bool is_state(const FxGraph *graph, FxRef ref) {
    return fx_node_is_state(fx_node(graph, ref));
}

/* A simulation runs on its own clock, so nothing from a frame may reach it, nor any array of a step
 * that another is making. */
static bool is_closed(FxExpander *expander, FxSpan span, FxRef state, const FxWords *operands) {
    if (!fx_require_bound(expander, operands, span))
        return false;
    bool is_alone = !fx_node(expander->graph, state)->free;
    bool reads_input = false;
    const FxWords reached = fx_reachable_until(expander, operands, 0, is_state);
    for (uint32_t i = 0; i < reached.count; i++) {
        const FxNode *node = fx_node(expander->graph, reached.items[i]);
        is_alone &= node->kind != FX_NODE_FOLLOW ||
                    node->operands[0] == fx_state_of(expander->graph, state);
        reads_input |= node->kind == FX_NODE_INPUT;
    }
    if (!is_alone) {
        fx_fail(expander, span,
                "a simulation cannot use a value of the step, loop or array that it is made in");
        fx_report_help(expander->diagnostics, "make it outside, and read others with `at_step`");
    } else if (reads_input) {
        fx_fail(expander, span, "a simulation cannot depend on how the player draws a frame");
    }
    return is_alone && !reads_input;
}

static FxScalar const_argument(FxExpander *expander, const FxBuiltinCall *call, uint32_t index) {
    FxScalar value = {0};
    fx_bake(expander, call->arguments[index]->number.parts[0], &value);
    return value;
}

typedef FX_LIST(bool) Flags;

/* Appends a flag for each column, and tells whether any is kept on demand. */
static bool flag_on_demand(FxArena *arena, const FxValue *value, bool is_within, Flags *flags) {
    if (value->kind == FX_VALUE_ARRAY)
        return flag_on_demand(arena, value->array.element, is_within, flags);
    if (value->kind == FX_VALUE_NUMBER) {
        for (uint32_t i = 0; i < value->number.type.width; i++)
            FX_PUSH(arena, *flags, is_within);
        return is_within;
    }
    const bool is_group = value->kind == FX_VALUE_LIST || value->kind == FX_VALUE_RECORD;
    bool has_any = false;
    for (uint32_t i = 0; is_group && i < value->group.count; i++)
        has_any |= flag_on_demand(arena, value->group.items[i],
                                  is_within || fx_is_library_record(value, "OnDemand"), flags);
    return has_any;
}

static const FxValue *finish_state(FxExpander *expander, const FxBuiltinCall *call, FxNodeKind kind,
                                   const Carrying *carrying) {
    FxLabel *label =
        fx_arena_copy(expander->arena, fx_label(expander, call, carrying->shape), 1, sizeof *label);
    label->name = expander->node_name;
    Flags flags = {0};
    if (flag_on_demand(expander->arena, carrying->shape, false, &flags))
        label->is_on_demand = flags.items;
    if (kind == FX_NODE_STATE) {
        label->rate = const_argument(expander, call, 2).real;
        label->origin = const_argument(expander, call, 3).word;
    }
    fx_bind_optional(expander, &carrying->operands);
    const FxNode node = {.kind = kind,
                         .number =
                             kind == FX_NODE_HISTORY ? const_argument(expander, call, 3).word : 0,
                         .variable = carrying->variable,
                         .results = carrying->count,
                         .label = label,
                         .operands = carrying->operands.items,
                         .operand_count = carrying->operands.count};
    const FxValue state = {.kind = FX_VALUE_STATE,
                           .state = {carrying->shape, fx_graph_add(expander->graph, node)}};
    if (!is_closed(expander, call->span, state.state.node, &carrying->operands))
        return &fx_poison;
    return fx_value_copy(expander->arena, &state);
}

static const FxValue *step_number(FxExpander *expander, const Carrying *carrying) {
    return fx_value_scalar(expander->arena, FX_AS_INT,
                           fx_graph_member(expander->graph, carrying->variable, 0, FX_WORD));
}

static const FxValue *state(FxExpander *expander, const FxBuiltinCall *call) {
    Carrying carrying = {.shape = call->arguments[0]};
    const FxValue *before = begin(expander, call->span, &carrying, FX_VARIABLE_STATE, 1);
    if (fx_is_poison(before))
        return before;
    const FxValue *arguments[] = {before, step_number(expander, &carrying)};
    if (!add_next(expander, call->span, &carrying,
                  fx_apply(expander, call->span, call->arguments[1], arguments, 2)))
        return &fx_poison;
    return finish_state(expander, call, FX_NODE_STATE, &carrying);
}

static const FxValue *history(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *leader = call->arguments[0];
    const FxNode node = *fx_node(expander->graph, leader->state.node);
    if (node.kind != FX_NODE_STATE)
        return fx_fail(expander, call->span, "a history follows a state, not another history");
    FxRef *columns = FX_NEW(expander->arena, FxRef, node.results);
    for (uint32_t i = 0; i < node.results; i++)
        columns[i] = fx_graph_add(expander->graph, (FxNode){.kind = FX_NODE_FOLLOW,
                                                            .number = i,
                                                            .operands = &leader->state.node,
                                                            .operand_count = 1});
    const FxValue *followed = fx_value_with_leaves(expander->arena, leader->state.shape, FX_COLUMNS,
                                                   &(const FxRef *){columns});
    Carrying carrying = {.shape = fx_apply(expander, call->span, call->arguments[1], &followed, 1)};
    const FxValue *before = begin(expander, call->span, &carrying, FX_VARIABLE_STATE, 1);
    if (fx_is_poison(before))
        return before;
    const FxValue *arguments[] = {before, followed, step_number(expander, &carrying)};
    if (!add_next(expander, call->span, &carrying,
                  fx_apply(expander, call->span, call->arguments[2], arguments, 3)))
        return &fx_poison;
    FX_PUSH(expander->arena, carrying.operands, leader->state.node);
    return finish_state(expander, call, FX_NODE_HISTORY, &carrying);
}

static const FxValue *at_step(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *state = call->arguments[0];
    const FxValue *shape =
        fx_plain_record(expander, (const char *[]){"now", "before", NULL},
                        (const FxValue *[]){state->state.shape, state->state.shape});
    const FxWords operands = {(FxRef[]){state->state.node, call->arguments[1]->number.parts[0]}, 2,
                              2};
    const FxNode node = {.kind = FX_NODE_TAP,
                         .results = 2 * fx_node(expander->graph, state->state.node)->results};
    return fx_add_columns(expander, call->span, node, &operands, shape, FX_COLUMNS);
}

const FxBuiltin fx_state_builtins[] = {
    {"repeat", repeat},   {"carried_over", carried_over}, {"state", state},
    {"history", history}, {"at_step", at_step},           {0},
};
