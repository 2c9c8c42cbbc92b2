/* Choosing a font for each cluster. Installed fonts are first added to the list, and then the list
 * alone decides: so a scene that names them, in that order, is drawn the same. */
#include "compiler/assets/text/analysis.h"

#include <string.h>

enum {
    TEXT_SELECTOR = 0xfe0e,
    EMOJI_SELECTOR = 0xfe0f,
};

typedef enum {
    LACKS,
    IS_UNREAD, /* it has the cluster in a form that is not read */
    HAS,
    SUITS, /* as text or as an emoji, whichever is wanted */
} Fit;

typedef struct {
    FxRange range;
    uint32_t selector; /* or 0 */
    bool is_emoji;
} Cluster;

typedef struct {
    uint32_t font;
    Fit fit;
} Choice;

static bool is_selector(uint32_t character) {
    return character == TEXT_SELECTOR || character == EMOJI_SELECTOR;
}

static bool is_control(uint32_t character) {
    return character < ' ' || (character >= 0x7f && character < 0xa0);
}

bool fx_needs_one_font(const FxTextAnalysis *analysis) {
    const FxFonts *fonts = analysis->fonts;
    for (uint32_t i = 0; i < analysis->characters.count; i++) {
        const uint32_t character = analysis->characters.items[i];
        if (character != '\n' &&
            (is_selector(character) || !fx_font_has(fonts->list.items[0], character)))
            return false;
    }
    return fonts->list.count == 1;
}

FxStatus fx_refuse_missing(FxTextAnalysis *analysis, FxRange range, FxError *error) {
    const uint32_t *characters = analysis->characters.items;
    if (is_control(characters[range.first]))
        return FX_FAIL(error, FX_BAD_INPUT, "it holds the control character U+%04X",
                       characters[range.first]);
    FxText codes = fx_text(analysis->fonts->arena);
    for (uint32_t i = range.first; i < range.end; i++)
        fx_text_print(&codes, "%sU+%04X", codes.size ? " " : "", characters[i]);
    analysis->lacks_glyph = true;
    return FX_FAIL(error, FX_BAD_INPUT, "no font has a glyph for '%s' (%s)",
                   fx_text_analysis_text(analysis, range), codes.data);
}

static Cluster cluster_at(const FxTextAnalysis *analysis, uint32_t first) {
    Cluster cluster = {.range = {first, fx_cluster_end(analysis, first)}};
    for (uint32_t i = first; i < cluster.range.end; i++) {
        if (is_selector(analysis->characters.items[i]))
            cluster.selector = analysis->characters.items[i];
        cluster.is_emoji |= analysis->traits[i].is_emoji;
    }
    if (cluster.selector)
        cluster.is_emoji = cluster.selector == EMOJI_SELECTOR;
    return cluster;
}

/* A font of emoji in one colour says that they are emoji by listing the selector. */
static bool suits(const FxTextAnalysis *analysis, const FxFont *font, Cluster cluster,
                  bool is_colored) {
    hb_codepoint_t glyph;
    if (!cluster.is_emoji)
        return cluster.selector ? !is_colored : !font->is_emoji;
    return is_colored ||
           (cluster.selector && font->calls.hb_font_get_variation_glyph(
                                    font->shaper, analysis->characters.items[cluster.range.first],
                                    EMOJI_SELECTOR, &glyph));
}

/* It is shaped, since a font may have a letter and its accent only as one, or only apart. */
static FxStatus find_fit(const FxTextAnalysis *analysis, FxFont *font, Cluster cluster, Fit *fit,
                         FxError *error) {
    FX_TRY(fx_shape_run(analysis, font, cluster.range, error));
    unsigned count;
    const hb_glyph_info_t *glyphs = font->calls.hb_buffer_get_glyph_infos(font->buffer, &count);
    bool lacks = false;
    bool is_unread = false;
    bool is_colored = false;
    for (unsigned i = 0; i < count; i++) {
        const FxGlyphForm form = fx_glyph_form(font, glyphs[i].codepoint);
        lacks |= !glyphs[i].codepoint;
        is_unread |= form == FX_GLYPH_PAINTED;
        is_colored |= form != FX_GLYPH_OUTLINE;
    }
    *fit = lacks                                        ? LACKS
           : is_unread                                  ? IS_UNREAD
           : suits(analysis, font, cluster, is_colored) ? SUITS
                                                        : HAS;
    return FX_OK;
}

/* The first font that fits best. */
static FxStatus choose(const FxTextAnalysis *analysis, Cluster cluster, Choice *best,
                       FxError *error) {
    *best = (Choice){0, LACKS};
    for (uint32_t i = 0; i < analysis->fonts->list.count && best->fit != SUITS; i++) {
        Fit fit;
        FX_TRY(find_fit(analysis, analysis->fonts->list.items[i], cluster, &fit, error));
        if (fit > best->fit)
            *best = (Choice){i, fit};
    }
    return FX_OK;
}

/* Adds the first installed font that fits at least so well, if there is one. */
static FxStatus add_installed(FxTextAnalysis *analysis, Cluster cluster, Fit least, bool *is_added,
                              FxError *error) {
    FxFonts *fonts = analysis->fonts;
    const uint32_t character = analysis->characters.items[cluster.range.first];
    FxFallback found;
    for (uint32_t next = 0; fx_installed_next(fonts->installed, character, &next, &found);) {
        Fit fit;
        FX_TRY(find_fit(analysis, found.font, cluster, &fit, error));
        if (fit >= least) {
            FX_PUSH(fonts->arena, fonts->list, found.font);
            FX_PUSH(fonts->arena, fonts->fallbacks, found);
            *is_added = true;
            return FX_OK;
        }
    }
    return FX_OK;
}

/* What one of the scene's own fonts has is drawn in it, unless a selector asks for another kind. */
static FxStatus gather_fonts(FxTextAnalysis *analysis, FxError *error) {
    const uint32_t given = analysis->fonts->list.count;
    for (uint32_t at = 0; at < analysis->characters.count; at = fx_cluster_end(analysis, at)) {
        const Cluster cluster = cluster_at(analysis, at);
        Choice best;
        FX_TRY(choose(analysis, cluster, &best, error));
        const bool is_settled = best.fit == SUITS || best.fit == IS_UNREAD ||
                                (best.fit == HAS && best.font < given && !cluster.selector);
        if (is_settled || is_control(analysis->characters.items[at]))
            continue;
        FX_TRY(fx_installed_sort(analysis->fonts, error));
        bool is_added = false;
        FX_TRY(add_installed(analysis, cluster, SUITS, &is_added, error));
        if (is_added || best.fit == HAS)
            continue;
        FX_TRY(add_installed(analysis, cluster, HAS, &is_added, error));
        if (!is_added)
            return fx_refuse_missing(analysis, cluster.range, error);
    }
    return FX_OK;
}

static void note_cluster(const FxTextAnalysis *analysis, FxFallback *fallback, FxRange range) {
    const char *text = fx_text_analysis_text(analysis, range);
    for (uint32_t i = 0; i < fallback->clusters.count; i++)
        if (strcmp(fallback->clusters.items[i], text) == 0)
            return;
    FX_PUSH(analysis->fonts->arena, fallback->clusters, text);
}

FxStatus fx_choose_fonts(FxTextAnalysis *analysis, FxError *error) {
    FxFonts *fonts = analysis->fonts;
    const uint32_t given = fonts->list.count;
    FX_TRY(gather_fonts(analysis, error));
    for (uint32_t at = 0; at < analysis->characters.count;) {
        const Cluster cluster = cluster_at(analysis, at);
        Choice best;
        FX_TRY(choose(analysis, cluster, &best, error));
        if (best.font >= given && analysis->characters.items[at] != '\n')
            note_cluster(analysis, &fonts->fallbacks.items[best.font - given], cluster.range);
        for (; at < cluster.range.end; at++)
            analysis->traits[at].font = best.font;
    }
    return FX_OK;
}
