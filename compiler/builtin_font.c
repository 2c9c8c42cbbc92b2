/* The default font as tables, so that libfx can set text with no font library. */
#include "base/utf8.h"
#include "compiler/assets/text/typesetting.h"
#include "compiler/builtin_pack.h"

/* The first stands for what is missing. Then come Latin-1, and signs of prose and numbers. */
static const uint16_t ranges[][2] = {
    {0, 0},           {0x20, 0x7e},     {0xa0, 0xac},     {0xae, 0xff},     {0x152, 0x153},
    {0x2013, 0x2014}, {0x2018, 0x2019}, {0x201c, 0x201d}, {0x2022, 0x2022}, {0x2026, 0x2026},
    {0x20ac, 0x20ac}, {0x2212, 0x2212}, {0x2248, 0x2248}, {0x2264, 0x2265},
};

enum {
    MAX_CHARACTERS = 256
};

typedef struct {
    FxFont *font;
    FxArena *arena;
    FxWords outlines;
    uint32_t count;
    FxCharacter characters[MAX_CHARACTERS];
    int16_t kerning[MAX_CHARACTERS][MAX_CHARACTERS];
} Table;

static const char *encode_utf8(FxArena *arena, uint32_t code) {
    char *text = FX_NEW(arena, char, 5);
    fx_utf8_encode(code, text);
    return text;
}

static FxStatus set_plainly(Table *table, const char *text, FxTextLayout *line, FxError *error) {
    FxFonts fonts = {.arena = table->arena, .list = {&table->font, 1, 1}};
    FxSetText set;
    FX_TRY(fx_text_set(&fonts, text, (FxTextStyle){.is_plain = true}, &set, error));
    *line = set.layouts.items[0];
    return FX_OK;
}

static FxStatus add_character(Table *table, uint16_t code, FxError *error) {
    FxTextLayout set = {.size = {FX_EM / 2}};
    if (code)
        FX_TRY(set_plainly(table, encode_utf8(table->arena, code), &set, error));
    if (table->outlines.count > UINT16_MAX)
        return FX_FAIL(error, FX_BAD_INPUT, "the default font's outlines are too large to embed");
    FxCharacter *character = &table->characters[table->count++];
    *character =
        (FxCharacter){code, (uint16_t)table->outlines.count, .advance = (int16_t)set.size[0]};
    FxInkBox box;
    FX_TRY(fx_font_outline(table->font, set.glyphs.count ? set.glyphs.items[0].glyph : 0,
                           &table->outlines, &box, error));
    for (int axis = 0; axis < 2; axis++) {
        character->low[axis] = (int16_t)box.low[axis];
        character->high[axis] = (int16_t)box.high[axis];
    }
    return FX_OK;
}

/* A pair is kerned by as much as it is narrower than its two characters. */
static FxStatus measure_kerning(Table *table, FxError *error) {
    for (uint32_t i = 1; i < table->count; i++)
        for (uint32_t j = 1; j < table->count; j++) {
            const FxCharacter first = table->characters[i];
            const FxCharacter second = table->characters[j];
            const char *pair =
                fx_format(table->arena, "%s%s", encode_utf8(table->arena, first.code),
                          encode_utf8(table->arena, second.code));
            FxTextLayout set;
            FX_TRY(set_plainly(table, pair, &set, error));
            table->kerning[i][j] = (int16_t)(set.size[0] - first.advance - second.advance);
        }
    return FX_OK;
}

static bool kern_alike(const Table *table, bool as_first, uint32_t a, uint32_t b) {
    for (uint32_t other = 0; other < table->count; other++)
        if (as_first ? table->kerning[a][other] != table->kerning[b][other]
                     : table->kerning[other][a] != table->kerning[other][b])
            return false;
    return true;
}

/* Characters that kern alike share a row, or a column. Gives one character for each. */
static FxWords find_classes(Table *table, bool as_first) {
    FxWords members = {0};
    for (uint32_t i = 0; i < table->count; i++) {
        uint32_t number = 0;
        while (number < members.count && !kern_alike(table, as_first, members.items[number], i))
            number++;
        if (number == members.count)
            FX_PUSH(table->arena, members, i);
        *(as_first ? &table->characters[i].row : &table->characters[i].column) = (uint8_t)number;
    }
    return members;
}

static FxStatus print_font(Table *table, FxText *text, FxError *error) {
    for (size_t i = 0; i < FX_COUNT_OF(ranges); i++)
        for (uint16_t code = ranges[i][0]; code <= ranges[i][1]; code++)
            if (!code || fx_font_has(table->font, code))
                FX_TRY(add_character(table, code, error));
    FX_TRY(measure_kerning(table, error));
    const FxWords rows = find_classes(table, true);
    const FxWords columns = find_classes(table, false);
    fx_text_print(text, "static const int16_t kerning[] = {");
    for (uint32_t i = 0; i < rows.count; i++)
        for (uint32_t j = 0; j < columns.count; j++)
            fx_text_print(text, "%s%d,", j ? "" : "\n",
                          table->kerning[rows.items[i]][columns.items[j]]);
    fx_text_print(text, "};\nstatic const FxCharacter characters[] = {\n");
    for (const FxCharacter *c = table->characters; c < table->characters + table->count; c++)
        fx_text_print(text, "{%u, %u, %d, {%d, %d}, {%d, %d}, %u, %u},\n", c->code, c->outline,
                      c->advance, c->low[0], c->low[1], c->high[0], c->high[1], c->row, c->column);
    fx_text_print(text, "};\n");
    fx_text_print(text, "enum { CHARACTER_COUNT = %u, KERNING_COLUMNS = %u, BASELINE = %d };\n",
                  table->count, columns.count, fx_font_baseline(table->font));
    return FX_OK;
}

static FxBytes as_steps(FxArena *arena, FxWords outlines) {
    const size_t count = 2 * (size_t)outlines.count;
    uint8_t *steps = FX_NEW(arena, uint8_t, 2 * count);
    uint16_t pen[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t target = fx_outline_step_target(i);
        const uint16_t number = (uint16_t)(outlines.items[target / 2] >> target % 2 * 16);
        const uint16_t step = (uint16_t)(number - pen[i % 2] + FX_OUTLINE_STEP_BIAS);
        steps[i] = (uint8_t)step;
        steps[count + i] = (uint8_t)(step >> 8);
        pen[i % 2] = number;
    }
    return (FxBytes){steps, 2 * count};
}

FxStatus fx_builtin_font_write(FxArena *arena, FxText *text, FxBytes *outlines, FxError *error) {
    Table *table = FX_NEW(arena, Table, 1);
    table->arena = arena;
    FX_TRY(
        fx_font_open(arena, &(FxFontRequest){.content = fx_default_font()}, &table->font, error));
    FX_TRY(print_font(table, text, error));
    *outlines = as_steps(arena, table->outlines);
    return FX_OK;
}
