#include "tools/fxplay/preview/navigation.h"

#include <math.h>

static const double radians_a_height = M_PI;
static const double zoom_a_notch = 0.1;
static const double greatest_zoom = 4.6;
static const double seconds_of_flight = 1.5;
static const double seconds_in_haste = 0.35;

static double within(double value, double limit) {
    return fmin(fmax(value, -limit), limit);
}

void fx_navigation_orbit(FxNavigation *navigation, double across, double down) {
    FxAim *aim = &navigation->aim;
    aim->azimuth = remainder(aim->azimuth - across * radians_a_height, 2 * M_PI);
    aim->elevation = within(aim->elevation + down * radians_a_height, M_PI_2);
    navigation->is_steered = true;
}

void fx_navigation_zoom(FxNavigation *navigation, double notches) {
    navigation->aim.zoom = within(navigation->aim.zoom - notches * zoom_a_notch, greatest_zoom);
    navigation->is_steered = true;
}

void fx_navigation_fly_to(FxNavigation *navigation, uint32_t viewpoint) {
    navigation->goal = viewpoint;
    if (navigation->aim.from != navigation->aim.to)
        return;
    navigation->aim.to = viewpoint;
    *navigation =
        (FxNavigation){navigation->aim, navigation->aim, .is_flying = true, .goal = viewpoint};
}

void fx_navigation_advance(FxNavigation *navigation, double seconds) {
    FxAim *aim = &navigation->aim;
    if (!navigation->is_flying)
        return;
    const bool is_far = aim->from != aim->to;
    const bool is_leisurely = is_far && navigation->goal == aim->to;
    const double u = navigation->elapsed = fmin(
        navigation->elapsed + seconds / (is_leisurely ? seconds_of_flight : seconds_in_haste), 1);
    const double eased = u * u * (3 - 2 * u);
    aim->progress = is_far && u < 1 ? eased : 0;
    if (!navigation->is_steered) {
        aim->azimuth = u < 1 ? navigation->start.azimuth * (1 - eased) : 0;
        aim->elevation = u < 1 ? navigation->start.elevation * (1 - eased) : 0;
        aim->zoom = navigation->start.zoom * (1 - eased);
    }
    if (u < 1)
        return;
    aim->from = aim->to;
    navigation->is_flying = false;
    if (navigation->goal != aim->to)
        fx_navigation_fly_to(navigation, navigation->goal);
}

bool fx_aim_equal(FxAim a, FxAim b) {
    return a.azimuth == b.azimuth && a.elevation == b.elevation && a.zoom == b.zoom &&
           a.from == b.from && a.to == b.to && a.progress == b.progress;
}
