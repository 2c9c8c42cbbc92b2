#include "runtime/confined/child/filter.h"

#include "base/arena.h"
#include "base/library.h"
#include "runtime/confined/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define SECCOMP_CALLS(X) \
    X(seccomp_init) X(seccomp_attr_set) X(seccomp_rule_add_array) X(seccomp_load)

typedef struct {
    SECCOMP_CALLS(FX_SYMBOL_POINTER)
} Seccomp;

#define SYMBOL(name) {#name, offsetof(Seccomp, name)},
static const FxLibrarySymbol symbols[] = {SECCOMP_CALLS(SYMBOL)};

#define ANY .condition = {0}
#define WHERE(argument, value) .condition = {argument, SCMP_CMP_EQ, value, 0}

static const struct {
    int call;
    struct scmp_arg_cmp condition;
} allowed[] = {
    {SCMP_SYS(recvfrom), WHERE(0, FX_CHILD_REQUESTS)},
    {SCMP_SYS(sendto), WHERE(0, FX_CHILD_ANSWERS)}, /* a connected stream takes no address */
    {SCMP_SYS(brk), ANY},
    {SCMP_SYS(mmap), WHERE(3, MAP_PRIVATE | MAP_ANONYMOUS)},
    {SCMP_SYS(mprotect), ANY},
    {SCMP_SYS(munmap), ANY},
    {SCMP_SYS(madvise), WHERE(2, MADV_HUGEPAGE)},
    {SCMP_SYS(futex), WHERE(1, FUTEX_WAIT_PRIVATE)},
    {SCMP_SYS(futex), WHERE(1, FUTEX_WAIT_BITSET_PRIVATE)},
    {SCMP_SYS(futex), WHERE(1, FUTEX_WAIT_BITSET_PRIVATE | FUTEX_CLOCK_REALTIME)},
    {SCMP_SYS(futex), WHERE(1, FUTEX_WAKE_PRIVATE)},
    {SCMP_SYS(clock_gettime), WHERE(0, CLOCK_MONOTONIC)},
    {SCMP_SYS(restart_syscall), ANY},
    {SCMP_SYS(exit_group), ANY},
    /* The pool's threads may still be starting. */
    {SCMP_SYS(rseq), ANY},
    {SCMP_SYS(set_robust_list), ANY},
    {SCMP_SYS(rt_sigprocmask), ANY},
};

static const struct {
    enum scmp_filter_attr name;
    uint32_t value;
} attributes[] = {
    {SCMP_FLTATR_API_SYSRAWRC, 1},
    {SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS},
    {SCMP_FLTATR_CTL_TSYNC, 1},
    /* Linux before 5.16 would slow every store, to guard secrets that this process lacks. */
    {SCMP_FLTATR_CTL_SSB, 1},
};

/* Gives a negated errno value. */
static int load_filter(const Seccomp *library) {
    scmp_filter_ctx filter = library->seccomp_init(SCMP_ACT_KILL_PROCESS);
    int result = filter ? 0 : -ENOSYS;
    for (size_t i = 0; i < FX_COUNT_OF(attributes) && !result; i++)
        result = library->seccomp_attr_set(filter, attributes[i].name, attributes[i].value);
    for (size_t i = 0; i < FX_COUNT_OF(allowed) && !result; i++)
        result =
            library->seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, allowed[i].call,
                                            allowed[i].condition.op != 0, &allowed[i].condition);
    return result ? result : library->seccomp_load(filter);
}

/* The system itself kills the process when the lifeline closes, so no kernel can prevent it. A
 * parent-death signal would come as soon as the host's one thread that attached had ended. */
static bool hold_lifeline(void) {
    return fcntl(FX_CHILD_LIFELINE, F_SETOWN, getpid()) == 0 &&
           fcntl(FX_CHILD_LIFELINE, F_SETSIG, SIGKILL) == 0 &&
           fcntl(FX_CHILD_LIFELINE, F_SETFL, O_ASYNC) == 0;
}

FxStatus fx_confine_self(FxError *error) {
    static const char *const file = "libseccomp.so.2";
    Seccomp library;
    FX_TRY(fx_library_load("it needs libseccomp", &file, 1, symbols, FX_COUNT_OF(symbols), &library,
                           error));
    closefrom(FX_CHILD_DESCRIPTORS);
    /* A core dump is a file. Unlike 0, a limit of 1 also stops one that would be piped. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1});
    if (!hold_lifeline())
        return FX_FAIL(error, FX_MACHINE, "fcntl: %s", strerror(errno));
    const int result = load_filter(&library);
    return result ? FX_FAIL(error, FX_MACHINE, "seccomp: %s", strerror(-result)) : FX_OK;
}
