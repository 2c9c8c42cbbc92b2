#include "compiler/backend_spirv/cycle.h"

FxCycle fx_cycle_begin(FxModule *module) {
    FxCycle cycle = {.module = module, .before = module->block};
    cycle.header = fx_module_id(module);
    cycle.latch = fx_module_id(module);
    cycle.after = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpBranch, cycle.header);
    fx_module_label(module, cycle.header);
    return cycle;
}

FxId fx_cycle_phi(FxCycle *cycle, FxId type, FxId first) {
    FxModule *module = cycle->module;
    const FxId phi = FX_DEFINE(module, CODE, SpvOpPhi, type, first, cycle->before, 0, cycle->latch);
    FX_PUSH(module->arena, cycle->phis,
            (FxCyclePhi){type, phi, module->sections[FX_MODULE_CODE].count - 2});
    return phi;
}

void fx_cycle_while(FxCycle *cycle, FxId condition) {
    FxModule *module = cycle->module;
    const FxId body = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpLoopMerge, cycle->after, cycle->latch, SpvLoopControlMaskNone);
    FX_PUT(module, CODE, SpvOpBranchConditional, condition, body, cycle->after);
    fx_module_label(module, body);
}

void fx_cycle_end(FxCycle *cycle, FxId goes_on, FxId *values) {
    FxModule *module = cycle->module;
    const FxId last = module->block;
    FX_PUT(module, CODE, SpvOpBranchConditional, goes_on, cycle->latch, cycle->after);
    fx_module_label(module, cycle->latch);
    FX_PUT(module, CODE, SpvOpBranch, cycle->header);
    fx_module_label(module, cycle->after);
    for (uint32_t i = 0; i < cycle->phis.count; i++) {
        const FxCyclePhi phi = cycle->phis.items[i];
        module->sections[FX_MODULE_CODE].items[phi.next_at] = values[i];
        values[i] =
            FX_DEFINE(module, CODE, SpvOpPhi, phi.type, phi.id, cycle->header, values[i], last);
    }
}
