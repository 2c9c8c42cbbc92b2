/* Gives each fuzz target the files in its folder of inputs/. Those named *.good must be read, and
 * the others refused, each for what the file `causes` says of it. */
#include "base/file.h"
#include "tests/fuzz/targets.h"

#include <glob.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void expect_cause(FxArena *arena, const char *folder, const char *name,
                         const char *message) {
    FxBytes causes;
    FxError error;
    assert_int_equal(fx_file_read(arena, fx_format(arena, "%s/causes", folder), &causes, &error),
                     FX_OK);
    const char *start = fx_format(arena, "\n%s: ", name);
    const char *line = strstr(causes.data, start);
    const char *rest = line ? line + strlen(start) : "";
    const char *cause = fx_arena_string(arena, rest, strcspn(rest, "\n"));
    if (!*cause || !strstr(message, cause))
        fail_msg("%s is refused with '%s', and its cause is listed as '%s'", name, message, cause);
}

static void replay(const char *name, FuzzTarget *target) {
    FxArena names = {0};
    const char *source = getenv("FX_SOURCE");
    const char *folder = fx_format(&names, "%s/tests/fuzz", source ? source : ".");
    glob_t found;
    assert_int_equal(glob(fx_format(&names, "%s/inputs/%s/*", folder, name), 0, NULL, &found), 0);
    size_t refused = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        FxArena arena = {0};
        FxBytes input;
        FxError error = {""};
        print_message("%s\n", path);
        assert_int_equal(fx_file_read(&arena, path, &input, &error), FX_OK);
        const bool is_good = strcmp(path + strlen(path) - strlen(".good"), ".good") == 0;
        assert_int_equal(target(&arena, input, &error), is_good ? FX_OK : FX_BAD_INPUT);
        if (!is_good)
            expect_cause(&arena, folder, path + strlen(folder) + strlen("/inputs/"), error.message);
        refused += !is_good;
        fx_arena_free(&arena);
    }
    assert_in_range(refused, 1, found.gl_pathc - 1);
    globfree(&found);
    fx_arena_free(&names);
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
REPLAY(cube)
REPLAY(table)
REPLAY(xyz)
REPLAY(ply)
REPLAY(obj)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replays_scene),      cmocka_unit_test(replays_pack),
        cmocka_unit_test(replays_still),      cmocka_unit_test(replays_formatter),
        cmocka_unit_test(replays_checkpoint), cmocka_unit_test(replays_recording),
        cmocka_unit_test(replays_track_text), cmocka_unit_test(replays_cube),
        cmocka_unit_test(replays_table),      cmocka_unit_test(replays_xyz),
        cmocka_unit_test(replays_ply),        cmocka_unit_test(replays_obj),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
