#include "compiler/backend_c/toolchain.h"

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

static const struct {
    uint16_t machine;
    const char *triple, *package, *flags;
} targets[FX_TARGET_COUNT] = {
    [FX_TARGET_SCALAR] = {HOST_MACHINE, NULL, NULL, HOST_FLAGS " -DFX_LANES=1"},
    [FX_TARGET_X86_64] = {EM_X86_64, "x86_64-linux-gnu", "gcc-x86-64-linux-gnu", "-march=x86-64"},
    [FX_TARGET_X86_64_V3] = {EM_X86_64, "x86_64-linux-gnu", "gcc-x86-64-linux-gnu",
                             "-march=x86-64-v3"},
    [FX_TARGET_X86_64_V4] = {EM_X86_64, "x86_64-linux-gnu", "gcc-x86-64-linux-gnu",
                             "-march=x86-64-v4 -mprefer-vector-width=512"},
    [FX_TARGET_ARM64] = {EM_AARCH64, "aarch64-linux-gnu", "gcc-aarch64-linux-gnu",
                         "-march=armv8-a -mno-outline-atomics"},
};

/* A kernel comes already optimised, so of -O2 it needs only the passes over machine code. With GCC
 * that builds in two thirds of the time, and runs as fast. */
static const char gcc_optimisation[] =
    "-O1 -fira-region=one -fschedule-insns2 -fcaller-saves -fpeephole2 -fexpensive-optimizations "
    "-falign-loops -freorder-blocks-algorithm=stc -fipa-ra -fstrict-aliasing";

/* GCC and Clang both take all of these. They follow those in $CC, and so override them. */
static const char common_flags[] =
    "-std=gnu11 -fno-tree-vectorize -fno-tree-slp-vectorize -w -pipe "
    /* The same bits. */
    "-fno-fast-math -ffp-contract=off -fno-math-errno "
    /* An object that needs no library. */
    "-fPIC -shared -ffreestanding -nostdlib -fno-stack-protector -Wl,-z,defs "
    /* Small, and with no trace of where or when it was made. */
    "-g0 -s -fno-ident -fno-asynchronous-unwind-tables -fno-unwind-tables "
    "-Wl,--build-id=none,-z,noseparate-code,-z,norelro "
    "-x c - -o";

static void add_words(FxArena *arena, FxToolchain *toolchain, const char *text) {
    static const char blanks[] = " \t\n";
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

static bool is_named(FxArena *arena, const FxToolchain *toolchain, const char *part) {
    for (uint32_t i = 0; is_program_word(toolchain, i); i++) {
        const char *word = toolchain->arguments.items[i];
        const char *real = real_program(arena, word);
        if (strstr(basename(real ? real : word), part))
            return true;
    }
    return false;
}

static void make_foreign(FxArena *arena, FxToolchain *toolchain) {
    const char *triple = targets[toolchain->target].triple;
    const char *cross = fx_format(arena, "%s-gcc", triple);
    toolchain->advice = fx_format(arena, "install %s (Debian: %s) or clang", cross,
                                  targets[toolchain->target].package);
    const char *machine = fx_arena_string(arena, triple, strcspn(triple, "-"));
    if (!is_named(arena, toolchain, "clang") && !is_named(arena, toolchain, machine)) {
        const bool needs_clang = !find_program(arena, cross) && find_program(arena, "clang");
        toolchain->arguments.count = 0;
        add_words(arena, toolchain, needs_clang ? "clang" : cross);
    }
    if (!is_named(arena, toolchain, "clang"))
        return;
    add_words(arena, toolchain, fx_format(arena, "--target=%s", triple));
    if (!find_program(arena, fx_format(arena, "%s-ld", triple)))
        add_words(arena, toolchain, "-fuse-ld=lld");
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

FxToolchain fx_toolchain_find(FxArena *arena, FxTarget target) {
    FxToolchain toolchain = {.target = target,
                             .advice = "install gcc or clang, or name a compiler in $CC"};
    const char *chosen = getenv("CC");
    add_words(arena, &toolchain, chosen ? chosen : "");
    if (toolchain.arguments.count == 0)
        add_words(arena, &toolchain, "cc");
    if (targets[target].machine != HOST_MACHINE)
        make_foreign(arena, &toolchain);
    toolchain.path = find_program(arena, toolchain.arguments.items[0]);
    toolchain.identity = identify(arena, &toolchain);
    add_words(arena, &toolchain, targets[target].flags);

    /* Which flags are used depends on which compiler is there, and the command's hash must not. */
    toolchain.command = fx_hash(&targets[target].machine, sizeof targets[target].machine);
    for (uint32_t i = 0; i < toolchain.arguments.count; i++) {
        const char *word = toolchain.arguments.items[i];
        toolchain.command = fx_hash_chain(toolchain.command, word, strlen(word));
    }
    toolchain.command = fx_hash_chain(toolchain.command, gcc_optimisation, sizeof gcc_optimisation);
    toolchain.command = fx_hash_chain(toolchain.command, common_flags, sizeof common_flags);
    const bool is_gcc = is_named(arena, &toolchain, "gcc") && !is_named(arena, &toolchain, "clang");
    add_words(arena, &toolchain, is_gcc ? gcc_optimisation : "-O2");
    add_words(arena, &toolchain, common_flags);
    return toolchain;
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
