/* A kernel skips the blocks that it knows to be blank, so whatever else writes must undo that. */
#include "tests/cpu/support.h"

enum {
    LENGTH = 20007, /* long enough for a confined device to be written directly */
    BLOCK_BITS = 4,
    LITTER = 0xdead,
};

typedef enum {
    NOTHING,
    BY_KERNEL,
    BY_FILL,
    BY_WRITE,
    BY_COPY,
    BY_MOVE,
    WRITER_COUNT,
} Writer;

/* One more than the index, in the blocks whose number has a bit of the uniform. */
static FxKernel gated_kernel(FxArena *arena) {
    FxKernel kernel = {.dimensions = 1};
    const Draft draft = {arena, &kernel};
    const uint32_t index = put_index(draft, 0);
    const uint32_t zero = put_word(draft, 0);
    const uint32_t block = put_op(draft, FX_OP_SAR, index, put_word(draft, BLOCK_BITS));
    const uint32_t bits = put_op(draft, FX_OP_AND, block, put_uniform(draft, 0));
    const uint32_t is_busy = put_op(draft, FX_OP_NE, bits, zero);
    PUT(draft, IF, .operands = {is_busy});
    const uint32_t next = put_op(draft, FX_OP_ADD, index, put_word(draft, 1));
    PUT(draft, ELSE, .type = FX_VOID);
    PUT(draft, END_IF, .type = FX_VOID);
    put_store(draft, 0, 0, PUT(draft, MERGE, FX_WORD, .operands = {next, zero}));
    return kernel;
}

static FxKernel littering_kernel(FxArena *arena) {
    FxKernel kernel = {.dimensions = 1};
    const Draft draft = {arena, &kernel};
    put_store(draft, 0, 0, put_word(draft, LITTER));
    return kernel;
}

static void run(Fixture *fixture, FxDevice *device, FxDeviceKernel *kernel, FxDeviceBuffer *buffer,
                uint32_t bits) {
    const FxDispatch dispatch = {kernel, {LENGTH, 1, 1}, &buffer, &bits};
    must(fixture, device->calls->dispatch(device, &dispatch, &fixture->error));
}

static void check_device(Fixture *fixture, FxDevice *device, const FxPlan *plan) {
    const FxDeviceCalls *calls = device->calls;
    FxError *error = &fixture->error;
    FxDeviceKernel *kernels[2];
    FxDeviceColumn columns[2] = {0};
    for (uint32_t i = 0; i < 2; i++) {
        must(fixture, calls->new_kernel(device, &plan->kernels.items[i], &kernels[i], error));
        must(fixture, calls->new_buffer(device, LENGTH, 1, &columns[i].buffer, error));
    }
    uint32_t *words = FX_NEW(&fixture->arena, uint32_t, LENGTH);
    for (Writer writer = 0; writer < WRITER_COUNT; writer++) {
        run(fixture, device, kernels[0], columns[0].buffer, 1);
        must(fixture, calls->fill(device, columns[1], LITTER, error));
        /* A confined device has then no work left, and knows where the column is. */
        must(fixture, calls->read(device, columns[1], words, error));
        if (writer == BY_KERNEL)
            run(fixture, device, kernels[1], columns[0].buffer, 0);
        else if (writer == BY_FILL)
            must(fixture, calls->fill(device, columns[0], LITTER, error));
        else if (writer == BY_WRITE)
            must(fixture, calls->write(device, columns[0], words, error));
        else if (writer != NOTHING)
            must(fixture, (writer == BY_COPY ? calls->copy : calls->move)(device, columns[0],
                                                                          columns[1], error));
        run(fixture, device, kernels[0], columns[0].buffer, 2);
        run(fixture, device, kernels[0], columns[0].buffer, 4);
        must(fixture, calls->read(device, columns[0], words, error));
        for (uint32_t i = 0; i < LENGTH; i++)
            assert_int_equal(words[i], i >> BLOCK_BITS & 4 ? i + 1 : 0);
    }
    for (uint32_t i = 0; i < 2; i++) {
        calls->free_kernel(device, kernels[i]);
        calls->free_buffer(device, columns[i].buffer);
    }
    calls->close(device);
}

static void other_writers_leave_no_litter(void **state) {
    Fixture *fixture = *state;
    FxArena *arena = &fixture->arena;
    const FxKernel kernels[] = {gated_kernel(arena), littering_kernel(arena)};
    FxPlan plan = plan_of(arena, kernels, 2);
    const FxBytes source = plan.kernels.items[0].source;
    assert_non_null(memmem(source.data, source.size, "s_store_blank", strlen("s_store_blank")));
    const FxTarget best = fx_cpu_best_target();
    must(fixture,
         fx_c_build(arena, &plan, 1U << FX_TARGET_SCALAR | 1U << best, NULL, &fixture->error));
    FxDevice *device;
    must(fixture, fx_cpu_open(FX_TARGET_SCALAR, 1, &device, &fixture->error));
    check_device(fixture, device, &plan);
    must(fixture, fx_cpu_open(best, 3, &device, &fixture->error));
    check_device(fixture, device, &plan);
    must(fixture, fx_confined_open(best, 2, &device, &fixture->error));
    check_device(fixture, device, &plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(other_writers_leave_no_litter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
