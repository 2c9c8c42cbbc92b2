/* fxc --emit dot: a scene as a node editor would show it. Each declaration is a box, and so is each
 * call inside one that makes a force, a layer or the like. Plain values are listed in their box. */
#include "tools/fxc/edits.h"
#include "tools/fxc/jobs.h"

enum {
    MOST_ROWS = 12
};

typedef struct {
    FxLoader *loader;
    FxText *text;
    uint32_t box_count;
    FxMap drawn; /* the edges so far */
} Drawing;

static const char *escaped(FxArena *arena, const char *text) {
    FxText result = fx_text(arena);
    for (; *text; text++)
        fx_text_print(&result, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    return result.data;
}

/* A function and a node may share a name. */
static const char *box_of(FxArena *arena, const FxSyntax *declaration) {
    return fx_format(arena, "%s%s", fx_outer_name(declaration)->text,
                     fx_declares_value(declaration) ? "" : "()");
}

static bool makes_record(const FxSyntax *call) {
    const FxSyntax *function = call->kind == FX_SYNTAX_CALL ? call->value->declaration : NULL;
    const FxSyntax *type = function && function->kind == FX_SYNTAX_FUNCTION ? function->type : NULL;
    return type && type->items.items[0]->kind == FX_SYNTAX_NAME && !type->items.items[0]->type_name;
}

static bool names_users_own(const FxSyntax *syntax) {
    return syntax->kind == FX_SYNTAX_NAME && syntax->declaration &&
           syntax->declaration->span.source->origin == FX_FROM_USER;
}

static void draw_edge(Drawing *drawing, const char *from, const char *to, const char *label) {
    FxArena *arena = drawing->loader->arena;
    const char *edge = fx_format(arena, "  \"%s\" -> \"%s\" [label=\"%s\"]\n", from, to, label);
    const uint64_t key = (uintptr_t)fx_name(&drawing->loader->names, edge);
    if (fx_map_get(&drawing->drawn, key) == FX_NONE)
        fx_text_print(drawing->text, "%s", edge);
    fx_map_set(arena, &drawing->drawn, key, 1);
}

static const char *draw_call(Drawing *drawing, const FxSyntax *call, const char *box);

/* Gives whether it drew a box. */
static bool draw_inputs(Drawing *drawing, const FxSyntax *syntax, const char *box,
                        const char *label) {
    FxArena *arena = drawing->loader->arena;
    if (!syntax)
        return false;
    if (makes_record(syntax)) {
        const char *own = fx_format(arena, "%u", drawing->box_count++);
        const char *rows = draw_call(drawing, syntax, own);
        fx_text_print(drawing->text, "  \"%s\" [label=\"%s\"]\n", own, rows);
        draw_edge(drawing, own, box, label);
        return true;
    }
    if (names_users_own(syntax))
        draw_edge(drawing, box_of(arena, syntax->declaration), box, label);
    const FxSyntax *parts[] = {syntax->value, syntax->condition, syntax->other, syntax->body};
    bool has_drawn = false;
    for (size_t i = 0; i < FX_COUNT_OF(parts); i++)
        has_drawn |= draw_inputs(drawing, parts[i], box, label);
    for (uint32_t i = 0; i < syntax->items.count; i++)
        has_drawn |= draw_inputs(drawing, syntax->items.items[i], box, label);
    return has_drawn;
}

/* Gives the lines of its box. */
static const char *draw_call(Drawing *drawing, const FxSyntax *call, const char *box) {
    FxArena *arena = drawing->loader->arena;
    const FxSyntaxList *parameters = &call->value->declaration->items;
    FxText rows = fx_text(arena);
    fx_text_print(&rows, "%s\\l", fx_outer_name(call->value->declaration)->text);
    draw_inputs(drawing, call->value, box, "");
    for (uint32_t i = 0, shown = 0; i < call->items.count; i++) {
        const FxSyntax *argument = call->items.items[i];
        const FxSyntax *named = argument->name          ? argument
                                : i < parameters->count ? parameters->items[i]
                                                        : NULL;
        const char *label = named && !argument->other ? named->name->text : "";
        if (!draw_inputs(drawing, argument, box, label) && !names_users_own(argument->value) &&
            shown++ <= MOST_ROWS)
            fx_text_print(
                &rows, "  %s\\l",
                shown > MOST_ROWS
                    ? "..."
                    : escaped(arena, fx_short_spelling(&drawing->loader->names, argument)));
    }
    return rows.data;
}

static void draw_declaration(Drawing *drawing, const FxSyntax *declaration) {
    FxArena *arena = drawing->loader->arena;
    const char *box = box_of(arena, declaration);
    const FxSyntax *value = declaration->value;
    const char *rows = "";
    if (value && makes_record(value)) {
        rows = draw_call(drawing, value, box);
    } else if (value) {
        draw_inputs(drawing, value, box, "");
        rows = fx_format(arena, "%s\\l",
                         escaped(arena, fx_short_spelling(&drawing->loader->names, value)));
    }
    for (uint32_t i = 0; !value && i < declaration->uses.count; i++)
        draw_inputs(drawing, declaration->uses.items[i], box, "");
    fx_text_print(drawing->text, "  \"%s\" [label=\"%s%s%s\" fillcolor=\"%s\"]\n", box, box,
                  value ? " = " : "", rows,
                  declaration->kind == FX_SYNTAX_PARAM ? "#ffeebb" : "#d8e8ff");
}

void fx_draw_scene(FxLoader *loader, FxText *text) {
    Drawing drawing = {.loader = loader, .text = text};
    fx_text_print(
        text, "digraph scene {\n  rankdir=LR\n"
              "  node [shape=box style=\"rounded,filled\" fillcolor=\"#f4f4f4\" fontname=sans]\n"
              "  edge [fontname=sans fontsize=11]\n");
    for (uint32_t i = 0; i < loader->declarations.count; i++) {
        const FxSyntax *declaration = loader->declarations.items[i];
        if (fx_is_exposed(declaration))
            draw_declaration(&drawing, declaration);
    }
    fx_text_print(text, "}\n");
}
