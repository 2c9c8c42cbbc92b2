/* How hard pressed the machine is, by the limits of the process's control groups if it has any.
 * `root` holds proc/ and sys/. */
#ifndef FX_TOOLS_COMMON_LOAD_H
#define FX_TOOLS_COMMON_LOAD_H

#include <stdint.h>

/* The share of memory in use at which caches are shed, in every mode, and that under which they
 * may grow back. */
#define FX_MEMORY_PRESSURE 0.80
#define FX_MEMORY_CALM 0.70

typedef struct {
    uint64_t bytes; /* the least of the limits; UINT64_MAX if none is known */
    double used;    /* the greatest share of any limit, without files that can be dropped */
} FxMemoryLoad;

/* $FX_SYSTEM_ROOT, or else empty. */
const char *fx_load_root(void);
FxMemoryLoad fx_load_memory(const char *root);
/* The cores' worth of time that the process may take, which a quota can make a fraction. */
double fx_load_cores(const char *root);
/* The processor time so far, and the most memory that has been resident, of this process and of its
 * child `other`, unless that is 0. */
double fx_load_processor_seconds(int other);
uint64_t fx_load_peak_bytes(int other);

#endif
