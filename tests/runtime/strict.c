#include "tests/runtime/strict.h"

#include "tests/runtime/sample.h"

#include <stdlib.h>

typedef struct {
    FxDeviceBuffer base;
    uint32_t words[];
} Buffer;

static StrictDevice *strict(FxDevice *device) {
    return (StrictDevice *)device;
}

static FxStatus spend(FxDevice *device, FxError *error) {
    if (!strict(device)->budget)
        return FX_FAIL(error, FX_MACHINE, "the device is lost");
    strict(device)->budget--;
    return FX_OK;
}

static uint32_t *words_of(FxDeviceColumn column) {
    assert_true(column.column < column.buffer->columns);
    return ((Buffer *)column.buffer)->words + (size_t)column.column * column.buffer->length;
}

static void expect(FxDeviceColumn column, uint32_t length) {
    assert_true(column.column < column.buffer->columns);
    assert_int_equal(column.buffer->length, length);
}

static void expect_apart(FxDeviceColumn a, FxDeviceColumn b) {
    assert_true(!a.buffer || a.buffer != b.buffer || a.column != b.column);
}

static void strict_close(FxDevice *device) {
    assert_int_equal(strict(device)->buffers + strict(device)->kernels + strict(device)->gates, 0);
}

static FxStatus new_buffer(FxDevice *device, uint32_t length, uint32_t columns,
                           FxDeviceBuffer **buffer, FxError *error) {
    FX_TRY(spend(device, error));
    assert_true(columns >= 1 && length <= INT32_MAX);
    Buffer *made = calloc(1, sizeof *made + sizeof(uint32_t) * length * columns);
    made->base = (FxDeviceBuffer){length, columns};
    *buffer = &made->base;
    strict(device)->buffers++;
    strict(device)->made++;
    return FX_OK;
}

static void free_buffer(FxDevice *device, FxDeviceBuffer *buffer) {
    strict(device)->buffers--;
    free(buffer);
}

static FxStatus new_kernel(FxDevice *device, const FxKernelCode *code, FxDeviceKernel **kernel,
                           FxError *error) {
    FX_TRY(spend(device, error));
    *kernel = malloc(sizeof **kernel);
    (*kernel)->code = code;
    strict(device)->kernels++;
    strict(device)->made++;
    return FX_OK;
}

static void free_kernel(FxDevice *device, FxDeviceKernel *kernel) {
    strict(device)->kernels--;
    free(kernel);
}

static FxStatus write_column(FxDevice *device, FxDeviceColumn target, const uint32_t *words,
                             FxError *error) {
    memcpy(words_of(target), words, target.buffer->length * sizeof *words);
    strict(device)->writes++;
    return spend(device, error);
}

static FxStatus read_column(FxDevice *device, FxDeviceColumn source, uint32_t *words,
                            FxError *error) {
    memcpy(words, words_of(source), source.buffer->length * sizeof *words);
    return spend(device, error);
}

static FxStatus dispatch(FxDevice *device, const FxDispatch *work, FxError *error) {
    const FxKernelCode *code = work->kernel->code;
    const double elements = (double)work->extent[0] * work->extent[1] * work->extent[2];
    assert_true(elements >= 1 && elements <= INT32_MAX);
    assert_true(code->bindings.count <= FX_MAX_BINDINGS && code->uniform_count <= FX_MAX_UNIFORMS);
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        assert_true(code->bindings.items[i].columns <= work->buffers[i]->columns);
        const uint32_t access = code->bindings.items[i].access;
        if (access & FX_AT_OFFSET)
            assert_true(work->uniforms[0] + elements <= work->buffers[i]->length);
        else if (access & FX_WRITES && (work->buffers[i]->length || !(access & FX_MAY_SKIP)))
            assert_int_equal(work->buffers[i]->length, (uint32_t)elements);
        for (uint32_t j = 0; j < i && work->buffers[i]->length; j++)
            assert_ptr_not_equal(work->buffers[i], work->buffers[j]);
    }
    return spend(device, error);
}

static FxStatus fill(FxDevice *device, FxDeviceColumn target, uint32_t word, FxError *error) {
    uint32_t *words = words_of(target);
    for (uint32_t i = 0; i < target.buffer->length; i++)
        words[i] = word;
    return spend(device, error);
}

static FxStatus copy(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    expect(target, source.buffer->length);
    expect(source, target.buffer->length);
    expect_apart(target, source);
    return spend(device, error);
}

static FxStatus sort(FxDevice *device, const FxSort *work, FxError *error) {
    const uint32_t length = work->order.buffer->length;
    expect(work->order, length);
    assert_true(work->tie_bits <= 32 && !work->keys.buffer == !work->starts.buffer);
    if (work->keys.buffer)
        expect(work->keys, length);
    if (work->ties.buffer)
        expect(work->ties, length);
    if (work->starts.buffer)
        assert_true(words_of(work->starts) && work->starts.buffer->length >= 1);
    expect_apart(work->order, work->starts);
    for (uint32_t i = 0; i < 4; i++)
        expect_apart(i & 1 ? work->order : work->starts, i & 2 ? work->keys : work->ties);
    return spend(device, error);
}

static FxStatus scan(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    expect(target, source.buffer->length + 1);
    expect(source, target.buffer->length - 1);
    return spend(device, error);
}

static FxStatus begin_gate(FxDevice *device, FxDeviceColumn stop, bool *is_shut, FxError *error) {
    FX_TRY(spend(device, error));
    assert_true(stop.buffer->length >= 1);
    assert_true(++strict(device)->gates <= FX_MAX_REPEAT_DEPTH);
    *is_shut = *words_of(stop) != 0;
    return FX_OK;
}

static void end_gate(FxDevice *device) {
    assert_true(strict(device)->gates-- > 0);
}

static FxStatus finish(FxDevice *device, uint64_t counters[FX_MAX_COUNTERS], FxError *error) {
    assert_non_null(counters);
    return spend(device, error);
}

FxPlayer *strict_player(const FxPlan *plan, StrictDevice *device) {
    static const FxDeviceCalls calls = {
        .close = strict_close,
        .new_buffer = new_buffer,
        .free_buffer = free_buffer,
        .new_kernel = new_kernel,
        .free_kernel = free_kernel,
        .write = write_column,
        .read = read_column,
        .dispatch = dispatch,
        .fill = fill,
        .copy = copy,
        .move = copy,
        .sort = sort,
        .scan = scan,
        .begin_gate = begin_gate,
        .end_gate = end_gate,
        .finish = finish,
    };
    *device = (StrictDevice){.base = {.calls = &calls, .name = "strict"}, .budget = 2000};
    FxError error;
    FxPlayer *player;
    assert_ok(fx_player_new(plan, &player, &error));
    fx_player_adopt(player, &device->base, &(FxDeviceChoice){.memory_limit = 1 << 20}, 1);
    return player;
}
