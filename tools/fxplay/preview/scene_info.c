#include "tools/fxplay/preview/scene_info.h"

#include "base/error.h"

#include <math.h>

static uint32_t field_count(const FxPack *pack, const FxOutput *output, uint32_t most) {
    const uint32_t count = output ? fx_output_info(pack, output).field_count : 0;
    return count < most ? count : most;
}

/* Gives none for an output that the pack lacks. */
static FxStatus read_numbers(const FxPack *pack, FxPlayer *player, const char *name,
                             double *numbers, uint32_t *count, FxError *error) {
    const FxOutput *output = fx_pack_find_output(pack, name);
    *count = field_count(pack, output, *count);
    if (output)
        FX_TRY(fx_player_run(player, output, 0, NULL, error));
    for (uint32_t i = 0; i < *count; i++)
        numbers[i] = fx_player_number(player, fx_output_field(output, i));
    return FX_OK;
}

static void read_sliders(const FxPack *pack, const FxPlayer *player, FxSceneInfo *scene_info) {
    const uint32_t count = fx_pack_info(pack).param_count;
    scene_info->slider_count = 0;
    for (uint32_t i = 0; i < count && scene_info->slider_count < FX_MAX_SLIDERS; i++) {
        const FxParamInfo param = fx_pack_param(pack, i);
        double values[4] = {0};
        if (!param.is_const && fx_player_param(player, param.name, values))
            scene_info->sliders[scene_info->slider_count++] = fx_slider(param, values);
    }
}

FxStatus fx_scene_info_read(const FxPack *pack, FxPlayer *player, FxSceneInfo *scene_info,
                            FxError *error) {
    const FxOutput *viewpoints = fx_pack_find_output(pack, "viewpoints");
    scene_info->viewpoint_count = field_count(pack, viewpoints, FX_MAX_VIEWPOINTS);
    for (uint32_t i = 0; i < scene_info->viewpoint_count; i++)
        scene_info->viewpoints[i] = fx_field_name(fx_output_field(viewpoints, i));
    read_sliders(pack, player, scene_info);
    scene_info->sound = (FxSound){0};

    FxFilm film;
    FX_TRY(fx_player_film(player, &film, error));
    if (!film.frames)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "the scene has no frames: it needs a shot with a duration");
    double size[2] = {film.width, film.height};
    uint32_t count = 2;
    FX_TRY(read_numbers(pack, player, "size", size, &count, error));
    film.width = (uint32_t)fmin(fmax(size[0], 1), INT32_MAX);
    film.height = (uint32_t)fmin(fmax(size[1], 1), INT32_MAX);
    scene_info->film = film;
    count = FX_MAX_SHOTS + 1;
    FX_TRY(read_numbers(pack, player, "shot_starts", scene_info->shot_starts, &count, error));
    scene_info->shot_count = count ? count - 1 : 0;
    return fx_player_sound(player, &scene_info->sound, error);
}

void fx_scene_info_override(FxSceneInfo *scene_info, uint32_t width, uint32_t height,
                            FxShutter shutter) {
    scene_info->film.width = width ? width : scene_info->film.width;
    scene_info->film.height = width ? height : scene_info->film.height;
    scene_info->film.shutter = shutter;
}
