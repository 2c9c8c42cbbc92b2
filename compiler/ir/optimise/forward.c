/* Forwarding: a load goes to where a column's values came from, and the column need not be made. */
#include "compiler/ir/graph/extents.h"
#include "compiler/ir/optimise/optimise.h"

typedef struct {
    FxGraph *graph;
    FxWalk walk;
    FxMap binders;
    FxRef *rebuilt;
    bool *is_copy;  /* for each map */
    FxRef *lengths; /* for each map, once a kernel needs it */
} Forwarder;

static bool holds_host_value(const FxGraph *graph, const FxNode *map, uint32_t result) {
    return fx_graph_on_host(graph, fx_given_value(graph, map, result));
}

/* The node or variable whose column a map's value copies in full, or 0. Tables and assets do not
 * count, since a load from them can be on the host. */
static uint64_t copied_array(Forwarder *forwarder, const FxNode *map, FxRef value) {
    FxGraph *graph = forwarder->graph;
    const FxNode *load = fx_node(graph, value);
    if (load->kind != FX_NODE_LOAD || fx_node_is_data(fx_operand(graph, load, 0)) ||
        !fx_is_own_place(graph, map, load->operands[1]) ||
        fx_grid_size(graph, map) != fx_column_length(graph, &forwarder->binders, load->operands[0]))
        return 0;
    const FxNode *column = fx_operand(graph, load, 0);
    return fx_pair(column->variable, column->kind == FX_NODE_PICK    ? column->operands[0]
                                     : column->kind == FX_NODE_BOUND ? 0
                                                                     : load->operands[0]);
}

/* A map that gathers several arrays into one is kept, since it spares its readers bindings. */
static bool is_copy(Forwarder *forwarder, uint32_t at) {
    const FxNode *map = fx_node(forwarder->graph, forwarder->rebuilt[at]);
    uint64_t only = 0;
    for (uint32_t k = 0; k < map->results; k++) {
        if (!forwarder->walk.visits.items[at].results[k] ||
            holds_host_value(forwarder->graph, map, k))
            continue;
        const uint64_t array = copied_array(forwarder, map, map->operands[FX_MAP_HEAD + k]);
        if (!array || (only && array != only))
            return false;
        only = array;
    }
    return true;
}

/* A map's extents are code, which a kernel must not take. */
static FxRef length_as_data(FxGraph *graph, FxRef size) {
    const FxRef length = fx_graph_op(graph, FX_OP_SMAX, size, fx_graph_word(graph, 0), 0);
    const FxNode *node = fx_node(graph, length);
    return node->kind == FX_NODE_CONSTANT ? fx_graph_count(graph, node->value.word) : length;
}

static FxRef load_of_host_value(Forwarder *forwarder, uint32_t source, FxRef value, FxRef index) {
    FxGraph *graph = forwarder->graph;
    const FxRef size = fx_grid_size(graph, fx_node(graph, forwarder->rebuilt[source]));
    const FxRef reader =
        fx_map_get(&forwarder->binders, fx_graph_uses_kind(graph, index, FX_VARIABLE_ELEMENT));
    if (reader != FX_NONE && fx_is_own_place(graph, fx_node(graph, reader), index) &&
        fx_grid_has_size(graph, fx_node(graph, reader), size))
        return fx_on_device(graph, value);
    if (!forwarder->lengths[source])
        forwarder->lengths[source] = length_as_data(graph, size);
    const FxRef is_inside = fx_graph_op(graph, FX_OP_ULT, index, forwarder->lengths[source], 0);
    const FxRef zero = fx_graph_constant(graph, fx_node(graph, value)->type, fx_word(0));
    return fx_on_device(graph, fx_graph_op(graph, FX_OP_SELECT, is_inside, value, zero));
}

static FxRef rebuild(Forwarder *forwarder, uint32_t at) {
    FxGraph *graph = forwarder->graph;
    const FxWalk *walk = &forwarder->walk;
    const FxVisit *visit = &walk->visits.items[at];
    const uint32_t source = fx_map_loaded(walk, at);
    if (source != FX_NONE && !fx_visited(walk, source)->boundary) {
        const FxNode *map = fx_node(graph, forwarder->rebuilt[source]);
        const uint32_t result = fx_visited(walk, visit->operands[0])->number;
        const FxRef value = map->operands[FX_MAP_HEAD + result];
        const FxRef index = forwarder->rebuilt[visit->operands[1]];
        if (holds_host_value(graph, map, result))
            return load_of_host_value(forwarder, source, value, index);
        if (forwarder->is_copy[source])
            return fx_graph_load(graph, fx_node(graph, value)->operands[0], index);
    }
    return fx_rebuild(graph, walk, at, forwarder->rebuilt);
}

void fx_forward_columns(FxGraph *graph, FxArena *scratch) {
    Forwarder forwarder = {.graph = graph, .walk = fx_walk_outputs(graph, scratch, false)};
    const FxWalk *walk = &forwarder.walk;
    forwarder.rebuilt = FX_NEW(scratch, FxRef, walk->visits.count);
    forwarder.is_copy = FX_NEW(scratch, bool, walk->visits.count);
    forwarder.lengths = FX_NEW(scratch, FxRef, walk->visits.count);
    for (uint32_t at = 0; at < walk->visits.count; at++)
        if (fx_node_binds(fx_visited(walk, at)))
            fx_map_set(scratch, &forwarder.binders, fx_visited(walk, at)->variable,
                       walk->visits.items[at].ref);
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        forwarder.rebuilt[at] = rebuild(&forwarder, at);
        forwarder.is_copy[at] =
            fx_visited(walk, at)->kind == FX_NODE_MAP && is_copy(&forwarder, at);
    }
    fx_replace_outputs(graph, walk, forwarder.rebuilt);
}
