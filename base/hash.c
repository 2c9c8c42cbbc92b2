#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

FxHash fx_hash(const void *data, size_t size) {
    const XXH128_hash_t hash = XXH3_128bits(data, size);
    return (FxHash){hash.high64, hash.low64};
}

FxHash fx_hash_chain(FxHash before, const void *data, size_t size) {
    const FxHash pair[2] = {before, fx_hash(data, size)};
    return fx_hash(pair, sizeof pair);
}

FxHasher *fx_hasher_new(void) {
    XXH3_state_t *state = XXH3_createState();
    if (state)
        XXH3_128bits_reset(state);
    return (FxHasher *)state;
}

void fx_hasher_add(FxHasher *hasher, const void *data, size_t size) {
    XXH3_128bits_update((XXH3_state_t *)hasher, data, size);
}

FxHash fx_hasher_take(FxHasher *hasher) {
    const XXH128_hash_t hash = XXH3_128bits_digest((XXH3_state_t *)hasher);
    XXH3_128bits_reset((XXH3_state_t *)hasher);
    return (FxHash){hash.high64, hash.low64};
}

void fx_hasher_free(FxHasher *hasher) {
    XXH3_freeState((XXH3_state_t *)hasher);
}

bool fx_hash_equal(FxHash a, FxHash b) {
    return a.high == b.high && a.low == b.low;
}

FxHashText fx_hash_text(FxHash hash) {
    FxHashText result;
    snprintf(result.text, sizeof result.text, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return result;
}
