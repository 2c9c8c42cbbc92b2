/* Brings words to the host: columns, and what kernels have reported. */
#ifndef FX_RUNTIME_VULKAN_READBACK_H
#define FX_RUNTIME_VULKAN_READBACK_H

#include "runtime/vulkan/queue.h"

enum {
    /* Kernels take turns with the reports, so that sharing one does not keep them apart. */
    FX_VULKAN_REPORTS = 4,
};

/* Start one with its context and queue. Memory for columns grows on first need. */
typedef struct {
    FxVulkanContext *context;
    FxVulkanQueue *queue;

    /* The reads that have been started, of which the first `ended` are over. */
    uint32_t started, ended;
    struct {
        uint64_t ticket;
        uint32_t end; /* of its words */
    } reads[FX_MAX_READS];
    FxVulkanMemory columns; /* theirs, end to end */
    FxVulkanMemory staging; /* for what is read at once */

    FxVulkanMemory reports[FX_VULKAN_REPORTS], reported[FX_VULKAN_REPORTS]; /* and their copies */
    uint32_t next_report;
    bool has_news;                      /* a kernel has run since the reports were collected */
    uint64_t totals[FX_MAX_COUNTERS];   /* as the reports last stood: they only grow */
    uint64_t counters[FX_MAX_COUNTERS]; /* since they were last taken */
    bool was_cut_short;
} FxVulkanReadback;

FxStatus fx_vulkan_readback_open(FxVulkanReadback *readback, FxError *error);
void fx_vulkan_readback_close(FxVulkanReadback *readback);

/* The report for a kernel to write. Those of one chain share one. */
FxVulkanMemory *fx_vulkan_next_report(FxVulkanReadback *readback, bool is_chained);
/* Takes in one that was written elsewhere. */
void fx_vulkan_add_report(FxVulkanReadback *readback, const uint32_t *report);
/* As `finish`, `read`, `start_read` and `end_read` of runtime/device.h. */
FxStatus fx_vulkan_finish(FxVulkanReadback *readback, uint64_t counters[FX_MAX_COUNTERS],
                          FxError *error);
FxStatus fx_vulkan_read(FxVulkanReadback *readback, FxVulkanPlace source, uint32_t count,
                        uint32_t *words, FxError *error);
FxStatus fx_vulkan_start_read(FxVulkanReadback *readback, FxVulkanPlace source, uint32_t count,
                              FxError *error);
FxStatus fx_vulkan_end_read(FxVulkanReadback *readback, const uint32_t **words, FxError *error);

#endif
