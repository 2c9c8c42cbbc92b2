/* Passes that decode video. Each has a decoder of its own, so two clips of one file both play on.
 */
#include "base/cores.h"
#include "format/decoder.h"
#include "runtime/player_parts.h"

#include <stdlib.h>

struct FxPlayingVideo {
    FxPlayingVideo *next;
    const FxPass *pass;
    FxDecoder *decoder;
    uint64_t moment; /* when it was last used */
};

/* Closes those last used before a moment. */
static void close_older(FxVideos *videos, uint64_t moment) {
    for (FxPlayingVideo **link = &videos->playing; *link;) {
        FxPlayingVideo *video = *link;
        if (video->moment >= moment) {
            link = &video->next;
            continue;
        }
        *link = video->next;
        fx_decoder_close(video->decoder);
        free(video);
    }
}

void fx_videos_close(FxPlayer *player) {
    close_older(&player->videos, UINT64_MAX);
}

/* A film of many shots holds decoders only for those that it has just shown. */
static FxStatus find_video(FxPlayer *player, const FxPass *pass, FxPlayingVideo **video,
                           FxError *error) {
    FxVideos *videos = &player->videos;
    videos->moment += !videos->moment || videos->time != player->time;
    videos->time = player->time;
    for (*video = videos->playing; *video; *video = (*video)->next)
        if ((*video)->pass == pass)
            return FX_OK;
    close_older(videos, videos->moment - 1);
    const uint32_t threads = player->choice.threads ? player->choice.threads : fx_core_count();
    FxDecoder *decoder;
    FxStatus status =
        fx_decoder_open(player->plan->assets.items[pass->decode.stream], threads, &decoder, error);
    if (status == FX_OK && !(*video = malloc(sizeof **video)))
        status = FX_FAIL(error, FX_MACHINE, "out of memory");
    if (status != FX_OK) {
        fx_decoder_close(decoder);
        return status;
    }
    **video = (FxPlayingVideo){videos->playing, pass, decoder, 0};
    videos->playing = *video;
    return FX_OK;
}

FxStatus fx_videos_decode(FxPlayer *player, const FxPass *pass, FxError *error) {
    const FxDeviceColumn frame = fx_resources_column(player, pass->decode.frame);
    const FxDeviceColumn target = fx_resources_column(player, pass->decode.target);
    FxDevice *device = player->device;
    uint32_t number;
    FxPlayingVideo *video;
    FX_TRY(fx_resources_stage(player, target.buffer->length, error));
    FX_TRY(device->calls->read(device, frame, &number, error));
    FX_TRY(find_video(player, pass, &video, error));
    video->moment = player->videos.moment;
    FX_TRY(fx_decoder_read(video->decoder, number > INT32_MAX ? 0 : number, player->staging,
                           target.buffer->length, error));
    return device->calls->write(device, target, player->staging, error);
}
