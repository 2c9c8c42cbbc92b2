/* `neighbors(radius, of:)`, against a test of every pair. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    HUNTERS = 100
};

/* The first of the three columns of `found` that each search fills. */
enum {
    IN_STEP = 0,
    AS_SHOWN = 3,
    ROCKS = 6,
    SAMPLED = 9
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/sensing.fx", NULL);
    return 0;
}

/* The count of the living prey in a ball, the sum of their squared ids, and of their meat. */
static Vec tally(Table prey, Table meats, Vec center, double radius) {
    Vec found = {0};
    for (uint32_t id = 0; id < prey.rows; id++)
        if (cell(meats, id, "alive") != 0 &&
            vec_length(vec_sub(cell_vec(prey, id, ""), center)) < radius)
            found = vec_add(found, (Vec){1, id * id, cell(meats, id, "meat")});
    return found;
}

static Vec found_by(Table found, uint32_t hunter, uint32_t search) {
    return (Vec){cell_at(found, hunter, search), cell_at(found, hunter, search + 1),
                 cell_at(found, hunter, search + 2)};
}

/* Checks one search of every hunter, from where it was at `sensed`, and gives the mean count. */
static double check_search(Stage *stage, uint32_t search, double time, double sensed,
                           double radius) {
    const Table found = stage_read(stage, "found", time);
    const Table prey = stage_read(stage, "prey", time);
    const Table meats = stage_read(stage, "meats", time);
    const Table hunters = stage_read(stage, "hunters", sensed);
    double total = 0;
    for (uint32_t id = 0; id < HUNTERS; id++) {
        const Vec expected = tally(prey, meats, cell_vec(hunters, id, ""), radius);
        assert_vec_near(found_by(found, id, search), expected, 0);
        total += expected.x;
    }
    return total / HUNTERS;
}

static void a_step_finds_the_living_as_they_are_at_its_end(void **state) {
    static const double times[] = {0.7, 0.2, 0.9, 0.5};
    for (size_t i = 0; i < FX_COUNT_OF(times); i++)
        assert_between(check_search(*state, IN_STEP, times[i], times[i] - 0.1, 9), 1, 100);
    assert_near(check_search(*state, IN_STEP, 2, 1.9, 9), 0, 0);
}

static void any_radius_finds_them_between_steps(void **state) {
    static const double radii[] = {3, 4, 4.01, 7.99, 16, 100, 3e38};
    for (size_t i = 0; i < FX_COUNT_OF(radii); i++) {
        SET(*state, "radius", radii[i]);
        assert_true(check_search(*state, AS_SHOWN, 0.43, 0.43, radii[i]) > 0);
    }
    SET(*state, "radius", 0);
    assert_near(check_search(*state, AS_SHOWN, 0.43, 0.43, 0), 0, 0);
}

static void any_cloud_is_searched(void **state) {
    static const Vec sizes[] = {{3000, 1, 1}, {200, 0, 200}, {1, 2000, 1}};
    SET(*state, "center", -7000, 3000, 5000);
    for (size_t i = 0; i < FX_COUNT_OF(sizes); i++) {
        SET(*state, "size", sizes[i].x, sizes[i].y, sizes[i].z);
        assert_true(check_search(*state, AS_SHOWN, 0.4, 0.4, 9) > 0);
    }
}

/* It is the step's first radius, unless the last rounds up to less. */
static void a_radius_may_change_within_a_step(void **state) {
    static const double shrinks[] = {1, -1};
    for (size_t i = 0; i < FX_COUNT_OF(shrinks); i++) {
        SET(*state, "shrink", shrinks[i]);
        for (uint32_t step = 1; step < 10; step++) {
            const double first = 9 * exp2(-shrinks[i] * (step - 1) / 10);
            const double last = 9 * exp2(-shrinks[i] * step / 10);
            check_search(*state, IN_STEP, step / 10.0, (step - 1) / 10.0,
                         fmin(first, exp2(ceil(log2(last)))));
        }
    }
}

static void a_short_list_is_searched_too(void **state) {
    const Table found = stage_read(*state, "found", 0.3);
    const Table hunters = stage_read(*state, "hunters", 0.3);
    for (uint32_t id = 0; id < HUNTERS; id++) {
        const Vec at = cell_vec(hunters, id, "");
        const bool sees_first = vec_length(at) < 9;
        const bool sees_third = vec_length(vec_sub(at, (Vec){4, 9, 0})) < 9;
        assert_vec_near(found_by(found, id, ROCKS),
                        ((Vec){sees_first + sees_third, 4 * sees_third, 2 * sees_third}), 0);
    }
}

/* Every sixteenth of some 500 is tested, and between them the hunters find each as often. */
static void a_crowd_is_sampled_evenly(void **state) {
    SET(*state, "radius", 500);
    const Table found = stage_read(*state, "found", 0.5);
    const Vec all = found_by(found, 0, AS_SHOWN);
    Vec sum = {0};
    for (uint32_t id = 0; id < HUNTERS; id++) {
        assert_near(found_by(found, id, SAMPLED).x, all.x / 16, 1);
        sum = vec_add(sum, found_by(found, id, SAMPLED));
    }
    assert_near(sum.y / sum.x / (all.y / all.x), 1, 0.02);
}

static void mistakes_are_explained(void **state) {
    (void)state;
#define COUNT(arguments) \
    "fn n() { var k = 0; for p in neighbors(" arguments ") { k += 1 }; return k }\n"
    static const char circle[] = COUNT("8, of: hawks") "prey = simulate(emitter(), force(n()))\n"
                                                       "hawks = simulate(emitter(prey.count))\n";
    assert_refused(".", circle, "n -> hawks -> prey -> n");
    assert_refused(".", circle, "make one simulation, give each emitter a `group`");
    assert_refused(".", COUNT("8, budget: 4") "a = simulate(emitter(), force(n()))\n" EMPTY_MAIN,
                   "`budget` is for a search with `of:`");
    assert_refused(".", COUNT("8") "main = scene(shot(1s, points([(0, 0)], size: n())))\n",
                   "unless it is given `of:`");
    assert_refused(".", COUNT("8, of: [a, a]") "a = simulate(emitter())\nb = n()\n" EMPTY_MAIN,
                   "this is a list of them");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_step_finds_the_living_as_they_are_at_its_end),
        STAGE_TEST(any_radius_finds_them_between_steps),
        STAGE_TEST(any_cloud_is_searched),
        STAGE_TEST(a_radius_may_change_within_a_step),
        STAGE_TEST(a_short_list_is_searched_too),
        STAGE_TEST(a_crowd_is_sampled_evenly),
        STAGE_TEST(mistakes_are_explained),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
