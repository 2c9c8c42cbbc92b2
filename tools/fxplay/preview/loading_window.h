/* The window that is shown while a scene's first compile is slow or has errors. The preview then
 * opens its own, since its size depends on the scene, and whether it is a Vulkan window on the
 * device. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_LOADING_WINDOW_H
#define FX_TOOLS_FXPLAY_PREVIEW_LOADING_WINDOW_H

#include "tools/fxplay/session.h"

/* Opens the window's session once the scene has no errors. If the user gives up first, it has no
 * player, and the status is that of the scene. Close it even if this fails. */
FxStatus fx_await_session(FxSession *session, const FxPlayOptions *options, FxError *error);

#endif
