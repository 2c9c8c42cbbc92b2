/* The container of binary FBX 7.4: nested records, each a name and a list of typed values. */
#ifndef FX_TOOLS_FXTRACK_FBX_RECORDS_H
#define FX_TOOLS_FXTRACK_FBX_RECORDS_H

#include "base/text.h"

enum {
    FX_FBX_VERSION = 7400,
    FX_FBX_DEPTH = 8,
};

typedef struct {
    FxText bytes;
    size_t starts[FX_FBX_DEPTH]; /* of the records that are open */
    uint32_t depth;
} FxFbx;

/* Writes the header, and the records that identify the file. */
FxFbx fx_fbx_begin(FxArena *arena);
/* The result is sound only if it is under 4 GiB. */
void fx_fbx_end(FxFbx *fbx);

/* A letter for each value that follows:
 *   I int, L int64_t, D double, S string, R FxBytes
 *   N two strings: an object's name and its class
 *   i, l, f, d: an array of int32_t, int64_t, float or double, as FxBytes */
void fx_fbx_leaf(FxFbx *fbx, const char *name, const char *letters, ...);
/* Those that follow are inside it, until it is closed. */
void fx_fbx_open(FxFbx *fbx, const char *name, const char *letters, ...);
void fx_fbx_close(FxFbx *fbx);

#endif
