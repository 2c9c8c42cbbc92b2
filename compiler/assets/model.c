#include "compiler/assets/model.h"

#include "base/file.h"
#include "base/library.h"
#include "compiler/assets/vector.h"
#include "compiler/limits.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#define ASSIMP_CALLS(X)    \
    X(aiGetErrorString)    \
    X(aiGetMaterialColor)  \
    X(aiGetMaterialString) \
    X(aiImportFileEx)      \
    X(aiReleaseImport)

typedef struct {
    FxBytes content;
    size_t position;
} OpenFile;

typedef struct {
    ASSIMP_CALLS(FX_SYMBOL_POINTER)
    FxArena *arena;
    const char *path;
    FxBytes content;
    FxModel *model;
    FX_LIST(FxBytes) contents; /* of the model's companions */
    const struct aiScene *scene;
    FxCorners corners;
} Importer;

static size_t read_file(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    OpenFile *file = (OpenFile *)handle->UserData;
    const size_t left = size ? (file->content.size - file->position) / size : 0;
    count = count < left ? count : left;
    if (count)
        memcpy(buffer, (const char *)file->content.data + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t tell_file(struct aiFile *handle) {
    return ((OpenFile *)handle->UserData)->position;
}

static size_t file_size(struct aiFile *handle) {
    return ((OpenFile *)handle->UserData)->content.size;
}

/* A step back comes as a number that wraps. */
static enum aiReturn seek_file(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    OpenFile *file = (OpenFile *)handle->UserData;
    const size_t from = origin == aiOrigin_END ? file->content.size : file->position;
    const size_t position = origin == aiOrigin_SET ? offset : from + offset;
    if (position > file->content.size)
        return aiReturn_FAILURE;
    file->position = position;
    return aiReturn_SUCCESS;
}

/* A model may name other files. Only regular ones are read, each once. */
static bool find_content(Importer *importer, const char *path, FxBytes *content) {
    FxModel *model = importer->model;
    *content = importer->content;
    if (strcmp(path, importer->path) == 0)
        return true;
    for (uint32_t i = 0; i < model->companions.count; i++)
        if (strcmp(path, model->companions.items[i]) == 0) {
            *content = importer->contents.items[i];
            return true;
        }
    struct stat status;
    FxError error;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        fx_file_read(importer->arena, path, content, &error) != FX_OK)
        return false;
    FX_PUSH(importer->arena, model->companions, fx_format(importer->arena, "%s", path));
    FX_PUSH(importer->arena, importer->contents, *content);
    return true;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *path, const char *mode) {
    Importer *importer = (Importer *)system->UserData;
    OpenFile *file = FX_NEW(importer->arena, OpenFile, 1);
    if (mode[0] != 'r' || !find_content(importer, path, &file->content))
        return NULL;
    const struct aiFile handle = {.ReadProc = read_file,
                                  .TellProc = tell_file,
                                  .FileSizeProc = file_size,
                                  .SeekProc = seek_file,
                                  .UserData = (char *)file};
    return fx_arena_copy(importer->arena, &handle, 1, sizeof handle);
}

static void close_file(struct aiFileIO *system, struct aiFile *handle) {
    (void)system;
    (void)handle;
}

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

/* Assimp gives a grey of 0.6 to what has no material. That is white here, which a layer can tint.
 */
static struct aiColor4D material_color(const Importer *importer, const struct aiMesh *mesh) {
    struct aiColor4D color;
    if (importer->aiGetMaterialColor(importer->scene->mMaterials[mesh->mMaterialIndex],
                                     AI_MATKEY_COLOR_DIFFUSE, &color) != aiReturn_SUCCESS ||
        (color.r == 0.6F && color.g == 0.6F && color.b == 0.6F))
        return (struct aiColor4D){1, 1, 1, 1};
    return color;
}

static double channel(float material, float vertex) {
    return fmin(fmax((double)material * vertex, 0), 1);
}

/* A frame that mirrors would turn triangles and their normals inside out. */
static void add_mesh(Importer *importer, const struct aiMesh *mesh, const Frame *frame) {
    const Frame normals = {fx_vector_cross(frame->y, frame->z),
                           fx_vector_cross(frame->z, frame->x),
                           fx_vector_cross(frame->x, frame->y),
                           {0, 0, 0}};
    const bool mirrors = fx_vector_dot(frame->x, normals.x) < 0;
    const double side = mirrors ? -1 : 1;
    const struct aiColor4D tint = material_color(importer, mesh);
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
        for (int corner = 0; face->mNumIndices == 3 && corner < 3; corner++) {
            const unsigned index = face->mIndices[mirrors ? 2 - corner : corner];
            FxVertex *vertex = &importer->corners.items[importer->corners.count++];
            const struct aiVector3D p = mesh->mVertices[index];
            const struct aiVector3D n =
                mesh->mNormals ? mesh->mNormals[index] : (struct aiVector3D){0};
            const struct aiColor4D c =
                mesh->mColors[0] ? mesh->mColors[0][index] : (struct aiColor4D){1, 1, 1, 1};
            fx_vector_store(vertex->position, along(frame, frame->origin, p.x, p.y, p.z));
            fx_vector_store(vertex->normal,
                            fx_vector_unit(along(&normals, normals.origin, side * n.x, side * n.y,
                                                 side * n.z)));
            fx_vector_store(vertex->color, (FxVector){channel(tint.r, c.r), channel(tint.g, c.g),
                                                      channel(tint.b, c.b)});
        }
}

static void add_node(Importer *importer, const struct aiNode *node, const Frame *parent) {
    const Frame frame = frame_within(parent, node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        add_mesh(importer, importer->scene->mMeshes[node->mMeshes[i]], &frame);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(importer, node->mChildren[i], &frame);
}

static size_t count_faces(const struct aiScene *scene, const struct aiNode *node) {
    size_t count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        count += scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += count_faces(scene, node->mChildren[i]);
    return count;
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

static FxStatus flatten(Importer *importer, FxError *error) {
    const struct aiNode *root = importer->scene->mRootNode;
    const size_t faces = root ? count_faces(importer->scene, root) : 0;
    if (faces > FX_MAX_MODEL_TRIANGLES)
        return FX_FAIL(error, FX_BAD_INPUT, "it has %zu triangles, and a model has at most %d",
                       faces, FX_MAX_MODEL_TRIANGLES);
    importer->corners.items = FX_NEW(importer->arena, FxVertex, 3 * faces);
    if (faces) {
        const Frame upright = upright_frame(importer->scene);
        add_node(importer, root, &upright);
    }
    return FX_OK;
}

static void list_textures(Importer *importer) {
    for (uint32_t i = 0; i < importer->scene->mNumMaterials; i++) {
        const struct aiMaterial *material = importer->scene->mMaterials[i];
        for (uint32_t k = 0; k < material->mNumProperties; k++) {
            const struct aiMaterialProperty *property = material->mProperties[k];
            struct aiString name;
            if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0 &&
                importer->aiGetMaterialString(material, property->mKey.data, property->mSemantic,
                                              property->mIndex, &name) == aiReturn_SUCCESS)
                FX_PUSH(importer->arena, importer->model->textures,
                        fx_format(importer->arena, "%s", name.data));
        }
    }
}

static FxStatus refusal(const Importer *importer, FxError *error) {
    const char *reason = importer->aiGetErrorString();
    int length = 0;
    while (length < 200 && (unsigned char)reason[length] >= ' ')
        length++;
    return FX_FAIL(error, FX_BAD_INPUT, "it is damaged, or not a model file (Assimp: %.*s)", length,
                   reason);
}

FxStatus fx_model_import(FxArena *arena, const char *path, FxBytes content, FxModel *model,
                         FxError *error) {
    static const char *const file = FX_ASSIMP_LIBRARY;
#define X(name) {#name, offsetof(Importer, name)},
    static const FxLibrarySymbol symbols[] = {ASSIMP_CALLS(X)};
#undef X
    *model = (FxModel){0};
    Importer importer = {.arena = arena, .path = path, .content = content, .model = model};
    FX_TRY(fx_library_load("that needs the Assimp library", &file, 1, symbols, FX_COUNT_OF(symbols),
                           &importer, error));
    struct aiFileIO system = {open_file, close_file, (char *)&importer};
    importer.scene = importer.aiImportFileEx(
        path, aiProcess_Triangulate | aiProcess_ValidateDataStructure, &system);
    if (!importer.scene)
        return refusal(&importer, error);
    const FxStatus status = flatten(&importer, error);
    list_textures(&importer);
    importer.aiReleaseImport(importer.scene);
    FX_TRY(status);
    return fx_mesh_make(arena, importer.corners, &model->mesh, error);
}
