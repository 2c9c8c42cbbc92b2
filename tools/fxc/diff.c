/* fxc --diff and --git-diff: reading the two versions, and printing what changes.c finds. */
#include "tools/common/print.h"
#include "tools/common/tool.h"
#include "tools/fxc/changes.h"
#include "tools/fxc/jobs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_EDITS_SHOWN = 20
};

static const char *change_name(const FxNodeChange *node) {
    return !node->versions[0] ? "added" : !node->versions[1] ? "removed" : "changed";
}

static void print_classes(uint32_t classes) {
    printf(":%s", classes ? "" : " none");
    for (uint32_t i = 0; i < FX_HASH_CLASS_COUNT; i++)
        if (classes >> i & 1)
            printf(" %s%s", fx_hash_class_names[i], classes >> (i + 1) ? "," : "");
}

static void print_edit(const FxValueEdit *edit) {
    printf("    %s", edit->path);
    if (edit->callee)
        printf("%sin %s()", *edit->path ? " " : "", edit->callee);
    printf("%s", *edit->path || edit->callee ? ": " : "");
    if (edit->before && edit->after)
        printf("%s -> %s\n", edit->before, edit->after);
    else
        printf("%s %s\n", edit->before ? "removed" : "added",
               edit->before ? edit->before : edit->after);
}

static void print_system(const FxSystemChange *system) {
    printf("simulation %s: ", system->name);
    if (system->kind == FX_APPEARANCE) {
        printf("the same\n");
        return;
    }
    if (system->kind == FX_DERIVED)
        printf("the same, but its history is made again from ");
    else
        printf("%ssimulate again from ", system->kind == FX_TOPOLOGY ? "new code; " : "");
    printf("%gs (step %u)", system->source_time, system->step);
    if (system->scene_time >= 0)
        printf(", first shown at %gs of the scene", system->scene_time);
    printf("\n");
}

static void print_text(const FxSceneChanges *changes) {
    for (uint32_t i = 0; i < changes->nodes.count; i++) {
        const FxNodeChange *node = &changes->nodes.items[i];
        printf("%s %s", change_name(node), node->name);
        if (node->has_classes)
            print_classes(node->classes);
        printf("\n");
        for (uint32_t k = 0; k < node->edits.count && k < MOST_EDITS_SHOWN; k++)
            print_edit(&node->edits.items[k]);
        if (node->edits.count > MOST_EDITS_SHOWN)
            printf("    and %u more\n", node->edits.count - MOST_EDITS_SHOWN);
    }
    if (!changes->nodes.count)
        printf("no node differs\n");
    if (changes->has_classes) {
        printf("classes that differ");
        print_classes(changes->classes);
        printf("\n");
    }
    for (uint32_t i = 0; i < changes->systems.count; i++)
        print_system(&changes->systems.items[i]);
}

static void add_classes(FxJson *json, bool is_known, uint32_t classes) {
    if (!is_known) {
        fx_json_string(json, "classes", NULL);
        return;
    }
    fx_json_open_row(json, "classes", '[');
    for (uint32_t i = 0; i < FX_HASH_CLASS_COUNT; i++)
        if (classes >> i & 1)
            fx_json_string(json, NULL, fx_hash_class_names[i]);
    fx_json_close(json, ']');
}

static void add_node(FxJson *json, const FxNodeChange *node) {
    fx_json_open(json, NULL, '{');
    fx_json_string(json, "name", node->name);
    fx_json_string(json, "change", change_name(node));
    add_classes(json, node->has_classes, node->classes);
    fx_json_open(json, "edits", '[');
    for (uint32_t i = 0; i < node->edits.count; i++) {
        const FxValueEdit *edit = &node->edits.items[i];
        fx_json_open(json, NULL, '{');
        fx_json_string(json, "path", edit->path);
        fx_json_string(json, "function", edit->callee);
        fx_json_string(json, "old", edit->before);
        fx_json_string(json, "new", edit->after);
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
    fx_json_close(json, '}');
}

static void print_json(FxArena *arena, const FxSceneChanges *changes) {
    FxJson json = fx_json_begin(arena);
    add_classes(&json, changes->has_classes, changes->classes);
    fx_json_open(&json, "nodes", '[');
    for (uint32_t i = 0; i < changes->nodes.count; i++)
        add_node(&json, &changes->nodes.items[i]);
    fx_json_close(&json, ']');
    fx_json_open(&json, "simulations", '[');
    for (uint32_t i = 0; i < changes->systems.count; i++) {
        const FxSystemChange *system = &changes->systems.items[i];
        const bool differs = system->kind != FX_APPEARANCE;
        fx_json_open(&json, NULL, '{');
        fx_json_string(&json, "name", system->name);
        fx_json_string(&json, "class", differs ? fx_hash_class_names[system->kind] : NULL);
        fx_json_number(&json, "step", differs ? (double)system->step : NAN);
        fx_json_number(&json, "source_time", differs ? system->source_time : NAN);
        fx_json_number(&json, "scene_time",
                       differs && system->scene_time >= 0 ? system->scene_time : NAN);
        fx_json_close(&json, '}');
    }
    fx_json_close(&json, ']');
    const FxBytes text = fx_json_end(&json);
    fwrite(text.data, 1, text.size, stdout);
}

/* `path` is where the version is taken to lie, and `file` is where its text is. */
static FxStatus read_version(FxArena *arena, const FxCompileOptions *options, const char *path,
                             const char *file, FxVersion *version, FxError *error) {
    *version = (FxVersion){.options = options->scene};
    version->options.warns = false;
    version->options.path = path;
    version->options.source = (FxBytes){"", 0};
    if (strcmp(file, "/dev/null") != 0)
        FX_TRY(fx_file_read(arena, file, &version->options.source, error));
    const FxStatus status = fx_version_compile(arena, version, error);
    fx_watcher_pause(options->scene.watcher);
    return status;
}

static FxStatus compare(FxArena *arena, FxVersion versions[2], FxSceneChanges *changes,
                        FxError *error) {
    fx_watcher_tell(versions->options.watcher, 0, "comparing the scenes");
    const FxStatus status = fx_changes_between(arena, versions, changes, error);
    fx_watcher_pause(versions->options.watcher);
    return status;
}

FxStatus fx_diff_files(FxArena *arena, const FxCompileOptions *options, FxError *error) {
    FxVersion versions[2];
    FxStatus status = FX_OK;
    for (uint32_t side = 0; side < 2; side++) {
        const char *path = options->line.files.items[side];
        FX_TRY(read_version(arena, options, path, path, &versions[side], error));
        fputs(versions[side].result.diagnostics, stderr);
        status = status == FX_OK ? versions[side].status : status;
    }
    FX_TRY(status);
    FxSceneChanges changes;
    FX_TRY(compare(arena, versions, &changes, error));
    if (options->json)
        print_json(arena, &changes);
    else
        print_text(&changes);
    FX_TRY(fx_tool_flush(error));
    return (changes.has_classes ? changes.classes : changes.nodes.count) ? FX_BAD_INPUT : FX_OK;
}

/* Git gives a path, then a file, hash and mode for each version, then the new path of a renamed
 * file; or only a path, for one that is not merged. It gives up the whole diff if this fails. */
FxStatus fx_diff_for_git(FxArena *arena, const FxCompileOptions *options, FxError *error) {
    const char *const *words = options->line.files.items;
    const uint32_t count = options->line.files.count;
    if (count == 1) {
        printf("%s is not merged\n", words[0]);
        return FX_OK;
    }
    if (count < 7)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--git-diff takes the arguments that git gives a diff driver");
    const char *paths[] = {words[0], words[count > 7 ? 7 : 0]};
    printf("diff --fx a/%s b/%s\n", paths[0], paths[1]);
    FxVersion versions[2];
    for (uint32_t side = 0; side < 2; side++) {
        FxVersion *version = &versions[side];
        const FxStatus status =
            read_version(arena, options, paths[side], words[1 + 3 * side], version, error);
        if (status != FX_OK && !version->is_scene)
            return status;
        const char *cause = status != FX_OK ? error->message : version->result.diagnostics;
        if (*cause)
            printf("the %s version does not compile: %.*s\n", side ? "new" : "old",
                   (int)strcspn(cause, "\n"), cause);
        version->is_scene &= status == FX_OK;
    }
    FxSceneChanges changes;
    FX_TRY(compare(arena, versions, &changes, error));
    print_text(&changes);
    return FX_OK;
}
