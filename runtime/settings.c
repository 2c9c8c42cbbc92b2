/* Params, inputs and the frame's size, and running the setup code when they change. */
#include "runtime/player_parts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

uint32_t fx_player_count(const FxPlayer *player, FxRegister source) {
    const uint32_t word = player->registers[source].word;
    return word > INT32_MAX ? 0 : word;
}

static void invalidate_setup(FxPlayer *player) {
    player->is_set_up = false;
    player->last = NULL;
}

static FxStatus no_such_param(const FxPlan *plan, const char *name, FxError *error) {
    char names[1024] = "";
    size_t used = 0;
    for (uint32_t i = 0; i < plan->params.count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                                 plan->params.items[i].name);
    return FX_FAIL(error, FX_BAD_USAGE, "the scene has no param '%s'; it has %s", name,
                   used ? names : "none");
}

static FxStatus check_component(const FxParam *param, double value, FxError *error) {
    static const struct {
        double low, high;
        const char *name;
    } whole[] = {
        [FX_AS_BOOL] = {0, 1, "true or false"},
        [FX_AS_INT] = {INT32_MIN, INT32_MAX, "a whole number of 32 bits"},
        [FX_AS_UINT] = {0, UINT32_MAX, "a whole number of 32 bits without a sign"},
    };
    if (!isfinite(value))
        return FX_FAIL(error, FX_BAD_USAGE, "param '%s' must be finite", param->name);
    if (param->has_range && !(value >= param->low && value <= param->high))
        return FX_FAIL(error, FX_BAD_USAGE, "param '%s' must be from %.15g to %.15g, not %.15g",
                       param->name, param->low, param->high, value);
    if (param->notation != FX_AS_FLOAT &&
        (value != floor(value) || value < whole[param->notation].low ||
         value > whole[param->notation].high))
        return FX_FAIL(error, FX_BAD_USAGE, "param '%s' must be %s, not %.15g", param->name,
                       whole[param->notation].name, value);
    return FX_OK;
}

FxStatus fx_param_to_set(const FxPlan *plan, const char *name, const FxParam **param,
                         FxError *error) {
    *param = fx_plan_param(plan, name);
    if (!*param)
        return no_such_param(plan, name, error);
    if ((*param)->is_const || !(*param)->width)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "param '%s' is compiled in: compile again with fxc -D %s=...", name, name);
    return FX_OK;
}

FxStatus fx_param_check(const FxParam *param, const double *values, uint32_t count,
                        FxError *error) {
    if (count != param->width)
        return FX_FAIL(error, FX_BAD_USAGE, "param '%s' takes %u number%s, not %u", param->name,
                       param->width, param->width == 1 ? "" : "s", count);
    for (uint32_t i = 0; i < count; i++)
        FX_TRY(check_component(param, values[i], error));
    return FX_OK;
}

static FxStatus change_param(FxPlayer *player, const char *name, const double *values,
                             uint32_t count, bool steers, FxError *error) {
    const FxParam *param;
    FX_TRY(fx_param_to_set(player->plan, name, &param, error));
    FX_TRY(fx_param_check(param, values, count, error));
    /* Changes are revalidated together, so those of the other kind go first. */
    if (steers != player->is_steering)
        FX_TRY(fx_player_run_setup(player, error));
    player->is_steering = steers;
    for (uint32_t i = 0; i < count; i++)
        player->registers[param->registers[i]] = param->notation == FX_AS_FLOAT
                                                     ? fx_float(values[i])
                                                     : fx_word((uint32_t)(int64_t)values[i]);
    invalidate_setup(player);
    return FX_OK;
}

FxStatus fx_player_set_param(FxPlayer *player, const char *name, const double *values,
                             uint32_t count, FxError *error) {
    return change_param(player, name, values, count, false, error);
}

FxStatus fx_player_steer_param(FxPlayer *player, const char *name, const double *values,
                               uint32_t count, FxError *error) {
    return change_param(player, name, values, count, true, error);
}

uint32_t fx_player_param(const FxPlayer *player, const char *name, double values[4]) {
    const FxParam *param = fx_plan_param(player->plan, name);
    for (uint32_t i = 0; param && i < param->width; i++)
        values[i] = fx_number_of(param->notation, player->registers[param->registers[i]]);
    return param ? param->width : 0;
}

void fx_player_set_input(FxPlayer *player, const char *name, double value) {
    for (uint32_t i = 0; i < player->plan->inputs.count; i++) {
        const FxInput *input = &player->plan->inputs.items[i];
        if (strcmp(input->name, name) != 0)
            continue;
        if (input->is_fixed && player->registers[input->target].raw != fx_float(value).raw)
            invalidate_setup(player);
        player->registers[input->target] = fx_float(value);
    }
}

FxStatus fx_size_check(double width, double height, FxStatus blame, FxError *error) {
    if (width >= 1 && height >= 1 && width * height <= INT32_MAX)
        return FX_OK;
    return FX_FAIL(error, blame,
                   "a frame cannot be %.0f x %.0f: it needs at least one pixel, and under 2^31",
                   width, height);
}

FxStatus fx_player_set_size(FxPlayer *player, uint32_t width, uint32_t height, FxError *error) {
    FX_TRY(fx_size_check(width, height, FX_BAD_USAGE, error));
    if (width != player->size[0] || height != player->size[1])
        invalidate_setup(player);
    player->set_size[0] = width;
    player->set_size[1] = height;
    return FX_OK;
}

FxStatus fx_player_numbers(FxPlayer *player, const char *name, double *numbers, uint32_t count,
                           FxError *error) {
    const FxOutput *output = fx_plan_output(player->plan, name);
    if (!output || output->is_array || output->fields.count != count)
        return FX_FAIL(error, FX_BAD_INPUT, "the scene has no %s", name);
    if (player->plan->routines.items[output->routine].passes.count)
        return FX_FAIL(error, FX_BAD_INPUT, "the scene's %s depends on an array", name);
    FX_TRY(fx_routine_run(player, output->routine, error));
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = fx_player_number(player, &output->fields.items[i]);
    return FX_OK;
}

static FxStatus run_setup(FxPlayer *player, FxError *error) {
    const FxPlan *plan = player->plan;
    memset(player->registers + plan->values.count, 0,
           (plan->register_count - plan->values.count) * sizeof(FxScalar));
    return fx_bytecode_run(&plan->setup, player->registers, plan->assets.items, error);
}

/* The setup code both gives the scene's size and takes the frame's. Its first run sees the plan's
 * defaults, so that the answer cannot depend on an earlier one. */
static FxStatus find_size(FxPlayer *player, FxError *error) {
    const FxPlan *plan = player->plan;
    for (uint32_t i = 0; i < plan->inputs.count; i++) {
        const FxInput *input = &plan->inputs.items[i];
        if (strcmp(input->name, "width") == 0 || strcmp(input->name, "height") == 0)
            player->registers[input->target] = plan->values.items[input->target];
    }
    double size[2];
    FX_TRY(run_setup(player, error));
    FX_TRY(fx_player_numbers(player, "size", size, 2, error));
    FX_TRY(fx_size_check(size[0], size[1], FX_BAD_INPUT, error));
    player->size[0] = (uint32_t)size[0];
    player->size[1] = (uint32_t)size[1];
    return FX_OK;
}

FxStatus fx_player_run_setup(FxPlayer *player, FxError *error) {
    const uint32_t *forced = player->lent_size[0] ? player->lent_size : player->set_size;
    if (forced[0] ? memcmp(forced, player->size, sizeof player->size) != 0 : player->is_size_forced)
        invalidate_setup(player);
    if (player->is_set_up)
        return FX_OK;
    player->is_size_forced = forced[0] != 0;
    if (player->is_size_forced)
        memcpy(player->size, forced, sizeof player->size);
    else if (fx_plan_output(player->plan, "size"))
        FX_TRY(find_size(player, error));
    if (player->size[0]) {
        fx_player_set_input(player, "width", player->size[0]);
        fx_player_set_input(player, "height", player->size[1]);
    }
    FX_TRY(run_setup(player, error));
    fx_revalidate_settings(player);
    FX_TRY(fx_resources_resize(player, error));
    player->is_set_up = true;
    return FX_OK;
}

FxStatus fx_player_size(FxPlayer *player, uint32_t size[2], FxError *error) {
    FX_TRY(fx_player_run_setup(player, error));
    size[0] = player->size[0];
    size[1] = player->size[1];
    return size[0] ? FX_OK : FX_FAIL(error, FX_BAD_INPUT, "the scene has no size");
}
