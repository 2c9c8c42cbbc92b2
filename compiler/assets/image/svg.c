/* SVG, which librsvg draws straight into the texture. Through libvips a point would be a pixel, and
 * not CSS's 4/3. */
#include "base/library.h"
#include "compiler/assets/image/svg_links.h"

#include <librsvg/rsvg.h>
#include <math.h>

enum {
    /* Of a drawing for which no size is asked. */
    MIN_SIDE = 1024,
    MAX_SIDE = 4096,
    /* Past this, libxml2 takes an embedded picture for an attack. */
    LONGEST_PLAIN_TEXT = 9 * 1000 * 1000,
    PIXELS_PER_INCH = 96,
};

#define CALLS(X)                                \
    X(cairo_create)                             \
    X(cairo_destroy)                            \
    X(cairo_image_surface_create_for_data)      \
    X(cairo_scale)                              \
    X(cairo_surface_destroy)                    \
    X(g_error_free)                             \
    X(g_memory_input_stream_new_from_data)      \
    X(g_object_unref)                           \
    X(rsvg_handle_get_geometry_for_layer)       \
    X(rsvg_handle_get_intrinsic_dimensions)     \
    X(rsvg_handle_get_intrinsic_size_in_pixels) \
    X(rsvg_handle_new_from_stream_sync)         \
    X(rsvg_handle_render_document)              \
    X(rsvg_handle_set_dpi)

typedef struct {
    CALLS(FX_SYMBOL_POINTER)
    RsvgHandle *document;
    GError *failure;
} Drawing;

/* The size that it states, or else that of its view box, or else as far as its ink reaches. */
static RsvgRectangle viewport_of(const Drawing *drawing) {
    RsvgRectangle box = {0};
    if (drawing->rsvg_handle_get_intrinsic_size_in_pixels(drawing->document, &box.width,
                                                          &box.height))
        return box;
    gboolean has_view_box;
    drawing->rsvg_handle_get_intrinsic_dimensions(drawing->document, NULL, NULL, NULL, NULL,
                                                  &has_view_box, &box);
    if (has_view_box)
        return (RsvgRectangle){0, 0, box.width, box.height};
    const RsvgRectangle by_css = {0, 0, 300, 150};
    drawing->rsvg_handle_get_geometry_for_layer(drawing->document, NULL, &by_css, &box, NULL, NULL);
    return (RsvgRectangle){0, 0, box.x + box.width, box.y + box.height};
}

static FxSize size_of(RsvgRectangle viewport, double scale) {
    return (FxSize){(uint32_t)fmin(fmax(round(viewport.width * scale), 1), INT32_MAX),
                    (uint32_t)fmin(fmax(round(viewport.height * scale), 1), INT32_MAX)};
}

/* Cairo's pixels have blue in the low byte, and levels that are multiplied by alpha. */
static void unpremultiply(uint32_t *words, size_t count) {
    for (uint32_t *word = words; word < words + count; word++) {
        const uint32_t alpha = *word >> 24;
        uint32_t straight = alpha;
        for (uint32_t shift = 0; alpha && shift < 24; shift += 8) {
            const uint32_t level = *word >> shift & UINT8_MAX;
            straight =
                straight << 8 | (level >= alpha       ? UINT8_MAX
                                 : alpha == UINT8_MAX ? level
                                                      : (level * UINT8_MAX + alpha / 2) / alpha);
        }
        *word = straight;
    }
}

static FxStatus draw(Drawing *drawing, const FxImageFile *file, const FxImageForm *form,
                     FxStill *still) {
    drawing->rsvg_handle_set_dpi(drawing->document, PIXELS_PER_INCH);
    const RsvgRectangle viewport = viewport_of(drawing);
    const double longer = fmax(viewport.width, viewport.height);
    if (!(viewport.width > 0 && viewport.height > 0 && isfinite(longer)))
        return FX_FAIL(file->error, FX_BAD_INPUT, "it is an SVG with no area; give it a viewBox");
    const double side =
        file->drawing_side ? file->drawing_side : fmin(fmax(longer, MIN_SIDE), MAX_SIDE);
    const FxSize size = size_of(viewport, side / longer);
    still->texture = fx_texture_new(file->arena, size, FX_TEXELS_BYTES);
    still->size = size_of(viewport, 1);
    still->is_drawing = true;
    FX_TRY(fx_image_reserve(file, 0));
    uint32_t *const words = still->texture.texels.words[0];
    cairo_surface_t *surface = drawing->cairo_image_surface_create_for_data(
        (unsigned char *)words, CAIRO_FORMAT_ARGB32, (int)size.width, (int)size.height,
        (int)(size.width * sizeof *words));
    cairo_t *pen = drawing->cairo_create(surface);
    drawing->cairo_scale(pen, size.width / viewport.width, size.height / viewport.height);
    drawing->rsvg_handle_render_document(drawing->document, pen, &viewport, &drawing->failure);
    drawing->cairo_destroy(pen);
    drawing->cairo_surface_destroy(surface);
    if (drawing->failure)
        return fx_image_refuse(file, form, drawing->failure->message);
    unpremultiply(words, (size_t)size.width * size.height);
    return FX_OK;
}

FxStatus fx_image_read_svg(const FxImageFile *file, const FxImageForm *form, FxStill *still) {
#define X(name) {#name, offsetof(Drawing, name)},
    static const FxLibrarySymbol symbols[] = {CALLS(X)};
#undef X
    Drawing drawing = {0};
    FX_TRY(fx_image_reserve(file, FX_LIBRARIES_SIZE));
    FX_TRY(fx_library_load("that needs librsvg", &(const char *){FX_RSVG_LIBRARY}, 1, symbols,
                           FX_COUNT_OF(symbols), &drawing, file->error));
    FxBytes text;
    FX_TRY(fx_svg_text(file, form, still, &text));
    GInputStream *stream =
        drawing.g_memory_input_stream_new_from_data(text.data, (gssize)text.size, NULL);
    drawing.document = drawing.rsvg_handle_new_from_stream_sync(
        stream, NULL,
        text.size > LONGEST_PLAIN_TEXT ? RSVG_HANDLE_FLAG_UNLIMITED : RSVG_HANDLE_FLAGS_NONE, NULL,
        &drawing.failure);
    const FxStatus status = drawing.document
                                ? draw(&drawing, file, form, still)
                                : fx_image_refuse(file, form, drawing.failure->message);
    if (drawing.failure)
        drawing.g_error_free(drawing.failure);
    if (drawing.document)
        drawing.g_object_unref(drawing.document);
    drawing.g_object_unref(stream);
    return status;
}
