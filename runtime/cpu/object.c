#include "runtime/cpu/object.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* dlopen answers a path that it has seen with the library that it loaded then, and descriptor
 * numbers come round again. So the path also spells the owner's address, in "/" and "./". */
static void *open_library(int descriptor, const void *owner) {
    char path[192] = "/proc/self/fd/";
    size_t length = strlen(path);
    for (uintptr_t bits = (uintptr_t)owner; bits; bits >>= 1) {
        if (bits & 1)
            path[length++] = '.';
        path[length++] = '/';
    }
    snprintf(path + length, sizeof path - length, "%d", descriptor);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* What dlopen said, without the path that it starts with. */
static const char *load_failure(void) {
    const char *message = dlerror();
    const char *colon = message ? strstr(message, ": ") : NULL;
    return colon ? colon + 2 : "unknown cause";
}

FxStatus fx_object_load(FxObject *object, FxBytes bytes, const char *name, const void **function,
                        FxError *error) {
    const int descriptor = memfd_create("fx-kernel", MFD_CLOEXEC);
    errno = descriptor < 0 ? errno : ENOSPC;
    const char *cause = NULL;
    if (descriptor < 0 || write(descriptor, bytes.data, bytes.size) != (ssize_t)bytes.size)
        cause = strerror(errno);
    else
        object->handle = open_library(descriptor, object);
    if (descriptor >= 0)
        close(descriptor);
    if (!object->handle)
        return FX_FAIL(error, FX_MACHINE, "%s", cause ? cause : load_failure());
    *function = dlsym(object->handle, name);
    return FX_OK;
}

void fx_object_free(FxObject *object) {
    if (object->handle)
        dlclose(object->handle);
}
