/* What leads a choice among Images or Videos at run time to std.core.image_choice. Their arrays
 * differ, so no select could make it. */
#include "compiler/frontend/expand/expander.h"

#include <string.h>

static bool is_image(const FxValue *value) {
    const FxSyntax *record = value->kind == FX_VALUE_RECORD ? value->group.declaration : NULL;
    return record && record->span.source->origin == FX_FROM_LIBRARY &&
           (!strcmp(record->name->text, "Image") || !strcmp(record->name->text, "Video"));
}

static bool is_group(const FxValue *value) {
    return value->kind == FX_VALUE_LIST || value->kind == FX_VALUE_RECORD;
}

bool fx_holds_image(const FxValue *value) {
    bool holds = is_image(value);
    for (uint32_t i = 0; !holds && is_group(value) && i < value->group.count; i++)
        holds = fx_holds_image(value->group.items[i]);
    return holds;
}

static void choose_in(FxExpander *expander, FxSpan span, const FxValue **values, uint32_t count,
                      const FxValue *index) {
    FxArena *arena = expander->arena;
    const FxValue *first = values[0];
    bool are_images = true;
    bool are_groups = is_group(first);
    bool are_same = true;
    for (uint32_t i = 0; i < count; i++) {
        are_images &= is_image(values[i]);
        are_same &= values[i] == first;
        are_groups = are_groups && values[i]->kind == first->kind &&
                     values[i]->group.count == first->group.count;
    }
    if (are_images && !are_same) {
        const FxValue *all =
            fx_value_list(arena, fx_arena_copy(arena, values, count, sizeof(FxValue *)), count);
        const FxValue *chosen =
            fx_apply_library(expander, span, "std.core.image_choice.choose_image",
                             (const FxValue *[]){all, index}, 2);
        for (uint32_t i = 0; i < count; i++)
            values[i] = chosen;
        return;
    }
    for (uint32_t at = 0; are_groups && !are_same && at < first->group.count; at++) {
        if (!fx_holds_image(first->group.items[at]))
            continue;
        const FxValue **items = FX_NEW(arena, const FxValue *, count);
        for (uint32_t i = 0; i < count; i++)
            items[i] = values[i]->group.items[at];
        choose_in(expander, span, items, count, index);
        for (uint32_t i = 0; i < count; i++)
            values[i] = fx_value_replace(arena, values[i], at, items[i]);
        are_groups = !fx_is_poison(items[0]);
    }
}

const FxValue *fx_choose_images(FxExpander *expander, FxSpan span, const FxValue *list,
                                FxRef index) {
    FxArena *arena = expander->arena;
    const uint32_t count = list->group.count;
    if (!count || fx_node(expander->graph, index)->is_known ||
        !fx_holds_image(list->group.items[0]))
        return list;
    const FxValue **values = fx_arena_copy(arena, list->group.items, count, sizeof(FxValue *));
    choose_in(expander, span, values, count, fx_value_scalar(arena, FX_AS_INT, index));
    return fx_value_list(arena, values, count);
}

const FxValue *fx_keep_images(FxArena *arena, const FxValue *value, const FxValue *model) {
    if (is_image(model))
        return model;
    for (uint32_t i = 0; is_group(value) && is_group(model) && i < model->group.count; i++)
        if (fx_holds_image(model->group.items[i]))
            value = fx_value_replace(
                arena, value, i,
                fx_keep_images(arena, value->group.items[i], model->group.items[i]));
    return value;
}
