#include "compiler/assets/image/svg_links.h"

#include "base/file.h"
#include "compiler/assets/image/svg_styles.h"
#include "compiler/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_LINK = 8
};

typedef struct {
    const FxSvgCalls *calls;
    const FxImageFile *file;
    const FxImageForm *form;
    FxStill *still;
    const char *outermost; /* the path of the SVG that the scene names */
    int depth;
} Drawing;

/* A comment; or an element that links to a file, with its address but for any fragment; or one that
 * embeds a file, with its address and its digits. */
static const char link_pattern[] =
    "<!--(?:[^-]++|-(?!->))*+-->|<(?:\\w+:)?(?:image|feImage|use)\\s[^>]*?\\bhref\\s*=\\s*"
    "(?|\"(?!\\s*data:)([^\"#]++)|'(?!\\s*data:)([^'#]++)"
    "|[\"'](\\s*data:[^\"',]*;base64,([^\"']++)))";

static FxStatus expand(const Drawing *drawing, FxBytes *text) {
    const FxImageFile *file = drawing->file;
    gzFile packed = drawing->calls->gzopen(file->path, "rbe");
    if (!packed)
        return FX_FAIL(file->error, FX_MACHINE, "%s", strerror(errno));
    FxText plain = fx_text(file->arena);
    char block[1 << 16];
    int length = 0;
    while (plain.size <= (size_t)FX_MAX_SVG_MIB << 20 &&
           (length = drawing->calls->gzread(packed, block, sizeof block)) > 0)
        fx_text_append(&plain, block, (size_t)length);
    *text = (FxBytes){plain.data, plain.size};
    return drawing->calls->gzclose(packed) == Z_OK && length >= 0
               ? FX_OK
               : fx_image_refuse(file, drawing->form, "it cannot be unpacked");
}

/* Without its declaration, which would name the old encoding. */
static FxStatus convert_utf16(const Drawing *drawing, FxBytes *text) {
    char *const plain = drawing->calls->g_convert(text->data, (gssize)text->size, "UTF-8", "UTF-16",
                                                  NULL, NULL, NULL);
    if (!plain)
        return fx_image_refuse(drawing->file, drawing->form, "its UTF-16 is broken");
    const char *const end = strncmp(plain, "<?xml ", strlen("<?xml ")) ? NULL : strchr(plain, '>');
    const char *const rest = fx_format(drawing->file->arena, "%s", end ? end + 1 : plain);
    *text = (FxBytes){rest, strlen(rest)};
    drawing->calls->g_free(plain);
    return FX_OK;
}

/* With its slash, or empty. */
static const char *folder_of(FxArena *arena, const char *path) {
    const char *const slash = strrchr(path, '/');
    return fx_arena_string(arena, path, slash ? (size_t)(slash + 1 - path) : 0);
}

/* The path is null if it is the drawing's own. */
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
    char *const name = drawing->calls->g_uri_unescape_string(spelled.data, NULL);
    const char *const own = name ? name : spelled.data;
    *path = fx_format(file->arena, "%s%s", own[0] == '/' ? "" : folder_of(file->arena, file->path),
                      own);
    drawing->calls->g_free(name);
    char real_folder[PATH_MAX];
    char real_path[PATH_MAX];
    const char *const folder = folder_of(file->arena, drawing->outermost);
    if (!realpath(*folder ? folder : ".", real_folder) || !realpath(*path, real_path))
        return FX_FAIL(file->error, FX_BAD_INPUT, "it links to \"%s\", which is missing", address);
    const size_t length = strlen(real_folder);
    if (length > 1 && (strncmp(real_path, real_folder, length) != 0 || real_path[length] != '/'))
        return FX_FAIL(file->error, FX_BAD_INPUT,
                       "it links to \"%s\", which is outside its folder; move that in, or embed it",
                       address);
    char own_path[PATH_MAX];
    if (realpath(file->path, own_path) && strcmp(own_path, real_path) == 0)
        *path = NULL;
    return FX_OK;
}

static void append_chunk(const FxSvgCalls *calls, FxText *png, const char *kind, FxBytes content) {
    const uint32_t length = __builtin_bswap32((uint32_t)content.size);
    fx_text_append(png, &length, sizeof length);
    const size_t start = png->size;
    fx_text_append(png, kind, 4);
    fx_text_append(png, content.data, content.size);
    const uint32_t sum = __builtin_bswap32(
        (uint32_t)calls->crc32_z(0, (const Bytef *)png->data + start, png->size - start));
    fx_text_append(png, &sum, sizeof sum);
}

static FxStatus png_of(const Drawing *drawing, const FxTexture *texture, FxBytes *content) {
    FxArena *arena = drawing->file->arena;
    const size_t width = texture->size.width;
    const FxTexelCodec codec = fx_texel_codec(arena, FX_TEXELS_BYTES);
    const FxTexels bytes = fx_texels_new(arena, FX_TEXELS_BYTES, width);
    FxLight *const light = FX_NEW(arena, FxLight, width);
    FxText rows = fx_text(arena);
    for (size_t y = 0; y < texture->size.height; y++) {
        fx_texels_decode(&texture->codec, fx_texels_from(texture->texels, y * width), width, light);
        fx_texels_encode(&codec, light, width, bytes);
        fx_text_append(&rows, "", 1); /* no filter */
        fx_text_append(&rows, bytes.words[0], width * sizeof(uint32_t));
    }
    uLongf size = drawing->calls->compressBound(rows.size);
    Bytef *const packed = FX_NEW(arena, Bytef, size);
    if (drawing->calls->compress2(packed, &size, (const Bytef *)rows.data, rows.size, 1) != Z_OK)
        return FX_FAIL(drawing->file->error, FX_MACHINE, "there is not enough memory");
    const struct {
        uint32_t width, height;
        uint8_t depth, model, rest[3];
    } __attribute__((packed)) header = {
        __builtin_bswap32(texture->size.width), __builtin_bswap32(texture->size.height), 8, 6, {0}};
    FxText png = fx_text(arena);
    fx_text_print(&png, "\x89PNG\r\n\x1a\n");
    append_chunk(drawing->calls, &png, "IHDR", (FxBytes){&header, sizeof header});
    append_chunk(drawing->calls, &png, "IDAT", (FxBytes){packed, size});
    append_chunk(drawing->calls, &png, "IEND", (FxBytes){"", 0});
    *content = (FxBytes){png.data, png.size};
    return FX_OK;
}

static FxStatus whole_text(Drawing *drawing, FxBytes *text);

/* Makes a picture one that librsvg draws. It leaves out in silence what it cannot decode, so each
 * is decoded here too. */
static FxStatus adapt(const Drawing *drawing, const FxImageFile *inner, FxBytes *content,
                      const char **type) {
    static const struct {
        const char *form, *type;
    } types[] = {{"a PNG", "png"}, {"a JPEG", "jpeg"}, {"a GIF", "gif"}};
    const FxImageForm *form = fx_image_form(inner->path, inner->content);
    *content = inner->content;
    if (form && form->reader == FX_READ_AS_SVG) {
        Drawing nested = *drawing;
        nested.file = inner;
        *type = "svg+xml";
        return ++nested.depth > DEEPEST_LINK
                   ? FX_FAIL(inner->error, FX_BAD_INPUT, "its links go round in a circle")
                   : whole_text(&nested, content);
    }
    /* Those readers need a file. gdk-pixbuf has a BMP's, which Inkscape embeds as it is. */
    if (form && !*inner->path &&
        (form->reader == FX_READ_BY_MAGICK || form->reader == FX_READ_BY_FFMPEG)) {
        *type = "bmp";
        return strcmp(form->name, "a BMP") == 0
                   ? FX_OK
                   : FX_FAIL(inner->error, FX_BAD_INPUT, "it is %s; embed a PNG", form->name);
    }
    FxStill still;
    FX_TRY(fx_image_import(inner, &still));
    for (size_t i = 0; form && i < FX_COUNT_OF(types); i++)
        if (strcmp(form->name, types[i].form) == 0) {
            *type = types[i].type;
            return FX_OK;
        }
    *type = "png";
    return png_of(drawing, &still.texture, content);
}

/* Inkscape breaks the lines of digits with "&#10;". Gives any fragment that follows them. */
static const char *decode_digits(const Drawing *drawing, char *digits, FxBytes *content) {
    char *kept = digits;
    const char *at = digits;
    while (*at && *at != '#')
        if (*at == '&')
            at += strcspn(at, ";");
        else
            *kept++ = *at++;
    const char *const fragment = fx_format(drawing->file->arena, "%s", at);
    *kept = '\0';
    *content = (FxBytes){digits, 0};
    if (kept - digits > 1)
        drawing->calls->g_base64_decode_inplace(digits, &content->size);
    return fragment;
}

static FxStatus embed_link(void *context, char *const groups[3], FxText *embedded) {
    const Drawing *drawing = context;
    const FxImageFile *file = drawing->file;
    FxError error;
    FxImageFile inner = {file->arena, "", .error = &error};
    const char *fragment = "";
    if (groups[1]) {
        fragment = decode_digits(drawing, groups[1], &inner.content);
    } else {
        FX_TRY(find_link(drawing, groups[0], &inner.path));
        if (!inner.path)
            return FX_OK;
        FX_TRY(fx_file_read(file->arena, inner.path, &inner.content, file->error));
        FX_PUSH(file->arena, drawing->still->companions, inner.path);
    }
    FxBytes content;
    const char *type;
    const FxStatus status = adapt(drawing, &inner, &content, &type);
    if (status != FX_OK && drawing->depth)
        return FX_FAIL(file->error, status, "%s", error.message);
    if (status != FX_OK)
        return groups[1]
                   ? FX_FAIL(file->error, status, "in a picture that it embeds: %s", error.message)
                   : FX_FAIL(file->error, status, "in \"%s\": %s", groups[0], error.message);
    char *const digits = drawing->calls->g_base64_encode(content.data, content.size);
    fx_text_print(embedded, "data:image/%s;base64,%s%s", type, digits, fragment);
    drawing->calls->g_free(digits);
    return FX_OK;
}

static FxStatus whole_text(Drawing *drawing, FxBytes *text) {
    const FxImageFile *file = drawing->file;
    *text = file->content;
    if (*(const char *)text->data == '\x1f')
        FX_TRY(expand(drawing, text));
    FX_TRY(fx_svg_check_length(file, text->size));
    if (fx_image_is_utf16(*text))
        FX_TRY(convert_utf16(drawing, text));
    FX_TRY(fx_svg_resolve_variables(drawing->calls, file, text));
    return fx_svg_rewrite(drawing->calls, file, link_pattern, embed_link, drawing, text);
}

FxStatus fx_svg_text(const FxImageFile *file, const FxImageForm *form, FxStill *still,
                     FxBytes *text) {
#define X(name) {#name, offsetof(FxSvgCalls, name)},
    static const FxLibrarySymbol symbols[] = {FX_SVG_CALLS(X)};
#undef X
    FxSvgCalls calls;
    FX_TRY(fx_library_load("that needs librsvg", &(const char *){FX_RSVG_LIBRARY}, 1, symbols,
                           FX_COUNT_OF(symbols), &calls, file->error));
    return whole_text(&(Drawing){&calls, file, form, still, file->path, 0}, text);
}
