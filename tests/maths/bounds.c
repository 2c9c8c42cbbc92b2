/* The maths library keeps the bounds that its doc comments give: in kernels, where the CPU and
 * Vulkan must also agree, and on the host. $FX_MATHS_ROUNDS multiplies the samples, and has the
 * worst errors printed. */
#include "base/file.h"
#include "tests/common/machine.h"
#include "tests/maths/cases.h"
#include "tests/stdlib/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    KERNEL_SAMPLES = 8192,
    HOST_SAMPLES = 150,
    GROUP_SIZE = 12, /* cases a kernel: small ones compile sooner, and side by side */
};

static const double host_bound = 4e-15;
static const double least_result = 2e-30;

/* These are finite in a kernel whatever they are given, infinity and NaN included. */
static const char total_functions[] =
    "fract(x), smoothstep(y, z, x), inversesqrt(x), exp(x), exp2(x), log(x), log2(x), pow(x, y), "
    "sinh(x), tanh(x), cosh(x), asinh(x), acosh(x), atanh(x), sin(x), cos(x), tan(x), asin(x), "
    "acos(x), atan(x, y)";

/* A kernel's operands are a row a case, and `time` is their seed. On the host `time` counts
 * samples, and the cases within each. */
static void write_scene(FxText *text) {
    fx_text_print(text, "import \"operands.fx\"\n" EMPTY_MAIN "limits = [\n");
    for (const Case *test = cases; test < cases + case_count; test++)
        fx_text_print(text, "(%.9e, %.9e, %.9e, %.9e),\n", test->first[0], test->first[1],
                      test->others[0], test->others[1]);
    fx_text_print(
        text,
        "]\n"
        "operands = map((%d, len(limits)), fn(at) => operands_of(int(time), at.x, limits[at.y]))\n"
        "now = operands_of(0, int(time), limits[int(time) %% len(limits)])\n"
        "first = (now[0], now[1], now[2])\n"
        "second = (now[3], now[4], now[5])\n"
        "fn apply(f: function, p: list) => float(f(p[0], p[1], p[2], p[3], p[4], p[5]))\n",
        KERNEL_SAMPLES);
    for (size_t i = 0; i < case_count; i++)
        fx_text_print(text, "fn case%zu(x, y, z, u, v, w) => %s\nhost%zu = apply(case%zu, now)\n",
                      i, cases[i].expression, i, i);
    for (size_t first = 0; first < case_count; first += GROUP_SIZE) {
        fx_text_print(text, "group%zu = map(%d, fn(i) => [", first, KERNEL_SAMPLES);
        for (size_t i = first; i < first + GROUP_SIZE && i < case_count; i++)
            fx_text_print(text, "apply(case%zu, operands[i, %zu]), ", i, i);
        fx_text_print(text, "])\n");
    }
    fx_text_print(text,
                  "fn total(x, y, z) => [%s]\n"
                  "fn wild(i: int) => [0, 1e-20, 0.5, 1, 1e20, unbounded][i %% 6] * [1, -1, 1e-15, "
                  "9, -9][i %% 5] / float(i %% 7 > 0)\n"
                  "totals = map((210, 210), fn(at) => total(wild(at.x), wild(at.y), 1.0))\n",
                  total_functions);
}

static int open_scene(void **state) {
    FxArena arena = {0};
    FxText scene = fx_text(&arena);
    write_scene(&scene);
    *state = stage_open_in(source_path(&arena, "tests/maths"), scene.data);
    fx_arena_free(&arena);
    return 0;
}

/* The worst error seen, in units of the case's scale. */
typedef struct {
    double error;
    double operands[OPERAND_COUNT], got, answer;
} Worst;

static void measure(Worst *worst, const Case *test, const double *operands, double got,
                    bool is_kernel) {
    const Expected expected = test->expect(operands);
    const double rounded = is_kernel ? (float)expected.answer : expected.answer;
    const bool may_vanish = is_kernel && fabs(expected.answer) < least_result;
    if (got == rounded || (may_vanish && fabs(got) < least_result))
        return;
    const double error = fabs(got - expected.answer) / expected.scale;
    if (error <= worst->error || isnan(worst->error))
        return;
    *worst = (Worst){.error = error, .got = got, .answer = expected.answer};
    memcpy(worst->operands, operands, sizeof worst->operands);
}

static void judge(const Worst *worsts, bool is_kernel) {
    int failures = 0;
    for (size_t i = 0; i < case_count; i++) {
        const Worst *worst = &worsts[i];
        const bool holds = worst->error <= (is_kernel ? strtod(cases[i].bound, NULL) : host_bound);
        if (!holds || getenv("FX_MATHS_ROUNDS"))
            print_message("%s %s: error %.3g at (%.9g, %.9g, %.9g): %.9g for %.9g\n",
                          holds ? "kept" : "BROKEN", cases[i].expression, worst->error,
                          worst->operands[0], worst->operands[1], worst->operands[2], worst->got,
                          worst->answer);
        failures += !holds;
    }
    assert_int_equal(failures, 0);
}

static long rounds(void) {
    const char *text = getenv("FX_MATHS_ROUNDS");
    const long count = text ? strtol(text, NULL, 10) : 1;
    assert_true(count > 0);
    return count;
}

static void measure_kernels(Stage *stage, double seed, Worst *worsts) {
    const Table given = stage_read(stage, "operands", seed);
    Table results = {0};
    for (uint32_t i = 0; i < case_count; i++) {
        if (i % GROUP_SIZE == 0)
            results = stage_read(stage, fx_format(&stage->arena, "group%u", i), seed);
        for (uint32_t sample = 0; sample < KERNEL_SAMPLES; sample++) {
            double operands[OPERAND_COUNT];
            for (uint32_t k = 0; k < OPERAND_COUNT; k++)
                operands[k] = cell_at(given, i * KERNEL_SAMPLES + sample, k);
            measure(&worsts[i], &cases[i], operands, cell_at(results, sample, i % GROUP_SIZE),
                    true);
        }
    }
}

static void kernels_keep_their_bounds(void **state) {
    Stage *stage = *state;
    Worst *worsts = FX_NEW(&stage->arena, Worst, case_count);
    for (long seed = 0; seed < rounds(); seed++)
        measure_kernels(stage, (double)seed, worsts);
    judge(worsts, true);
}

static void the_host_has_double_precision(void **state) {
    Stage *stage = *state;
    Worst *worsts = FX_NEW(&stage->arena, Worst, case_count);
    for (size_t i = 0; i < case_count; i++) {
        const char *node = fx_format(&stage->arena, "host%zu", i);
        for (size_t sample = 0; sample < HOST_SAMPLES * (size_t)rounds(); sample++) {
            const double time = (double)(sample * case_count + i);
            const Table halves[] = {stage_read(stage, "first", time),
                                    stage_read(stage, "second", time)};
            double operands[OPERAND_COUNT];
            for (uint32_t k = 0; k < OPERAND_COUNT; k++)
                operands[k] = cell_at(halves[k / 3], 0, k % 3);
            measure(&worsts[i], &cases[i], operands, stage_number(stage, node, time), false);
        }
    }
    judge(worsts, false);
}

static void kernels_stay_finite(void **state) {
    Stage *stage = *state;
    assert_int_equal(stage_read(stage, "totals", 0).rows, 210 * 210);
    assert_int_equal(stage_counter(stage, stage->plan->counters.items[FX_COUNTER_NON_FINITE]), 0);
}

/* The paragraph that ends with a function's first line, or null. */
static const char *doc_comment(FxArena *arena, const char *source, const char *function) {
    const char *end = strstr(source, fx_format(arena, "fn %s(", function));
    const char *start = end;
    while (start && start > source && strncmp(start, "\n\n", 2) != 0)
        start--;
    return end ? fx_arena_string(arena, start, (size_t)(end - start)) : NULL;
}

static void the_bounds_are_the_documented_ones(void **state) {
    static const char *const files[] = {"math", "vector", "exponential", "trigonometry"};
    FxArena *arena = &((Stage *)*state)->arena;
    FxError error;
    FxText library = fx_text(arena);
    for (size_t i = 0; i < FX_COUNT_OF(files); i++) {
        FxBytes content;
        const char *path = source_path(arena, fx_format(arena, "stdlib/core/%s.fx", files[i]));
        assert_int_equal(fx_file_read(arena, path, &content, &error), FX_OK);
        fx_text_append(&library, content.data, content.size);
    }
    for (const Case *test = cases; test < cases + case_count; test++) {
        const char *doc = doc_comment(arena, library.data, test->function);
        if (!doc || !strstr(doc, fx_format(arena, " %s", test->bound)))
            fail_msg("the doc comment of %s does not say \"%s\"", test->function, test->bound);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bounds_are_the_documented_ones),
        cmocka_unit_test(kernels_keep_their_bounds),
        cmocka_unit_test(the_host_has_double_precision),
        cmocka_unit_test(kernels_stay_finite),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
