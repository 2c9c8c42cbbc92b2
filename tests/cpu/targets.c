/* The builds that the host may not run itself: NEON under an emulator, the logic of 16 lanes on
 * generic vectors, and AVX-512 as far as the compiler. */
#include "tests/cpu/support.h"

#include "base/file.h"
#include "compiler/ir/lower/lower.h"
#include "tests/kernels/generate.h"
#include "tests/kernels/reference.h"

#include <stdlib.h>

typedef struct {
    FxTarget target;
    const char *launcher; /* of the guest */
} Machine;

static void build_guest(Fixture *fixture, const char *compiler) {
    assert_non_null(getenv("FX_SOURCE"));
    assert_true(shell(
        fixture,
        fx_format(&fixture->arena,
                  "out=$PWD/guest && cd \"$FX_SOURCE\" && %s -I. -D_GNU_SOURCE -pthread -o $out "
                  "-ffunction-sections -Wl,--gc-sections tests/cpu/guest.c runtime/cpu/*.c "
                  "base/arena.c base/cores.c base/error.c base/file.c base/pages.c "
                  "format/plan.c format/names.c format/targets.c -DPACKAGE_VERSION=NULL -ldl",
                  compiler)));
}

static FxBytes job_bytes(FxArena *arena, const FxKernel *kernel, const Job *job) {
    uint32_t uniforms[JOB_UNIFORMS] = {0};
    for (uint32_t i = 0; i < kernel->uniform_count; i++)
        uniforms[i] = job->uniforms[i];
    FxText text = fx_text(arena);
    fx_text_append(&text, job, sizeof *job);
    fx_text_append(&text, uniforms, sizeof uniforms);
    for (const Table *table = job->tables; table < job->tables + JOB_TABLES; table++)
        if (table->words)
            fx_text_append(&text, table->words, sizeof(uint32_t) * table->length * table->columns);
    return (FxBytes){text.data, text.size};
}

/* Gives whether the reference was sure of the answer. */
static bool check_job(Fixture *fixture, const Machine *machine, const FxKernel *kernel, Job *job) {
    FxArena *arena = &fixture->arena;
    must(fixture,
         fx_file_write(path_in(fixture, "job"), job_bytes(arena, kernel, job), &fixture->error));
    if (!reference_run(kernel, job))
        return false;
    assert_true(shell(fixture, fx_format(arena, "%s ./guest %d kernel.so <job >done",
                                         machine->launcher, (int)machine->target)));
    const FxBytes want = job_bytes(arena, kernel, job);
    FxBytes got;
    must(fixture, fx_file_read(arena, path_in(fixture, "done"), &got, &fixture->error));
    assert_int_equal(got.size, want.size);
    assert_memory_equal(((const Job *)got.data)->counters, job->counters, sizeof job->counters);
    assert_memory_equal((const Job *)got.data + 1, (const Job *)want.data + 1,
                        want.size - sizeof(Job));
    return true;
}

static FxBytes build(Fixture *fixture, const FxKernel *kernel, FxTarget target) {
    FxPlan plan = plan_of(&fixture->arena, kernel, 1);
    must(fixture, fx_c_build(&fixture->arena, &plan, 1U << target, NULL, &fixture->error));
    return plan.kernels.items[0].native[target];
}

static void check_trial(Fixture *fixture, const Machine *machine, const Trial *trial) {
    must(fixture, fx_file_write(path_in(fixture, "kernel.so"),
                                build(fixture, &trial->kernel, machine->target), &fixture->error));
    uint32_t checked = 0;
    for (uint32_t i = 0; i < trial->jobs.count; i++)
        checked += check_job(fixture, machine, &trial->kernel, &trial->jobs.items[i]);
    assert_true(checked > 0);
}

static Trial self_test_trial(FxArena *arena) {
    FxProgram program = {0};
    fx_program_add_self_test(arena, &program);
    Trial trial = {.kernel = program.kernels.items[0]};
    FX_PUSH(arena, trial.jobs, self_test_job(arena, &program.plan.self_test));
    return trial;
}

static void check_compiler(Fixture *fixture, const Machine *machine, const char *compiler) {
    setenv("CC", compiler, 1);
    const Trial self_test = self_test_trial(&fixture->arena);
    check_trial(fixture, machine, &self_test);
    uint32_t first;
    uint32_t last;
    seed_range(1, &first, &last);
    for (uint64_t seed = first; seed <= last; seed++) {
        const Trial trial = generate_trial(&fixture->arena, (uint32_t)seed);
        check_trial(fixture, machine, &trial);
    }
}

static void neon_gives_the_reference_bits(void **state) {
    const Machine machine = {FX_TARGET_ARM64, "qemu-aarch64 -L /usr/aarch64-linux-gnu"};
    need_program(*state, "aarch64-linux-gnu-gcc");
    need_program(*state, "qemu-aarch64");
    need_program(*state, "clang");
    build_guest(*state, "aarch64-linux-gnu-gcc");
    check_compiler(*state, &machine, "gcc");
    check_compiler(*state, &machine, "clang");
}

static void sixteen_lanes_give_the_reference_bits(void **state) {
    const Machine machine = {fx_cpu_runs(FX_TARGET_ARM64) ? FX_TARGET_ARM64 : FX_TARGET_X86_64, ""};
    need_program(*state, "clang");
    build_guest(*state, "cc");
    check_compiler(*state, &machine, "clang -DFX_LANES=16");
}

static void avx512_compiles(void **state) {
    Fixture *fixture = *state;
    static const char *const compilers[] = {"gcc", "clang"};
    const Trial trials[] = {self_test_trial(&fixture->arena), generate_trial(&fixture->arena, 1)};
    for (size_t i = 0; i < FX_COUNT_OF(compilers); i++) {
        need_program(fixture, compilers[i]);
        setenv("CC", compilers[i], 1);
        for (size_t trial = 0; trial < FX_COUNT_OF(trials); trial++)
            assert_true(build(fixture, &trials[trial].kernel, FX_TARGET_X86_64_V4).size > 0);
    }
}

static void the_targets_that_run_are_those_the_compiler_finds(void **state) {
    (void)state;
    bool runs[FX_TARGET_COUNT] = {[FX_TARGET_SCALAR] = true};
#if defined __x86_64__
    runs[FX_TARGET_X86_64] = true;
    runs[FX_TARGET_X86_64_V3] = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    runs[FX_TARGET_X86_64_V4] =
        runs[FX_TARGET_X86_64_V3] && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#else
    runs[FX_TARGET_ARM64] = true;
#endif
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++) {
        assert_int_equal(fx_cpu_runs(target), runs[target]);
        assert_true(!runs[target] || target <= fx_cpu_best_target());
    }
    assert_true(runs[fx_cpu_best_target()]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_targets_that_run_are_those_the_compiler_finds),
        FIXTURE_TEST(neon_gives_the_reference_bits),
        FIXTURE_TEST(sixteen_lanes_give_the_reference_bits),
        FIXTURE_TEST(avx512_compiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
