/* Kernels with more buffers or uniforms than a driver can bind. tests/kernels/random.c pools the
 * buffers of kernels of every shape. */
#include "runtime/vulkan/device.h"
#include "tests/vulkan/fixture.h"

enum {
    ELEMENTS = 5,
    RESULT = 0,
    TOTALS,
    FIRST_INPUT,
};

typedef struct {
    uint32_t count; /* of bindings */
    FxDeviceKernel *kernel;
    uint32_t *uniforms;
    uint32_t last_uniform;
} Wide;

/* Stirs together the last uniform and an element of each input, stores that, and adds it to a
 * total. Some inputs are read in a loop of `uniforms[0]` iterations, and so as texels. */
static Wide wide_kernel(Fixture *fixture, uint32_t count, uint32_t uniform_count) {
    const Draft draft = new_draft(fixture, 1);
    const uint32_t index = put_index(draft, 0);
    const uint32_t factor = put_word(draft, 31);
    const uint32_t no = put_false(draft);
    uint32_t mixed = put_uniform(draft, uniform_count - 1);
    for (uint32_t i = FIRST_INPUT; i < count; i++) {
        const uint32_t scaled = put_op(draft, FX_OP_MUL, mixed, factor);
        mixed = put_op(draft, FX_OP_ADD, scaled, put_load(draft, FX_WORD, i, i % 2, index));
    }
    put_store(draft, RESULT, 1, mixed);
    put_loop(draft, put_uniform(draft, 0));
    for (uint32_t i = FIRST_INPUT; i < count; i += count - 1 - FIRST_INPUT) {
        const uint32_t word = put_load(draft, FX_WORD, i, 0, index);
        PUT(draft, SCATTER, .op = FX_OP_ADD, .number = TOTALS, .operands = {index, word});
    }
    PUT(draft, END_LOOP, .operands = {no});
    Wide wide = {count, load(fixture, compile(fixture, draft)), new_words(fixture, uniform_count),
                 12345};
    wide.uniforms[uniform_count - 1] = wide.last_uniform;
    wide.uniforms[0] = 2;
    return wide;
}

static uint32_t input_word(uint32_t binding, uint32_t column, uint32_t index, uint32_t length) {
    return index < length ? binding * 1000 + column * 100 + index : 0;
}

/* Input i has lengths[i % 4] elements. Gives the status of the dispatch. */
static FxStatus check_wide(Fixture *fixture, const Wide *wide, const uint32_t lengths[4]) {
    static const uint32_t kept[ELEMENTS] = {5, 4, 3, 2, 1};
    FxDeviceBuffer **buffers = FX_NEW(&fixture->arena, FxDeviceBuffer *, wide->count);
    buffers[RESULT] = new_buffer(fixture, ELEMENTS, 2);
    CALL(fixture, write, (FxDeviceColumn){buffers[RESULT], 0}, kept);
    buffers[TOTALS] = new_column(fixture, ELEMENTS, kept).buffer;
    uint32_t mixed[ELEMENTS];
    uint32_t totals[ELEMENTS];
    for (uint32_t k = 0; k < ELEMENTS; k++) {
        mixed[k] = wide->last_uniform;
        totals[k] = kept[k];
    }
    for (uint32_t i = FIRST_INPUT; i < wide->count; i++) {
        const uint32_t length = lengths[i % 4];
        uint32_t *words = new_words(fixture, length);
        buffers[i] = new_buffer(fixture, length, 2);
        for (uint32_t column = 0; column < 2; column++) {
            for (uint32_t k = 0; k < length; k++)
                words[k] = input_word(i, column, k, length);
            CALL(fixture, write, (FxDeviceColumn){buffers[i], column}, words);
        }
        for (uint32_t k = 0; k < ELEMENTS; k++) {
            mixed[k] = mixed[k] * 31 + input_word(i, i % 2, k, length);
            if (i == FIRST_INPUT || i == wide->count - 1)
                totals[k] += wide->uniforms[0] * input_word(i, 0, k, length);
        }
    }
    const FxDispatch work = {wide->kernel, {ELEMENTS, 1, 1}, buffers, wide->uniforms};
    FX_TRY(fixture->device->calls->dispatch(fixture->device, &work, &fixture->error));
    expect_column(fixture, (FxDeviceColumn){buffers[RESULT], 0}, kept, "the other column");
    expect_column(fixture, (FxDeviceColumn){buffers[RESULT], 1}, mixed, "the stored words");
    expect_column(fixture, (FxDeviceColumn){buffers[TOTALS], 0}, totals, "the totals");
    return FX_OK;
}

static const uint32_t short_lengths[] = {7, 0, 3, 100};

/* On each side of the limit of SwiftShader and of lavapipe. */
static void any_number_of_buffers(void **state) {
    static const uint32_t counts[] = {29, 30, 31, 32, 100};
    for (uint32_t i = 0; i < FX_COUNT_OF(counts); i++) {
        const Wide wide = wide_kernel(*state, counts[i], 2);
        must(*state, check_wide(*state, &wide, short_lengths));
    }
}

/* On each side of the 64 KiB that both drivers allow a uniform buffer. */
static void any_number_of_uniforms(void **state) {
    static const uint32_t counts[][2] = {
        {4, 16320}, {4, 16321}, {29, 16319}, {31, FX_MAX_UNIFORMS}};
    for (uint32_t i = 0; i < FX_COUNT_OF(counts); i++) {
        const Wide wide = wide_kernel(*state, counts[i][0], counts[i][1]);
        must(*state, check_wide(*state, &wide, short_lengths));
    }
}

static void parameters_straddle_batches(void **state) {
    Fixture *fixture = *state;
    const Draft draft = new_draft(fixture, 1);
    const uint32_t word = put_uniform(draft, FX_MAX_UNIFORMS - 1);
    PUT(draft, SCATTER, .op = FX_OP_ADD, .operands = {put_index(draft, 0), word});
    uint32_t *uniforms = new_words(fixture, FX_MAX_UNIFORMS);
    const FxDeviceColumn total = new_column(fixture, 1, NULL);
    const FxDispatch work = {
        load(fixture, compile(fixture, draft)), {1, 1, 1}, &total.buffer, uniforms};
    for (uint32_t i = 1; i <= 100; i++) {
        uniforms[FX_MAX_UNIFORMS - 1] = i;
        CALL(fixture, dispatch, &work);
    }
    expect_column(fixture, total, &(uint32_t){5050}, "the total");
}

static void pooled_kernel_is_resumed(void **state) {
    const Wide wide = wide_kernel(*state, 40, 2);
    wide.uniforms[0] = 70000;
    must(*state, check_wide(*state, &wide, (uint32_t[]){100, 100, 100, 100}));
}

/* As if no buffer could have over 4,096 words. */
static void pools_follow_their_arrays_sizes(void **state) {
    Fixture *fixture = *state;
    VkPhysicalDeviceLimits *limits = &fx_vulkan_context_of(fixture->device)->properties.limits;
    const VkPhysicalDeviceLimits real = *limits;
    limits->maxPerStageDescriptorStorageBuffers = 30; /* a GPU's would hold the largest too */
    const Wide wide = wide_kernel(fixture, 80, 2);
    limits->maxStorageBufferRange = 4096 * sizeof(uint32_t);
    const FxStatus small = check_wide(fixture, &wide, short_lengths);
    const FxStatus larger = check_wide(fixture, &wide, (uint32_t[]){200, 600, 40, 300});
    const FxStatus too_large = check_wide(fixture, &wide, (uint32_t[]){2000, 2000, 2000, 2000});
    const FxStatus small_again = check_wide(fixture, &wide, short_lengths);
    *limits = real;
    assert_true(small == FX_OK && larger == FX_OK && small_again == FX_OK);
    must_fail(fixture, too_large, FX_MACHINE, "uses 80 arrays at once");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(any_number_of_buffers),           DEVICE_TEST(any_number_of_uniforms),
        DEVICE_TEST(parameters_straddle_batches),     DEVICE_TEST(pooled_kernel_is_resumed),
        DEVICE_TEST(pools_follow_their_arrays_sizes),
    };
    return run_on_devices(tests, FX_COUNT_OF(tests), false);
}
