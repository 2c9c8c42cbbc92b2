/* Simulations that read others. The leader's x is 10 (t + 1), from the start of its warm-up. */
#include "compiler/compile.h"
#include "compiler/frontend/frontend.h"
#include "tests/stdlib/stage.h"

#include <math.h>
#include <string.h>

static const char scene[] =
    "fn lone(speed, center = 0) => emitter(count: 1, shape: .point, center: center, speed: speed,\n"
    "    heading: (1, 0, 0), spread: 0)\n"
    "leader = simulate(from: lone(10), warmup: 1s)\n"
    "x = leader.shown[0].position.x\n"
    "seen = attribute(vec4(x, 0, 0, 0))\n"
    "watch = update(seen, (seen.x, x, time, bind(x, time, 2s)))\n"
    "alike = simulate(from: lone(0), forces: [watch])\n"
    "slow = simulate(from: lone(0), forces: [watch], rate: 24, warmup: 0.5s)\n"
    "early = simulate(from: lone(0), forces: [watch], rate: 100, warmup: 2s)\n"
    "sights = [for each in [alike, slow, early]: of(each.shown[0], seen)]\n"
    "saw = map(3, fn(i) => i == 0 ? sights[0] : i == 1 ? sights[1] : sights[2])\n"
    "wake = simulate(from: emitter(count: 8, shape: .point, center: leader.shown[0].position,\n"
    "    speed: 0, birth: .stagger, stagger: 1s), rate: 20)\n"
    "home = attribute(0.0)\n"
    "third = simulate(from: lone(0), forces: [update(home, wake.shown[0].home.x)], rate: 20)\n"
    "clock = map(1, fn(i) => vec3(time))\n"
    "alike_ones = simulate(from: [for each in [leader.shown.position, clock, "
    "leader.shown.velocity]:\n"
    "    emitter(count: 1, shape: .point, center: each[0], speed: 0, lifetime: 1s,\n"
    "        lifetime_variance: 0)], rate: 20)\n"
    "home_seen = map(1, fn(i) => of(third.shown[0], home))\n" EMPTY_MAIN;

static int open_scene(void **state) {
    *state = stage_open(scene);
    return 0;
}

/* The rest of a force sees `time` as the step begins. */
static void it_sees_another_as_its_own_step_ends(void **state) {
    static const double rates[] = {60, 24, 100};
    static const double times[] = {1, 3, 0.5};
    for (size_t i = 0; i < FX_COUNT_OF(times); i++) {
        const Table saw = stage_read(*state, "saw", times[i]);
        for (uint32_t k = 0; k < FX_COUNT_OF(rates); k++) {
            assert_near(cell_at(saw, k, 1), 10 * (times[i] + 1), 1e-3);
            assert_near(cell_at(saw, k, 2), times[i] - 1 / rates[k], 1e-5);
            assert_near(cell_at(saw, k, 3), 30, 1e-3);
        }
    }
}

static void its_first_step_sees_the_others_warm_up(void **state) {
    const Table saw = stage_read(*state, "saw", 0);
    assert_near(cell_at(saw, 0, 0), 10, 1e-3);
    assert_near(cell_at(saw, 1, 0), 5, 1e-3);
    assert_near(cell_at(saw, 2, 0), 0, 1e-3);
    assert_near(cell(stage_read(*state, "leader", -0.5), 0, "x"), 10, 1e-3);
}

static void an_emitter_follows_a_particle(void **state) {
    const Table wake = stage_read(*state, "wake", 2);
    for (uint32_t id = 0; id < 8; id++)
        assert_near(cell(wake, id, "x"), 10 * (ceil(id * 20 / 8.0) / 20 + 1), 1e-3);
    assert_near(stage_number(*state, "home_seen", 2), 30, 1e-3);
}

/* They are born again at 1 s. An array that comes of no simulation is as the step begins. */
static void emitters_of_one_kind_keep_their_own_times(void **state) {
    const Table born = stage_read(*state, "alike_ones", 1.5);
    assert_near(cell(born, 0, "x"), 20, 1e-3);
    assert_near(cell(born, 1, "x"), 0.95, 1e-3);
    assert_near(cell(born, 2, "x"), 10, 1e-3);
}

/* Each is reached from the last in a Fibonacci number of ways. */
static void a_ladder_of_diamonds_compiles(void **state) {
    (void)state;
    FxArena arena = {0};
    FxText text = fx_text(&arena);
    fx_text_print(&text, "s0 = simulate(from: emitter(count: 2))\ns1 = s0\n" EMPTY_MAIN);
    for (uint32_t i = 2; i < 30; i++)
        fx_text_print(&text,
                      "s%u = simulate(from: emitter(count: 2, "
                      "center: s%u.shown[0].position + s%u.shown[1].position))\n",
                      i, i - 1, i - 2);
    const FxFrontendOptions options = {.path = "ladder.fx",
                                       .source = {text.data, strlen(text.data)}};
    FxFrontendResult result = {0};
    assert_int_equal(fx_frontend_run(&arena, &options, &result), FX_OK);
    fx_arena_free(&arena);
}

static void a_circle_is_shown(void **state) {
    (void)state;
    assert_refused(".",
                   "a = simulate(from: emitter(), forces: [force(b.shown[0].position)])\n"
                   "b = simulate(from: emitter(center: a.shown[0].position))\n" EMPTY_MAIN,
                   "a -> b -> a");
    static const char through_history[] =
        "zero = map(1, fn(i) => 0)\n"
        "a = state(zero, fn(before, step) => before)\n"
        "b = state(zero, fn(before, step) => at_step(a, step).now)\n"
        "past = history(a, fn(now) => now, fn(before, now, step) => at_step(b, step).now)\n"
        "shown = at_step(past, 1).now\n" EMPTY_MAIN;
    FxArena arena = {0};
    const FxFrontendOptions options = {.path = "circle.fx",
                                       .source = {through_history, strlen(through_history)}};
    FxFrontendResult result = {0};
    FxProgram program;
    FxError error;
    assert_int_equal(fx_frontend_run(&arena, &options, &result), FX_OK);
    assert_int_equal(fx_compile(result.graph, FX_STAGE_KERNELS, 0, &program, &error), FX_BAD_INPUT);
    assert_non_null(strstr(error.message, "circle: a -> b -> a"));
    fx_arena_free(&arena);
}

static void none_is_made_from_a_step_of_another(void **state) {
    (void)state;
    static const char *const sources[] = {
        "a = state(map(1, fn(i) => 0), fn(before, step) => inner(before))\n",
        "a = state(map(1, fn(i) => 0), fn(before, step) => before)\n"
        "b = history(a, fn(now) => inner(now), fn(before, now, step) => now)\n",
    };
    FxArena arena = {0};
    for (size_t i = 0; i < FX_COUNT_OF(sources); i++)
        assert_refused(".",
                       fx_format(&arena,
                                 "fn inner(cells) => at_step(state(cells, fn(c, n) => c), 1).now\n"
                                 "%s" EMPTY_MAIN,
                                 sources[i]),
                       "that it is made in");
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(it_sees_another_as_its_own_step_ends),
        STAGE_TEST(its_first_step_sees_the_others_warm_up),
        STAGE_TEST(an_emitter_follows_a_particle),
        STAGE_TEST(emitters_of_one_kind_keep_their_own_times),
        STAGE_TEST(a_ladder_of_diamonds_compiles),
        STAGE_TEST(a_circle_is_shown),
        STAGE_TEST(none_is_made_from_a_step_of_another),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
