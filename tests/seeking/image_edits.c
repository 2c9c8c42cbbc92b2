/* Reloads of a scene with feedback and an image that is drawn once. */
#include "runtime/player_parts.h"
#include "tests/seeking/desk.h"

#include "base/text.h"

enum {
    PIXELS = 32 * 18,
    LATE_FRAME = 4 * RATE,
};

static FxError error;

typedef struct {
    double card, stamp, late_fade, glow;
    int width;
} Numbers;

static const FxPlan *compile(FxArena *arena, Numbers numbers) {
    const char *source =
        fx_format(arena,
                  "fn card(blue) => render(shader(color(pixel.uv, blue)), size: (8, 8))\n"
                  "smear = feedback((%d, 18), rate: 16, next: fn(before) => [\n"
                  "    picture(before, opacity: keys(3s: 0.99, 4s: %f)),\n"
                  "    picture(card(%f), (time * 400, 300), 300)])\n"
                  "main = scene(size: (32, 18), post: bloom(%f, 0.1),\n"
                  "    shots: shot(5s, [picture(smear), picture(card(%f), 0, 200)]))",
                  numbers.width, numbers.late_fade, numbers.stamp, numbers.glow, numbers.card);
    return compile_text(arena, source, FX_STAGE_NATIVE);
}

/* Gives the number of steps that it took. */
static uint64_t render(FxPlayer *player, uint32_t *pixels) {
    const uint64_t before = player->stats.steps;
    assert_ok(fx_player_render(player, (double)LATE_FRAME / RATE, pixels, NULL, &error));
    return player->stats.steps - before;
}

static void a_reload_replays_what_it_must_and_shows_what_a_new_player_does(void **state) {
    (void)state;
    static const struct {
        Numbers numbers;
        FxEditClass kind;
        uint64_t steps;
    } edits[] = {
        {{0.9, 0.3, 0.9, 0.5, 32}, FX_EDIT_APPEARANCE, 0},
        {{0.9, 0.3, 0.9, 0.8, 32}, FX_EDIT_APPEARANCE, 0},
        {{0.9, 0.3, 0.6, 0.8, 32}, FX_EDIT_BEHAVIOUR, RATE + 1},
        {{0.9, 0.7, 0.6, 0.8, 32}, FX_EDIT_BEHAVIOUR, LATE_FRAME + 1},
        {{0.9, 0.7, 0.6, 0.8, 20}, FX_EDIT_TOPOLOGY, LATE_FRAME + 1},
    };
    FxArena arena = {0};
    uint32_t before[PIXELS], edited[PIXELS];
    FxPlayer *player =
        attached_player(compile(&arena, (Numbers){0.2, 0.3, 0.9, 0.5, 32}), FX_DEVICE_CPU);
    fx_player_set_checkpoint_budget(player, 1 << 24);
    render(player, before);
    for (size_t i = 0; i < FX_COUNT_OF(edits); i++) {
        const FxPlan *plan = compile(&arena, edits[i].numbers);
        FxEdit edit;
        assert_ok(fx_player_replan(player, plan, &edit, &error));
        assert_int_equal(edit.kind, edits[i].kind);
        assert_int_equal(render(player, edited), edits[i].steps);
        assert_memory_not_equal(edited, before, sizeof edited);
        FxPlayer *fresh = attached_player(plan, FX_DEVICE_CPU);
        render(fresh, before);
        fx_player_free(fresh);
        assert_memory_equal(edited, before, sizeof edited);
    }
    fx_player_free(player);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reload_replays_what_it_must_and_shows_what_a_new_player_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
