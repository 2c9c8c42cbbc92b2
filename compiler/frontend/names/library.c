/* The library, read on demand, so that a scene pays only for the part that it uses.
 *
 * Each of its imports and declarations starts with a word in a line's first column, and nothing
 * else does. The words before a declaration's first `(` or `=` say all that a lookup needs. */
#include "compiler/frontend/names/load.h"

#include "base/file.h"

#include <ctype.h>
#include <string.h>

extern const FxEmbedded fx_library_files[];

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *joined(FxArena *arena, const char *first, const char *second, size_t length) {
    char *text = FX_NEW(arena, char, strlen(first) + length + 1);
    memcpy(stpcpy(text, first), second, length);
    return text;
}

static FxName *module_name(FxLoader *loader, const char *file) {
    char *text = FX_NEW(loader->arena, char, strlen("std.") + strlen(file) + 1);
    char *end = stpcpy(text, "std.");
    for (; *file != '.'; file++)
        *end++ = *file == '/' ? '.' : *file;
    return fx_name(&loader->names, text);
}

void fx_library_list(FxLoader *loader) {
    for (const FxEmbedded *file = fx_library_files; file->name; file++) {
        FxModule *module = FX_NEW(loader->arena, FxModule, 1);
        module->loader = loader;
        module->name = module_name(loader, file->name);
        module->tier = strcmp(file->name, "core/builtin.fx") == 0 ? FX_TIER_BUILTIN
                       : starts_with(file->name, "core/")         ? FX_TIER_CORE
                                                                  : FX_TIER_LIBRARY;
        module->source = FX_NEW(loader->arena, FxSource, 1);
        *module->source =
            (FxSource){.path = joined(loader->arena, "stdlib/", file->name, strlen(file->name)),
                       .text = file->content.data,
                       .size = (uint32_t)file->content.size,
                       .order = FX_MAX_FILES + 1 + loader->library.count,
                       .origin = FX_FROM_LIBRARY,
                       .module = module};
        if (strcmp(file->name, "prelude.fx") == 0)
            loader->prelude = module;
        else
            fx_map_set(loader->arena, &loader->library_by_name, (uintptr_t)module->name,
                       loader->library.count);
        FX_PUSH(loader->arena, loader->library, module);
    }
}

FxModule *fx_library_module(const FxLoader *loader, const FxName *name) {
    const uint32_t at = fx_map_get(&loader->library_by_name, (uintptr_t)name);
    return at == FX_NONE ? NULL : loader->library.items[at];
}

FxPaths fx_library_folder(const FxLoader *loader, const char *folder) {
    FxPaths words = {0};
    for (uint32_t i = 0; i < loader->library.count; i++) {
        const char *path = loader->library.items[i]->name->text;
        if (loader->library.items[i] == loader->prelude || !starts_with(path, folder) ||
            path[strlen(folder)] != '.')
            continue;
        path += strlen(folder) + 1;
        const char *word = fx_arena_string(loader->arena, path, strcspn(path, "."));
        if (!words.count || strcmp(word, words.items[words.count - 1]) != 0)
            FX_PUSH(loader->arena, words, word);
    }
    return words;
}

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && memcmp(at, word, length) == 0;
}

static FxSyntax *outline_declaration(FxModule *module, const char *line) {
    FxLoader *loader = module->loader;
    const FxSource *source = module->source;
    FxSyntax *declaration = FX_NEW(loader->arena, FxSyntax, 1);
    declaration->kind = FX_SYNTAX_NODE;
    declaration->flags = FX_IS_UNREAD;
    declaration->span = (FxSpan){source, (uint32_t)(line - source->text), source->size};
    size_t length = strcspn(line, " (=\n");
    while (line[length] == ' ' && isalpha((unsigned char)line[length + 1])) {
        if (is_word(line, length, "fn"))
            declaration->kind = FX_SYNTAX_FUNCTION;
        else if (is_word(line, length, "record"))
            declaration->kind = FX_SYNTAX_RECORD;
        else if (is_word(line, length, "private"))
            declaration->flags |= FX_IS_PRIVATE;
        else if (is_word(line, length, "modifier"))
            declaration->flags |= FX_IS_MODIFIER;
        line += length + 1;
        length = strcspn(line, " (=\n");
    }
    const uint32_t start = (uint32_t)(line - source->text);
    declaration->name = fx_name_sized(&loader->names, line, length);
    declaration->name_span = (FxSpan){source, start, start + (uint32_t)length};
    fx_binding(module, declaration->name)->own[fx_name_kind(declaration)] = declaration;
    fx_name_library_declaration(declaration);
    FX_PUSH(loader->arena, module->declarations, declaration);
    return declaration;
}

/* `at` is where the path starts. Gives a place in the import's last line. */
static const char *outline_import(FxModule *module, const char *at) {
    FxNames *names = &module->loader->names;
    const char *end = at + strcspn(at, " \n");
    FxModule *imported =
        fx_library_module(module->loader, fx_name_sized(names, at, (size_t)(end - at)));
    if (!starts_with(end, " (")) {
        at = starts_with(end, " as ") ? end + strlen(" as ")
                                      : (const char *)memrchr(at, '.', (size_t)(end - at)) + 1;
        fx_binding(module, fx_name_sized(names, at, strcspn(at, " \n")))->module = imported;
        return at;
    }
    for (at = end; *at && *at != ')'; at = end) {
        for (end = at; isalnum((unsigned char)*end) || *end == '_';)
            end++;
        if (end > at)
            fx_binding_choose(fx_binding(module, fx_name_sized(names, at, (size_t)(end - at))),
                              imported);
        else
            end = *at == '/' ? strchrnul(at, '\n') : at + 1;
    }
    return at;
}

void fx_library_outline(FxModule *module) {
    if (module->is_read)
        return;
    module->is_read = true;
    const char *text = module->source->text;
    FxSyntax *last = NULL;
    for (const char *line = text; *line; line += *line == '\n') {
        const bool is_start = isalpha((unsigned char)*line);
        if (last && (is_start || *line == '/')) { /* the next one's comment need not be lexed */
            last->span.end = (uint32_t)(line - text);
            last = NULL;
        }
        if (is_start && starts_with(line, "import "))
            line = outline_import(module, line + strlen("import "));
        else if (is_start)
            last = outline_declaration(module, line);
        line = strchrnul(line, '\n');
    }
}

void fx_library_outline_all(const FxLoader *loader) {
    for (uint32_t i = 0; i < loader->library.count; i++)
        fx_library_outline(loader->library.items[i]);
}

void fx_library_read(FxLoader *loader, FxSyntax *declaration) {
    if (!(declaration->flags & FX_IS_UNREAD))
        return;
    FxSyntaxList parsed = {0};
    fx_parse(&loader->names, &loader->diagnostics, declaration->span, &parsed);
    parsed.items[0]->outer_name = declaration->outer_name;
    *declaration = *parsed.items[0];
    if (declaration->kind == FX_SYNTAX_BROKEN)
        declaration->flags |= FX_IS_FAULTY;
    else
        fx_resolve_declaration(loader, declaration, true);
}
