#include "tools/common/sequence.h"

#include "tools/common/values.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* The length of the placeholder that starts here, or 0. */
static int placeholder(const char *text, int *digits) {
    if (*text != '%') {
        *digits = (int)strspn(text, "#");
        return *digits;
    }
    const char *cursor = text + 1;
    uint32_t width = 1;
    if (*cursor != 'd' && (!fx_scan_whole(&cursor, &width) || width > NAME_MAX))
        return 0;
    *digits = (int)width;
    return *cursor == 'd' ? (int)(cursor + 1 - text) : 0;
}

FxSequence fx_sequence(const char *path) {
    FxSequence sequence = {.path = path};
    const char *slash = strrchr(path, '/');
    for (int at = slash ? (int)(slash - path) : 0; path[at];) {
        int digits = 0;
        const int length = placeholder(path + at, &digits);
        if (length)
            sequence = (FxSequence){path, true, at, at + length, digits};
        at += length ? length : 1;
    }
    return sequence;
}

FxStatus fx_sequence_name(const FxSequence *sequence, uint32_t frame, char name[PATH_MAX],
                          FxError *error) {
    const char *path = sequence->path;
    const int length = sequence->is_numbered
                           ? snprintf(name, PATH_MAX, "%.*s%0*u%s", sequence->start, path,
                                      sequence->digits, frame, path + sequence->end)
                           : snprintf(name, PATH_MAX, "%s", path);
    if (length >= PATH_MAX)
        return FX_FAIL(error, FX_MACHINE, "cannot write %.60s...: the name is too long", path);
    return FX_OK;
}

FxSequence fx_sequence_beside(FxArena *arena, const FxSequence *sequence, bool keeps_extension,
                              bool is_numbered, const char *ending) {
    static const char number[] = ".####";
    const char *path = sequence->path;
    const int kept = (int)(keeps_extension ? strlen(path) : (size_t)(strrchr(path, '.') - path));
    const bool adds_number = is_numbered && !sequence->is_numbered;
    FxSequence beside = *sequence;
    if (adds_number)
        beside = (FxSequence){NULL, true, kept + 1, kept + (int)strlen(number), 4};
    beside.path = fx_format(arena, "%.*s%s%s", kept, path, adds_number ? number : "", ending);
    return beside;
}

static bool is_temporary_of(const char *entry, const FxSequence *sequence, size_t folder,
                            const FxWords *frames) {
    const char *cursor = entry + strcspn(entry, "0123456789");
    uint32_t process;
    uint32_t attempt;
    if (entry[0] != '.' || !fx_scan_whole(&cursor, &process) || *cursor++ != '-' ||
        !fx_scan_whole(&cursor, &attempt))
        return false;
    for (uint32_t i = 0; i < frames->count; i++) {
        char name[PATH_MAX];
        char temporary[NAME_MAX + 1];
        FxError ignored;
        fx_sequence_name(sequence, frames->items[i], name, &ignored);
        snprintf(temporary, sizeof temporary, FX_TEMPORARY_NAME, (int)process, attempt,
                 name + folder);
        if (strcmp(entry, temporary) == 0)
            return true;
    }
    return false;
}

/* Only those of the frames that this run writes: some file systems do not share locks between
 * machines, and other chunks are at work in the same folder. */
void fx_sequence_sweep(const FxSequence *sequence, const FxWords *frames) {
    const char *slash = strrchr(sequence->path, '/');
    const int length = slash ? (int)(slash - sequence->path) + 1 : 0;
    char path[PATH_MAX];
    DIR *folder = snprintf(path, sizeof path, "%.*s.", length, sequence->path) < PATH_MAX
                      ? opendir(path)
                      : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!is_temporary_of(entry->d_name, sequence, (size_t)length, frames))
            continue;
        const int file = openat(dirfd(folder), entry->d_name, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
        if (file < 0)
            continue;
        const bool is_in_use = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        close(file);
        if (!is_in_use)
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
}
