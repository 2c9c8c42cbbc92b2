/* Attributes that a scene gives its particles. */
#include "tests/stdlib/stage.h"

#include <math.h>

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/attributes.fx", NULL);
    return 0;
}

/* Each step takes 0.5 * 8 * 0.1 of the way to the mean. */
static double heat_at(uint32_t id, int step) {
    return 3.5 + (id - 3.5) * pow(0.6, step);
}

static void forces_and_neighbours_read_the_step_before(void **state) {
    Table before = stage_read(*state, "spreading", 0);
    for (int step = 1; step <= 4; step++) {
        const Table between = stage_read(*state, "spreading", (step - 0.5) / 10);
        const Table rows = stage_read(*state, "spreading", step / 10.0);
        for (uint32_t id = 0; id < 8; id++) {
            const double earlier = heat_at(id, step - 1);
            assert_near(cell(rows, id, "heat"), heat_at(id, step), 1e-5);
            assert_near(cell(between, id, "heat"), (earlier + heat_at(id, step)) / 2, 1e-5);
            assert_near(cell(rows, id, "vx") - cell(before, id, "vx"), earlier / 10, 1e-5);
        }
        before = rows;
    }
}

static void every_type_persists_and_starts_again_at_rebirth(void **state) {
    for (int life = 0; life < 2; life++) {
        const Table born = stage_read(*state, "mortal", life);
        const Table grown = stage_read(*state, "mortal", life + 0.6);
        for (uint32_t id = 0; id < 8; id++) {
            assert_vec_near(cell_vec(grown, id, "birthplace."), cell_vec(born, id, ""), 0);
            assert_near(cell(born, id, "steps"), 16777217, 0);
            assert_near(cell(grown, id, "steps"), id == 7 ? -1 : 16777223, 0);
            assert_near(cell(born, id, "is_old"), 0, 0);
            assert_near(cell(grown, id, "is_old"), 1, 0);
            assert_near(cell(born, id, "tint.b"), 0, 0);
            assert_near(cell(grown, id, "tint.b"), 1, 0);
            assert_near(cell(grown, id, "age_2"), 2 * id, 0);
        }
    }
}

static void one_that_is_not_carried_is_its_start(void **state) {
    assert_near(cell(stage_read(*state, "uncarried", 0.5), 5, ""), 5, 0);
}

static void a_particle_that_a_loop_chooses_has_its_own(void **state) {
    const Table rows = stage_read(*state, "copying", 0.2);
    for (uint32_t id = 0; id < 8; id++)
        assert_near(cell(rows, id, "heat"), 7 + 2 * 100, 0);
}

static void one_array_holds_particles_that_carry_different_ones(void **state) {
    const Table rows = stage_read(*state, "unmixed", 0.2);
    for (uint32_t i = 0; i < 12; i++) {
        assert_near(cell(rows, i, "heat"), i < 4 ? 207 : i, 0);
        assert_near(cell(rows, i, "steps"), i == 7 ? -1.0 : 16777217 + 2 * (i / 4 == 1), 0);
    }
    const Table joined = stage_read(*state, "joined", 0.2);
    assert_near(cell(joined, 0, ""), 3, 0);
    assert_near(cell(joined, 1, ""), 207, 0);
}

static void repeats_and_states_carry_them(void **state) {
    const Table turned = stage_read(*state, "turned_heat", 0);
    const Table lagging = stage_read(*state, "lagging_steps", 0.5);
    for (uint32_t i = 0; i < 7; i++) {
        assert_near(cell(turned, i, ""), (i + 3) % 8, 0);
        assert_near(cell(lagging, i, "now"), 16777217 + 4, 0);
        assert_near(cell(lagging, i, "before"), 16777217 + 3, 0);
    }
}

static void a_simulation_carries_any_number(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "all = [for k in 0..40: attribute(vec3(k, particle.id, 0))]\n"
        "swarm = simulate(emitter(count: 2), [for a in all: update(a, a + 1)], rate: 10)\n"
        "read = map((40, 2), fn(at) => of(swarm.shown[at.y], all)[at.x])\n" EMPTY_MAIN);
    const Table rows = stage_read(stage, "read", 0.3);
    for (uint32_t id = 0; id < 2; id++)
        for (uint32_t k = 0; k < 40; k++)
            assert_vec_near(cell_vec(rows, id * 40 + k, ""), ((Vec){k + 3, id + 3, 3}), 0);
    stage_close(stage);
}

static void a_layer_reads_one(void **state) {
    assert_int_equal(stage_render(*state, 8, 8, 0).pixels[4 * 8 + 4], 0xff0000ff);
    assert_int_equal(stage_render(*state, 8, 8, 0.5).pixels[4 * 8 + 4], 0xffff0000);
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_refused(NULL, "a = attribute(0.0)\nb = update(2 * a, 1)\n" EMPTY_MAIN, "is not one");
    assert_refused(NULL, "a = attribute(0)\nb = update(a, 0.5)\n" EMPTY_MAIN, "stored in an int");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(forces_and_neighbours_read_the_step_before),
        STAGE_TEST(every_type_persists_and_starts_again_at_rebirth),
        STAGE_TEST(one_that_is_not_carried_is_its_start),
        STAGE_TEST(a_particle_that_a_loop_chooses_has_its_own),
        STAGE_TEST(one_array_holds_particles_that_carry_different_ones),
        STAGE_TEST(repeats_and_states_carry_them),
        STAGE_TEST(a_simulation_carries_any_number),
        STAGE_TEST(a_layer_reads_one),
        STAGE_TEST(mistakes_are_named),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
