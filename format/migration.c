#include "format/migration.h"

#include "format/manifest.h"

#include <string.h>

#define SET(input, value) "{\"input\":\"" #input "\",\"value\":" #value "}"
#define PLANE(name, fields, settings, rest) \
    "{\"name\":\"" #name "\",\"fields\":[" fields "],\"settings\":[" settings "]" rest "}"
#define AOV(name, fields) PLANE(name, fields, SET(passes, 1), ",\"own_run\":1,\"is_aov\":true")

#define LIGHT "\"light.x\",\"light.y\",\"light.z\",\"light.w\""
#define BYTES "\"straight.x\""
#define HALVES "\"straight.x\",\"straight.y\""
#define PRECISE SET(precise, 1)
#define ALPHA PRECISE "," SET(transparent, 1)
#define SRGB_ALPHA ALPHA "," SET(blends_levels, 1)

/* What every scene of version 1 would have declared. */
// clang-format off
static const char first_picture[] =
    "{\"picture\":{\"planes\":["
    PLANE(rgba8, "\"word\"", "", "") ","
    PLANE(rgba8_alpha, BYTES, ALPHA "," SET(levels, 255), "") ","
    PLANE(rgba8_srgb_alpha, BYTES, SRGB_ALPHA "," SET(levels, 255), "") ","
    PLANE(rgba16, HALVES, PRECISE "," SET(levels, 65535), "") ","
    PLANE(rgba16_alpha, HALVES, ALPHA "," SET(levels, 65535), "") ","
    PLANE(rgba16_srgb_alpha, HALVES, SRGB_ALPHA "," SET(levels, 65535), "") ","
    PLANE(float, LIGHT, PRECISE, "") ","
    PLANE(float_alpha, LIGHT, ALPHA, "") ","
    AOV(depth, "\"passes.depth\"") ","
    AOV(normal, "\"passes.normal.x\",\"passes.normal.y\",\"passes.normal.z\"") ","
    AOV(id, "\"passes.layer\",\"passes.item\"") "],"
    "\"margin\":{\"output\":\"margin\",\"fields\":[\"pixels.x\",\"pixels.y\"]},"
    "\"prepasses\":[{\"name\":\"bloom\",\"is_needed\":\"blooms\"}]}}";
// clang-format on

static FxStatus declare_picture(FxArena *arena, FxPlan *plan, FxError *error) {
    static const char renamed[][2][16] = {
        {"probing", "own_run"}, {"survey_from", "prepass_from"}, {"survey_to", "prepass_to"}};
    for (uint32_t i = 0; i < plan->inputs.count; i++)
        for (size_t k = 0; k < FX_COUNT_OF(renamed); k++)
            if (strcmp(plan->inputs.items[i].name, renamed[k][0]) == 0)
                plan->inputs.items[i].name = renamed[k][1];
    const FxBytes sections[FX_SECTION_COUNT] = {
        [FX_SECTION_MANIFEST] = {first_picture, sizeof first_picture - 1}};
    FxPlan declared;
    FX_TRY(fx_manifest_read(arena, sections, &declared, error));
    plan->picture = declared.picture;
    return FX_OK;
}

/* An asset is named "FILE:PART". Those that come from no file name one that is not there. */
static FxStatus list_sources(FxArena *arena, FxPlan *plan, FxError *error) {
    FxSourceFiles *sources = &plan->sources;
    *sources = (FxSourceFiles){
        .items = fx_arena_try(arena, plan->asset_names.count, sizeof(FxSourceFile))};
    for (uint32_t i = 0; i < plan->asset_names.count; i++) {
        const char *asset = plan->asset_names.items[i];
        const char *colon = strrchr(asset, ':');
        const size_t length = colon ? (size_t)(colon - asset) : 0;
        char *name = fx_arena_try(arena, length + 1, 1);
        if (!sources->items || !name)
            return FX_FAIL(error, FX_MACHINE, "out of memory");
        memcpy(name, asset, length);
        if (!sources->count || strcmp(name, sources->items[sources->count - 1].name) != 0)
            sources->items[sources->count++].name = name;
    }
    return FX_OK;
}

FxStatus fx_migrate(FxArena *arena, uint32_t version, FxPlan *plan, FxError *error) {
    if (version > 1)
        return FX_OK;
    FX_TRY(list_sources(arena, plan, error));
    return fx_plan_output(plan, "image") ? declare_picture(arena, plan, error) : FX_OK;
}
