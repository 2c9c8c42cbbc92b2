/* Rectangles and bands against the whole frame. */
#include "tests/stdlib/regions.h"

#include "tests/common/random.h"

#include <math.h>
#include <string.h>

enum {
    PLANES = 4,
    GAP = 3, /* bytes after each row, which must stay as they are */
    UNTOUCHED = 0xa5,
};

static FxError error;
/* For many pictures, where lockstep would be slow. */
static FxPlayer *on_cpu;

static void must(FxStatus status) {
    if (status != FX_OK)
        fail_msg("%s", error.message);
}

static FxPlane *plane_of(FxImage *image, size_t plane) {
    FxPlane *const planes[PLANES] = {&image->color, &image->depth, &image->normal, &image->id};
    return planes[plane];
}

static size_t size_in(const FxImage *image, size_t plane) {
    const size_t sizes[PLANES] = {fx_pixel_size(image->format), 4, 12, 8};
    return sizes[plane];
}

const void *plane_at(FxPlane plane, size_t pixel_size, uint32_t x, uint32_t y) {
    return (const char *)plane.pixels + y * plane.stride + x * pixel_size;
}

void set_frame_size(FxPlayer *player, uint32_t width, uint32_t height) {
    must(fx_player_set_size(player, width, height, &error));
}

static FxImage new_image(Stage *stage, Request request, FxRectangle area, size_t gap) {
    FxImage image = {request.format, .is_transparent = request.is_transparent};
    for (size_t i = 0; i < (request.has_passes ? PLANES : 1); i++) {
        const size_t stride = area.width * size_in(&image, i) + gap;
        char *pixels = (char *)FX_NEW(&stage->arena, float, stride *area.height / 4 + 1);
        *plane_of(&image, i) = (FxPlane){memset(pixels, UNTOUCHED, stride * area.height), stride};
    }
    return image;
}

static FxFilm film_of(FxPlayer *player, Request request) {
    FxFilm film;
    must(fx_player_film(player, &film, &error));
    film.shutter = (FxShutter){request.samples ? request.samples : 1, 1};
    return film;
}

Picture draw_picture(Stage *stage, FxPlayer *player, Request request, const FxRectangle *area) {
    const FxFilm film = film_of(player, request);
    Picture picture = {.area = area ? *area : (FxRectangle){0, 0, film.width, film.height}};
    picture.image = new_image(stage, request, picture.area, area ? GAP : 0);
    must(fx_player_draw(player, (FxMoment){&film, request.frame, 0}, area, &picture.image, NULL,
                        &error));
    return picture;
}

static void assert_part_of(Picture whole, Picture part) {
    const FxRectangle area = part.area;
    for (size_t i = 0; i < PLANES && plane_of(&part.image, i)->pixels; i++) {
        const size_t size = size_in(&part.image, i);
        for (uint32_t y = 0; y < area.height; y++) {
            const uint8_t *row = plane_at(*plane_of(&part.image, i), size, 0, y);
            if (memcmp(row, plane_at(*plane_of(&whole.image, i), size, area.x, area.y + y),
                       area.width * size) != 0)
                fail_msg(
                    "plane %zu differs in row %u of %u x %u at (%u, %u), in a frame of %u x %u", i,
                    y, area.width, area.height, area.x, area.y, whole.area.width,
                    whole.area.height);
            for (size_t k = 0; k < GAP; k++)
                assert_int_equal(row[area.width * size + k], UNTOUCHED);
        }
    }
}

typedef struct {
    Picture whole, before; /* the band before this one */
    const FxFragments *fragments;
    uint32_t count, rows;
} Bands;

static FxStatus check_band(void *context, FxRectangle area, const FxImage *image, FxError *unused) {
    (void)unused;
    Bands *bands = context;
    assert_ptr_equal(image->color.pixels, bands->fragments->images[bands->count % 2].color.pixels);
    assert_int_equal(area.y, bands->rows);
    if (bands->count++)
        assert_part_of(bands->whole, bands->before);
    bands->before = (Picture){area, *image};
    bands->rows += area.height;
    assert_part_of(bands->whole, bands->before);
    return FX_OK;
}

static void check_bands(Stage *stage, FxPlayer *player, Request request, Picture whole,
                        uint32_t rows) {
    const FxFilm film = film_of(player, request);
    const FxRectangle room = {0, 0, film.width, rows};
    Bands bands = {.whole = whole};
    const FxFragments fragments = {
        rows,
        {new_image(stage, request, room, GAP), new_image(stage, request, room, GAP)},
        check_band,
        &bands};
    bands.fragments = &fragments;
    must(fx_player_draw_fragments(player, (FxMoment){&film, request.frame, 0}, NULL, &fragments,
                                  NULL, &error));
    assert_int_equal(bands.rows, film.height);
    assert_int_equal(bands.count, (film.height + rows - 1) / rows);
}

static void set_look(FxPlayer *player, double glow, double fringe, double lens) {
    must(fx_player_set_param(player, "glow", &glow, 1, &error));
    must(fx_player_set_param(player, "fringe", &fringe, 1, &error));
    must(fx_player_set_param(player, "lens", &lens, 1, &error));
}

static void bands_of_any_height_are_the_whole_frame(void **state) {
    const Request request = {SWEEP_FRAME, FX_PIXELS_FLOAT, .has_passes = true};
    set_look(on_cpu, 0.8, 3, 2.5);
    set_frame_size(on_cpu, 43, 90);
    const Picture whole = draw_picture(*state, on_cpu, request, NULL);
    for (uint32_t rows = 1; rows <= 91; rows += rows < 18 ? 1 : 12)
        check_bands(*state, on_cpu, request, whole, rows);
}

static void bands_and_rectangles_are_the_same_on_both_devices(void **state) {
    Stage *stage = *state;
    const Request request = {SWEEP_FRAME, FX_PIXELS_RGBA16, true, true, 2};
    set_frame_size(stage->player, 90, 110);
    const Picture whole = draw_picture(stage, stage->player, request, NULL);
    check_bands(stage, stage->player, request, whole, 37);
    set_frame_size(stage->player, 21, 24);
    const Picture small = draw_picture(stage, stage->player, request, NULL);
    static const uint32_t heights[] = {1, 5, 16, 23};
    for (size_t i = 0; i < FX_COUNT_OF(heights); i++)
        check_bands(stage, stage->player, request, small, heights[i]);
    set_frame_size(stage->player, 90, 110);
    SET(stage, "glow", 0);
    const Request plain = {.frame = SWEEP_FRAME};
    assert_part_of(draw_picture(stage, stage->player, plain, NULL),
                   draw_picture(stage, stage->player, plain, &(FxRectangle){41, 47, 7, 9}));
}

/* Over 540 rows the lens works on a reduced picture, and under 180 bloom's is an enlarged one. */
static void random_rectangles_are_the_whole_frame(void **state) {
    uint64_t seed = 7;
    for (uint32_t round = 0; round < 24; round++) {
        const bool is_tall = round % 6 == 0;
        const uint32_t width = 1 + random_below(&seed, is_tall ? 120 : 260);
        const uint32_t height = 1 + random_below(&seed, 260) + (is_tall ? 1000 : 0);
        const FxPixelFormat format = (FxPixelFormat)random_below(&seed, 4);
        Request request = {random_below(&seed, 15), format, .samples = 1 + round % 5 / 3};
        request.is_transparent = format != FX_PIXELS_RGB565 && random_below(&seed, 2);
        request.has_passes = random_below(&seed, 2);
        set_look(on_cpu, round & 1 ? 0 : 0.8, round & 2 ? 10 : 0, round & 4 ? 0 : 6);
        set_frame_size(on_cpu, width, height);
        const Picture whole = draw_picture(*state, on_cpu, request, NULL);
        for (int i = 0; i < 4; i++) {
            FxRectangle area = {.x = random_below(&seed, width)};
            area.y = random_below(&seed, height);
            area.width = 1 + random_below(&seed, width - area.x);
            area.height = 1 + random_below(&seed, height - area.y);
            assert_part_of(whole, draw_picture(*state, on_cpu, request, &area));
        }
    }
}

static uint64_t runs_of(FxPlayer *player, const char *pass) {
    FxStats stats;
    uint64_t runs = 0;
    must(fx_player_stats(player, &stats, &error));
    for (uint32_t i = 0; i < stats.pass_count; i++)
        runs += strncmp(stats.passes[i].name, pass, strlen(pass)) == 0 ? stats.passes[i].runs : 0;
    return runs;
}

static void the_bloom_prepass_runs_once_and_again_when_anything_changes(void **state) {
    const FxRectangle areas[] = {{5, 20, 30, 20}, {0, 110, 30, 20}};
    Request request = {.frame = SPARKS_FRAME};
    set_look(on_cpu, 0.8, 0, 0);
    set_frame_size(on_cpu, 60, 200);
    uint64_t before = runs_of(on_cpu, "downsample");
    draw_picture(*state, on_cpu, request, NULL);
    const uint64_t once = runs_of(on_cpu, "downsample") - before;
    assert_true(once > 0);
    for (int change = 0; change < 3; change++) {
        if (change == 1)
            request.frame++;
        if (change == 2)
            set_look(on_cpu, 0.8, 0, 1);
        before = runs_of(on_cpu, "downsample");
        for (size_t i = 0; i < FX_COUNT_OF(areas); i++)
            draw_picture(*state, on_cpu, request, &areas[i]);
        assert_int_equal(runs_of(on_cpu, "downsample") - before, once);
    }
}

/* The sprites are the same for every band, and the lists of their tiles are not. */
static void bands_share_the_work_that_does_not_depend_on_them(void **state) {
    set_look(on_cpu, 0, 0, 0);
    set_frame_size(on_cpu, 60, 40);
    const Request requests[] = {{.frame = SPARKS_FRAME}, {.frame = SPARKS_FRAME + 1}};
    const Picture wholes[] = {draw_picture(*state, on_cpu, requests[0], NULL),
                              draw_picture(*state, on_cpu, requests[1], NULL)};
    const uint64_t sprites = runs_of(on_cpu, "points.sprites");
    const uint64_t lists = runs_of(on_cpu, "tile_lists.pairs");
    for (int i = 0; i < 2; i++)
        check_bands(*state, on_cpu, requests[i], wholes[i], 10);
    assert_int_equal(runs_of(on_cpu, "points.sprites") - sprites, 2);
    assert_int_equal(runs_of(on_cpu, "tile_lists.pairs") - lists, 8);
}

static void a_band_fits_the_memory_that_it_was_given(void **state) {
    const Request request = {.frame = SPARKS_FRAME};
    const uint64_t budget = 8 << 20;
    const FxImage like = {0};
    uint64_t bytes[3];
    uint32_t rows;
    set_look(on_cpu, 0.8, 0, 0);
    set_frame_size(on_cpu, 400, 4000);
    const FxFilm film = film_of(on_cpu, request);
    must(fx_player_fragment_rows(on_cpu, (FxMoment){&film, request.frame, 0}, &like, budget, &rows,
                                 &error));
    must(fx_player_memory(on_cpu, &bytes[2], &error));
    for (int i = 0; i < 2; i++) {
        draw_picture(*state, on_cpu, request, &(FxRectangle){0, 0, 400, i ? rows : 1});
        must(fx_player_memory(on_cpu, &bytes[i], &error));
    }
    assert_in_range(bytes[1] - bytes[0], budget * 3 / 4, budget);
    assert_true(bytes[1] < bytes[2] / 5);
}

static void assert_misuse(FxRectangle area, FxFragments fragments, const char *phrase) {
    assert_int_equal(
        fx_player_draw_fragments(on_cpu, (FxMoment){0}, &area, &fragments, NULL, &error),
        FX_BAD_USAGE);
    if (!strstr(error.message, phrase))
        fail_msg("'%s' does not say '%s'", error.message, phrase);
}

static FxStatus refuse_band(void *context, FxRectangle area, const FxImage *image, FxError *cause) {
    (void)image;
    ++*(int *)context;
    return FX_FAIL(cause, FX_BAD_USAGE, "no room for row %u", area.y);
}

static void what_cannot_be_drawn_is_refused(void **state) {
    (void)state;
    uint32_t pixels[16];
    const FxImage good = {.color = {pixels, 0}};
    const FxRectangle area = {0, 0, 4, 4};
    const FxFragments fine = {2, .images = {good, good}};
    set_frame_size(on_cpu, 20, 10);
    assert_misuse((FxRectangle){17, 0, 4, 4}, fine, "not within the frame of 20 x 10");
    assert_misuse((FxRectangle){0, UINT32_MAX, 4, 4}, fine, "not within the frame");
    assert_misuse((FxRectangle){0, 0, 4, 0}, fine, "has no pixels");
    assert_misuse(area, (FxFragments){0, .images = {good, good}}, "at least one row");
    assert_misuse(area, (FxFragments){2, .images = {good, {.depth = {pixels, 0}}}}, "one kind");
    assert_misuse(area, (FxFragments){2, .images = {good, {.color = {pixels, 15}}}},
                  "stride is 15 bytes, but a row takes 16");
    const FxImage clear = {FX_PIXELS_RGB565, .is_transparent = true};
    assert_misuse(area, (FxFragments){2, .images = {clear, clear}}, "no alpha");
    const FxNamedPlane named[] = {
        {"albedo", {pixels, 0}}, {"rgba8", {pixels, 0}}, {"id", {pixels, 31}}};
    const char *const faults[] = {"no AOV 'albedo'", "no AOV 'rgba8'", "a row takes 32"};
    for (size_t i = 0; i < FX_COUNT_OF(named); i++) {
        const FxPlaneSet planes = {good, &named[i], 1};
        assert_int_equal(fx_player_draw_planes(on_cpu, (FxMoment){0}, &area, &planes, NULL, &error),
                         FX_BAD_USAGE);
        assert_non_null(strstr(error.message, faults[i]));
    }
    int calls = 0;
    assert_misuse(area, (FxFragments){2, {good, good}, refuse_band, &calls}, "no room for row 0");
    assert_int_equal(calls, 1);
    FxFilm film = film_of(on_cpu, (Request){0});
    must(fx_player_draw(on_cpu, (FxMoment){.film = &film}, NULL, NULL, NULL, &error));
    film.width = film.height = 4;
    assert_int_equal(fx_player_render_frame(on_cpu, &film, 0, pixels, NULL, &error), FX_BAD_USAGE);
    assert_non_null(strstr(error.message, "the film is 4 x 4, but the player's frame is 20 x 10"));
    assert_int_equal(fx_player_render(on_cpu, INFINITY, NULL, NULL, &error), FX_BAD_USAGE);
    assert_non_null(strstr(error.message, "must be finite"));
}

static int open_scene(void **state) {
    Stage *stage = *state = stage_open_file("tests/stdlib/scenes/regions.fx", NULL);
    on_cpu = stage_open_cpu_player(stage);
    return 0;
}

static void no_region_stored_a_float_that_was_not_finite(void **state) {
    (void)state;
    stage_close_cpu_player(on_cpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(bands_of_any_height_are_the_whole_frame),
        STAGE_TEST(bands_and_rectangles_are_the_same_on_both_devices),
        STAGE_TEST(random_rectangles_are_the_whole_frame),
        STAGE_TEST(the_bloom_prepass_runs_once_and_again_when_anything_changes),
        STAGE_TEST(bands_share_the_work_that_does_not_depend_on_them),
        STAGE_TEST(a_band_fits_the_memory_that_it_was_given),
        STAGE_TEST(what_cannot_be_drawn_is_refused),
        STAGE_TEST(integer_formats_follow_from_the_floats),
        STAGE_TEST(a_transparent_picture_over_its_background_is_the_opaque_one),
        STAGE_TEST(straight_alpha_carries_a_glow),
        STAGE_TEST(alpha_is_the_area_covered_in_focus_and_out_of_it),
        STAGE_TEST(passes_of_solids_follow_their_geometry),
        STAGE_TEST(passes_name_the_particles_where_they_are),
        cmocka_unit_test(no_region_stored_a_float_that_was_not_finite),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
