/* An empty current folder for each test, which is removed afterwards. */
#ifndef FX_TESTS_PREVIEW_FOLDER_H
#define FX_TESTS_PREVIEW_FOLDER_H

#include "tests/stdlib/stage.h"

#define TEST_IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
int enter_folder(void **state);
int leave_folder(void **state);

/* In place, with the folders that lead to it. */
void put_file(const char *path, const char *text);

#endif
