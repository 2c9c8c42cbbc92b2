/* What the player does above any device: the film, its checks, and what it makes and when. */
#include "runtime/memory.h"
#include "tests/runtime/sample.h"
#include "tests/runtime/strict.h"

#include <math.h>
#include <unistd.h>

static FxArena arena;
static FxError error;
static FxPlan plan;
static StrictDevice device;
static FxPlayer *player;

static int set_up(void **state) {
    (void)state;
    plan = sample_program(&arena).plan;
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    fx_player_free(player);
    player = NULL;
    fx_arena_free(&arena);
    return 0;
}

static void restart(void) {
    fx_player_free(player);
    assert_ok(fx_plan_check(&plan, &error));
    player = strict_player(&plan, &device);
}

static FxStatus run(const char *output, double time) {
    return fx_player_run(player, fx_plan_output(&plan, output), time, NULL, &error);
}

static FxStatus film_of(double fps, double duration, FxFilm *film) {
    plan.values.items[R_FPS] = fx_float(fps);
    plan.values.items[R_DURATION] = fx_float(duration);
    restart();
    return fx_player_film(player, film, &error);
}

static void recovers_frame_rates_and_counts(void **state) {
    (void)state;
    static const struct {
        double fps, duration;
        uint32_t numerator, denominator, frames;
    } cases[] = {
        {30, 2, 30, 1, 60},
        {30, 0, 30, 1, 0},
        {30, 1e-6, 30, 1, 1},
        {30, 2.000001, 30, 1, 61},
        {10, 0.1 + 0.2, 10, 1, 3},
        {100, 1.1, 100, 1, 110},
        {30000.0 / 1001, 1.001, 30000, 1001, 30},
        {30000.0 / 1001, 3600, 30000, 1001, 107893},
        {24 / 1.001, 10, 24000, 1001, 240},
        {29.97, 100, 2997, 100, 2997},
        {23.976, 1, 2997, 125, 24},
        {1.0 / 3, 9, 1, 3, 3},
        {0.001, 1, 1, 1000, 1},
        {1e6, 2000, 1000000, 1, 2000000000},
    };
    FxFilm film;
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        assert_ok(film_of(cases[i].fps, cases[i].duration, &film));
        assert_int_equal(film.fps.numerator, cases[i].numerator);
        assert_int_equal(film.fps.denominator, cases[i].denominator);
        assert_int_equal(film.frames, cases[i].frames);
    }
    assert_ok(film_of(M_PI, 1, &film));
    assert_true(fabs((double)film.fps.numerator / film.fps.denominator - M_PI) < 1e-14);
    assert_int_equal(device.made, 0);
}

static void refuses_impossible_films(void **state) {
    (void)state;
    FxFilm film;
    static const double bad[] = {-1, NAN, INFINITY, 1e9};
    for (size_t i = 0; i < FX_COUNT_OF(bad); i++) {
        assert_fails(film_of(bad[i], 1, &film), FX_BAD_INPUT, "fps must be");
        assert_fails(film_of(30, bad[i], &film), FX_BAD_INPUT, "a film cannot last");
    }
    assert_fails(fx_player_set_fps(player, (FxRatio){0, 1}, &error), FX_BAD_USAGE, "fps must be");
    assert_fails(fx_player_set_fps(player, (FxRatio){1, 0}, &error), FX_BAD_USAGE, "denominator");
    assert_fails(fx_player_set_size(player, 0, 9, &error), FX_BAD_USAGE, "0 x 9");
    assert_fails(fx_player_set_size(player, 65536, 32768, &error), FX_BAD_USAGE, "under 2^31");
    plan.values.items[R_SCENE_WIDTH] = fx_word((uint32_t)-4);
    assert_fails(film_of(30, 1, &film), FX_BAD_INPUT, "-4 x 5");
}

static void overrides_the_film(void **state) {
    (void)state;
    FxFilm film;
    assert_ok(film_of(30, 2, &film));
    assert_true(film.width == SCENE_WIDTH && film.height == SCENE_HEIGHT);
    assert_ok(fx_player_set_fps(player, (FxRatio){60000, 2002}, &error));
    assert_ok(fx_player_set_size(player, 7, 3, &error));
    assert_ok(fx_player_film(player, &film, &error));
    assert_true(film.width == 7 && film.height == 3 && film.frames == 60);
    assert_true(film.fps.numerator == 30000 && film.fps.denominator == 1001);
    assert_true(fx_frame_time(&film, 30) == 1.001 && fx_frame_time(&film, 3000000) == 100100);
}

static void checks_params(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double values[2];
        uint32_t count;
        const char *message;
    } cases[] = {
        {"gian", {1}, 1, "no param 'gian'; it has count, gain, "},
        {"count", {1}, 1, "fxc -D count="},
        {"mode", {1}, 1, "compiled in"},
        {"gain", {101}, 1, "from 1 to 100, not 101"},
        {"gain", {1.5}, 1, "a whole number"},
        {"limit", {2147483648.0}, 1, "a whole number"},
        {"trail", {-1}, 1, "without a sign"},
        {"shown", {2}, 1, "true or false"},
        {"tint", {0.2}, 1, "takes 2 numbers, not 1"},
        {"tint", {0.2, NAN}, 2, "finite"},
    };
    restart();
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++)
        assert_fails(
            fx_player_set_param(player, cases[i].name, cases[i].values, cases[i].count, &error),
            FX_BAD_USAGE, cases[i].message);
    assert_true(fx_player_value(player, &(FxField){.source = R_TINT}).real == 0.1);
}

static void makes_only_what_runs(void **state) {
    (void)state;
    restart();
    uint64_t bytes;
    assert_ok(fx_player_memory(player, &bytes, &error));
    assert_int_equal(
        bytes, 4 * (4 * PARTICLES + PARTICLES /* to hash */ + 4 + SCENE_WIDTH * SCENE_HEIGHT));
    assert_ok(run("fps", 0));
    assert_int_equal(device.made, 0);
    assert_ok(run("image", 0));
    assert_true(device.buffers == 6 && device.kernels == 3 && device.made == 9);
    assert_ok(run("image", 1));
    assert_ok(run("particles", 2));
    assert_true(device.made == 9 && device.writes == 1);
    FxStats stats;
    assert_ok(fx_player_stats(player, &stats, &error));
    assert_int_equal(stats.peak_bytes, bytes);
    assert_ok(fx_player_set_size(player, 3, 3, &error));
    assert_ok(run("image", 2));
    assert_true(device.buffers == 6 && device.made == 10);
}

static void uploads_a_fixed_table_again_once_it_is_overwritten(void **state) {
    (void)state;
    sample_pass(&plan, "clear")->fill.target.buffer = B_TABLE;
    restart();
    assert_ok(run("image", 1));
    assert_ok(run("image", 2));
    assert_int_equal(device.writes, 2);
}

static void refuses_what_does_not_fit(void **state) {
    (void)state;
    restart();
    assert_ok(fx_player_set_size(player, 32768, 32768, &error));
    assert_fails(run("image", 0), FX_MACHINE,
                 "needs 4.00 GiB of memory on strict, and the limit is 1.00 MiB");
    assert_int_equal(device.made, 0);
    assert_ok(fx_player_set_size(player, 4, 4, &error));
    assert_ok(run("image", 0));
    assert_in_range(fx_memory_available(), 1 << 20,
                    (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE));
}

static void checks_lengths_as_it_runs(void **state) {
    (void)state;
    static const struct {
        uint32_t buffer;
        FxRegister length;
        const char *output, *message;
    } cases[] = {
        {B_IMAGE, R_FOUR, "image", "time 0.25 s, in the scene: an array has 4 elements where 60"},
        {B_BACK, R_FOUR, "image", "the state of 'swarm' changes length from 37 to 4"},
        {B_TABLE, R_PARTICLES, "image", "simulation 'swarm', step 1, in the scene: a table of 37"},
        {B_TALLY, R_STEP, "tally", "in the scene: the stop flag of a repeat is an empty array"},
        {B_TALLY, R_FOUR, "tally", "an array has 4 elements where 1"},
        {B_KEYS, R_FOUR, "keys", "an array is not the length of its asset"},
        {B_ORDER, R_FOUR, "sums", "an array has 6 elements where 4"},
        {B_STARTS, R_STEP, "sums", "in the scene: the number of bins"},
        {B_SUMS, R_KEYS, "order", "an array has 6 elements where 7"},
        {B_STARTS, R_KEYS, "starts", "the arrays of 'starts' are not its 4 x 1 x 1"},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        plan = sample_program(&arena).plan;
        plan.buffers.items[cases[i].buffer].length = cases[i].length;
        restart();
        assert_fails(run(cases[i].output, 0.25), FX_BAD_INPUT, cases[i].message);
    }
    plan = sample_program(&arena).plan;
    plan.values.items[R_GOAL] = fx_word(65536);
    sample_pass(&plan, "draw")->kernel.extent[0] = R_GOAL;
    sample_pass(&plan, "draw")->kernel.extent[1] = R_GOAL;
    restart();
    assert_fails(run("image", 0), FX_BAD_INPUT, "a grid of 65536 x 65536 x 1");
}

static void reads_only_the_output_last_run(void **state) {
    (void)state;
    restart();
    uint32_t words[KEYS];
    const FxField *keys = fx_plan_output(&plan, "keys")->fields.items;
    assert_fails(fx_player_read(player, keys, words, &error), FX_BAD_USAGE, "last run");
    assert_ok(run("keys", 0));
    assert_ok(fx_player_read(player, keys, words, &error));
    assert_memory_equal(words, sample_keys, sizeof words);
    assert_ok(fx_player_set_size(player, 2, 2, &error));
    assert_fails(fx_player_read(player, keys, words, &error), FX_BAD_USAGE, "last run");
    fx_player_detach(player);
    assert_fails(run("keys", 0), FX_BAD_USAGE, "needs a device");
}

/* The strict device checks at its close that nothing was lost, and no gate left open. */
static void recovers_from_a_failure_at_any_call(void **state) {
    (void)state;
    FxStatus status = FX_MACHINE;
    for (uint32_t budget = 0; status != FX_OK; budget++) {
        restart();
        device.budget = budget;
        status = run("image", 0.25);
        if (status == FX_OK)
            status = run("tally", 0);
        if (status == FX_OK)
            status = run("order", 0);
        if (status != FX_OK)
            assert_fails(status, FX_MACHINE, "the device is lost");
        device.budget = UINT32_MAX;
        assert_ok(run("image", 0.25));
        assert_ok(run("order", 0));
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(recovers_frame_rates_and_counts),
        TEST(refuses_impossible_films),
        TEST(overrides_the_film),
        TEST(checks_params),
        TEST(makes_only_what_runs),
        TEST(uploads_a_fixed_table_again_once_it_is_overwritten),
        TEST(refuses_what_does_not_fit),
        TEST(checks_lengths_as_it_runs),
        TEST(reads_only_the_output_last_run),
        TEST(recovers_from_a_failure_at_any_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
