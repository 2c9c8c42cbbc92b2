#include "tools/fxplay/preview/frame_renderer.h"

#include "api/cache.h"
#include "tools/common/tool.h"
#include "tools/media/png.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_RECOVERIES = 3 /* for one picture */
};

bool fx_request_equal(const FxPictureRequest *a, const FxPictureRequest *b) {
    return a->frame == b->frame && !memcmp(&a->quality, &b->quality, sizeof a->quality) &&
           fx_aim_equal(a->aim, b->aim) && a->wants_guides == b->wants_guides &&
           a->wants_timings == b->wants_timings;
}

static FxStatus no_memory(FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "out of memory for the picture");
}

/* The window may not have heard yet that the film is shorter. */
static uint32_t frame_of(const FxFrameRenderer *frame_renderer, const FxPictureRequest *request) {
    return request->frame < frame_renderer->film.frames ? request->frame
                                                        : frame_renderer->film.frames - 1;
}

static FxFilm film_of(const FxFrameRenderer *frame_renderer, FxQuality quality) {
    FxFilm film = frame_renderer->film;
    film.width = quality.width;
    film.height = quality.height;
    film.shutter.samples = quality.samples;
    return film;
}

/* Without pixels, the presenter gets it. */
static FxStatus try_to_draw(FxFrameRenderer *frame_renderer, const FxPictureRequest *request,
                            uint32_t *pixels, FxError *error) {
    FxPlayer *player = frame_renderer->player;
    const FxFilm film = film_of(frame_renderer, request->quality);
    const FxAim *aim = &request->aim;
    FX_TRY(fx_player_set_size(player, film.width, film.height, error));
    fx_player_set_input(player, "view_azimuth", aim->azimuth);
    fx_player_set_input(player, "view_elevation", aim->elevation);
    fx_player_set_input(player, "view_zoom", exp(aim->zoom));
    fx_player_set_input(player, "view_from", aim->from);
    fx_player_set_input(player, "view_to", aim->to);
    fx_player_set_input(player, "view_flight", aim->progress);
    FX_TRY(fx_player_render_frame(player, &film, frame_of(frame_renderer, request), pixels, NULL,
                                  error));
    return pixels ? FX_OK : fx_presenter_keep(frame_renderer->presenter, player, error);
}

static FxStatus draw(FxFrameRenderer *frame_renderer, const FxPictureRequest *request,
                     uint32_t *pixels, FxError *error) {
    FxStatus status = try_to_draw(frame_renderer, request, pixels, error);
    for (int i = 0;
         i < MAX_RECOVERIES && status != FX_OK && fx_player_is_lost(frame_renderer->player); i++) {
        frame_renderer->recoveries++;
        status = fx_player_recover(frame_renderer->player, error);
        if (status == FX_OK)
            status = try_to_draw(frame_renderer, request, pixels, error);
    }
    return status;
}

static FxStatus find_viewpoints(FxFrameRenderer *frame_renderer, const FxFilm *film,
                                FxPicture *picture, FxError *error) {
    const FxOutput *output = fx_pack_find_output(frame_renderer->pack, "viewpoints");
    if (!output)
        return FX_OK;
    FX_TRY(fx_player_run_sample(frame_renderer->player, output, film,
                                frame_of(frame_renderer, &picture->request), 0, NULL, error));
    const uint32_t count = fx_output_info(frame_renderer->pack, output).field_count;
    for (uint32_t i = 0; i < count && i < FX_MAX_VIEWPOINTS; i++)
        picture->has_viewpoint[i] =
            fx_player_number(frame_renderer->player, fx_output_field(output, i)) != 0;
    return FX_OK;
}

FxStatus fx_frame_renderer_render(FxFrameRenderer *frame_renderer, FxPicture *picture,
                                  FxError *error) {
    const FxPictureRequest *request = &picture->request;
    const FxFilm film = film_of(frame_renderer, request->quality);
    const size_t count = frame_renderer->presenter ? 0 : (size_t)film.width * film.height;
    if (count > picture->capacity) {
        free(picture->pixels);
        picture->pixels = malloc(count * sizeof *picture->pixels);
        picture->capacity = picture->pixels ? count : 0;
        if (!picture->pixels)
            return no_memory(error);
    }
    FX_TRY(draw(frame_renderer, request, picture->pixels, error));
    picture->guides.count = 0;
    if (request->wants_guides)
        FX_TRY(fx_guides_trace(frame_renderer->pack, frame_renderer->player, &film,
                               frame_of(frame_renderer, request), &picture->guides, error));
    return find_viewpoints(frame_renderer, &film, picture, error);
}

static void choose_name(const char *scene, uint32_t frame, char name[256]) {
    const char *dot = strrchr(scene, '.');
    const int length = (int)fmin(dot ? (double)(dot - scene) : (double)strlen(scene), 200);
    snprintf(name, 256, "%.*s-%04u.png", length, scene, frame);
    struct stat taken;
    for (uint32_t nth = 2; lstat(name, &taken) == 0; nth++)
        snprintf(name, 256, "%.*s-%04u-%u.png", length, scene, frame, nth);
}

static FxStatus write_png(const char *name, const FxFilm *film, const uint32_t *pixels,
                          FxError *error) {
    FxNewFile file;
    FX_TRY(fx_tool_begin(&file, name, error));
    FxPngWriter writer;
    const FxStillHeader header = {film->width, film->height, .samples = FX_SAMPLES_8};
    FxStatus status = fx_png_begin(&writer, &file, &header, error);
    if (status == FX_OK)
        status = fx_png_rows(&writer, pixels, film->height, error);
    if (status == FX_OK)
        status = fx_png_finish(&writer, error);
    fx_png_close(&writer);
    if (status == FX_OK)
        status = fx_tool_commit(&file, error);
    fx_tool_abandon(&file);
    return status;
}

FxStatus fx_frame_renderer_save(FxFrameRenderer *frame_renderer, FxPictureRequest request,
                                const char *scene, char name[256], FxError *error) {
    const FxFilm *film = &frame_renderer->film;
    request.quality = (FxQuality){film->width, film->height, film->shutter.samples};
    uint32_t *pixels = calloc((size_t)film->width * film->height, sizeof *pixels);
    if (!pixels)
        return no_memory(error);
    FxStatus status = draw(frame_renderer, &request, pixels, error);
    choose_name(scene, frame_of(frame_renderer, &request), name);
    if (status == FX_OK)
        status = write_png(name, film, pixels, error);
    free(pixels);
    return status;
}
