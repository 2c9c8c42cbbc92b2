/* Expansion: a scene is run at compile time, and what is left of it is the signal graph.
 *
 * Records, lists, enums and functions are used up in the running. Arithmetic on numbers makes
 * nodes. A branch or loop on a value that is not constant runs its body once and makes a node of
 * the changes. Types and rates are checked as values meet, so a function is checked for each call.
 *
 * Any function here that gives a value gives fx_poison after an error. */
#ifndef FX_COMPILER_FRONTEND_EXPAND_EXPANDER_H
#define FX_COMPILER_FRONTEND_EXPAND_EXPANDER_H

#include "compiler/frontend/expand/types.h"
#include "compiler/frontend/names/load.h"
#include "compiler/ir/map.h"

/* A variable. Only one that is older than the innermost branch or loop outlives it. */
typedef struct {
    const FxValue *value; /* null until it has one */
    uint32_t born;
} FxCell;

typedef struct {
    FxCell *cell;
    const FxValue *value;
} FxChange;

typedef FX_LIST(FxChange) FxChanges;

/* Somewhere that `return`, `break` or `continue` goes. Nothing runs while one is taken. */
typedef struct FxExit {
    FxCell taken; /* a bool */
    FxCell result;
    struct FxExit *outer;
    uint32_t depth; /* how many are outside it */
} FxExit;

typedef struct FxScope {
    FxCell *cells;         /* by slot */
    const FxSyntax *owner; /* the innermost function or declaration */
    bool is_data;          /* literals go to the value table, not into code */
    const char *naming;    /* the `let` whose value is being made */
    FxExit *on_return, *on_break, *on_continue;
    const struct FxConsumer *consumer; /* in a generator */
} FxScope;

/* The `for` that a generator yields to. */
typedef struct FxConsumer {
    const FxSyntax *loop;
    FxScope scope;
    FxSpan site;
} FxConsumer;

typedef struct {
    const char *name;
    const char *hint; /* says where it has a value */
    FxVariable variable;
    FxRef fallback; /* of an optional signal, else 0 */
    uint32_t site;  /* where it was last named, and its value there */
    const FxValue *at_site;
} FxSignal;

typedef struct {
    const FxValue *number, *note;
    const FxSource *file; /* the only one that can read it */
} FxNote;

/* A value inside a node, which tools may read as if it were one. */
typedef struct {
    const FxName *name;
    const FxValue *value;
} FxOffer;

typedef struct FxImported FxImported;

typedef struct {
    FxArena *arena;
    FxGraph *graph;
    FxLoader *loader;
    FxDiagnostics *diagnostics; /* a scratch one while a branch that is not taken is tried */
    FxSpan site;                /* the user's innermost call; errors in the library point there */
    const char *node_name;      /* the top-level node being made */
    const FxValue *truths[2];

    FxExit *exits;
    FxChanges trail; /* the old values of cells changed in open branches and loops */
    uint32_t clock, mark;

    uint32_t steps, depth;
    uintptr_t stack_start;
    uint32_t iterations; /* that the open loops of the user's make together, as far as is known */
    bool has_given_up;
    bool has_bad_setting;
    bool has_machine_fault; /* a decoder is missing, or ran out of memory */

    FxMap baked;          /* the nodes, reached by a param, whose values were compiled in */
    FxMap slot_by_origin; /* see fx_written_literal */
    FxMap signal_by_variable;
    FX_LIST(FxSignal) signals;
    FX_LIST(FxSpan) sites; /* by FxNode's `site` */
    FX_LIST(FxNote) notes;
    FxMap names_given; /* how many `part_name` has made, by the node's FxName */
    FX_LIST(FxOffer) offers;
    uint32_t key_count; /* how many `new_keys` has given */
    FX_LIST(const FxImported *) imported;
    FX_LIST(struct FxFont *) fonts; /* that the scene names, open for all its texts */
    struct FxInstalledFonts *installed_fonts;
    size_t asset_size; /* in bytes, as decoded */
} FxExpander;

/* expander.c */

FxExpander fx_expander_new(FxLoader *loader);
/* Reports at `span`, or at the user's call if that is in the library. */
const FxValue *fx_fail(FxExpander *expander, FxSpan span, const char *format, ...) FX_PRINTF(3);
/* Counts work against the limit. False once the expansion has been given up. */
bool fx_spend(FxExpander *expander, FxSpan span, uint32_t steps);
/* The value, once a list's or record's size has been counted as work. Sharing lets a few steps
 * make one that takes for ever to walk. */
const FxValue *fx_weighed(FxExpander *expander, FxSpan span, const FxValue *value);
/* Takes a step, one level deeper. Whoever gets true lowers `depth` again. */
bool fx_descend(FxExpander *expander, FxSpan span);
FxScope fx_scope_new(FxExpander *expander, const FxSyntax *owner, const FxValue *const *captured);
const FxValue *const *fx_scope_capture(FxExpander *expander, const FxScope *scope);
bool fx_scope_in_library(const FxScope *scope);
FxRef fx_literal(FxExpander *expander, bool is_data, FxNotation notation, double number);
/* The slot for a number of the scene's, which is the same one whenever it has the same `origin`. So
 * two calls of a function share what they work out alike. */
FxRef fx_written_literal(FxExpander *expander, uint64_t origin, FxNotation notation, double number);
/* Whether it is a number as the scene wrote it, which is data and no param. */
bool fx_is_literal(const FxNode *node);
const FxValue *fx_int(FxExpander *expander, uint32_t number);
/* A node's value if it is constant. Any param that reaches it becomes const. */
bool fx_bake(FxExpander *expander, FxRef ref, FxScalar *scalar);
/* The value with all its scalars compiled in, or null if one is not constant. */
const FxValue *fx_bake_value(FxExpander *expander, const FxValue *value);

/* declaration.c */

const FxValue *fx_expand_declaration(FxExpander *expander, FxSyntax *declaration);
/* Once all is expanded: lists the params in the graph, and refuses settings that name none. */
void fx_finish_params(FxExpander *expander);

/* convert.c. These give null where there is no conversion. */

const FxValue *fx_convert_number(FxExpander *expander, const FxValue *value, FxNumberType type);
const FxValue *fx_convert(FxExpander *expander, const FxValue *value, const FxSyntax *type);
/* To the shape and types of `model`. */
const FxValue *fx_convert_like(FxExpander *expander, const FxValue *value, const FxValue *model);
/* A value with the shape and types that both convert to, if there are such. */
const FxValue *fx_common_model(FxExpander *expander, const FxValue *a, const FxValue *b);
const FxValue *fx_zeros_like(FxExpander *expander, const FxValue *value);
bool fx_common_number(FxNumberType a, FxNumberType b, FxNumberType *common);
/* Appends the items of nested lists, converted. Gives the first that does not convert, or null. */
const FxValue *fx_convert_items(FxExpander *expander, const FxValue *value, const FxSyntax *type,
                                FxValueList *items);

/* image_choice.c */

/* Whether it is an Image or a Video, or a list or record with one in it. */
bool fx_holds_image(const FxValue *value);
/* The list, with the Images and Videos at each place in its items replaced by one Image: that of
 * the item at `index`. It is unchanged if that is a constant. It may be poison. */
const FxValue *fx_choose_images(FxExpander *expander, FxSpan span, const FxValue *list,
                                FxRef index);
/* `value` with the Images and Videos of `model`, which has its shape. */
const FxValue *fx_keep_images(FxArena *arena, const FxValue *value, const FxValue *model);

/* admit.c */

void fx_declared_range(FxExpander *expander, const FxScope *scope, const FxSyntax *declared,
                       double ends[2]);
/* Converts, and checks the rate and range that a parameter, param or `let` declares. Poison after
 * an error at `span`. */
const FxValue *fx_admit(FxExpander *expander, FxScope *scope, const FxSyntax *declared,
                        const FxValue *value, FxSpan span);

/* advice.c */

/* Gives the last report, of a value that is not of a type, its suggestion. */
void fx_advise_on_type(FxExpander *expander, const FxValue *value, const FxSyntax *type);

/* expression.c, operator.c, access.c, index.c */

const FxValue *fx_expand(FxExpander *expander, FxScope *scope, const FxSyntax *expression);
/* What is between the square brackets. */
const FxValue *fx_expand_index(FxExpander *expander, FxScope *scope, const FxSyntax *syntax);
/* 0 after an error. */
FxRef fx_expand_condition(FxExpander *expander, FxScope *scope, const FxSyntax *expression);
const FxValue *fx_unary(FxExpander *expander, FxSpan span, FxSymbol symbol, const FxValue *value);
const FxValue *fx_binary(FxExpander *expander, FxSpan span, FxSymbol symbol, const FxValue *left,
                         const FxValue *right);
/* Scalars and vectors as one vector. */
const FxValue *fx_join(FxExpander *expander, FxSpan span, const FxValue *list);
/* `value` as what takes the place of `old`: a number keeps its type. */
const FxValue *fx_replacement(FxExpander *expander, FxSpan span, const FxValue *old,
                              const FxValue *value);
const FxValue *fx_member(FxExpander *expander, const FxSyntax *member, const FxValue *value);
const FxValue *fx_with_member(FxExpander *expander, const FxSyntax *member, const FxValue *value,
                              const FxValue *part);
const FxValue *fx_with_field(FxExpander *expander, FxSpan span, const FxValue *record,
                             const FxName *name, const FxValue *part);
const FxValue *fx_index(FxExpander *expander, FxSpan span, const FxValue *value,
                        const FxValue *index);
const FxValue *fx_with_index(FxExpander *expander, FxSpan span, const FxValue *value,
                             const FxValue *index, const FxValue *part);
/* A list of values that the host has, as an array. */
const FxValue *fx_table(FxExpander *expander, FxSpan span, const FxValue *list);
/* A scalar as a column holds it. */
FxRef fx_storable(FxGraph *graph, FxRef scalar);

/* matrix.c. A matrix is a record of std.core.matrix, whose one field is the list of its columns. */

/* 2 to 4, or 0 for anything else. The declaration may be null. */
uint32_t fx_matrix_size(const FxValue *value);
uint32_t fx_declared_matrix_size(const FxSyntax *record);
/* From the list of a constructor's arguments. */
const FxValue *fx_matrix_columns(FxExpander *expander, FxSpan span, uint32_t size,
                                 const FxValue *parts);
const FxValue *fx_negate_matrix(FxExpander *expander, FxSpan span, const FxValue *matrix);
/* Null unless one side is a matrix, and the operator applies to both. */
const FxValue *fx_combine_matrices(FxExpander *expander, FxSpan span, FxSymbol symbol,
                                   const FxValue *left, const FxValue *right);
/* What to suggest where one side is a matrix, and it does not. */
const char *fx_matrix_help(FxArena *arena, FxSymbol symbol, const FxValue *left,
                           const FxValue *right);

/* flow.c */

void fx_declare(FxExpander *expander, FxCell *cell, const FxValue *value);
void fx_assign(FxExpander *expander, FxCell *cell, const FxValue *value);
FxExit *fx_exit_open(FxExpander *expander);
void fx_exit_close(FxExpander *expander, const FxExit *exit);
void fx_exit_take(FxExpander *expander, FxExit *exit, const FxValue *result);

/* Work that control flow runs: an arm (0 or 1), the nth of a sequence, or the iteration with a
 * counter.
 */
typedef struct {
    void (*run)(FxExpander *expander, void *context, uint32_t which);
    void *context;
    const FxScope *scope;
    FxSpan span;
} FxWork;

/* Whether a condition is decided at compile time. The library specialises on any constant that no
 * param reaches; in a scene such a constant stays data, so that editing it compiles nothing. */
bool fx_is_settled(const FxExpander *expander, const FxScope *scope, FxRef condition);
void fx_run_branch(FxExpander *expander, FxRef condition, const FxWork *work);
/* Runs work, but if it has an error, reports nothing, changes nothing and gives false. */
bool fx_run_if_sound(FxExpander *expander, const FxWork *work);
/* Runs pieces 0 to count - 1, each only where no exit has been taken. */
void fx_run_sequence(FxExpander *expander, uint32_t count, const FxWork *work);
/* `carried` lists the variables that the iterations may change, in each change's `cell`. */
void fx_run_loop(FxExpander *expander, const FxValue *range, const FxChanges *carried,
                 const FxWork *work);

/* iterations.c */

/* The range of a user's loop that is opening, held to the limit on iterations, which it joins in
 * `iterations`. Poison if it is known to be over. */
const FxValue *fx_limit_iterations(FxExpander *expander, FxSpan span, const FxValue *range);
/* Changes a loop's head so that it makes at most so many iterations, and fails the run if it needs
 * more.
 */
void fx_cut_loop(FxExpander *expander, FxSpan span, uint32_t iterations, FxRef counter,
                 FxRef head[FX_LOOP_HEAD]);
/* The scalar itself, while the device counts how often `when` holds. 0 after an error. */
FxRef fx_counted(FxExpander *expander, FxSpan span, const char *name, FxRef scalar, FxRef when);

/* statement.c */

/* Runs a function's body in a scope that has its arguments. */
const FxValue *fx_run_body(FxExpander *expander, FxScope *scope);
/* The items of a list or of a constant range. */
const FxValue *fx_unroll(FxExpander *expander, FxSpan span, const FxValue *sequence);

/* call.c */

const FxValue *fx_expand_call(FxExpander *expander, FxScope *scope, const FxSyntax *syntax);
const FxValue *fx_apply(FxExpander *expander, FxSpan span, const FxValue *function,
                        const FxValue *const *values, uint32_t count);
/* The same for one of the library's functions that the compiler knows by its whole name, such as
 * "std.film.export.played". It may be private. */
const FxValue *fx_apply_library(FxExpander *expander, FxSpan span, const char *name,
                                const FxValue *const *values, uint32_t count);

/* signal.c */

/* A signal that remembers where it was named, in case it is never given a value. */
const FxValue *fx_signal_at(FxExpander *expander, const FxValue *signal, FxSpan span);
/* The name of a signal of at least this rate that a node uses, or null. */
const char *fx_signal_in(FxExpander *expander, FxRef ref, FxRate rate);
/* Reports each signal that these nodes still use, and says whether there were none. */
bool fx_require_bound(FxExpander *expander, const FxWords *refs, FxSpan span);
/* Gives the optional signals in some nodes their own values. */
void fx_bind_optional(FxExpander *expander, const FxWords *refs);
/* Every node that `refs` reach, once, in an order that their numbers do not affect. With a
 * variable, only those that use it. */
FxWords fx_reachable(FxExpander *expander, const FxWords *refs, FxVariable variable);
/* Likewise, but not past the nodes that `is_end` holds for, if it is given. */
FxWords fx_reachable_until(FxExpander *expander, const FxWords *refs, FxVariable variable,
                           bool (*is_end)(const FxGraph *graph, FxRef ref));

/* export.c */

void fx_export(FxExpander *expander);

/* export_picture.c */
/* Declares the picture of a Scene whose outputs have been added. */
void fx_export_picture(FxExpander *expander, FxSpan span, const FxValue *scene);

#endif
