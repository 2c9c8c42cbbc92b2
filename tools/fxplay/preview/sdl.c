#include "tools/fxplay/preview/sdl.h"

#include "base/arena.h"

#include <stdlib.h>

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

bool fx_sdl_has_wayland(void) {
    return is_set("WAYLAND_DISPLAY");
}

static FxStatus no_window(const char *cause, FxError *error) {
    return FX_FAIL(error, FX_MACHINE,
                   "cannot open a window: %s; export instead, with -o film.mp4 or -o frame.png",
                   cause);
}

FxStatus fx_sdl_no_window(const FxSdl *sdl, FxError *error) {
    return no_window(sdl->SDL_GetError(), error);
}

FxStatus fx_sdl_open(FxSdl *sdl, FxError *error) {
    static const char *const files[] = {"libSDL2-2.0.so.0"};
#define X(name) {#name, offsetof(FxSdl, name)},
    static const FxLibrarySymbol symbols[] = {FX_SDL_CALLS(X)};
#undef X
    *sdl = (FxSdl){0};
    const bool has_wayland = fx_sdl_has_wayland();
    if (!has_wayland && !is_set("DISPLAY") && !is_set("SDL_VIDEODRIVER"))
        return no_window("there is no display", error);
    FX_TRY(fx_library_load("a window needs SDL2", files, FX_COUNT_OF(files), symbols,
                           FX_COUNT_OF(symbols), sdl, error));
    /* Left to itself SDL falls back to a driver that shows nothing. The environment still wins. */
    sdl->SDL_SetHint("SDL_VIDEODRIVER", has_wayland ? "x11,wayland" : "x11");
    sdl->SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    sdl->SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl->SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    /* The window is beside an editor, which has the focus until a control is clicked. */
    sdl->SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    return sdl->SDL_Init(SDL_INIT_VIDEO) == 0 ? FX_OK : fx_sdl_no_window(sdl, error);
}

void fx_sdl_close(FxSdl *sdl) {
    if (sdl->SDL_Quit)
        sdl->SDL_Quit();
}
