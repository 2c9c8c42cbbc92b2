/* Keys, oscillators, palettes and integrals against their formulas, and noise by its statistics. */
#include "tests/stdlib/stage.h"

#include <math.h>

typedef enum {
    LINEAR,
    BEZIER,
    CATMULL_ROM,
    HOLD,
    CURVE_COUNT,
} Curve;

static const double key_times[] = {1, 2, 2.5, 4, 5};
/* With the first and the last repeated. */
static const double key_values[] = {2, 2, 6, -1, 3, 0.5, 0.5};

static double keyed(Curve curve, double time) {
    if (time <= 1 || time >= 5)
        return time <= 1 ? 2 : 0.5;
    int i = 0;
    while (key_times[i + 1] <= time)
        i++;
    const double t = (time - key_times[i]) / (key_times[i + 1] - key_times[i]);
    const double u = (const double[]){t, t * t, 1 - pow(1 - t, 2), t * t * (3 - 2 * t)}[i];
    const double *p = key_values + i;
    const double smooth = p[1] + (p[2] - p[1]) * u * u * (3 - 2 * u);
    const double tangents = (p[2] - p[0]) * u * pow(1 - u, 2) - (p[3] - p[1]) * u * u * (1 - u);
    return (const double[]){p[1] + (p[2] - p[1]) * u, smooth, smooth + tangents / 2, p[1]}[curve];
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/values.fx", NULL);
    return 0;
}

static void keys_follow_their_eases_and_curves(void **state) {
    const Table rows = stage_read(*state, "keyed_by_row", 0);
    for (uint32_t row = 0; row < rows.rows; row++) {
        const double time = row / 8.0;
        const Table now = stage_read(*state, "keyed", time);
        const Table just_before = stage_read(*state, "keyed", time - 1e-6);
        for (Curve curve = 0; curve < CURVE_COUNT; curve++) {
            assert_near(cell_at(now, 0, curve), keyed(curve, time), 1e-12);
            assert_near(cell_at(just_before, 0, curve), keyed(curve, time - 1e-6), 1e-12);
            assert_near(cell_at(rows, row, curve), keyed(curve, time), 1e-5);
        }
    }
}

static void keys_are_exact_at_their_edges(void **state) {
    for (size_t i = 0; i < FX_COUNT_OF(key_times); i++)
        for (Curve curve = 0; curve < CURVE_COUNT; curve++)
            assert_near(cell_at(stage_read(*state, "keyed", key_times[i]), 0, curve),
                        key_values[i + 1], 0);
    assert_near(stage_number(*state, "lone", 0), 7, 0);
    assert_near(stage_number(*state, "lone", 9), 7, 0);
    assert_near(stage_number(*state, "jump", 0.75), 0.75, 0);
    assert_near(stage_number(*state, "jump", 1), 5, 0);
    assert_near(stage_number(*state, "turning", 1.5), 3 * M_PI, 1e-12);
    const Table color = stage_read(*state, "fading", 0.25);
    assert_near(cell(color, 0, "r"), 0.75, 0);
    assert_near(cell(color, 0, "a"), 0.25, 0);
    assert_refused(NULL, "a = keys(2s: 1, 1s: 0)\n" EMPTY_MAIN, "in order of time");
}

static void oscillators_have_their_shapes(void **state) {
    const Table rows = stage_read(*state, "waves", 0);
    for (uint32_t row = 0; row < rows.rows; row++) {
        const double angle = M_PI * (row - 15.5) / 8 + M_PI / 2;
        const double waves[] = {sin(angle), asin(sin(angle)) * 2 / M_PI, copysign(1, sin(angle)),
                                remainder(angle, 2 * M_PI) / M_PI};
        for (uint32_t shape = 0; shape < FX_COUNT_OF(waves); shape++)
            assert_near(cell_at(rows, row, shape), 10 + 3 * waves[shape], 1e-5);
    }
    assert_vec_near(cell_vec(stage_read(*state, "swinging", 0.375), 0, ""), ((Vec){-1, -2, -3}),
                    1e-12);
}

static void a_palette_blends_evenly_and_holds_its_ends(void **state) {
    const double cases[][5] = {{-1, 1, 0, 0, 1},  {0.125, 0.75, 0.25, 0, 0.75},
                               {0.5, 0, 1, 0, 0}, {0.75, 0, 0.5, 0.5, 0.5},
                               {1, 0, 0, 1, 1},   {7, 0, 0, 1, 1}};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++)
        for (uint32_t part = 0; part < 4; part++)
            assert_near(cell_at(stage_read(*state, "blend", cases[i][0]), 0, part),
                        cases[i][part + 1], 0);
    assert_near(stage_number(*state, "plain", 0.3), 1, 0);
}

static void integrals_are_the_areas_under_their_signals(void **state) {
    const double times[] = {-2, 0, 0.4, 0.9, 1.3, 1.9, 2.5, 30};
    for (size_t i = 0; i < FX_COUNT_OF(times); i++) {
        const double t = times[i];
        const double rising = fmin(fmax(t, 0), 1.3);
        const double falling = fmin(fmax(t - 1.3, 0), 0.77);
        assert_near(stage_number(*state, "travelled", t),
                    fmin(t, 1.3) + rising * rising / 1.3 + falling * (3 - 1.5 * falling / 0.77),
                    1e-7);
        assert_near(stage_number(*state, "counted_up", t),
                    t + 3 * fmax(t - 0.777, 0) - 6 * fmax(t - 1.01, 0), 1e-7);
        const Table circled = stage_read(*state, "circled", t);
        assert_near(cell(circled, 0, "x"), sin(40 * t) / 40, 1e-7);
        assert_near(cell(circled, 0, "y"), t * t / 2, 1e-7);
    }
    assert_near(stage_number(*state, "scattered", 20), 10, 0.2);
}

static double mean_product(Table rows, uint32_t a, uint32_t b, double middle) {
    double sum = 0;
    for (uint32_t row = 0; row < rows.rows; row++)
        sum += (cell_at(rows, row, a) - middle) * (cell_at(rows, row, b) - middle);
    return sum / rows.rows;
}

enum {
    NOISE_3D = 2,
    NEAR = 4,
    FAR,
    RESEEDED,
    DRAWN,
    NEXT_DRAWN,
    PARTS,
    NEAR_PART = PARTS + 3,
};

static void noise_is_centred_smooth_and_spans_its_range(void **state) {
    const Table rows = stage_read(*state, "noises", 0);
    for (uint32_t column = 0; column < 4; column++) {
        double sum = 0;
        double largest = 0;
        double clipped = 0;
        for (uint32_t row = 0; row < rows.rows; row++) {
            sum += cell_at(rows, row, column);
            largest = fmax(largest, fabs(cell_at(rows, row, column)));
            clipped += fabs(cell_at(rows, row, column)) == 1;
        }
        assert_near(sum / rows.rows, 0, 0.02);
        assert_between(largest, 0.85, 1);
        assert_near(clipped / rows.rows, 0, 1e-3);
        assert_near(sqrt(mean_product(rows, column, column, 0)), 0.3, 0.03);
    }
    for (uint32_t row = 0; row < rows.rows; row++)
        assert_near(cell_at(rows, row, NEAR), cell_at(rows, row, NOISE_3D), 0.07);
    assert_near(mean_product(rows, NOISE_3D, FAR, 0), 0, 0.003);
    assert_near(mean_product(rows, NOISE_3D, RESEEDED, 0), 0, 0.003);
    assert_near(mean_product(rows, DRAWN, DRAWN, 0.5), 1.0 / 12, 0.002);
    assert_near(mean_product(rows, DRAWN, NEXT_DRAWN, 0.5), 0, 0.002);
}

/* Each part blends corners that are even from -1 to 1, whose variance is 1/3. Along each axis the
 * squares of the two quintic weights have a mean sum of 181/231. */
static void noise3_has_three_smooth_independent_parts(void **state) {
    const Table rows = stage_read(*state, "noises", 0);
    const double variance = pow(181.0 / 231, 3) / 3;
    for (uint32_t k = 0; k < 3; k++) {
        assert_near(mean_product(rows, PARTS + k, PARTS + k, 0), variance, 0.006);
        assert_near(mean_product(rows, PARTS + k, PARTS + (k + 1) % 3, 0), 0, 0.005);
    }
    for (uint32_t row = 0; row < rows.rows; row++)
        assert_near(cell_at(rows, row, NEAR_PART), cell_at(rows, row, PARTS), 0.08);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(keys_follow_their_eases_and_curves),
        STAGE_TEST(keys_are_exact_at_their_edges),
        STAGE_TEST(oscillators_have_their_shapes),
        STAGE_TEST(a_palette_blends_evenly_and_holds_its_ends),
        STAGE_TEST(integrals_are_the_areas_under_their_signals),
        STAGE_TEST(noise_is_centred_smooth_and_spans_its_range),
        STAGE_TEST(noise3_has_three_smooth_independent_parts),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
