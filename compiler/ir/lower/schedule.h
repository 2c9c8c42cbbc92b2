/* The order in which scalars are computed, for kernels and host code alike.
 *
 * Each value goes in the innermost arm that holds all its uses, but outside every loop that it does
 * not depend on. Within a block it comes as late as the walk has it, which is near its first use.
 */
#ifndef FX_COMPILER_IR_LOWER_SCHEDULE_H
#define FX_COMPILER_IR_LOWER_SCHEDULE_H

#include "compiler/ir/graph/walk.h"

typedef enum {
    FX_STEP_VALUE, /* any visit but an if or a loop */
    FX_STEP_IF,
    FX_STEP_ELSE,
    FX_STEP_END_IF,
    FX_STEP_SELECT, /* an if whose arms are both computed already */
    FX_STEP_LOOP,
    FX_STEP_END_LOOP,
    FX_STEP_ROOT, /* root number `visit` is ready, as are those before it in its block */
    FX_STEP_WHEN, /* the roots with the condition of root number `visit` follow, until the next */
    FX_STEP_END_WHEN,
} FxStepKind;

typedef struct {
    FxStepKind kind;
    uint32_t visit;
} FxStep;

typedef FX_LIST(FxStep) FxSchedule;

/* On the device's side, branches that are cheap and have no effect become selects.
 * `conditions` may be null, or has a node or FX_NONE for each root. The roots that share a node
 * come last, in a block with all that only they need. The others are outside all blocks. */
FxSchedule fx_schedule(const FxWalk *walk, const FxRef *conditions);

#endif
