/* From rendered pixels to the frame that a video codec takes: BT.709 or RGB by swscale, or a
 * palette for each frame by libavfilter, which is loaded only for that. */
#ifndef FX_TOOLS_MEDIA_CONVERTER_H
#define FX_TOOLS_MEDIA_CONVERTER_H

#include "base/arena.h"
#include "tools/media/encoding.h"
#include "tools/media/ffmpeg.h"

typedef struct FxConverter FxConverter;

/* Whether the libraries that `codec` needs, beyond FxFfmpeg's, are installed. */
FxStatus fx_converter_find(const FxCodec *codec, FxError *error);

/* `encoder` is open. Close the converter even if this fails. */
FxStatus fx_converter_open(FxArena *arena, const FxCodec *codec, FxEncoder *encoder,
                           FxConverter **converter, FxError *error);
/* Converts and encodes the next frame. Null pixels drain the converter and the codec. */
FxStatus fx_converter_write(FxConverter *converter, const void *pixels, FxError *error);
void fx_converter_close(FxConverter *converter);

#endif
