#include "tests/stdlib/float_frames.h"

#include "api/picture.h"

#include <math.h>

static FxError error;

static void must(FxStatus status) {
    if (status != FX_OK)
        fail_msg("%s", error.message);
}

static FloatFrame draw_area(Stage *stage, FloatRequest request, const FxRectangle *area) {
    FxFilm film;
    must(fx_player_set_size(stage->player, request.width, request.height, &error));
    must(fx_player_film(stage->player, &film, &error));
    film.shutter = request.samples ? (FxShutter){request.samples, 1} : (FxShutter){1, 0};
    const uint32_t width = area ? area->width : request.width;
    const uint32_t height = area ? area->height : request.height;
    float *pixels = FX_NEW(&stage->arena, float, (size_t)4 * width * height);
    const FxImage image = {FX_PIXELS_FLOAT, .is_transparent = !request.is_opaque,
                           .color.pixels = pixels};
    must(fx_player_draw(stage->player, (FxMoment){&film, request.frame, 0}, area, &image, NULL,
                        &error));
    return (FloatFrame){width, height, pixels};
}

FloatFrame draw_floats(Stage *stage, FloatRequest request) {
    return draw_area(stage, request, NULL);
}

static const float *floats_at(FloatFrame frame, uint32_t x, uint32_t y) {
    assert_true(x < frame.width && y < frame.height);
    return frame.pixels + 4 * ((size_t)y * frame.width + x);
}

Light pixel_light(FloatFrame frame, uint32_t x, uint32_t y) {
    const float *own = floats_at(frame, x, y);
    return (Light){{own[0], own[1], own[2], own[3]}};
}

Light light_mix(Light from, Light to, double blend) {
    for (int i = 0; i < 4; i++)
        from.parts[i] += (to.parts[i] - from.parts[i]) * blend;
    return from;
}

void assert_parts_match_whole(Stage *stage, FloatRequest request) {
    const uint32_t width = request.width, height = request.height;
    const FxRectangle areas[] = {
        {0, height / 2, width, 1},     {0, 0, width, 7},
        {0, height - 5, width, 5},     {width / 3, height / 3, 9, 6},
        {width - 1, height - 1, 1, 1},
    };
    /* The parts come first, so that they can use nothing that the whole has left. */
    FloatFrame parts[FX_COUNT_OF(areas)];
    for (size_t i = 0; i < FX_COUNT_OF(areas); i++)
        parts[i] = draw_area(stage, request, &areas[i]);
    const FloatFrame whole = draw_floats(stage, request);
    assert_memory_not_equal(whole.pixels, whole.pixels + 4,
                            4 * sizeof(float) * (width * height - 1));
    for (size_t i = 0; i < FX_COUNT_OF(areas); i++)
        for (uint32_t y = 0; y < areas[i].height; y++)
            assert_memory_equal(floats_at(parts[i], 0, y),
                                floats_at(whole, areas[i].x, areas[i].y + y),
                                4 * sizeof(float) * areas[i].width);
}

void check_light_near(Light got, Light expected, double tolerance, const char *file, int line) {
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    for (int i = 0; i < 4; i++)
        check_near(got.parts[i], expected.parts[i], tolerance * fmax(1, fabs(expected.parts[i])),
                   names[i], file, line);
}

void check_frames_near(FloatFrame got, FloatFrame expected, double tolerance, const char *file,
                       int line) {
    for (uint32_t y = 0; y < expected.height; y++)
        for (uint32_t x = 0; x < expected.width; x++)
            check_light_near(pixel_light(got, x, y), pixel_light(expected, x, y), tolerance, file,
                             line);
}
