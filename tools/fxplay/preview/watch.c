#include "tools/fxplay/preview/watch.h"

#include <string.h>
#include <sys/stat.h>

/* All zero for a file that is not there. */
typedef struct {
    uint64_t device, inode;
    int64_t size, written, changed;
} Mark;

struct FxWatched {
    const char *path;
    Mark mark;
};

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static Mark mark_of(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return (Mark){0};
    return (Mark){file.st_dev, file.st_ino, file.st_size, nanoseconds(file.st_mtim),
                  nanoseconds(file.st_ctim)};
}

static const FxWatched *find(const FxWatch *watch, const char *path) {
    for (uint32_t i = 0; i < watch->files.count; i++)
        if (strcmp(watch->files.items[i].path, path) == 0)
            return &watch->files.items[i];
    return NULL;
}

void fx_watch_set(FxWatch *watch, FxBytes paths, struct timespec began) {
    FxWatch next = {.arena.exhausted = watch->arena.exhausted, .countdown = watch->countdown};
    const char *all = fx_arena_string(&next.arena, paths.data, paths.size);
    for (const char *path = all; path < all + paths.size; path += strlen(path) + 1) {
        const FxWatched *known = find(watch, path);
        const Mark mark = known ? known->mark : mark_of(path);
        if (!known && mark.changed >= nanoseconds(began))
            next.countdown = 1;
        FX_PUSH(&next.arena, next.files, (FxWatched){path, mark});
    }
    fx_watch_free(watch);
    *watch = next;
}

bool fx_watch_poll(FxWatch *watch) {
    uint32_t wait = 0;
    for (uint32_t i = 0; i < watch->files.count; i++) {
        FxWatched *file = &watch->files.items[i];
        const Mark mark = mark_of(file->path);
        /* Half way through a save, a file may have been moved aside or emptied. */
        if (memcmp(&mark, &file->mark, sizeof mark) != 0 && wait < FX_WATCH_PATIENCE)
            wait = mark.size ? 1 : FX_WATCH_PATIENCE;
        file->mark = mark;
    }
    if (wait)
        watch->countdown = wait;
    return !wait && watch->countdown && --watch->countdown == 0;
}

void fx_watch_free(FxWatch *watch) {
    fx_arena_free(&watch->arena);
    *watch = (FxWatch){0};
}
