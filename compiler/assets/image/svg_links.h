/* The text of an SVG, whole. librsvg is given no address to find files from, so the pictures that a
 * drawing links to are read here and embedded. */
#ifndef FX_COMPILER_ASSETS_IMAGE_SVG_LINKS_H
#define FX_COMPILER_ASSETS_IMAGE_SVG_LINKS_H

#include "compiler/assets/image/form.h"

#define FX_RSVG_LIBRARY "librsvg-2.so.2"

/* Unpacks it if need be, and lists the files that it reads among the still's companions. */
FxStatus fx_svg_text(const FxImageFile *file, const FxImageForm *form, FxStill *still,
                     FxBytes *text);

#endif
