#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FxStatus fuzz_expect_refusal(FxStatus status, const char *message) {
    if (status == FX_OK || (status == FX_BAD_INPUT && message[0]))
        return status;
    fprintf(stderr, "status %d: %s\n", status, message);
    abort();
}

void fuzz_expect_same(FxBytes first, FxBytes second) {
    if (first.size == second.size && memcmp(first.data, second.data, first.size) == 0)
        return;
    fprintf(stderr, "these differ:\n%.*s\n----\n%.*s\n", (int)first.size, (const char *)first.data,
            (int)second.size, (const char *)second.data);
    abort();
}
