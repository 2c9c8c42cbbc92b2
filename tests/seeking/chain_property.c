/* In random webs of simulations, any seeks, edits, reloads and bakes give the frames that plain C
 * works out, and an edit changes the keys of just the steps that it reaches. $FX_TEST_SEED chooses
 * other webs. */
#include "format/compare.h"
#include "runtime/player_parts.h"
#include "tests/common/machine.h"
#include "tests/common/random.h"
#include "tests/seeking/web.h"

#include <stdlib.h>

enum {
    STRANDS = 5,
    MOVES = 60
};

typedef struct {
    FxDeviceKind kind;
    uint32_t webs;
} Setting;

static FxArena arena;
static FxError error;
static uint64_t seed;
static Web web;
static FxPlayer *player;
static const char *folder;
static uint32_t edits; /* makes each new gain one that has not been tried */

static Read random_read(uint32_t below) {
    static const int shifts[] = {0, 0, 0, 0, -1, -3, 2, -25, 20};
    Read read = READ(random_below(&seed, below));
    read.shift = shifts[random_below(&seed, FX_COUNT_OF(shifts))];
    read.is_of_history = !random_below(&seed, 4);
    read.period = random_below(&seed, 5) ? 1 : 3;
    return read;
}

/* The last is always shown, and each reads the one before, so none is left out of the plan. */
static void make_web(void) {
    static const uint32_t rates[] = {16, 16, 10, 24};
    web = (Web){0};
    for (uint32_t k = 0; k < STRANDS; k++) {
        Strand *strand = &web.strands[k];
        strand->rate = rates[random_below(&seed, FX_COUNT_OF(rates))];
        strand->turn = 1 + random_below(&seed, 5 * strand->rate);
        for (uint32_t r = 0; k && r < WEB_READS; r++)
            strand->reads[r] = random_read(k);
        if (k)
            strand->reads[random_below(&seed, WEB_READS)].of = k - 1;
    }
    for (uint32_t v = 0; v < 3; v++)
        web.views[v] = random_read(STRANDS);
    web.views[random_below(&seed, 3)].of = STRANDS - 1;
}

/* Marks one more than the last step of each strand that the film needs. */
static void find_needed(uint32_t needed[STRANDS]) {
    for (uint32_t k = STRANDS + 1; k-- > 1;) {
        const bool is_film = k == STRANDS;
        const Read *reads = is_film ? web.views : web.strands[k].reads;
        for (uint32_t n = 0; n < (is_film ? WEB_FRAMES : needed[k]); n++) {
            for (uint32_t r = 0; r < (is_film ? WEB_MOST : WEB_READS); r++) {
                const uint32_t step =
                    web_step_read(&web, reads[r], is_film ? WEB_FPS : web.strands[k].rate, n);
                if (step != FX_NONE && needed[reads[r].of] <= step)
                    needed[reads[r].of] = step + 1;
            }
        }
    }
}

/* The first needed step of each strand that a change to one's gain reaches, or FX_NONE. */
static void find_reached(uint32_t edited, uint32_t first[STRANDS]) {
    uint32_t needed[STRANDS] = {0};
    find_needed(needed);
    for (uint32_t k = 0; k < STRANDS; k++) {
        const Strand *strand = &web.strands[k];
        first[k] = k == edited && strand->turn < needed[k] ? strand->turn : FX_NONE;
        for (uint32_t n = 0; n < needed[k] && n < first[k]; n++) {
            for (const Read *read = strand->reads; read < strand->reads + WEB_READS; read++) {
                const uint32_t step = web_step_read(&web, *read, strand->rate, n);
                if (step != FX_NONE && step >= first[read->of])
                    first[k] = n;
            }
        }
    }
}

static void check_changes(const FxPlan *before, const FxPlan *after, uint32_t edited) {
    uint32_t first[STRANDS];
    FxSystemChange changes[STRANDS];
    find_reached(edited, first);
    assert_int_equal(after->systems.count, STRANDS);
    assert_ok(fx_plans_compare(before, after, changes, &error));
    for (uint32_t k = 0; k < STRANDS; k++) {
        const FxSystemChange change = changes[web_system(after, k)];
        assert_int_equal(change.step, first[k]);
        assert_int_equal(change.kind, first[k] == FX_NONE ? FX_APPEARANCE : FX_BEHAVIOUR);
    }
}

static uint32_t current_checkpoints(uint32_t strand) {
    const FxSimulation *simulation = &player->simulations[web_system(player->plan, strand)];
    uint32_t count = 0;
    for (uint32_t i = 0; i < simulation->checkpoints.count; i++)
        count += !simulation->checkpoints.items[i].revisions_stale;
    return count;
}

/* From a slider or from the file. What is upstream stays where it is, with its checkpoints. */
static void edit(void) {
    const uint32_t edited = random_below(&seed, STRANDS);
    uint32_t steps[STRANDS];
    uint32_t checkpoints[STRANDS];
    for (uint32_t k = 0; k < edited; k++) {
        steps[k] = player->simulations[web_system(player->plan, k)].step;
        checkpoints[k] = current_checkpoints(k);
    }
    const Web before = web;
    web.strands[edited].gain = ++edits;
    if (random_below(&seed, 3)) {
        const char *name = fx_format(&arena, "gain%u", edited);
        assert_ok(fx_player_set_param(player, name, &(double){edits}, 1, &error));
        assert_ok(fx_player_run_setup(player, &error));
    } else {
        const FxPlan *plan = web_compile(&arena, &web, FX_STAGE_NATIVE);
        check_changes(web_compile(&arena, &before, FX_STAGE_KERNELS), plan, edited);
        assert_ok(fx_player_replan(player, plan, NULL, &error));
    }
    for (uint32_t k = 0; k < edited; k++) {
        assert_int_equal(player->simulations[web_system(player->plan, k)].step, steps[k]);
        assert_int_equal(current_checkpoints(k), checkpoints[k]);
    }
}

static bool stop_soon(void *steps_left, uint32_t step, uint32_t goal) {
    assert_in_range(step, 0, goal);
    return (*(uint32_t *)steps_left)-- > 0;
}

static void abandon_a_seek(uint32_t frame) {
    uint32_t steps_left = random_below(&seed, 12);
    fx_player_on_progress(player, stop_soon, &steps_left);
    if (fx_player_run(player, fx_plan_output(player->plan, "node.seen"), (double)frame / WEB_FPS,
                      NULL, &error) != FX_OK)
        assert_non_null(strstr(error.message, "interrupted"));
    fx_player_on_progress(player, NULL, NULL);
}

/* A second bake finds all that it would write. */
static void bake(void) {
    const double time = (double)random_below(&seed, WEB_FRAMES) / WEB_FPS;
    const uint32_t count = random_below(&seed, 2);
    assert_ok(fx_player_use_cache(player, folder, NULL, NULL, &error));
    assert_ok(fx_player_bake(player, &time, count, &error));
    const uint64_t steps = player->stats.steps;
    assert_ok(fx_player_bake(player, &time, count, &error));
    assert_int_equal(player->stats.steps, steps);
}

static uint32_t make_a_move(uint32_t frame) {
    const uint32_t roll = random_below(&seed, 24);
    if (roll < 4)
        edit();
    else if (roll < 8)
        abandon_a_seek(roll < 6 ? frame + 1 : random_below(&seed, WEB_FRAMES));
    else if (roll < 9)
        bake();
    else if (roll < 11)
        fx_player_set_checkpoint_budget(player, random_below(&seed, 2) ? 1 << 30 : 200);
    else if (roll < 18)
        return (frame + WEB_FRAMES - 2 + random_below(&seed, 5)) % WEB_FRAMES;
    else
        return random_below(&seed, WEB_FRAMES);
    return frame;
}

/* However its reads are spread, each of a strand's readers costs it at most one run through. */
static void check_playing(void) {
    uint32_t needed[STRANDS] = {0};
    uint32_t runs[STRANDS] = {0};
    find_needed(needed);
    for (const Read *view = web.views; view->is_used; view++)
        runs[view->of]++;
    for (uint32_t frame = 0; frame < WEB_FRAMES; frame++)
        web_show(&web, player, frame);
    for (uint32_t k = STRANDS; k-- > 0;) {
        assert_in_range(web_steps(player, k), needed[k] - 1, runs[k] * needed[k]);
        for (uint32_t r = 0; k && r < WEB_READS; r++)
            runs[web.strands[k].reads[r].of] += runs[k];
    }
}

static void any_session_gives_the_right_frames(void **state) {
    const Setting *setting = *state;
    const char *chosen = getenv("FX_TEST_SEED");
    setenv("GALLIVM_PERF", "nopt", 0);
    if (setting->kind == FX_DEVICE_VULKAN && !count_vulkan_devices(&error))
        skip_without(error.message);
    folder = web_make_folder();
    for (uint32_t i = 0; i < setting->webs; i++) {
        seed = (chosen ? strtoull(chosen, NULL, 10) : 1) * 100 + i;
        make_web();
        fx_player_free(player);
        player = attached_player(web_compile(&arena, &web, FX_STAGE_NATIVE), setting->kind);
        check_playing();
        for (uint32_t move = 0, frame = WEB_FRAMES - 1; move < MOVES; move++) {
            frame = make_a_move(frame);
            web_show(&web, player, frame);
        }
    }
}

static int tidy(void **state) {
    (void)state;
    web_tidy(&player, &arena);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        {"on the CPU", any_session_gives_the_right_frames, NULL, tidy,
         &(Setting){FX_DEVICE_CPU, 4}},
        {"on Vulkan", any_session_gives_the_right_frames, NULL, tidy,
         &(Setting){FX_DEVICE_VULKAN, 1}},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
