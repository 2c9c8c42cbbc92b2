/* Pixel formats, alpha and passes against their formulas, on both devices. */
#include "tests/stdlib/regions.h"

#include <float.h>
#include <math.h>

enum {
    WIDTH = 96,
    HEIGHT = 64,
    PIXELS = WIDTH * HEIGHT
};

/* The pixels that one unit covers at depth 1, for a field of view of 45 degrees. */
static const double focal = HEIGHT / 2.0 * 2.414213562373095;

static Picture draw(Stage *stage, Request request) {
    set_frame_size(stage->player, WIDTH, HEIGHT);
    return draw_picture(stage, stage->player, request, NULL);
}

static const void *colors(Stage *stage, uint32_t frame, FxPixelFormat format, bool is_transparent) {
    return draw(stage, (Request){frame, format, .is_transparent = is_transparent})
        .image.color.pixels;
}

static void turn_the_look_off(Stage *stage) {
    SET(stage, "glow", 0);
    SET(stage, "fringe", 0);
    SET(stage, "lens", 0);
    SET(stage, "shade", 0);
    SET(stage, "stripe", 0);
}

static double light_of(double level) {
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

/* Bytes are dithered by under a level. */
void integer_formats_follow_from_the_floats(void **state) {
    const float *floats = colors(*state, SPARKS_FRAME, FX_PIXELS_FLOAT, false);
    const uint16_t *halves = colors(*state, SPARKS_FRAME, FX_PIXELS_RGBA16, false);
    const uint8_t *bytes = colors(*state, SPARKS_FRAME, FX_PIXELS_RGBA8, false);
    const uint16_t *packed = colors(*state, SPARKS_FRAME, FX_PIXELS_RGB565, false);
    float brightest = 0;
    for (size_t i = 0; i < (size_t)4 * PIXELS; i++) {
        const double level = srgb_level(fmin(floats[i], 1));
        brightest = fmaxf(brightest, floats[i]);
        assert_near(halves[i], level * 257, 0.55);
        assert_near(bytes[i], level, 1);
        if (i % 4 == 3)
            assert_true(floats[i] == 1);
    }
    assert_true(brightest > 3);
    for (size_t i = 0; i < PIXELS; i++) {
        assert_near(packed[i] >> 11, bytes[4 * i] * 31.0 / 255, 0.94);
        assert_near(packed[i] >> 5 & 63, bytes[4 * i + 1] * 63.0 / 255, 0.94);
        assert_near(packed[i] & 31, bytes[4 * i + 2] * 31.0 / 255, 0.94);
    }
    /* A transition mixes what a screen would show. Bytes are rounded and dithered twice in it. */
    halves = colors(*state, SWEEP_FRAME, FX_PIXELS_RGBA16, false);
    bytes = colors(*state, SWEEP_FRAME, FX_PIXELS_RGBA8, false);
    for (size_t i = 0; i < (size_t)4 * PIXELS; i++)
        assert_near(bytes[i], halves[i] / 257.0, 2);
}

void a_transparent_picture_over_its_background_is_the_opaque_one(void **state) {
    static const double background[4] = {0.01, 0.02, 0.06, 1};
    turn_the_look_off(*state);
    const float *opaque = colors(*state, SPARKS_FRAME, FX_PIXELS_FLOAT, false);
    const float *clear = colors(*state, SPARKS_FRAME, FX_PIXELS_FLOAT, true);
    for (size_t i = 0; i < (size_t)4 * PIXELS; i++) {
        assert_true(clear[i | 3] == 0); /* sparks only add */
        assert_near(clear[i] + background[i % 4], opaque[i], 1e-5);
    }
}

/* Over black, the straight colour times its alpha is the light again, however faint. */
void straight_alpha_carries_a_glow(void **state) {
    SET(*state, "stripe", 0);
    const float *floats = colors(*state, SPARKS_FRAME, FX_PIXELS_FLOAT, true);
    const uint8_t *bytes = colors(*state, SPARKS_FRAME, FX_PIXELS_RGBA8, true);
    const uint16_t *halves = colors(*state, SPARKS_FRAME, FX_PIXELS_RGBA16, true);
    uint32_t faint = 0;
    for (size_t i = 0; i < (size_t)4 * PIXELS; i++) {
        const double light = fmin(floats[i], 1);
        const double alpha = bytes[i | 3] / 255.0;
        if (i % 4 == 0) {
            const double peak = fminf(fmaxf(floats[i], fmaxf(floats[i + 1], floats[i + 2])), 1);
            assert_between(alpha, peak - 1e-6, peak + 1.001 / 255);
            faint += peak > 0 && peak < 0.02;
        }
        if (i % 4 == 3)
            continue;
        assert_near(light_of(bytes[i] / 255.0) * alpha, light, 0.005 * alpha);
        assert_near(light_of(halves[i] / 65535.0) * halves[i | 3] / 65535, light, 3e-5);
    }
    assert_true(faint > 100);
    /* White at half opacity is white. */
    turn_the_look_off(*state);
    SET(*state, "stripe", 0.5);
    bytes = colors(*state, SPARKS_FRAME, FX_PIXELS_RGBA8, true);
    const uint8_t *pixel = &bytes[(size_t)4 * (7 * WIDTH + 15)];
    assert_memory_equal(pixel, ((uint8_t[]){255, 255, 255}), 3);
    assert_near(pixel[3], 127.5, 0.5);
}

/* The ball is alone in the left half, but for splats that cover well under a pixel in all. Seen at
 * an angle a from the axis with an angular radius r, a ball's image is an ellipse of area
 * pi sin^2 r cos r / (cos^2 a - sin^2 r)^(3/2). Rays are half a pixel thick, and widen it. */
void alpha_is_the_area_covered_in_focus_and_out_of_it(void **state) {
    const double square = 45 * 45 + 220 * 220;
    const double sine = 30 * 30 / square;
    const double area =
        acos(-1) * sine * sqrt(1 - sine) / pow(220 * 220 / square - sine, 1.5) * focal * focal;
    const double rim = 2 * sqrt(acos(-1) * area) * 0.5;
    turn_the_look_off(*state);
    for (int is_blurred = 0; is_blurred < 2; is_blurred++) {
        SET(*state, "lens", is_blurred ? 15 : 0);
        const Request request = {SOLID_FRAME, FX_PIXELS_FLOAT, true, .samples = 2};
        const float *floats = draw(*state, request).image.color.pixels;
        double covered = 0;
        uint32_t partial = 0;
        for (size_t i = 0; i < PIXELS; i++) {
            const double alpha = i % WIDTH < WIDTH / 2 ? floats[4 * i + 3] : 0;
            covered += alpha;
            partial += alpha > 0.15 && alpha < 0.85;
        }
        assert_between(covered, area, area + 1.5 * rim);
        assert_between(partial, is_blurred ? 3 * rim : 0.5 * rim, is_blurred ? 9 * rim : 2 * rim);
        assert_true(floats[3] == 0 && floats[2] == 0); /* the sky is left out */
        assert_near(floats[4 * (HEIGHT / 2 * WIDTH + 32) + 3], 1, 1e-6);
    }
}

typedef struct {
    double depth;
    Vec normal;
    FxPixelId id;
    Vec ray; /* through the pixel's centre, as deep as 1 */
} Aov;

static Aov aov_at(const FxImage *image, uint32_t x, uint32_t y) {
    const float *normal = plane_at(image->normal, 3 * sizeof(float), x, y);
    return (Aov){*(const float *)plane_at(image->depth, sizeof(float), x, y),
                 {normal[0], normal[1], normal[2]},
                 *(const FxPixelId *)plane_at(image->id, sizeof(FxPixelId), x, y),
                 {(x + 0.5 - WIDTH / 2.0) / focal, (HEIGHT / 2.0 - y - 0.5) / focal, -1}};
}

/* The lens, the look and motion blur are all on, and none may show. A pixel is 2.6 units wide. */
void passes_of_solids_follow_their_geometry(void **state) {
    const Picture picture = draw(*state, (Request){SOLID_FRAME, .has_passes = true, .samples = 3});
    const Vec eye = {0, 0, 200};
    uint32_t counts[3] = {0};
    for (uint32_t i = 0; i < PIXELS; i++) {
        const Aov aov = aov_at(&picture.image, i % WIDTH, i / WIDTH);
        const Vec offset = vec_sub(vec_add(eye, vec_scale(aov.ray, aov.depth)), (Vec){-45, 0, -20});
        const Vec on_face = vec_add(eye, vec_scale(aov.ray, 142.5));
        assert_in_range(aov.id.layer, 0, 3);
        if (aov.id.layer == 0) {
            assert_true(aov.depth == FLT_MAX && vec_length(aov.normal) == 0 && !aov.id.item);
            counts[0]++;
        } else if (aov.id.layer == 1) {
            assert_between(vec_length(offset), 29.5, 33);
            assert_vec_near(aov.normal, vec_unit(offset), 0.15);
            assert_near(vec_length(aov.normal), 1, 1e-5);
            counts[1]++;
        }
        if (fabs(on_face.x - 50) < 16 && fabs(on_face.y + 10) < 16 && aov.id.layer != 3) {
            assert_int_equal(aov.id.layer, 2);
            assert_near(aov.depth, 142.5, 1e-3);
            assert_vec_near(aov.normal, ((Vec){0, 0, 1}), 1e-5);
            counts[2]++;
        }
    }
    assert_true(counts[0] > PIXELS / 2 && counts[1] > 340 && counts[2] > 250);
}

/* Halfway through the shutter's time, in the incoming shot, which began at 1 s. A sprite's radius
 * is 35 pixels of a frame 1080 high. */
void passes_name_the_particles_where_they_are(void **state) {
    const Picture picture = draw(*state, (Request){SWEEP_FRAME, .has_passes = true, .samples = 2});
    const Table swarm = stage_read(*state, "swarm", 0.25);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < PIXELS; i++) {
        const Aov aov = aov_at(&picture.image, i % WIDTH, i / WIDTH);
        double nearest = FLT_MAX;
        for (uint32_t id = 0; id < swarm.rows; id++) {
            const Vec at = cell_vec(swarm, id, "");
            const double depth = 240 - at.z;
            const double apart = hypot(at.x / depth - aov.ray.x, at.y / depth - aov.ray.y) * focal /
                                 (35.0 * HEIGHT / 1080);
            nearest = apart < 0.9 ? fmin(nearest, depth) : nearest;
            if (aov.id.layer && aov.id.item == id) {
                assert_between(apart, 0, 1);
                assert_near(aov.depth, depth, 1e-3);
                assert_int_equal(aov.id.layer, 1);
                assert_vec_near(aov.normal, ((Vec){0, 0, 1}), 1e-6);
                seen++;
            }
        }
        assert_true(aov.depth <= nearest + 1e-3);
    }
    assert_true(seen > 1000);
}
