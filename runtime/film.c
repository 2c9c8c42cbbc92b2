/* Frame rates as exact ratios, and the number and times of frames. */
#include "runtime/player_parts.h"

#include <float.h>
#include <math.h>

static FxStatus check_fps(double fps, FxStatus blame, FxError *error) {
    if (fps >= 1e-3 && fps <= 1e6)
        return FX_OK;
    return FX_FAIL(error, blame, "fps must be from 0.001 to 1000000, not %.15g", fps);
}

/* The first convergent of the continued fraction that is within rounding of `fps`, or the last
 * that fits. In the range of check_fps a double is a ratio of 64-bit integers, so this is exact. */
static FxRatio ratio_of(double fps) {
    int exponent;
    uint64_t above = (uint64_t)ldexp(frexp(fps, &exponent), DBL_MANT_DIG);
    uint64_t below = (uint64_t)1 << (DBL_MANT_DIG - exponent);
    FxRatio before = {0, 1};
    FxRatio ratio = {1, 0};
    while (below && above / below <= UINT32_MAX) {
        const uint64_t term = above / below;
        const uint64_t numerator = term * ratio.numerator + before.numerator;
        const uint64_t denominator = term * ratio.denominator + before.denominator;
        if (numerator > UINT32_MAX || denominator > UINT32_MAX)
            break;
        before = ratio;
        ratio = (FxRatio){(uint32_t)numerator, (uint32_t)denominator};
        if (fabs((double)numerator / (double)denominator - fps) <= 2 * DBL_EPSILON * fps)
            break;
        const uint64_t remainder = above % below;
        above = below;
        below = remainder;
    }
    return ratio;
}

FxStatus fx_player_set_fps(FxPlayer *player, FxRatio fps, FxError *error) {
    if (!fps.denominator)
        return FX_FAIL(error, FX_BAD_USAGE, "fps cannot have a denominator of 0");
    FX_TRY(check_fps((double)fps.numerator / fps.denominator, FX_BAD_USAGE, error));
    uint32_t divisor = fps.denominator;
    for (uint32_t rest = fps.numerator % divisor; rest;) {
        const uint32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    player->fps = (FxRatio){fps.numerator / divisor, fps.denominator / divisor};
    player->forecast.is_current = false;
    return FX_OK;
}

FxStatus fx_player_film(FxPlayer *player, FxFilm *film, FxError *error) {
    uint32_t size[2];
    FX_TRY(fx_player_size(player, size, error));
    *film = (FxFilm){.width = size[0], .height = size[1], .fps = player->fps, .shutter = {1, 0.5}};
    if (!film->fps.denominator) {
        double fps;
        FX_TRY(fx_player_numbers(player, "fps", &fps, 1, error));
        FX_TRY(check_fps(fps, FX_BAD_INPUT, error));
        film->fps = ratio_of(fps);
    }
    FX_TRY(fx_player_numbers(player, "duration", &film->duration, 1, error));
    /* The margin keeps a product that rounds just past a whole number from gaining a frame. */
    const double frames = ceil(film->duration * film->fps.numerator / film->fps.denominator - 1e-9);
    if (!(film->duration >= 0 && frames <= INT32_MAX))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "a film cannot last %.15g s: it must have from 0 to %d frames",
                       film->duration, INT32_MAX);
    film->frames = (uint32_t)frames;
    return FX_OK;
}

double fx_frame_time(const FxFilm *film, double frame) {
    return frame * film->fps.denominator / film->fps.numerator;
}

double fx_sample_time(const FxFilm *film, uint32_t frame, uint32_t sample) {
    return fx_frame_time(film, frame + film->shutter.open * (sample + 0.5) / film->shutter.samples);
}
