/* One frame's commands, as they wait to be written. Each has a 64-bit key: 24 bits of object, 8 of
 * slot, and 32 for the place of its data. Sorted, an object's commands lie together: its creation,
 * its sets by component and then in the order given, and its destruction. */
#ifndef FX_RUNTIME_RECORD_COMMANDS_H
#define FX_RUNTIME_RECORD_COMMANDS_H

#include "runtime/record/objects.h"

enum {
    FX_SLOT_CREATE = 0, /* its data is the number of the class */
    FX_SLOT_SET = 1,    /* plus the component */
    FX_SLOT_DESTROY = 255,
};

/* All zero is empty. */
typedef struct {
    FxByteBuffer keys, data;
} FxCommands;

/* A command that fails leaves the others as they were. */
FxStatus fx_commands_add(FxCommands *commands, uint32_t object, uint32_t slot, FxBytes data,
                         FxError *error);
/* False for lack of memory. */
bool fx_commands_sort(FxCommands *commands, FxByteBuffer *scratch);
void fx_commands_clear(FxCommands *commands);
void fx_commands_free(FxCommands *commands);

/* All that a frame asks of one object. */
typedef struct {
    uint32_t number;
    uint32_t creations, destructions;
    uint32_t class_number; /* if it is created */
    uint32_t sets;         /* a bit for each of `values` */
    FxBytes values[FX_MAX_COMPONENTS];
} FxOrder;

/* Gathers the sorted commands from `*next`, which starts at 0. False after the last. */
bool fx_commands_next(const FxCommands *commands, size_t *next, FxOrder *order);
/* Whether sorted commands fit the objects. If not, FX_BAD_USAGE. */
FxStatus fx_commands_check(const FxCommands *commands, const FxObjects *objects, FxError *error);

#endif
