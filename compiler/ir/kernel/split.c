/* Cuts long code into functions. A round takes the runs that fit in a piece, and leaves the blocks
 * that do not. Those are shorter by then, so the next round may take them. */
#include "compiler/ir/kernel/extract.h"
#include "compiler/ir/kernel/functions.h"

enum {
    SMALLEST_PART = 16,  /* of a piece */
    LEAST_SHRINKING = 2, /* a run's length, over that of its call */
};

typedef struct {
    FxKernelSteps steps;
    uint32_t piece;
    FxBodies bodies;
} Splitter;

/* Where to end a piece: at the end of its run if that fits, and otherwise in the piece's second
 * half, where the fewest values are live. */
static uint32_t piece_end(const Splitter *splitter, uint32_t first, uint32_t end) {
    const FxKernelStep *steps = splitter->steps.steps;
    uint32_t best = first;
    for (uint32_t at = first + 1; at <= end && at - first <= splitter->piece; at++) {
        if (steps[at - 1].is_fixed || steps[at].depth < steps[first].depth)
            return best;
        if (!steps[at].may_cut || steps[at].block != steps[first].block)
            continue;
        if (best - first < splitter->piece / 2 || steps[at].live <= steps[best].live || at == end ||
            steps[at].is_fixed || steps[at].is_closer)
            best = at;
    }
    return best;
}

static void split_code(Splitter *splitter, uint32_t first, uint32_t end) {
    const FxKernelSteps *steps = &splitter->steps;
    if (end - first <= FX_SPLIT_PIECES * splitter->piece)
        return;
    while (first < end) {
        const uint32_t cut = steps->steps[first].may_cut ? piece_end(splitter, first, end) : first;
        FxBody body = {.length = cut - first};
        if (body.length > splitter->piece / SMALLEST_PART) {
            FX_PUSH(steps->arena, body.starts, first);
            if (LEAST_SHRINKING * (1 + fx_body_connect(steps, &body)) <= body.length)
                FX_PUSH(steps->arena, splitter->bodies, body);
        }
        first = cut > first ? cut : first + 1;
    }
}

FxKernel fx_kernel_split(FxArena *arena, const FxKernel *kernel, uint32_t piece) {
    FxKernel latest = *kernel;
    FxArena version = {.exhausted = arena->exhausted};
    for (bool has_changed = latest.code.count > FX_SPLIT_PIECES * piece; has_changed;) {
        FxArena scratch = {.exhausted = arena->exhausted};
        Splitter splitter = {fx_kernel_steps(&scratch, &latest), .piece = piece};
        const FxKernelSteps *steps = &splitter.steps;
        for (uint32_t first = 0, end = 1; end <= steps->count; end++) {
            if (end == steps->count || fx_step_inst(steps, end - 1)->kind == FX_INST_END_FUNCTION) {
                split_code(&splitter, first, end);
                first = end;
            }
        }
        has_changed = splitter.bodies.count > 0;
        if (has_changed) {
            FxArena next = {.exhausted = arena->exhausted};
            latest = fx_kernel_extract(&next, steps, &splitter.bodies);
            fx_arena_free(&version);
            version = next;
        }
        fx_arena_free(&scratch);
    }
    if (latest.code.items != kernel->code.items) {
        latest.code.items =
            fx_arena_copy(arena, latest.code.items, latest.code.count, sizeof(FxInst));
        latest.code.capacity = latest.code.count;
    }
    fx_arena_free(&version);
    return latest;
}
