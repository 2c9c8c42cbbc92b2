/* Shared libraries that are loaded only by the runs that need them. Linking FFmpeg would add some
 * 50 ms to every start and SDL 7 ms, and a machine without them could not even print a digest. */
#ifndef FX_BASE_LIBRARY_H
#define FX_BASE_LIBRARY_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *name;
    size_t offset; /* of its pointer in the caller's table */
} FxLibrarySymbol;

/* A table's member for a function, typed by the library's own header. */
#define FX_SYMBOL_POINTER(name) __typeof__(name) *name;

/* Fills a table of function pointers, each from the first of `files` that has it. The libraries
 * stay loaded. `purpose` is for the message. */
FxStatus fx_library_load(const char *purpose, const char *const *files, size_t file_count,
                         const FxLibrarySymbol *symbols, size_t symbol_count, void *table,
                         FxError *error);

#endif
