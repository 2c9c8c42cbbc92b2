/* The preview's playhead and view: what input does, apart from any window or renderer. */
#ifndef FX_TOOLS_FXPLAY_TRANSPORT_H
#define FX_TOOLS_FXPLAY_TRANSPORT_H

#include "api/player.h"
#include "base/text.h"

/* On top of the shot's own camera: radians, and a factor on its distance. */
typedef struct {
    double azimuth, elevation, zoom;
} FxView;

typedef struct {
    uint32_t frames;
    double rate;     /* frames a second */
    double position; /* in frames */
    bool is_paused;
    FxView view;
} FxTransport;

FxTransport fx_transport(const FxFilm *film, uint32_t frame);
uint32_t fx_transport_frame(const FxTransport *transport);

/* Plays for some real time, and loops. The playhead never gets far ahead of the frame on show, so a
 * scene that is slower than real time plays slowly instead of falling ever further behind. */
void fx_transport_advance(FxTransport *transport, double seconds, uint32_t shown);
/* Pauses, and stops at either end. */
void fx_transport_step(FxTransport *transport, int frames);

/* A drag, in heights of the picture, rightwards and downwards. */
void fx_transport_orbit(FxTransport *transport, double across, double down);
/* Notches of the wheel, towards the scene. */
void fx_transport_zoom(FxTransport *transport, double notches);
void fx_transport_reset_view(FxTransport *transport);

#endif
