/* Changes the text of an SVG before librsvg reads it, with the libraries that come with that. */
#ifndef FX_COMPILER_ASSETS_IMAGE_SVG_REWRITE_H
#define FX_COMPILER_ASSETS_IMAGE_SVG_REWRITE_H

#include "base/library.h"
#include "compiler/assets/image/form.h"

#include <glib.h>
#include <zlib.h>

#define FX_SVG_CALLS(X)        \
    X(compress2)               \
    X(compressBound)           \
    X(crc32_z)                 \
    X(g_base64_decode_inplace) \
    X(g_base64_encode)         \
    X(g_convert)               \
    X(g_free)                  \
    X(g_match_info_fetch_pos)  \
    X(g_match_info_free)       \
    X(g_match_info_matches)    \
    X(g_match_info_next)       \
    X(g_regex_match_full)      \
    X(g_regex_new)             \
    X(g_regex_unref)           \
    X(g_uri_unescape_string)   \
    X(gzclose)                 \
    X(gzopen)                  \
    X(gzread)

typedef struct {
    FX_SVG_CALLS(FX_SYMBOL_POINTER)
} FxSvgCalls;

/* Appends what is to stand for `groups[0]`, which is a pattern's first group. It may have two more;
 * one that did not match is null. */
typedef FxStatus FxSvgRewriter(void *context, char *const groups[3], FxText *text);

/* A match without the first group is left as it is. */
FxStatus fx_svg_rewrite(const FxSvgCalls *calls, const FxImageFile *file, const char *pattern,
                        FxSvgRewriter *rewriter, void *context, FxBytes *text);
FxStatus fx_svg_check_length(const FxImageFile *file, size_t length);

#endif
