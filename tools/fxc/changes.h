/* Two versions of a scene, compared: by node, by hash class and by simulation. */
#ifndef FX_TOOLS_FXC_CHANGES_H
#define FX_TOOLS_FXC_CHANGES_H

#include "compiler/compile.h"
#include "format/compare.h"
#include "tools/fxc/edits.h"

typedef struct {
    FxFrontendOptions options;
    FxFrontendResult result;
    FxLoader loader;
    FxProgram program;
    FxStatus status; /* of the front end */
    bool is_scene;   /* it compiles, and has a `main` */
} FxVersion;

/* Of a declaration or an import. */
typedef struct {
    const char *name;
    const FxSyntax *versions[2]; /* null where it is absent */
    FxValueEdits edits;
    bool has_classes; /* it is a declaration that changed, and both versions are scenes */
    uint32_t classes; /* a bit for each FxHashClass that changing it alone touches */
} FxNodeChange;

typedef struct {
    FX_LIST(FxNodeChange) nodes;
    bool has_classes; /* both are scenes; otherwise only their nodes are compared */
    uint32_t classes;
    FX_LIST(FxSystemChange) systems;
} FxSceneChanges;

/* Compiles as far as its options allow. Errors in the scene are left in it, and are no failure. */
FxStatus fx_version_compile(FxArena *arena, FxVersion *version, FxError *error);
FxStatus fx_changes_between(FxArena *arena, FxVersion versions[2], FxSceneChanges *changes,
                            FxError *error);

#endif
