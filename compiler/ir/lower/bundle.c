/* Keeps a kernel within FX_MAX_BINDINGS.
 *
 * The shortest buffers that it only reads are first copied side by side into one, as long as the
 * longest of them. A load past a buffer's end gives zero, so the padding reads just as they did. */
#include "compiler/ir/lower/lowering.h"

typedef struct {
    FxLowering *lowering;
    FxKernel *kernel;
    FxPass *pass;
    bool *is_bundled; /* by binding */
    FxRef length;
    FxKernel copier;
    FxPass copy;
    FxMap columns; /* from (binding, column) to its place in the bundle */
    FX_LIST(FxColumnRequest) requests;
} Bundle;

static FxRef length_at(const Bundle *bundle, uint32_t binding) {
    return bundle->lowering->lengths.items[bundle->pass->kernel.buffers.items[binding]];
}

static uint32_t shortest_left(const Bundle *bundle) {
    uint32_t best = FX_NONE;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < bundle->kernel->bindings.count; i++) {
        const FxNode *length = fx_node(bundle->lowering->graph, length_at(bundle, i));
        const uint64_t size = length->kind == FX_NODE_CONSTANT ? length->value.word : UINT32_MAX;
        if (!bundle->is_bundled[i] && bundle->kernel->bindings.items[i].access == FX_READS &&
            size < least) {
            best = i;
            least = size;
        }
    }
    return best;
}

static uint32_t choose_members(Bundle *bundle) {
    const uint32_t wanted = bundle->kernel->bindings.count - FX_MAX_BINDINGS + 1;
    uint32_t count = 0;
    for (; count < wanted && count < FX_MAX_BINDINGS / 2; count++) {
        const uint32_t binding = shortest_left(bundle);
        if (binding == FX_NONE)
            break;
        bundle->is_bundled[binding] = true;
        const FxRef length = length_at(bundle, binding);
        bundle->length =
            count ? fx_graph_op(bundle->lowering->graph, FX_OP_SMAX, bundle->length, length, 0)
                  : length;
    }
    return count;
}

static bool is_bundled_load(const Bundle *bundle, const FxInst *inst) {
    return inst->kind == FX_INST_LOAD && bundle->is_bundled[inst->number];
}

/* The nth column that is wanted is loaded by the copier's instruction 1 + n. */
static void load_members(Bundle *bundle) {
    FxLowering *lowering = bundle->lowering;
    fx_kernel_add(lowering->arena, &bundle->copier,
                  (FxInst){.kind = FX_INST_INDEX, .type = FX_WORD});
    for (uint32_t i = 0; i < bundle->kernel->code.count; i++) {
        const FxInst *inst = &bundle->kernel->code.items[i];
        const uint64_t key = fx_pair(inst->number, inst->column);
        if (!is_bundled_load(bundle, inst) || fx_map_get(&bundle->columns, key) != FX_NONE)
            continue;
        const uint32_t buffer = bundle->pass->kernel.buffers.items[inst->number];
        const FxColumnInfo info =
            lowering->program->plan.buffers.items[buffer].columns.items[inst->column];
        fx_map_set(lowering->scratch, &bundle->columns, key, bundle->requests.count);
        FX_PUSH(lowering->scratch, bundle->requests, (FxColumnRequest){bundle->length, info});
        const FxInst load = {
            .kind = FX_INST_LOAD,
            .type = FX_WORD,
            .column = inst->column,
            .number = fx_binding_of(lowering->arena, &bundle->copy.kernel.buffers, buffer)};
        fx_kernel_add(lowering->arena, &bundle->copier, load);
    }
}

static void rebind(Bundle *bundle, const FxColumn *places) {
    FxArena *arena = bundle->lowering->arena;
    FxKernel kernel = {.dimensions = bundle->kernel->dimensions};
    FxWords buffers = {0};
    for (uint32_t i = 0; i < bundle->kernel->code.count; i++) {
        FxInst inst = bundle->kernel->code.items[i];
        if (fx_inst_touches_buffer(&inst)) {
            const FxColumn place =
                is_bundled_load(bundle, &inst)
                    ? places[fx_map_get(&bundle->columns, fx_pair(inst.number, inst.column))]
                    : (FxColumn){bundle->pass->kernel.buffers.items[inst.number], inst.column};
            inst.number = fx_binding_of(arena, &buffers, place.buffer);
            inst.column = place.column;
        }
        fx_kernel_add(arena, &kernel, inst);
    }
    *bundle->kernel = kernel;
    bundle->pass->kernel.buffers = buffers;
}

static FxStatus add_copy(Bundle *bundle, FxRoutine *routine) {
    FxLowering *lowering = bundle->lowering;
    FxPass *copy = &bundle->copy;
    copy->name = fx_format(lowering->arena, "inputs of %s", bundle->pass->name);
    load_members(bundle);
    FxColumn *places = FX_NEW(lowering->scratch, FxColumn, bundle->requests.count);
    FX_TRY(fx_place_columns(lowering, copy->name, bundle->requests.items, bundle->requests.count,
                            places));
    for (uint32_t i = 0; i < bundle->requests.count; i++) {
        const FxInst store = {
            .kind = FX_INST_STORE,
            .operands = {1 + i},
            .column = places[i].column,
            .number = fx_binding_of(lowering->arena, &copy->kernel.buffers, places[i].buffer)};
        fx_kernel_add(lowering->arena, &bundle->copier, store);
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        copy->kernel.extent[axis] = fx_host_register(
            &lowering->host, axis ? fx_graph_word(lowering->graph, 1) : bundle->length);
    copy->kernel.kernel = fx_share_kernel(lowering, &bundle->copier);
    FX_PUSH(lowering->arena, routine->passes, *copy);
    rebind(bundle, places);
    return FX_OK;
}

FxStatus fx_bundle_inputs(FxLowering *lowering, FxKernel *kernel, FxPass *pass,
                          FxRoutine *routine) {
    for (uint32_t before = FX_NONE; kernel->bindings.count > FX_MAX_BINDINGS;) {
        Bundle bundle = {.lowering = lowering,
                         .kernel = kernel,
                         .pass = pass,
                         .is_bundled = FX_NEW(lowering->scratch, bool, kernel->bindings.count),
                         .copier = {.dimensions = 1},
                         .copy = {.kind = FX_PASS_KERNEL, .guard = pass->guard}};
        const bool has_helped = kernel->bindings.count < before;
        before = kernel->bindings.count;
        if (has_helped && choose_members(&bundle) > 1)
            FX_TRY(add_copy(&bundle, routine));
        if (!bundle.copier.code.count || bundle.copier.bindings.count > FX_MAX_BINDINGS)
            return FX_FAIL(lowering->error, FX_BAD_INPUT,
                           "the pass '%s' uses %u large arrays, and the limit is %d", pass->name,
                           before, FX_MAX_BINDINGS);
    }
    return FX_OK;
}
