/* The graph's outputs. The library decides what they are: `export_scene` gives a record of them
 * for `main`, `export_record` says what to show of a node that is a record, and `played` gives the
 * nodes that are shown their signals. */
#include "compiler/frontend/expand/expander.h"

#include <string.h>

static const FxValue *call_library(FxExpander *expander, const char *name, const FxSyntax *node,
                                   const FxValue *value) {
    if (!value)
        return &fx_poison;
    expander->node_name = fx_outer_name(node)->text;
    return fx_apply_library(expander, node->value->span, name, &value, 1);
}

static bool is_exportable(FxExpander *expander, const FxValue *value, FxWords *leaves) {
    fx_value_leaves(expander->arena, value, FX_SCALARS | FX_COLUMNS, leaves);
    fx_bind_optional(expander, leaves);
    for (uint32_t i = 0; i < leaves->count; i++)
        if (fx_node(expander->graph, leaves->items[i])->free ||
            (value->kind != FX_VALUE_ARRAY && !fx_graph_on_host(expander->graph, leaves->items[i])))
            return false;
    return leaves->count > 0;
}

static void add_output(FxExpander *expander, const char *name, const FxValue *value,
                       const FxWords *leaves, bool is_hashed) {
    FxGraphOutput output = {
        .name = name, .is_array = value->kind == FX_VALUE_ARRAY, .is_hashed = is_hashed};
    for (uint32_t i = 0; output.is_array && i < 3; i++)
        output.extent[i] = fx_sizes_compiled_in(expander->graph, value->array.extent[i]);
    FxColumnInfos infos = {0};
    fx_value_name_leaves(expander->arena, value, "", &infos);
    for (uint32_t i = 0; i < leaves->count; i++)
        FX_PUSH(expander->arena, output.fields,
                (FxGraphField){infos.items[i].name, infos.items[i].notation, leaves->items[i]});
    FX_PUSH(expander->arena, expander->graph->outputs, output);
}

/* They reach no pixel, so they are in no hash. One that is empty is left out. */
static void export_aids(FxExpander *expander, const FxSyntax *main, const FxValue *played) {
    const FxValue *aids = call_library(expander, "std.film.aids.export_aids", main, played);
    for (uint32_t i = 0; aids->kind == FX_VALUE_RECORD && i < aids->group.count; i++) {
        FxWords leaves = {0};
        if (is_exportable(expander, aids->group.items[i], &leaves))
            add_output(expander, aids->group.names[i]->text, aids->group.items[i], &leaves, false);
    }
}

static void export_main(FxExpander *expander) {
    const FxSource *root = expander->loader->root;
    const FxSyntax *main = fx_load_main(expander->loader);
    if (!main) {
        if (expander->diagnostics->reports || expander->loader->options->may_lack_main)
            return;
        fx_report(expander->diagnostics, (FxSpan){root, 0, 0}, "the scene has no `main`");
        if (fx_name(&expander->loader->names, "Main")->outer[FX_VALUE_NAME])
            fx_report_help(expander->diagnostics, "it has `Main`; write that in lower case");
        else
            fx_report_help(expander->diagnostics,
                           "add `main = scene(shots: [shot(duration: 10s, layers: [...])])`");
        return;
    }
    const FxValue *outputs =
        call_library(expander, "std.film.export.export_scene", main, main->expansion);
    for (uint32_t i = 0; outputs->kind == FX_VALUE_RECORD && i < outputs->group.count; i++) {
        FxWords leaves = {0};
        const char *name = outputs->group.names[i]->text;
        if (outputs->group.items[i]->kind == FX_VALUE_NONE || strcmp(name, "planes") == 0)
            continue;
        if (strcmp(name, "aids") == 0)
            export_aids(expander, main, outputs->group.items[i]);
        else if (is_exportable(expander, outputs->group.items[i], &leaves))
            add_output(expander, name, outputs->group.items[i], &leaves, true);
        else if (fx_require_bound(expander, &leaves, main->name_span))
            fx_fail(expander, main->name_span, "the scene's %s cannot come from an array", name);
    }
    if (!expander->diagnostics->reports && outputs->kind == FX_VALUE_RECORD)
        fx_export_picture(expander, main->name_span, outputs);
}

typedef struct {
    FX_LIST(const char *) names;
    FxValueList values;
    FxMap taken; /* by FxName */
} Shown;

/* `node` stands for it in messages. */
static void show(FxExpander *expander, Shown *shown, const FxSyntax *node, const FxName *name,
                 const FxValue *value) {
    if (fx_map_get(&shown->taken, (uintptr_t)name) != FX_NONE)
        return;
    if (value->kind == FX_VALUE_RECORD)
        value = call_library(expander, "std.film.export.export_record", node, value);
    if (value->kind != FX_VALUE_NUMBER && value->kind != FX_VALUE_ARRAY)
        return;
    fx_map_set(expander->arena, &shown->taken, (uintptr_t)name, 0);
    FX_PUSH(expander->arena, shown->names, name->text);
    FX_PUSH(expander->arena, shown->values, value);
}

/* They are played in one call, so that what they share is bound once. */
static void export_nodes(FxExpander *expander) {
    const FxSyntaxList *declarations = &expander->loader->declarations;
    const FxSyntax *first = NULL;
    Shown shown = {0};
    for (uint32_t i = 0; i < declarations->count; i++) {
        const FxSyntax *node = declarations->items[i];
        if (!fx_is_exposed(node) || !fx_declares_value(node))
            continue;
        first = first ? first : node;
        show(expander, &shown, node, node->outer_name, node->expansion);
    }
    for (uint32_t i = 0; first && i < expander->offers.count; i++)
        show(expander, &shown, first, expander->offers.items[i].name,
             expander->offers.items[i].value);
    if (!first || !shown.values.count)
        return;
    const FxValue *played =
        call_library(expander, "std.film.export.played", first,
                     fx_value_list(expander->arena, shown.values.items, shown.values.count));
    for (uint32_t i = 0; !fx_is_poison(played) && i < shown.names.count; i++) {
        FxWords leaves = {0};
        if (is_exportable(expander, played->group.items[i], &leaves))
            add_output(expander, fx_format(expander->arena, "node.%s", shown.names.items[i]),
                       played->group.items[i], &leaves, false);
    }
}

static void export_from_library(FxExpander *expander, const char *function) {
    const char *name = strrchr(function, '.') + 1;
    expander->node_name = name;
    const FxValue *value =
        fx_apply_library(expander, (FxSpan){expander->loader->root, 0, 0}, function, NULL, 0);
    FxWords leaves = {0};
    if (is_exportable(expander, value, &leaves))
        add_output(expander, name, value, &leaves, true);
}

void fx_export(FxExpander *expander) {
    if (expander->loader->options->library_output) {
        export_from_library(expander, expander->loader->options->library_output);
        return;
    }
    export_main(expander);
    if (!expander->diagnostics->reports)
        export_nodes(expander);
}
