/* What the tests of the C back end and the CPU device share. */
#ifndef FX_TESTS_CPU_SUPPORT_H
#define FX_TESTS_CPU_SUPPORT_H

#include "compiler/backend_c/c.h"
#include "runtime/device.h"
#include "tests/kernels/draft.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    FxArena arena;
    FxError error;
    const char *folder; /* empty at first, and removed afterwards */
} Fixture;

/* A cmocka setup and teardown. The state is a Fixture. */
int fixture_open(void **state);
int fixture_close(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_open, fixture_close)

void must(const Fixture *fixture, FxStatus status);
void must_fail(const Fixture *fixture, FxStatus status, FxStatus expected, const char *phrase);

const char *path_in(Fixture *fixture, const char *name);
/* Runs a shell command in the fixture's folder, and gives whether it succeeded. */
bool shell(Fixture *fixture, const char *command);
/* Skips the test if a program is not installed, or fails it if $CI is set. */
void need_program(Fixture *fixture, const char *name);

/* A plan of these kernels, with their C. */
FxPlan plan_of(FxArena *arena, const FxKernel *kernels, uint32_t count);

#endif
