#include "compiler/frontend/expand/types.h"

#include "compiler/frontend/names/modules.h"

#include <string.h>

#define NUMBER(NOTATION, name, width)                                      \
    {                                                                      \
        name, FX_TYPE_NUMBER, .number = { FX_AS_##NOTATION, width, false } \
    }
#define NUMBERS(NOTATION, scalar, vector)                                                          \
    NUMBER(NOTATION, scalar, 1), NUMBER(NOTATION, vector "2", 2), NUMBER(NOTATION, vector "3", 3), \
        NUMBER(NOTATION, vector "4", 4)

/* The numbers come first, in FxNotation's order. */
const FxTypeName fx_type_names[] = {
    NUMBERS(BOOL, "bool", "bvec"),
    NUMBERS(INT, "int", "ivec"),
    NUMBERS(UINT, "uint", "uvec"),
    NUMBERS(FLOAT, "float", "vec"),
    {"color", FX_TYPE_NUMBER, .number = {FX_AS_FLOAT, 4, true}},
    {"number", FX_TYPE_KIND, .kind = FX_VALUE_NUMBER},
    {"enum", FX_TYPE_KIND, .kind = FX_VALUE_ENUM},
    {"string", FX_TYPE_KIND, .kind = FX_VALUE_STRING},
    {"list", FX_TYPE_KIND, .kind = FX_VALUE_LIST},
    {"record", FX_TYPE_KIND, .kind = FX_VALUE_RECORD},
    {"function", FX_TYPE_KIND, .kind = FX_VALUE_FUNCTION},
    {"array", FX_TYPE_KIND, .kind = FX_VALUE_ARRAY},
    {"state", FX_TYPE_KIND, .kind = FX_VALUE_STATE},
    {"any", .class = FX_TYPE_ANY},
    {"rest", .class = FX_TYPE_REST},
    {"fields", .class = FX_TYPE_FIELDS},
    {"keyed", .class = FX_TYPE_KEYED, .kind = FX_VALUE_NUMBER},
    {"timed", .class = FX_TYPE_KEYED},
    {0},
};

const FxTypeName *fx_type_named(const char *name) {
    for (const FxTypeName *type = fx_type_names; type->name; type++)
        if (strcmp(type->name, name) == 0)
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
