#include "compiler/assets/video/color.h"

#include "compiler/assets/video/planes.h"

#include <string.h>

static const double same_primaries[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* From the chromaticities in BT.2020, SMPTE EG 432-1 and BT.709. */
static const double from_bt2020[3][3] = {
    {1.660491, -0.587641, -0.072850},
    {-0.124550, 1.132900, -0.008349},
    {-0.018151, -0.100579, 1.118730},
};

static const double from_p3[3][3] = {
    {1.224940, -0.224940, 0},
    {-0.042057, 1.042057, 0},
    {-0.019638, -0.078636, 1.098274},
};

static FxStatus refuse(const char *what, const char *name, FxError *error) {
    return FX_FAIL(error, FX_BAD_INPUT,
                   "its %s is %s, a form that is not read; save it as BT.709, HLG or PQ", what,
                   name);
}

enum AVColorSpace fx_video_matrix(const AVFrame *frame) {
    if (frame->colorspace != AVCOL_SPC_UNSPECIFIED && frame->colorspace != AVCOL_SPC_RESERVED &&
        frame->colorspace != AVCOL_SPC_RGB)
        return frame->colorspace;
    if (frame->color_primaries == AVCOL_PRI_BT2020)
        return AVCOL_SPC_BT2020_NCL;
    return frame->width >= 1280 || frame->height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
}

/* The shares of red and of blue in luma. False for a matrix that is not of that kind. */
static bool luma_shares(enum AVColorSpace space, double shares[2]) {
    static const struct {
        enum AVColorSpace space;
        double shares[2];
    } known[] = {
        {AVCOL_SPC_BT709, {0.2126, 0.0722}},   {AVCOL_SPC_BT470BG, {0.299, 0.114}},
        {AVCOL_SPC_SMPTE170M, {0.299, 0.114}}, {AVCOL_SPC_FCC, {0.30, 0.11}},
        {AVCOL_SPC_SMPTE240M, {0.212, 0.087}}, {AVCOL_SPC_BT2020_NCL, {0.2627, 0.0593}},
    };
    for (size_t i = 0; i < FX_COUNT_OF(known); i++) {
        if (known[i].space == space) {
            memcpy(shares, known[i].shares, sizeof known[i].shares);
            return true;
        }
    }
    return false;
}

static FxStatus find_matrix(const FxMedia *media, const AVFrame *frame,
                            const AVPixFmtDescriptor *layout, double matrix[3][4], FxError *error) {
    const double most = (1 << layout->comp[0].depth) - 1;
    const double unit = (most + 1) / 256;
    if (layout->flags & AV_PIX_FMT_FLAG_RGB) {
        for (int i = 0; i < 3; i++)
            matrix[i][i] = 1 / most;
        return FX_OK;
    }
    const bool is_grey = !fx_is_yuv(layout);
    double shares[2] = {0, 0};
    if (!is_grey && !luma_shares(fx_video_matrix(frame), shares))
        return refuse("matrix", media->av.av_color_space_name(frame->colorspace), error);
    const bool is_full = frame->color_range == AVCOL_RANGE_JPEG ||
                         (is_grey && frame->color_range == AVCOL_RANGE_UNSPECIFIED);
    const double luma = is_full ? 1 / most : 1 / (219 * unit);
    const double chroma = is_grey ? 0 : is_full ? 1 / most : 1 / (224 * unit);
    const double red = 2 * (1 - shares[0]) * chroma;
    const double blue = 2 * (1 - shares[1]) * chroma;
    const double green = 1 - shares[0] - shares[1];
    const double weights[3][2] = {
        {0, red}, {-blue * shares[1] / green, -red * shares[0] / green}, {blue, 0}};
    for (int i = 0; i < 3; i++) {
        matrix[i][0] = luma;
        matrix[i][1] = weights[i][0];
        matrix[i][2] = weights[i][1];
        matrix[i][3] = -((is_full ? 0 : 16 * luma) + 128 * (weights[i][0] + weights[i][1])) * unit;
    }
    return FX_OK;
}

/* The curves of television are shown as sRGB, which is how fxplay writes them too. */
static FxStatus find_transfer(const FxMedia *media, const AVFrame *frame, FxTransfer *transfer,
                              FxError *error) {
    switch (frame->color_trc) {
    case AVCOL_TRC_LOG:
    case AVCOL_TRC_LOG_SQRT:
    case AVCOL_TRC_SMPTE428:
        return refuse("transfer", media->av.av_color_transfer_name(frame->color_trc), error);
    case AVCOL_TRC_LINEAR:
        *transfer = FX_TRANSFER_LINEAR;
        break;
    case AVCOL_TRC_ARIB_STD_B67:
        *transfer = FX_TRANSFER_HLG;
        break;
    case AVCOL_TRC_SMPTE2084:
        *transfer = FX_TRANSFER_PQ;
        break;
    default:
        *transfer = FX_TRANSFER_SRGB;
    }
    return FX_OK;
}

static void find_gamut(const AVFrame *frame, FxVideoColor *color) {
    const enum AVColorPrimaries primaries = frame->color_primaries;
    const bool is_p3 = primaries == AVCOL_PRI_SMPTE431 || primaries == AVCOL_PRI_SMPTE432;
    const bool is_2020 =
        primaries == AVCOL_PRI_BT2020 ||
        (primaries == AVCOL_PRI_UNSPECIFIED &&
         (frame->colorspace == AVCOL_SPC_BT2020_NCL || color->transfer >= FX_TRANSFER_HLG));
    color->is_wide = is_p3 || is_2020;
    memcpy(color->gamut,
           is_p3     ? from_p3
           : is_2020 ? from_bt2020
                     : same_primaries,
           sizeof color->gamut);
}

FxStatus fx_video_color(const FxMedia *media, const AVFrame *frame, enum AVPixelFormat format,
                        FxVideoColor *color, FxError *error) {
    static const double sitings[AVCHROMA_LOC_NB][2] = {
        [AVCHROMA_LOC_UNSPECIFIED] = {0, 0.5}, [AVCHROMA_LOC_LEFT] = {0, 0.5},
        [AVCHROMA_LOC_CENTER] = {0.5, 0.5},    [AVCHROMA_LOC_TOPLEFT] = {0, 0},
        [AVCHROMA_LOC_TOP] = {0.5, 0},         [AVCHROMA_LOC_BOTTOMLEFT] = {0, 1},
        [AVCHROMA_LOC_BOTTOM] = {0.5, 1},
    };
    *color = (FxVideoColor){0};
    if (frame->chroma_location < AVCHROMA_LOC_NB)
        memcpy(color->siting, sitings[frame->chroma_location], sizeof color->siting);
    FX_TRY(find_matrix(media, frame, media->av.av_pix_fmt_desc_get(format), color->matrix, error));
    FX_TRY(find_transfer(media, frame, &color->transfer, error));
    find_gamut(frame, color);
    return FX_OK;
}
