/* Animations of nodes and params: starting, advancing and ending them, and telling the host. */
#include "runtime/tree/parts.h"

#include <math.h>
#include <string.h>

/* A clock that is a sum of frame times may fall this far short of an end that it has reached. */
static const double margin = 1e-9;

static void give_back(FxTree *tree, FxTweens *from, FxTween *tween) {
    TAILQ_REMOVE(from, tween, link);
    TAILQ_INSERT_HEAD(&tree->free_tweens, tween, link);
    tree->room.animations++;
}

/* A param can be refused only after a reload has taken it away or narrowed it. It is then left. */
static void put(FxTree *tree, const FxTween *tween, double *values) {
    if (tween->values) {
        memcpy(tween->values, values, tween->width * sizeof *values);
        return;
    }
    const FxParam *param = fx_plan_param(tree->player->plan, tween->param->name);
    for (uint32_t i = 0; param && param->notation != FX_AS_FLOAT && i < tween->width; i++)
        values[i] = floor(values[i] + 0.5);
    FxError refusal;
    fx_player_steer_param(tree->player, tween->param->name, values, tween->width, &refusal);
}

void fx_tween_end(FxTree *tree, FxTween *tween, FxEnding ending) {
    if (!tween)
        return;
    if (ending == FX_ENDING_FINISHED || ending == FX_ENDING_AT_END)
        put(tree, tween, tween->asked.to);
    *tween->owner = NULL;
    tween->owner = NULL;
    tween->ending = ending;
    if (!tween->asked.done)
        give_back(tree, &tree->tweens, tween);
}

static double ease(FxCurve curve, double u) {
    switch (curve) {
    case FX_CURVE_EASE_IN:
        return u * u;
    case FX_CURVE_EASE_OUT:
        return 1 - (1 - u) * (1 - u);
    case FX_CURVE_EASE_IN_OUT:
        return u * u * (3 - 2 * u);
    default:
        return u;
    }
}

static void advance(FxTree *tree, FxTween *tween) {
    const double gone = tree->clock - tween->start;
    if (gone >= tween->asked.duration - margin) {
        fx_tween_end(tree, tween, FX_ENDING_FINISHED);
    } else if (gone > 0) {
        const double share = ease(tween->asked.curve, gone / tween->asked.duration);
        double values[4];
        for (uint32_t i = 0; i < tween->width; i++) {
            const double from = tween->from[i];
            const double to = tween->asked.to[i];
            /* Rounding must not carry it out of a range that holds both ends. */
            values[i] = fmin(fmax(from + (to - from) * share, fmin(from, to)), fmax(from, to));
        }
        put(tree, tween, values);
    }
}

void fx_tweens_advance(FxTree *tree) {
    for (FxTween *tween = TAILQ_FIRST(&tree->tweens), *next; tween; tween = next) {
        next = TAILQ_NEXT(tween, link);
        if (tween->owner)
            advance(tree, tween);
    }
}

/* They are set apart first, since callbacks change the tree's list. Each place is free by the time
 * of its call, so that a chain of animations needs only one. */
void fx_tweens_notify(FxTree *tree) {
    FxTweens ended = TAILQ_HEAD_INITIALIZER(ended);
    for (FxTween *tween = TAILQ_FIRST(&tree->tweens), *next; tween; tween = next) {
        next = TAILQ_NEXT(tween, link);
        if (tween->owner)
            continue;
        TAILQ_REMOVE(&tree->tweens, tween, link);
        TAILQ_INSERT_TAIL(&ended, tween, link);
    }
    tree->is_calling = true;
    while (!TAILQ_EMPTY(&ended)) {
        const FxTween told = *TAILQ_FIRST(&ended);
        give_back(tree, &ended, TAILQ_FIRST(&ended));
        if (told.asked.done)
            told.asked.done(told.asked.context, told.ending);
    }
    tree->is_calling = false;
}

static FxStatus check_animation(const FxAnimation *animation, FxError *error) {
    if (!(animation->duration >= 0 && animation->delay >= 0 &&
          isfinite(animation->duration + animation->delay)))
        return FX_FAIL(error, FX_BAD_USAGE, "an animation cannot last %g s after a delay of %g s",
                       animation->duration, animation->delay);
    if ((uint32_t)animation->curve > FX_CURVE_EASE_IN_OUT)
        return FX_FAIL(error, FX_BAD_USAGE, "there is no curve %d", (int)animation->curve);
    return FX_OK;
}

/* `wanted` has its target, its owner and the values that it starts from. */
static FxStatus start(FxTree *tree, const FxTween *wanted, const FxAnimation *animation,
                      FxError *error) {
    FX_TRY(check_animation(animation, error));
    if (tree->is_closing)
        return FX_FAIL(error, FX_BAD_USAGE, "the tree is being freed");
    FxTween *replaced = *wanted->owner;
    if (!tree->room.animations && (!replaced || replaced->asked.done))
        return FX_FAIL(error, FX_MACHINE,
                       "the tree's pool of animations is empty: let some end, or make the tree "
                       "with more room");
    fx_tween_end(tree, replaced, FX_ENDING_IN_PLACE);
    FxTween *tween = TAILQ_FIRST(&tree->free_tweens);
    TAILQ_REMOVE(&tree->free_tweens, tween, link);
    tree->room.animations--;
    *tween = *wanted;
    tween->asked = *animation;
    tween->start = tree->clock + animation->delay;
    *tween->owner = tween;
    TAILQ_INSERT_TAIL(&tree->tweens, tween, link);
    return FX_OK;
}

FxStatus fx_tree_animate(FxTree *tree, FxHandle node, FxProperty property,
                         const FxAnimation *animation, FxError *error) {
    FxBranch *found;
    FxTween wanted = {0};
    uint32_t at;
    FX_TRY(fx_branch_to_change(tree, node, &found, error));
    FX_TRY(fx_property_check(property, animation->to, &at, &wanted.width, error));
    wanted.values = &found->own.values[at];
    wanted.owner = &found->running[property];
    memcpy(wanted.from, wanted.values, wanted.width * sizeof *wanted.from);
    return start(tree, &wanted, animation, error);
}

static FxStatus find_param(FxTree *tree, const char *name, FxTreeParam **param, FxError *error) {
    const FxParam *known;
    FX_TRY(fx_param_to_set(tree->player->plan, name, &known, error));
    for (*param = tree->params; *param < tree->params + tree->param_count; ++*param)
        if (strcmp((*param)->name, name) == 0)
            return FX_OK;
    return FX_FAIL(error, FX_BAD_USAGE, "param '%s' is newer than the tree", name);
}

FxStatus fx_tree_animate_param(FxTree *tree, const char *name, const FxAnimation *animation,
                               FxError *error) {
    FxTween wanted = {0};
    FX_TRY(find_param(tree, name, &wanted.param, error));
    wanted.width = fx_player_param(tree->player, name, wanted.from);
    FX_TRY(fx_param_check(fx_plan_param(tree->player->plan, name), animation->to, wanted.width,
                          error));
    wanted.owner = &wanted.param->running;
    return start(tree, &wanted, animation, error);
}

static FxStatus stop(FxTree *tree, FxTween **running, uint32_t count, FxEnding how,
                     FxError *error) {
    if (how != FX_ENDING_IN_PLACE && how != FX_ENDING_AT_END)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "an animation is stopped FX_ENDING_IN_PLACE or FX_ENDING_AT_END");
    for (uint32_t i = 0; i < count; i++)
        fx_tween_end(tree, running[i], how);
    return FX_OK;
}

FxStatus fx_tree_stop(FxTree *tree, FxHandle node, FxEnding how, FxError *error) {
    FxBranch *found;
    FX_TRY(fx_branch_to_change(tree, node, &found, error));
    return stop(tree, found->running, FX_PROPERTY_COUNT, how, error);
}

FxStatus fx_tree_stop_param(FxTree *tree, const char *name, FxEnding how, FxError *error) {
    FxTreeParam *param;
    FX_TRY(find_param(tree, name, &param, error));
    return stop(tree, &param->running, 1, how, error);
}
