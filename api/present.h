/* Showing frames in a window straight from a player's Vulkan device, with no trip through the
 * host's memory. The host owns the window, and makes the surface with whatever toolkit it uses.
 *
 * A presenter keeps its own copy of the picture, on the device. So one thread can show it, under an
 * overlay that changes, while another has the player at work on the next. */
#ifndef FX_API_PRESENT_H
#define FX_API_PRESENT_H

#include "api/picture.h"

typedef struct FxPresenter FxPresenter;

/* Makes a VkSurfaceKHR for a VkInstance, which has the surface extensions of X11, and of Wayland if
 * that is running. The presenter destroys it. It is called again, from fx_presenter_show, after
 * the player has moved to another device. */
typedef bool FxMakeSurface(void *context, void *instance, uint64_t *surface);

/* Whether the player is attached to a Vulkan device that is not a processor in disguise. */
bool fx_player_is_on_gpu(const FxPlayer *player);
/* Whether it is attached, with `is_for_window`, to one of any kind that has swapchains. */
bool fx_player_can_present(const FxPlayer *player);

/* Fails with FX_MACHINE if the device cannot reach the surface. Frames can then still be read back
 * and shown some other way. A presenter may outlive its player, but not its window. */
FxStatus fx_presenter_new(FxPlayer *player, FxMakeSurface *make_surface, void *context,
                          FxPresenter **presenter, FxError *error);
/* Null is allowed. */
void fx_presenter_free(FxPresenter *presenter);

/* Takes the image that the player has just left on its device. Call it on the player's thread. */
FxStatus fx_presenter_keep(FxPresenter *presenter, FxPlayer *player, FxError *error);

/* What the window holds: a ground, the picture stretched over an area, and the overlay. Colours are
 * words whose bytes are sRGB red, green, blue and straight alpha. */
typedef struct {
    uint32_t width, height; /* of the window, in pixels */
    uint32_t ground;
    FxRectangle area;
    /* As large as the window, or null. Only the rows that are flagged are sent again, unless
     * `changed_rows` is null or the size is new. */
    const uint32_t *overlay;
    const bool *changed_rows;
} FxWindowContent;

typedef enum {
    FX_SHOWN,
    FX_NOT_READY,   /* the window is hidden or is changing size: show it again soon */
    FX_DEVICE_GONE, /* render again, recover the player, and keep its picture */
} FxShowing;

/* May be called on any one thread, whatever the player is doing. */
FxStatus fx_presenter_show(FxPresenter *presenter, const FxWindowContent *content,
                           FxShowing *showing, FxError *error);

#endif
