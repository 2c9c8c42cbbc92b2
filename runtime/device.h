/* What the player asks of a device. The CPU and Vulkan each implement it.
 *
 * The player validates every argument, so a device trusts them. Work happens in the order asked,
 * but perhaps not before `read` or `finish`, which is also where its failure may first show. After
 * the first run of a pass, a device allocates nothing to run it again. */
#ifndef FX_RUNTIME_DEVICE_H
#define FX_RUNTIME_DEVICE_H

#include "api/device.h"
#include "format/plan.h"

typedef struct FxDevice FxDevice;

enum {
    FX_MAX_READS = 32
};

/* A device's own buffer and kernel types start with these. */
typedef struct {
    uint32_t length; /* may be 0 */
    uint32_t columns;
} FxDeviceBuffer;

typedef struct {
    const FxKernelCode *code;
} FxDeviceKernel;

typedef struct {
    FxDeviceBuffer *buffer; /* null: no column */
    uint32_t column;
} FxDeviceColumn;

typedef struct {
    FxDeviceKernel *kernel;
    uint32_t extent[3];             /* each at least 1, and under 2^31 in all */
    FxDeviceBuffer *const *buffers; /* one a binding; only one that is empty may come twice */
    const uint32_t *uniforms;
} FxDispatch;

/* See FX_PASS_SORT. */
typedef struct {
    FxDeviceColumn keys, ties, order, starts;
    uint32_t tie_bits;
} FxSort;

/* Two totals of seconds that some work adds to, or neither. */
typedef struct {
    double *pass, *whole;
} FxTimeAccount;

static inline void fx_time_account_add(FxTimeAccount account, double seconds) {
    if (!account.pass)
        return;
    *account.pass += seconds;
    *account.whole += seconds;
}

typedef struct {
    void (*close)(FxDevice *device); /* once its buffers and kernels are freed */

    /* A new buffer holds zeros. */
    FxStatus (*new_buffer)(FxDevice *device, uint32_t length, uint32_t columns,
                           FxDeviceBuffer **buffer, FxError *error);
    void (*free_buffer)(FxDevice *device, FxDeviceBuffer *buffer);
    FxStatus (*new_kernel)(FxDevice *device, const FxKernelCode *code, FxDeviceKernel **kernel,
                           FxError *error);
    void (*free_kernel)(FxDevice *device, FxDeviceKernel *kernel);

    /* Whole columns. Neither heeds a gate. */
    FxStatus (*write)(FxDevice *device, FxDeviceColumn target, const uint32_t *words,
                      FxError *error);
    FxStatus (*read)(FxDevice *device, FxDeviceColumn source, uint32_t *words, FxError *error);

    FxStatus (*dispatch)(FxDevice *device, const FxDispatch *dispatch, FxError *error);
    FxStatus (*fill)(FxDevice *device, FxDeviceColumn target, uint32_t word, FxError *error);
    FxStatus (*copy)(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error);
    /* A copy that may leave anything in its source. */
    FxStatus (*move)(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error);
    FxStatus (*sort)(FxDevice *device, const FxSort *sort, FxError *error);
    FxStatus (*scan)(FxDevice *device, FxDeviceColumn target, FxDeviceColumn source,
                     FxError *error);

    /* The six above do nothing until the matching `end_gate` if stop[0] is not 0 now. Gates nest
     * FX_MAX_REPEAT_DEPTH deep. A device that can tell in time sets `*is_shut`; the caller
     * then asks for nothing but the `end_gate`. */
    FxStatus (*begin_gate)(FxDevice *device, FxDeviceColumn stop, bool *is_shut, FxError *error);
    void (*end_gate)(FxDevice *device);
    /* Begins a gate whose contents the device goes through by itself, `limit` times or until it is
     * shut. Their time is not charged. Null where asking for each iteration costs little. */
    void (*begin_repeat)(FxDevice *device, FxDeviceColumn stop, uint32_t limit);

    /* Waits for all work, and adds what kernels have counted since the last call. A loop that the
     * driver cut short, by a cap that the device had not found, is FX_MACHINE, here and in `read`.
     */
    FxStatus (*finish)(FxDevice *device, uint64_t counters[FX_MAX_COUNTERS], FxError *error);
    /* Whether it has failed in a way that opening it again may mend. Null if it never does. */
    bool (*is_lost)(const FxDevice *device);
    /* Later work adds what it takes by the device's own clock to the account, by the time that
     * `finish` returns. Only for a device that `has_clock`. */
    void (*charge)(FxDevice *device, FxTimeAccount account);

    /* A `read` in two halves, or null where that gains nothing. Up to FX_MAX_READS may be started,
     * of columns that are not empty, and then all must be ended before more are. `end_read` gives
     * the oldest, whose words last until the next is started. It waits for no later work, and only
     * a `finish` says that no loop was cut short. */
    FxStatus (*start_read)(FxDevice *device, FxDeviceColumn source, FxError *error);
    FxStatus (*end_read)(FxDevice *device, const uint32_t **words, FxError *error);
    /* Says that a step or a frame has all been asked for, and so where work may start to repeat.
     * Null where that is of no use. */
    void (*end_routine)(FxDevice *device);
    /* With `start_read`: sets the device to work on all that has been asked. */
    void (*submit)(FxDevice *device);
} FxDeviceCalls;

struct FxDevice {
    const FxDeviceCalls *calls;
    char name[320]; /* for people: "cpu (x86-64-v3, 2 threads)", "vulkan:0 (llvmpipe ...)" */
    bool has_clock;
    int process; /* the child that does its work until it is lost, or 0 */
    /* The most words in a buffer, whose columns are padded to FX_COLUMN_ALIGNMENT, or 0 for no
     * limit. A sort takes buffers of two words an item. */
    uint64_t buffer_limit;
    FxCommandCounts commands; /* only Vulkan has any */
};

static inline bool fx_device_is_lost(const FxDevice *device) {
    return device->calls->is_lost && device->calls->is_lost(device);
}

/* runtime/cpu. No threads means one for each core that the process may use. */
FxStatus fx_cpu_open(FxTarget target, uint32_t threads, FxDevice **device, FxError *error);
/* runtime/confined. The same device, in a child process that can reach nothing else. */
FxStatus fx_confined_open(FxTarget target, uint32_t threads, FxDevice **device, FxError *error);

typedef struct {
    bool is_for_window;
    bool is_cramped;  /* as if the driver had the lowest of caps, so that small tests reach them */
    bool acts_as_gpu; /* a driver on the CPU gets no help, so tests can run what a GPU would */
    FxPipelineStore pipelines;
} FxVulkanOptions;

/* runtime/vulkan. It fails as fx_vulkan_list does. */
FxStatus fx_vulkan_open(uint32_t index, FxVulkanOptions options, FxDevice **device, FxError *error);
/* Whether kernels made from now on flush subnormals themselves, for a driver that keeps them. */
void fx_vulkan_set_flush(FxDevice *device, bool flush);

#endif
