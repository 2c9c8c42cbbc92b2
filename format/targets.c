/* Which targets this processor runs. */
#include "format/plan.h"

bool fx_cpu_runs(FxTarget target) {
#if defined __x86_64__
    const bool has_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool has_v4 = has_v3 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return target == FX_TARGET_SCALAR || target == FX_TARGET_X86_64 ||
           (target == FX_TARGET_X86_64_V3 && has_v3) || (target == FX_TARGET_X86_64_V4 && has_v4);
#else
    return target == FX_TARGET_SCALAR || target == FX_TARGET_ARM64;
#endif
}

/* Within one architecture a later target is a wider one. */
FxTarget fx_cpu_best_target(void) {
    FxTarget target = FX_TARGET_COUNT - 1;
    while (!fx_cpu_runs(target))
        target--;
    return target;
}
