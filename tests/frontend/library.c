/* The whole library is sound and keeps its shape, though a compile reads only a part; and its
 * outline is true to it. */
#include "compiler/frontend/names/load.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static FxArena arena;

static FxLoader *load(bool reads_on_demand) {
    static const FxFrontendOptions options = {.path = "empty.fx", .source = {"", 0}};
    FxLoader *loader = FX_NEW(&arena, FxLoader, 1);
    *loader = fx_loader_new(&arena, &options, FX_NEW(&arena, FxFrontendResult, 1));
    loader->reads_on_demand = reads_on_demand;
    fx_load(loader);
    fx_resolve(loader);
    return loader;
}

static int set_up(void **state) {
    *state = load(false);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    fx_arena_free(&arena);
    return 0;
}

/* Prints each fault with its place, and fails if there is one. */
static void assert_none(FxDiagnostics *faults) {
    fputs(fx_diagnostics_text(faults), stderr);
    assert_int_equal(faults->reports, 0);
}

/* Cycles of imports, and names that are unknown, private or in a clash, are errors. */
static void it_all_resolves(void **state) {
    FxLoader *loader = *state;
    assert_true(loader->declarations.count > 100);
    assert_none(&loader->diagnostics);
}

static const char *title_or_none(const FxModule *module) {
    return module ? fx_module_title(module) : "";
}

static void compare_declarations(const FxModule *whole, FxModule *outlined) {
    assert_int_equal(outlined->declarations.count, whole->declarations.count);
    for (uint32_t i = 0; i < whole->declarations.count; i++) {
        const FxSyntax *expected = whole->declarations.items[i];
        FxSyntax *outline = outlined->declarations.items[i];
        assert_string_equal(outline->name->text, expected->name->text);
        assert_int_equal(outline->kind, expected->kind);
        assert_int_equal(outline->flags & (FX_IS_PRIVATE | FX_IS_MODIFIER),
                         expected->flags & (FX_IS_PRIVATE | FX_IS_MODIFIER));
        fx_library_read(outlined->loader, outline);
        assert_int_equal(outline->span.end, expected->span.end);
    }
}

/* Each name that one file binds means the same in the other. */
static void compare_names(const FxModule *file, const FxModule *other) {
    for (uint32_t i = 0; i < file->bindings.count; i++) {
        const FxName *name = file->bindings.items[i]->name;
        const FxName *same = fx_name(&other->loader->names, name->text);
        assert_string_equal(title_or_none(fx_find_module(file, name)),
                            title_or_none(fx_find_module(other, same)));
        for (FxNameKind kind = 0; kind < FX_NAME_KINDS; kind++) {
            const FxSyntax *a = fx_find(file, name, kind);
            const FxSyntax *b = fx_find(other, same, kind);
            assert_string_equal(title_or_none(a ? fx_home(a) : NULL),
                                title_or_none(b ? fx_home(b) : NULL));
        }
    }
}

static void the_outline_matches_the_parse(void **state) {
    const FxLoader *whole = *state;
    FxLoader *outlined = load(true);
    fx_library_outline_all(outlined);
    for (uint32_t i = 0; i < whole->library.count; i++) {
        compare_declarations(whole->library.items[i], outlined->library.items[i]);
        compare_names(whole->library.items[i], outlined->library.items[i]);
        compare_names(outlined->library.items[i], whole->library.items[i]);
    }
    assert_none(&outlined->diagnostics);
}

/* Being listed by the prelude or by another module, or named in a branch not taken, is not enough.
 */
static void a_module_is_read_only_to_be_used(void **state) {
    (void)state;
    static const char scene[] = "swarm = simulate(emitter(), flock())\n"
                                "main = scene(shots: [shot(duration: 1s, layers: points(swarm))])";
    const FxFrontendOptions options = {.path = "points.fx", .source = {scene, sizeof scene - 1}};
    FxFrontendResult result;
    assert_int_equal(fx_frontend_run(&arena, &options, &result), FX_OK);
    for (uint32_t i = 0; i < result.loader->library.count; i++) {
        const FxModule *module = result.loader->library.items[i];
        bool is_used = module == result.loader->prelude;
        for (uint32_t k = 0; k < module->declarations.count; k++)
            is_used |= module->declarations.items[k]->expansion != NULL;
        if (module->is_read != is_used)
            fail_msg("%s was read for nothing", module->name->text);
    }
}

/* The folders that the modules of each may use. */
static const struct {
    const char *path, *may_use;
} folders[] = {
    {"std.film.", "film layers render sim geometry core"},
    {"std.layers.", "layers render sim geometry core"},
    {"std.render.", "render geometry core"},
    {"std.sim.", "sim geometry core"},
    {"std.geometry.", "geometry core"},
    {"std.core.", "core"},
};

static uint32_t folder_of(const FxModule *module) {
    for (uint32_t i = 0; i < FX_COUNT_OF(folders); i++) {
        const size_t length = strlen(folders[i].path);
        if (strncmp(module->name->text, folders[i].path, length) == 0 &&
            !strchr(module->name->text + length, '.'))
            return i;
    }
    fail_msg("%s is in none of the library's folders", module->source->path);
    return 0;
}

/* The prelude gives every module the built-ins, so theirs can use no other without a cycle. */
static void check_direction(FxDiagnostics *faults, const FxSyntax *use, const FxModule *used) {
    const FxModule *file = fx_home(use);
    const char *folder = folders[folder_of(used)].path + strlen("std.");
    const char *word = fx_arena_string(&arena, folder, strlen(folder) - 1);
    if (!strstr(folders[folder_of(file)].may_use, word) ||
        (file->tier == FX_TIER_BUILTIN && used != file))
        fx_report(faults, use->span, "%s may not use %s", file->name->text, used->name->text);
}

static void imports_run_down_the_folders(void **state) {
    const FxLoader *loader = *state;
    FxDiagnostics faults = {.arena = &arena};
    for (uint32_t i = 0; i < loader->library.count; i++) {
        const FxModule *module = loader->library.items[i];
        if (module == loader->prelude)
            continue;
        folder_of(module);
        for (uint32_t k = 0; k < module->imports.count; k++)
            check_direction(&faults, module->imports.items[k], module->imports.items[k]->module);
        for (uint32_t k = 0; k < module->declarations.count; k++) {
            const FxSyntaxList *uses = &module->declarations.items[k]->uses;
            for (uint32_t n = 0; n < uses->count; n++)
                check_direction(&faults, uses->items[n], fx_home(uses->items[n]->declaration));
        }
    }
    assert_none(&faults);
}

static void the_prelude_only_chooses_names(void **state) {
    const FxModule *prelude = ((const FxLoader *)*state)->prelude;
    assert_int_equal(prelude->declarations.count, 0);
    assert_non_null(prelude->imports.items[0]->doc);
    for (uint32_t i = 0; i < prelude->imports.count; i++)
        assert_true(prelude->imports.items[i]->items.count > 0);
}

/* Gathers the names of other declarations, and of arguments, which may be modifiers. */
static void gather_uses(const FxSyntax *syntax, FxSyntaxList *uses) {
    if (!syntax)
        return;
    FxSyntax *const parts[] = {syntax->type, syntax->value, syntax->other, syntax->condition};
    for (size_t i = 0; i < FX_COUNT_OF(parts) + 1 + syntax->items.count; i++) {
        FxSyntax *part = i < FX_COUNT_OF(parts) ? parts[i]
                         : i == FX_COUNT_OF(parts)
                             ? syntax->body
                             : syntax->items.items[i - FX_COUNT_OF(parts) - 1];
        if (part && (part->kind == FX_SYNTAX_NAME ? part->declaration != NULL
                                                  : part->kind == FX_SYNTAX_ARGUMENT && part->name))
            FX_PUSH(&arena, *uses, part);
        gather_uses(part, uses);
    }
}

/* `word` is a chosen name, or the module's. */
static bool is_used(const FxSyntax *import, const FxSyntax *word, const FxSyntaxList *uses) {
    const FxSyntax *function = fx_find_member(import->module, word->name, FX_FUNCTION_NAME);
    for (uint32_t i = 0; i < uses->count; i++) {
        const FxSyntax *use = uses->items[i];
        if (use->kind == FX_SYNTAX_ARGUMENT) {
            if (use->name == word->name && !import->other && function &&
                function->flags & FX_IS_MODIFIER)
                return true;
        } else if (fx_home(use->declaration) == import->module && !use->value == !import->other &&
                   (use->value ? use->value : use)->name == word->name) {
            return true;
        }
    }
    return false;
}

static void every_import_is_used(void **state) {
    const FxLoader *loader = *state;
    FxDiagnostics faults = {.arena = &arena};
    for (uint32_t i = 0; i < loader->library.count; i++) {
        const FxModule *module = loader->library.items[i];
        FxSyntaxList uses = {0};
        gather_uses(&(FxSyntax){.items = module->declarations}, &uses);
        for (uint32_t k = 0; module != loader->prelude && k < module->imports.count; k++) {
            const FxSyntax *import = module->imports.items[k];
            for (uint32_t n = 0; n < import->items.count + (import->other != NULL); n++) {
                const FxSyntax *word = import->other ? import->other : import->items.items[n];
                if (!is_used(import, word, &uses))
                    fx_report(&faults, word->span, "`%s` is not used", word->name->text);
            }
        }
    }
    assert_none(&faults);
}

/* In its parameters' types, defaults and ranges, or its result. A record's fields are parameters.
 */
static void no_public_signature_shows_a_private_name(void **state) {
    const FxLoader *loader = *state;
    FxDiagnostics faults = {.arena = &arena};
    for (uint32_t i = 0; i < loader->declarations.count; i++) {
        const FxSyntax *function = loader->declarations.items[i];
        FxSyntaxList uses = {0};
        if (fx_declares_function(function) && !(function->flags & FX_IS_PRIVATE))
            gather_uses(&(FxSyntax){.type = function->type, .items = function->items}, &uses);
        for (uint32_t k = 0; k < uses.count; k++) {
            const FxSyntax *shown = uses.items[k]->declaration;
            if (shown && shown->flags & FX_IS_PRIVATE)
                fx_report(&faults, uses.items[k]->span, "`%s` shows the private `%s`",
                          function->name->text, shown->name->text);
        }
    }
    assert_none(&faults);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_all_resolves),
        cmocka_unit_test(the_outline_matches_the_parse),
        cmocka_unit_test(a_module_is_read_only_to_be_used),
        cmocka_unit_test(imports_run_down_the_folders),
        cmocka_unit_test(the_prelude_only_chooses_names),
        cmocka_unit_test(every_import_is_used),
        cmocka_unit_test(no_public_signature_shows_a_private_name),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
