/* Where clusters start and lines may break, by Unicode's rules as Pango has them. */
#include "base/utf8.h"
#include "compiler/assets/text/analysis.h"

#include <pango/pango.h>

#define PANGO_CALLS(X)     \
    X(g_unichar_iswide)    \
    X(g_unichar_type)      \
    X(pango_get_log_attrs) \
    X(pango_language_from_string)

typedef struct {
    PANGO_CALLS(FX_SYMBOL_POINTER)
} Pango;

const char *fx_text_analysis_text(const FxTextAnalysis *analysis, FxRange range) {
    FxText text = fx_text(analysis->fonts->arena);
    for (uint32_t i = range.first; i < range.end; i++) {
        char bytes[4];
        fx_text_append(&text, bytes, fx_utf8_encode(analysis->characters.items[i], bytes));
    }
    return text.data;
}

uint32_t fx_cluster_end(const FxTextAnalysis *analysis, uint32_t first) {
    while (!analysis->traits[++first].starts_cluster) {
    }
    return first;
}

/* Unicode makes wide every symbol that is an emoji by default, but for the letters of flags. */
static bool is_emoji(const Pango *pango, uint32_t character) {
    const GUnicodeType type = pango->g_unichar_type(character);
    const bool is_symbol = type == G_UNICODE_OTHER_SYMBOL || type == G_UNICODE_MODIFIER_SYMBOL ||
                           type == G_UNICODE_MATH_SYMBOL || type == G_UNICODE_UNASSIGNED;
    const bool is_east_asian = character >= 0x2e80 && character < 0x1f000;
    return (character >= 0x1f1e6 && character <= 0x1f1ff) ||
           (is_symbol && !is_east_asian && pango->g_unichar_iswide(character));
}

FxStatus fx_find_boundaries(FxTextAnalysis *analysis, FxError *error) {
    static const char *const files[] = {"libpango-1.0.so.0"};
#define X(name) {#name, offsetof(Pango, name)},
    static const FxLibrarySymbol symbols[] = {PANGO_CALLS(X)};
#undef X
    Pango pango;
    FX_TRY(fx_library_load("text that wraps or mixes fonts needs Pango", files, FX_COUNT_OF(files),
                           symbols, FX_COUNT_OF(symbols), &pango, error));
    const uint32_t count = analysis->characters.count;
    PangoLogAttr *found = FX_NEW(analysis->fonts->arena, PangoLogAttr, count + 1);
    pango.pango_get_log_attrs(fx_text_analysis_text(analysis, (FxRange){0, count}), -1, -1,
                              pango.pango_language_from_string("und"), found, (int)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        FxTraits *traits = &analysis->traits[i];
        const uint32_t character = analysis->characters.items[i];
        traits->starts_cluster = found[i].is_cursor_position || character == '\n';
        traits->may_start_line = found[i].is_line_break;
        traits->is_white = found[i].is_white;
        traits->is_emoji = is_emoji(&pango, character);
    }
    analysis->traits[count].starts_cluster = true;
    return FX_OK;
}
