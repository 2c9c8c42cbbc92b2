/* What the manifest declares of a Scene's picture, from its `planes` and its `margin`. Their
 * records are in stdlib/render/request.fx and region.fx, which give every field its type. */
#include "compiler/frontend/expand/expander.h"

#include <string.h>

static const FxValue *field_of(const FxValue *record, const char *name) {
    return record->group.items[fx_value_field(record, name)];
}

static const char *text_of(const FxValue *record, const char *name) {
    return field_of(record, name)->text.name->text;
}

static uint32_t word_of(FxExpander *expander, FxSpan span, const FxValue *record,
                        const char *name) {
    FxScalar scalar = {0};
    if (!fx_bake(expander, field_of(record, name)->number.parts[0], &scalar))
        fx_fail(expander, span, "the `%s` of a %s must be a constant", name,
                fx_value_type_name(record));
    return scalar.word;
}

/* A path stands for all the columns under it, as "light" does for "light.x" to "light.w". */
static bool add_fields(FxArena *arena, const FxColumnInfos *columns, const char *path,
                       FxFieldNames *fields) {
    const uint32_t before = fields->count;
    const size_t length = strlen(path);
    for (uint32_t i = 0; i < columns->count; i++) {
        const char *name = columns->items[i].name;
        if (strncmp(name, path, length) == 0 && strchr(".[", name[length]))
            FX_PUSH(arena, *fields, name);
    }
    return fields->count > before;
}

static void declare_plane(FxExpander *expander, FxSpan span, const FxColumnInfos *columns,
                          const FxValue *given) {
    FxPicture *picture = &expander->graph->picture;
    FxPicturePlane plane = {.name = text_of(given, "name"),
                            .own_run = word_of(expander, span, given, "own_run"),
                            .is_aov = word_of(expander, span, given, "is_aov")};
    if (fx_picture_plane(picture, plane.name))
        fx_fail(expander, span, "the scene has two planes named \"%s\"", plane.name);
    const FxValue *paths = field_of(given, "fields");
    if (!paths->group.count)
        fx_fail(expander, span, "the plane \"%s\" has no fields", plane.name);
    for (uint32_t i = 0; i < paths->group.count; i++) {
        const char *path = paths->group.items[i]->text.name->text;
        if (!add_fields(expander->arena, columns, path, &plane.fields))
            fx_fail(expander, span, "the scene's image has no field \"%s\" for the plane \"%s\"",
                    path, plane.name);
    }
    const FxValue *settings = field_of(given, "settings");
    for (uint32_t i = 0; i < settings->group.count; i++) {
        const FxValue *setting = settings->group.items[i];
        FX_PUSH(expander->arena, plane.settings,
                (FxSetting){text_of(setting, "input"), word_of(expander, span, setting, "value")});
    }
    FX_PUSH(expander->arena, picture->planes, plane);
}

void fx_export_picture(FxExpander *expander, FxSpan span, const FxValue *scene) {
    FxPicture *picture = &expander->graph->picture;
    FxColumnInfos columns = {0};
    fx_value_name_leaves(expander->arena, field_of(scene, "image"), "", &columns);
    const FxValue *planes = field_of(scene, "planes");
    for (uint32_t i = 0; i < planes->group.count; i++)
        declare_plane(expander, span, &columns, planes->group.items[i]);

    picture->margin = (FxMargin){"margin", {"pixels.x", "pixels.y"}};
    const FxValue *prepasses = field_of(field_of(scene, "margin"), "prepasses");
    for (uint32_t i = 0; i < prepasses->group.count; i++)
        FX_PUSH(expander->arena, picture->prepasses,
                (FxPrepass){text_of(prepasses->group.items[i], "name"),
                            fx_format(expander->arena, "prepasses[%u].is_needed", i)});
}
