/* The files that the editor has open, and how its names for files and places map to ours. */
#ifndef FX_TOOLS_FXC_LSP_WORKSPACE_H
#define FX_TOOLS_FXC_LSP_WORKSPACE_H

#include "compiler/frontend/names/load.h"
#include "tools/fxc/lsp/wire.h"

typedef struct {
    FxArena arena; /* of this version */
    const char *uri, *path;
    FxBytes text;
    double version;
    bool is_stale; /* its diagnostics are */
} FxDocument;

typedef struct {
    FxArena *arena;
    FxFrontendOptions options; /* those of the command line */
    FX_LIST(FxDocument) documents;
} FxWorkspace;

/* Null if it is not open. The pointer lasts until a document is opened or closed. */
FxDocument *fx_workspace_find(FxWorkspace *workspace, const char *uri);
/* Opens or replaces a document. */
FxDocument *fx_workspace_set(FxWorkspace *workspace, const char *uri, const char *text);
void fx_workspace_close(FxWorkspace *workspace, FxDocument *document);

/* Parses a document as the root, taking its imports from the editor where they are open. A file of
 * the library takes the place of the built-in one. */
FxLoader *fx_workspace_load(FxWorkspace *workspace, FxArena *arena, const FxDocument *document,
                            bool reads_on_demand);
/* The URI of a file. The library's are built in, so a copy is put in the cache; null if that fails.
 */
const char *fx_workspace_uri(FxWorkspace *workspace, FxArena *arena, const FxSource *source);

/* Positions count lines from 0, and characters in UTF-16 units. One past its line's end is at it.
 */
uint32_t fx_position_offset(const FxSource *source, const cJSON *position);

/* Writes ranges in time that is linear while they come in order. Start with `source` alone. */
typedef struct {
    const FxSource *source;
    uint32_t offset, line, character;
} FxRangeWriter;

void fx_range_write(FxRangeWriter *writer, FxJson *json, const char *key, uint32_t start,
                    uint32_t end);
void fx_span_write(FxJson *json, const char *key, FxSpan span);

#endif
