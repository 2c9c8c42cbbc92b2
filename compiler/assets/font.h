/* Fonts, and text set in them. FreeType reads outlines, HarfBuzz chooses and places glyphs, and
 * FriBidi orders the directions of a line. They are loaded by the first text that needs them.
 *
 * Lengths are in units of FX_EM to the em, with y down. */
#ifndef FX_COMPILER_ASSETS_FONT_H
#define FX_COMPILER_ASSETS_FONT_H

#include "base/text.h"
#include "compiler/assets/texture.h"
#include "format/builtin.h"

typedef struct FxFont FxFont;

/* The one that is built into fxc. */
FxBytes fx_default_font(void);

/* The content must last as long as the font. Close it whatever this gives. */
FxStatus fx_font_open(FxArena *arena, FxBytes content, FxFont **font, FxError *error);
void fx_font_close(FxFont *font);
bool fx_font_has(const FxFont *font, uint32_t character);
/* How far the baseline is below the middle of a line. */
int32_t fx_font_baseline(const FxFont *font);

typedef struct {
    int32_t low[2], high[2]; /* all 0 if there is no ink */
} FxInkBox;

/* Appends a glyph's outline in the form that stdlib/lettering.fx reads. */
FxStatus fx_font_outline(FxFont *font, uint32_t glyph, FxWords *words, FxInkBox *box,
                         FxError *error);

typedef struct {
    uint32_t glyph;
    int32_t at[2];
} FxPlacedGlyph;

typedef struct {
    double align;       /* 0 is left, and 1 right */
    double line_height; /* in ems */
    double tracking;    /* in ems, between letters */
    bool is_plain;      /* one glyph for each character: no ligatures */
} FxTextStyle;

/* Glyphs are placed from the top left of the box that holds the lines. */
typedef struct {
    FX_LIST(FxPlacedGlyph) glyphs;
    int32_t size[2];
} FxSetText;

/* Sets lines of UTF-8. A character that the font lacks is FX_BAD_INPUT. */
FxStatus fx_text_set(FxFont *font, const char *text, FxTextStyle style, FxSetText *set,
                     FxError *error);

/* A text's glyphs, their outlines and an index of them, as stdlib/lettering.fx reads it. */
FxStatus fx_text_lettering(FxFont *font, const FxSetText *set, FxWords *words, FxInkBox *box,
                           FxError *error);
/* A text in white on a clear ground, cropped to its ink. */
FxStatus fx_text_image(FxFont *font, const FxSetText *set, FxTexture *image, FxError *error);

#endif
