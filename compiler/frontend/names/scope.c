/* Looking names up: in a file, in a module, and in the prelude. */
#include "compiler/frontend/names/load.h"

FxNameBinding *fx_binding_if_any(const FxModule *file, const FxName *name) {
    const uint32_t at = fx_map_get(&file->binding_by_name, (uintptr_t)name);
    return at == FX_NONE ? NULL : file->bindings.items[at];
}

FxNameBinding *fx_binding(FxModule *file, FxName *name) {
    FxNameBinding *binding = fx_binding_if_any(file, name);
    if (binding)
        return binding;
    FxArena *arena = file->loader->arena;
    binding = FX_NEW(arena, FxNameBinding, 1);
    binding->name = name;
    binding->file = file;
    fx_map_set(arena, &file->binding_by_name, (uintptr_t)name, file->bindings.count);
    FX_PUSH(arena, file->bindings, binding);
    return binding;
}

void fx_binding_choose(FxNameBinding *binding, FxModule *from) {
    if (!binding->chosen_from[1] && binding->chosen_from[0] != from)
        binding->chosen_from[binding->chosen_from[0] != NULL] = from;
}

/* It is remembered, since every one of thousands of files may declare the name. */
static FxSyntax *find_joined(const FxModule *file, const FxName *name, FxNameKind kind) {
    const FxSyntaxList *shared = &name->shared;
    if (file->name || !shared->count)
        return NULL;
    FxLookup *lookup =
        &fx_binding(file->loader->modules.items[file->index], shared->items[0]->name)->joined[kind];
    for (uint32_t i = 0; !lookup->is_done && !lookup->found && i < shared->count; i++)
        if (fx_joins(file, fx_home(shared->items[i])) && fx_name_kind(shared->items[i]) == kind)
            lookup->found = shared->items[i];
    lookup->is_done = true;
    return lookup->found;
}

FxSyntax *fx_find_own(FxModule *module, const FxName *name, FxNameKind kind) {
    fx_library_outline(module);
    const FxNameBinding *binding = fx_binding_if_any(module, name);
    return binding ? binding->own[kind] : NULL;
}

FxSyntax *fx_find_member(FxModule *module, const FxName *name, FxNameKind kind) {
    FxSyntax *own = fx_find_own(module, name, kind);
    return own && !(own->flags & FX_IS_PRIVATE) ? own : find_joined(module, name, kind);
}

static FxSyntax *find_chosen(const FxNameBinding *binding, FxNameKind kind, FxTier above) {
    FxSyntax *found = NULL;
    for (uint32_t i = 0; binding && !found && i < FX_NAME_KINDS; i++)
        if (binding->chosen_from[i] &&
            (above == FX_TIER_USER || binding->chosen_from[i]->tier < above))
            found = fx_find_member(binding->chosen_from[i], binding->name, kind);
    return found;
}

FxSyntax *fx_find_in_prelude(const FxModule *file, const FxName *name, FxNameKind kind) {
    FxModule *prelude = file->loader->prelude;
    fx_library_outline(prelude);
    return find_chosen(fx_binding_if_any(prelude, name), kind, file->tier);
}

FxSyntax *fx_find(const FxModule *file, const FxName *name, FxNameKind kind) {
    const FxNameBinding *binding = fx_binding_if_any(file, name);
    FxSyntax *found = binding ? binding->own[kind] : NULL;
    if (!found)
        found = find_chosen(binding, kind, FX_TIER_USER);
    if (!found && !file->name)
        found = find_joined(file->sealed_by ? file : file->loader->root->module, name, kind);
    return found ? found : fx_find_in_prelude(file, name, kind);
}

FxSyntax *fx_bound(FxNameBinding *binding, FxNameKind kind) {
    FxLookup *lookup = &binding->bound[kind];
    if (!lookup->is_done)
        *lookup = (FxLookup){fx_find(binding->file, binding->name, kind), true};
    return lookup->found;
}

FxModule *fx_find_module(const FxModule *file, const FxName *name) {
    const FxNameBinding *binding = fx_binding_if_any(file, name);
    return binding ? binding->module : NULL;
}

static bool is_modifier(const FxSyntax *function) {
    return function && function->flags & FX_IS_MODIFIER;
}

FxSyntax *fx_find_modifier_in(const FxModule *file, const FxSyntax *callee, const FxName *name) {
    FxSyntax *function = fx_find(file, name, FX_FUNCTION_NAME);
    if (!is_modifier(function))
        function = fx_find_in_prelude(file->loader->root->module, name, FX_FUNCTION_NAME);
    if (!is_modifier(function) && callee)
        function = fx_find_member(fx_home(callee), name, FX_FUNCTION_NAME);
    return is_modifier(function) ? function : NULL;
}

FxSyntax *fx_meaning(const FxSyntax *use) {
    if (!use->binding)
        return use->declaration;
    const bool is_called = use->flags & FX_IS_CALLED;
    FxSyntax *found = fx_bound(use->binding, is_called ? FX_FUNCTION_NAME : FX_VALUE_NAME);
    if (found || use->slot != FX_NONE)
        return found;
    found = fx_bound(use->binding, is_called ? FX_VALUE_NAME : FX_FUNCTION_NAME);
    if (!found)
        fx_report_unknown(use, is_called ? FX_USED_AS_FUNCTION : FX_USED_AS_VALUE,
                          (FxSpelling){.word = use->name->text});
    return found;
}

const char *fx_spelling_in(const FxModule *file, const FxSyntax *declaration) {
    const FxName *name = declaration->name;
    const FxNameKind kind = fx_name_kind(declaration);
    if (fx_find(file, name, kind) == declaration)
        return name->text;
    const FxModule *home = fx_home(declaration);
    for (uint32_t i = 0; i < file->imports.count; i++) {
        const FxSyntax *import = file->imports.items[i];
        FxModule *module = import->other ? import->module : NULL;
        if (module && (module == home || fx_joins(module, home)) &&
            fx_find_member(module, name, kind) == declaration)
            return fx_format(file->loader->arena, "%s.%s", import->other->name->text, name->text);
    }
    return NULL;
}

FxSyntaxList fx_members(FxModule *module) {
    const FxLoader *loader = module->loader;
    fx_library_outline(module);
    const FxSyntaxList *all = module->name ? &module->declarations : &loader->declarations;
    FxSyntaxList members = {0};
    for (uint32_t i = 0; i < all->count; i++) {
        FxSyntax *member = all->items[i];
        if (member->name && !(member->flags & FX_IS_PRIVATE) &&
            (fx_home(member) == module || fx_joins(module, fx_home(member))))
            FX_PUSH(loader->arena, members, member);
    }
    return members;
}

FxSyntaxList fx_all_declarations(const FxLoader *loader) {
    fx_library_outline_all(loader);
    FxSyntaxList all = {0};
    const FxModules *lists[] = {&loader->modules, &loader->library};
    for (size_t list = 0; list < FX_COUNT_OF(lists); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            const FxSyntaxList *own = &lists[list]->items[i]->declarations;
            for (uint32_t k = 0; k < own->count; k++)
                if (own->items[k]->name)
                    FX_PUSH(loader->arena, all, own->items[k]);
        }
    }
    return all;
}
