#include "tools/fxc/lsp/workspace.h"

#include "base/cache.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char scheme[] = "file://";

/* A buffer that has no file yet keeps its URI as its name. */
static const char *path_of(FxArena *arena, const char *uri) {
    FxText path = fx_text(arena);
    const char *at =
        strncmp(uri, scheme, strlen(scheme)) == 0 ? strchrnul(uri + strlen(scheme), '/') : uri;
    for (; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        fx_text_append(&path, &byte, 1);
    }
    return path.data;
}

static const char *uri_of(FxArena *arena, const char *path) {
    FxText uri = fx_text(arena);
    fx_text_print(&uri, "%s", scheme);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        if (isalnum(*at) || strchr("/-._~", *at))
            fx_text_append(&uri, at, 1);
        else
            fx_text_print(&uri, "%%%02X", *at);
    return uri.data;
}

/* One name for a file, which need not exist yet so long as its folder does. */
static const char *real_path(FxArena *arena, const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return fx_format(arena, "%s", real);
    const char *slash = strrchr(path, '/');
    if (slash && realpath(fx_arena_string(arena, path, (size_t)(slash - path)), real))
        return fx_format(arena, "%s%s", real, slash);
    return path;
}

FxDocument *fx_workspace_find(FxWorkspace *workspace, const char *uri) {
    for (uint32_t i = 0; uri && i < workspace->documents.count; i++)
        if (strcmp(workspace->documents.items[i].uri, uri) == 0)
            return &workspace->documents.items[i];
    return NULL;
}

static const FxDocument *find_by_path(const FxWorkspace *workspace, const char *path) {
    FxArena scratch = {.exhausted = workspace->arena->exhausted};
    const char *real = real_path(&scratch, path);
    const FxDocument *found = NULL;
    for (uint32_t i = 0; !found && i < workspace->documents.count; i++)
        if (strcmp(real_path(&scratch, workspace->documents.items[i].path), real) == 0)
            found = &workspace->documents.items[i];
    fx_arena_free(&scratch);
    return found;
}

FxDocument *fx_workspace_set(FxWorkspace *workspace, const char *uri, const char *text) {
    FxDocument *document = fx_workspace_find(workspace, uri);
    if (!document) {
        FX_PUSH(workspace->arena, workspace->documents,
                (FxDocument){.arena.exhausted = workspace->arena->exhausted});
        document = &workspace->documents.items[workspace->documents.count - 1];
    }
    fx_arena_free(&document->arena);
    document->uri = fx_arena_string(&document->arena, uri, strlen(uri));
    document->path = path_of(&document->arena, uri);
    document->text = (FxBytes){fx_arena_string(&document->arena, text, strlen(text)), strlen(text)};
    return document;
}

void fx_workspace_close(FxWorkspace *workspace, FxDocument *document) {
    fx_arena_free(&document->arena);
    *document = workspace->documents.items[--workspace->documents.count];
}

static const FxBytes *unsaved(void *context, const char *path) {
    const FxDocument *document = find_by_path(context, path);
    return document ? &document->text : NULL;
}

FxLoader *fx_workspace_load(FxWorkspace *workspace, FxArena *arena, const FxDocument *document,
                            bool reads_on_demand) {
    FxFrontendOptions *options = fx_arena_copy(arena, &workspace->options, 1, sizeof *options);
    options->path = document->path;
    options->source = document->text;
    options->may_lack_main = true;
    options->unsaved = unsaved;
    options->context = workspace;
    FxLoader *loader = FX_NEW(arena, FxLoader, 1);
    *loader = fx_loader_new(arena, options, FX_NEW(arena, FxFrontendResult, 1));
    loader->reads_on_demand = reads_on_demand;
    loader->may_edit_library = true;
    fx_load(loader);
    return loader;
}

static const char *library_copy(FxArena *arena, const FxSource *source) {
    const FxCache cache = fx_cache_open(arena);
    return fx_cache_show(&cache, source->path, (FxBytes){source->text, source->size});
}

const char *fx_workspace_uri(FxWorkspace *workspace, FxArena *arena, const FxSource *source) {
    const bool is_built_in = source->origin == FX_FROM_LIBRARY && source->path[0] != '/';
    const char *path = is_built_in ? library_copy(arena, source) : source->path;
    if (!path)
        return NULL;
    const FxDocument *document = find_by_path(workspace, path);
    return document ? document->uri : uri_of(arena, real_path(arena, path));
}

static uint32_t utf16_units(char byte) {
    return !fx_utf8_starts_character(byte) ? 0 : (unsigned char)byte >= 0xf0 ? 2 : 1;
}

static uint32_t count_at(const cJSON *position, const char *key) {
    const cJSON *number = fx_wire_member(position, key);
    return cJSON_IsNumber(number) && number->valueint > 0 ? (uint32_t)number->valueint : 0;
}

uint32_t fx_position_offset(const FxSource *source, const cJSON *position) {
    const char *text = source->text;
    uint32_t at = 0;
    for (uint32_t lines = count_at(position, "line"); lines && at < source->size; at++)
        lines -= text[at] == '\n';
    const uint32_t wanted = count_at(position, "character");
    for (uint32_t units = 0;
         at < source->size && text[at] != '\n' && (units < wanted || !utf16_units(text[at])); at++)
        units += utf16_units(text[at]);
    return at;
}

static void write_position(FxRangeWriter *writer, FxJson *json, const char *key, uint32_t offset) {
    if (offset < writer->offset)
        *writer = (FxRangeWriter){.source = writer->source};
    for (; writer->offset < offset; writer->offset++) {
        const char byte = writer->source->text[writer->offset];
        writer->line += byte == '\n';
        writer->character = byte == '\n' ? 0 : writer->character + utf16_units(byte);
    }
    fx_json_open(json, key, '{');
    fx_json_number(json, "line", writer->line);
    fx_json_number(json, "character", writer->character);
    fx_json_close(json, '}');
}

void fx_range_write(FxRangeWriter *writer, FxJson *json, const char *key, uint32_t start,
                    uint32_t end) {
    fx_json_open(json, key, '{');
    write_position(writer, json, "start", start);
    FxRangeWriter onward = *writer;
    write_position(&onward, json, "end", end);
    fx_json_close(json, '}');
}

void fx_span_write(FxJson *json, const char *key, FxSpan span) {
    fx_range_write(&(FxRangeWriter){.source = span.source}, json, key, span.start, span.end);
}
