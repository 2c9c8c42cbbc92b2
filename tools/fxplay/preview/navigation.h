/* Viewport navigation: orbiting, zooming, and flying to the scene's viewpoints. The result is an
 * aim, from which stdlib/film/aids.fx works out the camera. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_NAVIGATION_H
#define FX_TOOLS_FXPLAY_PREVIEW_NAVIGATION_H

#include <stdbool.h>
#include <stdint.h>

/* All zero is the shot's own camera. */
typedef struct {
    double azimuth, elevation; /* radians */
    double zoom;               /* the logarithm of a factor on the distance */
    uint32_t from, to;         /* viewpoints, counted from 1; 0 is the shot's camera */
    double progress;           /* from one to the other */
} FxAim;

typedef struct {
    FxAim aim;
    FxAim start; /* of the flight */
    bool is_flying;
    bool is_steered; /* since then, so its orbit stays where the mouse put it */
    double elapsed;  /* as a share of it */
    uint32_t goal;   /* where it ends, or where the one after it does */
} FxNavigation;

/* A drag, in heights of the picture, rightwards and downwards. */
void fx_navigation_orbit(FxNavigation *navigation, double across, double down);
/* Notches of the wheel, towards the scene. */
void fx_navigation_zoom(FxNavigation *navigation, double notches);
/* Also undoes the orbit and the zoom. A flight that is under way hurries to its end first. */
void fx_navigation_fly_to(FxNavigation *navigation, uint32_t viewpoint);
void fx_navigation_advance(FxNavigation *navigation, double seconds);

bool fx_aim_equal(FxAim a, FxAim b);

#endif
