#include "tools/fxc/lsp/wire.h"

#include "compiler/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Room for the largest scene with every character escaped. */
static const size_t largest_message = (size_t)FX_MAX_SOURCE_MIB << 23;

FxStatus fx_wire_open(FxWire *wire, FxError *error) {
    *wire = (FxWire){.output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
    if (wire->output < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return FX_FAIL(error, FX_MACHINE, "cannot take standard output: %s", strerror(errno));
    return FX_OK;
}

bool fx_wire_has_input(const FxWire *wire) {
    return wire->next < wire->end || poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0;
}

/* An editor may hand over a pipe that does not block. */
static int next_byte(FxWire *wire) {
    while (wire->next == wire->end) {
        poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
        const ssize_t got = read(STDIN_FILENO, wire->buffer, sizeof wire->buffer);
        if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN))
            return EOF;
        wire->next = 0;
        wire->end = got < 0 ? 0 : (size_t)got;
    }
    return (unsigned char)wire->buffer[wire->next++];
}

/* Keeps as much as fits. False at the end of the input. */
static bool read_line(FxWire *wire, char *line, size_t capacity) {
    size_t size = 0;
    int byte;
    while ((byte = next_byte(wire)) != EOF && byte != '\n')
        if (byte != '\r' && size + 1 < capacity)
            line[size++] = (char)byte;
    line[size] = '\0';
    return byte != EOF;
}

FxStatus fx_wire_read(FxWire *wire, FxArena *arena, FxBytes *message, FxError *error) {
    static const char header[] = "Content-Length:";
    *message = (FxBytes){0};
    size_t size = SIZE_MAX;
    char line[64];
    do {
        if (!read_line(wire, line, sizeof line))
            return FX_OK;
        if (strncasecmp(line, header, strlen(header)) == 0)
            size = strtoull(line + strlen(header), NULL, 10);
    } while (line[0]);
    if (size > largest_message)
        return FX_FAIL(error, FX_BAD_INPUT, "a message needs a Content-Length of at most %zu MiB",
                       largest_message >> 20);
    char *data = FX_NEW(arena, char, size + 1);
    for (size_t i = 0; i < size; i++) {
        const int byte = next_byte(wire);
        if (byte == EOF)
            return FX_FAIL(error, FX_BAD_INPUT, "the input ended inside a message");
        data[i] = (char)byte;
    }
    *message = (FxBytes){data, size};
    return FX_OK;
}

static FxJson begin_message(FxArena *arena) {
    FxJson json = fx_json_begin(arena);
    fx_json_string(&json, "jsonrpc", "2.0");
    return json;
}

FxJson fx_wire_notification(FxArena *arena, const char *method) {
    FxJson json = begin_message(arena);
    fx_json_string(&json, "method", method);
    return json;
}

FxJson fx_wire_response(FxArena *arena, const cJSON *id) {
    FxJson json = begin_message(arena);
    if (cJSON_IsNumber(id))
        fx_json_number(&json, "id", id->valuedouble);
    else
        fx_json_string(&json, "id", cJSON_GetStringValue(id));
    return json;
}

FxStatus fx_wire_send(const FxWire *wire, FxJson *message, FxError *error) {
    const FxBytes body = fx_json_end(message);
    FxText text = fx_text(message->text.arena);
    fx_text_print(&text, "Content-Length: %zu\r\n\r\n", body.size);
    fx_text_append(&text, body.data, body.size);
    for (size_t done = 0; done < text.size;) {
        poll(&(struct pollfd){wire->output, POLLOUT, 0}, 1, -1);
        const ssize_t wrote = write(wire->output, text.data + done, text.size - done);
        if (wrote < 0 && errno != EINTR && errno != EAGAIN)
            return FX_FAIL(error, FX_MACHINE, "cannot write standard output: %s", strerror(errno));
        done += wrote < 0 ? 0 : (size_t)wrote;
    }
    return FX_OK;
}

const cJSON *fx_wire_member(const cJSON *object, const char *path) {
    while (object && *path) {
        char key[32];
        const size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        object = cJSON_GetObjectItemCaseSensitive(object, key);
        path += length + (path[length] == '.');
    }
    return object;
}
