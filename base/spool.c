#include "base/spool.h"

#include "base/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_HELD = 4 << 20
};

struct FxSpool {
    FxCleanup cleanup;
    FxText held;
    int descriptor; /* negative until there is a file */
    int cause;      /* of a failure, as an errno value */
};

/* /tmp is often memory. */
static const char *folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && chosen[0] ? chosen : "/var/tmp";
}

static void close_file(FxCleanup *cleanup) {
    const FxSpool *spool = (FxSpool *)cleanup;
    if (spool->descriptor >= 0)
        close(spool->descriptor);
}

FxSpool *fx_spool_new(FxArena *arena) {
    FxSpool *spool = FX_NEW(arena, FxSpool, 1);
    *spool = (FxSpool){.held = fx_text(arena), .descriptor = -1};
    fx_arena_defer(arena, &spool->cleanup, close_file);
    return spool;
}

/* Where nothing can be written, as in some containers, memory has to do. */
static int open_file(FxArena *arena) {
    char *name = fx_format(arena, "%s/fx-XXXXXX", folder());
    const int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0)
        return memfd_create("fx", MFD_CLOEXEC);
    unlink(name);
    return descriptor;
}

static void write_held(FxSpool *spool) {
    FxText *held = &spool->held;
    if (spool->descriptor < 0)
        spool->descriptor = open_file(held->arena);
    if (spool->descriptor < 0)
        spool->cause = errno;
    for (size_t done = 0; !spool->cause && done < held->size;) {
        const ssize_t wrote = write(spool->descriptor, held->data + done, held->size - done);
        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno != EINTR)
            spool->cause = errno;
    }
    held->size = 0;
}

void fx_spool_add(FxSpool *spool, const void *data, size_t size) {
    for (FxBytes rest = {data, size}; rest.size && !spool->cause;) {
        const FxBytes block = fx_mapping_next(&rest);
        if (spool->held.size + block.size > MAX_HELD)
            write_held(spool);
        fx_text_append(&spool->held, block.data, block.size);
        fx_mapping_release(block);
    }
}

FxStatus fx_spool_check(const FxSpool *spool, FxError *error) {
    if (!spool->cause)
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE,
                   "cannot write a temporary file in %s: %s; TMPDIR names another folder", folder(),
                   strerror(spool->cause));
}

FxStatus fx_spool_hand_over(FxSpool *spool, FxBytes *bytes, const char **path, FxError *error) {
    *path = NULL;
    if (spool->descriptor >= 0) {
        write_held(spool);
        *path = fx_format(spool->held.arena, "/dev/fd/%d", spool->descriptor);
    }
    *bytes = (FxBytes){spool->held.data, spool->held.size};
    return fx_spool_check(spool, error);
}

FxStatus fx_spool_finish(FxSpool *spool, FxBytes *bytes, FxError *error) {
    const char *path;
    FX_TRY(fx_spool_hand_over(spool, bytes, &path, error));
    if (!path)
        return FX_OK;
    fx_arena_retire(spool->held.data, spool->held.capacity);
    if (!fx_descriptor_map(spool->held.arena, spool->descriptor, "a temporary file", bytes))
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    spool->descriptor = -1;
    return FX_OK;
}
