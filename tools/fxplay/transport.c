#include "tools/fxplay/transport.h"

#include <math.h>

static const double greatest_lead = 0.25; /* seconds */
static const double radians_a_height = M_PI;
static const double zoom_a_notch = 0.9;
static const double greatest_zoom = 100;

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

FxTransport fx_transport(const FxFilm *film, uint32_t frame) {
    FxTransport transport = {.frames = film->frames,
                             .rate = (double)film->fps.numerator / film->fps.denominator,
                             .position = frame};
    fx_transport_reset_view(&transport);
    return transport;
}

uint32_t fx_transport_frame(const FxTransport *transport) {
    return (uint32_t)transport->position;
}

void fx_transport_advance(FxTransport *transport, double seconds, uint32_t shown) {
    /* Behind the frame on show, the playhead has looped or jumped, and waits for its picture. */
    if (transport->is_paused || transport->position < shown)
        return;
    const double limit = fmax(shown + 1 + greatest_lead * transport->rate, transport->position);
    transport->position = fmin(transport->position + seconds * transport->rate, limit);
    if (transport->position >= transport->frames)
        transport->position = 0;
}

void fx_transport_step(FxTransport *transport, int frames) {
    transport->is_paused = true;
    transport->position = clamp(floor(transport->position) + frames, 0, transport->frames - 1);
}

void fx_transport_orbit(FxTransport *transport, double across, double down) {
    FxView *view = &transport->view;
    view->azimuth -= across * radians_a_height;
    view->elevation = clamp(view->elevation + down * radians_a_height, -M_PI_2, M_PI_2);
}

void fx_transport_zoom(FxTransport *transport, double notches) {
    transport->view.zoom =
        clamp(transport->view.zoom * pow(zoom_a_notch, notches), 1 / greatest_zoom, greatest_zoom);
}

void fx_transport_reset_view(FxTransport *transport) {
    transport->view = (FxView){.zoom = 1};
}
