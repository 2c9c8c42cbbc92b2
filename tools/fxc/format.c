/* fxc --fmt: a file is replaced whole, and only if it parses and its layout differs. */
#include "compiler/frontend/print/formatter.h"
#include "compiler/limits.h"
#include "tools/common/tool.h"
#include "tools/fxc/jobs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* An editor does not show these causes, so they are named. */
static const char *describe_difference(FxBytes old) {
    if (memchr(old.data, 0, old.size))
        return "is UTF-16, where the canonical layout is UTF-8";
    if (strncmp(old.data, "\xef\xbb\xbf", 3) == 0)
        return "has a byte-order mark, which the canonical layout lacks";
    if (memchr(old.data, '\r', old.size))
        return "has CR in its line ends, where the canonical layout has LF alone";
    return "is not in the canonical layout";
}

static void print_difference(const char *path, FxBytes old, const FxText *canonical) {
    const char *text = old.data;
    uint32_t line = 1;
    for (size_t i = 0; i < old.size && text[i] && text[i] == canonical->data[i]; i++)
        line += text[i] == '\n';
    printf("%s:%u: %s\n", path, line, describe_difference(old));
}

/* Renaming would replace even a file that is read-only, which is how some version control locks. */
static FxStatus rewrite(const char *path, const FxText *text, FxError *error) {
    if (access(path, W_OK) != 0)
        return FX_FAIL(error, FX_MACHINE, "cannot write %s: %s", path, strerror(errno));
    return fx_tool_rewrite(path, (FxBytes){text->data, text->size}, error);
}

/* Editors give a socket as standard input, and that cannot be opened as /dev/stdin. Reading stops
 * once there is more than a scene may hold. */
static FxStatus read_input(FxArena *arena, FxBytes *content, FxError *error) {
    FxText text = fx_text(arena);
    char block[BUFSIZ];
    for (size_t size;
         text.size >> 20 < FX_MAX_SOURCE_MIB && (size = fread(block, 1, sizeof block, stdin));)
        fx_text_append(&text, block, size);
    if (ferror(stdin))
        return FX_FAIL(error, FX_BAD_INPUT, "cannot read standard input: %s", strerror(errno));
    *content = (FxBytes){text.data, text.size};
    return FX_OK;
}

static FxStatus format_file(FxArena *arena, const char *path, bool only_checks, FxError *error) {
    const bool is_filter = strcmp(path, "-") == 0;
    FxBytes old;
    FxText text;
    FX_TRY(is_filter ? read_input(arena, &old, error) : fx_file_read(arena, path, &old, error));
    if (fx_format_scene(arena, is_filter ? "<stdin>" : path, old, &text) != FX_OK) {
        fputs(text.data, stderr);
        return FX_BAD_INPUT;
    }
    if (is_filter && !only_checks) {
        fwrite(text.data, 1, text.size, stdout);
        return FX_OK;
    }
    if (old.size == text.size && memcmp(old.data, text.data, text.size) == 0)
        return FX_OK;
    if (!only_checks)
        return rewrite(path, &text, error);
    print_difference(path, old, &text);
    return FX_BAD_INPUT;
}

FxStatus fx_format_files(FxArena *arena, const FxCompileOptions *options, FxError *error) {
    FxStatus worst = FX_OK;
    for (uint32_t i = 0; i < options->line.files.count; i++) {
        FxArena scratch = {.exhausted = arena->exhausted};
        FxError failure = {0};
        const FxStatus status =
            format_file(&scratch, options->line.files.items[i], options->check, &failure);
        fx_arena_free(&scratch);
        if (failure.message[0])
            fx_tool_say("%s", failure.message);
        worst = status > worst ? status : worst;
    }
    FX_TRY(fx_tool_flush(error));
    return worst;
}
