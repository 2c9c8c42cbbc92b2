/* The library, read on demand, so that a scene pays only for the part that it uses.
 *
 * Each of its declarations starts with a word in a line's first column, and nothing else does. The
 * words before the first `(` or `=` say all that name resolution needs. */
#include "compiler/frontend/names/load.h"

#include <ctype.h>
#include <string.h>

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && memcmp(at, word, length) == 0;
}

static FxSyntax *outline(FxLoader *loader, const FxSource *source, const char *line) {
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
    return declaration;
}

void fx_library_outline(FxLoader *loader, const FxSource *source) {
    FxSyntax *last = NULL;
    for (const char *line = source->text; *line; line += *line == '\n') {
        if (isalpha((unsigned char)*line)) {
            if (last)
                last->span.end = (uint32_t)(line - source->text);
            last = outline(loader, source, line);
            FX_PUSH(loader->arena, loader->declarations, last);
        }
        line = strchrnul(line, '\n');
    }
}

void fx_library_read(FxLoader *loader, FxSyntax *declaration) {
    if (!(declaration->flags & FX_IS_UNREAD))
        return;
    FxSyntaxList parsed = {0};
    fx_parse(&loader->names, &loader->diagnostics, declaration->span, &parsed);
    *declaration = *parsed.items[0];
    if (declaration->kind == FX_SYNTAX_BROKEN)
        declaration->flags |= FX_IS_FAULTY;
    else
        fx_resolve_declaration(&loader->names, &loader->diagnostics, declaration);
}
