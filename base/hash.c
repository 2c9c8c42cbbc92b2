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

bool fx_hash_equal(FxHash a, FxHash b) {
    return a.high == b.high && a.low == b.low;
}

FxHashText fx_hash_text(FxHash hash) {
    FxHashText result;
    snprintf(result.text, sizeof result.text, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return result;
}
