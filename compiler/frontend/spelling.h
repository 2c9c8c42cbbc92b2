/* Finds what a misspelt word was meant to be: offer it each candidate, then read `best`. */
#ifndef FX_COMPILER_FRONTEND_SPELLING_H
#define FX_COMPILER_FRONTEND_SPELLING_H

#include <stddef.h>

typedef struct {
    const char *word;
    const char *best; /* null if none is close */
    size_t distance;
} FxSpelling;

void fx_spelling_offer(FxSpelling *spelling, const char *candidate);

#endif
