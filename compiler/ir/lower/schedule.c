#include "compiler/ir/lower/schedule.h"

/* Both arms are computed if together they hold no more ops than this. */
enum {
    SELECT_LIMIT = 10,
    FIXED_SELECT_LIMIT = 3, /* a branch that goes one way for a whole run costs about this */
    COSTLY = SELECT_LIMIT + 1
};

/* Block 0 is the outermost. The arms of an if are two blocks in a row. */
typedef struct {
    uint32_t parent;
    uint32_t depth;
    uint32_t loop;       /* the innermost body that it is or lies in, or 0 */
    FxVariable variable; /* of a body */
    uint32_t cost;
    FxSchedule steps; /* an if or a loop is one step here */
} Block;

typedef struct {
    const FxWalk *walk;
    FX_LIST(Block) blocks;
    uint32_t *homes;  /* the block of each visit */
    uint32_t *inners; /* the first block within each if and loop */
    FxSchedule steps;
} Scheduler;

static uint32_t add_block(Scheduler *scheduler, uint32_t parent, FxVariable variable) {
    const Block *outer = &scheduler->blocks.items[parent];
    const uint32_t number = scheduler->blocks.count;
    const Block block = {.parent = parent,
                         .depth = outer->depth + 1,
                         .loop = variable ? number : outer->loop,
                         .variable = variable};
    FX_PUSH(scheduler->walk->arena, scheduler->blocks, block);
    return number;
}

static uint32_t common_block(const Block *blocks, uint32_t a, uint32_t b) {
    while (a != b && a && b) {
        if (blocks[a].depth > blocks[b].depth)
            a = blocks[a].parent;
        else
            b = blocks[b].parent;
    }
    return a == b ? a : 0;
}

static uint32_t hoist(const Scheduler *scheduler, FxRef ref, uint32_t block) {
    const Block *blocks = scheduler->blocks.items;
    while (blocks[block].loop &&
           !fx_graph_uses(scheduler->walk->graph, ref, blocks[blocks[block].loop].variable))
        block = blocks[blocks[block].loop].parent;
    return block;
}

static uint32_t block_of_use(const Scheduler *scheduler, uint32_t user, uint32_t operand) {
    const FxNode *node = fx_visited(scheduler->walk, user);
    if (node->kind == FX_NODE_IF && operand >= FX_IF_HEAD)
        return scheduler->inners[user] + (operand >= FX_IF_HEAD + node->results);
    if (node->kind == FX_NODE_LOOP &&
        (operand == FX_LOOP_HEAD - 1 || operand >= FX_LOOP_HEAD + node->results))
        return scheduler->inners[user];
    return scheduler->homes[user];
}

/* Every user of the visit must have been placed. */
static void place(Scheduler *scheduler, uint32_t at) {
    const FxVisit *visit = &scheduler->walk->visits.items[at];
    const FxNode *node = fx_visited(scheduler->walk, at);
    uint32_t *homes = scheduler->homes;
    homes[at] = hoist(scheduler, visit->ref, homes[at]);
    if (!visit->is_leaf && (node->kind == FX_NODE_IF || node->kind == FX_NODE_LOOP))
        scheduler->inners[at] = add_block(scheduler, homes[at], node->variable);
    if (!visit->is_leaf && node->kind == FX_NODE_IF)
        add_block(scheduler, homes[at], 0);
    for (uint32_t i = 0; i < visit->operand_count; i++) {
        const uint32_t operand = visit->operands[i];
        if (operand == FX_NONE)
            continue;
        const uint32_t use = block_of_use(scheduler, at, i);
        homes[operand] = homes[operand] == FX_NONE
                             ? use
                             : common_block(scheduler->blocks.items, homes[operand], use);
    }
}

static uint32_t cost_of(const Scheduler *scheduler, uint32_t at) {
    const FxVisit *visits = scheduler->walk->visits.items;
    const FxNode *node = fx_visited(scheduler->walk, at);
    if (visits[at].is_leaf)
        return 0;
    switch (node->kind) {
    case FX_NODE_BOUND:
    case FX_NODE_BY_RATE:
        return 0;
    case FX_NODE_PICK:
        return 1;
    case FX_NODE_OP:
        return fx_ops[node->number].flags & FX_COSTLY ? COSTLY : 1;
    case FX_NODE_LOAD:
        return visits[visits[at].operands[1]].is_leaf ? 1 : COSTLY;
    case FX_NODE_IF: {
        const Block *arms = &scheduler->blocks.items[scheduler->inners[at]];
        return arms[0].cost + arms[1].cost;
    }
    default:
        return COSTLY;
    }
}

static bool is_select(const Scheduler *scheduler, uint32_t at, uint32_t cost) {
    const FxWalk *walk = scheduler->walk;
    const bool is_fixed = fx_operand(walk->graph, fx_visited(walk, at), 0)->rate == FX_RATE_FIXED;
    return walk->side == FX_SIDE_DEVICE && cost <= (is_fixed ? FIXED_SELECT_LIMIT : SELECT_LIMIT);
}

/* Every operand of the visit must be in its block. */
static void add_to_block(Scheduler *scheduler, uint32_t at) {
    const FxWalk *walk = scheduler->walk;
    const uint32_t cost = cost_of(scheduler, at);
    FxStep step = {FX_STEP_VALUE, at};
    if (scheduler->inners[at] && fx_visited(walk, at)->kind == FX_NODE_LOOP)
        step.kind = FX_STEP_LOOP;
    else if (scheduler->inners[at])
        step.kind = is_select(scheduler, at, cost) ? FX_STEP_SELECT : FX_STEP_IF;
    Block *block = &scheduler->blocks.items[scheduler->homes[at]];
    block->cost = block->cost + cost < COSTLY ? block->cost + cost : COSTLY;
    FX_PUSH(walk->arena, block->steps, step);
}

static void stack_step(const Scheduler *scheduler, FxSchedule *stack, FxStepKind kind,
                       uint32_t visit) {
    FX_PUSH(scheduler->walk->arena, *stack, (FxStep){kind, visit});
}

static void stack_block(const Scheduler *scheduler, FxSchedule *stack, uint32_t block) {
    const FxSchedule *steps = &scheduler->blocks.items[block].steps;
    for (uint32_t i = steps->count; i-- > 0;)
        stack_step(scheduler, stack, steps->items[i].kind, steps->items[i].visit);
}

/* Lists the blocks one within another. The stack holds what is still to come, last first. */
static void flatten(Scheduler *scheduler, uint32_t block) {
    FxSchedule stack = {0};
    stack_block(scheduler, &stack, block);
    while (stack.count) {
        const FxStep step = stack.items[--stack.count];
        const uint32_t inner = step.kind == FX_STEP_ROOT ? 0 : scheduler->inners[step.visit];
        if (step.kind == FX_STEP_SELECT && inner) {
            scheduler->inners[step.visit] = 0;
            stack_step(scheduler, &stack, step.kind, step.visit);
            stack_block(scheduler, &stack, inner + 1);
            stack_block(scheduler, &stack, inner);
            continue;
        }
        if (step.kind == FX_STEP_IF) {
            stack_step(scheduler, &stack, FX_STEP_END_IF, step.visit);
            stack_block(scheduler, &stack, inner + 1);
            stack_step(scheduler, &stack, FX_STEP_ELSE, step.visit);
            stack_block(scheduler, &stack, inner);
        } else if (step.kind == FX_STEP_LOOP) {
            stack_step(scheduler, &stack, FX_STEP_END_LOOP, step.visit);
            stack_block(scheduler, &stack, inner);
        }
        FX_PUSH(scheduler->walk->arena, scheduler->steps, step);
    }
}

/* Gives the block of each root. Those of conditions are numbered from 1 as they are first met. */
static uint32_t *place_roots(Scheduler *scheduler, const FxRef *conditions) {
    const FxWalk *walk = scheduler->walk;
    uint32_t *blocks = FX_NEW(walk->arena, uint32_t, walk->roots.count);
    FxMap block_by_condition = {0};
    for (uint32_t i = 0; i < walk->roots.count; i++) {
        if (conditions && conditions[i] != FX_NONE) {
            if (fx_map_get(&block_by_condition, conditions[i]) == FX_NONE)
                fx_map_set(walk->arena, &block_by_condition, conditions[i],
                           add_block(scheduler, 0, 0));
            blocks[i] = fx_map_get(&block_by_condition, conditions[i]);
        }
        uint32_t *home = &scheduler->homes[walk->roots.items[i]];
        *home = *home == FX_NONE || *home == blocks[i] ? blocks[i] : 0;
    }
    return blocks;
}

FxSchedule fx_schedule(const FxWalk *walk, const FxRef *conditions) {
    const uint32_t count = walk->visits.count;
    Scheduler scheduler = {.walk = walk,
                           .homes = FX_NEW(walk->arena, uint32_t, count),
                           .inners = FX_NEW(walk->arena, uint32_t, count)};
    FX_PUSH(walk->arena, scheduler.blocks, (Block){0});
    for (uint32_t at = 0; at < count; at++)
        scheduler.homes[at] = FX_NONE;
    const uint32_t *root_blocks = place_roots(&scheduler, conditions);
    for (uint32_t at = count; at-- > 0;)
        place(&scheduler, at);
    for (uint32_t at = 0, root = 0; at < count; at++) {
        add_to_block(&scheduler, at);
        for (; root < walk->roots.count && walk->roots.items[root] <= at; root++)
            FX_PUSH(walk->arena, scheduler.blocks.items[root_blocks[root]].steps,
                    (FxStep){FX_STEP_ROOT, root});
    }
    flatten(&scheduler, 0);
    for (uint32_t root = 0, next = 1; root < walk->roots.count; root++) {
        if (root_blocks[root] != next)
            continue;
        stack_step(&scheduler, &scheduler.steps, FX_STEP_WHEN, root);
        flatten(&scheduler, next++);
        stack_step(&scheduler, &scheduler.steps, FX_STEP_END_WHEN, root);
    }
    return scheduler.steps;
}
