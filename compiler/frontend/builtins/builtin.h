/* The library's functions that have no body. The module that declares one documents it, and its
 * arguments arrive checked, in the order of its parameters, and never as poison. One that is
 * public, or that a public function passes arguments to, must refuse all else that a scene can get
 * wrong. */
#ifndef FX_COMPILER_FRONTEND_BUILTINS_BUILTIN_H
#define FX_COMPILER_FRONTEND_BUILTINS_BUILTIN_H

#include "compiler/frontend/expand/expander.h"

typedef struct {
    const char *name;
    FxSpan span;
    const FxScope *caller; /* null when the compiler makes the call */
    const FxValue *const *arguments;
} FxBuiltinCall;

typedef const FxValue *FxBuiltinRun(FxExpander *expander, const FxBuiltinCall *call);

struct FxBuiltin {
    const char *name;
    FxBuiltinRun *run;
};

/* Each list ends with a null name. */
extern const FxBuiltin fx_array_builtins[], fx_asset_builtins[], fx_image_builtins[],
    fx_intrinsic_builtins[], fx_model_builtins[], fx_sound_builtins[], fx_video_builtins[],
    fx_morph_builtins[], fx_note_builtins[], fx_signal_builtins[], fx_state_builtins[],
    fx_text_builtins[], fx_row_builtins[], fx_dictionary_builtins[], fx_lut_builtins[],
    fx_data_builtins[], fx_mesh_index_builtins[];

const FxBuiltin *fx_builtin_named(const char *name);

static inline bool fx_is_library_call(const FxBuiltinCall *call) {
    return call->span.source->origin == FX_FROM_LIBRARY;
}

/* morph.c */

/* Notes that a value is what an expression in the user's files gave. */
void fx_mark_written(FxGraph *graph, const FxValue *value);

/* array.c */

/* Names a node's results after the fields of `shape`. */
const FxLabel *fx_label(FxExpander *expander, const FxBuiltinCall *call, const FxValue *shape);
/* Adds a node that makes columns, and gives `shape` with those as its leaves of `kinds`. */
const FxValue *fx_add_columns(FxExpander *expander, FxSpan span, FxNode node,
                              const FxWords *operands, const FxValue *shape, FxLeafKinds kinds);
const FxValue *fx_array_value(FxExpander *expander, const FxValue *element, FxRef length);
FxRef fx_array_length(FxGraph *graph, const FxValue *array);
/* The first column of an array of numbers, or 0 for any other array. */
FxRef fx_array_column(const FxValue *array);
/* Refuses a node that makes an array and differs from one element or iteration to the next. */
bool fx_check_array_place(FxExpander *expander, FxSpan span, FxRef node);
/* A record with the given field names, which end with a null. */
const FxValue *fx_plain_record(FxExpander *expander, const char *const *names,
                               const FxValue *const *items);

#endif
