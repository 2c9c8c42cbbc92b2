#include "compiler/assets/video/clip.h"

#include "base/cache.h"
#include "base/cores.h"
#include "format/decoder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    REVISION = 2, /* of what is cached */
    CACHE_GIB = 16,
    /* Of a copy, about this many pixels are decoded to see that it plays. */
    TRIED_PIXELS = 1 << 28,
};

/* An entry of the cache, which the frames' times follow. A copy has none, and no streams there. */
typedef struct {
    int16_t is_copy, format;
    FxColorTags tags;
    int32_t size[2];
    double duration;
    uint64_t matte_size;
} Summary;

typedef enum {
    SUMMARY,
    STREAM,
    MATTE
} Entry;

void fx_clip_add_time(FxArena *arena, FxClip *clip, double time) {
    const float near = clip->times.count ? (float)time : 0;
    FX_PUSH(arena, clip->times, near > time && near > 0 ? nextafterf(near, 0) : near);
}

/* All of a short stream; and of a long one, keys throughout and the frames at both ends. */
static FxStatus try_frames(FxDecoder *decoder, const FxStreamHeader *stream, uint32_t *words,
                           FxError *error) {
    const uint32_t count = stream->packet_count - stream->lead;
    const uint32_t length = fx_stream_frame_words(stream);
    const uint32_t budget = TRIED_PIXELS / (stream->width * stream->height);
    for (uint32_t frame = 0; frame < (count <= budget ? count : budget / 4); frame++)
        FX_TRY(fx_decoder_read(decoder, frame, words, length, error));
    const FxPacket *packets = fx_stream_packets(stream);
    for (uint32_t i = 0, next = stream->lead; count > budget && i < stream->packet_count; i++) {
        if (!packets[i].is_key || packets[i].frame < next)
            continue;
        FX_TRY(fx_decoder_read(decoder, packets[i].frame - stream->lead, words, length, error));
        next = packets[i].frame + count / FFMAX(budget / 8, 1);
    }
    return fx_decoder_read(decoder, count - 1, words, length, error);
}

static FxStatus try_stream(FxBytes stream, FxColorTags *tags, FxError *error) {
    if (!fx_stream_is_valid(stream))
        return FX_FAIL(error, FX_BAD_INPUT, "its packets cannot be kept as they are");
    uint32_t *words = calloc(fx_stream_frame_words(stream.data), sizeof *words);
    if (!words)
        return fx_media_no_memory(error);
    FxDecoder *decoder;
    FxStatus status = fx_decoder_open(stream, fx_core_count(), &decoder, error);
    if (status == FX_OK) {
        *tags = fx_decoder_tags(decoder);
        status = try_frames(decoder, stream.data, words, error);
    }
    fx_decoder_close(decoder);
    free(words);
    return status;
}

static FxHash key_of(FxHash clip, Entry entry) {
    return fx_hash_chain(clip, &entry, sizeof entry);
}

static bool load_cached(const FxCache *cache, FxHash key, FxBytes entry, FxClip *clip) {
    const Summary *summary = entry.data;
    *clip = (FxClip){.stream = fx_cache_get(cache, key_of(key, STREAM), NULL),
                     .matte = fx_cache_get(cache, key_of(key, MATTE), NULL),
                     .format = summary->format,
                     .tags = summary->tags,
                     .size = {summary->size[0], summary->size[1]},
                     .duration = summary->duration};
    clip->times.count = (uint32_t)((entry.size - sizeof *summary) / sizeof(float));
    clip->times.items = fx_arena_copy(cache->arena, summary + 1, clip->times.count, sizeof(float));
    return clip->stream.size && clip->matte.size == summary->matte_size;
}

static void remember(const FxCache *cache, FxHash key, const FxClip *clip, bool is_copy) {
    const Summary summary = {is_copy,        (int16_t)clip->format,
                             clip->tags,     {clip->size[0], clip->size[1]},
                             clip->duration, clip->matte.size};
    FxText entry = fx_text(cache->arena);
    fx_text_append(&entry, &summary, sizeof summary);
    if (!is_copy) {
        fx_text_append(&entry, clip->times.items, clip->times.count * sizeof(float));
        fx_cache_put(cache, key_of(key, STREAM), key, clip->stream);
        fx_cache_put(cache, key_of(key, MATTE), key, clip->matte);
    }
    fx_cache_put(cache, key_of(key, SUMMARY), key, (FxBytes){entry.data, entry.size});
    fx_cache_trim(cache, (uint64_t)CACHE_GIB << 30);
}

/* A file may be far larger than its part, so it is known by when it last changed, and not read. */
static FxStatus name_clip(FxArena *arena, const FxFootage *footage, FxFootageFile file,
                          FxClipRange part, FxHash *key, FxError *error) {
    struct stat status;
    if (stat(file.path, &status) != 0 || (size_t)status.st_size != file.content.size)
        return FX_FAIL(error, FX_BAD_INPUT, "it changed while it was being read");
    const char *name =
        fx_format(arena, "reel %d %s %u %d of %ju %ju %zu %jd.%ld", REVISION, PACKAGE_VERSION,
                  footage->media.av.avcodec_version(), file.wants_matte, (uintmax_t)status.st_dev,
                  (uintmax_t)status.st_ino, file.content.size, (intmax_t)status.st_ctim.tv_sec,
                  status.st_ctim.tv_nsec);
    *key = fx_hash_chain(fx_hash(name, strlen(name)), &part, sizeof part);
    return FX_OK;
}

FxStatus fx_clip_make(FxArena *arena, FxFootage *footage, FxFootageFile file, FxClipRange part,
                      FxClip *clip, FxError *error) {
    const FxCache cache = fx_cache_within(fx_cache_open(arena), "video");
    FxHash key;
    FX_TRY(name_clip(arena, footage, file, part, &key, error));
    const FxBytes entry = fx_cache_get(&cache, key_of(key, SUMMARY), NULL);
    const Summary *known = entry.size >= sizeof *known ? entry.data : NULL;
    if (known && !known->is_copy && load_cached(&cache, key, entry, clip))
        return FX_OK;
    FX_TRY(fx_clip_remux(arena, footage, file, part, clip, error));
    if (known && known->is_copy && clip->stream.size) {
        clip->tags = known->tags;
        return FX_OK;
    }
    /* Coding it again mends what is irregular, and finds where any damage is. */
    FxStatus status = try_stream(clip->stream, &clip->tags, error);
    if (status == FX_OK && clip->matte.size)
        status = try_stream(clip->matte, &(FxColorTags){0}, error);
    const bool is_copy = status == FX_OK;
    if (status == FX_BAD_INPUT)
        status = fx_clip_transcode(arena, footage, file, part, clip, error);
    if (status == FX_OK)
        remember(&cache, key, clip, is_copy);
    return status;
}
