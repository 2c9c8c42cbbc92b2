/* The names of types, and how types read in messages. A record's name is a type too. */
#ifndef FX_COMPILER_FRONTEND_EXPAND_TYPES_H
#define FX_COMPILER_FRONTEND_EXPAND_TYPES_H

#include "compiler/frontend/expand/value.h"

typedef enum {
    FX_TYPE_NUMBER, /* of the type in `number` */
    FX_TYPE_KIND,   /* any value of the kind in `kind` */
    FX_TYPE_ANY,
    /* A parameter of one of these collects the arguments that no other takes. */
    FX_TYPE_REST,   /* the positional ones, as a list */
    FX_TYPE_FIELDS, /* the named ones, as a record */
    FX_TYPE_KEYED,  /* those written `time ease: value`, as a list of records */
} FxTypeClass;

struct FxTypeName {
    const char *name;
    const char *doc;
    FxTypeClass class;
    FxNumberType number;
    FxValueKind kind;
};

/* Ends with a null name. */
extern const FxTypeName fx_type_names[];

const FxTypeName *fx_type_named(const char *name);
const char *fx_number_type_name(FxNumberType type);
/* The name that a written type is, if it is one name and nothing else; or null. */
const FxTypeName *fx_sole_type(const FxSyntax *type);

/* Whether one choice of a written type is the record of a declaration, which may be null. */
bool fx_type_is_record(const FxSyntax *choice, const FxSyntax *record);

/* The choice that a written type starts with, which is a parameter's default; or null. */
const FxSyntax *fx_first_choice(const FxSyntax *type);

const char *fx_with_article(FxArena *arena, const char *noun);
/* "a float or none", ".box, .line or .grid" */
const char *fx_type_describe(FxArena *arena, const FxSyntax *type);

#endif
