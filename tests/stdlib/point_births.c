/* Emitters at the elements of an array. */
#include "tests/stdlib/stage.h"

enum {
    PLAIN = 2,
    ROWS = 5,
    DOUBLED = 7,
    THINNED = 10,
    FIRST_DOUBLED = PLAIN + ROWS,
    FIRST_THINNED = FIRST_DOUBLED + DOUBLED,
    FIRST_LATE = FIRST_THINNED + THINNED
};

static int open_scene(void **state) {
    *state = stage_open(
        "rows = map(5, fn(i) => record(x: i, y: 2 * i + time, push: 10.0 * i, "
        "color: color(i / 4, 0, 1)))\n"
        "many = map(1000, fn(i) => (i, 0))\n"
        "late = map(3, fn(i) => record(position: (i, 7, 7), alive: time > i - 0.5))\n"
        "swarm = simulate([\n"
        "    emitter(2, speed: 0),\n"
        "    emitter(points: rows, speed: rows[particle.element].push, spread: 0),\n"
        "    emitter(7, points: [(1, 1, 1), (2, 2, 2), (3, 3, 3)], size: 2, center: 1, speed: 0),\n"
        "    emitter(10, points: many, speed: 0),\n"
        "    emitter(points: late, speed: 0),\n"
        "], force((particle.color.g == 0 ? particle.color.r : 0, 0, 0)), rate: 10)\n"
        "stream = simulate(emitter(points: many, rate: 50, speed: 0), rate: 10).shown\n"
        "few = map(100, fn(i) => record(x: i, y: 0, alive: i % 10 == 3))\n"
        "sparse = simulate(emitter(100, points: few, rate: 500, speed: 0), rate: 10)\n"
        "echoes = simulate(emitter(100, on: births(sparse), speed: 0), rate: 10).shown\n"
        "shown = swarm.shown\n" EMPTY_MAIN);
    return 0;
}

static void each_element_has_a_particle(void **state) {
    stage_read(*state, "shown", 3);
    const Table shown = stage_read(*state, "shown", 1);
    assert_int_equal(shown.rows, FIRST_LATE + 3);
    assert_near(cell(shown, 0, "element"), -1, 0);
    assert_near(cell(shown, 0, "color.g"), 1, 0);
    for (uint32_t i = 0; i < ROWS; i++) {
        assert_near(cell(shown, PLAIN + i, "element"), i, 0);
        assert_near(cell(shown, PLAIN + i, "color.r"), i / 4.0, 0);
        assert_near(cell(shown, PLAIN + i, "position.y"), 2 * i, 0);
        assert_vec_near(cell_vec(shown, PLAIN + i, "home."), ((Vec){i, 2 * i + 1, 0}), 0);
        assert_vec_near(cell_vec(shown, PLAIN + i, "velocity."), ((Vec){i / 4.0, 0, 10 * i}), 1e-5);
    }
}

static void another_count_is_spread_evenly(void **state) {
    const Table shown = stage_read(*state, "shown", 0);
    uint32_t counts[3] = {0};
    for (uint32_t id = FIRST_DOUBLED; id < FIRST_THINNED; id++) {
        const double element = cell(shown, id, "element");
        const double place = 1 + 2 * (element + 1);
        assert_between(element, 0, 2);
        assert_vec_near(cell_vec(shown, id, "position."), ((Vec){place, place, place}), 0);
        counts[(int)element]++;
    }
    for (uint32_t i = 0; i < FX_COUNT_OF(counts); i++)
        assert_in_range(counts[i], 2, 3);
    for (uint32_t i = 0; i < THINNED; i++)
        assert_between(cell(shown, FIRST_THINNED + i, "position.x"), 100 * i, 100 * i + 99);
}

static void births_wait_for_an_element_to_be_alive(void **state) {
    for (uint32_t second = 0; second < 3; second++) {
        const Table shown = stage_read(*state, "shown", second);
        for (uint32_t i = 0; i < 3; i++)
            assert_near(cell(shown, FIRST_LATE + i, "alive"), i <= second, 0);
    }
}

/* 50 births, so each fifth of the array expects 10. */
static void a_stream_comes_from_all_of_the_array(void **state) {
    const Table stream = stage_read(*state, "stream", 1);
    assert_int_equal(stream.rows, 4000);
    uint32_t fifths[5] = {0};
    for (uint32_t id = 0; id < stream.rows; id++) {
        if (cell(stream, id, "alive") == 0)
            continue;
        const double element = cell(stream, id, "element");
        assert_between(element, 0, 999);
        assert_near(cell(stream, id, "position.x"), element, 0);
        fifths[(int)element / 200]++;
    }
    for (uint32_t i = 0; i < FX_COUNT_OF(fifths); i++)
        assert_in_range(fifths[i], 8, 12);
}

/* 500 births are asked for, and a tenth of the points are alive: three standard deviations. */
static void a_stream_skips_the_points_that_are_not_alive(void **state) {
    const Table echoes = stage_read(*state, "echoes", 1);
    uint32_t count = 0;
    for (; count < echoes.rows && cell(echoes, count, "alive") != 0; count++)
        assert_int_equal((int)cell(echoes, count, "position.x") % 10, 3);
    assert_in_range(count, 30, 70);
}

static void what_is_no_point_is_refused(void **state) {
    (void)state;
    assert_refused(".", "a = emitter(points: [1, 2])\n" EMPTY_MAIN, "must be a position");
    assert_refused(".", "a = emitter(9, points: [])\n" EMPTY_MAIN, "there are none");
    assert_refused(".", "a = emitter(points: [(1, 2)], model: cube)\n" EMPTY_MAIN, "only one of");
    assert_refused(".", "a = emitter(points: [parent.velocity])\n" EMPTY_MAIN, "every birth");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_element_has_a_particle),
        cmocka_unit_test(another_count_is_spread_evenly),
        cmocka_unit_test(births_wait_for_an_element_to_be_alive),
        cmocka_unit_test(a_stream_comes_from_all_of_the_array),
        cmocka_unit_test(a_stream_skips_the_points_that_are_not_alive),
        cmocka_unit_test(what_is_no_point_is_refused),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
