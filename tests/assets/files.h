/* A temporary folder of the files that save.sh makes, which is the current one during the tests. */
#ifndef FX_TESTS_ASSETS_FILES_H
#define FX_TESTS_ASSETS_FILES_H

#include "tests/stdlib/stage.h"

/* Runs a program's tests among files of a kind, and gives its exit status. */
#define RUN_WITH_FILES(kind, tests) run_with_files(kind, tests, FX_COUNT_OF(tests))
int run_with_files(const char *kind, const struct CMUnitTest *tests, size_t count);

/* Lasts until the tests end. */
FxArena *files_arena(void);
/* Also names the file in the log, for the failure that may follow. */
FxBytes file_content(const char *name);

#endif
