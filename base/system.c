#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length > 0 && (size_t)length < sizeof path ? fopen(path, "re") : NULL;
}

uint64_t fx_system_number(const char *folder, const char *name, const char *mark) {
    FILE *file = open_in(folder, name);
    if (!file)
        return UINT64_MAX;
    char line[256];
    const char *found = NULL;
    while (!found && fgets(line, sizeof line, file))
        found = strstr(line, mark);
    fclose(file);
    if (!found)
        return UINT64_MAX;
    found += strlen(mark);
    char *end;
    const long long number = strtoll(found, &end, 10);
    return end == found || number < 0 ? UINT64_MAX : (uint64_t)number;
}

/* A line is "NUMBER:CONTROLLERS:PATH", with commas between the controllers. Gives the path. */
static const char *path_under(char *line, const char *controller) {
    line[strcspn(line, "\n")] = '\0';
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    while (line && controllers)
        if (strcmp(strsep(&controllers, ","), controller) == 0)
            return strcmp(line, "/") == 0 ? "" : line;
    return NULL;
}

bool fx_control_group_find(const char *root, const char *controller, FxControlGroup *group) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return false;
    char line[PATH_MAX];
    const char *path = NULL;
    while (!path && fgets(line, sizeof line, file))
        path = path_under(line, controller);
    fclose(file);
    if (!path)
        return false;
    const int length = snprintf(group->folder, sizeof group->folder, "%s/sys/fs/cgroup/%s%s", root,
                                controller, path);
    group->mount_length = (size_t)length - strlen(path);
    return length > 0 && (size_t)length < sizeof group->folder;
}

bool fx_control_group_rise(FxControlGroup *group) {
    char *slash = strrchr(group->folder + group->mount_length, '/');
    if (slash)
        *slash = '\0';
    return slash;
}
