/* Finds the loops that can be split into a test pass (the sieve) and a work pass.
 *
 * A loop over candidates usually tests each one cheaply and does its real work under an if, whose
 * outcome no branch predictor can guess. When failing the test changes nothing, a first pass with
 * no branch can list the iterations that some lane passes, and only those need to be run. */
#ifndef FX_COMPILER_IR_KERNEL_SIEVE_H
#define FX_COMPILER_IR_KERNEL_SIEVE_H

#include "compiler/ir/kernel/lanes.h"

typedef struct {
    uint32_t gate; /* the if. What comes before it in the body has no effect and no loop. */
    FxWords tests; /* bools that no carry reaches. An iteration does nothing unless all hold. */
} FxSieve;

/* It has no tests if the loop cannot be sifted, or if that would not pay. */
FxSieve fx_sieve_find(FxArena *arena, const FxLanes *lanes, uint32_t loop);

/* A test that `flags & wanted` is not zero, where `flags` is a load at a counter that steps by 1,
 * and `wanted` comes from outside the loop. Many iterations can take such a test at once. */
typedef struct {
    uint32_t flags, wanted;
} FxFlagTest;

/* Whether that is the sieve's only test. */
bool fx_sieve_tests_flags(const FxLanes *lanes, uint32_t loop, const FxSieve *sieve,
                          FxFlagTest *test);

#endif
