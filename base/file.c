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

bool fx_file_scan(int descriptor, uint64_t size, void (*visit)(void *context, FxBytes block),
                  void *context) {
    char block[1 << 16];
    for (uint64_t at = 0; at < size;) {
        const ssize_t got = pread(descriptor, block,
                                  size - at < sizeof block ? size - at : sizeof block, (off_t)at);
        if (got <= 0)
            return false;
        visit(context, (FxBytes){block, (size_t)got});
        at += (uint64_t)got;
    }
    return true;
}

static FxStatus fail_and_abandon(FxNewFile *file, int cause, FxError *error) {
    fx_file_abandon(file);
    return FX_FAIL(error, FX_MACHINE, "cannot write %s: %s", file->name, strerror(cause));
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* realpath alone gives up on a file that is not there yet, and on a link to one. */
void fx_file_target(const char *path, char target[PATH_MAX]) {
    enum {
        MAX_LINKS = 40
    };
    char name[PATH_MAX];
    char link[PATH_MAX];
    snprintf(name, sizeof name, "%s", path);
    for (int i = 0; i < MAX_LINKS; i++) {
        const ssize_t length = readlink(name, link, sizeof link - 1);
        if (length <= 0)
            break;
        const int start = link[0] == '/' ? 0 : folder_length(name);
        if (start + length >= PATH_MAX)
            break;
        memcpy(name + start, link, (size_t)length);
        name[start + length] = '\0';
    }
    const int own = folder_length(name);
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%.*s.", own, name) >= PATH_MAX ||
        !realpath(folder, link) ||
        snprintf(target, PATH_MAX, "%s/%s", link[1] ? link : "", name + own) >= PATH_MAX)
        memcpy(target, name, PATH_MAX);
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

static FxStatus fail_as_reserved(FxNewFile *file, FxError *error) {
    fx_file_abandon(file);
    return FX_FAIL(error, FX_MACHINE, "cannot write %s: another run is recording to it",
                   file->name);
}

/* Unlike flock, these locks are not the ones that users take around a command. A file system that
 * has none refuses nobody. */
static bool lock(int descriptor) {
    return fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ||
           (errno != EAGAIN && errno != EACCES);
}

static bool is_reserved_by_another(const FxNewFile *file) {
    if (file->is_in_place || file->is_reserved)
        return false;
    const int target = open(file->target, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (target < 0)
        return false;
    struct flock holder = {.l_type = F_RDLCK};
    const bool is_held = fcntl(target, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    close(target);
    return is_held;
}

FxStatus fx_file_begin(FxNewFile *file, const char *path, FxError *error) {
    *file = (FxNewFile){.descriptor = -1, .name = path};
    struct stat status;
    const int exists = stat(path, &status) == 0;
    if (!exists && errno == ENAMETOOLONG)
        return fail_and_abandon(file, errno, error);
    /* /dev/stdout may stand for a file that has no name to replace. One that another run has just
     * replaced has no links either, but its name still leads to a file. */
    fx_file_target(path, file->target);
    const bool is_nameless = exists && !status.st_nlink && access(file->target, F_OK) != 0;
    if (exists && (!S_ISREG(status.st_mode) || is_nameless)) {
        file->is_in_place = true;
        file->descriptor = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
        return file->descriptor < 0 ? fail_and_abandon(file, errno, error) : FX_OK;
    }
    if (is_reserved_by_another(file))
        return fail_as_reserved(file, error);
    file->descriptor = open_nameless(file->target);
    const int cause = file->descriptor < 0 ? take_temporary_name(file) : 0;
    if (cause)
        return fail_and_abandon(file, cause, error);
    flock(file->descriptor, LOCK_EX | LOCK_NB);
    if (exists)
        fchmod(file->descriptor, status.st_mode & 0777);
    return FX_OK;
}

/* Both the target and the file that will replace it are locked, so the name is never free. */
FxStatus fx_file_reserve(FxNewFile *file, FxError *error) {
    if (file->is_in_place)
        return FX_OK;
    file->reservation = open(file->target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const bool is_made = file->reservation >= 0;
    if (!is_made && errno == EEXIST)
        file->reservation = open(file->target, O_WRONLY | O_CLOEXEC);
    if (file->reservation < 0)
        return fail_and_abandon(file, errno, error);
    file->is_reserved = true;
    struct stat locked;
    struct stat named;
    if (!lock(file->reservation) || fstat(file->reservation, &locked) != 0 ||
        stat(file->target, &named) != 0 || locked.st_ino != named.st_ino)
        return fail_as_reserved(file, error);
    file->is_target_ours = is_made;
    lock(file->descriptor);
    return FX_OK;
}

FxStatus fx_file_append(FxNewFile *file, FxBytes bytes, FxError *error) {
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t wrote =
            write(file->descriptor, (const char *)bytes.data + done, bytes.size - done);
        if (wrote < 0 && errno != EINTR)
            return fail_and_abandon(file, errno, error);
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return FX_OK;
}

FxStatus fx_file_commit(FxNewFile *file, FxError *error) {
    if (is_reserved_by_another(file))
        return fail_as_reserved(file, error);
    const int cause = file->is_in_place || file->temporary[0] ? 0 : take_temporary_name(file);
    if (cause)
        return fail_and_abandon(file, cause, error);
    const int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0 || (file->temporary[0] && rename(file->temporary, file->target) != 0))
        return fail_and_abandon(file, errno, error);
    file->temporary[0] = '\0';
    file->is_target_ours = false;
    fx_file_abandon(file);
    return FX_OK;
}

void fx_file_abandon(FxNewFile *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary[0])
        unlink(file->temporary);
    if (file->is_target_ours)
        unlink(file->target);
    if (file->is_reserved)
        close(file->reservation);
    file->descriptor = -1;
    file->temporary[0] = '\0';
    file->is_reserved = file->is_target_ours = false;
}

FxStatus fx_file_write(const char *path, FxBytes content, FxError *error) {
    FxNewFile file;
    FX_TRY(fx_file_begin(&file, path, error));
    FX_TRY(fx_file_append(&file, content, error));
    return fx_file_commit(&file, error);
}
