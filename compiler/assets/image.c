#include "compiler/assets/image.h"

#include "compiler/assets/pixels.h"

static FxStatus decode(FxArena *arena, FxMedia *media, FxTexture *image, FxError *error) {
    bool has_frame;
    FX_TRY(fx_media_next(media, &has_frame, error));
    if (!has_frame)
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged or cut short");
    FxPixelReader reader;
    FX_TRY(fx_pixels_open(arena, media, &reader, error));
    const uint32_t width = (uint32_t)media->frame->width;
    const uint32_t height = (uint32_t)media->frame->height;
    if (FFMAX(width, height) > FX_MAX_IMAGE_SIDE)
        return FX_FAIL(error, FX_BAD_INPUT, "it is over %d pixels a side", FX_MAX_IMAGE_SIDE);
    const FxOrientation turn = fx_media_orientation(media);
    const FxSize size = turn.swaps ? (FxSize){height, width} : (FxSize){width, height};
    *image = fx_texture_new(arena, size, FX_TEXELS_SHORTS);
    float *const *channels = reader.channels;
    for (uint32_t y = 0; y < height; y++) {
        fx_pixels_read(&reader, (int)y);
        for (uint32_t x = 0; x < width; x++) {
            const uint32_t across = turn.swaps ? y : x;
            const uint32_t down = turn.swaps ? x : y;
            const uint32_t at = (turn.flips_x ? size.width - 1 - across : across) +
                                (turn.flips_y ? size.height - 1 - down : down) * size.width;
            const FxLight light =
                (FxLight){channels[0][x], channels[1][x], channels[2][x], 1} * channels[3][x];
            fx_texels_encode(&image->codec, &light, 1, fx_texels_from(image->texels, at));
        }
    }
    fx_texture_build_mipmaps(arena, image);
    return FX_OK;
}

FxStatus fx_image_import(FxArena *arena, const char *path, FxBytes content, FxTexture *image,
                         FxError *error) {
    FxMedia media;
    FxStatus status = fx_media_open(&media, path, content, AVMEDIA_TYPE_VIDEO, error);
    if (status == FX_OK)
        status = decode(arena, &media, image, error);
    fx_media_close(&media);
    return status;
}
