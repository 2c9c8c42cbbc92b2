#include "compiler/backend_spirv/cycle.h"

enum {
    PHI_WORDS = 7,
    PHI_SECOND_VALUE = 5,
};

FxCycle fx_cycle_begin(FxModule *module) {
    FxCycle cycle = {.module = module, .before = module->block};
    cycle.header = fx_module_id(module);
    cycle.latch = fx_module_id(module);
    cycle.after = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpBranch, cycle.header);
    fx_module_label(module, cycle.header);
    cycle.next_phi = module->sections[FX_SECTION_CODE].count;
    return cycle;
}

FxId fx_cycle_phi(FxCycle *cycle, FxId type, FxId first) {
    return FX_DEFINE(cycle->module, CODE, SpvOpPhi, type, first, cycle->before, 0, cycle->latch);
}

void fx_cycle_while(FxCycle *cycle, FxId condition) {
    FxModule *module = cycle->module;
    const FxId body = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpLoopMerge, cycle->after, cycle->latch, SpvLoopControlMaskNone);
    FX_PUT(module, CODE, SpvOpBranchConditional, condition, body, cycle->after);
    fx_module_label(module, body);
}

void fx_cycle_next(FxCycle *cycle, FxId value) {
    cycle->module->sections[FX_SECTION_CODE].items[cycle->next_phi + PHI_SECOND_VALUE] = value;
    cycle->next_phi += PHI_WORDS;
}

void fx_cycle_end(FxCycle *cycle) {
    FxModule *module = cycle->module;
    FX_PUT(module, CODE, SpvOpBranch, cycle->latch);
    fx_module_label(module, cycle->latch);
    FX_PUT(module, CODE, SpvOpBranch, cycle->header);
    fx_module_label(module, cycle->after);
}
