#include "tests/stdlib/undithered.h"

#include "api/picture.h"

#include <math.h>

static Frame rounded(Stage *stage, uint32_t width, uint32_t height, FxMoment moment) {
    FxError error;
    const size_t count = (size_t)width * height;
    uint16_t *halves = FX_NEW(&stage->arena, uint16_t, 4 * count);
    uint32_t *pixels = FX_NEW(&stage->arena, uint32_t, count);
    const FxImage image = {FX_PIXELS_RGBA16, .color.pixels = halves};
    assert_int_equal(fx_player_draw(stage->player, moment, NULL, &image, NULL, &error), FX_OK);
    for (size_t i = 0; i < 4 * count; i++)
        pixels[i / 4] |= (halves[i] + 128U) / 257 << i % 4 * 8;
    return (Frame){width, height, pixels};
}

Frame render_undithered(Stage *stage, uint32_t width, uint32_t height, double time) {
    FxError error;
    assert_int_equal(fx_player_set_size(stage->player, width, height, &error), FX_OK);
    return rounded(stage, width, height, (FxMoment){.time = time});
}

Frame render_frame_undithered(Stage *stage, uint32_t width, uint32_t height, uint32_t frame,
                              FxShutter shutter) {
    FxError error;
    FxFilm film;
    assert_int_equal(fx_player_set_size(stage->player, width, height, &error), FX_OK);
    assert_int_equal(fx_player_film(stage->player, &film, &error), FX_OK);
    film.shutter = shutter;
    return rounded(stage, width, height, (FxMoment){&film, frame, 0});
}

double second_dither(uint32_t x, uint32_t y) {
    const double plastic = 1.324717957244746;
    const double even = fmod(0.5 + y / plastic + x / (plastic * plastic), 1);
    return fmin(fmax(even, 1 / 32.0), 31 / 32.0) - 0.5;
}
