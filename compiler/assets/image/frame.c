/* The first frame of a video, or a picture of a form that only FFmpeg decodes. */
#include "compiler/assets/image/color_space.h"
#include "compiler/assets/image/form.h"
#include "compiler/assets/image/rows.h"
#include "compiler/assets/video/footage.h"
#include "compiler/assets/video/planes.h"

static int exif_orientation(FxVideoOrientation orientation) {
    static const int codes[2][2][2] = {{{1, 4}, {2, 3}}, {{5, 8}, {6, 7}}};
    return codes[orientation.swaps][orientation.flips[0]][orientation.flips[1]];
}

static FxStatus read_rows(const FxImageFile *file, const FxMedia *media, FxStill *still) {
    const AVFrame frame = *media->frame;
    const bool is_deep = media->av.av_pix_fmt_desc_get(frame.format)->comp[0].depth > 8;
    const AVFrameSideData *profile =
        media->av.av_frame_get_side_data(media->frame, AV_FRAME_DATA_ICC_PROFILE);
    const FxSampleLayout layout = {.width = (uint32_t)frame.width,
                                   .colors = 3,
                                   .channels = 4,
                                   .size = is_deep ? 2 : 1,
                                   .white = is_deep ? UINT16_MAX : UINT8_MAX,
                                   .profile = profile ? (FxBytes){profile->data, profile->size}
                                                      : (FxBytes){0},
                                   .primaries = (uint8_t)frame.color_primaries,
                                   .transfer = (uint8_t)frame.color_trc};
    /* swscale writes past the end of a row. */
    const int stride = FFALIGN(frame.width * 4 * (int)layout.size + 64, 64);
    uint8_t *pixels = FX_NEW(file->arena, uint8_t, (size_t)stride * (size_t)frame.height);
    FX_TRY(fx_frame_to_rgba(media, &frame, is_deep, pixels, stride, file->error));
    FxColorSpace space;
    const FxStatus status = fx_color_space_open(file->arena, &layout, &space, file->error);
    if (status == FX_OK) {
        FxImageRows rows = fx_image_rows_begin(
            file->arena, (FxSize){layout.width, (uint32_t)frame.height},
            exif_orientation(fx_video_orientation(media)), fx_color_space_encoding(&space), still);
        for (ptrdiff_t y = 0; y < frame.height; y++) {
            fx_color_space_convert(&space, pixels + y * stride, rows.light);
            fx_image_rows_add_light(&rows);
        }
    }
    fx_color_space_close(&space);
    return status;
}

FxStatus fx_image_read_frame(const FxImageFile *file, FxStill *still) {
    FxFootage footage;
    FxStatus status = fx_footage_open(
        file->arena, &footage, (FxFootageFile){file->path, file->content, false}, file->error);
    if (status == FX_OK)
        status = read_rows(file, &footage.media, still);
    fx_footage_close(&footage);
    return status;
}
