/* Renders one of the preview's frames, or a screenshot, on whichever thread owns the player. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_FRAME_RENDERER_H
#define FX_TOOLS_FXPLAY_PREVIEW_FRAME_RENDERER_H

#include "api/present.h"
#include "tools/fxplay/preview/governor.h"
#include "tools/fxplay/preview/guides.h"
#include "tools/fxplay/preview/navigation.h"
#include "tools/fxplay/preview/scene_info.h"

typedef struct {
    uint32_t frame;
    FxQuality quality;
    FxAim aim;
    bool wants_guides, wants_timings;
} FxPictureRequest;

bool fx_request_equal(const FxPictureRequest *a, const FxPictureRequest *b);

/* All zero is an empty one. */
typedef struct {
    FxPictureRequest request;
    uint32_t *pixels; /* unless a presenter has them */
    size_t capacity;
    bool has_viewpoint[FX_MAX_VIEWPOINTS]; /* in the shot that it shows */
    FxGuides guides;
} FxPicture;

typedef struct {
    const FxPack *pack;
    FxPlayer *player;
    FxPresenter *presenter; /* or null */
    FxFilm film;
    uint32_t recoveries; /* from the loss of the device */
} FxFrameRenderer;

/* Fills in the picture that it asks for. A device that is lost is opened again. */
FxStatus fx_frame_renderer_render(FxFrameRenderer *frame_renderer, FxPicture *picture,
                                  FxError *error);
/* Writes the frame as a PNG at the film's own size and samples. It goes in the current folder,
 * under a name that no file has yet, made from that of the scene. */
FxStatus fx_frame_renderer_save(FxFrameRenderer *frame_renderer, FxPictureRequest request,
                                const char *scene, char name[256], FxError *error);

#endif
