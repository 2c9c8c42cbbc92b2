#include "tools/media/seal.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/intreadwrite.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SUM_DIGITS = sizeof(FxHashText) - 1,
    MOST_WRAPPING = 8
};

typedef enum {
    FREE_BOX,     /* MP4 and MOV */
    VOID_ELEMENT, /* Matroska and WebM */
    GIF_COMMENT,
} Padding;

typedef struct {
    char bytes[MOST_WRAPPING + FX_STAMP_SIZE + SUM_DIGITS + 1];
    size_t size;
    size_t sum; /* where the hash goes */
} Seal;

static Padding padding_of(const FxContainer *container) {
    if (strcmp(container->muxer, "gif") == 0)
        return GIF_COMMENT;
    return strcmp(container->muxer, "mp4") == 0 || strcmp(container->muxer, "mov") == 0
               ? FREE_BOX
               : VOID_ELEMENT;
}

static Seal blank_seal(Padding padding, const char *stamp) {
    char text[FX_STAMP_SIZE + SUM_DIGITS + 1];
    const int length = snprintf(text, sizeof text, "%.*s %0*d", FX_STAMP_SIZE - 1,
                                stamp ? stamp : "fxc", SUM_DIGITS, 0);
    Seal seal;
    int size;
    if (padding == FREE_BOX)
        size = snprintf(seal.bytes, sizeof seal.bytes, "%c%c%c%cfree%s", 0, 0, 0, 8 + length, text);
    else if (padding == VOID_ELEMENT)
        size = snprintf(seal.bytes, sizeof seal.bytes, "\xec%c%s", 0x80 | length, text);
    else /* and then the byte that ends the file */
        size = snprintf(seal.bytes, sizeof seal.bytes, "\x21\xfe%c%s%c;", length, text, 0);
    seal.size = (size_t)size;
    seal.sum = seal.size - SUM_DIGITS - (padding == GIF_COMMENT ? 2 : 0);
    return seal;
}

static void add_block(void *hasher, FxBytes block) {
    fx_hasher_add(hasher, block.data, block.size);
}

/* `start` is the seal's place in the file. */
static bool fill_sum(Seal *seal, int descriptor, off_t start) {
    FxHasher *hasher = fx_hasher_new();
    const bool is_read = hasher && fx_file_scan(descriptor, (uint64_t)start, add_block, hasher);
    if (is_read) {
        fx_hasher_add(hasher, seal->bytes, seal->sum);
        memcpy(seal->bytes + seal->sum, fx_hash_text(fx_hasher_take(hasher)).text, SUM_DIGITS);
    }
    fx_hasher_free(hasher);
    return is_read;
}

/* Readers are strictest about what follows the segment, so the seal goes inside. FFmpeg gives the
 * segment's size eight bytes. */
static bool lengthen_segment(int descriptor, size_t extra) {
    static const char start[] = "\x18\x53\x80\x67\x01";
    uint8_t head[128] = {0};
    uint8_t *segment = pread(descriptor, head, sizeof head, 0) > 0
                           ? memmem(head, sizeof head - sizeof(uint64_t), start, sizeof start - 1)
                           : NULL;
    if (!segment)
        return false;
    uint8_t *size = segment + 4;
    AV_WB64(size, AV_RB64(size) + extra);
    return pwrite(descriptor, size, sizeof(uint64_t), size - head) == sizeof(uint64_t);
}

FxStatus fx_seal_add(FxNewFile *file, const FxContainer *container, const char *stamp,
                     FxError *error) {
    const Padding padding = padding_of(container);
    Seal seal = blank_seal(padding, stamp);
    errno = EIO;
    const off_t start = lseek(file->descriptor, padding == GIF_COMMENT ? -1 : 0, SEEK_END);
    if (start < 0 || (padding == VOID_ELEMENT && !lengthen_segment(file->descriptor, seal.size)) ||
        !fill_sum(&seal, file->descriptor, start))
        return FX_FAIL(error, FX_MACHINE, "cannot write %s: %s", file->name, strerror(errno));
    return fx_file_append(file, (FxBytes){seal.bytes, seal.size}, error);
}

bool fx_seal_holds(const char *path, const FxContainer *container, const char *stamp) {
    struct stat status;
    const int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    Seal seal = blank_seal(padding_of(container), stamp);
    char found[sizeof seal.bytes];
    const off_t start = status.st_size - (off_t)seal.size;
    const bool holds = pread(descriptor, found, seal.size, start) == (ssize_t)seal.size &&
                       memcmp(found, seal.bytes, seal.sum) == 0 &&
                       fill_sum(&seal, descriptor, start) &&
                       memcmp(found, seal.bytes, seal.size) == 0;
    close(descriptor);
    return holds;
}
