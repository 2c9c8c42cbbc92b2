#include "compiler/frontend/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    MAX_WORD = 64
};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits between two words, ignoring case. Swapping two letters is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][MAX_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const bool differs =
                tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void fx_spelling_offer(FxSpelling *spelling, const char *candidate) {
    const size_t length = strlen(spelling->word);
    const size_t other = strlen(candidate);
    if (length > MAX_WORD || other > MAX_WORD || other > 2 * length || length > 2 * other ||
        strcmp(spelling->word, candidate) == 0)
        return;
    const size_t distance = edit_distance(spelling->word, length, candidate, other);
    /* A function and the type that it makes may differ only by a capital. */
    const bool wins_tie = spelling->best && distance == spelling->distance &&
                          strcasecmp(candidate, spelling->best) == 0 &&
                          *candidate == *spelling->word;
    if (distance <= (length + 1) / 3 &&
        (!spelling->best || distance < spelling->distance || wins_tie)) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}
