#include "compiler/assets/image/color_space.h"

#include "format/host_math.h"

#include <math.h>
#include <string.h>

/* H.273's code points. */
enum {
    PRIMARIES_BT2020 = 9,
    PRIMARIES_P3 = 12
};

/* BT.2408's diffuse white, in candelas a square metre. */
static const double reference_white = 203;

static double light_of_pq(double level) {
    const double root = fx_host_pow(level, 32 / 2523.0);
    const double ratio = fmax(root - 107 / 128.0, 0) / (2413 / 128.0 - 2392 / 128.0 * root);
    return fx_host_pow(ratio, 16384 / 2610.0) * (10000 / reference_white);
}

/* As a display of 1,000 candelas shows it, with the system's gamma on each channel. */
static double light_of_hlg(double level) {
    const double scene = level <= 0.5
                             ? level * level / 3
                             : (fx_host_exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return fx_host_pow(scene, 1.2) * (1000 / reference_white);
}

static double light_of_level(const FxColorSpace *space, int color, double level) {
    if (space->curves[color])
        return space->cms.cmsEvalToneCurveFloat(space->curves[color], (float)level);
    const int transfer = space->layout.transfer;
    return transfer == FX_H273_LINEAR ? level
           : transfer == FX_H273_PQ   ? light_of_pq(level)
           : transfer == FX_H273_HLG  ? light_of_hlg(level)
                                      : fx_srgb_light(level);
}

static void read_code_points(FxColorSpace *space) {
    static const FxChromaticities bt2020 = {
        {{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, {0.3127, 0.329}}};
    static const FxChromaticities p3 = {
        {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.329}}};
    const FxSampleLayout *layout = &space->layout;
    if (layout->primaries == PRIMARIES_BT2020 || layout->primaries == PRIMARIES_P3)
        space->gamut = fx_gamut_of(layout->primaries == PRIMARIES_P3 ? &p3 : &bt2020);
    space->is_hdr |= layout->transfer == FX_H273_PQ || layout->transfer == FX_H273_HLG;
}

/* False unless the profile is a curve for each colour, and primaries. */
static bool read_curves(FxColorSpace *space) {
    static const cmsTagSignature curves[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    static const cmsTagSignature colorants[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                                cmsSigBlueColorantTag};
    const bool is_grey = space->layout.colors == 1;
    FxChromaticities chromaticities = {.xy[3] = {0.345703, 0.358539}}; /* the profiles' D50 */
    const cmsToneCurve *found[3];
    for (int c = 0; c < 3; c++) {
        found[c] = space->cms.cmsReadTag(space->profile, is_grey ? cmsSigGrayTRCTag : curves[c]);
        const cmsCIEXYZ *xyz = space->cms.cmsReadTag(space->profile, colorants[c]);
        if (!found[c] || (!is_grey && !xyz))
            return false;
        if (is_grey)
            continue;
        chromaticities.xy[c][0] = xyz->X / (xyz->X + xyz->Y + xyz->Z);
        chromaticities.xy[c][1] = xyz->Y / (xyz->X + xyz->Y + xyz->Z);
    }
    for (int c = 0; c < 3; c++)
        space->curves[c] = found[c];
    space->gamut = is_grey ? fx_srgb_gamut : fx_gamut_of(&chromaticities);
    return true;
}

static void make_transform(FxColorSpace *space, cmsUInt32Number model) {
    const FxSampleLayout *layout = &space->layout;
    const cmsUInt32Number format = COLORSPACE_SH(model) | CHANNELS_SH(layout->colors) |
                                   EXTRA_SH(layout->channels - layout->colors) |
                                   BYTES_SH(layout->size);
    cmsHPROFILE srgb = space->cms.cmsCreate_sRGBProfile();
    if (!srgb)
        return;
    space->transform = space->cms.cmsCreateTransform(space->profile, format, srgb, TYPE_RGB_16,
                                                     INTENT_RELATIVE_COLORIMETRIC, 0);
    space->cms.cmsCloseProfile(srgb);
}

/* A profile's curves end at 1, so only its name tells that they stand for PQ or HLG: libjxl's
 * "RGB_D65_202_Rel_PeQ", or "Rec. ITU-R BT.2100 HLG". */
static uint8_t named_transfer(const FxColorSpace *space) {
    char name[256] = "";
    space->cms.cmsGetProfileInfoASCII(space->profile, cmsInfoDescription, "en", "US", name,
                                      sizeof name);
    char *rest = name;
    for (const char *word; (word = strtok_r(rest, " _-;,.()", &rest));) {
        if (strcmp(word, "PQ") == 0 || strcmp(word, "PeQ") == 0)
            return FX_H273_PQ;
        if (strcmp(word, "HLG") == 0)
            return FX_H273_HLG;
    }
    return 0;
}

static FxStatus read_profile(FxColorSpace *space, FxError *error) {
    static const char *const file = "liblcms2.so.2";
#define X(name) {#name, offsetof(FxColorSpace, cms.name)},
    static const FxLibrarySymbol symbols[] = {FX_LCMS_CALLS(X)};
#undef X
    FX_TRY(fx_library_load("its colour profile needs Little CMS", &file, 1, symbols,
                           FX_COUNT_OF(symbols), space, error));
    const uint32_t colors = space->layout.colors;
    const bool is_linear = space->is_hdr && space->layout.transfer == FX_H273_LINEAR;
    space->layout.transfer = 0;
    space->profile = space->cms.cmsOpenProfileFromMem(space->layout.profile.data,
                                                      (cmsUInt32Number)space->layout.profile.size);
    if (!space->profile ||
        space->cms.cmsGetColorSpace(space->profile) != (colors == 1   ? cmsSigGrayData
                                                        : colors == 3 ? cmsSigRgbData
                                                                      : cmsSigCmykData))
        return FX_OK;
    space->layout.transfer = is_linear ? FX_H273_LINEAR : named_transfer(space);
    if (space->layout.transfer && colors < 4) {
        /* The profile gives only the primaries. */
        space->layout.primaries = read_curves(space) || is_linear ? 0 : PRIMARIES_BT2020;
        space->curves[0] = space->curves[1] = space->curves[2] = NULL;
        read_code_points(space);
        return FX_OK;
    }
    if (space->layout.size < sizeof(float) &&
        space->cms.cmsIsCLUT(space->profile, INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT))
        make_transform(space, colors == 1 ? PT_GRAY : colors == 3 ? PT_RGB : PT_CMYK);
    if (!space->transform && colors < 4)
        read_curves(space);
    return FX_OK;
}

/* Whether the light is nearer to sRGB's at that level than to its neighbours half a byte off. */
static bool is_near_srgb(double light, double level) {
    return light >= fx_srgb_light(level - 0.5 / 255) && light <= fx_srgb_light(level + 0.5 / 255);
}

static void tabulate(FxArena *arena, FxColorSpace *space) {
    const uint32_t white = space->mixed ? UINT16_MAX : space->layout.white;
    for (int c = 0; c < 3; c++) {
        if (c && space->curves[c] == space->curves[0]) {
            space->lights[c] = space->lights[0];
            continue;
        }
        float *lights = FX_NEW(arena, float, white + 1);
        for (uint32_t sample = 0; sample <= white; sample++) {
            const double level = (double)sample / white;
            lights[sample] = (float)light_of_level(space, c, level);
            space->is_srgb = space->is_srgb && is_near_srgb(lights[sample], level);
        }
        space->lights[c] = lights;
    }
}

FxStatus fx_color_space_open(FxArena *arena, const FxSampleLayout *layout, FxColorSpace *space,
                             FxError *error) {
    *space =
        (FxColorSpace){*layout, .is_hdr = layout->size == sizeof(float), .gamut = fx_srgb_gamut};
    if (layout->profile.size)
        FX_TRY(read_profile(space, error));
    else
        read_code_points(space);
    if (layout->size == sizeof(float))
        return layout->colors < 4
                   ? FX_OK
                   : FX_FAIL(error, FX_BAD_INPUT, "CMYK in floats is not read; save it as RGB");
    if (space->transform || layout->colors == 4)
        space->mixed = FX_NEW(arena, uint16_t, 3 * (size_t)layout->width);
    if (layout->is_premultiplied && fx_alpha_channel(layout) < layout->channels)
        space->straight = FX_NEW(arena, uint16_t, (size_t)layout->width * layout->channels);
    space->is_srgb =
        layout->size == 1 && !space->mixed && !space->straight && fx_gamut_is_srgb(&space->gamut);
    tabulate(arena, space);
    return FX_OK;
}

void fx_color_space_close(FxColorSpace *space) {
    if (space->transform)
        space->cms.cmsDeleteTransform(space->transform);
    if (space->profile)
        space->cms.cmsCloseProfile(space->profile);
}

static uint32_t sample_at(const FxSampleLayout *layout, const void *samples, size_t at) {
    const uint32_t sample =
        layout->size == 1 ? ((const uint8_t *)samples)[at] : ((const uint16_t *)samples)[at];
    return sample < layout->white ? sample : layout->white;
}

static void mix_ideal_inks(const FxSampleLayout *layout, const void *samples, uint16_t *mixed) {
    const uint64_t white = layout->white;
    for (size_t at = 0; at < (size_t)layout->width * layout->channels; at += layout->channels) {
        const uint64_t paper = (white - sample_at(layout, samples, at + 3)) * UINT16_MAX;
        for (size_t c = 0; c < 3; c++)
            *mixed++ =
                (uint16_t)((white - sample_at(layout, samples, at + c)) * paper / (white * white));
    }
}

static void unpremultiply(const FxSampleLayout *layout, const void *samples, void *straight) {
    memcpy(straight, samples, (size_t)layout->width * layout->channels * layout->size);
    for (size_t at = 0; at < (size_t)layout->width * layout->channels; at += layout->channels) {
        const uint32_t alpha = sample_at(layout, samples, at + fx_alpha_channel(layout));
        for (size_t c = at; c < at + layout->colors; c++) {
            const uint32_t given = sample_at(layout, samples, c);
            const uint32_t sample =
                given < alpha ? (given * layout->white + alpha / 2) / alpha : layout->white;
            if (layout->size == 1)
                ((uint8_t *)straight)[c] = (uint8_t)sample;
            else
                ((uint16_t *)straight)[c] = (uint16_t)sample;
        }
    }
}

static void convert_whole(const FxColorSpace *space, const void *samples, FxLight *light) {
    const FxSampleLayout layout = space->layout;
    const uint32_t alpha = fx_alpha_channel(&layout);
    if (space->straight) {
        unpremultiply(&layout, samples, space->straight);
        samples = space->straight;
    }
    if (space->transform)
        space->cms.cmsDoTransform(space->transform, samples, space->mixed, layout.width);
    else if (space->mixed)
        mix_ideal_inks(&layout, samples, space->mixed);
    for (size_t x = 0, at = 0; x < layout.width; x++, at += layout.channels) {
        FxLight straight = {0, 0, 0, 1};
        for (size_t c = 0; c < 3; c++) {
            const uint32_t sample = space->mixed
                                        ? space->mixed[3 * x + c]
                                        : sample_at(&layout, samples, at + c * (layout.colors > 1));
            straight += space->gamut.primaries[c] * space->lights[c][sample];
        }
        for (int c = 0; c < 3 && !space->is_hdr; c++)
            straight[c] = straight[c] < 1 ? straight[c] : 1;
        if (alpha < layout.channels)
            straight *= (float)sample_at(&layout, samples, at + alpha) / (float)layout.white;
        light[x] = straight;
    }
}

/* Premultiplied light with no alpha only adds, and is kept. */
static void convert_floats(const FxColorSpace *space, const float *samples, FxLight *light) {
    const FxSampleLayout *layout = &space->layout;
    const uint32_t channel = fx_alpha_channel(layout);
    const bool is_curved = space->curves[0] || layout->transfer > FX_H273_LINEAR;
    for (size_t x = 0; x < layout->width; x++, samples += layout->channels) {
        const float given = channel < layout->channels ? samples[channel] : 1;
        const float alpha = given > 0 ? fminf(given, 1) : 0;
        const float factor = layout->is_premultiplied && (!is_curved || alpha == 0) ? 1 : alpha;
        FxLight straight = {0, 0, 0, 1};
        for (int c = 0; c < 3; c++) {
            const float sample = fx_finite_sample(samples[layout->colors > 1 ? c : 0]);
            const float level = layout->is_premultiplied ? sample / factor : sample;
            straight[c] = is_curved ? (float)light_of_level(space, c, level) : level;
        }
        light[x] = fx_gamut_apply(&space->gamut, straight) * factor;
        light[x][3] = alpha;
    }
}

void fx_color_space_convert(const FxColorSpace *space, const void *samples, FxLight *light) {
    if (space->layout.size == sizeof(float))
        convert_floats(space, samples, light);
    else
        convert_whole(space, samples, light);
}
