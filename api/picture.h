/* Pictures: a frame, or any rectangle of it, in the caller's memory.
 *
 * A rectangle has exactly the pixels that the whole frame has there, on every device, and takes
 * memory in proportion to its own size. Nothing is allocated while rectangles keep to one size and
 * images to one kind. An effect such as bloom needs light from everywhere, so it costs the first
 * rectangle of a frame a pass over all of that frame; the others of the same frame do not pay. */
#ifndef FX_API_PICTURE_H
#define FX_API_PICTURE_H

#include "api/player.h"

/* Numbers are in the host's byte order. With straight alpha, light that only adds gets the least
 * alpha that can carry it, so a glow survives compositing. */
typedef enum {
    FX_PIXELS_RGBA8,  /* 4 uint8_t: sRGB, straight alpha */
    FX_PIXELS_RGB565, /* 1 uint16_t: sRGB with red highest, dithered from RGBA8; always opaque */
    FX_PIXELS_RGBA16, /* 4 uint16_t: sRGB, straight alpha */
    FX_PIXELS_FLOAT,  /* 4 float: linear, premultiplied, after the look, and not clipped to 1 */
} FxPixelFormat;

/* In pixels from the frame's top left. */
typedef struct {
    uint32_t x, y, width, height;
} FxRectangle;

/* Rows of pixels, top first. They need no alignment. */
typedef struct {
    void *pixels;  /* the rectangle's first; null if this plane is not wanted */
    size_t stride; /* bytes from one row to the next; 0: rows follow each other with no gap */
} FxPlane;

/* What a pixel of the id pass shows. */
typedef struct {
    uint32_t layer; /* counted from 1 in the order in which the shot lists them; 0: nothing */
    uint32_t item;  /* the particle's id, or 0 in a layer without particles */
} FxPixelId;

/* Where a picture goes. The passes tell of the nearest thing in each pixel at the middle of the
 * shutter's time, in the frame's own shot, and are never blurred or blended. */
typedef struct {
    FxPixelFormat format;
    bool is_transparent; /* leave out the background and the sky */
    bool blends_levels;  /* straight alpha is for blending sRGB levels, not linear light */
    FxPlane color;
    FxPlane depth;  /* 1 float: the distance in front of the camera, or FLT_MAX for nothing */
    FxPlane normal; /* 3 float: of length 1, in the scene's axes, or 0 for nothing */
    FxPlane id;     /* 1 FxPixelId */
} FxImage;

/* A frame of a film, with its motion blur; or without a film, the instant `time`. */
typedef struct {
    const FxFilm *film;
    uint32_t frame;
    double time;
} FxMoment;

size_t fx_pixel_size(FxPixelFormat format);

/* Draws `area`, which must lie in the frame. A null one is all of the frame, and then a film must
 * have the player's size. If `state` is not null it gets the hash of the simulation state that the
 * last sample was made from. A null image, or one with no planes, is drawn and left on the
 * device. */
FxStatus fx_player_draw(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                        const FxImage *image, FxHash *state, FxError *error);

/* Takes a finished band, which stays untouched until the next call of this returns. So a host may
 * start sending it and return at once, and wait for that in the next call. Any status but FX_OK
 * ends the frame, and is its result. */
typedef FxStatus FxBandTaker(void *context, FxRectangle band, const FxImage *image, FxError *error);

typedef struct {
    uint32_t rows;     /* of each band, but perhaps the last */
    FxImage images[2]; /* used by turns; of one kind, and they may share their pixels */
    FxBandTaker *take; /* or null */
    void *context;
} FxFragments;

/* Like fx_player_draw, in bands from the top down. Each frame starts with the first image. */
FxStatus fx_player_draw_fragments(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                                  const FxFragments *fragments, FxHash *state, FxError *error);

/* The most rows for which a band of the frame, drawn into an image like this one, takes no more
 * than `bytes` beyond what a band of one row does. Only whether its planes are null matters. It
 * needs no device, and frees the arrays of the last picture, so ask once and not for each frame. */
FxStatus fx_player_fragment_rows(FxPlayer *player, FxMoment moment, const FxImage *like,
                                 uint64_t bytes, uint32_t *rows, FxError *error);

/* An AOV that fx_pack_plane lists, and where it goes. */
typedef struct {
    const char *name;
    FxPlane plane;
} FxNamedPlane;

/* An image, and any of the pack's AOVs beside it. */
typedef struct {
    FxImage image;
    const FxNamedPlane *aovs;
    uint32_t aov_count;
} FxPlaneSet;

/* Like fx_player_draw and fx_player_fragment_rows, for those. */
FxStatus fx_player_draw_planes(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                               const FxPlaneSet *planes, FxHash *state, FxError *error);
FxStatus fx_player_plane_rows(FxPlayer *player, FxMoment moment, const FxPlaneSet *like,
                              uint64_t bytes, uint32_t *rows, FxError *error);

/* fx_player_draw_planes in two halves, so that a GPU can send one frame while it makes the next.
 * `state` is set at once. While the player `is_drawing`, the planes belong to it: they are filled
 * once fx_player_end_draw or a later draw has returned FX_OK. After a later draw has failed, or the
 * device has been replaced, fx_player_end_draw says whether they were. */
FxStatus fx_player_start_draw(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                              const FxPlaneSet *planes, FxHash *state, FxError *error);
bool fx_player_is_drawing(const FxPlayer *player);
FxStatus fx_player_end_draw(FxPlayer *player, FxError *error);

#endif
