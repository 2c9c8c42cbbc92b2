/* Models that simplify badly, drawn at every size, against a brute-force picture of all their
 * triangles. The camera is 10 from the origin, and a unit there is 8 pixels. */
#include "tests/assets/model_files.h"

#include <math.h>

enum {
    SIDE = 160,
    SAMPLES = 4
};

typedef struct {
    Vec at, color;
} Corner;

typedef FX_LIST(Corner) Soup;

static const char *const names[] = {"painted", "facets", "leaves", "wires"};
static Soup soups[FX_COUNT_OF(names)];

static double chance(void) {
    static uint32_t seed = 1;
    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) * 0x1p-24;
}

static Vec anywhere(double side) {
    return (Vec){(chance() - 0.5) * side, (chance() - 0.5) * side, (chance() - 0.5) * side};
}

static void add(Soup *soup, Vec at, Vec color) {
    FX_PUSH(files_arena(), *soup, (Corner){at, color});
}

/* A bumpy ring, with stripes at its vertices or a colour for each face. */
static void add_ring(Soup *soup, int rows, int columns, double size, bool has_facets) {
    for (int i = 0; i < rows * columns * 2; i++) {
        const Vec own = {chance(), 0.5, chance()};
        for (int k = 3 * (i % 2); k < 3 * (i % 2) + 3; k++) {
            const double u = 2 * M_PI * ((i / 2 / columns + "011010"[k] - '0') % rows) / rows;
            const double v = 2 * M_PI * ((i / 2 % columns + "001011"[k] - '0') % columns) / columns;
            const double tube = 0.12 + 0.015 * sin(12 * u) * sin(3 * v);
            const double reach = 0.36 + tube * cos(v);
            add(soup, vec_scale((Vec){reach * cos(u), reach * sin(u), tube * sin(v)}, size),
                has_facets ? own : (Vec){sin(9 * u) > 0, 0.5 + 0.5 * cos(v), 1});
        }
    }
}

/* The flat triangles of a ribbon, a five-hundredth wide. */
static void add_wire(Soup *soup, double angle) {
    const Vec along = {cos(angle) / 80, sin(angle) / 80, 0};
    const Vec aside = {-sin(angle) / 500, cos(angle) / 500, 0};
    for (int i = 0; i < 6 * 40; i++)
        add(soup,
            vec_add(vec_scale(along, (i - i % 6) / 6.0 + "011010"[i % 6] - '0'),
                    vec_scale(aside, "001011"[i % 6] - '0')),
            (Vec){1, 1, 1});
}

/* Saves it, and fits it as `model` says that it will. */
static void save(Soup *soup, const char *name) {
    FxText text = fx_text(files_arena());
    Vec low = {9, 9, 9};
    Vec high = {-9, -9, -9};
    for (uint32_t i = 0; i < soup->count; i++) {
        const Vec at = soup->items[i].at;
        const Vec color = soup->items[i].color;
        fx_text_print(&text, "v %.7f %.7f %.7f %.4f %.4f %.4f\n%s", at.x, at.y, at.z, color.x,
                      color.y, color.z, i % 3 == 2 ? "f -3 -2 -1\n" : "");
        low = (Vec){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        high = (Vec){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    save_model_file(fx_format(files_arena(), "%s.obj", name), (FxBytes){text.data, text.size});
    const Vec size = vec_sub(high, low);
    for (uint32_t i = 0; i < soup->count; i++)
        soup->items[i].at =
            vec_scale(vec_sub(soup->items[i].at, vec_scale(vec_add(low, high), 0.5)),
                      1 / fmax(size.x, fmax(size.y, size.z)));
}

static void make_models(void) {
    add_ring(&soups[0], 300, 60, 1, false);
    add_ring(&soups[1], 120, 30, 1, true);
    for (int i = 0; i < 6000; i++) {
        const Vec stalk = anywhere(1);
        for (int k = 0; k < 3; k++)
            add(&soups[2], vec_add(stalk, anywhere(0.04)), (Vec){0.2, 1, 0.2});
    }
    add_ring(&soups[3], 80, 20, 0.3, false);
    for (int i = 0; i < 24; i++)
        add_wire(&soups[3], 0.1 + i * M_PI / 12);
    for (size_t i = 0; i < FX_COUNT_OF(names); i++)
        save(&soups[i], names[i]);
}

typedef struct {
    double inverse_depth;
    Vec color;
} Sample;

/* Of the corners, at a place: perspective-correct, and summing to 1 / depth. */
static Vec weights_at(const Vec seen[3], double x, double y) {
    double parts[3];
    for (int k = 0; k < 3; k++) {
        const Vec a = seen[(k + 1) % 3];
        const Vec b = seen[(k + 2) % 3];
        parts[k] = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
    }
    return vec_scale((Vec){parts[0] / seen[0].z, parts[1] / seen[1].z, parts[2] / seen[2].z},
                     1 / (parts[0] + parts[1] + parts[2]));
}

/* As docs/rendering.md has it: four samples, and the colour of the pixel's centre, held to the
 * triangle. */
static void draw_pixel(Sample *samples, const Corner *corners, const Vec seen[3], int x, int y) {
    static const double places[SAMPLES][2] = {
        {0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    for (int k = 0; k < SAMPLES; k++) {
        const Vec w = weights_at(seen, x + places[k][0], y + places[k][1]);
        if (!(w.x >= 0 && w.y >= 0 && w.z >= 0 && w.x + w.y + w.z > samples[k].inverse_depth))
            continue;
        const Vec at_centre = weights_at(seen, x + 0.5, y + 0.5);
        const Vec c = {fmax(at_centre.x, 0), fmax(at_centre.y, 0), fmax(at_centre.z, 0)};
        const Vec sum =
            vec_add(vec_add(vec_scale(corners[0].color, c.x), vec_scale(corners[1].color, c.y)),
                    vec_scale(corners[2].color, c.z));
        samples[k] = (Sample){w.x + w.y + w.z, vec_scale(sum, 1 / (c.x + c.y + c.z))};
    }
}

static const Sample *brute_force(FxArena *arena, const Soup *soup, double size, double turn) {
    Sample *samples = FX_NEW(arena, Sample, (size_t)SIDE * SIDE * SAMPLES);
    for (const Corner *corners = soup->items; corners < soup->items + soup->count; corners += 3) {
        Vec seen[3];
        for (int k = 0; k < 3; k++) {
            const Vec p = vec_scale(corners[k].at, size);
            const double depth = 10 - (p.z * cos(turn) - p.x * sin(turn));
            seen[k] = (Vec){SIDE / 2.0 * (1 + (p.x * cos(turn) + p.z * sin(turn)) / depth),
                            SIDE / 2.0 * (1 - p.y / depth), depth};
        }
        const int right = (int)fmin(fmax(seen[0].x, fmax(seen[1].x, seen[2].x)), SIDE - 1);
        const int bottom = (int)fmin(fmax(seen[0].y, fmax(seen[1].y, seen[2].y)), SIDE - 1);
        for (int y = (int)fmax(fmin(seen[0].y, fmin(seen[1].y, seen[2].y)), 0); y <= bottom; y++)
            for (int x = (int)fmax(fmin(seen[0].x, fmin(seen[1].x, seen[2].x)), 0); x <= right; x++)
                draw_pixel(&samples[(size_t)(y * SIDE + x) * SAMPLES], corners, seen, x, y);
    }
    return samples;
}

/* The largest difference in the mean light of any channel, over the squares of a grid. */
static double largest_difference(Frame frame, const Sample *samples, uint32_t side) {
    double most = 0;
    for (uint32_t square = 0; square < (SIDE / side) * (SIDE / side); square++) {
        Vec sum = {0};
        for (uint32_t i = 0; i < side * side; i++) {
            const uint32_t x = square % (SIDE / side) * side + i % side;
            const uint32_t y = square / (SIDE / side) * side + i / side;
            sum = vec_add(sum, (Vec){frame_light(frame, x, y, 0), frame_light(frame, x, y, 1),
                                     frame_light(frame, x, y, 2)});
            for (uint32_t k = 0; k < SAMPLES; k++)
                sum = vec_sub(sum, vec_scale(samples[(y * SIDE + x) * SAMPLES + k].color, 0.25));
        }
        most = fmax(most, fmax(fabs(sum.x), fmax(fabs(sum.y), fabs(sum.z))) / (side * side));
    }
    return most;
}

/* An outline that moves a third of a pixel changes a square of 4 by a twelfth, and each of its 64
 * samples is a sixty-fourth. A large model must be exact, but for a sample on an edge. */
static void every_size_looks_like_the_whole_model(void **state) {
    (void)state;
    make_models();
    Stage *stage = stage_open(
        "param size = 1.0\n"
        "param shown = 0\n"
        "fn one(file: string, n: int) => mesh(model(file), n == shown ? size : 0, lit: false)\n"
        "main = scene(shots: shot(9s, camera: orbit(10, fov: 90deg), layers: group([\n"
        "    one(\"painted.obj\", 0), one(\"facets.obj\", 1), one(\"leaves.obj\", 2),\n"
        "    one(\"wires.obj\", 3)], rotation: (0, time, 0))))\n");
    for (size_t i = 0; i < FX_COUNT_OF(names); i++) {
        SET(stage, "shown", (double)i);
        for (int step = 0; step < 6; step++) {
            const double size = 14 / pow(2, step);
            const double turn = 0.2 * step;
            SET(stage, "size", size);
            const Frame frame = stage_render(stage, SIDE, SIDE, turn);
            const Sample *samples = brute_force(&stage->arena, &soups[i], size, turn);
            const double difference = largest_difference(frame, samples, 4);
            print_message("%s at %.1f pixels: %.3f\n", names[i], 8 * size, difference);
            assert_between(difference, 0, step == 0 ? 1.5 / 64 : 1.0 / 12 + 3.0 / 64);
        }
    }
    stage_close(stage);
    /* Levels were among what was drawn: at 7 pixels the ring has a sixteenth of its triangles. */
    assert_between(model_in("painted.obj").levels.items[2].error * 7, 0, 1.0 / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_size_looks_like_the_whole_model)};
    return RUN_WITH_FILES("packing", tests);
}
