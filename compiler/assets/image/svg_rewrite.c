#include "compiler/assets/image/svg_rewrite.h"

#include "compiler/limits.h"

FxStatus fx_svg_check_length(const FxImageFile *file, size_t length) {
    return length <= (size_t)FX_MAX_SVG_MIB << 20
               ? FX_OK
               : FX_FAIL(file->error, FX_BAD_INPUT, "an SVG, with its pictures, is at most %d MiB",
                         FX_MAX_SVG_MIB);
}

FxStatus fx_svg_rewrite(const FxSvgCalls *calls, const FxImageFile *file, const char *pattern,
                        FxSvgRewriter *rewriter, void *context, FxBytes *text) {
    const char *const source = text->data;
    GRegex *const regex = calls->g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    GMatchInfo *match;
    calls->g_regex_match_full(regex, source, (gssize)text->size, 0, 0, &match, NULL);
    FxText rewritten = fx_text(file->arena);
    FxStatus status = FX_OK;
    size_t copied = 0;
    for (; status == FX_OK && calls->g_match_info_matches(match);
         calls->g_match_info_next(match, NULL)) {
        char *groups[3] = {0};
        int start;
        int end;
        for (int i = 2; i >= 0; i--)
            if (calls->g_match_info_fetch_pos(match, i + 1, &start, &end) && start >= 0)
                groups[i] = fx_arena_string(file->arena, source + start, (size_t)(end - start));
        if (!groups[0])
            continue;
        fx_text_append(&rewritten, source + copied, (size_t)start - copied);
        copied = (size_t)end;
        status = rewriter(context, groups, &rewritten);
        if (status == FX_OK)
            status = fx_svg_check_length(file, rewritten.size);
    }
    calls->g_match_info_free(match);
    calls->g_regex_unref(regex);
    if (copied) {
        fx_text_append(&rewritten, source + copied, text->size - copied);
        *text = (FxBytes){rewritten.data, rewritten.size};
    }
    return status;
}
