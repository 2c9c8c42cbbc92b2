/* What `fxc --builtin` writes as C for libfx to embed: the pack that draws a host's flat layers,
 * and the default font. Lengths are in units of FX_EM to the em, with y down. */
#ifndef FX_FORMAT_BUILTIN_H
#define FX_FORMAT_BUILTIN_H

#include "base/text.h"

enum {
    FX_EM = 4096
};

typedef struct {
    uint16_t code;
    uint16_t outline; /* where it starts among the font's words; see stdlib/render/lettering.fx */
    int16_t advance;
    int16_t low[2], high[2]; /* the box of its ink */
    uint8_t row, column;     /* of `kerning`, when it is first and second in a pair */
} FxCharacter;

/* The outlines' 16-bit numbers compress to little over half as the steps of a pen: the low bytes
 * of all the steps, and then the high ones. This is which number step `step` arrives at, from where
 * the step two before did: x and y of a curve's start, of its control point, and of its end. */
static inline size_t fx_outline_step_target(size_t step) {
    static const uint8_t order[] = {0, 2, 4, 5, 1, 3};
    return step - step % sizeof order + order[step % sizeof order];
}

enum {
    FX_OUTLINE_STEP_BIAS = 128 /* so that a short step either way has a high byte of 0 */
};

typedef struct {
    /* Both are compressed with zstd. The pack has one kernel, whose code is linked in. */
    FxBytes pack, outlines;
    const FxCharacter *characters; /* by code; the first stands for all that are missing */
    uint32_t character_count;
    const int16_t *kerning;
    uint32_t kerning_columns;
    int32_t baseline; /* below the middle of a line */
} FxBuiltinPack;

extern const FxBuiltinPack fx_builtin_pack;

#endif
