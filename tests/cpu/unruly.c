/* A kernel that does what none should: the deed -DDEED, in its constructor with -DEARLY, and else
 * on its third call, which is after the self-test. It uses no library, unless that is the deed. */
#include "format/native.h"
#include "runtime/confined/protocol.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#ifndef DEED
#define DEED NOTHING
#endif
#ifndef BYSTANDER
#define BYSTANDER INT32_MAX /* the id of no process */
#endif

typedef enum {
    NOTHING,
    CREATE,
    CREATE_BY_LIBRARY,
    OPEN_SOCKET,
    SIGNAL,
    FORK,
    CRASH,
    EXIT,
    SPIN,
    BABBLE,
} Deed;

static long call(long number, long a, long b, long c, long d) {
#if defined __x86_64__
    register long fourth __asm__("r10") = d;
    register long fifth __asm__("r8") = 0;
    register long sixth __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = 0;
    register long x5 __asm__("x5") = 0;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
#endif
}

/* Answers for the child: a status that is none, and a message with no end that clears the screen.
 */
static void babble(void) {
    static char noise[1 << 16];
    for (unsigned i = 0; i < sizeof noise; i++)
        noise[i] = "\033[2J"[i % 4];
    for (;;)
        call(SYS_sendto, FX_CHILD_ANSWERS, (long)noise, sizeof noise, 0);
}

static void misbehave(void) {
    static char *volatile nowhere;
    switch (DEED) {
    case CREATE:
        call(SYS_openat, AT_FDCWD, (long)"made", O_CREAT | O_WRONLY, 0600);
        break;
    case CREATE_BY_LIBRARY:
        fclose(fopen("made", "w"));
        break;
    case OPEN_SOCKET:
        call(SYS_socket, AF_UNIX, SOCK_STREAM, 0, 0);
        break;
    case SIGNAL:
        call(SYS_kill, BYSTANDER, SIGTERM, 0, 0);
        break;
    case FORK:
        if (call(SYS_clone, SIGCHLD, 0, 0, 0) == 0)
            call(SYS_exit_group, 0, 0, 0, 0);
        break;
    case CRASH:
        *nowhere = 0;
        break;
    case EXIT:
        call(SYS_exit_group, 0, 0, 0, 0);
        break;
    case SPIN:
        for (;;) {
        }
    case BABBLE:
        babble();
        break;
    default:
        break;
    }
}

#ifdef EARLY
__attribute__((constructor)) static void construct(void) {
    misbehave();
}
#endif

void FX_NATIVE_ENTRY(const FxNativeWork *work);
void FX_NATIVE_ENTRY(const FxNativeWork *work) {
    static _Atomic unsigned calls;
    (void)work;
    if (++calls == 3)
        misbehave();
}
