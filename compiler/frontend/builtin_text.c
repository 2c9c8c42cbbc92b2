/* The built-in functions that set text. */
#include "compiler/assets/font.h"
#include "compiler/frontend/import.h"

typedef FxStatus Former(FxImport *import, FxFont *font, const FxSetText *set,
                        const FxValue **value);

static FxStatus set_in_font(FxImport *import, Former *former, const FxValue **value) {
    const FxTextStyle style = {import->numbers[0], import->numbers[1], import->numbers[2], false};
    FxFont *font;
    FxSetText set;
    FxStatus status = fx_font_open(import->expander->arena, import->content, &font, &import->error);
    if (status == FX_OK && former)
        status = fx_text_set(font, import->text, style, &set, &import->error);
    if (status == FX_OK && former)
        status = former(import, font, &set, value);
    fx_font_close(font);
    return status;
}

static FxStatus form_lettering(FxImport *import, FxFont *font, const FxSetText *set,
                               const FxValue **value) {
    FxWords words;
    FxInkBox ink;
    FX_TRY(fx_text_lettering(font, set, &words, &ink, &import->error));
    const FxValue *fields[4];
    fields[0] = fx_import_array(import, "lettering", FX_AS_INT, words.items, words.count);
    fields[1] = fx_import_pair(import, set->size[0], set->size[1]);
    fields[2] = fx_import_pair(import, ink.low[0], ink.low[1]);
    fields[3] = fx_import_pair(import, ink.high[0], ink.high[1]);
    *value = fx_plain_record(import->expander,
                             (const char *[]){"words", "size", "low", "high", NULL}, fields);
    return FX_OK;
}

static FxStatus form_image(FxImport *import, FxFont *font, const FxSetText *set,
                           const FxValue **value) {
    FxTexture image;
    FX_TRY(fx_text_image(font, set, &image, &import->error));
    *value = fx_import_image(import, &image);
    return FX_OK;
}

static FxStatus import_font(FxImport *import, const FxValue **value) {
    *value = &fx_none;
    return set_in_font(import, NULL, value);
}

static FxStatus import_lettering(FxImport *import, const FxValue **value) {
    return set_in_font(import, form_lettering, value);
}

static FxStatus import_text_image(FxImport *import, const FxValue **value) {
    return set_in_font(import, form_image, value);
}

/* A font is tried by itself first, so that its faults are shown where it is named. */
static bool find_font(FxImport *import, const FxValue *file) {
    if (file->kind == FX_VALUE_NONE) {
        import->name = "default font";
        import->content = fx_default_font();
        return true;
    }
    if (!fx_import_find(import, file))
        return false;
    const FxValue *nothing;
    const FxStatus status = fx_import_once(import, import_font, &nothing);
    if (status != FX_OK)
        fx_import_refuse(import, file, status);
    return status == FX_OK;
}

static const FxValue *import_text(FxExpander *expander, const FxBuiltinCall *call,
                                  FxImporter *importer) {
    const FxValue *text = call->arguments[0];
    FxImport import = {.expander = expander};
    if (!find_font(&import, call->arguments[1]))
        return &fx_poison;
    import.text = text->text.name->text;
    for (size_t i = 0; i < FX_COUNT_OF(import.numbers); i++)
        import.numbers[i] = fx_import_number(expander, call->arguments[2 + i]);
    const FxValue *value = &fx_poison;
    const FxStatus status = fx_import_once(&import, importer, &value);
    if (status == FX_OK)
        return value;
    FxDiagnostics *diagnostics = &expander->loader->diagnostics;
    fx_report(diagnostics, text->text.origin, "cannot set this text: %s", import.error.message);
    if (status == FX_BAD_INPUT && !import.path)
        fx_report_help(diagnostics, "the default font has Latin, Greek and Cyrillic letters; name "
                                    "another with `font: \"file.ttf\"`");
    expander->has_machine_fault |= status == FX_MACHINE;
    return &fx_poison;
}

static const FxValue *read_lettering(FxExpander *expander, const FxBuiltinCall *call) {
    return import_text(expander, call, import_lettering);
}

static const FxValue *read_text_image(FxExpander *expander, const FxBuiltinCall *call) {
    return import_text(expander, call, import_text_image);
}

const FxBuiltin fx_text_builtins[] = {
    {"read_lettering", read_lettering},
    {"read_text_image", read_text_image},
    {0},
};
