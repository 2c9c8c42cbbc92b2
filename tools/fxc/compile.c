/* fxc's main job: a scene or a pack in, and a pack or a listing out. compiler/compile.c has the
 * passes after the front end. */
#include "compiler/compile.h"
#include "base/mapping.h"
#include "compiler/backend_c/c.h"
#include "compiler/backend_spirv/spirv.h"
#include "format/pack.h"
#include "tools/common/tool.h"
#include "tools/fxc/inputs.h"
#include "tools/fxc/jobs.h"
#include "tools/fxc/sources.h"

#include <stdio.h>
#include <string.h>

static bool makes_pack(const FxCompileOptions *options) {
    return options->output && options->emit == FX_EMIT_NOTHING;
}

/* Native builds are made apart, so that they can be watched. */
static FxStage stage_needed(const FxCompileOptions *options) {
    if (makes_pack(options) || options->emit == FX_EMIT_SPIRV || options->emit == FX_EMIT_C)
        return FX_STAGE_CODE;
    if (options->emit == FX_EMIT_MODULES)
        return FX_STAGE_HASHES;
    return options->emit != FX_EMIT_NOTHING || options->check ? FX_STAGE_KERNELS : FX_STAGE_HASHES;
}

static FxStatus compile_scene(FxArena *arena, const FxCompileOptions *options,
                              FxFrontendResult *scene, FxProgram *program, FxError *error) {
    const FxWatcher *watcher = options->scene.watcher;
    fx_watcher_tell(watcher, 0, "expanding the scene");
    const FxStatus status = fx_frontend_run(arena, &options->scene, scene);
    const bool is_written = status == FX_OK && (makes_pack(options) || options->output);
    const FxSourceFiles sources = is_written ? fx_list_sources(arena, scene) : (FxSourceFiles){0};
    for (uint32_t i = 0; i < sources.count; i++)
        fx_guard_unread(fx_tool_guard(), options->scene.path, sources.items[i]);
    FX_TRY(fx_inputs_write(arena, options, scene, error));
    FX_TRY(status);
    if (options->is_strict && scene->found.list.count)
        return FX_BAD_INPUT;
    fx_watcher_tell(watcher, 0, "making kernels");
    FX_TRY(fx_compile(scene->graph, stage_needed(options), 0, program, error));
    if (makes_pack(options))
        FX_TRY(fx_compile_native(arena, &program->plan, options->targets, watcher, error));
    program->plan.sources = sources;
    return FX_OK;
}

static FxStatus rebuild_pack(FxArena *arena, const FxCompileOptions *options, FxPlan *plan,
                             FxError *error) {
    fx_watcher_tell(options->scene.watcher, 0, "reading the pack");
    FX_TRY(fx_pack_read(arena, options->scene.source, options->scene.path, plan, error));
    for (uint32_t i = 0; i < plan->sources.count; i++)
        fx_guard_source(fx_tool_guard(), options->scene.path, plan->sources.items[i]);
    FxFrontendResult inputs = {0};
    FX_PUSH(arena, inputs.files, options->scene.path);
    FX_TRY(fx_inputs_write(arena, options, &inputs, error));
    if (!makes_pack(options))
        return FX_OK;
    return fx_c_rebuild(arena, plan, options->targets, options->scene.watcher, error);
}

static FxStatus print_spirv(const FxPlan *plan, FxText *text, FxError *error) {
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        const FxKernelCode *code = &plan->kernels.items[i];
        fx_text_print(text, "%s; kernel %u %s\n", i ? "\n" : "", i, fx_hash_text(code->hash).text);
        FX_TRY(fx_spirv_disassemble(code->spirv, text, error));
    }
    return FX_OK;
}

/* The text that --emit asks for. */
static FxStatus make_listing(FxArena *arena, const FxCompileOptions *options,
                             const FxFrontendResult *scene, const FxProgram *program,
                             FxBytes *result, FxError *error) {
    FxText text = fx_text(arena);
    switch (options->emit) {
    case FX_EMIT_IR:
        fx_program_print(program, &text);
        break;
    case FX_EMIT_SPIRV:
        FX_TRY(print_spirv(&program->plan, &text, error));
        break;
    case FX_EMIT_C:
        fx_c_print(&program->plan, &text);
        break;
    case FX_EMIT_DOT:
        fx_draw_scene(scene->loader, &text);
        break;
    case FX_EMIT_PASSES:
        fx_program_print_dot(program, &text);
        break;
    case FX_EMIT_MODULES:
        fx_list_modules(scene->loader, &text);
        break;
    case FX_EMIT_NOTHING:
        break;
    }
    *result = (FxBytes){text.data, text.size};
    return FX_OK;
}

static FxStatus append_to_file(void *file, FxBytes bytes, FxError *error) {
    return fx_file_append(file, bytes, error);
}

static FxStatus produce(FxArena *arena, const FxCompileOptions *options, FxFrontendResult *scene,
                        FxNewFile *output, FxError *error) {
    FxProgram program = {0};
    if (fx_pack_recognise(options->scene.source) || fx_has_extension(options->scene.path, ".pack"))
        FX_TRY(rebuild_pack(arena, options, &program.plan, error));
    else
        FX_TRY(compile_scene(arena, options, scene, &program, error));
    FxBytes listing;
    FX_TRY(make_listing(arena, options, scene, &program, &listing, error));
    fx_watcher_pause(options->scene.watcher);
    for (int i = 0; options->hashes && i < FX_HASH_CLASS_COUNT; i++)
        printf("%s %s\n", fx_hash_class_names[i], fx_hash_text(program.plan.hashes[i]).text);
    if (!options->output)
        fwrite(listing.data, 1, listing.size, stdout);
    FX_TRY(fx_tool_flush(error));
    if (!options->output)
        return FX_OK;
    if (makes_pack(options))
        fx_watcher_tell(options->scene.watcher, 0, "writing the pack");
    FX_TRY(makes_pack(options) ? fx_pack_stream(arena, &program.plan, append_to_file, output, error)
                               : fx_file_append(output, listing, error));
    return fx_tool_commit(output, error);
}

/* What can be asked depends on whether the input turned out to be a scene or a pack. */
static FxStatus settle_output(FxArena *arena, FxCompileOptions *options, FxError *error) {
    const char *path = options->scene.path;
    const bool is_pack = fx_pack_recognise(options->scene.source);
    const bool needs_scene = options->scene.settings.count || options->scene.is_live ||
                             options->emit == FX_EMIT_IR || options->emit == FX_EMIT_DOT ||
                             options->emit == FX_EMIT_PASSES || options->emit == FX_EMIT_MODULES;
    if (is_pack && needs_scene)
        return FX_FAIL(
            error, FX_BAD_USAGE,
            "%s is a pack, but -D, --live, --emit ir, dot, passes and modules need the scene",
            path);
    if (!options->output && !options->check && !options->hashes &&
        options->emit == FX_EMIT_NOTHING) {
        if (is_pack)
            return FX_FAIL(error, FX_BAD_USAGE, "%s is a pack; name the new one with -o", path);
        const size_t stem = strlen(path) - (fx_has_extension(path, ".fx") ? strlen(".fx") : 0);
        options->output = fx_format(arena, "%.*s.pack", (int)stem, path);
    }
    if (options->depfile && !options->output)
        return FX_FAIL(error, FX_BAD_USAGE, "-MF writes the rule for an output; name one with -o");
    fx_guard_input(fx_tool_guard(), path);
    return FX_OK;
}

static FxStatus read_and_produce(FxArena *arena, FxCompileOptions *options, FxFrontendResult *scene,
                                 FxError *error) {
    FX_TRY(fx_file_map(arena, options->scene.path, &options->scene.source, error));
    FX_TRY(settle_output(arena, options, error));
    FxNewFile output;
    if (options->output)
        FX_TRY(fx_tool_begin(&output, options->output, error));
    const FxStatus status = produce(arena, options, scene, &output, error);
    fx_tool_abandon(&output);
    return status;
}

/* Warnings would bury a failure that has nothing to do with them. */
FxStatus fx_compile_file(FxArena *arena, FxCompileOptions *options, FxError *error) {
    FxFrontendResult scene = {.diagnostics = ""};
    const FxStatus status = read_and_produce(arena, options, &scene, error);
    fx_watcher_pause(options->scene.watcher);
    const char *failure = status != FX_OK && error->message[0] ? error->message : NULL;
    if (options->json) {
        const FxBytes json =
            fx_report_json(arena, options->scene.path, &scene.found, failure, status == FX_OK);
        fwrite(json.data, 1, json.size, stdout);
        error->message[0] = '\0';
        FX_TRY(fx_tool_flush(error));
    } else if (!failure || (scene.found.reports && status != FX_BAD_USAGE)) {
        fputs(scene.diagnostics, stderr);
    }
    return status;
}
