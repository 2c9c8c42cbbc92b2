#include "runtime/vulkan/chains.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_INVOCATIONS = 512, /* more would leave each too few registers */
    /* One workgroup has one of a GPU's cores, so a pass may take this many bytes of SPIR-V in all
     * its rounds, and a transfer so many rounds. */
    MOST_WORK = 160 << 10,
    TRANSFER_ROUNDS = 8,
    MOST_CODE = 256 << 10, /* in a chain: a driver's time to compile grows faster than that */
    MOST_LINKED = 1024, /* past which passes run alone, as drivers take memory for each program */
};

struct FxVulkanChain {
    FxVulkanChain *next;
    FxVulkanProgram program; /* none if it could not be made */
    uint32_t count;
    FxLinkedPass passes[];
};

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t group_size(const FxVulkanContext *context) {
    const VkPhysicalDeviceLimits *limits = &context->properties.limits;
    return least(least(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]),
                 MOST_INVOCATIONS);
}

static uint32_t rounds_for(const FxVulkanContext *context, uint32_t elements) {
    return (elements - 1) / group_size(context) + 1;
}

/* A driver on the CPU takes longer to compile a chain than it could ever save. */
bool fx_vulkan_is_small(const FxVulkanContext *context, const FxKernelCode *code, bool has_loops,
                        uint32_t elements) {
    const uint64_t rounds = rounds_for(context, elements);
    return !context->is_on_cpu && code->dimensions == 1 && (rounds == 1 || !has_loops) &&
           rounds * code->spirv.size <= MOST_WORK &&
           fx_spirv_first_uniform(code->bindings.count) + code->uniform_count <= FX_CHAIN_WORDS / 4;
}

static bool is_small_transfer(const FxVulkanContext *context, uint32_t words) {
    return !context->is_on_cpu && rounds_for(context, words) <= TRANSFER_ROUNDS;
}

static void link_chain(const FxVulkanChains *chains, FxVulkanProgram *program) {
    FxVulkanContext *context = chains->context;
    const FxLinking linking = {chains->passes, chains->count, chains->words / 4, chains->use_count,
                               group_size(context)};
    bool flush = false;
    for (uint32_t i = 0; i < chains->count; i++)
        flush |= chains->passes[i].flush;
    FxSpirv linked;
    FxSpirv module = {0};
    FxError ignored;
    if (fx_vulkan_link(&linking, &linked, &ignored) == FX_OK &&
        fx_vulkan_add_float_controls((FxBytes){linked.words, fx_vulkan_bytes(linked.count)},
                                     fx_vulkan_controls(context, flush), &module.words,
                                     &module.count, &ignored) == FX_OK)
        fx_vulkan_load_module(context, (FxBytes){module.words, fx_vulkan_bytes(module.count)},
                              linking.buffer_count, linking.group, program, &ignored);
    free(linked.words);
    free(module.words);
}

/* Null if the passes must run alone. The one that is found moves to the front of the list. */
static FxVulkanProgram *find_program(FxVulkanChains *chains) {
    const size_t size = chains->count * sizeof *chains->passes;
    FxVulkanChain **link = &chains->linked;
    while (*link &&
           ((*link)->count != chains->count || memcmp((*link)->passes, chains->passes, size) != 0))
        link = &(*link)->next;
    FxVulkanChain *chain = *link;
    if (chain) {
        *link = chain->next;
    } else {
        chain = chains->linked_count < MOST_LINKED ? calloc(1, sizeof *chain + size) : NULL;
        if (!chain)
            return NULL;
        chains->linked_count++;
        chain->count = chains->count;
        memcpy(chain->passes, chains->passes, size);
        link_chain(chains, &chain->program);
    }
    chain->next = chains->linked;
    chains->linked = chain;
    return chain->program.pipeline ? &chain->program : NULL;
}

static void run_transfer(FxVulkanQueue *queue, const FxVulkanTransfer *transfer) {
    const FxTimeAccount account = fx_vulkan_account(queue);
    fx_vulkan_charge(queue, transfer->account);
    if (transfer->source.memory)
        fx_vulkan_copy_words(queue, transfer->target, transfer->source, transfer->count);
    else
        fx_vulkan_fill_words(queue, transfer->target, transfer->word, transfer->count);
    fx_vulkan_charge(queue, account);
}

static void run_alone(FxVulkanChains *chains, uint32_t index) {
    const FxLinkedPass *pass = &chains->passes[index];
    const uint32_t *block = chains->parameters + (size_t)4 * pass->row;
    const uint32_t end = index + 1 < chains->count ? 4U * pass[1].row : chains->words;
    FxVulkanUse uses[FX_VULKAN_MAX_STORAGE] = {0};
    for (uint32_t i = 0; i < pass->buffer_count; i++)
        uses[i] =
            (FxVulkanUse){chains->uses[pass->buffers[i]].memory, chains->writes[index] >> i & 1};
    if (pass->kernel)
        fx_vulkan_launch(chains->queue,
                         &(FxVulkanLaunch){chains->programs[index],
                                           {block[FX_SPIRV_EXTENT], 1, 1},
                                           block + FX_VULKAN_FIRST_PARAMETER,
                                           end - 4U * pass->row - FX_VULKAN_FIRST_PARAMETER,
                                           uses,
                                           &chains->accounts[index],
                                           1});
    else
        run_transfer(chains->queue, &(FxVulkanTransfer){{uses[0].memory, block[FX_LINK_TARGET]},
                                                        {uses[1].memory, block[FX_LINK_SOURCE]},
                                                        block[FX_LINK_SOURCE],
                                                        block[FX_SPIRV_EXTENT],
                                                        chains->accounts[index]});
}

/* Transfers alone seldom wait for each other, and so gain nothing. */
void fx_vulkan_end_chain(FxVulkanChains *chains) {
    bool has_kernel = false;
    for (uint32_t i = 0; i < chains->count; i++)
        has_kernel |= chains->passes[i].kernel != NULL;
    FxVulkanProgram *program = has_kernel && chains->count > 1 ? find_program(chains) : NULL;
    if (program)
        fx_vulkan_launch(chains->queue,
                         &(FxVulkanLaunch){program,
                                           {1, 1, 1},
                                           chains->parameters + FX_VULKAN_FIRST_PARAMETER,
                                           chains->words - FX_VULKAN_FIRST_PARAMETER,
                                           chains->uses,
                                           chains->accounts,
                                           chains->count});
    for (uint32_t i = 0; !program && i < chains->count; i++)
        run_alone(chains, i);
    chains->count = chains->use_count = 0;
    chains->code_size = 0;
}

static uint32_t find_use(const FxVulkanChains *chains, const FxVulkanMemory *memory) {
    uint32_t at = 0;
    while (at < chains->use_count && chains->uses[at].memory != memory)
        at++;
    return at;
}

/* Adds a pass, to a new chain if this one has no room, and gives its zeroed parameters. */
static uint32_t *add_pass(FxVulkanChains *chains, const FxVulkanUse *uses, uint32_t count,
                          uint32_t words) {
    uint32_t buffers = chains->use_count;
    for (uint32_t i = 0; i < count; i++)
        buffers += find_use(chains, uses[i].memory) == chains->use_count;
    const uint32_t most = chains->context->properties.limits.maxPerStageDescriptorStorageBuffers;
    if (chains->count == FX_LINK_MAX_PASSES || chains->words + words > FX_CHAIN_WORDS ||
        buffers > least(most, FX_VULKAN_MAX_STORAGE))
        fx_vulkan_end_chain(chains);
    if (!chains->count)
        chains->words = FX_VULKAN_FIRST_PARAMETER;
    const uint32_t index = chains->count++;
    FxLinkedPass *pass = &chains->passes[index];
    *pass = (FxLinkedPass){.row = (uint16_t)(chains->words / 4), .buffer_count = (uint8_t)count};
    chains->writes[index] = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = find_use(chains, uses[i].memory);
        if (at == chains->use_count)
            chains->uses[chains->use_count++] = uses[i];
        chains->uses[at].is_written |= uses[i].is_written;
        chains->writes[index] |= (uint64_t)uses[i].is_written << i;
        pass->buffers[i] = (uint8_t)at;
    }
    const uint32_t padded = (words + 3) / 4 * 4;
    chains->words += padded;
    return memset(chains->parameters + chains->words - padded, 0, fx_vulkan_bytes(padded));
}

void fx_vulkan_chain_kernel(FxVulkanChains *chains, const FxDeviceKernel *kernel, bool flush,
                            const FxVulkanLaunch *launch) {
    if (chains->code_size + kernel->code->spirv.size > MOST_CODE)
        fx_vulkan_end_chain(chains);
    uint32_t *block = add_pass(chains, launch->uses, launch->program->storage_count,
                               FX_VULKAN_FIRST_PARAMETER + launch->parameter_count);
    memcpy(block + FX_VULKAN_FIRST_PARAMETER, launch->parameters,
           fx_vulkan_bytes(launch->parameter_count));
    const uint32_t index = chains->count - 1;
    chains->passes[index].kernel = kernel;
    chains->passes[index].flush = flush;
    chains->code_size += kernel->code->spirv.size;
    chains->programs[index] = launch->program;
    chains->accounts[index] = fx_vulkan_account(chains->queue);
}

void fx_vulkan_chain_transfer(FxVulkanChains *chains, const FxVulkanTransfer *transfer) {
    if (!is_small_transfer(chains->context, transfer->count)) {
        fx_vulkan_end_chain(chains);
        run_transfer(chains->queue, transfer);
        return;
    }
    const FxVulkanUse uses[] = {{transfer->target.memory, true}, {transfer->source.memory, false}};
    uint32_t *block = add_pass(chains, uses, uses[1].memory ? 2 : 1, FX_LINK_TRANSFER_WORDS);
    block[FX_SPIRV_EXTENT] = transfer->count;
    block[FX_LINK_TARGET] = transfer->target.word;
    block[FX_LINK_SOURCE] = uses[1].memory ? transfer->source.word : transfer->word;
    chains->accounts[chains->count - 1] = transfer->account;
}

void fx_vulkan_forget_chains(FxVulkanChains *chains, const FxDeviceKernel *kernel) {
    for (FxVulkanChain **link = &chains->linked; *link;) {
        FxVulkanChain *chain = *link;
        bool is_stale = !kernel;
        for (uint32_t i = 0; i < chain->count; i++)
            is_stale |= chain->passes[i].kernel == kernel;
        if (!is_stale) {
            link = &chain->next;
            continue;
        }
        *link = chain->next;
        chains->linked_count--;
        fx_vulkan_unload(chains->context, &chain->program);
        free(chain);
    }
}
