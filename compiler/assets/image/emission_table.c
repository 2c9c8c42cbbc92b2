/* The table for sampling where a mask emits particles. It is made from the first mipmap that is at
 * most GRID_SIDE cells a side, so a larger picture costs no more. */
#include "compiler/assets/image/texture.h"

enum {
    GRID_SIDE = 2048,
    FEWEST_PLACES = 1 << 16,
    MAX_PLACES = GRID_SIDE * GRID_SIDE,
    PLACES_PER_CELL = 2
};

typedef struct {
    FxSize picture, grid;
    const uint16_t *weights; /* of each cell */
    uint64_t total, passed;  /* of those */
    FxWords places;
} Walk;

typedef struct {
    int x, y;
} Point;

/* The pixel that is `part` / 2^32 of the way through a cell. */
static uint32_t pixel_in(uint32_t cell, uint32_t part, uint32_t cells, uint32_t pixels) {
    return cells == pixels ? cell
                           : (uint32_t)(((uint64_t)cell << 32 | part) * pixels / cells >> 32);
}

/* Entry k is in the cell that holds the weight (k + 1/2) / capacity of the way along the curve. The
 * R2 sequence spreads a cell's entries over its pixels. */
static void visit(Walk *walk, uint32_t x, uint32_t y) {
    FxWords *places = &walk->places;
    walk->passed += walk->weights[x + y * walk->grid.width];
    while ((2 * (uint64_t)places->count + 1) * walk->total < 2 * walk->passed * places->capacity) {
        const uint32_t k = places->count++;
        places->items[k] = pixel_in(x, k * 0xc13fa9a9U, walk->grid.width, walk->picture.width) |
                           pixel_in(y, k * 0x91e10da6U, walk->grid.height, walk->picture.height)
                               << 16;
    }
}

static Point offset_point(Point from, Point a, int times_a, Point b, int times_b) {
    return (Point){from.x + a.x * times_a + b.x * times_b, from.y + a.y * times_a + b.y * times_b};
}

/* The curve fills the square that runs `side` pixels from `start` along the unit steps a and b, and
 * leaves it at the far end of a. */
static void walk_square(Walk *walk, Point start, Point a, Point b, int side) {
    const Point far = offset_point(start, a, side - 1, b, side - 1);
    if ((uint32_t)(start.x < far.x ? start.x : far.x) >= walk->grid.width ||
        (uint32_t)(start.y < far.y ? start.y : far.y) >= walk->grid.height)
        return;
    if (side == 1) {
        visit(walk, (uint32_t)start.x, (uint32_t)start.y);
        return;
    }
    const int half = side / 2;
    walk_square(walk, start, b, a, half);
    walk_square(walk, offset_point(start, a, 0, b, half), a, b, half);
    walk_square(walk, offset_point(start, a, half, b, half), a, b, half);
    walk_square(walk, offset_point(start, a, side - 1, b, half - 1), (Point){-b.x, -b.y},
                (Point){-a.x, -a.y}, half);
}

static uint16_t weight_of(float share) {
    return (uint16_t)((share < 1 ? share : 1) * UINT16_MAX + 0.5F);
}

/* Weighs each cell by its luminance, or by its alpha. False as soon as luminance will not do. */
static bool weigh(const FxTexture *texture, FxMipmap level, bool is_opaque, FxLight *row,
                  uint16_t *weights) {
    const size_t width = level.size.width;
    for (size_t first = 0; first < width * level.size.height; first += width) {
        fx_texels_decode(&texture->codec, fx_texels_from(texture->texels, level.start + first),
                         width, row);
        for (size_t x = 0; x < width; x++) {
            const FxLight shares = row[x] * (FxLight){0.2126F, 0.7152F, 0.0722F};
            if (is_opaque && weight_of(row[x][3]) < UINT16_MAX)
                return false;
            weights[first + x] =
                weight_of(is_opaque ? shares[0] + shares[1] + shares[2] : row[x][3]);
        }
    }
    return true;
}

FxWords fx_texture_emission_table(FxArena *arena, const FxTexture *texture) {
    FxMipmap level = {0, texture->size};
    while (level.size.width > GRID_SIDE || level.size.height > GRID_SIDE)
        level = fx_mipmap_next(level);
    const uint32_t cells = level.size.width * level.size.height;
    uint16_t *weights = FX_NEW(arena, uint16_t, cells);
    FxLight *row = FX_NEW(arena, FxLight, level.size.width);
    if (!weigh(texture, level, true, row, weights))
        weigh(texture, level, false, row, weights);
    Walk walk = {texture->size, level.size, .weights = weights};
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < cells; i++) {
        walk.total += weights[i];
        wanted += weights[i] ? PLACES_PER_CELL : 0;
    }
    wanted = wanted < FEWEST_PLACES ? FEWEST_PLACES : wanted > MAX_PLACES ? MAX_PLACES : wanted;
    walk.places = (FxWords){FX_NEW(arena, uint32_t, wanted), 0, wanted};
    walk_square(&walk, (Point){0, 0}, (Point){1, 0}, (Point){0, 1}, GRID_SIDE);
    fx_arena_retire(weights, cells * sizeof *weights);
    return walk.places;
}
