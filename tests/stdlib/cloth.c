/* Cloth, against formulas and brute force. The scene is scenes/cloth.fx. */
#include "tests/stdlib/stage.h"

#include <math.h>
#include <stdlib.h>

#define SIDE 16
#define TRIANGLES (2 * (SIDE - 1) * (SIDE - 1))
#define SPACING (100.0 / (SIDE - 1))
#define FLAT -M_PI / 2, 0, 0

static int open_cloth(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/cloth.fx");
    return 0;
}

/* How far its last particles have sunk: those that began lowest, or nearest. */
static double sunk(Stage *stage, const char *node, double time) {
    const Table first = stage_read(stage, node, 0);
    const Table last = stage_read(stage, node, time);
    double total = 0;
    uint32_t count = 0;
    for (uint32_t id = 0; id < first.rows; id++) {
        if (cell(first, id, "z") - cell(first, id, "y") > 49.9) {
            total += cell(first, id, "y") - cell(last, id, "y");
            count++;
        }
    }
    return total / count;
}

static void stretch_is_the_same_at_any_resolution(void **state) {
    Stage *stage = *state;
    SET(stage, "held", 0.001, -1, -1);
    SET(stage, "pull", 0, -500, 0);
    SET(stage, "damping", 45);
    assert_near(sunk(stage, "ghost", 0.4), 1, 0.03);
    assert_near(sunk(stage, "coarse", 0.4), 1, 0.03);
    SET(stage, "shear", 0.02);
    assert_near(sunk(stage, "patch", 0.4), 1, 0.15);
}

/* g L^4 / (8 B). Two rows of pins clamp it halfway between them. */
static void bending_is_the_same_at_any_resolution(void **state) {
    Stage *stage = *state;
    const struct {
        const char *node;
        double cells, tolerance;
    } cases[] = {{"ghost", SIDE - 1, 0.03}, {"coarse", 8, 0.03}, {"patch", 12, 0.3}};
    SET(stage, "turn", FLAT);
    SET(stage, "pull", 0, -50, 0);
    SET(stage, "stiffness", 0.7);
    SET(stage, "damping", 11);
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        SET(stage, "held", 1.1 / cases[i].cells, -1, -1);
        const double droop = 50 * pow(100 - 50 / cases[i].cells, 4) / (8 * 1000 * pow(70, 3));
        assert_near(sunk(stage, cases[i].node, 0.8) / droop, 1, cases[i].tolerance);
    }
}

static void a_models_seams_are_welded(void **state) {
    Stage *stage = *state;
    SET(stage, "held", -1, -1, 0.001);
    const Table first = stage_read(stage, "patch", 0);
    const Table last = stage_read(stage, "patch", 0.3);
    uint32_t pairs = 0;
    for (uint32_t a = 0; a < first.rows; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (vec_length(vec_sub(cell_vec(first, a, ""), cell_vec(first, b, ""))) < 1e-3) {
                assert_vec_near(cell_vec(last, a, ""), cell_vec(last, b, ""), 1e-3);
                pairs++;
            }
        }
    }
    assert_true(pairs > first.rows);
    assert_true(mean_vec(last, "").y < -1);
}

/* In sizes, g = 3 (v + 0.4) v. Edge on, air has 3% of that hold on it. */
static void air_slows_a_face_and_not_an_edge(void **state) {
    Stage *stage = *state;
    SET(stage, "air", 1);
    assert_near(mean_vec(stage_read(stage, "coarse", 0.1), "v").y, -98, 1);
    SET(stage, "turn", FLAT);
    const double terminal = 100 * (sqrt(0.04 + 9.8 / 3) - 0.2);
    assert_near(mean_vec(stage_read(stage, "coarse", 0.6), "v").y / -terminal, 1, 0.01);
}

static void a_flag_flaps_in_a_steady_wind(void **state) {
    Stage *stage = *state;
    SET(stage, "held", -1, -1, 0.001);
    SET(stage, "air", 1);
    SET(stage, "breeze", 700);
    uint32_t turns = 0;
    double before = 0;
    for (int step = 30; step <= 60; step++) {
        const Table flag = stage_read(stage, "ghost", step / 30.0);
        assert_between(mean_vec(flag, "").x, -12, 2);
        const double speed = cell(flag, SIDE * SIDE / 2 - 1, "vz");
        if (fabs(speed) > 30) {
            turns += speed * before < 0;
            before = speed;
        }
    }
    assert_true(turns >= 4);
}

static void friction_holds_it_on_a_slope_and_a_belt_drags_it(void **state) {
    Stage *stage = *state;
    SET(stage, "turn", FLAT);
    SET(stage, "ground", -0.6 * 100 / 8);
    SET(stage, "pull", 0.48 * 980, -980, 0);
    assert_near(mean_vec(stage_read(stage, "coarse", 0.3), "").x, 0, 0.01);
    SET(stage, "pull", 0.6 * 980, -980, 0);
    assert_near(mean_vec(stage_read(stage, "coarse", 0.3), "v").x / (0.1 * 980 * 0.3), 1, 0.02);
    SET(stage, "pull", 0, -980, 0);
    SET(stage, "belt", 50);
    assert_near(mean_vec(stage_read(stage, "coarse", 0.05), "v").x, 0.5 * 980 * 0.05, 0.5);
    assert_near(mean_vec(stage_read(stage, "coarse", 0.3), "v").x, 50, 0.1);
}

typedef struct {
    uint32_t ids[3];
    Vec at[3];
} Face;

/* As they are drawn: the cells' diagonals alternate. */
static Face face_of(Table cloth, uint32_t number) {
    const uint32_t x = number / 2 % (SIDE - 1);
    const uint32_t y = number / 2 / (SIDE - 1);
    const uint32_t first = y * SIDE + x;
    const uint32_t ring[] = {first, first + SIDE, first + SIDE + 1, first + 1};
    Face face;
    for (uint32_t k = 0; k < 3; k++) {
        face.ids[k] = ring[(2 * (number % 2) + (x + y) % 2 + k) % 4];
        face.at[k] = cell_vec(cloth, face.ids[k], "");
    }
    return face;
}

static double farthest_move(Table from, Table to) {
    double most = 0;
    for (uint32_t id = 0; id < from.rows; id++)
        most = fmax(most, vec_length(vec_sub(cell_vec(from, id, ""), cell_vec(to, id, ""))));
    return most;
}

static void it_comes_to_rest_on_a_box_whose_corners_do_not_show(void **state) {
    Stage *stage = *state;
    SET(stage, "turn", -M_PI / 2, 0.5, 0);
    SET(stage, "block", 0, -26, 0);
    SET(stage, "ground", -46);
    SET(stage, "air", 1);
    SET(stage, "damping", 6);
    const Table rested = stage_read(stage, "ghost", 1.8);
    double nearest = INFINITY;
    for (uint32_t number = 0; number < TRIANGLES; number++) {
        const Face face = face_of(rested, number);
        for (int u = 0; u <= 16; u++) {
            for (int v = 0; u + v <= 16; v++) {
                const Vec p = vec_add(
                    vec_scale(face.at[0], (16 - u - v) / 16.0),
                    vec_add(vec_scale(face.at[1], u / 16.0), vec_scale(face.at[2], v / 16.0)));
                nearest = fmin(nearest, fmax(fabs(p.y + 26), fmax(fabs(p.x), fabs(p.z))) - 20);
            }
        }
    }
    assert_between(nearest, 0, 0.6 * SPACING);
    assert_true(mean_vec(rested, "").y < -12);
    assert_between(farthest_move(rested, stage_read(stage, "ghost", 2)), 0, 0.2);
}

static double volume(Vec a, Vec b, Vec c, Vec d) {
    return vec_dot(vec_cross(vec_sub(b, a), vec_sub(c, a)), vec_sub(d, a));
}

static bool edge_crosses(const Face *own, uint32_t edge, const Face *face) {
    const Vec a = own->at[edge];
    const Vec b = own->at[(edge + 1) % 3];
    const Vec *c = face->at;
    for (uint32_t k = 0; k < 3; k++)
        if (face->ids[k] == own->ids[edge] || face->ids[k] == own->ids[(edge + 1) % 3])
            return false;
    if (volume(c[0], c[1], c[2], a) * volume(c[0], c[1], c[2], b) >= 0)
        return false;
    const double side = volume(a, b, c[0], c[1]);
    return side * volume(a, b, c[1], c[2]) > 0 && side * volume(a, b, c[2], c[0]) > 0;
}

/* Of edges through faces, in every third step. */
static uint32_t crossings(Stage *stage, const char *node, int steps) {
    static Face faces[TRIANGLES];
    uint32_t count = 0;
    for (int step = 3; step <= steps; step += 3) {
        const Table cloth = stage_read(stage, node, step / 30.0);
        for (uint32_t i = 0; i < TRIANGLES; i++)
            faces[i] = face_of(cloth, i);
        for (uint32_t a = 0; a < TRIANGLES; a++)
            for (uint32_t b = 0; b < TRIANGLES; b++)
                for (uint32_t edge = 0; edge < 3; edge++)
                    count += edge_crosses(&faces[a], edge, &faces[b]);
    }
    return count;
}

static void a_heap_does_not_pass_through_itself(void **state) {
    Stage *stage = *state;
    SET(stage, "turn", 0, 0, 0.5);
    SET(stage, "ground", -150);
    SET(stage, "stiffness", 0.03);
    assert_int_equal(crossings(stage, "sheet", 36), 0);
    assert_between(mean_vec(stage_read(stage, "sheet", 1.2), "").y, -150, -120);
    assert_true(crossings(stage, "ghost", 36) > 50);
}

static void a_wrung_sheet_does_not_pass_through_itself(void **state) {
    Stage *stage = *state;
    SET(stage, "held", 0.001, 0.001, -1);
    SET(stage, "wring", 2 * M_PI, 40);
    assert_int_equal(crossings(stage, "sheet", 30), 0);
    assert_true(crossings(stage, "ghost", 30) > 50);
}

static void absurd_input_stays_finite(void **state) {
    Stage *stage = *state;
    SET(stage, "held", 0.001, 0.001, -1);
    SET(stage, "wring", 1e4, 1e12);
    SET(stage, "breeze", 1e30);
    SET(stage, "air", 1e30);
    SET(stage, "block", 0, 0, 0);
    SET(stage, "stiffness", 0);
    stage_read(stage, "patch", 0.1);
    stage_read(stage, "sheet", 1 / 30.0);
    assert_int_equal(stage_counter(stage, "floats that were not finite"), 0);
}

static void mesh_lights_both_sides_and_colours_each_pixel(void **state) {
    Stage *stage = *state;
    for (int is_back = 0; is_back < 2; is_back++) {
        SET(stage, "turn", 0, is_back * M_PI, 0);
        const Frame frame = stage_render(stage, 64, 64, 0);
        const double side = sqrt(frame_total(frame, 2));
        assert_between(side, 30, 62);
        for (uint32_t x = 20; x < 44; x++) {
            const double along = (x - 31.5) / side;
            assert_near(frame_light(frame, x, x, 0), 0.5 + (is_back ? -along : along), 0.012);
            assert_near(frame_light(frame, x, x, 1), 0.5 + along, 0.012);
            assert_near(frame_light(frame, x, x, 2), 1, 0.012);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(stretch_is_the_same_at_any_resolution),
        STAGE_TEST(bending_is_the_same_at_any_resolution),
        STAGE_TEST(a_models_seams_are_welded),
        STAGE_TEST(air_slows_a_face_and_not_an_edge),
        STAGE_TEST(a_flag_flaps_in_a_steady_wind),
        STAGE_TEST(friction_holds_it_on_a_slope_and_a_belt_drags_it),
        STAGE_TEST(it_comes_to_rest_on_a_box_whose_corners_do_not_show),
        STAGE_TEST(a_heap_does_not_pass_through_itself),
        STAGE_TEST(a_wrung_sheet_does_not_pass_through_itself),
        STAGE_TEST(absurd_input_stays_finite),
        STAGE_TEST(mesh_lights_both_sides_and_colours_each_pixel),
    };
    /* These passes are so small that handing them to lavapipe's threads costs more than they do. */
    setenv("LP_NUM_THREADS", "0", 0);
    return RUN_STAGE_TESTS(tests, open_cloth);
}
