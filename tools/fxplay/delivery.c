#include "tools/fxplay/delivery.h"

#include "tools/common/tool.h"
#include "tools/fxplay/sound_cut.h"
#include "tools/media/exr.h"
#include "tools/media/still.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool fx_is_still(const char *path) {
    const FxContainer *container = fx_container_of(path);
    return container && !container->muxer && !fx_sequence(path).is_numbered;
}

FxHash fx_hash_settings(const FxSession *session, const FxEncodingWish *alpha) {
    const FxFilm *film = &session->film;
    const FxPlayOptions *options = session->options;
    const double settings[] = {
        film->width,
        film->height,
        (double)film->fps.numerator / film->fps.denominator,
        film->shutter.samples,
        film->shutter.open,
        alpha->has_alpha,
        alpha->blends_light,
        options->device.inexact,
    };
    FxHash hash = fx_hash(session->info.hashes, sizeof session->info.hashes);
    hash = fx_hash_chain(hash, settings, sizeof settings);
    /* The scene's hashes hold the params as they were compiled. */
    for (uint32_t i = 0; i < session->info.param_count; i++) {
        const FxParamInfo param = fx_pack_param(session->pack, i);
        double values[4] = {0};
        const size_t size = fx_player_param(session->player, param.name, values) * sizeof *values;
        if (memcmp(values, param.values, size) != 0)
            hash = fx_hash_chain(fx_hash_chain(hash, param.name, strlen(param.name)), values, size);
    }
    return hash;
}

static FxStatus plan_video(FxDelivery *delivery, FxError *error) {
    const FxSession *session = delivery->session;
    const FxEncoding *encoding = &delivery->encoding;
    const FxWords *frames = &delivery->frames;
    FxSound sound;
    FX_TRY(fx_player_sound(session->player, &sound, error));
    const char *choice =
        fx_format(session->arena, "%s %d", encoding->codec->name, encoding->quality);
    FxHash hash = fx_hash_chain(delivery->settings, choice, strlen(choice));
    hash = fx_hash_chain(hash, frames->items, frames->count * sizeof *frames->items);
    delivery->video = (FxVideoSpec){
        .path = delivery->color.path,
        .encoding = *encoding,
        .width = session->film.width,
        .height = session->film.height,
        .rate = session->film.fps,
        .frame_count = frames->count,
        .sound = fx_sound_cut(session->arena, sound, session->film.fps, *frames),
        .stamp = fx_format(session->arena, "fxc %s", fx_hash_text(hash).text),
    };
    return FX_OK;
}

static FxStatus name_passes(FxDelivery *delivery, FxError *error) {
    const FxPlayOptions *options = delivery->session->options;
    const char *path = options->pass_names ? options->pass_names : options->output;
    const FxContainer *container = fx_container_of(path);
    if (!container)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--pass-names takes a name that -o would, such as aov/####.exr, not %s",
                       path);
    const FxSequence names = container->muxer ? (FxSequence){.path = path} : fx_sequence(path);
    for (uint32_t pass = 0; pass < FX_PASS_COUNT; pass++)
        if (options->passes[pass])
            delivery->passes[pass] =
                fx_sequence_beside(options->arena, &names, false, !fx_is_still(options->output),
                                   fx_format(options->arena, ".%s.exr", fx_pass_names[pass]));
    return FX_OK;
}

static FxStatus guard_files(const char *option, const FxSequence *names, const FxWords *frames,
                            FxError *error) {
    for (uint32_t i = 0; names->path && i < frames->count && (!i || names->is_numbered); i++) {
        char path[PATH_MAX];
        FX_TRY(fx_sequence_name(names, frames->items[i], path, error));
        FX_TRY(fx_guard_output(fx_tool_guard(), option, path, error));
    }
    return FX_OK;
}

FxStatus fx_delivery_plan(FxDelivery *delivery, const FxSession *session, const FxWords *frames,
                          FxError *error) {
    const FxPlayOptions *options = session->options;
    const FxFilm *film = &session->film;
    const char *path = options->output;
    *delivery = (FxDelivery){.session = session,
                             .frames = *frames,
                             .settings = fx_hash_settings(session, &options->encoding)};
    FX_TRY(fx_encoding_choose(path, &options->encoding, &delivery->encoding, error));
    FX_TRY(fx_encoding_check(&delivery->encoding, film->width, film->height, film->fps, error));
    delivery->is_video = delivery->encoding.container->muxer != NULL;
    delivery->color = delivery->is_video ? (FxSequence){.path = path} : fx_sequence(path);
    if (options->chunk_count && fx_is_still(path))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "every chunk would write %s; put #### in the name for the frame's number",
                       path);
    if (fx_is_still(path) && frames->count > 1)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s holds one frame, not %u; put #### in the name for the frame's number",
                       path, frames->count);
    FX_TRY(name_passes(delivery, error));
    FX_TRY(guard_files("-o", &delivery->color, frames, error));
    for (uint32_t pass = 0; pass < FX_PASS_COUNT; pass++)
        FX_TRY(guard_files("--passes", &delivery->passes[pass], frames, error));
    return delivery->is_video ? plan_video(delivery, error) : FX_OK;
}

FxStatus fx_delivery_fall_back(FxDelivery *delivery, FxError *error) {
    FxArena *arena = delivery->session->arena;
    if (fx_has_passes(delivery->session->options) && fx_exr_find(error) != FX_OK)
        return FX_FAIL(error, FX_MACHINE, "%s; leave out --passes", error->message);
    FxError lack;
    if (!delivery->encoding.codec->encoder ||
        (delivery->is_video ? fx_video_find(&delivery->video, &lack) : fx_exr_find(&lack)) == FX_OK)
        return FX_OK;
    delivery->lack = fx_format(arena, "%s", lack.message);
    delivery->color = fx_sequence_beside(arena, &delivery->color, true, delivery->is_video, ".png");
    delivery->encoding = fx_encoding_of_frames(&delivery->encoding);
    delivery->is_video = false;
    if (guard_files("-o", &delivery->color, &delivery->frames, error) != FX_OK)
        return FX_FAIL(error, FX_BAD_USAGE, "%s, and the frames cannot be kept as PNG: %s",
                       delivery->lack, error->message);
    fx_tool_say("%s; writing %s instead", delivery->lack, delivery->color.path);
    return FX_OK;
}

FxStatus fx_delivery_outcome(const FxDelivery *delivery, FxError *error) {
    if (!delivery->lack)
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE, "%s was not written, but its frames are in %s%s",
                   delivery->session->options->output, delivery->color.path,
                   delivery->video.path
                       ? "; --encode makes a video of them, with another codec or another FFmpeg"
                       : "");
}

FxStamp fx_stamp(FxHash settings, uint32_t pass, uint32_t frame) {
    FxStamp stamp;
    snprintf(stamp.text, sizeof stamp.text, "%s %s %u", fx_hash_text(settings).text,
             pass == FX_NONE ? "frame" : fx_pass_names[pass], frame);
    return stamp;
}

FxStillHeader fx_delivery_png(const FxDelivery *delivery, uint32_t frame) {
    FxStillHeader header = {
        .width = delivery->session->film.width,
        .height = delivery->session->film.height,
        .samples = delivery->encoding.codec->samples,
        .has_alpha = delivery->encoding.has_alpha,
        .blends_light = delivery->session->options->encoding.blends_light,
    };
    memcpy(header.stamp, fx_stamp(delivery->settings, FX_NONE, frame).text, sizeof header.stamp);
    return header;
}

FxBytes fx_read_frame_file(FxArena *arena, const FxSequence *names, uint32_t frame) {
    char path[PATH_MAX];
    struct stat status;
    FxBytes content = {0};
    FxError ignored;
    if (fx_sequence_name(names, frame, path, &ignored) == FX_OK && stat(path, &status) == 0 &&
        S_ISREG(status.st_mode))
        fx_file_read(arena, path, &content, &ignored);
    return content;
}

static bool has_file(const FxDelivery *delivery, uint32_t pass, uint32_t frame) {
    const FxCodec *codec = delivery->encoding.codec;
    const FxStamp stamp = fx_stamp(delivery->settings, pass, frame);
    FxArena arena = {0};
    const FxBytes content = fx_read_frame_file(
        &arena, pass == FX_NONE ? &delivery->color : &delivery->passes[pass], frame);
    const FxSamples samples = pass == FX_NONE ? codec->samples : FX_SAMPLES_FLOAT;
    FxStillHeader found;
    const bool is_there = fx_still_inspect(content, &found) && found.samples == samples &&
                          strcmp(found.stamp, stamp.text) == 0;
    fx_arena_free(&arena);
    return is_there;
}

static bool has_frame(const FxDelivery *delivery, uint32_t frame) {
    for (uint32_t pass = 0; pass < FX_PASS_COUNT; pass++)
        if (delivery->passes[pass].path && !has_file(delivery, pass, frame))
            return false;
    return delivery->is_video || has_file(delivery, FX_NONE, frame);
}

FxWords fx_delivery_missing(const FxDelivery *delivery) {
    FxWords missing = {0};
    for (uint32_t i = 0; i < delivery->frames.count; i++)
        if (!has_frame(delivery, delivery->frames.items[i]))
            FX_PUSH(delivery->session->arena, missing, delivery->frames.items[i]);
    if (delivery->is_video && (missing.count || !fx_video_exists(&delivery->video)))
        return delivery->frames;
    return missing;
}

FxWords fx_delivery_skip_existing(const FxDelivery *delivery) {
    const FxWords missing = fx_delivery_missing(delivery);
    if (missing.count < delivery->frames.count)
        fx_tool_say("%s has %u of %u frames already", delivery->color.path,
                    delivery->frames.count - missing.count, delivery->frames.count);
    return missing;
}
