#include "base/utf8.h"
#include "tools/fxtrack/parts.h"
#include "tools/fxtrack/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FxArena *arena;
    int descriptor;
    const char *output_name;
    FxRecordSettings settings;
    FxRecorder *recorder; /* null until the settings are over */
    FX_LIST(FxClass) classes;
    uint16_t *class_of; /* by object, plus 1 */
    uint32_t frame;     /* whose commands are being read, or FX_NONE */
    bool has_version;
    char *rest; /* of the line, in which words are ended and unquoted in place */
    FxText value;
} Reader;

static const char blanks[] = " \t\r\n";

#define WRONG(...) FX_FAIL(error, FX_BAD_INPUT, __VA_ARGS__)

static bool is_at_end(Reader *reader) {
    reader->rest += strspn(reader->rest, blanks);
    return !*reader->rest || *reader->rest == '#';
}

static FxStatus take_quoted(Reader *reader, FxBytes *word, FxError *error) {
    char *const start = reader->rest;
    char *to = start;
    char *from = start + 1;
    for (; *from != '"'; from++, to++) {
        if (!*from)
            return WRONG("a string does not end");
        *to = *from;
        if (*from != '\\')
            continue;
        *to = *++from;
        if (*from == 'x' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *to = (char)strtoul((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else if (*from != '"' && *from != '\\') {
            return WRONG("a backslash goes before \\, \" or x and two hexadecimal digits");
        }
    }
    *to = '\0';
    *word = (FxBytes){start, (size_t)(to - start)};
    reader->rest = from + 1;
    return FX_OK;
}

static FxStatus take_bytes(Reader *reader, const char *what, FxBytes *word, FxError *error) {
    if (is_at_end(reader))
        return WRONG("%s is missing", what);
    if (*reader->rest == '"')
        return take_quoted(reader, word, error);
    *word = (FxBytes){reader->rest, strcspn(reader->rest, blanks)};
    static const char no_break_space[] = "\u00a0";
    if (memmem(word->data, word->size, no_break_space, strlen(no_break_space)))
        return WRONG("there is a no-break space, U+00A0, outside quotes");
    reader->rest += word->size;
    if (*reader->rest)
        *reader->rest++ = '\0';
    return FX_OK;
}

static FxStatus take_word(Reader *reader, const char *what, const char **word, FxError *error) {
    FxBytes bytes;
    FX_TRY(take_bytes(reader, what, &bytes, error));
    *word = bytes.data;
    return strlen(*word) == bytes.size ? FX_OK : WRONG("%s holds a zero byte", what);
}

static FxStatus take_number(Reader *reader, const char *what, uint32_t low, uint32_t high,
                            uint32_t *number, FxError *error) {
    const char *word;
    FX_TRY(take_word(reader, what, &word, error));
    if (fx_part_parse(FX_PART_U32, word, number) && *number >= low && *number <= high)
        return FX_OK;
    return WRONG("%s must be from %u to %u, not '%s'", what, low, high, word);
}

/* What comes before a class, a frame or the end. */
static FxStatus end_frame(Reader *reader, FxError *error) {
    const uint32_t frame = reader->frame;
    reader->frame = FX_NONE;
    if (reader->recorder)
        return frame == FX_NONE ? FX_OK : fx_recorder_submit(reader->recorder, frame, error);
    if (!reader->settings.fps.numerator)
        return WRONG("the line `fps NUMERATOR DENOMINATOR` is missing");
    return fx_recorder_open_descriptor(reader->descriptor, reader->output_name, &reader->settings,
                                       &reader->recorder, error);
}

static FxStatus take_kept_name(Reader *reader, const char **name, FxError *error) {
    FX_TRY(take_word(reader, "a name", name, error));
    *name = fx_arena_string(reader->arena, *name, strlen(*name));
    return FX_OK;
}

static FxStatus read_class(Reader *reader, FxError *error) {
    FX_LIST(FxComponent) components = {0};
    const char *name;
    FX_TRY(end_frame(reader, error));
    FX_TRY(take_kept_name(reader, &name, error));
    while (!is_at_end(reader)) {
        FxComponent component;
        const char *type;
        FX_TRY(take_kept_name(reader, &component.name, error));
        FX_TRY(take_word(reader, "a type", &type, error));
        if (!fx_component_type_parse(type, &component))
            return WRONG("'%s' is not a type such as u8, i64, f32x3, f64[] or string", type);
        FX_PUSH(reader->arena, components, component);
    }
    const FxClass added = {name, components.items, components.count, 0};
    FX_TRY(fx_recorder_add_class(reader->recorder, &added, &(uint32_t){0}, error));
    FX_PUSH(reader->arena, reader->classes, added);
    return FX_OK;
}

static FxStatus read_create(Reader *reader, uint32_t object, FxError *error) {
    const char *name;
    FX_TRY(take_word(reader, "the class", &name, error));
    for (uint32_t i = 0; i < reader->classes.count; i++)
        if (strcmp(reader->classes.items[i].name, name) == 0) {
            reader->class_of[object] = (uint16_t)(i + 1);
            return fx_recorder_create(reader->recorder, object, i, error);
        }
    return WRONG("there is no class '%s'", name);
}

static FxStatus take_value(Reader *reader, FxPartType type, FxBytes *value, FxError *error) {
    if (type == FX_PART_STRING)
        return take_bytes(reader, "the string", value, error);
    for (reader->value.size = 0; !is_at_end(reader);) {
        const char *word;
        uint64_t part;
        FX_TRY(take_word(reader, "a number", &word, error));
        if (!fx_part_parse(type, word, &part))
            return WRONG("'%s' is not a number of type %s", word, fx_part_names[type]);
        fx_text_append(&reader->value, &part, fx_part_size(type));
    }
    *value = (FxBytes){reader->value.data, reader->value.size};
    return FX_OK;
}

static FxStatus read_set(Reader *reader, uint32_t object, FxError *error) {
    const FxClass *described = &reader->classes.items[reader->class_of[object] - 1];
    const char *name;
    FX_TRY(take_word(reader, "the component", &name, error));
    for (uint32_t i = 0; i < described->component_count; i++) {
        const FxComponent *component = &described->components[i];
        if (strcmp(component->name, name) != 0)
            continue;
        FxBytes value;
        FX_TRY(take_value(reader, component->type, &value, error));
        const size_t parts = value.size / fx_part_size(component->type);
        const bool varies = component->is_array || component->type == FX_PART_STRING;
        if (varies ? parts % component->width != 0 : parts != component->width)
            return WRONG("'%s' is of type %s, so it cannot take %zu numbers", name,
                         fx_component_type_text(component).text, parts);
        return fx_recorder_set(reader->recorder, object, i, value.data, value.size, error);
    }
    return WRONG("class '%s' has no component '%s'", described->name, name);
}

static FxStatus read_command(Reader *reader, const char *verb, FxError *error) {
    uint32_t object;
    if (reader->frame == FX_NONE)
        return WRONG("`%s` needs a `frame` line before it", verb);
    FX_TRY(take_number(reader, "the object", 1, FX_MAX_OBJECTS, &object, error));
    if (strcmp(verb, "create") == 0)
        return read_create(reader, object, error);
    if (!reader->class_of[object])
        return WRONG("object %u does not exist", object);
    if (strcmp(verb, "set") == 0)
        return read_set(reader, object, error);
    reader->class_of[object] = 0;
    return fx_recorder_destroy(reader->recorder, object, error);
}

static FxStatus read_statement(Reader *reader, FxError *error) {
    const char *verb;
    FX_TRY(take_word(reader, "a word", &verb, error));
    if (!reader->has_version) {
        reader->has_version = true;
        if (strcmp(verb, "fxt") != 0)
            return WRONG("this is not a recording: the text form starts with `fxt 1`");
        return take_number(reader, "the version", 1, 1, &(uint32_t){0}, error);
    }
    FxRecordSettings *settings = &reader->settings;
    if (strcmp(verb, "fps") == 0 && !reader->recorder) {
        FX_TRY(
            take_number(reader, "the numerator", 1, UINT32_MAX, &settings->fps.numerator, error));
        return take_number(reader, "the denominator", 1, UINT32_MAX, &settings->fps.denominator,
                           error);
    }
    if (strcmp(verb, "whole") == 0 && !reader->recorder)
        return take_number(reader, "the interval", 1, UINT32_MAX, &settings->whole_interval, error);
    if (strcmp(verb, "class") == 0)
        return read_class(reader, error);
    if (strcmp(verb, "frame") == 0) {
        FX_TRY(end_frame(reader, error));
        return take_number(reader, "the frame", 0, FX_MAX_FRAMES - 1, &reader->frame, error);
    }
    if (strcmp(verb, "create") == 0 || strcmp(verb, "set") == 0 || strcmp(verb, "destroy") == 0)
        return read_command(reader, verb, error);
    return WRONG("expected class, frame, create, set or destroy, not '%s'", verb);
}

static FxStatus read_line(Reader *reader, char *line, size_t size, FxError *error) {
    static const char mark[] = "\xef\xbb\xbf";
    const bool has_mark = !reader->has_version && strncmp(line, mark, strlen(mark)) == 0;
    reader->rest = line + (has_mark ? strlen(mark) : 0);
    if (strlen(line) != size)
        return WRONG(
            "this has zero bytes, as UTF-16 does: it is not a recording, nor its text form "
            "in UTF-8");
    if (!fx_utf8_is_valid(line, size))
        return WRONG("this is not a recording, nor its text form in UTF-8");
    const char *carriage_return = strchr(line, '\r');
    if (carriage_return && carriage_return[strspn(carriage_return, blanks)])
        return WRONG("a line ends with CR alone; the text form has LF or CRLF");
    if (!is_at_end(reader))
        FX_TRY(read_statement(reader, error));
    return is_at_end(reader) ? FX_OK : WRONG("the line has too much on it");
}

FxStatus fx_track_text_read(FxArena *arena, FILE *stream, const char *name, int descriptor,
                            const char *output_name, FxError *error) {
    Reader reader = {arena,
                     descriptor,
                     output_name,
                     .frame = FX_NONE,
                     .value = fx_text(arena),
                     .class_of = FX_NEW(arena, uint16_t, FX_MAX_OBJECTS + 1)};
    char *line = NULL;
    size_t capacity = 0;
    size_t number = 0;
    FxStatus status = FX_OK;
    for (ssize_t size; status == FX_OK && (size = getline(&line, &capacity, stream)) >= 0; number++)
        status = read_line(&reader, line, (size_t)size, error);
    if (status == FX_OK && !feof(stream))
        status = FX_FAIL(error, FX_MACHINE, "cannot read %s: %s", name, strerror(errno));
    if (status == FX_OK)
        status = end_frame(&reader, error);
    if (status == FX_OK)
        status = fx_recorder_finish(reader.recorder, error);
    free(line);
    fx_recorder_free(reader.recorder);
    if (status == FX_OK || status == FX_MACHINE)
        return status;
    return WRONG("%s:%zu: %s", name, number, error->message);
}
