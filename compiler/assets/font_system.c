/* The fonts that are installed, in fontconfig's order of preference. */
#include "compiler/assets/font_parts.h"

#include <fontconfig/fontconfig.h>

#define FONTCONFIG_CALLS(X)     \
    X(FcCharSetHasChar)         \
    X(FcConfigDestroy)          \
    X(FcConfigSubstitute)       \
    X(FcFontSetDestroy)         \
    X(FcFontSort)               \
    X(FcInitLoadConfigAndFonts) \
    X(FcPatternBuild)           \
    X(FcPatternDel)             \
    X(FcPatternDestroy)         \
    X(FcPatternGetCharSet)      \
    X(FcPatternGetInteger)      \
    X(FcPatternGetString)       \
    X(FcWeightFromOpenType)

struct FxInstalledFonts {
    FONTCONFIG_CALLS(FX_SYMBOL_POINTER)
    FxArena *arena;
    FcConfig *config;
    FcFontSet *sorted;
};

static float style_of(const FxFont *font, hb_style_tag_t tag) {
    return font->calls.hb_style_get_value(font->shaper, tag);
}

/* A pattern whose language is undetermined is not given the locale's. */
static FcPattern *pattern_like(const FxInstalledFonts *installed, const FxFont *model) {
    const bool leans =
        style_of(model, HB_STYLE_TAG_ITALIC) != 0 || style_of(model, HB_STYLE_TAG_SLANT_ANGLE) != 0;
    const int weight = installed->FcWeightFromOpenType((int)style_of(model, HB_STYLE_TAG_WEIGHT));
    FcPattern *pattern = installed->FcPatternBuild(
        NULL, FC_FAMILY, FcTypeString, "sans-serif", FC_LANG, FcTypeString, "und", FC_WEIGHT,
        FcTypeInteger, weight, FC_SLANT, FcTypeInteger, leans ? FC_SLANT_ITALIC : FC_SLANT_ROMAN,
        FC_WIDTH, FcTypeInteger, FC_WIDTH_NORMAL, FC_VARIABLE, FcTypeBool, FcFalse, NULL);
    if (pattern) {
        installed->FcConfigSubstitute(installed->config, pattern, FcMatchPattern);
        installed->FcPatternDel(pattern, FC_LANG);
    }
    return pattern;
}

FxStatus fx_installed_open(const FxFont *model, FxInstalledFonts **installed, FxError *error) {
    static const char *const files[] = {"libfontconfig.so.1"};
#define X(name) {#name, offsetof(FxInstalledFonts, name)},
    static const FxLibrarySymbol symbols[] = {FONTCONFIG_CALLS(X)};
#undef X
    FxInstalledFonts *made = *installed = FX_NEW(model->arena, FxInstalledFonts, 1);
    made->arena = model->arena;
    FX_TRY(fx_library_load("its font lacks a character, and finding another needs fontconfig",
                           files, FX_COUNT_OF(files), symbols, FX_COUNT_OF(symbols), made, error));
    made->config = made->FcInitLoadConfigAndFonts();
    FcPattern *pattern = made->config ? pattern_like(made, model) : NULL;
    if (!pattern)
        return FX_FAIL(error, FX_MACHINE, "fontconfig cannot list the installed fonts");
    made->sorted = made->FcFontSort(made->config, pattern, FcFalse, NULL, &(FcResult){0});
    made->FcPatternDestroy(pattern);
    return FX_OK;
}

void fx_installed_close(FxInstalledFonts *installed) {
    if (installed && installed->sorted)
        installed->FcFontSetDestroy(installed->sorted);
    if (installed && installed->config)
        installed->FcConfigDestroy(installed->config);
}

/* Above its low 16 bits, an index counts the named instances of a variable font from 1. */
static bool open_font(FxArena *arena, const FcChar8 *path, uint32_t index, FxFallback *found) {
    FxError ignored;
    *found = (FxFallback){
        .request = {.path = fx_format(arena, "%s", (const char *)path), .face = index & 0xffff}};
    FxStatus status = fx_font_open(arena, &found->request, &found->font, &ignored);
    FxFont *font = found->font;
    if (status == FX_OK && index >> 16) {
        font->request.style = found->request.style = fx_font_style_name(font, (index >> 16) - 1);
        status = fx_font_vary(font, &ignored);
    }
    if (status != FX_OK) {
        fx_font_close(font);
        return false;
    }
    found->name = fx_font_name(font, font->tables, HB_OT_NAME_ID_FULL_NAME);
    found->is_in_collection = font->face->num_faces > 1;
    return true;
}

/* A font that cannot be read is passed over: it is no fault of the scene's. */
bool fx_installed_next(FxInstalledFonts *installed, uint32_t character, uint32_t *next,
                       FxFallback *found) {
    while (installed->sorted && (int)*next < installed->sorted->nfont) {
        const FcPattern *font = installed->sorted->fonts[(*next)++];
        FcCharSet *characters;
        FcChar8 *path;
        int index;
        if (installed->FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
            installed->FcCharSetHasChar(characters, character) &&
            installed->FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch &&
            installed->FcPatternGetInteger(font, FC_INDEX, 0, &index) == FcResultMatch &&
            open_font(installed->arena, path, (uint32_t)index, found))
            return true;
    }
    return false;
}
