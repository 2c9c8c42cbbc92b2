#include "compiler/frontend/expand/types.h"

#include "compiler/frontend/names/modules.h"

#include <string.h>

#define NUMBER(NOTATION, name, width, doc)                                      \
    {                                                                           \
        name, doc, FX_TYPE_NUMBER, .number = { FX_AS_##NOTATION, width, false } \
    }
#define NUMBERS(NOTATION, scalar, vector, doc)                                             \
    NUMBER(NOTATION, scalar, 1, doc), NUMBER(NOTATION, vector "2", 2, "Two " scalar "s."), \
        NUMBER(NOTATION, vector "3", 3, "Three " scalar "s."),                             \
        NUMBER(NOTATION, vector "4", 4, "Four " scalar "s.")

/* The numbers come first, in FxNotation's order. */
const FxTypeName fx_type_names[] = {
    NUMBERS(BOOL, "bool", "bvec", "`true` or `false`."),
    NUMBERS(INT, "int", "ivec", "A whole number of 32 bits, which wraps."),
    NUMBERS(UINT, "uint", "uvec", "A whole number of 32 bits with no sign, such as `0xff`."),
    NUMBERS(FLOAT, "float", "vec", "A number of 32 bits in a kernel, and of 64 on the host."),
    {"color", "Linear red, green and blue, and an opacity, such as `#b4e2ff`.", FX_TYPE_NUMBER,
     .number = {FX_AS_FLOAT, 4, true}},
    {"number", "Any bool, int, uint or float, a vector of them, or a colour.", FX_TYPE_KIND,
     .kind = FX_VALUE_NUMBER},
    {"enum", "Any choice, such as `.sphere`.", FX_TYPE_KIND, .kind = FX_VALUE_ENUM},
    {"string", "Text in double quotes.", FX_TYPE_KIND, .kind = FX_VALUE_STRING},
    {"list", "Any list. `[T]` is a list of T, into which one T or nested lists are flattened.",
     FX_TYPE_KIND, .kind = FX_VALUE_LIST},
    {"record", "Any record, declared or made by `record(...)`.", FX_TYPE_KIND,
     .kind = FX_VALUE_RECORD},
    {"function", "A function's name, or one written in place, such as `fn(x) => 2 * x`.",
     FX_TYPE_KIND, .kind = FX_VALUE_FUNCTION},
    {"array", "Elements in a device's memory, such as `map` makes.", FX_TYPE_KIND,
     .kind = FX_VALUE_ARRAY},
    {"state", "Arrays that are carried from step to step, from `state` or `history`.", FX_TYPE_KIND,
     .kind = FX_VALUE_STATE},
    {"any", "Any value, as for a parameter with no type.", .class = FX_TYPE_ANY},
    {"rest", "Collects the unnamed arguments that no other parameter takes, as a list.",
     .class = FX_TYPE_REST},
    {"fields", "Collects the named arguments that no other parameter takes, as a record.",
     .class = FX_TYPE_FIELDS},
    {"keyed",
     "Collects arguments written `time: number`, as a list of `record(time, ease, value)`.",
     .class = FX_TYPE_KEYED, .kind = FX_VALUE_NUMBER},
    {"timed", "Like `keyed`, for values that are not numbers.", .class = FX_TYPE_KEYED},
    {0},
};

const FxTypeName *fx_type_named(const char *name) {
    for (const FxTypeName *type = fx_type_names; type->name; type++)
        if (*type->name == *name && strcmp(type->name, name) == 0)
            return type;
    return NULL;
}

const char *fx_number_type_name(FxNumberType type) {
    return type.is_color ? "color" : fx_type_names[type.notation * 4 + type.width - 1].name;
}

const FxTypeName *fx_sole_type(const FxSyntax *type) {
    return type && type->items.count == 1 ? type->items.items[0]->type_name : NULL;
}

/* Comparing the names first leaves the modules of the other choices unread. */
bool fx_type_is_record(const FxSyntax *choice, const FxSyntax *record) {
    return record && choice->name == record->name && fx_meaning(choice) == record;
}

const FxSyntax *fx_first_choice(const FxSyntax *type) {
    return type && type->items.items[0]->kind == FX_SYNTAX_ENUM ? type->items.items[0] : NULL;
}

const char *fx_with_article(FxArena *arena, const char *noun) {
    const size_t length = strlen(noun);
    if (strcmp(noun, "any") == 0)
        return "any value";
    if (length > 2 && noun[length - 1] == 's' && !strchr("isu", noun[length - 2]))
        return noun; /* a plural */
    return fx_format(arena, "%s %s", strchr("aeioAEIO", noun[0]) ? "an" : "a", noun);
}

static const char *describe_choice(FxArena *arena, const FxSyntax *choice) {
    switch (choice->kind) {
    case FX_SYNTAX_NONE:
        return "none";
    case FX_SYNTAX_ENUM:
        return fx_format(arena, ".%s", choice->name->text);
    case FX_SYNTAX_LIST:
        return fx_format(arena, "%s, or a list of them",
                         fx_type_describe(arena, choice->items.items[0]));
    default: {
        const FxSyntax *record = fx_meaning(choice);
        return fx_with_article(arena, (record ? fx_outer_name(record) : choice->name)->text);
    }
    }
}

const char *fx_type_describe(FxArena *arena, const FxSyntax *type) {
    FxText text = fx_text(arena);
    for (uint32_t i = 0; i < type->items.count; i++) {
        const char *joint = i + 1 == type->items.count ? " or " : ", ";
        fx_text_print(&text, "%s%s", i ? joint : "", describe_choice(arena, type->items.items[i]));
    }
    return text.data;
}
