/* The cache: native builds of kernels, verdicts on SPIR-V, drivers' pipelines, the spectra of
 * tracks and transcoded videos, one file each, under $XDG_CACHE_HOME/fxc.
 *
 * Entries are checksummed and replaced whole, so any number of processes may share the folder and
 * anyone may delete it. Nothing here fails: a cache that cannot be used only costs time. */
#ifndef FX_BASE_CACHE_H
#define FX_BASE_CACHE_H

#include "base/hash.h"
#include "base/text.h"

enum {
    FX_CACHE_LIMIT = 64 << 20 /* bytes */
};

typedef struct {
    FxArena *arena;
    char *folder; /* null if there is none */
} FxCache;

FxCache fx_cache_open(FxArena *arena);
/* A folder of it, which is trimmed apart. */
FxCache fx_cache_within(FxCache cache, const char *name);

/* Empty unless there is a sound entry made by that compiler. A null `compiler` accepts any. */
FxBytes fx_cache_get(const FxCache *cache, FxHash key, const FxHash *compiler);
void fx_cache_put(const FxCache *cache, FxHash key, FxHash compiler, FxBytes object);

/* Puts a read-only file there for a person to read, and gives its path or null. */
const char *fx_cache_show(const FxCache *cache, const char *name, FxBytes content);

/* Over the limit, removes the entries that have gone unused longest. */
void fx_cache_trim(const FxCache *cache, uint64_t limit);

#endif
