#include "tests/common/machine.h"

#include "base/text.h"
#include "runtime/device.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum {
    STATUS_SKIPPED = 77
};

const char *source_path(FxArena *arena, const char *name) {
    const char *root = getenv("FX_SOURCE");
    return fx_format(arena, "%s/%s", root ? root : ".", name);
}

bool is_installed(FxArena *arena, const char *program) {
    for (const char *path = getenv("PATH"); path && *path;) {
        const int length = (int)strcspn(path, ":");
        if (access(fx_format(arena, "%.*s/%s", length, path, program), X_OK) == 0)
            return true;
        path += length + (path[length] == ':');
    }
    return false;
}

void add_swiftshader(void) {
    static const char driver[] = "/usr/lib/chromium/vk_swiftshader_icd.json";
    if (access(driver, R_OK) == 0)
        setenv("VK_ADD_DRIVER_FILES", driver, 0);
}

uint32_t count_vulkan_devices(FxError *error) {
    FxVulkanInfo infos[FX_MAX_VULKAN_DEVICES];
    uint32_t count = 0;
    return fx_vulkan_list(infos, &count, error) == FX_OK ? count : 0;
}

void note_missing(const char *what) {
    if (getenv("CI"))
        fail_msg("missing: %s", what);
    print_message("skipped: %s\n", what);
}

void skip_without(const char *what) {
    note_missing(what);
    skip();
}

int status_without(const char *what) {
    print_error("%s\n", what);
    return getenv("CI") ? EXIT_FAILURE : STATUS_SKIPPED;
}
