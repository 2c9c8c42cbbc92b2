/* Recognising a scene's source files by what a pack records of each: a name and a fingerprint.
 *
 * A pack records no folder, since its bytes are the same wherever it is made. By now the pack may
 * have been moved, and the file edited or renamed. docs/export.md gives the rules. */
#ifndef FX_BASE_SOURCE_FILE_H
#define FX_BASE_SOURCE_FILE_H

#include "base/text.h"

#include <sys/types.h>

typedef struct {
    dev_t device;
    ino_t inode;
} FxFileIdentity;

/* False unless the path leads to a regular file. */
bool fx_file_identify(const char *path, FxFileIdentity *identity);
bool fx_is_same_file(FxFileIdentity a, FxFileIdentity b);
bool fx_is_scene_name(const char *path);

/* CR is left out, so that a text file has one fingerprint whatever its line ends. One of 256 MiB
 * or more is known by its size and by evenly spaced samples. Zero if the file cannot be read. */
FxHash fx_file_fingerprint(const char *path);

/* A file that has the name, counted from some folder. */
typedef struct {
    const char *folder, *path; /* the path is null if there is none */
    FxFileIdentity identity;
} FxFilePlace;

typedef struct {
    const char *holder;
    FxSourceFile source;
    FxFilePlace places[2];         /* from the holder's folder, and from the current one */
    bool is_examined, is_in_place; /* whether one of those is unchanged, once that has mattered */
} FxSoughtFile;

FxSoughtFile fx_source_seek(FxArena *arena, const char *holder, FxSourceFile source);

/* Start with the first three. The rest is read when it is first needed. */
typedef struct {
    const char *path, *target;
    FxFileIdentity identity;
    bool is_read, is_our_output;
    FxHash fingerprint;
} FxExistingFile;

bool fx_source_is(FxSoughtFile *sought, FxExistingFile *file);

#endif
