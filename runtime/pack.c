/* Opening a pack, and describing its plan in the public terms. */
#include "format/pack.h"

#include "base/mapping.h"
#include "runtime/player.h"

#include <stdlib.h>
#include <string.h>

/* Reads the file `name` unless `bytes` are given. */
static FxStatus open_pack(const FxBytes *bytes, const char *name, FxPack **pack, FxError *error) {
    *pack = NULL;
    FxPack *made = calloc(1, sizeof *made);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    FxBytes content;
    FxStatus status = bytes ? FX_OK : fx_file_map(&made->arena, name, &content, error);
    if (status == FX_OK)
        status = fx_pack_read(&made->arena, bytes ? *bytes : content, name, &made->plan, error);
    if (status == FX_OK)
        *pack = made;
    else
        fx_pack_close(made);
    return status;
}

FxStatus fx_pack_open(const char *path, FxPack **pack, FxError *error) {
    return open_pack(NULL, path, pack, error);
}

FxStatus fx_pack_open_memory(const void *data, size_t size, const char *name, FxPack **pack,
                             FxError *error) {
    return open_pack(&(FxBytes){data, size}, name ? name : "the data", pack, error);
}

void fx_pack_close(FxPack *pack) {
    if (pack)
        fx_arena_free(&pack->arena);
    free(pack);
}

bool fx_is_pack(const void *data, size_t size) {
    return fx_pack_recognise((FxBytes){data, size});
}

FxPackInfo fx_pack_info(const FxPack *pack) {
    const FxPlan *plan = &pack->plan;
    FxPackInfo info = {.param_count = plan->params.count,
                       .output_count = plan->outputs.count,
                       .asset_count = plan->assets.count,
                       .counter_count = plan->counters.count,
                       .system_count = plan->systems.count,
                       .kernel_count = plan->kernels.count};
    memcpy(info.hashes, plan->hashes, sizeof info.hashes);
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++)
        info.has_build[target] = fx_plan_has_build(plan, target);
    return info;
}

const char *fx_pack_release(const FxPack *pack) {
    return pack->plan.release;
}

FxSourceFile fx_pack_source(const FxPack *pack, uint32_t index) {
    return index < pack->plan.sources.count ? pack->plan.sources.items[index] : (FxSourceFile){0};
}

double fx_number_of(FxNotation notation, FxScalar value) {
    if (notation == FX_AS_FLOAT)
        return value.real;
    return notation == FX_AS_INT ? (double)(int32_t)value.word : (double)value.word;
}

FxParamInfo fx_pack_param(const FxPack *pack, uint32_t index) {
    if (index >= pack->plan.params.count)
        return (FxParamInfo){0};
    const FxParam *param = &pack->plan.params.items[index];
    FxParamInfo info = {.name = param->name,
                        .doc = param->doc,
                        .type = param->type,
                        .text = param->text,
                        .notation = param->notation,
                        .width = param->width,
                        .is_const = param->is_const,
                        .has_range = param->has_range,
                        .low = param->low,
                        .high = param->high};
    for (uint32_t i = 0; i < param->width; i++)
        info.values[i] =
            fx_number_of(param->notation, pack->plan.values.items[param->registers[i]]);
    return info;
}

const FxParam *fx_plan_param(const FxPlan *plan, const char *name) {
    for (uint32_t i = 0; i < plan->params.count; i++)
        if (strcmp(plan->params.items[i].name, name) == 0)
            return &plan->params.items[i];
    return NULL;
}

uint32_t fx_pack_find_param(const FxPack *pack, const char *name) {
    const FxParam *param = fx_plan_param(&pack->plan, name);
    return param ? (uint32_t)(param - pack->plan.params.items) : FX_NONE;
}

FxAssetInfo fx_pack_asset(const FxPack *pack, uint32_t index) {
    if (index >= pack->plan.assets.count)
        return (FxAssetInfo){0};
    const FxBytes bytes = pack->plan.assets.items[index];
    return (FxAssetInfo){pack->plan.asset_names.items[index], bytes.data, bytes.size};
}

const char *fx_pack_counter_name(const FxPack *pack, uint32_t index) {
    return index < pack->plan.counters.count ? pack->plan.counters.items[index] : NULL;
}

const char *fx_pack_system_name(const FxPack *pack, uint32_t index) {
    return index < pack->plan.systems.count ? pack->plan.systems.items[index].name : NULL;
}

const FxOutput *fx_pack_output(const FxPack *pack, uint32_t index) {
    return index < pack->plan.outputs.count ? &pack->plan.outputs.items[index] : NULL;
}

const FxOutput *fx_pack_find_output(const FxPack *pack, const char *name) {
    return fx_plan_output(&pack->plan, name);
}

FxOutputInfo fx_output_info(const FxPack *pack, const FxOutput *output) {
    const bool has_passes = pack->plan.routines.items[output->routine].passes.count != 0;
    return (FxOutputInfo){output->name, output->is_array, output->is_array || has_passes,
                          output->fields.count};
}

const FxField *fx_output_field(const FxOutput *output, uint32_t index) {
    return index < output->fields.count ? &output->fields.items[index] : NULL;
}

const FxField *fx_output_find_field(const FxOutput *output, const char *name) {
    return fx_plan_field(output, name);
}

const char *fx_field_name(const FxField *field) {
    return field->name;
}

FxNotation fx_field_notation(const FxField *field) {
    return field->notation;
}

FxPlaneInfo fx_pack_plane(const FxPack *pack, uint32_t index) {
    if (index >= pack->plan.picture.planes.count)
        return (FxPlaneInfo){0};
    const FxPicturePlane *plane = &pack->plan.picture.planes.items[index];
    return (FxPlaneInfo){plane->name, plane->is_aov, plane->fields.count, plane->fields.items};
}
