#include "tests/vulkan/fixture.h"

#include "compiler/backend_spirv/spirv.h"
#include "tests/common/machine.h"

#include <stdlib.h>

static Fixture current;

void must(const Fixture *fixture, FxStatus status) {
    if (status != FX_OK)
        fail_msg("%s", fixture->error.message);
}

void must_fail(const Fixture *fixture, FxStatus status, FxStatus expected, const char *words) {
    assert_int_equal(status, expected);
    if (!strstr(fixture->error.message, words))
        fail_msg("\"%s\" does not say \"%s\"", fixture->error.message, words);
}

int fixture_reset(void **state) {
    Fixture *fixture = *state;
    FxDevice *device = fixture->device;
    for (uint32_t i = 0; i < fixture->buffers.count; i++)
        device->calls->free_buffer(device, fixture->buffers.items[i]);
    for (uint32_t i = 0; i < fixture->kernels.count; i++)
        device->calls->free_kernel(device, fixture->kernels.items[i]);
    fx_arena_free(&fixture->arena);
    *fixture = (Fixture){.device = device, .index = fixture->index};
    return 0;
}

static int give_fixture(void **state) {
    *state = &current;
    return 0;
}

static bool passes_on(uint32_t index, const struct CMUnitTest *tests, size_t count) {
    current = (Fixture){.index = index};
    const FxStatus status =
        index == FX_NONE
            ? fx_cpu_open(FX_TARGET_SCALAR, 2, &current.device, &current.error)
            : fx_vulkan_open(index, (FxVulkanOptions){0}, &current.device, &current.error);
    if (status != FX_OK) {
        print_error("%s\n", current.error.message);
        return false;
    }
    print_message("testing %s\n", current.device->name);
    const int failed =
        _cmocka_run_group_tests(current.device->name, tests, count, give_fixture, NULL);
    current.device->calls->close(current.device);
    return failed == 0;
}

int run_on_devices(const struct CMUnitTest *tests, size_t count, bool with_cpu) {
    add_swiftshader();
    cmocka_set_skip_filter(getenv("FX_TEST_SKIP"));
    const uint32_t devices = count_vulkan_devices(&current.error);
    if (!devices)
        return status_without(current.error.message);
    bool passed = !with_cpu || passes_on(FX_NONE, tests, count);
    for (uint32_t i = 0; i < devices; i++)
        passed = passes_on(i, tests, count) && passed;
    return !passed;
}

uint32_t *new_words(Fixture *fixture, size_t count) {
    return FX_NEW(&fixture->arena, uint32_t, count + 1);
}

FxDeviceBuffer *new_buffer(Fixture *fixture, uint32_t length, uint32_t columns) {
    FxDeviceBuffer *buffer = NULL;
    CALL(fixture, new_buffer, length, columns, &buffer);
    FX_PUSH(&fixture->arena, fixture->buffers, buffer);
    return buffer;
}

FxDeviceColumn new_column(Fixture *fixture, uint32_t length, const uint32_t *words) {
    const FxDeviceColumn column = {new_buffer(fixture, length, 1), 0};
    if (words)
        CALL(fixture, write, column, words);
    return column;
}

void expect_column(Fixture *fixture, FxDeviceColumn column, const uint32_t *words,
                   const char *what) {
    uint32_t *got = new_words(fixture, column.buffer->length);
    CALL(fixture, read, column, got);
    for (uint32_t i = 0; i < column.buffer->length; i++)
        if (got[i] != words[i])
            fail_msg("%s: word %u of %u is 0x%x, not 0x%x", what, i, column.buffer->length, got[i],
                     words[i]);
}

uint64_t counted(Fixture *fixture, uint32_t counter) {
    uint64_t counters[FX_MAX_COUNTERS] = {0};
    CALL(fixture, finish, counters);
    return counters[counter];
}

Draft new_draft(Fixture *fixture, uint32_t dimensions) {
    FxKernel *kernel = FX_NEW(&fixture->arena, FxKernel, 1);
    kernel->dimensions = dimensions;
    return (Draft){&fixture->arena, kernel};
}

FxKernelCode *compile(Fixture *fixture, Draft draft) {
    FxKernelCode *code = FX_NEW(&fixture->arena, FxKernelCode, 1);
    must(fixture, fx_kernel_verify(draft.kernel, &fixture->error));
    *code = fx_kernel_describe(&fixture->arena, draft.kernel);
    code->spirv = fx_spirv_emit(&fixture->arena, draft.kernel);
    must(fixture, fx_spirv_validate(code->spirv, &fixture->error));
    return code;
}

FxDeviceKernel *load(Fixture *fixture, const FxKernelCode *code) {
    FxDeviceKernel *kernel = NULL;
    CALL(fixture, new_kernel, code, &kernel);
    FX_PUSH(&fixture->arena, fixture->kernels, kernel);
    return kernel;
}
