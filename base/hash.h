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

/* Gives what fx_hash would of all that is added to it, end to end. */
typedef struct FxHasher FxHasher;
FxHasher *fx_hasher_new(void); /* null if memory has run out */
void fx_hasher_add(FxHasher *hasher, const void *data, size_t size);
/* It is empty again afterward. */
FxHash fx_hasher_take(FxHasher *hasher);
void fx_hasher_free(FxHasher *hasher);

bool fx_hash_equal(FxHash a, FxHash b);
FxHashText fx_hash_text(FxHash hash);

#endif
