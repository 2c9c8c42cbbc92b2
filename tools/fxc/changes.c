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
    fx_watcher_tell(version->options.watcher, 0, "compiling %s", version->options.path);
    fx_load(loader);
    version->status = fx_frontend_finish(loader);
    if (loader->is_incomplete) {
        loader->diagnostics.overflowed = true; /* nobody reads the rest */
        fx_resolve(loader);
    }
    version->is_scene = version->status == FX_OK && fx_load_main(loader);
    if (!version->is_scene)
        return FX_OK;
    return fx_compile(version->result.graph, FX_STAGE_KERNELS, 0, &version->program, error);
}

/* Names for a version's files or imports, by which the other version's are matched with them. */
typedef struct {
    FX_LIST(const char *) names;
    FxMap places, counts; /* by a name's hash */
} Labels;

static uint64_t key_of(const char *name) {
    return fx_hash(name, strlen(name)).low;
}

static void add_label(FxArena *arena, Labels *labels, const char *name) {
    const uint32_t repeats = fx_map_get(&labels->counts, key_of(name)) + 1;
    fx_map_set(arena, &labels->counts, key_of(name), repeats);
    if (repeats)
        name = fx_format(arena, "%s (%u)", name, repeats + 1);
    fx_map_set(arena, &labels->places, key_of(name), labels->names.count);
    FX_PUSH(arena, labels->names, name);
}

/* A module goes by its prefix, which stays when its import is pointed at another file. */
static Labels label_files(FxArena *arena, const FxLoader *loader) {
    Labels labels = {0};
    add_label(arena, &labels, "");
    for (uint32_t i = 1; i < loader->modules.count; i++) {
        const FxModule *file = loader->modules.items[i];
        const bool is_taken = fx_map_get(&labels.places, key_of(file->prefix)) != FX_NONE;
        add_label(arena, &labels, is_taken ? fx_module_stem(file) : file->prefix);
    }
    return labels;
}

static Labels label_imports(FxArena *arena, const FxLoader *loader, const Labels *files) {
    Labels labels = {0};
    for (uint32_t i = 0; i < loader->imports.count; i++) {
        const FxSyntax *import = loader->imports.items[i];
        const char *file = files->names.items[fx_home(import)->index];
        const char *quote = import->other || import->flags & FX_IS_STANDARD ? "" : "\"";
        add_label(arena, &labels,
                  fx_format(arena, "import %s%s%s%s%s", quote,
                            (import->other ? import->other : import)->name->text, quote,
                            *file ? " in " : "", file));
    }
    return labels;
}

/* `side` is that of a version which has it. Each is listed once, from the new one if it can be. */
static void add_change(FxVersion versions[2], uint32_t side, FxNodeChange node,
                       FxSceneChanges *changes) {
    FxLoader *const loaders[] = {&versions[0].loader, &versions[1].loader};
    if (side && node.versions[0])
        node.edits = fx_edits_between(loaders, node.versions[0], node.versions[1]);
    node.has_classes =
        changes->has_classes && node.edits.count && node.versions[1]->kind != FX_SYNTAX_IMPORT;
    if (node.edits.count || !node.versions[!side])
        FX_PUSH(loaders[0]->arena, changes->nodes, node);
}

static void list_imports(FxArena *arena, FxVersion versions[2], const Labels files[2],
                         FxSceneChanges *changes) {
    const Labels imports[] = {label_imports(arena, &versions[0].loader, &files[0]),
                              label_imports(arena, &versions[1].loader, &files[1])};
    for (uint32_t side = 2; side-- > 0;) {
        for (uint32_t i = 0; i < imports[side].names.count; i++) {
            FxNodeChange node = {.name = imports[side].names.items[i]};
            const uint32_t other = fx_map_get(&imports[!side].places, key_of(node.name));
            node.versions[side] = versions[side].loader.imports.items[i];
            if (other != FX_NONE)
                node.versions[!side] = versions[!side].loader.imports.items[other];
            add_change(versions, side, node, changes);
        }
    }
}

static void list_nodes(FxVersion versions[2], FxSceneChanges *changes) {
    for (uint32_t side = 2; side-- > 0;) {
        const FxSyntaxList *declarations = &versions[side].loader.declarations;
        for (uint32_t i = 0; i < declarations->count; i++) {
            const FxSyntax *own = declarations->items[i];
            if (!fx_is_exposed(own))
                continue;
            FxNodeChange node = {.name = own->outer_name->text};
            node.versions[side] = own;
            node.versions[!side] =
                fx_name(&versions[!side].loader.names, node.name)->outer[fx_name_kind(own)];
            add_change(versions, side, node, changes);
        }
    }
}

static uint32_t classes_between(const FxHash *a, const FxHash *b) {
    uint32_t classes = 0;
    for (uint32_t i = 0; i < FX_HASH_CLASS_COUNT; i++)
        classes |= (uint32_t)!fx_hash_equal(a[i], b[i]) << i;
    return classes;
}

/* The other version's declaration, as if one of this loader's files held it. */
static FxSyntax *parse_into(FxLoader *loader, uint32_t file, const FxSyntax *declaration) {
    FxSource *source = fx_arena_copy(loader->arena, declaration->span.source, 1, sizeof *source);
    source->module = loader->modules.items[file];
    FxSyntaxList parsed = {0};
    fx_parse(&loader->names, &loader->diagnostics,
             (FxSpan){source, declaration->span.start, declaration->span.end}, &parsed);
    return parsed.items[0];
}

/* Hashes one version with a single node from the other, and whatever only the other declares.
 * FX_NONE if that mixture does not compile. */
static uint32_t try_alone(FxArena *arena, const FxVersion *base, uint32_t side,
                          const Labels files[2], const FxSceneChanges *changes,
                          const FxNodeChange *node) {
    FxArena scratch = {.exhausted = arena->exhausted};
    FxFrontendResult result = {0};
    FxLoader loader = fx_loader_new(&scratch, &base->options, &result);
    fx_load(&loader);
    if (loader.modules.count != base->loader.modules.count ||
        loader.declarations.count != base->loader.declarations.count) {
        fx_arena_free(&scratch); /* a file has been saved since */
        return FX_NONE;
    }
    uint32_t place = 0;
    while (base->loader.declarations.items[place] != node->versions[side])
        place++;
    loader.declarations.items[place] =
        parse_into(&loader, fx_home(node->versions[side])->index, node->versions[!side]);
    for (uint32_t i = 0; i < changes->nodes.count; i++) {
        const FxSyntax *added = changes->nodes.items[i].versions[!side];
        if (changes->nodes.items[i].versions[side] || added->kind == FX_SYNTAX_IMPORT)
            continue;
        const char *label = files[!side].names.items[fx_home(added)->index];
        const uint32_t file = fx_map_get(&files[side].places, key_of(label));
        if (file != FX_NONE || !*fx_home(added)->prefix)
            FX_PUSH(&scratch, loader.declarations,
                    parse_into(&loader, file == FX_NONE ? 0 : file, added));
    }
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
static void classify_nodes(FxArena *arena, const FxVersion versions[2], const Labels files[2],
                           FxSceneChanges *changes) {
    for (uint32_t i = 0, tried = 0; changes->classes && i < changes->nodes.count; i++) {
        FxNodeChange *node = &changes->nodes.items[i];
        if (!node->has_classes)
            continue;
        uint32_t classes = FX_NONE;
        if (changes->nodes.count > 1 && tried++ < MOST_TRIED) {
            classes = try_alone(arena, &versions[1], 1, files, changes, node);
            const uint32_t forward = classes && classes != FX_NONE
                                         ? FX_NONE
                                         : try_alone(arena, &versions[0], 0, files, changes, node);
            classes = forward == FX_NONE ? classes : forward;
        }
        node->classes = classes & changes->classes;
    }
}

FxStatus fx_changes_between(FxArena *arena, FxVersion versions[2], FxSceneChanges *changes,
                            FxError *error) {
    *changes = (FxSceneChanges){.has_classes = versions[0].is_scene && versions[1].is_scene};
    const Labels files[] = {label_files(arena, &versions[0].loader),
                            label_files(arena, &versions[1].loader)};
    list_imports(arena, versions, files, changes);
    list_nodes(versions, changes);
    if (!changes->has_classes)
        return FX_OK;
    const FxPlan *before = &versions[0].program.plan;
    const FxPlan *after = &versions[1].program.plan;
    changes->classes = classes_between(before->hashes, after->hashes);
    classify_nodes(arena, versions, files, changes);
    if (!changes->classes)
        return FX_OK;
    changes->systems.count = after->systems.count;
    changes->systems.items = FX_NEW(arena, FxSystemChange, after->systems.count);
    return fx_plans_compare(before, after, changes->systems.items, error);
}
