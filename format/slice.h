/* Program slicing of host bytecode: what each instruction reads and writes, and the part of the
 * code that some registers depend on. */
#ifndef FX_FORMAT_SLICE_H
#define FX_FORMAT_SLICE_H

#include "format/bytecode.h"

typedef struct {
    uint32_t first, count;
} FxRegisterRun;

/* Lists the registers that a checked instruction may read, and gives the number of runs. */
uint32_t fx_instruction_reads(FxHostInstruction instruction, FxRegisterRun runs[3]);
void fx_bytecode_mark_written(const FxBytecode *code, bool *is_written);
/* Marks every register whose value may depend on a marked one, by an operand or by a jump. */
void fx_bytecode_mark_dependent(const FxBytecode *code, bool *is_marked);

/* Gives code that leaves the needed registers as `code` does, and marks those that it reads as
 * needed too. False if memory has run out. */
bool fx_bytecode_slice(FxArena *arena, const FxBytecode *code, bool *is_needed, FxBytecode *slice);

#endif
