/* A program that embeds libfx. It plays aquarium.fx under a caption of its own, changes the scene
 * as it goes, and sends each frame in bands, as to a small display: here, as PPM on stdout.
 *
 *     cc host.c -o host $(pkg-config --cflags --libs fx)
 *     fxc aquarium.fx && ./host aquarium.pack | ffplay -f ppm_pipe -framerate 30 -
 */
#include <fx.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BAND_ROWS = 40
};

typedef struct {
    FxTree *tree;
    FxHandle caption;
} Show;

static FxError error;

static void check(FxStatus status) {
    if (status == FX_OK)
        return;
    fprintf(stderr, "host: %s\n", error.message);
    exit((int)status);
}

/* A display would start sending the band here, and wait for that in the next call. */
static FxStatus send_band(void *context, FxRectangle band, const FxImage *image, FxError *failure) {
    const unsigned char *pixel = image->color.pixels;
    for (size_t i = 0; i < (size_t)band.width * band.height; i++, pixel += 4)
        fwrite(pixel, 1, 3, context);
    if (!ferror(context))
        return FX_OK;
    snprintf(failure->message, sizeof failure->message, "cannot write the frame");
    return FX_MACHINE;
}

static void remove_caption(void *context, FxEnding ending) {
    const Show *show = context;
    if (ending == FX_ENDING_FINISHED)
        check(fx_tree_remove(show->tree, show->caption, &error));
}

/* Once the caption has slid in: the water turns, the school warms, and the caption fades. */
static void stir(void *context, FxEnding ending) {
    Show *show = context;
    if (ending != FX_ENDING_FINISHED)
        return;
    FxHandle school;
    check(fx_tree_find(show->tree, "school", &school, &error));
    const FxAnimation warm = {.to = {4, 0.55, 0.08}, .duration = 2};
    const FxAnimation faster = {.to = {70}, .duration = 1, .curve = FX_CURVE_EASE_IN_OUT};
    const FxAnimation fade = {
        .to = {0}, .duration = 0.5, .delay = 2, .done = remove_caption, .context = show};
    check(fx_tree_animate(show->tree, school, FX_PROPERTY_COLOR, &warm, &error));
    check(fx_tree_animate_param(show->tree, "current", &faster, &error));
    check(fx_tree_animate(show->tree, show->caption, FX_PROPERTY_OPACITY, &fade, &error));
}

/* Lengths are pixels of a frame 1080 high, whatever its real size. */
static void add_caption(Show *show) {
    const FxFlatItem panel = {.kind = FX_FLAT_RECT,
                              .width = 620,
                              .height = 130,
                              .radius = 28,
                              .color = fx_color(0x16325cd0)};
    const FxFlatItem words = {.kind = FX_FLAT_LABEL,
                              .x = 310,
                              .y = 65,
                              .anchor_x = 0.5F,
                              .anchor_y = 0.5F,
                              .color = fx_color(0xffffffff),
                              .text = "The tide is turning",
                              .size = 60};
    const double outside[] = {-640, 890, 0};
    const FxAnimation slide = {.to = {60, 890},
                               .duration = 0.6,
                               .curve = FX_CURVE_EASE_OUT,
                               .done = stir,
                               .context = show};
    check(fx_tree_add(show->tree, fx_tree_root(show->tree), NULL, &show->caption, &error));
    check(fx_tree_add(show->tree, show->caption, &panel, NULL, &error));
    check(fx_tree_add(show->tree, show->caption, &words, NULL, &error));
    check(fx_tree_set(show->tree, show->caption, FX_PROPERTY_POSITION, outside, &error));
    check(fx_tree_animate(show->tree, show->caption, FX_PROPERTY_POSITION, &slide, &error));
}

static void play(FxTree *tree, const FxFilm *film) {
    const size_t band_size = fx_pixel_size(FX_PIXELS_RGBA8) * film->width * BAND_ROWS;
    char *bands = malloc(2 * band_size);
    if (!bands)
        abort();
    const FxFragments fragments = {
        .rows = BAND_ROWS,
        .images = {{.color = {.pixels = bands}}, {.color = {.pixels = bands + band_size}}},
        .take = send_band,
        .context = stdout};
    FxRenderList *list;
    check(fx_render_list_new(tree, &list, &error));
    for (uint32_t frame = 0; frame < film->frames; frame++) {
        const double time = fx_frame_time(film, frame);
        check(fx_tree_sequence(tree, time, (FxMoment){.time = time}, list, &error));
        printf("P6\n%u %u\n255\n", film->width, film->height);
        check(fx_render_list_draw_fragments(list, NULL, &fragments, &error));
    }
    fx_render_list_free(list);
    free(bands);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: host aquarium.pack >frames.ppm\n", stderr);
        return FX_BAD_USAGE;
    }
    FxPack *pack;
    FxPlayer *player;
    FxFilm film;
    Show show;
    check(fx_pack_open(argv[1], &pack, &error));
    check(fx_player_open(pack, &player, &error));
    check(fx_player_attach(player, NULL, &error));
    check(fx_player_film(player, &film, &error));
    check(fx_tree_new(player, (FxTreeRoom){.nodes = 16, .animations = 8}, &show.tree, &error));
    add_caption(&show);
    play(show.tree, &film);
    fx_tree_free(show.tree);
    fx_player_free(player);
    fx_pack_close(pack);
    return fflush(stdout) == 0 ? FX_OK : FX_MACHINE;
}
