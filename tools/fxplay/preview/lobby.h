/* The wait for a scene's first good edition. If that is slow to come, or the scene has errors, a
 * plain window says so. The preview then opens its own, as only the scene tells how large that
 * should be, and only its device whether it is one for Vulkan. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_LOBBY_H
#define FX_TOOLS_FXPLAY_PREVIEW_LOBBY_H

#include "tools/fxplay/session.h"

/* Opens the window's session once the scene has no errors. If the user gives up first, it has no
 * player, and the status is that of the scene. Close it even if this fails. */
FxStatus fx_await_session(FxSession *session, const FxPlayOptions *options, FxError *error);

#endif
