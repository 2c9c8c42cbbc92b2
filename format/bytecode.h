/* The host bytecode, which computes constant-rate and time-rate values for every device.
 *
 * It is a register machine over FxScalar. Jumps go forward, except FX_HOST_NEXT, which counts. */
#ifndef FX_FORMAT_BYTECODE_H
#define FX_FORMAT_BYTECODE_H

#include "base/error.h"
#include "base/text.h"
#include "format/ops.h"

/* A code under FX_HOST_MOVE is an FxOp: to = op(a, b, c). Unused fields are 0. */
enum {
    FX_HOST_MOVE = 256,  /* to = a */
    FX_HOST_JUMP,        /* continue at instruction `to` */
    FX_HOST_JUMP_UNLESS, /* the same, if a is false */
    FX_HOST_NEXT,  /* if a + max(c, 1) < b, as signed words and without wrapping, that sum goes
                      to a and the code continues at the earlier instruction `to` */
    FX_HOST_TABLE, /* to = register number b + a, or zero unless a < the number c */
    FX_HOST_ASSET, /* to = word a of asset number b, or zero past its end; as a float if the
                      number c is 1 */
};

typedef struct {
    uint32_t code;
    uint32_t to;
    uint32_t a, b, c; /* registers, unless called numbers above */
} FxHostInstruction;

typedef FX_LIST(FxHostInstruction) FxBytecode;

/* Checks every code, register, jump and asset number. */
FxStatus fx_bytecode_check(const FxBytecode *code, uint32_t register_count, uint32_t asset_count,
                           FxError *error);

/* Runs checked code. It fails with FX_BAD_INPUT after FX_HOST_ITERATION_LIMIT iterations of its
 * loops.
 */
enum {
    FX_HOST_ITERATION_LIMIT = 50 * 1000 * 1000
};
FxStatus fx_bytecode_run(const FxBytecode *code, FxScalar *registers, const FxBytes *assets,
                         FxError *error);

#endif
