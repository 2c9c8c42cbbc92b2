#include "base/guard.h"

#include "base/file.h"
#include "base/hash.h"

#include <search.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *target, *option;
} Output;

static int by_target(const void *a, const void *b) {
    return strcmp(((const Output *)a)->target, ((const Output *)b)->target);
}

void fx_guard_input(FxGuard *guard, const char *path) {
    FxFileIdentity identity;
    if (path && fx_file_identify(path, &identity))
        FX_PUSH(&guard->arena, guard->inputs,
                (FxGuardedInput){fx_format(&guard->arena, "%s", path), identity});
}

void fx_guard_source(FxGuard *guard, const char *holder, FxSourceFile source) {
    FX_PUSH(&guard->arena, guard->sources, fx_source_seek(&guard->arena, holder, source));
}

static FxStatus check_inputs(FxGuard *guard, const char *path, const char *target, FxError *error) {
    FxExistingFile file = {.path = path, .target = target};
    if (!fx_file_identify(path, &file.identity))
        return FX_OK;
    for (uint32_t i = 0; i < guard->inputs.count; i++)
        if (fx_is_same_file(guard->inputs.items[i].identity, file.identity))
            return FX_FAIL(error, FX_BAD_USAGE, "writing %s would overwrite the input %s", path,
                           guard->inputs.items[i].path);
    if (fx_is_scene_name(path) || fx_is_scene_name(target))
        return FX_FAIL(error, FX_BAD_USAGE, "writing %s would overwrite the input %s, a scene",
                       path, fx_is_scene_name(path) ? path : target);
    for (uint32_t i = 0; i < guard->sources.count; i++) {
        FxSoughtFile *sought = &guard->sources.items[i];
        if (fx_source_is(sought, &file))
            return FX_FAIL(error, FX_BAD_USAGE,
                           "writing %s would overwrite the input %s, from which %s was made", path,
                           sought->source.name, sought->holder);
    }
    return FX_OK;
}

void fx_guard_unread(FxGuard *guard, const char *holder, FxSourceFile source) {
    if (fx_hash_equal(source.fingerprint, (FxHash){0}))
        fx_guard_source(guard, holder, source);
}

FxStatus fx_guard_output(FxGuard *guard, const char *option, const char *path, FxError *error) {
    struct stat status;
    if (!path || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return FX_OK;
    char target[PATH_MAX];
    fx_file_target(path, target);
    FX_TRY(check_inputs(guard, path, target, error));
    Output *output = FX_NEW(&guard->arena, Output, 1);
    *output = (Output){fx_format(&guard->arena, "%s", target), option};
    const Output *const *found = (const Output *const *)tsearch(output, &guard->outputs, by_target);
    if (!found)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    if (*found == output)
        return FX_OK;
    if (strcmp((*found)->option, option) == 0)
        return FX_FAIL(error, FX_BAD_USAGE, "%s would write %s twice, the second time as %s",
                       option, target, path);
    return FX_FAIL(error, FX_BAD_USAGE, "%s and %s both name %s", (*found)->option, option, path);
}

FxStatus fx_guard_check(FxGuard *guard, const char *path, FxError *error) {
    char target[PATH_MAX];
    fx_file_target(path, target);
    if (tfind(&(Output){.target = target}, &guard->outputs, by_target))
        return FX_OK;
    return check_inputs(guard, path, target, error);
}

static void leave_to_arena(void *output) {
    (void)output;
}

void fx_guard_free(FxGuard *guard) {
    tdestroy(guard->outputs, leave_to_arena);
    fx_arena_free(&guard->arena);
    *guard = (FxGuard){0};
}
