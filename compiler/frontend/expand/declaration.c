/* Top-level nodes and params, and the settings that change params. */
#include "compiler/frontend/expand/expander.h"
#include "compiler/frontend/spelling.h"

#include <string.h>

static const char *setting_for(const FxExpander *expander, const FxName *name) {
    const FxFrontendOptions *options = expander->loader->options;
    const size_t length = strlen(name->text);
    for (uint32_t i = options->settings.count; i-- > 0;)
        if (strncmp(options->settings.items[i], name->text, length) == 0 &&
            options->settings.items[i][length] == '=')
            return options->settings.items[i];
    return NULL;
}

static FxSpan setting_span(FxExpander *expander, const char *setting, const char *text) {
    FxSource *source = fx_load_text(expander->loader, fx_format(expander->arena, "-D %s", setting),
                                    (FxBytes){text, strlen(text)}, FX_FROM_SETTING);
    source->module = expander->loader->root->module;
    return (FxSpan){source, 0, source->size};
}

/* A shell takes quotes away, and the dot of a choice is easy to forget, so both may be left out. */
static const FxValue *expand_setting(FxExpander *expander, FxSpan span, const FxValue *fallback) {
    FxNames *names = &expander->loader->names;
    const char *text = span.source->text;
    if ((fallback->kind == FX_VALUE_STRING && text[0] != '"') ||
        (fallback->kind == FX_VALUE_ENUM && text[0] != '.'))
        return fx_value_text(expander->arena, fallback->kind, fx_name(names, text), span);
    FxSyntax *node = FX_NEW(expander->arena, FxSyntax, 1);
    *node = (FxSyntax){
        .kind = FX_SYNTAX_NODE, .span = span, .name_span = span, .name = fx_name(names, "setting")};
    node->value = fx_parse_expression(names, expander->diagnostics, span.source);
    if (!node->value)
        return &fx_poison;
    fx_resolve_declaration(expander->loader, node, false);
    return fx_expand_declaration(expander, node);
}

static const FxValue *apply_setting(FxExpander *expander, FxScope *scope, const char *setting,
                                    const FxValue *fallback) {
    const FxSyntax *param = scope->owner;
    const FxSpan span = setting_span(expander, setting, strchr(setting, '=') + 1);
    const FxValue *value = expand_setting(expander, span, fallback);
    if (!param->type && fallback->kind == FX_VALUE_NUMBER) {
        const FxValue *converted = fx_convert_like(expander, value, fallback);
        if (!converted) {
            fx_fail(expander, span, "`%s` is %s, but this is %s", fx_outer_name(param)->text,
                    fx_value_describe(expander->arena, fallback),
                    fx_value_describe(expander->arena, value));
            if (fx_is_scalar(value, FX_AS_FLOAT))
                fx_report_help(expander->diagnostics,
                               "a param takes fractions if its default has a dot, as 45.0");
        }
        value = converted ? converted : &fx_poison;
    }
    value = fx_admit(expander, scope, param, value, span);
    expander->has_bad_setting |= fx_is_poison(value);
    return value;
}

/* `(0, 1, 0)` is a direction far more often than three counts. */
static const FxValue *with_natural_type(FxExpander *expander, const FxSyntax *param,
                                        const FxValue *value) {
    if (param->type || value->kind != FX_VALUE_NUMBER || value->number.type.notation != FX_AS_INT ||
        param->value->kind != FX_SYNTAX_VECTOR)
        return value;
    return fx_convert_number(expander, value,
                             (FxNumberType){FX_AS_FLOAT, value->number.type.width, false});
}

static const FxValue *expand_param(FxExpander *expander, FxScope *scope, const FxValue *value) {
    const FxSyntax *param = scope->owner;
    value = fx_admit(expander, scope, param, with_natural_type(expander, param, value),
                     param->value->span);
    const char *setting = fx_is_exposed(param) ? setting_for(expander, param->outer_name) : NULL;
    if (setting && !fx_is_poison(value))
        value = apply_setting(expander, scope, setting, value);
    if (value->kind != FX_VALUE_NUMBER)
        return value;
    FxValue *slots = fx_value_copy(expander->arena, value);
    for (uint32_t i = 0; i < value->number.type.width; i++) {
        FxScalar scalar;
        if (!fx_bake(expander, value->number.parts[i], &scalar)) {
            fx_fail(expander, param->value->span, "a param is a constant, but this varies");
            fx_report_help(expander->diagnostics, "without `param` it can be any expression");
            return &fx_poison;
        }
        slots->number.parts[i] = fx_graph_slot(
            expander->graph, fx_notation_type(value->number.type.notation), scalar, true);
    }
    return slots;
}

static const FxValue *expand_node(FxExpander *expander, const FxSyntax *node,
                                  const FxValue *value) {
    if (!expander->loader->options->is_live || !fx_is_exposed(node) ||
        value->kind != FX_VALUE_RECORD)
        return value;
    const FxValue *arguments[] = {
        value, fx_value_text(expander->arena, FX_VALUE_STRING, node->outer_name, node->name_span)};
    return fx_apply_library(expander, node->name_span, "std.layers.named.live_node", arguments, 2);
}

/* What a node holds while it is being made. Only a setting can name it then: the resolver has
 * refused every other cycle. */
static const FxValue underway;

static const FxValue *refuse_cycle(FxExpander *expander, const FxSyntax *node) {
    expander->has_bad_setting = true;
    fx_report(&expander->loader->diagnostics, node->name_span, "-D makes `%s` depend on itself",
              fx_outer_name(node)->text);
    return &fx_poison;
}

const FxValue *fx_expand_declaration(FxExpander *expander, FxSyntax *declaration) {
    fx_library_read(expander->loader, declaration);
    if (declaration->flags & FX_IS_FAULTY)
        return &fx_poison;
    if (declaration->expansion)
        return declaration->expansion == &underway ? refuse_cycle(expander, declaration)
                                                   : declaration->expansion;
    if (fx_declares_function(declaration)) {
        declaration->expansion = fx_value_copy(
            expander->arena, &(FxValue){.kind = FX_VALUE_FUNCTION, .function.syntax = declaration});
        return declaration->expansion;
    }
    /* A node is the same wherever it is first named. */
    const FxExpander user = *expander;
    expander->diagnostics = &expander->loader->diagnostics;
    expander->site = (FxSpan){0};
    expander->node_name = fx_outer_name(declaration)->text;
    expander->exits = NULL;
    expander->iterations = 1;
    declaration->expansion = &underway;
    FxScope scope = fx_scope_new(expander, declaration, NULL);
    const FxValue *value = fx_expand(expander, &scope, declaration->value);
    declaration->expansion = declaration->kind == FX_SYNTAX_PARAM
                                 ? expand_param(expander, &scope, value)
                                 : expand_node(expander, declaration, value);
    expander->diagnostics = user.diagnostics;
    expander->site = user.site;
    expander->node_name = user.node_name;
    expander->exits = user.exits;
    expander->iterations = user.iterations;
    return declaration->expansion;
}

static void list_param(FxExpander *expander, const FxSyntax *declaration) {
    const FxValue *value = declaration->expansion;
    FxGraphParam entry = {.param = {.name = declaration->outer_name->text,
                                    .doc = declaration->doc ? declaration->doc : "",
                                    .type = fx_value_type_name(value)}};
    FxParam *param = &entry.param;
    if (value->kind != FX_VALUE_NUMBER) {
        param->text = value->kind == FX_VALUE_STRING ? value->text.name->text
                                                     : fx_value_describe(expander->arena, value);
        param->is_const = true;
    } else {
        param->notation = value->number.type.notation;
        param->width = value->number.type.width;
        param->has_range = declaration->other != NULL;
    }
    for (uint32_t i = 0; i < param->width; i++) {
        entry.slots[i] = value->number.parts[i];
        param->is_const |= fx_map_get(&expander->baked, entry.slots[i]) != FX_NONE;
    }
    if (param->has_range) {
        double ends[2];
        const FxScope scope = fx_scope_new(expander, declaration, NULL);
        fx_declared_range(expander, &scope, declaration, ends);
        param->low = ends[0];
        param->high = ends[1];
    }
    FX_PUSH(expander->arena, expander->graph->params, entry);
}

static const char *unqualified(const char *name) {
    return strchr(name, '.') ? strrchr(name, '.') + 1 : name;
}

static void check_setting(FxExpander *expander, const char *setting) {
    const FxName *name = fx_name_sized(&expander->loader->names, setting, strcspn(setting, "="));
    const FxSyntax *declaration = name->outer[FX_VALUE_NAME];
    if (declaration && declaration->kind != FX_SYNTAX_NODE && strchr(setting, '='))
        return;
    expander->has_bad_setting = true;
    if (!strchr(setting, '=')) {
        fx_fail(expander, setting_span(expander, setting, ""), "a setting is written name=value");
        return;
    }
    fx_fail(expander, setting_span(expander, setting, ""), "the scene has no param `%s`",
            name->text);
    FxSpelling spelling = {.word = name->text};
    FxText names = fx_text(expander->arena);
    for (uint32_t i = 0; i < expander->graph->params.count; i++) {
        const char *known = expander->graph->params.items[i].param.name;
        fx_spelling_offer(&spelling, known);
        if (strcmp(unqualified(known), unqualified(name->text)) == 0)
            spelling = (FxSpelling){.word = name->text, .best = known};
        fx_text_print(&names, "%s%s", i ? ", " : "", known);
    }
    if (declaration)
        fx_report_help(expander->diagnostics, "put `param` before the node of that name");
    else if (spelling.best)
        fx_report_help(expander->diagnostics, "did you mean `%s`?", spelling.best);
    else if (names.size)
        fx_report_help(expander->diagnostics, "it has %s", names.data);
}

void fx_finish_params(FxExpander *expander) {
    const FxLoader *loader = expander->loader;
    for (uint32_t i = 0; i < loader->declarations.count; i++) {
        const FxSyntax *declaration = loader->declarations.items[i];
        if (declaration->kind == FX_SYNTAX_PARAM && declaration->expansion &&
            fx_is_exposed(declaration))
            list_param(expander, declaration);
    }
    for (uint32_t i = 0; i < loader->options->settings.count; i++)
        check_setting(expander, loader->options->settings.items[i]);
}
