#include "tools/fxplay/options.h"

#include <string.h>

enum {
    MAX_THREADS = 256,
    MAX_SAMPLES = 64
};

typedef enum {
    OUTPUT,
    CODEC,
    QUALITY,
    ALPHA,
    LINEAR_ALPHA,
    PASSES,
    PASS_NAMES,
    CHUNK,
    SKIP_EXISTING,
    MISSING,
    ENCODE,
    DEVICE,
    DEVICES,
    THREADS,
    INEXACT,
    TRUST,
    TIER,
    SIZE,
    FPS,
    FRAMES,
    AT,
    MOTION_BLUR,
    SHUTTER,
    FRAGMENT_ROWS,
    SET,
    DEFINE,
    INCLUDE,
    DIGEST,
    EXPECT,
    VERIFY,
    DUMP,
    PLAN,
    INFO,
    STATS,
    BAKE,
    CACHE,
    RECORD,
    RECORD_ONLY,
} Option;

static const FxOption table[] = {
    [OUTPUT] = {"output", 'o', "FILE", "export .mp4 .mov .mkv .webm .gif, or ####.png ####.exr"},
    [CODEC] = {"codec", 0, "NAME", "h264, hevc, prores, prores4444, vp9, ffv1 or png16"},
    [QUALITY] = {"quality", 0, "N", "of a lossy codec, from 1 to 100"},
    [ALPHA] = {"alpha", 0, NULL, "make the background transparent"},
    [LINEAR_ALPHA] = {"linear-alpha", 0, NULL, "the same, for compositing in linear light"},
    [PASSES] = {"passes", 0, "LIST", "also write these as EXR: depth,normal,id"},
    [PASS_NAMES] = {"pass-names", 0, "FILE", "name the passes after FILE, not after -o"},
    [CHUNK] = {"chunk", 0, "I/N", "only the I-th of N runs of the frames, from 0"},
    [SKIP_EXISTING] = {"skip-existing", 0, NULL, "keep frames made from this pack and settings"},
    [MISSING] = {"missing", 0, NULL, "list the frames that --skip-existing would render"},
    [ENCODE] = {"encode", 0, "FRAMES", "make the video from finished frames: ####.png or .exr"},
    [DEVICE] = {"device", 0, "NAME", "auto (the default), cpu[:BUILD] or vulkan[:N]"},
    [DEVICES] = {"devices", 0, NULL, "list the devices"},
    [THREADS] = {"threads", 0, "N", "CPU threads (default: one a core)"},
    [INEXACT] = {"inexact", 0, NULL, "accept a device that fails the self-test"},
    [TRUST] = {"trust", 0, NULL, "run the pack's machine code unconfined, with all your rights"},
    [TIER] = {"tier", 0, "NAME", "the window's quality: potato, balanced or wow"},
    [SIZE] = {"size", 0, "WxH", "override the scene's size"},
    [FPS] = {"fps", 0, "RATE", "override its frame rate: 30, 30000/1001"},
    [FRAMES] = {"frames", 0, "LIST", "only these frames: 0-59,70,80-99:2"},
    [AT] = {"at", 0, "TIME", "the time to dump, export or start at: 2.5s, 500ms"},
    [MOTION_BLUR] = {"motion-blur", 0, "N", "average N samples a frame, 1 to 64 (default: 1)"},
    [SHUTTER] = {"shutter", 0, "F", "the share of a frame that they cover (default: 0.5)"},
    [FRAGMENT_ROWS] = {"fragment-rows", 0, "N", "render in bands of N rows, to save memory"},
    [SET] = {"set", 0, "NAME=VALUE", "change a param that is not const"},
    [DEFINE] = {"define", 'D', "NAME=VALUE", "for a scene: set any param as it is compiled"},
    [INCLUDE] = {"include", 'I', "DIR", "for a scene: also look for imports in DIR"},
    [DIGEST] = {"digest", 0, NULL, "print hashes of each frame's state and pixels"},
    [EXPECT] = {"expect", 0, "FILE", "compare with a listing from --digest"},
    [VERIFY] = {"verify", 0, NULL, "run the CPU and Vulkan in lockstep, and compare"},
    [DUMP] = {"dump", 0, "NAME", "print a node's value, or a simulation as CSV"},
    [PLAN] = {"plan", 0, NULL, "print each frame's shot and sample times as JSON"},
    [INFO] = {"info", 0, NULL, "describe the pack as JSON"},
    [STATS] = {"stats", 0, "FILE", "write timings as JSON (- is standard output)"},
    [BAKE] = {"bake", 0, NULL, "simulate, and store checkpoints in the cache"},
    [CACHE] = {"cache", 0, "DIR", "start simulations from the checkpoints in DIR"},
    [RECORD] = {"record", 0, "FILE", "record cameras, groups, values and particles, for fxtrack"},
    [RECORD_ONLY] = {"record-only", 0, "NAMES", "only these nodes or kinds: swarm,cameras"},
};

static FxStatus parse_device(const char *text, FxDeviceChoice *device, FxError *error) {
    static const char *const kinds[] = {
        [FX_DEVICE_AUTO] = "auto", [FX_DEVICE_CPU] = "cpu", [FX_DEVICE_VULKAN] = "vulkan"};
    const size_t length = strcspn(text, ":");
    uint32_t kind;
    FX_TRY(fx_command_choose(text, length, kinds, FX_COUNT_OF(kinds), &kind, error));
    device->kind = (FxDeviceKind)kind;
    if (!text[length])
        return FX_OK;
    const char *detail = text + length + 1;
    const char *targets[FX_TARGET_COUNT];
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++)
        targets[target] = fx_target_name(target);
    if (kind == FX_DEVICE_CPU)
        return fx_command_choose(detail, strlen(detail), targets, FX_TARGET_COUNT, &device->target,
                                 error);
    if (kind == FX_DEVICE_VULKAN)
        return fx_parse_whole(detail, 0, INT32_MAX, &device->vulkan_index, error);
    return FX_FAIL(error, FX_BAD_USAGE, "auto takes nothing after it");
}

static FxStatus take(void *context, uint32_t option, const char *argument, FxError *error) {
    FxPlayOptions *options = context;
    switch ((Option)option) {
    case OUTPUT:
        options->output = argument;
        break;
    case CODEC:
        options->encoding.codec = argument;
        break;
    case QUALITY:
        return fx_parse_whole(argument, 1, FX_BEST_QUALITY, &options->encoding.quality, error);
    case ALPHA:
    case LINEAR_ALPHA:
        options->encoding.has_alpha = true;
        options->encoding.blends_light |= option == LINEAR_ALPHA;
        break;
    case PASS_NAMES:
        options->pass_names = argument;
        break;
    case PASSES:
        options->passes = options->passes
                              ? fx_format(options->arena, "%s,%s", options->passes, argument)
                              : argument;
        return FX_OK;
    case CHUNK:
        return fx_parse_chunk(argument, &options->chunk, &options->chunk_count, error);
    case SKIP_EXISTING:
        options->skip_existing = true;
        break;
    case ENCODE:
        options->encode = argument;
        break;
    case DEVICE:
        return parse_device(argument, &options->device, error);
    case THREADS:
        return fx_parse_whole(argument, 1, MAX_THREADS, &options->device.threads, error);
    case INEXACT:
        options->device.inexact = true;
        break;
    case TRUST:
        options->device.confine = false;
        break;
    case TIER:
        options->has_tier = true;
        return fx_command_choose(argument, strlen(argument), fx_tier_names, FX_TIER_COUNT,
                                 &options->tier, error);
    case SIZE:
        return fx_parse_size(argument, &options->width, &options->height, error);
    case FPS:
        return fx_parse_rate(argument, &options->fps, error);
    case FRAMES:
        return fx_parse_frames(options->arena, argument, &options->frames, error);
    case AT:
        options->has_time = true;
        return fx_parse_time(argument, &options->time, error);
    case MOTION_BLUR:
        return fx_parse_whole(argument, 1, MAX_SAMPLES, &options->samples, error);
    case FRAGMENT_ROWS:
        return fx_parse_whole(argument, 1, INT32_MAX, &options->fragment_rows, error);
    case SHUTTER:
        options->has_shutter = true;
        return fx_parse_fraction(argument, &options->shutter, error);
    case SET:
        if (!strchr(argument, '='))
            return FX_FAIL(error, FX_BAD_USAGE, "expected NAME=VALUE, not '%s'", argument);
        FX_PUSH(options->arena, options->settings, argument);
        break;
    case DEFINE:
    case INCLUDE:
        FX_PUSH(options->arena, options->compiler_options,
                fx_format(options->arena, "-%c%s", table[option].letter, argument));
        break;
    case DIGEST:
        options->digest = true;
        break;
    case EXPECT:
        options->expect = argument;
        break;
    case VERIFY:
        options->device.verify = true;
        break;
    case DUMP:
        options->dump = argument;
        break;
    case CACHE:
        options->cache = argument;
        break;
    case RECORD:
        options->record = argument;
        break;
    case RECORD_ONLY:
        fx_parse_names(options->arena, argument, &options->record_only);
        break;
    case STATS:
        options->stats = argument;
        options->device.time_passes = true;
        break;
    case BAKE: /* these only choose the job */
    case DEVICES:
    case INFO:
    case MISSING:
    case PLAN:
        break;
    }
    return FX_OK;
}

#define ONE(option) FX_OPTION_SET(option)
/* Those that look at every frame, and those that keep something of it. */
#define CHECKS (ONE(DIGEST) | ONE(EXPECT) | ONE(VERIFY) | ONE(STATS))
#define RESULTS (ONE(OUTPUT) | ONE(DIGEST) | ONE(EXPECT) | ONE(RECORD))
#define RUNS_FRAMES (ONE(OUTPUT) | ONE(RECORD) | CHECKS)
#define OTHER_JOBS (ONE(BAKE) | ONE(INFO) | ONE(DUMP))

static const FxOptionRule rules[] = {
    {ONE(PLAN), .excludes = RUNS_FRAMES | OTHER_JOBS},
    {ONE(INFO), .excludes = RESULTS | ONE(FRAMES) | ONE(DUMP) | ONE(VERIFY)},
    {ONE(DUMP), .excludes = RESULTS | ONE(FRAMES)},
    {ONE(AT), .excludes = ONE(FRAMES)},
    {ONE(BAKE), .needs = ONE(CACHE), .excludes = RESULTS | ONE(INFO) | ONE(DUMP) | ONE(INEXACT)},
    {ONE(FRAMES), .needs = RUNS_FRAMES | ONE(PLAN) | ONE(BAKE)},
    {ONE(CODEC) | ONE(QUALITY) | ONE(PASSES), .needs = ONE(OUTPUT)},
    {ONE(SKIP_EXISTING) | ONE(MISSING) | ONE(ENCODE), .needs = ONE(OUTPUT)},
    {ONE(PASS_NAMES), .needs = ONE(PASSES)},
    {ONE(ALPHA) | ONE(LINEAR_ALPHA), .needs = RUNS_FRAMES, .excludes = OTHER_JOBS},
    {ONE(FRAGMENT_ROWS), .needs = RUNS_FRAMES, .unless = OTHER_JOBS | ONE(PLAN)},
    {ONE(CHUNK), .needs = RUNS_FRAMES | ONE(PLAN), .excludes = OTHER_JOBS},
    {ONE(MISSING) | ONE(ENCODE), .excludes = CHECKS},
    {ONE(SKIP_EXISTING), .excludes = ONE(EXPECT) | ONE(VERIFY)},
    {ONE(ENCODE), .excludes = ONE(MISSING) | ONE(PASSES)},
    {ONE(RECORD_ONLY), .needs = ONE(RECORD)},
    {ONE(RECORD), .excludes = ONE(SKIP_EXISTING) | ONE(MISSING) | ONE(ENCODE)},
};

static FxJob job_of(FxOptionSet given) {
    static const struct {
        FxOptionSet options;
        FxJob job;
    } jobs[] = {
        {ONE(DEVICES), FX_JOB_DEVICES}, {ONE(BAKE), FX_JOB_BAKE},
        {ONE(INFO), FX_JOB_INFO},       {ONE(PLAN), FX_JOB_PLAN},
        {ONE(DUMP), FX_JOB_DUMP},       {ONE(MISSING), FX_JOB_MISSING},
        {ONE(ENCODE), FX_JOB_ENCODE},   {RUNS_FRAMES, FX_JOB_FRAMES},
    };
    for (size_t i = 0; i < FX_COUNT_OF(jobs); i++)
        if (given & jobs[i].options)
            return jobs[i].job;
    return FX_JOB_WINDOW;
}

FxStatus fx_play_options(FxArena *arena, int argc, char **argv, FxPlayOptions *options,
                         FxError *error) {
    static const FxCommand command = {
        .name = "fxplay",
        .usage = "Usage: fxplay SCENE.pack|SCENE.fx [OPTION]...\n"
                 "Play a pack in a window, or export, check or inspect it.\n"
                 "The window follows every save of the scene; in it, H lists the keys.\n",
        .options = table,
        .option_count = FX_COUNT_OF(table),
        .take = take,
    };
    *options = (FxPlayOptions){.arena = arena, .device = fx_device_choice(FX_DEVICE_AUTO)};
    options->device.confine = true;
    FX_TRY(fx_command_parse(arena, &command, argc, argv, options, &options->line, error));
    const FxOptionSet given = options->line.given;
    options->job = job_of(given);
    if (options->line.is_answered || options->job == FX_JOB_DEVICES)
        return FX_OK;
    if (!options->line.file)
        return FX_FAIL(error, FX_BAD_USAGE, "no pack was given; fxplay --help shows the usage");
    FX_TRY(fx_command_check(&command, given, rules, FX_COUNT_OF(rules), error));
    options->device.is_for_window = options->job == FX_JOB_WINDOW;
    options->only_records = (given & RUNS_FRAMES) == ONE(RECORD);
    if (options->record && fx_container_of(options->record))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--record writes a .fxt file for fxtrack; to render %s, use -o",
                       options->record);
    return FX_OK;
}
