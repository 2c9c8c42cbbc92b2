#include "base/cache.h"

#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The object follows. */
typedef struct {
    FxHash checksum; /* of the key, the compiler and the object */
    FxHash compiler;
} Header;

typedef struct {
    const char *name;
    struct timespec used;
    uint64_t size;
} Entry;

FxCache fx_cache_open(FxArena *arena) {
    const char *base = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (base && base[0])
        return (FxCache){arena, fx_format(arena, "%s/fxc", base)};
    return (FxCache){arena, home && home[0] ? fx_format(arena, "%s/.cache/fxc", home) : NULL};
}

FxCache fx_cache_within(FxCache cache, const char *name) {
    if (cache.folder)
        cache.folder = fx_format(cache.arena, "%s/%s", cache.folder, name);
    return cache;
}

static const char *path_of(const FxCache *cache, FxHash key) {
    return fx_format(cache->arena, "%s/%s.kernel", cache->folder, fx_hash_text(key).text);
}

static FxHash checksum(FxHash key, FxHash compiler, FxBytes object) {
    return fx_hash_chain(fx_hash_chain(key, &compiler, sizeof compiler), object.data, object.size);
}

FxBytes fx_cache_get(const FxCache *cache, FxHash key, const FxHash *compiler) {
    const FxBytes missing = {0};
    if (!cache->folder)
        return missing;
    const char *path = path_of(cache, key);
    FxBytes content;
    FxError ignored;
    Header header;
    if (fx_file_read(cache->arena, path, &content, &ignored) != FX_OK ||
        content.size < sizeof header)
        return missing;
    memcpy(&header, content.data, sizeof header);
    const FxBytes object = {(const char *)content.data + sizeof header,
                            content.size - sizeof header};
    if (!fx_hash_equal(header.checksum, checksum(key, header.compiler, object)) ||
        (compiler && !fx_hash_equal(header.compiler, *compiler)))
        return missing;
    utimensat(AT_FDCWD, path, NULL, 0);
    return object;
}

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

void fx_cache_put(const FxCache *cache, FxHash key, FxHash compiler, FxBytes object) {
    if (!cache->folder)
        return;
    const Header header = {checksum(key, compiler, object), compiler};
    make_folders(cache->folder);
    FxNewFile file;
    FxError ignored;
    if (fx_file_begin(&file, path_of(cache, key), &ignored) == FX_OK &&
        fx_file_append(&file, (FxBytes){&header, sizeof header}, &ignored) == FX_OK &&
        fx_file_append(&file, object, &ignored) == FX_OK)
        fx_file_commit(&file, &ignored);
}

const char *fx_cache_show(const FxCache *cache, const char *name, FxBytes content) {
    if (!cache->folder)
        return NULL;
    const char *path = fx_format(cache->arena, "%s/%s", cache->folder, name);
    FxBytes old;
    FxError ignored;
    if (fx_file_read(cache->arena, path, &old, &ignored) == FX_OK && old.size == content.size &&
        memcmp(old.data, content.data, old.size) == 0)
        return path;
    make_folders(fx_arena_string(cache->arena, path, (size_t)(strrchr(path, '/') - path)));
    if (fx_file_write(path, content, &ignored) != FX_OK)
        return NULL;
    chmod(path, 0444);
    return path;
}

/* An entry, or what a killed writer left of one. */
static bool is_ours(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && (strcmp(extension, ".kernel") == 0 || strcmp(extension, ".part") == 0);
}

static int oldest_first(const void *first, const void *second) {
    const struct timespec a = ((const Entry *)first)->used;
    const struct timespec b = ((const Entry *)second)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

void fx_cache_trim(const FxCache *cache, uint64_t limit) {
    DIR *folder = cache->folder ? opendir(cache->folder) : NULL;
    if (!folder)
        return;
    FX_LIST(Entry) entries = {0};
    uint64_t total = 0;
    for (const struct dirent *item; (item = readdir(folder));) {
        struct stat status;
        if (!is_ours(item->d_name) ||
            fstatat(dirfd(folder), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        const char *name = fx_arena_string(cache->arena, item->d_name, strlen(item->d_name));
        FX_PUSH(cache->arena, entries, (Entry){name, status.st_mtim, (uint64_t)status.st_size});
        total += (uint64_t)status.st_size;
    }
    if (entries.count > 0 && total > limit)
        qsort(entries.items, entries.count, sizeof(Entry), oldest_first);
    for (uint32_t i = 0; i < entries.count && total > limit; i++) {
        unlinkat(dirfd(folder), entries.items[i].name, 0);
        total -= entries.items[i].size;
    }
    closedir(folder);
}
