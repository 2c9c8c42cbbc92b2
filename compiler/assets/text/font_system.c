/* The fonts that are installed, in fontconfig's order of preference. */
#include "compiler/assets/text/font_parts.h"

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

/* Its font is null if it cannot be read. */
typedef struct {
    const FcPattern *pattern;
    FxFallback fallback;
} Opened;

struct FxInstalledFonts {
    FxCleanup cleanup;
    FONTCONFIG_CALLS(FX_SYMBOL_POINTER)
    FxArena *arena;
    FcConfig *config;
    const FxFont *model;
    FcFontSet *sorted; /* by likeness to that */
    FX_LIST(Opened) opened;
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

static void close_installed(FxCleanup *cleanup) {
    FxInstalledFonts *installed = (FxInstalledFonts *)cleanup;
    if (installed->sorted)
        installed->FcFontSetDestroy(installed->sorted);
    installed->FcConfigDestroy(installed->config);
}

static FxStatus open_installed(FxArena *arena, FxInstalledFonts **installed, FxError *error) {
    static const char *const files[] = {"libfontconfig.so.1"};
#define X(name) {#name, offsetof(FxInstalledFonts, name)},
    static const FxLibrarySymbol symbols[] = {FONTCONFIG_CALLS(X)};
#undef X
    FxInstalledFonts *made = FX_NEW(arena, FxInstalledFonts, 1);
    made->arena = arena;
    FX_TRY(fx_library_load("its font lacks a character, and finding another needs fontconfig",
                           files, FX_COUNT_OF(files), symbols, FX_COUNT_OF(symbols), made, error));
    made->config = made->FcInitLoadConfigAndFonts();
    if (!made->config)
        return FX_FAIL(error, FX_MACHINE, "fontconfig cannot list the installed fonts");
    fx_arena_defer(arena, &made->cleanup, close_installed);
    *installed = made;
    return FX_OK;
}

FxStatus fx_installed_sort(FxFonts *fonts, FxError *error) {
    const FxFont *model = fonts->list.items[0];
    if (!fonts->installed)
        FX_TRY(open_installed(model->arena, &fonts->installed, error));
    FxInstalledFonts *installed = fonts->installed;
    if (installed->model == model)
        return FX_OK;
    FcPattern *pattern = pattern_like(installed, model);
    if (!pattern)
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    if (installed->sorted)
        installed->FcFontSetDestroy(installed->sorted);
    installed->model = model;
    installed->sorted =
        installed->FcFontSort(installed->config, pattern, FcFalse, NULL, &(FcResult){0});
    installed->FcPatternDestroy(pattern);
    return FX_OK;
}

/* A font that cannot be read is passed over: it is no fault of the scene's. Above its low 16 bits,
 * an index counts the named instances of a variable font from 1. */
static FxFallback open_font(const FxInstalledFonts *installed, const FcPattern *pattern) {
    FcChar8 *path;
    int index;
    if (installed->FcPatternGetString(pattern, FC_FILE, 0, &path) != FcResultMatch ||
        installed->FcPatternGetInteger(pattern, FC_INDEX, 0, &index) != FcResultMatch)
        return (FxFallback){0};
    const FxFontRequest request = {.path = (const char *)path, .face = index & 0xffff};
    FxFont *font;
    FxError ignored;
    if (fx_font_open(installed->arena, &request, &font, &ignored) != FX_OK)
        return (FxFallback){0};
    if (index >> 16)
        font->request.style = fx_font_style_name(font, (uint32_t)(index >> 16) - 1);
    if (fx_font_vary(font, &ignored) != FX_OK)
        return (FxFallback){0};
    return (FxFallback){font, font->request,
                        fx_font_name(font, font->tables, HB_OT_NAME_ID_FULL_NAME),
                        .is_in_collection = font->face->num_faces > 1};
}

static FxFallback font_of(FxInstalledFonts *installed, const FcPattern *pattern) {
    for (uint32_t i = 0; i < installed->opened.count; i++)
        if (installed->opened.items[i].pattern == pattern)
            return installed->opened.items[i].fallback;
    const FxFallback fallback = open_font(installed, pattern);
    FX_PUSH(installed->arena, installed->opened, (Opened){pattern, fallback});
    return fallback;
}

bool fx_installed_next(FxInstalledFonts *installed, uint32_t character, uint32_t *next,
                       FxFallback *found) {
    while (installed->sorted && (int)*next < installed->sorted->nfont) {
        const FcPattern *pattern = installed->sorted->fonts[(*next)++];
        FcCharSet *characters;
        if (installed->FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) != FcResultMatch ||
            !installed->FcCharSetHasChar(characters, character))
            continue;
        *found = font_of(installed, pattern);
        if (found->font)
            return true;
    }
    return false;
}
