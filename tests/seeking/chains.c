/* Simulations that read each other: the exact cost of playing, seeking, editing and baking. Counts
 * of steps leave out step 0. */
#include "format/compare.h"
#include "runtime/player_parts.h"
#include "tests/seeking/web.h"

enum {
    LAST = WEB_FRAMES - 1
};

static FxArena arena;
static FxError error;
static Web web;
static FxPlayer *player;
static uint64_t counted[WEB_MOST];
static const char *folder;

static void open_web(Web given) {
    web = given;
    fx_player_free(player);
    player = attached_player(web_compile(&arena, &web, FX_STAGE_NATIVE), FX_DEVICE_CPU);
    memset(counted, 0, sizeof counted);
}

static void play(uint32_t first, uint32_t stride) {
    for (uint32_t frame = first; frame < WEB_FRAMES; frame += stride)
        web_show(&web, player, frame);
}

/* Since the last call. */
static uint64_t steps_of(uint32_t strand) {
    const uint64_t before = counted[strand];
    counted[strand] = web_steps(player, strand);
    return counted[strand] - before;
}

#define assert_steps(...)                                    \
    do {                                                     \
        const uint64_t expected[] = {__VA_ARGS__};           \
        for (uint32_t k = 0; k < FX_COUNT_OF(expected); k++) \
            assert_int_equal(steps_of(k), expected[k]);      \
    } while (0)

static uint32_t bookmarks_of(uint32_t strand) {
    return player->simulations[web_system(player->plan, strand)].bookmarks.count;
}

static void set(const char *name, double value) {
    assert_ok(fx_player_set_param(player, name, &value, 1, &error));
}

/* 1 and 2 read 0, and 3 reads both. The picture asks for the first of them first. */
static Web diamond(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return (Web){{{.rate = a},
                  {.rate = b, {READ(0)}},
                  {.rate = c, {READ(0)}},
                  {.rate = d, {READ(1), READ(2)}}},
                 {READ(0), READ(1), READ(2), READ(3)}};
}

static void playing_makes_each_step_once_and_keeps_nothing(void **state) {
    (void)state;
    static const uint32_t strides[] = {1, 5, LAST};
    for (size_t i = 0; i < FX_COUNT_OF(strides); i++) {
        open_web(diamond(32, 32, 32, 32));
        play(0, strides[i]);
        assert_steps(2 * LAST, 2 * LAST, 2 * LAST, 2 * LAST);
        for (uint32_t k = 0; k < 4; k++) {
            assert_int_equal(bookmarks_of(k), 0);
            assert_int_equal(player->dry_run.key_chains[k].made, 0);
        }
    }
}

static void readers_that_do_not_read_each_other_go_along_together(void **state) {
    (void)state;
    open_web((Web){
        {{.rate = 16}, {.rate = 16, {READ(0)}}, {.rate = 32, {READ(0)}}, {.rate = 16, {READ(0)}}},
        {READ(1), READ(0), READ(2), READ(3, .shift = -40)}});
    web_show(&web, player, LAST);
    assert_steps(LAST, LAST, 2 * LAST, LAST - 40);
}

/* The last frame is at 5.9375 s, and each ends with the first step at or after its readers'. */
static void other_rates_still_make_each_step_once(void **state) {
    (void)state;
    for (uint32_t stride = 1; stride < WEB_FRAMES; stride += LAST - 1) {
        open_web(diamond(48, 10, 32, 12));
        play(0, stride);
        assert_steps(288, 60, 192, 72);
        assert_in_range(bookmarks_of(0), 1, FX_USUAL_BOOKMARKS);
    }
}

static void one_shown_just_behind_is_not_replayed(void **state) {
    (void)state;
    open_web((Web){{{.rate = 16}, {.rate = 16, {READ(0), READ(0, .shift = -1)}}},
                   {READ(0, .shift = -3), READ(1)}});
    play(0, 1);
    assert_steps(LAST, LAST);
    assert_in_range(bookmarks_of(0), 3, 6);
}

static void one_shown_far_off_makes_each_step_once_for_each_time(void **state) {
    (void)state;
    for (int shift = -32; shift <= 32; shift += 64) {
        open_web(
            (Web){{{.rate = 16}, {.rate = 16, {READ(0)}}}, {READ(0, .shift = shift), READ(1)}});
        play(0, 1);
        assert_in_range(steps_of(0), LAST, 2 * LAST + shift);
        assert_int_equal(steps_of(1), LAST);
    }
}

/* A replay of n steps backward takes n log n, whatever the depth. */
static void playing_backward_costs_no_more_upstream(void **state) {
    (void)state;
    open_web((Web){{{.rate = 16},
                    {.rate = 16, {READ(0)}},
                    {.rate = 16, {READ(1)}},
                    {.rate = 16, {READ(2)}},
                    {.rate = 16, {READ(3)}}},
                   {READ(4)}});
    for (uint32_t frame = WEB_FRAMES; frame-- > 0;)
        web_show(&web, player, frame);
    const uint64_t own = steps_of(4);
    assert_in_range(own, LAST, 7 * LAST);
    for (uint32_t k = 0; k < 4; k++)
        assert_in_range(steps_of(k), LAST, own);
}

/* Checkpoints are at steps 15, 31, 47 and so on. */
static void an_edit_replays_only_from_the_step_that_it_reaches(void **state) {
    (void)state;
    open_web((Web){
        {{.rate = 16, .turn = 50}, {.rate = 16, {READ(0, .shift = -20)}, .turn = 40}, {.rate = 16}},
        {READ(1), READ(2)}});
    fx_player_set_checkpoint_budget(player, 1 << 30);
    web_show(&web, player, LAST);
    assert_steps(LAST - 20, LAST, LAST);

    /* The reader goes on from 31, and so reads from 12 on. What it reads keeps its checkpoints. */
    set("gain1", web.strands[1].gain = 7);
    web_show(&web, player, LAST);
    assert_steps(LAST - 21, LAST - 31, 0); /* its last step is in a bookmark */
    const FxSimulation *upstream = &player->simulations[web_system(player->plan, 0)];
    assert_int_equal(upstream->checkpoints.count, 4);
    for (uint32_t i = 0; i < upstream->checkpoints.count; i++)
        assert_int_equal(upstream->checkpoints.items[i].revisions_stale, 0);

    /* Step 50 reaches the reader's step 70, so that goes on from 63, and reads from 44 on. */
    set("gain0", web.strands[0].gain = 9);
    web_show(&web, player, LAST);
    assert_in_range(steps_of(0), LAST - 20 - 44, LAST - 20 - 31);
    assert_steps(0, LAST - 63, 0);

    set("gain2", web.strands[2].gain = 3);
    web_show(&web, player, LAST);
    assert_steps(0, 0, LAST);
}

static void a_reader_of_one_that_is_steered_keeps_no_checkpoints(void **state) {
    (void)state;
    open_web((Web){{{.rate = 16}, {.rate = 16, {READ(0, .shift = 20)}}},
                   {READ(0), READ(1, .shift = -10, .period = 20)}});
    fx_player_set_checkpoint_budget(player, 1 << 30);
    web_show(&web, player, 19);
    assert_ok(fx_player_steer_param(player, "gain0", &(double){5}, 1, &error));
    assert_ok(fx_player_run(player, fx_plan_output(player->plan, "node.seen"), 5, NULL, &error));
    assert_int_equal(player->simulations[web_system(player->plan, 1)].checkpoints.count, 0);
    set("gain0", web.strands[0].gain = 6);
    web_show(&web, player, 80);
}

static void a_seek_puts_back_what_was_sought_before(void **state) {
    (void)state;
    open_web((Web){
        {{.rate = 16}, {.rate = 16, {READ(0)}}, {.rate = 16, {READ(0, .shift = -20), READ(1)}}},
        {READ(0, .shift = 5), READ(1), READ(1, .shift = 30), READ(2)}});
    play(0, 7);
}

/* The state's pass has stored step 11 over step 9 when its history comes to seek. */
static bool stop_at_second_step(void *calls, uint32_t step, uint32_t goal) {
    (void)step, (void)goal;
    return ++*(uint32_t *)calls < 2;
}

static void a_step_that_is_cancelled_halfway_is_not_shown(void **state) {
    (void)state;
    open_web((Web){{{.rate = 16}, {.rate = 16, .history_read = READ(0)}},
                   {READ(1), READ(1, .is_of_history = true)}});
    web_show(&web, player, 10);
    fx_player_on_progress(player, stop_at_second_step, &(uint32_t){0});
    const FxOutput *output = fx_plan_output(player->plan, "node.seen");
    assert_int_equal(fx_player_run(player, output, 11.0 / WEB_FPS, NULL, &error), FX_MACHINE);
    fx_player_on_progress(player, NULL, NULL);
    web_show(&web, player, 10);
}

static void assert_changes(Web before, Web after, const FxHashClass expected[4]) {
    FxSystemChange changes[4];
    const FxPlan *plan = web_compile(&arena, &after, FX_STAGE_KERNELS);
    assert_ok(
        fx_plans_compare(web_compile(&arena, &before, FX_STAGE_KERNELS), plan, changes, &error));
    for (uint32_t k = 0; k < 4; k++)
        assert_int_equal(changes[web_system(plan, k)].kind, expected[k]);
}

/* 1 reads the state of 0, 2 its history, and only the history of 3 reads its state. */
static void states_and_histories_follow_just_the_part_that_they_read(void **state) {
    (void)state;
    const Web before = {{{.rate = 16},
                         {.rate = 16, {READ(0)}},
                         {.rate = 16, {READ(0, .is_of_history = true)}},
                         {.rate = 16, .history_read = READ(0)}},
                        {READ(1), READ(2), READ(3, .is_of_history = true)}};
    Web after = before;
    after.strands[0].history_gain = 1;
    assert_changes(before, after,
                   (FxHashClass[]){FX_DERIVED, FX_APPEARANCE, FX_BEHAVIOUR, FX_APPEARANCE});
    after = before;
    after.strands[0].gain = 1;
    assert_changes(before, after,
                   (FxHashClass[]){FX_BEHAVIOUR, FX_BEHAVIOUR, FX_BEHAVIOUR, FX_DERIVED});
}

static void use_folder(void) {
    assert_ok(fx_player_use_cache(player, folder, NULL, NULL, &error));
}

static uint32_t bake(const double *times, uint32_t count) {
    const uint32_t before = fx_player_cache_stats(player).written;
    use_folder();
    assert_ok(fx_player_bake(player, times, count, &error));
    return fx_player_cache_stats(player).written - before;
}

static void a_bake_makes_each_step_once_and_follows_edits(void **state) {
    (void)state;
    Web hidden = diamond(16, 16, 32, 16);
    hidden.strands[2].turn = 100;
    memcpy(hidden.views, (Read[WEB_MOST]){READ(3)}, sizeof hidden.views);
    open_web(hidden);
    assert_int_equal(bake(NULL, 0), 4 * 5);
    assert_steps(80, 79, 159, 79);

    open_web(hidden);
    use_folder();
    web_show(&web, player, 85);
    assert_steps(6, 6, 11, 6);

    /* Step 100 of strand 2 is at 3.125 s, so it and strand 3 lose two files each. */
    hidden.strands[2].gain = 1;
    open_web(hidden);
    assert_int_equal(bake(NULL, 0), 4);
    assert_int_equal(fx_player_cache_stats(player).stale, 4);
    assert_steps(80 - 47, 79 - 47, 159 - 95, 79 - 47);
}

static void a_bake_of_one_frame_stores_what_its_replay_reads(void **state) {
    (void)state;
    const Web late = {{{.rate = 16}, {.rate = 16, {READ(0, .shift = -24)}}}, {READ(1)}};
    open_web(late);
    assert_int_equal(bake(&(double){90.0 / WEB_FPS}, 1), 3);
    open_web(late);
    use_folder();
    web_show(&web, player, 90);
    assert_steps(66 - 47, 90 - 79);
    FxTimeRange ranges[2];
    uint32_t count = FX_COUNT_OF(ranges);
    assert_ok(fx_player_cached_ranges(player, ranges, &count, &error));
    assert_true(count == 2 && ranges[1].from == 5 && ranges[1].to == 6);
}

static int make_folder(void **state) {
    (void)state;
    folder = web_make_folder();
    return 0;
}

static int tidy(void **state) {
    (void)state;
    web_tidy(&player, &arena);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, tidy)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(playing_makes_each_step_once_and_keeps_nothing),
        TEST(readers_that_do_not_read_each_other_go_along_together),
        TEST(other_rates_still_make_each_step_once),
        TEST(one_shown_just_behind_is_not_replayed),
        TEST(one_shown_far_off_makes_each_step_once_for_each_time),
        TEST(playing_backward_costs_no_more_upstream),
        TEST(an_edit_replays_only_from_the_step_that_it_reaches),
        TEST(a_reader_of_one_that_is_steered_keeps_no_checkpoints),
        TEST(a_seek_puts_back_what_was_sought_before),
        TEST(a_step_that_is_cancelled_halfway_is_not_shown),
        TEST(states_and_histories_follow_just_the_part_that_they_read),
        TEST(a_bake_makes_each_step_once_and_follows_edits),
        TEST(a_bake_of_one_frame_stores_what_its_replay_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
