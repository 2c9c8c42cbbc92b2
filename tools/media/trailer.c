#include "tools/media/trailer.h"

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
    MAX_WRAPPING = 8
};

typedef enum {
    FREE_BOX,     /* MP4 and MOV */
    VOID_ELEMENT, /* Matroska and WebM */
    GIF_COMMENT,
} Padding;

typedef struct {
    char bytes[MAX_WRAPPING + FX_STAMP_SIZE + SUM_DIGITS + 1];
    size_t size;
    size_t sum; /* where the hash goes */
} Trailer;

static Padding padding_of(const FxContainer *container) {
    if (strcmp(container->muxer, "gif") == 0)
        return GIF_COMMENT;
    return strcmp(container->muxer, "mp4") == 0 || strcmp(container->muxer, "mov") == 0
               ? FREE_BOX
               : VOID_ELEMENT;
}

static Trailer blank_trailer(Padding padding, const char *stamp) {
    char text[FX_STAMP_SIZE + SUM_DIGITS + 1];
    const int length = snprintf(text, sizeof text, "%.*s %0*d", FX_STAMP_SIZE - 1,
                                stamp ? stamp : "fxc", SUM_DIGITS, 0);
    Trailer trailer;
    int size;
    if (padding == FREE_BOX)
        size = snprintf(trailer.bytes, sizeof trailer.bytes, "%c%c%c%cfree%s", 0, 0, 0, 8 + length,
                        text);
    else if (padding == VOID_ELEMENT)
        size = snprintf(trailer.bytes, sizeof trailer.bytes, "\xec%c%s", 0x80 | length, text);
    else /* and then the byte that ends the file */
        size = snprintf(trailer.bytes, sizeof trailer.bytes, "\x21\xfe%c%s%c;", length, text, 0);
    trailer.size = (size_t)size;
    trailer.sum = trailer.size - SUM_DIGITS - (padding == GIF_COMMENT ? 2 : 0);
    return trailer;
}

static void add_block(void *hasher, FxBytes block) {
    fx_hasher_add(hasher, block.data, block.size);
}

/* `start` is the trailer's place in the file. */
static bool fill_sum(Trailer *trailer, int descriptor, off_t start) {
    FxHasher *hasher = fx_hasher_new();
    const bool is_read = hasher && fx_file_scan(descriptor, (uint64_t)start, add_block, hasher);
    if (is_read) {
        fx_hasher_add(hasher, trailer->bytes, trailer->sum);
        memcpy(trailer->bytes + trailer->sum, fx_hash_text(fx_hasher_take(hasher)).text,
               SUM_DIGITS);
    }
    fx_hasher_free(hasher);
    return is_read;
}

/* Readers are strictest about what follows the segment, so the trailer goes inside. FFmpeg gives
 * the segment's size eight bytes. */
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

FxStatus fx_trailer_add(FxNewFile *file, const FxContainer *container, const char *stamp,
                        FxError *error) {
    const Padding padding = padding_of(container);
    Trailer trailer = blank_trailer(padding, stamp);
    errno = EIO;
    const off_t start = lseek(file->descriptor, padding == GIF_COMMENT ? -1 : 0, SEEK_END);
    if (start < 0 ||
        (padding == VOID_ELEMENT && !lengthen_segment(file->descriptor, trailer.size)) ||
        !fill_sum(&trailer, file->descriptor, start))
        return FX_FAIL(error, FX_MACHINE, "cannot write %s: %s", file->name, strerror(errno));
    return fx_file_append(file, (FxBytes){trailer.bytes, trailer.size}, error);
}

bool fx_trailer_verify(const char *path, const FxContainer *container, const char *stamp) {
    struct stat status;
    const int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    Trailer trailer = blank_trailer(padding_of(container), stamp);
    char found[sizeof trailer.bytes];
    const off_t start = status.st_size - (off_t)trailer.size;
    const bool holds = pread(descriptor, found, trailer.size, start) == (ssize_t)trailer.size &&
                       memcmp(found, trailer.bytes, trailer.sum) == 0 &&
                       fill_sum(&trailer, descriptor, start) &&
                       memcmp(found, trailer.bytes, trailer.size) == 0;
    close(descriptor);
    return holds;
}
