/* Mipmaps, pictures drawn small, and the light of a sky, against sums over every texel. */
#include "base/file.h"
#include "compiler/assets/image/texture.h"
#include "tests/assets/files.h"

#include <math.h>

enum {
    SIDE = 640,      /* of the charts */
    SKY_WIDTH = 1000 /* so that its texels do not line up with any grid */
};

static double linear(double byte) {
    return byte <= 10 ? byte / 255 / 12.92 : pow((byte / 255 + 0.055) / 1.055, 2.4);
}

static double overlap(double low, double high, uint32_t texel) {
    return fmax(fmin(high, texel + 1) - fmax(low, texel), 0);
}

/* A clear texel is bright red, which must show in no mean. */
static uint32_t odd_texel(uint32_t x, uint32_t y) {
    return (x * 7 + y * 3) % 5 ? (x * 37 % 256 << 8) | (y * 90 % 256 << 16) | 255U << 24 : 255;
}

static FxLight odd_mean(FxSize size, FxSize level, uint32_t at) {
    const double across = (double)size.width / level.width;
    const double down = (double)size.height / level.height;
    const double left = at % level.width * across;
    const double top = floor((double)at / level.width) * down;
    FxLight mean = {0};
    for (uint32_t i = 0; i < size.width * size.height; i++) {
        const uint32_t word = odd_texel(i % size.width, i / size.width);
        const double share = overlap(left, left + across, i % size.width) *
                             overlap(top, top + down, i / size.width) / (across * down);
        for (uint32_t c = 0; c < 4 && word >> 24; c++)
            mean[c] += (float)(share * linear(word >> 8 * c & 255));
    }
    return mean;
}

static void mipmaps_are_means_of_premultiplied_light(void **state) {
    (void)state;
    static const FxSize sizes[] = {{1, 1}, {37, 21}, {2, 45}, {64, 3}};
    for (const FxSize *size = sizes; size < sizes + FX_COUNT_OF(sizes); size++) {
        uint32_t words[37 * 21];
        for (uint32_t i = 0; i < size->width * size->height; i++)
            words[i] = odd_texel(i % size->width, i / size->width);
        const FxTexture texture = fx_texture_of_bytes(files_arena(), *size, (uint8_t *)words,
                                                      size->width * sizeof *words);
        const FxMipmap first = fx_mipmap_next((FxMipmap){0, *size});
        for (uint32_t i = 0;
             first.start < texture.length && i < first.size.width * first.size.height; i++) {
            FxLight light;
            fx_texels_decode(&texture.codec, fx_texels_from(texture.texels, first.start + i), 1,
                             &light);
            const FxLight mean = odd_mean(*size, first.size, i);
            for (int c = 0; c < 3; c++)
                assert_near(srgb_level(light[c]), srgb_level(mean[c]), 0.55);
            assert_near(light[3], mean[3], 1 / 255.0);
        }
        FxLight last;
        fx_texels_decode(&texture.codec, fx_texels_from(texture.texels, texture.length - 1), 1,
                         &last);
        for (int c = 0; c < 3; c++)
            assert_near(srgb_level(last[c]), srgb_level(odd_mean(*size, (FxSize){1, 1}, 0)[c]),
                        0.55);
    }
}

static void save(const char *name, const char *header, const void *pixels, size_t size) {
    FxText text = fx_text(files_arena());
    fx_text_print(&text, "%s", header);
    fx_text_append(&text, pixels, size);
    FxError error;
    assert_int_equal(fx_file_write(name, (FxBytes){text.data, text.size}, &error), FX_OK);
}

/* Red is one white column in 8, green one white row in 8, and blue a board of 20 texels. */
static void save_chart(void) {
    uint8_t *bytes = FX_NEW(files_arena(), uint8_t, (size_t)3 * SIDE * SIDE);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        bytes[3 * i] = i % 8 ? 0 : 255;
        bytes[3 * i + 1] = i / SIDE % 8 ? 0 : 255;
        bytes[3 * i + 2] = (i % SIDE / 20 + i / SIDE / 20) % 2 ? 0 : 255;
    }
    save("chart.ppm", "P6 640 640 255\n", bytes, (size_t)3 * SIDE * SIDE);
}

/* A sun of 2 by 2 texels gives most of the light. A PFM's rows run upward. */
static float sky_texel(uint32_t x, uint32_t y, uint32_t channel) {
    static const uint32_t suns[3][2] = {{301, 171}, {998, 249}, {640, 57}};
    return x - suns[channel][0] < 2 && y - suns[channel][1] < 2 ? 1e5F : 0.05F;
}

static void save_sky(void) {
    const size_t count = (size_t)3 * SKY_WIDTH * SKY_WIDTH / 2;
    float *light = FX_NEW(files_arena(), float, count);
    for (uint32_t i = 0; i < count; i++)
        light[i] = sky_texel(i / 3 % SKY_WIDTH, SKY_WIDTH / 2 - 1 - i / 3 / SKY_WIDTH, i % 3);
    save("sky.pfm", "PF\n1000 500\n-1.0\n", light, count * sizeof *light);
}

enum {
    FIRST,
    LATER,
    BY_HAND,
    LIT,
    SEEN
};

/* A frame of 54 rows has a pixel for each 20 of the screen's. */
static const char scene[] =
    "param size = (1.0, 1.0)\n"
    "param turn = 0.0\n"
    "param azimuth = 0.0\n"
    "param elevation = 0.0\n"
    "chart = image(\"chart.ppm\")\n"
    "by_hand = with(chart, texels: map(chart.size, fn(at) => chart.texels[at.y, at.x]))\n"
    "fn shown(image) => group(picture(image, size: size * 20, anchor: .center),\n"
    "    position: (540, 540, 0), rotation: (0, 0, turn))\n"
    "fn view(fov) => orbit(azimuth: azimuth, elevation: elevation, distance: 300, fov: fov)\n"
    "main = scene(sky: image(\"sky.pfm\"), sky_rotation: turn, exposure: 0.1, shots: [\n"
    "    shot(1s, shown(chart), background: 0),\n"
    "    shot(1s, [picture(by_hand, size: 0.01, opacity: 0), shown(chart)], background: 0),\n"
    "    shot(1s, shown(by_hand), background: 0),\n"
    "    shot(1s, [mesh(cube, size: 200, color: 1), ambient_light(0)], camera: view(10deg)),\n"
    "    shot(1s, camera: view(60deg)),\n"
    "])\n";

static Stage *stage;

static Frame chart_at(int shot, double width, double height) {
    SET(stage, "size", width, height);
    return stage_render(stage, 54, 54, shot);
}

static int open_stage(void **state) {
    (void)state;
    if (!stage) {
        save_chart();
        save_sky();
        stage = stage_open(scene);
    }
    stage_reset(stage);
    return 0;
}

static void a_small_picture_is_its_mean_however_it_is_turned(void **state) {
    (void)state;
    for (int shot = FIRST; shot <= BY_HAND; shot++)
        for (int step = 0; step < 3; step++) {
            SET(stage, "turn", 0.4 * step);
            const Frame frame = chart_at(shot, 10, 10);
            for (uint32_t i = 0; i < 36; i++)
                for (uint32_t channel = 0; channel < 2; channel++)
                    assert_near(frame_byte(frame, 24 + i % 6, 24 + i / 6, channel),
                                srgb_level(1 / 8.0), 1.5);
        }
}

/* The picture made by hand is the chart with its axes swapped. */
static void a_squeezed_picture_stays_sharp_on_its_other_axis(void **state) {
    (void)state;
    for (int shot = FIRST; shot <= BY_HAND; shot++) {
        const Frame frame = chart_at(shot, 40, SIDE);
        const uint32_t rows = shot == BY_HAND ? 0 : 1;
        for (uint32_t y = 0; y < 54; y++) {
            assert_near(frame_byte(frame, 25, y, rows), (y + SIDE / 2 - 27) % 8 ? 0 : 255, 0);
            assert_near(frame_byte(frame, 25, y, 1 - rows), srgb_level(1 / 8.0), 1);
        }
    }
}

/* Between sizes that are 0.2% apart, an edge near the middle moves 0.01 of a pixel. */
static void a_zoom_does_not_pop(void **state) {
    (void)state;
    static const double grains[] = {1, 1.6, 2, 2.5, 3.2, 4, 5, 6.4, 8, 10, 12.8, 16, 20};
    for (int shot = FIRST; shot <= LATER; shot++)
        for (size_t i = 0; i < FX_COUNT_OF(grains); i++) {
            const double side = SIDE / grains[i];
            const Frame larger = chart_at(shot, side * 1.001, side * 1.001);
            const Frame smaller = chart_at(shot, side * 0.999, side * 0.999);
            for (uint32_t at = 0; at < 300; at++) {
                const uint32_t x = 22 + at / 3 % 10;
                const uint32_t y = 22 + at / 30;
                assert_near(frame_light(larger, x, y, at % 3), frame_light(smaller, x, y, at % 3),
                            0.03);
            }
        }
}

/* What a white surface shows, by the quadratic that stands for the cosine. */
static double sky_integral(Vec normal, double turn, uint32_t channel) {
    double sum = 0;
    for (uint32_t y = 0; y < SKY_WIDTH / 2; y++)
        for (uint32_t x = 0; x < SKY_WIDTH; x++) {
            const double down = (y + 0.5) * 2 * M_PI / SKY_WIDTH;
            const double around = (x + 0.5) * 2 * M_PI / SKY_WIDTH - M_PI - turn;
            const double cosine = vec_dot(
                normal, (Vec){sin(around) * sin(down), cos(down), -cos(around) * sin(down)});
            sum += sky_texel(x, y, channel) * sin(down) * M_PI / SKY_WIDTH / SKY_WIDTH *
                   (3 / 8.0 + 2 * cosine + 15 / 8.0 * cosine * cosine);
        }
    return fmax(sum, 0);
}

static void a_small_sun_lights_with_all_its_energy(void **state) {
    (void)state;
    static const struct {
        double azimuth, elevation, turn;
        Vec normal;
    } faces[] = {{0, 0, 0, {0, 0, 1}},
                 {-M_PI_2, 0, 0.3, {-1, 0, 0}},
                 {0, 1.5, 1, {0, 1, 0}},
                 {M_PI_2, 0, -2, {1, 0, 0}}};
    for (size_t i = 0; i < FX_COUNT_OF(faces); i++) {
        SET(stage, "azimuth", faces[i].azimuth);
        SET(stage, "elevation", faces[i].elevation);
        SET(stage, "turn", faces[i].turn);
        const Frame frame = stage_render(stage, 16, 16, LIT);
        for (uint32_t channel = 0; channel < 3; channel++) {
            const double expected = 0.1 * sky_integral(faces[i].normal, faces[i].turn, channel);
            assert_near(frame_total(frame, channel) / 256, expected, 0.02 * expected + 0.002);
        }
    }
}

/* A pixel is 11 texels wide, so one sample of each would mostly miss the sun. */
static void a_sky_seen_small_never_loses_its_sun(void **state) {
    (void)state;
    for (int step = 0; step < 8; step++) {
        SET(stage, "azimuth", M_PI + 0.011 * step);
        const Frame frame = stage_render(stage, 16, 16, SEEN);
        assert_between(frame_total(frame, 1) - frame_total(frame, 0), 0.99, 16);
    }
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mipmaps_are_means_of_premultiplied_light),
        cmocka_unit_test_setup(a_small_picture_is_its_mean_however_it_is_turned, open_stage),
        cmocka_unit_test_setup(a_squeezed_picture_stays_sharp_on_its_other_axis, open_stage),
        cmocka_unit_test_setup(a_zoom_does_not_pop, open_stage),
        cmocka_unit_test_setup(a_small_sun_lights_with_all_its_energy, open_stage),
        cmocka_unit_test_setup(a_sky_seen_small_never_loses_its_sun, open_stage),
    };
    /* They save their own files. */
    return RUN_WITH_FILES("true", tests);
}
