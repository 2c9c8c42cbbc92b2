#include "compiler/frontend/builtins/text_fonts.h"

#include <string.h>

enum {
    MOST_CLUSTERS_SHOWN = 12,
    /* Only so many diagnostics are listed, and a film's subtitles must leave room for its errors.
     */
    MOST_WARNINGS = 20,
};

static const FxValue *field(const FxValue *record, const char *name) {
    return record->group.items[fx_value_field(record, name)];
}

static const char *text_field(const FxValue *record, const char *name) {
    const FxValue *value = field(record, name);
    return value->kind == FX_VALUE_STRING ? value->text.name->text : NULL;
}

static const char *quoted(FxArena *arena, const char *text) {
    FxText out = fx_text(arena);
    for (; *text; text++)
        fx_text_print(&out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    return fx_format(arena, "\"%s\"", out.data);
}

/* As a scene would write it. The default font has no file. */
static const char *spell_font(FxArena *arena, const char *file, const FxFontRequest *request) {
    FxText rest = fx_text(arena);
    FxText others = fx_text(arena);
    if (request->face_name)
        fx_text_print(&rest, ", face: %s", quoted(arena, request->face_name));
    else if (request->face)
        fx_text_print(&rest, ", face: %d", (int32_t)request->face);
    if (request->style)
        fx_text_print(&rest, ", style: %s", quoted(arena, request->style));
    for (uint32_t i = 0; i < request->axes.count; i++) {
        const FxAxisSetting axis = request->axes.items[i];
        const char *name = fx_axis_name(axis.tag);
        fx_text_print(name == axis.tag ? &others : &rest, ", %s: %.9g", name, axis.value);
    }
    if (others.size)
        fx_text_print(&rest, ", axes: record(%s)", others.data + strlen(", "));
    if (!file)
        return fx_format(arena, "font(%s)", rest.data + (rest.size ? strlen(", ") : 0));
    return rest.size ? fx_format(arena, "font(%s%s)", quoted(arena, file), rest.data)
                     : quoted(arena, file);
}

static bool add_axis(FxExpander *expander, FxSpan call, const char *tag, const FxValue *value,
                     FxFontRequest *request) {
    const char *fault = NULL;
    for (uint32_t i = 0; i < request->axes.count; i++)
        if (strcmp(request->axes.items[i].tag, tag) == 0)
            fault = "is given twice";
    if (value->kind != FX_VALUE_NUMBER || value->number.type.width != 1)
        fault = "must be a number";
    if (fault)
        fx_fail(expander, call, "the font's axis `%s` %s", fx_axis_name(tag), fault);
    else
        FX_PUSH(expander->arena, request->axes,
                (FxAxisSetting){tag, fx_import_number(expander, value)});
    return !fault;
}

static bool read_request(FxExpander *expander, FxSpan call, const FxValue *font,
                         FxFontRequest *request) {
    *request =
        (FxFontRequest){.face_name = text_field(font, "face"), .style = text_field(font, "style")};
    if (!request->face_name)
        request->face = (uint32_t)(int32_t)fx_import_number(expander, field(font, "face"));
    for (size_t i = 0; i < FX_COUNT_OF(fx_axis_names); i++) {
        const FxValue *value = field(font, fx_axis_names[i].name);
        if (value->kind != FX_VALUE_NONE &&
            !add_axis(expander, call, fx_axis_names[i].tag, value, request))
            return false;
    }
    const FxValue *axes = field(font, "axes");
    for (uint32_t i = 0; axes->kind == FX_VALUE_RECORD && i < axes->group.count; i++)
        if (!add_axis(expander, call, axes->group.names[i]->text, axes->group.items[i], request))
            return false;
    return true;
}

typedef struct {
    FxImport import;
    FxFontRequest request;
} FontImport;

/* Its value is its number in the expander's list. */
static FxStatus open_font(FxImport *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    FxFont *font;
    FX_TRY(fx_font_open(expander->arena, &((FontImport *)import)->request, &font, &import->error));
    *value = fx_int(expander, expander->fonts.count);
    FX_PUSH(expander->arena, expander->fonts, font);
    return FX_OK;
}

/* `trial` gets its name and its spelling. */
static bool read_font(FxSpan call, const FxValue *font, FontImport *trial, uint32_t *number) {
    FxImport *import = &trial->import;
    FxExpander *expander = import->expander;
    const FxValue *file = field(font, "file");
    const bool is_default = file->kind == FX_VALUE_NONE;
    if (!read_request(expander, call, font, &trial->request) ||
        (!is_default && !fx_import_find(import, file)))
        return false;
    trial->request.content = import->content;
    import->text = spell_font(expander->arena, text_field(font, "file"), &trial->request);
    const FxValue *value;
    const FxStatus status = fx_import_once(import, open_font, &value);
    if (status == FX_OK) {
        *number = (uint32_t)fx_import_number(expander, value);
    } else if (is_default) {
        fx_fail(expander, call, "cannot use the default font: %s", import->error.message);
        expander->has_machine_fault |= status == FX_MACHINE;
    } else {
        fx_import_refuse(import, file, status);
    }
    return status == FX_OK;
}

bool fx_read_fonts(FxExpander *expander, FxSpan call, const FxValue *list, FxNamedFonts *named) {
    FxText spelling = fx_text(expander->arena);
    *named = (FxNamedFonts){0};
    if (!list->group.count) {
        fx_fail(expander, call, "a text needs at least one font");
        return false;
    }
    for (uint32_t i = 0; i < list->group.count; i++) {
        FontImport trial = {
            .import = {.expander = expander, .name = "default font", .content = fx_default_font()}};
        uint32_t number;
        if (!read_font(call, list->group.items[i], &trial, &number))
            return false;
        FX_PUSH(expander->arena, named->numbers, number);
        fx_text_print(&spelling, "%s%s", i ? ", " : "", trial.import.text);
        if (!i)
            named->name = trial.import.name;
    }
    named->spelling = spelling.data;
    return true;
}

static const FxValue *string(FxExpander *expander, const char *text) {
    return fx_value_text(expander->arena, FX_VALUE_STRING, fx_name(&expander->loader->names, text),
                         (FxSpan){0});
}

static const char *warning_of(FxArena *arena, const FxFallback *fallback) {
    const uint32_t count = fallback->clusters.count;
    FxText text = fx_text(arena);
    for (uint32_t i = 0; i < count && i < MOST_CLUSTERS_SHOWN; i++)
        fx_text_print(&text, "%s'%s'", i ? ", " : "", fallback->clusters.items[i]);
    if (count > MOST_CLUSTERS_SHOWN)
        fx_text_print(&text, " and %u more", count - MOST_CLUSTERS_SHOWN);
    fx_text_print(&text, " %s drawn in an installed font, which another machine may lack: \"%s\"",
                  count > 1 ? "are" : "is", fallback->name);
    if (fallback->request.style)
        fx_text_print(&text, ", style \"%s\"", fallback->request.style);
    if (fallback->is_in_collection)
        fx_text_print(&text, ", face %u", fallback->request.face);
    fx_text_print(&text, ", in %s", fallback->request.path);
    return text.data;
}

const FxValue *fx_describe_fallbacks(FxExpander *expander, const FxNamedFonts *named,
                                     const FxFonts *fonts) {
    FxArena *arena = expander->arena;
    FX_LIST(const FxFallback *) used = {0};
    FxText pinned = fx_text(arena);
    for (uint32_t i = 0; i < fonts->fallbacks.count; i++) {
        const FxFallback *fallback = &fonts->fallbacks.items[i];
        if (!fallback->clusters.count)
            continue;
        FX_PUSH(arena, used, fallback);
        fx_text_print(&pinned, ", %s",
                      spell_font(arena, basename(fallback->request.path), &fallback->request));
    }
    const FxValue **items = FX_NEW(arena, const FxValue *, used.count);
    for (uint32_t i = 0; i < used.count; i++) {
        const char *help = fx_format(
            arena, "to pin it, copy %s beside the scene and write `font: [%s%s]`",
            used.count > 1 ? "each such file" : "that file", named->spelling, pinned.data);
        const FxValue *fields[3];
        fields[0] = string(expander, used.items[i]->request.path);
        fields[1] = string(expander, warning_of(arena, used.items[i]));
        fields[2] = string(expander, help);
        items[i] =
            fx_plain_record(expander, (const char *[]){"path", "warning", "help", NULL}, fields);
    }
    return fx_value_list(arena, items, used.count);
}

void fx_report_fallbacks(FxExpander *expander, FxSpan text, const FxValue *fallbacks) {
    FxLoader *loader = expander->loader;
    for (uint32_t i = 0; i < fallbacks->group.count; i++) {
        const FxValue *fallback = fallbacks->group.items[i];
        fx_load_note(loader, text_field(fallback, "path"));
        if (!loader->options->warns || loader->diagnostics.list.count >= MOST_WARNINGS)
            continue;
        fx_report(&loader->diagnostics, text, "%s", text_field(fallback, "warning"));
        fx_report_help(&loader->diagnostics, "%s", text_field(fallback, "help"));
        fx_report_as_warning(&loader->diagnostics, false);
    }
}
