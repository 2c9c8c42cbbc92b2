#include "tools/fxc/edits.h"

#include "compiler/frontend/syntax/tokens.h"

#include <string.h>

enum {
    LONGEST_SHOWN = 60,
    PART_COUNT = 5,
    WRITTEN_FLAGS = FX_IS_MUTABLE | FX_IS_PRIVATE | FX_IS_COMPONENTWISE | FX_IS_MODIFIER |
                    FX_IS_CONST | FX_IS_FIXED | FX_IS_UNIFORM
};

typedef struct {
    FxArena *arena;
    FxLoader *const *loaders;
    FxValueEdits edits;
} Comparison;

typedef struct {
    const char *path, *callee;
    const FxSyntax *function; /* the callee's declaration, or null */
} Place;

static void compare(Comparison *comparison, Place place, const FxSyntax *a, const FxSyntax *b);

static const FxSyntax *part(const FxSyntax *syntax, uint32_t nth) {
    const FxSyntax *parts[PART_COUNT] = {syntax->type, syntax->value, syntax->condition,
                                         syntax->other, syntax->body};
    return parts[nth];
}

static const char *name_of(const FxSyntax *syntax) {
    return syntax->name ? syntax->name->text : "";
}

/* Leaving their parts and items aside. */
static bool are_alike(const FxSyntax *a, const FxSyntax *b) {
    return a->kind == b->kind && !((a->flags ^ b->flags) & WRITTEN_FLAGS) &&
           a->symbol == b->symbol && a->notation == b->notation && a->number == b->number &&
           strcmp(name_of(a), name_of(b)) == 0;
}

static bool name_same_content(const Comparison *comparison, const FxSyntax *a, const FxSyntax *b) {
    const FxBytes *before = fx_load_known(comparison->loaders[0], name_of(a), a->span);
    const FxBytes *after = fx_load_known(comparison->loaders[1], name_of(b), b->span);
    return !before || !after || fx_load_is_same(comparison->loaders[0], *before, *after);
}

static bool are_equal(const Comparison *comparison, const FxSyntax *a, const FxSyntax *b) {
    if (!a || !b)
        return a == b;
    bool is_equal = are_alike(a, b) && a->items.count == b->items.count &&
                    (a->kind != FX_SYNTAX_STRING || name_same_content(comparison, a, b));
    for (uint32_t i = 0; is_equal && i < PART_COUNT; i++)
        is_equal = are_equal(comparison, part(a, i), part(b, i));
    for (uint32_t i = 0; is_equal && i < a->items.count; i++)
        is_equal = are_equal(comparison, a->items.items[i], b->items.items[i]);
    return is_equal;
}

const char *fx_short_spelling(FxNames *names, const FxSyntax *syntax) {
    if (!syntax)
        return NULL;
    if (syntax->kind == FX_SYNTAX_BROKEN)
        return "(does not parse)";
    FxSpan span = syntax->span;
    if (span.end - span.start > 64 * LONGEST_SHOWN)
        span.end = span.start + 64 * LONGEST_SHOWN;
    const FxTokens tokens = fx_split(names, span);
    FxText text = fx_text(names->arena);
    for (const FxToken *token = tokens.items; token + 1 < tokens.items + tokens.count; token++) {
        if (!token->span.source || span.source->text[token->span.start] == '\n') {
            fx_text_print(&text, "%s", token[1].kind == '}' ? "" : ";");
        } else if (token->kind != ',' || !fx_is_closer(token[1].kind)) {
            const bool is_spaced = text.size && token[-1].span.end != token->span.start &&
                                   !strchr("([", text.data[text.size - 1]) && token->kind != ')' &&
                                   token->kind != ']';
            fx_text_print(&text, "%s%.*s", is_spaced ? " " : "",
                          (int)(token->span.end - token->span.start),
                          span.source->text + token->span.start);
        }
        if (text.size > LONGEST_SHOWN && token + 3 < tokens.items + tokens.count)
            return fx_format(names->arena, "%s ...", text.data);
    }
    return text.data;
}

static void add_edit(Comparison *comparison, Place place, const FxSyntax *a, const FxSyntax *b) {
    FxValueEdit edit = {place.path, place.callee,
                        fx_short_spelling(&comparison->loaders[0]->names, a),
                        fx_short_spelling(&comparison->loaders[0]->names, b)};
    if (a && b && a->kind == FX_SYNTAX_STRING && are_alike(a, b))
        edit.after = fx_format(comparison->arena, "%s with other content", edit.after);
    FX_PUSH(comparison->arena, comparison->edits, edit);
}

static Place inside(const Comparison *comparison, Place place, const char *name) {
    place.path = fx_format(comparison->arena, "%s%s%s", place.path, *place.path ? "." : "", name);
    return place;
}

static bool is_named(const FxSyntax *item) {
    return item->kind == FX_SYNTAX_PARAMETER ||
           (item->kind == FX_SYNTAX_ARGUMENT && item->name && !item->other);
}

static bool is_key(const FxSyntax *item) {
    return item->kind == FX_SYNTAX_ARGUMENT && item->other;
}

/* An argument stands for its value, unless it is a key. */
static const FxSyntax *content_of(const FxSyntax *item) {
    return item && item->kind == FX_SYNTAX_ARGUMENT && !is_key(item) ? item->value : item;
}

/* Whether two items of sequences of different lengths are likely to be versions of each other. */
static bool correspond(const Comparison *comparison, const FxSyntax *a, const FxSyntax *b) {
    a = content_of(a);
    b = content_of(b);
    if (a->kind != b->kind)
        return false;
    if (is_key(a))
        return are_equal(comparison, a->other, b->other);
    if (a->kind == FX_SYNTAX_CALL)
        return are_equal(comparison, a->value, b->value);
    return a->kind >= FX_SYNTAX_BLOCK ? are_alike(a, b) : are_equal(comparison, a, b);
}

static void compare_item(Comparison *comparison, Place place, uint32_t nth, const FxSyntax *a,
                         const FxSyntax *b) {
    const FxSyntax *either = b ? b : a;
    if (!either || are_equal(comparison, a, b))
        return;
    if (either->kind != FX_SYNTAX_ARGUMENT && either->kind < FX_SYNTAX_BLOCK)
        place.path = fx_format(comparison->arena, "%s[%u]", place.path, nth);
    else if (either->kind == FX_SYNTAX_ARGUMENT && !is_key(either) && place.function &&
             nth < place.function->items.count)
        place = inside(comparison, place, name_of(place.function->items.items[nth]));
    compare(comparison, place, content_of(a), content_of(b));
}

static void compare_in_order(Comparison *comparison, Place place, FxSyntaxList a, FxSyntaxList b) {
    while (a.count && b.count &&
           are_equal(comparison, a.items[a.count - 1], b.items[b.count - 1])) {
        a.count--;
        b.count--;
    }
    for (uint32_t i = 0, k = 0; i < a.count || k < b.count;) {
        if (a.count - i == b.count - k ||
            (i < a.count && k < b.count && correspond(comparison, a.items[i], b.items[k]))) {
            compare_item(comparison, place, k, a.items[i++], b.items[k]);
            k++;
        } else if (a.count - i > b.count - k) {
            compare_item(comparison, place, i, a.items[i], NULL);
            i++;
        } else {
            compare_item(comparison, place, k, NULL, b.items[k]);
            k++;
        }
    }
}

static const FxSyntax *named_like(const FxSyntax *owner, const FxSyntax *item) {
    for (uint32_t i = 0; i < owner->items.count; i++)
        if (is_named(owner->items.items[i]) &&
            strcmp(name_of(owner->items.items[i]), name_of(item)) == 0)
            return owner->items.items[i];
    return NULL;
}

static void compare_items(Comparison *comparison, Place place, const FxSyntax *a,
                          const FxSyntax *b) {
    const FxSyntax *owners[] = {a, b};
    FxSyntaxList unnamed[2] = {0};
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t i = 0; i < owners[side]->items.count; i++)
            if (!is_named(owners[side]->items.items[i]))
                FX_PUSH(comparison->arena, unnamed[side], owners[side]->items.items[i]);
    compare_in_order(comparison, place, unnamed[0], unnamed[1]);
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < owners[side]->items.count; i++) {
            const FxSyntax *item = owners[side]->items.items[i];
            const FxSyntax *other = is_named(item) ? named_like(owners[!side], item) : NULL;
            if (is_named(item) && (!side || !other))
                compare(comparison, inside(comparison, place, name_of(item)),
                        side ? NULL : content_of(item), content_of(side ? item : other));
        }
    }
}

/* A short expression reads best whole. */
static bool is_worth_opening(const Comparison *comparison, const FxSyntax *a, const FxSyntax *b) {
    if (!a || !b || !are_alike(a, b) || a->kind == FX_SYNTAX_STRING || a->kind == FX_SYNTAX_RANGE)
        return false;
    if (a->kind == FX_SYNTAX_CALL || is_key(a))
        return correspond(comparison, a, b) && (!is_key(a) || a->value->kind == FX_SYNTAX_CALL);
    return a->kind == FX_SYNTAX_LIST || a->kind == FX_SYNTAX_BLOCK || a->kind > FX_SYNTAX_YIELD ||
           strlen(fx_short_spelling(&comparison->loaders[0]->names, a)) > LONGEST_SHOWN;
}

static void compare(Comparison *comparison, Place place, const FxSyntax *a, const FxSyntax *b) {
    if (are_equal(comparison, a, b))
        return;
    const uint32_t known = comparison->edits.count;
    if (is_worth_opening(comparison, a, b) && a->kind != FX_SYNTAX_TYPE) {
        for (uint32_t i = 0; i < PART_COUNT; i++)
            compare(comparison, place, part(a, i), part(b, i));
        Place within = place;
        if (b->kind == FX_SYNTAX_CALL)
            within = (Place){place.path, b->value->name ? name_of(b->value) : NULL,
                             b->value->declaration};
        compare_items(comparison, within, a, b);
    }
    if (comparison->edits.count == known) /* which named items in another order also come to */
        add_edit(comparison, place, a, b);
}

FxValueEdits fx_edits_between(FxLoader *const loaders[2], const FxSyntax *before,
                              const FxSyntax *after) {
    Comparison comparison = {.arena = loaders[0]->arena, .loaders = loaders};
    const Place whole = {.path = ""};
    /* A faulty one may be nested too deeply to walk. */
    const bool is_faulty = (before->flags | after->flags) & FX_IS_FAULTY;
    const FxBytes a = {before->span.source->text + before->span.start,
                       before->span.end - before->span.start};
    const FxBytes b = {after->span.source->text + after->span.start,
                       after->span.end - after->span.start};
    if (!is_faulty)
        compare(&comparison, whole, before, after);
    else if (a.size != b.size || memcmp(a.data, b.data, a.size) != 0)
        add_edit(&comparison, whole, before, after);
    return comparison.edits;
}
