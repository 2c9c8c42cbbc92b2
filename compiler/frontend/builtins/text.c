/* The built-in functions that set text. */
#include "compiler/frontend/builtins/text_fonts.h"

typedef struct TextImport TextImport;
typedef FxStatus Former(TextImport *text, const FxFonts *fonts, const FxValue **value);

struct TextImport {
    FxImport import;
    const char *words;
    FxNamedFonts named;
    FxTextStyle style;
    FxSetText set;
    Former *former;
};

static const FxValue *pair_of(const FxImport *import, const int32_t pair[2]) {
    return fx_import_pair(import, pair[0], pair[1]);
}

/* `numbers` are the width and the height. */
static FxStatus import_pixels(FxImport *import, const FxValue **value) {
    const FxSize size = {(uint32_t)import->numbers[0], (uint32_t)import->numbers[1]};
    if (size.width > FX_MAX_IMAGE_SIDE || size.height > FX_MAX_IMAGE_SIDE)
        return FX_FAIL(&import->error, FX_BAD_INPUT, "a glyph is over %d pixels across",
                       FX_MAX_IMAGE_SIDE);
    const FxTexture texture = fx_texture_of_bytes(import->expander->arena, size,
                                                  import->content.data, 4 * (size_t)size.width);
    *value = fx_import_image(import, &texture);
    return FX_OK;
}

/* Labels that have the same emoji share its texture. */
static FxStatus import_raster(FxImport *text, const FxRaster *raster, const FxValue **value) {
    FxImport import = {.expander = text->expander,
                       .name = text->name,
                       .content = {raster->pixels, 4 * (size_t)raster->width * raster->height},
                       .numbers = {raster->width, raster->height}};
    const FxStatus status = fx_import_once(&import, import_pixels, value);
    text->error = import.error;
    return status;
}

static FxStatus form_pictures(FxImport *import, const FxTextInk *ink, const FxValue **value) {
    FxExpander *expander = import->expander;
    const FxValue **pictures = FX_NEW(expander->arena, const FxValue *, ink->pictures.count);
    for (uint32_t i = 0; i < ink->pictures.count; i++) {
        const FxGlyphPicture *picture = ink->pictures.items[i];
        const FxValue *fields[3];
        FX_TRY(import_raster(import, &picture->raster, &fields[0]));
        fields[1] = pair_of(import, picture->box.low);
        fields[2] = pair_of(import, picture->box.high);
        pictures[i] =
            fx_plain_record(expander, (const char *[]){"image", "low", "high", NULL}, fields);
    }
    *value = fx_value_list(expander->arena, pictures, ink->pictures.count);
    return FX_OK;
}

static const FxValue *form_layout(const FxImport *import, const FxTextLayout *layout,
                                  const FxLayoutInk *ink, uint32_t picture_count) {
    FxExpander *expander = import->expander;
    const FxValue **places = FX_NEW(expander->arena, const FxValue *, picture_count);
    for (uint32_t i = 0; i < picture_count; i++) {
        const FxValue *fields[2];
        fields[0] = pair_of(import, ink->places[i].at);
        fields[1] = fx_import_float(import, ink->places[i].is_shown);
        places[i] = fx_plain_record(expander, (const char *[]){"at", "opacity", NULL}, fields);
    }
    const FxValue *fields[6];
    fields[0] = fx_import_float(import, layout->least_width);
    fields[1] = fx_value_scalar(expander->arena, FX_AS_INT, fx_import_size(import, ink->first));
    fields[2] = pair_of(import, layout->size);
    fields[3] = pair_of(import, ink->box.low);
    fields[4] = pair_of(import, ink->box.high);
    fields[5] = fx_value_list(expander->arena, places, picture_count);
    return fx_plain_record(
        expander, (const char *[]){"least_width", "first", "size", "low", "high", "places", NULL},
        fields);
}

static FxStatus form_lettering(TextImport *text, const FxFonts *fonts, const FxValue **value) {
    FxImport *import = &text->import;
    FxExpander *expander = import->expander;
    const uint32_t count = text->set.layouts.count;
    FxTextInk ink;
    FX_TRY(fx_text_ink(fonts, &text->set, &ink, &import->error));
    const FxValue *fields[4];
    const uint32_t *words =
        fx_arena_copy(expander->arena, ink.words.items, ink.words.count, sizeof *words);
    fields[0] = fx_import_array(import, "lettering", FX_AS_INT, words, ink.words.count);
    fields[1] = fx_import_float(import, text->set.align);
    FX_TRY(form_pictures(import, &ink, &fields[2]));
    const FxValue **layouts = FX_NEW(expander->arena, const FxValue *, count);
    for (uint32_t i = 0; i < count; i++)
        layouts[i] =
            form_layout(import, &text->set.layouts.items[i], &ink.layouts[i], ink.pictures.count);
    fields[3] = fx_value_list(expander->arena, layouts, count);
    *value = fx_plain_record(
        expander, (const char *[]){"words", "align", "pictures", "layouts", NULL}, fields);
    return FX_OK;
}

static FxStatus form_image(TextImport *text, const FxFonts *fonts, const FxValue **value) {
    FxRaster image;
    FX_TRY(fx_text_image(fonts, &text->set, &image, &text->import.error));
    image.pixels = fx_arena_copy(text->import.expander->arena, image.pixels,
                                 (size_t)image.width * image.height, 4);
    return import_raster(&text->import, &image, value);
}

static FxStatus set_in_fonts(TextImport *text, FxFonts *fonts, const FxValue **value) {
    const FxExpander *expander = text->import.expander;
    for (uint32_t i = 0; i < text->named.numbers.count; i++)
        FX_PUSH(fonts->arena, fonts->list, expander->fonts.items[text->named.numbers.items[i]]);
    FX_TRY(fx_text_set(fonts, text->words, text->style, &text->set, &text->import.error));
    return text->former(text, fonts, value);
}

/* Gives a list: the former's value, and the fallbacks, which each use of the text must report. */
static FxStatus set_text(FxImport *import, const FxValue **value) {
    TextImport *text = (TextImport *)import;
    FxExpander *expander = import->expander;
    FxArena scratch = {.exhausted = expander->arena->exhausted};
    FxFonts fonts = {.arena = &scratch, .installed = expander->installed_fonts};
    const FxValue **both = FX_NEW(expander->arena, const FxValue *, 2);
    const FxStatus status = set_in_fonts(text, &fonts, &both[0]);
    both[1] = fx_describe_fallbacks(expander, &text->named, &fonts);
    expander->installed_fonts = fonts.installed;
    fx_arena_free(&scratch);
    if (status == FX_OK)
        *value = fx_value_list(expander->arena, both, 2);
    return status;
}

/* A width that a param reaches is left free to change. */
static void read_width(FxExpander *expander, const FxValue *width, FxTextStyle *style) {
    if (width->kind == FX_VALUE_NONE)
        return;
    const FxRef ref = width->number.parts[0];
    FxScalar known;
    style->wrapping = FX_WRAP_TO_ANY;
    if (!fx_node(expander->graph, ref)->has_param && fx_bake(expander, ref, &known)) {
        style->wrapping = FX_WRAP_TO_WIDTH;
        style->width = fx_scalar_number(known, FX_AS_FLOAT);
    }
}

static const FxValue *import_text(FxExpander *expander, const FxBuiltinCall *call, Former *former) {
    const FxValue *const *arguments = call->arguments;
    const FxSpan origin = arguments[0]->text.origin;
    TextImport text = {.words = arguments[0]->text.name->text,
                       .style = {.align = fx_import_number(expander, arguments[2]),
                                 .line_height = fx_import_number(expander, arguments[3]),
                                 .tracking = fx_import_number(expander, arguments[4])},
                       .former = former};
    read_width(expander, arguments[5], &text.style);
    if (!fx_read_fonts(expander, call->span, arguments[1], &text.named))
        return &fx_poison;
    FxText request = fx_text(expander->arena);
    fx_text_print(&request, "%s %d %a", call->name, text.style.wrapping, text.style.width);
    for (uint32_t i = 0; i < text.named.numbers.count; i++)
        fx_text_print(&request, " %u", text.named.numbers.items[i]);
    text.import =
        (FxImport){.expander = expander,
                   .name = text.named.name,
                   .content = {request.data, request.size},
                   .text = text.words,
                   .numbers = {text.style.align, text.style.line_height, text.style.tracking}};
    const FxValue *both;
    const FxStatus status = fx_import_once(&text.import, set_text, &both);
    if (status == FX_OK) {
        fx_report_fallbacks(expander, origin, both->group.items[1]);
        return both->group.items[0];
    }
    FxDiagnostics *diagnostics = &expander->loader->diagnostics;
    fx_report(diagnostics, origin, "cannot set this text: %s", text.import.error.message);
    if (text.set.lacks_glyph)
        fx_report_help(diagnostics,
                       "install a font that has it, or name one with `font: [%s, \"file.ttf\"]`",
                       text.named.spelling);
    expander->has_machine_fault |= status == FX_MACHINE;
    return &fx_poison;
}

static const FxValue *read_lettering(FxExpander *expander, const FxBuiltinCall *call) {
    return import_text(expander, call, form_lettering);
}

static const FxValue *read_text_image(FxExpander *expander, const FxBuiltinCall *call) {
    return import_text(expander, call, form_image);
}

const FxBuiltin fx_text_builtins[] = {
    {"read_lettering", read_lettering},
    {"read_text_image", read_text_image},
    {0},
};
