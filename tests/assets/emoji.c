/* Glyphs in colour. Each form is added to DejaVu's em space, which has no outline to move it, as
 * a red square with a smaller blue one on it. Noto's are checked against their PNGs. */
#include "base/file.h"
#include "tests/assets/files.h"

#include <hb-ot.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define DEJAVU "installed/DejaVuSans.ttf"
#define NOTO "installed/NotoColorEmoji.ttf"

enum {
    EM_SPACE = 0x2003,
    SQUARE = 0x25a0,
    SMALL_SQUARE = 0x25aa,
    SIDE = 216, /* so that five screen pixels are one */
    STRIKE = 64,
};

static hb_font_t *open_font(const char *name) {
    const FxBytes content = file_content(name);
    hb_blob_t *blob =
        hb_blob_create(content.data, (unsigned)content.size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    hb_font_t *font = hb_font_create(face);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return font;
}

static uint32_t glyph_of(hb_font_t *font, uint32_t character) {
    hb_codepoint_t glyph;
    assert_true(hb_font_get_nominal_glyph(font, character, &glyph));
    return glyph;
}

/* Big-endian numbers, whose sizes in bytes are the digits of `sizes`. */
#define PUT(table, sizes, ...) put(table, sizes, (const uint32_t[]){__VA_ARGS__})
static void put(FxText *table, const char *sizes, const uint32_t *numbers) {
    for (; *sizes; sizes++, numbers++)
        for (int byte = *sizes - '1'; byte >= 0; byte--)
            fx_text_append(table, &(uint8_t){(uint8_t)(*numbers >> 8 * byte)}, 1);
}

static void add_table(hb_face_t *builder, hb_tag_t tag, hb_blob_t *blob) {
    assert_true(hb_face_builder_add_table(builder, tag, blob));
    hb_blob_destroy(blob);
}

static hb_blob_t *blob_of(FxText table) {
    return hb_blob_create(table.data, (unsigned)table.size, HB_MEMORY_MODE_READONLY, NULL, NULL);
}

/* The palette is red and blue. */
static void save_with(hb_font_t *font, const char *name, const char *tag, FxText table) {
    hb_face_t *builder = hb_face_builder_create();
    hb_tag_t tags[32];
    unsigned count = FX_COUNT_OF(tags);
    hb_face_get_table_tags(hb_font_get_face(font), 0, &count, tags);
    for (unsigned i = 0; i < count; i++)
        add_table(builder, tags[i], hb_face_reference_table(hb_font_get_face(font), tags[i]));
    FxText palette = fx_text(files_arena());
    PUT(&palette, "22224244", 0, 2, 1, 2, 14, 0, 0x0000ffff, 0xff0000ff);
    add_table(builder, HB_TAG('C', 'P', 'A', 'L'), blob_of(palette));
    add_table(builder, hb_tag_from_string(tag, -1), blob_of(table));
    hb_blob_t *file = hb_face_reference_blob(builder);
    const char *data = hb_blob_get_data(file, &count);
    FxError error;
    assert_int_equal(fx_file_write(name, (FxBytes){data, count}, &error), FX_OK);
    hb_blob_destroy(file);
    hb_face_destroy(builder);
}

/* The square is half an em wide, and starts an eighth of one to the right of the origin and above
 * it. The blue one is its top right quarter. */
static FxText sbix_table(hb_font_t *font) {
    uint8_t pixels[STRIKE / 2][STRIKE / 2][3] = {0};
    for (int y = 0; y < STRIKE / 2; y++)
        for (int x = 0; x < STRIKE / 2; x++)
            pixels[y][x][x >= STRIKE / 4 && y < STRIKE / 4 ? 2 : 0] = 255;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = STRIKE / 2,
                       .height = STRIKE / 2,
                       .format = PNG_FORMAT_RGB};
    uint8_t png[1024];
    png_alloc_size_t size = sizeof png;
    assert_true(png_image_write_to_memory(&image, png, &size, 0, pixels, 0, NULL));
    const uint32_t count = hb_face_get_glyph_count(hb_font_get_face(font));
    FxText table = fx_text(files_arena());
    PUT(&table, "224422", 1, 1, 1, 12, STRIKE, 72);
    for (uint32_t glyph = 0; glyph <= count; glyph++)
        PUT(&table, "4",
            8 + 4 * count + (glyph > glyph_of(font, EM_SPACE) ? 8 + (uint32_t)size : 0));
    PUT(&table, "224", STRIKE / 8, STRIKE / 8, HB_TAG('p', 'n', 'g', ' '));
    fx_text_append(&table, png, size);
    return table;
}

/* In the same place, of an em of 2048. The document holds another glyph too. */
static FxText svg_table(uint32_t glyph, const char *red) {
    const char *document =
        fx_format(files_arena(),
                  "<svg xmlns='http://www.w3.org/2000/svg'><g id='glyph%u'>"
                  "<path d='M256-1280h1024v1024H256z' fill='%s'/><path d='M768-1280h512v512H768z' "
                  "fill='blue'/></g><path id='glyph%u' d='M0-2048h2048V0H0z' fill='lime'/></svg>",
                  glyph, red, glyph + 1);
    FxText table = fx_text(files_arena());
    PUT(&table, "24422244", 0, 10, 0, 1, glyph, glyph + 1, 14, (uint32_t)strlen(document));
    fx_text_print(&table, "%s", document);
    return table;
}

static void save_color_fonts(hb_font_t *font) {
    const uint32_t glyph = glyph_of(font, EM_SPACE);
    FxText layers = fx_text(files_arena());
    PUT(&layers, "22442222", 0, 1, 14, 20, 2, glyph, 0, 2);
    PUT(&layers, "2222", glyph_of(font, SQUARE), 0, glyph_of(font, SMALL_SQUARE), 1);
    save_with(font, "layers.ttf", "COLR", layers);
    FxText painted = fx_text(files_arena());
    PUT(&painted, "2244244444", 1, 0, 0, 0, 0, 34, 0, 0, 0, 0);
    PUT(&painted, "424132122", 1, glyph, 10, 10, 6, glyph_of(font, SQUARE), 2, 0, 0x4000);
    save_with(font, "painted.ttf", "COLR", painted);
    save_with(font, "sbix.ttf", "sbix", sbix_table(font));
    save_with(font, "svg.ttf", "SVG ", svg_table(glyph, "red"));
    save_with(font, "palette.ttf", "SVG ", svg_table(glyph, "var(--color0)"));
    save_with(font, "broken.ttf", "SVG ", svg_table(glyph, "'<"));
}

/* Of a label at (0, 0) whose em is 800 screen pixels, in pixels. */
static double baseline_of(hb_font_t *font) {
    hb_font_extents_t extents;
    hb_font_get_h_extents(font, &extents);
    return 160 * (0.625 + (extents.ascender + extents.descender) / 4096.0);
}

/* A channel's light, and its mean place in pixels from the top left. */
static void assert_patch(Frame frame, uint32_t channel, double x, double y, double light) {
    const Vec got = frame_centroid(frame, channel, 0);
    assert_near(got.z, light, 0.01 * light);
    assert_near(got.x + SIDE / 2.0, x, 0.25);
    assert_near(SIDE / 2.0 - got.y, y, 0.25);
}

static double area_of(hb_font_t *font, uint32_t character, double center[2]) {
    const double scale = 160 / 2048.0;
    hb_glyph_extents_t box;
    assert_true(hb_font_get_glyph_extents(font, glyph_of(font, character), &box));
    center[0] = (box.x_bearing + box.width / 2.0) * scale;
    center[1] = baseline_of(font) - (box.y_bearing + box.height / 2.0) * scale;
    return -box.width * scale * box.height * scale;
}

static void each_form_keeps_its_colors_and_its_place(void **state) {
    (void)state;
    hb_font_t *font = open_font(DEJAVU);
    save_color_fonts(font);
    Stage *stage = stage_open(
        "fn mark(file, at = vec2(0), anchor = vec2(0), opacity = 1.0) =>\n"
        "    label(\"\u2003\", at, 800, #00ff00, file, anchor: anchor, opacity: opacity)\n"
        "main = scene(shots: [for layer in [\n"
        "    mark(\"sbix.ttf\"), mark(\"svg.ttf\"), mark(\"layers.ttf\"),\n"
        "    mark(\"sbix.ttf\", (50, 1000), (0, 1), 0.5),\n"
        "    group(mark(\"svg.ttf\"), position: (100, 50, 0), scale: 0.5),\n"
        "    label(\"I\", 0, 800, #00ff00, \"sbix.ttf\"),\n"
        "]: shot(1s, layer)])\n");
    const double baseline = baseline_of(font);
    for (int shot = 0; shot < 2; shot++) {
        const Frame frame = stage_render(stage, SIDE, SIDE, shot + 0.5);
        assert_patch(frame, 0, 160 / 3.0, baseline - 160 / 3.0, 4800);
        assert_patch(frame, 2, 80, baseline - 80, 1600);
        assert_near(frame_total(frame, 1), 0, 0);
    }
    double center[2];
    const double outer = area_of(font, SQUARE, center);
    const double inner = area_of(font, SMALL_SQUARE, center);
    const Frame layered = stage_render(stage, SIDE, SIDE, 2.5);
    assert_patch(layered, 2, center[0], center[1], inner);
    assert_near(frame_total(layered, 0), outer - inner, 0.01 * outer);
    assert_patch(stage_render(stage, SIDE, SIDE, 3.5), 2, 90, baseline - 80, 800);
    assert_patch(stage_render(stage, SIDE, SIDE, 4.5), 2, 60, baseline / 2 - 30, 400);
    const double stem = area_of(font, 'I', center);
    assert_patch(stage_render(stage, SIDE, SIDE, 5.5), 1, center[0], center[1], stem);
    stage_close(stage);
    hb_font_destroy(font);

    static const char *const faults[][2] = {
        {"painted", "\"DejaVu Sans\" are in COLR version 1, a form that is not read"},
        {"palette", "SVG with colours from a palette, a form that is not read"},
        {"broken", "is damaged"},
    };
    for (size_t i = 0; i < FX_COUNT_OF(faults); i++)
        assert_refused(".",
                       fx_format(files_arena(),
                                 "x = label(\"\u2003\", font: \"%s.ttf\")\n" EMPTY_MAIN,
                                 faults[i][0]),
                       faults[i][1]);
}

/* Noto's pictures are 109 pixels to the em, and their tops are 101 above the baseline. The label's
 * own place puts that on a whole pixel. */
static void an_emoji_is_its_png(void **state) {
    (void)state;
    hb_font_t *font = open_font(NOTO);
    hb_blob_t *blob = hb_ot_color_glyph_reference_png(font, glyph_of(font, 0x1f98a));
    unsigned size;
    const char *data = hb_blob_get_data(blob, &size);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, data, size));
    image.format = PNG_FORMAT_RGB;
    uint8_t *pixels = FX_NEW(files_arena(), uint8_t, (size_t)3 * image.width * image.height);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    const double top = (101 - baseline_of(font) * 109 / 160) * 5;
    hb_blob_destroy(blob);
    hb_font_destroy(font);
    Stage *stage = stage_open(fx_format(
        files_arena(),
        "main = scene(shots: shot(1s, label(\"\U0001f98a\", (0, %f), 545, font: \"" NOTO "\")))\n",
        top));
    const Frame frame = stage_render(stage, SIDE, SIDE, 0);
    double gap = 0;
    for (uint32_t at = 0; at < 3 * image.width * image.height; at++)
        gap +=
            abs(frame_byte(frame, at / 3 % image.width, at / 3 / image.width, at % 3) - pixels[at]);
    assert_true(frame_total(frame, 0) > 3000);
    assert_near(gap / (3 * image.width * image.height), 0, 0.5);
    stage_close(stage);
}

/* A red disc to the right of a bar. */
static void a_mask_has_its_emoji(void **state) {
    (void)state;
    Stage *stage =
        stage_open("a = simulate(emitter(count: 500, size: 100, speed: 0,\n"
                   "    mask: label(\"I\U0001f534\", font: [font(), \"" NOTO "\"])))\n" EMPTY_MAIN);
    const Table born = stage_read(stage, "a", 0);
    double on_disc = 0;
    for (uint32_t i = 0; i < born.rows; i++)
        on_disc += cell_vec(born, i, "").x > -40;
    /* The bar is 0.094 by 0.711 ems, and the disc 1.08 across. */
    assert_near(on_disc / born.rows, 0.916 / (0.916 + 0.067), 0.02);
    stage_close(stage);
    FxText crowd = fx_text(files_arena());
    for (int i = 0; i < 257; i++)
        fx_text_print(&crowd, "\U0001f534");
    assert_refused(
        ".",
        fx_format(files_arena(), "x = label(\"%s\", font: \"" NOTO "\")\n" EMPTY_MAIN, crowd.data),
        "it has over 256 glyphs in colour");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_keeps_its_colors_and_its_place),
        cmocka_unit_test(an_emoji_is_its_png),
        cmocka_unit_test(a_mask_has_its_emoji),
    };
    return RUN_WITH_FILES("fonts", tests);
}
