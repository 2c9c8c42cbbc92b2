#include "tools/common/load.h"

#include "base/cores.h"
#include "base/system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

const char *fx_load_root(void) {
    const char *root = getenv("FX_SYSTEM_ROOT");
    return root ? root : "";
}

static void add_limit(FxMemoryLoad *load, uint64_t limit, uint64_t held, uint64_t droppable) {
    if (limit == UINT64_MAX || limit == 0)
        return;
    if (limit < load->bytes)
        load->bytes = limit;
    if (held != UINT64_MAX)
        load->used =
            fmax(load->used, (double)(held - (droppable <= held ? droppable : 0)) / (double)limit);
}

static uint64_t machine_bytes(const char *root, const char *mark) {
    const uint64_t kibibytes = fx_system_number(root, "proc/meminfo", mark);
    return kibibytes > UINT64_MAX / 1024 ? UINT64_MAX : kibibytes * 1024;
}

FxMemoryLoad fx_load_memory(const char *root) {
    static const struct {
        const char *controller, *limit, *held, *droppable;
    } kinds[] = {
        {"", "memory.max", "memory.current", "inactive_file"},
        {"", "memory.high", "memory.current", "inactive_file"},
        {"memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"},
    };
    FxMemoryLoad load = {.bytes = UINT64_MAX};
    const uint64_t total = machine_bytes(root, "MemTotal:");
    const uint64_t available = machine_bytes(root, "MemAvailable:");
    add_limit(&load, total, available <= total ? total : UINT64_MAX, available);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        FxControlGroup group;
        for (bool has_group = fx_control_group_find(root, kinds[i].controller, &group); has_group;
             has_group = fx_control_group_rise(&group)) {
            const uint64_t limit = fx_system_number(group.folder, kinds[i].limit, "");
            if (limit < total)
                add_limit(&load, limit, fx_system_number(group.folder, kinds[i].held, ""),
                          fx_system_number(group.folder, "memory.stat", kinds[i].droppable));
        }
    }
    return load;
}

double fx_load_cores(const char *root) {
    static const struct {
        const char *controller, *quota, *period, *period_mark;
    } kinds[] = {
        {"", "cpu.max", "cpu.max", " "},
        {"cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us", ""},
    };
    double cores = fx_core_count();
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        FxControlGroup group;
        for (bool has_group = fx_control_group_find(root, kinds[i].controller, &group); has_group;
             has_group = fx_control_group_rise(&group)) {
            const uint64_t quota = fx_system_number(group.folder, kinds[i].quota, "");
            const uint64_t period =
                fx_system_number(group.folder, kinds[i].period, kinds[i].period_mark);
            if (quota && period && quota != UINT64_MAX && period != UINT64_MAX)
                cores = fmin(cores, (double)quota / (double)period);
        }
    }
    return cores;
}

static double seconds_on(clockid_t clock) {
    struct timespec used = {0};
    clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

double fx_load_processor_seconds(int other) {
    clockid_t clock;
    const bool has_other = other && clock_getcpuclockid(other, &clock) == 0;
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID) + (has_other ? seconds_on(clock) : 0);
}

uint64_t fx_load_peak_bytes(int other) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    char folder[32];
    snprintf(folder, sizeof folder, "/proc/%d", other);
    const uint64_t kibibytes = fx_system_number(folder, "status", "VmHWM:");
    return ((uint64_t)usage.ru_maxrss + (kibibytes == UINT64_MAX ? 0 : kibibytes)) * 1024;
}
