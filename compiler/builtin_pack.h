/* The source of what libfx embeds: see format/builtin.h. */
#ifndef FX_COMPILER_BUILTIN_PACK_H
#define FX_COMPILER_BUILTIN_PACK_H

#include "base/text.h"

/* Writes one C file. With FX_CANVAS_KERNEL defined as a name, it is the pack's kernel under that
 * name, for whatever processor it is built for. Without, it defines `fx_builtin_pack`. */
FxStatus fx_builtin_pack_write(FxArena *arena, FxText *text, FxError *error);

/* The font's part of that file: `characters`, `kerning` and their sizes. It leaves the outlines to
 * be compressed. */
FxStatus fx_builtin_font_write(FxArena *arena, FxText *text, FxBytes *outlines, FxError *error);

#endif
