/* Variables, and the sets of them that are free in nodes. Equal sets are one set. */
#include "compiler/ir/graph/builder.h"

#include <string.h>

FxVariable fx_graph_variable(FxGraph *graph, FxVariableKind kind) {
    FX_PUSH(graph->arena, graph->variables, kind);
    return graph->variables.count - 1;
}

static uint32_t intern_set(FxGraph *graph, const FxVariable *members, uint32_t count) {
    if (!count)
        return 0;
    FxGraphTables *tables = graph->tables;
    uint64_t key = count;
    for (uint32_t i = 0; i < count; i++)
        key = fx_mix(key, members[i]);
    for (uint32_t found; (found = fx_map_get(&tables->set_by_hash, key)) != FX_NONE; key++) {
        const FxVariableSet *set = &tables->sets.items[found];
        if (set->count == count && !memcmp(set->members, members, count * sizeof *members))
            return found;
    }
    FxVariableSet set = {fx_arena_copy(graph->arena, members, count, sizeof *members), count, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        set.kinds |= 1U << graph->variables.items[members[i]];
        set.bits |= fx_variable_bit(members[i]);
    }
    fx_map_set(graph->arena, &tables->set_by_hash, key, tables->sets.count);
    FX_PUSH(graph->arena, tables->sets, set);
    return tables->sets.count - 1;
}

uint32_t fx_set_of(FxGraph *graph, FxVariable variable) {
    return intern_set(graph, &variable, 1);
}

static uint32_t merge_sets(FxGraph *graph, uint32_t a, uint32_t b) {
    const FxVariableSet left = graph->tables->sets.items[a];
    const FxVariableSet right = graph->tables->sets.items[b];
    FxWords *merged = &graph->tables->scratch;
    merged->count = 0;
    for (uint32_t i = 0, j = 0; i < left.count || j < right.count;) {
        const FxVariable x = i < left.count ? left.members[i] : FX_NONE;
        const FxVariable y = j < right.count ? right.members[j] : FX_NONE;
        FX_PUSH(graph->arena, *merged, x < y ? x : y);
        i += x <= y;
        j += y <= x;
    }
    if (merged->count == left.count)
        return a;
    return merged->count == right.count ? b : intern_set(graph, merged->items, merged->count);
}

uint32_t fx_set_union(FxGraph *graph, uint32_t a, uint32_t b) {
    if (a == b || !a || !b)
        return a | b;
    FxGraphTables *tables = graph->tables;
    const size_t at = (a * 31 + b) % FX_COUNT_OF(tables->unions);
    if (tables->unions[at].a != a || tables->unions[at].b != b) {
        tables->unions[at].both = merge_sets(graph, a, b);
        tables->unions[at].a = a;
        tables->unions[at].b = b;
    }
    return tables->unions[at].both;
}

uint32_t fx_set_without(FxGraph *graph, uint32_t set, FxVariable variable) {
    const FxVariableSet whole = graph->tables->sets.items[set];
    FxWords *rest = &graph->tables->scratch;
    rest->count = 0;
    for (uint32_t i = 0; i < whole.count; i++)
        if (whole.members[i] != variable)
            FX_PUSH(graph->arena, *rest, whole.members[i]);
    return intern_set(graph, rest->items, rest->count);
}

const FxVariable *fx_graph_free(const FxGraph *graph, FxRef ref, uint32_t *count) {
    const FxVariableSet *set = &graph->tables->sets.items[fx_node(graph, ref)->free];
    *count = set->count;
    return set->members;
}

bool fx_graph_uses(const FxGraph *graph, FxRef ref, FxVariable variable) {
    uint32_t count;
    const FxVariable *members = fx_graph_free(graph, ref, &count);
    for (uint32_t i = 0; i < count; i++)
        if (members[i] == variable)
            return true;
    return false;
}

FxVariable fx_graph_uses_kind(const FxGraph *graph, FxRef ref, FxVariableKind kind) {
    uint32_t count;
    const FxVariable *members = fx_graph_free(graph, ref, &count);
    for (uint32_t i = 0; i < count; i++)
        if (graph->variables.items[members[i]] == kind)
            return members[i];
    return 0;
}

bool fx_graph_on_host(const FxGraph *graph, FxRef ref) {
    const FxNode *node = fx_node(graph, ref);
    return node->rate <= FX_RATE_TIME && !fx_set_has_kind(graph, node->free, FX_VARIABLE_LOOP) &&
           !fx_set_has_kind(graph, node->free, FX_VARIABLE_ELEMENT);
}
