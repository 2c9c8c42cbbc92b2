/* What surrounds the word at a place in a file. It is read from the tokens before that place alone,
 * so it is the same whether or not the file parses, and a file that is being typed seldom does. */
#ifndef FX_TOOLS_FXC_LSP_CURSOR_H
#define FX_TOOLS_FXC_LSP_CURSOR_H

#include "compiler/frontend/names/load.h"
#include "compiler/frontend/syntax/tokens.h"

typedef enum {
    FX_WORD_NOWHERE,     /* in a comment, a string or a number */
    FX_WORD_DECLARATION, /* first in one */
    FX_WORD_NEW_NAME,    /* after `let` and the like, or a parameter being declared */
    FX_WORD_TYPE,
    FX_WORD_STATEMENT, /* first in one */
    FX_WORD_ARGUMENT,  /* first in one: a parameter's name, or a value */
    FX_WORD_EASE,
    FX_WORD_CHOICE, /* after its dot */
    FX_WORD_MEMBER,
    FX_WORD_VALUE,
    FX_WORD_PATH,     /* in that of an import, or the name that it gives to its module */
    FX_WORD_EXPORTED, /* after a module's dot, or in a list of chosen names */
} FxWordRole;

typedef struct {
    const FxToken *token; /* its name, where it is declared; the rest of its declaration follows */
    uint32_t depth;       /* of the brackets that hold it */
    bool is_variable;     /* it lasts to the end of its block, not just of its statement or item */
} FxLocal;

typedef struct {
    FxLoader *loader;
    FxWordRole role;
    const FxToken *word; /* the last token; an empty word is spelt `x` */
    FxSpan span;         /* of the word, in the file */
    char following;      /* the next character that is not a blank */
    bool is_in_type;
    FxModule *module;   /* of an exported word, or null if that cannot be read */
    const char *folder; /* the words of a path before this one, or null after `as` */
    FX_LIST(FxLocal) locals;
    /* The innermost call, if there is one that is known. */
    FxSyntax *callee;
    FxSyntax *parameter; /* that the word is in the argument for, or null; a modifier's too */
    uint32_t position;   /* of that argument */
    FX_LIST(const FxName *) labels; /* of the arguments before it */
} FxCursor;

/* For the root of a loader that has been resolved. */
FxCursor fx_cursor_at(FxLoader *loader, uint32_t offset);

/* Each of these gives null where there is none. */
const FxLocal *fx_cursor_local(const FxCursor *cursor, const FxName *name);
FxSyntax *fx_cursor_parameter(const FxCursor *cursor, const FxName *name);
FxSyntax *fx_parameter_named(const FxSyntax *function, const FxName *name);

/* The module that a word is the name of. */
FxModule *fx_cursor_module(const FxCursor *cursor, const FxToken *word);

/* What is before a member's dot: a record, or a vector of some width, or neither. */
typedef struct {
    const FxSyntax *record;
    uint32_t width;
    bool is_color;
} FxSubject;

FxSubject fx_cursor_subject(const FxCursor *cursor);

#endif
