/* Its driver has the fault that $FX_FAULT names, in every module that it is given. */
#include "tests/vulkan/stand_in.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>

enum {
    HEADER_WORDS = 5
};

/* One op is taken for another. */
static const struct {
    const char *name;
    SpvOp right, wrong;
} mix_ups[] = {
    {"atomic_add", SpvOpAtomicIAdd, SpvOpAtomicExchange},
    {"atomic_smin", SpvOpAtomicSMin, SpvOpAtomicUMin},
    {"atomic_smax", SpvOpAtomicSMax, SpvOpAtomicUMax},
    {"atomic_umin", SpvOpAtomicUMin, SpvOpAtomicAnd},
    {"atomic_umax", SpvOpAtomicUMax, SpvOpAtomicSMax},
};

static PFN_vkCreateShaderModule real_create;

static bool has_fault(const char *name) {
    const char *fault = getenv("FX_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static SpvOp op_of(const uint32_t *inst) {
    return *inst & SpvOpCodeMask;
}

static uint32_t length_of(const uint32_t *inst) {
    return *inst >> SpvWordCountShift;
}

/* The device's own shaders are told from kernels by the tool that made them. */
static bool is_from_glslang(const uint32_t *module) {
    return module[2] >> 16 == 8;
}

/* `bound` keeps that of the latest loop. */
static void miscompile_kernel(uint32_t *inst, uint32_t *before, uint32_t *bound) {
    const SpvOp op = op_of(inst);
    for (size_t i = 0; i < sizeof mix_ups / sizeof *mix_ups; i++)
        if (op == mix_ups[i].right && has_fault(mix_ups[i].name))
            *inst ^= op ^ mix_ups[i].wrong;
    if (op == SpvOpBranchConditional && op_of(before) == SpvOpSelectionMerge &&
        inst[3] != before[1] && has_fault("arms")) {
        const uint32_t first = inst[2];
        inst[2] = inst[3];
        inst[3] = first;
    }
    /* A phi that takes the value of the next one gets what that is about to become. */
    if (op == SpvOpPhi && op_of(before) == SpvOpPhi && before[5] == inst[2] && has_fault("phis"))
        before[5] = inst[5];
    /* A loop stops early by setting its counter to its bound. */
    if (op == SpvOpLoopMerge && op_of(before) == SpvOpSLessThan)
        *bound = before[4];
    if (op == SpvOpSelect && inst[4] == *bound && has_fault("stops"))
        inst[4] = inst[5];
    if (op == SpvOpExtInst && inst[4] == GLSLstd450FindILsb && has_fault("lowest_bit"))
        inst[4] = GLSLstd450FindUMsb;
}

/* Gives whether the instruction is kept. */
static bool miscompile_shader(uint32_t *inst) {
    if (op_of(inst) == SpvOpShiftRightLogical && has_fault("shader_shifts"))
        *inst ^= SpvOpShiftRightLogical ^ SpvOpShiftLeftLogical;
    return op_of(inst) != SpvOpControlBarrier || !has_fault("shader_barriers");
}

static VkResult create(VkDevice device, const VkShaderModuleCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    uint32_t *words = malloc(info->codeSize);
    if (!words)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    memcpy(words, info->pCode, HEADER_WORDS * sizeof *words);
    uint32_t *end = words + HEADER_WORDS;
    uint32_t *before = end;
    uint32_t bound = 0;
    for (size_t at = HEADER_WORDS; at < info->codeSize / 4; at += length_of(info->pCode + at)) {
        memcpy(end, info->pCode + at, length_of(info->pCode + at) * sizeof *words);
        if (!is_from_glslang(words))
            miscompile_kernel(end, before, &bound);
        else if (!miscompile_shader(end))
            continue;
        before = end;
        end += length_of(end);
    }
    VkShaderModuleCreateInfo changed = *info;
    changed.pCode = words;
    changed.codeSize = (size_t)(end - words) * sizeof *words;
    const VkResult result = real_create(device, &changed, allocator, module);
    free(words);
    return result;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    if (strcmp(name, "vkCreateShaderModule") != 0)
        return find_next(instance, name);
    real_create = (PFN_vkCreateShaderModule)find_next(instance, name);
    return (PFN_vkVoidFunction)create;
}
