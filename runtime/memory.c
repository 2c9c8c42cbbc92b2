#include "runtime/memory.h"

#include "base/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t group_limit(const char *controller, const char *name) {
    uint64_t limit = UINT64_MAX;
    FxControlGroup group;
    for (bool has_group = fx_control_group_find("", controller, &group); has_group;
         has_group = fx_control_group_rise(&group))
        limit = least(limit, fx_system_number(group.folder, name, ""));
    return limit;
}

uint64_t fx_memory_available(void) {
    const uint64_t kibibytes = fx_system_number("/proc", "meminfo", "MemAvailable:");
    uint64_t bytes = kibibytes > UINT64_MAX / 1024 ? UINT64_MAX : kibibytes * 1024;
    bytes = least(bytes, group_limit("", "memory.max"));
    bytes = least(bytes, group_limit("memory", "memory.limit_in_bytes"));
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = least(bytes, limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        bytes = least(bytes, limit.rlim_cur);
    return bytes;
}

uint64_t fx_size_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

uint64_t fx_size_of(uint32_t length, uint32_t columns) {
    const uint64_t words = (uint64_t)length * columns;
    return words > UINT64_MAX / sizeof(uint32_t) ? UINT64_MAX : words * sizeof(uint32_t);
}

FxSizeText fx_size_text(uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    FxSizeText result;
    snprintf(result.text, sizeof result.text, "%" PRIu64 " bytes", bytes);
    double amount = (double)bytes;
    for (size_t i = 0; i < sizeof units / sizeof *units && amount >= 1024; i++) {
        amount /= 1024;
        snprintf(result.text, sizeof result.text, "%.2f %s", amount, units[i]);
    }
    return result;
}
