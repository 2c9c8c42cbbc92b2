#include "base/source_file.h"

#include "base/file.h"
#include "base/hash.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MIN_SAMPLED_SIZE = 256 << 20,
    SAMPLE_COUNT = 256,
    SAMPLE_SIZE = 16 << 10
};

bool fx_file_identify(const char *path, FxFileIdentity *identity) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *identity = (FxFileIdentity){status.st_dev, status.st_ino};
    return true;
}

bool fx_is_same_file(FxFileIdentity a, FxFileIdentity b) {
    return a.device == b.device && a.inode == b.inode;
}

bool fx_is_scene_name(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".fx") == 0;
}

static void add_without_returns(void *hasher, FxBytes block) {
    const char *end = (const char *)block.data + block.size;
    for (const char *at = block.data; at < end;) {
        const char *stop = memchr(at, '\r', (size_t)(end - at));
        fx_hasher_add(hasher, at, (size_t)((stop ? stop : end) - at));
        at = stop ? stop + 1 : end;
    }
}

/* Footage of many GB would take longer to read than all the rest of a compile. */
static bool add_samples(int descriptor, uint64_t size, FxHasher *hasher) {
    fx_hasher_add(hasher, &size, sizeof size);
    for (uint64_t i = 0; i < SAMPLE_COUNT; i++) {
        char sample[SAMPLE_SIZE];
        const uint64_t at = (size - SAMPLE_SIZE) * i / (SAMPLE_COUNT - 1);
        if (pread(descriptor, sample, SAMPLE_SIZE, (off_t)at) != SAMPLE_SIZE)
            return false;
        fx_hasher_add(hasher, sample, SAMPLE_SIZE);
    }
    return true;
}

FxHash fx_file_fingerprint(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return (FxHash){0};
    FxHasher *hasher = fx_hasher_new();
    struct stat status;
    const bool is_read =
        hasher && fstat(descriptor, &status) == 0 &&
        (status.st_size >= MIN_SAMPLED_SIZE
             ? add_samples(descriptor, (uint64_t)status.st_size, hasher)
             : fx_file_scan(descriptor, (uint64_t)status.st_size, add_without_returns, hasher));
    const FxHash hash = is_read ? fx_hasher_take(hasher) : (FxHash){0};
    fx_hasher_free(hasher);
    close(descriptor);
    return hash;
}

/* A PNG's chunk, an EXR's attribute, a GLB's generator, an FBX's creator, or a video's stamp.
 * A zero byte follows the block. */
static bool has_signature(const char *block, size_t size) {
    static const FxBytes signatures[] = {
#define BYTES(text) {text, sizeof(text) - 1}
        BYTES("tEXtfxc\0"),
        BYTES("fxc\0string"),
        BYTES(": \"fxtrack\"}"),
        BYTES("\0fxtrack"),
#undef BYTES
    };
    for (size_t i = 0; i < FX_COUNT_OF(signatures); i++)
        if (memmem(block, size, signatures[i].data, signatures[i].size))
            return true;
    static const char start[] = "fxc ";
    for (const char *at = block;
         (at = memmem(at, (size_t)(block + size - at), start, strlen(start)));) {
        at += strlen(start);
        if (strspn(at, "0123456789abcdef") >= sizeof(FxHashText) - 1)
            return true;
    }
    return false;
}

/* The tools sign what they write near one end. */
static bool is_signed(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    enum {
        NEAR = 1 << 14
    };
    const off_t tail = lseek(descriptor, 0, SEEK_END) - NEAR;
    const off_t starts[] = {0, tail > 0 ? tail : 0};
    bool is_found = false;
    for (size_t i = 0; i < FX_COUNT_OF(starts) && !is_found; i++) {
        char block[NEAR + 1] = {0};
        const ssize_t size = pread(descriptor, block, NEAR, starts[i]);
        is_found = size > 0 && has_signature(block, (size_t)size);
    }
    close(descriptor);
    return is_found;
}

static bool holds_scene(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    const struct dirent *entry = readdir(folder);
    while (entry && !fx_is_scene_name(entry->d_name))
        entry = readdir(folder);
    const bool is_found = entry != NULL;
    closedir(folder);
    return is_found;
}

FxSoughtFile fx_source_seek(FxArena *arena, const char *holder, FxSourceFile source) {
    FxSoughtFile sought = {.holder = holder, .source = source};
    const char *name = sought.source.name = fx_format(arena, "%s", source.name);
    char target[PATH_MAX];
    fx_file_target(holder, target);
    const char *const folders[] = {fx_format(arena, "%s", dirname(target)), "."};
    for (size_t i = 0; i < FX_COUNT_OF(folders); i++) {
        FxFilePlace *place = &sought.places[i];
        const char *path = name[0] == '/' ? name : fx_format(arena, "%s/%s", folders[i], name);
        place->folder = folders[i];
        place->path = fx_file_identify(path, &place->identity) ? path : NULL;
    }
    return sought;
}

static bool ends_with_name(const char *path, const char *name) {
    const size_t length = strlen(path);
    const size_t start = length - strlen(name);
    return start <= length && strcmp(path + start, name) == 0 && (!start || path[start - 1] == '/');
}

/* Whether a scene that wrote this name could mean that path. A name with a folder in it is rare
 * enough to be believed without a scene in sight. */
static bool is_meant_by(const char *name, const char *path) {
    while (strncmp(name, "./", 2) == 0 || strncmp(name, "../", 3) == 0)
        name = strchr(name, '/') + 1;
    if (!ends_with_name(path, name))
        return false;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    return strchr(name, '/') || holds_scene(dirname(folder));
}

static bool has_fingerprint(const FxSoughtFile *sought) {
    return !fx_hash_equal(sought->source.fingerprint, (FxHash){0});
}

static bool is_in_place(FxSoughtFile *sought) {
    for (size_t i = 0; !sought->is_examined && i < FX_COUNT_OF(sought->places); i++) {
        const char *path = sought->places[i].path;
        if (path && !sought->is_in_place)
            sought->is_in_place =
                !has_fingerprint(sought) ||
                fx_hash_equal(fx_file_fingerprint(path), sought->source.fingerprint);
    }
    sought->is_examined = true;
    return sought->is_in_place;
}

bool fx_source_is(FxSoughtFile *sought, FxExistingFile *file) {
    const char *name = sought->source.name;
    bool is_at_place = false;
    for (size_t i = 0; i < FX_COUNT_OF(sought->places); i++) {
        const FxFilePlace *place = &sought->places[i];
        if (!place->path || !fx_is_same_file(place->identity, file->identity))
            continue;
        if (strchr(name, '/') || holds_scene(place->folder))
            return true;
        is_at_place = true;
    }
    if (is_meant_by(name, file->path) || is_meant_by(name, file->target))
        return true;
    const char *slash = strrchr(name, '/');
    const char *own = slash ? slash + 1 : name;
    const bool has_name =
        is_at_place || ends_with_name(file->path, own) || ends_with_name(file->target, own);
    const bool is_elsewhere = !is_at_place && is_in_place(sought);
    if (!has_name && (is_elsewhere || !has_fingerprint(sought)))
        return false;
    if (!file->is_read) {
        file->fingerprint = fx_file_fingerprint(file->path);
        file->is_our_output = is_signed(file->path);
        file->is_read = true;
    }
    const bool has_content =
        has_fingerprint(sought) && fx_hash_equal(file->fingerprint, sought->source.fingerprint);
    const bool is_namesake = has_name && !file->is_our_output;
    return is_elsewhere ? has_content && is_namesake : has_content || is_namesake;
}
