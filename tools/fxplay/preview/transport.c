#include "tools/fxplay/preview/transport.h"

#include <math.h>

static const double greatest_lead = 0.25; /* seconds */

static double rate_of(const FxFilm *film) {
    return (double)film->fps.numerator / film->fps.denominator;
}

FxTransport fx_transport(const FxFilm *film, uint32_t frame) {
    return (FxTransport){
        .frames = film->frames, .rate = rate_of(film), .position = frame, .loops = true};
}

void fx_transport_refit(FxTransport *transport, const FxFilm *film) {
    transport->position *= rate_of(film) / transport->rate;
    transport->rate = rate_of(film);
    transport->frames = film->frames;
    if (transport->position >= film->frames)
        transport->position = film->frames - 1;
}

uint32_t fx_transport_frame(const FxTransport *transport) {
    return (uint32_t)transport->position;
}

void fx_transport_advance(FxTransport *transport, double seconds, uint32_t shown) {
    /* Behind the frame on show, the playhead has looped or jumped, and waits for its picture. */
    transport->is_held = !transport->is_paused && transport->position < shown;
    if (transport->is_paused || transport->is_held)
        return;
    const double limit = fmax(shown + 1 + greatest_lead * transport->rate, transport->position);
    const double wanted = transport->position + seconds * transport->rate;
    transport->is_held = wanted > limit;
    transport->position = fmin(wanted, limit);
    if (transport->position < transport->frames)
        return;
    transport->position = transport->loops ? 0 : transport->frames - 1;
    transport->is_paused = !transport->loops;
}

void fx_transport_toggle(FxTransport *transport) {
    transport->is_paused = !transport->is_paused;
    if (!transport->is_paused && fx_transport_frame(transport) + 1 == transport->frames)
        transport->position = 0;
}

void fx_transport_seek(FxTransport *transport, double position) {
    transport->position = fmin(fmax(floor(position), 0), transport->frames - 1);
}
