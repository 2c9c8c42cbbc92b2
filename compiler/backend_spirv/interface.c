#include "compiler/backend_spirv/interface.h"

#include "format/spirv_convention.h"

enum {
    MAIN_NAME = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24,
    DEFAULT_GROUP_WIDTH = 64,
};

static FxId pointer_type(FxModule *module, SpvStorageClass storage, FxId type) {
    return FX_DEFINE(module, GLOBALS, SpvOpTypePointer, 0, storage, type);
}

/* A pointer to a block whose one member is the array. */
static FxId block_type(FxModule *module, SpvStorageClass storage, FxId array, uint32_t stride) {
    const FxId block = FX_DEFINE(module, GLOBALS, SpvOpTypeStruct, 0, array);
    FX_PUT(module, DECORATIONS, SpvOpDecorate, array, SpvDecorationArrayStride, stride);
    FX_PUT(module, DECORATIONS, SpvOpDecorate, block, SpvDecorationBlock);
    FX_PUT(module, DECORATIONS, SpvOpMemberDecorate, block, 0, SpvDecorationOffset, 0);
    return pointer_type(module, storage, block);
}

static FxId bind(FxModule *module, SpvStorageClass storage, FxId type, uint32_t binding) {
    const FxId variable = FX_DEFINE(module, GLOBALS, SpvOpVariable, type, storage);
    FX_PUT(module, DECORATIONS, SpvOpDecorate, variable, SpvDecorationDescriptorSet, 0);
    FX_PUT(module, DECORATIONS, SpvOpDecorate, variable, SpvDecorationBinding, binding);
    return variable;
}

static FxId parameter(FxSpirvInterface *interface, FxModuleSection section, uint32_t word) {
    FxModule *module = interface->module;
    const FxId member = fx_module_word(module, 0);
    const FxId row = fx_module_word(module, word / 4);
    const FxId component = fx_module_word(module, word % 4);
    const FxId pointer =
        fx_module_define(module, section, SpvOpAccessChain, interface->uniform_pointer,
                         FX_OPERANDS(interface->parameters, member, row, component));
    return fx_module_define(module, section, SpvOpLoad, FX_ID_WORD, FX_OPERANDS(pointer));
}

static void declare_parameters(FxSpirvInterface *interface, const FxKernel *kernel) {
    FxModule *module = interface->module;
    const uint32_t bindings = kernel->bindings.count;
    interface->first_uniform = fx_spirv_first_uniform(bindings);
    interface->first_texels = fx_spirv_first_texels(bindings);
    interface->row = FX_DEFINE(module, GLOBALS, SpvOpTypeVector, 0, FX_ID_WORD, 4);
    const FxId rows =
        fx_module_word(module, (interface->first_uniform + kernel->uniform_count + 3) / 4);
    const FxId array = FX_DEFINE(module, GLOBALS, SpvOpTypeArray, 0, interface->row, rows);
    interface->parameters =
        bind(module, SpvStorageClassUniform, block_type(module, SpvStorageClassUniform, array, 16),
             FX_SPIRV_PARAMETERS);
    interface->uniform_pointer = pointer_type(module, SpvStorageClassUniform, FX_ID_WORD);
    interface->zero = parameter(interface, FX_MODULE_ENTRY, FX_SPIRV_ZERO);
}

static void declare_buffers(FxSpirvInterface *interface, const FxKernel *kernel) {
    FxModule *module = interface->module;
    const SpvStorageClass storage = SpvStorageClassStorageBuffer;
    const FxId array = FX_DEFINE(module, GLOBALS, SpvOpTypeRuntimeArray, 0, FX_ID_WORD);
    const FxId type = block_type(module, storage, array, 4);
    interface->storage_pointer = pointer_type(module, storage, FX_ID_WORD);
    interface->report = bind(module, storage, type, FX_SPIRV_REPORT);
    interface->buffers = FX_NEW(module->arena, FxSpirvBuffer, kernel->bindings.count);
    for (uint32_t i = 0; i < kernel->bindings.count; i++) {
        FxSpirvBuffer *buffer = &interface->buffers[i];
        const uint32_t access = kernel->bindings.items[i].access;
        if (!access)
            continue;
        buffer->variable = bind(module, storage, type, FX_SPIRV_FIRST_BUFFER + i);
        FX_PUT(module, DECORATIONS, SpvOpDecorate, buffer->variable, SpvDecorationRestrict);
        buffer->is_only_read = access == FX_READS;
        buffer->is_at_offset = access & FX_AT_OFFSET;
        if (buffer->is_only_read)
            FX_PUT(module, DECORATIONS, SpvOpDecorate, buffer->variable, SpvDecorationNonWritable);
        buffer->length = parameter(interface, FX_MODULE_ENTRY, FX_SPIRV_SHAPES + 2 * i);
        buffer->stride = parameter(interface, FX_MODULE_ENTRY, FX_SPIRV_SHAPES + 2 * i + 1);
    }
}

static void declare_group_size(FxModule *module, FxId triple) {
    FxId sizes[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        sizes[axis] = FX_DEFINE(module, GLOBALS, SpvOpSpecConstant, FX_ID_WORD,
                                axis == 0 ? DEFAULT_GROUP_WIDTH : 1);
        FX_PUT(module, DECORATIONS, SpvOpDecorate, sizes[axis], SpvDecorationSpecId,
               FX_SPIRV_GROUP_SIZE + axis);
    }
    const FxId size =
        fx_module_define(module, FX_MODULE_GLOBALS, SpvOpSpecConstantComposite, triple, sizes, 3);
    FX_PUT(module, DECORATIONS, SpvOpDecorate, size, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
}

/* Opens main, and gives the invocation's coordinates. */
static FxId declare_main(FxModule *module) {
    const FxId triple = FX_DEFINE(module, GLOBALS, SpvOpTypeVector, 0, FX_ID_WORD, 3);
    const FxId input = pointer_type(module, SpvStorageClassInput, triple);
    const FxId invocation = FX_DEFINE(module, GLOBALS, SpvOpVariable, input, SpvStorageClassInput);
    FX_PUT(module, DECORATIONS, SpvOpDecorate, invocation, SpvDecorationBuiltIn,
           SpvBuiltInGlobalInvocationId);
    declare_group_size(module, triple);

    const FxId signature = FX_DEFINE(module, GLOBALS, SpvOpTypeFunction, 0, FX_ID_VOID);
    const FxId entry = FX_DEFINE(module, VARIABLES, SpvOpFunction, FX_ID_VOID,
                                 SpvFunctionControlMaskNone, signature);
    module->block = fx_module_define(module, FX_MODULE_VARIABLES, SpvOpLabel, 0, NULL, 0);
    FX_PUT(module, PREAMBLE, SpvOpEntryPoint, SpvExecutionModelGLCompute, entry, MAIN_NAME, 0,
           invocation);
    FX_PUT(module, PREAMBLE, SpvOpExecutionMode, entry, SpvExecutionModeLocalSize,
           DEFAULT_GROUP_WIDTH, 1, 1);
    return FX_DEFINE(module, ENTRY, SpvOpLoad, triple, invocation);
}

/* Sets `index` and `place`, and gives whether the invocation is inside the grid. */
static FxId locate(FxSpirvInterface *interface, FxId invocation, uint32_t dimensions) {
    FxModule *module = interface->module;
    FxId is_inside = FX_ID_TRUE;
    interface->index[1] = interface->index[2] = interface->place = fx_module_word(module, 0);
    for (uint32_t axis = dimensions; axis-- > 0;) {
        const FxId offset =
            FX_DEFINE(module, CODE, SpvOpCompositeExtract, FX_ID_WORD, invocation, axis);
        const FxId origin = parameter(interface, FX_MODULE_ENTRY, FX_SPIRV_ORIGIN + axis);
        const FxId extent = parameter(interface, FX_MODULE_ENTRY, FX_SPIRV_EXTENT + axis);
        const FxId index = fx_module_binary(module, SpvOpIAdd, origin, offset);
        const FxId is_under = fx_module_binary(module, SpvOpULessThan, index, extent);
        const FxId row = fx_module_binary(module, SpvOpIMul, interface->place, extent);
        interface->index[axis] = index;
        interface->place = fx_module_binary(module, SpvOpIAdd, row, index);
        is_inside = fx_module_binary(module, SpvOpLogicalAnd, is_inside, is_under);
    }
    return is_inside;
}

FxSpirvInterface fx_spirv_begin_main(FxModule *module, const FxKernel *kernel) {
    FxSpirvInterface interface = {.module = module};
    const FxId invocation = declare_main(module);
    declare_parameters(&interface, kernel);
    declare_buffers(&interface, kernel);
    interface.local_pointer = pointer_type(module, SpvStorageClassFunction, FX_ID_WORD);
    interface.after = fx_module_when(module, locate(&interface, invocation, kernel->dimensions));
    return interface;
}

static FxId word_pointer(FxSpirvInterface *interface, FxId variable, FxId word) {
    const FxId member = fx_module_word(interface->module, 0);
    return FX_DEFINE(interface->module, CODE, SpvOpAccessChain, interface->storage_pointer,
                     variable, member, word);
}

static FxId element_word(FxSpirvInterface *interface, const FxInst *inst, FxId index) {
    FxModule *module = interface->module;
    if (!inst->column)
        return index;
    const FxId stride = interface->buffers[inst->number].stride;
    return fx_module_binary(module, SpvOpIAdd, index,
                            fx_module_immediate(module, SpvOpIMul, stride, inst->column));
}

static FxId element_pointer(FxSpirvInterface *interface, const FxInst *inst, FxId index) {
    return word_pointer(interface, interface->buffers[inst->number].variable,
                        element_word(interface, inst, index));
}

/* Gives what the word held before. */
static FxId atomic(FxModule *module, SpvOp op, FxId pointer, FxId word) {
    const FxId scope = fx_module_word(module, SpvScopeDevice);
    const FxId semantics = fx_module_word(module, SpvMemorySemanticsMaskNone);
    return FX_DEFINE(module, CODE, op, FX_ID_WORD, pointer, scope, semantics, word);
}

static FxId report(FxSpirvInterface *interface, SpvOp op, uint32_t at, FxId word) {
    FxModule *module = interface->module;
    return atomic(module, op,
                  word_pointer(interface, interface->report, fx_module_word(module, at)), word);
}

static void report_count(FxSpirvInterface *interface, uint32_t counter) {
    FxModule *module = interface->module;
    const uint32_t low = FX_SPIRV_COUNTERS + 2 * counter;
    const FxId count = FX_DEFINE(module, CODE, SpvOpLoad, FX_ID_WORD, interface->counts[counter]);
    const FxId counted =
        fx_module_when(module, fx_module_immediate(module, SpvOpINotEqual, count, 0));
    const FxId sum =
        fx_module_binary(module, SpvOpIAdd, report(interface, SpvOpAtomicIAdd, low, count), count);
    const FxId wrapped =
        fx_module_when(module, fx_module_binary(module, SpvOpULessThan, sum, count));
    report(interface, SpvOpAtomicIAdd, low + 1, fx_module_word(module, 1));
    fx_module_end_when(module, wrapped);
    fx_module_end_when(module, counted);
}

static void report_cut_short(FxSpirvInterface *interface) {
    FxModule *module = interface->module;
    const FxId undone = FX_DEFINE(module, CODE, SpvOpLoad, FX_ID_WORD, interface->cut_short);
    const FxId after =
        fx_module_when(module, fx_module_binary(module, SpvOpINotEqual, undone, interface->zero));
    report(interface, SpvOpAtomicOr, FX_SPIRV_CUT_SHORT, undone);
    fx_module_end_when(module, after);
}

void fx_spirv_end_main(FxSpirvInterface *interface) {
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++)
        if (interface->counts[i])
            report_count(interface, i);
    if (interface->cut_short)
        report_cut_short(interface);
    fx_module_end_when(interface->module, interface->after);
    fx_module_put(interface->module, FX_MODULE_CODE, SpvOpReturn, NULL, 0);
    fx_module_put(interface->module, FX_MODULE_CODE, SpvOpFunctionEnd, NULL, 0);
}

FxId fx_spirv_uniform(FxSpirvInterface *interface, uint32_t number) {
    return parameter(interface, FX_MODULE_CODE, interface->first_uniform + number);
}

static FxId is_within(FxSpirvInterface *interface, const FxInst *inst, FxId index) {
    return fx_module_binary(interface->module, SpvOpULessThan, index,
                            interface->buffers[inst->number].length);
}

static void declare_texels(FxSpirvInterface *interface) {
    FxModule *module = interface->module;
    interface->texels_type = FX_DEFINE(module, GLOBALS, SpvOpTypeImage, 0, FX_ID_WORD, SpvDimBuffer,
                                       0, 0, 0, 2, SpvImageFormatR32ui);
    interface->texels_pointer =
        pointer_type(module, SpvStorageClassUniformConstant, interface->texels_type);
    interface->uses_texels =
        fx_module_define(module, FX_MODULE_GLOBALS, SpvOpSpecConstantFalse, FX_ID_BOOL, NULL, 0);
    FX_PUT(module, DECORATIONS, SpvOpDecorate, interface->uses_texels, SpvDecorationSpecId,
           FX_SPIRV_TEXELS);
}

/* The same word as `stored`, by whichever way the device asks for. Its driver drops the other. */
static FxId or_texel(FxSpirvInterface *interface, uint32_t binding, FxId at, FxId stored) {
    FxModule *module = interface->module;
    FxId *variable = &interface->buffers[binding].texels;
    if (!*variable) {
        if (interface->texels_count == FX_SPIRV_MAX_TEXELS)
            return stored;
        if (interface->texels_count++ == 0)
            declare_texels(interface);
        *variable = bind(module, SpvStorageClassUniformConstant, interface->texels_pointer,
                         interface->first_texels + binding);
        FX_PUT(module, DECORATIONS, SpvOpDecorate, *variable, SpvDecorationNonWritable);
    }
    const FxId image = FX_DEFINE(module, CODE, SpvOpLoad, interface->texels_type, *variable);
    const FxId texel = FX_DEFINE(module, CODE, SpvOpImageRead, interface->row, image, at);
    const FxId word = FX_DEFINE(module, CODE, SpvOpCompositeExtract, FX_ID_WORD, texel, 0);
    return fx_module_select(module, FX_ID_WORD, interface->uses_texels, word, stored);
}

FxId fx_spirv_load(FxSpirvInterface *interface, const FxInst *inst, FxId index, bool is_in_loop) {
    FxModule *module = interface->module;
    const FxSpirvBuffer *buffer = &interface->buffers[inst->number];
    const FxId is_inside = is_within(interface, inst, index);
    const FxId safe = fx_module_select(module, FX_ID_WORD, is_inside, index, interface->zero);
    const FxId at = element_word(interface, inst, safe);
    const FxId pointer = word_pointer(interface, buffer->variable, at);
    FxId word = FX_DEFINE(module, CODE, SpvOpLoad, FX_ID_WORD, pointer);
    if (is_in_loop && buffer->is_only_read)
        word = or_texel(interface, inst->number, at, word);
    return fx_module_select(module, FX_ID_WORD, is_inside, word, interface->zero);
}

void fx_spirv_store(FxSpirvInterface *interface, const FxInst *inst, FxId word) {
    FxId place = interface->place;
    if (interface->buffers[inst->number].is_at_offset)
        place =
            fx_module_binary(interface->module, SpvOpIAdd, place, fx_spirv_uniform(interface, 0));
    const FxId pointer = element_pointer(interface, inst, place);
    FX_PUT(interface->module, CODE, SpvOpStore, pointer, word);
}

void fx_spirv_scatter(FxSpirvInterface *interface, const FxInst *inst, FxId index, FxId word) {
    static const SpvOp atomics[FX_OP_COUNT] = {
        [FX_OP_ADD] = SpvOpAtomicIAdd,  [FX_OP_SMIN] = SpvOpAtomicSMin,
        [FX_OP_SMAX] = SpvOpAtomicSMax, [FX_OP_UMIN] = SpvOpAtomicUMin,
        [FX_OP_UMAX] = SpvOpAtomicUMax,
    };
    FxModule *module = interface->module;
    const FxId after = fx_module_when(module, is_within(interface, inst, index));
    atomic(module, atomics[inst->op], element_pointer(interface, inst, index), word);
    fx_module_end_when(module, after);
}

/* Combines a word into a local variable, which is made on first use. */
static void tally(FxSpirvInterface *interface, FxId *variable, SpvOp op, FxId word) {
    FxModule *module = interface->module;
    if (!*variable) {
        const FxId zero = fx_module_word(module, 0);
        *variable = FX_DEFINE(module, VARIABLES, SpvOpVariable, interface->local_pointer,
                              SpvStorageClassFunction, zero);
    }
    const FxId before = FX_DEFINE(module, CODE, SpvOpLoad, FX_ID_WORD, *variable);
    const FxId after = fx_module_binary(module, op, before, word);
    FX_PUT(module, CODE, SpvOpStore, *variable, after);
}

void fx_spirv_check_loop(FxSpirvInterface *interface, FxId undone) {
    tally(interface, &interface->cut_short, SpvOpBitwiseOr, undone);
}

void fx_spirv_add_count(FxSpirvInterface *interface, uint32_t counter, FxId amount) {
    tally(interface, &interface->counts[counter], SpvOpIAdd, amount);
}

void fx_spirv_count(FxSpirvInterface *interface, uint32_t counter, FxId condition) {
    FxModule *module = interface->module;
    const FxId one = fx_module_word(module, 1);
    const FxId zero = fx_module_word(module, 0);
    fx_spirv_add_count(interface, counter,
                       fx_module_select(module, FX_ID_WORD, condition, one, zero));
}
