/* A snapshot of what the window needs to know of the scene, since the render thread owns the
 * player. Its pointers are into the pack. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_SCENE_INFO_H
#define FX_TOOLS_FXPLAY_PREVIEW_SCENE_INFO_H

#include "api/sound.h"
#include "tools/fxplay/preview/slider.h"

enum {
    FX_MAX_SHOTS = 256,
    FX_MAX_SLIDERS = 128,
    FX_MAX_VIEWPOINTS = 9, /* one a number key */
};

typedef struct {
    FxFilm film;
    FxSound sound;
    uint32_t shot_count, viewpoint_count, slider_count;
    double shot_starts[FX_MAX_SHOTS + 1]; /* in seconds; and then the last one's end */
    const char *viewpoints[FX_MAX_VIEWPOINTS];
    FxSlider sliders[FX_MAX_SLIDERS];
} FxSceneInfo;

/* The film has the scene's own size, whatever the player has been set to, and one sample. */
FxStatus fx_scene_info_read(const FxPack *pack, FxPlayer *player, FxSceneInfo *scene_info,
                            FxError *error);
/* What the command line asks for. A width of 0 leaves the size. */
void fx_scene_info_override(FxSceneInfo *scene_info, uint32_t width, uint32_t height,
                            FxShutter shutter);

#endif
