#include "tools/fxplay/preview/screen.h"

#include "tools/common/tool.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double share_of_display = 0.85;
static const double least_width = 640; /* units, of a new window, for the bar to have its buttons */

/* X11 has no scale of its own, so toolkits go by a variable, or by a display that is very dense. */
static float desktop_density(const FxSdl *sdl) {
    static const char *const variables[] = {"FXPLAY_SCALE", "GDK_SCALE", "QT_SCALE_FACTOR"};
    for (size_t i = 0; i < FX_COUNT_OF(variables); i++) {
        const char *text = getenv(variables[i]);
        const float scale = text ? strtof(text, NULL) : 0;
        if (scale >= 0.5F && scale <= 8)
            return scale;
    }
    float dots = 0;
    sdl->SDL_GetDisplayDPI(0, NULL, NULL, &dots);
    return dots >= 140 && dots <= 400 ? roundf(dots / 96 * 4) / 4 : 1;
}

static SDL_Point first_size(const FxScreen *screen, const FxSceneInfo *scene_info) {
    const double panel = fx_layout_needs_panel(scene_info) ? FX_PANEL_WIDTH * screen->density : 0;
    const double bar = FX_BAR_HEIGHT * screen->density;
    const double width = scene_info->film.width;
    const double height = scene_info->film.height;
    double scale = 1;
    SDL_Rect display;
    if (screen->sdl->SDL_GetDisplayUsableBounds(0, &display) == 0)
        scale = fmin(scale, fmin((display.w * share_of_display - panel) / width,
                                 (display.h * share_of_display - bar) / height));
    return (SDL_Point){(int)fmax(round(width * scale) + panel, least_width * screen->density),
                       (int)fmax(round(height * scale) + bar, least_width * screen->density / 2)};
}

static bool make_surface(void *context, void *instance, uint64_t *surface) {
    const FxScreen *screen = context;
    VkSurfaceKHR made = 0;
    const bool is_made = screen->sdl->SDL_Vulkan_CreateSurface(screen->window, instance, &made);
    memcpy(surface, &made, sizeof *surface);
    return is_made;
}

static bool make_window(FxScreen *screen, const char *title, SDL_Point size, Uint32 flags) {
    if (screen->window)
        screen->sdl->SDL_DestroyWindow(screen->window);
    screen->window = screen->sdl->SDL_CreateWindow(
        title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x, size.y,
        flags | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    return screen->window;
}

/* Wayland never tears, and a hidden window there would wait for a refresh that does not come. */
static FxStatus make_renderer(FxScreen *screen, const char *title, SDL_Point size, FxError *error) {
    const FxSdl *sdl = screen->sdl;
    const Uint32 flags = fx_sdl_has_wayland() ? 0 : SDL_RENDERER_PRESENTVSYNC;
    if (make_window(screen, title, size, 0))
        screen->renderer = sdl->SDL_CreateRenderer(screen->window, -1, flags);
    return screen->renderer ? FX_OK : fx_sdl_no_window(sdl, error);
}

FxStatus fx_screen_open(FxScreen *screen, const FxSdl *sdl, const char *title,
                        const FxSceneInfo *scene_info, FxPlayer *player, FxError *error) {
    *screen = (FxScreen){sdl, .density = desktop_density(sdl)};
    const SDL_Point size = first_size(screen, scene_info);
    if (fx_player_can_present(player)) {
        if (!make_window(screen, title, size, SDL_WINDOW_VULKAN))
            snprintf(error->message, sizeof error->message, "there is no window for Vulkan (%s)",
                     sdl->SDL_GetError());
        else if (fx_presenter_new(player, make_surface, screen, &screen->presenter, error) == FX_OK)
            return FX_OK;
        fx_tool_say("%s, so frames will go through the host's memory", error->message);
    }
    return make_renderer(screen, title, size, error);
}

FxStatus fx_screen_open_plain(FxScreen *screen, const FxSdl *sdl, const char *title,
                              FxError *error) {
    *screen = (FxScreen){sdl, .density = desktop_density(sdl)};
    const int width = (int)(least_width * screen->density);
    return make_renderer(screen, title, (SDL_Point){width, width * 9 / 16}, error);
}

void fx_screen_close(FxScreen *screen) {
    fx_presenter_free(screen->presenter);
    if (screen->renderer)
        screen->sdl->SDL_DestroyRenderer(screen->renderer);
    if (screen->window)
        screen->sdl->SDL_DestroyWindow(screen->window);
}

/* Pixels to one of the points in which SDL counts. */
static float measure(const FxScreen *screen, FxWindowSize *size) {
    int width = 1;
    int height = 1;
    int points = 1;
    if (screen->renderer)
        screen->sdl->SDL_GetRendererOutputSize(screen->renderer, &width, &height);
    else
        screen->sdl->SDL_Vulkan_GetDrawableSize(screen->window, &width, &height);
    screen->sdl->SDL_GetWindowSize(screen->window, &points, NULL);
    const float ratio = points > 0 && width > points ? (float)width / (float)points : 1;
    *size = (FxWindowSize){width > 1 ? (uint32_t)width : 1, height > 1 ? (uint32_t)height : 1,
                           ratio > 1 ? ratio : screen->density};
    return ratio;
}

FxWindowSize fx_screen_size(const FxScreen *screen) {
    FxWindowSize size;
    measure(screen, &size);
    return size;
}

bool fx_screen_is_full(const FxScreen *screen) {
    return screen->sdl->SDL_GetWindowFlags(screen->window) & SDL_WINDOW_FULLSCREEN;
}

void fx_screen_toggle_full(FxScreen *screen) {
    screen->sdl->SDL_SetWindowFullscreen(
        screen->window, fx_screen_is_full(screen) ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

static int key_of(SDL_Keysym key) {
    static const struct {
        SDL_Keycode code;
        int key;
    } named[] = {{SDLK_LEFT, FX_KEY_LEFT}, {SDLK_RIGHT, FX_KEY_RIGHT},
                 {SDLK_UP, FX_KEY_UP},     {SDLK_DOWN, FX_KEY_DOWN},
                 {SDLK_HOME, FX_KEY_HOME}, {SDLK_END, FX_KEY_END},
                 {SDLK_F1, 'h'},           {SDLK_F11, 'f'},
                 {SDLK_KP_0, '0'}};
    /* Alt-Tab and the like are the desktop's. */
    if (key.mod & (KMOD_CTRL | KMOD_LALT | KMOD_GUI))
        return 0;
    for (size_t i = 0; i < FX_COUNT_OF(named); i++)
        if (named[i].code == key.sym)
            return named[i].key;
    if (key.sym >= SDLK_KP_1 && key.sym <= SDLK_KP_9)
        return '1' + key.sym - SDLK_KP_1;
    return key.sym < 128 ? key.sym : 0;
}

static FxInputEvent pointer_input_event(const FxScreen *screen, const SDL_Event *event) {
    FxWindowSize size;
    const float units = measure(screen, &size) / size.scale;
    const bool is_move = event->type == SDL_MOUSEMOTION;
    FxInputEvent input_event = {FX_INPUT_EVENT_MOVE,
                                .x = (float)(is_move ? event->motion.x : event->button.x) * units,
                                .y = (float)(is_move ? event->motion.y : event->button.y) * units};
    const bool is_down = event->type == SDL_MOUSEBUTTONDOWN;
    if (!is_move && event->button.button == SDL_BUTTON_LEFT)
        input_event.kind = is_down ? FX_INPUT_EVENT_PRESS : FX_INPUT_EVENT_RELEASE;
    else if (is_down && event->button.button == SDL_BUTTON_RIGHT)
        input_event.kind = FX_INPUT_EVENT_OTHER_PRESS;
    return input_event;
}

/* Not SDL_WaitEventTimeout: on X11 it wakes itself through a second connection, and the process is
 * ended if that message reaches the server after the window has closed. */
bool fx_screen_poll(FxScreen *screen, FxInputEvent *input_event) {
    SDL_Event event;
    if (!screen->sdl->SDL_PollEvent(&event))
        return false;
    if (event.type == SDL_KEYDOWN)
        *input_event =
            (FxInputEvent){FX_INPUT_EVENT_KEY, key_of(event.key.keysym),
                           event.key.keysym.mod & KMOD_SHIFT, .is_repeat = event.key.repeat};
    else if (event.type >= SDL_MOUSEMOTION && event.type <= SDL_MOUSEBUTTONUP)
        *input_event = pointer_input_event(screen, &event);
    else if (event.type == SDL_MOUSEWHEEL)
        *input_event = (FxInputEvent){FX_INPUT_EVENT_WHEEL, .notches = event.wheel.y};
    else if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE)
        *input_event = (FxInputEvent){.kind = FX_INPUT_EVENT_LEAVE};
    else
        *input_event = (FxInputEvent){.kind = event.type == SDL_QUIT ? FX_INPUT_EVENT_CLOSE
                                                                     : FX_INPUT_EVENT_EXPOSE};
    return true;
}

typedef struct {
    const uint32_t *pixels;
    uint32_t width, height;
    const bool *changed_rows; /* null for all */
} Upload;

static FxStatus fill(FxScreen *screen, FxTexture *target, Uint32 format, const Upload *source,
                     FxError *error) {
    const FxSdl *sdl = screen->sdl;
    const int width = (int)source->width;
    const int height = (int)source->height;
    const bool *is_changed = source->changed_rows;
    if (source->width != target->width || source->height != target->height) {
        if (target->texture)
            sdl->SDL_DestroyTexture(target->texture);
        *target = (FxTexture){sdl->SDL_CreateTexture(screen->renderer, format,
                                                     SDL_TEXTUREACCESS_STREAMING, width, height),
                              source->width, source->height};
        is_changed = NULL;
    }
    bool is_sent = target->texture;
    for (int row = 0; row < height && is_sent; row++) {
        SDL_Rect rows = {0, row, width, 0};
        for (; row < height && (!is_changed || is_changed[row]); row++)
            rows.h++;
        is_sent = !rows.h || sdl->SDL_UpdateTexture(target->texture, &rows,
                                                    source->pixels + (ptrdiff_t)rows.y * width,
                                                    width * (int)sizeof(uint32_t)) == 0;
    }
    return is_sent ? FX_OK
                   : FX_FAIL(error, FX_MACHINE, "cannot show the picture: %s", sdl->SDL_GetError());
}

FxStatus fx_screen_set_picture(FxScreen *screen, const uint32_t *pixels, uint32_t width,
                               uint32_t height, FxError *error) {
    return fill(screen, &screen->picture, SDL_PIXELFORMAT_BGR888,
                &(Upload){pixels, width, height, NULL}, error);
}

FxStatus fx_screen_show(FxScreen *screen, const FxWindowContent *content, FxShowing *showing,
                        FxError *error) {
    if (screen->presenter)
        return fx_presenter_show(screen->presenter, content, showing, error);
    const FxSdl *sdl = screen->sdl;
    const Upload overlay = {content->overlay, content->width, content->height,
                            content->changed_rows};
    FX_TRY(fill(screen, &screen->overlay, SDL_PIXELFORMAT_ABGR8888, &overlay, error));
    const uint32_t ground = content->ground;
    sdl->SDL_SetRenderDrawColor(screen->renderer, (Uint8)ground, (Uint8)(ground >> 8),
                                (Uint8)(ground >> 16), 255);
    sdl->SDL_RenderClear(screen->renderer);
    const FxRectangle area = content->area;
    if (screen->picture.texture)
        sdl->SDL_RenderCopy(
            screen->renderer, screen->picture.texture, NULL,
            &(SDL_Rect){(int)area.x, (int)area.y, (int)area.width, (int)area.height});
    sdl->SDL_SetTextureBlendMode(screen->overlay.texture, SDL_BLENDMODE_BLEND);
    sdl->SDL_RenderCopy(screen->renderer, screen->overlay.texture, NULL,
                        &(SDL_Rect){0, 0, (int)content->width, (int)content->height});
    sdl->SDL_RenderPresent(screen->renderer);
    *showing = FX_SHOWN;
    return FX_OK;
}
