/* --record: the scene, frame by frame, into a recording. docs/recording.md lists what it holds. */
#ifndef FX_TOOLS_FXPLAY_RECORD_CAPTURE_H
#define FX_TOOLS_FXPLAY_RECORD_CAPTURE_H

#include "tools/fxplay/session.h"

typedef struct FxCapture FxCapture;

/* Checks what is asked for, and reserves the file. An earlier one stays until there is a frame. */
FxStatus fx_capture_plan(FxSession *session, FxCapture **capture, FxError *error);
bool fx_capture_needs_device(const FxCapture *capture);
/* Frames rise. */
FxStatus fx_capture_frame(FxCapture *capture, uint32_t frame, FxError *error);
FxStatus fx_capture_finish(FxCapture *capture, FxError *error);
/* One that was not finished is left cut short. Null is allowed. */
void fx_capture_close(FxCapture *capture);

#endif
