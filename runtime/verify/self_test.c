#include "runtime/verify/self_test.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const FxSelfTest *test;
    FxDevice *device;
    FxDeviceKernel *kernel;
    FxDeviceBuffer *buffers[2]; /* operands, answers */
    uint32_t *words;            /* the kernel's uniforms, all zero, then a column read back */
} Trial;

static FxStatus add_buffer(Trial *trial, uint32_t binding, FxBytes table, FxError *error) {
    const uint32_t length = trial->test->length;
    const uint32_t columns = (uint32_t)(table.size / sizeof(uint32_t) / length);
    FxDeviceBuffer *buffer;
    FX_TRY(trial->device->calls->new_buffer(trial->device, length, columns, &buffer, error));
    trial->buffers[binding] = buffer;
    return FX_OK;
}

static FxStatus compute(Trial *trial, const FxKernelCode *code, FxError *error) {
    const FxSelfTest *test = trial->test;
    FxDevice *device = trial->device;
    FxDeviceKernel *kernel;
    FX_TRY(device->calls->new_kernel(device, code, &kernel, error));
    trial->kernel = kernel;
    FX_TRY(add_buffer(trial, 0, test->operands, error));
    FX_TRY(add_buffer(trial, 1, test->answers, error));
    const uint32_t *operands = test->operands.data;
    for (uint32_t i = 0; i < trial->buffers[0]->columns; i++)
        FX_TRY(device->calls->write(device, (FxDeviceColumn){trial->buffers[0], i},
                                    operands + (size_t)i * test->length, error));
    for (FxDeviceColumn at = {trial->buffers[1], 0}; at.column < test->names.count; at.column++)
        FX_TRY(device->calls->fill(device, at, FX_SELF_TEST_BLANK, error));
    const FxDispatch dispatch = {kernel, {test->length, 1, 1}, trial->buffers, trial->words};
    FX_TRY(device->calls->dispatch(device, &dispatch, error));
    /* What the test counts is no part of any scene. */
    uint64_t counters[FX_MAX_COUNTERS] = {0};
    return device->calls->finish(device, counters, error);
}

static FxStatus check_answers(const Trial *trial, bool *has_passed, FxError *error) {
    const FxSelfTest *test = trial->test;
    FxDevice *device = trial->device;
    char failures[1200];
    size_t used = 0;
    for (uint32_t column = 0; column < test->names.count && used < sizeof failures; column++) {
        FX_TRY(device->calls->read(device, (FxDeviceColumn){trial->buffers[1], column},
                                   trial->words, error));
        const uint32_t *answers =
            (const uint32_t *)test->answers.data + (size_t)column * test->length;
        uint32_t row = 0;
        while (row < test->length && trial->words[row] == answers[row])
            row++;
        if (row < test->length)
            used += (size_t)snprintf(
                failures + used, sizeof failures - used, "%s%s (case %u gives 0x%08x, not 0x%08x)",
                used ? ", " : "", test->names.items[column], row, trial->words[row], answers[row]);
    }
    *has_passed = !used;
    if (used)
        fx_error_set(error, "%s fails the self-test in %s", device->name, failures);
    return FX_OK;
}

FxStatus fx_self_test_run(const FxPlan *plan, FxDevice *device, bool *has_passed, FxError *error) {
    const FxSelfTest *test = &plan->self_test;
    *has_passed = !test->length;
    if (!test->length)
        return FX_OK;
    Trial trial = {.test = test, .device = device};
    trial.words = calloc((size_t)test->length + FX_MAX_UNIFORMS, sizeof *trial.words);
    if (!trial.words)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    FxStatus status = compute(&trial, &plan->kernels.items[test->kernel], error);
    if (status == FX_OK)
        status = check_answers(&trial, has_passed, error);
    for (uint32_t i = 0; i < 2; i++)
        if (trial.buffers[i])
            device->calls->free_buffer(device, trial.buffers[i]);
    if (trial.kernel)
        device->calls->free_kernel(device, trial.kernel);
    free(trial.words);
    return status;
}
