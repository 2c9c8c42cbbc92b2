/* The confined device: each call becomes a request to the CPU device in the child. */
#include "runtime/device.h"

#include "base/cores.h"
#include "runtime/confined/queue.h"
#include "runtime/confined/transfer.h"

#include <stdlib.h>

enum {
    MAX_COPYING_THREADS = 8,    /* more only wait for memory */
    MIN_DIRECT_WRITE = 1 << 14, /* of words: fewer are not worth waiting for the queue */
};

typedef struct {
    FxDeviceBuffer base;
    void *remote;
    bool is_located; /* no move has changed `words` since the child told them */
    uint32_t *words[];
} Buffer;

typedef struct {
    FxDeviceKernel base;
    void *remote;
    double rate;
} Kernel;

typedef struct {
    FxDevice base;
    FxTarget target;
    FxPool *pool;
    bool can_transfer;
    double rates[FX_REQUEST_WRITE + 1]; /* of the device's own passes */
    FxChildQueue queue;
} Confined;

static FxChildQueue *queue_of(FxDevice *device) {
    return &((Confined *)device)->queue;
}

static void *remote_of(const FxDeviceBuffer *buffer) {
    return buffer ? ((const Buffer *)buffer)->remote : NULL;
}

static void close_device(FxDevice *device) {
    Confined *confined = (Confined *)device;
    fx_child_stop(&confined->queue.child);
    if (confined->pool)
        fx_pool_close(confined->pool);
    free(confined);
}

static FxStatus new_buffer(FxDevice *device, uint32_t length, uint32_t columns,
                           FxDeviceBuffer **buffer, FxError *error) {
    FxChildQueue *queue = queue_of(device);
    Buffer *made = calloc(1, sizeof *made + columns * sizeof *made->words);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory for a buffer");
    made->base = (FxDeviceBuffer){length, columns};
    fx_queue_put(queue, (FxRequest){FX_REQUEST_NEW_BUFFER, .numbers = {length, columns}});
    const FxStatus status = fx_queue_answer(queue, &made->remote, sizeof made->remote, error);
    if (status == FX_OK)
        *buffer = &made->base;
    else
        free(made);
    return status;
}

static void free_buffer(FxDevice *device, FxDeviceBuffer *buffer) {
    fx_queue_put(queue_of(device),
                 (FxRequest){FX_REQUEST_FREE_BUFFER, .subject = remote_of(buffer)});
    free(buffer);
}

static FxStatus new_kernel(FxDevice *device, const FxKernelCode *code, FxDeviceKernel **kernel,
                           FxError *error) {
    FxChildQueue *queue = queue_of(device);
    const FxTarget target = ((Confined *)device)->target;
    const FxBytes object = code->native[target];
    if (code->linked[target])
        return FX_FAIL(error, FX_BAD_USAGE,
                       "kernels that are linked into the program cannot be confined");
    if (object.size > UINT32_MAX)
        return FX_FAIL(error, FX_BAD_INPUT, "a kernel's native build is 4 GiB or more");
    Kernel *made = calloc(1, sizeof *made);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory for a kernel");
    *made = (Kernel){.base = {code}};
    fx_queue_put(queue, (FxRequest){FX_REQUEST_NEW_KERNEL,
                                    .numbers = {code->bindings.count, code->uniform_count,
                                                (uint32_t)object.size}});
    fx_channel_put(&queue->channel, code->bindings.items, code->bindings.count * sizeof(FxBinding));
    fx_channel_put(&queue->channel, object.data, object.size);
    const FxStatus status = fx_queue_answer(queue, &made->remote, sizeof made->remote, error);
    if (status == FX_OK)
        *kernel = &made->base;
    else
        free(made);
    return status;
}

static void free_kernel(FxDevice *device, FxDeviceKernel *kernel) {
    FxChildQueue *queue = queue_of(device);
    Kernel *freed = (Kernel *)kernel;
    fx_queue_forget(queue, &freed->rate);
    fx_queue_put(queue, (FxRequest){FX_REQUEST_FREE_KERNEL, .subject = freed->remote});
    free(freed);
}

static FxStatus run_kernel(FxDevice *device, const FxDispatch *dispatch, FxError *error) {
    FxChildQueue *queue = queue_of(device);
    Kernel *kernel = (Kernel *)dispatch->kernel;
    const FxKernelCode *code = kernel->base.code;
    const uint32_t *extent = dispatch->extent;
    void *buffers[FX_MAX_BINDINGS];
    for (uint32_t i = 0; i < code->bindings.count; i++)
        buffers[i] = remote_of(dispatch->buffers[i]);
    const FxRequest request = {FX_REQUEST_DISPATCH, .numbers = {extent[0], extent[1], extent[2]},
                               .subject = kernel->remote};
    FX_TRY(fx_queue_pass(queue, request, &kernel->rate, extent[0] * extent[1] * extent[2], error));
    fx_channel_put(&queue->channel, buffers, code->bindings.count * sizeof *buffers);
    fx_channel_put(&queue->channel, dispatch->uniforms, code->uniform_count * sizeof(uint32_t));
    return FX_OK;
}

/* The first column is never absent. */
static FxStatus run_own_pass(FxDevice *device, FxRequestKind kind, uint32_t number,
                             const FxDeviceColumn *columns, uint32_t count, FxError *error) {
    Confined *confined = (Confined *)device;
    FX_TRY(fx_queue_pass(&confined->queue, (FxRequest){(uint16_t)kind, .numbers = {number, count}},
                         &confined->rates[kind], columns->buffer->length, error));
    for (uint32_t i = 0; i < count; i++) {
        const FxChildColumn column = {remote_of(columns[i].buffer), columns[i].column};
        fx_channel_put(&confined->queue.channel, &column, sizeof column);
    }
    return FX_OK;
}

static FxStatus fill(FxDevice *device, FxDeviceColumn target, uint32_t word, FxError *error) {
    return run_own_pass(device, FX_REQUEST_FILL, word, &target, 1, error);
}

static FxStatus run_pair(FxDevice *device, FxRequestKind kind, FxDeviceColumn target,
                         FxDeviceColumn source, FxError *error) {
    return run_own_pass(device, kind, 0, (FxDeviceColumn[]){target, source}, 2, error);
}

static FxStatus copy(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    return run_pair(device, FX_REQUEST_COPY, target, source, error);
}

static FxStatus move(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    ((Buffer *)target.buffer)->is_located = ((Buffer *)source.buffer)->is_located = false;
    return run_pair(device, FX_REQUEST_MOVE, target, source, error);
}

static FxStatus scan(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error) {
    return run_pair(device, FX_REQUEST_SCAN, target, source, error);
}

static FxStatus run_sort(FxDevice *device, const FxSort *sort, FxError *error) {
    const FxDeviceColumn columns[] = {sort->order, sort->starts, sort->keys, sort->ties};
    return run_own_pass(device, FX_REQUEST_SORT, sort->tie_bits, columns, FX_COUNT_OF(columns),
                        error);
}

/* Leaves the child idle, and known to be alive, so that its number is still its own. */
static FxStatus locate(FxChildQueue *queue, Buffer *buffer, FxError *error) {
    if (buffer->is_located && !queue->requests && fx_channel_is_quiet(&queue->channel))
        return FX_OK;
    const bool is_output = queue->last_kind == FX_REQUEST_FINISH;
    fx_queue_put(queue,
                 (FxRequest){FX_REQUEST_LOCATE, .numbers = {is_output}, .subject = buffer->remote});
    FX_TRY(
        fx_queue_answer(queue, buffer->words, buffer->base.columns * sizeof *buffer->words, error));
    buffer->is_located = true;
    return FX_OK;
}

/* It has been done if `can_transfer` still holds. If not, the words must go through the channel. */
static FxStatus try_transfer(Confined *confined, FxDeviceColumn column, uint32_t *words,
                             bool is_write, FxError *error) {
    Buffer *buffer = (Buffer *)column.buffer;
    if (!confined->can_transfer)
        return FX_OK;
    buffer->is_located &= !is_write; /* the child must know that the words may change */
    FX_TRY(locate(&confined->queue, buffer, error));
    const FxTransfer transfer = {confined->queue.child.id, is_write, words,
                                 buffer->words[column.column], buffer->base.length};
    const uint64_t start = fx_pool_nanoseconds();
    confined->can_transfer = fx_transfer_run(confined->pool, transfer);
    fx_time_account_add(confined->queue.account, (double)(fx_pool_nanoseconds() - start) * 1e-9);
    return FX_OK;
}

static FxStatus write_column(FxDevice *device, FxDeviceColumn target, const uint32_t *words,
                             FxError *error) {
    Confined *confined = (Confined *)device;
    /* In a gate it may have to be done again, so it must be a request. */
    if (target.buffer->length >= MIN_DIRECT_WRITE && !confined->queue.gates) {
        FX_TRY(try_transfer(confined, target, (uint32_t *)words, true, error));
        if (confined->can_transfer)
            return FX_OK;
    }
    FX_TRY(run_own_pass(device, FX_REQUEST_WRITE, 0, &target, 1, error));
    fx_channel_put(&confined->queue.channel, words, target.buffer->length * sizeof *words);
    return FX_OK;
}

static FxStatus read_column(FxDevice *device, FxDeviceColumn source, uint32_t *words,
                            FxError *error) {
    Confined *confined = (Confined *)device;
    FX_TRY(try_transfer(confined, source, words, false, error));
    if (confined->can_transfer)
        return FX_OK;
    fx_queue_put(&confined->queue, (FxRequest){FX_REQUEST_READ, .numbers = {source.column},
                                               .subject = remote_of(source.buffer)});
    return fx_queue_answer(&confined->queue, words, source.buffer->length * sizeof *words, error);
}

static void end_gate(FxDevice *device) {
    queue_of(device)->gates--;
    fx_queue_put(queue_of(device), (FxRequest){.kind = FX_REQUEST_END_GATE});
}

static void begin_repeat(FxDevice *device, FxDeviceColumn stop, uint32_t limit) {
    queue_of(device)->gates++;
    fx_queue_put(queue_of(device),
                 (FxRequest){FX_REQUEST_BEGIN_GATE, .numbers = {stop.column, limit},
                             .subject = remote_of(stop.buffer)});
}

/* It asks only while passes are charged, so that only those which ran are counted. */
static FxStatus begin_gate(FxDevice *device, FxDeviceColumn stop, bool *is_shut, FxError *error) {
    FxChildQueue *queue = queue_of(device);
    begin_repeat(device, stop, 1);
    *is_shut = false;
    if (!queue->has_accounts)
        return FX_OK;
    const FxStatus status = fx_queue_wait(queue, error);
    if (status == FX_OK)
        *is_shut = queue->is_shut;
    else
        end_gate(device);
    return status;
}

static FxStatus finish(FxDevice *device, uint64_t counters[FX_MAX_COUNTERS], FxError *error) {
    uint64_t counted[FX_MAX_COUNTERS];
    fx_queue_put(queue_of(device), (FxRequest){.kind = FX_REQUEST_FINISH});
    FX_TRY(fx_queue_answer(queue_of(device), counted, sizeof counted, error));
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++)
        counters[i] += counted[i];
    return FX_OK;
}

static bool is_lost(const FxDevice *device) {
    return !((const Confined *)device)->queue.child.id;
}

static void charge(FxDevice *device, FxTimeAccount account) {
    queue_of(device)->account = account;
}

static const FxDeviceCalls calls = {
    .close = close_device,
    .new_buffer = new_buffer,
    .free_buffer = free_buffer,
    .new_kernel = new_kernel,
    .free_kernel = free_kernel,
    .write = write_column,
    .read = read_column,
    .dispatch = run_kernel,
    .fill = fill,
    .copy = copy,
    .move = move,
    .sort = run_sort,
    .scan = scan,
    .begin_gate = begin_gate,
    .end_gate = end_gate,
    .begin_repeat = begin_repeat,
    .finish = finish,
    .is_lost = is_lost,
    .charge = charge,
};

/* No code of a pack's has run yet, so the name can be believed, and a death is the system's doing.
 */
static FxStatus start(Confined *confined, uint32_t threads, FxError *error) {
    FxChildQueue *queue = &confined->queue;
    if (fx_child_start(&queue->child, error) != FX_OK)
        return FX_FAIL(error, FX_MACHINE, FX_CANNOT_CONFINE, error->message);
    confined->base.process = queue->child.id;
    queue->channel.sender = queue->child.sockets[FX_CHILD_REQUESTS];
    queue->channel.receiver = queue->child.sockets[FX_CHILD_ANSWERS];
    fx_queue_put(queue, (FxRequest){FX_REQUEST_OPEN, .numbers = {confined->target, threads}});
    const FxStatus status =
        fx_queue_answer(queue, confined->base.name, sizeof confined->base.name, error);
    if (is_lost(&confined->base))
        return FX_FAIL(error, FX_MACHINE, FX_CANNOT_CONFINE, "its process ended as it started");
    FX_TRY(status);
    return fx_pool_open(threads < MAX_COPYING_THREADS ? threads : MAX_COPYING_THREADS,
                        &confined->pool, error);
}

FxStatus fx_confined_open(FxTarget target, uint32_t threads, FxDevice **device, FxError *error) {
    Confined *confined = calloc(1, sizeof *confined);
    if (!confined)
        return FX_FAIL(error, FX_MACHINE, "out of memory for the CPU device");
    confined->base.calls = &calls;
    confined->base.has_clock = true;
    confined->target = target;
    confined->can_transfer = true;
    const FxStatus status = start(confined, threads ? threads : fx_core_count(), error);
    if (status == FX_OK)
        *device = &confined->base;
    else
        close_device(&confined->base);
    return status;
}
