#include "tools/fxc/inputs.h"

#include "tools/common/tool.h"

#include <string.h>

/* Make reads a target and a prerequisite by different rules. It takes backslashes as they are,
 * unless they come before something that they could escape. */
static FxStatus print_for_make(FxText *text, const char *path, bool is_target, FxError *error) {
    if (strpbrk(path, "\n\r\t;") || path[strlen(path) - 1] == '\\')
        return FX_FAIL(error, FX_BAD_INPUT,
                       "make cannot name the file \"%s\": it has a line break, a tab, a semicolon "
                       "or a last backslash",
                       path);
    const char *special = is_target ? " #:*?[%" : " #:*?[|";
    for (const char *at = path; *at; at++) {
        if (strchr(special, at[strspn(at, "\\")]))
            fx_text_print(text, "\\%c", *at);
        else if (*at == '$')
            fx_text_print(text, "$$");
        else if (*at == '=') /* which nothing escapes, and would make the line an assignment */
            fx_text_print(text, "$(strip =)");
        else
            fx_text_append(text, at, 1);
    }
    return FX_OK;
}

/* The empty rules let make go on when an import has been dropped and its file deleted. */
static FxStatus write_depfile(FxArena *arena, const FxCompileOptions *options, const FxPaths *paths,
                              FxError *error) {
    FxText text = fx_text(arena);
    FX_TRY(print_for_make(&text, options->output, true, error));
    fx_text_print(&text, ":");
    for (uint32_t i = 0; i < paths->count; i++) {
        fx_text_print(&text, " \\\n  ");
        FX_TRY(print_for_make(&text, paths->items[i], false, error));
    }
    fx_text_print(&text, "\n");
    for (uint32_t i = 1; i < paths->count; i++) {
        FX_TRY(print_for_make(&text, paths->items[i], true, error));
        fx_text_print(&text, ":\n");
    }
    return fx_tool_write(options->depfile, (FxBytes){text.data, text.size}, error);
}

static FxStatus write_list(FxArena *arena, const char *list, const FxPaths *paths, FxError *error) {
    FxText text = fx_text(arena);
    for (uint32_t i = 0; i < paths->count; i++)
        fx_text_append(&text, paths->items[i], strlen(paths->items[i]) + 1);
    return fx_tool_write(list, (FxBytes){text.data, text.size}, error);
}

FxStatus fx_inputs_write(FxArena *arena, const FxCompileOptions *options,
                         const FxFrontendResult *scene, FxError *error) {
    FxPaths paths = {0};
    FxGuard *guard = fx_tool_guard();
    for (uint32_t i = 0; i < scene->files.count; i++) {
        fx_guard_input(guard, scene->files.items[i]);
        FX_PUSH(arena, paths, scene->files.items[i]);
    }
    FX_TRY(fx_guard_output(guard, "-o", options->output, error));
    FX_TRY(fx_guard_output(guard, "-MF", options->depfile, error));
    FX_TRY(fx_guard_output(guard, "--inputs", options->input_list, error));
    for (uint32_t i = 0; i < scene->missing.count; i++)
        FX_PUSH(arena, paths, scene->missing.items[i]);
    if (options->input_list)
        FX_TRY(write_list(arena, options->input_list, &paths, error));
    return options->depfile ? write_depfile(arena, options, &paths, error) : FX_OK;
}
