/* What the built-in functions that import files share. They give records of arrays whose columns
 * are the pack's assets. Sizes are data, so another file of another size needs no new kernel. */
#ifndef FX_COMPILER_FRONTEND_BUILTINS_ASSET_PARTS_H
#define FX_COMPILER_FRONTEND_BUILTINS_ASSET_PARTS_H

#include "compiler/assets/image/image.h"
#include "compiler/frontend/builtins/builtin.h"

typedef struct {
    FxExpander *expander;
    const char *name; /* as the scene spells it, which is the same in any folder */
    const char *path;
    FxBytes content;
    /* All else that decides the value. */
    const char *text;
    double numbers[3];
    bool reads_beside; /* it may name other files, so its path decides too */
    FxError error;
    const char *warning; /* that an importer has left, or null */
} FxImport;

typedef FxStatus FxImporter(FxImport *import, const FxValue **value);

/* Gives the same value whenever the same thing is asked. */
FxStatus fx_import_once(FxImport *import, FxImporter *importer, const FxValue **value);
/* Finds and reads the file that a string names. False after an error. */
bool fx_import_find(FxImport *import, const FxValue *file);
/* Reports the import's error at that string, even in a branch that is only being tried. */
void fx_import_refuse(const FxImport *import, const FxValue *file, FxStatus status);
/* All of those in turn, and then any warning. Poison after an error. */
const FxValue *fx_import_with(FxImport *import, const FxValue *file, FxImporter *importer);
/* The same, where the file alone decides the value. */
const FxValue *fx_import_file(FxExpander *expander, const FxValue *file, FxImporter *importer);
/* The value of a const number. */
double fx_import_number(const FxExpander *expander, const FxValue *number);

FxRef fx_import_column(const FxImport *import, const char *part, FxType type, const void *words,
                       size_t count);
/* Such a column as the element of an array. */
const FxValue *fx_import_scalars(const FxImport *import, const char *part, FxNotation notation,
                                 const void *words, size_t count);
FxRef fx_import_size(const FxImport *import, size_t size);
/* Arrays of one and of two dimensions. */
const FxValue *fx_import_row(const FxImport *import, const FxValue *element, size_t length);
const FxValue *fx_import_grid(const FxImport *import, const FxValue *element, FxRef width,
                              FxRef height);
/* A row of scalars. */
const FxValue *fx_import_array(const FxImport *import, const char *part, FxNotation notation,
                               const void *words, size_t count);
const FxValue *fx_import_float(const FxImport *import, double number);
const FxValue *fx_import_pair(const FxImport *import, double x, double y);
/* What `image_from_file` in stdlib/core/image.fx makes an Image of. */
const FxValue *fx_import_still(const FxImport *import, const FxStill *still);
const FxValue *fx_import_image(const FxImport *import, const FxTexture *image);

/* Up to four numbers that are data, so that all files of one kind share their kernels. */
const FxValue *fx_import_numbers(const FxImport *import, FxNotation notation, const double *values,
                                 uint8_t count);

#endif
