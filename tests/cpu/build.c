/* The call of the C compiler, the kernel cache, and the loading of what they make. */
#include "tests/cpu/support.h"

#include "base/cache.h"
#include "base/file.h"

#include <fcntl.h>
#include <fenv.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SCALAR = 1 << FX_TARGET_SCALAR,
    KERNEL_COUNT = 3,
};

/* Kernel k stores 1 / (x + k + 1). */
static FxPlan small_plan(FxArena *arena) {
    FxKernel kernels[KERNEL_COUNT];
    for (uint32_t k = 0; k < KERNEL_COUNT; k++) {
        kernels[k] = (FxKernel){.dimensions = 1};
        const Draft draft = {arena, &kernels[k]};
        const uint32_t x = put_index(draft, 0);
        const uint32_t sum = put_op(draft, FX_OP_ADD, x, put_word(draft, k + 1));
        const uint32_t divisor = put_op(draft, FX_OP_STOF, sum, 0);
        const uint32_t quotient = put_op(draft, FX_OP_FDIV, put_float(draft, 1), divisor);
        put_store(draft, 0, 0, put_as_word(draft, quotient));
    }
    return plan_of(arena, kernels, KERNEL_COUNT);
}

/* Makes a shell script $CC. It logs each run that makes an object, and leaves the question of its
 * macros to cc. */
static void set_compiler(Fixture *fixture, const char *body) {
    const char *path = path_in(fixture, "compiler");
    const char *script = fx_format(&fixture->arena,
                                   "#!/bin/sh\ncase $* in *-dM*) exec cc \"$@\";; esac\n"
                                   "case $* in *' -S '*) ;; *) printf . >>%s;; esac\n%s\n",
                                   path_in(fixture, "runs"), body);
    must(fixture, fx_file_write(path, (FxBytes){script, strlen(script)}, &fixture->error));
    assert_int_equal(chmod(path, 0700), 0);
    setenv("CC", path, 1);
}

static int open_cold(void **state) {
    if (fixture_open(state) != 0)
        return -1;
    Fixture *fixture = *state;
    setenv("XDG_CACHE_HOME", path_in(fixture, "deep/cache"), 1);
    setenv("TMPDIR", path_in(fixture, "scratch"), 1);
    set_compiler(fixture, "exec cc \"$@\"");
    return mkdir(path_in(fixture, "scratch"), 0700);
}

/* Fails if a build left a file behind. */
static int close_cold(void **state) {
    return rmdir(path_in(*state, "scratch")) | fixture_close(state);
}

/* How many objects the compiler has been asked for since the last call. */
static long take_runs(Fixture *fixture) {
    struct stat status = {0};
    stat(path_in(fixture, "runs"), &status);
    unlink(path_in(fixture, "runs"));
    return status.st_size;
}

static FxPlan build(Fixture *fixture, long expected_runs) {
    FxPlan plan = small_plan(&fixture->arena);
    must(fixture, fx_c_build(&fixture->arena, &plan, SCALAR, NULL, &fixture->error));
    assert_int_equal(take_runs(fixture), expected_runs);
    return plan;
}

static void build_fails(Fixture *fixture, uint32_t targets, const char *phrase) {
    FxPlan plan = small_plan(&fixture->arena);
    must_fail(fixture, fx_c_build(&fixture->arena, &plan, targets, NULL, &fixture->error),
              FX_MACHINE, phrase);
}

static void expect_same(const FxPlan *first, const FxPlan *second) {
    for (uint32_t k = 0; k < KERNEL_COUNT; k++) {
        const FxBytes a = first->kernels.items[k].native[FX_TARGET_SCALAR];
        const FxBytes b = second->kernels.items[k].native[FX_TARGET_SCALAR];
        assert_true(a.size > 0);
        assert_int_equal(a.size, b.size);
        assert_memory_equal(a.data, b.data, a.size);
    }
}

static void a_warm_cache_runs_nothing(void **state) {
    Fixture *fixture = *state;
    const FxPlan cold = build(fixture, KERNEL_COUNT);
    const FxPlan warm = build(fixture, 0);
    expect_same(&cold, &warm);
    assert_int_equal(unlink(path_in(fixture, "compiler")), 0);
    const FxPlan orphan = build(fixture, 0);
    expect_same(&cold, &orphan);
}

static void the_key_covers_all_inputs(void **state) {
    Fixture *fixture = *state;
    FxArena *arena = &fixture->arena;
    FxPlan plan = build(fixture, KERNEL_COUNT);
    FxBytes *source = &plan.kernels.items[0].source;
    *source = (FxBytes){fx_format(arena, "%s ", (const char *)source->data), source->size + 1};
    plan.kernels.items[1].source = *source;
    must(fixture, fx_c_build(arena, &plan, SCALAR, NULL, &fixture->error));
    assert_int_equal(take_runs(fixture), 1);
    plan.prelude.size--;
    must(fixture, fx_c_build(arena, &plan, SCALAR, NULL, &fixture->error));
    assert_int_equal(take_runs(fixture), 2);
    must(fixture, fx_c_build(arena, &plan, 0, NULL, &fixture->error));
    assert_int_equal(plan.kernels.items[2].native[FX_TARGET_SCALAR].size, 0);

    set_compiler(fixture, "exec cc \"$@\" # a new release");
    build(fixture, KERNEL_COUNT);
    setenv("CC", fx_format(arena, " %s \t-DOTHER ", path_in(fixture, "compiler")), 1);
    build(fixture, KERNEL_COUNT);
}

static void damaged_entries_are_built_again(void **state) {
    Fixture *fixture = *state;
    const FxPlan sound = build(fixture, KERNEL_COUNT);
    assert_true(shell(fixture, "set -- deep/cache/fxc/* && cp $1 $2 && truncate -s 9 $3 && "
                               "printf XX | dd of=$1 bs=1 seek=700 conv=notrunc status=none"));
    const FxPlan mended = build(fixture, KERNEL_COUNT);
    expect_same(&sound, &mended);
    build(fixture, 0);
}

static void an_unusable_cache_only_costs_time(void **state) {
    Fixture *fixture = *state;
    assert_true(shell(fixture, "touch deep"));
    const FxPlan first = build(fixture, KERNEL_COUNT);
    const FxPlan second = build(fixture, KERNEL_COUNT);
    expect_same(&first, &second);
}

static void processes_share_the_cache(void **state) {
    Fixture *fixture = *state;
    pid_t children[3];
    for (size_t i = 0; i < FX_COUNT_OF(children); i++) {
        FxPlan plan = small_plan(&fixture->arena);
        children[i] = fork();
        if (children[i] == 0)
            _exit((int)fx_c_build(&fixture->arena, &plan, SCALAR, NULL, &fixture->error));
    }
    for (size_t i = 0; i < FX_COUNT_OF(children); i++) {
        int status = -1;
        assert_int_equal(waitpid(children[i], &status, 0), children[i]);
        assert_int_equal(status, 0);
    }
    take_runs(fixture);
    build(fixture, 0);
    assert_true(shell(fixture, "test $(ls -A deep/cache/fxc | wc -l) = 3"));
}

static void trimming_keeps_what_was_used_last(void **state) {
    Fixture *fixture = *state;
    const FxCache cache = fx_cache_open(&fixture->arena);
    static const char object[1000];
    for (uint64_t key = 0; key < 4; key++) {
        fx_cache_put(&cache, (FxHash){.low = key}, (FxHash){0}, (FxBytes){object, sizeof object});
        const char *path = fx_format(&fixture->arena, "%s/%s.kernel", cache.folder,
                                     fx_hash_text((FxHash){.low = key}).text);
        const struct timespec times[2] = {{.tv_sec = (time_t)key}, {.tv_sec = (time_t)key}};
        assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
    }
    assert_true(shell(fixture, "touch -d @0 deep/cache/fxc/other"));
    fx_cache_get(&cache, (FxHash){.low = 0}, NULL);
    fx_cache_trim(&cache, 2500);
    for (uint64_t key = 0; key < 4; key++)
        assert_int_equal(fx_cache_get(&cache, (FxHash){.low = key}, NULL).size,
                         key == 0 || key == 3 ? sizeof object : 0);
    assert_true(shell(fixture, "test -e deep/cache/fxc/other"));
}

static void compiler_failures_name_their_cause(void **state) {
    Fixture *fixture = *state;
    set_compiler(fixture, "yes note | head -n 9000; echo 'cc1: error: no room' >&2; exit 4");
    build_fails(fixture, SCALAR, "failed for scalar with status 4: cc1: error: no room");
    set_compiler(fixture, "kill -TERM $$");
    build_fails(fixture, SCALAR, "was ended by signal 15");
    set_compiler(fixture, "exit 0");
    build_fails(fixture, SCALAR, "made no shared object for scalar");
    set_compiler(fixture, "for last; do :; done; seq 99 >\"$last\"");
    build_fails(fixture, SCALAR, "made no shared object for scalar");
    assert_true(shell(fixture, "echo 'no program' >compiler"));
    build_fails(fixture, SCALAR, "cannot run the C compiler");
    set_compiler(fixture, "exit 0");
    setenv("TMPDIR", path_in(fixture, "absent"), 1);
    build_fails(fixture, SCALAR, "cannot make a folder for the C compiler");
    setenv("CC", "absent -O1", 1);
    build_fails(fixture, SCALAR, "cannot find the C compiler absent to build for scalar");
    assert_true(shell(fixture, "test ! -e deep"));
}

static void the_printed_solver_compiles(void **state) {
    Fixture *fixture = *state;
    const FxPlan plan = small_plan(&fixture->arena);
    FxText text = fx_text(&fixture->arena);
    fx_c_print(&plan, &text);
    must(fixture, fx_file_write(path_in(fixture, "solver.c"), (FxBytes){text.data, text.size},
                                &fixture->error));
    assert_true(shell(fixture, "cc -Werror -c solver.c && "
                               "cc -Werror -std=c11 -pedantic -DFX_LANES=1 -c solver.c"));
}

static void a_strangers_c_reads_no_file(void **state) {
    static const char *const sources[] = {
        "#include <secret>\n",          "int a;\n  #  include <secret>",
        "#else\r#include <secret>\n",   "%:include <secret>\n",
        "?\?=include <secret>\n",       "%\\\n:include <secret>\n",
        "__asm__(\".incbin secret\");",
    };
    Fixture *fixture = *state;
    FxPlan plan = small_plan(&fixture->arena);
    plan.prelude = (FxBytes){sources[0], strlen(sources[0])};
    must(fixture, fx_c_sanitize(&fixture->arena, &plan, &fixture->error));
    must(fixture, fx_c_build(&fixture->arena, &plan, SCALAR, NULL, &fixture->error));
    for (size_t i = 0; i < FX_COUNT_OF(sources); i++) {
        plan.kernels.items[1].source = (FxBytes){sources[i], strlen(sources[i])};
        must_fail(fixture, fx_c_sanitize(&fixture->arena, &plan, &fixture->error), FX_BAD_INPUT,
                  "the C of kernel 1");
    }
}

typedef FxStatus Opener(FxTarget target, uint32_t threads, FxDevice **device, FxError *error);

/* All are loaded at once, from descriptors with one number, and run under a foreign rounding. */
static void load_apart(Fixture *fixture, Opener *open_device, long runs) {
    FxError *error = &fixture->error;
    const FxPlan plan = build(fixture, runs);
    FxDevice *device = NULL;
    FxDeviceKernel *kernels[KERNEL_COUNT];
    FxDeviceBuffer *buffer = NULL;
    must(fixture, open_device(FX_TARGET_SCALAR, 2, &device, error));
    must(fixture, device->calls->new_buffer(device, 100, 1, &buffer, error));
    for (uint32_t k = 0; k < KERNEL_COUNT; k++)
        must(fixture,
             device->calls->new_kernel(device, &plan.kernels.items[k], &kernels[k], error));
    for (uint32_t k = 0; k < KERNEL_COUNT; k++) {
        const FxDispatch dispatch = {kernels[k], {100, 1, 1}, &buffer, NULL};
        fesetround(FE_DOWNWARD);
        must(fixture, device->calls->dispatch(device, &dispatch, error));
        volatile float tiny = 0x1p-126F;
        tiny = tiny / 3;
        fesetround(FE_TONEAREST);
        assert_int_equal(bits_of(tiny), 0x800000 / 3);
        uint32_t words[100];
        must(fixture, device->calls->read(device, (FxDeviceColumn){buffer, 0}, words, error));
        for (uint32_t x = 0; x < 100; x++)
            assert_int_equal(words[x], bits_of(1 / (float)(x + k + 1)));
        device->calls->free_kernel(device, kernels[k]);
    }
    device->calls->free_buffer(device, buffer);
    device->calls->close(device);
}

static void kernels_load_apart_and_keep_the_float_mode(void **state) {
    load_apart(*state, fx_cpu_open, KERNEL_COUNT);
    load_apart(*state, fx_confined_open, 0);
}

static void check_refusals(Fixture *fixture, Opener *open_device) {
    FxError *error = &fixture->error;
    FxDevice *device = NULL;
    const FxTarget foreign = fx_cpu_runs(FX_TARGET_ARM64) ? FX_TARGET_X86_64 : FX_TARGET_ARM64;
    must_fail(fixture, open_device(foreign, 1, &device, error), FX_MACHINE, "cannot run");
    must_fail(fixture, open_device(FX_TARGET_SCALAR, ~0U, &device, error), FX_BAD_USAGE,
              "too many");
    must(fixture, open_device(FX_TARGET_SCALAR, 0, &device, error));

    FxPlan plan = small_plan(&fixture->arena);
    FxKernelCode *code = plan.kernels.items;
    FxDeviceKernel *kernel = NULL;
    must_fail(fixture, device->calls->new_kernel(device, code, &kernel, error), FX_BAD_INPUT,
              "no scalar build");
    code->native[FX_TARGET_SCALAR] = code->source;
    must_fail(fixture, device->calls->new_kernel(device, code, &kernel, error), FX_MACHINE,
              "cannot load a kernel's scalar build");
    code->source = (FxBytes){"int other;", 10};
    must(fixture, fx_c_build(&fixture->arena, &plan, SCALAR, NULL, error));
    must_fail(fixture, device->calls->new_kernel(device, code, &kernel, error), FX_BAD_INPUT,
              "another release");
    FxDeviceBuffer *buffer = NULL;
    must_fail(fixture, device->calls->new_buffer(device, INT32_MAX, 1 << 28, &buffer, error),
              FX_MACHINE, "out of memory");
    device->calls->close(device);
}

static void the_device_refuses_what_it_cannot_run(void **state) {
    check_refusals(*state, fx_cpu_open);
    check_refusals(*state, fx_confined_open);
}

#define COLD_TEST(test) cmocka_unit_test_setup_teardown(test, open_cold, close_cold)

int main(void) {
    const struct CMUnitTest tests[] = {
        COLD_TEST(a_warm_cache_runs_nothing),
        COLD_TEST(the_key_covers_all_inputs),
        COLD_TEST(damaged_entries_are_built_again),
        COLD_TEST(an_unusable_cache_only_costs_time),
        COLD_TEST(processes_share_the_cache),
        COLD_TEST(trimming_keeps_what_was_used_last),
        COLD_TEST(compiler_failures_name_their_cause),
        COLD_TEST(the_printed_solver_compiles),
        COLD_TEST(a_strangers_c_reads_no_file),
        COLD_TEST(kernels_load_apart_and_keep_the_float_mode),
        COLD_TEST(the_device_refuses_what_it_cannot_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
