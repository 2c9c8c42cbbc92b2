/* The line that a slider prints compiles to the very value that it holds. */
#include "tools/fxplay/preview/slider.h"

#include "tests/common/random.h"
#include "tests/seeking/desk.h"
#include "tests/stdlib/stage.h"

static const struct {
    const char *line;
    double low, high;
} cases[] = {
    {"param a = 45.0 in 0..200", 0, 200},
    {"param b = 0.00002", 0, 0.00004},
    {"param c = -3.5", -7, 7},
    {"param d = 0.0", -1, 1},
    {"param e = 8.0 in 1..unbounded", 1, 16},
    {"param f = 3 in 1..1000000", 1, 10},
    {"param g = (1.0, -2.0, 3.0)", -6, 6},
    {"param h = #b4e2ff", 0, 1},
    {"param i = color(2.0, 0.5, 0.0, 1.0)", 0, 1},
    {"param j = true", 0, 1},
    {"param k = 3e20", 0, 6e20},
    {"param l = (4, 5)", -10, 10},
    {"param m = 0.3 in 0.125..0.875", 0.125, 0.875},
};

enum {
    CASE_COUNT = FX_COUNT_OF(cases)
};

static FxPack compiled(FxArena *arena, const FxText *lines) {
    const char *source = fx_format(arena, "%s" EMPTY_MAIN, lines->data);
    return (FxPack){.plan = *compile_text(arena, source, FX_STAGE_KERNELS)};
}

static void lines_compile_to_what_is_held(void **state) {
    (void)state;
    FxArena arena = {0};
    FxText lines = fx_text(&arena);
    for (uint32_t i = 0; i < CASE_COUNT; i++)
        fx_text_print(&lines, "%s\n", cases[i].line);
    const FxPack first = compiled(&arena, &lines);
    FxSlider sliders[CASE_COUNT];
    for (uint32_t i = 0; i < CASE_COUNT; i++) {
        const FxParamInfo param = fx_pack_param(&first, i);
        sliders[i] = fx_slider(param, param.values);
        assert_near(sliders[i].low, cases[i].low, 0);
        assert_near(sliders[i].high, cases[i].high, 0);
    }
    assert_string_equal(fx_slider_line(&sliders[4]).text, cases[4].line);
    assert_string_equal(fx_slider_line(&sliders[7]).text, cases[7].line);

    FxSlider in_module = sliders[4];
    in_module.param.name = fx_format(&arena, "forces.%s", in_module.param.name);
    assert_string_equal(fx_slider_line(&in_module).text,
                        fx_format(&arena, "%s // in forces", cases[4].line));

    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        lines = fx_text(&arena);
        for (FxSlider *slider = sliders; slider < sliders + CASE_COUNT; slider++) {
            const uint32_t track = random_below(&seed, slider->param.width);
            const double place = round < 2 ? round : random_below(&seed, 1000) / 999.0;
            fx_slider_move(slider, track, place);
            if (slider->param.notation == FX_AS_FLOAT)
                assert_near(fx_slider_place(slider, track), place, 0.005);
            fx_text_print(&lines, "%s\n", fx_slider_line(slider).text);
        }
        const FxPack pasted = compiled(&arena, &lines);
        for (uint32_t i = 0; i < CASE_COUNT; i++) {
            const FxParamInfo param = fx_pack_param(&pasted, i);
            assert_string_equal(param.type, sliders[i].param.type);
            assert_memory_equal(param.values, sliders[i].values, param.width * sizeof(double));
            assert_true(param.low == sliders[i].param.low && param.high == sliders[i].param.high);
        }
    }
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lines_compile_to_what_is_held)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
