/* Labels, against FreeType's rasteriser at sixteen times the size. The expected glyphs and their
 * order are written out here, and their kerning comes from the older table that HarfBuzz passes
 * over. */
#include "api/flat.h"
#include "base/file.h"
#include "base/utf8.h"
#include "compiler/assets/text/font.h"
#include "tests/common/machine.h"
#include "tests/stdlib/stage.h"

#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <math.h>
#include <unistd.h>

#define DEJAVU "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
#define CUBIC "/usr/share/fonts/opentype/cantarell/Cantarell-Regular.otf"
#define OVERLAPPING "/usr/share/fonts/truetype/inter-vf/Inter.var.ttf"

enum {
    WIDTH = 216,
    HEIGHT = 108, /* so that ten screen pixels are one */
    FINE = 16,
};

typedef struct {
    const char *arguments; /* of the label, after its text */
    const char *text;
    const char *font;
    const char *lines[3]; /* the characters to see, from left to right */
    double x, y, size;    /* in pixels */
    double anchor[2], align, line_height, tracking;
} Case;

static const Case cases[] = {
    {"", "8&@Qg", NULL, {"8&@Qg"}, 3.3, 7.6, 61, {0, 0}, 0, 1.25, 0},
    {"", "8&@Qg", NULL, {"8&@Qg"}, 20.25, 30.5, 7, {0, 0}, 0, 1.25, 0},
    {"", "@", NULL, {"@"}, -100, -350, 600, {0, 0}, 0, 1.25, 0},
    {"", "8&@Qg", CUBIC, {"8&@Qg"}, 3.3, 7.6, 58, {0, 0}, 0, 1.25, 0},
    {"", "E H & ç #", OVERLAPPING, {"E H & ç #"}, 3.3, 7.6, 47, {0, 0}, 0, 1.25, 0},
    {"", "AVATAR To", DEJAVU, {"AVATAR To"}, 2, 10, 36, {0, 0}, 0, 1.25, 0},
    {"", "fin éΩЖ", DEJAVU, {"\ufb01n éΩЖ"}, 2, 10, 40, {0, 0}, 0, 1.25, 0},
    {", tracking: 0.3", "fin", DEJAVU, {"fin"}, 2, 10, 40, {0, 0}, 0, 1.25, 0.3},
    {"",
     "\u05d0\u05d1 (12) \u05d2",
     DEJAVU,
     {"\u05d2 (12) \u05d1\u05d0"},
     2,
     10,
     36,
     {0, 0},
     0,
     1.25,
     0},
    {"", "\u0628\u062d\u0645", DEJAVU, {"\ufee2\ufea4\ufe91"}, 20, 0, 70, {0, 0}, 0, 1.25, 0},
    {", align: .center, anchor: .center",
     "mnm\\n\\ni",
     DEJAVU,
     {"mnm", "", "i"},
     108,
     54,
     26,
     {0.5, 0.5},
     0.5,
     1.25,
     0},
    {", align: .right, anchor: .bottom_right, line_height: 0.9",
     "n\\nmmm",
     DEJAVU,
     {"n", "mmm"},
     210,
     100,
     40,
     {1, 1},
     1,
     0.9,
     0},
};

static int open_cases(void **state) {
    FxArena arena = {0};
    FxText source = fx_text(&arena);
    fx_text_print(&source, "main = scene(shots: [\n");
    for (const Case *c = cases; c < cases + FX_COUNT_OF(cases); c++)
        fx_text_print(&source, "shot(1s, label(\"%s\", (%g, %g), %g, font: %s%s)),\n", c->text,
                      c->x * 10, c->y * 10, c->size * 10,
                      c->font ? fx_format(&arena, "font(\"%s\")", c->font) : "none", c->arguments);
    fx_text_print(&source, "shot(1s, label(\"AVATAR To.\\ncafé — 1×2\", (30, 77), 300)),\n])\n");
    *state = stage_open(source.data);
    fx_arena_free(&arena);
    return 0;
}

static void add_spans(int y, int count, const FT_Span *spans, void *ink) {
    for (const FT_Span *span = spans; span < spans + count; span++)
        for (int x = span->x; x < span->x + span->len; x++)
            ((double *)ink)[x / FINE + y / FINE * WIDTH] += span->coverage / (255.0 * FINE * FINE);
}

/* Gives the line's width in pixels. With `ink`, draws it there from a place on its baseline. */
static double pass_line(FT_Face face, const Case *c, const char *line, double x, double y,
                        double *ink) {
    const double scale = c->size / face->units_per_EM;
    double width = 0;
    for (FT_UInt before = 0; *line;) {
        uint32_t code;
        line += fx_utf8_decode(line, &code);
        const FT_UInt glyph = FT_Get_Char_Index(face, code);
        FT_Vector kerning;
        assert_int_equal(FT_Get_Kerning(face, before, glyph, FT_KERNING_UNSCALED, &kerning), 0);
        width += before ? (double)kerning.x * scale + c->tracking * c->size : 0;
        assert_int_equal(FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE), 0);
        FT_Outline *outline = &face->glyph->outline;
        for (FT_Vector *p = outline->points; p < outline->points + outline->n_points; p++)
            *p = (FT_Vector){lround((x + width + (double)p->x * scale) * FINE * 64),
                             lround((y - (double)p->y * scale) * FINE * 64)};
        FT_Raster_Params request = {
            .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
            .gray_spans = add_spans,
            .user = ink,
            .clip_box = {0, 0, (FT_Pos)WIDTH * FINE, (FT_Pos)HEIGHT * FINE}};
        if (ink)
            assert_int_equal(FT_Outline_Render(face->glyph->library, outline, &request), 0);
        width += (double)face->glyph->advance.x * scale;
        before = glyph;
    }
    return width;
}

static const double *expected_ink(FxArena *arena, const Case *c) {
    FxBytes content = fx_default_font();
    FxError error;
    if (c->font)
        assert_int_equal(fx_file_read(arena, c->font, &content, &error), FX_OK);
    FT_Library library;
    FT_Face face;
    assert_int_equal(FT_Init_FreeType(&library), 0);
    assert_int_equal(FT_New_Memory_Face(library, content.data, (FT_Long)content.size, 0, &face), 0);
    double *ink = FX_NEW(arena, double, (size_t)WIDTH *HEIGHT);
    int count = 0;
    double widest = 0;
    for (; count < 3 && c->lines[count]; count++)
        widest = fmax(widest, pass_line(face, c, c->lines[count], 0, 0, NULL));
    const double drop = (face->ascender + face->descender) / 2.0 / face->units_per_EM;
    for (int i = 0; i < count; i++) {
        const double spare = widest - pass_line(face, c, c->lines[i], 0, 0, NULL);
        const double middle = (i + 0.5 - count * c->anchor[1]) * c->line_height;
        pass_line(face, c, c->lines[i], c->x - widest * c->anchor[0] + spare * c->align,
                  c->y + (middle + drop) * c->size, ink);
    }
    FT_Done_FreeType(library);
    return ink;
}

/* Outlines are kept to a 4096th of an em, which is a seventh of a pixel at the largest size. */
static void labels_cover_what_their_outlines_do(void **state) {
    Stage *stage = *state;
    for (uint32_t i = 0; i < FX_COUNT_OF(cases); i++) {
        print_message("%s\n", cases[i].text);
        const Frame frame = stage_render(stage, WIDTH, HEIGHT, i + 0.5);
        const double *ink = expected_ink(&stage->arena, &cases[i]);
        assert_true(frame_total(frame, 1) > 20);
        for (uint32_t y = 0; y < HEIGHT; y++)
            for (uint32_t x = 0; x < WIDTH; x++)
                assert_near(frame_light(frame, x, y, 1), fmin(ink[x + y * WIDTH], 1),
                            0.02 + cases[i].size * (cases[i].font ? 3 : 1) / FX_EM);
    }
}

/* A canvas rounds each baseline to a whole pixel from the label's own place. That hardly moves the
 * first line here; the second is compared by columns. */
static void a_canvas_sets_text_as_a_scene_does(void **state) {
    Stage *stage = *state;
    const uint32_t last_shot = FX_COUNT_OF(cases);
    const Frame scene = stage_render(stage, WIDTH, HEIGHT, last_shot + 0.5);
    const FxFlatItem item = {
        FX_FLAT_LABEL, 3, 7.7F, .color = {1, 1, 1, 1}, .text = "AVATAR To.\ncafé — 1×2",
        .size = 30};
    uint32_t *pixels = FX_NEW(&stage->arena, uint32_t, (size_t)WIDTH * HEIGHT);
    FxCanvas *canvas;
    FxFlatList *list;
    FxError error;
    assert_int_equal(fx_canvas_new(1, &canvas, &error), FX_OK);
    assert_int_equal(fx_flat_list_new(0, &list, &error), FX_OK);
    assert_int_equal(fx_flat_list_add(list, &item, &error), FX_OK);
    const FxFlatView view = {0, 0, WIDTH, HEIGHT, 1};
    assert_int_equal(fx_canvas_draw(canvas, list, &view, pixels, WIDTH, &error), FX_OK);
    fx_flat_list_free(list);
    fx_canvas_free(canvas);
    for (uint32_t x = 0; x < WIDTH; x++) {
        double below = 0;
        for (uint32_t y = 0; y < HEIGHT; y++) {
            const double gap = (pixels[x + y * WIDTH] >> 24) / 255.0 - frame_light(scene, x, y, 1);
            if (y < 44)
                assert_near(gap, 0, 0.03);
            else
                below += gap;
        }
        assert_near(below, 0, 0.12);
    }
}

static void text_is_measured_with_its_kerning(void **state) {
    (void)state;
    float a, v, pair, widest, height;
    fx_text_measure("A", 100, &a, &height);
    fx_text_measure("V", 100, &v, &height);
    fx_text_measure("AV", 100, &pair, &height);
    assert_between(a + v - pair, 2, 10);
    fx_text_measure("A\nAV\n", 100, &widest, &height);
    assert_near(widest, pair, 0);
    assert_near(height, 375, 0);
    assert_int_equal(fx_text_fit("AVé", 100, pair), 2);
    assert_int_equal(fx_text_fit("AVé\nA", 100, 1000), 4);
    assert_int_equal(fx_text_fit("AV", 100, a - 1), 0);
    /* What is not UTF-8 is a box a byte, and nothing past its end is read. */
    fx_text_measure("\xe2\x80", 100, &pair, &height);
    fx_text_measure("\u6f22\u5b57", 100, &widest, &height);
    assert_near(pair, widest, 0);
}

/* A T's bar is along its top and its stem is in the middle. */
static void particles_are_born_on_text(void **state) {
    (void)state;
    Stage *stage =
        stage_open("a = simulate(emitter(count: 400, size: 100, speed: 0, mask: \"T\"))\n"
                   "b = simulate(emitter(count: 400, size: 100, speed: 0,\n"
                   "    mask: label(\"T\", (9, 9), 20, #ff0000)))\n"
                   "c = simulate(emitter(count: 400, size: 100, speed: 0,\n"
                   "    mask: clip(group(label(\"T\", name: \"t\"), scale: 2))))\n" EMPTY_MAIN);
    const Table a = stage_read(stage, "a", 0);
    const Table b = stage_read(stage, "b", 0);
    const Table c = stage_read(stage, "c", 0);
    double in_bar = 0;
    for (uint32_t i = 0; i < a.rows; i++) {
        const Vec at = cell_vec(a, i, "");
        assert_vec_near(cell_vec(b, i, ""), at, 0);
        assert_vec_near(cell_vec(c, i, ""), at, 0);
        assert_true(fabs(at.y) <= 50 && fabs(at.x) < (at.y > 38.5 ? 40 : 7));
        in_bar += at.y > 39;
    }
    /* In Roboto the bar is 1129 by 157, and the stem 192 by 1299. */
    assert_near(in_bar / a.rows, 1129.0 * 157 / (1129 * 157 + 192 * 1299), 0.02);
    stage_close(stage);
}

static void faults_are_named(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"label(\"a\", font: \"lost.ttf\")", "cannot find the file \"lost.ttf\""},
        {"label(\"a\", font: \"/bin/sh\")",
         "1:22: error: cannot import \"/bin/sh\": it is not a TrueType"},
        {"label(\"abcdefghijklmnopqrstuvwxyz abcdefghijklmnopqrstuvwxyz\", tracking: 100)",
         "a line is over 4096 ems long"},
        {"emitter(mask: rect())", "only be a mask if it is one `label`"},
        {"emitter(mask: group([label(\"a\"), label(\"b\")]))", "if it is one `label`"},
        {"emitter(mask: cube)",
         "an Image, a video, a string, a `label` or none, but this is a Mesh"},
        {"emitter(mask: 5)", "an Image, a video, a string, a `label` or none, but this is 5"},
        {"emitter(mask: \" \")", "nothing can be born on this mask"},
        {"scene(shots: shot(1s), overlay: mesh(cube))", "it takes only flat layers"},
    };
    FxArena arena = {0};
    for (size_t i = 0; i < FX_COUNT_OF(faults); i++)
        assert_refused(".", fx_format(&arena, "x = %s\n" EMPTY_MAIN, faults[i][0]), faults[i][1]);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_cover_what_their_outlines_do),
        cmocka_unit_test(a_canvas_sets_text_as_a_scene_does),
        cmocka_unit_test(text_is_measured_with_its_kerning),
        cmocka_unit_test(particles_are_born_on_text),
        cmocka_unit_test(faults_are_named),
    };
    if (access(DEJAVU, R_OK) || access(CUBIC, R_OK) || access(OVERLAPPING, R_OK))
        return status_without(
            "a font is missing (Debian: fonts-dejavu-core, fonts-cantarell, fonts-inter-variable)");
    return RUN_STAGE_TESTS(tests, open_cases);
}
