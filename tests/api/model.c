#include "tests/api/model.h"

#include <string.h>

uint32_t model_add(Model *model, uint32_t parent, FxHandle handle) {
    model->nodes[model->node_count] =
        (ModelNode){handle, parent, .is_alive = true, .values = {{0, 0, 0}, {1, 1, 1}, {1, 1, 1}}};
    return model->node_count++;
}

void model_end(Model *model, uint32_t node, FxProperty property, FxEnding ending) {
    for (uint32_t i = 0; i < model->animation_count; i++) {
        ModelAnimation *animation = &model->animations[i];
        if (!animation->is_running || animation->node != node || animation->property != property)
            continue;
        animation->is_running = false;
        animation->is_owed = animation->asked.done != NULL;
        animation->ending = ending;
        if (ending == FX_ENDING_AT_END || ending == FX_ENDING_FINISHED)
            memcpy(model->nodes[node].values[property], animation->asked.to, sizeof(double[3]));
    }
}

void model_animate(Model *model, uint32_t node, FxProperty property, const FxAnimation *animation) {
    model_end(model, node, property, FX_ENDING_IN_PLACE);
    ModelAnimation *made = &model->animations[model->animation_count++];
    *made = (ModelAnimation){node, property, *animation, .start = model->clock + animation->delay,
                             .is_running = true};
    memcpy(made->from, model->nodes[node].values[property], sizeof made->from);
}

void model_advance(Model *model, double clock) {
    model->clock = clock;
    for (uint32_t i = 1; i < model->node_count; i++) {
        ModelNode *node = &model->nodes[i];
        node->is_alive &= !node->is_removed && model->nodes[node->parent].is_alive;
    }
    for (uint32_t i = 0; i < model->animation_count; i++) {
        const ModelAnimation *animation = &model->animations[i];
        ModelNode *node = &model->nodes[animation->node];
        if (!animation->is_running)
            continue;
        if (!node->is_alive || clock >= animation->start + animation->asked.duration) {
            model_end(model, animation->node, animation->property,
                      node->is_alive ? FX_ENDING_FINISHED : FX_ENDING_REMOVED);
        } else if (clock > animation->start) {
            const double u = (clock - animation->start) / animation->asked.duration;
            const double shares[] = {u, u * u, 2 * u - u * u, 3 * u * u - 2 * u * u * u};
            const double share = shares[animation->asked.curve];
            for (int k = 0; k < 3; k++)
                node->values[animation->property][k] =
                    animation->from[k] * (1 - share) + animation->asked.to[k] * share;
        }
    }
}

uint32_t model_flatten(const Model *model, uint32_t parent, FxRenderEntry outer,
                       FxRenderEntry *entries, uint32_t count) {
    for (uint32_t i = parent + 1; i < model->node_count; i++) {
        const ModelNode *node = &model->nodes[i];
        if (node->parent != parent || !node->is_alive || node->is_hidden)
            continue;
        FxRenderEntry entry = {node->handle,
                               .opacity = outer.opacity * node->values[FX_PROPERTY_OPACITY][0]};
        const bool starts_afresh = model->nodes[parent].is_layer && !node->is_layer;
        for (int k = 0; k < 3; k++) {
            entry.position[k] =
                (starts_afresh ? 0 : outer.position[k]) + node->values[FX_PROPERTY_POSITION][k];
            entry.color[k] = outer.color[k] * node->values[FX_PROPERTY_COLOR][k];
        }
        entries[count] = entry;
        count = model_flatten(model, i, entry, entries, count + 1);
    }
    return count;
}

FxTreeRoom model_used(const Model *model) {
    FxTreeRoom used = {0};
    for (uint32_t i = 1; i < model->node_count; i++)
        used.nodes += model->nodes[i].is_alive;
    for (uint32_t i = 0; i < model->animation_count; i++)
        used.animations += model->animations[i].is_running || model->animations[i].is_owed;
    return used;
}
