/* A kernel's side of format/spirv_convention.h: the entry point, the grid, bounded access to
 * buffers, and the report. */
#ifndef FX_COMPILER_BACKEND_SPIRV_INTERFACE_H
#define FX_COMPILER_BACKEND_SPIRV_INTERFACE_H

#include "compiler/backend_spirv/module.h"
#include "compiler/ir/kernel/kernel.h"

typedef struct {
    FxId variable, length, stride;
    bool is_only_read, is_at_offset;
    FxId texels; /* made on first use */
} FxSpirvBuffer;

typedef struct {
    FxModule *module;
    FxId zero;     /* the hidden word */
    FxId index[3]; /* of the element */
    FxId place;
    FxId parameters, report;
    FxSpirvBuffer *buffers;
    FxId uniform_pointer, storage_pointer, local_pointer; /* types, each to a word */
    FxId row;                                             /* the type of four words */
    FxId texels_type, texels_pointer, uses_texels;        /* made on first use */
    uint32_t texels_count;
    uint32_t first_uniform, first_texels;
    FxId after; /* the label that ends main */
    /* An element keeps its tallies to itself and reports once, as memory is slow in a loop. */
    FxId counts[FX_MAX_COUNTERS], cut_short;
} FxSpirvInterface;

/* The code between these two runs once for each element. */
FxSpirvInterface fx_spirv_begin_main(FxModule *module, const FxKernel *kernel);
void fx_spirv_end_main(FxSpirvInterface *interface);

/* All of these take and give words. */
FxId fx_spirv_uniform(FxSpirvInterface *interface, uint32_t number);
FxId fx_spirv_load(FxSpirvInterface *interface, const FxInst *inst, FxId index, bool is_in_loop);
void fx_spirv_store(FxSpirvInterface *interface, const FxInst *inst, FxId word);
void fx_spirv_scatter(FxSpirvInterface *interface, const FxInst *inst, FxId index, FxId word);
/* Reports a loop as cut short unless `undone` is 0. */
void fx_spirv_check_loop(FxSpirvInterface *interface, FxId undone);

void fx_spirv_add_count(FxSpirvInterface *interface, uint32_t counter, FxId amount);
void fx_spirv_count(FxSpirvInterface *interface, uint32_t counter, FxId condition);

#endif
