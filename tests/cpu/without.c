/* usage: without CALL,... COMMAND...
 * Runs a command as if on a system that refuses those system calls. */
#include <errno.h>
#include <seccomp.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (count < 3 || !filter)
        return 125;
    while (arguments[1]) {
        const int call = seccomp_syscall_resolve_name(strsep(&arguments[1], ","));
        if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), call, 0) != 0)
            return 125;
    }
    if (seccomp_load(filter) == 0)
        execvp(arguments[2], arguments + 2);
    return 125;
}
