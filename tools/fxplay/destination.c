#include "tools/fxplay/destination.h"

#include "tools/common/command.h"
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

FxHash fx_hash_settings(const FxSession *session, const FxEncodingRequest *alpha) {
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

static FxStatus plan_video(FxDestination *destination, FxError *error) {
    const FxSession *session = destination->session;
    const FxEncoding *encoding = &destination->encoding;
    const FxWords *frames = &destination->frames;
    FxSound sound;
    FX_TRY(fx_player_sound(session->player, &sound, error));
    const char *choice =
        fx_format(session->arena, "%s %d", encoding->codec->name, encoding->quality);
    FxHash hash = fx_hash_chain(destination->settings, choice, strlen(choice));
    hash = fx_hash_chain(hash, frames->items, frames->count * sizeof *frames->items);
    destination->video = (FxVideoSpec){
        .path = destination->color.path,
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

/* Each once, in the pack's order. */
static FxStatus choose_passes(FxDestination *destination, FxError *error) {
    const FxSession *session = destination->session;
    const char *text = session->options->passes;
    if (!text)
        return FX_OK;
    FX_LIST(FxPlaneInfo) aovs = {0};
    FX_LIST(const char *) names = {0};
    FxPlaneInfo plane;
    for (uint32_t i = 0; (plane = fx_pack_plane(session->pack, i)).name; i++)
        if (plane.is_aov) {
            FX_PUSH(session->arena, aovs, plane);
            FX_PUSH(session->arena, names, plane.name);
        }
    bool *is_chosen = FX_NEW(session->arena, bool, aovs.count);
    do {
        const size_t length = strcspn(text, ",");
        uint32_t choice;
        if (fx_command_choose(text, length, names.items, names.count, &choice, error) != FX_OK)
            return FX_FAIL(error, FX_BAD_USAGE, "--passes: %s", error->message);
        is_chosen[choice] = true;
        text += length;
    } while (*text++);
    for (uint32_t i = 0; i < aovs.count; i++)
        if (is_chosen[i])
            FX_PUSH(session->arena, destination->passes, (FxPassFiles){.plane = aovs.items[i]});
    return FX_OK;
}

static FxStatus name_passes(FxDestination *destination, FxError *error) {
    const FxPlayOptions *options = destination->session->options;
    const char *path = options->pass_names ? options->pass_names : options->output;
    const FxContainer *container = fx_container_of(path);
    if (!container)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--pass-names takes a name that -o would, such as aov/####.exr, not %s",
                       path);
    const FxSequence names = container->muxer ? (FxSequence){.path = path} : fx_sequence(path);
    for (uint32_t i = 0; i < destination->passes.count; i++) {
        FxPassFiles *pass = &destination->passes.items[i];
        pass->names =
            fx_sequence_beside(options->arena, &names, false, !fx_is_still(options->output),
                               fx_format(options->arena, ".%s.exr", pass->plane.name));
    }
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

FxStatus fx_destination_plan(FxDestination *destination, const FxSession *session,
                             const FxWords *frames, FxError *error) {
    const FxPlayOptions *options = session->options;
    const FxFilm *film = &session->film;
    const char *path = options->output;
    *destination = (FxDestination){.session = session,
                                   .frames = *frames,
                                   .settings = fx_hash_settings(session, &options->encoding)};
    FX_TRY(fx_encoding_choose(path, &options->encoding, &destination->encoding, error));
    FX_TRY(fx_encoding_check(&destination->encoding, film->width, film->height, film->fps, error));
    destination->is_video = destination->encoding.container->muxer != NULL;
    destination->color = destination->is_video ? (FxSequence){.path = path} : fx_sequence(path);
    if (options->chunk_count && fx_is_still(path))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "every chunk would write %s; put #### in the name for the frame's number",
                       path);
    if (fx_is_still(path) && frames->count > 1)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s holds one frame, not %u; put #### in the name for the frame's number",
                       path, frames->count);
    FX_TRY(choose_passes(destination, error));
    FX_TRY(name_passes(destination, error));
    FX_TRY(guard_files("-o", &destination->color, frames, error));
    for (uint32_t i = 0; i < destination->passes.count; i++)
        FX_TRY(guard_files("--passes", &destination->passes.items[i].names, frames, error));
    return destination->is_video ? plan_video(destination, error) : FX_OK;
}

FxStatus fx_destination_fall_back(FxDestination *destination, FxError *error) {
    FxArena *arena = destination->session->arena;
    if (destination->passes.count && fx_exr_find(error) != FX_OK)
        return FX_FAIL(error, FX_MACHINE, "%s; leave out --passes", error->message);
    FxError lack;
    if (!destination->encoding.codec->encoder ||
        (destination->is_video ? fx_video_find(&destination->video, &lack) : fx_exr_find(&lack)) ==
            FX_OK)
        return FX_OK;
    destination->lack = fx_format(arena, "%s", lack.message);
    destination->color =
        fx_sequence_beside(arena, &destination->color, true, destination->is_video, ".png");
    destination->encoding = fx_encoding_of_frames(&destination->encoding);
    destination->is_video = false;
    if (guard_files("-o", &destination->color, &destination->frames, error) != FX_OK)
        return FX_FAIL(error, FX_BAD_USAGE, "%s, and the frames cannot be kept as PNG: %s",
                       destination->lack, error->message);
    fx_tool_say("%s; writing %s instead", destination->lack, destination->color.path);
    return FX_OK;
}

FxStatus fx_destination_outcome(const FxDestination *destination, FxError *error) {
    if (!destination->lack)
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE, "%s was not written, but its frames are in %s%s",
                   destination->session->options->output, destination->color.path,
                   destination->video.path
                       ? "; --encode makes a video of them, with another codec or another FFmpeg"
                       : "");
}

FxStamp fx_stamp(FxHash settings, const FxPassFiles *pass, uint32_t frame) {
    FxStamp stamp;
    snprintf(stamp.text, sizeof stamp.text, "%s %.19s %u", fx_hash_text(settings).text,
             pass ? pass->plane.name : "frame", frame);
    return stamp;
}

FxStillHeader fx_destination_png(const FxDestination *destination, uint32_t frame) {
    FxStillHeader header = {
        .width = destination->session->film.width,
        .height = destination->session->film.height,
        .samples = destination->encoding.codec->samples,
        .has_alpha = destination->encoding.has_alpha,
        .blends_light = destination->session->options->encoding.blends_light,
    };
    memcpy(header.stamp, fx_stamp(destination->settings, NULL, frame).text, sizeof header.stamp);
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

static bool has_file(const FxDestination *destination, const FxPassFiles *pass, uint32_t frame) {
    const FxCodec *codec = destination->encoding.codec;
    const FxStamp stamp = fx_stamp(destination->settings, pass, frame);
    FxArena arena = {0};
    const FxBytes content =
        fx_read_frame_file(&arena, pass ? &pass->names : &destination->color, frame);
    const FxSamples samples = pass ? FX_SAMPLES_FLOAT : codec->samples;
    FxStillHeader found;
    const bool is_there = fx_still_inspect(content, &found) && found.samples == samples &&
                          strcmp(found.stamp, stamp.text) == 0;
    fx_arena_free(&arena);
    return is_there;
}

static bool has_frame(const FxDestination *destination, uint32_t frame) {
    for (uint32_t i = 0; i < destination->passes.count; i++)
        if (!has_file(destination, &destination->passes.items[i], frame))
            return false;
    return destination->is_video || has_file(destination, NULL, frame);
}

FxWords fx_destination_missing(const FxDestination *destination) {
    FxWords missing = {0};
    for (uint32_t i = 0; i < destination->frames.count; i++)
        if (!has_frame(destination, destination->frames.items[i]))
            FX_PUSH(destination->session->arena, missing, destination->frames.items[i]);
    if (destination->is_video && (missing.count || !fx_video_exists(&destination->video)))
        return destination->frames;
    return missing;
}

FxWords fx_destination_skip_existing(const FxDestination *destination) {
    const FxWords missing = fx_destination_missing(destination);
    if (missing.count < destination->frames.count)
        fx_tool_say("%s has %u of %u frames already", destination->color.path,
                    destination->frames.count - missing.count, destination->frames.count);
    return missing;
}
