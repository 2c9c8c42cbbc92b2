/* The ops of format/ops.h in SPIR-V, each with exactly its one result.
 *
 * Drivers fold x + 0 and x * 0 as if zero had no sign and infinity did not exist. So no float that
 * a driver can work out for itself is ever a zero, an infinity or a NaN: whatever could become one
 * first passes through a zero that is read from memory. Other constants stay literal, which costs
 * a GPU no register. */
#ifndef FX_COMPILER_BACKEND_SPIRV_ARITHMETIC_H
#define FX_COMPILER_BACKEND_SPIRV_ARITHMETIC_H

#include "compiler/backend_spirv/routines.h"

typedef struct {
    FxId id;
    bool is_opaque; /* a float that the driver cannot know, even by unrolling loops */
} FxSpirvValue;

typedef struct {
    FxModule *module;
    FxId zero; /* the hidden word */
    FxSpirvRoutines routines;
} FxSpirvArithmetic;

FxSpirvValue fx_spirv_constant(FxSpirvArithmetic *arithmetic, FxType type, uint32_t bits);
FxSpirvValue fx_spirv_op(FxSpirvArithmetic *arithmetic, FxOp op, FxType type,
                         const FxSpirvValue operands[3]);
FxId fx_spirv_flush(FxSpirvArithmetic *arithmetic, FxId real);
/* fx_canonical of a word. */
FxId fx_spirv_canonical(FxSpirvArithmetic *arithmetic, FxId bits);

#endif
