/* What the window knows of the scene while another thread has the player. Its pointers are into the
 * pack. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_FACTS_H
#define FX_TOOLS_FXPLAY_PREVIEW_FACTS_H

#include "api/sound.h"
#include "tools/fxplay/preview/slider.h"

enum {
    FX_MOST_SHOTS = 256,
    FX_MOST_SLIDERS = 128,
    FX_MOST_VIEWPOINTS = 9, /* one a number key */
};

typedef struct {
    FxFilm film;
    FxSound sound;
    uint32_t shot_count, viewpoint_count, slider_count;
    double shot_starts[FX_MOST_SHOTS + 1]; /* in seconds; and then the last one's end */
    const char *viewpoints[FX_MOST_VIEWPOINTS];
    FxSlider sliders[FX_MOST_SLIDERS];
} FxFacts;

/* The film has the scene's own size, whatever the player has been set to, and one sample. */
FxStatus fx_facts_read(const FxPack *pack, FxPlayer *player, FxFacts *facts, FxError *error);
/* What the command line asks for. A width of 0 leaves the size. */
void fx_facts_override(FxFacts *facts, uint32_t width, uint32_t height, FxShutter shutter);

#endif
