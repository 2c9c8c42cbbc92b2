/* A window that shows pictures, and its events. SDL2 is loaded when one is opened. */
#ifndef FX_TOOLS_FXPLAY_SCREEN_H
#define FX_TOOLS_FXPLAY_SCREEN_H

#include "api/player.h"
#include "base/text.h"

#include <SDL.h>

typedef struct FxScreen FxScreen;

/* The window starts at the film's size, or smaller if the display is. Close it even on failure. */
FxStatus fx_screen_open(FxArena *arena, const char *title, const FxFilm *film, FxScreen **screen,
                        FxError *error);
void fx_screen_close(FxScreen *screen);

/* The pixels of the largest rectangle in the window that has the film's shape. */
void fx_screen_picture_size(FxScreen *screen, uint32_t *width, uint32_t *height);
/* The window's height in the units of mouse events. */
double fx_screen_pointer_height(FxScreen *screen);

FxStatus fx_screen_set_picture(FxScreen *screen, const uint32_t *pixels, uint32_t width,
                               uint32_t height, FxError *error);
void fx_screen_set_title(FxScreen *screen, const char *title);
/* Draws the picture, with a bar along the bottom if `progress` is over 0. */
void fx_screen_present(FxScreen *screen, double progress);

/* Sleeps for all of that time, then gives the next event if there is one. */
bool fx_screen_wait(FxScreen *screen, int milliseconds, SDL_Event *event);

#endif
