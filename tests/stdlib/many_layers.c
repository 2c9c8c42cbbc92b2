/* Many layers of a kind share their code, and each still shows in its own place, order and colour.
 */
#include "api/picture.h"
#include "tests/stdlib/ink.h"
#include "tests/stdlib/undithered.h"

enum {
    MESHES,
    SPRITES,
    TIES,
    SURFACES,
    GROUPS,
    PANE,
    PANE_IN_GROUPS,
    SLABS
};

/* One sRGB level at white is 0.009, and rounding takes half of that. */
static const double LEVEL = 0.006;

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/many_layers.fx", NULL);
    return 0;
}

static Frame draw(Stage *stage, int shot) {
    return render_undithered(stage, SHEET_WIDTH, SHEET_HEIGHT, shot + 0.5);
}

static Vec spot(int i) {
    return (Vec){i % 8 * 16 - 55.5, (i >> 3) * 16 - 31.5, 0};
}

static Vec shade_of(int i) {
    return (Vec){(i + 1) / 40.0, 1 - i / 40.0, i % 2};
}

static Vec color_at(Frame frame, Vec place) {
    const uint32_t x = (uint32_t)(place.x + SHEET_WIDTH / 2.0);
    const uint32_t y = (uint32_t)(SHEET_HEIGHT / 2.0 - place.y);
    return (Vec){frame_light(frame, x, y, 0), frame_light(frame, x, y, 1),
                 frame_light(frame, x, y, 2)};
}

static void assert_forty(Frame frame) {
    for (int i = 0; i < 40; i++) {
        assert_vec_near(color_at(frame, spot(i)), shade_of(i), LEVEL);
        assert_vec_near(color_at(frame, vec_add(spot(i), (Vec){8, 0, 0})), (Vec){0}, 0);
    }
}

static void each_mesh_has_its_own_place_colour_and_winding(void **state) {
    assert_forty(draw(*state, MESHES));
}

static void each_sprite_layer_has_its_own_array(void **state) {
    assert_forty(draw(*state, SPRITES));
}

/* Five colours at half opacity, each over those before. */
static Vec stack_of_five(void) {
    Vec light = {0};
    for (int i = 0; i < 5; i++)
        light = vec_scale(vec_add(light, shade_of(8 * i)), 0.5);
    return light;
}

static void layers_at_one_depth_keep_their_order_across_kinds(void **state) {
    assert_vec_near(color_at(draw(*state, TIES), (Vec){0}), stack_of_five(), LEVEL);
}

static void the_earlier_mesh_wins_a_tie_whatever_its_model(void **state) {
    const Frame frame = draw(*state, SLABS);
    for (int place = 0; place < 3; place++)
        assert_vec_near(color_at(frame, spot(place)), shade_of(2 * place), LEVEL);
}

static void the_nearest_of_six_surfaces_shows(void **state) {
    static const int nearest[] = {0, 1, 1, 3, 3, 3, 5, 5};
    const Frame frame = draw(*state, SURFACES);
    for (int i = 0; i < 8; i++)
        assert_vec_near(color_at(frame, (Vec){i * 10 - 35, 0, 0}), shade_of(7 * nearest[i]), LEVEL);
}

static void faded_groups_stack_and_a_solid_hides_them_all(void **state) {
    const Frame frame = draw(*state, GROUPS);
    assert_vec_near(color_at(frame, (Vec){3.5, 0, 0}), stack_of_five(), LEVEL);
    assert_vec_near(color_at(frame, (Vec){0}), ((Vec){1, 1, 1}), LEVEL);
}

static void a_blended_primitive_reads_what_is_behind_within_its_reach(void **state) {
    const Vec seen = {shade_of(19).x, shade_of(19).y, 0.5};
    const double shifts[][2] = {{0, 0}, {11, 11}, {40, 12}};
    for (size_t n = 0; n < 2 * FX_COUNT_OF(shifts); n++) {
        const size_t i = n / 2;
        SET(*state, "shift", shifts[i][0]);
        const Frame frame = draw(*state, n % 2 ? PANE_IN_GROUPS : PANE);
        const Vec place = vec_add(spot(19), (Vec){shifts[i][1], -shifts[i][1], 0});
        assert_vec_near(color_at(frame, place), seen, LEVEL);
        assert_vec_near(frame_centroid(frame, 0, 0), ((Vec){place.x, place.y, 100 * seen.x}), 0.5);
    }
}

static void what_reads_behind_has_the_same_pixels_in_a_band(void **state) {
    Stage *stage = *state;
    SET(stage, "shift", 11);
    const Frame whole = stage_render(stage, SHEET_WIDTH, SHEET_HEIGHT, PANE_IN_GROUPS + 0.5);
    uint32_t row[SHEET_WIDTH];
    const FxImage image = {.color = {.pixels = row}};
    const FxRectangle band = {0, (uint32_t)(SHEET_HEIGHT / 2.0 - spot(19).y) + 11, SHEET_WIDTH, 1};
    FxError error;
    assert_int_equal(fx_player_draw(stage->player, (FxMoment){.time = PANE_IN_GROUPS + 0.5}, &band,
                                    &image, NULL, &error),
                     FX_OK);
    assert_memory_equal(row, whole.pixels + (size_t)band.y * SHEET_WIDTH, sizeof row);
}

static void the_renderer_can_draw_into_an_array(void **state) {
    const Table image = stage_read(*state, "_image", 0);
    for (int i = 1; i < 4; i++) {
        const uint32_t row = (uint32_t)(SHEET_HEIGHT / 2.0 - spot(i).y);
        const uint32_t at = row * SHEET_WIDTH + (uint32_t)(spot(i).x + SHEET_WIDTH / 2.0);
        assert_near(cell_at(image, at, 0), i < 3 ? shade_of(i).x : 0, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_mesh_has_its_own_place_colour_and_winding),
        STAGE_TEST(each_sprite_layer_has_its_own_array),
        STAGE_TEST(layers_at_one_depth_keep_their_order_across_kinds),
        STAGE_TEST(the_earlier_mesh_wins_a_tie_whatever_its_model),
        STAGE_TEST(the_nearest_of_six_surfaces_shows),
        STAGE_TEST(faded_groups_stack_and_a_solid_hides_them_all),
        STAGE_TEST(a_blended_primitive_reads_what_is_behind_within_its_reach),
        STAGE_TEST(what_reads_behind_has_the_same_pixels_in_a_band),
        STAGE_TEST(the_renderer_can_draw_into_an_array),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
