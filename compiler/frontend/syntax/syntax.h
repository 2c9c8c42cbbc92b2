/* The syntax tree. The parser builds it, and the resolver fills in what its names mean. */
#ifndef FX_COMPILER_FRONTEND_SYNTAX_SYNTAX_H
#define FX_COMPILER_FRONTEND_SYNTAX_SYNTAX_H

#include "compiler/frontend/diagnostics.h"
#include "format/plan.h"

/* Each comment lists the fields that the kind uses; those in brackets may be null. */
typedef enum {
    /* Expressions */
    FX_SYNTAX_NUMBER, /* number, notation; a bool too */
    FX_SYNTAX_COLOR,  /* number, as 0xrrggbbaa */
    FX_SYNTAX_STRING, /* name */
    FX_SYNTAX_NONE,   /* */
    FX_SYNTAX_ENUM,   /* name */
    FX_SYNTAX_NAME,   /* name, [value] (its module's name); it means a slot or a declaration */
    FX_SYNTAX_VECTOR, /* items */
    FX_SYNTAX_LIST,   /* items */
    FX_SYNTAX_COMPREHENSION, /* name, slot, value (what it runs over), [condition], body */
    FX_SYNTAX_RANGE,         /* value, other */
    FX_SYNTAX_UNARY,         /* symbol, value */
    FX_SYNTAX_BINARY,        /* symbol, value, other */
    FX_SYNTAX_CHOICE,        /* condition, body, other */
    FX_SYNTAX_MEMBER,        /* value, name */
    FX_SYNTAX_INDEX,         /* value, items */
    FX_SYNTAX_CALL,          /* value, items (arguments) */
    FX_SYNTAX_ARGUMENT, /* value, and [name], or [other] (a key) with an ease: [name], or [body] */
    /* Statements */
    FX_SYNTAX_BLOCK,    /* items */
    FX_SYNTAX_LET,      /* name, slot, [type], value */
    FX_SYNTAX_ASSIGN,   /* other (the target), [symbol], value */
    FX_SYNTAX_IF,       /* condition, body, [other] */
    FX_SYNTAX_FOR,      /* name, slot, value, body, assigned */
    FX_SYNTAX_BREAK,    /* */
    FX_SYNTAX_CONTINUE, /* */
    FX_SYNTAX_RETURN,   /* [value] */
    FX_SYNTAX_YIELD,    /* value */
    /* Declarations, each with a name, a [doc] and a count of slots */
    FX_SYNTAX_VERSION,  /* number */
    FX_SYNTAX_IMPORT,   /* name (the path); other (the module's name), items (chosen) or neither */
    FX_SYNTAX_NODE,     /* value */
    FX_SYNTAX_PARAM,    /* [type], value, [other] (a range) */
    FX_SYNTAX_FUNCTION, /* items (parameters), [type], [body]; also an expression, with no name */
    FX_SYNTAX_RECORD,   /* items (parameters) */
    FX_SYNTAX_BROKEN,   /* a declaration that did not parse */
    /* Their parts */
    FX_SYNTAX_PARAMETER, /* name, slot, [type], [value] (the default), [other] (a range) */
    FX_SYNTAX_TYPE,      /* items, each an enum, none, a name or a list of one type */
} FxSyntaxKind;

enum {
    FX_IS_MUTABLE = 1 << 0,
    FX_IS_BRACKETED = 1 << 1,
    FX_IS_PRIVATE = 1 << 2,
    FX_IS_COMPONENTWISE = 1 << 3,
    FX_IS_MODIFIER = 1 << 4,
    FX_IS_CONST = 1 << 5,
    FX_IS_FIXED = 1 << 6,
    FX_IS_UNIFORM = 1 << 7,
    FX_IS_UNREAD = 1 << 8,   /* only an outline, until fx_library_read */
    FX_IS_STANDARD = 1 << 9, /* an import of a module of the library */
    FX_IS_BROKEN_IMPORT = 1 << 10,
    /* From the resolver */
    FX_IS_FAULTY = 1 << 11, /* an error in it has been reported */
    FX_HAS_YIELD = 1 << 12,
    FX_HAS_EXIT = 1 << 13, /* a loop that holds a break or a return */
    FX_IS_VISITING = 1 << 14,
    FX_IS_VISITED = 1 << 15,
    FX_IS_NEEDED = 1 << 16, /* by `main`; from warnings.c */
    FX_IS_CALLED = 1 << 17, /* a name whose lookup is deferred, if a function is wanted */
};

/* X(NAME, spelling) */
/* clang-format off */
#define FX_SYMBOLS(X)                                                                           \
    X(ADD, "+") X(SUBTRACT, "-") X(MULTIPLY, "*") X(DIVIDE, "/") X(REMAINDER, "%")              \
    X(BIT_AND, "&") X(BIT_OR, "|") X(BIT_XOR, "^") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>")     \
    X(EQUAL, "==") X(UNEQUAL, "!=") X(LESS, "<") X(AT_MOST, "<=") X(GREATER, ">")               \
    X(AT_LEAST, ">=") X(AND, "&&") X(OR, "||") X(NOT, "!") X(INVERT, "~")
/* clang-format on */

typedef enum {
    FX_SYMBOL_NONE,
#define X(NAME, spelling) FX_SYMBOL_##NAME,
    FX_SYMBOLS(X)
#undef X
    FX_SYMBOL_COUNT
} FxSymbol;

typedef struct FxNameBinding FxNameBinding;
typedef struct FxValue FxValue;
typedef struct FxTypeName FxTypeName;
typedef struct FxBuiltin FxBuiltin;

struct FxSyntax {
    FxSyntaxKind kind;
    uint32_t flags;
    FxSpan span;
    FxName *name;
    FxSpan name_span;
    FxSyntax *value, *other, *condition, *body, *type;
    FxSyntaxList items;
    FxSymbol symbol;
    FxNotation notation;
    double number;
    const char *doc;

    /* From the resolver */
    uint32_t slot; /* of a local, or FX_NONE; for a declaration, how many slots its frame has */
    FxSyntax *declaration; /* in the library, read it through fx_meaning */
    union {
        FxNameBinding *binding; /* of a name whose lookup is deferred */
        FxModule *module;       /* of an import; null if it was not found */
        FxName *outer_name;     /* of a declaration that is in use: see outer_names.c */
    };
    const FxTypeName *type_name;
    const FxBuiltin *builtin; /* of a library function with no body */
    FxWords assigned;         /* the slots of outer variables that a loop changes */
    FxSyntaxList uses;        /* the names in a declaration that mean other declarations */

    const FxValue *expansion; /* of a node or param, once made */
};

static inline bool fx_declares_value(const FxSyntax *syntax) {
    return syntax->kind == FX_SYNTAX_NODE || syntax->kind == FX_SYNTAX_PARAM;
}

/* A record declares the function that makes one. */
static inline bool fx_declares_function(const FxSyntax *syntax) {
    return syntax->kind == FX_SYNTAX_FUNCTION || syntax->kind == FX_SYNTAX_RECORD;
}

static inline FxNameKind fx_name_kind(const FxSyntax *declaration) {
    return fx_declares_function(declaration) ? FX_FUNCTION_NAME : FX_VALUE_NAME;
}

/* Whether it is the user's, and part of the scene: not a duplicate, nor an imported `main`. */
static inline bool fx_is_exposed(const FxSyntax *declaration) {
    return declaration->outer_name &&
           declaration->outer_name->outer[fx_name_kind(declaration)] == declaration;
}

/* Its name for messages and tools. */
static inline const FxName *fx_outer_name(const FxSyntax *declaration) {
    return declaration->outer_name ? declaration->outer_name : declaration->name;
}

/* Appends the declarations in some text. One with an error is reported, and becomes
 * FX_SYNTAX_BROKEN. */
void fx_parse(FxNames *names, FxDiagnostics *diagnostics, FxSpan text, FxSyntaxList *declarations);
/* A source that is one expression. Null after an error. */
FxSyntax *fx_parse_expression(FxNames *names, FxDiagnostics *diagnostics, const FxSource *source);

/* GLSL's `fragCoord` in this language, for messages. */
#define FX_FRAG_COORD "(pixel.position.x, frame_size.y - pixel.position.y)"

/* `unit` says what there are at most `most` of. */
void fx_report_nesting(FxDiagnostics *diagnostics, FxSpan span, int most, const char *unit);

#endif
