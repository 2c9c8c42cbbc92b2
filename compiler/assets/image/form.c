#include "compiler/assets/image/form.h"

#include <string.h>
#include <strings.h>

enum {
    TEXT_REACH = 64 * 1024 /* an SVG's root may follow long comments */
};

/* Bytes that a file has at an offset, or the extensions that it has, each between dots. */
typedef struct {
    size_t offset, size;
    const char *bytes;
    const char *extensions;
    FxImageForm form;
} Rule;

#define AT(offset, bytes) offset, sizeof(bytes) - 1, bytes
#define ANY 0, 0, ""
#define VIPS(name, loader) \
    { name, FX_READ_BY_VIPS, loader }
#define MAGICK(name, coder) \
    { name, FX_READ_BY_MAGICK, coder }
#define FFMPEG(name) \
    { name, FX_READ_BY_FFMPEG, NULL }
#define UNREAD(name, advice) \
    { name, FX_READ_BY_NONE, advice }

static const char export[] = "save it as a PNG or a TIFF";
static const char listen[] = "it holds no picture";
static const char raw_extensions[] = ".dng.cr2.cr3.nef.nrw.arw.orf.rw2.raf.pef.srw.";

/* The first that fits decides. A camera's raw file is a TIFF whose first picture is a thumbnail. */
static const Rule rules[] = {
    {AT(0, "\x89PNG"), NULL, VIPS("a PNG", "pngload_source")},
    {AT(0, "\xff\xd8\xff\xf7"), NULL, FFMPEG("a JPEG-LS")},
    {AT(0, "\xff\xd8\xff"), NULL, VIPS("a JPEG", "jpegload_source")},
    {ANY, raw_extensions, UNREAD("a camera's raw file", "develop it, and save a TIFF or a JPEG")},
    {AT(0, "II*\0"), NULL, VIPS("a TIFF", "tiffload_source")},
    {AT(0, "II+\0"), NULL, VIPS("a TIFF", "tiffload_source")},
    {AT(0, "MM\0*"), NULL, VIPS("a TIFF", "tiffload_source")},
    {AT(0, "MM\0+"), NULL, VIPS("a TIFF", "tiffload_source")},
    {AT(8, "WEBP"), NULL, VIPS("a WebP", "webpload_source")},
    {AT(0, "GIF8"), NULL, VIPS("a GIF", "gifload_source")},
    {AT(4, "ftypavi"), NULL, VIPS("an AVIF", "heifload_source")},
    {AT(4, "ftyphe"), NULL, VIPS("a HEIC", "heifload_source")},
    {AT(4, "ftypmif"), NULL, VIPS("a HEIF", "heifload_source")},
    {AT(4, "ftypmsf"), NULL, VIPS("a HEIF", "heifload_source")},
    {AT(0, "\xff\x0a"), NULL, VIPS("a JPEG XL", "jxlload_source")},
    {AT(4, "JXL \r\n"), NULL, VIPS("a JPEG XL", "jxlload_source")},
    {AT(0, "#?R"), NULL, VIPS("a Radiance picture", "radload_source")},
    {AT(0, "PF\n"), NULL, {"a PFM", FX_READ_AS_PFM, NULL}},
    {AT(0, "Pf\n"), NULL, {"a PFM", FX_READ_AS_PFM, NULL}},
    {AT(0, "v/1\1"), NULL, {"an EXR", FX_READ_AS_EXR, NULL}},
    {AT(0, "\x1f\x8b"), ".svgz.svg.", {"an SVG", FX_READ_AS_SVG, NULL}},
    {AT(4, "jP  "), NULL, MAGICK("a JPEG 2000", "JP2")},
    {AT(0, "\xff\x4f\xff\x51"), NULL, MAGICK("a JPEG 2000", "J2K")},
    {AT(0, "BM"), NULL, MAGICK("a BMP", "BMP")},
    {AT(0, "8BPS"), NULL, MAGICK("a Photoshop file", "PSD")},
    {AT(0, "SDPX"), NULL, MAGICK("a DPX", "DPX")},
    {AT(0, "XPDS"), NULL, MAGICK("a DPX", "DPX")},
    {AT(0, "DDS "), NULL, MAGICK("a DDS", "DDS")},
    {AT(0, "\x01\xda"), NULL, MAGICK("an SGI picture", "SGI")},
    {AT(0, "\x59\xa6\x6a\x95"), NULL, MAGICK("a Sun raster", "SUN")},
    {AT(0, "P1"), NULL, MAGICK("a PNM", "PNM")},
    {AT(0, "P2"), NULL, MAGICK("a PNM", "PNM")},
    {AT(0, "P3"), NULL, MAGICK("a PNM", "PNM")},
    {AT(0, "P4"), NULL, MAGICK("a PNM", "PNM")},
    {AT(0, "P5"), NULL, MAGICK("a PNM", "PNM")},
    {AT(0, "P6"), NULL, MAGICK("a PNM", "PNM")},
    {AT(0, "P7"), NULL, MAGICK("a PAM", "PAM")},
    {AT(0, "\x0a"), ".pcx.", MAGICK("a PCX", "PCX")},
    {AT(0, "\0\0\1\0"), ".ico.", MAGICK("an icon", "ICO")},
    {ANY, ".tga.", MAGICK("a TGA", "TGA")},
    {AT(0, "qoif"), NULL, FFMPEG("a QOI")},
    {AT(0, "gimp xcf"), NULL, UNREAD("a GIMP file", export)},
    {AT(1, "KTX"), NULL, UNREAD("a KTX texture", export)},
    {AT(0, "\x80\x2a\x5f\xd7"), NULL, UNREAD("a Cineon file", export)},
    {ANY, ".xpm.xbm.xwd.iff.lbm.pict.pct.fits.", FFMPEG("a picture of an old kind")},
    {AT(0, "%PDF"), NULL, UNREAD("a PDF", "save it as an SVG or a PNG")},
    {AT(0, "%!PS"), NULL, UNREAD("PostScript", "save it as an SVG or a PNG")},
    {AT(0, "PK\3\4"), NULL, UNREAD("a ZIP archive", export)},
    {AT(8, "WAVE"), NULL, UNREAD("a sound", listen)},
    {AT(0, "fLaC"), NULL, UNREAD("a sound", listen)},
    {AT(0, "ID3"), NULL, UNREAD("a sound", listen)},
    {AT(4, "ftypM4A"), NULL, UNREAD("a sound", listen)},
    {AT(4, "ftyp"), NULL, FFMPEG("a video")},
    {AT(0, "\x1a\x45\xdf\xa3"), NULL, FFMPEG("a video")},
    {AT(8, "AVI "), NULL, FFMPEG("a video")},
    {ANY, ".mov.mpg.mpeg.vob.ts.mts.m2ts.flv.mxf.ogv.wmv.y4m.dv.", FFMPEG("a video")},
    {AT(0, "glTF"), NULL, UNREAD("a model", "use `model`")},
};

static bool has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    const size_t length = dot ? strlen(dot) : 0;
    for (const char *at = extensions; length && at[1]; at = strchr(at + 1, '.'))
        if (strncasecmp(at, dot, length) == 0 && at[length] == '.')
            return true;
    return false;
}

bool fx_image_is_utf16(FxBytes content) {
    return content.size >= 2 &&
           (memcmp(content.data, "\xff\xfe", 2) == 0 || memcmp(content.data, "\xfe\xff", 2) == 0);
}

static const char *find_text(FxBytes content, const char *text, size_t size) {
    return memmem(content.data, content.size < TEXT_REACH ? content.size : TEXT_REACH, text, size);
}

const FxImageForm *fx_image_form(const char *path, FxBytes content) {
    static const FxImageForm drawing = {"an SVG", FX_READ_AS_SVG, NULL};
    static const FxImageForm page = UNREAD("a web page", "save the picture itself");
    for (const Rule *rule = rules; rule < rules + FX_COUNT_OF(rules); rule++)
        if (content.size >= rule->offset + rule->size &&
            memcmp((const char *)content.data + rule->offset, rule->bytes, rule->size) == 0 &&
            (!rule->extensions || has_extension(path, rule->extensions)))
            return &rule->form;
    const char *const root = fx_image_is_utf16(content) ? find_text(content, "<\0s\0v\0g", 7)
                                                        : find_text(content, "<svg", 4);
    const char *const html = find_text(content, "<html", 5);
    return html && (!root || html < root) ? &page : root ? &drawing : NULL;
}
