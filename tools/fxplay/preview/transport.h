/* The preview's playhead, apart from any window or renderer. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_TRANSPORT_H
#define FX_TOOLS_FXPLAY_PREVIEW_TRANSPORT_H

#include "api/player.h"

typedef struct {
    uint32_t frames;
    double rate;     /* frames a second */
    double position; /* in frames */
    bool is_paused, loops;
    bool is_held; /* by a picture that is late, when it was last advanced */
} FxTransport;

/* It plays, and loops. */
FxTransport fx_transport(const FxFilm *film, uint32_t frame);
/* Keeps the time in a film of another rate or length, or goes to its end. */
void fx_transport_refit(FxTransport *transport, const FxFilm *film);
uint32_t fx_transport_frame(const FxTransport *transport);

/* Plays for some real time. The playhead never gets far ahead of the frame on show, so a scene that
 * is slower than real time plays slowly instead of falling ever further behind. */
void fx_transport_advance(FxTransport *transport, double seconds, uint32_t shown);
/* Playing from the last frame starts again. */
void fx_transport_toggle(FxTransport *transport);
/* To the frame that holds this position, or to the nearer end. */
void fx_transport_seek(FxTransport *transport, double position);

#endif
