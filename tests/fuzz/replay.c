/* Gives each fuzz target the files in its folder of inputs/. Those named *.good must be read. */
#include "base/file.h"
#include "tests/fuzz/targets.h"

#include <glob.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void replay(const char *name, FuzzTarget *target) {
    char pattern[PATH_MAX];
    const char *source = getenv("FX_SOURCE");
    snprintf(pattern, sizeof pattern, "%s/tests/fuzz/inputs/%s/*", source ? source : ".", name);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        FxArena arena = {0};
        FxBytes input;
        FxError error;
        print_message("%s\n", path);
        assert_int_equal(fx_file_read(&arena, path, &input, &error), FX_OK);
        const bool is_good = strcmp(path + strlen(path) - strlen(".good"), ".good") == 0;
        assert_int_equal(target(&arena, input), is_good ? FX_OK : FX_BAD_INPUT);
        fx_arena_free(&arena);
    }
    globfree(&found);
}

#define REPLAY(name)                           \
    static void replays_##name(void **state) { \
        (void)state;                           \
        replay(#name, fuzz_##name);            \
    }

REPLAY(scene)
REPLAY(pack)
REPLAY(still)
REPLAY(formatter)
REPLAY(checkpoint)
REPLAY(recording)
REPLAY(track_text)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replays_scene),      cmocka_unit_test(replays_pack),
        cmocka_unit_test(replays_still),      cmocka_unit_test(replays_formatter),
        cmocka_unit_test(replays_checkpoint), cmocka_unit_test(replays_recording),
        cmocka_unit_test(replays_track_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
