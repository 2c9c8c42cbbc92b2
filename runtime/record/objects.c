#include "runtime/record/objects.h"

#include <string.h>

uint32_t fx_part_size(FxPartType type) {
    static const uint8_t sizes[FX_PART_TYPE_COUNT] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1};
    return (uint32_t)type < FX_PART_TYPE_COUNT ? sizes[type] : 0;
}

void fx_objects_free(FxObjects *objects) {
    fx_objects_end_frame(objects, true);
    fx_arena_free(&objects->arena);
}

static bool is_name(const char *name) {
    return name && name[0] && strlen(name) <= FX_MAX_NAME_SIZE;
}

/* What is wrong with a class's component, or null. */
static const char *fault_of(const FxComponent *components, uint32_t index) {
    const FxComponent *component = &components[index];
    if (!is_name(component->name))
        return "needs a name of 1 to 255 bytes";
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(components[i].name, component->name) == 0)
            return "has the name of an earlier one";
    if (!fx_part_size(component->type))
        return "has an unknown type";
    if (component->type == FX_PART_STRING && (component->width != 1 || component->is_array))
        return "is a string, so it cannot be a vector or an array";
    return component->width < 1 || component->width > 4 ? "needs a width of 1 to 4" : NULL;
}

static FxStatus check_class(const FxObjects *objects, const FxClass *added, FxError *error) {
    if (objects->class_count == FX_MAX_CLASSES)
        return FX_FAIL(error, FX_BAD_USAGE, "a recording holds at most %d classes", FX_MAX_CLASSES);
    if (!is_name(added->name))
        return FX_FAIL(error, FX_BAD_USAGE, "a class needs a name of 1 to 255 bytes");
    for (uint32_t i = 0; i < objects->class_count; i++)
        if (strcmp(objects->layouts[i]->described.name, added->name) == 0)
            return FX_FAIL(error, FX_BAD_USAGE, "there is already a class '%s'", added->name);
    if (added->component_count > FX_MAX_COMPONENTS)
        return FX_FAIL(error, FX_BAD_USAGE, "class '%s' has %u components, but the most is %d",
                       added->name, added->component_count, FX_MAX_COMPONENTS);
    for (uint32_t i = 0; i < added->component_count; i++)
        if (fault_of(added->components, i))
            return FX_FAIL(error, FX_BAD_USAGE, "component %u of class '%s' %s", i, added->name,
                           fault_of(added->components, i));
    return FX_OK;
}

static bool keep_name(FxArena *arena, const char **name) {
    const size_t size = strlen(*name) + 1;
    char *copy = fx_arena_try(arena, size, 1);
    *name = copy ? memcpy(copy, *name, size) : NULL;
    return copy;
}

FxStatus fx_objects_add_class(FxObjects *objects, const FxClass *added, FxError *error) {
    FX_TRY(check_class(objects, added, error));
    FxLayout *layout = fx_arena_try(&objects->arena, 1, sizeof *layout);
    FxComponent *components =
        fx_arena_try(&objects->arena, added->component_count, sizeof *components);
    if (!layout || !components)
        return FX_NO_MEMORY(error);
    *layout = (FxLayout){.described = *added, .row_size = sizeof(FxRow)};
    layout->described.components = components;
    bool is_kept = keep_name(&objects->arena, &layout->described.name);
    for (uint32_t i = 0; i < added->component_count; i++) {
        components[i] = added->components[i];
        is_kept &= keep_name(&objects->arena, &components[i].name);
        const bool varies = components[i].is_array || components[i].type == FX_PART_STRING;
        const uint32_t part = fx_part_size(components[i].type);
        layout->sizes[i] = (uint8_t)(varies ? 0 : part * components[i].width);
        layout->row_size +=
            -layout->row_size & ((varies ? (uint32_t) _Alignof(FxByteBuffer) : part) - 1);
        layout->offsets[i] = (uint16_t)layout->row_size;
        layout->row_size += varies ? (uint32_t)sizeof(FxByteBuffer) : layout->sizes[i];
    }
    if (!is_kept)
        return FX_NO_MEMORY(error);
    objects->layouts[objects->class_count++] = layout;
    return FX_OK;
}

FxRow *fx_objects_find(const FxObjects *objects, uint32_t number) {
    const FxObjectPage *page =
        number <= FX_MAX_OBJECTS ? objects->pages[number / FX_OBJECTS_A_PAGE] : NULL;
    return page ? page->rows[number % FX_OBJECTS_A_PAGE] : NULL;
}

FxRow *fx_objects_next(const FxObjects *objects, uint32_t *number, bool must_be_changed) {
    for (uint64_t at = (uint64_t)*number + 1; at / FX_OBJECTS_A_PAGE < objects->page_count; at++) {
        const FxObjectPage *page = objects->pages[at / FX_OBJECTS_A_PAGE];
        if (!page || (must_be_changed && !page->is_touched)) {
            at |= FX_OBJECTS_A_PAGE - 1;
            continue;
        }
        FxRow *row = page->rows[at % FX_OBJECTS_A_PAGE];
        if (row && (!must_be_changed || row->events || row->changes)) {
            *number = (uint32_t)at;
            return row;
        }
    }
    return NULL;
}

static FxByteBuffer *buffer_of(const FxLayout *layout, const FxRow *row, uint32_t component) {
    return (FxByteBuffer *)((char *)row + layout->offsets[component]);
}

static void release(FxObjects *objects, FxRow **place) {
    FxLayout *layout = objects->layouts[(*place)->class_number];
    for (uint32_t i = 0; i < layout->described.component_count; i++)
        if (!layout->sizes[i])
            fx_byte_buffer_free(buffer_of(layout, *place, i));
    memcpy(*place, &layout->spare, sizeof layout->spare);
    layout->spare = *place;
    *place = NULL;
}

static FxRow *new_row(FxObjects *objects, FxLayout *layout) {
    void *row = layout->spare;
    if (!row)
        return fx_arena_try(&objects->arena, 1, layout->row_size);
    memcpy(&layout->spare, row, sizeof layout->spare);
    return memset(row, 0, layout->row_size);
}

FxRow *fx_objects_apply(FxObjects *objects, uint32_t number, uint32_t events,
                        uint32_t class_number) {
    const uint32_t index = number / FX_OBJECTS_A_PAGE;
    if (!objects->pages[index])
        objects->pages[index] = fx_arena_try(&objects->arena, 1, sizeof(FxObjectPage));
    if (!objects->pages[index])
        return NULL;
    objects->page_count = index < objects->page_count ? objects->page_count : index + 1;
    objects->pages[index]->is_touched = true;
    FxRow **place = &objects->pages[index]->rows[number % FX_OBJECTS_A_PAGE];
    if (!events)
        return *place;
    /* Events add up until they are settled, so an object that came and went is never seen. */
    const bool was_seen = *place && (*place)->events != FX_EVENT_CREATED;
    if (was_seen && events == FX_EVENT_DESTROYED) {
        **place = (FxRow){0, (*place)->class_number, FX_EVENT_DESTROYED};
        return NULL;
    }
    if (*place)
        release(objects, place);
    if (events & FX_EVENT_CREATED)
        *place = new_row(objects, objects->layouts[class_number]);
    if (*place)
        **place = (FxRow){0, (uint16_t)class_number,
                          FX_EVENT_CREATED | (was_seen ? FX_EVENT_DESTROYED : 0)};
    return *place;
}

void fx_objects_end_frame(FxObjects *objects, bool drops_all) {
    for (uint32_t i = 0; i < objects->page_count; i++) {
        FxObjectPage *page = objects->pages[i];
        if (!page || !(page->is_touched || drops_all))
            continue;
        page->is_touched = false;
        for (FxRow **place = page->rows; place < page->rows + FX_OBJECTS_A_PAGE; place++)
            if (fx_row_is_alive(*place) && !drops_all)
                **place = (FxRow){.class_number = (*place)->class_number};
            else if (*place)
                release(objects, place);
    }
}

FxBytes fx_row_value(const FxLayout *layout, const FxRow *row, uint32_t component) {
    static const uint64_t empty;
    if (layout->sizes[component])
        return (FxBytes){(const char *)row + layout->offsets[component], layout->sizes[component]};
    const FxByteBuffer *buffer = buffer_of(layout, row, component);
    return buffer->size ? (FxBytes){buffer->data, buffer->size - 1} : (FxBytes){&empty, 0};
}

bool fx_row_store(const FxLayout *layout, FxRow *row, uint32_t component, FxBytes value) {
    if (layout->sizes[component])
        return memcpy((char *)row + layout->offsets[component], value.data, value.size);
    FxByteBuffer *buffer = buffer_of(layout, row, component);
    buffer->size = 0;
    fx_byte_buffer_append(buffer, value.data, value.size);
    fx_byte_buffer_append(buffer, "", 1);
    return !buffer->has_failed;
}

bool fx_layout_fits(const FxLayout *layout, uint32_t component, size_t size) {
    const FxComponent *described = &layout->described.components[component];
    if (layout->sizes[component])
        return size == layout->sizes[component];
    const uint32_t item = fx_part_size(described->type) * described->width;
    return item && size <= FX_MAX_VALUE_SIZE && size % item == 0;
}
