/* CSS's custom properties, which librsvg does not know: it would leave out `fill="var(--a, red)"`.
 */
#ifndef FX_COMPILER_ASSETS_IMAGE_SVG_STYLES_H
#define FX_COMPILER_ASSETS_IMAGE_SVG_STYLES_H

#include "compiler/assets/image/svg_rewrite.h"

/* Puts its value, or else its fallback, in the place of each `var()`. */
FxStatus fx_svg_resolve_variables(const FxSvgCalls *calls, const FxImageFile *file, FxBytes *text);

#endif
