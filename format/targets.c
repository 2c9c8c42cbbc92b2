/* Which targets this processor runs. */
#include "format/plan.h"

#if defined __x86_64__
#include <cpuid.h>
#include <stdatomic.h>

/* The registers that the system saves, as bits of XCR0. */
enum {
    SAVES_AVX = 0x06,
    SAVES_AVX512 = 0xe0
};

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

/* __builtin_cpu_supports would link 5 KB that tell models apart, into libfx and into its child. */
static FxTarget ask_processor(void) {
    uint32_t a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA) ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d))
        return FX_TARGET_X86_64;
    uint32_t saved;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, SAVES_AVX) || !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2))
        return FX_TARGET_X86_64;
    const uint32_t v4 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
    return has_all(saved, SAVES_AVX512) && has_all(b, v4) ? FX_TARGET_X86_64_V4
                                                          : FX_TARGET_X86_64_V3;
}

/* The answer is kept, since each question traps in a virtual machine. */
FxTarget fx_cpu_best_target(void) {
    static _Atomic FxTarget best = FX_TARGET_SCALAR;
    if (best == FX_TARGET_SCALAR)
        best = ask_processor();
    return best;
}

bool fx_cpu_runs(FxTarget target) {
    return target == FX_TARGET_SCALAR ||
           (target >= FX_TARGET_X86_64 && target <= fx_cpu_best_target());
}
#else
FxTarget fx_cpu_best_target(void) {
    return FX_TARGET_ARM64;
}

bool fx_cpu_runs(FxTarget target) {
    return target == FX_TARGET_SCALAR || target == FX_TARGET_ARM64;
}
#endif
