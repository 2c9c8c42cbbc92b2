/* The built-in functions that tell values apart and name them. */
#include "compiler/frontend/builtins/builtin.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMPARISONS_PER_STEP = 32
};

static const FxValue *node_name(FxExpander *expander, const FxBuiltinCall *call) {
    const FxName *name = fx_name(&expander->loader->names, expander->node_name);
    return fx_value_text(expander->arena, FX_VALUE_STRING, name, call->span);
}

static const FxValue *part_name(FxExpander *expander, const FxBuiltinCall *call) {
    const FxName *name = fx_name(&expander->loader->names, expander->node_name);
    const uint32_t nth = fx_map_get(&expander->names_given, (uintptr_t)name) + 1;
    fx_map_set(expander->arena, &expander->names_given, (uintptr_t)name, nth);
    if (nth > 0)
        name = fx_name(&expander->loader->names,
                       fx_format(expander->arena, "%s.%u", name->text, nth + 1));
    return fx_value_text(expander->arena, FX_VALUE_STRING, name, call->span);
}

static const FxValue *offered(FxExpander *expander, const FxBuiltinCall *call) {
    FX_PUSH(expander->arena, expander->offers,
            (FxOffer){call->arguments[0]->text.name, call->arguments[1]});
    return call->arguments[1];
}

static bool uses_variable(const FxGraph *graph, const FxValue *number, FxVariable variable) {
    bool uses = false;
    for (uint32_t i = 0; i < number->number.type.width; i++)
        uses |= fx_graph_uses(graph, number->number.parts[i], variable);
    return uses;
}

/* A note can be read wherever its number is, so it may not take a variable out of its scope. */
static bool stays_in_scope(FxExpander *expander, const FxValue *number, const FxValue *note) {
    const FxGraph *graph = expander->graph;
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, note, FX_ALL_LEAVES, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++) {
        uint32_t count;
        const FxVariable *variables = fx_graph_free(graph, leaves.items[i], &count);
        for (uint32_t k = 0; k < count; k++)
            if (graph->variables.items[variables[k]] != FX_VARIABLE_SIGNAL &&
                !uses_variable(graph, number, variables[k]))
                return false;
    }
    return true;
}

static const FxValue *noted(FxExpander *expander, const FxBuiltinCall *call) {
    if (!stays_in_scope(expander, call->arguments[0], call->arguments[1]))
        return fx_fail(expander, call->span,
                       "a note cannot differ by element, iteration or step unless its value does");
    const FxValue *fields[] = {node_name(expander, call), call->arguments[1]};
    const FxValue *note = fx_plain_record(expander, (const char *[]){"name", "note", NULL}, fields);
    FX_PUSH(expander->arena, expander->notes,
            (FxNote){call->arguments[0], note, call->span.source});
    return call->arguments[0];
}

static const FxValue *note_of(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *wanted = call->arguments[0];
    const uint32_t width = wanted->number.type.width;
    if (!fx_spend(expander, call->span, expander->notes.count / COMPARISONS_PER_STEP))
        return &fx_poison;
    for (uint32_t i = 0; i < expander->notes.count; i++) {
        const FxValue *number = expander->notes.items[i].number;
        if (expander->notes.items[i].file == call->span.source &&
            number->number.type.width == width &&
            memcmp(number->number.parts, wanted->number.parts, width * sizeof(FxRef)) == 0)
            return expander->notes.items[i].note;
    }
    return &fx_none;
}

static bool is_word(const char *text) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > text && !*end && !isdigit((unsigned char)*text);
}

/* The first of NAME, NAME_2, NAME_3 and so on that is no field's. */
static FxName *free_name(FxExpander *expander, const FxValue *record, const char *wanted) {
    const size_t length = strlen(wanted);
    const uint32_t count = record->group.count;
    bool *is_taken = FX_NEW(expander->arena, bool, count + 2);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = record->group.names[i]->text;
        if (strncmp(name, wanted, length) != 0)
            continue;
        char *end = NULL;
        const bool has_number = name[length] == '_' && strspn(name + length + 1, "123456789");
        const unsigned long nth = has_number ? strtoul(name + length + 1, &end, 10) : 0;
        is_taken[1] |= !name[length];
        if (has_number && !*end && nth >= 2 && nth <= count + 1)
            is_taken[nth] = true;
    }
    uint32_t nth = 1;
    while (is_taken[nth])
        nth++;
    return fx_name(&expander->loader->names,
                   nth > 1 ? fx_format(expander->arena, "%s_%u", wanted, nth) : wanted);
}

/* The library also keeps layers by their names, which may be any text. */
static const FxValue *extended(FxExpander *expander, const FxBuiltinCall *call) {
    const FxValue *record = call->arguments[0];
    const uint32_t count = record->group.count;
    const char *wanted = call->arguments[1]->text.name->text;
    if (!fx_is_library_call(call) && !is_word(wanted))
        return fx_fail(expander, call->span,
                       "a field's name is letters, digits and `_`, and starts with no digit");
    FxName **names = FX_NEW(expander->arena, FxName *, count + 1);
    const FxValue **items = FX_NEW(expander->arena, const FxValue *, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = record->group.names[i];
        items[i] = record->group.items[i];
    }
    names[count] = free_name(expander, record, wanted);
    items[count] = call->arguments[2];
    if (!fx_spend(expander, call->span, count / COMPARISONS_PER_STEP))
        return &fx_poison;
    return fx_value_record(expander->arena, NULL, names, items, count + 1);
}

static const FxValue *field_or(FxExpander *expander, const FxBuiltinCall *call) {
    (void)expander;
    const FxValue *subject = call->arguments[0];
    const uint32_t field = subject->kind == FX_VALUE_RECORD
                               ? fx_value_field(subject, call->arguments[1]->text.name->text)
                               : FX_NONE;
    return field == FX_NONE ? call->arguments[2] : subject->group.items[field];
}

const FxBuiltin fx_note_builtins[] = {
    {"node_name", node_name}, {"noted", noted},     {"note_of", note_of},   {"extended", extended},
    {"part_name", part_name}, {"offered", offered}, {"field_or", field_or}, {0},
};
