#include "tools/fxplay/preview/pace.h"

#include "tools/common/load.h"
#include "tools/common/tool.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

FxPace fx_pace(const FxSession *session) {
    const uint64_t memory = fx_load_memory(fx_load_root()).bytes;
    FxPace pace = {.cores = fx_load_cores(fx_load_root())};
    const FxHardware hardware = {pace.cores, memory, fx_player_is_on_gpu(session->player)};
    pace.tier = session->options->has_tier ? (FxTier)session->options->tier : fx_tier_for(hardware);
    fx_player_set_checkpoint_budget(session->player, fx_tier_checkpoint_bytes(pace.tier, memory));
    const char *name = fx_player_device_name(session->player);
    snprintf(pace.device, sizeof pace.device, "%.*s", (int)strcspn(name, " "), name);
    return pace;
}

/* Frames from one picture to the next, for a film that is faster than the tier. */
static double stride_of(const FxPace *pace, const FxTransport *transport) {
    return ceil(transport->rate / fx_tier_rate(pace->tier));
}

FxPictureRequest fx_pace_request(const FxPace *pace, const FxControls *controls) {
    const FxRectangle area = controls->layout.area;
    const FxQuality full = {area.width, area.height, controls->scene_info.film.shutter.samples};
    uint32_t frame = fx_transport_frame(&controls->transport);
    if (fx_controls_is_playing(controls))
        frame -= (uint32_t)fmod(frame, stride_of(pace, &controls->transport));
    const bool is_moving = fx_controls_is_moving(controls);
    return (FxPictureRequest){
        frame, is_moving ? fx_governor_quality(pace->governor, pace->tier, full) : full,
        controls->navigation.aim, controls->shows_guides, controls->shows_timings};
}

static void describe(FxPace *pace, const FxControls *controls, double seconds) {
    const double share =
        (double)fx_pace_request(pace, controls).quality.height / controls->layout.area.height;
    char size[32] = "";
    char rate[32] = "";
    if (share < 1)
        snprintf(size, sizeof size, "%.0f%% size \u00b7 ", share * 100);
    if (fx_controls_is_playing(controls) && pace->clock > 0)
        snprintf(rate, sizeof rate, "%.0f fps \u00b7 ", pace->shown / seconds);
    snprintf(pace->status, sizeof pace->status, "%s%s%s \u00b7 %s", rate, size, pace->device,
             fx_tier_names[pace->tier]);
}

void fx_pace_tick(FxPace *pace, const FxControls *controls, const FxRenderThreadState *state,
                  FxRenderThread *render_thread) {
    const double now = fx_tool_clock();
    const double seconds = now - pace->clock;
    if (pace->clock > 0 && seconds < FX_GOVERNOR_TICK)
        return;
    const double processor_seconds = fx_load_processor_seconds(state->process);
    const uint64_t pictures = state->plain_pictures - pace->plain_pictures;
    const FxTransport *transport = &controls->transport;
    FxLoad load = {(processor_seconds - pace->processor_seconds) / seconds / pace->cores,
                   .memory = fx_load_memory(fx_load_root()).used};
    if (pictures && fx_controls_is_moving(controls))
        load.lateness = (state->plain_seconds - pace->plain_seconds) / (double)pictures *
                        transport->rate / stride_of(pace, transport);
    const bool was_frugal = pace->governor.is_frugal;
    pace->governor = fx_governor_next(pace->governor, pace->tier, load);
    if (pace->governor.must_shed || (was_frugal && !pace->governor.is_frugal))
        fx_render_thread_limit_checkpoints(render_thread, pace->governor.must_shed);
    describe(pace, controls, seconds);
    pace->clock = now;
    pace->processor_seconds = processor_seconds;
    pace->plain_seconds = state->plain_seconds;
    pace->plain_pictures = state->plain_pictures;
    pace->shown = 0;
}
