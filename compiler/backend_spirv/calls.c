#include "compiler/backend_spirv/calls.h"

#include "compiler/ir/kernel/functions.h"

enum {
    /* SPIR-V allows 255 parameters. A function also takes the hidden word. */
    MAX_VALUES = 64,
};

/* A function is defined once for each set of arguments that are opaque, so that a driver that
 * inlines it finds no more hiding than it would have without it. */
struct FxSpirvFunction {
    uint32_t at;
    uint64_t opaque_arguments, opaque_results;
    FxId id, results; /* the second is a struct type */
};

FxKernel fx_spirv_inline(FxArena *arena, const FxKernel *kernel) {
    static const uint32_t main_only =
        FX_KIND(INDEX) | FX_KIND(LOAD) | FX_KIND(CANONICAL) | FX_KIND(COUNT) | FX_KIND(LOOP);
    const uint32_t main_code = fx_kernel_main(kernel);
    if (main_code == 0)
        return *kernel;
    const FxLanes lanes = fx_lanes_analyse(arena, kernel);
    bool *is_inlined = FX_NEW(arena, bool, main_code);
    for (uint32_t at = 0; at < main_code; at = lanes.facts[at].end + 1) {
        const FxFact *fact = &lanes.facts[at];
        const uint32_t results = fact->end - fx_lanes_first_return(&lanes, at);
        is_inlined[at] = (fact->kinds & main_only) || fact->middle - at > MAX_VALUES ||
                         results == 0 || results > MAX_VALUES;
    }
    return fx_kernel_inline(arena, kernel, is_inlined);
}

static void open_function(FxSpirvFunctions *functions, FxSpirvFunction *function) {
    FxModule *module = functions->arithmetic->module;
    const FxInst *code = functions->lanes->code;
    const FxFact *fact = &functions->lanes->facts[function->at];
    FxId types[2 + MAX_VALUES];
    uint32_t count = 0;
    for (uint32_t at = fx_lanes_first_return(functions->lanes, function->at); at < fact->end; at++)
        types[count++] = fx_module_type(code[code[at].operands[0]].type);
    /* A struct of its own also makes the function's type one that is declared only once. */
    function->results =
        fx_module_define(module, FX_MODULE_GLOBALS, SpvOpTypeStruct, 0, types, count);
    types[0] = function->results;
    types[1] = FX_ID_WORD;
    count = 2;
    for (uint32_t at = function->at + 1; at < fact->middle; at++)
        types[count++] = fx_module_type(code[at].type);
    const FxId type =
        fx_module_define(module, FX_MODULE_GLOBALS, SpvOpTypeFunction, 0, types, count);
    function->id =
        FX_DEFINE(module, CODE, SpvOpFunction, function->results, SpvFunctionControlMaskNone, type);
    functions->arithmetic->zero =
        fx_module_define(module, FX_MODULE_CODE, SpvOpFunctionParameter, FX_ID_WORD, NULL, 0);
    for (uint32_t i = 0; i + 2 < count; i++)
        functions->values[function->at + 1 + i] = (FxSpirvValue){
            fx_module_define(module, FX_MODULE_CODE, SpvOpFunctionParameter, types[i + 2], NULL, 0),
            function->opaque_arguments >> i & 1};
    fx_module_label(module, fx_module_id(module));
}

static void close_function(FxSpirvFunctions *functions, FxSpirvFunction *function,
                           uint32_t returns) {
    FxModule *module = functions->arithmetic->module;
    const uint32_t count = functions->lanes->facts[function->at].end - returns;
    FxId members[MAX_VALUES];
    for (uint32_t i = 0; i < count; i++) {
        const FxSpirvValue value =
            functions->values[functions->lanes->code[returns + i].operands[0]];
        members[i] = value.id;
        function->opaque_results |= (uint64_t)value.is_opaque << i;
    }
    const FxId results = fx_module_define(module, FX_MODULE_CODE, SpvOpCompositeConstruct,
                                          function->results, members, count);
    FX_PUT(module, CODE, SpvOpReturnValue, results);
    fx_module_put(module, FX_MODULE_CODE, SpvOpFunctionEnd, NULL, 0);
}

/* The caller's code is set aside meanwhile. */
static FxSpirvFunction definition(FxSpirvFunctions *functions, uint32_t at, uint64_t opaque) {
    for (uint32_t i = 0; i < functions->defined.count; i++)
        if (functions->defined.items[i].at == at &&
            functions->defined.items[i].opaque_arguments == opaque)
            return functions->defined.items[i];
    FxModule *module = functions->arithmetic->module;
    FxWords *code = &module->sections[FX_MODULE_CODE];
    const FxWords caller = *code;
    const FxId block = module->block;
    const FxId zero = functions->arithmetic->zero;
    *code = (FxWords){0};

    FxSpirvFunction function = {at, .opaque_arguments = opaque};
    const uint32_t returns = fx_lanes_first_return(functions->lanes, at);
    open_function(functions, &function);
    functions->emit_body(functions->emitter, functions->lanes->facts[at].middle, returns);
    close_function(functions, &function, returns);
    for (uint32_t i = 0; i < code->count; i++)
        FX_PUSH(module->arena, module->sections[FX_MODULE_FUNCTIONS], code->items[i]);
    FX_PUSH(module->arena, functions->defined, function);

    *code = caller;
    module->block = block;
    functions->arithmetic->zero = zero;
    return function;
}

uint32_t fx_spirv_emit_call(FxSpirvFunctions *functions, uint32_t at) {
    FxModule *module = functions->arithmetic->module;
    const FxInst *code = functions->lanes->code;
    const FxFact *call = &functions->lanes->facts[at];
    const uint32_t count = call->middle - at - 1;
    FxId operands[2 + MAX_VALUES];
    uint64_t opaque = 0;
    for (uint32_t i = 0; i < count; i++) {
        const FxSpirvValue argument = functions->values[code[at + 1 + i].operands[0]];
        operands[2 + i] = argument.id;
        opaque |= (uint64_t)argument.is_opaque << i;
    }
    const FxSpirvFunction function = definition(functions, code[at].number, opaque);
    operands[0] = function.id;
    operands[1] = functions->arithmetic->zero;
    const FxId results = fx_module_define(module, FX_MODULE_CODE, SpvOpFunctionCall,
                                          function.results, operands, 2 + count);
    for (uint32_t i = 0; call->middle + i < call->end; i++)
        functions->values[call->middle + i] =
            (FxSpirvValue){FX_DEFINE(module, CODE, SpvOpCompositeExtract,
                                     fx_module_type(code[call->middle + i].type), results, i),
                           function.opaque_results >> i & 1};
    return call->end;
}
