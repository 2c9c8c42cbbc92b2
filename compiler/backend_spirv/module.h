/* A SPIR-V module under construction: its sections, types, constants and instructions.
 *
 * C leaves the order of a call's arguments open, so at most one argument of any call may itself
 * emit. Otherwise the module's bytes would depend on what compiled fxc. */
#ifndef FX_COMPILER_BACKEND_SPIRV_MODULE_H
#define FX_COMPILER_BACKEND_SPIRV_MODULE_H

#include "base/text.h"
#include "compiler/ir/map.h"
#include "format/ops.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef uint32_t FxId;

/* Ids that every module defines. */
enum {
    FX_ID_VOID = 1,
    FX_ID_BOOL,
    FX_ID_WORD,
    FX_ID_FLOAT,
    FX_ID_FALSE,
    FX_ID_TRUE,
    FX_ID_GLSL,
    FX_ID_FLUSH, /* the specialisation constant */
    FX_ID_FIRST_FREE,
};

/* In the order of the finished module. */
typedef enum {
    FX_MODULE_PREAMBLE,
    FX_MODULE_DECORATIONS,
    FX_MODULE_GLOBALS,
    FX_MODULE_VARIABLES, /* the start of main */
    FX_MODULE_ENTRY,     /* the rest of its first block, which all others can see */
    FX_MODULE_CODE,
    FX_MODULE_FUNCTIONS, /* the kernel's own, each moved here from the code once it is whole */
    FX_MODULE_COUNT,
} FxModuleSection;

typedef struct {
    FxArena *arena;
    FxWords sections[FX_MODULE_COUNT];
    FxMap constants; /* from a type and bits to an id */
    FxId next_id;
    FxId block; /* the label of the one being filled */
} FxModule;

/* A list of operands, as the last two arguments of a call. */
#define FX_OPERANDS(...) \
    (const uint32_t[]){__VA_ARGS__}, (uint32_t)(sizeof((const uint32_t[]){__VA_ARGS__}) / 4)

FxModule fx_module_begin(FxArena *arena);
FxBytes fx_module_end(FxModule *module);

FxId fx_module_id(FxModule *module);
FxId fx_module_type(FxType type);
FxId fx_module_constant(FxModule *module, FxId type, uint32_t bits);

/* An instruction, exactly as given. */
void fx_module_put(FxModule *module, FxModuleSection section, SpvOp op, const uint32_t *operands,
                   uint32_t count);
/* One that makes a new id: a value of `type`, or a type if that is 0. */
FxId fx_module_define(FxModule *module, FxModuleSection section, SpvOp op, FxId type,
                      const uint32_t *operands, uint32_t count);

#define FX_PUT(module, section, op, ...) \
    fx_module_put(module, FX_MODULE_##section, op, FX_OPERANDS(__VA_ARGS__))
#define FX_DEFINE(module, section, op, type, ...) \
    fx_module_define(module, FX_MODULE_##section, op, type, FX_OPERANDS(__VA_ARGS__))

/* The rest append to the code. */
void fx_module_label(FxModule *module, FxId label);
/* Opens a block that runs if `condition` holds, and gives the label that closes it. */
FxId fx_module_when(FxModule *module, FxId condition);
void fx_module_end_when(FxModule *module, FxId after);

/* The result's type follows from the op. Float instructions are marked NoContraction. */
FxId fx_module_unary(FxModule *module, SpvOp op, FxId a);
FxId fx_module_binary(FxModule *module, SpvOp op, FxId a, FxId b);
/* The second operand is a constant word. */
FxId fx_module_immediate(FxModule *module, SpvOp op, FxId a, uint32_t word);
/* An instruction of GLSL.std.450 on words, and one on a float. */
FxId fx_module_extended(FxModule *module, enum GLSLstd450 op, FxId a, FxId b);
FxId fx_module_extended_float(FxModule *module, enum GLSLstd450 op, FxId a);
FxId fx_module_select(FxModule *module, FxId type, FxId condition, FxId yes, FxId no);
/* Bit casts. */
FxId fx_module_bits(FxModule *module, FxId real);
FxId fx_module_real(FxModule *module, FxId bits);

static inline FxId fx_module_word(FxModule *module, uint32_t word) {
    return fx_module_constant(module, FX_ID_WORD, word);
}

/* The fields of a binary32 value. */
#define FX_FLOAT_SIGN 0x80000000U
#define FX_FLOAT_MAGNITUDE 0x7fffffffU
#define FX_FLOAT_EXPONENT 0x7f800000U /* also infinity */
#define FX_FLOAT_FRACTION 0x007fffffU
#define FX_FLOAT_POWER(exponent) ((uint32_t)(127 + (exponent)) << 23)

#endif
