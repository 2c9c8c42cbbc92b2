/* The built-in functions that sort values into kinds, and roll those of a kind into rows. */
#include "compiler/ir/graph/rows.h"

#include "compiler/frontend/builtins/builtin.h"

#include <string.h>

typedef struct {
    const FxValue *first;
    FxHash hash;
    FxValueList members;
} Kind;

static FxWords leaves_of(FxExpander *expander, const FxValue *value) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, value, FX_ALL_LEAVES, &leaves);
    return leaves;
}

static FxHash hash_identity(FxExpander *expander, const FxValue *value) {
    const FxWords leaves = leaves_of(expander, value);
    return fx_hash(leaves.items, leaves.count * sizeof *leaves.items);
}

/* An array that is held, and not only read, must be the same in all. */
static FxHash hash_kind(FxExpander *expander, const FxValue *value) {
    FxArena scratch = {.exhausted = expander->arena->exhausted};
    const FxWords leaves = leaves_of(expander, value);
    const FxHash hash = fx_kind_of(expander->graph, &scratch, &leaves);
    fx_arena_free(&scratch);
    return hash;
}

static const FxValue *classify(FxExpander *expander, const FxValue *items,
                               FxHash (*hash_of)(FxExpander *, const FxValue *)) {
    FX_LIST(Kind) kinds = {0};
    FxMap kind_by_hash = {0};
    for (uint32_t i = 0; i < items->group.count; i++) {
        const FxValue *item = items->group.items[i];
        const FxHash hash = items->group.count > 1 ? hash_of(expander, item) : (FxHash){0};
        uint64_t key = hash.low;
        uint32_t at;
        while ((at = fx_map_get(&kind_by_hash, key)) < kinds.count &&
               !(fx_hash_equal(kinds.items[at].hash, hash) &&
                 fx_values_have_one_shape(kinds.items[at].first, item)))
            key++;
        if (at >= kinds.count) {
            at = kinds.count;
            fx_map_set(expander->arena, &kind_by_hash, key, at);
            FX_PUSH(expander->arena, kinds, (Kind){item, hash, {0}});
        }
        FX_PUSH(expander->arena, kinds.items[at].members, fx_int(expander, i));
    }
    const FxValue **lists = FX_NEW(expander->arena, const FxValue *, kinds.count);
    for (uint32_t i = 0; i < kinds.count; i++)
        lists[i] = fx_value_list(expander->arena, kinds.items[i].members.items,
                                 kinds.items[i].members.count);
    return fx_value_list(expander->arena, lists, kinds.count);
}

static const FxValue *alike(FxExpander *expander, const FxBuiltinCall *call) {
    return classify(expander, call->arguments[0], hash_kind);
}

static const FxValue *identical(FxExpander *expander, const FxBuiltinCall *call) {
    return classify(expander, call->arguments[0], hash_identity);
}

static const FxValue *roll(FxExpander *expander, const FxBuiltinCall *call, FxRows rows) {
    const FxValue *items = call->arguments[0];
    if (classify(expander, items, hash_kind)->group.count != 1) {
        fx_fail(expander, call->span, "`%s` takes one or more items, all of one kind", call->name);
        fx_report_help(expander->diagnostics, "`alike` sorts items into kinds");
        return &fx_poison;
    }
    FxWords *leaves = FX_NEW(expander->arena, FxWords, items->group.count);
    for (uint32_t i = 0; i < items->group.count; i++)
        leaves[i] = leaves_of(expander, items->group.items[i]);
    rows.items = leaves;
    rows.count = items->group.count;
    rows.row = call->arguments[1]->number.parts[0];
    FxArena scratch = {.exhausted = expander->arena->exhausted};
    const FxRef first_new = expander->graph->nodes.count;
    const FxRef *rolled = fx_roll(expander->graph, &scratch, &rows);
    const FxValue *value =
        fx_value_with_leaves(expander->arena, items->group.items[0], FX_ALL_LEAVES, &rolled);
    fx_arena_free(&scratch);
    return fx_spend(expander, call->span, expander->graph->nodes.count - first_new) ? value
                                                                                    : &fx_poison;
}

static const FxValue *rolled(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *items = call->arguments[0];
    return items->group.count == 1 ? items->group.items[0] : roll(expander, call, (FxRows){0});
}

static const FxValue *rolled_ranges(FxExpander *expander, const FxBuiltinCall *call) {
    const FxWords lengths = leaves_of(expander, call->arguments[2]);
    const FxNode *within = fx_node(expander->graph, call->arguments[3]->number.parts[0]);
    if (lengths.count != call->arguments[0]->group.count)
        return fx_fail(expander, call->span, "`%s` takes a count for each item", call->name);
    if (within->kind != FX_NODE_BOUND || within->rate != FX_RATE_ELEMENT ||
        expander->graph->variables.items[within->variable] != FX_VARIABLE_SIGNAL)
        return fx_fail(expander, call->span, "`within` must be a signal of one int");
    return roll(expander, call,
                (FxRows){.within = within->variable,
                         .lengths = lengths.items,
                         .index = call->arguments[4]->number.parts[0]});
}

static const FxValue *set_boundary(FxExpander *expander, const FxBuiltinCall *call) {
    const FxBoundary boundary = strcmp(call->name, "staged") == 0     ? FX_BOUNDARY_STAGE
                                : strcmp(call->name, "isolated") == 0 ? FX_BOUNDARY_ISOLATED
                                                                      : FX_BOUNDARY_STORED;
    const FxWords leaves = leaves_of(expander, call->arguments[0]);
    for (uint32_t i = 0; i < leaves.count; i++) {
        const FxNode *leaf = fx_node(expander->graph, leaves.items[i]);
        if (leaf->is_column && leaf->kind == FX_NODE_PICK)
            expander->graph->nodes.items[leaf->operands[0]].boundary = (uint8_t)boundary;
    }
    return call->arguments[0];
}

const FxBuiltin fx_row_builtins[] = {
    {"alike", alike},         {"identical", identical},
    {"rolled", rolled},       {"rolled_ranges", rolled_ranges},
    {"stored", set_boundary}, {"isolated", set_boundary},
    {"staged", set_boundary}, {0},
};
