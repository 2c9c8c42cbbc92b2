/* --info: a pack as JSON. It opens no device, so none of the pack's native code is loaded. */
#include "base/hash.h"
#include "tools/common/print.h"
#include "tools/fxplay/jobs.h"

#include <stdio.h>

static void add_pair(FxJson *json, const char *key, double first, double second) {
    fx_json_open_row(json, key, '[');
    fx_json_number(json, NULL, first);
    fx_json_number(json, NULL, second);
    fx_json_close(json, ']');
}

static void add_value(FxJson *json, const FxPlayer *player, const FxParamInfo *param) {
    double values[4];
    const uint32_t width = fx_player_param(player, param->name, values);
    const char *key = width > 1 ? NULL : "value";
    if (width == 0)
        fx_json_string(json, key, param->text);
    if (width > 1)
        fx_json_open(json, "value", '[');
    for (uint32_t i = 0; i < width; i++) {
        if (param->notation == FX_AS_BOOL)
            fx_json_bool(json, key, values[i] != 0);
        else
            fx_json_number(json, key, values[i]);
    }
    if (width > 1)
        fx_json_close(json, ']');
}

static void add_params(FxJson *json, const FxSession *session) {
    fx_json_open(json, "params", '{');
    for (uint32_t i = 0; i < session->info.param_count; i++) {
        const FxParamInfo param = fx_pack_param(session->pack, i);
        fx_json_open(json, param.name, '{');
        fx_json_string(json, "type", param.type);
        add_value(json, session->player, &param);
        if (param.has_range)
            add_pair(json, "range", param.low, param.high);
        fx_json_bool(json, "const", param.is_const);
        if (param.doc && param.doc[0])
            fx_json_string(json, "doc", param.doc);
        fx_json_close(json, '}');
    }
    fx_json_close(json, '}');
}

static void add_contents(FxJson *json, const FxSession *session) {
    const char *release = fx_pack_release(session->pack);
    fx_json_string(json, "release", release ? release : "0.1.0");
    fx_json_number(json, "kernels", session->info.kernel_count);
    fx_json_open_row(json, "builds", '[');
    for (int target = 0; target < FX_TARGET_COUNT; target++)
        if (session->info.has_build[target])
            fx_json_string(json, NULL, fx_target_name((FxTarget)target));
    fx_json_close(json, ']');
    fx_json_open_row(json, "passes", '[');
    FxPlaneInfo plane;
    for (uint32_t i = 0; (plane = fx_pack_plane(session->pack, i)).name; i++)
        if (plane.is_aov)
            fx_json_string(json, NULL, plane.name);
    fx_json_close(json, ']');
    fx_json_open(json, "assets", '[');
    for (uint32_t i = 0; i < session->info.asset_count; i++) {
        const FxAssetInfo asset = fx_pack_asset(session->pack, i);
        fx_json_open(json, NULL, '{');
        fx_json_string(json, "name", asset.name);
        fx_json_number(json, "bytes", (double)asset.size);
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
}

FxStatus fx_job_info(FxSession *session, FxError *error) {
    uint64_t memory;
    FX_TRY(fx_player_memory(session->player, &memory, error));
    const FxFilm *film = &session->film;
    FxJson json = fx_json_begin(session->arena);
    fx_json_number(&json, "frames", film->frames);
    fx_json_number(&json, "fps", (double)film->fps.numerator / film->fps.denominator);
    add_pair(&json, "fps_ratio", film->fps.numerator, film->fps.denominator);
    add_pair(&json, "size", film->width, film->height);
    fx_json_number(&json, "duration", film->duration);
    fx_json_open(&json, "hashes", '{');
    for (FxHashClass i = 0; i < FX_HASH_CLASS_COUNT; i++)
        fx_json_string(&json, fx_hash_class_name(i), fx_hash_text(session->info.hashes[i]).text);
    fx_json_close(&json, '}');
    add_params(&json, session);
    fx_json_number(&json, "memory_bytes", (double)memory);
    add_contents(&json, session);
    fputs(fx_json_end(&json).data, stdout);
    return FX_OK;
}
