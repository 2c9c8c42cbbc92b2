/* Fonts in their usual forms, the choice among them, and where lines break. A text is compared with
 * another that spells out what is expected, in a way that needs none of that. */
#include "base/file.h"
#include "compiler/assets/text/typesetting.h"
#include "compiler/limits.h"
#include "tests/assets/files.h"

#include <stdlib.h>
#include <string.h>

#define DEJAVU "installed/DejaVuSans.ttf"
#define EMOJI "installed/NotoColorEmoji.ttf"
#define COLLECTION "installed/wqy-microhei.ttc"

typedef struct {
    FxSetText set;
    FxTextInk ink;
    FxFonts fonts;
} Setting;

static const FxTextStyle plain = {.line_height = 1};

static FxFontRequest font_in(const char *file) {
    return (FxFontRequest){.content = file ? file_content(file) : fx_default_font()};
}

static Setting set_in(const FxFontRequest *requests, size_t count, const char *text,
                      FxTextStyle style) {
    Setting setting = {.fonts = {.arena = files_arena()}};
    FxError error;
    for (size_t i = 0; i < count; i++) {
        FxFont *font;
        if (fx_font_open(files_arena(), &requests[i], &font, &error) != FX_OK)
            fail_msg("%s", error.message);
        FX_PUSH(files_arena(), setting.fonts.list, font);
    }
    if (fx_text_set(&setting.fonts, text, style, &setting.set, &error) != FX_OK ||
        fx_text_ink(&setting.fonts, &setting.set, &setting.ink, &error) != FX_OK)
        fail_msg("%s: %s", text, error.message);
    return setting;
}

static FxWords words_in(FxFontRequest request) {
    return set_in(&request, 1, "AVATAR fin, 0g&", plain).ink.words;
}

static bool are_equal(FxWords a, FxWords b) {
    return a.count == b.count && memcmp(a.items, b.items, a.count * sizeof *a.items) == 0;
}

static FxFontRequest varied(FxFontRequest request, const char *tag, double value) {
    FX_PUSH(files_arena(), request.axes, (FxAxisSetting){tag, value});
    return request;
}

static void web_fonts_are_the_fonts_that_they_pack(void **state) {
    (void)state;
    const FxWords cubic = words_in(font_in("cubic.otf"));
    assert_true(are_equal(words_in(font_in("cubic.woff")), cubic));
    assert_true(are_equal(words_in(font_in("cubic.woff2")), cubic));
    const FxWords bold = words_in(varied(font_in("variable.ttf"), "wght", 700));
    assert_true(are_equal(words_in(varied(font_in("variable.woff"), "wght", 700)), bold));
    assert_false(are_equal(words_in(font_in("variable.woff")), bold));
}

static void a_style_is_its_axes(void **state) {
    (void)state;
    FxFontRequest named = font_in("variable.ttf");
    named.style = "bold italic";
    const FxFontRequest slanted = varied(font_in("variable.ttf"), "slnt", -10);
    assert_true(are_equal(words_in(named), words_in(varied(slanted, "wght", 700))));
    assert_true(are_equal(words_in(varied(named, "wght", 400)), words_in(slanted)));
    assert_false(are_equal(words_in(named), words_in(slanted)));
}

/* The second face is the one whose letters are all as wide. */
static void a_face_is_found_by_number_or_name(void **state) {
    (void)state;
    const FxBytes content = file_content(COLLECTION);
    const FxFontRequest faces[] = {{content, .face = 0},
                                   {content, .face_name = "WenQuanYi Micro Hei"},
                                   {content, .face = 1},
                                   {content, .face_name = "wenquanyi micro hei mono"},
                                   {content, .face_name = "WenQuanYiMicroHeiMono"}};
    for (size_t i = 0; i < FX_COUNT_OF(faces); i++) {
        const int32_t narrow = set_in(&faces[i], 1, "i", plain).set.layouts.items[0].size[0];
        const int32_t wide = set_in(&faces[i], 1, "W", plain).set.layouts.items[0].size[0];
        assert_int_equal(narrow == wide, i >= 2);
    }
}

/* Each glyph's font, from the left. */
static const char *fonts_of(const Setting *setting) {
    const FxPlacedGlyphs glyphs = setting->set.layouts.items[0].glyphs;
    char *digits = FX_NEW(files_arena(), char, glyphs.count + 1);
    for (uint32_t i = 0; i < glyphs.count; i++)
        digits[i] = (char)('0' + glyphs.items[i].font);
    return digits;
}

static void each_cluster_takes_the_first_font_that_suits_it(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"a→b", "020"},
        {"1 #", "000"},
        {"ax\u20d7b", "0220"}, /* a letter goes with its accent */
        {"a \u05d0\u05d1 12 \u05d2", "002000022"},
        {"\U0001f600", "1"},
        {"\U0001f600\ufe0e", "22"}, /* a selector leaves a blank */
        {"\u2764", "2"},
        {"\u2764\ufe0f", "1"},
        {"©", "0"},
        {"©\ufe0f", "1"},
        {"1\ufe0f\u20e3", "1"},
        {"\U0001f44d\U0001f3fd", "1"},
        {"\U0001f469\U0001f3fd\u200d\U0001f680", "1"},
        {"\U0001f1ef\U0001f1f5\U0001f1eb\U0001f1f7", "11"},
        {"\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f", "1"},
        {"\u05d0\U0001f469\u200d\U0001f680\u05d1", "212"},
    };
    const FxFontRequest fonts[] = {font_in(NULL), font_in(EMOJI), font_in(DEJAVU)};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        const FxTextStyle style = {.line_height = 1, .tracking = 0.1};
        const Setting setting = set_in(fonts, FX_COUNT_OF(fonts), cases[i][0], style);
        assert_string_equal(fonts_of(&setting), cases[i][1]);
        assert_int_equal(setting.fonts.fallbacks.count, 0);
    }
    const FxFontRequest emoji_first[] = {fonts[1], fonts[0]};
    const Setting digits = set_in(emoji_first, 2, "1 \U0001f600", plain);
    assert_string_equal(fonts_of(&digits), "110");
}

static void letters_join_in_a_fallback_as_in_their_own_font(void **state) {
    (void)state;
    const FxFontRequest fonts[] = {font_in(NULL), font_in(DEJAVU)};
    const FxPlacedGlyphs joined =
        set_in(fonts, 2, "\u0628\u062d\u0645", plain).set.layouts.items[0].glyphs;
    const FxPlacedGlyphs forms =
        set_in(&fonts[1], 1, "\ufe91\ufea4\ufee2", plain).set.layouts.items[0].glyphs;
    assert_int_equal(joined.count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(joined.items[i].glyph, forms.items[i].glyph);
        assert_int_equal(joined.items[i].at[0], forms.items[i].at[0]);
    }
}

static void assert_same_layout(const FxTextLayout *got, const FxTextLayout *expected) {
    assert_memory_equal(got->size, expected->size, sizeof got->size);
    assert_int_equal(got->glyphs.count, expected->glyphs.count);
    assert_memory_equal(got->glyphs.items, expected->glyphs.items,
                        got->glyphs.count * sizeof(FxPlacedGlyph));
}

/* Each is wrapped to the width of the widest line that is expected. */
static void lines_break_where_unicode_allows(void **state) {
    (void)state;
    static const struct {
        const char *text, *lines;
        double align, tracking;
    } cases[] = {
        {"one two three four", "one two\nthree\nfour", 0, 0},
        {"one two   three four ", "one two\nthree\nfour", 1, 0.2},
        {"a well-known\n\n  way", "a well-\nknown\n\n  way", 0.5, 0},
        {"at 10\u00a0km now", "at\n10\u00a0km\nnow", 0, 0},
        {"a mmmmmmm b", "a\nmmm\nmmm\nm b", 0, 0},
        {"mmmm\u00adnnn", "mmmm-\nnnn", 0, 0},
        {"e\u0301\U0001f469\u200d\U0001f680\U0001f1ef\U0001f1f5",
         "e\u0301\n\U0001f469\u200d\U0001f680\n\U0001f1ef\U0001f1f5", 0, 0},
        {"日本語。日本「語」日", "日本\n語。日\n本\n「語」\n日", 0, 0},
        /* The second line starts with Latin letters, and still runs from the right. */
        {"\u05d0\u05d1\u05d2\u05d3\u05d4\u05d0\u05d1\u05d2\u05d3 ab \u05d0 de.",
         "\u05d0\u05d1\u05d2\u05d3\u05d4\u05d0\u05d1\u05d2\u05d3\n.de \u05d0 ab", 1, 0},
    };
    const FxFontRequest fonts[] = {font_in(DEJAVU), font_in(EMOJI), font_in(COLLECTION)};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        print_message("%s\n", cases[i].text);
        FxTextStyle style = {cases[i].align, 1, .tracking = cases[i].tracking};
        const FxTextLayout *expected = set_in(fonts, 3, cases[i].lines, style).set.layouts.items;
        style.wrapping = FX_WRAP_TO_WIDTH;
        style.width = expected->size[0];
        assert_same_layout(set_in(fonts, 3, cases[i].text, style).set.layouts.items, expected);
    }
}

static const FxTextLayout *layout_for(const FxSetText *set, int32_t width) {
    uint32_t i = 0;
    while (i + 1 < set->layouts.count && set->layouts.items[i].least_width > width)
        i++;
    return &set->layouts.items[i];
}

static void a_width_that_varies_breaks_as_each_constant_would(void **state) {
    (void)state;
    const char *text =
        "AVATAR To, Y. Wel\u00adcome to a well-known office\nof \u05d0\u05d1 \u05d2 12";
    const FxFontRequest font = font_in(DEJAVU);
    FxTextStyle style = {0.5, 1, .wrapping = FX_WRAP_TO_ANY};
    const FxSetText all = set_in(&font, 1, text, style).set;
    assert_true(all.layouts.count > 20);
    style.wrapping = FX_WRAP_TO_WIDTH;
    for (uint32_t i = 0; i + 1 < all.layouts.count; i++)
        for (int32_t less = 0; less < 2; less++) {
            const int32_t width = all.layouts.items[i].least_width - less;
            style.width = width;
            const FxTextLayout *alone = set_in(&font, 1, text, style).set.layouts.items;
            assert_same_layout(layout_for(&all, width), alone);
            assert_true(alone->size[0] <= width || width < 2 * FX_EM);
        }
}

static void a_long_text_keeps_fewer_layouts_and_still_fits(void **state) {
    (void)state;
    FxText text = fx_text(files_arena());
    for (int i = 0; i < 200; i++)
        fx_text_print(&text, "%.*s ", 1 + i * 7 % 9, "wondering");
    const FxFontRequest font = font_in(NULL);
    const FxSetText all =
        set_in(&font, 1, text.data, (FxTextStyle){0, 1, .wrapping = FX_WRAP_TO_ANY}).set;
    assert_true(all.layouts.count * text.size < FX_MAX_LAYOUT_GLYPHS);
    for (int32_t width = 2 * FX_EM; width < 500 * FX_EM; width += width / 16)
        assert_between(layout_for(&all, width)->size[0], 0.95 * width - 5 * FX_EM, width);
}

static void save(const char *name, const void *data, size_t size) {
    FxError error;
    assert_int_equal(fx_file_write(name, (FxBytes){data, size}, &error), FX_OK);
}

static void save_changed(const char *name, const char *from, size_t at, uint8_t byte,
                         size_t count) {
    const FxBytes content = file_content(from);
    uint8_t *copy = fx_arena_copy(files_arena(), content.data, content.size, 1);
    memset(copy + at, byte, count);
    save(name, copy, content.size);
}

static void assert_label_refused(const char *arguments, const char *phrase) {
    assert_refused(".", fx_format(files_arena(), "x = label(%s)\n" EMPTY_MAIN, arguments), phrase);
}

static void bad_files_are_told_apart(void **state) {
    (void)state;
    static const char *const whole[] = {"cubic.otf", "cubic.woff", "cubic.woff2", DEJAVU,
                                        COLLECTION};
    for (size_t i = 0; i < FX_COUNT_OF(whole); i++) {
        const FxBytes content = file_content(whole[i]);
        const size_t sizes[] = {4, 30, content.size / 2, content.size - 8};
        for (size_t k = 0; k < FX_COUNT_OF(sizes); k++) {
            save("cut.ttf", content.data, sizes[k]);
            assert_label_refused("\"a\", font: \"cut.ttf\"", "it is damaged or cut short");
        }
    }
    static const char *const texts[][2] = {
        {"", "it is empty"},
        {"<!DOCTYPE html>", "it is not a TrueType, OpenType or WOFF font"},
        {"PK\3\4", "it is a ZIP archive"},
        {"version https://git-lfs.github.com/spec/v1", "only a Git LFS pointer"},
        {"<svg><font><glyph unicode='a'/></font></svg>", "an SVG font, a form that is not read"},
        {"0123456789012345678901234567890123LP", "an Embedded OpenType font, a form that is not"},
        {"STARTFONT 2.1\nFONT a\nSIZE 8 75 75\nFONTBOUNDINGBOX 8 1 0 0\nCHARS 1\nSTARTCHAR a\n"
         "ENCODING 97\nDWIDTH 8 0\nBBX 8 1 0 0\nBITMAP\nFF\nENDCHAR\nENDFONT\n",
         "a BDF font, a form that is not read; save it as TrueType"},
    };
    for (size_t i = 0; i < FX_COUNT_OF(texts); i++) {
        save("other.ttf", texts[i][0], strlen(texts[i][0]));
        assert_label_refused("\"a\", font: \"other.ttf\"", texts[i][1]);
    }
    save_changed("holed.woff2", "cubic.woff2", 2000, 0, 2000);
    assert_label_refused("\"a\", font: \"holed.woff2\"", "it is damaged\n");
    save_changed("vast.woff", "cubic.woff", 16, 0x7f, 1);
    assert_label_refused("\"a\", font: \"vast.woff\"", "must unpack to under 1024 MiB");
}

static void errors_list_what_there_is(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"font(\"" COLLECTION "\", face: 2)",
         "no face 2, only 0 \"WenQuanYi Micro Hei\", 1 \"WenQuanYi Micro Hei Mono\""},
        {"font(\"cubic.otf\", face: -1)", "no face -1, only 0 \"Cantarell"},
        {"[none, font(\"" COLLECTION "\", \"Serif\")]", "1:34: error: cannot import"},
        {"font(\"" COLLECTION "\", \"Serif\")", "no face \"Serif\", only 0 "},
        {"font(\"variable.ttf\", weight: 901)",
         "its `weight` cannot be 901: it has `weight` in 100..900, `slant` in -10..0"},
        {"font(\"variable.ttf\", axes: record(slnt: 1))", "its `slant` cannot be 1"},
        {"font(\"variable.ttf\", width: 80)", "no axis `width`, only `weight` in 100..900, "},
        {"font(\"variable.ttf\", axes: record(GRAD: 1))", "no axis `GRAD`, only `weight`"},
        {"font(\"variable.ttf\", axes: record(wght: \"bold\"))", "axis `weight` must be a number"},
        {"font(\"variable.ttf\", weight: 100, axes: record(wght: 200))", "is given twice"},
        {"font(\"variable.ttf\", weight: time)", "`weight` must be constant"},
        {"font(\"variable.ttf\", style: \"Fat\")",
         "no style \"Fat\", only \"Thin\", \"Thin Italic\""},
        {"font(\"cubic.otf\", style: \"Bold\")", "not a variable font, so it has no `style`"},
        {"font(weight: 700)", "cannot use the default font: it is not a variable font"},
    };
    for (size_t i = 0; i < FX_COUNT_OF(faults); i++)
        assert_label_refused(fx_format(files_arena(), "\"a\", font: %s", faults[i][0]),
                             faults[i][1]);
    assert_label_refused(
        "\"a\u0915\"",
        "1:11: error: cannot set this text: no font has a glyph for '\u0915' (U+0915)");
    assert_label_refused("\"\u0915\"", "name one with `font: [font(), \"file.ttf\"]`");
    assert_label_refused("\"a\xc2\x81\"", "the control character U+0081");
    assert_refused(".", "x = emitter(mask: label(\"a\", width: time))\n" EMPTY_MAIN,
                   "`width` must be constant");
}

static void assert_same_frames(Stage *stage, uint32_t width, double first, double second) {
    const Frame got = stage_render(stage, width, 54, first);
    const Frame expected = stage_render(stage, width, 54, second);
    assert_true(frame_total(expected, 1) > 50);
    for (uint32_t at = 0; at < width * 54; at++)
        assert_near(frame_light(got, at % width, at / width, 1),
                    frame_light(expected, at % width, at / width, 1), 0.02);
}

/* A digit is 112 screen pixels wide, and a space 50. */
static void a_label_wraps_in_a_box_of_its_width(void **state) {
    (void)state;
    Stage *stage =
        stage_open("param column = 1400.0\n"
                   "fn wrapped(width) => label(\"0000\\t0 00 000\", (frame_size.x, 1000), 200,\n"
                   "    align: .center, anchor: .bottom_right, width: width)\n"
                   "fn broken(text, width) => label(text, (frame_size.x - width / 2, 1000), 200,\n"
                   "    align: .center, anchor: .bottom)\n"
                   "main = scene(shots: [for layer in [\n"
                   "    wrapped(1100), broken(\"0000\\t0 00\\n000\", 1100),\n"
                   "    wrapped(frame_size.x * 0.8), broken(\"0000\\t0 00 000\", 1728),\n"
                   "    broken(\"0000\\t0\\n00 000\", 864), wrapped(column), broken(\"0000\\n0 "
                   "00\\n000\", 500),\n"
                   "]: shot(1s, layer)])\n");
    assert_same_frames(stage, 108, 0.5, 1.5);
    assert_same_frames(stage, 108, 2.5, 3.5);
    assert_same_frames(stage, 54, 2.5, 4.5);
    SET(stage, "column", 1100);
    assert_same_frames(stage, 108, 5.5, 1.5);
    SET(stage, "column", 500);
    assert_same_frames(stage, 108, 5.5, 6.5);
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(web_fonts_are_the_fonts_that_they_pack),
        cmocka_unit_test(a_style_is_its_axes),
        cmocka_unit_test(a_face_is_found_by_number_or_name),
        cmocka_unit_test(each_cluster_takes_the_first_font_that_suits_it),
        cmocka_unit_test(letters_join_in_a_fallback_as_in_their_own_font),
        cmocka_unit_test(lines_break_where_unicode_allows),
        cmocka_unit_test(a_width_that_varies_breaks_as_each_constant_would),
        cmocka_unit_test(a_long_text_keeps_fewer_layouts_and_still_fits),
        cmocka_unit_test(bad_files_are_told_apart),
        cmocka_unit_test(errors_list_what_there_is),
        cmocka_unit_test(a_label_wraps_in_a_box_of_its_width),
    };
    setenv("FONTCONFIG_PATH", ".", 1); /* for the fonts.conf among the files */
    return RUN_WITH_FILES("fonts", tests);
}
