/* Text set in lines, and the forms in which the library draws it. Lengths are as in font.h. */
#ifndef FX_COMPILER_ASSETS_TEXT_TYPESETTING_H
#define FX_COMPILER_ASSETS_TEXT_TYPESETTING_H

#include "compiler/assets/text/font.h"

/* An installed font that stood in for those that a text was given. */
typedef struct {
    FxFont *font;
    FxFontRequest request;
    const char *name;
    bool is_in_collection;
    FX_LIST(const char *) clusters; /* that it draws, each once; there may be none */
} FxFallback;

typedef struct FxInstalledFonts FxInstalledFonts;

/* A text's fonts, in order of preference. Setting it may add fallbacks, which are in both lists. */
typedef struct {
    FxArena *arena; /* for all that is made of the text, but its pictures */
    FX_LIST(FxFont *) list;
    FX_LIST(FxFallback) fallbacks;
    /* Null until they are needed. They last as the first font does, and may serve other texts. */
    FxInstalledFonts *installed;
} FxFonts;

typedef enum {
    FX_NO_WRAP,
    FX_WRAP_TO_WIDTH,
    FX_WRAP_TO_ANY, /* the width is chosen later, so a layout is made for each */
} FxWrapping;

typedef struct {
    double align;       /* 0 is left and 1 right; below 0, the side that the text starts on */
    double line_height; /* in ems */
    double tracking;    /* in ems, between letters */
    bool is_plain;      /* one glyph for each character: no ligatures */
    FxWrapping wrapping;
    double width;
} FxTextStyle;

typedef struct {
    uint32_t font; /* in the list */
    uint32_t glyph;
    int32_t at[2];
} FxPlacedGlyph;

typedef FX_LIST(FxPlacedGlyph) FxPlacedGlyphs;

/* One way to break the lines. Glyphs are placed from the top left of the box that holds them. */
typedef struct {
    FxPlacedGlyphs glyphs;
    int32_t size[2];
    int32_t least_width; /* in less room than this, the next layout takes over */
} FxTextLayout;

typedef struct {
    FX_LIST(FxTextLayout) layouts; /* the widest first; only FX_WRAP_TO_ANY gives several */
    double align;
    bool lacks_glyph; /* why it failed */
} FxSetText;

/* Sets paragraphs of UTF-8. A character that no font has, installed or given, is FX_BAD_INPUT. */
FxStatus fx_text_set(FxFonts *fonts, const char *text, FxTextStyle style, FxSetText *set,
                     FxError *error);

/* Rows from the top, of sRGB bytes from red up. */
typedef struct {
    uint32_t width, height;
    uint8_t (*pixels)[4];
} FxRaster;

/* A glyph that has colours of its own. Its alpha is straight. */
typedef struct {
    FxRaster raster;
    FxInkBox box; /* from the glyph's own place */
} FxGlyphPicture;

typedef struct {
    int32_t at[2];
    bool is_shown;
} FxPicturePlace;

/* A layout as it is drawn. */
typedef struct {
    uint32_t first;         /* of its lettering, among the words */
    FxInkBox box;           /* of that lettering */
    FxPicturePlace *places; /* one for each of the text's pictures */
} FxLayoutInk;

typedef struct {
    FxWords words; /* a lettering for each layout, as stdlib/render/lettering.fx reads them */
    FX_LIST(const FxGlyphPicture *) pictures; /* one that is drawn twice is listed twice */
    FxLayoutInk *layouts;
} FxTextInk;

FxStatus fx_text_ink(const FxFonts *fonts, const FxSetText *set, FxTextInk *ink, FxError *error);
/* The first layout on a clear ground, cropped to its ink. Outlines are white, and alpha is
 * straight. */
FxStatus fx_text_image(const FxFonts *fonts, const FxSetText *set, FxRaster *image, FxError *error);

#endif
