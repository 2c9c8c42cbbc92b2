/* Glyphs in a font's SVG table, which librsvg draws. A document is given no address, so it can name
 * no other file. */
#include "compiler/assets/text/font_parts.h"

#include <librsvg/rsvg.h>
#include <math.h>
#include <string.h>

#define SVG_CALLS(X)                       \
    X(cairo_create)                        \
    X(cairo_destroy)                       \
    X(cairo_image_surface_create_for_data) \
    X(cairo_scale)                         \
    X(cairo_surface_destroy)               \
    X(cairo_translate)                     \
    X(g_object_unref)                      \
    X(rsvg_handle_get_geometry_for_layer)  \
    X(rsvg_handle_new_from_data)           \
    X(rsvg_handle_render_layer)

/* One document may hold thousands of glyphs, so the latest is kept. */
struct FxSvgReader {
    SVG_CALLS(FX_SYMBOL_POINTER)
    const char *source;
    RsvgHandle *document;
};

void fx_svg_close(FxSvgReader *reader) {
    if (reader && reader->document)
        reader->g_object_unref(reader->document);
}

static FxStatus open_document(FxFont *font, uint32_t glyph, FxError *error) {
    static const char *const files[] = {"librsvg-2.so.2"};
#define X(name) {#name, offsetof(FxSvgReader, name)},
    static const FxLibrarySymbol symbols[] = {SVG_CALLS(X)};
#undef X
    FxSvgReader *reader = font->svg ? font->svg : FX_NEW(font->arena, FxSvgReader, 1);
    if (!font->svg)
        FX_TRY(fx_library_load("a font of SVG glyphs needs librsvg", files, FX_COUNT_OF(files),
                               symbols, FX_COUNT_OF(symbols), reader, error));
    font->svg = reader;
    hb_blob_t *blob = font->calls.hb_ot_color_glyph_reference_svg(font->tables, glyph);
    unsigned size;
    const char *source = font->calls.hb_blob_get_data(blob, &size);
    font->calls.hb_blob_destroy(blob); /* the face keeps the table */
    if (source == reader->source)
        return FX_OK;
    if (memmem(source, size, "var(--", strlen("var(--")))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "the font's glyphs are SVG with colours from a palette, a form that is not "
                       "read; use its edition in CBDT, sbix or COLR version 0");
    fx_svg_close(reader);
    reader->source = source;
    reader->document = reader->rsvg_handle_new_from_data((const guint8 *)source, size, NULL);
    return reader->document ? FX_OK : fx_glyph_fault(0, glyph, error);
}

static int32_t clamp_units(double units) {
    return (int32_t)fmin(fmax(units, -(1 << 24)), 1 << 24);
}

/* A document's viewport is the em square, whose top left corner is the glyph's origin. */
FxStatus fx_svg_glyph(FxFont *font, uint32_t glyph, FxGlyphPicture *picture, FxError *error) {
    FX_TRY(open_document(font, glyph, error));
    const FxSvgReader *reader = font->svg;
    const char *id = fx_format(font->arena, "#glyph%u", glyph);
    const RsvgRectangle em = {0, 0, font->face->units_per_EM, font->face->units_per_EM};
    RsvgRectangle ink;
    if (!reader->rsvg_handle_get_geometry_for_layer(reader->document, id, &em, &ink, NULL, NULL))
        return fx_glyph_fault(0, glyph, error);
    const double units = FX_EM / em.width;
    picture->box =
        (FxInkBox){{clamp_units(floor(ink.x * units)), clamp_units(floor(ink.y * units))},
                   {clamp_units(ceil((ink.x + ink.width) * units)),
                    clamp_units(ceil((ink.y + ink.height) * units))}};
    FX_TRY(fx_picture_begin(font->arena, glyph, picture, error));
    const FxRaster *raster = &picture->raster;
    cairo_surface_t *surface = reader->cairo_image_surface_create_for_data(
        (uint8_t *)raster->pixels, CAIRO_FORMAT_ARGB32, (int)raster->width, (int)raster->height,
        4 * (int)raster->width);
    cairo_t *cairo = reader->cairo_create(surface);
    reader->cairo_scale(cairo, FX_PICTURE_EM / em.width, FX_PICTURE_EM / em.width);
    reader->cairo_translate(cairo, -picture->box.low[0] / units, -picture->box.low[1] / units);
    const bool is_drawn = reader->rsvg_handle_render_layer(reader->document, cairo, id, &em, NULL);
    reader->cairo_destroy(cairo);
    reader->cairo_surface_destroy(surface);
    for (size_t at = 0; at < (size_t)raster->width * raster->height; at++) {
        uint32_t argb;
        memcpy(&argb, raster->pixels[at], sizeof argb);
        for (int i = 0; i < 4; i++)
            raster->pixels[at][i] = (uint8_t)(argb >> 8 * (i < 3 ? 2 - i : i));
    }
    return is_drawn ? FX_OK : fx_glyph_fault(0, glyph, error);
}
