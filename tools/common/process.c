#include "tools/common/process.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *fx_program_beside(FxArena *arena, const char *name) {
    char self[PATH_MAX] = {0};
    const char *slash =
        readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    const char *beside =
        slash ? fx_format(arena, "%.*s/%s", (int)(slash - self), self, name) : NULL;
    return beside && access(beside, X_OK) == 0 ? beside : name;
}

/* Gives an errno value. */
static int spawn(char *const *command, int input, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawnp(child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* The input fits in its pipe, so it is written before there is anyone to read it. */
static int start(char *const *command, const char *input, int output, pid_t *child) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    int cause = input && write(ends[1], input, strlen(input)) < 0 ? errno : 0;
    close(ends[1]);
    if (!cause)
        cause = spawn(command, ends[0], output, child);
    close(ends[0]);
    return cause;
}

FxStatus fx_process_run(FxArena *arena, FxArguments command, const char *input, FxOutcome *outcome,
                        FxError *error) {
    const char *name = command.items[0];
    FX_PUSH(arena, command, NULL);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FX_FAIL(error, FX_MACHINE, "cannot make a pipe: %s", strerror(errno));
    pid_t child = 0;
    const int cause = start((char *const *)command.items, input, ends[1], &child);
    close(ends[1]);
    FxBytes output = {0};
    const FxStatus status =
        cause ? FX_FAIL(error, FX_MACHINE, "cannot run %s: %s", name, strerror(cause))
              : fx_file_read(arena, fx_format(arena, "/dev/fd/%d", ends[0]), &output, error);
    close(ends[0]);
    FX_TRY(status);
    int ending;
    if (waitpid(child, &ending, 0) < 0)
        return FX_FAIL(error, FX_MACHINE, "cannot wait for %s: %s", name, strerror(errno));
    if (WIFSIGNALED(ending))
        return FX_FAIL(error, FX_MACHINE, "%s was killed: %s", name, strsignal(WTERMSIG(ending)));
    const char *text = output.data;
    const size_t length = output.size - (output.size && text[output.size - 1] == '\n');
    *outcome = (FxOutcome){WEXITSTATUS(ending), fx_arena_string(arena, text, length)};
    return FX_OK;
}

const char *fx_shell_word(FxArena *arena, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/%@";
    if (word[0] && !word[strspn(word, plain)])
        return word;
    FxText text = fx_text(arena);
    fx_text_print(&text, "'");
    for (; *word; word++)
        fx_text_print(&text, *word == '\'' ? "%c\\''" : "%c", *word);
    fx_text_print(&text, "'");
    return text.data;
}
