/* Setting text: paragraphs are broken into lines, each as full as it can be, and those are placed.
 */
#include "base/utf8.h"
#include "compiler/assets/text/analysis.h"
#include "compiler/limits.h"

#include <math.h>
#include <string.h>

enum {
    SOFT_HYPHEN = 0xad,
    LINE_SEPARATOR = 0x2028,
    PARAGRAPH_SEPARATOR = 0x2029,
    TAB_SPACES = 4,
    MAX_WIDTH = (FX_MAX_TEXT_EMS - 1) * FX_EM,
    /* A glyph with colours costs the host as much, in each layout, as so many cost the pack. */
    PICTURE_COST = 32,
    FEWEST_LAYOUTS = 8,
};

typedef struct {
    uint32_t first_glyph;
    int64_t width;
} Line;

typedef struct {
    FxTextLayout layout;
    FX_LIST(Line) lines;
} Draft;

static void read_characters(FxTextAnalysis *analysis, const char *text) {
    FxArena *arena = analysis->fonts->arena;
    FxWords *characters = &analysis->characters;
    uint32_t first = 0;
    while (*text) {
        uint32_t character = 0;
        text += fx_utf8_decode(text, &character);
        if (character == '\n' || character == LINE_SEPARATOR || character == PARAGRAPH_SEPARATOR) {
            FX_PUSH(arena, analysis->paragraphs, (FxRange){first, characters->count});
            first = characters->count + 1;
            character = '\n';
        }
        for (int i = 0; i < (character == '\t' ? TAB_SPACES : 1); i++)
            FX_PUSH(arena, *characters, character == '\t' ? ' ' : character);
    }
    FX_PUSH(arena, analysis->paragraphs, (FxRange){first, characters->count});
    analysis->traits = FX_NEW(arena, FxTraits, characters->count + 1);
}

typedef struct {
    uint32_t end;
    uint32_t ink_end; /* before the spaces that hang past the line's end */
    int64_t width;    /* the least in which it would be chosen */
} Break;

/* The last break, up to `limit`, before which the text fits. Where there is none a word is cut, but
 * a line has at least one cluster. */
static Break find_break(const FxTextAnalysis *analysis, FxRange rest, uint32_t limit,
                        int64_t room) {
    Break at = {rest.first, rest.first, 0};
    Break between_words = at;
    int64_t advance = -llround(analysis->style.tracking * FX_EM);
    while (at.end < rest.end) {
        Break next = {fx_cluster_end(analysis, at.end), at.ink_end, at.width};
        for (uint32_t i = at.end; i < next.end; i++)
            advance += analysis->traits[i].advance;
        if (!analysis->traits[at.end].is_white || next.end > at.end + 1) {
            const bool is_first = at.ink_end == rest.first;
            if (!is_first && (advance > room || next.end > limit))
                break;
            next.ink_end = next.end;
            next.width = is_first || advance < at.width ? at.width : advance;
        }
        at = next;
        if (at.ink_end > rest.first &&
            (at.end == rest.end || analysis->traits[at.end].may_start_line))
            between_words = at;
    }
    return between_words.end > rest.first ? between_words : at;
}

/* A soft hyphen shows where the line breaks at it. */
static FxStatus shape_broken_line(FxTextAnalysis *analysis, FxRange rest, Break at, Draft *draft,
                                  int64_t *width, FxError *error) {
    uint32_t *last = &analysis->characters.items[at.end - 1];
    const uint32_t written = *last;
    if (written == SOFT_HYPHEN && at.end < rest.end &&
        fx_font_has(analysis->fonts->list.items[analysis->traits[at.end - 1].font], '-'))
        *last = '-';
    const FxStatus status = fx_shape_line(analysis, (FxRange){rest.first, at.ink_end},
                                          &draft->layout.glyphs, width, error);
    *last = written;
    return status;
}

/* By itself a line may be wider than it was in its paragraph, and then it breaks earlier. */
static FxStatus add_wrapped_line(FxTextAnalysis *analysis, FxRange *rest, int64_t room,
                                 Draft *draft, Line *line, FxError *error) {
    Break at = find_break(analysis, *rest, rest->end, room);
    for (;;) {
        draft->layout.glyphs.count = line->first_glyph;
        FX_TRY(shape_broken_line(analysis, *rest, at, draft, &line->width, error));
        if (!at.width || line->width <= room)
            break;
        at = find_break(analysis, *rest, at.ink_end - 1, room);
    }
    const int64_t least = at.width && line->width > at.width ? line->width : at.width;
    if (least > draft->layout.least_width)
        draft->layout.least_width = (int32_t)least;
    rest->first = at.end;
    return FX_OK;
}

static FxStatus break_lines(FxTextAnalysis *analysis, int64_t room, Draft *draft, FxError *error) {
    *draft = (Draft){0};
    for (uint32_t i = 0; i < analysis->paragraphs.count; i++) {
        FxRange rest = analysis->paragraphs.items[i];
        const bool wraps = analysis->style.wrapping != FX_NO_WRAP && rest.first < rest.end;
        do {
            Line line = {.first_glyph = draft->layout.glyphs.count};
            FX_TRY(wraps
                       ? add_wrapped_line(analysis, &rest, room, draft, &line, error)
                       : fx_shape_line(analysis, rest, &draft->layout.glyphs, &line.width, error));
            FX_PUSH(analysis->fonts->arena, draft->lines, line);
        } while (wraps && rest.first < rest.end);
    }
    return FX_OK;
}

static FxTextLayout place_lines(const FxTextAnalysis *analysis, const Draft *draft) {
    const FxTextStyle style = analysis->style;
    const Line *lines = draft->lines.items;
    const uint32_t count = draft->lines.count;
    FxTextLayout layout = draft->layout;
    layout.size[1] = (int32_t)lround(count * style.line_height * FX_EM);
    for (uint32_t row = 0; row < count; row++)
        if (lines[row].width > layout.size[0])
            layout.size[0] = (int32_t)lines[row].width;
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t end = row + 1 < count ? lines[row + 1].first_glyph : layout.glyphs.count;
        const long indent = lround((double)(layout.size[0] - lines[row].width) * style.align);
        const long baseline = lround((row + 0.5) * style.line_height * FX_EM) +
                              fx_font_baseline(analysis->fonts->list.items[0]);
        for (uint32_t i = lines[row].first_glyph; i < end; i++) {
            layout.glyphs.items[i].at[0] += (int32_t)indent;
            layout.glyphs.items[i].at[1] += (int32_t)baseline;
        }
    }
    return layout;
}

/* Adds up to `most` layouts, each for at most `step` of the room that the one before needs. */
static FxStatus add_layouts(FxTextAnalysis *analysis, int64_t room, double step, uint32_t most,
                            FxSetText *set, FxError *error) {
    while (set->layouts.count < most) {
        Draft draft;
        FX_TRY(break_lines(analysis, room, &draft, error));
        if (draft.lines.count * analysis->style.line_height > FX_MAX_TEXT_EMS)
            return set->layouts.count
                       ? FX_OK
                       : FX_FAIL(error, FX_BAD_INPUT, "it is over %d ems high", FX_MAX_TEXT_EMS);
        FX_PUSH(analysis->fonts->arena, set->layouts, place_lines(analysis, &draft));
        if (draft.layout.least_width <= FX_EM)
            break;
        room = (int64_t)((draft.layout.least_width - 1) * step);
    }
    return FX_OK;
}

static uint32_t most_layouts(const FxTextAnalysis *analysis, const FxTextLayout *layout) {
    double cost = 1;
    for (uint32_t i = 0; i < layout->glyphs.count; i++) {
        const FxPlacedGlyph placed = layout->glyphs.items[i];
        const FxFont *font = analysis->fonts->list.items[placed.font];
        cost += fx_glyph_form(font, placed.glyph) == FX_GLYPH_OUTLINE ? 1 : PICTURE_COST;
    }
    return (uint32_t)fmin(fmax(FX_MAX_LAYOUT_GLYPHS / cost, FEWEST_LAYOUTS), FX_MAX_TEXT_LAYOUTS);
}

/* Every way to break the lines, down to a width of an em. If there are too many, their widths are
 * spread over that range in even ratios, so a line may end early but never runs over. */
static FxStatus add_narrower_layouts(FxTextAnalysis *analysis, FxSetText *set, FxError *error) {
    const int32_t widest = set->layouts.items[0].least_width;
    const uint32_t most = most_layouts(analysis, &set->layouts.items[0]);
    if (widest <= FX_EM)
        return FX_OK;
    FX_TRY(add_layouts(analysis, widest - 1, 1, most + 1, set, error));
    if (set->layouts.count <= most)
        return FX_OK;
    set->layouts.count = 1;
    return add_layouts(analysis, widest - 1, pow((double)FX_EM / widest, 1.0 / (most - 2)), most,
                       set, error);
}

static FxStatus set_text_analysis(FxTextAnalysis *analysis, FxSetText *set, FxError *error) {
    FxTextStyle *style = &analysis->style;
    FX_TRY(fx_itemize(analysis, error));
    if (style->align < 0)
        style->align = analysis->starts_on_right;
    set->align = style->align;
    const bool needs_one_font = fx_needs_one_font(analysis);
    if (!needs_one_font || style->wrapping != FX_NO_WRAP)
        FX_TRY(fx_find_boundaries(analysis, error));
    if (!needs_one_font)
        FX_TRY(fx_choose_fonts(analysis, error));
    for (uint32_t i = 0; style->wrapping != FX_NO_WRAP && i < analysis->paragraphs.count; i++)
        FX_TRY(fx_measure_paragraph(analysis, analysis->paragraphs.items[i], error));
    const bool is_given = style->wrapping == FX_WRAP_TO_WIDTH && style->width < MAX_WIDTH;
    FX_TRY(add_layouts(analysis, is_given ? (int64_t)fmax(style->width, 0) : MAX_WIDTH, 1, 1, set,
                       error));
    return style->wrapping == FX_WRAP_TO_ANY ? add_narrower_layouts(analysis, set, error) : FX_OK;
}

FxStatus fx_text_set(FxFonts *fonts, const char *text, FxTextStyle style, FxSetText *set,
                     FxError *error) {
    *set = (FxSetText){0};
    if (!fx_utf8_is_valid(text, strlen(text)))
        return FX_FAIL(error, FX_BAD_INPUT, "it is not UTF-8");
    FxTextAnalysis analysis = {.fonts = fonts, .style = style};
    read_characters(&analysis, text);
    const FxStatus status = set_text_analysis(&analysis, set, error);
    set->lacks_glyph = analysis.lacks_glyph;
    return status;
}
