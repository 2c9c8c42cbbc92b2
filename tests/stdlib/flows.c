/* Curl flow and turbulence: no divergence, and the strength, scale and pace that were asked for. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    PROBE_ROWS = 7
};

static const char *const flows[] = {"curl.", "turbulence."};

/* Root mean squares over the probes. `shear` is that of the terms that the divergence sums. */
typedef struct {
    Vec parts;
    double size, divergence, shear;
} Measures;

static Measures measure_flow(Table rows, const char *flow) {
    Measures sum = {0};
    for (uint32_t row = 0; row < rows.rows; row += PROBE_ROWS) {
        Vec sides[PROBE_ROWS];
        for (uint32_t i = 0; i < PROBE_ROWS; i++)
            sides[i] = cell_vec(rows, row + i, flow);
        const Vec slopes = vec_scale(
            (Vec){sides[1].x - sides[2].x, sides[3].y - sides[4].y, sides[5].z - sides[6].z}, 2);
        sum.parts =
            vec_add(sum.parts, (Vec){pow(sides[0].x, 2), pow(sides[0].y, 2), pow(sides[0].z, 2)});
        sum.size += vec_dot(sides[0], sides[0]);
        sum.divergence += pow(slopes.x + slopes.y + slopes.z, 2);
        sum.shear += vec_dot(slopes, slopes);
    }
    const double share = (double)PROBE_ROWS / rows.rows;
    const Vec parts = vec_scale(sum.parts, share);
    return (Measures){{sqrt(parts.x), sqrt(parts.y), sqrt(parts.z)},
                      sqrt(sum.size * share),
                      sqrt(sum.divergence * share),
                      sqrt(sum.shear * share)};
}

static double correlation(Table a, Table b, const char *flow) {
    double sum = 0;
    for (uint32_t row = 0; row < a.rows; row += PROBE_ROWS)
        sum += vec_dot(cell_vec(a, row, flow), cell_vec(b, row, flow));
    return sum * PROBE_ROWS / a.rows / (measure_flow(a, flow).size * measure_flow(b, flow).size);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/flows.fx", NULL);
    return 0;
}

static void flows_are_even_and_have_no_divergence(void **state) {
    const Table rows = stage_read(*state, "flows", 1.7);
    for (size_t i = 0; i < FX_COUNT_OF(flows); i++) {
        const Measures found = measure_flow(rows, flows[i]);
        assert_near(found.divergence / found.shear, 0, 1e-3);
        assert_near(found.size, 40, 4);
        assert_near(found.parts.x, 40 / sqrt(3), 5);
        assert_near(found.parts.y, 40 / sqrt(3), 5);
        assert_near(found.parts.z, 40 / sqrt(3), 5);
    }
}

static void a_local_flow_ends_at_its_radius_with_no_divergence(void **state) {
    SET(*state, "radius", 80);
    SET(*state, "reach", 70);
    const Table rows = stage_read(*state, "flows", 1.7);
    const Measures found = measure_flow(rows, "curl.");
    assert_near(found.divergence / found.shear, 0, 1e-3);
    assert_between(found.size, 5, 40);
    for (uint32_t row = 0; row < rows.rows; row++) {
        const double distance = vec_length(cell_vec(rows, row, "at."));
        if (distance > 79)
            assert_near(vec_length(cell_vec(rows, row, "curl.")), 0, distance > 80 ? 0 : 0.2);
    }
}

/* In an isotropic flow without divergence, waves of length L give shear / size = 2 pi / (L sqrt 5).
 * An eddy is half to all of a wave. */
static void eddies_have_their_size_and_detail_adds_finer_ones(void **state) {
    const Measures detailed = measure_flow(stage_read(*state, "flows", 0), "curl.");
    SET(*state, "detail", 0);
    const Table rows = stage_read(*state, "flows", 0);
    for (size_t i = 0; i < FX_COUNT_OF(flows); i++) {
        const Measures found = measure_flow(rows, flows[i]);
        assert_between(2 * M_PI / sqrt(5) * found.size / found.shear, 100, 200);
    }
    assert_between(detailed.shear / measure_flow(rows, "curl.").shear, 1.15, 1.6);
}

static void time_offset_and_seed_renew_the_pattern(void **state) {
    const Table start = stage_read(*state, "flows", 0);
    const Table soon = stage_read(*state, "flows", 0.1);
    const Table later = stage_read(*state, "flows", 4);
    SET(*state, "offset", 7);
    SET(*state, "seed", 1);
    const Table other = stage_read(*state, "flows", 0);
    for (size_t i = 0; i < FX_COUNT_OF(flows); i++) {
        assert_between(correlation(start, soon, flows[i]), 0.99, 0.9999);
        assert_between(correlation(start, later, flows[i]), -0.7, 0.3);
        assert_near(correlation(start, other, flows[i]), 0, 0.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(flows_are_even_and_have_no_divergence),
        STAGE_TEST(a_local_flow_ends_at_its_radius_with_no_divergence),
        STAGE_TEST(eddies_have_their_size_and_detail_adds_finer_ones),
        STAGE_TEST(time_offset_and_seed_renew_the_pattern),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
