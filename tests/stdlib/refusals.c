#include "tests/stdlib/refusals.h"

#include <string.h>

void assert_calls_refused(const char *declarations, const Refusal *refusals, size_t count) {
    FxArena arena = {0};
    for (size_t i = 0; i < count; i++) {
        const char *source =
            fx_format(&arena, "_x = %s\n%s" EMPTY_MAIN, refusals[i].call, declarations);
        assert_refused(NULL, source, refusals[i].phrase);
        assert_refused(NULL, source, "test.fx:1:");
    }
    fx_arena_free(&arena);
}

void assert_run_stops(Stage *stage, const char *node, double time, const char *phrase) {
    FxError error;
    const FxOutput *output = fx_plan_output(stage->plan, fx_format(&stage->arena, "node.%s", node));
    assert_non_null(output);
    assert_int_not_equal(fx_player_run(stage->player, output, time, NULL, &error), FX_OK);
    assert_non_null(strstr(error.message, phrase));
}
