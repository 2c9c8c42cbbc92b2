/* What a picture's samples mean, by its ICC profile or its H.273 code points. With neither, whole
 * samples are sRGB, floats are linear, and inks are ideal. Little CMS is loaded by the first
 * profile. */
#ifndef FX_COMPILER_ASSETS_IMAGE_COLOR_SPACE_H
#define FX_COMPILER_ASSETS_IMAGE_COLOR_SPACE_H

#include "base/library.h"
#include "base/text.h"
#include "compiler/assets/gamut.h"

#include <lcms2.h>

#define FX_LCMS_CALLS(X)      \
    X(cmsCloseProfile)        \
    X(cmsCreateTransform)     \
    X(cmsCreate_sRGBProfile)  \
    X(cmsDeleteTransform)     \
    X(cmsDoTransform)         \
    X(cmsEvalToneCurveFloat)  \
    X(cmsGetColorSpace)       \
    X(cmsGetProfileInfoASCII) \
    X(cmsIsCLUT)              \
    X(cmsOpenProfileFromMem)  \
    X(cmsReadTag)

/* H.273's code points. */
enum {
    FX_H273_LINEAR = 8,
    FX_H273_PQ = 16,
    FX_H273_HLG = 18
};

typedef struct {
    uint32_t width;
    uint32_t colors;   /* 1 for grey, 3 for RGB and 4 for CMYK */
    uint32_t channels; /* of which the first after the colours and spares is alpha */
    uint32_t size;     /* of a sample: 1, 2, or 4 for a float */
    uint32_t white;    /* the largest whole sample */
    FxBytes profile;
    uint8_t primaries, transfer; /* of H.273, or 0 */
    uint32_t spares;
    bool is_premultiplied; /* in its own samples, not in light */
} FxSampleLayout;

typedef struct {
    FxSampleLayout layout;
    bool is_srgb; /* to within a fraction of a byte's level */
    bool is_hdr;
    FxGamut gamut;
    const float *lights[3]; /* of each whole sample, or of each that is `mixed` */
    uint16_t *mixed;        /* a row of sRGB, if no curves and gamut can describe the colours */
    void *straight;         /* a row of whole samples, if they come premultiplied */
    struct {
        FX_LCMS_CALLS(FX_SYMBOL_POINTER)
    } cms;
    cmsHPROFILE profile;
    cmsHTRANSFORM transform;
    const cmsToneCurve *curves[3];
} FxColorSpace;

/* Which is `channels` or more if there is none. */
static inline uint32_t fx_alpha_channel(const FxSampleLayout *layout) {
    return layout->colors + layout->spares;
}

/* A profile that is broken, or is for other channels, is passed over as viewers do. Close it
 * whatever this gives. */
FxStatus fx_color_space_open(FxArena *arena, const FxSampleLayout *layout, FxColorSpace *space,
                             FxError *error);
void fx_color_space_close(FxColorSpace *space);

/* What holds its colours in a texture. */
static inline FxEncoding fx_color_space_encoding(const FxColorSpace *space) {
    return space->is_hdr             ? FX_TEXELS_HALVES
           : space->layout.size == 1 ? FX_TEXELS_BYTES
                                     : FX_TEXELS_SHORTS;
}

/* Converts a row. */
void fx_color_space_convert(const FxColorSpace *space, const void *samples, FxLight *light);

/* A NaN is no light, and an infinity is a half that has overflowed. */
static inline float fx_finite_sample(float sample) {
    return __builtin_isfinite(sample) ? sample : sample > 0 ? 65504 : 0;
}

#endif
