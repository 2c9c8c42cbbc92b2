/* Simulations that read others: finding all of them, and numbering each after those that it reads.
 * The graph has no cycle, but a system can: a history may read what reads its own state. */
#include "compiler/ir/lower/lowering.h"

static bool is_state_or_on_host(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_graph_on_host(graph, ref) || fx_node_is_state(fx_node(graph, ref));
}

FxStatus fx_place_upstream(FxLowering *lowering) {
    for (uint32_t i = 0; i < lowering->states.count; i++) {
        const FxNode *node = fx_node(lowering->graph, lowering->states.items[i].node);
        FxWalk walk = {.graph = lowering->graph,
                       .arena = lowering->scratch,
                       .is_leaf = is_state_or_on_host,
                       .side = FX_SIDE_DEVICE};
        fx_walk(&walk, node->operands, 2 * node->results);
        for (uint32_t at = 0; at < walk.visits.count; at++) {
            FxPlacedState placed;
            if (fx_visited(&walk, at)->kind == FX_NODE_TAP)
                FX_TRY(fx_place_state(lowering, fx_visited(&walk, at)->operands[0], &placed));
        }
    }
    return FX_OK;
}

typedef struct {
    FxLowering *lowering;
    FxWords path;     /* each reads the next */
    uint32_t *depths; /* of each system: 0 until it is met, and FX_NONE while it is on the path */
    FxWords order;
} Sorter;

static FxStatus refuse_circle(const Sorter *sorter, uint32_t system) {
    const FxSystem *systems = sorter->lowering->program->plan.systems.items;
    FxText circle = fx_text(sorter->lowering->scratch);
    uint32_t first = 0;
    while (first < sorter->path.count && sorter->path.items[first] != system)
        first++;
    for (uint32_t i = first; i < sorter->path.count; i++)
        fx_text_print(&circle, "%s -> ", systems[sorter->path.items[i]].name);
    return FX_FAIL(
        sorter->lowering->error, FX_BAD_INPUT,
        "a history steps with its simulation, so these read each other in a circle: %s%s",
        circle.data, systems[system].name);
}

static FxStatus refuse_depth(const Sorter *sorter) {
    const FxLowering *lowering = sorter->lowering;
    return FX_FAIL(lowering->error, FX_BAD_INPUT,
                   "'%s' ends a chain of over %d simulations that each read the one before",
                   lowering->program->plan.systems.items[sorter->path.items[0]].name,
                   FX_MAX_CHAIN_DEPTH);
}

static FxStatus add_system(Sorter *sorter, uint32_t system) {
    const FxPlan *plan = &sorter->lowering->program->plan;
    if (sorter->depths[system])
        return sorter->depths[system] == FX_NONE ? refuse_circle(sorter, system) : FX_OK;
    if (sorter->path.count == FX_MAX_CHAIN_DEPTH)
        return refuse_depth(sorter);
    sorter->depths[system] = FX_NONE;
    FX_PUSH(sorter->lowering->scratch, sorter->path, system);
    uint32_t deepest = 0;
    for (uint32_t is_advance = 0; is_advance < 2; is_advance++) {
        const FxRoutine *routine = fx_system_routine(plan, system, is_advance);
        for (uint32_t i = 0; i < routine->passes.count; i++) {
            if (routine->passes.items[i].kind != FX_PASS_SEEK)
                continue;
            const uint32_t read = routine->passes.items[i].seek.system;
            FX_TRY(add_system(sorter, read));
            deepest = sorter->depths[read] > deepest ? sorter->depths[read] : deepest;
        }
    }
    if (deepest == FX_MAX_CHAIN_DEPTH)
        return refuse_depth(sorter);
    sorter->path.count--;
    sorter->depths[system] = deepest + 1;
    FX_PUSH(sorter->lowering->scratch, sorter->order, system);
    return FX_OK;
}

FxStatus fx_sort_systems(FxLowering *lowering) {
    FxPlan *plan = &lowering->program->plan;
    const uint32_t count = plan->systems.count;
    Sorter sorter = {lowering, .depths = FX_NEW(lowering->scratch, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        FX_TRY(add_system(&sorter, i));
    const FxSystem *unsorted =
        fx_arena_copy(lowering->scratch, plan->systems.items, count, sizeof *unsorted);
    uint32_t *numbers = FX_NEW(lowering->scratch, uint32_t, count);
    for (uint32_t i = 0; i < sorter.order.count; i++) {
        plan->systems.items[i] = unsorted[sorter.order.items[i]];
        numbers[sorter.order.items[i]] = i;
    }
    for (uint32_t i = 0; i < plan->routines.count; i++) {
        for (uint32_t k = 0; k < plan->routines.items[i].passes.count; k++) {
            FxPass *pass = &plan->routines.items[i].passes.items[k];
            if (pass->kind == FX_PASS_SEEK)
                pass->seek.system = numbers[pass->seek.system];
        }
    }
    return FX_OK;
}
