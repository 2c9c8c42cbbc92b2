/* Lists of flat items, and the bitmaps that they show. */
#include "runtime/flat/list.h"

#include "base/color.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Places in the table of draw items, and in a bitmap, must fit an int. */
    MAX_DRAW_ITEMS = 1 << 22,
    LONGEST_BITMAP_SIDE = 1 << 14,
};

FxColor fx_color(uint32_t srgb) {
    return (FxColor){(float)fx_srgb_decode((uint8_t)(srgb >> 24)),
                     (float)fx_srgb_decode((uint8_t)(srgb >> 16)),
                     (float)fx_srgb_decode((uint8_t)(srgb >> 8)), (float)(srgb & 255) / 255};
}

FxStatus fx_bitmap_new(const uint32_t *pixels, uint32_t width, uint32_t height, FxBitmap **bitmap,
                       FxError *error) {
    *bitmap = NULL;
    if (!width || !height || width > LONGEST_BITMAP_SIDE || height > LONGEST_BITMAP_SIDE)
        return FX_FAIL(error, FX_BAD_USAGE, "a bitmap is 1 to %d pixels a side, not %u x %u",
                       LONGEST_BITMAP_SIDE, width, height);
    const size_t size = (size_t)width * height * sizeof *pixels;
    FxBitmap *made = malloc(sizeof *made + size);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory for a bitmap of %u x %u", width, height);
    *made = (FxBitmap){width, height, fx_hash(pixels, size)};
    memcpy(made->pixels, pixels, size);
    *bitmap = made;
    return FX_OK;
}

void fx_bitmap_free(FxBitmap *bitmap) {
    free(bitmap);
}

static bool make_room(FxFlatList *list, uint32_t capacity) {
    if (capacity > MAX_DRAW_ITEMS)
        return false;
    FxListedDrawItem *draw_items = realloc(list->draw_items, capacity * sizeof *draw_items);
    if (!draw_items)
        return false;
    list->draw_items = draw_items;
    const FxBitmap **bitmaps = realloc(list->bitmaps, capacity * sizeof(const FxBitmap *));
    if (!bitmaps)
        return false;
    list->bitmaps = bitmaps;
    list->capacity = capacity;
    return true;
}

static FxStatus no_room(FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "out of memory for a flat list, which holds at most %d marks",
                   MAX_DRAW_ITEMS);
}

FxStatus fx_flat_list_new(uint32_t marks, FxFlatList **list, FxError *error) {
    *list = calloc(1, sizeof **list);
    if (*list && make_room(*list, marks ? marks : 1))
        return FX_OK;
    fx_flat_list_free(*list);
    *list = NULL;
    return no_room(error);
}

void fx_flat_list_free(FxFlatList *list) {
    if (!list)
        return;
    free(list->draw_items);
    free(list->bitmaps);
    free(list);
}

void fx_flat_list_clear(FxFlatList *list) {
    list->count = list->bitmap_count = 0;
}

FxListedDrawItem *fx_flat_list_append(FxFlatList *list, const FxFlatItem *item, int kind) {
    const uint32_t doubled =
        list->capacity < MAX_DRAW_ITEMS / 2 ? 2 * list->capacity : MAX_DRAW_ITEMS;
    if (list->count == list->capacity &&
        (list->count == MAX_DRAW_ITEMS || !make_room(list, doubled)))
        return NULL;
    const float alpha = fminf(item->color.alpha, 1);
    FxListedDrawItem *listed = &list->draw_items[list->count++];
    *listed = (FxListedDrawItem){.draw_item = {.across = {1, 0},
                                               .down = {0, 1},
                                               .color = {fmaxf(item->color.red, 0) * alpha,
                                                         fmaxf(item->color.green, 0) * alpha,
                                                         fmaxf(item->color.blue, 0) * alpha, alpha},
                                               .kind = (float)kind}};
    return listed;
}

static void bound_box(FxDrawItem *draw_item) {
    for (int axis = 0; axis < 2; axis++) {
        draw_item->high[axis] = fabsf(draw_item->across[axis]) * draw_item->reach[0] +
                                fabsf(draw_item->down[axis]) * draw_item->reach[1];
        draw_item->low[axis] = -draw_item->high[axis];
    }
}

static void shape_box(FxDrawItem *draw_item, const FxFlatItem *item) {
    draw_item->origin[0] = item->x + item->width * (0.5F - item->anchor_x);
    draw_item->origin[1] = item->y + item->height * (0.5F - item->anchor_y);
    draw_item->reach[0] = item->width / 2;
    draw_item->reach[1] = item->height / 2;
    draw_item->radius = item->radius;
    draw_item->stroke = item->kind == FX_FLAT_RECT ? item->stroke : 0;
}

/* A line is a box with round ends, turned to lie along it. */
static void shape_line(FxDrawItem *draw_item, const FxFlatItem *item) {
    const double length =
        sqrt((double)item->width * item->width + (double)item->height * item->height);
    if (length > 0) {
        draw_item->across[0] = draw_item->down[1] = (float)(item->width / length);
        draw_item->across[1] = (float)(item->height / length);
        draw_item->down[0] = -draw_item->across[1];
    }
    draw_item->origin[0] = item->x + item->width / 2;
    draw_item->origin[1] = item->y + item->height / 2;
    draw_item->reach[0] = (float)(length + item->stroke) / 2;
    draw_item->reach[1] = draw_item->radius = item->stroke / 2;
}

static void fill_with_bitmap(FxFlatList *list, FxDrawItem *draw_item, const FxBitmap *bitmap) {
    uint32_t number = 0;
    while (number < list->bitmap_count && list->bitmaps[number] != bitmap)
        number++;
    if (number == list->bitmap_count)
        list->bitmaps[list->bitmap_count++] = bitmap;
    draw_item->content = (float)number;
    draw_item->texels[0] = (float)bitmap->width;
    draw_item->texels[1] = (float)bitmap->height;
    for (int axis = 0; axis < 2; axis++)
        draw_item->grain[axis] = draw_item->texels[axis] / (2 * draw_item->reach[axis]);
}

static bool add_shape(FxFlatList *list, const FxFlatItem *item) {
    const bool is_line = item->kind == FX_FLAT_LINE;
    const bool is_picture = item->kind == FX_FLAT_PICTURE;
    if (is_line ? item->stroke <= 0 : item->width <= 0 || item->height <= 0)
        return true;
    FxListedDrawItem *listed =
        fx_flat_list_append(list, item, is_picture ? FX_DRAW_ITEM_PICTURE : FX_DRAW_ITEM_BOX);
    if (!listed)
        return false;
    (is_line ? shape_line : shape_box)(&listed->draw_item, item);
    bound_box(&listed->draw_item);
    if (is_picture)
        fill_with_bitmap(list, &listed->draw_item, item->bitmap);
    return true;
}

static FxStatus check_item(const FxFlatItem *item, FxError *error) {
    const float numbers[] = {
        item->x,        item->y,         item->width,       item->height,     item->anchor_x,
        item->anchor_y, item->color.red, item->color.green, item->color.blue, item->color.alpha,
        item->radius,   item->stroke,    item->size,        item->align};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!isfinite(numbers[i]))
            return FX_FAIL(error, FX_BAD_USAGE, "a flat item has a number that is not finite");
    if ((unsigned)item->kind > FX_FLAT_LABEL)
        return FX_FAIL(error, FX_BAD_USAGE, "there is no kind of flat item %d", (int)item->kind);
    if (item->kind == FX_FLAT_PICTURE && !item->bitmap)
        return FX_FAIL(error, FX_BAD_USAGE, "a picture needs a bitmap");
    if (item->kind == FX_FLAT_LABEL && !item->text)
        return FX_FAIL(error, FX_BAD_USAGE, "a label needs a text");
    return FX_OK;
}

FxStatus fx_flat_list_add(FxFlatList *list, const FxFlatItem *item, FxError *error) {
    FX_TRY(check_item(item, error));
    const uint32_t count = list->count;
    if (item->color.alpha <= 0 ||
        (item->kind == FX_FLAT_LABEL ? fx_flat_list_add_label : add_shape)(list, item))
        return FX_OK;
    list->count = count;
    return no_room(error);
}
