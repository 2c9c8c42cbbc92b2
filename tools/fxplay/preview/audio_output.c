#include "tools/fxplay/preview/audio_output.h"

enum {
    BLOCK = 512, /* instants */
    INSTANT_BYTES = 2 * sizeof(float),
};

void fx_audio_output_close(FxAudioOutput *audio_output) {
    if (audio_output->device)
        audio_output->sdl->SDL_CloseAudioDevice(audio_output->device);
    *audio_output = (FxAudioOutput){.sdl = audio_output->sdl};
}

static FxStatus open_device(FxAudioOutput *audio_output, uint32_t rate, FxError *error) {
    const FxSdl *sdl = audio_output->sdl;
    fx_audio_output_close(audio_output);
    audio_output->rate = rate;
    const SDL_AudioSpec wanted = {
        .freq = (int)rate, .format = AUDIO_F32SYS, .channels = 2, .samples = BLOCK};
    if (sdl->SDL_Init(SDL_INIT_AUDIO) == 0)
        audio_output->device = sdl->SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!audio_output->device)
        return FX_FAIL(error, FX_MACHINE, "there will be no sound: %s", sdl->SDL_GetError());
    sdl->SDL_PauseAudioDevice(audio_output->device, 0);
    return FX_OK;
}

FxStatus fx_audio_output_play(FxAudioOutput *audio_output, const FxControls *controls,
                              double seconds_passed, FxError *error) {
    const FxSdl *sdl = audio_output->sdl;
    const FxSound *sound = &controls->scene_info.sound;
    if (sound->rate && sound->rate != audio_output->rate)
        FX_TRY(open_device(audio_output, sound->rate, error));
    if (!audio_output->device)
        return FX_OK;
    const bool is_heard = fx_controls_is_playing(controls) && !controls->is_muted;
    const FxAudioFeed feed = fx_audio_sync_update(
        &audio_output->sync_state, &controls->transport, is_heard ? sound->rate : 0,
        sdl->SDL_GetQueuedAudioSize(audio_output->device) / INSTANT_BYTES, seconds_passed);
    if (feed.clears)
        sdl->SDL_ClearQueuedAudio(audio_output->device);
    for (uint32_t done = 0; done < feed.count; done += BLOCK) {
        const uint32_t count = feed.count - done < BLOCK ? feed.count - done : BLOCK;
        float pairs[2 * BLOCK];
        fx_sound_read(sound, feed.first + done, count, pairs);
        sdl->SDL_QueueAudio(audio_output->device, pairs, count * INSTANT_BYTES);
    }
    return FX_OK;
}
