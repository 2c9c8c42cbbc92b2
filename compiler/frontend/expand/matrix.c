/* What leads constructors and operators to std.core.matrix, which has the arithmetic. */
#include "compiler/frontend/expand/expander.h"

#include <string.h>

uint32_t fx_declared_matrix_size(const FxSyntax *record) {
    if (!record || record->kind != FX_SYNTAX_RECORD ||
        strncmp(record->name->text, "mat", strlen("mat")) != 0)
        return 0;
    const FxName *module = fx_home(record)->name;
    return module && strcmp(module->text, "std.core.matrix") == 0
               ? (uint32_t)(record->name->text[strlen("mat")] - '0')
               : 0;
}

uint32_t fx_matrix_size(const FxValue *value) {
    return value->kind == FX_VALUE_RECORD ? fx_declared_matrix_size(value->group.declaration) : 0;
}

static const FxValue *call(FxExpander *expander, FxSpan span, const char *function,
                           const FxValue *first, const FxValue *second) {
    return fx_apply_library(expander, span,
                            fx_format(expander->arena, "std.core.matrix.%s", function),
                            (const FxValue *[]){first, second}, second ? 2 : 1);
}

static bool is_arithmetic(const FxValue *value) {
    return value->kind == FX_VALUE_NUMBER && value->number.type.notation != FX_AS_BOOL;
}

/* Null if all are numbers. */
static const FxValue *first_misfit(const FxValue *parts) {
    if (parts->kind != FX_VALUE_LIST)
        return is_arithmetic(parts) ? NULL : parts;
    const FxValue *misfit = NULL;
    for (uint32_t i = 0; i < parts->group.count && !misfit; i++)
        misfit = first_misfit(parts->group.items[i]);
    return misfit;
}

const FxValue *fx_matrix_columns(FxExpander *expander, FxSpan span, uint32_t size,
                                 const FxValue *parts) {
    const bool is_resized = parts->group.count == 1 && fx_matrix_size(parts->group.items[0]);
    const FxValue *misfit = is_resized ? NULL : first_misfit(parts);
    if (misfit)
        return fx_fail(expander, span,
                       "a matrix is made from numbers, or from one matrix, but this has %s in it",
                       fx_value_describe(expander->arena, misfit));
    return call(expander, span, "columns_from", fx_int(expander, size), parts);
}

const FxValue *fx_negate_matrix(FxExpander *expander, FxSpan span, const FxValue *matrix) {
    return call(expander, span, "negate", matrix, NULL);
}

const FxValue *fx_combine_matrices(FxExpander *expander, FxSpan span, FxSymbol symbol,
                                   const FxValue *left, const FxValue *right) {
    static const char *const functions[FX_SYMBOL_COUNT] = {
        [FX_SYMBOL_ADD] = "add",           [FX_SYMBOL_SUBTRACT] = "subtract",
        [FX_SYMBOL_MULTIPLY] = "multiply", [FX_SYMBOL_DIVIDE] = "divide",
        [FX_SYMBOL_EQUAL] = "equal",       [FX_SYMBOL_UNEQUAL] = "unequal"};
    const uint32_t size = fx_matrix_size(fx_matrix_size(left) ? left : right);
    const FxValue *other = fx_matrix_size(left) ? right : left;
    const uint32_t width = is_arithmetic(other) ? other->number.type.width : 0;
    const bool compares = symbol == FX_SYMBOL_EQUAL || symbol == FX_SYMBOL_UNEQUAL;
    const bool fits = fx_matrix_size(other) == size || (width == 1 && !compares) ||
                      (width == size && symbol == FX_SYMBOL_MULTIPLY);
    return size && fits && functions[symbol] ? call(expander, span, functions[symbol], left, right)
                                             : NULL;
}

const char *fx_matrix_help(FxArena *arena, FxSymbol symbol, const FxValue *left,
                           const FxValue *right) {
    const uint32_t size = fx_matrix_size(fx_matrix_size(left) ? left : right);
    const FxValue *other = fx_matrix_size(left) ? right : left;
    if (fx_matrix_size(other) && fx_matrix_size(other) != size)
        return fx_format(arena, "matrices must be of one size; `mat%u(m)` resizes one", size);
    if (symbol != FX_SYMBOL_MULTIPLY || !is_arithmetic(other))
        return "matrices have + - * / with each other and with a number, * with a vector, and ==";
    return other->number.type.width > size
               ? fx_format(arena, "a mat%u multiplies a vec%u; take that part, as `.%.*s`", size,
                           size, (int)size, other->number.type.is_color ? "rgb" : "xyz")
               : fx_format(arena, "a mat%u multiplies a vec%u; add parts, as `vec%u(v, %s1)`", size,
                           size, size, size - other->number.type.width > 1 ? "0, " : "");
}
