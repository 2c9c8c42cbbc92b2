/* Fonts. FreeType reads their files and outlines, and HarfBuzz chooses and places their glyphs.
 * Each library is loaded by the first text that needs it.
 *
 * Lengths are in units of FX_EM to the em, with y down. */
#ifndef FX_COMPILER_ASSETS_TEXT_FONT_H
#define FX_COMPILER_ASSETS_TEXT_FONT_H

#include "base/text.h"
#include "format/builtin.h"

typedef struct FxFont FxFont;

/* The one that is built into fxc. */
FxBytes fx_default_font(void);

typedef struct {
    const char *tag;
    double value;
} FxAxisSetting;

/* The registered axes, which a scene sets by name. */
typedef struct {
    const char *tag, *name;
} FxAxisName;

extern const FxAxisName fx_axis_names[5];
/* The tag itself, for any other axis. */
const char *fx_axis_name(const char *tag);

/* Which font of a file is wanted. All zero but its source is the first, in its default style. */
typedef struct {
    FxBytes content;  /* which must last as long as the font */
    const char *path; /* read in its place, if it is not null */
    uint32_t face;
    const char *face_name; /* in place of that number, or null */
    const char *style;     /* a named instance, or null */
    FX_LIST(FxAxisSetting) axes;
} FxFontRequest;

/* It stays open until the arena is freed, and keeps the glyphs that have been read from it. */
FxStatus fx_font_open(FxArena *arena, const FxFontRequest *request, FxFont **font, FxError *error);
bool fx_font_has(const FxFont *font, uint32_t character);
/* How far the baseline is below the middle of a line. */
int32_t fx_font_baseline(const FxFont *font);

typedef struct {
    int32_t low[2], high[2]; /* all 0 if there is no ink */
} FxInkBox;

/* Appends a glyph's outline in the form that stdlib/render/lettering.fx reads. */
FxStatus fx_font_outline(FxFont *font, uint32_t glyph, FxWords *words, FxInkBox *box,
                         FxError *error);

#endif
