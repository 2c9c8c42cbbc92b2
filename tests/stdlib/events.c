/* Events, and the number, place and velocity of their children, against closed forms. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    EACH = 3,
    ROOM = 200, /* of each emitter */
};

static const double NOW = 2;
static const double LIFE = 0.61;

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/events.fx");
    return 0;
}

static double living(Table rows, uint32_t from, uint32_t count) {
    double total = 0;
    for (uint32_t id = from; id < from + count; id++)
        total += cell(rows, id, "live");
    return total;
}

/* The children of event `nth`, whose parent was rising at `speed`. */
static void assert_burst(Table rows, uint32_t group, uint32_t nth, double time, Vec place,
                         double speed) {
    const Vec velocity = {8, speed / 4, 0};
    const Vec expected = vec_add(vec_add(place, (Vec){0, 0, 5}), vec_scale(velocity, NOW - time));
    for (uint32_t id = group * ROOM + nth * EACH, i = 0; i < EACH; i++, id++) {
        assert_near(cell(rows, id, "age"), NOW - time, 1e-5);
        assert_vec_near(cell_vec(rows, id, "v"), velocity, 1e-4);
        assert_vec_near(cell_vec(rows, id, ""), expected, 2e-3);
    }
}

/* Each shell has an event at one age. */
static void assert_bursts_at_age(Table rows, uint32_t group, double age) {
    uint32_t shell = 0;
    for (; shell / 7.0 + age < NOW - 1e-6; shell++)
        assert_burst(rows, group, shell, shell / 7.0 + age, (Vec){10.0 * shell, 100 * age, 0}, 100);
    assert_true(shell > 5);
    assert_near(living(rows, group * ROOM, ROOM), shell * EACH, 0);
}

static void children_are_born_where_their_parents_die(void **state) {
    assert_bursts_at_age(stage_read(*state, "sparks", NOW), 0, LIFE);
}

static void and_where_they_are_born(void **state) {
    assert_bursts_at_age(stage_read(*state, "sparks", NOW), 1, 0);
}

static void a_condition_fires_once_as_it_becomes_true(void **state) {
    const Table rows = stage_read(*state, "sparks", NOW);
    assert_bursts_at_age(rows, 2, 0.33);
    assert_bursts_at_age(rows, 3, 0.999 * LIFE);
    /* Four are in the air at that time, and the rest are born after it. */
    for (uint32_t shell = 0; shell < 14; shell++) {
        const double time = fmax(0.505, shell / 7.0);
        assert_burst(rows, 4, shell, time, (Vec){10.0 * shell, 100 * (time - shell / 7.0), 0}, 100);
    }
    assert_near(living(rows, 4 * ROOM, ROOM), 14 * EACH, 0);
}

static void no_event_is_lost_or_doubled_between_rates(void **state) {
    assert_bursts_at_age(stage_read(*state, "slow_sparks", NOW), 0, LIFE);
    assert_bursts_at_age(stage_read(*state, "quick_sparks", NOW), 0, LIFE);
    assert_bursts_at_age(stage_read(*state, "fine_sparks", NOW), 0, LIFE);
}

static void a_kill_is_a_death_and_a_rebirth_is_a_birth(void **state) {
    const Table rows = stage_read(*state, "fountain_sparks", NOW);
    for (uint32_t life = 0; life < 7; life++) {
        if (life < 6)
            assert_burst(rows, 0, life, (life + 1) * 40 / 130.0, (Vec){0, 40, 0}, 130);
        assert_burst(rows, 1, life, life * 40 / 130.0, (Vec){0}, 130);
        if (life < 6)
            assert_burst(rows, 2, life, (life * 40 + 39.5) / 130, (Vec){0, 39.5, 0}, 130);
    }
    assert_near(living(rows, 2 * ROOM, ROOM), 6 * EACH, 0);
    assert_near(living(rows, 0, ROOM), 6 * EACH, 0);
    assert_near(living(rows, ROOM, ROOM), 7 * EACH, 0);
}

static void a_blow_is_a_collision_and_a_slide_is_not(void **state) {
    const Table rows = stage_read(*state, "splashes", NOW);
    assert_near(living(rows, 0, ROOM), 12, 0);
    for (uint32_t shell = 0; shell < 12; shell++) {
        const double age = NOW - shell / 7.0 - 0.4;
        assert_near(cell(rows, shell, "age"), age, 1e-4);
        assert_vec_near(cell_vec(rows, shell, "v"), ((Vec){0, -50, 0}), 1e-2);
        assert_vec_near(cell_vec(rows, shell, ""), ((Vec){10.0 * shell, 40 - 50 * age, 0}), 1e-2);
    }
}

static void what_changes_only_at_a_step_fires_there_and_not_before(void **state) {
    const Table rows = stage_read(*state, "marks", NOW);
    for (uint32_t shell = 0; shell < 12; shell++) {
        assert_near(cell(rows, shell, "y"), 40, 1e-2);
        assert_between(cell(rows, ROOM + shell, "y"), 20, 20 + 2 * 100 / 60.0 + 1e-2);
    }
}

static void a_fraction_of_a_birth_is_a_chance(void **state) {
    SET(*state, "each", 0.5);
    const Table rows = stage_read(*state, "sparks", 15);
    /* 105 events: three standard deviations of as many tosses. */
    assert_near(living(rows, ROOM, ROOM), 52.5, 15);
}

/* A shell leaves a puff for each unit that it rises, at the place where it was then. */
static void assert_exhaust(Table rows) {
    double puffs[14] = {0};
    double lowest[14] = {0};
    for (uint32_t id = 0; id < rows.rows && cell(rows, id, "live") != 0; id++) {
        const Vec at = cell_vec(rows, id, "");
        const long shell = lround(at.x / 10);
        assert_in_range(shell, 0, 13);
        assert_near(at.y, 100 * (NOW - cell(rows, id, "age") - (double)shell / 7), 2e-3);
        lowest[shell] = puffs[shell] > 0 ? lowest[shell] : at.y;
        assert_near(at.y, lowest[shell] + puffs[shell]++, 5e-3);
    }
    for (int shell = 0; shell < 14; shell++)
        assert_near(puffs[shell], 100 * fmin(LIFE, NOW - shell / 7.0), shell < 10 ? 1e-9 : 1);
}

static void the_living_give_birth_evenly_along_their_paths(void **state) {
    assert_exhaust(stage_read(*state, "smoke", NOW));
    const Table rows = stage_read(*state, "slow_smoke", NOW);
    assert_exhaust(rows);
    /* Ten shells have lived all their lives, four are in the air, and the fountain never stops. */
    assert_near(living(rows, 2000, 2000), 50 * (10 * LIFE + 10 / 7.0 + NOW), 10);
}

static void the_children_of_an_event_fill_a_grid_or_some_points(void **state) {
    for (uint32_t shell = 8; shell < 14; shell++) {
        const Table rows = stage_read(*state, "patterns", shell / 7.0 + 0.1);
        for (uint32_t from = 0; from < 2 * ROOM; from += ROOM) {
            int sides[2] = {0};
            for (uint32_t id = from; id < from + ROOM; id++) {
                if (cell(rows, id, "live") == 0 || cell(rows, id, "age") > 0.11)
                    continue;
                const double offset = cell(rows, id, "x") - 10.0 * shell;
                assert_near(fabs(offset), 0.5, 2e-3);
                sides[offset > 0]++;
                /* The parent's velocity is straight out of their plane. */
                assert_vec_near(cell_vec(rows, id, "v"), (Vec){0}, 0);
            }
            assert_true(sides[0] == 2 && sides[1] == 2);
        }
    }
}

static void a_particle_knows_its_ancestors_as_they_were(void **state) {
    const Table rows = stage_read(*state, "family", NOW);
    assert_near(living(rows, 0, rows.rows), 10 * EACH * 2, 0);
    for (uint32_t id = 0; id < 10 * EACH * 2; id++) {
        const uint32_t shell = id / (EACH * 2);
        assert_vec_near(cell_vec(rows, id, "own."), ((Vec){10.0 * shell, 61, 5}), 2e-3);
        assert_vec_near(cell_vec(rows, id, "grand."), ((Vec){10.0 * shell, 61, 0}), 2e-3);
        /* An attribute is as the last step left it. */
        assert_between(cell(rows, id, "height"), 61 - 100 / 60.0, 61.001);
        assert_near(cell(rows, id, "chosen"), cell(rows, id, "height"), 0);
        const Table lucks = stage_read(*state, "lucks", shell / 7.0 + 0.3);
        assert_near(cell(rows, id, "luck"), cell(lucks, (uint32_t)cell(rows, id, "shell"), ""), 0);
        /* Ids are used again, but each shell has a number of its own. */
        for (uint32_t other = 0; other < shell; other++)
            assert_true(cell(rows, id, "luck") != cell(rows, other * EACH * 2, "luck"));
        assert_near(cell(rows, id, "is_orphan"), 1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(children_are_born_where_their_parents_die),
        STAGE_TEST(and_where_they_are_born),
        STAGE_TEST(a_condition_fires_once_as_it_becomes_true),
        STAGE_TEST(no_event_is_lost_or_doubled_between_rates),
        STAGE_TEST(a_kill_is_a_death_and_a_rebirth_is_a_birth),
        STAGE_TEST(a_blow_is_a_collision_and_a_slide_is_not),
        STAGE_TEST(what_changes_only_at_a_step_fires_there_and_not_before),
        STAGE_TEST(a_fraction_of_a_birth_is_a_chance),
        STAGE_TEST(the_living_give_birth_evenly_along_their_paths),
        STAGE_TEST(the_children_of_an_event_fill_a_grid_or_some_points),
        STAGE_TEST(a_particle_knows_its_ancestors_as_they_were),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
