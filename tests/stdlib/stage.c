#include "tests/stdlib/stage.h"

#include "base/file.h"
#include "compiler/compile.h"
#include "compiler/frontend/frontend.h"
#include "runtime/device.h"
#include "tests/common/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static FxError error;

static void must(FxStatus status) {
    if (status != FX_OK)
        fail_msg("%s", error.message);
}

int reset_shared_stage(void **state) {
    stage_reset(*state);
    return 0;
}

static int close_shared(void **state) {
    if (*state)
        stage_close(*state);
    return 0;
}

/* cmocka does not count a failure in a group's teardown. */
static uint32_t open_stages;

void stages_run_long(void) {
    setenv("GALLIVM_PERF", "", 0);
}

int run_stage_tests(const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup) {
    /* Lavapipe would spend most of a short test optimising. */
    setenv("GALLIVM_PERF", "nopt", 0);
    if (!count_vulkan_devices(&error))
        return status_without(error.message);
    cmocka_set_test_filter(getenv("FX_TEST_ONLY"));
    const int failed = _cmocka_run_group_tests("stdlib", tests, count, setup, close_shared);
    if (!failed && open_stages)
        print_error("%u stages were not closed, or failed as they were\n", open_stages);
    return failed || open_stages;
}

static Stage *new_stage(void) {
    Stage *stage = calloc(1, sizeof *stage);
    assert_non_null(stage);
    open_stages++;
    return stage;
}

static FxPlayer *new_player(const FxPlan *plan, FxDeviceKind kind, bool verify) {
    const FxDeviceChoice choice = {
        .kind = kind, .vulkan_index = FX_NONE, .target = FX_NONE, .threads = 2, .verify = verify};
    FxPlayer *player;
    must(fx_player_new(plan, &player, &error));
    must(fx_player_attach(player, &choice, &error));
    return player;
}

static Stage *play(Stage *stage, const FxFrontendOptions *options, bool in_lockstep) {
    FxFrontendResult result = {0};
    if (fx_frontend_run(&stage->arena, options, &result) != FX_OK)
        fail_msg("%s", result.diagnostics);
    FxProgram *program = FX_NEW(&stage->arena, FxProgram, 1);
    must(fx_compile(result.graph, FX_STAGE_NATIVE, 1U << fx_cpu_best_target(), program, &error));
    stage->plan = &program->plan;
    stage->player = new_player(stage->plan, FX_DEVICE_CPU, in_lockstep);
    stage->rival = in_lockstep ? NULL : new_player(stage->plan, FX_DEVICE_VULKAN, false);
    return stage;
}

static FxFrontendOptions options_for(FxArena *arena, const char *folder, const char *source) {
    return (FxFrontendOptions){.path = fx_format(arena, "%s/test.fx", folder ? folder : "."),
                               .source = {source, strlen(source)}};
}

Stage *stage_open_in(const char *folder, const char *source) {
    Stage *stage = new_stage();
    const FxFrontendOptions options = options_for(&stage->arena, folder, source);
    return play(stage, &options, true);
}

Stage *stage_open(const char *source) {
    return stage_open_in(NULL, source);
}

static Stage *open_file(const char *path, const char *const *settings, bool in_lockstep) {
    Stage *stage = new_stage();
    FxFrontendOptions options = {.path = source_path(&stage->arena, path)};
    must(fx_file_read(&stage->arena, options.path, &options.source, &error));
    for (; settings && *settings; settings++)
        FX_PUSH(&stage->arena, options.settings, *settings);
    return play(stage, &options, in_lockstep);
}

Stage *stage_open_file(const char *path, const char *const *settings) {
    return open_file(path, settings, true);
}

Stage *stage_open_manual(const char *page, const char *heading) {
    static const char fence[] = "```fx\n";
    FxArena arena = {0};
    FxBytes bytes;
    must(fx_file_read(&arena, source_path(&arena, page), &bytes, &error));
    const char *text = fx_format(&arena, "%.*s", (int)bytes.size, (const char *)bytes.data);
    const char *section = strstr(text, fx_format(&arena, "\n%s\n", heading));
    assert_non_null(section);
    const char *start = strstr(section, fence) + strlen(fence);
    Stage *stage =
        stage_open(fx_format(&arena, "%.*s", (int)(strstr(start, "```") - start), start));
    fx_arena_free(&arena);
    return stage;
}

Stage *stage_open_apart(const char *path) {
    return open_file(path, NULL, false);
}

static uint64_t counter_at(Stage *stage, uint32_t index) {
    FxStats stats;
    must(fx_player_stats(stage->player, &stats, &error));
    const uint64_t count = stats.counters[index];
    if (stage->rival) {
        must(fx_player_stats(stage->rival, &stats, &error));
        assert_int_equal(stats.counters[index], count);
    }
    return count;
}

void stage_close(Stage *stage) {
    const uint64_t non_finite = counter_at(stage, FX_COUNTER_NON_FINITE);
    fx_player_free(stage->player);
    if (stage->rival)
        fx_player_free(stage->rival);
    fx_arena_free(&stage->arena);
    free(stage);
    assert_int_equal(non_finite, 0);
    open_stages--;
}

FxPlayer *stage_open_cpu_player(const Stage *stage) {
    FxDeviceChoice choice = fx_device_choice(FX_DEVICE_CPU);
    choice.threads = 1;
    FxPlayer *player = NULL;
    must(fx_player_new(stage->plan, &player, &error));
    must(fx_player_attach(player, &choice, &error));
    return player;
}

void stage_close_cpu_player(FxPlayer *player) {
    FxStats stats;
    must(fx_player_stats(player, &stats, &error));
    fx_player_free(player);
    assert_int_equal(stats.counters[FX_COUNTER_NON_FINITE], 0);
}

void assert_refused(const char *folder, const char *source, const char *phrase) {
    FxArena arena = {0};
    FxFrontendResult result = {0};
    const FxFrontendOptions options = options_for(&arena, folder, source);
    assert_int_equal(fx_frontend_run(&arena, &options, &result), FX_BAD_INPUT);
    if (!strstr(result.diagnostics, phrase))
        fail_msg("\"%s\" does not say \"%s\"", result.diagnostics, phrase);
    fx_arena_free(&arena);
}

static double word_value(FxNotation notation, uint32_t word) {
    float real;
    memcpy(&real, &word, sizeof real);
    if (notation == FX_AS_FLOAT)
        return real;
    return notation == FX_AS_INT ? (double)(int32_t)word : (double)word;
}

static double scalar_value(FxNotation notation, FxScalar value) {
    return notation == FX_AS_FLOAT ? value.real : word_value(notation, value.word);
}

void stage_set(Stage *stage, const char *name, const double *values, uint32_t count) {
    must(fx_player_set_param(stage->player, name, values, count, &error));
    if (stage->rival)
        must(fx_player_set_param(stage->rival, name, values, count, &error));
}

void stage_reset(Stage *stage) {
    for (uint32_t i = 0; i < stage->plan->params.count; i++) {
        const FxParam *param = &stage->plan->params.items[i];
        double values[4];
        for (uint32_t part = 0; part < param->width; part++)
            values[part] =
                scalar_value(param->notation, stage->plan->values.items[param->registers[part]]);
        if (param->width && !param->is_const)
            stage_set(stage, param->name, values, param->width);
    }
}

uint64_t stage_counter(Stage *stage, const char *name) {
    for (uint32_t i = 0; i < stage->plan->counters.count; i++)
        if (strcmp(stage->plan->counters.items[i], name) == 0)
            return counter_at(stage, i);
    fail_msg("there is no counter '%s'", name);
    return 0;
}

static void read_column(Stage *stage, const FxField *field, double *cells, uint32_t rows) {
    uint32_t *words = FX_NEW(&stage->arena, uint32_t, rows + 1);
    must(fx_player_read(stage->player, field, words, &error));
    if (stage->rival) {
        uint32_t *others = FX_NEW(&stage->arena, uint32_t, rows + 1);
        must(fx_player_read(stage->rival, field, others, &error));
        if (memcmp(words, others, rows * sizeof *words) != 0)
            fail_msg("the devices differ in the column '%s'", field->name);
    }
    for (uint32_t row = 0; row < rows; row++)
        cells[row] = word_value(field->notation, words[row]);
}

Table stage_read(Stage *stage, const char *node, double time) {
    const FxOutput *output = fx_plan_output(stage->plan, fx_format(&stage->arena, "node.%s", node));
    if (!output) {
        fail_msg("there is no node '%s' to read", node);
        abort();
    }
    must(fx_player_run(stage->player, output, time, NULL, &error));
    if (stage->rival)
        must(fx_player_run(stage->rival, output, time, NULL, &error));
    uint32_t extent[3] = {1, 1, 1};
    if (output->is_array)
        fx_player_extent(stage->player, output, extent);
    Table table = {output, extent[0] * extent[1] * extent[2], output->fields.count, NULL};
    table.cells = FX_NEW(&stage->arena, double, (size_t)table.rows *table.columns + 1);
    for (uint32_t i = 0; i < table.columns; i++) {
        const FxField *field = &output->fields.items[i];
        if (output->is_array)
            read_column(stage, field, table.cells + (size_t)i * table.rows, table.rows);
        else
            table.cells[i] = scalar_value(field->notation, fx_player_value(stage->player, field));
    }
    return table;
}

double stage_number(Stage *stage, const char *node, double time) {
    return cell_at(stage_read(stage, node, time), 0, 0);
}

double cell_at(Table table, uint32_t row, uint32_t column) {
    assert_true(row < table.rows && column < table.columns);
    return table.cells[(size_t)column * table.rows + row];
}

static double named_cell(Table table, uint32_t row, const char *prefix, const char *suffix) {
    const size_t length = strlen(prefix);
    for (uint32_t i = 0; i < table.columns; i++) {
        const char *name = table.output->fields.items[i].name;
        if (strncmp(name, prefix, length) == 0 && strcmp(name + length, suffix) == 0)
            return cell_at(table, row, i);
    }
    fail_msg("%s has no column '%s%s'", table.output->name, prefix, suffix);
    return 0;
}

double cell(Table table, uint32_t row, const char *column) {
    return named_cell(table, row, column, "");
}

Vec cell_vec(Table table, uint32_t row, const char *prefix) {
    return (Vec){named_cell(table, row, prefix, "x"), named_cell(table, row, prefix, "y"),
                 named_cell(table, row, prefix, "z")};
}

static Frame saved_if_asked(FxArena *arena, Frame frame) {
    static unsigned saved;
    const char *folder = getenv("FX_TEST_FRAMES");
    if (!folder)
        return frame;
    FxText text = fx_text(arena);
    fx_text_print(&text, "P6 %u %u 255\n", frame.width, frame.height);
    for (size_t i = 0; i < (size_t)frame.width * frame.height; i++)
        fx_text_append(&text, &frame.pixels[i], 3);
    const char *path = fx_format(arena, "%s/%03u.ppm", folder, saved++);
    must(fx_file_write(path, (FxBytes){text.data, text.size}, &error));
    return frame;
}

Frame stage_render_frame(Stage *stage, uint32_t width, uint32_t height, uint32_t frame,
                         FxShutter shutter) {
    uint32_t *pixels = FX_NEW(&stage->arena, uint32_t, (size_t)width * height);
    FxFilm film;
    must(fx_player_set_size(stage->player, width, height, &error));
    must(fx_player_film(stage->player, &film, &error));
    film.shutter = shutter;
    must(fx_player_render_frame(stage->player, &film, frame, pixels, NULL, &error));
    return saved_if_asked(&stage->arena, (Frame){width, height, pixels});
}

Frame stage_render(Stage *stage, uint32_t width, uint32_t height, double time) {
    uint32_t *pixels = FX_NEW(&stage->arena, uint32_t, (size_t)width * height);
    must(fx_player_set_size(stage->player, width, height, &error));
    must(fx_player_render(stage->player, time, pixels, NULL, &error));
    return saved_if_asked(&stage->arena, (Frame){width, height, pixels});
}

int frame_byte(Frame frame, uint32_t x, uint32_t y, uint32_t channel) {
    assert_true(x < frame.width && y < frame.height);
    return (int)(frame.pixels[(size_t)y * frame.width + x] >> 8 * channel & 255);
}

double frame_light(Frame frame, uint32_t x, uint32_t y, uint32_t channel) {
    const double encoded = frame_byte(frame, x, y, channel) / 255.0;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

Vec mean_vec(Table table, const char *prefix) {
    Vec total = {0, 0, 0};
    for (uint32_t row = 0; row < table.rows; row++)
        total = vec_add(total, cell_vec(table, row, prefix));
    return vec_scale(total, 1.0 / table.rows);
}
