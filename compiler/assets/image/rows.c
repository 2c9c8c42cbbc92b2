#include "compiler/assets/image/rows.h"

#include "compiler/limits.h"

#include <inttypes.h>

FxStatus fx_image_check_size(const FxImageFile *file, int64_t width, int64_t height) {
    if (width < 1 || height < 1)
        return FX_FAIL(file->error, FX_BAD_INPUT, "it is damaged: it has no pixels");
    if (width > FX_MAX_IMAGE_FILE_SIDE || height > FX_MAX_IMAGE_FILE_SIDE ||
        width * height > FX_MAX_IMAGE_PIXELS)
        return FX_FAIL(file->error, FX_BAD_INPUT,
                       "it is %" PRId64 " x %" PRId64
                       " pixels, and a picture has at most %d million, and %d a side",
                       width, height, FX_MAX_IMAGE_PIXELS / 1000000, FX_MAX_IMAGE_FILE_SIDE);
    return FX_OK;
}

static uint32_t kept_side(uint32_t side, FxSize size) {
    const uint64_t longer = size.width > size.height ? size.width : size.height;
    const uint64_t reduced = ((uint64_t)side * FX_MAX_IMAGE_SIDE + longer / 2) / longer;
    return longer <= FX_MAX_IMAGE_SIDE ? side : reduced ? (uint32_t)reduced : 1;
}

static bool is_reduced(const FxImageRows *rows) {
    return rows->kept.width < rows->given.width || rows->kept.height < rows->given.height;
}

FxImageRows fx_image_rows_begin(FxArena *arena, FxSize size, int orientation, FxEncoding encoding,
                                FxStill *still) {
    const bool swaps = orientation > 4;
    const bool flips_x = orientation % 4 >= 2;
    const bool flips_y = (orientation - 1) % 4 >= 2;
    const FxSize kept = {kept_side(size.width, size), kept_side(size.height, size)};
    const FxSize upright = swaps ? (FxSize){kept.height, kept.width} : kept;
    still->size = swaps ? (FxSize){size.height, size.width} : size;
    still->texture = fx_texture_new(arena, upright, encoding);
    const ptrdiff_t width = upright.width;
    const ptrdiff_t steps[] = {flips_x ? -1 : 1, flips_y ? -width : width};
    FxImageRows rows = {&still->texture,
                        size,
                        kept,
                        (flips_x ? width - 1 : 0) + (flips_y ? (upright.height - 1) * width : 0),
                        steps[swaps],
                        steps[!swaps],
                        .texels = fx_texels_new(arena, encoding, size.width),
                        .light = FX_NEW(arena, FxLight, size.width)};
    if (is_reduced(&rows))
        rows.reducer = fx_reducer_new(arena, size, kept);
    return rows;
}

static void place(FxImageRows *rows) {
    for (int word = 0; word < 2 && rows->texels.words[word]; word++) {
        uint32_t *first = rows->texture->texels.words[word] + rows->next;
        for (ptrdiff_t x = 0; x < rows->kept.width; x++)
            first[x * rows->across] = rows->texels.words[word][x];
    }
    rows->next += rows->down;
}

void fx_image_rows_add_light(FxImageRows *rows) {
    if (is_reduced(rows) && !fx_reducer_add(&rows->reducer, rows->light))
        return;
    fx_texels_encode(&rows->texture->codec, is_reduced(rows) ? rows->reducer.row : rows->light,
                     rows->kept.width, rows->texels);
    place(rows);
}

void fx_image_rows_add_texels(FxImageRows *rows) {
    if (!is_reduced(rows)) {
        place(rows);
        return;
    }
    fx_texels_decode(&rows->texture->codec, rows->texels, rows->given.width, rows->light);
    fx_image_rows_add_light(rows);
}
