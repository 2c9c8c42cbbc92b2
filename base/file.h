/* Reading whole files, and writing them whole or not at all. */
#ifndef FX_BASE_FILE_H
#define FX_BASE_FILE_H

#include "base/text.h"

#include <limits.h>
#include <stdbool.h>

/* A file that build-aux/embed.sh put in the program. A zero byte follows its content. */
typedef struct {
    const char *name;
    FxBytes content;
} FxEmbedded;

/* A zero byte follows the content. A file that cannot be opened is FX_BAD_INPUT. */
FxStatus fx_file_read(FxArena *arena, const char *path, FxBytes *content, FxError *error);

/* A file being written beside its target, which it replaces on commit. A target that is not a
 * regular file (a pipe, /dev/null) is written in place, and a symbolic link is followed.
 *
 * Until then it has no name, so not even SIGKILL leaves it behind. On a file system without such
 * files, as NFS is, it has a hidden name, and is locked for as long as its writer lives. */
typedef struct {
    int descriptor;
    const char *name; /* as the user gave it */
    bool is_in_place;
    char target[PATH_MAX];
    char temporary[PATH_MAX + 32]; /* empty while it has no name */
} FxNewFile;

/* Every failure here is FX_MACHINE. A failed write or commit abandons the file. */
FxStatus fx_file_begin(FxNewFile *file, const char *path, FxError *error);
FxStatus fx_file_append(FxNewFile *file, FxBytes bytes, FxError *error);
FxStatus fx_file_commit(FxNewFile *file, FxError *error);
void fx_file_abandon(FxNewFile *file);
FxStatus fx_file_write(const char *path, FxBytes content, FxError *error);

/* A temporary's name: a process, an attempt, and as much of the target's own name as fits. */
#define FX_TEMPORARY_NAME ".fx-%d-%u-%.200s.part"

#endif
