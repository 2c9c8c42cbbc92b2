/* Choosing a face of a collection, and a style of a variable font. An error lists what there is. */
#include "compiler/assets/text/font_parts.h"
#include "compiler/limits.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_NAME = 128
};

const FxAxisName fx_axis_names[] = {{"wght", "weight"},
                                    {"wdth", "width"},
                                    {"slnt", "slant"},
                                    {"ital", "italic"},
                                    {"opsz", "optical_size"}};

const char *fx_font_name(const FxFont *font, hb_face_t *tables, hb_ot_name_id_t id) {
    char *name = FX_NEW(font->arena, char, LONGEST_NAME);
    font->calls.hb_ot_name_get_utf8(tables, id, HB_LANGUAGE_INVALID, &(unsigned){LONGEST_NAME},
                                    name);
    for (char *byte = name; *byte; byte++)
        if ((uint8_t)*byte < ' ')
            *byte = '?';
    return name;
}

const char *fx_font_style_name(const FxFont *font, uint32_t instance) {
    return fx_font_name(
        font, font->tables,
        font->calls.hb_ot_var_named_instance_get_subfamily_name_id(font->tables, instance));
}

/* The names that a face may be asked for by, the most exact first. */
static const hb_ot_name_id_t face_names[] = {HB_OT_NAME_ID_FULL_NAME, HB_OT_NAME_ID_POSTSCRIPT_NAME,
                                             HB_OT_NAME_ID_FONT_FAMILY};

typedef struct {
    const char *names[FX_COUNT_OF(face_names)];
} FaceNames;

static FxStatus read_face_names(FxFont *font, uint32_t number, FaceNames *names, FxError *error) {
    FT_Face face;
    const FT_Error code = fx_font_open_face(font, number, false, &face);
    if (code)
        return fx_font_refuse(font->request.content, code, error);
    hb_face_t *tables = font->calls.hb_ft_face_create(face, NULL);
    for (size_t i = 0; i < FX_COUNT_OF(face_names); i++)
        names->names[i] = fx_font_name(font, tables, face_names[i]);
    font->calls.hb_face_destroy(tables);
    font->calls.FT_Done_Face(face);
    return FX_OK;
}

FxStatus fx_font_find_face(FxFont *font, FxError *error) {
    FxFontRequest *request = &font->request;
    if (font->face->num_faces > FX_MAX_FONT_FACES)
        return FX_FAIL(error, FX_BAD_INPUT, "a collection has at most %d faces", FX_MAX_FONT_FACES);
    const uint32_t count = (uint32_t)font->face->num_faces;
    if (!request->face_name && request->face < count)
        return FX_OK;
    FaceNames *faces = FX_NEW(font->arena, FaceNames, count);
    FxText listed = fx_text(font->arena);
    for (uint32_t i = 0; i < count; i++) {
        FX_TRY(read_face_names(font, i, &faces[i], error));
        fx_text_print(&listed, "%s%u \"%s\"", i ? ", " : "", i, faces[i].names[0]);
    }
    if (!request->face_name)
        return FX_FAIL(error, FX_BAD_INPUT, "it has no face %d, only %s", (int32_t)request->face,
                       listed.data);
    for (size_t kind = 0; kind < FX_COUNT_OF(face_names); kind++)
        for (request->face = 0; request->face < count; request->face++)
            if (strcasecmp(faces[request->face].names[kind], request->face_name) == 0)
                return FX_OK;
    return FX_FAIL(error, FX_BAD_INPUT, "it has no face \"%s\", only %s", request->face_name,
                   listed.data);
}

typedef struct {
    unsigned count;
    hb_ot_var_axis_info_t *infos;
    float *values;
} Axes;

static FxStatus apply_style(const FxFont *font, const Axes *axes, FxError *error) {
    const char *wanted = font->request.style;
    FxText listed = fx_text(font->arena);
    for (uint32_t i = 0; i < font->calls.hb_ot_var_get_named_instance_count(font->tables); i++) {
        const char *name = fx_font_style_name(font, i);
        if (strcasecmp(name, wanted) == 0) {
            font->calls.hb_ot_var_named_instance_get_design_coords(
                font->tables, i, &(unsigned){axes->count}, axes->values);
            return FX_OK;
        }
        fx_text_print(&listed, "%s\"%s\"", i ? ", " : ", only ", name);
    }
    return FX_FAIL(error, FX_BAD_INPUT, "it has no style \"%s\"%s", wanted,
                   listed.size ? listed.data : ", nor any other");
}

const char *fx_axis_name(const char *tag) {
    for (size_t i = 0; i < FX_COUNT_OF(fx_axis_names); i++)
        if (strcmp(tag, fx_axis_names[i].tag) == 0)
            return fx_axis_names[i].name;
    return tag;
}

/* Without the spaces that pad a short one. */
static const char *tag_text(FxArena *arena, hb_tag_t tag) {
    const char letters[] = {(char)(tag >> 24), (char)(tag >> 16), (char)(tag >> 8), (char)tag, 0};
    return fx_arena_string(arena, letters, strcspn(letters, " "));
}

static FxStatus apply_axis(const FxFont *font, const Axes *axes, FxAxisSetting setting,
                           FxError *error) {
    FxText listed = fx_text(font->arena);
    bool is_known = false;
    bool is_in_range = true;
    for (unsigned i = 0; i < axes->count; i++) {
        const hb_ot_var_axis_info_t *axis = &axes->infos[i];
        const char *tag = tag_text(font->arena, axis->tag);
        fx_text_print(&listed, "%s`%s` in %g..%g", i ? ", " : "", fx_axis_name(tag),
                      axis->min_value, axis->max_value);
        if (strcmp(tag, setting.tag) != 0)
            continue;
        is_known = true;
        axes->values[i] = (float)setting.value;
        is_in_range &= axes->values[i] >= axis->min_value && axes->values[i] <= axis->max_value;
    }
    if (!is_known)
        return FX_FAIL(error, FX_BAD_INPUT, "it has no axis `%s`, only %s",
                       fx_axis_name(setting.tag), listed.data);
    if (!is_in_range)
        return FX_FAIL(error, FX_BAD_INPUT, "its `%s` cannot be %g: it has %s",
                       fx_axis_name(setting.tag), setting.value, listed.data);
    return FX_OK;
}

FxStatus fx_font_vary(FxFont *font, FxError *error) {
    const FxFontRequest *request = &font->request;
    if (!request->style && !request->axes.count)
        return FX_OK;
    Axes axes = {.count = font->calls.hb_ot_var_get_axis_count(font->tables)};
    if (!axes.count)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is not a variable font, so it has no `%s`; name the %s of that style",
                       request->style ? "style" : fx_axis_name(request->axes.items[0].tag),
                       font->face->num_faces > 1 ? "`face`" : "file");
    axes.infos = FX_NEW(font->arena, hb_ot_var_axis_info_t, axes.count);
    axes.values = FX_NEW(font->arena, float, axes.count);
    font->calls.hb_ot_var_get_axis_infos(font->tables, 0, &axes.count, axes.infos);
    for (unsigned i = 0; i < axes.count; i++)
        axes.values[i] = axes.infos[i].default_value;
    if (request->style)
        FX_TRY(apply_style(font, &axes, error));
    for (uint32_t i = 0; i < request->axes.count; i++)
        FX_TRY(apply_axis(font, &axes, request->axes.items[i], error));
    FT_Fixed *fixed = FX_NEW(font->arena, FT_Fixed, axes.count);
    for (unsigned i = 0; i < axes.count; i++)
        fixed[i] = lroundf(axes.values[i] * 65536);
    font->calls.hb_font_set_var_coords_design(font->shaper, axes.values, axes.count);
    if (font->calls.FT_Set_Var_Design_Coordinates(font->face, axes.count, fixed))
        return FX_FAIL(error, FX_BAD_INPUT, "its axes are damaged");
    return FX_OK;
}
