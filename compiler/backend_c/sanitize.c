/* The C in a pack is untrusted, and a C compiler reads any file that it is told to. #include takes
 * a directive and .incbin takes a string, so a kernel may hold neither. Nor may the prelude
 * have a macro that makes a string of its argument. */
#include "compiler/backend_c/c.h"

#include <ctype.h>
#include <string.h>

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

FxStatus fx_c_sanitize(FxPlan *plan, FxError *error) {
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
    plan->prelude = fx_c_prelude();
    return FX_OK;
}
