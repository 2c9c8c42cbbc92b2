/* What the parts of the C emitter share. The names that they write are defined in prelude/.
 *
 * Value n is the variable vn. It is a scalar unless it is varying; a consecutive word holds its
 * first lane. The lanes that are live in the block that instruction n opens are the mask mn. */
#ifndef FX_COMPILER_BACKEND_C_EMITTER_H
#define FX_COMPILER_BACKEND_C_EMITTER_H

#include "compiler/ir/kernel/lanes.h"
#include "compiler/ir/map.h"

typedef struct {
    const char *name;
    bool may_be_empty;
} FxMask;

typedef struct {
    uint32_t *at_index; /* of the values: how many gathers have it as their index */
    bool *is_made;      /* of the gathers: whether an earlier one has made it too */
    bool *strides;      /* of the values: whether it moves by rows in a loop */
    uint32_t streams;   /* the columns that are read or written at the element's own place */
    bool is_reordering; /* whether those so far fetch ahead, as the stores then do too */
} FxGathers;

/* The further vectors, if any, for which each statement about lanes is written again. */
typedef struct {
    uint32_t count;
    const char *macro; /* of the prelude's, which keeps their code in the builds that it suits */
} FxTwins;

typedef struct {
    FxArena *arena;
    FxLanes lanes;
    const FxBinding *bindings;
    const char **names;   /* of the values, once they are asked for */
    const char **vectors; /* of the values that are held in every lane as well */
    bool *may_idle;       /* of the functions: whether some call may come with no lane live */
    bool *is_of_row;      /* of the values: whether it is worked out before the loop along x */
    bool is_hot;          /* as the kernel is */
    FxTwins twins;
    FxMap rows;     /* of the table of constants, by their bits */
    FxMap bounds;   /* the columns that walks with a queue take their ends from */
    FxWords bundle; /* the scatters that are made together, at the last of them */
    FxGathers gathers;
    uint32_t gate; /* the if without which the kernel stores only zeros, or FX_NONE */
    FxText text;
    uint32_t depth;
    FxMask mask;
} FxEmitter;

/* One line. Braces at its start and end set the indentation. */
void fx_emit_line(FxEmitter *emitter, const char *format, ...) FX_PRINTF(2);

/* The columns, uniforms and counters of the instructions first..end. Gives a bit for each counter,
 * which fx_emit_counts takes to add them up at the end. */
uint32_t fx_emit_locals(FxEmitter *emitter, uint32_t first, uint32_t end);
void fx_emit_counts(FxEmitter *emitter, uint32_t counters);

/* values.c: expressions for a value as it is held, in every lane, and as `like` is held. */
const char *fx_emit_name(FxEmitter *emitter, uint32_t value);
const char *fx_emit_vector(FxEmitter *emitter, uint32_t value);
const char *fx_emit_like(FxEmitter *emitter, uint32_t value, uint32_t like);
const char *fx_emit_type(const FxEmitter *emitter, uint32_t value);
const char *fx_emit_select(FxEmitter *emitter, FxType type, const char *mask, const char *chosen,
                           const char *other);
/* Any instruction that is not part of an if, a loop or a call. */
void fx_emit_statement(FxEmitter *emitter, uint32_t at);

/* constants.c: the table, if there is anything for it, and an operand of an op, which may be there.
 */
void fx_emit_table(FxEmitter *emitter);
const char *fx_emit_operand(FxEmitter *emitter, uint32_t at, uint32_t which);

/* blocks.c: the instructions first..end, which hold only whole blocks. */
void fx_emit_masked(FxEmitter *emitter, FxMask mask, uint32_t first, uint32_t end);

/* loops.c and walks.c: a loop with its carries, up to its end_loop. */
void fx_emit_loop(FxEmitter *emitter, uint32_t at);
/* Marks the walks among first..end that have a queue, adds to `bounds`, and tells if there is one.
 */
bool fx_emit_find_queues(FxEmitter *emitter, uint32_t first, uint32_t end);

/* blanks.c: a kernel's gate; what comes before the grid if it has one, and before the gate. */
uint32_t fx_find_gate(const FxEmitter *emitter, const FxKernel *kernel);
void fx_emit_open_blanks(FxEmitter *emitter);
void fx_emit_gate(FxEmitter *emitter);

/* gathers.c. fx_emit_gather takes any statement of a block that ends at `end`, and gives whether it
 * has dealt with it. */
FxGathers fx_find_gathers(FxArena *arena, const FxLanes *lanes);
bool fx_emit_gather(FxEmitter *emitter, uint32_t at, uint32_t end);

/* scatters.c: what comes before the grid, one scatter, and what comes after. */
void fx_emit_open_scatters(FxEmitter *emitter);
void fx_emit_scatter(FxEmitter *emitter, uint32_t at);
void fx_emit_close_scatters(FxEmitter *emitter);

/* calls.c: a call with its arguments and all that it returns, and a whole function. */
void fx_emit_call(FxEmitter *emitter, uint32_t at);
void fx_emit_function(FxEmitter *emitter, uint32_t at);
/* Whether a function with so many results returns one, and leaves none in a struct. */
bool fx_emit_returns_value(const FxEmitter *emitter, uint32_t results);

/* twins.c: how many more vectors a kernel should run at once; the head of the loop along a row;
 * their share of the line that starts at `start` in the text; and a parameter or an argument with
 * its twins. */
FxTwins fx_choose_twins(FxArena *arena, const FxLanes *lanes, bool is_hot);
void fx_emit_open_row(FxEmitter *emitter);
void fx_twins_extend_line(FxEmitter *emitter, size_t start);
const char *fx_twins_item(FxEmitter *emitter, const char *item);

#endif
