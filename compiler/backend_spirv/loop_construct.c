#include "compiler/backend_spirv/loop_construct.h"

FxLoopConstruct fx_loop_construct_begin(FxModule *module) {
    FxLoopConstruct construct = {.module = module, .before = module->block};
    construct.header = fx_module_id(module);
    construct.latch = fx_module_id(module);
    construct.after = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpBranch, construct.header);
    fx_module_label(module, construct.header);
    return construct;
}

FxId fx_loop_construct_phi(FxLoopConstruct *construct, FxId type, FxId first) {
    FxModule *module = construct->module;
    const FxId phi =
        FX_DEFINE(module, CODE, SpvOpPhi, type, first, construct->before, 0, construct->latch);
    FX_PUSH(module->arena, construct->phis,
            (FxLoopConstructPhi){type, phi, module->sections[FX_MODULE_CODE].count - 2});
    return phi;
}

void fx_loop_construct_while(FxLoopConstruct *construct, FxId condition) {
    FxModule *module = construct->module;
    const FxId body = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpLoopMerge, construct->after, construct->latch,
           SpvLoopControlMaskNone);
    FX_PUT(module, CODE, SpvOpBranchConditional, condition, body, construct->after);
    fx_module_label(module, body);
}

void fx_loop_construct_end(FxLoopConstruct *construct, FxId goes_on, FxId *values) {
    FxModule *module = construct->module;
    const FxId last = module->block;
    FX_PUT(module, CODE, SpvOpBranchConditional, goes_on, construct->latch, construct->after);
    fx_module_label(module, construct->latch);
    FX_PUT(module, CODE, SpvOpBranch, construct->header);
    fx_module_label(module, construct->after);
    for (uint32_t i = 0; i < construct->phis.count; i++) {
        const FxLoopConstructPhi phi = construct->phis.items[i];
        module->sections[FX_MODULE_CODE].items[phi.next_at] = values[i];
        values[i] =
            FX_DEFINE(module, CODE, SpvOpPhi, phi.type, phi.id, construct->header, values[i], last);
    }
}
