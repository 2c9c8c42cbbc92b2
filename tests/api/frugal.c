/* usage: frugal PACK [link | confine | link,confine]
 * Prints a show's digest, the libraries that it loaded, and the allocations of its warm-up and of
 * its later frames. It stands in for the C library's functions, so no call to them is missed. */
#include "tests/api/show.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern const FxKernels fx_kernels;

static atomic_uint allocations, loads;

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
#define COUNTED(name, real, parameters, arguments) \
    void *real parameters;                         \
    void *name parameters {                        \
        allocations++;                             \
        return real arguments;                     \
    }
COUNTED(malloc, __libc_malloc, (size_t size), (size))
COUNTED(calloc, __libc_calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, __libc_realloc, (void *memory, size_t size), (memory, size))
COUNTED(aligned_alloc, __libc_memalign, (size_t alignment, size_t size), (alignment, size))

int posix_memalign(void **memory, size_t alignment, size_t size) {
    *memory = aligned_alloc(alignment, size);
    return !*memory;
}

void *mmap(void *place, size_t size, int access, int flags, int file, off_t offset) {
    allocations++;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)syscall(SYS_mmap, place, size, access, flags, file, offset);
}

void *dlopen(const char *path, int flags) {
    loads++;
    return dlmopen(LM_ID_BASE, path, flags);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

int main(int argc, char **argv) {
    static Show show;
    FxPack *pack;
    show_check(fx_pack_open(argv[1], &pack, &show.error), &show.error);
    const char *manner = argc > 2 ? argv[2] : "";
    if (strstr(manner, "link"))
        show_check(fx_pack_link(pack, &fx_kernels, &show.error), &show.error);
    show_open(&show, pack, strstr(manner, "confine"));
    unsigned later = 0;
    for (int iteration = 0; iteration < 2; iteration++) {
        show.is_in_bands = iteration;
        show_play(&show, 12);
        later -= allocations;
        show_play(&show, 100);
        later += allocations;
    }
    const unsigned early = allocations - later;
    printf("%016" PRIx64 " %u %u %u\n", show.digest, loads, early, later);
    show_close(&show);
    fx_pack_close(pack);
    return 0;
}
