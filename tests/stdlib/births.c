/* When and where particles are born, and their ages and places after long times and far away. */
#include "tests/stdlib/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    LINE,
    CIRCLE,
    JUMP,
    ROUTE_COUNT,
} Route;

typedef enum {
    LATE,
    AGAIN,
    BURST,
    RESPAWN,
} Switch;

enum {
    STREAM = 6000,
    SWITCHED = 1000,
    DAY = 86400,
};

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/births.fx");
    return 0;
}

static Vec birthplace(Route route, double time) {
    if (route == CIRCLE)
        return (Vec){50 * cos(2 * M_PI * time), 50 * sin(2 * M_PI * time), 0};
    return (Vec){route == LINE ? 600 * time - 300 : time < 0.505 ? 0 : 100, 0, 0};
}

/* The step takes a fall at most a step's worth of its speed too far. */
static void assert_streams(Stage *stage, double time, double lifetime) {
    const Table rows = stage_read(stage, "streams", time);
    for (uint32_t id = 0; id < rows.rows; id++) {
        const double since = time - (double)(id % STREAM) / STREAM;
        const double age = lifetime > 0 && since > 0 ? fmod(since, lifetime) : since;
        const double born = time - age;
        if (fabs(age) < 1e-5 || fabs(age - lifetime) < 1e-5 || fabs(born - 0.505) < 1e-5)
            continue;
        assert_near(cell(rows, id, "live"), age > 0, 0);
        if (age < 0)
            continue;
        const Vec place = birthplace(id / STREAM, born);
        assert_near(cell(rows, id, "age"), age, 1e-5);
        assert_near(cell(rows, id, "born_at"), born, 1e-5);
        assert_near(cell(rows, id, "x"), place.x, 5e-3);
        assert_near(cell(rows, id, "y"), place.y, 5e-3);
        assert_near(cell(rows, id, "z"), 10 * age - 2 * age * age, 2 * age / 60 + 2e-3);
        const bool is_on_step = fabs(remainder(time * 60, 1)) < 1e-6;
        assert_near(cell(rows, id, "vz"), 10 - 4 * age, is_on_step ? 1e-4 : 4.0 / 60);
        assert_near(cell(rows, id, "lived"), age, is_on_step ? 1e-5 : 1.0 / 60);
    }
}

static void each_birth_has_its_own_moment(void **state) {
    assert_streams(*state, 0.7, 0);
    assert_streams(*state, 1, 0);
}

static void a_frame_between_steps_shows_those_born_by_then(void **state) {
    assert_streams(*state, 0.7071, 0);
}

static void a_new_life_begins_as_the_last_ends(void **state) {
    SET(*state, "lifetime", 0.2371);
    assert_streams(*state, 1.5, 0.2371);
    assert_streams(*state, 1.5071, 0.2371);
}

static void an_emitter_moves_as_smoothly_after_a_day(void **state) {
    SET(*state, "late", DAY);
    assert_streams(*state, 1, 0);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Births that were put off to the ends of steps would have 60 moments a second. */
static void those_that_are_killed_come_back_at_their_own_moments(void **state) {
    SET(*state, "floor_height", -9.5);
    const Table rows = stage_read(*state, "streams", 2.5);
    double moments[STREAM];
    for (uint32_t id = 0; id < STREAM; id++) {
        assert_near(cell(rows, id, "live"), 1, 0);
        moments[id] = cell(rows, id, "born_at");
        if (cell(rows, id, "age") > 0)
            assert_near(moments[id] + cell(rows, id, "age"), 2.5, 1e-5);
    }
    qsort(moments, STREAM, sizeof *moments, ascending);
    assert_between(moments[0], 1, 2.5);
    for (uint32_t i = 1; i < STREAM; i++)
        assert_between(moments[i] - moments[i - 1], 0, 3.0 / STREAM);
}

static double living(Stage *stage, Switch which, double time) {
    const Table rows = stage_read(stage, "switched", time);
    double count = 0;
    for (uint32_t i = 0; i < SWITCHED; i++)
        count += cell(rows, which * SWITCHED + i, "live");
    return count;
}

static void an_emitter_staggers_whenever_it_is_turned_on(void **state) {
    assert_near(living(*state, AGAIN, 0.4), 400, 1);
    assert_near(living(*state, LATE, 2), 0, 0);
    assert_near(living(*state, AGAIN, 2), 0, 0);
    assert_near(living(*state, BURST, 2.004), 0, 0);
    assert_near(living(*state, BURST, 2.006), SWITCHED, 0);
    assert_near(living(*state, LATE, 2.05), 50, 1);
    assert_near(living(*state, AGAIN, 2.05), 40, 1);
    assert_near(living(*state, RESPAWN, 2.05), 50, 1);
    assert_near(cell(stage_read(*state, "switched", 2.05), BURST * SWITCHED + 7, "age"), 0.045,
                1e-5);
    assert_near(living(*state, LATE, 2.5), 500, 1);
    SET(*state, "first_part", 0.3);
    assert_near(living(*state, LATE, 2), 300, 1);
    assert_near(living(*state, LATE, 2.05), 350, 1);
}

static void what_is_done_at_birth_is_done_whole(void **state) {
    const Table rows = stage_read(*state, "kicked", 0.2);
    for (uint32_t id = 0; id < rows.rows; id++) {
        assert_near(cell(rows, id, "latch"), 1, 0);
        assert_near(cell(rows, id, "vx"), 10, 1e-5);
    }
}

/* Floats are 1/128 apart there, so each step of 1/60 would round by a sixteenth of itself. */
static void an_age_is_right_after_a_day(void **state) {
    assert_near(cell(stage_read(*state, "old", 10 + 1 / 60.0), 0, "age"), DAY, 1 / 128.0);
}

/* Over small steps a smooth value has even differences. Rounding its clock would show in them. */
static void forces_are_as_smooth_after_a_day(void **state) {
    const double step = 1 / 1000.0;
    Table rows[3];
    for (int k = 0; k < 3; k++)
        rows[k] = stage_read(*state, "gusts", DAY + 0.3 + k * step);
    double moved = 0;
    for (uint32_t i = 0; i < rows[0].rows; i++) {
        double wind[3];
        double anchor[3];
        for (int k = 0; k < 3; k++) {
            wind[k] = cell(rows[k], i, "wind");
            anchor[k] = cell(rows[k], i, "anchor");
        }
        assert_near(wind[0] - 2 * wind[1] + wind[2], 0, 2e-4);
        assert_near(anchor[0] - 2 * anchor[1] + anchor[2], 0, 2e-3);
        assert_true(wind[0] != wind[1]);
        assert_true(cell(rows[0], i, "chance") != cell(rows[1], i, "chance"));
        moved += fabs(anchor[1] - anchor[0]);
    }
    assert_between(moved / rows[0].rows, 0.005, 0.2);
}

static void far_particles_move_by_their_velocity(void **state) {
    const Table before = stage_read(*state, "drifting", 0);
    const Table after = stage_read(*state, "drifting", 2);
    for (uint32_t id = 0; id < after.rows; id++)
        assert_near(cell(after, id, "x") - cell(before, id, "x"), 3, 1e-3);
}

static void an_emitter_that_is_too_far_is_an_error(void **state) {
    assert_refused(".",
                   "a = simulate(emitter(center: (1e6, 0, 0), size: 5, speed: 1.5))\n" EMPTY_MAIN,
                   "coordinate_frame");
    Stage *stage = *state;
    const FxOutput *output = fx_plan_output(stage->plan, "node.drifting");
    SET(stage, "far", 1e6);
    for (int tries = 0; tries < 2; tries++)
        for (FxPlayer *const *player = (FxPlayer *[]){stage->player, stage->rival, NULL}; *player;
             player++) {
            FxError error;
            assert_int_equal(fx_player_run(*player, output, 1, NULL, &error), FX_BAD_INPUT);
            assert_non_null(strstr(error.message, "coordinate_frame"));
        }
    stage_reset(stage);
    far_particles_move_by_their_velocity(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_birth_has_its_own_moment),
        STAGE_TEST(a_frame_between_steps_shows_those_born_by_then),
        STAGE_TEST(a_new_life_begins_as_the_last_ends),
        STAGE_TEST(an_emitter_moves_as_smoothly_after_a_day),
        STAGE_TEST(those_that_are_killed_come_back_at_their_own_moments),
        STAGE_TEST(an_emitter_staggers_whenever_it_is_turned_on),
        STAGE_TEST(what_is_done_at_birth_is_done_whole),
        STAGE_TEST(an_age_is_right_after_a_day),
        STAGE_TEST(forces_are_as_smooth_after_a_day),
        STAGE_TEST(far_particles_move_by_their_velocity),
        STAGE_TEST(an_emitter_that_is_too_far_is_an_error),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
