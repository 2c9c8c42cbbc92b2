#include "tests/api/show.h"

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) show_check(call, &show->error)

void show_check(FxStatus status, const FxError *error) {
    if (status == FX_OK)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit((int)status);
}

/* FNV-1a. */
static void digest(Show *show, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        show->digest = (show->digest ^ ((const uint8_t *)data)[i]) * 0x100000001b3U;
}

static FxStatus take_band(void *context, FxRectangle band, const FxImage *image, FxError *error) {
    (void)error;
    digest(context, image->color.pixels, sizeof(uint16_t) * band.width * band.height);
    return FX_OK;
}

static void sway(void *context, FxEnding ending) {
    Show *show = context;
    const double side = show->frame % 2 ? 1 : -1;
    const FxAnimation gust = {{90 * side}, .duration = 0.23, .done = sway, .context = show};
    const FxAnimation drift = {{20 * side, 10}, .duration = 0.3};
    FxHandle dots;
    if (ending != FX_ENDING_FINISHED)
        return;
    CHECK(fx_tree_animate_param(show->tree, "wind", &gust, &show->error));
    CHECK(fx_tree_find(show->tree, "dots", &dots, &show->error));
    CHECK(fx_tree_animate(show->tree, dots, FX_PROPERTY_POSITION, &drift, &show->error));
}

void show_open(Show *show, const FxPack *pack, bool confine) {
    *show = (Show){.digest = 0xcbf29ce484222325U};
    FxDeviceChoice choice = fx_device_choice(FX_DEVICE_CPU);
    choice.threads = 2;
    choice.confine = confine;
    CHECK(fx_player_open(pack, &show->player, &show->error));
    CHECK(fx_player_attach(show->player, &choice, &show->error));
    CHECK(fx_tree_new(show->player, (FxTreeRoom){8, 8}, &show->tree, &show->error));
    CHECK(fx_render_list_new(show->tree, &show->list, &show->error));
    CHECK(fx_bitmap_new((uint32_t[]){0xff0000ff, 0x8000ff00}, 2, 1, &show->bitmap, &show->error));
    sway(show, FX_ENDING_FINISHED);
}

static void replace_nodes(Show *show) {
    char text[32];
    snprintf(text, sizeof text, "frame %u", show->frame);
    const float x = (float)(show->frame % 10 * 50);
    const FxFlatItem items[] = {
        {FX_FLAT_RECT, x, 100, 900, 500, .color = {0, 0.2F, 0.4F, 0.5F}},
        {FX_FLAT_LABEL, 20, 20, .color = {1, 1, 1, 1}, .text = text, .size = 200},
        {FX_FLAT_PICTURE, 20, 300, 400, 150, .color = {1, 1, 1, 1}, .bitmap = show->bitmap},
    };
    if (show->frame)
        CHECK(fx_tree_remove(show->tree, show->newest, &show->error));
    CHECK(fx_tree_add(show->tree, fx_tree_root(show->tree), items, &show->newest, &show->error));
    CHECK(fx_tree_add(show->tree, show->newest, &items[1], NULL, &show->error));
    CHECK(fx_tree_add(show->tree, show->newest, &items[2], NULL, &show->error));
    CHECK(fx_tree_animate(show->tree, show->newest, FX_PROPERTY_OPACITY,
                          &(FxAnimation){{1}, .duration = 1}, &show->error));
}

void show_play(Show *show, uint32_t frames) {
    const FxImage whole = {.color = {.pixels = show->pixels}};
    const FxFragments fragments = {SHOW_BAND_ROWS,
                                   {{FX_PIXELS_RGB565, .color = {.pixels = show->bands[0]}},
                                    {FX_PIXELS_RGB565, .color = {.pixels = show->bands[1]}}},
                                   take_band,
                                   show};
    for (const uint32_t end = show->frame + frames; show->frame < end; show->frame++) {
        const double time = show->frame / 30.0;
        FxParticle particles[3];
        uint32_t count;
        replace_nodes(show);
        CHECK(
            fx_tree_sequence(show->tree, time, (FxMoment){.time = time}, show->list, &show->error));
        if (show->is_in_bands) {
            CHECK(fx_render_list_draw_fragments(show->list, NULL, &fragments, &show->error));
        } else {
            CHECK(fx_render_list_draw(show->list, NULL, &whole, &show->error));
            digest(show, show->pixels, sizeof show->pixels);
        }
        CHECK(fx_player_particles(show->player, "swarm", time, particles, 3, &count, &show->error));
        digest(show, particles, count * sizeof *particles);
    }
}

void show_close(Show *show) {
    fx_render_list_free(show->list);
    fx_tree_free(show->tree);
    fx_bitmap_free(show->bitmap);
    fx_player_free(show->player);
}
