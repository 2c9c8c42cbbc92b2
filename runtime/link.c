/* Giving a pack the kernels that are built into the program. */
#include "format/linked.h"
#include "runtime/player.h"

#include <string.h>

static FxNativeKernel *find(const FxKernels *kernels, FxHash hash) {
    for (uint32_t i = 0; i < kernels->count; i++)
        if (fx_hash_equal((FxHash){kernels->items[i].high, kernels->items[i].low}, hash))
            return kernels->items[i].run;
    return NULL;
}

static FxTarget target_named(const char *name) {
    FxTarget target = 0;
    while (target < FX_TARGET_COUNT && strcmp(fx_target_names[target], name) != 0)
        target++;
    return target;
}

FxStatus fx_pack_link(FxPack *pack, const FxKernels *kernels, FxError *error) {
    const bool is_known = strcmp(kernels->convention, FX_SPELLING_OF(FX_NATIVE_ENTRY)) == 0;
    const FxTarget target = is_known ? target_named(kernels->target) : FX_TARGET_COUNT;
    if (target == FX_TARGET_COUNT)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "the linked kernels are for another release: run fxc --emit c again");
    FxPlan *plan = &pack->plan;
    uint32_t missing = 0;
    for (uint32_t i = 0; i < plan->kernels.count; i++)
        missing += !find(kernels, plan->kernels.items[i].hash);
    if (missing)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "%u of the pack's %u kernels are not among those linked: run fxc --emit c "
                       "on this pack, and build the program again",
                       missing, plan->kernels.count);
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        FxKernelCode *code = &plan->kernels.items[i];
        memset(code->native, 0, sizeof code->native);
        code->linked[target] = find(kernels, code->hash);
    }
    return FX_OK;
}
