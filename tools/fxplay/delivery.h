/* The files that -o stands for: their names, their encoding, and whether they are there already.
 *
 * Each file carries a stamp, a hash of the scene and of every setting that reaches its pixels, with
 * its frame's number. The device, the machine and the pack's native builds are no part of it. */
#ifndef FX_TOOLS_FXPLAY_DELIVERY_H
#define FX_TOOLS_FXPLAY_DELIVERY_H

#include "base/hash.h"
#include "tools/common/sequence.h"
#include "tools/fxplay/session.h"
#include "tools/media/png.h"
#include "tools/media/video.h"

typedef struct {
    const FxSession *session;
    FxWords frames;
    FxEncoding encoding;
    bool is_video;
    FxSequence color;
    FxSequence passes[FX_PASS_COUNT]; /* with no path if not asked for */
    FxHash settings;
    FxVideoSpec video;
    const char *lack; /* why PNG stands in for the format that was asked; else null */
} FxDelivery;

typedef struct {
    char text[FX_STAMP_SIZE];
} FxStamp;

/* Whether a name is that of one picture, not of a video or a numbered sequence. */
bool fx_is_still(const char *path);

/* The hash in the stamps of pictures that are rendered with this kind of alpha. */
FxHash fx_hash_settings(const FxSession *session, const FxEncodingWish *alpha);

/* Fails if the name, the options or the size cannot work, or the guard refuses one of the files.
 * It writes none. */
FxStatus fx_delivery_plan(FxDelivery *delivery, const FxSession *session, const FxWords *frames,
                          FxError *error);
/* If FFmpeg cannot write the format, says so and turns to PNG. The outcome is then a failure, once
 * the frames are safe. All zero has a good outcome. */
FxStatus fx_delivery_fall_back(FxDelivery *delivery, FxError *error);
FxStatus fx_delivery_outcome(const FxDelivery *delivery, FxError *error);

/* `pass` is an FxExtraPass, or FX_NONE for the picture itself. */
FxStamp fx_stamp(FxHash settings, uint32_t pass, uint32_t frame);
FxStillHeader fx_delivery_png(const FxDelivery *delivery, uint32_t frame);

/* The frames that lack a whole file with the right stamp. A video lacks all or none. */
FxWords fx_delivery_missing(const FxDelivery *delivery);
/* The same, and it says what is kept. */
FxWords fx_delivery_skip_existing(const FxDelivery *delivery);

/* Empty unless there is a regular file that can be read. */
FxBytes fx_read_frame_file(FxArena *arena, const FxSequence *names, uint32_t frame);

#endif
