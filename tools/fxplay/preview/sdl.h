/* SDL2, which is loaded when a window is opened: see base/library.h. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_SDL_H
#define FX_TOOLS_FXPLAY_PREVIEW_SDL_H

#include "base/library.h"

#include <SDL.h>
#include <SDL_vulkan.h>

#define FX_SDL_CALLS(X)           \
    X(SDL_ClearQueuedAudio)       \
    X(SDL_CloseAudioDevice)       \
    X(SDL_CreateRenderer)         \
    X(SDL_CreateTexture)          \
    X(SDL_CreateWindow)           \
    X(SDL_DestroyRenderer)        \
    X(SDL_DestroyTexture)         \
    X(SDL_DestroyWindow)          \
    X(SDL_GetDisplayDPI)          \
    X(SDL_GetDisplayUsableBounds) \
    X(SDL_GetError)               \
    X(SDL_GetQueuedAudioSize)     \
    X(SDL_GetRendererOutputSize)  \
    X(SDL_GetWindowFlags)         \
    X(SDL_GetWindowSize)          \
    X(SDL_Init)                   \
    X(SDL_OpenAudioDevice)        \
    X(SDL_PauseAudioDevice)       \
    X(SDL_PollEvent)              \
    X(SDL_QueueAudio)             \
    X(SDL_Quit)                   \
    X(SDL_RenderClear)            \
    X(SDL_RenderCopy)             \
    X(SDL_RenderPresent)          \
    X(SDL_SetHint)                \
    X(SDL_SetRenderDrawColor)     \
    X(SDL_SetTextureBlendMode)    \
    X(SDL_SetWindowFullscreen)    \
    X(SDL_SetWindowTitle)         \
    X(SDL_UpdateTexture)          \
    X(SDL_Vulkan_CreateSurface)   \
    X(SDL_Vulkan_GetDrawableSize)

typedef struct {
    FX_SDL_CALLS(FX_SYMBOL_POINTER)
} FxSdl;

/* Whether the desktop is Wayland's, even if the window reaches it through Xwayland. */
bool fx_sdl_has_wayland(void);
/* Starts its video. Close it even on failure. */
FxStatus fx_sdl_open(FxSdl *sdl, FxError *error);
void fx_sdl_close(FxSdl *sdl);
/* Fails with SDL's own reason, and what can be done without a window. */
FxStatus fx_sdl_no_window(const FxSdl *sdl, FxError *error);

#endif
