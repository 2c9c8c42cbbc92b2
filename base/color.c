#include "base/color.h"

/* Newton's method, since libm's pow differs between machines. It falls towards the root from 1. */
static double fifth_root(double value) {
    double root = 1;
    for (int iteration = 0; iteration < 24; iteration++)
        root = (4 * root + value / (root * root * root * root)) / 5;
    return root;
}

double fx_srgb_decode(double channel) {
    const double encoded = channel / 255.0;
    if (encoded <= 0.04045)
        return encoded / 12.92;
    const double base = (channel + 14.025) / (255 + 14.025); /* (encoded + 0.055) / 1.055 */
    return base * base * fifth_root(base * base);
}
