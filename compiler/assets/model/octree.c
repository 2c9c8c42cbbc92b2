#include "compiler/assets/model/octree.h"

#include "compiler/assets/model/candidates.h"

#include <string.h>

enum {
    ROOTS = 16,
    ROOT_SIDE = 1 << 21,
    LEAST_SIDE = 64,
    MOST_WORDS = 1 << 28,
    SHORT_LIST = 4, /* which is not worth splitting */
    LONG_LIST = 48, /* which is split, however small its cell */
    MOST_LISTED = (1 << 18) - 1,
    MOST_WINDING = 15,
    SAMPLE_STEPS = 4096,
    REMEMBERED = 1 << 16, /* corners, and lists */
    ATTEMPTS = 4,
};

/* How many of its own sides a cell's centre must be from the surface, for it to be sampled. */
static const double sampled_from = 2.5;
static const double sample_tolerance = 1e-3;

typedef struct {
    uint64_t key;
    double distance;
} Sample;

typedef struct {
    FxArena *arena;
    FxCandidates *candidates;
    const FxBvh *bvh;
    FxOctree octree;
    uint32_t *triangle_numbers; /* for each of the hierarchy's faces: 1 more than its own, or 0 */
    Sample *samples;
    uint32_t *lists;   /* where some begin, by their hash */
    double least_load; /* a list's length times its cell's side squared, that is worth a split */
    uint32_t long_list, most_words;
    bool has_buried, is_full;
} Builder;

typedef enum {
    OUTSIDE,
    INSIDE,
    UNKNOWN /* a closed skin may pass through it */
} Side;

/* What is known of a cell, which its children start from. */
typedef struct {
    FxCube cube;
    uint32_t near;        /* the face nearest to its centre */
    FxCandidateList list; /* empty if it is too long to know */
    Side side;
} Cell;

static const FxFramedFace *listed_face(const Builder *builder, FxCandidateList list, uint32_t nth) {
    return &builder->bvh->faces[builder->candidates->stack.items[list.first + nth]];
}

/* For a position in a cell. The distance never overstates. */
static double find_nearest(const Builder *builder, const Cell *cell, FxVector position,
                           uint32_t *near) {
    if (!cell->list.count) {
        *near = fx_bvh_nearest(builder->bvh, position, cell->near, sample_tolerance);
        const FxVector offset = fx_offset_from_face(&builder->bvh->faces[*near], position);
        return sqrt(fx_vector_dot(offset, offset)) / (1 + sample_tolerance);
    }
    double least = INFINITY;
    for (uint32_t i = 0; i < cell->list.count; i++) {
        const FxFramedFace *face = listed_face(builder, cell->list, i);
        const FxVector offset = fx_offset_from_face(face, position);
        if (face->roles & FX_FACE_IS_EXPOSED && fx_vector_dot(offset, offset) < least) {
            least = fx_vector_dot(offset, offset);
            *near = (uint32_t)(face - builder->bvh->faces);
        }
    }
    return sqrt(least) / (1 + sample_tolerance);
}

static double corner_distance(Builder *builder, const Cell *cell, uint32_t corner) {
    const FxVector position = fx_cube_corner(cell->cube, corner);
    const double at[3] = {position.x, position.y, position.z};
    uint64_t key = 1;
    for (uint32_t axis = 0; axis < 3; axis++)
        key = key << 20 | (uint64_t)((at[axis] + 0.5 * ROOTS * ROOT_SIDE) / LEAST_SIDE);
    Sample *sample = &builder->samples[fx_mix(fx_mix(0, key), 0) % REMEMBERED];
    uint32_t near;
    if (sample->key != key)
        *sample = (Sample){key, find_nearest(builder, cell, position, &near)};
    return sample->distance;
}

static uint32_t reserve(Builder *builder, uint32_t count) {
    const uint32_t first = builder->octree.cells.count;
    for (uint32_t i = 0; i < count; i++)
        FX_PUSH(builder->arena, builder->octree.cells, 0);
    builder->is_full |= builder->octree.cells.count > builder->most_words;
    return first;
}

/* Of a cell that the surface does not pass through. Buried faces may have a hair's gap between
 * them, so it takes two points to tell. */
static Side side_of(const Builder *builder, const Cell *cell) {
    if (cell->side != UNKNOWN)
        return cell->side;
    const FxVector center = cell->cube.center;
    const FxVector aside = fx_vector_add(center, (FxVector){0.52, 0.74, 0.42}, cell->cube.half);
    return fx_bvh_winding(builder->bvh, center) ||
                   (builder->has_buried && fx_bvh_winding(builder->bvh, aside))
               ? INSIDE
               : OUTSIDE;
}

static uint32_t add_samples(Builder *builder, const Cell *cell) {
    const uint32_t first = reserve(builder, 4);
    for (uint32_t k = 0; k < 8; k++) {
        const double steps = corner_distance(builder, cell, k) / (2 * cell->cube.half);
        builder->octree.cells.items[first + k / 2] |=
            (uint32_t)fmin(steps * SAMPLE_STEPS, UINT16_MAX) << 16 * (k & 1);
    }
    return 4 * first +
           (side_of(builder, cell) == INSIDE ? FX_CELL_SAMPLED_INSIDE : FX_CELL_SAMPLED_OUTSIDE);
}

/* Triangles are stored as they are first met, so those of a cell are near each other. */
static uint32_t triangle_number(Builder *builder, const FxFramedFace *face) {
    uint32_t *number = &builder->triangle_numbers[face - builder->bvh->faces];
    if (*number)
        return *number - 1;
    const FxLatticeMesh *mesh = builder->bvh->mesh;
    const uint32_t longest = fx_longest_edge(mesh, face->face);
    for (uint32_t k = 0; k < 3; k++) {
        const FxLatticePoint point = mesh->points.items[fx_corner_point(mesh, longest, k)];
        uint64_t packed = 0;
        for (uint32_t axis = 0; axis < 3; axis++)
            packed |= (uint64_t)(point.at[axis] + (1 << 20)) << 21 * axis;
        FX_PUSH(builder->arena, builder->octree.triangles, (uint32_t)packed);
        FX_PUSH(builder->arena, builder->octree.triangles, (uint32_t)(packed >> 32));
    }
    *number = builder->octree.triangles.count / 6;
    return *number - 1;
}

static FxVector anchor_position(FxCube cube, uint32_t anchor) {
    const FxVector eighths = {(anchor & 7) - 3.5, (anchor >> 3 & 7) - 3.5, (anchor >> 6) - 3.5};
    return fx_vector_add(cube.center, eighths, cube.half / 4);
}

/* One that is clear of the planes of the closed faces, so that no rounding moves it past one. */
static uint32_t choose_anchor(const Builder *builder, const Cell *cell) {
    uint32_t best = 0;
    double most = 0;
    for (uint32_t tried = 0; tried < 512 && most < (tried < 16 ? cell->cube.half / 64 : 1);
         tried++) {
        const uint32_t anchor = (0x15a + 0xe5 * tried) % 512;
        const FxVector position = anchor_position(cell->cube, anchor);
        double least = INFINITY;
        for (uint32_t i = 0; i < cell->list.count; i++) {
            const FxFramedFace *face = listed_face(builder, cell->list, i);
            const double height = fabs(fx_vector_dot(fx_vector_cross(face->u, face->v),
                                                     fx_vector_add(position, face->origin, -1)));
            least = face->roles & FX_FACE_ENCLOSES && height < least ? height : least;
        }
        best = least > most ? anchor : best;
        most = fmax(most, least);
    }
    return best;
}

static uint32_t winding_bits(const Builder *builder, const Cell *cell) {
    if (cell->side != UNKNOWN)
        return (uint32_t)(cell->side == INSIDE) << 9;
    const uint32_t anchor = choose_anchor(builder, cell);
    const int32_t winding = fx_bvh_winding(builder->bvh, anchor_position(cell->cube, anchor));
    return ((uint32_t)(int32_t)fmax(fmin(winding, MOST_WINDING), -MOST_WINDING) & 31) << 9 | anchor;
}

/* The list that was stored last gives way to an earlier one that is the same. */
static uint32_t share_list(Builder *builder, uint32_t first) {
    FxWords *cells = &builder->octree.cells;
    uint64_t hash = 0;
    for (uint32_t i = first; i < cells->count; i++)
        hash = fx_mix(hash, cells->items[i]);
    uint32_t *known = &builder->lists[hash % REMEMBERED];
    const size_t size = (cells->count - first) * sizeof *cells->items;
    if (*known && memcmp(cells->items + *known, cells->items + first, size) == 0)
        cells->count = first;
    else
        *known = first;
    return *known;
}

static uint32_t add_list(Builder *builder, const Cell *cell) {
    FxWords *cells = &builder->octree.cells;
    const uint32_t first = reserve(builder, 1);
    for (uint32_t i = 0; i < cell->list.count; i++) {
        const FxFramedFace *face = listed_face(builder, cell->list, i);
        const uint32_t roles = face->roles & (cell->side == UNKNOWN ? ~0U : FX_FACE_IS_EXPOSED);
        const uint32_t entry = roles ? 4 * triangle_number(builder, face) + roles : 0;
        if (entry)
            FX_PUSH(builder->arena, *cells, entry);
    }
    const uint32_t count = cells->count - first - 1;
    builder->is_full |= !count || count > MOST_LISTED;
    cells->items[first] = count << 14 | winding_bits(builder, cell);
    return 4 * share_list(builder, first) + FX_CELL_LISTED;
}

/* Whether the surface passes through a cell that has a list. If not, its side is made known. */
static bool find_contact(const Builder *builder, Cell *cell) {
    for (uint32_t i = 0; i < cell->list.count; i++) {
        const FxFramedFace *face = listed_face(builder, cell->list, i);
        if (face->roles & FX_FACE_IS_EXPOSED && fx_face_meets_cube(face, cell->cube))
            return true;
    }
    cell->side = side_of(builder, cell);
    return false;
}

/* Particles spend most of their searches in the cells that the surface passes through. */
static bool is_worth_splitting(const Builder *builder, const Cell *cell, bool is_touched) {
    const double side = 2 * cell->cube.half;
    const uint32_t count = cell->list.count;
    if (side <= LEAST_SIDE || (count && count <= SHORT_LIST))
        return false;
    return !count || count > builder->long_list ||
           count * side * side > builder->least_load * (is_touched ? 1 : 8);
}

static uint32_t add_cell(Builder *builder, const Cell *parent, FxCube cube);

static uint32_t add_children(Builder *builder, const Cell *cell) {
    const uint32_t first = reserve(builder, 8);
    const FxCube centers = {cell->cube.center, cell->cube.half / 2};
    for (uint32_t k = 0; k < 8 && !builder->is_full; k++) {
        const uint32_t child =
            add_cell(builder, cell, (FxCube){fx_cube_corner(centers, k), centers.half});
        builder->octree.cells.items[first + k] = child;
    }
    return 4 * first + FX_CELL_BRANCH;
}

static uint32_t add_cell(Builder *builder, const Cell *parent, FxCube cube) {
    FxCandidates *candidates = builder->candidates;
    const uint32_t height = candidates->stack.count;
    Cell cell = {cube, parent->near, parent->list, parent->side};
    const double sides = find_nearest(builder, parent, cube.center, &cell.near) / (2 * cube.half);
    const bool is_far = sides >= sampled_from;
    const uint32_t most = is_far                       ? 4 * SHORT_LIST
                          : 2 * cube.half > LEAST_SIDE ? 4 * builder->long_list
                                                       : MOST_LISTED;
    if (!cell.list.count)
        cell.list = fx_gather_candidates(candidates, cube, cell.near, most, !is_far);
    if (cell.list.count && (!is_far || cell.list.count <= most))
        cell.list = fx_sift_candidates(candidates, cube, cell.near, cell.list);
    if (sides > 0.9)
        cell.side = side_of(builder, &cell);
    uint32_t word;
    if (is_far && (!cell.list.count || cell.list.count > SHORT_LIST))
        word = add_samples(builder, &cell);
    else if (is_worth_splitting(builder, &cell, cell.list.count && find_contact(builder, &cell)))
        word = add_children(builder, &cell);
    else
        word = add_list(builder, &cell);
    candidates->stack.count = height;
    return word;
}

static void add_roots(Builder *builder) {
    Cell space = {.side = OUTSIDE};
    for (uint32_t i = 0; i < builder->bvh->face_count; i++) {
        space.near = builder->bvh->faces[i].roles & FX_FACE_IS_EXPOSED ? i : space.near;
        space.side = builder->bvh->faces[i].roles & FX_FACE_ENCLOSES ? UNKNOWN : space.side;
        builder->has_buried |= builder->bvh->faces[i].roles == FX_FACE_ENCLOSES;
    }
    reserve(builder, ROOTS * ROOTS * ROOTS);
    for (uint32_t i = 0; i < ROOTS * ROOTS * ROOTS && !builder->is_full; i++) {
        const uint32_t row = i / ROOTS;
        const uint32_t layer = row / ROOTS;
        const FxVector place = fx_vector_add((FxVector){i % ROOTS, row % ROOTS, layer},
                                             (FxVector){1, 1, 1}, 0.5 - 0.5 * ROOTS);
        const FxCube cube = {fx_vector_add((FxVector){0}, place, ROOT_SIDE), 0.5 * ROOT_SIDE};
        const uint32_t root = add_cell(builder, &space, cube);
        builder->octree.cells.items[i] = root;
    }
}

/* Cells on the surface come out about as wide as its faces, or wider if those are very many. Each
 * `coarseness` doubles that. */
static void choose_detail(Builder *builder, uint32_t coarseness) {
    const FxBvh *bvh = builder->bvh;
    double area = 0;
    for (const FxFramedFace *face = bvh->faces; face < bvh->faces + bvh->face_count; face++)
        area += face->roles & FX_FACE_IS_EXPOSED ? face->length * face->apex_v / 2 : 0;
    const double cells =
        fmin(2500 + 0.6 * bvh->face_count, 50000 + 0.05 * bvh->face_count) / (1 << 2 * coarseness);
    const double faces_across = sqrt(bvh->face_count / cells) + 1.7;
    const double listed = faces_across * faces_across;
    builder->least_load = listed * fmax(area, 0.01 * FX_LATTICE_SPAN * FX_LATTICE_SPAN) / cells;
    builder->long_list = (uint32_t)fmax(LONG_LIST << 2 * coarseness, 3 * listed);
    builder->most_words = (uint32_t)fmin(2e6 + 128.0 * bvh->face_count, MOST_WORDS);
}

/* A tangle that outgrows its share of memory is tried again with longer lists. */
FxStatus fx_octree_build(FxArena *arena, const FxLatticeMesh *mesh, FxOctree *octree,
                         FxError *error) {
    FxArena shared = {.exhausted = arena->exhausted};
    FxCandidates candidates = fx_candidates_new(&shared, mesh);
    const FxBvh *bvh = &candidates.bvh;
    bool is_full = true;
    for (uint32_t attempt = 0; attempt < ATTEMPTS && is_full; attempt++) {
        FxArena scratch = {.exhausted = arena->exhausted};
        Builder builder = {.arena = &scratch,
                           .candidates = &candidates,
                           .bvh = bvh,
                           .triangle_numbers = FX_NEW(&scratch, uint32_t, bvh->face_count),
                           .samples = FX_NEW(&scratch, Sample, REMEMBERED),
                           .lists = FX_NEW(&scratch, uint32_t, REMEMBERED)};
        choose_detail(&builder, attempt);
        add_roots(&builder);
        is_full = builder.is_full;
        *octree = builder.octree;
        FxWords *parts[] = {&octree->cells, &octree->triangles};
        for (size_t i = 0; i < FX_COUNT_OF(parts) && !is_full; i++)
            parts[i]->items =
                fx_arena_copy(arena, parts[i]->items, parts[i]->count, sizeof(uint32_t));
        fx_arena_free(&scratch);
    }
    fx_arena_free(&shared);
    return is_full ? FX_FAIL(error, FX_BAD_INPUT, "too many of its triangles lie in one place")
                   : FX_OK;
}
