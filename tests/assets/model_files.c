#include "tests/assets/model_files.h"

#include "base/file.h"
#include "compiler/assets/model/model.h"

#include <stdlib.h>

FxMesh model_in(const char *name) {
    FxModel model;
    FxError error;
    if (fx_model_import(files_arena(), name, file_content(name), &model, &error) != FX_OK)
        fail_msg("%s", error.message);
    return model.mesh;
}

void save_model_file(const char *name, FxBytes content) {
    FxError error;
    if (fx_file_write(name, content, &error) != FX_OK)
        fail_msg("%s", error.message);
}

void run_model_tool(const char *command) {
    print_message("%s\n", command);
    assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c): the tests' own commands */
}
