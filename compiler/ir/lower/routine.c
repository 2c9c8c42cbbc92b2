/* The passes of one routine, in the order of a walk from its roots. A pass lies in the innermost
 * repeat that it depends on, and each tap is sought once. */
#include "compiler/ir/lower/lowering.h"

typedef struct {
    FxLowering *lowering;
    FxRoutine *routine;
    FxWalk walk;
    const FxRef *guards;
    FxWords *bodies; /* the visits within each repeat; those within none come after the last */
    const bool *is_copied; /* see taps.c */
    const FxPart *parts;
    const uint32_t *indices;
} Router;

/* A visit on its way to becoming passes. */
typedef struct {
    uint32_t at;
    const FxVisit *visit;
    const FxNode *node;
    FxPass pass; /* with its name and guard */
} Work;

static FxStatus add_body(Router *router, uint32_t body, uint32_t depth);

static const FxColumn no_column = {FX_NONE, 0};

static void add_pass(Router *router, FxPassKind kind, FxPass pass) {
    pass.kind = kind;
    FX_PUSH(router->lowering->arena, router->routine->passes, pass);
}

static const char *column_pass_name(const FxLowering *lowering, const char *verb, FxColumn column) {
    const FxBuffer *buffer = &lowering->program->plan.buffers.items[column.buffer];
    const char *name = buffer->columns.items[column.column].name;
    return fx_format(lowering->arena, "%s %s%s%s", verb, buffer->name, *name ? "." : "", name);
}

void fx_add_copy(FxLowering *lowering, FxRoutine *routine, FxRegister guard, FxColumn target,
                 FxColumn source) {
    if (target.buffer == source.buffer && target.column == source.column)
        return;
    const FxPass pass = {.kind = FX_PASS_COPY,
                         .name = column_pass_name(lowering, "copy to", target),
                         .owner = lowering->program->plan.buffers.items[target.buffer].owner,
                         .guard = guard,
                         .copy = {target, source}};
    FX_PUSH(lowering->arena, routine->passes, pass);
}

static FxColumn result_column(const Router *router, const Work *work, uint32_t result) {
    return fx_result_column(router->lowering, work->visit->ref, result);
}

static FxColumn operand_column(const Router *router, const Work *work, uint32_t operand) {
    return fx_column_of(router->lowering, work->node->operands[operand]);
}

/* Gives a column to each result that will be written and has none yet. */
static FxStatus place_results(Router *router, const Work *work) {
    FxLowering *lowering = router->lowering;
    const FxNode *node = work->node;
    const FxNode *described =
        node->kind == FX_NODE_TAP ? fx_operand(lowering->graph, node, 0) : node;
    const uint32_t count = node->results ? node->results : 1;
    FxColumnRequest *requests = FX_NEW(lowering->scratch, FxColumnRequest, count);
    FxColumn *columns = FX_NEW(lowering->scratch, FxColumn, count);
    for (uint32_t k = 0; k < count; k++) {
        const bool is_written =
            !node->results || node->kind == FX_NODE_BINS || work->visit->results[k];
        if (!is_written || result_column(router, work, k).buffer != FX_NONE)
            continue;
        const FxRef column = fx_graph_pick(lowering->graph, work->visit->ref, k);
        requests[k].length = fx_conditional_length(
            lowering, column, fx_conditional(lowering, work->visit->ref, k).condition);
        requests[k].info =
            fx_column_info(lowering, described, described == node ? k : k % described->results,
                           fx_node(lowering->graph, column)->type);
    }
    FX_TRY(fx_place_columns(lowering, described, work->pass.name, requests, count, columns));
    for (uint32_t k = 0; k < count; k++)
        if (requests[k].length)
            fx_set_result_column(lowering, work->visit->ref, k, columns[k]);
    return FX_OK;
}

static void add_fill(Router *router, const Work *work, uint32_t result, const FxNode *constant) {
    FxPass pass = work->pass;
    pass.fill.target = result_column(router, work, result);
    pass.fill.word = fx_scalar_to_device(constant->type, constant->value);
    pass.name = column_pass_name(router->lowering, "fill", pass.fill.target);
    add_pass(router, FX_PASS_FILL, pass);
}

static FxStatus add_kernel(Router *router, const Work *work) {
    FxPass pass = work->pass;
    FX_TRY(fx_emit_kernel(router->lowering, work->visit, router->parts[work->at].offset, &pass));
    add_pass(router, FX_PASS_KERNEL, pass);
    return FX_OK;
}

static const FxNode *map_value(const FxGraph *graph, const FxNode *map, uint32_t result) {
    return fx_node(graph, fx_given_value(graph, map, result));
}

/* A map of constants needs no kernel, and so nothing to be compiled. */
static FxStatus add_map(Router *router, const Work *work) {
    const FxGraph *graph = router->lowering->graph;
    for (uint32_t k = 0; k < work->node->results; k++)
        if (work->visit->results[k] && map_value(graph, work->node, k)->kind != FX_NODE_CONSTANT)
            return add_kernel(router, work);
    for (uint32_t k = 0; k < work->node->results; k++)
        if (work->visit->results[k])
            add_fill(router, work, k, map_value(graph, work->node, k));
    return FX_OK;
}

/* It stores into the join's columns, which the first part places. */
static FxStatus add_part(Router *router, const Work *work) {
    const FxPart part = router->parts[work->at];
    const Work join = {part.join, &router->walk.visits.items[part.join],
                       fx_visited(&router->walk, part.join), work->pass};
    FX_TRY(place_results(router, &join));
    for (uint32_t k = 0; k < join.node->results; k++)
        if (join.visit->results[k])
            fx_set_result_column(
                router->lowering, work->visit->ref,
                fx_operand(router->lowering->graph, join.node, part.first + k)->number,
                result_column(router, &join, k));
    return add_kernel(router, work);
}

static FxStatus add_scatter(Router *router, const Work *work) {
    const FxGraph *graph = router->lowering->graph;
    if (!fx_graph_on_host(graph, work->node->operands[2]))
        return FX_FAIL(router->lowering->error, FX_BAD_INPUT,
                       "the number of items that %s scatters must not vary by element",
                       fx_owner_text(work->pass.owner).text);
    for (uint32_t k = 0; k < work->node->results; k++)
        if (work->visit->results[k])
            add_fill(router, work, k, fx_operand(graph, work->node, 1));
    return work->node->operand_count > FX_SCATTER_HEAD ? add_kernel(router, work) : FX_OK;
}

static void add_upload(Router *router, const Work *work) {
    FxPass pass = work->pass;
    pass.upload.target = result_column(router, work, 0);
    pass.upload.first.source = fx_host_register(&router->lowering->host, work->visit->ref);
    pass.upload.first.type = work->node->type;
    pass.upload.is_fixed = work->node->rate <= FX_RATE_FIXED;
    add_pass(router, FX_PASS_UPLOAD, pass);
}

static void add_sort(Router *router, const Work *work) {
    const bool has_keys = work->node->kind == FX_NODE_BINS;
    const uint32_t ties = has_keys ? 2 : 0;
    const bool has_ties = ties < work->node->operand_count;
    FxPass pass = work->pass;
    pass.sort.keys = has_keys ? operand_column(router, work, 0) : no_column;
    pass.sort.ties = has_ties ? operand_column(router, work, ties) : no_column;
    pass.sort.order = result_column(router, work, 0);
    pass.sort.starts = has_keys ? result_column(router, work, 1) : no_column;
    pass.sort.tie_bits = has_ties ? work->node->number : 0;
    add_pass(router, FX_PASS_SORT, pass);
}

static void add_scan(Router *router, const Work *work) {
    FxPass pass = work->pass;
    pass.scan.target = result_column(router, work, 0);
    pass.scan.source = operand_column(router, work, 0);
    add_pass(router, FX_PASS_SCAN, pass);
}

static FxStatus add_decode(Router *router, const Work *work, uint32_t depth) {
    FxLowering *lowering = router->lowering;
    if (depth)
        return FX_FAIL(lowering->error, FX_BAD_INPUT,
                       "the frame of a video cannot change within a repeat");
    FxPass pass = work->pass;
    const uint32_t asset = fx_operand(lowering->graph, work->node, 2)->number;
    pass.name = fx_format(lowering->arena, "decode %s", lowering->graph->assets.items[asset].name);
    pass.decode.target = result_column(router, work, 0);
    pass.decode.frame = operand_column(router, work, 0);
    pass.decode.stream = fx_host_asset(&lowering->host, asset);
    add_pass(router, FX_PASS_DECODE, pass);
    return FX_OK;
}

static FxStatus place_asset(Router *router, Work *work) {
    FxLowering *lowering = router->lowering;
    const uint32_t known = fx_map_get(&lowering->buffer_by_asset, work->node->number);
    if (known != FX_NONE) {
        fx_set_result_column(lowering, work->visit->ref, 0, (FxColumn){known, 0});
        return FX_OK;
    }
    work->pass.name = lowering->graph->assets.items[work->node->number].name;
    FX_TRY(place_results(router, work));
    const uint32_t buffer = result_column(router, work, 0).buffer;
    lowering->program->plan.buffers.items[buffer].asset =
        fx_host_asset(&lowering->host, work->node->number);
    fx_map_set(lowering->scratch, &lowering->buffer_by_asset, work->node->number, buffer);
    return FX_OK;
}

static FxStatus add_tap(Router *router, Work *work) {
    FxLowering *lowering = router->lowering;
    if (!fx_graph_on_host(lowering->graph, work->node->operands[1]))
        return FX_FAIL(lowering->error, FX_BAD_INPUT,
                       "a simulation cannot be shown at a time that varies by element");
    FxPlacedState state;
    FX_TRY(fx_place_state(lowering, work->node->operands[0], &state));
    FxPass seek = work->pass;
    seek.name = fx_format(lowering->arena, "seek %s",
                          lowering->program->plan.systems.items[state.system].name);
    seek.seek.system = state.system;
    seek.seek.step = fx_host_register(&lowering->host, work->node->operands[1]);
    add_pass(router, FX_PASS_SEEK, seek);
    if (router->is_copied[work->at]) {
        work->pass.name = fx_lowering_name(lowering, work->node);
        FX_TRY(place_results(router, work));
    }
    const uint32_t half = work->node->results / 2;
    for (uint32_t k = 0; k < work->node->results; k++) {
        const FxColumn column = k < half ? state.front[k] : state.back[k - half];
        if (!router->is_copied[work->at])
            fx_set_result_column(lowering, work->visit->ref, k, column);
        else if (work->visit->results[k])
            fx_add_copy(lowering, router->routine, seek.guard, result_column(router, work, k),
                        column);
    }
    return FX_OK;
}

/* Carries change all at once, so one that a later one reads is set aside first. */
static FxStatus advance_carries(Router *router, const Work *work) {
    FxLowering *lowering = router->lowering;
    const FxNode *node = work->node;
    FxColumn *nexts = FX_NEW(lowering->scratch, FxColumn, node->results);
    for (uint32_t k = 0; k < node->results; k++) {
        const uint32_t operand = FX_REPEAT_HEAD + node->results + k;
        const FxNode *next = fx_operand(lowering->graph, node, operand);
        if (!work->visit->results[k])
            continue;
        const FxColumn source = nexts[k] = operand_column(router, work, operand);
        if (next->kind != FX_NODE_BOUND || next->variable != node->variable || next->number >= k)
            continue;
        const FxColumnRequest request = {lowering->lengths.items[source.buffer],
                                         fx_column_info(lowering, node, k, next->type)};
        FX_TRY(fx_place_columns(lowering, node, fx_lowering_name(lowering, node), &request, 1,
                                &nexts[k]));
        fx_add_copy(lowering, router->routine, FX_NONE, nexts[k], source);
    }
    for (uint32_t k = 0; k < node->results; k++)
        if (work->visit->results[k])
            fx_add_copy(lowering, router->routine, FX_NONE, result_column(router, work, k),
                        nexts[k]);
    return FX_OK;
}

static FxStatus add_repeat(Router *router, const Work *work, uint32_t depth) {
    FxLowering *lowering = router->lowering;
    const FxNode *node = work->node;
    if (depth == FX_MAX_REPEAT_DEPTH)
        return FX_FAIL(lowering->error, FX_BAD_INPUT, "repeats lie more than %d deep in %s",
                       FX_MAX_REPEAT_DEPTH, fx_owner_text(work->pass.owner).text);
    if (!fx_graph_on_host(lowering->graph, node->operands[0]))
        return FX_FAIL(lowering->error, FX_BAD_INPUT,
                       "the limit of a repeat in %s must not vary by element",
                       fx_owner_text(work->pass.owner).text);
    fx_map_set(lowering->scratch, &lowering->binders, node->variable, work->visit->ref);
    for (uint32_t k = 0; k < node->results; k++) {
        if (!work->visit->results[k])
            continue;
        fx_set_member_column(lowering, node->variable, k, result_column(router, work, k));
        fx_add_copy(lowering, router->routine, work->pass.guard, result_column(router, work, k),
                    operand_column(router, work, FX_REPEAT_HEAD + k));
    }
    FxPass pass = work->pass;
    pass.repeat.limit = fx_host_register(&lowering->host, node->operands[0]);
    pass.repeat.stop = result_column(router, work, node->number);
    add_pass(router, FX_PASS_REPEAT, pass);
    const uint32_t body = router->routine->passes.count;
    FX_TRY(add_body(router, work->at, depth + 1));
    FX_TRY(advance_carries(router, work));
    router->routine->passes.items[body - 1].repeat.length = router->routine->passes.count - body;
    return FX_OK;
}

static FxStatus add_visit(Router *router, uint32_t at, uint32_t depth) {
    FxLowering *lowering = router->lowering;
    Work work = {at, &router->walk.visits.items[at], fx_visited(&router->walk, at), {0}};
    if (work.node->kind == FX_NODE_ASSET)
        return place_asset(router, &work);
    if (work.node->kind == FX_NODE_JOIN)
        return FX_OK;
    const FxRef guard = router->guards[at];
    work.pass.guard = guard ? fx_host_register(&lowering->host, guard) : FX_NONE;
    if (work.node->kind == FX_NODE_TAP)
        return add_tap(router, &work);
    if (fx_node_carries_over(work.node)) {
        FX_TRY(fx_begin_carry_over(lowering, work.visit));
        FX_TRY(add_body(router, at, depth));
        fx_end_carry_over(lowering, work.visit, guard, router->routine);
        return FX_OK;
    }
    work.pass.name = fx_lowering_name(lowering, work.node);
    work.pass.owner = fx_owner_of(work.node);
    if (router->parts[at].join)
        return add_part(router, &work);
    if (work.node->kind == FX_NODE_TABLE)
        fx_place_table(lowering, work.visit->ref, router->indices[at]);
    else
        FX_TRY(place_results(router, &work));
    switch (work.node->kind) {
    case FX_NODE_MAP:
        return add_map(router, &work);
    case FX_NODE_SCATTER:
        return add_scatter(router, &work);
    case FX_NODE_REPEAT:
        return add_repeat(router, &work, depth);
    case FX_NODE_DECODE:
        return add_decode(router, &work, depth);
    case FX_NODE_TABLE:
        add_upload(router, &work);
        break;
    case FX_NODE_SCAN:
        add_scan(router, &work);
        break;
    default:
        add_sort(router, &work);
    }
    return FX_OK;
}

static FxStatus add_body(Router *router, uint32_t body, uint32_t depth) {
    for (uint32_t i = 0; i < router->bodies[body].count; i++)
        FX_TRY(add_visit(router, router->bodies[body].items[i], depth));
    return FX_OK;
}

static FxStatus check_is_array(const Router *router, const FxNode *node) {
    const FxLowering *lowering = router->lowering;
    const FxGraph *graph = lowering->graph;
    if (node->is_column && node->kind == FX_NODE_PICK &&
        fx_operand(graph, node, 0)->kind == FX_NODE_IF)
        return FX_FAIL(lowering->error, FX_BAD_INPUT,
                       "an array that a condition chooses can only be indexed");
    if (fx_node_makes_columns(node) &&
        (fx_set_has_kind(graph, node->free, FX_VARIABLE_LOOP) ||
         fx_set_has_kind(graph, node->free, FX_VARIABLE_ELEMENT) ||
         (node->kind == FX_NODE_TABLE && node->rate == FX_RATE_ELEMENT)))
        return FX_FAIL(
            lowering->error, FX_BAD_INPUT,
            "an array cannot depend on a loop's iteration or on another array's element");
    return FX_OK;
}

/* Of two repeats that a node lies in, the inner comes first in the walk. */
static FxStatus fill_bodies(Router *router) {
    const FxWalk *walk = &router->walk;
    FxMap repeats = {0};
    for (uint32_t at = 0; at < walk->visits.count; at++)
        if (fx_visited(walk, at)->kind == FX_NODE_REPEAT)
            fx_map_set(walk->arena, &repeats, fx_visited(walk, at)->variable, at);
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        FX_TRY(check_is_array(router, fx_visited(walk, at)));
        if (!fx_node_makes_columns(fx_visited(walk, at)))
            continue;
        uint32_t body = walk->visits.count;
        uint32_t count;
        const FxVariable *variables =
            fx_graph_free(walk->graph, walk->visits.items[at].ref, &count);
        for (uint32_t i = 0; i < count; i++)
            if (fx_map_get(&repeats, variables[i]) < body)
                body = fx_map_get(&repeats, variables[i]);
        FX_PUSH(walk->arena, router->bodies[body], at);
    }
    return FX_OK;
}

static bool needs_no_pass_below(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return fx_graph_on_host(graph, ref) || fx_node_is_state(fx_node(graph, ref));
}

FxStatus fx_lower_passes(FxLowering *lowering, FxWords roots, FxRoutine *routine) {
    Router router = {.lowering = lowering, .routine = routine};
    router.walk = (FxWalk){.graph = lowering->graph,
                           .arena = lowering->scratch,
                           .is_leaf = needs_no_pass_below,
                           .side = FX_SIDE_DEVICE};
    fx_walk(&router.walk, roots.items, roots.count);
    const uint32_t count = router.walk.visits.count;
    router.guards = fx_guards(lowering->graph, &router.walk);
    router.bodies = FX_NEW(lowering->scratch, FxWords, count + 1);
    FX_TRY(fill_bodies(&router));
    router.parts = fx_join_parts(lowering->graph, &router.walk);
    router.indices = fx_first_indices(&router.walk);
    router.is_copied = fx_copied_taps(&router.walk);
    fx_find_conditional_columns(lowering, &router.walk);
    return add_body(&router, count, 0);
}
