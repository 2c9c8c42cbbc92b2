#include "compiler/assets/model/mesh_normals.h"

#include "format/host_math.h"

#include <meshoptimizer.h>
#include <string.h>

/* The corners at one place are compared in pairs. This keeps the tip of a fine cone cheap. */
enum {
    MAX_COMPARED = 256
};

/* Faces that meet more sharply than this cosine, of 50 degrees, keep an edge between them. */
static const double crease = 0.64;
/* Faces within this cosine of their mean, which is half a crease, have no crease among them. */
static const double half_crease = 0.906;

static FxVector edge(const FxTriangles *mesh, size_t corner, size_t steps) {
    const size_t other = corner - corner % 3 + (corner + steps) % 3;
    return fx_vector_add(fx_vector_load(mesh->vertices[mesh->indices[other]].position),
                         fx_vector_load(mesh->vertices[mesh->indices[corner]].position), -1);
}

FxVector fx_face_normal(const FxTriangles *mesh, size_t triangle) {
    return fx_vector_cross(edge(mesh, 3 * triangle, 1), edge(mesh, 3 * triangle, 2));
}

/* The corners at place p are those from `starts[p]` to just before `starts[p + 1]`. */
typedef struct {
    uint32_t *corners, *starts;
    size_t count, most;
} Places;

static Places group_by_place(FxArena *arena, const FxTriangles *mesh) {
    uint32_t *place_of = FX_NEW(arena, uint32_t, mesh->vertex_count);
    const struct meshopt_Stream positions = {mesh->vertices, sizeof mesh->vertices->position,
                                             sizeof(FxVertex)};
    Places places = {.corners = FX_NEW(arena, uint32_t, mesh->index_count)};
    places.count = meshopt_generateVertexRemapMulti(place_of, mesh->indices, mesh->index_count,
                                                    mesh->vertex_count, &positions, 1);
    places.starts = FX_NEW(arena, uint32_t, places.count + 2);
    for (size_t i = 0; i < mesh->index_count; i++)
        places.starts[place_of[mesh->indices[i]] + 2]++;
    for (size_t i = 2; i < places.count + 2; i++) {
        places.most = places.starts[i] > places.most ? places.starts[i] : places.most;
        places.starts[i] += places.starts[i - 1];
    }
    for (uint32_t i = 0; i < mesh->index_count; i++)
        places.corners[places.starts[place_of[mesh->indices[i]] + 1]++] = i;
    return places;
}

typedef struct {
    FxVector normal;
    FxVector share; /* the normal times its weight, in fixed point */
} Face;

/* The faces about one place. */
typedef struct {
    Face *faces;
    size_t count;
    FxVector mean;
    bool is_smooth;
} Fan;

/* Sums in fixed point have no order, so corners that share their faces get equal normals. */
static Fan fan_of(const FxTriangles *mesh, const uint32_t *corners, size_t count, FxFaceWeight by,
                  Face *room) {
    Fan fan = {.faces = room, .count = count, .is_smooth = true};
    for (size_t i = 0; i < count; i++) {
        const FxVector a = edge(mesh, corners[i], 1);
        const FxVector b = edge(mesh, corners[i], 2);
        const FxVector across = fx_vector_cross(a, b);
        const double area = sqrt(fx_vector_dot(across, across));
        const double weight = by == FX_WEIGH_BY_AREA
                                  ? 0x1p44 * area
                                  : 0x1p32 * fx_host_atan2(area, fx_vector_dot(a, b));
        const FxVector n = fx_vector_unit(fx_face_normal(mesh, corners[i] / 3));
        room[i] = (Face){n, {round(n.x * weight), round(n.y * weight), round(n.z * weight)}};
        fan.mean = fx_vector_add(fan.mean, room[i].share, 1);
    }
    fan.mean = fx_vector_unit(fan.mean);
    for (size_t i = 0; i < count; i++)
        fan.is_smooth &= fx_vector_dot(room[i].normal, fan.mean) > half_crease;
    return fan;
}

static FxVector corner_normal(const Fan *fan, size_t nth) {
    if (fan->is_smooth)
        return fan->mean;
    const FxVector own = fan->faces[nth].normal;
    const size_t stride = fan->count / MAX_COMPARED + 1;
    FxVector sum = {0};
    for (size_t i = nth % stride; i < fan->count; i += stride)
        if (fx_vector_dot(fan->faces[i].normal, own) > crease)
            sum = fx_vector_add(sum, fan->faces[i].share, 1);
    return fx_vector_is_zero(sum) ? own : fx_vector_unit(sum);
}

/* The index of a vertex, which is added unless it is among the latest from `first` on. */
static uint32_t add_vertex(FxTriangles *mesh, size_t first, const FxVertex *vertex) {
    for (size_t i = mesh->vertex_count; i > first && mesh->vertex_count - i < MAX_COMPARED; i--)
        if (memcmp((const char *)&mesh->vertices[i - 1], (const char *)vertex, sizeof *vertex) == 0)
            return (uint32_t)i - 1;
    mesh->vertices[mesh->vertex_count] = *vertex;
    return (uint32_t)mesh->vertex_count++;
}

FxTriangles fx_mesh_with_normals(FxArena *arena, const FxTriangles *mesh, FxFaceWeight weight) {
    FxArena scratch = {.exhausted = arena->exhausted};
    const Places places = group_by_place(&scratch, mesh);
    Face *room = FX_NEW(&scratch, Face, places.most);
    FxTriangles made = {FX_NEW(&scratch, FxVertex, mesh->index_count),
                        FX_NEW(arena, uint32_t, mesh->index_count), 0, mesh->index_count};
    for (size_t place = 0; place < places.count; place++) {
        const uint32_t *corners = places.corners + places.starts[place];
        const size_t count = places.starts[place + 1] - places.starts[place];
        const size_t first = made.vertex_count;
        Fan fan = {0};
        for (size_t i = 0; i < count; i++) {
            FxVertex vertex = mesh->vertices[mesh->indices[corners[i]]];
            if (fx_vector_is_zero(fx_vector_load(vertex.normal))) {
                if (!fan.faces)
                    fan = fan_of(mesh, corners, count, weight, room);
                fx_vector_store(vertex.normal, corner_normal(&fan, i));
            }
            made.indices[corners[i]] = add_vertex(&made, first, &vertex);
        }
    }
    made.vertices = fx_arena_copy(arena, made.vertices, made.vertex_count, sizeof(FxVertex));
    fx_arena_free(&scratch);
    return made;
}
