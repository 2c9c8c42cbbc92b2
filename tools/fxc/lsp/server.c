/* fxc --lsp: the Language Server Protocol's life cycle, and which code answers which message.
 *
 * It has one thread. Diagnostics are made only while no message waits, so that a burst of typing
 * costs one compile and a request waits for one at most. */
#include "compiler/frontend/print/formatter.h"
#include "tools/fxc/jobs.h"
#include "tools/fxc/lsp/answers.h"

#include <string.h>

enum {
    NOT_JSON = -32700,
    BAD_REQUEST = -32600,
    UNKNOWN_METHOD = -32601,
    NOT_INITIALISED = -32002,
    SYNC_WHOLE_TEXT = 1
};

typedef struct {
    FxWire wire;
    FxWorkspace workspace;
    uint32_t latest; /* the document that was edited last */
    bool is_initialised, is_shut_down, has_exited;
} Server;

/* The one edit leaves out the lines that are right at both ends, so the cursor and marks stay. */
static void answer_formatting(const FxQuestion *question, FxJson *json) {
    const FxLoader *loader = question->loader;
    const FxSource *old = loader->root;
    FxText text;
    fx_json_open(json, "result", '[');
    if (fx_format_scene(loader->arena, old->path, loader->options->source, &text) == FX_OK &&
        strcmp(text.data, old->text) != 0) {
        uint32_t start = 0;
        for (uint32_t at = 0; old->text[at] == text.data[at]; at++)
            start = text.data[at] == '\n' ? at + 1 : start;
        uint32_t kept = 0;
        for (uint32_t back = 1; start + back <= old->size && start + back <= text.size &&
                                old->text[old->size - back] == text.data[text.size - back];
             back++)
            kept = text.data[text.size - back] == '\n' ? back - 1 : kept;
        fx_json_open(json, NULL, '{');
        fx_span_write(json, "range", (FxSpan){old, start, old->size - kept});
        fx_json_string(json, "newText",
                       fx_arena_string(loader->arena, text.data + start, text.size - kept - start));
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
}

static const struct {
    const char *method, *capability;
    const char *triggers; /* the characters after which an editor should ask unbidden, or null */
    FxAnswer *answer;
} features[] = {
    {"textDocument/completion", "completionProvider", ".(", fx_answer_completion},
    {"textDocument/signatureHelp", "signatureHelpProvider", "(,:", fx_answer_signature},
    {"textDocument/hover", "hoverProvider", NULL, fx_answer_hover},
    {"textDocument/definition", "definitionProvider", NULL, fx_answer_definition},
    {"textDocument/documentSymbol", "documentSymbolProvider", NULL, fx_answer_symbols},
    {"textDocument/formatting", "documentFormattingProvider", NULL, answer_formatting},
};

static void introduce(FxJson *json) {
    fx_json_open(json, "result", '{');
    fx_json_open(json, "serverInfo", '{');
    fx_json_string(json, "name", "fxc");
    fx_json_string(json, "version", PACKAGE_VERSION);
    fx_json_close(json, '}');
    fx_json_open(json, "capabilities", '{');
    fx_json_open(json, "textDocumentSync", '{');
    fx_json_bool(json, "openClose", true);
    fx_json_number(json, "change", SYNC_WHOLE_TEXT);
    fx_json_bool(json, "save", true);
    fx_json_close(json, '}');
    for (size_t i = 0; i < FX_COUNT_OF(features); i++) {
        if (!features[i].triggers) {
            fx_json_bool(json, features[i].capability, true);
            continue;
        }
        fx_json_open(json, features[i].capability, '{');
        fx_json_open(json, "triggerCharacters", '[');
        for (const char *trigger = features[i].triggers; *trigger; trigger++)
            fx_json_string(json, NULL, (char[]){*trigger, '\0'});
        fx_json_close(json, ']');
        fx_json_close(json, '}');
    }
    fx_json_close(json, '}');
    fx_json_close(json, '}');
}

static void refuse(FxJson *json, int code, const char *message) {
    fx_json_open(json, "error", '{');
    fx_json_number(json, "code", code);
    fx_json_string(json, "message", message);
    fx_json_close(json, '}');
}

static const char *uri_in(const cJSON *message) {
    return cJSON_GetStringValue(fx_wire_member(message, "params.textDocument.uri"));
}

static void ask(Server *server, FxAnswer *answer, const cJSON *message, FxJson *json) {
    const FxDocument *document = fx_workspace_find(&server->workspace, uri_in(message));
    if (!document) {
        fx_json_string(json, "result", NULL);
        return;
    }
    FxLoader *loader = fx_workspace_load(&server->workspace, json->text.arena, document, false);
    loader->diagnostics.overflowed = true; /* nobody reads them, so none need be worded */
    fx_resolve(loader);
    const uint32_t offset =
        fx_position_offset(loader->root, fx_wire_member(message, "params.position"));
    answer(&(FxQuestion){&server->workspace, loader, offset}, json);
}

static void answer_request(Server *server, const char *method, const cJSON *message, FxJson *json) {
    size_t feature = 0;
    while (feature < FX_COUNT_OF(features) && strcmp(features[feature].method, method) != 0)
        feature++;
    if (server->is_shut_down) {
        refuse(json, BAD_REQUEST, "the server has been shut down");
    } else if (strcmp(method, "initialize") == 0) {
        server->is_initialised = true;
        introduce(json);
    } else if (!server->is_initialised) {
        refuse(json, NOT_INITIALISED, "the first request must be initialize");
    } else if (strcmp(method, "shutdown") == 0) {
        server->is_shut_down = true;
        fx_json_string(json, "result", NULL);
    } else if (feature < FX_COUNT_OF(features)) {
        ask(server, features[feature].answer, message, json);
    } else {
        refuse(json, UNKNOWN_METHOD, fx_format(json->text.arena, "fxc does not answer %s", method));
    }
}

static const char *text_in(const cJSON *message) {
    const cJSON *changes = fx_wire_member(message, "params.contentChanges");
    const cJSON *holder = changes ? cJSON_GetArrayItem(changes, cJSON_GetArraySize(changes) - 1)
                                  : fx_wire_member(message, "params.textDocument");
    return cJSON_GetStringValue(fx_wire_member(holder, "text"));
}

/* Any document may import the one that has changed. */
static FxStatus take_notice(Server *server, FxArena *arena, const char *method,
                            const cJSON *message, FxError *error) {
    FxWorkspace *workspace = &server->workspace;
    const char *uri = uri_in(message);
    server->has_exited = strcmp(method, "exit") == 0;
    if (!server->is_initialised || !strstr(method, "/did"))
        return FX_OK;
    for (uint32_t i = 0; i < workspace->documents.count; i++)
        workspace->documents.items[i].is_stale = true;
    FxDocument *document = fx_workspace_find(workspace, uri);
    if (document && strcmp(method, "textDocument/didClose") == 0) {
        document->text.size = 0;
        FxJson cleared = fx_diagnose(workspace, arena, document);
        fx_workspace_close(workspace, document);
        return fx_wire_send(&server->wire, &cleared, error);
    }
    if (uri && text_in(message)) {
        document = fx_workspace_set(workspace, uri, text_in(message));
        document->version =
            cJSON_GetNumberValue(fx_wire_member(message, "params.textDocument.version"));
        document->is_stale = true;
        server->latest = (uint32_t)(document - workspace->documents.items);
    }
    return FX_OK;
}

static FxDocument *next_stale(const Server *server) {
    const uint32_t count = server->workspace.documents.count;
    for (uint32_t i = 0; i < count; i++) {
        FxDocument *document = &server->workspace.documents.items[(server->latest + i) % count];
        if (document->is_stale)
            return document;
    }
    return NULL;
}

static FxStatus publish(Server *server, FxArena *arena, FxDocument *document, FxError *error) {
    document->is_stale = false;
    FxJson json = fx_diagnose(&server->workspace, arena, document);
    return fx_wire_send(&server->wire, &json, error);
}

static FxStatus handle(Server *server, FxArena *arena, const cJSON *message, FxError *error) {
    const char *method = cJSON_GetStringValue(fx_wire_member(message, "method"));
    const cJSON *id = fx_wire_member(message, "id");
    if (method && !id)
        return take_notice(server, arena, method, message, error);
    /* A client that sends all its messages at once still gets its diagnostics. */
    for (FxDocument *stale;
         method && strcmp(method, "shutdown") == 0 && (stale = next_stale(server));)
        FX_TRY(publish(server, arena, stale, error));
    FxJson json = fx_wire_response(arena, id);
    if (method)
        answer_request(server, method, message, &json);
    else
        refuse(&json, message ? BAD_REQUEST : NOT_JSON,
               message ? "the message has no method" : "the message is not JSON");
    return fx_wire_send(&server->wire, &json, error);
}

static FxStatus serve_once(Server *server, FxArena *arena, FxError *error) {
    FxDocument *stale = next_stale(server);
    if (stale && !server->is_shut_down && !fx_wire_has_input(&server->wire))
        return publish(server, arena, stale, error);
    FxBytes text;
    FX_TRY(fx_wire_read(&server->wire, arena, &text, error));
    if (!text.data) {
        server->has_exited = true;
        return FX_OK;
    }
    cJSON *message = cJSON_ParseWithLength(text.data, text.size);
    const FxStatus status = handle(server, arena, message, error);
    cJSON_Delete(message);
    return status;
}

FxStatus fx_serve(FxArena *arena, const FxCompileOptions *options, FxError *error) {
    Server server = {.workspace = {.arena = arena, .options = options->scene}};
    FxStatus status = fx_wire_open(&server.wire, error);
    while (status == FX_OK && !server.has_exited) {
        FxArena scratch = {.exhausted = arena->exhausted};
        status = serve_once(&server, &scratch, error);
        fx_arena_free(&scratch);
    }
    while (server.workspace.documents.count)
        fx_workspace_close(&server.workspace, server.workspace.documents.items);
    if (status == FX_OK && !server.is_shut_down)
        return FX_FAIL(error, FX_BAD_INPUT, "the editor left without a shutdown request");
    return status;
}
