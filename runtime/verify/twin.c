#include "runtime/verify/twin.h"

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
} Twin;

typedef struct {
    FxDeviceBuffer base;
    FxDeviceBuffer *pair[2];
} TwinBuffer;

typedef struct {
    FxDeviceKernel base;
    FxDeviceKernel *pair[2];
} TwinKernel;

/* Makes a call on each of the pair in turn. The arguments may use `side`. */
#define ON_BOTH(twin, call, ...)              \
    for (uint32_t side = 0; side < 2; side++) \
    FX_TRY((twin)->pair[side]->calls->call((twin)->pair[side], __VA_ARGS__))

static FxDeviceColumn half(FxDeviceColumn column, uint32_t side) {
    if (column.buffer)
        column.buffer = ((TwinBuffer *)column.buffer)->pair[side];
    return column;
}

static FxStatus differ(Twin *twin, FxDifference difference, FxError *error) {
    difference.devices[0] = twin->pair[0]->name;
    difference.devices[1] = twin->pair[1]->name;
    twin->difference = difference;
    twin->has_difference = true;
    return FX_FAIL(error, FX_BAD_INPUT, "%s and %s differ", twin->pair[0]->name,
                   twin->pair[1]->name);
}

static FxStatus compare(Twin *twin, FxDeviceColumn column, FxError *error) {
    if (!column.buffer || !column.buffer->length)
        return FX_OK;
    ON_BOTH(twin, read, half(column, side), twin->words[side], error);
    if (memcmp(twin->words[0], twin->words[1], column.buffer->length * sizeof(uint32_t)) == 0)
        return FX_OK;
    FxDifference difference = {.column = column};
    for (uint32_t i = 0; i < column.buffer->length; i++)
        if (twin->words[0][i] != twin->words[1][i] && !difference.count++)
            difference.element = i;
    difference.values[0] = twin->words[0][difference.element];
    difference.values[1] = twin->words[1][difference.element];
    return differ(twin, difference, error);
}

static FxStatus compare_counters(Twin *twin, FxError *error) {
    uint64_t counted[2][FX_MAX_COUNTERS] = {0};
    ON_BOTH(twin, finish, counted[side], error);
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++) {
        if (counted[0][i] != counted[1][i])
            return differ(twin,
                          (FxDifference){.element = i, .values = {counted[0][i], counted[1][i]}},
                          error);
        twin->counters[i] += counted[0][i];
    }
    return FX_OK;
}

static void twin_close(FxDevice *device) {
    Twin *twin = (Twin *)device;
    for (uint32_t side = 0; side < 2; side++) {
        twin->pair[side]->calls->close(twin->pair[side]);
        free(twin->words[side]);
    }
    free(twin);
}

static void twin_free_buffer(FxDevice *device, FxDeviceBuffer *buffer) {
    const Twin *twin = (Twin *)device;
    TwinBuffer *both = (TwinBuffer *)buffer;
    for (uint32_t side = 0; side < 2; side++)
        if (both->pair[side])
            twin->pair[side]->calls->free_buffer(twin->pair[side], both->pair[side]);
    free(both);
}

static bool reserve(Twin *twin, uint32_t length) {
    if (length <= twin->capacity)
        return true;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *grown = realloc(twin->words[side], length * sizeof *grown);
        if (!grown)
            return false;
        twin->words[side] = grown;
    }
    twin->capacity = length;
    return true;
}

static FxStatus twin_new_buffer(FxDevice *device, uint32_t length, uint32_t columns,
                                FxDeviceBuffer **buffer, FxError *error) {
    Twin *twin = (Twin *)device;
    TwinBuffer *both = reserve(twin, length) ? calloc(1, sizeof *both) : NULL;
    if (!both)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    both->base = (FxDeviceBuffer){length, columns};
    for (uint32_t side = 0; side < 2; side++) {
        FxDeviceBuffer *made;
        const FxStatus status =
            twin->pair[side]->calls->new_buffer(twin->pair[side], length, columns, &made, error);
        if (status != FX_OK) {
            twin_free_buffer(device, &both->base);
            return status;
        }
        both->pair[side] = made;
    }
    *buffer = &both->base;
    return FX_OK;
}

static void twin_free_kernel(FxDevice *device, FxDeviceKernel *kernel) {
    const Twin *twin = (Twin *)device;
    TwinKernel *both = (TwinKernel *)kernel;
    for (uint32_t side = 0; side < 2; side++)
        if (both->pair[side])
            twin->pair[side]->calls->free_kernel(twin->pair[side], both->pair[side]);
    free(both);
}

static FxStatus twin_new_kernel(FxDevice *device, const FxKernelCode *code, FxDeviceKernel **kernel,
                                FxError *error) {
    const Twin *twin = (Twin *)device;
    TwinKernel *both = calloc(1, sizeof *both);
    if (!both)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    both->base.code = code;
    for (uint32_t side = 0; side < 2; side++) {
        FxDeviceKernel *made;
        const FxStatus status =
            twin->pair[side]->calls->new_kernel(twin->pair[side], code, &made, error);
        if (status != FX_OK) {
            twin_free_kernel(device, &both->base);
            return status;
        }
        both->pair[side] = made;
    }
    *kernel = &both->base;
    return FX_OK;
}

static FxStatus twin_write(FxDevice *device, FxDeviceColumn target, const uint32_t *words,
                           FxError *error) {
    Twin *twin = (Twin *)device;
    ON_BOTH(twin, write, half(target, side), words, error);
    return compare(twin, target, error);
}

static FxStatus twin_read(FxDevice *device, FxDeviceColumn source, uint32_t *words,
                          FxError *error) {
    FxDevice *first = ((Twin *)device)->pair[0];
    return first->calls->read(first, half(source, 0), words, error);
}

static FxStatus twin_dispatch(FxDevice *device, const FxDispatch *dispatch, FxError *error) {
    Twin *twin = (Twin *)device;
    const FxKernelCode *code = dispatch->kernel->code;
    FxDeviceBuffer *buffers[2][FX_MAX_BINDINGS];
    FxDispatch halves[2] = {*dispatch, *dispatch};
    for (uint32_t side = 0; side < 2; side++) {
        halves[side].kernel = ((TwinKernel *)dispatch->kernel)->pair[side];
        halves[side].buffers = buffers[side];
        for (uint32_t i = 0; i < code->bindings.count; i++)
            buffers[side][i] = ((TwinBuffer *)dispatch->buffers[i])->pair[side];
    }
    ON_BOTH(twin, dispatch, &halves[side], error);
    /* Counts are taken first, so that none is left for the next pass, but an array says more. */
    const FxStatus counted = compare_counters(twin, error);
    if (counted != FX_OK && !twin->has_difference)
        return counted;
    for (uint32_t i = 0; i < code->bindings.count; i++) {
        const FxBinding binding = code->bindings.items[i];
        for (uint32_t column = 0; binding.access != FX_READS && column < binding.columns; column++)
            FX_TRY(compare(twin, (FxDeviceColumn){dispatch->buffers[i], column}, error));
    }
    return counted;
}

static FxStatus twin_fill(FxDevice *device, FxDeviceColumn target, uint32_t word, FxError *error) {
    Twin *twin = (Twin *)device;
    ON_BOTH(twin, fill, half(target, side), word, error);
    return compare(twin, target, error);
}

static FxStatus twin_copy(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                          FxError *error) {
    Twin *twin = (Twin *)device;
    ON_BOTH(twin, copy, half(target, side), half(source, side), error);
    return compare(twin, target, error);
}

static FxStatus twin_move(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                          FxError *error) {
    Twin *twin = (Twin *)device;
    ON_BOTH(twin, move, half(target, side), half(source, side), error);
    return compare(twin, target, error);
}

static FxStatus twin_sort(FxDevice *device, const FxSort *sort, FxError *error) {
    Twin *twin = (Twin *)device;
    FxSort halves[2];
    for (uint32_t side = 0; side < 2; side++)
        halves[side] = (FxSort){half(sort->keys, side), half(sort->ties, side),
                                half(sort->order, side), half(sort->starts, side), sort->tie_bits};
    ON_BOTH(twin, sort, &halves[side], error);
    FX_TRY(compare(twin, sort->starts, error));
    return compare(twin, sort->order, error);
}

static FxStatus twin_scan(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                          FxError *error) {
    Twin *twin = (Twin *)device;
    ON_BOTH(twin, scan, half(target, side), half(source, side), error);
    return compare(twin, target, error);
}

/* Behind a shut gate nothing may be compared, since a move leaves anything in its source. Neither
 * device need know that it is shut without being asked, but their flags have been compared. */
static FxStatus twin_begin_gate(FxDevice *device, FxDeviceColumn stop, bool *is_shut,
                                FxError *error) {
    const Twin *twin = (Twin *)device;
    FxDevice *const *pair = twin->pair;
    FX_TRY(twin_read(device, stop, twin->words[0], error));
    FX_TRY(pair[0]->calls->begin_gate(pair[0], half(stop, 0), is_shut, error));
    const FxStatus status = pair[1]->calls->begin_gate(pair[1], half(stop, 1), is_shut, error);
    if (status != FX_OK)
        pair[0]->calls->end_gate(pair[0]);
    *is_shut = twin->words[0][0] != 0;
    return status;
}

static void twin_end_gate(FxDevice *device) {
    const Twin *twin = (Twin *)device;
    for (uint32_t side = 0; side < 2; side++)
        twin->pair[side]->calls->end_gate(twin->pair[side]);
}

static FxStatus twin_finish(FxDevice *device, uint64_t counters[FX_MAX_COUNTERS], FxError *error) {
    Twin *twin = (Twin *)device;
    FX_TRY(compare_counters(twin, error));
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++) {
        counters[i] += twin->counters[i];
        twin->counters[i] = 0;
    }
    return FX_OK;
}

static bool twin_is_lost(const FxDevice *device) {
    const Twin *twin = (const Twin *)device;
    return fx_device_is_lost(twin->pair[0]) || fx_device_is_lost(twin->pair[1]);
}

static const FxDeviceCalls twin_calls = {
    .close = twin_close,
    .new_buffer = twin_new_buffer,
    .free_buffer = twin_free_buffer,
    .new_kernel = twin_new_kernel,
    .free_kernel = twin_free_kernel,
    .write = twin_write,
    .read = twin_read,
    .dispatch = twin_dispatch,
    .fill = twin_fill,
    .copy = twin_copy,
    .move = twin_move,
    .sort = twin_sort,
    .scan = twin_scan,
    .begin_gate = twin_begin_gate,
    .end_gate = twin_end_gate,
    .finish = twin_finish,
    .is_lost = twin_is_lost,
};

FxStatus fx_twin_open(FxDevice *const pair[2], FxDevice **device, FxError *error) {
    Twin *twin = calloc(1, sizeof *twin);
    if (!twin) {
        pair[0]->calls->close(pair[0]);
        pair[1]->calls->close(pair[1]);
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    }
    twin->base.calls = &twin_calls;
    twin->base.process = pair[0]->process;
    twin->pair[0] = pair[0];
    twin->pair[1] = pair[1];
    for (uint32_t side = 0; side < 2; side++)
        if (pair[side]->buffer_limit &&
            (!twin->base.buffer_limit || pair[side]->buffer_limit < twin->base.buffer_limit))
            twin->base.buffer_limit = pair[side]->buffer_limit;
    snprintf(twin->base.name, sizeof twin->base.name, "%.60s against %.240s", pair[0]->name,
             pair[1]->name);
    *device = &twin->base;
    return FX_OK;
}

bool fx_twin_take_difference(FxDevice *device, FxDifference *difference) {
    Twin *twin = (Twin *)device;
    if (device->calls != &twin_calls || !twin->has_difference)
        return false;
    twin->has_difference = false;
    *difference = twin->difference;
    return true;
}
