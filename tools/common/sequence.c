#include "tools/common/sequence.h"

#include "tools/common/values.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static bool is_of_word(char byte) {
    return isalnum((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

/* The length of the placeholder that starts at `at`, or 0. */
static int placeholder(const char *path, int at, int *digits) {
    const char *text = path + at;
    if (*text != '%') {
        *digits = (int)strspn(text, "#");
        const bool is_sharp = at && isupper((unsigned char)text[-1]);
        return *digits == 1 && (is_sharp || is_of_word(text[1])) ? 0 : *digits;
    }
    const char *cursor = text + 1;
    const bool is_padded = *cursor == '0';
    uint32_t width = 1;
    if (*cursor != 'd' && (!fx_scan_whole(&cursor, &width) || width > (is_padded ? NAME_MAX : 9)))
        return 0;
    *digits = (int)width;
    return *cursor == 'd' && (is_padded || !is_of_word(cursor[1])) ? (int)(cursor + 1 - text) : 0;
}

FxSequence fx_sequence(const char *path) {
    FxSequence sequence = {.path = path};
    const char *slash = strrchr(path, '/');
    for (int at = slash ? (int)(slash - path) : 0; path[at];) {
        int digits = 0;
        const int length = placeholder(path, at, &digits);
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

/* Gives the length of the folder's part of the path, too. */
static DIR *open_folder(const FxSequence *sequence, int *length) {
    const char *slash = strrchr(sequence->path, '/');
    char path[PATH_MAX];
    *length = slash ? (int)(slash - sequence->path) + 1 : 0;
    return snprintf(path, sizeof path, "%.*s.", *length, sequence->path) < PATH_MAX ? opendir(path)
                                                                                    : NULL;
}

FxWords fx_sequence_existing(FxArena *arena, const FxSequence *sequence) {
    FxWords frames = {0};
    int length;
    DIR *folder = open_folder(sequence, &length);
    if (!folder)
        return frames;
    const size_t before = (size_t)(sequence->start - length);
    const size_t around = before + strlen(sequence->path + sequence->end);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const size_t size = strlen(entry->d_name);
        if (size <= around)
            continue;
        char name[PATH_MAX];
        const char *digits = name;
        uint32_t frame;
        snprintf(name, sizeof name, "%.*s", (int)(size - around), entry->d_name + before);
        if (fx_scan_whole(&digits, &frame) &&
            fx_sequence_name(sequence, frame, name, &(FxError){0}) == FX_OK &&
            strcmp(name + length, entry->d_name) == 0)
            FX_PUSH(arena, frames, frame);
    }
    closedir(folder);
    return frames;
}

/* Only those of the frames that this run writes: some file systems do not share locks between
 * machines, and other chunks are at work in the same folder. */
void fx_sequence_sweep(const FxSequence *sequence, const FxWords *frames) {
    int length;
    DIR *folder = open_folder(sequence, &length);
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
