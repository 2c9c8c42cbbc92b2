#include "tests/seeking/desk.h"

#include "base/file.h"
#include "compiler/frontend/frontend.h"
#include "runtime/player_parts.h"
#include "runtime/vulkan/device.h"
#include "tests/common/machine.h"

#include <stdlib.h>

enum {
    PIXELS = 64 * 36
};

static const char *const names[PARAM_COUNT] = {"count",    "early", "late",  "turn",
                                               "interval", "tint",  "length"};

static FxError error;

static FxPlan *compile_with(FxArena *arena, const FxFrontendOptions *options, FxStage stage) {
    FxFrontendResult result = {0};
    if (fx_frontend_run(arena, options, &result) != FX_OK)
        fail_msg("%s", result.diagnostics);
    FxProgram *program = FX_NEW(arena, FxProgram, 1);
    assert_ok(fx_compile(result.graph, stage, 1U << fx_cpu_best_target(), program, &error));
    return &program->plan;
}

FxPlan *compile_text(FxArena *arena, const char *source, FxStage stage) {
    const FxFrontendOptions options = {.path = source_path(arena, "examples/test.fx"),
                                       .source = {source, strlen(source)}};
    return compile_with(arena, &options, stage);
}

static const FxPlan *compile(FxArena *arena, const double *values) {
    FxFrontendOptions options = {.path = source_path(arena, "tests/seeking/scene.fx")};
    assert_ok(fx_file_read(arena, options.path, &options.source, &error));
    for (Param i = 0; i < PARAM_COUNT; i++)
        FX_PUSH(arena, options.settings, fx_format(arena, "%s=%.17g", names[i], values[i]));
    return compile_with(arena, &options, FX_STAGE_NATIVE);
}

FxPlayer *attached_player(const FxPlan *plan, FxDeviceKind kind) {
    FxDeviceChoice choice = fx_device_choice(kind);
    choice.threads = 1;
    FxPlayer *player;
    assert_ok(fx_player_new(plan, &player, &error));
    assert_ok(fx_player_attach(player, &choice, &error));
    return player;
}

void desk_open(Desk *desk, FxDeviceKind kind) {
    *desk = (Desk){.written = {48, 18, 60, 6, 1, 0.5, 12}};
    setenv("GALLIVM_PERF", "nopt", 0);
    if (kind == FX_DEVICE_VULKAN && !count_vulkan_devices(&error))
        skip_without(error.message);
    memcpy(desk->values, desk->written, sizeof desk->values);
    desk->plan = compile(&desk->arena, desk->written);
    desk->player = attached_player(desk->plan, kind);
}

void desk_close(Desk *desk) {
    fx_player_free(desk->player);
    fx_arena_free(&desk->arena);
    desk->player = NULL;
}

FxEdit desk_save(Desk *desk, Param param, double value) {
    if (desk->written[param] != value)
        desk->written[param] = desk->values[param] = value;
    FxArena arena = {0};
    desk->plan = compile(&arena, desk->written);
    FxEdit edit;
    assert_ok(fx_player_replan(desk->player, desk->plan, &edit, &error));
    fx_arena_free(&desk->arena);
    desk->arena = arena;
    return edit;
}

void desk_set(Desk *desk, Param param, double value) {
    assert_ok(fx_player_set_param(desk->player, names[param], &value, 1, &error));
    desk->values[param] = value;
}

static uint64_t render(FxPlayer *player, uint32_t frame, uint32_t *pixels, FxHash *state) {
    const uint64_t before = player->stats.steps;
    assert_ok(fx_player_render(player, (double)frame / RATE, pixels, state, &error));
    return player->stats.steps - before;
}

uint64_t desk_show(Desk *desk, uint32_t frame) {
    static uint32_t pixels[2][PIXELS];
    FxHash states[2];
    FxPlayer *fresh = attached_player(desk->plan, FX_DEVICE_CPU);
    for (Param i = 0; i < PARAM_COUNT; i++)
        if (desk->values[i] != desk->written[i])
            assert_ok(fx_player_set_param(fresh, names[i], &desk->values[i], 1, &error));
    assert_int_equal(render(fresh, frame, pixels[0], &states[0]), frame + 1);
    fx_player_free(fresh);
    uint32_t lit = 0;
    for (uint32_t i = 0; i < PIXELS; i++)
        lit += (pixels[0][i] & 0xff) != 0;
    assert_true(frame < TRAIL_ROWS || lit > 10);

    const uint64_t steps = render(desk->player, frame, pixels[1], &states[1]);
    if (!fx_hash_equal(states[0], states[1]) || memcmp(pixels[0], pixels[1], sizeof *pixels) != 0)
        fail_msg("the %s of frame %u is not that of a run straight through",
                 fx_hash_equal(states[0], states[1]) ? "image" : "state", frame);
    return steps;
}

static VkResult lose_device(VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
                            VkFence fence) {
    (void)queue, (void)count, (void)infos, (void)fence;
    return VK_ERROR_DEVICE_LOST;
}

void desk_lose_device(Desk *desk) {
    fx_vulkan_context_of(desk->player->device)->vk.QueueSubmit = lose_device;
}

FxCacheStats desk_cache_stats(const Desk *desk) {
    return fx_player_cache_stats(desk->player);
}
