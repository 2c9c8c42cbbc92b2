/* The listing that --digest prints and --expect reads: a line a frame, `FRAME STATE IMAGE`. */
#ifndef FX_TOOLS_FXPLAY_LISTING_H
#define FX_TOOLS_FXPLAY_LISTING_H

#include "base/hash.h"
#include "base/text.h"

typedef struct {
    uint32_t frame;
    FxHashText state, image;
} FxDigest;

typedef struct {
    const char *path;
    FX_LIST(FxDigest) digests; /* at least one, by rising frame */
} FxListing;

void fx_digest_print(const FxDigest *digest);

/* Blank lines and lines that start with # are skipped. */
FxStatus fx_listing_read(FxArena *arena, const char *path, FxListing *listing, FxError *error);
/* FX_BAD_INPUT if the listing lacks the frame. */
FxStatus fx_listing_find(const FxListing *listing, uint32_t frame, const FxDigest **digest,
                         FxError *error);
/* FX_BAD_INPUT if the listing has other hashes for the frame. */
FxStatus fx_listing_compare(const FxListing *listing, const FxDigest *digest, FxError *error);

#endif
