/* What regions.c and forms.c share: one program, so that their scene is compiled once. */
#ifndef FX_TESTS_STDLIB_REGIONS_H
#define FX_TESTS_STDLIB_REGIONS_H

#include "api/picture.h"
#include "tests/stdlib/stage.h"

/* Frames of scenes/regions.fx. */
enum {
    SOLID_FRAME = 3,
    SWEEP_FRAME = 12,
    SPARKS_FRAME = 17
};

/* Every plane of `image` has a stride. */
typedef struct {
    FxRectangle area;
    FxImage image;
} Picture;

typedef struct {
    uint32_t frame;
    FxPixelFormat format;
    bool is_transparent, has_passes;
    uint32_t samples; /* 0 is 1 */
} Request;

/* Of the player's present size. A null area is all of the frame. */
Picture draw_picture(Stage *stage, FxPlayer *player, Request request, const FxRectangle *area);
const void *plane_at(FxPlane plane, size_t pixel_size, uint32_t x, uint32_t y);
void set_frame_size(FxPlayer *player, uint32_t width, uint32_t height);

void integer_formats_follow_from_the_floats(void **state);
void a_transparent_picture_over_its_background_is_the_opaque_one(void **state);
void straight_alpha_carries_a_glow(void **state);
void alpha_is_the_area_covered_in_focus_and_out_of_it(void **state);
void passes_of_solids_follow_their_geometry(void **state);
void passes_name_the_particles_where_they_are(void **state);

#endif
