/* The C in a pack is untrusted, and a C compiler reads any file that it is told to. #include takes
 * a directive and .incbin takes a string, so a kernel may hold neither. Nor may the prelude
 * have a macro that makes a string of its argument. */
#include "compiler/backend_c/c.h"

#include "base/file.h"

#include <ctype.h>
#include <string.h>

extern const FxEmbedded fx_c_prelude_files[];

FxBytes fx_c_prelude(void) {
    return fx_c_prelude_files[0].content;
}

static FxBytes prelude_of(FxArena *arena, const FxPlan *plan) {
    FxText text = fx_text(arena);
    for (uint32_t i = 0; i < (plan->release ? 1 : 2); i++)
        fx_text_append(&text, fx_c_prelude_files[i].content.data,
                       fx_c_prelude_files[i].content.size);
    return (FxBytes){text.data, text.size};
}

static bool is_plain(const char *line, size_t length) {
    static const char *const directives[] = {"#ifdef FX_STRETCH", "#else", "#endif"};
    static const char marks[] = " _()[]{};,.+-*/%&|^~!=<>?:";
    for (size_t i = 0; i < FX_COUNT_OF(directives); i++)
        if (length == strlen(directives[i]) && memcmp(line, directives[i], length) == 0)
            return true;
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)line[i]) && !memchr(marks, line[i], sizeof marks - 1))
            return false;
    /* These start the other spellings of #. */
    return !memmem(line, length, "%:", 2) && !memmem(line, length, "??", 2);
}

FxStatus fx_c_sanitize(FxArena *arena, FxPlan *plan, FxError *error) {
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        const FxBytes source = plan->kernels.items[i].source;
        const char *text = source.data;
        for (size_t from = 0, to = 0; from < source.size; from = ++to) {
            while (to < source.size && text[to] != '\n')
                to++;
            while (from < to && text[from] == ' ')
                from++;
            if (!is_plain(text + from, to - from))
                return FX_FAIL(error, FX_BAD_INPUT,
                               "the C of kernel %u is not such as fxc writes, and could read your "
                               "files: compile the scene again",
                               i);
        }
    }
    plan->prelude = prelude_of(arena, plan);
    return FX_OK;
}
