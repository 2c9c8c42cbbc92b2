/* Pictures as other programs save them, `pigment`, and births on a mask. */
#include "compiler/assets/image/image.h"
#include "tests/assets/files.h"

#include <math.h>

static FxTexture imported(const char *name) {
    FxError error;
    const FxImageFile file = {files_arena(), name, file_content(name), .error = &error};
    FxStill still;
    if (fx_image_import(&file, &still) != FX_OK)
        fail_msg("%s", error.message);
    return still.texture;
}

static double linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static FxLight texel(FxTexture image, size_t index) {
    FxLight light;
    fx_texels_decode(&image.codec, fx_texels_from(image.texels, index), 1, &light);
    return light;
}

static Vec light_at(FxTexture image, uint32_t x, uint32_t y) {
    const FxLight light = texel(image, x + y * image.size.width);
    return vec_scale((Vec){light[0], light[1], light[2]}, light[3] > 0 ? 1 / light[3] : 0);
}

static double alpha_at(FxTexture image, uint32_t x) {
    return texel(image, x)[3];
}

static Vec grey(double level) {
    return (Vec){level, level, level};
}

static void check_card(const char *name, double tolerance) {
    const FxTexture image = imported(name);
    assert_int_equal(image.size.width, 64);
    assert_int_equal(image.size.height, 32);
    const Vec quarters[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, grey(linear(128.0 / 255))};
    for (uint32_t i = 0; i < 4; i++)
        assert_vec_near(light_at(image, 16 + i % 2 * 32, 8 + i / 2 * 16), quarters[i], tolerance);
    assert_near(alpha_at(image, 0), 1, 0);
}

static void every_format_gives_the_same_card(void **state) {
    (void)state;
    const char *exact[] = {"rgb.png",   "palette.png",   "deep.png",    "interlaced.png",
                           "card.bmp",  "card.gif",      "card.tga",    "card.ppm",
                           "card.tiff", "lossless.webp", "misnamed.jpg"};
    const char *lossy[] = {"card.jpg", "full.jpg", "progressive.jpg", "cmyk.jpg", "lossy.webp"};
    for (size_t i = 0; i < FX_COUNT_OF(exact); i++)
        check_card(exact[i], 2e-5);
    for (size_t i = 0; i < FX_COUNT_OF(lossy); i++)
        check_card(lossy[i], 0.025);
}

static void grey_and_alpha_are_kept(void **state) {
    (void)state;
    const struct {
        const char *name;
        Vec first;
        double alphas[2];
    } pairs[] = {
        {"grey.png", grey(0), {1, 1}},
        {"bits.pbm", grey(0), {1, 1}},
        {"grey16.png", grey(linear(0x1234 / 65535.0)), {1, 1}},
        {"alpha.png", {1, 0, 0}, {128.0 / 255, 0}},
        {"alpha16.png", {1, 0, 0}, {128.0 / 255, 0}},
        {"alpha.webp", {1, 0, 0}, {128.0 / 255, 0}},
        {"keyed.png", {1, 0, 0}, {1, 0}},
        {"grey_alpha.png", grey(1), {128.0 / 255, 0}},
    };
    for (size_t i = 0; i < FX_COUNT_OF(pairs); i++) {
        const FxTexture image = imported(pairs[i].name);
        assert_vec_near(light_at(image, 0, 0), pairs[i].first, 2e-5);
        assert_vec_near(light_at(image, 1, 0), grey(pairs[i].alphas[1]), 0);
        for (uint32_t x = 0; x < 2; x++)
            assert_near(alpha_at(image, x), pairs[i].alphas[x], 1e-5);
    }
}

static void exif_turns_a_picture_as_imagemagick_does(void **state) {
    (void)state;
    for (int turn = 1; turn <= 8; turn++) {
        const FxTexture expected = imported(fx_format(files_arena(), "upright%d.png", turn));
        const FxTexture image = imported(fx_format(files_arena(), "turned%d.jpg", turn));
        assert_int_equal(image.size.width, turn > 4 ? 32 : 64);
        assert_int_equal(image.size.height, expected.size.height);
        for (uint32_t y = 0; y < image.size.height; y++)
            for (uint32_t x = 0; x < image.size.width; x++)
                assert_vec_near(light_at(image, x, y), light_at(expected, x, y), 0.03);
    }
}

static void large_pictures_are_averaged_in_linear_light(void **state) {
    (void)state;
    const FxTexture stripes = imported("stripes.png");
    assert_int_equal(stripes.size.width, 4096);
    assert_int_equal(stripes.size.height, 6);
    for (uint32_t i = 0; i < stripes.length; i++)
        assert_near(texel(stripes, i)[1], i < 4096 * 6 ? i % 2 : linear(188.0 / 255), 2e-5);
    const FxTexture tall = imported("tall.png");
    for (uint32_t i = 0; i < tall.length; i++) {
        assert_near(texel(tall, i)[0], linear(128.0 / 255), 2e-5);
        assert_near(alpha_at(tall, i), 1, 0);
    }
}

static void pigment_blends_linear_light_without_fringes(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "places = [(0.25, 0.25), (0.5, 0.25), (0.5, 0.5), (-3, 7), (0.5 + 0.25 / 64, 0)]\n"
        "card = map(5, fn(i) => pigment(image(\"rgb.png\"), at: places[i]).rgb)\n"
        "edge = pigment(image(\"keyed.png\"), at: 0.5)\n"
        "grid = simulate(from: emitter(count: 4, shape: .grid))\n"
        "painted = map(4, fn(i) => bind(pigment(image(\"rgb.png\")).rgb, particle, "
        "grid.shown[i]))\n" EMPTY_MAIN);
    const double mid = linear(128.0 / 255);
    const Vec blends[] = {
        {1, 0, 0}, {0.5, 0.5, 0}, grey((1 + mid) / 4), {0, 0, 1}, {0.25, 0.75, 0}};
    const Table card = stage_read(stage, "card", 0);
    for (uint32_t i = 0; i < FX_COUNT_OF(blends); i++)
        assert_vec_near(cell_vec(card, i, ""), blends[i], 2e-5);
    const Table edge = stage_read(stage, "edge", 0);
    assert_near(cell_at(edge, 0, 0), 1, 1e-6);
    assert_near(cell_at(edge, 0, 3), 0.5, 1e-6);
    const Vec quarters[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, grey(mid)};
    const Table painted = stage_read(stage, "painted", 0);
    for (uint32_t i = 0; i < FX_COUNT_OF(quarters); i++)
        assert_vec_near(cell_vec(painted, i, ""), quarters[i], 2e-5);
    stage_close(stage);
}

enum {
    BIRTHS = 4000
};

/* The card is opaque, so its quarters share the births by luminance. Chance alone would miss those
 * shares by 30 or so. The other mask is clear on its right. */
static void a_mask_gives_birth_by_weight(void **state) {
    (void)state;
    Stage *stage =
        stage_open("swarm = simulate(from: [\n"
                   "    emitter(mask: image(\"rgb.png\"), size: (100, 20, 9), center: (0, 0, 5)),\n"
                   "    emitter(mask: image(\"alpha.png\"), size: 10)])\n"
                   "known = map(8000, fn(i) => record(home: swarm.shown[i].home, uv: "
                   "swarm.shown[i].uv))\n" EMPTY_MAIN);
    const Table swarm = stage_read(stage, "swarm", 0);
    const Table later = stage_read(stage, "known", 0.1);
    double counts[4] = {0};
    for (uint32_t i = 0; i < BIRTHS; i++) {
        const Vec at = cell_vec(swarm, i, "");
        const Vec by_uv = {(cell(later, i, "uv.x") - 0.5) * 40, (0.5 - cell(later, i, "uv.y")) * 20,
                           5};
        assert_vec_near(at, by_uv, 1e-5);
        assert_vec_near(at, cell_vec(later, i, "home."), 0);
        counts[(at.x > 0) + 2 * (at.y < 0)]++;
        assert_between(cell(swarm, BIRTHS + i, "x"), -5, 0);
        assert_between(cell(swarm, BIRTHS + i, "y"), -2.5, 2.5);
    }
    const double weights[] = {0.2126, 0.7152, 0.0722, linear(128.0 / 255)};
    for (uint32_t i = 0; i < 4; i++)
        assert_near(counts[i], BIRTHS * weights[i] / (1 + weights[3]), 6);
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_card),
        cmocka_unit_test(grey_and_alpha_are_kept),
        cmocka_unit_test(exif_turns_a_picture_as_imagemagick_does),
        cmocka_unit_test(large_pictures_are_averaged_in_linear_light),
        cmocka_unit_test(pigment_blends_linear_light_without_fringes),
        cmocka_unit_test(a_mask_gives_birth_by_weight),
    };
    return RUN_WITH_FILES("images", tests);
}
