/* The fonts that a scene gives a text, and what it is told of those that stand in for them. */
#ifndef FX_COMPILER_FRONTEND_BUILTINS_TEXT_FONTS_H
#define FX_COMPILER_FRONTEND_BUILTINS_TEXT_FONTS_H

#include "compiler/assets/text/typesetting.h"
#include "compiler/frontend/builtins/asset_parts.h"

typedef struct {
    FxWords numbers;      /* in the expander's list */
    const char *name;     /* the first one's file, as the scene spells it */
    const char *spelling; /* as a scene would list them, without the brackets */
} FxNamedFonts;

/* Reads a list of `Font`, and opens each, so that its faults are shown where it is named. False
 * after an error. */
bool fx_read_fonts(FxExpander *expander, FxSpan call, const FxValue *list, FxNamedFonts *named);

/* A list of the fallbacks that drew anything, for `fx_report_fallbacks`. */
const FxValue *fx_describe_fallbacks(FxExpander *expander, const FxNamedFonts *named,
                                     const FxFonts *fonts);
/* Lists their files among the scene's, and warns of each. */
void fx_report_fallbacks(FxExpander *expander, FxSpan text, const FxValue *fallbacks);

#endif
