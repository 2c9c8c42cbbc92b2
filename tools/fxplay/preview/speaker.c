#include "tools/fxplay/preview/speaker.h"

enum {
    BLOCK = 512, /* instants */
    INSTANT_BYTES = 2 * sizeof(float),
};

void fx_speaker_close(FxSpeaker *speaker) {
    if (speaker->device)
        speaker->sdl->SDL_CloseAudioDevice(speaker->device);
    *speaker = (FxSpeaker){.sdl = speaker->sdl};
}

static FxStatus open_device(FxSpeaker *speaker, uint32_t rate, FxError *error) {
    const FxSdl *sdl = speaker->sdl;
    fx_speaker_close(speaker);
    speaker->rate = rate;
    const SDL_AudioSpec wanted = {
        .freq = (int)rate, .format = AUDIO_F32SYS, .channels = 2, .samples = BLOCK};
    if (sdl->SDL_Init(SDL_INIT_AUDIO) == 0)
        speaker->device = sdl->SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!speaker->device)
        return FX_FAIL(error, FX_MACHINE, "there will be no sound: %s", sdl->SDL_GetError());
    sdl->SDL_PauseAudioDevice(speaker->device, 0);
    return FX_OK;
}

FxStatus fx_speaker_play(FxSpeaker *speaker, const FxControls *controls, double seconds_passed,
                         FxError *error) {
    const FxSdl *sdl = speaker->sdl;
    const FxSound *sound = &controls->facts.sound;
    if (sound->rate && sound->rate != speaker->rate)
        FX_TRY(open_device(speaker, sound->rate, error));
    if (!speaker->device)
        return FX_OK;
    const bool is_heard = fx_controls_is_playing(controls) && !controls->is_muted;
    const FxFeed feed =
        fx_follow(&speaker->follower, &controls->transport, is_heard ? sound->rate : 0,
                  sdl->SDL_GetQueuedAudioSize(speaker->device) / INSTANT_BYTES, seconds_passed);
    if (feed.clears)
        sdl->SDL_ClearQueuedAudio(speaker->device);
    for (uint32_t done = 0; done < feed.count; done += BLOCK) {
        const uint32_t count = feed.count - done < BLOCK ? feed.count - done : BLOCK;
        float pairs[2 * BLOCK];
        fx_sound_read(sound, feed.first + done, count, pairs);
        sdl->SDL_QueueAudio(speaker->device, pairs, count * INSTANT_BYTES);
    }
    return FX_OK;
}
