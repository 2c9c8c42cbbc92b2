#include "compiler/backend_c/toolchain.h"

#include "compiler/backend_c/process.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined __x86_64__
#define HOST_MACHINE EM_X86_64
#define HOST_FLAGS "-march=x86-64"
#elif defined __aarch64__
#define HOST_MACHINE EM_AARCH64
#define HOST_FLAGS "-march=armv8-a -mno-outline-atomics"
#else
#define HOST_MACHINE EM_NONE
#define HOST_FLAGS ""
#endif

typedef struct {
    uint16_t number; /* ELF's */
    const char *macro, *triple, *package;
} Machine;

static const Machine machines[] = {
    {EM_X86_64, "__x86_64__", "x86_64-linux-gnu", "gcc-x86-64-linux-gnu"},
    {EM_AARCH64, "__aarch64__", "aarch64-linux-gnu", "gcc-aarch64-linux-gnu"},
};

static const struct {
    uint16_t machine;
    const char *flags;
} targets[FX_TARGET_COUNT] = {
    [FX_TARGET_SCALAR] = {HOST_MACHINE, HOST_FLAGS " -DFX_LANES=1"},
    [FX_TARGET_X86_64] = {EM_X86_64, "-march=x86-64"},
    [FX_TARGET_X86_64_V3] = {EM_X86_64, "-march=x86-64-v3"},
    [FX_TARGET_X86_64_V4] = {EM_X86_64, "-march=x86-64-v4 -mprefer-vector-width=512"},
    [FX_TARGET_ARM64] = {EM_AARCH64, "-march=armv8-a -mno-outline-atomics"},
};

/* A kernel comes already optimised, so it needs few of GCC's passes. With these it builds in under
 * half the time of -O2, and runs as fast. */
static const char gcc_optimisation[] =
    "-O1 -ftrack-macro-expansion=0 "
    /* Those of -O2 that pay. */
    "-fira-region=one -fcaller-saves -fpeephole2 -falign-loops -freorder-blocks-algorithm=stc "
    "-fipa-ra -fstrict-aliasing "
    /* Those of -O1 that find nothing. */
    "-fno-tree-pta -fno-tree-ccp -fno-tree-copy-prop -fno-tree-dominator-opts -fno-thread-jumps "
    "-fno-tree-dse -fno-tree-sink -fno-tree-slsr -fno-tree-reassoc -fno-ipa-pure-const -fno-dse "
    "-fno-forward-propagate -fno-cprop-registers -fno-split-wide-types -fno-shrink-wrap "
    "-fno-ipa-reference -fno-ssa-backprop -fno-tree-phiprop -fno-tree-cselim -fno-tree-bit-ccp "
    "-fno-tree-builtin-call-dce -fno-tree-loop-ivcanon -fno-tree-scev-cprop -fno-ivopts "
    "-fno-compare-elim -fno-combine-stack-adjustments -fno-ira-share-spill-slots "
    "--param=max-combine-insns=2";

/* Some Arm cores run their instructions in order. */
static const char gcc_scheduling[] = "-fschedule-insns2";

/* GCC and Clang both take all of these. They follow those in $CC, and so override them. */
static const char common_flags[] =
    "-std=gnu11 -fno-tree-vectorize -fno-tree-slp-vectorize -w -pipe "
    /* The same bits. */
    "-fno-fast-math -ffp-contract=off -fno-math-errno "
    /* An object that needs no library. */
    "-fPIC -shared -ffreestanding -nostdlib -fno-stack-protector -Wl,-z,defs "
    /* Small, and with no trace of where or when it was made. */
    "-g0 -s -fno-ident -fno-asynchronous-unwind-tables -fno-unwind-tables "
    "-Wl,--build-id=none,-z,noseparate-code,-z,norelro";

/* What assembly.h needs, and no choice for one function that looks at its callers. If the file as a
 * whole is optimised, one kernel's constant may become a part of another's, with no length of its
 * own. So the functions are optimised by a pragma, which keeps the other flags since GCC 12. */
static const char batch_flags[] =
    "-S -O0 -ftoplevel-reorder -fno-lto -ffunction-sections -fdata-sections -fno-section-anchors "
    "-fno-ipa-profile -fno-ipa-modref";
const char fx_batch_pragma[] = "#pragma GCC optimize(\"O1\")\n";
enum {
    FIRST_BATCHING_GCC = 12
};

static const char blanks[] = " \t\n";

static void add_words(FxArena *arena, FxToolchain *toolchain, const char *text) {
    for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
        const size_t length = strcspn(text, blanks);
        FX_PUSH(arena, toolchain->arguments, fx_arena_string(arena, text, length));
        text += length;
    }
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static const char *find_program(FxArena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/usr/bin:/bin";; folders++) {
        const int length = (int)strcspn(folders, ":");
        const char *path = fx_format(arena, "%.*s%s/%s", length, folders, length ? "" : ".", name);
        if (is_program(path))
            return path;
        folders += length;
        if (!*folders)
            return NULL;
    }
}

/* The words before the first option are programs: two of them in "ccache gcc -m64". */
static bool is_program_word(const FxToolchain *toolchain, uint32_t index) {
    return index < toolchain->arguments.count && toolchain->arguments.items[index][0] != '-';
}

/* Follows links, since cc is usually one. Null if there is no such program. */
static const char *real_program(FxArena *arena, const char *name) {
    const char *path = find_program(arena, name);
    char real[PATH_MAX];
    return path && realpath(path, real) ? fx_format(arena, "%s", real) : NULL;
}

/* Every program counts, so that "ccache gcc" follows gcc too. */
static FxHash identify(FxArena *arena, const FxToolchain *toolchain) {
    FxHash identity = {0};
    for (uint32_t i = 0; is_program_word(toolchain, i); i++) {
        const char *real = real_program(arena, toolchain->arguments.items[i]);
        struct stat status;
        if (!real || stat(real, &status) != 0)
            continue;
        const int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        identity = fx_hash_chain(fx_hash_chain(identity, real, strlen(real)), stamp, sizeof stamp);
    }
    return identity;
}

/* Null for the scalar target, on a host that no other target is for. */
static const Machine *machine_of(FxTarget target) {
    for (size_t i = 0; i < FX_COUNT_OF(machines); i++)
        if (machines[i].number == targets[target].machine)
            return &machines[i];
    return NULL;
}

/* Null unless the target is for another machine than this one. */
static const Machine *foreign_machine_of(FxTarget target) {
    return targets[target].machine != HOST_MACHINE ? machine_of(target) : NULL;
}

/* Which flags are used depends on which compiler is there, and the command's hash must not. */
static FxHash hash_command(FxArena *arena, FxTarget target, const char *words) {
    FxToolchain known = {0};
    add_words(arena, &known, words);
    add_words(arena, &known, targets[target].flags);
    FxHash hash = fx_hash(&targets[target].machine, sizeof targets[target].machine);
    for (uint32_t i = 0; i < known.arguments.count; i++)
        hash = fx_hash_chain(hash, known.arguments.items[i], strlen(known.arguments.items[i]));
    hash = fx_hash_chain(hash, gcc_optimisation, sizeof gcc_optimisation);
    hash = fx_hash_chain(hash, gcc_scheduling, sizeof gcc_scheduling);
    hash = fx_hash_chain(hash, batch_flags, sizeof batch_flags);
    return fx_hash_chain(hash, common_flags, sizeof common_flags);
}

static FxToolchain locate(FxArena *arena, FxTarget target, const char *words, const char *advice) {
    FxToolchain toolchain = {target, .advice = advice};
    add_words(arena, &toolchain, words);
    toolchain.path = find_program(arena, toolchain.arguments.items[0]);
    toolchain.identity = identify(arena, &toolchain);
    toolchain.command = hash_command(arena, target, words);
    return toolchain;
}

static FxToolchain locate_own(FxArena *arena, FxTarget target) {
    const char *chosen = getenv("CC");
    return locate(arena, target, chosen && chosen[strspn(chosen, blanks)] ? chosen : "cc",
                  "install gcc or clang, or name a compiler in $CC");
}

static FxToolchain locate_cross(FxArena *arena, FxTarget target, const Machine *machine) {
    const char *gcc = fx_format(arena, "%s-gcc", machine->triple);
    const bool needs_clang = !find_program(arena, gcc) && find_program(arena, "clang");
    return locate(arena, target, needs_clang ? "clang" : gcc,
                  fx_format(arena, "install %s (Debian: %s) or clang", gcc, machine->package));
}

/* The cache keeps a byte under the command of $CC for a foreign target: whether a cross compiler
 * stands in. With no entry $CC is tried, which finds only kernels that it has built itself. */
FxToolchain fx_toolchain_find(const FxToolchainFinder *finder, FxTarget target) {
    const FxToolchain own = locate_own(finder->arena, target);
    const Machine *foreign = foreign_machine_of(target);
    if (!foreign)
        return own;
    const FxBytes verdict =
        fx_cache_get(finder->cache, own.command, own.path ? &own.identity : NULL);
    const bool needs_cross = verdict.size == 1 && *(const uint8_t *)verdict.data;
    return needs_cross ? locate_cross(finder->arena, target, foreign) : own;
}

/* Where its value starts, or null. */
static const char *defines(FxArena *arena, const FxText *macros, const char *name) {
    const char *line = fx_format(arena, "#define %s ", name);
    const char *found = memmem(macros->data, macros->size, line, strlen(line));
    return found ? found + strlen(line) : NULL;
}

static FxStatus ask_kind(FxArena *arena, const FxToolchain *toolchain, FxCompilerKind *kind,
                         FxError *error) {
    static const char *const query[] = {"-dM", "-E", "-x", "c", "-", NULL};
    const uint32_t count = toolchain->arguments.count;
    const char **arguments = FX_NEW(arena, const char *, count + FX_COUNT_OF(query));
    memcpy(arguments, toolchain->arguments.items, count * sizeof *arguments);
    memcpy(arguments + count, query, sizeof query);

    const FxBytes empty[2] = {{"", 0}, {"", 0}};
    FxCompilerProcess process;
    FX_TRY(fx_compiler_start(arena, toolchain->path, arguments, empty, &process, error));
    while (fx_compiler_read(&process)) {
    }
    FX_TRY(fx_compiler_finish(arena, &process, "to list its macros (-dM -E)", error));

    const char *version = defines(arena, &process.log, "__GNUC__");
    *kind = (FxCompilerKind){true, defines(arena, &process.log, "__clang__") != NULL, EM_NONE,
                             version ? strtol(version, NULL, 10) : 0};
    if (!kind->is_clang && !version)
        return FX_FAIL(error, FX_MACHINE,
                       "the C compiler %s is neither GCC nor Clang, since -dM -E lists the macros "
                       "of neither: name one of them in $CC",
                       process.name);
    for (size_t i = 0; i < FX_COUNT_OF(machines); i++)
        if (defines(arena, &process.log, machines[i].macro))
            kind->machine = machines[i].number;
    return FX_OK;
}

/* Clang builds for any machine, and GCC for one. */
static bool can_build(FxCompilerKind kind, FxTarget target) {
    return kind.is_clang || kind.machine == targets[target].machine;
}

static FxStatus add_flags(FxArena *arena, FxToolchain *toolchain, FxCompilerKind kind,
                          FxError *error) {
    const FxTarget target = toolchain->target;
    const Machine *machine = machine_of(target);
    if (!can_build(kind, target))
        return FX_FAIL(error, FX_MACHINE,
                       "the C compiler %s is for another machine, and cannot build for %s: %s",
                       toolchain->arguments.items[0], fx_target_names[target], toolchain->advice);
    if (machine && kind.machine != machine->number)
        add_words(arena, toolchain, fx_format(arena, "--target=%s", machine->triple));
    const Machine *foreign = foreign_machine_of(target);
    if (foreign && kind.is_clang &&
        !find_program(arena, fx_format(arena, "%s-ld", foreign->triple)))
        add_words(arena, toolchain, "-fuse-ld=lld");
    add_words(arena, toolchain, targets[target].flags);
    add_words(arena, toolchain, kind.is_clang ? "-O2" : gcc_optimisation);
    if (!kind.is_clang && targets[target].machine != EM_X86_64)
        add_words(arena, toolchain, gcc_scheduling);
    add_words(arena, toolchain, common_flags);
    toolchain->takes_batches = !kind.is_clang && kind.version >= FIRST_BATCHING_GCC;
    return FX_OK;
}

FxStatus fx_toolchain_configure(FxToolchainFinder *finder, FxTarget target, FxToolchain *toolchain,
                                FxError *error) {
    FxArena *arena = finder->arena;
    *toolchain = locate_own(arena, target);
    if (toolchain->path && !finder->own.is_known)
        FX_TRY(ask_kind(arena, toolchain, &finder->own, error));
    FxCompilerKind kind = finder->own;

    const Machine *foreign = foreign_machine_of(target);
    const uint8_t needs_cross = foreign && !can_build(kind, target);
    if (foreign)
        fx_cache_put(finder->cache, toolchain->command, toolchain->identity,
                     (FxBytes){&needs_cross, 1});
    if (needs_cross) {
        *toolchain = locate_cross(arena, target, foreign);
        if (toolchain->path)
            FX_TRY(ask_kind(arena, toolchain, &kind, error));
    }
    return toolchain->path ? add_flags(arena, toolchain, kind, error) : FX_OK;
}

const char *const *fx_toolchain_command(FxArena *arena, const FxToolchain *toolchain,
                                        FxTranslation translation, const char *output) {
    FxToolchain run = {0};
    for (uint32_t i = 0; i < toolchain->arguments.count; i++)
        FX_PUSH(arena, run.arguments, toolchain->arguments.items[i]);
    if (translation == FX_C_TO_ASSEMBLY)
        add_words(arena, &run, batch_flags);
    add_words(arena, &run,
              translation == FX_ASSEMBLY_TO_OBJECT ? "-x assembler - -o" : "-x c - -o");
    FX_PUSH(arena, run.arguments, output);
    FX_PUSH(arena, run.arguments, NULL);
    return run.arguments.items;
}

bool fx_toolchain_made(const FxToolchain *toolchain, FxBytes object) {
    Elf64_Ehdr header;
    if (object.size < sizeof header)
        return false;
    memcpy(&header, object.data, sizeof header);
    const uint16_t machine = targets[toolchain->target].machine;
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type == ET_DYN &&
           (machine == EM_NONE || header.e_machine == machine);
}
