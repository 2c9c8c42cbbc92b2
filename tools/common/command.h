/* GNU-style command lines. One table of options drives both the parser and --help. */
#ifndef FX_TOOLS_COMMON_COMMAND_H
#define FX_TOOLS_COMMON_COMMAND_H

#include "base/text.h"

typedef struct {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* what --help calls it; null if it takes none */
    const char *help;
} FxOption;

/* Some of a command's options, by their indices. So it has at most 64. */
typedef uint64_t FxOptionSet;
#define FX_OPTION_SET(index) ((FxOptionSet)1 << (index))

typedef struct {
    const char *name;
    const char *usage; /* what --help prints above the options */
    const FxOption *options;
    uint32_t option_count;
    /* Called for each option in turn, with its index. The message need not name the option. */
    FxStatus (*take)(void *context, uint32_t option, const char *argument, FxError *error);
    bool takes_many; /* operands; otherwise a second one is refused */
} FxCommand;

typedef struct {
    const char *file;            /* the first operand, or null */
    FX_LIST(const char *) files; /* all of them */
    FxOptionSet given;
    bool is_answered; /* --help or --version was given, and nothing is left to do */
} FxCommandLine;

/* Every failure is FX_BAD_USAGE. */
FxStatus fx_command_parse(FxArena *arena, const FxCommand *command, int argc, char **argv,
                          void *context, FxCommandLine *line, FxError *error);

/* What holds whenever one of `options` is given. */
typedef struct {
    FxOptionSet options;
    FxOptionSet needs;    /* at least one of these, if there are any */
    FxOptionSet excludes; /* all of these */
    FxOptionSet unless;   /* with one of these it is ignored, and the rule does not hold */
} FxOptionRule;

/* The first rule that is broken is FX_BAD_USAGE. */
FxStatus fx_command_check(const FxCommand *command, FxOptionSet given, const FxOptionRule *rules,
                          uint32_t count, FxError *error);

/* Finds the first `length` characters of `word` among `choices`. A failure lists them. */
FxStatus fx_command_choose(const char *word, size_t length, const char *const *choices,
                           uint32_t count, uint32_t *choice, FxError *error);

#endif
