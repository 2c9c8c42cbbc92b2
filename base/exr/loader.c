#include "base/exr/loader.h"

#include "base/file.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern const FxEmbedded fx_exr_module[];

static char path[32];
static int failure;

/* The descriptor stays open, since the loader knows the module by its path. */
static void write_module(void) {
    const FxBytes code = fx_exr_module[0].content;
    const int descriptor = memfd_create("fx-exr", MFD_CLOEXEC);
    errno = descriptor < 0 ? errno : ENOSPC;
    if (descriptor < 0 || write(descriptor, code.data, code.size) != (ssize_t)code.size)
        failure = errno;
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
}

FxStatus fx_exr_module_load(FxExrModule *module, FxError *error) {
#define X(name) {#name, offsetof(FxExrModule, name)},
    static const FxLibrarySymbol symbols[] = {FX_EXR_CALLS(X)};
#undef X
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_module);
    if (failure)
        return FX_FAIL(error, FX_MACHINE, "the reader of EXR cannot be loaded: %s",
                       strerror(failure));
    return fx_library_load("reading EXR needs OpenEXR", &(const char *){path}, 1, symbols,
                           FX_COUNT_OF(symbols), module, error);
}
