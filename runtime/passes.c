/* One pass: the checks that depend on registers and lengths, then the device's call. With
 * fx_plan_check, these are all that stands between a pack and a device that trusts its caller. */
#include "runtime/player_parts.h"

bool fx_extent_product(const uint32_t extent[3], uint32_t *product) {
    const uint64_t plane = (uint64_t)extent[0] * extent[1];
    if (extent[2] && (plane > INT32_MAX || plane * extent[2] > INT32_MAX))
        return false;
    *product = (uint32_t)(plane * extent[2]);
    return true;
}

static uint32_t length_of(const FxPlayer *player, FxColumn column) {
    return player->slots[column.buffer].length;
}

/* FX_NONE is a buffer that the pass does without. */
static FxStatus expect_length(const FxPlayer *player, uint32_t buffer, uint32_t length,
                              FxError *error) {
    if (buffer == FX_NONE || player->slots[buffer].length == length)
        return FX_OK;
    return FX_FAIL(error, FX_BAD_INPUT, "an array has %u elements where %u are needed",
                   player->slots[buffer].length, length);
}

static FxStatus expect_room(const FxPlayer *player, uint32_t buffer, uint64_t end, FxError *error) {
    if (end <= player->slots[buffer].length)
        return FX_OK;
    return expect_length(player, buffer, end < UINT32_MAX ? (uint32_t)end : UINT32_MAX, error);
}

static bool is_skipped(const FxPlayer *player, const FxKernelCode *code, uint32_t binding,
                       uint32_t buffer) {
    return code->bindings.items[binding].access & FX_MAY_SKIP && !player->slots[buffer].length;
}

bool fx_pass_is_idle(const FxPlayer *player, const FxPass *pass) {
    const FxKernelCode *code = &player->plan->kernels.items[pass->kernel.kernel];
    bool is_idle = false;
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        if (!(code->bindings.items[i].access & (FX_WRITES | FX_SCATTERS)))
            continue;
        if (!is_skipped(player, code, i, pass->kernel.buffers.items[i]))
            return false;
        is_idle = true;
    }
    return is_idle;
}

static FxStatus run_kernel(FxPlayer *player, const FxPass *pass, FxError *error) {
    const FxKernelCode *code = &player->plan->kernels.items[pass->kernel.kernel];
    FxDeviceBuffer *buffers[FX_MAX_BINDINGS];
    FxDispatch dispatch = {
        player->kernels[pass->kernel.kernel], {1, 1, 1}, buffers, player->uniforms};
    for (uint32_t axis = 0; axis < code->dimensions; axis++)
        dispatch.extent[axis] = fx_player_count(player, pass->kernel.extent[axis]);
    uint32_t elements;
    if (!fx_extent_product(dispatch.extent, &elements))
        return FX_FAIL(error, FX_BAD_INPUT, "a grid of %u x %u x %u has 2^31 elements or more",
                       dispatch.extent[0], dispatch.extent[1], dispatch.extent[2]);
    if (!elements || fx_pass_is_idle(player, pass))
        return FX_OK;
    for (uint32_t i = 0; i < code->uniform_count; i++) {
        const FxUniform uniform = pass->kernel.uniforms.items[i];
        player->uniforms[i] = fx_scalar_to_device(uniform.type, player->registers[uniform.source]);
    }
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        const uint32_t buffer = pass->kernel.buffers.items[i];
        if (code->bindings.items[i].access & FX_AT_OFFSET)
            FX_TRY(expect_room(player, buffer, (uint64_t)player->uniforms[0] + elements, error));
        else if (code->bindings.items[i].access & FX_WRITES && !is_skipped(player, code, i, buffer))
            FX_TRY(expect_length(player, buffer, elements, error));
        /* What a skipped pass would have made reads as zeros, never as another array's words. */
        buffers[i] = fx_storage_is_current(player, buffer) ? player->slots[buffer].buffer
                                                           : player->pool.blank;
    }
    return player->device->calls->dispatch(player->device, &dispatch, error);
}

static FxStatus run_upload(FxPlayer *player, const FxPass *pass, FxError *error) {
    const FxColumn target = pass->upload.target;
    const FxUniform first = pass->upload.first;
    const uint32_t length = length_of(player, target);
    if (length > player->plan->register_count - first.source)
        return FX_FAIL(error, FX_BAD_INPUT, "a table of %u values runs past the last register",
                       length);
    if (!length)
        return FX_OK;
    FX_TRY(fx_resources_stage(player, length, error));
    for (uint32_t i = 0; i < length; i++)
        player->staging[i] = fx_scalar_to_device(first.type, player->registers[first.source + i]);
    FX_TRY(player->device->calls->write(player->device, fx_resources_column(player, target),
                                        player->staging, error));
    if (pass->upload.is_fixed)
        player->slots[target.buffer].uploads[target.column] = pass;
    return FX_OK;
}

static FxStatus run_sort(FxPlayer *player, const FxPass *pass, FxError *error) {
    const uint32_t length = length_of(player, pass->sort.order);
    FX_TRY(expect_length(player, pass->sort.keys.buffer, length, error));
    FX_TRY(expect_length(player, pass->sort.ties.buffer, length, error));
    if (pass->sort.starts.buffer != FX_NONE && !length_of(player, pass->sort.starts))
        return FX_FAIL(error, FX_BAD_INPUT, "the number of bins is negative, or 2^31 - 1 or more");
    const FxSort sort = {
        .keys = fx_resources_column(player, pass->sort.keys),
        .ties = fx_resources_column(player, pass->sort.ties),
        .order = fx_resources_column(player, pass->sort.order),
        .starts = fx_resources_column(player, pass->sort.starts),
        .tie_bits = pass->sort.tie_bits,
    };
    return player->device->calls->sort(player->device, &sort, error);
}

static void note_changes(FxPlayer *player, const FxPass *pass) {
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(player->plan, pass, uses);
    for (const FxUse *use = uses; use < uses + count; use++) {
        if (!use->is_changed)
            continue;
        player->changed_at[use->buffer] = ++player->changes;
        for (uint32_t i = 0; i < use->count; i++)
            player->slots[use->buffer].uploads[use->first + i] = NULL;
    }
}

FxStatus fx_pass_run(FxPlayer *player, const FxPass *pass, bool is_move, FxError *error) {
    if (pass->kind == FX_PASS_UPLOAD &&
        player->slots[pass->upload.target.buffer].uploads[pass->upload.target.column] == pass)
        return FX_OK;
    note_changes(player, pass);
    FxDevice *device = player->device;
    switch (pass->kind) {
    case FX_PASS_KERNEL:
        return run_kernel(player, pass, error);
    case FX_PASS_FILL:
        return device->calls->fill(device, fx_resources_column(player, pass->fill.target),
                                   pass->fill.word, error);
    case FX_PASS_COPY:
        FX_TRY(expect_length(player, pass->copy.target.buffer, length_of(player, pass->copy.source),
                             error));
        return (is_move ? device->calls->move : device->calls->copy)(
            device, fx_resources_column(player, pass->copy.target),
            fx_resources_column(player, pass->copy.source), error);
    case FX_PASS_UPLOAD:
        return run_upload(player, pass, error);
    case FX_PASS_SORT:
        return run_sort(player, pass, error);
    case FX_PASS_SCAN:
        FX_TRY(expect_length(player, pass->scan.target.buffer,
                             length_of(player, pass->scan.source) + 1, error));
        return device->calls->scan(device, fx_resources_column(player, pass->scan.target),
                                   fx_resources_column(player, pass->scan.source), error);
    case FX_PASS_DECODE:
        FX_TRY(expect_length(player, pass->decode.frame.buffer, 1, error));
        return fx_videos_decode(player, pass, error);
    case FX_PASS_SEEK:
    case FX_PASS_REPEAT:
        break;
    }
    return FX_OK;
}
