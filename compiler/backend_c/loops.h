/* What the C for plain loops, in loops.c, shares with that for walks, in walks.c. */
#ifndef FX_COMPILER_BACKEND_C_LOOPS_H
#define FX_COMPILER_BACKEND_C_LOOPS_H

#include "compiler/backend_c/emitter.h"

typedef struct {
    uint32_t at;
    uint32_t body, end;
    uint32_t from, to, step;
    uint32_t stop; /* FX_NONE if it never holds */
    FxMask mask;   /* of the body */
} FxEmitLoop;

/* Declares the carries of the loop at `at`. */
FxEmitLoop fx_emit_carries(FxEmitter *emitter, uint32_t at);
/* max(step, 1), as a scalar or in every lane. */
const char *fx_emit_step(FxEmitter *emitter, const FxEmitLoop *loop, bool as_vector);
/* Those of `mask` whose range is not empty. */
const char *fx_emit_lanes_with_iterations(FxEmitter *emitter, const FxEmitLoop *loop,
                                          const char *mask);
/* The body, the test of `stop` as stopn, and the carries' update. */
void fx_emit_iteration(FxEmitter *emitter, const FxEmitLoop *loop);

/* Gives false, having written nothing, unless the loop is a walk or only feeds one with a sieve. */
bool fx_emit_walk(FxEmitter *emitter, const FxEmitLoop *loop);

#endif
