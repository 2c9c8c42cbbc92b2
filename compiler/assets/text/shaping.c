/* Shaping: a line is cut into runs of one script, direction and font, which are shaped apart. */
#include "compiler/assets/text/analysis.h"
#include "compiler/limits.h"

#include <math.h>
#include <stdlib.h>

static bool is_shared(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED;
}

/* Spaces, digits, punctuation and accents join the run that they are in. */
static void find_scripts(FxTextAnalysis *analysis, FxRange paragraph) {
    const FxFont *font = analysis->fonts->list.items[0];
    FxTraits *traits = analysis->traits;
    for (uint32_t first = paragraph.first, end = first; first < paragraph.end; first = end) {
        hb_script_t script = HB_SCRIPT_COMMON;
        for (; end < paragraph.end && traits[end].level == traits[first].level; end++) {
            const hb_script_t own = font->calls.hb_unicode_script(
                font->calls.hb_unicode_funcs_get_default(), analysis->characters.items[end]);
            if (is_shared(script))
                script = own;
            else if (!is_shared(own) && own != script)
                break;
        }
        for (uint32_t i = first; i < end; i++)
            traits[i].script = script;
    }
}

FxStatus fx_itemize(FxTextAnalysis *analysis, FxError *error) {
    const FxFont *font = analysis->fonts->list.items[0];
    const uint32_t most = analysis->characters.count;
    FriBidiCharType *types = FX_NEW(analysis->fonts->arena, FriBidiCharType, most);
    FriBidiBracketType *brackets = FX_NEW(analysis->fonts->arena, FriBidiBracketType, most);
    FriBidiLevel *levels = FX_NEW(analysis->fonts->arena, FriBidiLevel, most);
    bool has_direction = false;
    for (uint32_t i = 0; i < analysis->paragraphs.count; i++) {
        const FxRange paragraph = analysis->paragraphs.items[i];
        const int count = (int)(paragraph.end - paragraph.first);
        if (!count)
            continue;
        const uint32_t *characters = analysis->characters.items + paragraph.first;
        FriBidiParType direction = FRIBIDI_PAR_ON;
        font->calls.fribidi_get_bidi_types(characters, count, types);
        font->calls.fribidi_get_bracket_types(characters, count, types, brackets);
        if (!font->calls.fribidi_get_par_embedding_levels_ex(types, brackets, count, &direction,
                                                             levels))
            return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
        for (int k = 0; k < count; k++) {
            analysis->traits[paragraph.first + (uint32_t)k].level = levels[k];
            if (!has_direction && FRIBIDI_IS_LETTER(types[k])) {
                has_direction = true;
                analysis->starts_on_right = direction == FRIBIDI_PAR_RTL;
            }
        }
        find_scripts(analysis, paragraph);
    }
    return FX_OK;
}

static int64_t tracking_of(const FxTextAnalysis *analysis) {
    return llround(analysis->style.tracking * FX_EM);
}

/* Tracked letters are not joined into ligatures, which would stay tight. The ligatures of emoji are
 * what they mean, and are of no script. */
FxStatus fx_shape_run(const FxTextAnalysis *analysis, FxFont *font, FxRange run, FxError *error) {
    static const hb_feature_t no_ligatures[] = {
        {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'l', 'i', 'g'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
    };
    const FxTraits *traits = &analysis->traits[run.first];
    const bool is_plain = !font->is_emoji && (analysis->style.is_plain || tracking_of(analysis));
    hb_buffer_t *buffer = font->buffer;
    font->calls.hb_buffer_clear_contents(buffer);
    font->calls.hb_buffer_add_utf32(buffer, analysis->characters.items,
                                    (int)analysis->characters.count, run.first,
                                    (int)(run.end - run.first));
    font->calls.hb_buffer_set_direction(buffer,
                                        traits->level & 1 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    font->calls.hb_buffer_set_script(buffer, font->is_emoji ? HB_SCRIPT_COMMON : traits->script);
    font->calls.hb_shape(font->shaper, buffer, no_ligatures,
                         is_plain ? FX_COUNT_OF(no_ligatures) : 0);
    if (!font->calls.hb_buffer_allocation_successful(buffer))
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    return FX_OK;
}

typedef FX_LIST(FxRange) Runs;

static void reverse(FxRange *runs, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const FxRange run = runs[i];
        runs[i] = runs[count - 1 - i];
        runs[count - 1 - i] = run;
    }
}

/* From left to right: at each level, from the deepest, every stretch that is as deep is reversed.
 */
static Runs runs_of(const FxTextAnalysis *analysis, FxRange line) {
    const FxTraits *traits = analysis->traits;
    Runs runs = {0};
    FriBidiLevel deepest = 0;
    for (uint32_t i = line.first; i < line.end; i++) {
        if (i == line.first || traits[i].level != traits[i - 1].level ||
            traits[i].script != traits[i - 1].script || traits[i].font != traits[i - 1].font)
            FX_PUSH(analysis->fonts->arena, runs, (FxRange){i, i});
        runs.items[runs.count - 1].end++;
        if (traits[i].level > deepest)
            deepest = traits[i].level;
    }
    for (FriBidiLevel level = deepest; level > 0; level--)
        for (uint32_t first = 0, end = 0; first < runs.count; first = ++end) {
            while (end < runs.count && traits[runs.items[end].first].level >= level)
                end++;
            reverse(runs.items + first, end - first);
        }
    return runs;
}

/* These last until their font shapes again. */
typedef struct {
    unsigned count;
    const hb_glyph_info_t *glyphs;
    const hb_glyph_position_t *places;
} Shaped;

static FxStatus shape(FxTextAnalysis *analysis, FxRange run, Shaped *shaped, FxError *error) {
    FxFont *font = analysis->fonts->list.items[analysis->traits[run.first].font];
    FX_TRY(fx_shape_run(analysis, font, run, error));
    shaped->glyphs = font->calls.hb_buffer_get_glyph_infos(font->buffer, &shaped->count);
    shaped->places = font->calls.hb_buffer_get_glyph_positions(font->buffer, NULL);
    for (unsigned i = 0; i < shaped->count; i++) {
        const uint32_t at = shaped->glyphs[i].cluster;
        if (!shaped->glyphs[i].codepoint)
            return fx_refuse_missing(analysis, (FxRange){at, at + 1}, error);
    }
    return FX_OK;
}

FxStatus fx_measure_paragraph(FxTextAnalysis *analysis, FxRange paragraph, FxError *error) {
    const Runs runs = runs_of(analysis, paragraph);
    for (uint32_t run = 0; run < runs.count; run++) {
        Shaped shaped;
        FX_TRY(shape(analysis, runs.items[run], &shaped, error));
        for (unsigned i = 0; i < shaped.count; i++)
            if (shaped.places[i].x_advance)
                analysis->traits[shaped.glyphs[i].cluster].advance +=
                    shaped.places[i].x_advance + tracking_of(analysis);
    }
    return FX_OK;
}

FxStatus fx_shape_line(FxTextAnalysis *analysis, FxRange line, FxPlacedGlyphs *glyphs,
                       int64_t *width, FxError *error) {
    const Runs runs = runs_of(analysis, line);
    const uint32_t first_glyph = glyphs->count;
    *width = 0;
    for (uint32_t run = 0; run < runs.count; run++) {
        Shaped shaped;
        FX_TRY(shape(analysis, runs.items[run], &shaped, error));
        for (unsigned i = 0; i < shaped.count; i++) {
            const hb_glyph_position_t *place = &shaped.places[i];
            if (place->x_advance && glyphs->count > first_glyph)
                *width += tracking_of(analysis);
            if (llabs(*width) > (int64_t)FX_MAX_TEXT_EMS * FX_EM)
                return FX_FAIL(error, FX_BAD_INPUT, "a line is over %d ems long", FX_MAX_TEXT_EMS);
            const FxPlacedGlyph placed = {analysis->traits[runs.items[run].first].font,
                                          shaped.glyphs[i].codepoint,
                                          {(int32_t)(*width + place->x_offset), -place->y_offset}};
            FX_PUSH(analysis->fonts->arena, *glyphs, placed);
            *width += place->x_advance;
        }
    }
    return FX_OK;
}
