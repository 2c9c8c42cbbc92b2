/* The forces that have formulas, against those formulas; and `where:` and `enabled:`. */
#include "tests/stdlib/stage.h"

#include <math.h>

typedef enum {
    SMOOTH,
    UNFADED,
    LINEAR,
    INVERSE,
    VORTEX,
    HOME,
    TARGET,
    DRAG,
    CRUISE,
    WIND,
    SWITCHED,
    DISABLED,
    SELECTED,
    KIND_COUNT,
} Kind;

typedef struct {
    Vec position, velocity, acceleration;
} Trial;

static const Vec center = {10, -20, 5};
static const double radius = 90, rate = 10;

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/forces.fx", NULL);
    return 0;
}

/* What the first step did to each particle. With drag among them, forces are felt halfway. */
static const Trial *first_step(Stage *stage, uint32_t *count) {
    const Table before = stage_read(stage, "tried", 0);
    const Table after = stage_read(stage, "tried", 1 / rate);
    Trial *trials = FX_NEW(&stage->arena, Trial, before.rows);
    for (uint32_t id = 0; id < before.rows; id++) {
        const Vec velocity = cell_vec(before, id, "v");
        trials[id] =
            (Trial){vec_add(cell_vec(before, id, ""), vec_scale(velocity, 0.5 / rate)), velocity,
                    vec_scale(vec_sub(cell_vec(after, id, "v"), velocity), rate)};
    }
    *count = before.rows;
    assert_int_equal(*count, 100 * KIND_COUNT);
    return trials;
}

static double smooth_falloff(double u) {
    return u < 1 ? 1 - 3 * u * u + 2 * u * u * u : 0;
}

static Vec expected_vortex(Vec position) {
    const Vec axis = {0, 0.6, 0.8};
    const Vec around = vec_cross(axis, vec_sub(position, center));
    const Vec inward = vec_cross(axis, vec_unit(around));
    return vec_scale(vec_add(vec_unit(around), vec_scale(inward, 0.3)),
                     30 * smooth_falloff(vec_length(around) / radius));
}

/* The mean over a step of what starts at `amount`, and dies away at that rate. */
static double relaxing(double amount) {
    return -expm1(-amount / rate) * rate;
}

static Vec expected(Kind kind, Trial trial) {
    const Vec offset = vec_sub(center, trial.position);
    const Vec pull = vec_scale(vec_unit(offset), 20);
    const double u = vec_length(offset) / radius;
    const bool is_selected = (vec_length(offset) < 60) != (trial.velocity.x > 0);
    const Vec by_kind[KIND_COUNT] = {
        [SMOOTH] = vec_scale(pull, smooth_falloff(u)),
        [UNFADED] = vec_scale(pull, -1),
        [LINEAR] = vec_scale(pull, fmax(1 - u, 0)),
        [INVERSE] = vec_scale(pull, 1 / (1 + u * u)),
        [VORTEX] = expected_vortex(trial.position),
        [HOME] = vec_scale(offset, 0.6),
        [TARGET] = vec_scale(vec_sub((Vec){1, 2, 3}, trial.position), 0.5),
        [DRAG] = vec_scale(trial.velocity, -relaxing(0.7)),
        [CRUISE] =
            vec_scale(vec_unit(trial.velocity), relaxing(2) * (25 - vec_length(trial.velocity))),
        [WIND] = {0, 0, 10},
        [SWITCHED] = {1, 2, 3},
        [SELECTED] = {0, is_selected ? 5 : 0, 0},
    };
    return by_kind[kind];
}

static void each_force_follows_its_formula(void **state) {
    uint32_t count;
    const Trial *trials = first_step(*state, &count);
    for (uint32_t id = 0; id < count; id++)
        assert_vec_near(trials[id].acceleration, expected(id % KIND_COUNT, trials[id]), 1e-4);
}

static void a_param_switches_a_force_off(void **state) {
    SET(*state, "is_on", 0);
    uint32_t count;
    const Trial *trials = first_step(*state, &count);
    for (uint32_t id = SWITCHED; id < count; id += KIND_COUNT)
        assert_near(vec_length(trials[id].acceleration), 0, 0);
}

static void a_huge_drag_stops_and_does_not_reverse(void **state) {
    SET(*state, "amount", 1e6);
    const Table after = stage_read(*state, "tried", 1 / rate);
    for (uint32_t id = DRAG; id < after.rows; id += KIND_COUNT)
        assert_near(vec_length(cell_vec(after, id, "v")), 0, 1e-5);
}

static void gusts_vary_the_wind_within_their_bounds(void **state) {
    SET(*state, "gust", 0.5);
    SET(*state, "size", 1000);
    uint32_t count;
    const Trial *trials = first_step(*state, &count);
    double least = INFINITY;
    double most = 0;
    for (uint32_t id = WIND; id < count; id += KIND_COUNT) {
        assert_near(hypot(trials[id].acceleration.x, trials[id].acceleration.y), 0, 0);
        least = fmin(least, trials[id].acceleration.z);
        most = fmax(most, trials[id].acceleration.z);
    }
    assert_between(least, 5 - 1e-4, 8);
    assert_between(most, 12, 15 + 1e-4);
}

static void assert_clustered(Table rows, uint32_t first, uint32_t end, uint32_t run,
                             uint32_t count) {
    for (uint32_t a = first; a < end; a++) {
        assert_between(vec_length(vec_sub(cell_vec(rows, a, ""), center)), 5, 95);
        for (uint32_t b = first; b < a; b++) {
            const double gap = vec_length(vec_sub(cell_vec(rows, a, ""), cell_vec(rows, b, "")));
            if (a / run % count == b / run % count)
                assert_near(gap, 0, 0.1);
            else
                assert_between(gap, 20, 190);
        }
    }
}

static void clusters_gather_by_id_and_by_group(void **state) {
    const Table rows = stage_read(*state, "gathered", 25);
    assert_clustered(rows, 0, 20, 1, 4);
    assert_clustered(rows, 20, 60, 20, 3);
    assert_near(vec_length(cell_vec(rows, 0, "v")), 0, 0.01);
    SET(*state, "wander", 0.2);
    const Table moving = stage_read(*state, "gathered", 25);
    assert_clustered(moving, 0, 20, 1, 4);
    assert_between(vec_length(vec_sub(cell_vec(moving, 0, ""), cell_vec(rows, 0, ""))), 2, 90);
}

static void fractions_are_nested_and_of_their_size(void **state) {
    const Table rows = stage_read(*state, "chosen", 0);
    double few = 0;
    double many = 0;
    for (uint32_t id = 0; id < rows.rows; id++) {
        assert_true(cell(rows, id, "few") <= cell(rows, id, "many"));
        few += cell(rows, id, "few");
        many += cell(rows, id, "many");
    }
    assert_near(few / rows.rows, 0.1, 0.015);
    assert_near(many / rows.rows, 0.5, 0.025);
}

static void a_still_particle_at_the_centre_feels_no_pull(void **state) {
    SET(*state, "size", 0);
    SET(*state, "speed", 0);
    for (int iteration = 0; iteration < 2; iteration++) {
        SET(*state, "radius", iteration * radius);
        uint32_t count;
        const Trial *trials = first_step(*state, &count);
        for (Kind kind = SMOOTH; kind <= HOME; kind++)
            assert_near(vec_length(trials[kind].acceleration), 0, 0);
        assert_near(vec_length(trials[CRUISE].acceleration), 25 * relaxing(2), 1e-4);
    }
}

static void a_zero_radius_reaches_nothing(void **state) {
    SET(*state, "radius", 0);
    uint32_t count;
    const Trial *trials = first_step(*state, &count);
    for (uint32_t id = 0; id < count; id++)
        if (id % KIND_COUNT <= VORTEX && id % KIND_COUNT != UNFADED)
            assert_near(vec_length(trials[id].acceleration), 0, 0);
}

static void a_scenes_own_forces_bounce_and_kill(void **state) {
    const double elapsed = 0.4;
    const Table before = stage_read(*state, "thrown", 0);
    const Table after = stage_read(*state, "thrown", elapsed);
    const uint32_t last = before.rows - 1;
    uint32_t bounced = 0;
    uint32_t killed = 0;
    for (uint32_t id = 0; id < last; id++) {
        Vec velocity = cell_vec(before, id, "v");
        Vec position = vec_add(cell_vec(before, id, ""), vec_scale(velocity, elapsed));
        assert_near(cell(after, id, "live"), position.x <= 1, 0);
        if (position.x > 1) {
            killed++;
            continue;
        }
        if (position.y < 0) {
            bounced++;
            position.y *= -0.5;
            velocity.y *= -0.5;
        }
        assert_vec_near(cell_vec(after, id, ""), position, 1e-5);
        assert_vec_near(cell_vec(after, id, "v"), velocity, 1e-5);
    }
    assert_true(bounced > 10 && killed > 10);
    /* It reached the wall after 0.25 s, in the middle of a step. */
    assert_near(cell(after, last, "age"), elapsed - 0.25, 1e-5);
    assert_near(cell(after, last, "x"), 4 * (elapsed - 0.25), 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_force_follows_its_formula),
        STAGE_TEST(a_param_switches_a_force_off),
        STAGE_TEST(a_huge_drag_stops_and_does_not_reverse),
        STAGE_TEST(gusts_vary_the_wind_within_their_bounds),
        STAGE_TEST(clusters_gather_by_id_and_by_group),
        STAGE_TEST(fractions_are_nested_and_of_their_size),
        STAGE_TEST(a_still_particle_at_the_centre_feels_no_pull),
        STAGE_TEST(a_zero_radius_reaches_nothing),
        STAGE_TEST(a_scenes_own_forces_bounce_and_kill),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
