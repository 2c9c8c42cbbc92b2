#include "compiler/assets/model/mesh_error.h"

#include "compiler/assets/model/mesh_normals.h"

#include <string.h>

enum {
    COVERAGE,
    COLOR,
    NORMAL = COLOR + 3,
    CHANNELS = NORMAL + 3
};

enum {
    /* A picture has 2^bits squares a side, each of two by two samples. */
    FEWEST_BITS = 5,
    MAX_BITS = 10,
    SQUARES_PER_TRIANGLE = 3, /* at least, of the level that is drawn */
    MAX_SAMPLES = 32 << 20,   /* drawn in one picture, with those that are hidden */
    LONE_WEIGHT = 4,          /* a line that vanishes shows more than an outline that moves */
};

/* A difference this small cannot be seen, however wide it is. */
static const float unseen = 0.015F;

/* Spread over the sphere, and off the axes and diagonals along which faces tend to lie. */
static const FxVector sides[] = {{1, 2, 9},   {9, -1, 2},  {-2, 9, 1}, {-9, 2, -3},
                                 {2, -1, -9}, {1, -9, -2}, {6, 6, -5}, {-6, -5, 6}};

typedef struct {
    float means[CHANNELS];
} Square;

/* `tiers[b]` has 2^b squares a side, each the mean of four in the next. */
typedef struct {
    Square *tiers[MAX_BITS + 1];
} Pyramid;

typedef struct {
    float x, y, z;
} Point;

typedef struct {
    float depth;
    uint32_t triangle; /* counted from 1 */
} Sample;

typedef struct {
    double radius; /* of a ball that holds the model, which just fits in the picture */
    FxVector right, up, toward;
    Point *points; /* in samples, with the first at 0 */
    Sample *samples;
    int side; /* in samples */
} Camera;

static float lesser(float a, float b) {
    return a < b ? a : b;
}

static float greater(float a, float b) {
    return a > b ? a : b;
}

/* The first sample that is not before a place, which is over -1. */
static int sample_from(float place) {
    return (int)place + ((float)(int)place < place);
}

static void sort_by_row(Point *a, Point *b) {
    if (a->y > b->y) {
        const Point other = *a;
        *a = *b;
        *b = other;
    }
}

static Point on_row(Point from, Point to, float y) {
    const float along = (y - from.y) / (to.y - from.y);
    return (Point){from.x + (to.x - from.x) * along, y, from.z + (to.z - from.z) * along};
}

static void draw_triangle(const Camera *camera, const uint32_t corners[3], uint32_t number) {
    Point top = camera->points[corners[0]];
    Point middle = camera->points[corners[1]];
    Point bottom = camera->points[corners[2]];
    sort_by_row(&top, &middle);
    sort_by_row(&middle, &bottom);
    sort_by_row(&top, &middle);
    for (int row = sample_from(top.y); (float)row < bottom.y; row++) {
        const float y = (float)row;
        const Point a = on_row(top, bottom, y);
        const Point b = y < middle.y ? on_row(top, middle, y) : on_row(middle, bottom, y);
        const int end = sample_from(greater(a.x, b.x));
        for (int x = sample_from(lesser(a.x, b.x)); x < end; x++) {
            const float depth = a.z + (b.z - a.z) * ((float)x - a.x) / (b.x - a.x);
            Sample *sample = &camera->samples[row * camera->side + x];
            if (!sample->triangle || depth < sample->depth)
                *sample = (Sample){depth, number};
        }
    }
}

/* A difference between dark colours counts for more, as it does to the eye. */
static float tone(float light) {
    return light < 0.25F ? sqrtf(light) : light + 0.25F;
}

/* A back is lit as if it were a front. */
static void add_sample(const Camera *camera, const FxTriangles *mesh, int x, int y,
                       Square *square) {
    const uint32_t number = camera->samples[y * camera->side + x].triangle;
    if (!number)
        return;
    const uint32_t *corners = &mesh->indices[3 * (size_t)(number - 1)];
    float weights[3];
    float sum = 0;
    for (int k = 0; k < 3; k++) {
        const Point a = camera->points[corners[(k + 1) % 3]];
        const Point b = camera->points[corners[(k + 2) % 3]];
        weights[k] = 1e-20F + fabsf((a.x - (float)x) * (b.y - (float)y) -
                                    (a.y - (float)y) * (b.x - (float)x));
        sum += weights[k];
    }
    float color[3] = {0};
    float normal[3] = {0};
    for (int k = 0; k < 3; k++) {
        const FxVertex *vertex = &mesh->vertices[corners[k]];
        const float share = weights[k] / sum;
        for (int axis = 0; axis < 3; axis++) {
            color[axis] += vertex->color[axis] * share;
            normal[axis] += vertex->normal[axis] * share;
        }
    }
    const FxVector n = fx_vector_load(normal);
    const float length = sqrtf((float)fx_vector_dot(n, n)) + 1e-20F;
    const float scale =
        (fx_vector_dot(n, camera->toward) < -0.3 * length ? -0.25F : 0.25F) / length;
    square->means[COVERAGE] += 0.25F;
    for (int axis = 0; axis < 3; axis++) {
        square->means[COLOR + axis] += 0.25F * tone(color[axis]);
        square->means[NORMAL + axis] += scale * normal[axis];
    }
}

static void draw(Camera *camera, const FxTriangles *mesh, int bits, const Pyramid *picture) {
    camera->side = 2 << bits;
    const double scale = camera->side / (2 * camera->radius);
    const double middle = (camera->side - 1) / 2.0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const FxVector at = fx_vector_load(mesh->vertices[i].position);
        camera->points[i] = (Point){(float)(middle + scale * fx_vector_dot(at, camera->right)),
                                    (float)(middle + scale * fx_vector_dot(at, camera->up)),
                                    (float)-fx_vector_dot(at, camera->toward)};
    }
    memset(camera->samples, 0, sizeof(Sample) << (2 * bits + 2));
    for (size_t i = 0; i < mesh->index_count; i += 3)
        draw_triangle(camera, &mesh->indices[i], (uint32_t)(i / 3 + 1));
    for (int tier = bits; tier >= 0; tier--)
        memset(picture->tiers[tier], 0, sizeof(Square) << 2 * tier);
    for (int y = 0; y < camera->side; y++)
        for (int x = 0; x < camera->side; x++)
            add_sample(camera, mesh, x, y, &picture->tiers[bits][(y / 2 << bits) + x / 2]);
    for (int tier = bits; tier > 0; tier--)
        for (int i = 0; i < 1 << 2 * tier; i++) {
            const Square *part = &picture->tiers[tier][i];
            const int place = (i >> (tier + 1) << (tier - 1)) + (i & ((1 << tier) - 1)) / 2;
            for (int k = 0; part->means[COVERAGE] > 0 && k < CHANNELS; k++)
                picture->tiers[tier - 1][place].means[k] += 0.25F * part->means[k];
        }
}

static bool is_bare_about(const Square *squares, int tier, int place) {
    const int side = 1 << tier;
    for (int y = place / side - 1; y <= place / side + 1; y++)
        for (int x = place % side - 1; x <= place % side + 1; x++)
            if (x >= 0 && y >= 0 && x < side && y < side &&
                squares[y * side + x].means[COVERAGE] > 0)
                return false;
    return true;
}

static float largest_difference(const Square *full, const Square *level, int tier) {
    float most = 0;
    for (int i = 0; i < 1 << 2 * tier; i++) {
        const float *a = full[i].means;
        const float *b = level[i].means;
        if (a[COVERAGE] + b[COVERAGE] == 0)
            continue;
        for (int k = 0; k < CHANNELS; k++)
            most = greater(most, fabsf(a[k] - b[k]) - unseen);
        if (a[COVERAGE] * b[COVERAGE] == 0 &&
            is_bare_about(a[COVERAGE] > 0 ? level : full, tier, i))
            most = greater(most, lesser(LONE_WEIGHT * (a[COVERAGE] + b[COVERAGE]), 1));
    }
    return most;
}

/* As a share of the picture's side. What lies between samples is not known, so it is at least one.
 */
static float picture_error(const Pyramid *full, const Pyramid *level, int bits) {
    float error = 0.5F / (float)(1 << bits);
    for (int tier = 0; tier <= bits; tier++)
        error = greater(error, largest_difference(full->tiers[tier], level->tiers[tier], tier) /
                                   (float)(1 << tier));
    return error;
}

/* `layers` is how many times the model's faces would cover the picture. */
static int bits_for(const FxTriangles *level, double layers) {
    int bits = FEWEST_BITS;
    while (bits < MAX_BITS &&
           (size_t)1 << 2 * bits < level->index_count / 3 * SQUARES_PER_TRIANGLE &&
           layers * (16 << 2 * bits) <= MAX_SAMPLES)
        bits++;
    return bits;
}

static Pyramid new_pyramid(FxArena *arena, int bits) {
    Pyramid pyramid = {0};
    for (int tier = 0; tier <= MAX_BITS; tier++)
        pyramid.tiers[tier] = FX_NEW(arena, Square, tier <= bits ? (size_t)1 << 2 * tier : 0);
    return pyramid;
}

void fx_mesh_raise_errors(const FxArena *arena, const FxTriangles *levels, size_t count,
                          float *errors) {
    if (count < 2)
        return;
    double radius = 0;
    double area = 0;
    for (size_t i = 0; i < levels->vertex_count; i++) {
        const FxVector at = fx_vector_load(levels->vertices[i].position);
        radius = fmax(radius, 1.001 * sqrt(fx_vector_dot(at, at)));
    }
    for (size_t i = 0; i < levels->index_count / 3; i++) {
        const FxVector normal = fx_face_normal(levels, i);
        area += sqrt(fx_vector_dot(normal, normal)) / 2;
    }
    const double layers = area / 2 / (4 * radius * radius);
    size_t vertices = 0;
    for (size_t k = 0; k < count; k++)
        vertices = levels[k].vertex_count > vertices ? levels[k].vertex_count : vertices;
    const int finest = bits_for(&levels[1], layers);
    FxArena scratch = {.exhausted = arena->exhausted};
    Camera camera = {.radius = radius, .points = FX_NEW(&scratch, Point, vertices)};
    camera.samples = FX_NEW(&scratch, Sample, (size_t)4 << 2 * finest);
    const Pyramid full = new_pyramid(&scratch, finest);
    const Pyramid level = new_pyramid(&scratch, finest);
    for (size_t i = 0; i < FX_COUNT_OF(sides); i++) {
        camera.toward = fx_vector_unit(sides[i]);
        camera.right = fx_vector_unit(fx_vector_cross(sides[i], (FxVector){3, 7, 2}));
        camera.up = fx_vector_cross(camera.toward, camera.right);
        draw(&camera, levels, finest, &full);
        for (size_t k = 1; k < count; k++) {
            const int bits = bits_for(&levels[k], layers);
            draw(&camera, &levels[k], bits, &level);
            errors[k] =
                greater(errors[k], (float)(2 * radius) * picture_error(&full, &level, bits));
        }
    }
    fx_arena_free(&scratch);
}
