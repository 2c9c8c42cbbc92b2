#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void fx_error_set(FxError *error, const char *format, ...) {
    /* Through a copy, so that a new message may quote the old one. */
    FxError next;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    *error = next;
}
