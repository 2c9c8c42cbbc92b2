/* A layout: the storage that some passes need. Each lasting buffer has its own. Temporaries of one
 * length whose lifetimes do not overlap alias one block. Making a layout touches no device. */
#ifndef FX_RUNTIME_REUSE_LAYOUT_H
#define FX_RUNTIME_REUSE_LAYOUT_H

#include "api/player.h"
#include "runtime/reuse/guards.h"

typedef struct FxUsage FxUsage;

typedef struct {
    uint32_t length, columns;
    FxUsage *first;                /* of its aliases, in order of time */
    bool spans_seek, is_in_system; /* some alias does, or is */
} FxBlock;

/* What the passes do with one buffer. */
struct FxUsage {
    uint32_t buffer;
    uint32_t length, columns;
    uint32_t first, last; /* among the passes of all routines */
    bool has_storage;     /* else kernels only read it, and nothing that runs has written it */
    FxBlock *block;       /* of a temporary */
    FxUsage *next;        /* of that block's aliases */
};

/* The time in a block from the end of an alias, or from the start, until the next. */
typedef struct {
    FxBlock *block;
    FxUsage **next;
} FxGap;

typedef struct {
    FX_LIST(FxUsage) usages;
    FX_LIST(FxBlock) blocks; /* by rising length, and then by falling columns */
    uint64_t bytes;          /* of all the storage */
    uint32_t blank_columns;  /* of the widest buffer that may be read when it holds nothing */
    bool *has_system;        /* whose routines are among the passes */

    FxUsage **usage_of; /* for each buffer, or null */
    bool *is_written;   /* for each buffer: by any pass of the plan, or as state */
    FxUsage **by_birth, **by_death;
    FxGap *gaps;
} FxLayout;

/* Makes the player's, with room for all of its plan. False if memory has run out. */
bool fx_layout_new(FxPlayer *player);

/* The rest work on the player's layout, and allocate nothing. */
void fx_layout_begin(FxPlayer *player);
/* These passes of an output's routine, the simulations that they seek, and the output's columns. */
void fx_layout_add_output(FxPlayer *player, const FxOutput *output, FxPassRanges ranges);
/* A simulation's steps, and those of the ones that it seeks. */
void fx_layout_add_system(FxPlayer *player, uint32_t system);
/* Only its state, for one that is to be kept while it does not run. */
void fx_layout_add_state(FxPlayer *player, uint32_t system);
/* Finds the blocks and the bytes. */
void fx_layout_finish(FxPlayer *player);

#endif
