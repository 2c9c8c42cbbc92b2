#include "tools/fxplay/bands.h"

enum {
    /* Up to this a frame is drawn whole, which is faster. */
    MAX_WHOLE_PIXELS = 1 << 24,
    BAND_BYTES = 160 << 20,
};

FxStatus fx_bands_open(FxBands *bands, FxSession *session, FxError *error) {
    const FxPlayOptions *options = session->options;
    *bands =
        (FxBands){session, .plain.image = {.is_transparent = options->encoding.has_alpha,
                                           .blends_levels = !options->encoding.blends_light,
                                           .color.stride = session->film.width * sizeof(uint32_t)}};
    if (!options->digest && !options->expect)
        return FX_OK;
    bands->hasher = fx_hasher_new();
    return bands->hasher ? FX_OK : FX_FAIL(error, FX_MACHINE, "out of memory");
}

void fx_bands_close(FxBands *bands) {
    fx_hasher_free(bands->hasher);
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

FxStatus fx_bands_choose(FxBands *bands, const FxPlaneSet *like, uint32_t frame, FxError *error) {
    const FxFilm *film = &bands->session->film;
    const uint32_t asked = bands->session->options->fragment_rows;
    bands->rows = asked ? least(asked, film->height) : film->height;
    if (asked || (uint64_t)film->width * film->height <= MAX_WHOLE_PIXELS)
        return FX_OK;
    return fx_player_plane_rows(bands->session->player, (FxMoment){film, frame, 0}, like,
                                BAND_BYTES, &bands->rows, error);
}

void fx_bands_hash(FxBands *bands, const FxImage *image, uint32_t rows) {
    if (bands->hasher && image->format == FX_PIXELS_RGBA8)
        fx_hasher_add(bands->hasher, image->color.pixels, image->color.stride * rows);
}

static FxStatus draw_band(FxBands *bands, uint32_t frame, FxRectangle band,
                          const FxPlaneSet *planes, FxError *error) {
    FxSession *session = bands->session;
    const FxImage *image = &planes->image;
    const bool is_hashed = bands->hasher && image->format == FX_PIXELS_RGBA8;
    const bool is_last = band.y + band.height == session->film.height;
    FxStatus status;
    do
        status = fx_player_draw_planes(session->player, (FxMoment){&session->film, frame, 0}, &band,
                                       planes, is_hashed && is_last ? &bands->state : NULL, error);
    while (fx_session_retries(session, &status, error));
    FX_TRY(status);
    fx_bands_hash(bands, image, band.height);
    if (!is_last)
        bands->show_rows(bands->context, band.y + band.height);
    return FX_OK;
}

static FxPlane lower_by(FxPlane plane, uint32_t rows) {
    return (FxPlane){(char *)plane.pixels + plane.stride * rows, plane.stride};
}

static FxPlaneSet rows_down(FxBands *bands, FxPlaneSet planes, uint32_t rows) {
    bands->aovs.count = 0;
    for (uint32_t i = 0; i < planes.aov_count; i++)
        FX_PUSH(bands->session->arena, bands->aovs,
                (FxNamedPlane){planes.aovs[i].name, lower_by(planes.aovs[i].plane, rows)});
    planes.aovs = bands->aovs.items;
    planes.image.color = lower_by(planes.image.color, rows);
    return planes;
}

FxStatus fx_bands_fill(FxBands *bands, uint32_t frame, FxRectangle area, const FxPlaneSet *planes,
                       FxError *error) {
    for (uint32_t done = 0; done < area.height; done += bands->rows) {
        const FxRectangle band = {0, area.y + done, area.width,
                                  least(bands->rows, area.height - done)};
        const FxPlaneSet part = rows_down(bands, *planes, done);
        FX_TRY(draw_band(bands, frame, band, &part, error));
    }
    return FX_OK;
}

const FxPlaneSet *fx_bands_plain(FxBands *bands) {
    FxPlane *color = &bands->plain.image.color;
    if (!color->pixels)
        color->pixels = FX_NEW(bands->session->arena, char, color->stride * bands->rows);
    return &bands->plain;
}

FxStatus fx_bands_draw_plain(FxBands *bands, uint32_t frame, FxError *error) {
    const FxFilm *film = &bands->session->film;
    for (uint32_t top = 0; top < film->height; top += bands->rows) {
        const FxRectangle band = {0, top, film->width, least(bands->rows, film->height - top)};
        FX_TRY(draw_band(bands, frame, band, fx_bands_plain(bands), error));
    }
    return FX_OK;
}
