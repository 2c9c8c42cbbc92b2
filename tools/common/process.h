/* Running other programs. No shell is involved, so every argument stays what it is. */
#ifndef FX_TOOLS_COMMON_PROCESS_H
#define FX_TOOLS_COMMON_PROCESS_H

#include "base/text.h"

typedef FX_LIST(const char *) FxArguments;

typedef struct {
    int code;
    char *output; /* without its last line break */
} FxOutcome;

/* The path of another of these tools if it lies beside this one, or else its name, for PATH. */
const char *fx_program_beside(FxArena *arena, const char *name);

/* `input` is short, or null for none. Standard error is shared. It fails only if the program cannot
 * be run or is killed. */
FxStatus fx_process_run(FxArena *arena, FxArguments command, const char *input, FxOutcome *outcome,
                        FxError *error);

/* A word as a shell must be given it. */
const char *fx_shell_word(FxArena *arena, const char *word);

#endif
