/* The preview's render thread. It owns the player while it runs and always works on the newest
 * request, so the window never waits for a simulation. */
#ifndef FX_TOOLS_FXPLAY_PAINTER_H
#define FX_TOOLS_FXPLAY_PAINTER_H

#include "tools/fxplay/transport.h"

typedef struct FxPainter FxPainter;

typedef struct {
    uint32_t frame;
    uint32_t width, height;
    FxView view;
} FxPictureRequest;

typedef struct {
    const uint32_t *pixels;   /* null if no picture is new; lasts until the next poll */
    FxPictureRequest picture; /* what those pixels show */
    bool is_busy;             /* more news is on its way */
    bool is_catching_up;      /* a simulation has kept the next picture waiting for a while */
    uint32_t step, goal;
} FxPainterNews;

FxStatus fx_painter_start(FxArena *arena, FxPlayer *player, const FxFilm *film, FxPainter **painter,
                          FxError *error);
/* Asking again for the same picture does nothing. */
void fx_painter_request(FxPainter *painter, const FxPictureRequest *request);
/* Fails once rendering has. */
FxStatus fx_painter_poll(FxPainter *painter, FxPainterNews *news, FxError *error);
void fx_painter_stop(FxPainter *painter);

#endif
