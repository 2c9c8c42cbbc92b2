/* The implicit conversions. */
#include "compiler/frontend/expand/expander.h"

#include <string.h>

static bool are_one_type(FxNumberType a, FxNumberType b) {
    return a.notation == b.notation && a.width == b.width && a.is_color == b.is_color;
}

bool fx_is_literal(const FxNode *node) {
    return node->kind == FX_NODE_SLOT && !node->has_param && !node->has_size;
}

/* A literal becomes a literal for each part, so `size: 2` and `size: (2, 2.5, 2)` share all code.
 */
static FxRef convert_part(FxExpander *expander, FxRef ref, uint32_t part, FxNotation from,
                          FxNotation to) {
    const FxNode *node = fx_node(expander->graph, ref);
    if (fx_is_literal(node))
        return fx_written_literal(expander, fx_pair(ref, (to * 4 + part) * 2 + 1), to,
                                  fx_scalar_number(node->value, from));
    if (from == to || to != FX_AS_FLOAT)
        return ref;
    return fx_graph_op(expander->graph, from == FX_AS_INT ? FX_OP_STOF : FX_OP_UTOF, ref, 0, 0);
}

static bool widens(FxNotation from, FxNotation to) {
    return from == to || (from != FX_AS_BOOL && from < to);
}

const FxValue *fx_convert_number(FxExpander *expander, const FxValue *value, FxNumberType type) {
    if (value->kind != FX_VALUE_NUMBER)
        return NULL;
    const FxNumberType from = value->number.type;
    if (are_one_type(from, type))
        return value;
    const bool adds_alpha = type.is_color && (from.width == 1 || from.width == 3);
    if (!widens(from.notation, type.notation) ||
        (from.width != type.width && from.width != 1 && !adds_alpha))
        return NULL;
    FxRef parts[4] = {0};
    for (uint32_t i = 0; i < type.width; i++) {
        const FxRef part = value->number.parts[i < from.width ? i : 0];
        parts[i] = adds_alpha && i == 3
                       ? fx_literal(expander, fx_is_literal(fx_node(expander->graph, part)),
                                    FX_AS_FLOAT, 1)
                       : convert_part(expander, part, i, from.notation, type.notation);
    }
    return fx_value_number(expander->arena, type, parts);
}

bool fx_common_number(FxNumberType a, FxNumberType b, FxNumberType *common) {
    const FxNumberType wide = a.width > b.width ? a : b;
    const FxNumberType narrow = a.width > b.width ? b : a;
    *common = (FxNumberType){a.notation > b.notation ? a.notation : b.notation, wide.width,
                             a.is_color || b.is_color};
    return (a.notation == FX_AS_BOOL) == (b.notation == FX_AS_BOOL) &&
           (narrow.width == 1 || narrow.width == wide.width ||
            (wide.is_color && narrow.width == 3));
}

static bool are_like_groups(const FxValue *a, const FxValue *b) {
    if (a->group.count != b->group.count || a->group.declaration != b->group.declaration)
        return false;
    for (uint32_t i = 0; a->kind == FX_VALUE_RECORD && i < a->group.count; i++)
        if (a->group.names[i] != b->group.names[i])
            return false;
    return true;
}

/* Whether two values that hold no number of their own can stand for each other. */
static bool are_interchangeable(const FxValue *a, const FxValue *b) {
    switch (a->kind) {
    case FX_VALUE_ENUM:
    case FX_VALUE_STRING:
        return a->text.name == b->text.name;
    case FX_VALUE_FUNCTION:
        return a->function.syntax == b->function.syntax &&
               a->function.captured == b->function.captured;
    case FX_VALUE_STATE:
        return a->state.node == b->state.node;
    default:
        return a == b || a->kind == FX_VALUE_NONE;
    }
}

typedef const FxValue *Pairing(FxExpander *expander, const FxValue *a, const FxValue *b);

/* Pairs all that is not a number or an array. */
static const FxValue *pair_others(FxExpander *expander, const FxValue *a, const FxValue *b,
                                  Pairing *pair) {
    if (a->kind != FX_VALUE_LIST && a->kind != FX_VALUE_RECORD)
        return are_interchangeable(a, b) ? a : NULL;
    if (!are_like_groups(a, b))
        return NULL;
    const FxValue **items = FX_NEW(expander->arena, const FxValue *, a->group.count);
    for (uint32_t i = 0; i < a->group.count; i++) {
        items[i] = pair(expander, a->group.items[i], b->group.items[i]);
        if (!items[i])
            return NULL;
    }
    return fx_value_regroup(expander->arena, a, items);
}

/* Columns do not convert. */
static const FxValue *same_element(FxExpander *expander, const FxValue *a, const FxValue *b) {
    if (a->kind != b->kind)
        return NULL;
    if (a->kind != FX_VALUE_NUMBER)
        return pair_others(expander, a, b, same_element);
    return a->number.type.notation == b->number.type.notation &&
                   a->number.type.width == b->number.type.width
               ? a
               : NULL;
}

const FxValue *fx_zeros_like(FxExpander *expander, const FxValue *value) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, value, FX_SCALARS, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++)
        leaves.items[i] = fx_graph_constant(
            expander->graph, fx_node(expander->graph, leaves.items[i])->type, fx_word(0));
    return fx_value_with_leaves(expander->arena, value, FX_SCALARS, &(const FxRef *){leaves.items});
}

static bool are_asides(const FxValue *a, const FxValue *b) {
    return fx_is_library_record(a, "Aside") && a->group.declaration == b->group.declaration;
}

/* Gives the items of `model`, each paired with the first of `other`'s that fits and is not yet
 * taken. For a common model those left over follow; in a conversion, one that is lacking is zero.
 */
static const FxValue *pair_asides(FxExpander *expander, const FxValue *other, const FxValue *model,
                                  bool is_conversion) {
    Pairing *const pair = is_conversion ? fx_convert_like : fx_common_model;
    const FxValue *wanted = model->group.items[0];
    const FxValue *offered = other->group.items[0];
    FxWords extents = {0};
    fx_value_leaves(expander->arena, wanted, FX_EXTENTS, &extents);
    fx_value_leaves(expander->arena, offered, FX_EXTENTS, &extents);
    if (extents.count) /* no zeros can stand in for an array */
        return pair_others(expander, other, model, pair);
    bool *is_taken = FX_NEW(expander->arena, bool, offered->group.count);
    FxValueList items = {0};
    for (uint32_t i = 0; i < wanted->group.count; i++) {
        const FxValue *own = wanted->group.items[i];
        const FxValue *item = NULL;
        for (uint32_t k = 0; k < offered->group.count && !item; k++) {
            item = is_taken[k] ? NULL : pair(expander, offered->group.items[k], own);
            is_taken[k] |= item != NULL;
        }
        FX_PUSH(expander->arena, items,
                item            ? item
                : is_conversion ? fx_zeros_like(expander, own)
                                : own);
    }
    for (uint32_t k = 0; k < offered->group.count && !is_conversion; k++)
        if (!is_taken[k])
            FX_PUSH(expander->arena, items, offered->group.items[k]);
    return fx_value_replace(expander->arena, model, 0,
                            fx_value_list(expander->arena, items.items, items.count));
}

const FxValue *fx_convert_like(FxExpander *expander, const FxValue *value, const FxValue *model) {
    if (value == model || fx_is_poison(value) || fx_is_poison(model))
        return fx_is_poison(model) ? model : value;
    if (value->kind != model->kind)
        return NULL;
    if (value->kind == FX_VALUE_NUMBER)
        return fx_convert_number(expander, value, model->number.type);
    if (are_asides(value, model))
        return pair_asides(expander, value, model, true);
    if (value->kind != FX_VALUE_ARRAY)
        return pair_others(expander, value, model, fx_convert_like);
    return value->array.dimensions == model->array.dimensions &&
                   same_element(expander, value->array.element, model->array.element)
               ? value
               : NULL;
}

static bool are_one_array(FxArena *arena, const FxValue *a, const FxValue *b) {
    FxWords left = {0};
    FxWords right = {0};
    fx_value_leaves(arena, a, FX_ALL_LEAVES, &left);
    fx_value_leaves(arena, b, FX_ALL_LEAVES, &right);
    return left.count == right.count &&
           !memcmp(left.items, right.items, left.count * sizeof(FxRef));
}

const FxValue *fx_common_model(FxExpander *expander, const FxValue *a, const FxValue *b) {
    if (a == b || fx_is_poison(a) || fx_is_poison(b))
        return fx_is_poison(b) ? b : a;
    if (a->kind != b->kind)
        return NULL;
    if (a->kind == FX_VALUE_ARRAY)
        return are_one_array(expander->arena, a, b) ? fx_convert_like(expander, a, b) : NULL;
    if (are_asides(a, b))
        return pair_asides(expander, b, a, false);
    if (a->kind != FX_VALUE_NUMBER)
        return pair_others(expander, a, b, fx_common_model);
    FxNumberType common;
    if (!fx_common_number(a->number.type, b->number.type, &common))
        return NULL;
    return fx_convert_number(expander, a, common);
}

const FxValue *fx_convert_items(FxExpander *expander, const FxValue *value, const FxSyntax *type,
                                FxValueList *items) {
    if (value->kind != FX_VALUE_LIST) {
        const FxValue *item = fx_convert(expander, value, type);
        if (item)
            FX_PUSH(expander->arena, *items, item);
        return item ? NULL : value;
    }
    for (uint32_t i = 0; i < value->group.count; i++) {
        const FxValue *misfit = fx_convert_items(expander, value->group.items[i], type, items);
        if (misfit)
            return misfit;
    }
    return NULL;
}

static const FxValue *convert_to_choice(FxExpander *expander, const FxValue *value,
                                        const FxSyntax *choice) {
    const FxTypeName *name = choice->type_name;
    bool fits;
    if (choice->kind == FX_SYNTAX_LIST) {
        FxValueList items = {0};
        return fx_convert_items(expander, value, choice->items.items[0], &items)
                   ? NULL
                   : fx_value_list(expander->arena, items.items, items.count);
    }
    if (choice->kind == FX_SYNTAX_NONE)
        fits = value->kind == FX_VALUE_NONE;
    else if (choice->kind == FX_SYNTAX_ENUM)
        fits = value->kind == FX_VALUE_ENUM && value->text.name == choice->name;
    else if (!name)
        fits =
            value->kind == FX_VALUE_RECORD && fx_type_is_record(choice, value->group.declaration);
    else if (name->class == FX_TYPE_NUMBER)
        return fx_convert_number(expander, value, name->number);
    else
        fits = name->class != FX_TYPE_KIND || value->kind == name->kind;
    return fits ? value : NULL;
}

const FxValue *fx_convert(FxExpander *expander, const FxValue *value, const FxSyntax *type) {
    if (!type || fx_is_poison(value))
        return value;
    for (uint32_t i = 0; i < type->items.count; i++) {
        const FxValue *converted = convert_to_choice(expander, value, type->items.items[i]);
        if (converted)
            return converted;
    }
    return NULL;
}
