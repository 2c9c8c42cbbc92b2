/* The outlines of emitters, forces, paths and obstacles, as straight lines on the picture. The
 * scene gives their points, in stdlib/geometry/outline.fx and stdlib/film/aids.fx. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_GUIDES_H
#define FX_TOOLS_FXPLAY_PREVIEW_GUIDES_H

#include "api/player.h"

enum {
    FX_MAX_GUIDE_LINES = 6000
};

typedef enum {
    FX_GUIDE_EMITTER,
    FX_GUIDE_FORCE,
    FX_GUIDE_PATH,
    FX_GUIDE_OBSTACLE,
    FX_GUIDE_ROLE_COUNT,
} FxGuideRole;

/* It lies within the picture, in heights of that, right of and below its centre. */
typedef struct {
    float from[2], to[2];
    FxGuideRole role;
} FxGuideLine;

typedef struct {
    uint32_t count;
    FxGuideLine lines[FX_MAX_GUIDE_LINES];
} FxGuides;

/* As the player's inputs now have the camera. It needs no device. */
FxStatus fx_guides_trace(const FxPack *pack, FxPlayer *player, const FxFilm *film, uint32_t frame,
                         FxGuides *guides, FxError *error);

#endif
