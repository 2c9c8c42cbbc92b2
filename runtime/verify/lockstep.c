#include "runtime/verify/lockstep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FxDevice base;
    FxDevice *pair[2];
    uint32_t *words[2]; /* room for the longest column */
    uint32_t capacity;
    uint64_t counters[FX_MAX_COUNTERS]; /* agreed on, and not yet handed over */
    bool has_difference;
    FxDifference difference;
} Lockstep;

typedef struct {
    FxDeviceBuffer base;
    FxDeviceBuffer *pair[2];
} LockstepBuffer;

typedef struct {
    FxDeviceKernel base;
    FxDeviceKernel *pair[2];
} LockstepKernel;

/* Makes a call on each of the pair in turn. The arguments may use `side`. */
#define ON_BOTH(lockstep, call, ...)          \
    for (uint32_t side = 0; side < 2; side++) \
    FX_TRY((lockstep)->pair[side]->calls->call((lockstep)->pair[side], __VA_ARGS__))

static FxDeviceColumn half(FxDeviceColumn column, uint32_t side) {
    if (column.buffer)
        column.buffer = ((LockstepBuffer *)column.buffer)->pair[side];
    return column;
}

static FxStatus differ(Lockstep *lockstep, FxDifference difference, FxError *error) {
    difference.devices[0] = lockstep->pair[0]->name;
    difference.devices[1] = lockstep->pair[1]->name;
    lockstep->difference = difference;
    lockstep->has_difference = true;
    return FX_FAIL(error, FX_BAD_INPUT, "%s and %s differ", lockstep->pair[0]->name,
                   lockstep->pair[1]->name);
}

static FxStatus compare_part(Lockstep *lockstep, FxDeviceColumn column, uint32_t first,
                             uint32_t count, FxError *error) {
    if (!count)
        return FX_OK;
    ON_BOTH(lockstep, read, half(column, side), lockstep->words[side], error);
    if (memcmp(lockstep->words[0] + first, lockstep->words[1] + first, count * sizeof(uint32_t)) ==
        0)
        return FX_OK;
    FxDifference difference = {.column = column};
    for (uint32_t i = first; i < first + count; i++)
        if (lockstep->words[0][i] != lockstep->words[1][i] && !difference.count++)
            difference.element = i;
    difference.values[0] = lockstep->words[0][difference.element];
    difference.values[1] = lockstep->words[1][difference.element];
    return differ(lockstep, difference, error);
}

static FxStatus compare(Lockstep *lockstep, FxDeviceColumn column, FxError *error) {
    return compare_part(lockstep, column, 0, column.buffer ? column.buffer->length : 0, error);
}

static FxStatus compare_counters(Lockstep *lockstep, FxError *error) {
    uint64_t counted[2][FX_MAX_COUNTERS] = {0};
    ON_BOTH(lockstep, finish, counted[side], error);
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++) {
        if (counted[0][i] != counted[1][i])
            return differ(lockstep,
                          (FxDifference){.element = i, .values = {counted[0][i], counted[1][i]}},
                          error);
        lockstep->counters[i] += counted[0][i];
    }
    return FX_OK;
}

static void lockstep_close(FxDevice *device) {
    Lockstep *lockstep = (Lockstep *)device;
    for (uint32_t side = 0; side < 2; side++) {
        lockstep->pair[side]->calls->close(lockstep->pair[side]);
        free(lockstep->words[side]);
    }
    free(lockstep);
}

static void lockstep_free_buffer(FxDevice *device, FxDeviceBuffer *buffer) {
    const Lockstep *lockstep = (Lockstep *)device;
    LockstepBuffer *both = (LockstepBuffer *)buffer;
    for (uint32_t side = 0; side < 2; side++)
        if (both->pair[side])
            lockstep->pair[side]->calls->free_buffer(lockstep->pair[side], both->pair[side]);
    free(both);
}

static bool reserve(Lockstep *lockstep, uint32_t length) {
    if (length <= lockstep->capacity)
        return true;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *grown = realloc(lockstep->words[side], length * sizeof *grown);
        if (!grown)
            return false;
        lockstep->words[side] = grown;
    }
    lockstep->capacity = length;
    return true;
}

static FxStatus lockstep_new_buffer(FxDevice *device, uint32_t length, uint32_t columns,
                                    FxDeviceBuffer **buffer, FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    LockstepBuffer *both = reserve(lockstep, length) ? calloc(1, sizeof *both) : NULL;
    if (!both)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    both->base = (FxDeviceBuffer){length, columns};
    for (uint32_t side = 0; side < 2; side++) {
        FxDeviceBuffer *made;
        const FxStatus status = lockstep->pair[side]->calls->new_buffer(
            lockstep->pair[side], length, columns, &made, error);
        if (status != FX_OK) {
            lockstep_free_buffer(device, &both->base);
            return status;
        }
        both->pair[side] = made;
    }
    *buffer = &both->base;
    return FX_OK;
}

static void lockstep_free_kernel(FxDevice *device, FxDeviceKernel *kernel) {
    const Lockstep *lockstep = (Lockstep *)device;
    LockstepKernel *both = (LockstepKernel *)kernel;
    for (uint32_t side = 0; side < 2; side++)
        if (both->pair[side])
            lockstep->pair[side]->calls->free_kernel(lockstep->pair[side], both->pair[side]);
    free(both);
}

static FxStatus lockstep_new_kernel(FxDevice *device, const FxKernelCode *code,
                                    FxDeviceKernel **kernel, FxError *error) {
    const Lockstep *lockstep = (Lockstep *)device;
    LockstepKernel *both = calloc(1, sizeof *both);
    if (!both)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    both->base.code = code;
    for (uint32_t side = 0; side < 2; side++) {
        FxDeviceKernel *made;
        const FxStatus status =
            lockstep->pair[side]->calls->new_kernel(lockstep->pair[side], code, &made, error);
        if (status != FX_OK) {
            lockstep_free_kernel(device, &both->base);
            return status;
        }
        both->pair[side] = made;
    }
    *kernel = &both->base;
    return FX_OK;
}

static FxStatus lockstep_write(FxDevice *device, FxDeviceColumn target, const uint32_t *words,
                               FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    ON_BOTH(lockstep, write, half(target, side), words, error);
    return compare(lockstep, target, error);
}

static FxStatus lockstep_read(FxDevice *device, FxDeviceColumn source, uint32_t *words,
                              FxError *error) {
    FxDevice *first = ((Lockstep *)device)->pair[0];
    return first->calls->read(first, half(source, 0), words, error);
}

static FxStatus lockstep_dispatch(FxDevice *device, const FxDispatch *dispatch, FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    const FxKernelCode *code = dispatch->kernel->code;
    FxDeviceBuffer *buffers[2][FX_MAX_BINDINGS];
    FxDispatch halves[2] = {*dispatch, *dispatch};
    for (uint32_t side = 0; side < 2; side++) {
        halves[side].kernel = ((LockstepKernel *)dispatch->kernel)->pair[side];
        halves[side].buffers = buffers[side];
        for (uint32_t i = 0; i < code->bindings.count; i++)
            buffers[side][i] = ((LockstepBuffer *)dispatch->buffers[i])->pair[side];
    }
    ON_BOTH(lockstep, dispatch, &halves[side], error);
    /* Counts are taken first, so that none is left for the next pass, but an array says more. */
    const FxStatus counted = compare_counters(lockstep, error);
    if (counted != FX_OK && !lockstep->has_difference)
        return counted;
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        const FxBinding binding = code->bindings.items[i];
        const bool is_part = binding.access & FX_AT_OFFSET;
        const uint32_t first = is_part ? dispatch->uniforms[0] : 0;
        const uint32_t count = is_part
                                   ? dispatch->extent[0] * dispatch->extent[1] * dispatch->extent[2]
                                   : dispatch->buffers[i]->length;
        for (uint32_t column = 0; binding.access != FX_READS && column < binding.columns; column++)
            FX_TRY(compare_part(lockstep, (FxDeviceColumn){dispatch->buffers[i], column}, first,
                                count, error));
    }
    return counted;
}

static FxStatus lockstep_fill(FxDevice *device, FxDeviceColumn target, uint32_t word,
                              FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    ON_BOTH(lockstep, fill, half(target, side), word, error);
    return compare(lockstep, target, error);
}

static FxStatus lockstep_copy(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                              FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    ON_BOTH(lockstep, copy, half(target, side), half(source, side), error);
    return compare(lockstep, target, error);
}

static FxStatus lockstep_move(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                              FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    ON_BOTH(lockstep, move, half(target, side), half(source, side), error);
    return compare(lockstep, target, error);
}

static FxStatus lockstep_sort(FxDevice *device, const FxSort *sort, FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    FxSort halves[2];
    for (uint32_t side = 0; side < 2; side++)
        halves[side] = (FxSort){half(sort->keys, side), half(sort->ties, side),
                                half(sort->order, side), half(sort->starts, side), sort->tie_bits};
    ON_BOTH(lockstep, sort, &halves[side], error);
    FX_TRY(compare(lockstep, sort->starts, error));
    return compare(lockstep, sort->order, error);
}

static FxStatus lockstep_scan(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                              FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    ON_BOTH(lockstep, scan, half(target, side), half(source, side), error);
    return compare(lockstep, target, error);
}

/* Behind a shut gate nothing may be compared, since a move leaves anything in its source. Neither
 * device need know that it is shut without being asked, but their flags have been compared. */
static FxStatus lockstep_begin_gate(FxDevice *device, FxDeviceColumn stop, bool *is_shut,
                                    FxError *error) {
    const Lockstep *lockstep = (Lockstep *)device;
    FxDevice *const *pair = lockstep->pair;
    FX_TRY(lockstep_read(device, stop, lockstep->words[0], error));
    FX_TRY(pair[0]->calls->begin_gate(pair[0], half(stop, 0), is_shut, error));
    const FxStatus status = pair[1]->calls->begin_gate(pair[1], half(stop, 1), is_shut, error);
    if (status != FX_OK)
        pair[0]->calls->end_gate(pair[0]);
    *is_shut = lockstep->words[0][0] != 0;
    return status;
}

static void lockstep_end_gate(FxDevice *device) {
    const Lockstep *lockstep = (Lockstep *)device;
    for (uint32_t side = 0; side < 2; side++)
        lockstep->pair[side]->calls->end_gate(lockstep->pair[side]);
}

static FxStatus lockstep_finish(FxDevice *device, uint64_t counters[FX_MAX_COUNTERS],
                                FxError *error) {
    Lockstep *lockstep = (Lockstep *)device;
    FX_TRY(compare_counters(lockstep, error));
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++) {
        counters[i] += lockstep->counters[i];
        lockstep->counters[i] = 0;
    }
    return FX_OK;
}

static bool lockstep_is_lost(const FxDevice *device) {
    const Lockstep *lockstep = (const Lockstep *)device;
    return fx_device_is_lost(lockstep->pair[0]) || fx_device_is_lost(lockstep->pair[1]);
}

static const FxDeviceCalls lockstep_calls = {
    .close = lockstep_close,
    .new_buffer = lockstep_new_buffer,
    .free_buffer = lockstep_free_buffer,
    .new_kernel = lockstep_new_kernel,
    .free_kernel = lockstep_free_kernel,
    .write = lockstep_write,
    .read = lockstep_read,
    .dispatch = lockstep_dispatch,
    .fill = lockstep_fill,
    .copy = lockstep_copy,
    .move = lockstep_move,
    .sort = lockstep_sort,
    .scan = lockstep_scan,
    .begin_gate = lockstep_begin_gate,
    .end_gate = lockstep_end_gate,
    .finish = lockstep_finish,
    .is_lost = lockstep_is_lost,
};

FxStatus fx_lockstep_open(FxDevice *const pair[2], FxDevice **device, FxError *error) {
    Lockstep *lockstep = calloc(1, sizeof *lockstep);
    if (!lockstep) {
        pair[0]->calls->close(pair[0]);
        pair[1]->calls->close(pair[1]);
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    }
    lockstep->base.calls = &lockstep_calls;
    lockstep->base.process = pair[0]->process;
    lockstep->pair[0] = pair[0];
    lockstep->pair[1] = pair[1];
    for (uint32_t side = 0; side < 2; side++)
        if (pair[side]->buffer_limit && (!lockstep->base.buffer_limit ||
                                         pair[side]->buffer_limit < lockstep->base.buffer_limit))
            lockstep->base.buffer_limit = pair[side]->buffer_limit;
    snprintf(lockstep->base.name, sizeof lockstep->base.name, "%.60s against %.240s", pair[0]->name,
             pair[1]->name);
    *device = &lockstep->base;
    return FX_OK;
}

bool fx_lockstep_take_difference(FxDevice *device, FxDifference *difference) {
    Lockstep *lockstep = (Lockstep *)device;
    if (device->calls != &lockstep_calls || !lockstep->has_difference)
        return false;
    lockstep->has_difference = false;
    *difference = lockstep->difference;
    return true;
}
