#include "tools/fxplay/listing.h"

#include "base/file.h"
#include "base/utf8.h"
#include "tools/common/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A mark is its tag, and then two decimal digits for each of the release's three numbers. */
static const char mark_tag[] = "fc";
enum {
    TAG_DIGITS = sizeof mark_tag - 1,
    RELEASE_DIGITS = 6,
    RELEASE_START = sizeof(FxHashText) - 1 - RELEASE_DIGITS,
    MARK_START = RELEASE_START - TAG_DIGITS
};

static const char blanks[] = " \t\r";

FxDigest fx_digest(uint32_t frame, FxHash state, FxHash image, const char *release) {
    FxDigest digest = {frame, fx_hash_text(state), fx_hash_text(image)};
    if (!release)
        return digest;
    memcpy(digest.state.text + MARK_START, mark_tag, TAG_DIGITS);
    for (char *pair = digest.state.text + RELEASE_START; *pair; pair += 2) {
        uint32_t number = 0;
        if (fx_scan_whole(&release, &number) && *release == '.')
            release++;
        pair[0] = (char)('0' + number / 10 % 10);
        pair[1] = (char)('0' + number % 10);
    }
    return digest;
}

/* As its digits spell it: 200 is 0.2.0. A hash with no mark is from 0.1. */
static uint32_t release_of(const FxDigest *digest) {
    const char *digits = digest->state.text + RELEASE_START;
    uint32_t release;
    const bool is_marked = memcmp(digest->state.text + MARK_START, mark_tag, TAG_DIGITS) == 0 &&
                           fx_scan_whole(&digits, &release) && !*digits;
    return is_marked ? release : 100;
}

void fx_digest_print(const FxDigest *digest) {
    printf("%u %s %s\n", digest->frame, digest->state.text, digest->image.text);
}

static bool scan_hash(const char **cursor, FxHashText *hash) {
    const size_t gap = strspn(*cursor, blanks);
    const size_t length = sizeof hash->text - 1;
    if (!gap || strspn(*cursor + gap, "0123456789abcdef") != length)
        return false;
    snprintf(hash->text, sizeof hash->text, "%.*s", (int)length, *cursor + gap);
    *cursor += gap + length;
    return true;
}

static bool at_line_end(const char *cursor) {
    cursor += strspn(cursor, blanks);
    return !*cursor || *cursor == '\n';
}

static bool parse_digest(const char *line, FxDigest *digest) {
    return fx_scan_whole(&line, &digest->frame) && scan_hash(&line, &digest->state) &&
           scan_hash(&line, &digest->image) && at_line_end(line);
}

static int by_frame(const void *a, const void *b) {
    const uint32_t first = ((const FxDigest *)a)->frame;
    const uint32_t second = ((const FxDigest *)b)->frame;
    return (first > second) - (first < second);
}

FxStatus fx_listing_read(FxArena *arena, const char *path, FxListing *listing, FxError *error) {
    FxBytes content;
    FX_TRY(fx_file_read(arena, path, &content, error));
    bool is_whole;
    content = fx_utf8_from_file(arena, content, &is_whole);
    if (!is_whole || strlen(content.data) != content.size)
        return FX_FAIL(error, FX_BAD_INPUT, "%s is not a listing from --digest", path);
    *listing = (FxListing){.path = path};
    const char *line = content.data;
    for (uint32_t number = 1; *line; number++) {
        FxDigest digest;
        if (parse_digest(line, &digest))
            FX_PUSH(arena, listing->digests, digest);
        else if (*line != '#' && !at_line_end(line))
            return FX_FAIL(error, FX_BAD_INPUT,
                           "%s:%u: expected FRAME STATE IMAGE, as --digest prints", path, number);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    if (!listing->digests.count)
        return FX_FAIL(error, FX_BAD_INPUT, "%s lists no frames", path);
    FxDigest *digests = listing->digests.items;
    qsort(digests, listing->digests.count, sizeof *digests, by_frame);
    for (uint32_t i = 1; i < listing->digests.count; i++)
        if (digests[i].frame == digests[i - 1].frame)
            return FX_FAIL(error, FX_BAD_INPUT, "%s lists frame %u twice", path, digests[i].frame);
    return FX_OK;
}

FxStatus fx_listing_find(const FxListing *listing, uint32_t frame, const FxDigest **digest,
                         FxError *error) {
    const FxDigest key = {.frame = frame};
    *digest = bsearch(&key, listing->digests.items, listing->digests.count, sizeof key, by_frame);
    if (!*digest)
        return FX_FAIL(error, FX_BAD_INPUT, "%s does not list frame %u", listing->path, frame);
    return FX_OK;
}

static FxStatus compare(const char *path, const FxDigest *digest, const FxDigest *expected,
                        size_t state_digits, FxError *error) {
    if (strncmp(digest->state.text, expected->state.text, state_digits) != 0)
        return FX_FAIL(error, FX_BAD_INPUT, "frame %u: the state is %s, but %s has %s",
                       digest->frame, digest->state.text, path, expected->state.text);
    if (strcmp(digest->image.text, expected->image.text) != 0)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "frame %u: the state matches, but the image is %s and %s has %s",
                       digest->frame, digest->image.text, path, expected->image.text);
    return FX_OK;
}

FxStatus fx_listing_compare(const FxListing *listing, const FxDigest *digest, FxError *error) {
    const FxDigest *expected;
    FX_TRY(fx_listing_find(listing, digest->frame, &expected, error));
    const uint32_t listed = release_of(expected);
    const uint32_t played = release_of(digest);
    if (listed == played)
        return compare(listing->path, digest, expected, sizeof(FxHashText), error);
    if (compare(listing->path, digest, expected, MARK_START, error) == FX_OK)
        return FX_OK;
    return FX_FAIL(error, FX_BAD_INPUT,
                   "%s. The listing was made with another release: its pack came from fxc "
                   "%u.%u.%u and this one from %u.%u.%u, and a scene's bits may change between "
                   "releases. Make it again with --digest",
                   error->message, listed / 10000, listed / 100 % 100, listed % 100, played / 10000,
                   played / 100 % 100, played % 100);
}
