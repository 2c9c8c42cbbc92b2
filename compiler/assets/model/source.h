/* A model's file and those that it names, on their way to Assimp. OBJ and glTF are first brought
 * into the plain forms that it reads rightly, and all are checked as far as their headers allow. */
#ifndef FX_COMPILER_ASSETS_MODEL_SOURCE_H
#define FX_COMPILER_ASSETS_MODEL_SOURCE_H

#include "compiler/assets/model/model.h"

#include <stdbool.h>

typedef enum {
    FX_MODEL_OTHER,
    FX_MODEL_GLTF,
    FX_MODEL_OBJ,
    FX_MODEL_PLY
} FxModelForm;

typedef struct {
    const char *name;
    bool has_color;
} FxObjMaterial;

typedef struct {
    FxArena *arena;   /* the model's */
    FxArena *scratch; /* for all that is here */
    FxModel *model;
    FxError *error;
    const char *path;
    FxModelForm form;
    FxBytes content;
    FX_LIST(FxBytes) companions;      /* the contents of the model's */
    FX_LIST(FxBytes) buffers;         /* of a plain glTF, which names them by their numbers */
    FxBytes library;                  /* of an OBJ: all its material files as one */
    const char *library_path;         /* of the last of those, or null */
    FX_LIST(FxObjMaterial) materials; /* that they define */
} FxModelSource;

/* Finds the form, and makes `content` ready. */
FxStatus fx_model_prepare(FxModelSource *source);
FxStatus fx_obj_prepare(FxModelSource *source);
FxStatus fx_ply_prepare(FxModelSource *source);
FxStatus fx_gltf_prepare(FxModelSource *source);

FxStatus fx_model_check_triangles(const FxModelSource *source, double triangles);

/* The path of the regular file that the file at `from` means by a name, or null. The name may have
 * backslashes, percent-escapes, or the folder of another machine. */
const char *fx_model_find(FxArena *arena, const char *from, const char *name);
/* Reads a file that was found, once, and lists it among the model's companions. */
FxStatus fx_model_read(FxModelSource *source, const char *path, FxBytes *content);
void fx_model_note_missing(const FxModelSource *source, const char *what, const char *name);

#endif
