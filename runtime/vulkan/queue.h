/* Records work and submits it in batches.
 *
 * Watchdogs: dispatches are timed on the device. A batch is submitted once its expected time is up,
 * and a grid that would take longer runs in slices. Reading the clock costs about as much as a
 * small dispatch, so those are timed together unless they are charged.
 *
 * The first failure is kept. Later calls then do nothing, and fx_vulkan_status reports it. */
#ifndef FX_RUNTIME_VULKAN_QUEUE_H
#define FX_RUNTIME_VULKAN_QUEUE_H

#include "runtime/vulkan/barriers.h"
#include "runtime/vulkan/program.h"

typedef struct FxVulkanQueue FxVulkanQueue;

/* A place in a buffer. */
typedef struct {
    FxVulkanMemory *memory;
    uint32_t word;
} FxVulkanPlace;

/* A box of workgroups. */
typedef struct {
    uint32_t first[3], size[3];
} FxVulkanSlice;

typedef struct {
    FxVulkanProgram *program;
    uint32_t extent[3];         /* invocations, before rounding up to workgroups */
    const uint32_t *parameters; /* the words after the origin and the zero, which the queue sets */
    uint32_t parameter_count;
    const FxVulkanUse *uses; /* one a storage binding */
    /* Those that share its time. With none, it is charged to the queue's. */
    const FxTimeAccount *accounts;
    uint32_t account_count;
} FxVulkanLaunch;

enum {
    FX_VULKAN_FIRST_PARAMETER = FX_SPIRV_ZERO + 1,
};

/* It adds what it sends to `counts`, unless that is null. */
FxStatus fx_vulkan_queue_open(FxVulkanContext *context, FxCommandCounts *counts,
                              FxVulkanQueue **queue, FxError *error);
void fx_vulkan_queue_close(FxVulkanQueue *queue);
FxStatus fx_vulkan_status(const FxVulkanQueue *queue, FxError *error);
bool fx_vulkan_is_lost(const FxVulkanQueue *queue);
VkResult fx_vulkan_failure(const FxVulkanQueue *queue);

/* Where the time of later commands is added, as their batches are waited for. */
void fx_vulkan_charge(FxVulkanQueue *queue, FxTimeAccount account);
FxTimeAccount fx_vulkan_account(const FxVulkanQueue *queue);

void fx_vulkan_launch(FxVulkanQueue *queue, const FxVulkanLaunch *launch);
/* The same in steps. From all zeros, a slice moves on to the next, of at most so many workgroups,
 * until there is none. */
bool fx_vulkan_next_slice(const FxVulkanLaunch *launch, uint32_t most, FxVulkanSlice *slice);
void fx_vulkan_launch_slice(FxVulkanQueue *queue, const FxVulkanLaunch *launch,
                            const FxVulkanSlice *slice);

/* Counts are in words, and only an upload may be empty. */
void fx_vulkan_fill_words(FxVulkanQueue *queue, FxVulkanPlace target, uint32_t word,
                          uint32_t count);
void fx_vulkan_copy_words(FxVulkanQueue *queue, FxVulkanPlace target, FxVulkanPlace source,
                          uint32_t count);
void fx_vulkan_upload(FxVulkanQueue *queue, FxVulkanPlace target, const uint32_t *words,
                      uint32_t count);
/* All of a swapchain's image, which is then ready to present. */
void fx_vulkan_fill_image(FxVulkanQueue *queue, VkImage image, VkExtent2D size,
                          FxVulkanMemory *source);

/* Sets the device to work on all that is recorded. */
void fx_vulkan_submit(FxVulkanQueue *queue);
/* A ticket for all that is recorded, which may not be submitted yet. */
uint64_t fx_vulkan_ticket(const FxVulkanQueue *queue);
/* Submits everything, but waits only for a ticket's work. */
void fx_vulkan_wait_for(FxVulkanQueue *queue, uint64_t ticket);
/* Until all work is done, and the host can see what it wrote. */
void fx_vulkan_wait(FxVulkanQueue *queue);
/* Replaces scratch memory if it is shorter than `words`. */
FxStatus fx_vulkan_reserve(FxVulkanQueue *queue, FxMemoryKind kind, uint64_t words,
                           FxVulkanMemory *scratch, FxError *error);

#endif
