#include "compiler/assets/model/model.h"

#include "base/library.h"
#include "compiler/assets/model/scene.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

#define ASSIMP_CALLS(X)      \
    X(aiApplyPostProcessing) \
    X(aiGetErrorString)      \
    X(aiGetMaterialColor)    \
    X(aiGetMaterialString)   \
    X(aiImportFileEx)        \
    X(aiReleaseImport)

typedef struct {
    FxBytes content;
    size_t position;
} OpenFile;

typedef struct {
    ASSIMP_CALLS(FX_SYMBOL_POINTER)
    FxModelSource source;
    const struct aiScene *scene;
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

/* Assimp goes by the suffix, and looks for what a file names in its folder. */
static const char *name_for_assimp(const FxModelSource *source) {
    return source->form == FX_MODEL_GLTF ? "model.gltf" : source->path;
}

static bool find_content(FxModelSource *source, const char *path, FxBytes *content) {
    *content = source->content;
    if (strcmp(path, name_for_assimp(source)) == 0)
        return true;
    if (source->form == FX_MODEL_OBJ) {
        *content = source->library;
        return content->size;
    }
    if (source->form != FX_MODEL_GLTF)
        return fx_model_read(source, path, content) == FX_OK;
    const size_t number = strtoul(path, NULL, 10);
    if (number >= source->buffers.count)
        return false;
    *content = source->buffers.items[number];
    return true;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *path, const char *mode) {
    Importer *importer = (Importer *)system->UserData;
    OpenFile *file = FX_NEW(importer->source.scratch, OpenFile, 1);
    if (mode[0] != 'r' || !find_content(&importer->source, path, &file->content))
        return NULL;
    const struct aiFile handle = {.ReadProc = read_file,
                                  .TellProc = tell_file,
                                  .FileSizeProc = file_size,
                                  .SeekProc = seek_file,
                                  .UserData = (char *)file};
    return fx_arena_copy(importer->source.scratch, &handle, 1, sizeof handle);
}

static void close_file(struct aiFileIO *system, struct aiFile *handle) {
    (void)system;
    (void)handle;
}

static bool states_color(const Importer *importer, const struct aiMaterial *material) {
    struct aiString name = {0};
    importer->aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    const FxModelSource *source = &importer->source;
    for (uint32_t i = 0; i < source->materials.count; i++)
        if (source->materials.items[i].has_color &&
            strcmp(source->materials.items[i].name, name.data) == 0)
            return true;
    return source->form != FX_MODEL_OBJ && name.length &&
           strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0;
}

/* Assimp gives a grey of 0.6 to what has no colour. That is white here, which a layer can tint. */
static struct aiColor4D material_color(const Importer *importer,
                                       const struct aiMaterial *material) {
    struct aiColor4D color;
    if (importer->aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color) != aiReturn_SUCCESS)
        return (struct aiColor4D){1, 1, 1, 1};
    const bool may_be_default = importer->source.form != FX_MODEL_GLTF && color.r == 0.6F &&
                                color.g == 0.6F && color.b == 0.6F;
    return may_be_default && !states_color(importer, material) ? (struct aiColor4D){1, 1, 1, 1}
                                                               : color;
}

static bool is_embedded(const struct aiScene *scene, const char *name) {
    for (uint32_t i = 0; i < scene->mNumTextures; i++)
        if (strcmp(scene->mTextures[i]->mFilename.data, name) == 0)
            return true;
    return name[0] == '*';
}

static void list_texture(const FxModelSource *source, const char *name) {
    const char *path = fx_model_find(source->arena, source->path, name);
    if (!path && source->library_path)
        path = fx_model_find(source->arena, source->library_path, name);
    if (!path)
        fx_model_note_missing(source, "texture", name);
    const size_t folder = (size_t)(basename(source->path) - source->path);
    const bool is_within = path && strncmp(path, source->path, folder) == 0;
    FX_PUSH(source->arena, source->model->textures,
            is_within ? path + folder : fx_format(source->arena, "%s", name));
}

static void list_textures(const Importer *importer, const struct aiMaterial *material) {
    for (uint32_t k = 0; k < material->mNumProperties; k++) {
        const struct aiMaterialProperty *property = material->mProperties[k];
        struct aiString name;
        if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0 &&
            importer->aiGetMaterialString(material, property->mKey.data, property->mSemantic,
                                          property->mIndex, &name) == aiReturn_SUCCESS &&
            name.length && !is_embedded(importer->scene, name.data))
            list_texture(&importer->source, name.data);
    }
}

/* Assimp tells why only in words. */
static FxStatus refusal(const Importer *importer, FxError *error) {
    const char *reason = importer->aiGetErrorString();
    int length = 0;
    while (length < 200 && (unsigned char)reason[length] >= ' ')
        length++;
    const char *suffix = strrchr(basename(importer->source.path), '.');
    if (strstr(reason, "bad_alloc"))
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory to read it");
    if (strstr(reason, "No suitable reader") && importer->source.form == FX_MODEL_OTHER)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is not a model file, or %s is a form that is not read; save it as glTF",
                       suffix ? suffix : "it");
    if (strstr(reason, "old format version"))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is an FBX from before 2011, a form that is not read; save it as a newer "
                       "one, or as glTF");
    if (suffix && strcmp(suffix, ".blend") == 0)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is Blender's own file, a form that is not read; export it as glTF");
    return FX_FAIL(error, FX_BAD_INPUT, "it is damaged (Assimp: %.*s)", length, reason);
}

/* Assimp's triangulator aborts on one. */
static bool has_empty_face(const struct aiScene *scene) {
    for (uint32_t i = 0; i < scene->mNumMeshes; i++)
        for (uint32_t k = 0; k < scene->mMeshes[i]->mNumFaces; k++)
            if (!scene->mMeshes[i]->mFaces[k].mNumIndices)
                return true;
    return false;
}

static FxStatus read_triangles(Importer *importer, FxTriangles *triangles, FxError *error) {
    static const char *const file = FX_ASSIMP_LIBRARY;
#define X(name) {#name, offsetof(Importer, name)},
    static const FxLibrarySymbol symbols[] = {ASSIMP_CALLS(X)};
#undef X
    FxModelSource *source = &importer->source;
    FX_TRY(fx_model_prepare(source));
    FX_TRY(fx_library_load("that needs the Assimp library", &file, 1, symbols, FX_COUNT_OF(symbols),
                           importer, error));
    struct aiFileIO system = {open_file, close_file, (char *)importer};
    importer->scene =
        importer->aiImportFileEx(name_for_assimp(source), aiProcess_ValidateDataStructure, &system);
    if (importer->scene && has_empty_face(importer->scene)) {
        importer->aiReleaseImport(importer->scene);
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged: a face has no corners");
    }
    if (importer->scene)
        importer->scene = importer->aiApplyPostProcessing(importer->scene, aiProcess_Triangulate);
    const struct aiScene *scene = importer->scene;
    if (!scene)
        return refusal(importer, error);
    struct aiColor4D *tints = FX_NEW(source->scratch, struct aiColor4D, scene->mNumMaterials);
    for (uint32_t i = 0; i < scene->mNumMaterials; i++) {
        tints[i] = material_color(importer, scene->mMaterials[i]);
        list_textures(importer, scene->mMaterials[i]);
    }
    const FxStatus status = fx_model_flatten(source, scene, tints, triangles);
    importer->aiReleaseImport(scene);
    return status;
}

FxStatus fx_model_import(FxArena *arena, const char *path, FxBytes content, FxModel *model,
                         FxError *error) {
    *model = (FxModel){0};
    FxArena scratch = {.exhausted = arena->exhausted};
    Importer importer = {.source = {.arena = arena,
                                    .scratch = &scratch,
                                    .model = model,
                                    .error = error,
                                    .path = path,
                                    .content = content}};
    FxTriangles triangles = {0};
    FxStatus status = read_triangles(&importer, &triangles, error);
    if (status == FX_OK)
        status = fx_mesh_make_once(arena, triangles, &model->mesh, error);
    fx_arena_free(&scratch);
    return status;
}
