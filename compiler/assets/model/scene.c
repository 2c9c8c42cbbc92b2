#include "compiler/assets/model/scene.h"

#include "base/color.h"
#include "compiler/assets/model/vector.h"
#include "compiler/limits.h"

#include <string.h>

typedef struct {
    const FxModelSource *source;
    const struct aiScene *scene;
    const struct aiColor4D *tints;
    FxTriangles *triangles;
    FxVector origin;    /* of the first mesh, so that one that stands far off keeps its digits */
    double lights[256]; /* of sRGB bytes */
} Flattener;

/* Where a node's axes and origin are in the scene. */
typedef struct {
    FxVector x, y, z, origin;
} Frame;

static FxVector along(const Frame *frame, FxVector from, double x, double y, double z) {
    return fx_vector_add(fx_vector_add(fx_vector_add(from, frame->x, x), frame->y, y), frame->z, z);
}

static Frame frame_within(const Frame *parent, struct aiMatrix4x4 m) {
    const FxVector zero = {0};
    return (Frame){along(parent, zero, m.a1, m.b1, m.c1), along(parent, zero, m.a2, m.b2, m.c2),
                   along(parent, zero, m.a3, m.b3, m.c3),
                   along(parent, parent->origin, m.a4, m.b4, m.c4)};
}

static int32_t setting(const struct aiMetadata *settings, const char *key, int32_t fallback) {
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++)
        if (settings->mValues[i].mType == AI_INT32 && strcmp(settings->mKeys[i].data, key) == 0)
            return *(const int32_t *)settings->mValues[i].mData;
    return fallback;
}

/* An FBX says which axis is up. Some versions of Assimp turn the root for that, and others do not.
 */
static Frame upright_frame(const struct aiScene *scene) {
    const struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    const bool is_turned = root->b2 == 0;
    if (!is_turned && setting(scene->mMetaData, "UpAxis", 1) == 2)
        return (Frame){{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 0, 0}};
    return (Frame){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
}

static Frame frame_of(const struct aiScene *scene, const struct aiNode *node) {
    const Frame parent = node->mParent ? frame_of(scene, node->mParent) : upright_frame(scene);
    return frame_within(&parent, node->mTransformation);
}

static const struct aiNode *find_node(const struct aiNode *node, const char *name) {
    const struct aiNode *found = strcmp(node->mName.data, name) == 0 ? node : NULL;
    for (unsigned i = 0; !found && i < node->mNumChildren; i++)
        found = find_node(node->mChildren[i], name);
    return found;
}

static void add_frame(Frame *sum, const Frame *frame, double weight) {
    *sum = (Frame){fx_vector_add(sum->x, frame->x, weight), fx_vector_add(sum->y, frame->y, weight),
                   fx_vector_add(sum->z, frame->z, weight),
                   fx_vector_add(sum->origin, frame->origin, weight)};
}

/* The frame of each vertex: the mean of its joints', or else the node's. */
static const Frame *skinned_frames(const Flattener *flattener, const struct aiMesh *mesh,
                                   const Frame *own) {
    Frame *frames = FX_NEW(flattener->source->scratch, Frame, mesh->mNumVertices);
    double *totals = FX_NEW(flattener->source->scratch, double, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const struct aiNode *node = find_node(flattener->scene->mRootNode, bone->mName.data);
        if (!node)
            continue;
        const Frame joint = frame_of(flattener->scene, node);
        const Frame bound = frame_within(&joint, bone->mOffsetMatrix);
        for (unsigned k = 0; k < bone->mNumWeights; k++) {
            const struct aiVertexWeight share = bone->mWeights[k];
            add_frame(&frames[share.mVertexId], &bound, share.mWeight);
            totals[share.mVertexId] += share.mWeight;
        }
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        Frame mean = {0};
        add_frame(&mean, totals[i] > 0 ? &frames[i] : own, totals[i] > 0 ? 1 / totals[i] : 1);
        frames[i] = mean;
    }
    return frames;
}

static FxVector vector_at(const struct aiVector3D *vectors, unsigned index) {
    return vectors ? (FxVector){vectors[index].x, vectors[index].y, vectors[index].z}
                   : (FxVector){0};
}

/* A position or a normal. Assimp's targets hold whole vectors, not their changes. */
static FxVector apply_morphs(const Flattener *flattener, const struct aiMesh *mesh, unsigned index,
                             bool is_normal) {
    const FxVector base = vector_at(is_normal ? mesh->mNormals : mesh->mVertices, index);
    FxVector sum = base;
    for (unsigned i = 0; flattener->source->form == FX_MODEL_GLTF && i < mesh->mNumAnimMeshes;
         i++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[i];
        const struct aiVector3D *whole = is_normal ? target->mNormals : target->mVertices;
        if (whole && target->mWeight != 0)
            sum = fx_vector_add(sum, fx_vector_add(vector_at(whole, index), base, -1),
                                target->mWeight);
    }
    return sum;
}

/* A PLY's colours are sRGB, as scanners write them. */
static double channel(const Flattener *flattener, float material, float vertex) {
    const double own = fmin(fmax(vertex, 0), 1);
    const bool is_encoded = flattener->source->form == FX_MODEL_PLY;
    const double light = is_encoded ? flattener->lights[lround(255 * own)] : vertex;
    return fmin(fmax(material * light, 0), 1);
}

/* A frame that mirrors would turn triangles and their normals inside out. */
static bool mirrors(const Frame *frame) {
    return fx_vector_dot(frame->x, fx_vector_cross(frame->y, frame->z)) < 0;
}

static FxVertex placed_vertex(const Flattener *flattener, const struct aiMesh *mesh, unsigned index,
                              const Frame *frame) {
    const Frame normals = {fx_vector_cross(frame->y, frame->z),
                           fx_vector_cross(frame->z, frame->x),
                           fx_vector_cross(frame->x, frame->y),
                           {0, 0, 0}};
    const double side = mirrors(frame) ? -1 : 1;
    const FxVector origin = fx_vector_add(frame->origin, flattener->origin, -1);
    const FxVector p = apply_morphs(flattener, mesh, index, false);
    const FxVector n = apply_morphs(flattener, mesh, index, true);
    const struct aiColor4D tint = flattener->tints[mesh->mMaterialIndex];
    const struct aiColor4D c =
        mesh->mColors[0] ? mesh->mColors[0][index] : (struct aiColor4D){1, 1, 1, 1};
    FxVertex vertex;
    fx_vector_store(vertex.position, along(frame, origin, p.x, p.y, p.z));
    fx_vector_store(vertex.normal, fx_vector_unit(along(&normals, normals.origin, side * n.x,
                                                        side * n.y, side * n.z)));
    fx_vector_store(vertex.color,
                    (FxVector){channel(flattener, tint.r, c.r), channel(flattener, tint.g, c.g),
                               channel(flattener, tint.b, c.b)});
    return vertex;
}

static void add_mesh(Flattener *flattener, const struct aiMesh *mesh, const Frame *frame) {
    FxTriangles *all = flattener->triangles;
    const bool is_skinned = flattener->source->form == FX_MODEL_GLTF && mesh->mNumBones;
    const Frame *frames = is_skinned ? skinned_frames(flattener, mesh, frame) : frame;
    if (!all->vertex_count)
        flattener->origin = frames->origin;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices != 3)
            continue;
        const bool is_reversed = mirrors(&frames[is_skinned ? face->mIndices[0] : 0]);
        for (int corner = 0; corner < 3; corner++)
            all->indices[all->index_count++] =
                (uint32_t)all->vertex_count + face->mIndices[is_reversed ? 2 - corner : corner];
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        all->vertices[all->vertex_count++] =
            placed_vertex(flattener, mesh, i, &frames[is_skinned ? i : 0]);
}

static bool has_triangles(const struct aiMesh *mesh) {
    return mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE;
}

static void add_node(Flattener *flattener, const struct aiNode *node, const Frame *parent) {
    const Frame frame = frame_within(parent, node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (has_triangles(flattener->scene->mMeshes[node->mMeshes[i]]))
            add_mesh(flattener, flattener->scene->mMeshes[node->mMeshes[i]], &frame);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(flattener, node->mChildren[i], &frame);
}

static void count_node(const struct aiScene *scene, const struct aiNode *node, size_t *faces,
                       size_t *vertices) {
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        *faces += has_triangles(mesh) ? mesh->mNumFaces : 0;
        *vertices += has_triangles(mesh) ? mesh->mNumVertices : 0;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count_node(scene, node->mChildren[i], faces, vertices);
}

FxStatus fx_model_flatten(const FxModelSource *source, const struct aiScene *scene,
                          const struct aiColor4D *tints, FxTriangles *triangles) {
    size_t faces = 0;
    size_t vertices = 0;
    if (!scene->mRootNode)
        return fx_model_check_triangles(source, 0);
    count_node(scene, scene->mRootNode, &faces, &vertices);
    FX_TRY(fx_model_check_triangles(source, (double)faces));
    if (vertices > FX_MAX_MODEL_VERTICES)
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "it has %zu vertices, and a model has at most %d", vertices,
                       FX_MAX_MODEL_VERTICES);
    *triangles = (FxTriangles){.vertices = FX_NEW(source->scratch, FxVertex, vertices),
                               .indices = FX_NEW(source->scratch, uint32_t, 3 * faces)};
    const Frame upright = upright_frame(scene);
    Flattener flattener = {
        .source = source, .scene = scene, .tints = tints, .triangles = triangles};
    for (size_t i = 0; i < FX_COUNT_OF(flattener.lights); i++)
        flattener.lights[i] = fx_srgb_decode((uint8_t)i);
    add_node(&flattener, scene->mRootNode, &upright);
    return FX_OK;
}
