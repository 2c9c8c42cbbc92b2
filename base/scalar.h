/* Making host values. These leave no byte unset, so that values can be hashed and compared. */
#ifndef FX_BASE_SCALAR_H
#define FX_BASE_SCALAR_H

#include "api/basics.h"

static inline FxScalar fx_word(uint32_t word) {
    FxScalar scalar = {0};
    scalar.word = word;
    return scalar;
}

static inline FxScalar fx_float(double real) {
    return (FxScalar){.real = real};
}

#endif
