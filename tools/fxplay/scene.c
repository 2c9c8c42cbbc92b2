#include "tools/fxplay/scene.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *find_compiler(FxArena *arena) {
    char self[PATH_MAX] = {0};
    const char *slash =
        readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    const char *beside = slash ? fx_format(arena, "%.*s/fxc", (int)(slash - self), self) : NULL;
    return beside && access(beside, X_OK) == 0 ? beside : "fxc";
}

/* The one native build that this run can use, or null for fxc's default. */
static const char *build_needed(const FxDeviceChoice *device) {
    if (device->kind == FX_DEVICE_VULKAN && !device->verify)
        return "none";
    return device->target == FX_NONE ? NULL : fx_target_name((FxTarget)device->target);
}

static char *const *compiler_command(FxArena *arena, const FxPlayOptions *options) {
    FX_LIST(const char *) words = {0};
    FX_PUSH(arena, words, find_compiler(arena));
    FX_PUSH(arena, words, "--output=/dev/stdout");
    FX_PUSH(arena, words, "--no-warnings"); /* --dump shows nodes that `main` does not use */
    const char *build = build_needed(&options->device);
    if (build)
        FX_PUSH(arena, words, fx_format(arena, "--cpu=%s", build));
    for (uint32_t i = 0; i < options->compiler_options.count; i++)
        FX_PUSH(arena, words, options->compiler_options.items[i]);
    FX_PUSH(arena, words, "--");
    FX_PUSH(arena, words, options->line.file);
    FX_PUSH(arena, words, NULL);
    return (char *const *)words.items;
}

/* Gives an errno value. */
static int spawn_into(char *const *command, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawnp(child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static FxStatus await_compiler(pid_t child, FxError *error) {
    int status;
    if (waitpid(child, &status, 0) < 0)
        return FX_FAIL(error, FX_MACHINE, "cannot wait for fxc: %s", strerror(errno));
    if (WIFSIGNALED(status))
        return FX_FAIL(error, FX_MACHINE, "fxc was killed: %s", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) < FX_MACHINE ? (FxStatus)WEXITSTATUS(status) : FX_MACHINE;
}

FxStatus fx_scene_compile(FxArena *arena, const FxPlayOptions *options, FxBytes *pack,
                          FxError *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FX_FAIL(error, FX_MACHINE, "cannot make a pipe: %s", strerror(errno));
    pid_t child = 0;
    const int cause = spawn_into(compiler_command(arena, options), ends[1], &child);
    close(ends[1]);
    const FxStatus status =
        cause ? FX_FAIL(error, FX_MACHINE, "%s is a scene, and fxc cannot be run to compile it: %s",
                        options->line.file, strerror(cause))
              : fx_file_read(arena, fx_format(arena, "/dev/fd/%d", ends[0]), pack, error);
    close(ends[0]);
    FX_TRY(status);
    return await_compiler(child, error);
}
