/* Segments, as `vectors` draws them, and glyphs, against their lengths and outlines. */
#include "tests/stdlib/ink.h"
#include "tests/stdlib/undithered.h"

#include <math.h>

enum {
    VECTOR,
    OPAQUE_VECTOR,
    DOT,
    WORLD_RING,
    OPAQUE_SQUARE,
    CROSS,
    DIAMOND,
    CUBE
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/strokes.fx", NULL);
    return 0;
}

static Frame draw_line(Stage *stage, int show, Vec from, Vec to) {
    const Vec velocity = vec_scale(vec_sub(to, from), 2);
    SET(stage, "at", from.x, from.y, from.z);
    SET(stage, "velocity", velocity.x, velocity.y, velocity.z);
    return draw_sheet(stage, show, 0);
}

static void a_line_has_its_area_at_any_angle_and_width(void **state) {
    Stage *stage = *state;
    const double widths[] = {0.1, 0.6, 1, 2.5, 9};
    for (size_t i = 0; i < 20; i++) {
        const double width = widths[i % FX_COUNT_OF(widths)];
        const double angle = (double)i * 0.37;
        const Vec from = {0.3, -0.2, 0};
        const Vec to = vec_add(from, (Vec){45 * cos(angle), 45 * sin(angle), 0});
        SET(stage, "width", width);
        const Frame frame = draw_line(stage, VECTOR, from, to);
        assert_ink(frame, 0.5 * 45 * width, 0.03);
        assert_vec_near(ink_of(frame, 0).center, vec_scale(vec_add(from, to), 0.5), 0.4);
    }
}

static void edges_cover_their_part_of_a_pixel(void **state) {
    draw_line(*state, VECTOR, (Vec){-10.25, 0.25, 0}, (Vec){10, 0.25, 0});
    const Frame frame = render_undithered(*state, SHEET_WIDTH, SHEET_HEIGHT, 0);
    assert_near(light_at(frame, 0.5, 1.5), 0.5 * 0.25, 0.003);
    assert_near(light_at(frame, 0.5, 0.5), 0.5, 0.004);
    assert_near(light_at(frame, 0.5, -0.5), 0.5 * 0.75, 0.003);
    assert_near(light_at(frame, -10.5, 0.5), 0.5 * 0.25, 0.003);
    assert_near(light_at(frame, 10.5, 0.5), 0, 0);
}

static void width_and_opacity_change_along_a_line(void **state) {
    Stage *stage = *state;
    SET(stage, "width", 8);
    SET(stage, "taper", 0.75);
    SET(stage, "fade", 0.5);
    const Frame frame = draw_line(stage, VECTOR, (Vec){-50, 0, 0}, (Vec){50, 0, 0});
    for (int x = -50; x < 50; x += 11) {
        const double u = (x + 50.5) / 100;
        double column = 0;
        for (int y = -8; y < 8; y++)
            column += light_at(frame, x + 0.5, y + 0.5);
        assert_near(column, 8 * (1 - 0.75 * u) * 0.5 * (1 - 0.5 * u), 0.03);
    }
}

/* Each passes beside the eye, so it is seen as a ray from (7, 3) away from the centre. */
static void a_line_is_clipped_at_the_near_plane(void **state) {
    const Vec far = {7, 3, 0};
    const Vec behind = {7, 3, 200};
    const Vec at_the_eye = {7, 3, SHEET_DISTANCE};
    const Vec ends[][2] = {{far, behind}, {behind, far}, {far, at_the_eye}};
    for (size_t i = 0; i < FX_COUNT_OF(ends); i++) {
        const Frame frame = draw_line(*state, VECTOR, ends[i][0], ends[i][1]);
        assert_ink(frame, hypot(73, 73 * 3 / 7.0), 0.01);
        assert_vec_near(ink_of(frame, 0).center, ((Vec){43.5, 43.5 * 3 / 7, 0}), 0.1);
    }
    assert_blank(draw_line(*state, VECTOR, (Vec){-5, 0, 60}, behind));
}

static void a_line_far_longer_than_the_frame_keeps_its_place(void **state) {
    const Frame frame = draw_line(*state, VECTOR, (Vec){-4e4, -1e4, 0}, (Vec){4e4, 1e4 + 20, 0});
    assert_ink(frame, hypot(160, 40), 0.01);
    assert_vec_near(ink_of(frame, 0).center, ((Vec){0, 10, 0}), 0.1);
}

static void a_line_of_no_length_or_width_is_not_drawn(void **state) {
    Stage *stage = *state;
    for (int show = VECTOR; show <= OPAQUE_VECTOR; show++) {
        SET(stage, "width", 2);
        assert_blank(draw_line(stage, show, (Vec){0.5, 0.5, 0}, (Vec){0.5, 0.5, 0}));
        assert_blank(draw_line(stage, show, (Vec){0, 0, 0}, (Vec){0, 0, 100}));
        SET(stage, "width", 0);
        assert_blank(draw_line(stage, show, (Vec){0, 0.5, 0}, (Vec){30, 0.5, 0}));
    }
}

/* The red line is at Z = 0 where a green one crosses it, though its middle is well behind that. */
static void opaque_lines_hide_each_other_by_their_depth_there(void **state) {
    Stage *stage = *state;
    SET(stage, "width", 4);
    const Vec from = {-10, 0, 10};
    const Vec to = {60, 0, -60};
    SET(stage, "other", 0, -20, -3);
    const Frame frame = draw_line(stage, OPAQUE_VECTOR, from, to);
    assert_ink(frame, 4 * (on_sheet(to).x - on_sheet(from).x), 0.01);
    SET(stage, "other", 0, -20, 3);
    assert_near(light_at(draw_line(stage, OPAQUE_VECTOR, from, to), 0.5, 0.5), 0, 0);
}

static void each_flat_glyph_has_its_outline(void **state) {
    Stage *stage = *state;
    const struct {
        int show;
        double area;
        Vec on, off;
    } cases[] = {
        {DOT, M_PI * 100, {0.5, 0.5, 0}, {8.5, 8.5, 0}},
        {WORLD_RING, 2 * M_PI * 20, {6.5, 7.5, 0}, {4.5, 5.5, 0}},
        {OPAQUE_SQUARE, 2 * 80, {9.5, -9.5, 0}, {6.5, 7.5, 0}},
        {CROSS, 2 * 40 - 4, {0.5, -8.5, 0}, {2.5, 2.5, 0}},
        {DIAMOND, 2 * 40 * sqrt(2), {-4.5, 5.5, 0}, {6.5, 7.5, 0}},
    };
    SET(stage, "at", -30, 12, 0);
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        const Frame frame = draw_sheet(stage, cases[i].show, 0);
        assert_ink(frame, cases[i].area, 0.03);
        assert_vec_near(ink_of(frame, 0).center, ((Vec){-30, 12, 0}), 0.02);
        assert_near(light_at(frame, cases[i].on.x - 30, cases[i].on.y + 12), 1, 0);
        assert_near(light_at(frame, cases[i].off.x - 30, cases[i].off.y + 12), 0, 0);
    }
    SET(stage, "at", 0, 0, -SHEET_DISTANCE);
    SET(stage, "fade", 0.75);
    assert_ink(draw_sheet(stage, WORLD_RING, 0), 2 * M_PI * 10, 0.02);
    assert_ink(draw_sheet(stage, DOT, 0), M_PI * 100 / 4, 0.02);
}

static Vec cube_corner(int bits) {
    const Vec corner = {bits & 1 ? 15 : -15, bits & 2 ? 15 : -15, bits & 4 ? 15 : -15};
    return on_sheet((Vec){corner.x * cos(0.4) - corner.y * sin(0.4) + 25,
                          corner.x * sin(0.4) + corner.y * cos(0.4) - 8, corner.z});
}

static void a_cube_has_twelve_edges_in_perspective(void **state) {
    Stage *stage = *state;
    SET(stage, "at", 25, -8, 0);
    SET(stage, "size", 30);
    SET(stage, "turn", 0.4);
    const Frame frame = draw_sheet(stage, CUBE, 0);
    double length = 0;
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 1; axis < 8; axis *= 2) {
            const Vec from = cube_corner(corner);
            const Vec to = cube_corner(corner | axis);
            const Vec middle = vec_scale(vec_add(from, to), 0.5);
            length += vec_length(vec_sub(to, from));
            assert_true(corner & axis || light_at(frame, middle.x, middle.y) > 0.19);
        }
    assert_ink(frame, length * 2 * 0.25, 0.01);
}

static void a_glyph_of_no_size_or_at_the_eye_is_not_drawn(void **state) {
    Stage *stage = *state;
    for (int show = DOT; show <= CUBE; show++) {
        SET(stage, "size", 0);
        SET(stage, "at", 0.5, 0.5, 0);
        assert_blank(draw_sheet(stage, show, 0));
        SET(stage, "size", 20);
        SET(stage, "at", 0, 0, SHEET_DISTANCE);
        assert_blank(draw_sheet(stage, show, 0));
    }
}

static void only_a_trail_has_a_tail(void **state) {
    (void)state;
    assert_refused(NULL, "main = scene(shot(1s, glyphs(simulate(emitter()), at: .tail)))\n",
                   "only a trail has a tail");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_line_has_its_area_at_any_angle_and_width),
        STAGE_TEST(edges_cover_their_part_of_a_pixel),
        STAGE_TEST(width_and_opacity_change_along_a_line),
        STAGE_TEST(a_line_is_clipped_at_the_near_plane),
        STAGE_TEST(a_line_far_longer_than_the_frame_keeps_its_place),
        STAGE_TEST(a_line_of_no_length_or_width_is_not_drawn),
        STAGE_TEST(opaque_lines_hide_each_other_by_their_depth_there),
        STAGE_TEST(each_flat_glyph_has_its_outline),
        STAGE_TEST(a_cube_has_twelve_edges_in_perspective),
        STAGE_TEST(a_glyph_of_no_size_or_at_the_eye_is_not_drawn),
        cmocka_unit_test(only_a_trail_has_a_tail),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
