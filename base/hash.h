/* 128-bit content hashes (XXH3), for identity and damage, not for security. */
#ifndef FX_BASE_HASH_H
#define FX_BASE_HASH_H

#include "api/basics.h"

typedef struct {
    char text[33];
} FxHashText;

FxHash fx_hash(const void *data, size_t size);
/* The hash of a sequence: what came before, then these bytes. */
FxHash fx_hash_chain(FxHash before, const void *data, size_t size);
bool fx_hash_equal(FxHash a, FxHash b);
FxHashText fx_hash_text(FxHash hash);

#endif
