/* Arrays and lists as the particles of layers. */
#include "api/picture.h"
#include "tests/stdlib/ink.h"

#include <math.h>

enum {
    POINTS,
    GLYPHS,
    INSTANCES,
    VECTORS,
    LINKS,
    CURVES,
    CIRCLING,
    STEPPED,
    CHILDREN,
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/particle_arrays.fx", NULL);
    return 0;
}

static void positions_alone_get_the_rest(void **state) {
    const Table lattice = stage_read(*state, "lattice", 0);
    assert_int_equal(lattice.rows, 24);
    for (uint32_t i = 0; i < lattice.rows; i++) {
        const uint32_t row = i / 4 % 2;
        const uint32_t slice = i / 8;
        const Vec at = {i % 4, row, slice};
        assert_vec_near(cell_vec(lattice, i, "position."), at, 0);
        assert_vec_near(cell_vec(lattice, i, "home."), at, 0);
        assert_vec_near(cell_vec(lattice, i, "forward."), ((Vec){0, 0, 1}), 0);
        assert_near(cell(lattice, i, "uv.x"), (at.x + 0.5) / 4, 1e-6);
        assert_near(cell(lattice, i, "uv.y"), (at.y + 0.5) / 2, 1e-6);
        assert_near(cell(lattice, i, "id"), i, 0);
        assert_near(cell(lattice, i, "alive"), 1, 0);
    }
    assert_vec_near(cell_vec(stage_read(*state, "flat", 0), 1, "position."), ((Vec){3.5, 4, 0}), 0);
}

static void records_give_what_fields_they_have(void **state) {
    const Table rows = stage_read(*state, "spreadsheet", 0);
    for (uint32_t i = 0; i < 3; i++) {
        assert_vec_near(cell_vec(rows, i, "position."), ((Vec){i, 2 * i, 0}), 0);
        assert_near(cell(rows, i, "id"), 10 + i, 0);
        assert_near(cell(rows, i, "index"), i, 0);
        assert_near(cell(rows, i, "alive"), i > 0, 0);
    }
    assert_near(cell(stage_read(*state, "aging", 0), 0, "life"), 0.25, 1e-6);
}

/* Each tenth of the range expects 100 of the random numbers, give or take 9.5. */
static void particles_are_filled_in_where_they_are_open(void **state) {
    const Table rows = stage_read(*state, "sparse", 0);
    uint32_t tenths[10] = {0};
    for (uint32_t i = 0; i < rows.rows; i++) {
        const Vec forward = i ? (Vec){0, -0.6, 0.8} : (Vec){0, 0, 1};
        assert_vec_near(cell_vec(rows, i, "forward."), forward, 1e-6);
        assert_near(cell(rows, i, "speed"), 5 * i, 1e-6 * 5 * i);
        assert_near(cell(rows, i, "id"), i, 0);
        assert_near(cell(rows, i, "alive"), 1, 0);
        assert_between(cell(rows, i, "random"), 0, 1 - 1e-9);
        tenths[(int)(10 * cell(rows, i, "random"))]++;
    }
    for (size_t k = 0; k < FX_COUNT_OF(tenths); k++)
        assert_near(tenths[k], 100, 4 * 9.5);
}

static void what_is_given_stays(void **state) {
    const Table rows = stage_read(*state, "whole", 0);
    static const char *const zeros[] = {"id", "random", "home.x", "uv.x", "uv.y", "alive"};
    for (size_t i = 0; i < FX_COUNT_OF(zeros); i++)
        assert_near(cell(rows, 1, zeros[i]), 0, 0);
    assert_vec_near(cell_vec(rows, 1, "forward."), ((Vec){0, 1, 0}), 1e-6);
    assert_near(cell(rows, 1, "speed"), 7, 0);
    assert_near(cell(rows, 1, "life"), 0.25, 0);
}

static void a_particle_with_no_position_is_no_one(void **state) {
    const Table rows = stage_read(*state, "nobody", 0);
    assert_near(cell(rows, 0, "alive"), 0, 0);
    assert_near(cell(rows, 0, "random"), 0, 0);
    assert_near(cell(rows, 1, "alive"), 1, 0);
}

static void a_layer_follows_time_selects_and_reads_other_fields(void **state) {
    for (int left_out = 0; left_out < 2; left_out++) {
        SET(*state, "left_out", 70 + left_out);
        const Ink ink = ink_of(draw_sheet(*state, POINTS, 2), 0);
        assert_near(ink.total, left_out ? 4 * 4 : 8 * 8, 0.5);
        assert_vec_near(ink.center, ((Vec){left_out ? -10 : 10, 20, 0}), 0.01);
    }
}

static uint32_t id_at(Stage *stage, int show, double x, double y) {
    FxError error;
    FxPixelId *ids = FX_NEW(&stage->arena, FxPixelId, (size_t)SHEET_WIDTH * SHEET_HEIGHT);
    const FxImage image = {.id.pixels = ids};
    SET(stage, "show", show);
    assert_int_equal(fx_player_set_size(stage->player, SHEET_WIDTH, SHEET_HEIGHT, &error), FX_OK);
    assert_int_equal(
        fx_player_draw(stage->player, (FxMoment){.time = 2}, NULL, &image, NULL, &error), FX_OK);
    return ids[(int)(SHEET_HEIGHT / 2.0 - y) * SHEET_WIDTH + (int)(SHEET_WIDTH / 2.0 + x)].item;
}

static void every_layer_gives_the_id_pass_their_ids(void **state) {
    static const double heights[] = {
        [POINTS] = 20.5, [GLYPHS] = 20.5, [INSTANCES] = 20.5, [VECTORS] = 24.5, [CURVES] = 15.5};
    for (int show = POINTS; show <= CURVES; show++) {
        if (show == LINKS) {
            assert_int_equal(id_at(*state, show, 0.5, 20.5), 70);
            continue;
        }
        assert_int_equal(id_at(*state, show, -9.5, heights[show]), 70);
        assert_int_equal(id_at(*state, show, 10.5, heights[show]), 71);
    }
}

/* An arc of radius 30 that is 2 wide, between two angles. */
static void assert_arc(Frame frame, double from, double to) {
    const Ink ink = ink_of(frame, 0);
    const double reach = 30 / (to - from);
    assert_near(ink.total, 2 * 30 * (to - from), 4);
    assert_vec_near(ink.center,
                    ((Vec){reach * (sin(to) - sin(from)), reach * (cos(from) - cos(to)), 0}), 0.5);
}

/* A trail of 31 samples lasts a second. */
static void a_trail_is_where_an_array_has_been(void **state) {
    assert_arc(draw_sheet(*state, CIRCLING, 3.01), 2.01, 3.01);
    assert_arc(draw_sheet(*state, CIRCLING, 0.5), 0, 0.5);
    assert_arc(draw_sheet(*state, STEPPED, 3), 2, 3);
}

static void a_trail_breaks_between_lives(void **state) {
    const double before_birth = 5 - 1 / 60.0;
    const Frame frame = draw_sheet(*state, CIRCLING, 5.5);
    assert_between(light_at(frame, 30 * cos(4.8), 30 * sin(4.8)), 0.5, 1);
    assert_between(light_at(frame, 30 * cos(5.2), 30 * sin(5.2)), 0.5, 1);
    assert_near(ink_of(frame, 0).total, 2 * 30 * (1 - 2 * (5 - before_birth)), 4);
    assert_true(ink_of(frame, 0).total < ink_of(draw_sheet(*state, CIRCLING, 4.5), 0).total - 1);
}

/* Nine particles, and 15 more in each of the four cells between them. */
static void children_fill_the_cells_of_a_2d_array(void **state) {
    const Frame frame = draw_sheet(*state, CHILDREN, 0);
    const double whole = ink_of(frame, 0).total;
    assert_near(ink_near(frame, (Vec){0}, 22).total, whole, 0);
    assert_near(whole / ink_near(frame, (Vec){20, 20, 0}, 2).total, 9 + 4 * 15, 2);
}

static void what_cannot_be_particles_is_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"points(map(3, fn(i) => 1.0))", "must be a position or have one, but this is a float"},
        {"links(map(3, fn(i) => record(x: 1)))", "a record with `position` or with `x` and `y`"},
        {"points([record(position: #ffffff)])", "`position` must be a vec3"},
        {"points([record(x: 1, y: 2, age: (1, 2))])", "`age` must be a float"},
        {"points([swarm, swarm])", "give each a layer of its own"},
        {"points(map(int(frame_size.x), fn(i) => vec3(0)))", "cannot follow the frame's size"},
        {"points(map(4_194_305, fn(i) => vec3(0)))", "at most 4194304 particles"},
        {"points(swarm.state)", "at_step"},
        {"trails([vec3(scene_time)])", "`scene_time` has no value"},
    };
    FxArena arena = {0};
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++)
        assert_refused(
            NULL,
            fx_format(&arena, "swarm = simulate(emitter())\na = %s\n" EMPTY_MAIN, cases[i][0]),
            cases[i][1]);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(positions_alone_get_the_rest),
        STAGE_TEST(records_give_what_fields_they_have),
        STAGE_TEST(particles_are_filled_in_where_they_are_open),
        STAGE_TEST(what_is_given_stays),
        STAGE_TEST(a_particle_with_no_position_is_no_one),
        STAGE_TEST(a_layer_follows_time_selects_and_reads_other_fields),
        STAGE_TEST(every_layer_gives_the_id_pass_their_ids),
        STAGE_TEST(a_trail_is_where_an_array_has_been),
        STAGE_TEST(a_trail_breaks_between_lives),
        STAGE_TEST(children_fill_the_cells_of_a_2d_array),
        cmocka_unit_test(what_cannot_be_particles_is_explained),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
