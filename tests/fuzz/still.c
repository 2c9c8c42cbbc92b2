/* A PNG or EXR file, as far as our own code reads it to tell whether it is whole. */
#include "tools/media/still.h"
#include "tests/fuzz/targets.h"

FxStatus fuzz_still(FxArena *arena, FxBytes input, FxError *error) {
    (void)arena;
    return fx_still_inspect(input, &(FxStillHeader){0})
               ? FX_OK
               : FX_FAIL(error, FX_BAD_INPUT, "it is not whole");
}
