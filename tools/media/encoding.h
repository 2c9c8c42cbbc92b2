/* The formats that the tools write: a row of data for each kind of file and each codec, and the
 * choice among them. Nothing here loads FFmpeg. */
#ifndef FX_TOOLS_MEDIA_ENCODING_H
#define FX_TOOLS_MEDIA_ENCODING_H

#include "api/player.h"
#include "base/error.h"

#include <libavutil/pixfmt.h>

enum {
    FX_BEST_QUALITY = 100,
    FX_STAMP_SIZE = 64 /* of the text by which a file says what it was made from */
};

/* What a codec is fed: red, green, blue and alpha, top row first. The value is a sample's size. */
typedef enum {
    FX_SAMPLES_8 = 1,    /* sRGB, with straight alpha */
    FX_SAMPLES_16 = 2,   /* the same, in the host's byte order */
    FX_SAMPLES_FLOAT = 4 /* linear light, premultiplied */
} FxSamples;

/* The option of FFmpeg's that a quality sets, and its values. */
typedef struct {
    const char *option; /* null if there is nothing to trade */
    int worst, best, usual;
} FxQualityScale;

typedef struct {
    const char *name;  /* for --codec */
    const char *title; /* for messages */
    FxSamples samples;
    bool takes_alpha;
    const char *encoder; /* FFmpeg's; null for PNG, which needs no FFmpeg */
    const char *options; /* "key=value,key=value" */
    FxQualityScale quality;
    enum AVPixelFormat opaque, transparent;
    bool is_yuv;     /* BT.709 in limited range; otherwise RGB */
    const char *tag; /* in MP4 and MOV, where FFmpeg's own choice plays in fewer places */
    bool needs_even_size;
    uint32_t shortest_side, longest_side;
} FxCodec;

typedef struct {
    const char *encoder;
    const char *options;
    int sample_format;  /* an AVSampleFormat */
    uint32_t only_rate; /* or 0 */
    bool is_lossless;
} FxSoundCodec;

typedef struct {
    const char *extension;
    const char *codecs[6]; /* the first that will do is the default */
    const char *muxer;     /* null for a picture */
    const char *options;
    const FxSoundCodec *sound; /* null if it is silent */
    uint32_t most_rate;        /* frames a second that its clock can tell apart; 0: any */
} FxContainer;

/* All zero asks for the defaults. */
typedef struct {
    const char *codec;
    uint32_t quality; /* 1 to FX_BEST_QUALITY */
    bool has_alpha;
    bool blends_light; /* straight alpha is for blending linear light, not sRGB levels */
} FxEncodingRequest;

typedef struct {
    const FxContainer *container;
    const FxCodec *codec;
    int quality; /* the value of the codec's option */
    bool has_alpha;
} FxEncoding;

/* By the path's extension. Null if there is none. */
const FxContainer *fx_container_of(const char *path);

/* A failure of these is FX_BAD_USAGE, and says what would work. */
FxStatus fx_encoding_choose(const char *path, const FxEncodingRequest *request,
                            FxEncoding *encoding, FxError *error);
FxStatus fx_encoding_check(const FxEncoding *encoding, uint32_t width, uint32_t height,
                           FxRatio rate, FxError *error);

/* The PNG that holds all that a video's codec is fed. */
FxEncoding fx_encoding_of_frames(const FxEncoding *video);

#endif
