#include "runtime/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* Puts in `rest` what follows `mark` on the first line of a file that has it. */
static bool find_line(const char *path, const char *mark, char rest[PATH_MAX]) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const char *found = NULL;
    while (!found && fgets(rest, PATH_MAX, file))
        found = strstr(rest, mark);
    fclose(file);
    if (!found)
        return false;
    found += strlen(mark);
    memmove(rest, found, strlen(found) + 1);
    rest[strcspn(rest, "\n")] = '\0';
    return true;
}

/* UINT64_MAX for anything but a number, such as the "max" of a group without a limit. */
static uint64_t number_in(const char *path, const char *mark, uint64_t unit) {
    char text[PATH_MAX];
    if (!find_line(path, mark, text))
        return UINT64_MAX;
    char *end;
    const uint64_t number = strtoull(text, &end, 10);
    return end == text || number > UINT64_MAX / unit ? UINT64_MAX : number * unit;
}

/* A batch system limits some ancestor of the process's own group, so each of them counts. */
static uint64_t group_limit(const char *mark, const char *mount, const char *name) {
    char group[PATH_MAX];
    if (!find_line("/proc/self/cgroup", mark, group))
        return UINT64_MAX;
    uint64_t limit = UINT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX + 64];
        snprintf(path, sizeof path, "%s%s/%s", mount, group, name);
        limit = least(limit, number_in(path, "", 1));
    }
    return limit;
}

uint64_t fx_memory_available(void) {
    uint64_t bytes = number_in("/proc/meminfo", "MemAvailable:", 1024);
    bytes = least(bytes, group_limit("0::", "/sys/fs/cgroup", "memory.max"));
    bytes = least(bytes, group_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"));
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = least(bytes, limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        bytes = least(bytes, limit.rlim_cur);
    return bytes;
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
