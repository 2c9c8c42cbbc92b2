/* Setting text: each line is cut into runs of one script and direction, which are shaped apart. */
#include "base/utf8.h"
#include "compiler/assets/font_parts.h"
#include "compiler/limits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t first, count;
    FriBidiLevel level; /* odd if it runs from right to left */
    hb_script_t script;
} Run;

typedef struct {
    FxWords characters;
    FX_LIST(const char *) sources; /* where each character is in the text */
    FX_LIST(Run) runs;
    uint32_t first_glyph;
    int64_t width;
} Line;

typedef FX_LIST(Line) Lines;

static Lines split_lines(FxArena *arena, const char *text) {
    Lines lines = {0};
    FX_PUSH(arena, lines, (Line){0});
    while (*text) {
        Line *line = &lines.items[lines.count - 1];
        const char *source = text;
        uint32_t character = 0;
        text += fx_utf8_decode(text, &character);
        if (character == '\n') {
            FX_PUSH(arena, lines, (Line){0});
            continue;
        }
        for (int i = 0; i < (character == '\t' ? 4 : 1); i++) {
            FX_PUSH(arena, line->characters, character == '\t' ? ' ' : character);
            FX_PUSH(arena, line->sources, source);
        }
    }
    return lines;
}

static bool is_shared(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED;
}

/* Spaces, digits, punctuation and accents join the run that they are in. */
static FxStatus find_runs(FxFont *font, Line *line, FxError *error) {
    const uint32_t *characters = line->characters.items;
    const uint32_t count = line->characters.count;
    FriBidiCharType *types = FX_NEW(font->arena, FriBidiCharType, count);
    FriBidiBracketType *brackets = FX_NEW(font->arena, FriBidiBracketType, count);
    FriBidiLevel *levels = FX_NEW(font->arena, FriBidiLevel, count);
    FriBidiParType direction = FRIBIDI_PAR_ON;
    font->calls.fribidi_get_bidi_types(characters, (int)count, types);
    font->calls.fribidi_get_bracket_types(characters, (int)count, types, brackets);
    if (!font->calls.fribidi_get_par_embedding_levels_ex(types, brackets, (int)count, &direction,
                                                         levels))
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    for (uint32_t i = 0; i < count; i++) {
        const hb_script_t script = font->calls.hb_unicode_script(
            font->calls.hb_unicode_funcs_get_default(), characters[i]);
        Run *run = i ? &line->runs.items[line->runs.count - 1] : NULL;
        if (run && run->level == levels[i] && is_shared(run->script))
            run->script = script;
        if (run && run->level == levels[i] && (is_shared(script) || script == run->script))
            run->count++;
        else
            FX_PUSH(font->arena, line->runs, (Run){i, 1, levels[i], script});
    }
    return FX_OK;
}

static void reverse(Run *runs, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const Run run = runs[i];
        runs[i] = runs[count - 1 - i];
        runs[count - 1 - i] = run;
    }
}

/* From left to right: at each level, from the deepest, every stretch that is as deep is reversed.
 */
static void order_runs(Line *line) {
    Run *runs = line->runs.items;
    FriBidiLevel deepest = 0;
    for (uint32_t i = 0; i < line->runs.count; i++)
        if (runs[i].level > deepest)
            deepest = runs[i].level;
    for (FriBidiLevel level = deepest; level > 0; level--)
        for (uint32_t first = 0, end = 0; first < line->runs.count; first = ++end) {
            while (end < line->runs.count && runs[end].level >= level)
                end++;
            reverse(runs + first, end - first);
        }
}

static FxStatus missing(const Line *line, uint32_t index, FxError *error) {
    const uint32_t character = line->characters.items[index];
    const char *source = line->sources.items[index];
    if (character < ' ' || (character >= 0x7f && character < 0xa0))
        return FX_FAIL(error, FX_BAD_INPUT, "it holds the control character U+%04X", character);
    return FX_FAIL(error, FX_BAD_INPUT, "the font has no glyph for '%.*s' (U+%04X)",
                   (int)fx_utf8_decode(source, NULL), source, character);
}

/* Tracked letters are not joined into ligatures, which would stay tight. */
static FxStatus shape_run(FxFont *font, Line *line, Run run, FxTextStyle style, FxSetText *set,
                          FxError *error) {
    static const hb_feature_t no_ligatures[] = {
        {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'l', 'i', 'g'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
    };
    const int64_t tracking = llround(style.tracking * FX_EM);
    hb_buffer_t *buffer = font->buffer;
    font->calls.hb_buffer_clear_contents(buffer);
    font->calls.hb_buffer_add_utf32(buffer, line->characters.items, (int)line->characters.count,
                                    run.first, (int)run.count);
    font->calls.hb_buffer_set_direction(buffer,
                                        run.level & 1 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    font->calls.hb_buffer_set_script(buffer, run.script);
    font->calls.hb_shape(font->shaper, buffer, no_ligatures,
                         style.is_plain || tracking ? FX_COUNT_OF(no_ligatures) : 0);
    if (!font->calls.hb_buffer_allocation_successful(buffer))
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    unsigned count;
    const hb_glyph_info_t *glyphs = font->calls.hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *places = font->calls.hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; i < count; i++) {
        if (!glyphs[i].codepoint)
            return missing(line, glyphs[i].cluster, error);
        if (places[i].x_advance && set->glyphs.count > line->first_glyph)
            line->width += tracking;
        if (llabs(line->width) > (int64_t)FX_MAX_TEXT_EMS * FX_EM)
            return FX_FAIL(error, FX_BAD_INPUT, "a line is over %d ems long", FX_MAX_TEXT_EMS);
        const FxPlacedGlyph placed = {
            glyphs[i].codepoint,
            {(int32_t)(line->width + places[i].x_offset), -places[i].y_offset}};
        FX_PUSH(font->arena, set->glyphs, placed);
        line->width += places[i].x_advance;
    }
    return FX_OK;
}

FxStatus fx_text_set(FxFont *font, const char *text, FxTextStyle style, FxSetText *set,
                     FxError *error) {
    if (!fx_utf8_is_valid(text, strlen(text)))
        return FX_FAIL(error, FX_BAD_INPUT, "it is not UTF-8");
    const Lines lines = split_lines(font->arena, text);
    if (lines.count * style.line_height > FX_MAX_TEXT_EMS)
        return FX_FAIL(error, FX_BAD_INPUT, "it is over %d ems high", FX_MAX_TEXT_EMS);
    *set = (FxSetText){.size = {0, (int32_t)lround(lines.count * style.line_height * FX_EM)}};
    for (Line *line = lines.items; line < lines.items + lines.count; line++) {
        line->first_glyph = set->glyphs.count;
        if (line->characters.count)
            FX_TRY(find_runs(font, line, error));
        order_runs(line);
        for (uint32_t i = 0; i < line->runs.count; i++)
            FX_TRY(shape_run(font, line, line->runs.items[i], style, set, error));
        if (line->width > set->size[0])
            set->size[0] = (int32_t)line->width;
    }
    for (uint32_t row = 0; row < lines.count; row++) {
        const Line *line = &lines.items[row];
        const uint32_t end = row + 1 < lines.count ? line[1].first_glyph : set->glyphs.count;
        const long indent = lround((double)(set->size[0] - line->width) * style.align);
        const long baseline =
            lround((row + 0.5) * style.line_height * FX_EM) + fx_font_baseline(font);
        for (uint32_t i = line->first_glyph; i < end; i++) {
            set->glyphs.items[i].at[0] += (int32_t)indent;
            set->glyphs.items[i].at[1] += (int32_t)baseline;
        }
    }
    return FX_OK;
}
