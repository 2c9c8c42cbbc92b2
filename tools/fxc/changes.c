#include "tools/fxc/changes.h"

#include <string.h>

/* Each costs a run of the front end. Those past it are given all the classes that differ. */
enum {
    MOST_TRIED = 100
};

FxStatus fx_version_compile(FxArena *arena, FxVersion *version, FxError *error) {
    FxLoader *loader = &version->loader;
    version->options.may_lack_main = true;
    *loader = fx_loader_new(arena, &version->options, &version->result);
    fx_load(loader);
    version->status = fx_frontend_finish(loader);
    if (loader->is_incomplete)
        fx_resolve(&loader->names, &(FxDiagnostics){.arena = arena, .overflowed = true},
                   &loader->declarations);
    version->is_scene = version->status == FX_OK && fx_load_main(loader);
    if (!version->is_scene)
        return FX_OK;
    return fx_compile(version->result.graph, FX_STAGE_KERNELS, 0, &version->program, error);
}

/* The user's declaration that has the place of `like`, which may be from another version. */
static const FxSyntax *counterpart(FxLoader *loader, const FxSyntax *like) {
    const FxName *name = fx_name(&loader->names, like->name->text);
    return (fx_declares_function(like) ? name->function : name->value)[FX_FROM_USER];
}

static void list_nodes(FxArena *arena, FxVersion versions[2], FxSceneChanges *changes) {
    FxLoader *const loaders[] = {&versions[0].loader, &versions[1].loader};
    for (uint32_t side = 2; side-- > 0;) {
        for (uint32_t i = 0; i < loaders[side]->declarations.count; i++) {
            const FxSyntax *own = loaders[side]->declarations.items[i];
            if (!own->name || counterpart(loaders[side], own) != own)
                continue;
            FxNodeChange node = {
                .versions = {counterpart(loaders[0], own), counterpart(loaders[1], own)}};
            if (side && node.versions[0])
                node.edits = fx_edits_between(loaders, node.versions[0], own);
            if (node.edits.count || !node.versions[!side])
                FX_PUSH(arena, changes->nodes, node);
        }
    }
}

static uint32_t classes_between(const FxHash *a, const FxHash *b) {
    uint32_t classes = 0;
    for (uint32_t i = 0; i < FX_HASH_CLASS_COUNT; i++)
        classes |= (uint32_t)!fx_hash_equal(a[i], b[i]) << i;
    return classes;
}

static FxSyntax *parse_again(FxLoader *loader, const FxSyntax *declaration) {
    FxSyntaxList parsed = {0};
    fx_parse(&loader->names, &loader->diagnostics, declaration->span, &parsed);
    return parsed.items[0];
}

/* Hashes one version with a single node from the other, and whatever only the other declares.
 * FX_NONE if that mixture does not compile. */
static uint32_t try_alone(FxArena *arena, const FxVersion *base, uint32_t side,
                          const FxSceneChanges *changes, const FxNodeChange *node) {
    FxArena scratch = {.exhausted = arena->exhausted};
    FxFrontendResult result = {0};
    FxLoader loader = fx_loader_new(&scratch, &base->options, &result);
    fx_load(&loader);
    uint32_t place = 0;
    while (base->loader.declarations.items[place] != node->versions[side])
        place++;
    FxSyntax *other = parse_again(&loader, node->versions[!side]);
    loader.declarations.items[place] = other;
    if (strcmp(other->name->text, "main") == 0 && other->kind == FX_SYNTAX_NODE)
        loader.root = other->span.source;
    for (uint32_t i = 0; i < changes->nodes.count; i++)
        if (!changes->nodes.items[i].versions[side])
            FX_PUSH(&scratch, loader.declarations,
                    parse_again(&loader, changes->nodes.items[i].versions[!side]));
    uint32_t classes = FX_NONE;
    if (fx_frontend_finish(&loader) == FX_OK) {
        FxHash hashes[FX_HASH_CLASS_COUNT];
        fx_graph_hashes(result.graph, hashes);
        classes = classes_between(base->program.plan.hashes, hashes);
    }
    fx_arena_free(&scratch);
    return classes;
}

/* A change that does nothing to the old version may yet matter in the new, as a node that has come
 * into use does. Half of a renaming may seem to do more than the whole, so the whole is a bound. */
static void classify_nodes(FxArena *arena, const FxVersion versions[2], FxSceneChanges *changes) {
    for (uint32_t i = 0, tried = 0; changes->classes && i < changes->nodes.count; i++) {
        FxNodeChange *node = &changes->nodes.items[i];
        if (!node->edits.count)
            continue;
        uint32_t classes = FX_NONE;
        if (changes->nodes.count > 1 && tried++ < MOST_TRIED) {
            classes = try_alone(arena, &versions[1], 1, changes, node);
            const uint32_t forward = classes && classes != FX_NONE
                                         ? FX_NONE
                                         : try_alone(arena, &versions[0], 0, changes, node);
            classes = forward == FX_NONE ? classes : forward;
        }
        node->classes = classes & changes->classes;
    }
}

FxStatus fx_changes_between(FxArena *arena, FxVersion versions[2], FxSceneChanges *changes,
                            FxError *error) {
    *changes = (FxSceneChanges){.has_classes = versions[0].is_scene && versions[1].is_scene};
    list_nodes(arena, versions, changes);
    if (!changes->has_classes)
        return FX_OK;
    const FxPlan *before = &versions[0].program.plan;
    const FxPlan *after = &versions[1].program.plan;
    changes->classes = classes_between(before->hashes, after->hashes);
    classify_nodes(arena, versions, changes);
    if (!changes->classes)
        return FX_OK;
    changes->systems.count = after->systems.count;
    changes->systems.items = FX_NEW(arena, FxSystemChange, after->systems.count);
    return fx_plans_compare(before, after, changes->systems.items, error);
}
