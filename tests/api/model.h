/* What the scene tree should do, written as plainly as can be: no pools, no lists, and nothing is
 * ever used again. Nodes and animations are numbered in the order in which they were made. */
#ifndef FX_TESTS_API_MODEL_H
#define FX_TESTS_API_MODEL_H

#include "api/list.h"

enum {
    MODEL_MOST = 4096
};

typedef struct {
    FxHandle handle;
    uint32_t parent;
    bool is_layer, is_alive, is_removed, is_hidden;
    double values[3][3]; /* by property */
} ModelNode;

typedef struct {
    uint32_t node;
    FxProperty property;
    FxAnimation asked;
    double from[3], start;
    bool is_running, is_owed; /* a call */
    FxEnding ending;
} ModelAnimation;

/* Node 0 is the root. */
typedef struct {
    ModelNode nodes[MODEL_MOST];
    ModelAnimation animations[MODEL_MOST];
    uint32_t node_count, animation_count;
    double clock;
} Model;

uint32_t model_add(Model *model, uint32_t parent, FxHandle handle);
/* Ends what runs on a property of a node. */
void model_end(Model *model, uint32_t node, FxProperty property, FxEnding ending);
void model_animate(Model *model, uint32_t node, FxProperty property, const FxAnimation *animation);
/* Removes and animates. The calls that are then owed are the caller's to settle. */
void model_advance(Model *model, double clock);
/* Appends the nodes shown under one, and gives the new count. */
uint32_t model_flatten(const Model *model, uint32_t parent, FxRenderEntry outer,
                       FxRenderEntry *entries, uint32_t count);
/* Places in the pools: nodes but the root, and animations. */
FxTreeRoom model_used(const Model *model);

#endif
