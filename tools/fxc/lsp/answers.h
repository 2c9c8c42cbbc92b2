/* The language server's answers about one document. Each adds the `result` of its response. */
#ifndef FX_TOOLS_FXC_LSP_ANSWERS_H
#define FX_TOOLS_FXC_LSP_ANSWERS_H

#include "tools/fxc/lsp/cursor.h"
#include "tools/fxc/lsp/workspace.h"

typedef struct {
    FxWorkspace *workspace;
    FxLoader *loader; /* with the document as its root, resolved as far as it can be */
    uint32_t offset;  /* of the position that was asked about */
} FxQuestion;

typedef void FxAnswer(const FxQuestion *question, FxJson *json);

/* complete.c */
FxAnswer fx_answer_completion;

/* describe.c */
FxAnswer fx_answer_hover, fx_answer_definition, fx_answer_signature, fx_answer_symbols;

/* A declaration or a parameter without its body, and its comment or null. */
typedef struct {
    const char *code, *doc;
} FxDescription;

FxDescription fx_describe(FxArena *arena, const FxSyntax *syntax);
void fx_markdown_write(FxJson *json, const char *key, FxDescription description);

/* diagnose.c: the whole notification. */
FxJson fx_diagnose(FxWorkspace *workspace, FxArena *arena, const FxDocument *document);

#endif
