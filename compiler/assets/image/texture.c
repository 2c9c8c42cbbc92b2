#include "compiler/assets/image/texture.h"

#include <string.h>

enum {
    MAX_MIPMAPS = 14
};
_Static_assert(FX_MAX_IMAGE_SIDE >> MAX_MIPMAPS == 1, "the last mipmap is one texel");

static size_t area_of(FxSize size) {
    return (size_t)size.width * size.height;
}

FxMipmap fx_mipmap_next(FxMipmap level) {
    const FxSize size = level.size;
    return (FxMipmap){level.start + area_of(size),
                      {size.width > 1 ? size.width / 2 : 1, size.height > 1 ? size.height / 2 : 1}};
}

size_t fx_texture_length(FxSize size) {
    FxMipmap level = {0, size};
    while (area_of(level.size) > 1)
        level = fx_mipmap_next(level);
    return level.start + 1;
}

FxTexture fx_texture_new(FxArena *arena, FxSize size, FxEncoding encoding) {
    const size_t length = fx_texture_length(size);
    return (FxTexture){size, fx_texel_codec(arena, encoding),
                       fx_texels_new(arena, encoding, length), length};
}

/* Each row goes down through the levels as light, so that no level inherits another's rounding. */
void fx_texture_build_mipmaps(FxArena *arena, const FxTexture *texture) {
    FxReducer reducers[MAX_MIPMAPS];
    FxTexels next_rows[MAX_MIPMAPS];
    size_t count = 0;
    for (FxMipmap level = {0, texture->size}; area_of(level.size) > 1; count++) {
        const FxMipmap next = fx_mipmap_next(level);
        reducers[count] = fx_reducer_new(arena, level.size, next.size);
        next_rows[count] = fx_texels_from(texture->texels, next.start);
        level = next;
    }
    const size_t width = texture->size.width;
    FxLight *const finest = FX_NEW(arena, FxLight, width);
    for (size_t y = 0; y < texture->size.height; y++) {
        fx_texels_decode(&texture->codec, fx_texels_from(texture->texels, y * width), width,
                         finest);
        const FxLight *row = finest;
        for (size_t i = 0; i < count && fx_reducer_add(&reducers[i], row); i++) {
            row = reducers[i].row;
            fx_texels_encode(&texture->codec, row, reducers[i].to.width, next_rows[i]);
            next_rows[i] = fx_texels_from(next_rows[i], reducers[i].to.width);
        }
    }
}

FxTexture fx_texture_of_bytes(FxArena *arena, FxSize size, const uint8_t *rows, size_t stride) {
    const FxTexture texture = fx_texture_new(arena, size, FX_TEXELS_BYTES);
    for (size_t y = 0; y < size.height; y++)
        memcpy(texture.texels.words[0] + y * size.width, rows + y * stride,
               size.width * sizeof(uint32_t));
    fx_texture_build_mipmaps(arena, &texture);
    return texture;
}
