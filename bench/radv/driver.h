/* Puts libfx on RADV's stand-in for an AMD card, which compiles pipelines and can run nothing. The
 * program must be linked with --wrap=dlsym. Work is then dropped, and each pipeline is measured. */
#ifndef FX_BENCH_RADV_DRIVER_H
#define FX_BENCH_RADV_DRIVER_H

#include <stdint.h>

/* X(field, the driver's name for it) */
#define FIGURES(X)                  \
    X(instructions, "Instructions") \
    X(vector_registers, "VGPRs")    \
    X(scalar_registers, "SGPRs")    \
    X(waves, "Subgroups per SIMD")  \
    X(scratch_bytes, "Scratch size")

typedef struct {
#define X(field, name) uint64_t field;
    FIGURES(X)
#undef X
    uint32_t mark; /* for the program's own use; 0 at first */
} Figures;

/* The program defines this. Pipelines of the same code and constants share their figures. */
void on_pipeline(Figures *figures);

#endif
