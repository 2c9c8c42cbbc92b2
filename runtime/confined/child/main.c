/* The confined child: the CPU device, doing what comes down the channel. */
#include "runtime/confined/child/filter.h"
#include "runtime/confined/child/tape.h"
#include "runtime/confined/protocol.h"
#include "runtime/cpu/device.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct {
    FxChannel channel;
    FxTape tape;
    FxDevice *device;
    FxTarget target;
    uint32_t shut_gates; /* that have begun and not ended */
    FxStatus status;     /* after a failure, passes are skipped until it has been told */
    FxError error;
    uint32_t timed;
    uint64_t nanoseconds[FX_MAX_TIMED];
    uint32_t uniforms[FX_MAX_UNIFORMS];
} Server;

typedef struct {
    FxKernelCode code;
    FxDeviceKernel *loaded;
    FxBinding bindings[];
} Kernel;

static void get(Server *server, void *data, size_t size) {
    if (!fx_tape_get(&server->tape, &server->channel, data, size))
        _exit(EXIT_SUCCESS);
}

static FxDeviceColumn get_column(Server *server) {
    FxChildColumn column;
    get(server, &column, sizeof column);
    return (FxDeviceColumn){column.buffer, (uint32_t)column.column};
}

/* Gives whether it was a good one, which a result may follow. */
static bool answer(Server *server, const void *result, size_t size) {
    FxChannel *channel = &server->channel;
    const FxAnswer head = {server->status, server->shut_gates > 0};
    const bool is_good = server->status == FX_OK;
    fx_channel_put(channel, &head, sizeof head);
    fx_channel_put(channel, server->nanoseconds, server->timed * sizeof *server->nanoseconds);
    fx_channel_put(channel, is_good ? result : &server->error,
                   is_good ? size : sizeof server->error);
    server->timed = 0;
    server->status = FX_OK;
    return is_good;
}

static void open_device(Server *server, const FxRequest *request) {
    FxError *error = &server->error;
    server->target = (FxTarget)request->numbers[0];
    server->status = fx_cpu_open(server->target, request->numbers[1], &server->device, error);
    if (server->status == FX_OK && fx_confine_self(error) != FX_OK)
        server->status = FX_FAIL(error, FX_MACHINE, FX_CANNOT_CONFINE, error->message);
    if (answer(server, server->device ? server->device->name : NULL, sizeof server->device->name))
        return;
    get(server, &(char){0}, 1); /* sends the answer, and waits to be let go */
    _exit(EXIT_FAILURE);
}

static void new_buffer(Server *server, const FxRequest *request) {
    FxDeviceBuffer *buffer = NULL;
    if (server->status == FX_OK)
        server->status = server->device->calls->new_buffer(
            server->device, request->numbers[0], request->numbers[1], &buffer, &server->error);
    answer(server, &buffer, sizeof buffer);
}

static void new_kernel(Server *server, const FxRequest *request) {
    const size_t size = request->numbers[2];
    Kernel *kernel = calloc(1, sizeof *kernel + request->numbers[0] * sizeof *kernel->bindings);
    void *object = malloc(size + 1);
    if (!kernel || !object)
        _exit(FX_MACHINE);
    FxKernelCode *code = &kernel->code;
    code->bindings.items = kernel->bindings;
    code->bindings.count = request->numbers[0];
    code->uniform_count = request->numbers[1];
    code->native[server->target] = (FxBytes){object, size};
    get(server, kernel->bindings, code->bindings.count * sizeof *kernel->bindings);
    get(server, object, size);
    if (server->status == FX_OK)
        server->status = server->device->calls->new_kernel(server->device, code, &kernel->loaded,
                                                           &server->error);
    free(object);
    if (!answer(server, &kernel, sizeof kernel))
        free(kernel);
}

/* To copy from here the parent pins each page, and a small one takes longer to pin than to copy. */
static void locate(Server *server, FxDeviceBuffer *buffer, bool is_output) {
    if (is_output)
        fx_cpu_enlarge_pages(buffer);
    if (!answer(server, NULL, 0))
        return;
    for (FxDeviceColumn at = {buffer, 0}; at.column < buffer->columns; at.column++)
        fx_channel_put(&server->channel, &(uint32_t *){fx_cpu_words(at)}, sizeof(uint32_t *));
}

/* The parent is likely to want the cores next, to copy a picture. */
static void finish(Server *server) {
    uint64_t counters[FX_MAX_COUNTERS] = {0};
    if (server->status == FX_OK)
        server->status = server->device->calls->finish(server->device, counters, &server->error);
    fx_cpu_sleep(server->device);
    answer(server, counters, sizeof counters);
}

static bool is_running(const Server *server) {
    return server->status == FX_OK && !server->shut_gates;
}

static FxStatus run_kernel(Server *server, const FxRequest *request) {
    const Kernel *kernel = request->subject;
    const uint32_t *extent = request->numbers;
    FxDeviceBuffer *buffers[FX_MAX_BINDINGS];
    uint32_t *uniforms = server->uniforms;
    get(server, buffers, kernel->code.bindings.count * sizeof *buffers);
    get(server, uniforms, kernel->code.uniform_count * sizeof *uniforms);
    const FxDispatch dispatch = {
        kernel->loaded, {extent[0], extent[1], extent[2]}, buffers, uniforms};
    return is_running(server)
               ? server->device->calls->dispatch(server->device, &dispatch, &server->error)
               : server->status;
}

static FxStatus run_own_pass(Server *server, const FxRequest *request) {
    FxDevice *device = server->device;
    FxError *error = &server->error;
    const FxRequestKind kind = request->kind;
    FxDeviceColumn at[4] = {0};
    for (uint32_t i = 0; i < request->numbers[1]; i++)
        at[i] = get_column(server);
    if (!is_running(server))
        return server->status;
    switch (kind) {
    case FX_REQUEST_FILL:
        return device->calls->fill(device, at[0], request->numbers[0], error);
    case FX_REQUEST_COPY:
        return device->calls->copy(device, at[0], at[1], error);
    case FX_REQUEST_MOVE:
        return device->calls->move(device, at[0], at[1], error);
    case FX_REQUEST_SORT:
        return device->calls->sort(
            device, &(FxSort){at[2], at[3], at[0], at[1], request->numbers[0]}, error);
    default:
        return device->calls->scan(device, at[0], at[1], error);
    }
}

static void run_pass(Server *server, const FxRequest *request) {
    const uint64_t start = request->is_timed && is_running(server) ? fx_pool_nanoseconds() : 0;
    if (request->kind == FX_REQUEST_DISPATCH) {
        server->status = run_kernel(server, request);
    } else if (request->kind == FX_REQUEST_WRITE) {
        const FxDeviceColumn target = get_column(server);
        get(server, fx_cpu_words(target), target.buffer->length * sizeof(uint32_t));
    } else {
        server->status = run_own_pass(server, request);
    }
    if (request->is_timed)
        server->nanoseconds[server->timed++] = start ? fx_pool_nanoseconds() - start : 0;
}

static bool serve_next(Server *server);

/* The first iteration comes down the channel, even if it is shut. The others are read from the
 * tape. */
static void run_gate(Server *server, FxDeviceColumn stop, uint32_t limit) {
    const size_t start = fx_tape_begin(&server->tape);
    for (uint32_t iteration = 0; iteration < limit; iteration++) {
        const uint32_t *flag = fx_cpu_words(stop);
        const bool is_shut = !is_running(server) || (flag && flag[0]);
        if (is_shut && iteration > 0)
            break;
        server->tape.at = start;
        server->shut_gates += is_shut;
        while (serve_next(server)) {
        }
        server->shut_gates -= is_shut;
    }
    fx_tape_end(&server->tape);
}

static void serve(Server *server, const FxRequest *request) {
    FxDevice *device = server->device;
    FxDeviceBuffer *buffer = request->subject;
    const FxDeviceColumn column = {buffer, request->numbers[0]};
    Kernel *kernel = request->subject;
    switch ((FxRequestKind)request->kind) {
    case FX_REQUEST_BEGIN_GATE:
        run_gate(server, column, request->numbers[1]);
        break;
    case FX_REQUEST_FREE_BUFFER:
        device->calls->free_buffer(device, buffer);
        break;
    case FX_REQUEST_FREE_KERNEL:
        device->calls->free_kernel(device, kernel->loaded);
        free(kernel);
        break;
    case FX_REQUEST_NEW_BUFFER:
        new_buffer(server, request);
        break;
    case FX_REQUEST_NEW_KERNEL:
        new_kernel(server, request);
        break;
    case FX_REQUEST_LOCATE:
        locate(server, buffer, request->numbers[0]);
        break;
    case FX_REQUEST_READ:
        answer(server, fx_cpu_words(column), buffer->length * sizeof(uint32_t));
        break;
    case FX_REQUEST_FINISH:
        finish(server);
        break;
    case FX_REQUEST_WAIT:
        answer(server, NULL, 0);
        break;
    default:
        run_pass(server, request);
    }
}

/* Gives false at the end of a gate. Only passes and gates stay on the tape, and only the first run
 * of a pass is reported on. */
static bool serve_next(Server *server) {
    const size_t start = server->tape.at;
    const bool is_again = start < server->tape.size;
    FxRequest request;
    get(server, &request, sizeof request);
    if (request.kind == FX_REQUEST_END_GATE)
        return false;
    request.is_timed = request.is_timed && !is_again;
    serve(server, &request);
    if (request.kind > FX_REQUEST_END_GATE)
        server->tape.at = server->tape.size = start;
    return true;
}

/* No request is served until the filter is in force. */
int main(int argc, char **argv) {
    static Server server;
    FxRequest request;
    prctl(PR_SET_NAME, argv[argc - 1]);
    server.channel.sender = FX_CHILD_ANSWERS;
    server.channel.receiver = FX_CHILD_REQUESTS;
    get(&server, &request, sizeof request);
    open_device(&server, &request);
    while (serve_next(&server)) {
    }
    return EXIT_FAILURE;
}
