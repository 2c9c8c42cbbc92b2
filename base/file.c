#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Gives an errno value. A pipe has no size, so the buffer grows as it fills. */
static int read_all(FxArena *arena, int descriptor, FxBytes *content) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if (S_ISCHR(status.st_mode) && !isatty(descriptor))
        return EINVAL; /* /dev/zero and its like never end */
    char *data = NULL;
    size_t size = 0;
    size_t capacity = 0;
    for (;;) {
        if (size + 1 >= capacity) {
            capacity = capacity ? capacity * 2 : (size_t)status.st_size + 4096;
            char *grown = fx_arena_try(arena, capacity, 1);
            if (!grown)
                return ENOMEM;
            data = size ? memcpy(grown, data, size) : grown;
        }
        const ssize_t got = read(descriptor, data + size, capacity - size - 1);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return errno;
        size += got > 0 ? (size_t)got : 0;
    }
    *content = (FxBytes){data, size};
    return 0;
}

FxStatus fx_file_read(FxArena *arena, const char *path, FxBytes *content, FxError *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const int cause = descriptor < 0 ? errno : read_all(arena, descriptor, content);
    if (descriptor >= 0)
        close(descriptor);
    if (descriptor >= 0 && !cause)
        return FX_OK;
    return FX_FAIL(error, cause == ENOMEM || cause == EIO ? FX_MACHINE : FX_BAD_INPUT,
                   "cannot read %s: %s", path, strerror(cause));
}

static FxStatus give_up(FxNewFile *file, int cause, FxError *error) {
    fx_file_abandon(file);
    return FX_FAIL(error, FX_MACHINE, "cannot write %s: %s", file->name, strerror(cause));
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Such a file can be given a name only through /proc. */
static int open_nameless(const char *target) {
    char folder[PATH_MAX + 2];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(target), target);
    if (access("/proc/self/fd", X_OK) != 0)
        return -1;
    return open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
}

/* Names the open file, or else makes one. Gives an errno value. */
static int take_temporary_name(FxNewFile *file) {
    char nameless[32];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", file->descriptor);
    const int folder = folder_length(file->target);
    for (unsigned attempt = 0;; attempt++) {
        snprintf(file->temporary, sizeof file->temporary, "%.*s" FX_TEMPORARY_NAME, folder,
                 file->target, (int)getpid(), attempt, file->target + folder);
        int result;
        if (file->descriptor >= 0)
            result = linkat(AT_FDCWD, nameless, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW);
        else
            result = file->descriptor =
                open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (result >= 0)
            return 0;
        file->temporary[0] = '\0';
        if (errno != EEXIST)
            return errno;
    }
}

FxStatus fx_file_begin(FxNewFile *file, const char *path, FxError *error) {
    *file = (FxNewFile){.descriptor = -1, .name = path};
    struct stat status;
    const int exists = stat(path, &status) == 0;
    if (!exists && errno == ENAMETOOLONG)
        return give_up(file, errno, error);
    if (exists && !S_ISREG(status.st_mode)) {
        file->is_in_place = true;
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return file->descriptor < 0 ? give_up(file, errno, error) : FX_OK;
    }
    if (!realpath(path, file->target))
        snprintf(file->target, sizeof file->target, "%s", path);
    file->descriptor = open_nameless(file->target);
    const int cause = file->descriptor < 0 ? take_temporary_name(file) : 0;
    if (cause)
        return give_up(file, cause, error);
    flock(file->descriptor, LOCK_EX | LOCK_NB);
    if (exists)
        fchmod(file->descriptor, status.st_mode & 0777);
    return FX_OK;
}

FxStatus fx_file_append(FxNewFile *file, FxBytes bytes, FxError *error) {
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t wrote =
            write(file->descriptor, (const char *)bytes.data + done, bytes.size - done);
        if (wrote < 0 && errno != EINTR)
            return give_up(file, errno, error);
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return FX_OK;
}

FxStatus fx_file_commit(FxNewFile *file, FxError *error) {
    const int cause = file->is_in_place || file->temporary[0] ? 0 : take_temporary_name(file);
    if (cause)
        return give_up(file, cause, error);
    const int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0 || (file->temporary[0] && rename(file->temporary, file->target) != 0))
        return give_up(file, errno, error);
    file->temporary[0] = '\0';
    return FX_OK;
}

void fx_file_abandon(FxNewFile *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary[0])
        unlink(file->temporary);
    file->descriptor = -1;
    file->temporary[0] = '\0';
}

FxStatus fx_file_write(const char *path, FxBytes content, FxError *error) {
    FxNewFile file;
    FX_TRY(fx_file_begin(&file, path, error));
    FX_TRY(fx_file_append(&file, content, error));
    return fx_file_commit(&file, error);
}
