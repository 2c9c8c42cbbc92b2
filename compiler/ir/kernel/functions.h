/* Making and unmaking a kernel's functions. None of this changes a bit or a count.
 *
 * Expansion writes a body out at each use, and the C compiler's time grows faster than the size of
 * a function. So a kernel's repeats are outlined, and what is still large is split. Each of these
 * gives a kernel that may share its lists with the one that it was given. */
#ifndef FX_COMPILER_IR_KERNEL_FUNCTIONS_H
#define FX_COMPILER_IR_KERNEL_FUNCTIONS_H

#include "compiler/ir/kernel/kernel.h"

/* When a repeated body is worth its calls. Lengths are in instructions that are not global. */
typedef struct {
    uint32_t least_length; /* at least 1 */
    uint32_t per_value;    /* how much longer it must be for each value that goes in or out */
    uint32_t least_saving; /* by all its copies together */
} FxOutlineRule;

extern const FxOutlineRule fx_outline_rule, fx_hot_outline_rule;

enum {
    FX_SPLIT_PIECE = 1000,
    FX_SPLIT_PIECES = 3,
};

/* Runs of instructions that differ only in what they read from outside become calls of one
 * function. */
FxKernel fx_kernel_outline(FxArena *arena, const FxKernel *kernel, FxOutlineRule rule);
/* Code that is longer than FX_SPLIT_PIECES times `piece` is cut into functions of up to `piece`. */
FxKernel fx_kernel_split(FxArena *arena, const FxKernel *kernel, uint32_t piece);
/* Writes out the calls of each function whose instruction is marked, and drops that function. */
FxKernel fx_kernel_inline(FxArena *arena, const FxKernel *kernel, const bool *is_inlined);

#endif
