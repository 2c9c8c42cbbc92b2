/* What the tests of models share. A failure in here fails the running test. */
#ifndef FX_TESTS_ASSETS_MODEL_FILES_H
#define FX_TESTS_ASSETS_MODEL_FILES_H

#include "compiler/assets/model/mesh.h"
#include "tests/assets/files.h"

FxMesh model_in(const char *name);
void save_model_file(const char *name, FxBytes content);
void run_model_tool(const char *command);

static inline Vec vec_of(const float parts[3]) {
    return (Vec){parts[0], parts[1], parts[2]};
}

#endif
