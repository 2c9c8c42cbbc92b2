/* What an expression is while a scene is expanded. Numbers are nodes of the signal graph; all else
 * exists only at compile time. Values never change once made. */
#ifndef FX_COMPILER_FRONTEND_EXPAND_VALUE_H
#define FX_COMPILER_FRONTEND_EXPAND_VALUE_H

#include "compiler/frontend/syntax/syntax.h"
#include "compiler/ir/graph/graph.h"

typedef enum {
    FX_VALUE_POISON, /* stands for an error that has been reported, and causes no other */
    FX_VALUE_NONE,
    FX_VALUE_NUMBER, /* a scalar or vector, of bools too */
    FX_VALUE_ENUM,
    FX_VALUE_STRING,
    FX_VALUE_LIST,
    FX_VALUE_RECORD,
    FX_VALUE_FUNCTION,
    FX_VALUE_GENERATOR, /* a call of a function that yields, still to be run by a `for` */
    FX_VALUE_RANGE,
    FX_VALUE_ARRAY,
    FX_VALUE_STATE,
} FxValueKind;

typedef struct {
    FxNotation notation;
    uint8_t width;
    bool is_color; /* a vec4 to which a shorter value converts as an opaque one */
} FxNumberType;

typedef FX_LIST(const FxValue *) FxValueList;

struct FxValue {
    FxValueKind kind;
    FxVariable signal; /* if the value is just as `signal` made it */
    union {
        struct {
            FxNumberType type;
            FxRef parts[4];
        } number;
        struct {
            const FxName *name;
            FxSpan origin; /* where a string was written: files are found from there */
        } text;
        /* A list or a record. */
        struct {
            const FxValue *const *items;
            uint32_t count;
            uint32_t size; /* all the values in it, at any depth, up to UINT32_MAX */
            FxName *const *names;
            const FxSyntax *declaration; /* of a record that has one */
        } group;
        /* A function or a generator. */
        struct {
            const FxSyntax *syntax;
            const FxValue *const *captured; /* by slot, or null */
            FxSpan site;                    /* of a generator's call */
        } function;
        struct {
            FxRef from, to, step;
            uint32_t most_iterations; /* of a user's loop whose bound varies; else 0 */
            bool may_unroll, is_shared;
        } range;
        /* `element` is shaped like each element, with a column in place of each scalar. A bool's
         * column holds words. */
        struct {
            const FxValue *element;
            uint32_t dimensions;
            FxRef extent[3];
        } array;
        struct {
            const FxValue *shape; /* its arrays at step 0 */
            FxRef node;
        } state;
    };
};

extern const FxValue fx_poison, fx_none;

static inline bool fx_is_poison(const FxValue *value) {
    return value->kind == FX_VALUE_POISON;
}

static inline bool fx_is_scalar(const FxValue *value, FxNotation notation) {
    return value->kind == FX_VALUE_NUMBER && value->number.type.width == 1 &&
           value->number.type.notation == notation;
}

FxType fx_notation_type(FxNotation notation);
double fx_scalar_number(FxScalar scalar, FxNotation notation);

FxValue *fx_value_copy(FxArena *arena, const FxValue *value);
const FxValue *fx_value_number(FxArena *arena, FxNumberType type, const FxRef *parts);
const FxValue *fx_value_scalar(FxArena *arena, FxNotation notation, FxRef ref);
const FxValue *fx_value_part(FxArena *arena, const FxValue *number, uint32_t part);
const FxValue *fx_value_text(FxArena *arena, FxValueKind kind, const FxName *name, FxSpan origin);
/* These keep the arrays that they are given. A group with poison in it is poison. */
const FxValue *fx_value_list(FxArena *arena, const FxValue *const *items, uint32_t count);
const FxValue *fx_value_record(FxArena *arena, const FxSyntax *declaration, FxName *const *names,
                               const FxValue *const *items, uint32_t count);
const FxValue *fx_value_regroup(FxArena *arena, const FxValue *group, const FxValue *const *items);
const FxValue *fx_value_replace(FxArena *arena, const FxValue *group, uint32_t at,
                                const FxValue *item);
/* FX_NONE if the record has no such field. */
uint32_t fx_value_field(const FxValue *record, const char *name);
bool fx_is_library_record(const FxValue *value, const char *name);

/* As the language spells it: "vec3", "Force", "list". */
const char *fx_value_type_name(const FxValue *value);
/* For a sentence: "a vec3", "the choice .box". */
const char *fx_value_describe(FxArena *arena, const FxValue *value);

/* The graph nodes in a value, in a fixed order. */
typedef enum {
    FX_SCALARS = 1, /* those outside arrays */
    FX_COLUMNS = 2,
    FX_EXTENTS = 4,
    FX_ALL_LEAVES = FX_SCALARS | FX_COLUMNS | FX_EXTENTS,
} FxLeafKinds;

void fx_value_leaves(FxArena *arena, const FxValue *value, FxLeafKinds kinds, FxWords *leaves);
/* The same value with other leaves, taken from `*leaves`, which moves past them. */
const FxValue *fx_value_with_leaves(FxArena *arena, const FxValue *value, FxLeafKinds kinds,
                                    const FxRef **leaves);

/* Whether two values differ in nothing but their leaves. */
bool fx_values_have_one_shape(const FxValue *a, const FxValue *b);

/* The path and notation of each scalar and column, such as "position.x". */
typedef FX_LIST(FxColumnInfo) FxColumnInfos;
void fx_value_name_leaves(FxArena *arena, const FxValue *value, const char *path,
                          FxColumnInfos *infos);

#endif
