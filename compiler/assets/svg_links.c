#include "compiler/assets/svg_links.h"

#include "base/file.h"
#include "base/library.h"
#include "compiler/limits.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define CALLS(X)              \
    X(g_base64_encode)        \
    X(g_free)                 \
    X(g_match_info_fetch_pos) \
    X(g_match_info_free)      \
    X(g_match_info_matches)   \
    X(g_match_info_next)      \
    X(g_regex_match_full)     \
    X(g_regex_new)            \
    X(g_regex_unref)          \
    X(g_uri_unescape_string)  \
    X(gzclose)                \
    X(gzopen)                 \
    X(gzread)

typedef struct {
    CALLS(FX_SYMBOL_POINTER)
    const FxImageFile *file;
    const FxImageForm *form;
    FxStill *still;
} Drawing;

/* A comment; or an element that links to a file, with its address but for any fragment. */
static const char link_pattern[] =
    "<!--(?:[^-]++|-(?!->))*+-->|<(?:\\w+:)?(?:image|feImage|use)\\s[^>]*?\\bhref\\s*=\\s*"
    "(?|\"(?!\\s*data:)([^\"#]++)|'(?!\\s*data:)([^'#]++))";

static FxStatus expand(const Drawing *drawing, FxBytes *text) {
    const FxImageFile *file = drawing->file;
    gzFile packed = drawing->gzopen(file->path, "rbe");
    if (!packed)
        return FX_FAIL(file->error, FX_MACHINE, "%s", strerror(errno));
    FxText plain = fx_text(file->arena);
    char block[1 << 16];
    int length = 0;
    while (plain.size <= (size_t)FX_MAX_SVG_MIB << 20 &&
           (length = drawing->gzread(packed, block, sizeof block)) > 0)
        fx_text_append(&plain, block, (size_t)length);
    *text = (FxBytes){plain.data, plain.size};
    return drawing->gzclose(packed) == Z_OK && length >= 0
               ? FX_OK
               : fx_image_refuse(file, drawing->form, "it cannot be unpacked");
}

static FxStatus find_link(const Drawing *drawing, const char *address, const char **path) {
    const FxImageFile *file = drawing->file;
    const bool is_file_uri = strncmp(address, "file://", strlen("file://")) == 0;
    if (!is_file_uri && strstr(address, "://"))
        return FX_FAIL(file->error, FX_BAD_INPUT,
                       "it links to %s, but only local files are read; embed that", address);
    FxText spelled = fx_text(file->arena);
    for (const char *at = address + (is_file_uri ? strlen("file://") : 0); *at; at++) {
        fx_text_append(&spelled, at, 1);
        at += strncmp(at, "&amp;", strlen("&amp;")) == 0 ? strlen("amp;") : 0;
    }
    char *const name = drawing->g_uri_unescape_string(spelled.data, NULL);
    const char *const own = name ? name : spelled.data;
    const char *const slash = strrchr(file->path, '/');
    const char *const folder =
        fx_arena_string(file->arena, file->path, slash ? (size_t)(slash + 1 - file->path) : 0);
    *path = fx_format(file->arena, "%s%s", own[0] == '/' ? "" : folder, own);
    drawing->g_free(name);
    char real_folder[PATH_MAX];
    char real_path[PATH_MAX];
    if (!realpath(slash ? folder : ".", real_folder) || !realpath(*path, real_path))
        return FX_FAIL(file->error, FX_BAD_INPUT, "it links to \"%s\", which is missing", address);
    const size_t length = strlen(real_folder);
    if (length > 1 && (strncmp(real_path, real_folder, length) != 0 || real_path[length] != '/'))
        return FX_FAIL(file->error, FX_BAD_INPUT,
                       "it links to \"%s\", which is outside its folder; move that in, or embed it",
                       address);
    return FX_OK;
}

static FxStatus embed_link(const Drawing *drawing, const char *address, FxText *embedded) {
    static const struct {
        const char *form, *type;
    } types[] = {{"a PNG", "png"}, {"a JPEG", "jpeg"}, {"a GIF", "gif"}, {"an SVG", "svg+xml"}};
    const FxImageFile *file = drawing->file;
    const char *path;
    FxBytes content;
    FX_TRY(find_link(drawing, address, &path));
    FX_TRY(fx_file_read(file->arena, path, &content, file->error));
    FX_PUSH(file->arena, drawing->still->companions, path);
    const FxImageForm *form = fx_image_form(path, content);
    for (size_t i = 0; form && i < FX_COUNT_OF(types); i++)
        if (strcmp(form->name, types[i].form) == 0) {
            char *const digits = drawing->g_base64_encode(content.data, content.size);
            fx_text_print(embedded, "data:image/%s;base64,%s", types[i].type, digits);
            drawing->g_free(digits);
            return FX_OK;
        }
    return FX_FAIL(file->error, FX_BAD_INPUT,
                   "it links to \"%s\", which is no PNG, JPEG, GIF or SVG", address);
}

static FxStatus check_length(const FxImageFile *file, size_t length) {
    return length <= (size_t)FX_MAX_SVG_MIB << 20
               ? FX_OK
               : FX_FAIL(file->error, FX_BAD_INPUT, "an SVG, with its pictures, is at most %d MiB",
                         FX_MAX_SVG_MIB);
}

static FxStatus embed_links(const Drawing *drawing, FxBytes *text) {
    FxArena *arena = drawing->file->arena;
    const char *const source = text->data;
    GRegex *const pattern = drawing->g_regex_new(link_pattern, G_REGEX_RAW, 0, NULL);
    GMatchInfo *match;
    drawing->g_regex_match_full(pattern, source, (gssize)text->size, 0, 0, &match, NULL);
    FxText embedded = fx_text(arena);
    FxStatus status = FX_OK;
    size_t copied = 0;
    for (; status == FX_OK && drawing->g_match_info_matches(match);
         drawing->g_match_info_next(match, NULL)) {
        int start;
        int end;
        if (!drawing->g_match_info_fetch_pos(match, 1, &start, &end) || start < 0)
            continue;
        fx_text_append(&embedded, source + copied, (size_t)start - copied);
        copied = (size_t)end;
        status = embed_link(drawing, fx_arena_string(arena, source + start, (size_t)(end - start)),
                            &embedded);
        if (status == FX_OK)
            status = check_length(drawing->file, embedded.size);
    }
    drawing->g_match_info_free(match);
    drawing->g_regex_unref(pattern);
    fx_text_append(&embedded, source + copied, text->size - copied);
    *text = (FxBytes){embedded.data, embedded.size};
    return status;
}

FxStatus fx_svg_text(const FxImageFile *file, const FxImageForm *form, FxStill *still,
                     FxBytes *text) {
#define X(name) {#name, offsetof(Drawing, name)},
    static const FxLibrarySymbol symbols[] = {CALLS(X)};
#undef X
    Drawing drawing = {.file = file, .form = form, .still = still};
    FX_TRY(fx_library_load("that needs librsvg", &(const char *){FX_RSVG_LIBRARY}, 1, symbols,
                           FX_COUNT_OF(symbols), &drawing, file->error));
    *text = file->content;
    if (*(const char *)text->data == '\x1f')
        FX_TRY(expand(&drawing, text));
    FX_TRY(check_length(file, text->size));
    return embed_links(&drawing, text);
}
