/* Bad arguments to the library, which stop a compile or a run. */
#ifndef FX_TESTS_STDLIB_REFUSALS_H
#define FX_TESTS_STDLIB_REFUSALS_H

#include "tests/stdlib/stage.h"

typedef struct {
    const char *call;
    const char *phrase; /* of its diagnostics */
} Refusal;

/* Each must be blamed on its own line. `declarations` are the imports and nodes that the calls use.
 */
void assert_calls_refused(const char *declarations, const Refusal *refusals, size_t count);
/* Reading the node at that time must fail, with the phrase in its message. */
void assert_run_stops(Stage *stage, const char *node, double time, const char *phrase);

#endif
