/* No particle passes through a solid: thin, curved or moving, and at any speed. */
#include "tests/stdlib/stage.h"

#include <math.h>

typedef struct {
    double speed, thickness, gravity, spin;
} Trial;

/* From a twelfth of a unit a step to 100, and up to a third of a radian. */
static const Trial trials[] = {
    {5, 0.001, 10, 1}, {200, 2, 0, 0}, {200, 0.01, 500, 5}, {6000, 0.01, 500, 20}};
static const double end = 0.5;

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/collisions.fx");
    return 0;
}

typedef void Check(Trial trial, Vec position, Vec velocity);

static void check_each(Stage *stage, const char *node, Check *check) {
    for (size_t i = 0; i < FX_COUNT_OF(trials); i++) {
        SET(stage, "speed", trials[i].speed);
        SET(stage, "thickness", trials[i].thickness);
        SET(stage, "gravity", trials[i].gravity);
        SET(stage, "spin", trials[i].spin);
        const Table rows = stage_read(stage, node, end);
        for (uint32_t id = 0; id < rows.rows; id++) {
            assert_near(cell(rows, id, "live"), 1, 0);
            check(trials[i], cell_vec(rows, id, ""), cell_vec(rows, id, "v"));
        }
    }
}

static void is_before_the_wall(Trial trial, Vec position, Vec velocity) {
    (void)velocity;
    assert_between(position.x, trial.speed < 200 ? -60 : -20, -trial.thickness / 2);
}

static void a_thin_wall_stops_hail(void **state) {
    check_each(*state, "hail", is_before_the_wall);
}

static void is_in_the_shell(Trial trial, Vec position, Vec velocity) {
    (void)trial, (void)velocity;
    assert_between(vec_length(position), 0, 20 + 1e-5);
}

static void is_in_the_shell_at_speed(Trial trial, Vec position, Vec velocity) {
    is_in_the_shell(trial, position, velocity);
    assert_between(vec_length(velocity) / trial.speed, 0.199, 1.201);
}

static void a_thin_shell_holds_all(void **state) {
    check_each(*state, "in_shell", is_in_the_shell);
    check_each(*state, "in_field", is_in_the_shell);
    check_each(*state, "mirrored", is_in_the_shell_at_speed);
}

static void is_in_the_circle(Trial trial, Vec position, Vec velocity) {
    (void)trial, (void)velocity;
    assert_between(vec_length(position), 0, 12 + 1e-4);
}

static void a_flat_simulation_is_held_in_its_plane(void **state) {
    check_each(*state, "in_circle", is_in_the_circle);
}

static void a_thin_shell_kills_all_that_reach_it(void **state) {
    SET(*state, "speed", 6000);
    const Table rows = stage_read(*state, "killed", end);
    for (uint32_t id = 0; id < rows.rows; id++)
        assert_near(cell(rows, id, "live"), 0, 0);
    SET(*state, "speed", 5);
    assert_near(cell(stage_read(*state, "killed", end), 0, "live"), 1, 0);
}

static void is_in_the_wedge(Trial trial, Vec position, Vec velocity) {
    (void)trial, (void)velocity;
    assert_between(fabs(position.x), 0, position.y * tan(M_PI / 18));
}

static void one_solid_does_not_push_through_another(void **state) {
    check_each(*state, "in_wedge", is_in_the_wedge);
}

static void is_in_the_crate(Trial trial, Vec position, Vec velocity) {
    (void)velocity;
    const double angle = trial.spin * end;
    const double x = position.x - 20 * trial.spin * end;
    assert_near(x * cos(angle) + position.y * sin(angle), 0, 15 + 1e-4);
    assert_near(position.y * cos(angle) - x * sin(angle), 0, 15 + 1e-4);
    assert_near(position.z, 0, 15);
}

static void a_tumbling_crate_holds_all(void **state) {
    check_each(*state, "in_crate", is_in_the_crate);
}

static void is_carried(Trial trial, Vec position, Vec velocity) {
    if (trial.speed < 200)
        return;
    assert_between(position.x, trial.speed / 4, 1.01 * trial.speed / 4 + trial.thickness);
    assert_vec_near(velocity, ((Vec){trial.speed, 0, 0}), 0.005 * trial.speed);
}

static void a_paddle_carries_what_it_meets(void **state) {
    check_each(*state, "swept", is_carried);
    check_each(*state, "by_age", is_carried);
}

static void assert_all_between(Stage *stage, const char *node, double time, const char *column,
                               double low, double high) {
    const Table rows = stage_read(stage, node, time);
    for (uint32_t id = 0; id < rows.rows; id++)
        if (cell(rows, id, "live") != 0)
            assert_between(cell(rows, id, column), low, high);
}

static void a_wall_that_comes_back_within_a_step_has_swept(void **state) {
    const Table rows = stage_read(*state, "shaken", 2 / 60.0);
    for (uint32_t id = 0; id < rows.rows; id++)
        assert_between(fabs(cell(rows, id, "x")), 11.9, INFINITY);
}

static void a_solid_gives_its_own_speed_while_the_pace_is_zero(void **state) {
    assert_all_between(*state, "frozen", 1, "vx", -1e-3, 40.2);
}

static void a_wrap_does_not_leap_over_a_wall(void **state) {
    assert_all_between(*state, "wrapped", 1, "x", -50.001, -48.25);
}

static void a_newborn_is_not_shown_behind_a_wall(void **state) {
    assert_all_between(*state, "sprayed", 0.054, "y", 0, 10);
}

static void a_mirror_gathers_those_born_outside(void **state) {
    const Table rows = stage_read(*state, "gathered", 4);
    for (uint32_t id = 0; id < rows.rows; id++)
        assert_between(vec_length(cell_vec(rows, id, "")), 0, 50);
}

/* Down a slope of 3 in 5, by 60 semi-implicit steps. */
static void sliding_loses_nothing(void **state) {
    const Table rows = stage_read(*state, "on_slope", 1);
    const Vec down = {0.8, -0.6, 0};
    assert_vec_near(cell_vec(rows, 0, "v"), vec_scale(down, 6), 1e-3);
    assert_vec_near(cell_vec(rows, 0, ""), vec_scale(down, 3 * 61 / 60.0), 1e-3);
}

static void those_born_in_a_fractal_are_steered_out(void **state) {
    const Table rows = stage_read(*state, "freed", 1);
    for (uint32_t id = 0; id < rows.rows; id++)
        assert_between(vec_length(cell_vec(rows, id, "")), 0.5, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_thin_wall_stops_hail),
        STAGE_TEST(a_thin_shell_holds_all),
        STAGE_TEST(a_flat_simulation_is_held_in_its_plane),
        STAGE_TEST(a_thin_shell_kills_all_that_reach_it),
        STAGE_TEST(one_solid_does_not_push_through_another),
        STAGE_TEST(a_tumbling_crate_holds_all),
        STAGE_TEST(a_paddle_carries_what_it_meets),
        STAGE_TEST(a_wall_that_comes_back_within_a_step_has_swept),
        STAGE_TEST(a_solid_gives_its_own_speed_while_the_pace_is_zero),
        STAGE_TEST(a_wrap_does_not_leap_over_a_wall),
        STAGE_TEST(a_newborn_is_not_shown_behind_a_wall),
        STAGE_TEST(a_mirror_gathers_those_born_outside),
        STAGE_TEST(sliding_loses_nothing),
        STAGE_TEST(those_born_in_a_fractal_are_steered_out),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
