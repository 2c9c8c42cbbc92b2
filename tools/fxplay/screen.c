#include "tools/fxplay/screen.h"

#include "base/library.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SDL_CALLS(X)              \
    X(SDL_CreateRenderer)         \
    X(SDL_CreateTexture)          \
    X(SDL_CreateWindow)           \
    X(SDL_Delay)                  \
    X(SDL_DestroyRenderer)        \
    X(SDL_DestroyTexture)         \
    X(SDL_DestroyWindow)          \
    X(SDL_GetDisplayUsableBounds) \
    X(SDL_GetError)               \
    X(SDL_GetRendererOutputSize)  \
    X(SDL_GetWindowSize)          \
    X(SDL_Init)                   \
    X(SDL_PollEvent)              \
    X(SDL_Quit)                   \
    X(SDL_RenderClear)            \
    X(SDL_RenderCopy)             \
    X(SDL_RenderFillRect)         \
    X(SDL_RenderPresent)          \
    X(SDL_SetHint)                \
    X(SDL_SetRenderDrawColor)     \
    X(SDL_SetWindowTitle)         \
    X(SDL_UpdateTexture)

typedef struct {
    SDL_CALLS(FX_SYMBOL_POINTER)
} Sdl;

enum {
    BAR_HEIGHT = 4
};

static const double share_of_display = 0.85;

struct FxScreen {
    Sdl sdl;
    bool is_started;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    uint32_t texture_width, texture_height;
    double film_width, film_height;
};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static FxStatus no_display(const char *cause, FxError *error) {
    return FX_FAIL(error, FX_MACHINE,
                   "cannot open a window: %s; export instead, with -o film.mp4 or -o frame.png",
                   cause);
}

static FxStatus start_sdl(FxScreen *screen, FxError *error) {
    static const char *const files[] = {"libSDL2-2.0.so.0"};
#define X(name) {#name, offsetof(Sdl, name)},
    static const FxLibrarySymbol symbols[] = {SDL_CALLS(X)};
#undef X
    const bool has_wayland = is_set("WAYLAND_DISPLAY");
    if (!has_wayland && !is_set("DISPLAY") && !is_set("SDL_VIDEODRIVER"))
        return no_display("there is no display", error);
    FX_TRY(fx_library_load("a window needs SDL2", files, FX_COUNT_OF(files), symbols,
                           FX_COUNT_OF(symbols), &screen->sdl, error));
    /* Left to itself SDL falls back to a driver that shows nothing. The environment still wins. */
    screen->sdl.SDL_SetHint("SDL_VIDEODRIVER", has_wayland ? "x11,wayland" : "x11");
    screen->sdl.SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    screen->sdl.SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    screen->is_started = true;
    if (screen->sdl.SDL_Init(SDL_INIT_VIDEO) != 0)
        return no_display(screen->sdl.SDL_GetError(), error);
    return FX_OK;
}

/* The film's shape, as large as fits, in the middle of an area. */
static SDL_Rect fit(const FxScreen *screen, double width, double height) {
    const double scale = fmin(width / screen->film_width, height / screen->film_height);
    const int across = (int)fmax(1, round(screen->film_width * scale));
    const int down = (int)fmax(1, round(screen->film_height * scale));
    return (SDL_Rect){((int)width - across) / 2, ((int)height - down) / 2, across, down};
}

FxStatus fx_screen_open(FxArena *arena, const char *title, const FxFilm *film, FxScreen **screen,
                        FxError *error) {
    FxScreen *made = *screen = FX_NEW(arena, FxScreen, 1);
    made->film_width = film->width;
    made->film_height = film->height;
    FX_TRY(start_sdl(made, error));
    const Sdl *sdl = &made->sdl;
    SDL_Rect size = {.w = (int)film->width, .h = (int)film->height};
    SDL_Rect display;
    if (sdl->SDL_GetDisplayUsableBounds(0, &display) == 0)
        size = fit(made, fmin(size.w, display.w * share_of_display),
                   fmin(size.h, display.h * share_of_display));
    made->window =
        sdl->SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.w, size.h,
                              SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (made->window)
        made->renderer = sdl->SDL_CreateRenderer(made->window, -1, SDL_RENDERER_PRESENTVSYNC);
    return made->renderer ? FX_OK : no_display(sdl->SDL_GetError(), error);
}

void fx_screen_close(FxScreen *screen) {
    if (screen->renderer)
        screen->sdl.SDL_DestroyRenderer(screen->renderer);
    if (screen->window)
        screen->sdl.SDL_DestroyWindow(screen->window);
    if (screen->is_started)
        screen->sdl.SDL_Quit();
}

static SDL_Rect picture_area(FxScreen *screen) {
    int width = 1;
    int height = 1;
    screen->sdl.SDL_GetRendererOutputSize(screen->renderer, &width, &height);
    return fit(screen, width, height);
}

void fx_screen_picture_size(FxScreen *screen, uint32_t *width, uint32_t *height) {
    const SDL_Rect area = picture_area(screen);
    *width = (uint32_t)area.w;
    *height = (uint32_t)area.h;
}

double fx_screen_pointer_height(FxScreen *screen) {
    int height = 1;
    screen->sdl.SDL_GetWindowSize(screen->window, NULL, &height);
    return fmax(height, 1);
}

FxStatus fx_screen_set_picture(FxScreen *screen, const uint32_t *pixels, uint32_t width,
                               uint32_t height, FxError *error) {
    const Sdl *sdl = &screen->sdl;
    if (width != screen->texture_width || height != screen->texture_height) {
        if (screen->texture)
            sdl->SDL_DestroyTexture(screen->texture);
        screen->texture =
            sdl->SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_BGR888,
                                   SDL_TEXTUREACCESS_STREAMING, (int)width, (int)height);
        screen->texture_width = width;
        screen->texture_height = height;
    }
    if (!screen->texture ||
        sdl->SDL_UpdateTexture(screen->texture, NULL, pixels, (int)(width * sizeof *pixels)) != 0)
        return FX_FAIL(error, FX_MACHINE, "cannot show the picture: %s", sdl->SDL_GetError());
    return FX_OK;
}

void fx_screen_set_title(FxScreen *screen, const char *title) {
    screen->sdl.SDL_SetWindowTitle(screen->window, title);
}

void fx_screen_present(FxScreen *screen, double progress) {
    const Sdl *sdl = &screen->sdl;
    const SDL_Rect area = picture_area(screen);
    sdl->SDL_SetRenderDrawColor(screen->renderer, 0, 0, 0, 255);
    sdl->SDL_RenderClear(screen->renderer);
    if (screen->texture)
        sdl->SDL_RenderCopy(screen->renderer, screen->texture, NULL, &area);
    if (progress > 0) {
        const SDL_Rect bar = {area.x, area.y + area.h - BAR_HEIGHT, (int)ceil(area.w * progress),
                              BAR_HEIGHT};
        sdl->SDL_SetRenderDrawColor(screen->renderer, 255, 176, 64, 255);
        sdl->SDL_RenderFillRect(screen->renderer, &bar);
    }
    sdl->SDL_RenderPresent(screen->renderer);
}

/* Not SDL_WaitEventTimeout: on X11 it wakes itself through a second connection, and the process is
 * ended if that message reaches the server after the window has closed. */
bool fx_screen_wait(FxScreen *screen, int milliseconds, SDL_Event *event) {
    if (milliseconds > 0)
        screen->sdl.SDL_Delay((Uint32)milliseconds);
    return screen->sdl.SDL_PollEvent(event);
}
