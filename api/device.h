/* The devices that a player can run on. All of them give the same bits. */
#ifndef FX_API_DEVICE_H
#define FX_API_DEVICE_H

#include "api/basics.h"

typedef enum {
    FX_DEVICE_AUTO, /* a hardware GPU that passes the self-test, else the CPU */
    FX_DEVICE_CPU,
    FX_DEVICE_VULKAN,
} FxDeviceKind;

/* Start from fx_device_choice, since zero is not the default of every field. */
typedef struct {
    FxDeviceKind kind;
    uint32_t vulkan_index; /* FX_NONE: the first hardware device, else the first */
    uint32_t target;       /* an FxTarget; FX_NONE: the best build in the pack that runs here */
    uint32_t threads;      /* 0: all cores */
    bool inexact;          /* accept a device that fails the self-test */
    /* Run every pass on both the CPU and Vulkan, whatever `kind` is. The first difference is
     * FX_BAD_INPUT, and the message names the step, pass, array, element and both values. */
    bool verify;
    bool time_passes;   /* by the device's own clock, or else by waiting after each */
    bool is_for_window; /* let Vulkan present; its drivers may then connect to the display */
    /* Run the pack's machine code in a child process that can reach no file, socket or other
     * process. Where the system cannot do that, the CPU is refused with FX_MACHINE. */
    bool confine;
    uint64_t memory_limit; /* the most bytes that a run may need; 0: what the machine has free */
} FxDeviceChoice;

FxDeviceChoice fx_device_choice(FxDeviceKind kind);

/* Where a Vulkan driver's compiled kernels are kept from one run to the next. `load` gives what was
 * saved under the key, or null; they must last until the next call of either. A driver may
 * crash on bytes that were changed, so the store must check them. */
typedef struct {
    const void *(*load)(void *context, FxHash key, size_t *size);
    void (*save)(void *context, FxHash key, const void *bytes, size_t size);
    void *context;
} FxPipelineStore;

/* What has been asked of a Vulkan driver. */
typedef struct {
    uint64_t dispatches, transfers, barriers, submissions;
    uint64_t waits; /* for results */
} FxCommandCounts;

typedef struct {
    char name[256];
    bool is_hardware;
} FxVulkanInfo;

enum {
    FX_MAX_VULKAN_DEVICES = 16
};

/* In the order of `vulkan_index`, with discrete GPUs first. Without a loader or a driver it fails
 * with FX_MACHINE, and says which it is. For the CPU, see fx_cpu_runs. */
FxStatus fx_vulkan_list(FxVulkanInfo infos[FX_MAX_VULKAN_DEVICES], uint32_t *count, FxError *error);

#endif
