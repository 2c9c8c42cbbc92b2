#include "compiler/ir/lower/host.h"

#include "compiler/ir/lower/lower.h"
#include "compiler/ir/lower/schedule.h"

typedef struct {
    FxHost *host;
    const FxHostValues *values;
    FxWalk walk;
    FxBytecode code;
    /* For each visit. An if has a row of registers, one a result; a loop has its counter, then its
     * carries. */
    FxRegister *registers;
    uint32_t *jumps; /* the instruction of an if or loop that still lacks its target */
} Emitter;

FxRegister fx_host_new_register(FxHost *host, FxScalar value) {
    FX_PUSH(host->arena, host->plan->values, value);
    return host->plan->register_count++;
}

static FxRegister new_registers(FxHost *host, uint32_t count) {
    const FxRegister first = host->plan->register_count;
    for (uint32_t i = 0; i < count; i++)
        fx_host_new_register(host, fx_word(0));
    return first;
}

/* Whether its value can go in the plan's table as it is, since no param could change it. */
static bool is_settled(const FxNode *node) {
    return node->is_known && !node->has_param;
}

static bool needs_no_code(const FxNode *node) {
    return is_settled(node) || node->kind == FX_NODE_SLOT || node->kind == FX_NODE_INPUT ||
           node->kind == FX_NODE_ASSET;
}

static FxRegister registers_for(FxHost *host, const FxNode *node) {
    if (node->kind != FX_NODE_TABLE)
        return fx_host_new_register(host, needs_no_code(node) ? node->value : fx_word(0));
    const FxRegister first = host->plan->register_count;
    for (uint32_t i = 0; i < node->operand_count; i++)
        fx_host_new_register(host, fx_operand(host->graph, node, i)->value);
    return first;
}

void fx_host_begin(FxHost *host) {
    for (uint32_t i = 0; i < host->graph->inputs.count; i++) {
        const FxGraphInput *input = &host->graph->inputs.items[i];
        const FxRegister target = fx_host_new_register(host, fx_float(input->fallback));
        FX_PUSH(host->arena, host->plan->inputs,
                (FxInput){input->name, target, input->rate == FX_RATE_FIXED});
    }
}

FxRegister fx_host_register(FxHost *host, FxRef ref) {
    const FxNode *node = fx_node(host->graph, ref);
    if (node->kind == FX_NODE_INPUT)
        return node->number;
    if (node->kind == FX_NODE_BOUND)
        return host->step;
    FxHostValues *values = node->rate <= FX_RATE_FIXED ? &host->setup : &host->routine;
    FxRegister target = fx_map_get(&values->registers, ref);
    if (target == FX_NONE) {
        target = registers_for(host, node);
        fx_map_set(host->scratch, &values->registers, ref, target);
        if (!needs_no_code(node))
            FX_PUSH(host->scratch, values->wanted, ref);
    }
    return target;
}

uint32_t fx_host_asset(FxHost *host, uint32_t asset) {
    FxPlan *plan = host->plan;
    if (fx_map_get(&host->assets, asset) == FX_NONE) {
        fx_map_set(host->scratch, &host->assets, asset, plan->assets.count);
        FX_PUSH(host->arena, plan->assets, host->graph->assets.items[asset].words);
        FX_PUSH(host->arena, plan->asset_names, host->graph->assets.items[asset].name);
    }
    return fx_map_get(&host->assets, asset);
}

static uint32_t put(Emitter *emitter, FxHostInstruction instruction) {
    FX_PUSH(emitter->host->arena, emitter->code, instruction);
    return emitter->code.count - 1;
}

static void move(Emitter *emitter, FxRegister to, FxRegister from) {
    if (to != from)
        put(emitter, (FxHostInstruction){.code = FX_HOST_MOVE, .to = to, .a = from});
}

static FxRegister put_op(Emitter *emitter, FxOp op, FxRegister a, FxRegister b) {
    const FxRegister to = new_registers(emitter->host, 1);
    put(emitter, (FxHostInstruction){.code = op, .to = to, .a = a, .b = b});
    return to;
}

static uint32_t jump_unless(Emitter *emitter, FxRegister truth) {
    return put(emitter, (FxHostInstruction){.code = FX_HOST_JUMP_UNLESS, .a = truth});
}

static void patch_jump(Emitter *emitter, uint32_t jump) {
    emitter->code.items[jump].to = emitter->code.count;
}

static FxRegister source(Emitter *emitter, uint32_t visit, uint32_t operand) {
    const uint32_t at = emitter->walk.visits.items[visit].operands[operand];
    const FxVisit *found = &emitter->walk.visits.items[at];
    return found->is_leaf ? fx_host_register(emitter->host, found->ref) : emitter->registers[at];
}

static FxRegister target(Emitter *emitter, uint32_t visit) {
    const FxRegister wanted =
        fx_map_get(&emitter->values->registers, emitter->walk.visits.items[visit].ref);
    return wanted != FX_NONE ? wanted
                             : registers_for(emitter->host, fx_visited(&emitter->walk, visit));
}

static FxHostInstruction load_instruction(Emitter *emitter, uint32_t visit) {
    const FxNode *column = fx_operand(emitter->walk.graph, fx_visited(&emitter->walk, visit), 0);
    FxHostInstruction load = {.a = source(emitter, visit, 1)};
    if (column->kind == FX_NODE_TABLE) {
        load.code = FX_HOST_TABLE;
        load.b = source(emitter, visit, 0);
        load.c = column->operand_count;
    } else {
        load.code = FX_HOST_ASSET;
        load.b = fx_host_asset(emitter->host, column->number);
        load.c = column->type == FX_FLOAT;
    }
    return load;
}

static FxRegister emit_table(Emitter *emitter, uint32_t visit, const FxNode *table) {
    const FxRegister first = target(emitter, visit);
    for (uint32_t i = 0; i < table->operand_count; i++)
        if (!is_settled(fx_operand(emitter->walk.graph, table, i)))
            move(emitter, first + i, source(emitter, visit, i));
    return first;
}

static FxRegister emit_value(Emitter *emitter, uint32_t visit) {
    const FxNode *node = fx_visited(&emitter->walk, visit);
    FxRegister operands[3] = {0};
    FxHostInstruction instruction;
    switch (node->kind) {
    case FX_NODE_BOUND:
        return emitter->registers[emitter->walk.visits.items[visit].binder] + node->number;
    case FX_NODE_PICK:
        return source(emitter, visit, 0) + node->number +
               (fx_operand(emitter->walk.graph, node, 0)->kind == FX_NODE_LOOP);
    case FX_NODE_TABLE:
        return emit_table(emitter, visit, node);
    case FX_NODE_LOAD:
        instruction = load_instruction(emitter, visit);
        break;
    case FX_NODE_OP:
        for (uint32_t i = 0; i < node->operand_count && i < FX_COUNT_OF(operands); i++)
            operands[i] = source(emitter, visit, i);
        instruction = (FxHostInstruction){node->number, 0, operands[0], operands[1], operands[2]};
        break;
    default:
        return source(emitter, visit, 0);
    }
    instruction.to = target(emitter, visit);
    put(emitter, instruction);
    return instruction.to;
}

/* Moves the live ones of a node's list of operands to a row of registers. */
static void move_list(Emitter *emitter, uint32_t visit, uint32_t list, FxRegister row) {
    for (uint32_t k = 0; k < fx_visited(&emitter->walk, visit)->results; k++)
        if (emitter->walk.visits.items[visit].results[k])
            move(emitter, row + k, source(emitter, visit, list + k));
}

static void begin_loop(Emitter *emitter, uint32_t visit, uint32_t carries) {
    const FxRegister counter = new_registers(emitter->host, 1 + carries);
    emitter->registers[visit] = counter;
    move(emitter, counter, source(emitter, visit, 0));
    move_list(emitter, visit, FX_LOOP_HEAD, counter + 1);
    const FxRegister runs = put_op(emitter, FX_OP_SLT, counter, source(emitter, visit, 1));
    emitter->jumps[visit] = jump_unless(emitter, runs);
}

/* Carries change all at once, so one that another reads is set aside first. */
static void advance_carries(Emitter *emitter, uint32_t visit, uint32_t carries) {
    const FxRegister first = emitter->registers[visit] + 1;
    FxRegister *nexts = FX_NEW(emitter->host->scratch, FxRegister, carries);
    for (uint32_t k = 0; k < carries; k++) {
        nexts[k] = first + k;
        if (emitter->walk.visits.items[visit].results[k])
            nexts[k] = source(emitter, visit, FX_LOOP_HEAD + carries + k);
        if (nexts[k] >= first && nexts[k] < first + k) {
            const FxRegister saved = new_registers(emitter->host, 1);
            move(emitter, saved, nexts[k]);
            nexts[k] = saved;
        }
    }
    for (uint32_t k = 0; k < carries; k++)
        move(emitter, first + k, nexts[k]);
}

static void end_loop(Emitter *emitter, uint32_t visit, const FxNode *loop) {
    const FxNode *stop = fx_operand(emitter->walk.graph, loop, 3);
    const bool may_stop = stop->kind != FX_NODE_CONSTANT || stop->value.word;
    const FxRegister goes_on =
        may_stop ? put_op(emitter, FX_OP_NOT, source(emitter, visit, 3), 0) : 0;
    advance_carries(emitter, visit, loop->results);
    const uint32_t leave = may_stop ? jump_unless(emitter, goes_on) : emitter->jumps[visit];
    FxHostInstruction next = {FX_HOST_NEXT, emitter->jumps[visit] + 1, emitter->registers[visit],
                              source(emitter, visit, 1), 0};
    next.c = source(emitter, visit, 2);
    put(emitter, next);
    patch_jump(emitter, leave);
    patch_jump(emitter, emitter->jumps[visit]);
}

static void emit_step(Emitter *emitter, FxStep step) {
    const uint32_t visit =
        step.kind == FX_STEP_ROOT ? emitter->walk.roots.items[step.visit] : step.visit;
    const FxNode *node = fx_visited(&emitter->walk, visit);
    switch (step.kind) {
    case FX_STEP_VALUE:
        if (!emitter->walk.visits.items[visit].is_leaf)
            emitter->registers[visit] = emit_value(emitter, visit);
        break;
    case FX_STEP_IF:
        emitter->registers[visit] = new_registers(emitter->host, node->results);
        emitter->jumps[visit] = jump_unless(emitter, source(emitter, visit, 0));
        break;
    case FX_STEP_ELSE: {
        move_list(emitter, visit, FX_IF_HEAD, emitter->registers[visit]);
        const uint32_t skip = put(emitter, (FxHostInstruction){.code = FX_HOST_JUMP});
        patch_jump(emitter, emitter->jumps[visit]);
        emitter->jumps[visit] = skip;
        break;
    }
    case FX_STEP_END_IF:
        move_list(emitter, visit, FX_IF_HEAD + node->results, emitter->registers[visit]);
        patch_jump(emitter, emitter->jumps[visit]);
        break;
    case FX_STEP_LOOP:
        begin_loop(emitter, visit, node->results);
        break;
    case FX_STEP_END_LOOP:
        end_loop(emitter, visit, node);
        break;
    case FX_STEP_ROOT:
        move(emitter, target(emitter, visit), emitter->registers[visit]);
        break;
    case FX_STEP_SELECT: /* only kernels have these */
    case FX_STEP_WHEN:
    case FX_STEP_END_WHEN:
        break;
    }
}

static bool is_given_to_setup(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    return needs_no_code(fx_node(graph, ref));
}

static bool is_given_to_routine(const FxGraph *graph, FxRef ref, const void *context) {
    (void)context;
    const FxNode *node = fx_node(graph, ref);
    return fx_graph_on_host(graph, ref) && (node->rate <= FX_RATE_FIXED || !node->operand_count);
}

static FxBytecode emit(FxHost *host, const FxHostValues *values) {
    Emitter emitter = {.host = host, .values = values};
    emitter.walk = (FxWalk){
        .graph = host->graph,
        .arena = host->scratch,
        .is_leaf = values == &host->setup ? is_given_to_setup : is_given_to_routine,
        .side = FX_SIDE_HOST,
    };
    fx_walk(&emitter.walk, values->wanted.items, values->wanted.count);
    emitter.registers = FX_NEW(host->scratch, FxRegister, emitter.walk.visits.count);
    emitter.jumps = FX_NEW(host->scratch, uint32_t, emitter.walk.visits.count);
    const FxSchedule schedule = fx_schedule(&emitter.walk, NULL);
    for (uint32_t i = 0; i < schedule.count; i++)
        emit_step(&emitter, schedule.items[i]);
    return emitter.code;
}

FxBytecode fx_host_routine_code(FxHost *host) {
    const FxBytecode code = emit(host, &host->routine);
    host->routine = (FxHostValues){0};
    return code;
}

void fx_host_finish(FxHost *host) {
    host->plan->setup = emit(host, &host->setup);
}

FxStatus fx_graph_evaluate(FxGraph *graph, FxRef ref, FxScalar *value, FxError *error) {
    const FxNode *node = fx_node(graph, ref);
    *value = node->value;
    if (node->is_known)
        return FX_OK;
    if (node->rate > FX_RATE_CONSTANT || node->free || node->is_column || node->results)
        return FX_FAIL(error, FX_BAD_INPUT, "the value is not a constant");
    FxArena arena = {.exhausted = graph->arena->exhausted};
    FxPlan plan = {0};
    FxHost host = {.graph = graph, .plan = &plan, .arena = &arena, .scratch = &arena};
    const FxRegister result = fx_host_register(&host, ref);
    fx_host_finish(&host);
    const FxStatus status =
        fx_bytecode_run(&plan.setup, plan.values.items, plan.assets.items, error);
    *value = plan.values.items[result];
    fx_arena_free(&arena);
    return status;
}
