#include "tests/cpu/support.h"

#include "tests/common/machine.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int fixture_open(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    if (!fixture)
        return -1;
    *state = fixture;
    fixture->folder = mkdtemp(fx_format(&fixture->arena, "/tmp/fx-test-XXXXXX"));
    return fixture->folder ? 0 : -1;
}

int fixture_close(void **state) {
    Fixture *fixture = *state;
    const bool is_removed = shell(fixture, fx_format(&fixture->arena, "rm -r %s", fixture->folder));
    fx_arena_free(&fixture->arena);
    free(fixture);
    return is_removed ? 0 : -1;
}

void must(const Fixture *fixture, FxStatus status) {
    if (status != FX_OK)
        fail_msg("%s", fixture->error.message);
}

void must_fail(const Fixture *fixture, FxStatus status, FxStatus expected, const char *phrase) {
    assert_int_equal(status, expected);
    if (!strstr(fixture->error.message, phrase) || strchr(fixture->error.message, '\n'))
        fail_msg("expected one line with \"%s\", not \"%s\"", phrase, fixture->error.message);
}

const char *path_in(Fixture *fixture, const char *name) {
    return fx_format(&fixture->arena, "%s/%s", fixture->folder, name);
}

bool shell(Fixture *fixture, const char *command) {
    char *const arguments[] = {
        "sh", "-c", fx_format(&fixture->arena, "cd %s && %s", fixture->folder, command), NULL};
    pid_t id;
    int status;
    return posix_spawn(&id, "/bin/sh", NULL, NULL, arguments, environ) == 0 &&
           waitpid(id, &status, 0) == id && status == 0;
}

void need_program(Fixture *fixture, const char *name) {
    if (!is_installed(&fixture->arena, name))
        skip_without(name);
}

FxPlan plan_of(FxArena *arena, const FxKernel *kernels, uint32_t count) {
    FxPlan plan = {.prelude = fx_c_prelude()};
    for (uint32_t i = 0; i < count; i++) {
        FxError error;
        if (fx_kernel_verify(&kernels[i], &error) != FX_OK)
            fail_msg("%s", error.message);
        FxKernelCode code = fx_kernel_describe(arena, &kernels[i]);
        code.source = fx_c_emit(arena, &kernels[i]);
        FX_PUSH(arena, plan.kernels, code);
    }
    return plan;
}
