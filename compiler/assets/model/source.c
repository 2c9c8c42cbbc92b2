#include "compiler/assets/model/source.h"

#include "base/file.h"
#include "compiler/limits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

FxStatus fx_model_check_triangles(const FxModelSource *source, double triangles) {
    if (!(triangles > 0))
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "it has no faces; points and lines alone are a form that is not read, so "
                       "save it as a mesh");
    if (triangles > FX_MAX_MODEL_TRIANGLES)
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "it has %.0f triangles, and a model has at most %d", triangles,
                       FX_MAX_MODEL_TRIANGLES);
    return FX_OK;
}

static char *percent_decode(FxArena *arena, const char *name) {
    char *plain = FX_NEW(arena, char, strlen(name) + 1);
    for (char *to = plain; *name; to++, name++) {
        *to = *name;
        if (*name == '%' && isxdigit((unsigned char)name[1]) && isxdigit((unsigned char)name[2])) {
            *to = (char)strtol((const char[]){name[1], name[2], 0}, NULL, 16);
            name += 2;
        }
    }
    return plain;
}

static const char *file_beside(FxArena *arena, const char *from, const char *name) {
    const int folder = name[0] == '/' ? 0 : (int)(basename(from) - from);
    const char *path = fx_format(arena, "%.*s%s", folder, from, name);
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? path : NULL;
}

const char *fx_model_find(FxArena *arena, const char *from, const char *name) {
    char *spellings[] = {fx_format(arena, "%s", name), percent_decode(arena, name)};
    const char *found = file_beside(arena, from, name);
    for (size_t i = 0; !found && i < FX_COUNT_OF(spellings); i++) {
        for (char *slash = spellings[i]; (slash = strchr(slash, '\\'));)
            *slash = '/';
        found = file_beside(arena, from, spellings[i]);
    }
    for (size_t i = 0; !found && i < FX_COUNT_OF(spellings); i++)
        found = file_beside(arena, from, basename(spellings[i]));
    return found;
}

FxStatus fx_model_read(FxModelSource *source, const char *path, FxBytes *content) {
    FxModel *model = source->model;
    for (uint32_t i = 0; i < model->companions.count; i++)
        if (strcmp(path, model->companions.items[i]) == 0) {
            *content = source->companions.items[i];
            return FX_OK;
        }
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return FX_FAIL(source->error, FX_BAD_INPUT, "cannot read %s: it is not a plain file", path);
    FX_TRY(fx_file_read(source->scratch, path, content, source->error));
    static const char pointer[] = "version https://git-lfs.";
    if (strncmp(content->data, pointer, strlen(pointer)) == 0)
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "%s is only a Git LFS pointer; `git lfs pull` fetches the file", path);
    FX_PUSH(source->arena, model->companions, fx_format(source->arena, "%s", path));
    FX_PUSH(source->scratch, source->companions, *content);
    return FX_OK;
}

void fx_model_note_missing(const FxModelSource *source, const char *what, const char *name) {
    FxModel *model = source->model;
    const char *phrase = fx_format(source->arena, "the %s \"%s\"", what, name);
    for (uint32_t i = 0; i < model->missing.count; i++)
        if (strcmp(phrase, model->missing.items[i]) == 0)
            return;
    FX_PUSH(source->arena, model->missing, phrase);
}

static bool starts_with(FxBytes content, const char *mark) {
    return content.size >= strlen(mark) && memcmp(content.data, mark, strlen(mark)) == 0;
}

static bool has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

/* Assimp goes by the suffix, and would call these damaged, or empty. */
static FxStatus check_kind(const FxModelSource *source) {
    static const struct {
        const char *mark, *kind;
    } others[] = {{"\x89PNG", "a PNG picture"},
                  {"\xff\xd8\xff", "a JPEG picture"},
                  {"<!DOCTYPE html", "a web page"},
                  {"<!doctype html", "a web page"},
                  {"<html", "a web page"}},
      unread[] = {{"PXR-USDC", "USD"},
                  {"#usda", "USD"},
                  {"DRACO", "a bare Draco stream"},
                  {"Ogawa", "Alembic"},
                  {"3D Geometry File Format", "Rhino's 3DM"}};
    const char *form = has_suffix(source->path, ".usdz") ? "USD" : NULL;
    for (size_t i = 0; i < FX_COUNT_OF(others); i++)
        if (starts_with(source->content, others[i].mark))
            return FX_FAIL(source->error, FX_BAD_INPUT, "it is %s, not a model file",
                           others[i].kind);
    for (size_t i = 0; i < FX_COUNT_OF(unread); i++)
        form = starts_with(source->content, unread[i].mark) ? unread[i].kind : form;
    if (form)
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "it is %s, a form that is not read; save it as glTF", form);
    return FX_OK;
}

/* A binary STL is a header of 84 bytes that ends with a count, and 50 bytes a triangle. */
static FxStatus check_stl(const FxModelSource *source) {
    const uint8_t *bytes = source->content.data;
    if (source->content.size < 84 || !memchr(bytes, 0, 134 < source->content.size ? 134 : 84))
        return FX_OK;
    uint32_t count;
    memcpy(&count, bytes + 80, sizeof count);
    if (source->content.size < 84 + 50 * (uint64_t)count)
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "it is damaged: it is cut short of its %u triangles", count);
    return fx_model_check_triangles(source, count);
}

FxStatus fx_model_prepare(FxModelSource *source) {
    FX_TRY(check_kind(source));
    if (starts_with(source->content, "glTF") || has_suffix(source->path, ".gltf") ||
        has_suffix(source->path, ".glb"))
        return fx_gltf_prepare(source);
    if (starts_with(source->content, "ply"))
        return fx_ply_prepare(source);
    if (has_suffix(source->path, ".obj"))
        return fx_obj_prepare(source);
    return has_suffix(source->path, ".stl") ? check_stl(source) : FX_OK;
}
