/* A .cube file. A refusal must lie within its text, and a table that is read must be usable. */
#include "compiler/assets/cube.h"
#include "compiler/frontend/source.h"
#include "tests/fuzz/targets.h"

#include <math.h>
#include <stdlib.h>

static void check_table(const FxCubeTable *table) {
    for (int i = 0; table->size && i < 3; i++) {
        if (!isfinite((float)((table->size - 1) / (table->high[i] - table->low[i]))))
            abort();
        for (uint32_t row = 0; row < table->rows; row++)
            if (!isfinite(table->channels[i][row]))
                abort();
    }
}

FxStatus fuzz_cube(FxArena *arena, FxBytes input, FxError *error) {
    const FxSource *source = fx_source_decode(arena, "", input, FX_FROM_USER);
    FxCube cube;
    FxCubeFault fault;
    FxError cause = {""};
    const FxStatus status = fx_cube_read(arena, source->text, &cube, &fault, &cause);
    if (fuzz_expect_refusal(status, cause.message) == FX_OK) {
        check_table(&cube.curves);
        check_table(&cube.lattice);
        return FX_OK;
    }
    if (fault.start > fault.end || fault.end > source->size)
        abort();
    const FxPlace place = fx_source_place(source, (uint32_t)fault.start);
    return FX_FAIL(error, status, "%u:%u: %s", place.line, place.column, cause.message);
}
