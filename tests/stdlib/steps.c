/* A simulation's steps against the same steps taken here, and its particles' lives. */
#include "tests/stdlib/stage.h"

#include <math.h>

typedef struct {
    double pace, min_speed, max_speed, max_acceleration, turn_rate;
} Settings;

typedef struct {
    Vec position, velocity, forward;
} Body;

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/steps.fx", NULL);
    return 0;
}

static Vec held(Vec v, double least, double most) {
    return vec_scale(vec_unit(v), fmin(fmax(vec_length(v), least), most));
}

static Vec between(Vec a, Vec b, double part) {
    return vec_add(a, vec_scale(vec_sub(b, a), part));
}

static Body stepped(Body body, Settings settings, double time) {
    const double dt = settings.pace / 10;
    const Vec acceleration = held((Vec){40 * time, -30, 0}, 0, settings.max_acceleration);
    const Vec velocity = held(vec_add(body.velocity, vec_scale(acceleration, dt)),
                              settings.min_speed, settings.max_speed);
    const double blend = 1 - exp(-settings.turn_rate * dt);
    return (Body){vec_add(body.position, vec_scale(velocity, dt)), velocity,
                  vec_unit(between(body.forward, vec_unit(velocity), blend))};
}

static Body body_at(Table rows, uint32_t id) {
    return (Body){cell_vec(rows, id, "at."), cell_vec(rows, id, "v."),
                  cell_vec(rows, id, "forward.")};
}

static void assert_flight(Stage *stage, Settings settings) {
    SET(stage, "pace", settings.pace);
    SET(stage, "min_speed", settings.min_speed);
    SET(stage, "max_speed", settings.max_speed);
    SET(stage, "max_acceleration", settings.max_acceleration);
    SET(stage, "turn_rate", settings.turn_rate);
    const Table start = stage_read(stage, "flying", 0);
    const Table end = stage_read(stage, "flying", 1.5);
    for (uint32_t id = 0; id < start.rows; id++) {
        Body body = body_at(start, id);
        for (int step = 0; step < 15; step++)
            body = stepped(body, settings, step / 10.0);
        assert_vec_near(body_at(end, id).position, body.position, 1e-3);
        assert_vec_near(body_at(end, id).velocity, body.velocity, 1e-3);
        assert_vec_near(body_at(end, id).forward, body.forward, 1e-4);
        assert_near(cell(end, id, "speed"), vec_length(body.velocity), 1e-3);
        assert_near(cell(end, id, "age"), 1.5 * settings.pace, 1e-5);
    }
}

static void steps_keep_their_limits_pace_and_turn_rate(void **state) {
    const Settings cases[] = {{1, 0, 1000, 1000, 6},
                              {1, 18, 30, 35, 1},
                              {2.5, 0, 40, 1000, 0},
                              {0, 0, 1000, 1000, 6},
                              {1, 25, 1000, 0, 99}};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++)
        assert_flight(*state, cases[i]);
}

static void a_turn_rate_may_differ_by_particle(void **state) {
    const Table rows = stage_read(*state, "turning", 0.1);
    for (uint32_t id = 0; id < rows.rows; id++)
        assert_vec_near(body_at(rows, id).forward,
                        vec_unit(between((Vec){1, 0, 0}, (Vec){0, 1, 0}, 1 - exp(-0.1 * id))),
                        1e-5);
}

static void a_condition_chooses_between_forces(void **state) {
    const Table rows = stage_read(*state, "turning", 0.2);
    for (uint32_t id = 0; id < rows.rows; id++)
        assert_vec_near(body_at(rows, id).velocity, ((Vec){0, id < 8 ? 3 : 1, 0}), 1e-5);
}

static void a_frame_lies_between_two_steps(void **state) {
    const Table frame = stage_read(*state, "flying", 0.73);
    const Table before = stage_read(*state, "flying", 0.7);
    const Table after = stage_read(*state, "flying", 0.8);
    const Table early = stage_read(*state, "flying", -3);
    const Table start = stage_read(*state, "flying", 0);
    for (uint32_t id = 0; id < frame.rows; id++) {
        const Body a = body_at(before, id);
        const Body b = body_at(after, id);
        const Body shown = body_at(frame, id);
        assert_vec_near(shown.position, between(a.position, b.position, 0.3), 1e-4);
        assert_vec_near(shown.velocity, between(a.velocity, b.velocity, 0.3), 1e-4);
        assert_vec_near(shown.forward, vec_unit(between(a.forward, b.forward, 0.3)), 1e-5);
        assert_near(cell(frame, id, "age"), 0.73, 1e-5);
        assert_vec_near(body_at(early, id).position, body_at(start, id).position, 0);
    }
}

/* Its ten steps begin at -1s to -0.1s, so the force adds 40 * -5.5 * 0.1. */
static void warm_up_comes_before_time_zero(void **state) {
    const Table cold = stage_read(*state, "flying", 0);
    const Table warm = stage_read(*state, "warmed", 0);
    for (uint32_t id = 0; id < warm.rows; id++) {
        assert_near(cell(warm, id, "age"), 1, 1e-5);
        assert_vec_near(cell_vec(warm, id, "v"),
                        vec_add(body_at(cold, id).velocity, (Vec){-22, 0, 0}), 1e-4);
    }
}

static void a_flat_simulation_stays_in_its_plane(void **state) {
    const char *const nodes[] = {"flat_xy", "flat_xz", "flat_yz"};
    const Vec normals[] = {{0, 0, 1}, {0, 1, 0}, {1, 0, 0}};
    for (int iteration = 0; iteration < 6; iteration++) {
        SET(*state, "spread", iteration < 3);
        const Vec normal = normals[iteration % 3];
        const Vec push = vec_cross(vec_cross(normal, (Vec){1, 2, 3}), normal);
        const Table start = stage_read(*state, nodes[iteration % 3], 0);
        const Table end = stage_read(*state, nodes[iteration % 3], 1);
        for (uint32_t id = 0; id < end.rows; id++) {
            const Body born = body_at(start, id);
            assert_near(vec_dot(born.position, normal), 0, 0);
            assert_near(vec_dot(born.forward, normal), 0, 0);
            assert_near(vec_length(born.forward), 1, 1e-5);
            assert_vec_near(born.velocity, vec_scale(born.forward, 20), 1e-4);
            assert_near(vec_dot(body_at(end, id).position, normal), 0, 0);
            assert_vec_near(body_at(end, id).velocity, vec_add(born.velocity, push), 1e-4);
        }
    }
}

static double living(Stage *stage, double time) {
    const Table rows = stage_read(stage, "lives", time);
    double count = 0;
    for (uint32_t id = 0; id < rows.rows; id++)
        count += cell(rows, id, "live");
    return count;
}

static void births_come_at_once_or_evenly(void **state) {
    assert_near(living(*state, 0), 200, 0);
    SET(*state, "stagger", 2);
    for (int step = 0; step <= 21; step++)
        assert_near(living(*state, step / 10.0), fmin(1 + 10 * step, 200), 0);
    assert_near(cell(stage_read(*state, "lives", 2.1), 100, "age"), 1.1, 1e-5);
}

static void a_life_ends_and_begins_again_elsewhere(void **state) {
    SET(*state, "lifetime", 0.8);
    const Table first = stage_read(*state, "lives", 0);
    const Table old = stage_read(*state, "lives", 0.6);
    const Table across = stage_read(*state, "lives", 0.75);
    const Table second = stage_read(*state, "lives", 0.8);
    for (uint32_t id = 0; id < first.rows; id++) {
        assert_near(cell(old, id, "life"), 0.75, 1e-5);
        assert_near(cell(second, id, "age"), 0, 0);
        assert_near(cell(second, id, "random"), cell(first, id, "random"), 0);
        assert_true(cell(second, id, "at.x") != cell(first, id, "at.x"));
        const Body born = body_at(first, id);
        assert_vec_near(body_at(across, id).position,
                        vec_add(born.position, vec_scale(born.velocity, 0.75)), 1e-4);
    }
    assert_near(living(*state, 2.4), 200, 0);
    SET(*state, "respawn", 0);
    assert_near(living(*state, 0.7), 200, 0);
    assert_near(living(*state, 0.8), 0, 0);
    assert_near(living(*state, 2), 0, 0);
}

static void lifetimes_vary_evenly(void **state) {
    SET(*state, "lifetime", 2);
    SET(*state, "variance", 0.5);
    SET(*state, "respawn", 0);
    assert_near(living(*state, 0.9), 200, 0);
    assert_near(living(*state, 1.5), 150, 20);
    assert_near(living(*state, 2.5), 50, 20);
    assert_near(living(*state, 3), 0, 0);
}

static void the_active_part_follows_its_keys(void **state) {
    SET(*state, "active", 0.2);
    assert_near(living(*state, 1), 200, 0);
    assert_near(living(*state, 1.5), 120, 1);
    assert_near(living(*state, 2), 40, 1);
    assert_near(living(*state, 3), 200, 0);
    const Table rows = stage_read(*state, "lives", 3);
    assert_near(cell(rows, 0, "age"), 3, 1e-5);
    assert_near(cell(rows, 199, "age"), (1 - 199.0 / 200) / 0.8, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(steps_keep_their_limits_pace_and_turn_rate),
        STAGE_TEST(a_turn_rate_may_differ_by_particle),
        STAGE_TEST(a_condition_chooses_between_forces),
        STAGE_TEST(a_frame_lies_between_two_steps),
        STAGE_TEST(warm_up_comes_before_time_zero),
        STAGE_TEST(a_flat_simulation_stays_in_its_plane),
        STAGE_TEST(births_come_at_once_or_evenly),
        STAGE_TEST(a_life_ends_and_begins_again_elsewhere),
        STAGE_TEST(lifetimes_vary_evenly),
        STAGE_TEST(the_active_part_follows_its_keys),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
