/* The rules of a plan that hold whatever its registers do. The player checks the rest.
 *
 * Each check gives null, or the fault as words that follow the name of the thing checked. */
#include "format/plan.h"
#include "format/stream.h"

#include <stdlib.h>

static const char *const no_name = "has no name";
static const char *const no_register = "names a register that does not exist";
static const char *const no_column = "names a column that does not exist";

static bool is_register(const FxPlan *plan, FxRegister index) {
    return index < plan->register_count;
}

static bool is_optional_register(const FxPlan *plan, FxRegister index) {
    return index == FX_NONE || is_register(plan, index);
}

static bool is_uniform(const FxPlan *plan, FxUniform uniform) {
    return is_register(plan, uniform.source) && uniform.type >= FX_BOOL && uniform.type <= FX_FLOAT;
}

static bool has_columns(const FxPlan *plan, uint32_t buffer, uint32_t first, uint32_t count) {
    return buffer < plan->buffers.count &&
           (uint64_t)first + count <= plan->buffers.items[buffer].columns.count;
}

static const char *check_param(const FxPlan *plan, uint32_t index) {
    const FxParam *param = &plan->params.items[index];
    if (!param->name)
        return no_name;
    if (param->width > FX_COUNT_OF(param->registers) || (!param->width && !param->text))
        return "has neither text nor 1 to 4 components";
    for (uint32_t i = 0; i < param->width; i++)
        if (param->registers[i] >= plan->values.count)
            return "is outside the value table";
    return NULL;
}

static const char *check_input(const FxPlan *plan, uint32_t index) {
    const FxInput *input = &plan->inputs.items[index];
    if (!input->name)
        return no_name;
    return input->target < plan->values.count ? NULL : "is outside the value table";
}

static const char *check_asset(const FxPlan *plan, uint32_t index) {
    return plan->assets.items[index].size % sizeof(uint32_t) ? "is not whole words" : NULL;
}

static const char *check_buffer(const FxPlan *plan, uint32_t index) {
    const FxBuffer *buffer = &plan->buffers.items[index];
    if (!buffer->name)
        return no_name;
    if (!is_register(plan, buffer->length))
        return no_register;
    if (!buffer->columns.count)
        return "has no columns";
    if (buffer->asset == FX_NONE)
        return NULL;
    if (buffer->asset >= plan->assets.count)
        return "names an asset that does not exist";
    return buffer->columns.count == 1 ? NULL : "holds an asset in more than one column";
}

static const char *check_kernel(const FxPlan *plan, uint32_t index) {
    const FxKernelCode *kernel = &plan->kernels.items[index];
    if (kernel->dimensions < 1 || kernel->dimensions > 3)
        return "does not have 1 to 3 dimensions";
    if (kernel->uniform_count > FX_MAX_UNIFORMS)
        return "has too many uniforms";
    if (kernel->bindings.count > FX_MAX_BINDINGS)
        return "has too many bindings";
    for (uint32_t i = 0; i < kernel->bindings.count; i++) {
        const uint32_t access = kernel->bindings.items[i].access;
        if (access > (FX_READS | FX_WRITES | FX_SCATTERS | FX_MAY_SKIP) &&
            access != (FX_WRITES | FX_AT_OFFSET))
            return "has a binding with an unknown kind of access";
        if (access & FX_AT_OFFSET && !kernel->uniform_count)
            return "stores at an offset, but has no uniform";
    }
    return kernel->spirv.size % sizeof(uint32_t) ? "has SPIR-V that is not whole words" : NULL;
}

static const char *check_dispatch(const FxPlan *plan, const FxPass *pass) {
    if (pass->kernel.kernel >= plan->kernels.count)
        return "names a kernel that does not exist";
    const FxKernelCode *kernel = &plan->kernels.items[pass->kernel.kernel];
    if (pass->kernel.buffers.count != kernel->bindings.count ||
        pass->kernel.uniforms.count != kernel->uniform_count)
        return "does not give its kernel one buffer a binding and one value a uniform";
    for (uint32_t axis = 0; axis < kernel->dimensions; axis++)
        if (!is_register(plan, pass->kernel.extent[axis]))
            return no_register;
    for (uint32_t i = 0; i < kernel->uniform_count; i++)
        if (!is_uniform(plan, pass->kernel.uniforms.items[i]))
            return no_register;
    return NULL;
}

/* `room` is the number of passes after this one in its routine or repeat. */
static const char *check_kind(const FxPlan *plan, const FxPass *pass, uint32_t room) {
    switch (pass->kind) {
    case FX_PASS_KERNEL:
        return check_dispatch(plan, pass);
    case FX_PASS_FILL:
    case FX_PASS_COPY:
    case FX_PASS_SCAN:
        return NULL;
    case FX_PASS_UPLOAD:
        return is_uniform(plan, pass->upload.first) ? NULL : no_register;
    case FX_PASS_SORT:
        if ((pass->sort.keys.buffer == FX_NONE) != (pass->sort.starts.buffer == FX_NONE))
            return "has only one of keys and starts";
        return pass->sort.tie_bits <= 32 ? NULL : "has ties of more than 32 bits";
    case FX_PASS_SEEK:
        if (pass->seek.system >= plan->systems.count)
            return "names a simulation that does not exist";
        return is_register(plan, pass->seek.step) ? NULL : no_register;
    case FX_PASS_REPEAT:
        if (pass->repeat.length > room)
            return "repeats past the end of what holds it";
        return is_register(plan, pass->repeat.limit) ? NULL : no_register;
    case FX_PASS_DECODE:
        return pass->decode.stream < plan->assets.count &&
                       fx_stream_is_valid(plan->assets.items[pass->decode.stream])
                   ? NULL
                   : "names no video stream";
    }
    return "is of an unknown kind";
}

static bool clash(const FxPass *pass, FxUse a, FxUse b) {
    if (a.buffer != b.buffer)
        return false;
    return pass->kind == FX_PASS_KERNEL || (a.first == b.first && (a.is_changed || b.is_changed));
}

static const char *check_pass(const FxPlan *plan, const FxPass *pass, uint32_t room) {
    if (!pass->name)
        return no_name;
    if (!is_optional_register(plan, pass->guard))
        return no_register;
    const char *fault = check_kind(plan, pass, room);
    if (fault)
        return fault;
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(plan, pass, uses);
    for (uint32_t i = 0; i < count; i++) {
        if (!has_columns(plan, uses[i].buffer, uses[i].first, uses[i].count))
            return no_column;
        if (uses[i].is_changed && plan->buffers.items[uses[i].buffer].asset != FX_NONE)
            return "changes an asset";
        for (uint32_t j = 0; j < i; j++)
            if (clash(pass, uses[i], uses[j]))
                return "uses the same storage twice";
    }
    return NULL;
}

static FxStatus check_code(const FxPlan *plan, const FxBytecode *code, FxError *error) {
    return fx_bytecode_check(code, plan->register_count, plan->assets.count, error);
}

static FxStatus check_routine(const FxPlan *plan, uint32_t index, FxError *error) {
    const FxRoutine *routine = &plan->routines.items[index];
    if (check_code(plan, &routine->code, error) != FX_OK)
        return FX_FAIL(error, FX_BAD_INPUT, "in routine %u, %s", index, error->message);
    uint32_t ends[FX_MAX_REPEAT_DEPTH + 1] = {routine->passes.count};
    uint32_t depth = 0;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        while (depth && i == ends[depth])
            depth--;
        const FxPass *pass = &routine->passes.items[i];
        const char *fault = check_pass(plan, pass, ends[depth] - i - 1);
        if (!fault && pass->kind == FX_PASS_SEEK && depth)
            fault = "seeks inside a repeat";
        if (!fault && pass->kind == FX_PASS_DECODE && depth)
            fault = "decodes inside a repeat";
        if (!fault && pass->kind == FX_PASS_REPEAT && depth == FX_MAX_REPEAT_DEPTH)
            fault = "is a repeat inside too many others";
        if (fault)
            return FX_FAIL(error, FX_BAD_INPUT, "pass %u of routine %u %s", i, index, fault);
        if (pass->kind == FX_PASS_REPEAT)
            ends[++depth] = i + 1 + pass->repeat.length;
    }
    return FX_OK;
}

static const char *check_system(const FxPlan *plan, uint32_t index) {
    const FxSystem *system = &plan->systems.items[index];
    if (!system->name)
        return no_name;
    if (!is_register(plan, system->step))
        return no_register;
    if (system->start >= plan->routines.count || system->advance >= plan->routines.count)
        return "names a routine that does not exist";
    for (uint32_t i = 0; i < system->state.count; i++) {
        const FxState state = system->state.items[i];
        if (state.front >= plan->buffers.count || state.back >= plan->buffers.count)
            return "names a buffer that does not exist";
        const FxBuffer *front = &plan->buffers.items[state.front];
        const FxBuffer *back = &plan->buffers.items[state.back];
        if (front->columns.count != back->columns.count)
            return "has front and back buffers of different layouts";
        if (front->asset != FX_NONE || back->asset != FX_NONE)
            return "has an asset as state";
    }
    return NULL;
}

/* `depths` has those of the systems before. */
static const char *check_reads(const FxPlan *plan, uint32_t system, uint32_t *depths) {
    depths[system] = 1;
    for (uint32_t is_advance = 0; is_advance < 2; is_advance++) {
        const FxRoutine *routine = fx_system_routine(plan, system, is_advance);
        for (uint32_t i = 0; i < routine->passes.count; i++) {
            const FxPass *pass = &routine->passes.items[i];
            if (pass->kind == FX_PASS_SEEK && pass->seek.system >= system)
                return "seeks one that does not come before it";
            if (pass->kind == FX_PASS_SEEK && depths[pass->seek.system] >= depths[system])
                depths[system] = depths[pass->seek.system] + 1;
        }
    }
    return depths[system] > FX_MAX_CHAIN_DEPTH ? "ends too long a chain" : NULL;
}

static FxStatus check_chains(const FxPlan *plan, FxError *error) {
    uint32_t *depths = calloc((size_t)plan->systems.count + 1, sizeof *depths);
    if (!depths)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    const char *fault = NULL;
    uint32_t system = 0;
    while (system < plan->systems.count && !(fault = check_reads(plan, system, depths)))
        system++;
    free(depths);
    return fault ? FX_FAIL(error, FX_BAD_INPUT, "simulation %u %s", system, fault) : FX_OK;
}

static FxStatus check_state_is_unshared(const FxPlan *plan, FxError *error) {
    bool *is_taken = calloc((size_t)plan->buffers.count + 1, sizeof *is_taken);
    if (!is_taken)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    uint32_t shared = FX_NONE;
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        const FxSystem *system = &plan->systems.items[i];
        for (uint32_t j = 0; j < system->state.count; j++) {
            const uint32_t pair[2] = {system->state.items[j].front, system->state.items[j].back};
            for (uint32_t side = 0; side < 2; side++) {
                if (is_taken[pair[side]])
                    shared = pair[side];
                is_taken[pair[side]] = true;
            }
        }
    }
    free(is_taken);
    if (shared != FX_NONE)
        return FX_FAIL(error, FX_BAD_INPUT, "buffer %u is listed as state twice", shared);
    return FX_OK;
}

static const char *check_output(const FxPlan *plan, uint32_t index) {
    const FxOutput *output = &plan->outputs.items[index];
    if (!output->name)
        return no_name;
    if (output->routine >= plan->routines.count)
        return "names a routine that does not exist";
    for (uint32_t axis = 0; axis < 3 && output->is_array; axis++)
        if (!is_optional_register(plan, output->extent[axis]))
            return no_register;
    for (uint32_t i = 0; i < output->fields.count; i++) {
        const FxField *field = &output->fields.items[i];
        if (output->is_array && field->column.buffer != FX_NONE) {
            if (!has_columns(plan, field->column.buffer, field->column.column, 1))
                return no_column;
        } else if (!is_register(plan, field->source)) {
            return no_register;
        }
    }
    return NULL;
}

static const char *check_self_test(const FxPlan *plan) {
    const FxSelfTest *test = &plan->self_test;
    if (!test->length)
        return NULL;
    if (test->kernel >= plan->kernels.count)
        return "names a kernel that does not exist";
    const FxKernelCode *kernel = &plan->kernels.items[test->kernel];
    if (kernel->dimensions != 1 || kernel->bindings.count != 2 ||
        kernel->bindings.items[0].access != FX_READS)
        return "has a kernel of the wrong shape";
    const uint64_t column = (uint64_t)test->length * sizeof(uint32_t);
    if (test->length > INT32_MAX || test->operands.size % column || test->answers.size % column)
        return "has tables that are not whole columns";
    const uint64_t operands = test->operands.size / column;
    const uint64_t answers = test->answers.size / column;
    if (!operands || operands > UINT32_MAX || operands < kernel->bindings.items[0].columns ||
        !answers || answers < kernel->bindings.items[1].columns || answers != test->names.count)
        return "has tables that do not fit its kernel and names";
    return NULL;
}

static FxStatus check_each(const FxPlan *plan, const char *what, uint32_t count,
                           const char *(*check)(const FxPlan *, uint32_t), FxError *error) {
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = check(plan, i);
        if (fault)
            return FX_FAIL(error, FX_BAD_INPUT, "%s %u %s", what, i, fault);
    }
    return FX_OK;
}

static FxStatus check_counts(const FxPlan *plan, FxError *error) {
    if (plan->register_count > FX_MAX_REGISTERS)
        return FX_FAIL(error, FX_BAD_INPUT, "there are more than %d registers", FX_MAX_REGISTERS);
    if (plan->values.count > plan->register_count)
        return FX_FAIL(error, FX_BAD_INPUT, "there are more values than registers");
    if (plan->counters.count > FX_MAX_COUNTERS)
        return FX_FAIL(error, FX_BAD_INPUT, "there are more than %d counters", FX_MAX_COUNTERS);
    if (plan->asset_names.count != plan->assets.count)
        return FX_FAIL(error, FX_BAD_INPUT, "there is not one name an asset");
    return FX_OK;
}

FxStatus fx_plan_check(const FxPlan *plan, FxError *error) {
    FX_TRY(check_counts(plan, error));
    if (check_code(plan, &plan->setup, error) != FX_OK)
        return FX_FAIL(error, FX_BAD_INPUT, "in the setup code, %s", error->message);
    FX_TRY(check_each(plan, "param", plan->params.count, check_param, error));
    FX_TRY(check_each(plan, "input", plan->inputs.count, check_input, error));
    FX_TRY(check_each(plan, "asset", plan->assets.count, check_asset, error));
    FX_TRY(check_each(plan, "buffer", plan->buffers.count, check_buffer, error));
    FX_TRY(check_each(plan, "kernel", plan->kernels.count, check_kernel, error));
    for (uint32_t i = 0; i < plan->routines.count; i++)
        FX_TRY(check_routine(plan, i, error));
    FX_TRY(check_each(plan, "simulation", plan->systems.count, check_system, error));
    FX_TRY(check_chains(plan, error));
    FX_TRY(check_state_is_unshared(plan, error));
    FX_TRY(check_each(plan, "output", plan->outputs.count, check_output, error));
    FX_TRY(fx_plan_check_picture(plan, error));
    const char *fault = check_self_test(plan);
    return fault ? FX_FAIL(error, FX_BAD_INPUT, "the self-test %s", fault) : FX_OK;
}
