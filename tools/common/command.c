#include "tools/common/command.h"

#include <assert.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* What getopt_long gives: a letter for a short option, and these for the rest. */
enum {
    CODE_OPERAND = 1,
    CODE_HELP = 256,
    CODE_VERSION,
    CODE_FIRST_OPTION,
};

static const FxOption help_option = {"help", 'h', NULL, "show this help"};
static const FxOption version_option = {"version", 0, NULL, "show the version"};

static void print_option(FxArena *arena, const FxOption *option) {
    const char *letter = option->letter ? fx_format(arena, "-%c,", option->letter) : "";
    const char *form =
        fx_format(arena, "--%s %s", option->name, option->argument ? option->argument : "");
    printf("  %-3s %-20s %s\n", letter, form, option->help);
}

static void print_help(FxArena *arena, const FxCommand *command) {
    printf("%s\n", command->usage);
    for (uint32_t i = 0; i < command->option_count; i++)
        print_option(arena, &command->options[i]);
    print_option(arena, &help_option);
    print_option(arena, &version_option);
    printf("\nExit status: 0 done, 1 the input is wrong or a check found a difference,\n"
           "2 the command line is wrong, 3 the machine failed. See also: man %s\n",
           command->name);
}

static const struct option *long_options(FxArena *arena, const FxCommand *command) {
    struct option *table = FX_NEW(arena, struct option, command->option_count + 3);
    table[0] = (struct option){help_option.name, no_argument, NULL, CODE_HELP};
    table[1] = (struct option){version_option.name, no_argument, NULL, CODE_VERSION};
    for (uint32_t i = 0; i < command->option_count; i++) {
        const FxOption *option = &command->options[i];
        table[i + 2] =
            (struct option){option->name, option->argument ? required_argument : no_argument, NULL,
                            CODE_FIRST_OPTION + (int)i};
    }
    return table;
}

static const char *short_options(FxArena *arena, const FxCommand *command) {
    FxText text = fx_text(arena);
    fx_text_print(&text, "-:%c", help_option.letter); /* operands in place, and no messages */
    for (uint32_t i = 0; i < command->option_count; i++)
        if (command->options[i].letter)
            fx_text_print(&text, "%c%s", command->options[i].letter,
                          command->options[i].argument ? ":" : "");
    return text.data;
}

static FxStatus take_operand(FxArena *arena, const FxCommand *command, FxCommandLine *line,
                             const char *operand, FxError *error) {
    if (line->file && !command->takes_many)
        return FX_FAIL(error, FX_BAD_USAGE, "expected one file, but got %s and %s", line->file,
                       operand);
    FX_PUSH(arena, line->files, operand);
    line->file = line->files.items[0];
    return FX_OK;
}

static FxStatus take_option(const FxCommand *command, int code, void *context, FxCommandLine *line,
                            FxError *error) {
    uint32_t index = 0;
    while (code != CODE_FIRST_OPTION + (int)index && code != command->options[index].letter)
        index++;
    line->given |= FX_OPTION_SET(index);
    const FxOption *option = &command->options[index];
    if (option->argument && !optarg[0])
        return FX_FAIL(error, FX_BAD_USAGE, "--%s needs a value", option->name);
    if (command->take(context, index, optarg, error) != FX_OK)
        return FX_FAIL(error, FX_BAD_USAGE, "--%s: %s", option->name, error->message);
    return FX_OK;
}

static FxStatus reject(const FxCommand *command, int code, const char *word, FxError *error) {
    if (code == ':')
        return FX_FAIL(error, FX_BAD_USAGE, "%s needs a value", word);
    if (optopt >= CODE_HELP)
        return FX_FAIL(error, FX_BAD_USAGE, "%.*s takes no value", (int)strcspn(word, "="), word);
    const char letter[] = {'-', (char)optopt, '\0'};
    return FX_FAIL(error, FX_BAD_USAGE, "unknown option %s; %s --help lists the options",
                   optopt ? letter : word, command->name);
}

FxStatus fx_command_parse(FxArena *arena, const FxCommand *command, int argc, char **argv,
                          void *context, FxCommandLine *line, FxError *error) {
    assert(command->option_count <= 64);
    const struct option *table = long_options(arena, command);
    const char *letters = short_options(arena, command);
    *line = (FxCommandLine){0};
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return reject(command, code, argv[optind - 1], error);
        line->is_answered = code == CODE_VERSION || code == CODE_HELP || code == help_option.letter;
        if (code == CODE_VERSION)
            printf("%s %s\n", command->name, PACKAGE_VERSION);
        else if (line->is_answered)
            print_help(arena, command);
        else if (code == CODE_OPERAND)
            FX_TRY(take_operand(arena, command, line, optarg, error));
        else
            FX_TRY(take_option(command, code, context, line, error));
        if (line->is_answered)
            return FX_OK;
    }
    for (int i = optind; i < argc; i++)
        FX_TRY(take_operand(arena, command, line, argv[i], error));
    return FX_OK;
}

/* Adds "-o, --digest or --expect" to the message. */
static void name_options(const FxCommand *command, FxOptionSet set, FxError *error) {
    for (const char *gap = ""; set; gap = set & (set - 1) ? ", " : " or ") {
        const FxOption *option = &command->options[__builtin_ctzll(set)];
        if (option->letter)
            fx_error_set(error, "%s%s-%c", error->message, gap, option->letter);
        else
            fx_error_set(error, "%s%s--%s", error->message, gap, option->name);
        set &= set - 1;
    }
}

static FxOptionSet first_of(FxOptionSet set) {
    return set & ~(set - 1);
}

FxStatus fx_command_check(const FxCommand *command, FxOptionSet given, const FxOptionRule *rules,
                          uint32_t count, FxError *error) {
    for (const FxOptionRule *rule = rules; rule < rules + count; rule++) {
        const bool is_alone = rule->needs && !(given & rule->needs);
        const FxOptionSet rivals = given & rule->excludes;
        if (!(given & rule->options) || (given & rule->unless) || (!is_alone && !rivals))
            continue;
        error->message[0] = '\0';
        name_options(command, first_of(given & rule->options), error);
        fx_error_set(error, "%s %s ", error->message, is_alone ? "needs" : "and");
        name_options(command, is_alone ? rule->needs : first_of(rivals), error);
        return FX_FAIL(error, FX_BAD_USAGE, "%s%s", error->message,
                       is_alone ? "" : " do not go together");
    }
    return FX_OK;
}

FxStatus fx_command_choose(const char *word, size_t length, const char *const *choices,
                           uint32_t count, uint32_t *choice, FxError *error) {
    for (*choice = 0; *choice < count; ++*choice)
        if (strlen(choices[*choice]) == length && strncmp(word, choices[*choice], length) == 0)
            return FX_OK;
    fx_error_set(error, "'%.*s' is not one of", (int)length, word);
    for (uint32_t i = 0; i < count; i++)
        fx_error_set(error, "%s%s %s", error->message, i ? "," : "", choices[i]);
    return FX_BAD_USAGE;
}
