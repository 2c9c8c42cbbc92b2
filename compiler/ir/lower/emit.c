/* A map or a scatter as a kernel. Bindings and uniforms are numbered as the code comes to them. */
#include "compiler/ir/lower/lowering.h"
#include "compiler/ir/lower/schedule.h"

typedef struct {
    FxLowering *lowering;
    FxArena scratch; /* holds the kernel too, since in a large scene most are ones seen before */
    const FxVisit *owner;
    const FxNode *node; /* the map or scatter */
    FxPass *pass;
    FxKernel kernel;
    FxWalk walk;
    FxWords root_results; /* the result that each root goes to, or FX_NONE for a scatter's index */
    FxWords conditions;   /* without which each root is not stored, or FX_NONE */
    uint32_t index;       /* of the scatter under way */
    uint32_t *values;     /* for each visit; a loop's is its counter */
    uint32_t **rows;      /* for each if and loop: its carries, until they become its results */
} Emitter;

static uint32_t put(Emitter *emitter, FxInst inst) {
    return fx_kernel_add(&emitter->scratch, &emitter->kernel, inst);
}

static uint32_t put_constant(Emitter *emitter, FxType type, uint32_t bits) {
    return put(emitter, (FxInst){.kind = FX_INST_CONSTANT, .type = type, .number = bits});
}

static uint32_t put_op(Emitter *emitter, FxOp op, const uint32_t operands[3]) {
    return fx_kernel_op(&emitter->scratch, &emitter->kernel, op, operands[0], operands[1],
                        operands[2]);
}

static uint32_t source(const Emitter *emitter, uint32_t visit, uint32_t operand) {
    return emitter->values[emitter->walk.visits.items[visit].operands[operand]];
}

static FxType type_of(const Emitter *emitter, uint32_t value) {
    return emitter->kernel.code.items[value].type;
}

/* A buffer's place among those of a pass, to which it is added if need be. */
static uint32_t binding_of(FxArena *arena, FxWords *buffers, uint32_t buffer) {
    for (uint32_t i = 0; i < buffers->count; i++)
        if (buffers->items[i] == buffer)
            return i;
    FX_PUSH(arena, *buffers, buffer);
    return buffers->count - 1;
}

static uint32_t put_access(Emitter *emitter, FxInst inst, FxColumn column) {
    inst.number =
        binding_of(emitter->lowering->arena, &emitter->pass->kernel.buffers, column.buffer);
    inst.column = column.column;
    return put(emitter, inst);
}

static uint32_t put_uniform(Emitter *emitter, FxRef ref) {
    FxLowering *lowering = emitter->lowering;
    const FxType type = fx_node(lowering->graph, ref)->type;
    const uint32_t number = emitter->pass->kernel.uniforms.count;
    FX_PUSH(lowering->arena, emitter->pass->kernel.uniforms,
            (FxUniform){fx_host_register(&lowering->host, ref), type});
    return put(emitter, (FxInst){.kind = FX_INST_UNIFORM, .type = type, .number = number});
}

static FxStatus emit_host_value(Emitter *emitter, uint32_t visit) {
    FxLowering *lowering = emitter->lowering;
    const FxRef ref = emitter->walk.visits.items[visit].ref;
    const FxNode *node = fx_node(lowering->graph, ref);
    if (node->rate == FX_RATE_CODE) {
        FxScalar value;
        FX_TRY(fx_graph_evaluate(lowering->graph, ref, &value, lowering->error));
        emitter->values[visit] =
            put_constant(emitter, node->type, fx_scalar_to_device(node->type, value));
        return FX_OK;
    }
    emitter->values[visit] = put_uniform(emitter, ref);
    return FX_OK;
}

static uint32_t emit_member(Emitter *emitter, uint32_t visit, uint32_t member) {
    const uint32_t loop = emitter->walk.visits.items[visit].binder;
    if (loop != FX_NONE)
        return member ? emitter->rows[loop][member - 1] : emitter->values[loop];
    if (member >= emitter->kernel.dimensions)
        return put_constant(emitter, FX_WORD, 0);
    return put(emitter, (FxInst){.kind = FX_INST_INDEX, .type = FX_WORD, .number = member});
}

static uint32_t emit_load(Emitter *emitter, uint32_t visit, const FxNode *node) {
    const FxInst load = {.kind = FX_INST_LOAD,
                         .type = node->type == FX_BOOL ? FX_WORD : node->type,
                         .operands = {source(emitter, visit, 1)}};
    const uint32_t value =
        put_access(emitter, load, fx_column_of(emitter->lowering, node->operands[0]));
    if (node->type != FX_BOOL)
        return value;
    return put_op(emitter, FX_OP_NE, (uint32_t[3]){value, put_constant(emitter, FX_WORD, 0)});
}

static uint32_t emit_canonical(Emitter *emitter, uint32_t value) {
    const FxInstKind kind = emitter->kernel.code.items[value].kind;
    if (kind == FX_INST_CONSTANT || kind == FX_INST_UNIFORM || kind == FX_INST_CANONICAL)
        return value;
    return put(emitter, (FxInst){.kind = FX_INST_CANONICAL, .type = FX_FLOAT, .operands = {value}});
}

uint32_t fx_counter_number(FxLowering *lowering, uint32_t counter) {
    FxPlan *plan = &lowering->program->plan;
    if (fx_map_get(&lowering->counters, counter) == FX_NONE) {
        fx_map_set(lowering->scratch, &lowering->counters, counter, plan->counters.count);
        FX_PUSH(lowering->arena, plan->counters, lowering->graph->counters.items[counter]);
    }
    return fx_map_get(&lowering->counters, counter);
}

static void emit_count(Emitter *emitter, uint32_t counter, uint32_t truth) {
    const FxInst *condition = &emitter->kernel.code.items[truth];
    if (fx_inst_is_constant(condition, 0))
        return;
    put(emitter, (FxInst){.kind = FX_INST_COUNT,
                          .operands = {truth},
                          .number = fx_counter_number(emitter->lowering, counter)});
}

static uint32_t emit_value(Emitter *emitter, uint32_t visit) {
    const FxNode *node = fx_visited(&emitter->walk, visit);
    uint32_t operands[3] = {0};
    switch (node->kind) {
    case FX_NODE_BOUND:
        return emit_member(emitter, visit, node->number);
    case FX_NODE_BY_RATE:
        return source(emitter, visit, 1);
    case FX_NODE_CANONICAL:
        return emit_canonical(emitter, source(emitter, visit, 0));
    case FX_NODE_COUNT:
        emit_count(emitter, node->number, source(emitter, visit, 1));
        return source(emitter, visit, 0);
    case FX_NODE_LOAD:
        return emit_load(emitter, visit, node);
    case FX_NODE_PICK:
        return emitter->rows[emitter->walk.visits.items[visit].operands[0]][node->number];
    default:
        for (uint32_t i = 0; i < node->operand_count && i < FX_COUNT_OF(operands); i++)
            operands[i] = source(emitter, visit, i);
        return put_op(emitter, (FxOp)node->number, operands);
    }
}

static void emit_merges(Emitter *emitter, uint32_t visit, bool as_selects) {
    const uint32_t count = fx_visited(&emitter->walk, visit)->results;
    uint32_t *row = emitter->rows[visit] = FX_NEW(emitter->walk.arena, uint32_t, count);
    for (uint32_t k = 0; k < count; k++) {
        if (!emitter->walk.visits.items[visit].results[k])
            continue;
        const uint32_t then = source(emitter, visit, FX_IF_HEAD + k);
        const uint32_t otherwise = source(emitter, visit, FX_IF_HEAD + count + k);
        if (as_selects)
            row[k] = put_op(emitter, FX_OP_SELECT,
                            (uint32_t[]){source(emitter, visit, 0), then, otherwise});
        else
            row[k] = put(emitter, (FxInst){.kind = FX_INST_MERGE,
                                           .type = type_of(emitter, then),
                                           .operands = {then, otherwise}});
    }
}

static void begin_loop(Emitter *emitter, uint32_t visit) {
    const FxNode *node = fx_visited(&emitter->walk, visit);
    FxInst loop = {.kind = FX_INST_LOOP, .type = FX_WORD, .number = node->number};
    for (uint32_t i = 0; i < FX_COUNT_OF(loop.operands); i++)
        loop.operands[i] = source(emitter, visit, i);
    emitter->values[visit] = put(emitter, loop);
    uint32_t *row = emitter->rows[visit] = FX_NEW(emitter->walk.arena, uint32_t, node->results);
    for (uint32_t k = 0; k < node->results; k++) {
        if (!emitter->walk.visits.items[visit].results[k])
            continue;
        const uint32_t first = source(emitter, visit, FX_LOOP_HEAD + k);
        row[k] = put(
            emitter,
            (FxInst){.kind = FX_INST_CARRY, .type = type_of(emitter, first), .operands = {first}});
    }
}

static void end_loop(Emitter *emitter, uint32_t visit) {
    const uint32_t count = fx_visited(&emitter->walk, visit)->results;
    const uint8_t *results = emitter->walk.visits.items[visit].results;
    uint32_t *row = emitter->rows[visit];
    put(emitter, (FxInst){.kind = FX_INST_END_LOOP, .operands = {source(emitter, visit, 3)}});
    for (uint32_t k = 0; k < count; k++) {
        if (results[k])
            emitter->kernel.code.items[row[k]].operands[1] =
                source(emitter, visit, FX_LOOP_HEAD + count + k);
        if (results[k] & FX_RESULT_PICKED)
            row[k] = put(emitter, (FxInst){.kind = FX_INST_RESULT,
                                           .type = type_of(emitter, row[k]),
                                           .operands = {row[k]}});
    }
}

static void emit_root(Emitter *emitter, uint32_t root) {
    uint32_t value = emitter->values[emitter->walk.roots.items[root]];
    const uint32_t result = emitter->root_results.items[root];
    if (result == FX_NONE) {
        emitter->index = value;
        return;
    }
    /* A float is made canonical inside the branch, so a store that is skipped costs nothing. */
    if (emitter->conditions.items[root] != FX_NONE && type_of(emitter, value) == FX_FLOAT)
        value = emit_canonical(emitter, value);
    FxInst write = {.kind = FX_INST_STORE, .operands = {value}};
    if (emitter->node->kind == FX_NODE_SCATTER)
        write = (FxInst){.kind = FX_INST_SCATTER,
                         .op = (FxOp)emitter->node->number,
                         .operands = {emitter->index, value}};
    put_access(emitter, write, fx_result_column(emitter->lowering, emitter->owner->ref, result));
}

static FxStatus emit_step(Emitter *emitter, FxStep step) {
    switch (step.kind) {
    case FX_STEP_VALUE:
        if (!emitter->walk.visits.items[step.visit].is_leaf)
            emitter->values[step.visit] = emit_value(emitter, step.visit);
        else if (!fx_visited(&emitter->walk, step.visit)->is_column)
            return emit_host_value(emitter, step.visit);
        break;
    case FX_STEP_IF:
        put(emitter, (FxInst){.kind = FX_INST_IF, .operands = {source(emitter, step.visit, 0)}});
        break;
    case FX_STEP_ELSE:
        put(emitter, (FxInst){.kind = FX_INST_ELSE});
        break;
    case FX_STEP_END_IF:
        put(emitter, (FxInst){.kind = FX_INST_END_IF});
        emit_merges(emitter, step.visit, false);
        break;
    case FX_STEP_SELECT:
        emit_merges(emitter, step.visit, true);
        break;
    case FX_STEP_LOOP:
        begin_loop(emitter, step.visit);
        break;
    case FX_STEP_END_LOOP:
        end_loop(emitter, step.visit);
        break;
    case FX_STEP_ROOT:
        emit_root(emitter, step.visit);
        break;
    case FX_STEP_WHEN:
        put(emitter,
            (FxInst){.kind = FX_INST_IF,
                     .operands = {put_uniform(emitter, emitter->conditions.items[step.visit])}});
        break;
    case FX_STEP_END_WHEN:
        put(emitter, (FxInst){.kind = FX_INST_ELSE});
        put(emitter, (FxInst){.kind = FX_INST_END_IF});
        break;
    }
    return FX_OK;
}

static void walk_body(Emitter *emitter) {
    const FxNode *node = emitter->node;
    const bool is_map = node->kind == FX_NODE_MAP;
    const uint32_t head = is_map ? FX_MAP_HEAD : FX_SCATTER_HEAD;
    FxArena *scratch = &emitter->scratch;
    FxWords roots = {0};
    for (uint32_t at = head; at < node->operand_count; at++) {
        if (emitter->owner->operands[at] == FX_NONE)
            continue;
        const uint32_t place = is_map ? 1 + at - head : (at - head) % (node->results + 1);
        const FxConditional stored =
            fx_conditional(emitter->lowering, emitter->owner->ref, place - 1);
        if (stored.condition == fx_graph_bool(emitter->lowering->graph, false))
            continue;
        FX_PUSH(scratch, roots, stored.condition == FX_NONE ? node->operands[at] : stored.value);
        FX_PUSH(scratch, emitter->conditions, stored.condition);
        FX_PUSH(scratch, emitter->root_results, place ? place - 1 : FX_NONE);
    }
    emitter->walk = fx_walk_kernel(emitter->lowering->graph, scratch, roots);
    emitter->values = FX_NEW(scratch, uint32_t, emitter->walk.visits.count);
    emitter->rows = FX_NEW(scratch, uint32_t *, emitter->walk.visits.count);
}

static FxStatus check_limits(const Emitter *emitter) {
    const FxLowering *lowering = emitter->lowering;
    const FxKernel *kernel = &emitter->kernel;
    const FxOwnerText owner = fx_owner_text(emitter->pass->owner);
    if (kernel->uniform_count > FX_MAX_UNIFORMS)
        return FX_FAIL(lowering->error, FX_BAD_INPUT,
                       "%s computes one array from %u separate numbers, and the limit is %d; "
                       "keep them in an array",
                       owner.text, kernel->uniform_count, FX_MAX_UNIFORMS);
    if (kernel->bindings.count > FX_MAX_BINDINGS)
        return FX_FAIL(lowering->error, FX_BAD_INPUT,
                       "%s uses %u arrays at once, and the limit is %d; "
                       "combine them in several steps",
                       owner.text, kernel->bindings.count, FX_MAX_BINDINGS);
    if (lowering->program->plan.counters.count > FX_MAX_COUNTERS)
        return FX_FAIL(lowering->error, FX_BAD_INPUT, "the scene has more than %d counters",
                       FX_MAX_COUNTERS);
    return FX_OK;
}

/* The kernel's number in the program, to which it is added unless an equal one is there. */
static uint32_t share_kernel(FxLowering *lowering, const FxKernel *kernel) {
    FxProgram *program = lowering->program;
    const FxKernelCode code = fx_kernel_describe(lowering->arena, kernel);
    const uint32_t same = fx_map_get(&lowering->kernel_by_hash, code.hash.low);
    if (same != FX_NONE && fx_hash_equal(program->plan.kernels.items[same].hash, code.hash))
        return same;
    fx_map_set(lowering->scratch, &lowering->kernel_by_hash, code.hash.low, program->kernels.count);
    FX_PUSH(lowering->arena, program->plan.kernels, code);
    FX_PUSH(lowering->arena, program->kernels, fx_kernel_copy(lowering->arena, kernel));
    return program->kernels.count - 1;
}

static FxStatus emit_body(Emitter *emitter, FxRef offset) {
    if (offset)
        put_uniform(emitter, offset);
    walk_body(emitter);
    const FxSchedule schedule = fx_schedule(&emitter->walk, emitter->conditions.items);
    for (uint32_t i = 0; i < schedule.count; i++)
        FX_TRY(emit_step(emitter, schedule.items[i]));
    if (offset)
        fx_kernel_store_at_offset(&emitter->kernel);
    return check_limits(emitter);
}

FxStatus fx_emit_kernel(FxLowering *lowering, const FxVisit *visit, FxRef offset, FxPass *pass) {
    const FxNode *node = fx_node(lowering->graph, visit->ref);
    const bool is_map = node->kind == FX_NODE_MAP;
    Emitter emitter = {lowering, .scratch.exhausted = lowering->arena->exhausted, .owner = visit,
                       .node = node, .pass = pass};
    emitter.kernel.dimensions = is_map ? node->number : 1;
    emitter.kernel.is_hot = node->boundary == FX_BOUNDARY_ISOLATED;
    for (uint32_t axis = 0; axis < 3; axis++) {
        FxRef extent = fx_graph_word(lowering->graph, 1);
        if (axis < emitter.kernel.dimensions)
            extent = is_map ? node->operands[axis] : fx_grid_size(lowering->graph, node);
        pass->kernel.extent[axis] = fx_host_register(&lowering->host, extent);
    }
    const FxStatus status = emit_body(&emitter, offset);
    if (status == FX_OK)
        pass->kernel.kernel = share_kernel(lowering, &emitter.kernel);
    fx_arena_free(&emitter.scratch);
    return status;
}
