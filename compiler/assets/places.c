/* The table from which a mask's birthplaces are drawn. */
#include "compiler/assets/image.h"

#include <stdbool.h>

enum {
    FEWEST_PLACES = 1 << 16,
    MOST_PLACES = FX_MAX_IMAGE_SIDE * FX_MAX_IMAGE_SIDE,
    PLACES_PER_PIXEL = 2
};

typedef struct {
    const FxTexture *image;
    bool is_opaque;
    uint64_t total, passed; /* weights */
    FxWords places;
} Walk;

typedef struct {
    int x, y;
} Point;

static uint32_t weight_of(const Walk *walk, uint32_t pixel) {
    const uint32_t red_green = walk->image->red_green[pixel];
    const uint32_t blue_alpha = walk->image->blue_alpha[pixel];
    if (!walk->is_opaque)
        return blue_alpha >> 16;
    return (2126 * (red_green & UINT16_MAX) + 7152 * (red_green >> 16) +
            722 * (blue_alpha & UINT16_MAX)) /
           10000;
}

/* Entry k is the pixel that holds the weight (k + 1/2) / capacity of the way along the curve. */
static void visit(Walk *walk, uint32_t x, uint32_t y) {
    FxWords *places = &walk->places;
    walk->passed += weight_of(walk, x + y * walk->image->width);
    while ((2 * (uint64_t)places->count + 1) * walk->total < 2 * walk->passed * places->capacity)
        places->items[places->count++] = x | y << 16;
}

static Point moved(Point from, Point a, int times_a, Point b, int times_b) {
    return (Point){from.x + a.x * times_a + b.x * times_b, from.y + a.y * times_a + b.y * times_b};
}

/* The curve fills the square that runs `side` pixels from `start` along the unit steps a and b, and
 * leaves it at the far end of a. */
static void walk_square(Walk *walk, Point start, Point a, Point b, int side) {
    const Point far = moved(start, a, side - 1, b, side - 1);
    if ((uint32_t)(start.x < far.x ? start.x : far.x) >= walk->image->width ||
        (uint32_t)(start.y < far.y ? start.y : far.y) >= walk->image->height)
        return;
    if (side == 1) {
        visit(walk, (uint32_t)start.x, (uint32_t)start.y);
        return;
    }
    const int half = side / 2;
    walk_square(walk, start, b, a, half);
    walk_square(walk, moved(start, a, 0, b, half), a, b, half);
    walk_square(walk, moved(start, a, half, b, half), a, b, half);
    walk_square(walk, moved(start, a, side - 1, b, half - 1), (Point){-b.x, -b.y},
                (Point){-a.x, -a.y}, half);
}

FxWords fx_image_places(FxArena *arena, const FxTexture *image) {
    const uint32_t pixels = image->width * image->height;
    Walk walk = {.image = image, .is_opaque = true};
    for (uint32_t i = 0; i < pixels; i++)
        walk.is_opaque &= image->blue_alpha[i] >> 16 == UINT16_MAX;
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < pixels; i++) {
        walk.total += weight_of(&walk, i);
        wanted += weight_of(&walk, i) ? PLACES_PER_PIXEL : 0;
    }
    wanted = wanted < FEWEST_PLACES ? FEWEST_PLACES : wanted > MOST_PLACES ? MOST_PLACES : wanted;
    walk.places = (FxWords){FX_NEW(arena, uint32_t, wanted), 0, wanted};
    walk_square(&walk, (Point){0, 0}, (Point){1, 0}, (Point){0, 1}, FX_MAX_IMAGE_SIDE);
    return walk.places;
}
