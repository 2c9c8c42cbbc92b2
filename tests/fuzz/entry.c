/* What libFuzzer calls. scripts/fuzz builds it once for each target. */
#include "tests/fuzz/targets.h"

#ifndef FUZZ_TARGET
#define FUZZ_TARGET fuzz_scene
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FxArena arena = {0};
    FUZZ_TARGET(&arena, (FxBytes){data, size}, &(FxError){""});
    fx_arena_free(&arena);
    return 0;
}
