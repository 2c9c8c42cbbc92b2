#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

FxStatus fuzz_expect_refusal(FxStatus status, const char *message) {
    if (status == FX_OK || (status == FX_BAD_INPUT && message[0]))
        return status;
    fprintf(stderr, "status %d: %s\n", status, message);
    abort();
}
