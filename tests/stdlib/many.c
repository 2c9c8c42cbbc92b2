/* Many like emitters and forces, which share their code: each must keep its own numbers. */
#include "tests/stdlib/stage.h"

#include <math.h>

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/many.fx", NULL);
    return 0;
}

static void each_emitter_has_its_own_ids_place_and_lifetime(void **state) {
    const double time = 4.0625;
    const Table born = stage_read(*state, "born", time);
    uint32_t id = 0;
    for (int k = 0; k < 24; k++) {
        const double lifetime = 1 + k / 8.0;
        const double lives = floor(time / lifetime);
        const Vec center = {100.0 * k, k % 3 == 1 ? k * lives * lifetime : 0, 0};
        for (int nth = 0; nth < k % 5; nth++, id++) {
            assert_near(cell(born, id, "group"), k, 0);
            assert_near(cell(born, id, "age"), time - lives * lifetime, 1e-4);
            assert_near(vec_length(vec_sub(cell_vec(born, id, ""), center)), k % 3 == 2 ? k : 0,
                        1e-2);
        }
    }
    assert_int_equal(born.rows, id);
}

/* The drags sum to 1, so a steady pull a gives a speed of a (1 - 1 / e) in a second. */
static void pulls_and_drags_add_up_and_the_last_update_wins(void **state) {
    const Table pushed = stage_read(*state, "pushed", 1);
    for (uint32_t id = 0; id < 4; id++) {
        Vec pull = {0};
        for (uint32_t k = 1; k < 9; k++)
            pull = vec_add(pull, (Vec){k, 0, id < k ? k * k : 0});
        assert_vec_near(cell_vec(pushed, id, "v"), vec_scale(pull, 1 - exp(-1)), 0.01);
        assert_near(cell(pushed, id, "heat"), 5 - id, 0);
    }
}

static void motions_act_in_the_order_of_the_list(void **state) {
    Vec at = {0};
    for (int k = 0; k < 10; k += 2) {
        at.x = 2 * at.x + k;
        at.z = at.x - (k + 1);
    }
    assert_vec_near(cell_vec(stage_read(*state, "stamped", 1), 0, ""), at, 0);
}

static void each_obstacle_has_its_own_shape_speed_and_bounce(void **state) {
    const Table thrown = stage_read(*state, "thrown", 1);
    for (uint32_t k = 0; k < 10; k++) {
        const double wall = k % 2 ? -4 : 0;
        const double met = (8.0 + k) / (20 - wall);
        const double after = wall - k / 10.0 * (20 - wall);
        assert_vec_near(cell_vec(thrown, k, "v"), ((Vec){after, 0, 0}), 0.05);
        assert_near(cell(thrown, k, "x"), 20 * met + after * (1 - met), 0.05);
    }
}

static void each_search_has_its_own_radius(void **state) {
    const Table counting = stage_read(*state, "counting", 1);
    for (uint32_t id = 0; id < 9; id++) {
        double seen = 0;
        for (int k = 1; k < 7; k++)
            seen += fmin(id, k) + fmin(8 - id, k);
        assert_near(cell(counting, id, "vx"), seen, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_emitter_has_its_own_ids_place_and_lifetime),
        STAGE_TEST(pulls_and_drags_add_up_and_the_last_update_wins),
        STAGE_TEST(motions_act_in_the_order_of_the_list),
        STAGE_TEST(each_obstacle_has_its_own_shape_speed_and_bounce),
        STAGE_TEST(each_search_has_its_own_radius),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
