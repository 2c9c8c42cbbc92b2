/* A kernel's shared object, loaded from memory. libfx asks the system's loader. The confined child,
 * which may open no file, links a loader of its own in place of object.c. */
#ifndef FX_RUNTIME_CPU_OBJECT_H
#define FX_RUNTIME_CPU_OBJECT_H

#include "base/error.h"
#include "base/text.h"

/* All zero holds nothing. It must not move while it holds something. */
typedef struct {
    void *handle;
    size_t size;
} FxObject;

/* Runs its constructors, and finds the function `name`, or null. The message of a failure is only
 * its cause. The object is to be freed even then. */
FxStatus fx_object_load(FxObject *object, FxBytes bytes, const char *name, const void **function,
                        FxError *error);
void fx_object_free(FxObject *object);

#endif
