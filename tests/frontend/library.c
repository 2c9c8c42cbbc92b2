/* The whole library is sound, though a compile reads only a part, and its outline is true to it. */
#include "compiler/frontend/names/load.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static FxLoader load(FxArena *arena, bool reads_on_demand) {
    static const FxFrontendOptions options = {.path = "empty.fx", .source = {"", 0}};
    FxLoader loader = fx_loader_new(arena, &options, FX_NEW(arena, FxFrontendResult, 1));
    loader.reads_on_demand = reads_on_demand;
    fx_load(&loader);
    fx_resolve(&loader.names, &loader.diagnostics, &loader.declarations);
    assert_string_equal(fx_diagnostics_text(&loader.diagnostics), "");
    return loader;
}

static void the_outline_matches_the_parse(void **state) {
    (void)state;
    FxArena arena = {0};
    const FxLoader whole = load(&arena, false);
    FxLoader outlined = load(&arena, true);
    assert_true(whole.declarations.count > 100);
    assert_int_equal(outlined.declarations.count, whole.declarations.count);
    for (uint32_t i = 0; i < whole.declarations.count; i++) {
        const FxSyntax *expected = whole.declarations.items[i];
        FxSyntax *outline = outlined.declarations.items[i];
        assert_string_equal(outline->name->text, expected->name->text);
        assert_int_equal(outline->kind, expected->kind);
        assert_int_equal(outline->flags & (FX_IS_PRIVATE | FX_IS_MODIFIER),
                         expected->flags & (FX_IS_PRIVATE | FX_IS_MODIFIER));
        fx_library_read(&outlined, outline);
        assert_int_equal(outline->span.end, expected->span.end);
    }
    assert_string_equal(fx_diagnostics_text(&outlined.diagnostics), "");
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_outline_matches_the_parse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
