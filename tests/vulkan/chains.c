/* Small passes that run as one dispatch give what they would alone. */
#include "compiler/backend_spirv/spirv.h"
#include "runtime/vulkan/device.h"
#include "tests/vulkan/fixture.h"

#include <stdlib.h>

enum {
    ARRAYS = 5,
    LENGTH = 700, /* more than one round of a workgroup */
};

/* Element i is 3 times element (uniform - i) of another array, plus i: it reads what other
 * invocations wrote. It counts each element. */
static FxDeviceKernel *mirror_kernel(Fixture *fixture) {
    const Draft draft = new_draft(fixture, 1);
    const uint32_t index = put_index(draft, 0);
    const uint32_t far =
        put_load(draft, FX_WORD, 0, 0, put_op(draft, FX_OP_SUB, put_uniform(draft, 0), index));
    put_store(draft, 1, 0,
              put_op(draft, FX_OP_ADD, put_op(draft, FX_OP_MUL, far, put_word(draft, 3)), index));
    put_count(draft, 2);
    return load(fixture, compile(fixture, draft));
}

typedef struct {
    Fixture *fixture;
    FxDeviceKernel *kernel;
    FxDeviceColumn columns[ARRAYS];
    uint32_t words[ARRAYS][LENGTH];
    uint64_t count;
} Model;

static Model *new_model(Fixture *fixture) {
    Model *model = FX_NEW(&fixture->arena, Model, 1);
    *model = (Model){.fixture = fixture, .kernel = mirror_kernel(fixture)};
    for (uint32_t i = 0; i < ARRAYS; i++)
        model->columns[i] = new_column(fixture, LENGTH, NULL);
    fx_vulkan_context_of(fixture->device)->is_on_cpu = false;
    return model;
}

static void mirror(Model *model, uint32_t to, uint32_t from, uint32_t middle) {
    FxDeviceBuffer *buffers[] = {model->columns[from].buffer, model->columns[to].buffer};
    CALL(model->fixture, dispatch, &(FxDispatch){model->kernel, {LENGTH, 1, 1}, buffers, &middle});
    for (uint32_t i = 0; i < LENGTH; i++)
        model->words[to][i] = 3 * (middle - i < LENGTH ? model->words[from][middle - i] : 0) + i;
    model->count += LENGTH;
}

static void random_pass(Model *model, uint64_t *random) {
    const uint32_t to = random_below(random, ARRAYS);
    const uint32_t from = (to + 1 + random_below(random, ARRAYS - 1)) % ARRAYS;
    const uint32_t kind = random_below(random, 8);
    const uint32_t number = LENGTH - 20 + random_below(random, 40);
    if (kind > 2) {
        mirror(model, to, from, number);
        return;
    }
    if (kind == 0)
        CALL(model->fixture, fill, model->columns[to], number);
    else
        CALL(model->fixture, copy, model->columns[to], model->columns[from]);
    for (uint32_t i = 0; i < LENGTH; i++)
        model->words[to][i] = kind == 0 ? number : model->words[from][i];
}

static void check(Model *model) {
    for (uint32_t i = 0; i < ARRAYS; i++)
        expect_column(model->fixture, model->columns[i], model->words[i], "an array");
    assert_int_equal(counted(model->fixture, 2), model->count);
    model->count = 0;
}

static uint32_t programs_linked(const Fixture *fixture) {
    return fx_vulkan_passes_of(fixture->device)->chains->linked_count;
}

/* The second round finds its programs made, though the kernels' turns with the reports differ. */
static void long_runs_take_few_dispatches(void **state) {
    Fixture *fixture = *state;
    Model *model = new_model(fixture);
    uint32_t linked = 0;
    for (uint32_t round = 0; round < 2; round++) {
        uint64_t random = 7;
        const uint64_t before = fixture->device->commands.dispatches;
        for (uint32_t i = 0; i < FX_LINK_MAX_PASSES + 10; i++)
            random_pass(model, &random);
        check(model);
        assert_int_equal(fixture->device->commands.dispatches - before, 2);
        assert_int_equal(programs_linked(fixture), round ? linked : 2);
        linked = programs_linked(fixture);
        mirror(model, 0, 1, LENGTH);
        check(model);
    }
}

static void chains_keep_within_a_drivers_buffers(void **state) {
    Fixture *fixture = *state;
    Model *model = new_model(fixture);
    uint32_t *limit = &fx_vulkan_context_of(fixture->device)
                           ->properties.limits.maxPerStageDescriptorStorageBuffers;
    const uint32_t real = *limit;
    const uint64_t before = fixture->device->commands.dispatches;
    *limit = 4;
    for (uint32_t i = 0; i < 4; i++)
        mirror(model, i + 1, i, LENGTH - 1);
    check(model);
    *limit = real;
    assert_int_equal(fixture->device->commands.dispatches - before, 2);
}

static VkResult no_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                          const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    (void)device, (void)info, (void)allocator, (void)module;
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void passes_run_alone_if_linking_fails(void **state) {
    Fixture *fixture = *state;
    Model *model = new_model(fixture);
    FxVulkanApi *vk = &fx_vulkan_context_of(fixture->device)->vk;
    const PFN_vkCreateShaderModule real = vk->CreateShaderModule;
    vk->CreateShaderModule = no_module;
    uint64_t random = 3;
    for (uint32_t i = 0; i < 30; i++)
        random_pass(model, &random);
    check(model);
    vk->CreateShaderModule = real;
}

/* It has a loop whose loads may go through texels, a float routine, and a scatter. */
static void linked_modules_are_valid(void **state) {
    Fixture *fixture = *state;
    const Draft draft = new_draft(fixture, 1);
    const uint32_t no = put_false(draft);
    const uint32_t index = put_index(draft, 0);
    const uint32_t counter = put_loop(draft, put_uniform(draft, 0));
    const uint32_t real = put_load(draft, FX_FLOAT, 0, 0, counter);
    const uint32_t ratio = put_op(draft, FX_OP_FDIV, real, put_op(draft, FX_OP_STOF, index, 0));
    PUT(draft, SCATTER, .op = FX_OP_ADD, .number = 1,
        .operands = {index, put_op(draft, FX_OP_FTOS, ratio, 0)});
    PUT(draft, END_LOOP, .operands = {no});
    const FxDeviceKernel kernel = {compile(fixture, draft)};
    const FxLinkedPass passes[] = {{&kernel, 1, true, 3, {0, 1, 2}},
                                   {NULL, 18, false, 2, {1, 2}},
                                   {&kernel, 20, false, 3, {0, 2, 1}},
                                   {NULL, 37, false, 1, {2}}};
    FxSpirv module;
    must(fixture, fx_vulkan_link(&(FxLinking){passes, FX_COUNT_OF(passes), 39, 3, 128}, &module,
                                 &fixture->error));
    must(fixture, fx_spirv_validate((FxBytes){module.words, fx_vulkan_bytes(module.count)},
                                    &fixture->error));
    free(module.words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(long_runs_take_few_dispatches),
        DEVICE_TEST(chains_keep_within_a_drivers_buffers),
        DEVICE_TEST(passes_run_alone_if_linking_fails),
        DEVICE_TEST(linked_modules_are_valid),
    };
    return run_on_devices(tests, FX_COUNT_OF(tests), false);
}
