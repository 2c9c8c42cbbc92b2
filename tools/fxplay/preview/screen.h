/* The window itself, and its events. A player on Vulkan presents to it directly if it can; any
 * other's pixels go through SDL's renderer. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_SCREEN_H
#define FX_TOOLS_FXPLAY_PREVIEW_SCREEN_H

#include "api/present.h"
#include "tools/fxplay/preview/controls.h"
#include "tools/fxplay/preview/sdl.h"

/* Where there is no picture, as red, green and blue from the lowest byte. */
#define FX_SCREEN_GROUND 0xff0f0c0aU

typedef struct {
    SDL_Texture *texture;
    uint32_t width, height;
} FxTexture;

typedef struct {
    const FxSdl *sdl;
    SDL_Window *window;
    float density; /* what the desktop asks for, where it leaves the scaling to programs */
    FxPresenter *presenter;
    SDL_Renderer *renderer; /* only without that */
    FxTexture picture, overlay;
} FxScreen;

/* It starts with room for the film at its own size, or smaller if the display is. Close it even on
 * failure. */
FxStatus fx_screen_open(FxScreen *screen, const FxSdl *sdl, const char *title,
                        const FxSceneInfo *scene_info, FxPlayer *player, FxError *error);
/* Likewise a small one, for an overlay alone. */
FxStatus fx_screen_open_plain(FxScreen *screen, const FxSdl *sdl, const char *title,
                              FxError *error);
void fx_screen_close(FxScreen *screen);

FxWindowSize fx_screen_size(const FxScreen *screen);
bool fx_screen_is_full(const FxScreen *screen);
void fx_screen_toggle_full(FxScreen *screen);
/* Gives the next event, if there is one. */
bool fx_screen_poll(FxScreen *screen, FxInputEvent *input_event);

/* For a screen without a presenter. */
FxStatus fx_screen_set_picture(FxScreen *screen, const uint32_t *pixels, uint32_t width,
                               uint32_t height, FxError *error);
FxStatus fx_screen_show(FxScreen *screen, const FxWindowContent *content, FxShowing *showing,
                        FxError *error);

#endif
