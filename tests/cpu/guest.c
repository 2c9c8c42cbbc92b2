/* Runs one job on the CPU device, in a process that may be for another machine.
 *
 * usage: guest TARGET KERNEL.so <JOB >JOB
 * A job is its Job, JOB_UNIFORMS words of uniforms, and the words of each table. */
#include "base/file.h"
#include "runtime/device.h"
#include "tests/kernels/job.h"

#include <stdio.h>
#include <stdlib.h>

static FxStatus run(FxDevice *device, const FxKernelCode *code, Job *job, uint32_t *tables,
                    FxError *error) {
    const FxDeviceCalls *calls = device->calls;
    FxDeviceBuffer *buffers[JOB_TABLES];
    FxDispatch dispatch = {.buffers = buffers, .uniforms = job->uniforms};
    memcpy(dispatch.extent, job->extent, sizeof dispatch.extent);
    FX_TRY(calls->new_kernel(device, code, &dispatch.kernel, error));
    for (uint32_t i = 0; i < JOB_TABLES; i++) {
        Table table = job->tables[i];
        table.words = tables;
        FX_TRY(calls->new_buffer(device, table.length, table.columns, &buffers[i], error));
        for (FxDeviceColumn at = {buffers[i], 0}; at.column < table.columns; at.column++)
            FX_TRY(calls->write(device, at, table_column(&table, at.column), error));
        job->tables[i] = table;
        tables += table.length * table.columns;
    }
    FX_TRY(calls->dispatch(device, &dispatch, error));
    for (uint32_t i = 0; i < JOB_TABLES; i++)
        for (FxDeviceColumn at = {buffers[i], 0}; at.column < buffers[i]->columns; at.column++)
            FX_TRY(calls->read(device, at, table_column(&job->tables[i], at.column), error));
    return calls->finish(device, job->counters, error);
}

static FxStatus serve(FxTarget target, const char *object, FxError *error) {
    FxArena arena = {0};
    FxKernelCode code = {0};
    for (uint32_t i = 0; i < JOB_TABLES; i++)
        FX_PUSH(&arena, code.bindings, (FxBinding){.access = FX_READS | FX_WRITES | FX_SCATTERS});
    FxDevice *device = NULL;
    FxBytes bytes;
    FX_TRY(fx_file_read(&arena, object, &code.native[target], error));
    FX_TRY(fx_file_read(&arena, "/dev/stdin", &bytes, error));
    FX_TRY(fx_cpu_open(target, 2, &device, error));
    Job *job = (Job *)bytes.data;
    uint32_t *words = (uint32_t *)(job + 1);
    job->uniforms = words;
    FX_TRY(run(device, &code, job, words + JOB_UNIFORMS, error));
    fwrite(bytes.data, 1, bytes.size, stdout);
    return FX_OK;
}

int main(int count, char **arguments) {
    FxError error = {"usage: guest TARGET KERNEL.so"};
    if (count == 3 &&
        serve((FxTarget)strtoul(arguments[1], NULL, 10), arguments[2], &error) == FX_OK)
        return 0;
    fprintf(stderr, "guest: %s\n", error.message);
    return 1;
}
