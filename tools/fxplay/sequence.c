#include "tools/fxplay/sequence.h"

#include "tools/fxplay/values.h"

#include <stdio.h>
#include <string.h>

/* The length of the placeholder that starts here, or 0. */
static int placeholder(const char *text, int *digits) {
    if (*text != '%') {
        *digits = (int)strspn(text, "#");
        return *digits;
    }
    const char *cursor = text + 1;
    uint32_t width = 1;
    if (*cursor != 'd' && (!fx_scan_whole(&cursor, &width) || width > NAME_MAX))
        return 0;
    *digits = (int)width;
    return *cursor == 'd' ? (int)(cursor + 1 - text) : 0;
}

FxSequence fx_sequence(const char *path) {
    FxSequence sequence = {.path = path};
    const char *slash = strrchr(path, '/');
    for (int at = slash ? (int)(slash - path) : 0; path[at];) {
        int digits = 0;
        const int length = placeholder(path + at, &digits);
        if (length)
            sequence = (FxSequence){path, true, at, at + length, digits};
        at += length ? length : 1;
    }
    return sequence;
}

FxStatus fx_sequence_name(const FxSequence *sequence, uint32_t frame, char name[PATH_MAX],
                          FxError *error) {
    const char *path = sequence->path;
    const int length = sequence->is_numbered
                           ? snprintf(name, PATH_MAX, "%.*s%0*u%s", sequence->start, path,
                                      sequence->digits, frame, path + sequence->end)
                           : snprintf(name, PATH_MAX, "%s", path);
    if (length >= PATH_MAX)
        return FX_FAIL(error, FX_MACHINE, "cannot write %.60s...: the name is too long", path);
    return FX_OK;
}
