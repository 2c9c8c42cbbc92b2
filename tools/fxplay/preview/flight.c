#include "tools/fxplay/preview/flight.h"

#include <math.h>

static const double radians_a_height = M_PI;
static const double zoom_a_notch = 0.1;
static const double greatest_zoom = 4.6;
static const double seconds_of_flight = 1.5;
static const double seconds_in_haste = 0.35;

static double within(double value, double limit) {
    return fmin(fmax(value, -limit), limit);
}

void fx_flight_orbit(FxFlight *flight, double across, double down) {
    FxAim *aim = &flight->aim;
    aim->azimuth = remainder(aim->azimuth - across * radians_a_height, 2 * M_PI);
    aim->elevation = within(aim->elevation + down * radians_a_height, M_PI_2);
    flight->is_steered = true;
}

void fx_flight_zoom(FxFlight *flight, double notches) {
    flight->aim.zoom = within(flight->aim.zoom - notches * zoom_a_notch, greatest_zoom);
    flight->is_steered = true;
}

void fx_flight_go(FxFlight *flight, uint32_t viewpoint) {
    flight->goal = viewpoint;
    if (flight->aim.from != flight->aim.to)
        return;
    flight->aim.to = viewpoint;
    *flight = (FxFlight){flight->aim, flight->aim, .is_flying = true, .goal = viewpoint};
}

void fx_flight_advance(FxFlight *flight, double seconds) {
    FxAim *aim = &flight->aim;
    if (!flight->is_flying)
        return;
    const bool is_far = aim->from != aim->to;
    const bool is_leisurely = is_far && flight->goal == aim->to;
    const double u = flight->elapsed =
        fmin(flight->elapsed + seconds / (is_leisurely ? seconds_of_flight : seconds_in_haste), 1);
    const double eased = u * u * (3 - 2 * u);
    aim->progress = is_far && u < 1 ? eased : 0;
    if (!flight->is_steered) {
        aim->azimuth = u < 1 ? flight->start.azimuth * (1 - eased) : 0;
        aim->elevation = u < 1 ? flight->start.elevation * (1 - eased) : 0;
        aim->zoom = flight->start.zoom * (1 - eased);
    }
    if (u < 1)
        return;
    aim->from = aim->to;
    flight->is_flying = false;
    if (flight->goal != aim->to)
        fx_flight_go(flight, flight->goal);
}

bool fx_aim_equal(FxAim a, FxAim b) {
    return a.azimuth == b.azimuth && a.elevation == b.elevation && a.zoom == b.zoom &&
           a.from == b.from && a.to == b.to && a.progress == b.progress;
}
