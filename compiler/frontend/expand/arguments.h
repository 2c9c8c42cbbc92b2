/* A call's arguments, and which parameter takes each. */
#ifndef FX_COMPILER_FRONTEND_EXPAND_ARGUMENTS_H
#define FX_COMPILER_FRONTEND_EXPAND_ARGUMENTS_H

#include "compiler/frontend/expand/expander.h"

typedef struct {
    FxSpan span;
    const FxSyntax *syntax; /* null when the compiler makes the call */
    const FxValue *key, *ease;
    const FxValue *value;
    uint32_t parameter; /* that takes it, or FX_NONE if a modifier does */
} FxArgument;

typedef struct {
    FxSpan span;
    const FxScope *caller;
    const FxValue *function;
    FxArgument *arguments;
    uint32_t count;
} FxCall;

static inline const FxSyntax *fx_callee(const FxCall *call) {
    return call->function->function.syntax;
}

/* For a sentence. */
const char *fx_callee_name(FxExpander *expander, const FxCall *call);

/* Fills in each argument's `parameter`. False after an error. */
bool fx_match_arguments(FxExpander *expander, const FxCall *call);
/* The modifier that an argument is named after, or null. */
FxSyntax *fx_find_modifier(FxExpander *expander, const FxCall *call, const FxArgument *argument);
void fx_refuse_argument(FxExpander *expander, const FxCall *call, const FxArgument *argument);

/* Whether a parameter takes all the arguments of one form, and the value that those make. */
bool fx_collects(const FxSyntax *parameter);
const FxValue *fx_collect(FxExpander *expander, const FxCall *call, uint32_t parameter);

#endif
