#include "tests/assets/files.h"

#include "base/file.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static FxArena arena;

FxArena *files_arena(void) {
    return &arena;
}

FxBytes file_content(const char *name) {
    FxBytes content;
    FxError error;
    print_message("%s\n", name);
    if (fx_file_read(&arena, name, &content, &error) != FX_OK)
        fail_msg("%s", error.message);
    return content;
}

static int run(const char *program, const char *first, const char *second) {
    char *const arguments[] = {(char *)program, (char *)first, (char *)second, NULL};
    pid_t child;
    int status;
    if (posix_spawnp(&child, program, NULL, NULL, arguments, environ) != 0 ||
        waitpid(child, &status, 0) < 0 || !WIFEXITED(status))
        return 1;
    return WEXITSTATUS(status);
}

int run_with_files(const char *kind, const struct CMUnitTest *tests, size_t count) {
    const char *source = getenv("FX_SOURCE");
    char folder[] = "/tmp/fx-assets-XXXXXX";
    if (!source || !mkdtemp(folder) || chdir(folder) != 0) {
        fprintf(stderr,
                "this needs FX_SOURCE, the source tree's full path, and a folder in /tmp\n");
        return 1;
    }
    int status = run("bash", fx_format(&arena, "%s/tests/assets/save.sh", source), kind);
    if (!status)
        status = run_stage_tests(tests, count, NULL);
    fx_arena_free(&arena);
    return run("rm", "-rf", folder) ? 1 : status;
}
