#include "compiler/backend_c/assembly.h"

#include "base/hash.h"

#include <ctype.h>
#include <string.h>

static const char section_directive[] = "\t.section\t";

typedef struct {
    FxAssembly assembly;
    FxMap part_by_section;
    uint32_t part; /* that lines now go to */
    bool is_in_pool;
    FxBytes alignment; /* the directive for the pool's next constant */
} Reader;

static uint64_t key_of(const char *word, size_t length) {
    return fx_hash(word, length).low;
}

/* Of the name, directive or number that `text` starts with. */
static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '.')
        length++;
    return length;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void begin_part(Reader *reader) {
    FxAssembly *assembly = &reader->assembly;
    reader->part = assembly->parts.count;
    FX_PUSH(assembly->arena, assembly->parts, (FxAssemblyPart){.text = fx_text(assembly->arena)});
}

/* A function may leave its section for a table, and come back. */
static void enter_section(Reader *reader, const char *name) {
    const uint64_t key = key_of(name, word_length(name));
    reader->part = fx_map_get(&reader->part_by_section, key);
    if (reader->part != FX_NONE)
        return;
    begin_part(reader);
    fx_map_set(reader->assembly.arena, &reader->part_by_section, key, reader->part);
}

static bool names_pool(const char *name) {
    return starts_with(name, ".rodata\n") || starts_with(name, ".rodata.cst");
}

static void add_text(Reader *reader, const char *text, size_t length) {
    fx_text_append(&reader->assembly.parts.items[reader->part].text, text, length);
}

static void begin_constant(Reader *reader) {
    static const char section[] = "\t.section\t.rodata\n";
    begin_part(reader);
    add_text(reader, section, strlen(section));
    add_text(reader, reader->alignment.data, reader->alignment.size);
    reader->alignment.size = 0;
}

static void read_line(Reader *reader, const char *line, size_t length) {
    FxAssembly *assembly = &reader->assembly;
    const size_t word = word_length(line);
    if (starts_with(line, section_directive)) {
        reader->is_in_pool = names_pool(line + strlen(section_directive));
        if (reader->is_in_pool)
            return;
        enter_section(reader, line + strlen(section_directive));
    } else if (reader->is_in_pool && starts_with(line, "\t.align")) {
        reader->alignment = (FxBytes){line, length};
        return;
    } else if (word && line[word] == ':' && !isdigit((unsigned char)*line)) {
        /* A numbered label is only for the lines about it. */
        if (reader->is_in_pool)
            begin_constant(reader);
        assembly->parts.items[reader->part].has_label = true;
        fx_map_set(assembly->arena, &assembly->part_by_label, key_of(line, word), reader->part);
    }
    add_text(reader, line, length);
}

FxAssembly fx_assembly_read(FxArena *arena, FxBytes text) {
    Reader reader = {.assembly.arena = arena, .alignment = {"", 0}};
    begin_part(&reader);
    for (const char *line = text.size ? fx_arena_string(arena, text.data, text.size) : ""; *line;) {
        const char *end = strchrnul(line, '\n');
        end += *end == '\n';
        read_line(&reader, line, (size_t)(end - line));
        line = end;
    }
    return reader.assembly;
}

typedef struct {
    const FxAssembly *assembly;
    const char *entry, *name;
    FxText text;
    FxWords wanted;
    bool *is_wanted;
} Extraction;

static void want(Extraction *extraction, uint32_t part) {
    if (part == FX_NONE || extraction->is_wanted[part])
        return;
    extraction->is_wanted[part] = true;
    FX_PUSH(extraction->assembly->arena, extraction->wanted, part);
}

static void want_label(Extraction *extraction, const char *word, size_t length) {
    want(extraction, fx_map_get(&extraction->assembly->part_by_label, key_of(word, length)));
}

static void copy_part(Extraction *extraction, const FxText *part) {
    const char *uncopied = part->data;
    const char *end = part->data + part->size;
    for (const char *at = part->data; at < end;) {
        const size_t length = word_length(at);
        if (length == strlen(extraction->entry) && starts_with(at, extraction->entry)) {
            fx_text_print(&extraction->text, "%.*s%s", (int)(at - uncopied), uncopied,
                          extraction->name);
            uncopied = at + length;
        } else if (length) {
            want_label(extraction, at, length);
        }
        at += length ? length : 1;
    }
    fx_text_append(&extraction->text, uncopied, (size_t)(end - uncopied));
}

FxBytes fx_assembly_extract(const FxAssembly *assembly, const char *entry, const char *name) {
    Extraction extraction = {assembly, entry, name, fx_text(assembly->arena),
                             .is_wanted = FX_NEW(assembly->arena, bool, assembly->parts.count)};
    for (uint32_t part = 0; part < assembly->parts.count; part++)
        if (!assembly->parts.items[part].has_label)
            want(&extraction, part);
    want_label(&extraction, entry, strlen(entry));
    for (uint32_t i = 0; i < extraction.wanted.count; i++)
        copy_part(&extraction, &assembly->parts.items[extraction.wanted.items[i]].text);
    return (FxBytes){extraction.text.data, extraction.text.size};
}
