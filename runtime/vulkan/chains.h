/* Runs consecutive small passes as one dispatch of one workgroup.
 *
 * A GPU drains and refills at each barrier, which takes longer than such a pass: the coarse levels
 * of a hierarchy and the tops of reductions are little else. They are held back until something
 * larger comes or their step ends, and then linked into a program, which is kept for when the same
 * passes come again. No bit depends on any of this. */
#ifndef FX_RUNTIME_VULKAN_CHAINS_H
#define FX_RUNTIME_VULKAN_CHAINS_H

#include "runtime/vulkan/link.h"
#include "runtime/vulkan/queue.h"

enum {
    FX_CHAIN_WORDS = 4096, /* of parameters: all that Vulkan promises a uniform buffer */
};

/* A fill or a copy of one or more columns that lie together. */
typedef struct {
    FxVulkanPlace target, source; /* a fill has no source */
    uint32_t word;
    uint32_t count;
    FxTimeAccount account;
} FxVulkanTransfer;

typedef struct FxVulkanChain FxVulkanChain;

/* Start one with its context and queue. */
typedef struct {
    FxVulkanContext *context;
    FxVulkanQueue *queue;
    FxVulkanChain *linked;
    uint32_t linked_count;

    /* What is held back. */
    uint32_t count, words, use_count;
    size_t code_size;
    FxLinkedPass passes[FX_LINK_MAX_PASSES];
    FxVulkanProgram *programs[FX_LINK_MAX_PASSES]; /* for a pass to run alone */
    FxTimeAccount accounts[FX_LINK_MAX_PASSES];
    uint64_t writes[FX_LINK_MAX_PASSES]; /* a bit for each of a pass's own buffers */
    FxVulkanUse uses[FX_VULKAN_MAX_STORAGE];
    uint32_t parameters[FX_CHAIN_WORDS];
} FxVulkanChains;

/* Whether a launch of a kernel, which needs no rewriting for the driver, is worth holding. */
bool fx_vulkan_is_small(const FxVulkanContext *context, const FxKernelCode *code, bool has_loops,
                        uint32_t elements);
void fx_vulkan_chain_kernel(FxVulkanChains *chains, const FxDeviceKernel *kernel, bool flush,
                            const FxVulkanLaunch *launch);
/* Of any size. */
void fx_vulkan_chain_transfer(FxVulkanChains *chains, const FxVulkanTransfer *transfer);
/* Records what is held back. Anything else that uses the queue must first call this. */
void fx_vulkan_end_chain(FxVulkanChains *chains);
/* Frees the programs that hold a kernel, or with null, all. The device must be done with them. */
void fx_vulkan_forget_chains(FxVulkanChains *chains, const FxDeviceKernel *kernel);

#endif
