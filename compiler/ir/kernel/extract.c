#include "compiler/ir/kernel/extract.h"

#include "compiler/ir/map.h"

enum {
    OPERANDS = 3,
    /* A walk that is shorter is kept whole, since lanes cannot pick their iterations past a call.
     */
    LONG_WALK = 1000,
};

static const uint32_t openers = FX_KIND(IF) | FX_KIND(ELSE) | FX_KIND(LOOP) | FX_KIND(FUNCTION);
static const uint32_t closers =
    FX_KIND(ELSE) | FX_KIND(END_IF) | FX_KIND(END_LOOP) | FX_KIND(END_FUNCTION);
static const uint32_t followers = FX_KIND(MERGE) | FX_KIND(CARRY) | FX_KIND(RESULT) |
                                  FX_KIND(PARAMETER) | FX_KIND(ARGUMENT) | FX_KIND(RETURNED);
static const uint32_t fixed = FX_KIND(STORE) | FX_KIND(SCATTER) | FX_KIND(FUNCTION) |
                              FX_KIND(PARAMETER) | FX_KIND(RETURN) | FX_KIND(END_FUNCTION);

/* The body of a shared loop is left as it is, for sieve.c to read. */
static void find_gaps(FxKernelSteps *steps) {
    const FxLanes *lanes = &steps->lanes;
    FxKernelStep gap = {.block = FX_NONE};
    uint32_t whole_until = 0;
    for (uint32_t i = 0; i < steps->count; i++) {
        FxKernelStep *step = &steps->steps[i];
        const FxInstKind kind = lanes->code[step->at].kind;
        const FxInst *opener = gap.block == FX_NONE ? NULL : fx_step_inst(steps, gap.block);
        const bool is_shared =
            opener && opener->kind == FX_INST_LOOP && opener->number == FX_LOOP_SHARED;
        step->block = gap.block;
        step->depth = gap.depth;
        step->may_cut = !(followers >> kind & 1) && !is_shared && step->at >= whole_until;
        step->is_fixed = fixed >> kind & 1;
        step->is_closer = closers >> kind & 1;
        if (step->is_closer) {
            const bool is_else_arm = kind == FX_INST_END_IF;
            gap = steps->steps[is_else_arm ? steps->steps[gap.block].block : gap.block];
        }
        if (openers >> kind & 1)
            gap = (FxKernelStep){.block = i, .depth = gap.depth + 1};
        const uint32_t end = lanes->facts[step->at].end;
        if (kind == FX_INST_LOOP && fx_lanes_is_walk(lanes, step->at) &&
            end - step->at < LONG_WALK && end > whole_until)
            whole_until = end;
    }
    steps->steps[steps->count] = (FxKernelStep){lanes->count, .block = FX_NONE, .may_cut = true};
}

static void find_lives(FxKernelSteps *steps) {
    const FxLanes *lanes = &steps->lanes;
    for (uint32_t i = 0; i < steps->count; i++) {
        const FxInst *inst = fx_step_inst(steps, i);
        for (uint32_t k = 0; k < fx_inst_arity(inst); k++) {
            const uint32_t maker = steps->step_of[inst->operands[k]];
            uint32_t use = i;
            if (inst->kind == FX_INST_CARRY && k == 1)
                use = steps->step_of[lanes->facts[lanes->facts[steps->steps[i].at].owner].end];
            if (maker != FX_NONE && steps->steps[maker].last_use < use)
                steps->steps[maker].last_use = use;
        }
    }
    uint32_t *deaths = FX_NEW(steps->arena, uint32_t, steps->count + 1);
    for (uint32_t i = 0; i < steps->count; i++) {
        deaths[steps->steps[i].last_use]++;
        steps->steps[i + 1].live = steps->steps[i].live + 1 - deaths[i];
    }
}

FxKernelSteps fx_kernel_steps(FxArena *arena, const FxKernel *kernel) {
    const uint32_t count = kernel->code.count;
    FxKernelSteps steps = {arena, kernel, fx_lanes_analyse(arena, kernel),
                           FX_NEW(arena, FxKernelStep, count + 1),
                           .step_of = FX_NEW(arena, uint32_t, count)};
    for (uint32_t at = 0; at < count; at++) {
        steps.step_of[at] = fx_inst_is_global(&kernel->code.items[at]) ? FX_NONE : steps.count++;
        if (steps.step_of[at] != FX_NONE)
            steps.steps[steps.count - 1] = (FxKernelStep){at, .last_use = steps.count - 1};
    }
    find_gaps(&steps);
    find_lives(&steps);
    return steps;
}

static uint32_t value_used(const FxKernelSteps *steps, uint32_t start, uint32_t use) {
    return fx_step_inst(steps, start + use / OPERANDS)->operands[use % OPERANDS];
}

/* Each function has its own instruction for a global value. */
static uint64_t identity(const FxKernelSteps *steps, uint32_t start, uint32_t use) {
    const uint32_t value = value_used(steps, start, use);
    const FxInst *inst = &steps->lanes.code[value];
    return fx_inst_is_global(inst) ? fx_pair(inst->kind, inst->number) : value;
}

static bool needs_parameter(const FxKernelSteps *steps, const FxBody *body, uint32_t use) {
    const uint32_t *starts = body->starts.items;
    const uint32_t maker = steps->step_of[value_used(steps, starts[0], use)];
    if (maker != FX_NONE)
        return maker < starts[0];
    for (uint32_t i = 1; i < body->starts.count; i++)
        if (identity(steps, starts[i], use) != identity(steps, starts[0], use))
            return true;
    return false;
}

/* Two uses share a parameter if they read one value in every run. */
static uint32_t parameter_for(const FxKernelSteps *steps, FxBody *body, FxMap *known,
                              uint32_t use) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < body->starts.count; i++)
        key = fx_mix(key, identity(steps, body->starts.items[i], use));
    const uint32_t same = fx_map_get(known, key);
    bool is_same = same != FX_NONE;
    for (uint32_t i = 0; is_same && i < body->starts.count; i++)
        is_same = identity(steps, body->starts.items[i], use) ==
                  identity(steps, body->starts.items[i], body->parameters.items[same]);
    if (is_same)
        return same;
    fx_map_set(steps->arena, known, key, body->parameters.count);
    FX_PUSH(steps->arena, body->parameters, use);
    return body->parameters.count - 1;
}

static bool is_result(const FxKernelSteps *steps, const FxBody *body, uint32_t offset) {
    for (uint32_t i = 0; i < body->starts.count; i++) {
        const uint32_t start = body->starts.items[i];
        if (steps->steps[start + offset].last_use >= start + body->length)
            return true;
    }
    return false;
}

uint32_t fx_body_connect(const FxKernelSteps *steps, FxBody *body) {
    FxMap known = {0};
    body->parameter_of = FX_NEW(steps->arena, uint32_t, (size_t)OPERANDS * body->length);
    for (uint32_t offset = 0; offset < body->length; offset++) {
        const uint32_t arity = fx_inst_arity(fx_step_inst(steps, body->starts.items[0] + offset));
        for (uint32_t use = OPERANDS * offset; use < OPERANDS * offset + arity; use++)
            body->parameter_of[use] = needs_parameter(steps, body, use)
                                          ? parameter_for(steps, body, &known, use)
                                          : FX_NONE;
        if (is_result(steps, body, offset))
            FX_PUSH(steps->arena, body->results, offset);
    }
    return body->parameters.count + body->results.count;
}

typedef struct {
    const FxKernelSteps *steps;
    const FxBodies *bodies;
    FxArena *arena;
    FxKernel made;
    uint32_t *body_at;   /* for each step: the body whose run holds it, or FX_NONE */
    uint32_t *functions; /* for each body, once it is made */
    uint32_t *returns;   /* likewise: its first return */
    uint32_t *values;    /* what each instruction has become */
    bool *is_needed;     /* a global instruction that something outside the runs reads */
} Extractor;

static uint32_t put(Extractor *extractor, FxInst inst) {
    FX_PUSH(extractor->arena, extractor->made.code, inst);
    return extractor->made.code.count - 1;
}

/* Its operands stay as they were until all of its function is there, since a carry looks ahead. */
static void copy(Extractor *extractor, uint32_t at) {
    FxInst inst = extractor->steps->lanes.code[at];
    if (inst.kind == FX_INST_CALL || inst.kind == FX_INST_RETURNED)
        inst.number = extractor->values[inst.number];
    extractor->values[at] = put(extractor, inst);
}

static void copy_globals(Extractor *extractor, const FxBody *body, uint32_t function) {
    const FxKernelSteps *steps = extractor->steps;
    for (uint32_t offset = 0; offset < body->length; offset++) {
        const FxInst *inst = fx_step_inst(steps, body->starts.items[0] + offset);
        for (uint32_t k = 0; k < fx_inst_arity(inst); k++) {
            const uint32_t value = inst->operands[k];
            if (steps->step_of[value] == FX_NONE && extractor->values[value] <= function &&
                body->parameter_of[OPERANDS * offset + k] == FX_NONE)
                copy(extractor, value);
        }
    }
}

static void make_function(Extractor *extractor, uint32_t number) {
    const FxKernelSteps *steps = extractor->steps;
    const FxBody *body = &extractor->bodies->items[number];
    const uint32_t start = body->starts.items[0];
    const uint32_t function = put(extractor, (FxInst){.kind = FX_INST_FUNCTION});
    for (uint32_t i = 0; i < body->parameters.count; i++) {
        const uint32_t value = value_used(steps, start, body->parameters.items[i]);
        put(extractor, (FxInst){FX_INST_PARAMETER, steps->lanes.code[value].type,
                                .number = fx_lanes_as_parameter(&steps->lanes, value)});
    }
    copy_globals(extractor, body, function);
    const uint32_t first = extractor->made.code.count;
    for (uint32_t offset = 0; offset < body->length; offset++)
        copy(extractor, steps->steps[start + offset].at);
    for (uint32_t offset = 0; offset < body->length; offset++) {
        FxInst *inst = &extractor->made.code.items[first + offset];
        for (uint32_t k = 0; k < fx_inst_arity(inst); k++) {
            const uint32_t parameter = body->parameter_of[OPERANDS * offset + k];
            inst->operands[k] = parameter == FX_NONE ? extractor->values[inst->operands[k]]
                                                     : function + 1 + parameter;
        }
    }
    extractor->functions[number] = function;
    extractor->returns[number] = extractor->made.code.count;
    for (uint32_t i = 0; i < body->results.count; i++)
        put(extractor, (FxInst){FX_INST_RETURN, .operands = {first + body->results.items[i]}});
    put(extractor, (FxInst){.kind = FX_INST_END_FUNCTION});
}

/* Gives the last instruction of the run. */
static uint32_t make_call(Extractor *extractor, uint32_t start) {
    const FxKernelSteps *steps = extractor->steps;
    const uint32_t number = extractor->body_at[start];
    const FxBody *body = &extractor->bodies->items[number];
    put(extractor, (FxInst){FX_INST_CALL, .number = extractor->functions[number]});
    for (uint32_t i = 0; i < body->parameters.count; i++)
        put(extractor, (FxInst){FX_INST_ARGUMENT,
                                .operands = {value_used(steps, start, body->parameters.items[i])}});
    for (uint32_t i = 0; i < body->results.count; i++) {
        const uint32_t at = steps->steps[start + body->results.items[i]].at;
        extractor->values[at] =
            put(extractor, (FxInst){FX_INST_RETURNED, steps->lanes.code[at].type,
                                    .number = extractor->returns[number] + i});
    }
    return steps->steps[start + body->length - 1].at;
}

static uint32_t body_holding(const Extractor *extractor, uint32_t at) {
    const uint32_t step = extractor->steps->step_of[at];
    return step == FX_NONE ? FX_NONE : extractor->body_at[step];
}

/* A global instruction in the midst of a run may be read outside it too. */
static void rescue_globals(Extractor *extractor, uint32_t first, uint32_t end) {
    const FxKernelSteps *steps = extractor->steps;
    for (uint32_t at = first, run_end = 0; at < end; at++) {
        const uint32_t number = body_holding(extractor, at);
        if (at < run_end && extractor->is_needed[at])
            copy(extractor, at);
        else if (at >= run_end && number != FX_NONE)
            run_end =
                steps->steps[steps->step_of[at] + extractor->bodies->items[number].length - 1].at +
                1;
    }
}

/* A function that was there, or the main code, after the new functions that it is first to call. */
static void copy_caller(Extractor *extractor, uint32_t first, uint32_t body, uint32_t end) {
    const FxKernelSteps *steps = extractor->steps;
    for (uint32_t at = body; at < end; at++) {
        const uint32_t number = body_holding(extractor, at);
        if (number != FX_NONE && extractor->functions[number] == FX_NONE)
            make_function(extractor, number);
    }
    const uint32_t first_made = extractor->made.code.count;
    for (uint32_t at = first; at < body; at++)
        copy(extractor, at);
    rescue_globals(extractor, body, end);
    for (uint32_t at = body; at < end; at++) {
        if (body_holding(extractor, at) != FX_NONE)
            at = make_call(extractor, steps->step_of[at]);
        else if (steps->step_of[at] != FX_NONE || extractor->is_needed[at])
            copy(extractor, at);
    }
    for (uint32_t at = first_made; at < extractor->made.code.count; at++) {
        FxInst *inst = &extractor->made.code.items[at];
        for (uint32_t k = 0; k < fx_inst_arity(inst); k++)
            inst->operands[k] = extractor->values[inst->operands[k]];
    }
}

static void note_use(Extractor *extractor, uint32_t value) {
    extractor->is_needed[value] = extractor->steps->step_of[value] == FX_NONE;
}

static void mark_runs(Extractor *extractor) {
    const FxKernelSteps *steps = extractor->steps;
    for (uint32_t step = 0; step < steps->count; step++)
        extractor->body_at[step] = FX_NONE;
    for (uint32_t number = 0; number < extractor->bodies->count; number++) {
        const FxBody *body = &extractor->bodies->items[number];
        extractor->functions[number] = FX_NONE;
        for (uint32_t i = 0; i < body->starts.count; i++) {
            const uint32_t start = body->starts.items[i];
            for (uint32_t offset = 0; offset < body->length; offset++)
                extractor->body_at[start + offset] = number;
            for (uint32_t k = 0; k < body->parameters.count; k++)
                note_use(extractor, value_used(steps, start, body->parameters.items[k]));
        }
    }
    for (uint32_t step = 0; step < steps->count; step++) {
        const FxInst *inst = fx_step_inst(steps, step);
        for (uint32_t k = 0; extractor->body_at[step] == FX_NONE && k < fx_inst_arity(inst); k++)
            note_use(extractor, inst->operands[k]);
    }
}

FxKernel fx_kernel_extract(FxArena *arena, const FxKernelSteps *steps, const FxBodies *bodies) {
    const FxLanes *lanes = &steps->lanes;
    Extractor extractor = {steps,
                           bodies,
                           arena,
                           *steps->kernel,
                           .body_at = FX_NEW(steps->arena, uint32_t, steps->count),
                           .functions = FX_NEW(steps->arena, uint32_t, bodies->count),
                           .returns = FX_NEW(steps->arena, uint32_t, bodies->count),
                           .values = FX_NEW(steps->arena, uint32_t, lanes->count),
                           .is_needed = FX_NEW(steps->arena, bool, lanes->count)};
    extractor.made.code = (FxKernelInsts){0};
    mark_runs(&extractor);
    const uint32_t main_code = fx_kernel_main(steps->kernel);
    for (uint32_t at = 0; at < main_code; at = lanes->facts[at].end + 1)
        copy_caller(&extractor, at, lanes->facts[at].middle, lanes->facts[at].end + 1);
    copy_caller(&extractor, main_code, main_code, lanes->count);
    return extractor.made;
}
