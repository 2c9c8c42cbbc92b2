/* Runs a group of tests on each Vulkan device, and shorthand for talking to one. A failure in here
 * fails the running test. */
#ifndef FX_TESTS_VULKAN_FIXTURE_H
#define FX_TESTS_VULKAN_FIXTURE_H

#include "runtime/device.h"
#include "tests/kernels/draft.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A test's state. What it makes through here is freed after it. */
typedef struct {
    FxDevice *device;
    uint32_t index; /* among the Vulkan devices; FX_NONE for the CPU */
    FxArena arena;
    FxError error;
    uint64_t random;
    FX_LIST(FxDeviceBuffer *) buffers;
    FX_LIST(FxDeviceKernel *) kernels;
} Fixture;

int fixture_reset(void **state);
#define DEVICE_TEST(function) cmocka_unit_test_teardown(function, fixture_reset)

/* Gives the program's exit status. $FX_TEST_SKIP is a pattern of tests to leave out. */
int run_on_devices(const struct CMUnitTest *tests, size_t count, bool with_cpu);

void must(const Fixture *fixture, FxStatus status);
void must_fail(const Fixture *fixture, FxStatus status, FxStatus expected, const char *words);
/* A device call that must succeed. */
#define CALL(fixture, name, ...) \
    must(fixture, (fixture)->device->calls->name((fixture)->device, __VA_ARGS__, &(fixture)->error))

uint32_t *new_words(Fixture *fixture, size_t count);
FxDeviceBuffer *new_buffer(Fixture *fixture, uint32_t length, uint32_t columns);
/* A buffer's only column, holding the words if there are any. */
FxDeviceColumn new_column(Fixture *fixture, uint32_t length, const uint32_t *words);
void expect_column(Fixture *fixture, FxDeviceColumn column, const uint32_t *words,
                   const char *what);
/* What kernels have counted since the last call. */
uint64_t counted(Fixture *fixture, uint32_t counter);

Draft new_draft(Fixture *fixture, uint32_t dimensions);
/* Checked, and with its SPIR-V. */
FxKernelCode *compile(Fixture *fixture, Draft draft);
FxDeviceKernel *load(Fixture *fixture, const FxKernelCode *code);

#endif
