/* The content of chunks: classes, and changes to objects.
 *
 * Neighbouring objects of one class make a run, which stores each component's values together. One
 * of fixed size is the exclusive-or with what it was, in planes of like bytes: the high bytes of
 * a moving float then compress to almost nothing. A whole frame is the creation of every object. */
#ifndef FX_RUNTIME_RECORD_CHANGES_H
#define FX_RUNTIME_RECORD_CHANGES_H

#include "runtime/record/objects.h"

void fx_class_encode(const FxClass *described, FxByteBuffer *content);
/* Both give a fault as FX_BAD_INPUT, with a message that follows the name of the chunk. */
FxStatus fx_class_decode(FxObjects *objects, FxBytes content, uint32_t frame, FxError *error);
FxStatus fx_changes_decode(FxObjects *objects, FxBytes content, FxByteBuffer *scratch,
                           FxError *error);

/* All zero is empty. */
typedef struct {
    FxByteBuffer content;
    size_t size; /* of the values added since it was taken, or a little more */
    uint32_t last_number;
    /* The run that is not yet in `content`. */
    const FxLayout *layout;
    uint32_t class_number, count;
    FxByteBuffer heads, values[FX_MAX_COMPONENTS];
} FxChanges;

/* Adds an object with a higher number than those before. `values` has one for each bit of
 * `changes`, in its place; `before` is the object as it was, or null if it is new. */
void fx_changes_add(FxChanges *out, const FxObjects *objects, uint32_t number, FxRow change,
                    const FxBytes *values, const FxRow *before);
/* Gives a chunk's content, which lasts until the next add, and starts again. */
FxStatus fx_changes_take(FxChanges *out, FxBytes *content, FxError *error);
void fx_changes_free(FxChanges *out);

#endif
