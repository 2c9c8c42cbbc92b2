/* The listing that --digest prints and --expect reads: a line a frame, `FRAME STATE IMAGE`.
 *
 * The last digits of STATE are the mark of the release that compiled the pack, if it names one. */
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

/* `release` is from fx_pack_release. */
FxDigest fx_digest(uint32_t frame, FxHash state, FxHash image, const char *release);
void fx_digest_print(const FxDigest *digest);

/* Blank lines and lines that start with # are skipped. */
FxStatus fx_listing_read(FxArena *arena, const char *path, FxListing *listing, FxError *error);
/* FX_BAD_INPUT if the listing lacks the frame. */
FxStatus fx_listing_find(const FxListing *listing, uint32_t frame, const FxDigest **digest,
                         FxError *error);
/* FX_BAD_INPUT if the listing has other hashes for the frame. The marks may differ. */
FxStatus fx_listing_compare(const FxListing *listing, const FxDigest *digest, FxError *error);

#endif
