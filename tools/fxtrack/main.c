/* fxtrack: describes a recording, prints it, or takes it to other tools. */
#include "tools/common/command.h"
#include "tools/common/sequence.h"
#include "tools/common/tool.h"
#include "tools/fxtrack/jobs.h"
#include "tools/fxtrack/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum {
    OUTPUT,
    FRAMES,
    ONLY,
    MAP,
    LIMIT,
    LOCAL,
    ORIGIN,
    RADIUS,
    CAMERA,
    SIZE,
    CODEC,
    QUALITY,
    QUICK,
} Option;

static const FxOption table[] = {
    [OUTPUT] = {"output", 'o', "FILE", "export .fbx .glb .csv ####.ply .mid .mp4 or .fxt"},
    [FRAMES] = {"frames", 0, "LIST", "only these frames: 0-59,70,80-99:2"},
    [ONLY] = {"only", 0, "NAMES", "export only these classes or simulations: camera,swarm"},
    [MAP] = {"map", 0, "ROLE=NAME", "give a component a meaning: position=localPosition"},
    [LIMIT] = {"limit", 0, "N", "keep only the first N particles"},
    [LOCAL] = {"local", 0, NULL, "CSV, PLY: keep particles in their simulation's own space"},
    [ORIGIN] = {"origin", 0, "NAME", "measure positions from this camera or group, as it moves"},
    [RADIUS] = {"radius", 0, "R", "FBX, GLB, video: a particle's radius (default: 0.5)"},
    [CAMERA] = {"camera", 0, "NAME", "video: look through this viewpoint"},
    [SIZE] = {"size", 0, "WxH", "FBX, GLB, video: override the picture's size"},
    [CODEC] = {"codec", 0, "NAME", "video: as for fxplay"},
    [QUALITY] = {"quality", 0, "N", "video: of a lossy codec, from 1 to 100"},
    [QUICK] = {"quick", 0, NULL, "info: read only the index, and count no objects"},
};

#define TAKES(option) (1U << (option))
enum {
    FOR_EXPORT = TAKES(OUTPUT) | TAKES(FRAMES) | TAKES(ONLY),
    FOR_PARTICLES = FOR_EXPORT | TAKES(MAP) | TAKES(LIMIT),
    FOR_SCENES = FOR_PARTICLES | TAKES(RADIUS) | TAKES(SIZE),
};

typedef struct {
    const char *name;
    FxTrackWork *work;
    uint32_t options; /* that it takes */
} Task;

typedef struct {
    FxTrackJob job;
    uint32_t given; /* a bit for each option */
} Request;

static FxStatus parse_map(const char *text, FxSchemaRequest *request, FxError *error) {
    const size_t length = strcspn(text, "=");
    uint32_t role;
    if (!text[length])
        return FX_FAIL(error, FX_BAD_USAGE, "expected ROLE=NAME, not '%s'", text);
    FX_TRY(fx_command_choose(text, length, fx_role_names, FX_ROLE_COUNT, &role, error));
    request->names[role] = text + length + 1;
    return FX_OK;
}

static FxStatus parse_radius(const char *text, double *radius, FxError *error) {
    char *end;
    *radius = strtod(text, &end);
    if (*end || !(*radius >= 1e-30 && *radius <= 1e30))
        return FX_FAIL(error, FX_BAD_USAGE, "expected a positive number, not '%s'", text);
    return FX_OK;
}

static FxStatus take(void *context, uint32_t option, const char *argument, FxError *error) {
    Request *request = context;
    FxTrackJob *job = &request->job;
    request->given |= TAKES(option);
    switch ((Option)option) {
    case OUTPUT:
        job->output = argument;
        break;
    case FRAMES:
        return fx_parse_frames(job->arena, argument, &job->walk.ranges, error);
    case ONLY:
        fx_parse_names(job->arena, argument, &job->schema_request.only);
        break;
    case MAP:
        return parse_map(argument, &job->schema_request, error);
    case LIMIT:
        return fx_parse_whole(argument, 1, FX_MAX_OBJECTS, &job->limit, error);
    case LOCAL:
        job->is_local = true;
        break;
    case ORIGIN:
        job->origin = argument;
        break;
    case RADIUS:
        return parse_radius(argument, &job->radius, error);
    case CAMERA:
        job->camera = argument;
        break;
    case SIZE:
        return fx_parse_size(argument, &job->width, &job->height, error);
    case CODEC:
        job->encoding.codec = argument;
        break;
    case QUALITY:
        return fx_parse_whole(argument, 1, FX_BEST_QUALITY, &job->encoding.quality, error);
    case QUICK:
        job->is_quick = true;
        break;
    }
    return FX_OK;
}

static FxStatus dump(FxTrackJob *job, FxError *error) {
    if (isatty(STDOUT_FILENO)) /* where the lines themselves show the progress */
        job->walk.bar = (FxProgressBar){0};
    const FxStatus status = fx_track_text_write(&job->walk, stdout, error);
    FX_TRY(fx_tool_flush(error));
    return status;
}

static FxStatus choose_exporter(const char *output, Task *task, FxError *error) {
    static const Task exporters[] = {
        {".fbx", fx_export_fbx, FOR_SCENES | TAKES(ORIGIN)},
        {".glb", fx_export_glb, FOR_SCENES | TAKES(ORIGIN)},
        {".csv", fx_export_csv, FOR_PARTICLES | TAKES(LOCAL) | TAKES(ORIGIN)},
        {".ply", fx_export_ply, FOR_PARTICLES | TAKES(LOCAL) | TAKES(ORIGIN)},
        {".mid", fx_export_midi, FOR_PARTICLES | TAKES(ORIGIN)},
        {".midi", fx_export_midi, FOR_PARTICLES | TAKES(ORIGIN)},
        {".fxt", fx_export_copy, FOR_EXPORT},
    };
    if (!output)
        return FX_FAIL(error, FX_BAD_USAGE, "export needs -o, to name the file");
    for (size_t i = 0; i < FX_COUNT_OF(exporters); i++) {
        *task = exporters[i];
        if (fx_has_extension(output, task->name))
            return FX_OK;
    }
    const FxContainer *container = fx_container_of(output);
    if (!container || !container->muxer)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s does not end in .fbx, .glb, .csv, .ply, .mid, .fxt, .mp4, .mov, .mkv, "
                       ".webm or .gif",
                       output);
    *task = (Task){container->extension, fx_export_points,
                   FOR_SCENES | TAKES(CAMERA) | TAKES(CODEC) | TAKES(QUALITY)};
    return FX_OK;
}

static FxStatus choose_task(const FxCommandLine *line, const Request *request, Task *task,
                            FxError *error) {
    if (!line->file)
        return FX_FAIL(error, FX_BAD_USAGE, "no command was given; fxtrack --help shows the usage");
    if (strcmp(line->file, "info") == 0)
        *task = (Task){"info", fx_track_info, TAKES(QUICK) | TAKES(MAP)};
    else if (strcmp(line->file, "dump") == 0)
        *task = (Task){"dump", dump, TAKES(FRAMES)};
    else if (strcmp(line->file, "export") == 0)
        FX_TRY(choose_exporter(request->job.output, task, error));
    else
        return FX_FAIL(error, FX_BAD_USAGE, "expected info, dump or export, not '%s'", line->file);
    if (line->files.count != 2)
        return FX_FAIL(error, FX_BAD_USAGE, "%s takes one recording", line->file);
    const uint32_t idle = request->given & ~task->options;
    if (idle)
        return FX_FAIL(error, FX_BAD_USAGE, "--%s does not go with %s",
                       table[__builtin_ctz(idle)].name, task->name);
    if (request->job.is_local && request->job.origin)
        return FX_FAIL(error, FX_BAD_USAGE, "--origin does not go with --local");
    return FX_OK;
}

static FxStatus convert_text(Request *request, FILE *stream, FxError *error) {
    FxTrackJob *job = &request->job;
    if (request->given != TAKES(OUTPUT))
        return FX_FAIL(error, FX_BAD_USAGE, "the text form is converted whole, with only -o");
    FX_TRY(fx_tool_begin(&job->file, job->output, error));
    FX_TRY(fx_track_text_read(job->arena, stream, job->input, job->file.descriptor, job->output,
                              error));
    return fx_tool_commit(&job->file, error);
}

/* fxplay lists the scene's assets in the first frame. Damage there is for the export to report. */
static void guard_sources(const FxTrackJob *job) {
    FxRecording *recording = job->walk.recording;
    uint32_t sources = 0;
    const FxClass *described;
    while ((described = fx_recording_class(recording, sources)) &&
           strcmp(described->name, "source") != 0)
        sources++;
    if (!described || !described->component_count ||
        described->components[0].type != FX_PART_STRING ||
        fx_recording_seek(recording, 0, &(uint32_t){0}, &(FxError){0}) != FX_OK)
        return;
    for (FxRecordedObject object = {0}; fx_recording_next_object(recording, &object);) {
        const FxRecordedValue fingerprint = fx_recording_value(recording, object.number, 1);
        if (object.class_number != sources || fingerprint.size != sizeof(FxHash))
            continue;
        FxSourceFile source = {.name = fx_recording_value(recording, object.number, 0).data};
        memcpy(&source.fingerprint, fingerprint.data, sizeof(FxHash));
        fx_guard_source(fx_tool_guard(), job->input, source);
    }
}

static bool is_chosen(const FxFrameWalk *walk, uint32_t frame) {
    const FxRecordingInfo info = fx_recording_info(walk->recording);
    bool is_listed = !walk->ranges.count;
    for (uint32_t i = 0; i < walk->ranges.count; i++) {
        const FxFrameRange range = walk->ranges.items[i];
        is_listed |= frame >= range.first && frame <= range.last &&
                     (frame - range.first) % range.stride == 0;
    }
    return is_listed && frame >= info.first_frame && frame <= info.last_frame;
}

static FxStatus guard_files(const FxTrackJob *job, const Task *task, FxError *error) {
    guard_sources(job);
    const FxSequence names = fx_sequence(job->output);
    if (!names.is_numbered || (task->work != fx_export_csv && task->work != fx_export_ply))
        return fx_guard_output(fx_tool_guard(), "-o", job->output, error);
    const FxWords frames = fx_sequence_existing(job->arena, &names);
    for (uint32_t i = 0; i < frames.count; i++) {
        char path[PATH_MAX];
        FX_TRY(fx_sequence_name(&names, frames.items[i], path, error));
        if (is_chosen(&job->walk, frames.items[i]))
            FX_TRY(fx_guard_output(fx_tool_guard(), "-o", path, error));
    }
    return FX_OK;
}

static FxStatus work_on_recording(FxTrackJob *job, const Task *task, FxError *error) {
    FX_TRY(fx_recording_open(job->input, &job->walk.recording, error));
    const FxRecordingInfo info = fx_recording_info(job->walk.recording);
    if (job->output && !info.frame_count && (info.flaw || task->work != fx_export_copy))
        return info.flaw ? FX_FAIL(error, FX_BAD_INPUT, "%s", info.flaw)
                         : FX_FAIL(error, FX_BAD_INPUT, "%s has no frames", job->input);
    if (info.is_cut)
        fx_tool_say("warning: %s", info.flaw);
    FX_TRY(
        fx_schema_make(job->arena, job->walk.recording, &job->schema_request, &job->schema, error));
    if (job->output)
        FX_TRY(guard_files(job, task, error));
    job->walk.bar = fx_progress_start();
    FX_TRY(task->work(job, error));
    if (job->refused_count)
        fx_tool_say("warning: %u of %u particles were left out; --limit sets how many are kept",
                    job->refused_count, job->refused_count + job->admitted_count);
    return FX_OK;
}

/* Only a recording is made from the text form, which may come through a pipe. */
static FxStatus work(Request *request, const Task *task, FxError *error) {
    FxTrackJob *job = &request->job;
    fx_guard_input(fx_tool_guard(), job->input);
    FILE *stream = task->work == fx_export_copy ? fopen(job->input, "re") : NULL;
    const int first = stream ? ungetc(getc(stream), stream) : EOF;
    const FxStatus status = first == EOF || first == 0x89 ? work_on_recording(job, task, error)
                                                          : convert_text(request, stream, error);
    if (stream)
        fclose(stream);
    return status;
}

static FxStatus run(FxArena *arena, int argc, char **argv, FxError *error) {
    static const FxCommand command = {
        .name = "fxtrack",
        .usage = "Usage: fxtrack info|dump FILE.fxt [OPTION]...\n"
                 "       fxtrack export FILE.fxt -o OUT [OPTION]...\n"
                 "Describe a recording as JSON, print it as text, or export it for other tools.\n"
                 "`fxtrack export TEXT -o FILE.fxt` turns that text back into a recording.\n",
        .options = table,
        .option_count = FX_COUNT_OF(table),
        .take = take,
        .takes_many = true,
    };
    Request request = {.job = {.arena = arena, .radius = 0.5}};
    FxCommandLine line;
    Task task;
    FX_TRY(fx_command_parse(arena, &command, argc, argv, &request, &line, error));
    if (line.is_answered)
        return FX_OK;
    FX_TRY(choose_task(&line, &request, &task, error));
    request.job.input = line.files.items[1];
    const FxStatus status = work(&request, &task, error);
    fx_tool_abandon(&request.job.file);
    fx_recording_close(request.job.walk.recording);
    return status;
}

int main(int argc, char **argv) {
    return fx_tool_run("fxtrack", run, argc, argv);
}
