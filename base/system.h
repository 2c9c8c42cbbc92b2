/* What Linux tells of the machine, and of the control groups that limit this process. */
#ifndef FX_BASE_SYSTEM_H
#define FX_BASE_SYSTEM_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The number after `mark`, on the first line that has it, of the file `name` in `folder`.
 * UINT64_MAX for anything else, such as the "max" of a group without a limit. */
uint64_t fx_system_number(const char *folder, const char *name, const char *mark);

typedef struct {
    char folder[PATH_MAX];
    size_t mount_length;
} FxControlGroup;

/* The process's own group under a version 1 controller such as "memory", or under version 2 if that
 * is empty. `root` holds proc/ and sys/, and is empty but in tests. */
bool fx_control_group_find(const char *root, const char *controller, FxControlGroup *group);
/* Moves to the parent, if there is one. A batch system limits some ancestor of the process's own
 * group, and a container sees only the top one, so each of them counts. */
bool fx_control_group_rise(FxControlGroup *group);

#endif
