/* The language server's messages on standard input and output: JSON, each after its length. */
#ifndef FX_TOOLS_FXC_LSP_WIRE_H
#define FX_TOOLS_FXC_LSP_WIRE_H

#include "tools/common/print.h"

#include <cJSON.h>

typedef struct {
    int output;
    char buffer[4096];
    size_t next, end;
} FxWire;

/* From now on what is printed goes to standard error, where no decoder's chatter can do harm. */
FxStatus fx_wire_open(FxWire *wire, FxError *error);
/* Whether a message has begun to arrive, or the input has ended. */
bool fx_wire_has_input(const FxWire *wire);
/* At the end of the input, `message` has no data. */
FxStatus fx_wire_read(FxWire *wire, FxArena *arena, FxBytes *message, FxError *error);

FxJson fx_wire_notification(FxArena *arena, const char *method);
/* The caller adds `result` or `error`. */
FxJson fx_wire_response(FxArena *arena, const cJSON *id);
FxStatus fx_wire_send(const FxWire *wire, FxJson *message, FxError *error);

/* The member at a path such as "textDocument.uri", or null. */
const cJSON *fx_wire_member(const cJSON *object, const char *path);

#endif
