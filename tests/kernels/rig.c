#include "tests/kernels/rig.h"

#include "compiler/backend_c/c.h"
#include "compiler/backend_spirv/spirv.h"
#include "compiler/ir/lower/lower.h"
#include "runtime/device.h"
#include "tests/common/machine.h"
#include "tests/kernels/reference.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static const char *const compilers[] = {"gcc", "clang"};

enum {
    COMPILER_COUNT = FX_COUNT_OF(compilers),
    SPIRV_BUILD = COMPILER_COUNT,
    BUILD_COUNT,
};

typedef struct {
    FxDevice *device;
    const char *label;
    uint32_t build; /* a compiler, or SPIRV_BUILD */
} Subject;

struct Rig {
    FxArena arena;
    FX_LIST(Subject) subjects;
    uint32_t targets[COMPILER_COUNT];
    FxError error;
};

static void must(const Rig *rig, FxStatus status) {
    if (status != FX_OK)
        fail_msg("%s", rig->error.message);
}

static void build_native(Rig *rig, FxArena *arena, uint32_t compiler, FxKernelCode *code) {
    FxPlan plan = {.kernels = {code, 1, 1}, .prelude = fx_c_prelude()};
    setenv("CC", compilers[compiler], 1);
    if (rig->targets[compiler])
        must(rig, fx_c_build(arena, &plan, rig->targets[compiler], NULL, &rig->error));
}

static FxKernelCode build_portable(Rig *rig, FxArena *arena, const FxKernel *kernel) {
    must(rig, fx_kernel_verify(kernel, &rig->error));
    FxKernelCode code = fx_kernel_describe(arena, kernel);
    code.source = fx_c_emit(arena, kernel);
    code.spirv = fx_spirv_emit(arena, kernel);
    must(rig, fx_spirv_validate(code.spirv, &rig->error));
    return code;
}

static void run_job(Rig *rig, FxDevice *device, FxDeviceKernel *kernel, Job *job) {
    const FxDeviceCalls *calls = device->calls;
    const uint32_t count = kernel->code->bindings.count;
    FxError *error = &rig->error;
    FxDeviceBuffer *buffers[JOB_TABLES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Table *table = &job->tables[i];
        must(rig, calls->new_buffer(device, table->length, table->columns, &buffers[i], error));
        for (FxDeviceColumn at = {buffers[i], 0}; at.column < table->columns; at.column++)
            must(rig, calls->write(device, at, table_column(table, at.column), error));
    }
    FxDispatch dispatch = {.kernel = kernel, .buffers = buffers, .uniforms = job->uniforms};
    memcpy(dispatch.extent, job->extent, sizeof dispatch.extent);
    must(rig, calls->dispatch(device, &dispatch, error));
    must(rig, calls->finish(device, job->counters, error));
    for (uint32_t i = 0; i < count; i++) {
        const Table *table = &job->tables[i];
        for (FxDeviceColumn at = {buffers[i], 0}; at.column < table->columns; at.column++)
            must(rig, calls->read(device, at, table_column(table, at.column), error));
        calls->free_buffer(device, buffers[i]);
    }
}

/* The first difference in words, or null. */
static const char *difference(FxArena *arena, const Trial *trial, const Job *got, const Job *want) {
    for (uint32_t i = 0; i < trial->kernel.bindings.count; i++) {
        const Table *table = &want->tables[i];
        for (uint32_t at = 0; at < table->length * table->columns; at++) {
            const uint32_t word = got->tables[i].words[at];
            if (word == table->words[at])
                continue;
            const uint32_t x = at % table->length % want->extent[0];
            const uint32_t y = at % table->length / want->extent[0];
            return fx_format(arena, "b%u.%u[%u] (x %u, row %u %s) is 0x%08x, not 0x%08x", i,
                             at / table->length, at % table->length, x, y,
                             y < trial->rows.count ? trial->rows.items[y] : "", word,
                             table->words[at]);
        }
    }
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++)
        if (got->counters[i] != want->counters[i])
            return fx_format(arena, "counter %u is %ju, not %ju", i, (uintmax_t)got->counters[i],
                             (uintmax_t)want->counters[i]);
    return NULL;
}

/* A null answer leaves its job out. */
static bool agrees(Rig *rig, const Subject *subject, const FxKernelCode *code, const Trial *trial,
                   Job *const *answers) {
    FxDevice *device = subject->device;
    FxDeviceKernel *kernel = NULL;
    must(rig, device->calls->new_kernel(device, code, &kernel, &rig->error));
    bool is_same = true;
    for (uint32_t i = 0; i < trial->jobs.count && is_same; i++) {
        if (!answers[i])
            continue;
        FxArena arena = {0};
        Job job = copy_job(&arena, &trial->jobs.items[i]);
        run_job(rig, device, kernel, &job);
        const char *report = difference(&arena, trial, &job, answers[i]);
        is_same = !report;
        if (report)
            print_error("%s, job %u, on %s: %s\n", trial->name, i, subject->label, report);
        fx_arena_free(&arena);
    }
    device->calls->free_kernel(device, kernel);
    return is_same;
}

uint32_t rig_check(Rig *rig, const Trial *trial) {
    FxArena arena = {0};
    FxKernelCode builds[BUILD_COUNT];
    builds[SPIRV_BUILD] = build_portable(rig, &arena, &trial->kernel);
    for (uint32_t compiler = 0; compiler < COMPILER_COUNT; compiler++) {
        builds[compiler] = builds[SPIRV_BUILD];
        build_native(rig, &arena, compiler, &builds[compiler]);
    }
    uint32_t unsure = 0;
    Job **answers = FX_NEW(&arena, Job *, trial->jobs.count);
    for (uint32_t i = 0; i < trial->jobs.count; i++) {
        Job answer = copy_job(&arena, &trial->jobs.items[i]);
        if (reference_run(&trial->kernel, &answer))
            answers[i] = fx_arena_copy(&arena, &answer, 1, sizeof answer);
        else
            unsure++;
    }
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < rig->subjects.count; i++) {
        const Subject *subject = &rig->subjects.items[i];
        wrong += !agrees(rig, subject, &builds[subject->build], trial, answers);
    }
    fx_arena_free(&arena);
    if (wrong)
        fail_msg("%s: %u of %u devices are wrong", trial->name, wrong, rig->subjects.count);
    return unsure;
}

Job self_test_job(FxArena *arena, const FxSelfTest *test) {
    Job job = {.extent = {test->length, 1, 1}};
    const size_t words = test->operands.size / sizeof(uint32_t);
    job.tables[0] = new_table(arena, test->length, (uint32_t)(words / test->length));
    job.tables[1] = new_table(arena, test->length, test->names.count);
    memcpy(job.tables[0].words, test->operands.data, test->operands.size);
    for (size_t i = 0; i < test->answers.size / sizeof(uint32_t); i++)
        job.tables[1].words[i] = FX_SELF_TEST_BLANK;
    return job;
}

/* As in the player, kernels flush subnormals themselves only if the self-test fails without. */
static void choose_flush(Rig *rig, FxDevice *device) {
    FxProgram program = {0};
    fx_program_add_self_test(&rig->arena, &program);
    const FxSelfTest *test = &program.plan.self_test;
    const FxKernelCode code = build_portable(rig, &rig->arena, program.kernels.items);
    Job job = self_test_job(&rig->arena, test);
    FxDeviceKernel *kernel = NULL;
    fx_vulkan_set_flush(device, false);
    must(rig, device->calls->new_kernel(device, &code, &kernel, &rig->error));
    run_job(rig, device, kernel, &job);
    device->calls->free_kernel(device, kernel);
    fx_vulkan_set_flush(device,
                        memcmp(job.tables[1].words, test->answers.data, test->answers.size) != 0);
}

/* Takes over a device, and says whether it is wanted. */
static bool enlist(Rig *rig, FxDevice *device, uint32_t build) {
    const char *filter = getenv("FX_TEST_DEVICE");
    const char *label = fx_format(&rig->arena, "%s from %s", device->name,
                                  build == SPIRV_BUILD ? "SPIR-V" : compilers[build]);
    if (filter && !strstr(label, filter)) {
        device->calls->close(device);
        return false;
    }
    print_message("testing %s\n", label);
    FX_PUSH(&rig->arena, rig->subjects, (Subject){device, label, build});
    return true;
}

static void open_cpus(Rig *rig, uint32_t compiler) {
    if (!is_installed(&rig->arena, compilers[compiler])) {
        note_missing(compilers[compiler]);
        return;
    }
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++) {
        if (!fx_cpu_runs(target))
            continue;
        FxDevice *device = NULL;
        must(rig, fx_cpu_open(target, 1 + (target + compiler) % 3, &device, &rig->error));
        if (enlist(rig, device, compiler))
            rig->targets[compiler] |= 1U << target;
    }
}

static void open_vulkans(Rig *rig, bool is_cramped) {
    add_swiftshader();
    const uint32_t count = count_vulkan_devices(&rig->error);
    if (!count)
        note_missing(rig->error.message);
    for (uint32_t i = 0; i < count; i++) {
        FxDevice *device = NULL;
        /* Lavapipe then keeps subnormals, which tests the flushing by hand that some GPUs need. */
        const FxVulkanOptions options = {.is_cramped = is_cramped, .acts_as_gpu = true};
        must(rig, fx_vulkan_open(i, options, &device, &rig->error));
        if (is_cramped)
            strncat(device->name, ", cramped", sizeof device->name - strlen(device->name) - 1);
        if (enlist(rig, device, SPIRV_BUILD))
            choose_flush(rig, device);
    }
}

int rig_open(void **state) {
    static Rig rig;
    *state = &rig;
    for (uint32_t compiler = 0; compiler < COMPILER_COUNT; compiler++)
        open_cpus(&rig, compiler);
    open_vulkans(&rig, false);
    return rig.subjects.count == 0;
}

int rig_open_with_cramped(void **state) {
    rig_open(state);
    Rig *rig = *state;
    open_vulkans(rig, true);
    return rig->subjects.count == 0;
}

int rig_close(void **state) {
    Rig *rig = *state;
    for (uint32_t i = 0; i < rig->subjects.count; i++)
        rig->subjects.items[i].device->calls->close(rig->subjects.items[i].device);
    fx_arena_free(&rig->arena);
    return 0;
}

void seed_range(uint32_t usual, uint32_t *first, uint32_t *last) {
    const char *range = getenv("FX_TEST_SEEDS");
    char *rest = NULL;
    *first = range ? (uint32_t)strtoul(range, &rest, 10) : 1;
    *last = range ? *first : usual;
    if (rest && *rest == '-')
        *last = (uint32_t)strtoul(rest + 1, &rest, 10);
    if ((rest && *rest) || *last < *first)
        fail_msg("FX_TEST_SEEDS is not FIRST-LAST: %s", range);
}
