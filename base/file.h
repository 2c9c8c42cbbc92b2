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

/* Gives `visit` the first `size` bytes of an open file, a block at a time. False if it cannot. */
bool fx_file_scan(int descriptor, uint64_t size, void (*visit)(void *context, FxBytes block),
                  void *context);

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
    bool is_reserved;
    int reservation;     /* the target, locked, if it is reserved */
    bool is_target_ours; /* it was made only to be locked */
} FxNewFile;

/* What writing `path` would replace or make: the same text for every way to spell it. */
void fx_file_target(const char *path, char target[PATH_MAX]);

/* Every failure here is FX_MACHINE, and abandons the file. */
FxStatus fx_file_begin(FxNewFile *file, const char *path, FxError *error);
/* For a file that is written on after its commit, through a copy of its descriptor. From now until
 * that copy is closed, any other writer of the target is refused. */
FxStatus fx_file_reserve(FxNewFile *file, FxError *error);
FxStatus fx_file_append(FxNewFile *file, FxBytes bytes, FxError *error);
FxStatus fx_file_commit(FxNewFile *file, FxError *error);
void fx_file_abandon(FxNewFile *file);
FxStatus fx_file_write(const char *path, FxBytes content, FxError *error);

/* A temporary's name: a process, an attempt, and as much of the target's own name as fits. */
#define FX_TEMPORARY_NAME ".fx-%d-%u-%.200s.part"

#endif
