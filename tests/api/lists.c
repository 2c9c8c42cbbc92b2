/* What render lists draw, on both devices: the pack's layers as a host has changed them, the nodes
 * that it has added, and any part of that in any format. */
#include "api/list.h"
#include "api/particles.h"
#include "tests/stdlib/stage.h"

#include <math.h>
#include <string.h>

/* A unit of layers.fx is 0.27 pixels, and a pixel is 20 screen pixels. */
enum {
    WIDTH = 96,
    HEIGHT = 54,
    DOTS_X = 26,
    BLOCK_X = 69,
    MIDDLE = 27,
};

typedef struct {
    uint32_t words[HEIGHT][WIDTH];
} Picture;

static FxTree *tree;
static FxRenderList *list;
static FxError error;

#define MUST(call)                         \
    do {                                   \
        if ((call) != FX_OK)               \
            fail_msg("%s", error.message); \
    } while (0)

static int plant(void **state) {
    const Stage *stage = *state;
    reset_shared_stage(state);
    MUST(fx_player_set_size(stage->player, WIDTH, HEIGHT, &error));
    MUST(fx_tree_new(stage->player, (FxTreeRoom){8, 8}, &tree, &error));
    MUST(fx_render_list_new(tree, &list, &error));
    return 0;
}

static int fell(void **state) {
    (void)state;
    fx_render_list_free(list);
    fx_tree_free(tree);
    return 0;
}

static FxHandle find(const char *name) {
    FxHandle node;
    MUST(fx_tree_find(tree, name, &node, &error));
    return node;
}

static void set(FxHandle node, FxProperty property, double x, double y, double z) {
    MUST(fx_tree_set(tree, node, property, (double[]){x, y, z}, &error));
}

static Picture drawn(FxRenderList *from) {
    Picture picture;
    MUST(fx_render_list_draw(from, NULL, &(FxImage){.color = {.pixels = picture.words}}, &error));
    return picture;
}

static Picture sequenced(void) {
    MUST(fx_tree_sequence(tree, 0, (FxMoment){0}, list, &error));
    return drawn(list);
}

static Frame frame_of(const Picture *picture) {
    return (Frame){WIDTH, HEIGHT, &picture->words[0][0]};
}

static void check_light(const Picture *picture, uint32_t x, uint32_t y, Vec light) {
    const double parts[] = {light.x, light.y, light.z};
    for (uint32_t i = 0; i < 3; i++)
        assert_near(frame_byte(frame_of(picture), x, y, i), srgb_level(parts[i]), 1);
}

static void names_alone_change_no_bit(void **state) {
    Stage *plain = stage_open_file("tests/api/layers.fx", (const char *[]){"named=false", NULL});
    const Frame expected = stage_render(plain, WIDTH, HEIGHT, 0);
    const Picture picture = sequenced();
    check_light(&picture, DOTS_X, MIDDLE, (Vec){0.8, 0.6, 0.4});
    check_light(&picture, BLOCK_X, MIDDLE, (Vec){0.5, 0.5, 0.5});
    assert_memory_equal(&picture, expected.pixels, sizeof picture);
    /* Nor does a list leave anything behind in its player. */
    set(find("holder"), FX_PROPERTY_COLOR, 0, 1, 0);
    sequenced();
    assert_memory_equal(stage_render(*state, WIDTH, HEIGHT, 0).pixels, &picture, sizeof picture);
    stage_close(plain);
    assert_refused(".", "a = group(group([], name: \"x\"), name: \"x\")\n" EMPTY_MAIN,
                   "named \"x\" too");
}

static void layers_move_and_take_tints(void **state) {
    (void)state;
    MUST(fx_tree_show(tree, find("dots"), false, &error));
    const Picture before = sequenced();
    check_light(&before, DOTS_X, MIDDLE, (Vec){0, 0, 0});
    set(find("holder"), FX_PROPERTY_POSITION, -100, 10, 0);
    set(find("block"), FX_PROPERTY_POSITION, 0, 30, 0);
    set(find("holder"), FX_PROPERTY_COLOR, 1, 0.5, 2);
    set(find("block"), FX_PROPERTY_COLOR, 1, 0.5, 0.25);
    const Picture after = sequenced();
    const Vec from = frame_centroid(frame_of(&before), 0, 0);
    const Vec to = frame_centroid(frame_of(&after), 0, 0);
    assert_near(to.x - from.x, -100 * 0.27, 0.15);
    assert_near(to.y - from.y, 40 * 0.27, 0.15);
    check_light(&after, BLOCK_X - 27, MIDDLE - 11, (Vec){0.5, 0.125, 0.25});
}

static void layers_fade_and_go(void **state) {
    (void)state;
    MUST(fx_tree_show(tree, find("dots"), false, &error));
    Picture picture = sequenced();
    const double whole = frame_total(frame_of(&picture), 0);
    set(find("holder"), FX_PROPERTY_OPACITY, 0.6, 0, 0);
    set(find("block"), FX_PROPERTY_OPACITY, 0.5, 0, 0);
    picture = sequenced();
    assert_near(frame_total(frame_of(&picture), 0) / whole, 0.3, 0.01);
    MUST(fx_tree_show(tree, find("dots"), true, &error));
    set(find("dots"), FX_PROPERTY_OPACITY, 0.1, 0, 0);
    MUST(fx_tree_remove(tree, find("holder"), &error));
    picture = sequenced();
    const double covered = 1 - pow(0.9, 3); /* by three particles in one place */
    check_light(&picture, DOTS_X, MIDDLE, vec_scale((Vec){0.8, 0.6, 0.4}, covered));
    assert_near(frame_centroid(frame_of(&picture), 0, WIDTH / 2).z, 0, 0);
    assert_int_equal(fx_tree_find(tree, "block", &(FxHandle){0}, &error), FX_BAD_USAGE);
}

static void flat_layers_move_in_screen_pixels(void **state) {
    (void)state;
    Picture picture = sequenced();
    check_light(&picture, 9, 4, (Vec){0, 0, 0.8});
    set(find("badge"), FX_PROPERTY_POSITION, 800, 40, 0);
    set(find("badge"), FX_PROPERTY_COLOR, 1, 1, 0.5);
    set(find("badge"), FX_PROPERTY_OPACITY, 0.25, 0, 0);
    picture = sequenced();
    check_light(&picture, 9, 4, (Vec){0, 0, 0});
    check_light(&picture, 49, 6, (Vec){0, 0, 0.1});
    check_light(&picture, 50, 6, (Vec){0, 0, 0});
    check_light(&picture, 49, 7, (Vec){0, 0, 0});
}

/* A panel from pixel (60, 20) to (80, 40), over part of the block, and a label. */
static FxHandle add_panel(void) {
    const FxFlatItem rect = {FX_FLAT_RECT, 200, 100, 400, 400, .color = {1, 0, 0.5F, 1}};
    const FxFlatItem label = {FX_FLAT_LABEL,         -900,         -280,
                              .color = {1, 1, 1, 1}, .text = "Hi", .size = 300};
    FxHandle group;
    FxHandle text;
    MUST(fx_tree_add(tree, fx_tree_root(tree), NULL, &group, &error));
    MUST(fx_tree_add(tree, group, &rect, NULL, &error));
    MUST(fx_tree_add(tree, group, &label, &text, &error));
    set(group, FX_PROPERTY_POSITION, 1000, 300, 0);
    set(group, FX_PROPERTY_OPACITY, 0.5, 0, 0);
    return text;
}

static void added_nodes_lie_over_the_picture(void **state) {
    (void)state;
    FxBitmap *bitmap;
    MUST(fx_bitmap_new((uint32_t[]){0xff00ff00}, 1, 1, &bitmap, &error));
    add_panel();
    const FxFlatItem shown = {FX_FLAT_PICTURE, 1500, 700, 200, 200, .color = {1, 0.25F, 1, 1},
                              .bitmap = bitmap};
    MUST(fx_tree_add(tree, fx_tree_root(tree), &shown, NULL, &error));
    const Picture picture = sequenced();
    check_light(&picture, BLOCK_X, MIDDLE, (Vec){0.75, 0.25, 0.5});
    check_light(&picture, 60, 39, (Vec){0.5, 0, 0.25});
    check_light(&picture, 59, 39, (Vec){0, 0, 0});
    check_light(&picture, 60, 40, (Vec){0, 0, 0});
    check_light(&picture, 77, 38, (Vec){0, 0.25, 0});
    fx_bitmap_free(bitmap);
}

static void a_list_is_a_snapshot(void **state) {
    Stage *stage = *state;
    const FxHandle text = add_panel();
    const Picture first = sequenced();
    FxRenderList *later;
    MUST(fx_render_list_new(tree, &later, &error));
    MUST(fx_tree_replace(tree, text, &(FxFlatItem){FX_FLAT_LABEL, .text = "Bye", .size = 300},
                         &error));
    MUST(fx_tree_sequence(tree, 0, (FxMoment){0}, later, &error));
    const Picture reworded = drawn(later);
    assert_memory_not_equal(&reworded, &first, sizeof first);
    SET(stage, "backdrop", 0, 0, 0.5, 1);
    set(find("dots"), FX_PROPERTY_POSITION, 0, 50, 0);
    MUST(fx_tree_remove(tree, find("holder"), &error));
    MUST(fx_tree_remove(tree, text, &error));
    for (int iteration = 0; iteration < 2; iteration++) {
        MUST(fx_tree_sequence(tree, 0, (FxMoment){0}, later, &error));
        const Picture changed = drawn(later);
        const Picture again = drawn(list);
        check_light(&changed, 0, HEIGHT - 1, (Vec){0, 0, 0.5});
        assert_memory_equal(&again, &first, sizeof first);
    }
    fx_render_list_free(later);
}

typedef struct {
    uint8_t bytes[HEIGHT][WIDTH * 16];
    const void *last;
} Gathered;

static FxStatus gather(void *context, FxRectangle band, const FxImage *image, FxError *unused) {
    Gathered *gathered = context;
    const size_t size = fx_pixel_size(image->format);
    (void)unused;
    assert_ptr_not_equal(image->color.pixels, gathered->last);
    gathered->last = image->color.pixels;
    for (size_t row = 0; row < band.height; row++)
        memcpy(&gathered->bytes[band.y + row][band.x * size],
               (const uint8_t *)image->color.pixels + row * image->color.stride, band.width * size);
    return FX_OK;
}

/* As sRGB from 0 to 255. */
static double level_in(FxPixelFormat format, const uint8_t *pixel, uint32_t channel) {
    uint16_t halves[4];
    float reals[4];
    if (format == FX_PIXELS_RGBA8)
        return pixel[channel];
    memcpy(format == FX_PIXELS_FLOAT ? (void *)reals : halves, pixel, fx_pixel_size(format));
    if (format == FX_PIXELS_RGB565)
        return channel == 1 ? (halves[0] >> 5 & 63) * 255 / 63.0
                            : (halves[0] >> (channel ? 0 : 11) & 31) * 255 / 31.0;
    return format == FX_PIXELS_FLOAT ? srgb_level(reals[channel]) : halves[channel] / 257.0;
}

static void check_format(const Gathered *whole, FxPixelFormat format, const Picture *expected) {
    const size_t size = fx_pixel_size(format);
    /* A step of RGB565, which is dithered; and in the finer ones, half a step of a faint edge's
     * 8-bit alpha. */
    const double tolerance = format == FX_PIXELS_RGBA8 ? 0 : format == FX_PIXELS_RGB565 ? 8.3 : 7;
    for (uint32_t at = 0; at < WIDTH * HEIGHT * 3; at++) {
        const uint32_t x = at / 3 % WIDTH;
        const uint32_t y = at / 3 / WIDTH;
        assert_near(level_in(format, &whole->bytes[y][x * size], at % 3),
                    frame_byte(frame_of(expected), x, y, at % 3), tolerance);
    }
}

/* The bands' rows are not aligned. */
static void any_part_in_any_format_is_the_same_picture(void **state) {
    static Gathered whole;
    static Gathered parts;
    static uint8_t bands[2][7][WIDTH * 16 + 1];
    (void)state;
    add_panel();
    set(find("block"), FX_PROPERTY_OPACITY, 0.4, 0, 0);
    const Picture expected = sequenced();
    for (FxPixelFormat format = FX_PIXELS_RGBA8; format <= FX_PIXELS_FLOAT; format++) {
        const size_t size = fx_pixel_size(format);
        whole = parts = (Gathered){0};
        const FxImage image = {format, .color = {whole.bytes, sizeof whole.bytes[0]}};
        MUST(fx_render_list_draw(list, NULL, &image, &error));
        check_format(&whole, format, &expected);
        FxFragments fragments = {7, .take = gather, .context = &parts};
        for (int i = 0; i < 2; i++)
            fragments.images[i] = (FxImage){format, .color = {bands[i], sizeof bands[i][0]}};
        MUST(fx_render_list_draw_fragments(list, &(FxViewport){.area = {0, 0, 65, HEIGHT}},
                                           &fragments, &error));
        const FxImage rest = {format, .color = {&parts.bytes[0][65 * size], sizeof parts.bytes[0]}};
        MUST(fx_render_list_draw(list, &(FxViewport){.area = {65, 0, 31, HEIGHT}}, &rest, &error));
        assert_memory_equal(parts.bytes, whole.bytes, sizeof whole.bytes);
    }
}

static void a_viewport_may_have_another_size(void **state) {
    (void)state;
    add_panel();
    const Picture before = sequenced();
    Picture corner;
    const FxViewport twice = {2 * WIDTH, 2 * HEIGHT, {WIDTH, HEIGHT, WIDTH, HEIGHT}};
    MUST(fx_render_list_draw(list, &twice, &(FxImage){.color = {.pixels = corner.words}}, &error));
    check_light(&corner, 120 - WIDTH, 79 - HEIGHT, (Vec){0.5, 0, 0.25});
    check_light(&corner, 119 - WIDTH, 79 - HEIGHT, (Vec){0, 0, 0});
    check_light(&corner, 2 * BLOCK_X - WIDTH, 0, (Vec){0.75, 0.25, 0.5});
    const FxViewport wrong[] = {
        {WIDTH, HEIGHT, {1, 0, WIDTH, 1}}, {.area = {10, 10, 0, 5}}, {.height = 5}};
    for (size_t i = 0; i < FX_COUNT_OF(wrong); i++)
        assert_int_equal(fx_render_list_draw(list, &wrong[i], NULL, &error), FX_BAD_USAGE);
    MUST(fx_render_list_draw(list, &(FxViewport){.width = 9, .height = 5}, NULL, &error));
    const Picture after = drawn(list);
    assert_memory_equal(&after, &before, sizeof after);
}

static double speed_at(const Stage *stage, double time) {
    FxParticle particles[3] = {[2].id = 99};
    uint32_t count;
    MUST(fx_player_particles(stage->player, "swarm", time, particles, 2, &count, &error));
    assert_int_equal(count, 3);
    assert_int_equal(particles[1].id, 1);
    assert_int_equal(particles[2].id, 99);
    assert_near(particles[1].age, time, 1e-4);
    return particles[1].velocity[0];
}

/* The wind is an acceleration. */
static void an_animated_param_steers_the_simulation(void **state) {
    Stage *stage = *state;
    FxStats before;
    FxStats after;
    SET(stage, "wind", 10);
    assert_near(speed_at(stage, 0.5), 5, 1e-3);
    MUST(fx_player_stats(stage->player, &before, &error));
    MUST(fx_tree_animate_param(tree, "wind", &(FxAnimation){{50}, .duration = 2}, &error));
    MUST(fx_tree_sequence(tree, 1, (FxMoment){0}, NULL, &error));
    assert_near(speed_at(stage, 0.75), 5 + 30 * 0.25, 1e-3);
    MUST(fx_tree_sequence(tree, 2, (FxMoment){0}, NULL, &error));
    assert_near(speed_at(stage, 1), 5 + 30 * 0.25 + 50 * 0.25, 1e-3);
    MUST(fx_player_stats(stage->player, &after, &error));
    assert_int_equal(after.steps - before.steps, 30);
    SET(stage, "wind", 40);
    assert_near(speed_at(stage, 1), 40, 1e-3);
    uint32_t count;
    assert_int_equal(fx_player_particles(stage->player, "dots", 0, NULL, 0, &count, &error),
                     FX_BAD_USAGE);
    assert_non_null(strstr(error.message, "it has swarm"));
}

/* Nothing that was steered is mistaken for the film that the params make by themselves. */
static void steering_ends_when_the_film_starts_again(void **state) {
    Stage *stage = *state;
    fx_player_set_checkpoint_budget(stage->player, 1 << 20);
    SET(stage, "wind", 10);
    assert_near(speed_at(stage, 0.5), 5, 1e-3);
    MUST(fx_player_steer_param(stage->player, "wind", (double[]){20}, 1, &error));
    SET(stage, "backdrop", 1, 0, 0, 1);
    assert_near(speed_at(stage, 2.5), 5 + 20 * 2, 1e-3);
    assert_near(speed_at(stage, 0.25), 20 * 0.25, 1e-3);
    assert_near(speed_at(stage, 2.5), 20 * 2.5, 1e-3);
    /* Nor does a checkpoint of that film take the place of one that is being steered. */
    assert_near(speed_at(stage, 0.25), 5, 1e-3);
    MUST(fx_player_steer_param(stage->player, "wind", (double[]){0}, 1, &error));
    assert_near(speed_at(stage, 0.5), 5, 1e-3);
    MUST(fx_player_steer_param(stage->player, "wind", (double[]){20}, 1, &error));
    assert_near(speed_at(stage, 2.5), 5 + 20 * 2, 1e-3);
}

static int open_layers(void **state) {
    *state = stage_open_file("tests/api/layers.fx", NULL);
    return 0;
}

#define TREE_TEST(test) cmocka_unit_test_setup_teardown(test, plant, fell)

int main(void) {
    const struct CMUnitTest tests[] = {
        TREE_TEST(names_alone_change_no_bit),
        TREE_TEST(layers_move_and_take_tints),
        TREE_TEST(layers_fade_and_go),
        TREE_TEST(flat_layers_move_in_screen_pixels),
        TREE_TEST(added_nodes_lie_over_the_picture),
        TREE_TEST(a_list_is_a_snapshot),
        TREE_TEST(any_part_in_any_format_is_the_same_picture),
        TREE_TEST(a_viewport_may_have_another_size),
        TREE_TEST(an_animated_param_steers_the_simulation),
        TREE_TEST(steering_ends_when_the_film_starts_again),
    };
    return RUN_STAGE_TESTS(tests, open_layers);
}
