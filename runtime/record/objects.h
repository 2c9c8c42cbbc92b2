/* The classes of a recording, and its objects as they are in one frame. The recorder keeps them to
 * tell what has changed, and the reader to add the changes up. */
#ifndef FX_RUNTIME_RECORD_OBJECTS_H
#define FX_RUNTIME_RECORD_OBJECTS_H

#include "api/record.h"
#include "runtime/record/byte_buffer.h"

enum {
    FX_EVENT_DESTROYED = 1,
    FX_EVENT_CREATED = 2,
    FX_OBJECTS_A_PAGE = 1024,
};

/* An object. Its values follow, each at its offset; an array or string is an FxByteBuffer. */
typedef struct FxRow {
    uint32_t changes; /* with `events`, since the objects were last settled */
    uint16_t class_number;
    uint16_t events;
} FxRow;

typedef struct {
    FxClass described;
    uint16_t offsets[FX_MAX_COMPONENTS];
    uint8_t sizes[FX_MAX_COMPONENTS]; /* 0 where it varies */
    uint32_t row_size;
    void *spare; /* a row that is not in use, which starts with a pointer to the next */
} FxLayout;

typedef struct {
    FxRow *rows[FX_OBJECTS_A_PAGE];
    bool is_touched; /* one of them may have events or changes */
} FxObjectPage;

/* All zero is empty. */
typedef struct {
    FxArena arena;
    FxLayout *layouts[FX_MAX_CLASSES];
    uint32_t class_count;
    FxObjectPage *pages[FX_MAX_OBJECTS / FX_OBJECTS_A_PAGE + 1];
    uint32_t page_count; /* none from here on exists */
} FxObjects;

void fx_objects_free(FxObjects *objects);
/* One that breaks a rule of api/record.h is FX_BAD_USAGE. */
FxStatus fx_objects_add_class(FxObjects *objects, const FxClass *added, FxError *error);

/* Null if there is none. One that was destroyed stays until the objects are settled. */
FxRow *fx_objects_find(const FxObjects *objects, uint32_t number);
/* The first after `*number`, whose number it leaves there; or null. */
FxRow *fx_objects_next(const FxObjects *objects, uint32_t *number, bool must_be_changed);

static inline bool fx_row_is_alive(const FxRow *row) {
    return row && row->events != FX_EVENT_DESTROYED;
}

/* Destroys and then creates, as `events` say, which must fit the object. Gives the row to change,
 * or null if there is none: after a destroy alone, or for lack of memory. */
FxRow *fx_objects_apply(FxObjects *objects, uint32_t number, uint32_t events,
                        uint32_t class_number);
/* Forgets what has happened, and those that were destroyed; or with `drops_all`, everyone. */
void fx_objects_end_frame(FxObjects *objects, bool drops_all);

FxBytes fx_row_value(const FxLayout *layout, const FxRow *row, uint32_t component);
/* False for lack of memory. */
bool fx_row_store(const FxLayout *layout, FxRow *row, uint32_t component, FxBytes value);
/* Whether a component can hold that many bytes. */
bool fx_layout_fits(const FxLayout *layout, uint32_t component, size_t size);

#endif
