/* The units that a number may carry. Scenes and command lines share this arithmetic, so that one
 * spelling gives the same bits in both. */
#ifndef FX_BASE_UNITS_H
#define FX_BASE_UNITS_H

#include <stdbool.h>

/* Converts to seconds or radians. False unless `unit` is "s", "ms", "deg" or empty. */
bool fx_unit_apply(double *number, const char *unit);

#endif
