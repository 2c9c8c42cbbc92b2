/* Large files, read where they lie.
 *
 * Another program may overwrite or cut such a file at any time. Its bytes then change, or turn to
 * zeros in place of a SIGBUS, so they are never trusted twice, and fx_mapping_check follows any
 * reading whose result is kept. The functions that take bytes take any, mapped or not, on any
 * thread. */
#ifndef FX_BASE_MAPPING_H
#define FX_BASE_MAPPING_H

#include "base/hash.h"
#include "base/text.h"

enum {
    FX_LEAST_MAPPED_SIZE = 16 << 20
};

/* As fx_file_read, but a large file is mapped, read-only, until the arena is freed. */
FxStatus fx_file_map(FxArena *arena, const char *path, FxBytes *content, FxError *error);
/* Maps the whole of an open file, whatever its size. The arena closes the descriptor, unless this
 * gives false. `name` is for messages. */
bool fx_descriptor_map(FxArena *arena, int descriptor, const char *name, FxBytes *content);

bool fx_is_mapped(const void *address);
/* FX_BAD_INPUT if the address lies in a file that has changed since it was mapped. */
FxStatus fx_mapping_check(const void *address, FxError *error);
/* Says that some bytes have been read, so that they need not stay resident. It is cheap enough for
 * each packet of a stream, and they can still be read again. */
void fx_mapping_release(FxBytes bytes);

/* Gives the next block of `rest`, and moves past it. Release each after use. */
FxBytes fx_mapping_next(FxBytes *rest);
/* What fx_hash gives, in little memory. */
FxHash fx_mapping_hash(FxBytes bytes);

#endif
