/* Choosing a device for a player, and testing it before it is trusted. */
#include "runtime/memory.h"
#include "runtime/player_parts.h"
#include "runtime/verify/lockstep.h"
#include "runtime/verify/self_test.h"

#include <stdio.h>

typedef struct {
    FxDevice *device;
    uint32_t host_copies; /* see fx_player_adopt */
    FxPipelineStore pipelines;
} Opened;

/* Closes a device that is not accepted. */
static FxStatus test_device(const FxPlan *plan, const FxDeviceChoice *choice, FxDevice *device,
                            bool is_vulkan, FxError *error) {
    /* Flushing by hand is slower but always right, so only a passed test turns it off. */
    if (is_vulkan)
        fx_vulkan_set_flush(device, !plan->self_test.length);
    bool has_passed;
    FxStatus status = fx_self_test_run(plan, device, &has_passed, error);
    if (status == FX_OK && !has_passed && is_vulkan) {
        fx_vulkan_set_flush(device, true);
        status = fx_self_test_run(plan, device, &has_passed, error);
    }
    if (status == FX_OK && has_passed && is_vulkan)
        status = fx_self_test_sorts(device, &has_passed, error);
    if (status == FX_OK && !has_passed && !choice->inexact)
        status = FX_FAIL(error, FX_MACHINE,
                         "%s. Its results would differ from other devices'; --inexact accepts that",
                         error->message);
    if (status != FX_OK)
        device->calls->close(device);
    return status;
}

/* A later target is faster than any earlier one that the same processor runs. */
static uint32_t best_target(const FxPlan *plan, bool must_be_built) {
    uint32_t best = FX_NONE;
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++)
        if (fx_cpu_runs(target) && (!must_be_built || fx_plan_has_build(plan, target)))
            best = target;
    return best;
}

static FxStatus no_build(const FxPlan *plan, uint32_t asked, FxError *error) {
    char builds[128] = "none";
    size_t used = 0;
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++)
        if (fx_plan_has_build(plan, target))
            used += (size_t)snprintf(builds + used, sizeof builds - used, "%s%s", used ? ", " : "",
                                     fx_target_names[target]);
    const uint32_t target = asked == FX_NONE ? best_target(plan, false) : asked;
    const char *name = fx_target_names[target == FX_NONE ? FX_TARGET_SCALAR : target];
    return FX_FAIL(
        error, FX_MACHINE,
        "the pack has no native build for %s (it has: %s). Add one with `fxc old.pack -o "
        "new.pack --cpu %s`, or use --device vulkan",
        asked == FX_NONE ? "this processor" : name, builds, name);
}

static FxStatus open_cpu(const FxPlan *plan, const FxDeviceChoice *choice, Opened *opened,
                         FxError *error) {
    if (choice->target != FX_NONE && choice->target >= FX_TARGET_COUNT)
        return FX_FAIL(error, FX_BAD_USAGE, "there is no CPU target %u", choice->target);
    const uint32_t target = choice->target == FX_NONE ? best_target(plan, true) : choice->target;
    if (target == FX_NONE || !fx_plan_has_build(plan, (FxTarget)target))
        return no_build(plan, choice->target, error);
    if (!fx_cpu_runs((FxTarget)target))
        return FX_FAIL(error, FX_MACHINE, "this processor cannot run %s code",
                       fx_target_names[target]);
    opened->host_copies = 1;
    FX_TRY((choice->confine ? fx_confined_open : fx_cpu_open)((FxTarget)target, choice->threads,
                                                              &opened->device, error));
    return test_device(plan, choice, opened->device, false, error);
}

static FxStatus open_listed(const FxPlan *plan, const FxDeviceChoice *choice,
                            const FxVulkanInfo *infos, uint32_t index, Opened *opened,
                            FxError *error) {
    opened->host_copies = infos[index].is_hardware ? 0 : 1;
    const FxVulkanOptions options = {.is_for_window = choice->is_for_window,
                                     .pipelines = opened->pipelines};
    FX_TRY(fx_vulkan_open(index, options, &opened->device, error));
    return test_device(plan, choice, opened->device, true, error);
}

static FxStatus open_vulkan(const FxPlan *plan, const FxDeviceChoice *choice, Opened *opened,
                            FxError *error) {
    FxVulkanInfo infos[FX_MAX_VULKAN_DEVICES];
    uint32_t count;
    FX_TRY(fx_vulkan_list(infos, &count, error));
    uint32_t index = choice->vulkan_index;
    for (uint32_t i = 0; i < count && index == FX_NONE; i++)
        if (infos[i].is_hardware)
            index = i;
    if (index == FX_NONE)
        index = 0;
    if (index >= count)
        return FX_FAIL(error, FX_MACHINE,
                       "there is no device vulkan:%u: this machine has %u, counted from 0", index,
                       count);
    return open_listed(plan, choice, infos, index, opened, error);
}

static FxStatus open_best(const FxPlan *plan, const FxDeviceChoice *choice, Opened *opened,
                          FxError *error) {
    FxVulkanInfo infos[FX_MAX_VULKAN_DEVICES];
    uint32_t count;
    if (fx_vulkan_list(infos, &count, error) != FX_OK)
        count = 0;
    FxError refusal = {""};
    for (uint32_t i = 0; i < count; i++)
        if (infos[i].is_hardware && open_listed(plan, choice, infos, i, opened, &refusal) == FX_OK)
            return FX_OK;
    const FxStatus status = open_cpu(plan, choice, opened, error);
    if (status != FX_OK && *refusal.message)
        fx_error_set(error, "%s. The GPU was passed over: %s", error->message, refusal.message);
    return status;
}

static FxStatus open_lockstep(const FxPlan *plan, const FxDeviceChoice *choice, Opened *opened,
                              FxError *error) {
    Opened cpu;
    Opened vulkan = *opened;
    FX_TRY(open_cpu(plan, choice, &cpu, error));
    const FxStatus status = open_vulkan(plan, choice, &vulkan, error);
    if (status != FX_OK) {
        cpu.device->calls->close(cpu.device);
        return status;
    }
    opened->host_copies = cpu.host_copies + vulkan.host_copies;
    return fx_lockstep_open((FxDevice *const[]){cpu.device, vulkan.device}, &opened->device, error);
}

void fx_player_detach(FxPlayer *player) {
    if (!player->device)
        return;
    /* Whoever gave the memory that they would land in may have freed it. */
    player->readback =
        (FxReadback){.has_dropped = player->readback.has_dropped || player->readback.count};
    player->step_commands = (FxCommandCounts){0};
    fx_systems_forget(player);
    fx_resources_free(player);
    player->device->calls->close(player->device);
    player->device = NULL;
    player->last = NULL;
    player->is_set_up = false;
}

void fx_player_adopt(FxPlayer *player, FxDevice *device, const FxDeviceChoice *choice,
                     uint32_t host_copies) {
    fx_player_detach(player);
    player->device = device;
    player->choice = *choice;
    device->commands = (FxCommandCounts){0};
    /* A GPU refuses what it has no room for. The host promises anything, and kills later. */
    player->memory_copies = host_copies ? host_copies : 1;
    player->memory_limit = choice->memory_limit;
    if (!player->memory_limit)
        player->memory_limit = host_copies ? fx_memory_available() : UINT64_MAX;
}

_Static_assert(sizeof(FxDeviceChoice) == 32 && offsetof(FxDeviceChoice, memory_limit) == 24,
               "hosts that are already built hold this struct");

FxDeviceChoice fx_device_choice(FxDeviceKind kind) {
    return (FxDeviceChoice){.kind = kind, .vulkan_index = FX_NONE, .target = FX_NONE};
}

FxStatus fx_player_attach(FxPlayer *player, const FxDeviceChoice *choice, FxError *error) {
    const FxDeviceChoice automatic = fx_device_choice(FX_DEVICE_AUTO);
    if (!choice)
        choice = &automatic;
    Opened opened = {.pipelines = player->pipelines};
    if (choice->verify)
        FX_TRY(open_lockstep(player->plan, choice, &opened, error));
    else if (choice->kind == FX_DEVICE_CPU)
        FX_TRY(open_cpu(player->plan, choice, &opened, error));
    else if (choice->kind == FX_DEVICE_VULKAN)
        FX_TRY(open_vulkan(player->plan, choice, &opened, error));
    else
        FX_TRY(open_best(player->plan, choice, &opened, error));
    fx_player_adopt(player, opened.device, choice, opened.host_copies);
    return FX_OK;
}

void fx_player_keep_pipelines(FxPlayer *player, FxPipelineStore store) {
    player->pipelines = store;
}

bool fx_player_is_lost(const FxPlayer *player) {
    return player->device ? fx_device_is_lost(player->device) : player->seeking.is_lost;
}

/* The old device goes first, as it may hold the memory that the new one needs. */
FxStatus fx_player_recover(FxPlayer *player, FxError *error) {
    if (!player->device && !player->seeking.is_lost)
        return FX_FAIL(error, FX_BAD_USAGE, "the player has had no device");
    const FxDeviceChoice choice = player->choice;
    player->seeking.is_lost = true;
    fx_player_detach(player);
    return fx_player_attach(player, &choice, error);
}

const char *fx_player_device_name(const FxPlayer *player) {
    return player->device ? player->device->name : "no device";
}

int fx_player_process(const FxPlayer *player) {
    return player->device && !fx_device_is_lost(player->device) ? player->device->process : 0;
}

void fx_player_time_passes(FxPlayer *player, bool is_on) {
    player->choice.time_passes = is_on;
}
