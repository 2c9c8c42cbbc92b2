#include "base/units.h"

#include <math.h>
#include <string.h>

bool fx_unit_apply(double *number, const char *unit) {
    if (strcmp(unit, "ms") == 0)
        *number /= 1000;
    else if (strcmp(unit, "deg") == 0)
        *number = *number / 180 * M_PI;
    else
        return !*unit || strcmp(unit, "s") == 0;
    return true;
}
