/* Random seeks, edits and reloads give the frames of a run straight through, and replay no more
 * than each class of edit allows. $FX_TEST_SEED chooses another sequence. */
#include "tests/common/random.h"
#include "tests/seeking/desk.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOVES = 100,
    /* A seek starts at most an interval back, or a little more rather than fetch a checkpoint. */
    SEEK_SLACK = RATE + RATE / 8,
    STATE_BYTES = 48 * 64 /* roughly */
};

typedef struct {
    FxDeviceKind kind;
    bool is_short_of_memory; /* and so no number of steps is promised but that of a redraw */
} Setting;

static FxError error;
static Desk desk;
static Setting setting;
static uint64_t seed;
static uint32_t playhead;
static uint32_t reached;    /* the steps before this have been simulated with today's values */
static uint32_t untried;    /* and those from this on have not, even before some edits */
static bool has_old_trails; /* in some checkpoints, from which they must be drawn out again */
static uint32_t edits;      /* makes each new value one that has not been tried */

static uint32_t trail_steps(void) {
    return TRAIL_ROWS * (uint32_t)desk.values[INTERVAL];
}

static uint32_t steps_from(uint32_t first, uint32_t last) {
    return last >= first ? last + 1 - first : 0;
}

/* The untried steps must be made. Those not reached may be, and those back to a checkpoint. */
static void show(uint32_t frame) {
    const uint64_t steps = desk_show(&desk, frame);
    const uint32_t least = steps_from(untried, frame);
    const uint32_t most =
        steps_from(reached, frame) + SEEK_SLACK + (has_old_trails ? trail_steps() : 0);
    assert_in_range(steps, least, setting.is_short_of_memory || most > frame ? frame + 1 : most);
    playhead = frame;
    reached += steps_from(reached, frame);
    untried += least;
}

/* From a slider or from the file. Gives what a reload reported, or else what it would have. */
static FxEdit change(Param param, double value, FxEdit expected) {
    if (random_below(&seed, 2))
        return desk_save(&desk, param, value);
    desk_set(&desk, param, value);
    return expected;
}

static void check_edit(FxEdit edit, FxEdit expected) {
    assert_string_equal(fx_edit_class_name(edit.kind), fx_edit_class_name(expected.kind));
    assert_true(edit.replay_from == expected.replay_from);
}

static void edit_appearance(void) {
    const FxEdit expected = {FX_EDIT_APPEARANCE, -1};
    check_edit(change(TINT, 0.3 + ++edits / 512.0, expected), expected);
    assert_int_equal(desk_show(&desk, playhead), 0);
}

static void edit_trails(void) {
    const FxEdit edit = desk_save(&desk, INTERVAL, 3 - desk.values[INTERVAL]);
    check_edit(edit, (FxEdit){FX_EDIT_DERIVED, 0});
    has_old_trails = true;
    const uint64_t steps = desk_show(&desk, playhead);
    assert_in_range(steps, 1,
                    setting.is_short_of_memory ? playhead + 1 : trail_steps() + SEEK_SLACK);
}

/* A step feels the forces as they are when the one before ends, and a key's own time still has the
 * key's own value. */
static void edit_behaviour(void) {
    const double turn = desk.values[TURN];
    const double nudge = ++edits / 1024.0;
    const Param param = (const Param[]){EARLY, LATE, TURN, TURN}[random_below(&seed, 4)];
    const double value = param == EARLY  ? 18 + nudge
                         : param == LATE ? 60 + nudge
                                         : 1 + random_below(&seed, 9) + nudge;
    const double earlier = param == TURN ? fmin(turn, value) : turn;
    const uint32_t first = param == EARLY ? 1 : (uint32_t)(earlier * RATE) + 2;
    const FxEdit expected = {FX_EDIT_BEHAVIOUR, (double)first / RATE};
    check_edit(change(param, value, expected), expected);
    reached = first < reached ? first : reached;
    untried = param == TURN ? (uint32_t)(value * RATE) + 2 : first;
    if (playhead < first)
        assert_int_equal(desk_show(&desk, playhead), 0);
    else
        show(playhead);
}

static void edit_topology(void) {
    check_edit(desk_save(&desk, COUNT, 88 - desk.values[COUNT]), (FxEdit){FX_EDIT_TOPOLOGY, 0});
    assert_int_equal(desk_show(&desk, playhead), playhead + 1);
    reached = untried = playhead + 1;
    has_old_trails = false;
}

static bool stop_soon(void *steps_left, uint32_t step, uint32_t goal) {
    (void)step, (void)goal;
    return (*(uint32_t *)steps_left)-- > 0;
}

/* As when the playhead is dragged on before its frame has come. */
static void abandon_a_seek(void) {
    uint32_t steps_left = random_below(&seed, RATE);
    const uint32_t frame = random_below(&seed, reached);
    fx_player_on_progress(desk.player, stop_soon, &steps_left);
    if (fx_player_render(desk.player, (double)frame / RATE, NULL, NULL, &error) != FX_OK)
        assert_non_null(strstr(error.message, "interrupted"));
    fx_player_on_progress(desk.player, NULL, NULL);
    show(random_below(&seed, FRAMES));
}

static void squeeze(void) {
    const uint64_t budget = (uint64_t)random_below(&seed, 12) * STATE_BYTES;
    fx_player_set_checkpoint_budget(desk.player, budget);
    show(random_below(&seed, FRAMES));
    assert_in_range(desk_cache_stats(&desk).bytes, 0, budget);
}

static void make_a_move(void) {
    const uint32_t roll = random_below(&seed, 40);
    if (roll < 4)
        edit_appearance();
    else if (roll < 7)
        edit_trails();
    else if (roll < 15)
        edit_behaviour();
    else if (roll < 16)
        edit_topology();
    else if (roll < 20)
        abandon_a_seek();
    else if (roll < 24 && setting.is_short_of_memory)
        squeeze();
    else if (roll < 30)
        show((playhead + FRAMES - 2 + random_below(&seed, 5)) % FRAMES);
    else
        show(random_below(&seed, FRAMES));
}

static void any_session_gives_the_frames_of_a_fresh_run(void **state) {
    setting = *(const Setting *)*state;
    const char *chosen = getenv("FX_TEST_SEED");
    seed = (chosen ? strtoull(chosen, NULL, 10) : 1) * 4 + setting.kind +
           setting.is_short_of_memory * 2ULL;
    reached = untried = edits = 0;
    has_old_trails = false;
    desk_open(&desk, setting.kind);
    fx_player_set_checkpoint_budget(desk.player, 1 << 30);
    show(FRAMES / 2);
    for (uint32_t move = 0; move < MOVES; move++)
        make_a_move();
}

static int close_desk(void **state) {
    (void)state;
    desk_close(&desk);
    return 0;
}

#define IN(name, ...)                                                                     \
    {                                                                                     \
        name, any_session_gives_the_frames_of_a_fresh_run, NULL, close_desk, &(Setting) { \
            __VA_ARGS__                                                                   \
        }                                                                                 \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        IN("on the CPU", FX_DEVICE_CPU, false),
        IN("on Vulkan", FX_DEVICE_VULKAN, false),
        IN("short of memory", FX_DEVICE_CPU, true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
