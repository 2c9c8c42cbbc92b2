/* The files that -o stands for: their names, their encoding, and whether they are there already.
 *
 * Each file carries a stamp, a hash of the scene and of every setting that reaches its pixels, with
 * its frame's number. The device, the machine and the pack's native builds are no part of it. */
#ifndef FX_TOOLS_FXPLAY_DESTINATION_H
#define FX_TOOLS_FXPLAY_DESTINATION_H

#include "base/hash.h"
#include "tools/common/sequence.h"
#include "tools/fxplay/session.h"
#include "tools/media/png.h"
#include "tools/media/video.h"

/* An AOV that --passes asks for, and its files. */
typedef struct {
    FxPlaneInfo plane;
    FxSequence names;
} FxPassFiles;

typedef struct {
    const FxSession *session;
    FxWords frames;
    FxEncoding encoding;
    bool is_video;
    FxSequence color;
    FX_LIST(FxPassFiles) passes;
    FxHash settings;
    FxVideoSpec video;
    const char *lack; /* why PNG stands in for the format that was asked; else null */
} FxDestination;

typedef struct {
    char text[FX_STAMP_SIZE];
} FxStamp;

/* Whether a name is that of one picture, not of a video or a numbered sequence. */
bool fx_is_still(const char *path);

/* The hash in the stamps of pictures that are rendered with this kind of alpha. */
FxHash fx_hash_settings(const FxSession *session, const FxEncodingRequest *alpha);

/* Fails if the name, the options or the size cannot work, or the guard refuses one of the files.
 * It writes none. */
FxStatus fx_destination_plan(FxDestination *destination, const FxSession *session,
                             const FxWords *frames, FxError *error);
/* If FFmpeg cannot write the format, says so and turns to PNG. The outcome is then a failure, once
 * the frames are safe. All zero has a good outcome. */
FxStatus fx_destination_fall_back(FxDestination *destination, FxError *error);
FxStatus fx_destination_outcome(const FxDestination *destination, FxError *error);

/* `pass` is null for the picture itself. */
FxStamp fx_stamp(FxHash settings, const FxPassFiles *pass, uint32_t frame);
FxStillHeader fx_destination_png(const FxDestination *destination, uint32_t frame);

/* The frames that lack a whole file with the right stamp. A video lacks all or none. */
FxWords fx_destination_missing(const FxDestination *destination);
/* The same, and it says what is kept. */
FxWords fx_destination_skip_existing(const FxDestination *destination);

/* Empty unless there is a regular file that can be read. */
FxBytes fx_read_frame_file(FxArena *arena, const FxSequence *names, uint32_t frame);

#endif
