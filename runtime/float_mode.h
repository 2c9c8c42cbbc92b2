/* The processor's mode for floats. Kernels round to nearest, flush subnormals and never trap,
 * whatever the host has chosen. */
#ifndef FX_RUNTIME_FLOAT_MODE_H
#define FX_RUNTIME_FLOAT_MODE_H

#include <stdint.h>

#if defined __x86_64__
enum {
    FX_KERNEL_FLOAT_MODE =
        0x9fc0 /* MXCSR: flush to zero, all exceptions masked, denormals are zero */
};

static inline uint64_t fx_exchange_float_mode(uint64_t mode) {
    const uint64_t before = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr((uint32_t)mode);
    return before;
}
#elif defined __aarch64__
enum {
    FX_KERNEL_FLOAT_MODE = 1 << 24 /* FPCR.FZ */
};

static inline uint64_t fx_exchange_float_mode(uint64_t mode) {
    uint64_t before;
    __asm__ volatile("mrs %0, fpcr\n\tmsr fpcr, %1" : "=&r"(before) : "r"(mode) : "memory");
    return before;
}
#else
#error "the CPU device knows how to flush subnormals only on x86-64 and AArch64"
#endif

#endif
