/* What to suggest when a value has the wrong type. */
#include "compiler/frontend/expand/expander.h"
#include "compiler/frontend/spelling.h"

enum {
    MAX_NAMED = 4
};

/* Whether a written type names a record, alone or as a list's. */
static bool names_record(const FxSyntax *type, const FxSyntax *record) {
    for (uint32_t i = 0; type && record && i < type->items.count; i++) {
        const FxSyntax *choice = type->items.items[i];
        if (choice->kind == FX_SYNTAX_LIST ? names_record(choice->items.items[0], record)
                                           : fx_type_is_record(choice, record))
            return true;
    }
    return false;
}

static const FxSyntax *parameter_for(const FxSyntax *function, const FxSyntax *record) {
    for (uint32_t i = 0; i < function->items.count; i++)
        if (names_record(function->items.items[i]->type, record))
            return function->items.items[i];
    return NULL;
}

/* The first few of some names, and how many there are in all. */
typedef struct {
    FxText text;
    uint32_t count;
} Names;

static void add_name(Names *names, const char *name, const char *parameter) {
    if (names->count < MAX_NAMED)
        fx_text_print(&names->text, "%s`%s(%s%s...)`", names->count ? ", " : "", name,
                      parameter ? parameter : "", parameter ? ": " : "");
    else if (names->count == MAX_NAMED)
        fx_text_print(&names->text, " and others");
    names->count++;
}

/* The signatures of the functions that a scene can call say what leads from one record to another.
 */
static void advise_on_record(FxExpander *expander, const FxSyntax *given, const FxSyntax *wanted) {
    FxLoader *loader = expander->loader;
    Names bridges = {.text = fx_text(expander->arena)};
    Names takers = {.text = fx_text(expander->arena)};
    Names makers = {.text = fx_text(expander->arena)};
    const FxSyntaxList all = fx_all_declarations(loader);
    for (uint32_t i = 0; i < all.count; i++) {
        FxSyntax *function = all.items[i];
        if (function->kind != FX_SYNTAX_FUNCTION || function->flags & FX_IS_MODIFIER)
            continue;
        const char *name = fx_spelling_in(loader->root->module, function);
        if (!name)
            continue;
        fx_library_read(loader, function);
        const FxSyntax *parameter = parameter_for(function, given);
        const bool makes = names_record(function->type, wanted);
        if (parameter && !names_record(function->type, given))
            add_name(makes ? &bridges : &takers, name, parameter->name->text);
        else if (makes && !parameter_for(function, wanted))
            add_name(&makers, name, NULL);
    }
    if (bridges.count)
        fx_report_help(expander->diagnostics, "first give it to %s", bridges.text.data);
    else if (takers.count)
        fx_report_help(expander->diagnostics, "it belongs in %s", takers.text.data);
    else if (makers.count)
        fx_report_help(expander->diagnostics, "make one with %s", makers.text.data);
}

static void advise_on_number(FxExpander *expander, FxNumberType has, const FxTypeName *wanted) {
    FxDiagnostics *diagnostics = expander->diagnostics;
    if (has.width > wanted->number.width)
        fx_report_help(diagnostics, "take a part of it, as `.%.*s`%s", wanted->number.width, "xyz",
                       wanted->number.width == 1 ? ", or its `length`" : "");
    else if (has.width > 1 && has.width < wanted->number.width)
        fx_report_help(diagnostics, "give it %u parts, or one number for them all",
                       wanted->number.width - wanted->number.is_color);
    else if (wanted->number.notation == FX_AS_BOOL)
        fx_report_help(diagnostics, "write true or false, or compare it: `... > 0`");
    else
        fx_report_help(diagnostics, "convert it with `%s(...)`%s", wanted->name,
                       has.notation == FX_AS_FLOAT ? "; `/` gives a float, and `div` an int" : "");
}

static const char *closest_choice(const FxName *name, const FxSyntax *type) {
    FxSpelling spelling = {.word = name->text};
    for (uint32_t i = 0; i < type->items.count; i++) {
        const FxSyntax *choice = type->items.items[i];
        if (choice->kind == FX_SYNTAX_ENUM && choice->name == name)
            return name->text;
        if (choice->kind == FX_SYNTAX_ENUM)
            fx_spelling_offer(&spelling, choice->name->text);
    }
    return spelling.best;
}

void fx_advise_on_type(FxExpander *expander, const FxValue *value, const FxSyntax *type) {
    FxDiagnostics *diagnostics = expander->diagnostics;
    if (diagnostics != &expander->loader->diagnostics || !diagnostics->last_was_listed)
        return;
    const FxSyntax *first = type->items.items[0];
    while (first->kind == FX_SYNTAX_LIST)
        first = first->items.items[0]->items.items[0];
    const FxTypeName *wanted = first->type_name;
    const bool wants_number = wanted && wanted->class == FX_TYPE_NUMBER;
    const FxName *word = value->kind == FX_VALUE_FUNCTION ? value->function.syntax->name : NULL;
    if (value->kind == FX_VALUE_ENUM || value->kind == FX_VALUE_STRING)
        word = value->text.name;
    else if (value->kind == FX_VALUE_NONE && first->kind == FX_SYNTAX_ENUM)
        word = fx_name(&expander->loader->names, "none");
    const char *choice = word ? closest_choice(word, type) : NULL;
    if (choice)
        fx_report_help(diagnostics, "did you mean `.%s`?", choice);
    else if (word && value->kind == FX_VALUE_FUNCTION && first->kind != FX_SYNTAX_ENUM)
        fx_report_help(diagnostics, "did you mean `%s()`?", word->text);
    else if (word && wants_number && wanted->number.is_color)
        fx_report_help(diagnostics, "a colour is written in hexadecimal, without quotes: #b4e2ff");
    else if (wants_number && value->kind == FX_VALUE_LIST)
        fx_report_help(diagnostics, "a vector has round brackets: (1, 2, 3)");
    else if (wants_number && value->kind == FX_VALUE_NUMBER)
        advise_on_number(expander, value->number.type, wanted);
    else if (value->kind == FX_VALUE_STATE)
        fx_report_help(diagnostics, "read its arrays with `at_step(STATE, int(time * 60)).now`");
    else if (first->kind == FX_SYNTAX_NAME && fx_declared_matrix_size(fx_meaning(first)))
        fx_report_help(diagnostics, "make one with `%s(...)`", first->name->text);
    else if (first->kind == FX_SYNTAX_NAME && fx_meaning(first))
        advise_on_record(expander, value->kind == FX_VALUE_RECORD ? value->group.declaration : NULL,
                         fx_meaning(first));
}
