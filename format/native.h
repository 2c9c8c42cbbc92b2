/* How the CPU device calls a kernel's native build.
 *
 * This text also opens the C prelude, so packs hold code that was built against it. A change of
 * layout or meaning needs a new FX_NATIVE_ENTRY, which older builds then fail to offer. */
#ifndef FX_FORMAT_NATIVE_H
#define FX_FORMAT_NATIVE_H

#include <stdint.h>

#define FX_NATIVE_ENTRY fx_kernel_4

enum {
    FX_NATIVE_LANES = 16, /* every build's lane count divides this */
    FX_NATIVE_WINDOW_WORDS = 1 << 19,
};

/* FX_NATIVE_LANES zeros lie on each side of every column, so a load needs no branch: it clamps its
 * index. */
typedef struct {
    uint32_t *const *columns;
    uint32_t length;
} FxNativeBuffer;

/* What follows the zeros after a column. A block is FX_NATIVE_LANES elements, and one that is
 * marked holds only zeros. A kernel may ignore this: the marks are then cleared after it has run.
 */
typedef struct {
    uint32_t state;
    uint8_t marks[];
} FxNativeBlanks;

enum {
    FX_BLANKS_NONE,    /* no block is marked */
    FX_BLANKS_KEPT,    /* what a kernel sets if it keeps the marks true */
    FX_BLANKS_IN_DOUBT /* during a kernel that may write the column, until it does so */
};

/* Where a thread gathers what it scatters. It holds nothing between calls. */
typedef struct {
    uint32_t words[FX_NATIVE_WINDOW_WORDS];
} FxNativeWindow;

/* A rectangle of the grid, whose rows are numbered y + height * z. */
typedef struct {
    const FxNativeBuffer *buffers; /* one a binding */
    const uint32_t *uniforms;
    uint64_t *counters;     /* the calling thread's own */
    FxNativeWindow *window; /* likewise; null if no other thread is running the kernel */
    uint32_t width, height;
    uint32_t first_x, end_x; /* first_x is a multiple of FX_NATIVE_LANES */
    uint32_t first_row, end_row;
} FxNativeWork;

/* The caller has set the thread to round to nearest and to flush subnormals. */
typedef void FxNativeKernel(const FxNativeWork *work);

#endif
