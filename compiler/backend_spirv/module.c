#include "compiler/backend_spirv/module.h"

#include "format/spirv_convention.h"

#include <string.h>

enum {
    VERSION_1_3 = 0x00010300,
};

void fx_module_put(FxModule *module, FxModuleSection section, SpvOp op, const uint32_t *operands,
                   uint32_t count) {
    FX_PUSH(module->arena, module->sections[section], (count + 1) << SpvWordCountShift | op);
    for (uint32_t i = 0; i < count; i++)
        FX_PUSH(module->arena, module->sections[section], operands[i]);
}

FxId fx_module_define(FxModule *module, FxModuleSection section, SpvOp op, FxId type,
                      const uint32_t *operands, uint32_t count) {
    const FxId id = fx_module_id(module);
    FxWords *words = &module->sections[section];
    FX_PUSH(module->arena, *words, (count + (type ? 3 : 2)) << SpvWordCountShift | op);
    if (type)
        FX_PUSH(module->arena, *words, type);
    FX_PUSH(module->arena, *words, id);
    for (uint32_t i = 0; i < count; i++)
        FX_PUSH(module->arena, *words, operands[i]);
    return id;
}

FxModule fx_module_begin(FxArena *arena) {
    FxModule module = {.arena = arena, .next_id = FX_ID_FIRST_FREE};
    uint32_t import[5] = {FX_ID_GLSL};
    memcpy(import + 1, "GLSL.std.450", sizeof "GLSL.std.450");
    FX_PUT(&module, PREAMBLE, SpvOpCapability, SpvCapabilityShader);
    FX_PUT(&module, PREAMBLE, SpvOpCapability, SpvCapabilityImageBuffer);
    fx_module_put(&module, FX_MODULE_PREAMBLE, SpvOpExtInstImport, import, FX_COUNT_OF(import));
    FX_PUT(&module, PREAMBLE, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    FX_PUT(&module, GLOBALS, SpvOpTypeVoid, FX_ID_VOID);
    FX_PUT(&module, GLOBALS, SpvOpTypeBool, FX_ID_BOOL);
    FX_PUT(&module, GLOBALS, SpvOpTypeInt, FX_ID_WORD, 32, 0);
    FX_PUT(&module, GLOBALS, SpvOpTypeFloat, FX_ID_FLOAT, 32);
    FX_PUT(&module, GLOBALS, SpvOpConstantFalse, FX_ID_BOOL, FX_ID_FALSE);
    FX_PUT(&module, GLOBALS, SpvOpConstantTrue, FX_ID_BOOL, FX_ID_TRUE);
    FX_PUT(&module, GLOBALS, SpvOpSpecConstantTrue, FX_ID_BOOL, FX_ID_FLUSH);
    FX_PUT(&module, DECORATIONS, SpvOpDecorate, FX_ID_FLUSH, SpvDecorationSpecId, FX_SPIRV_FLUSH);
    return module;
}

FxBytes fx_module_end(FxModule *module) {
    const uint32_t header[] = {SpvMagicNumber, VERSION_1_3, 0, module->next_id, 0};
    FxText bytes = fx_text(module->arena);
    fx_text_append(&bytes, header, sizeof header);
    for (uint32_t i = 0; i < FX_MODULE_COUNT; i++)
        fx_text_append(&bytes, module->sections[i].items,
                       module->sections[i].count * sizeof(uint32_t));
    return (FxBytes){bytes.data, bytes.size};
}

FxId fx_module_id(FxModule *module) {
    return module->next_id++;
}

FxId fx_module_type(FxType type) {
    return type == FX_BOOL ? FX_ID_BOOL : type == FX_WORD ? FX_ID_WORD : FX_ID_FLOAT;
}

FxId fx_module_constant(FxModule *module, FxId type, uint32_t bits) {
    if (type == FX_ID_BOOL)
        return bits ? FX_ID_TRUE : FX_ID_FALSE;
    FxId id = fx_map_get(&module->constants, fx_pair(type, bits));
    if (id == FX_NONE) {
        id = FX_DEFINE(module, GLOBALS, SpvOpConstant, type, bits);
        fx_map_set(module->arena, &module->constants, fx_pair(type, bits), id);
    }
    return id;
}

void fx_module_label(FxModule *module, FxId label) {
    FX_PUT(module, CODE, SpvOpLabel, label);
    module->block = label;
}

FxId fx_module_when(FxModule *module, FxId condition) {
    const FxId body = fx_module_id(module);
    const FxId after = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpSelectionMerge, after, SpvSelectionControlMaskNone);
    FX_PUT(module, CODE, SpvOpBranchConditional, condition, body, after);
    fx_module_label(module, body);
    return after;
}

void fx_module_end_when(FxModule *module, FxId after) {
    FX_PUT(module, CODE, SpvOpBranch, after);
    fx_module_label(module, after);
}

static bool compares_floats(SpvOp op) {
    return op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual;
}

static FxId result_type(SpvOp op) {
    if (op == SpvOpFAdd || op == SpvOpFMul || op == SpvOpFDiv || op == SpvOpConvertSToF)
        return FX_ID_FLOAT;
    return op >= SpvOpLogicalEqual && op <= SpvOpFUnordGreaterThanEqual ? FX_ID_BOOL : FX_ID_WORD;
}

static FxId exact(FxModule *module, FxId id) {
    FX_PUT(module, DECORATIONS, SpvOpDecorate, id, SpvDecorationNoContraction);
    return id;
}

static FxId operate(FxModule *module, SpvOp op, const uint32_t *operands, uint32_t count) {
    const FxId type = result_type(op);
    const FxId id = fx_module_define(module, FX_MODULE_CODE, op, type, operands, count);
    const bool reads_float =
        compares_floats(op) || op == SpvOpConvertFToS || op == SpvOpConvertFToU;
    return type == FX_ID_FLOAT || reads_float ? exact(module, id) : id;
}

FxId fx_module_unary(FxModule *module, SpvOp op, FxId a) {
    return operate(module, op, FX_OPERANDS(a));
}

FxId fx_module_binary(FxModule *module, SpvOp op, FxId a, FxId b) {
    return operate(module, op, FX_OPERANDS(a, b));
}

FxId fx_module_immediate(FxModule *module, SpvOp op, FxId a, uint32_t word) {
    return fx_module_binary(module, op, a, fx_module_word(module, word));
}

FxId fx_module_extended(FxModule *module, enum GLSLstd450 op, FxId a, FxId b) {
    return FX_DEFINE(module, CODE, SpvOpExtInst, FX_ID_WORD, FX_ID_GLSL, op, a, b);
}

FxId fx_module_extended_float(FxModule *module, enum GLSLstd450 op, FxId a) {
    return exact(module, FX_DEFINE(module, CODE, SpvOpExtInst, FX_ID_FLOAT, FX_ID_GLSL, op, a));
}

FxId fx_module_select(FxModule *module, FxId type, FxId condition, FxId yes, FxId no) {
    return FX_DEFINE(module, CODE, SpvOpSelect, type, condition, yes, no);
}

FxId fx_module_bits(FxModule *module, FxId real) {
    return FX_DEFINE(module, CODE, SpvOpBitcast, FX_ID_WORD, real);
}

FxId fx_module_real(FxModule *module, FxId bits) {
    return FX_DEFINE(module, CODE, SpvOpBitcast, FX_ID_FLOAT, bits);
}
