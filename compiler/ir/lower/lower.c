/* Lowering: a routine for each output, and then two for each system that those reach. */
#include "compiler/ir/lower/lowering.h"
#include "compiler/ir/optimise/optimise.h"

static void begin_routine(FxLowering *lowering) {
    lowering->column_by_result = (FxMap){0};
    lowering->column_by_member = (FxMap){0};
    lowering->table_buffer_by_length = (FxMap){0};
}

static uint32_t end_routine(FxLowering *lowering, FxRoutine routine) {
    FxPlan *plan = &lowering->program->plan;
    routine.code = fx_host_routine_code(&lowering->host);
    FX_PUSH(lowering->arena, plan->routines, routine);
    return plan->routines.count - 1;
}

static FxStatus host_register(FxLowering *lowering, const char *output, FxRef ref,
                              FxRegister *source) {
    if (!fx_graph_on_host(lowering->graph, ref))
        return FX_FAIL(lowering->error, FX_BAD_INPUT,
                       "the output '%s' needs a value that does not come from an array", output);
    *source = fx_host_register(&lowering->host, ref);
    return FX_OK;
}

/* Fills in an output of the routine that is being made. */
static FxStatus describe_output(FxLowering *lowering, uint32_t number) {
    FxPlan *plan = &lowering->program->plan;
    const FxGraphOutput *given = &lowering->graph->outputs.items[number];
    FxOutput *output = &plan->outputs.items[number];
    *output = (FxOutput){
        given->name, plan->routines.count, given->is_array, {FX_NONE, FX_NONE, FX_NONE}, {0}};
    for (uint32_t axis = 0; given->is_array && axis < 3; axis++)
        FX_TRY(host_register(lowering, given->name, given->extent[axis], &output->extent[axis]));
    for (uint32_t i = 0; i < given->fields.count; i++) {
        const FxGraphField *from = &given->fields.items[i];
        FxField field = {from->name, from->notation, FX_NONE, {FX_NONE, 0}};
        if (fx_node(lowering->graph, from->node)->is_column)
            field.column = fx_column_of(lowering, from->node);
        else
            FX_TRY(host_register(lowering, given->name, from->node, &field.source));
        FX_PUSH(lowering->arena, output->fields, field);
    }
    return FX_OK;
}

static FxStatus lower_output(FxLowering *lowering, uint32_t number) {
    const FxGraphOutput *given = &lowering->graph->outputs.items[number];
    FxWords roots = {0};
    for (uint32_t i = 0; i < given->fields.count; i++)
        if (fx_node(lowering->graph, given->fields.items[i].node)->is_column)
            FX_PUSH(lowering->scratch, roots, given->fields.items[i].node);
    FxRoutine routine = {0};
    begin_routine(lowering);
    FX_TRY(fx_lower_passes(lowering, roots, &routine));
    FX_TRY(describe_output(lowering, number));
    end_routine(lowering, routine);
    return FX_OK;
}

/* Host values that are only there to be inspected share one routine. With one each, a chain of them
 * would take code in proportion to the square of its length. */
static FxStatus lower_outputs(FxLowering *lowering) {
    const FxGraph *graph = lowering->graph;
    FxWords inspected = {0};
    for (uint32_t i = 0; i < graph->outputs.count; i++) {
        FX_PUSH(lowering->arena, lowering->program->plan.outputs, (FxOutput){0});
        if (graph->outputs.items[i].is_hashed || graph->outputs.items[i].is_array)
            FX_TRY(lower_output(lowering, i));
        else
            FX_PUSH(lowering->scratch, inspected, i);
    }
    for (uint32_t i = 0; i < inspected.count; i++)
        FX_TRY(describe_output(lowering, inspected.items[i]));
    if (inspected.count)
        end_routine(lowering, (FxRoutine){0});
    return FX_OK;
}

/* One column of a system: what it becomes, and where that must end up. */
typedef struct {
    FxRef source;
    FxColumn target;
} Update;

typedef FX_LIST(Update) Updates;

static void add_updates(FxLowering *lowering, const FxPlacedState *state, bool is_start,
                        Updates *updates) {
    const FxNode *node = fx_node(lowering->graph, state->node);
    const uint32_t offset = is_start ? 0 : node->results;
    if (node->kind == FX_NODE_STATE)
        lowering->follow_offset = offset;
    for (uint32_t k = 0; k < node->results; k++) {
        const Update update = {node->operands[offset + k], state->back[k]};
        const FxNode *source = fx_node(lowering->graph, update.source);
        fx_set_member_column(lowering, node->variable, 1 + k, state->front[k]);
        /* A map stores straight into the back buffers. */
        if (source->kind == FX_NODE_PICK &&
            fx_operand(lowering->graph, source, 0)->kind == FX_NODE_MAP &&
            fx_column_of(lowering, update.source).buffer == FX_NONE)
            fx_set_result_column(lowering, source->operands[0], source->number, update.target);
        FX_PUSH(lowering->scratch, *updates, update);
    }
}

/* The state's own columns come first, since its histories follow them. */
static FxStatus lower_step(FxLowering *lowering, uint32_t system, bool is_start, uint32_t *number) {
    begin_routine(lowering);
    Updates updates = {0};
    for (uint32_t i = 0; i < lowering->states.count; i++)
        if (lowering->states.items[i].system == system)
            add_updates(lowering, &lowering->states.items[i], is_start, &updates);
    FxWords roots = {0};
    for (uint32_t i = 0; i < updates.count; i++)
        FX_PUSH(lowering->scratch, roots, updates.items[i].source);
    FxRoutine routine = {0};
    FX_TRY(fx_lower_passes(lowering, roots, &routine));
    for (uint32_t i = 0; i < updates.count; i++)
        fx_add_copy(lowering, &routine, FX_NONE, updates.items[i].target,
                    fx_column_of(lowering, updates.items[i].source));
    *number = end_routine(lowering, routine);
    return FX_OK;
}

static void lower_params(FxLowering *lowering) {
    for (uint32_t i = 0; i < lowering->graph->params.count; i++) {
        const FxGraphParam *given = &lowering->graph->params.items[i];
        FxParam param = given->param;
        for (uint32_t k = 0; k < FX_COUNT_OF(param.registers); k++)
            param.registers[k] =
                k < param.width ? fx_host_register(&lowering->host, given->slots[k]) : FX_NONE;
        FX_PUSH(lowering->arena, lowering->program->plan.params, param);
    }
}

/* The states' counters come first, so that their kernels are the same whatever shows them. */
static void number_state_counters(FxLowering *lowering) {
    const FxGraph *graph = lowering->graph;
    const FxWalk outputs = fx_walk_outputs(graph, lowering->scratch, false);
    FxWords states = {0};
    for (uint32_t at = 0; at < outputs.visits.count; at++)
        if (fx_visited(&outputs, at)->kind == FX_NODE_STATE)
            FX_PUSH(lowering->scratch, states, outputs.visits.items[at].ref);
    FxWalk steps = {.graph = graph, .arena = lowering->scratch, .side = FX_SIDE_DEVICE};
    fx_walk(&steps, states.items, states.count);
    for (uint32_t at = 0; at < steps.visits.count; at++) {
        const FxNode *node = fx_visited(&steps, at);
        if (node->kind != FX_NODE_COUNT)
            continue;
        const FxNode *truth = fx_operand(graph, node, 1);
        if (truth->kind != FX_NODE_CONSTANT || truth->value.word)
            fx_counter_number(lowering, node->number);
    }
}

static FxStatus lower_all(FxLowering *lowering) {
    FxPlan *plan = &lowering->program->plan;
    fx_host_begin(&lowering->host);
    fx_counter_number(lowering, FX_COUNTER_NON_FINITE);
    number_state_counters(lowering);
    FX_TRY(lower_outputs(lowering));
    FX_TRY(fx_place_upstream(lowering));
    lowering->is_in_system = true;
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        FxSystem *system = &plan->systems.items[i];
        lowering->host.step = system->step;
        FX_TRY(lower_step(lowering, i, true, &system->start));
        FX_TRY(lower_step(lowering, i, false, &system->advance));
    }
    FX_TRY(fx_sort_systems(lowering));
    lower_params(lowering);
    fx_host_finish(&lowering->host);
    return FX_OK;
}

FxStatus fx_graph_lower(FxGraph *graph, FxProgram *program, FxError *error) {
    *program = (FxProgram){.plan = {.picture = graph->picture, .self_test.kernel = FX_NONE}};
    FxArena scratch = {.exhausted = graph->arena->exhausted};
    FxLowering lowering = {
        .graph = graph,
        .arena = graph->arena,
        .scratch = &scratch,
        .program = program,
        .error = error,
        .host = {.graph = graph,
                 .plan = &program->plan,
                 .arena = graph->arena,
                 .scratch = &scratch},
    };
    const FxStatus status = lower_all(&lowering);
    fx_arena_free(&scratch);
    return status;
}
