/* How much parallel work the machine offers. */
#ifndef FX_BASE_CORES_H
#define FX_BASE_CORES_H

#include <stdint.h>

/* The cores that this thread may run on; at least 1. */
uint32_t fx_core_count(void);

#endif
