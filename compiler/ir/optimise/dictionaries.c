/* A cell is a node's value, or one of its results. The cells that pass a dictionary on to each
 * other form a web, and each of them gets a lane for each of the web's keys. */
#include "compiler/ir/optimise/dictionaries.h"

#include "compiler/ir/optimise/optimise.h"

typedef struct {
    uint32_t parent;     /* toward the cell that stands for its web */
    FxWords keys;        /* of the web that it stands for, one a lane */
    bool is_in_state;    /* likewise */
    bool is_dictionary;  /* whether it may hold one */
    uint32_t first_lane; /* of a result: the number of the result that is its lane 0 */
    const FxRef *lanes;  /* of a value */
} Cell;

typedef struct {
    FxGraph *graph;
    FxArena *scratch;
    FxWalk walk;
    uint32_t *first_cells; /* by visit */
    uint32_t *results;     /* by visit: how many its node has with the lanes */
    FxRef *rebuilt;        /* by visit */
    Cell *cells;
    FxMap lane_by_key; /* by web and key */
} Resolver;

/* Result k of a node is one of its operands head + k, head + n + k and so on, `count` in all. */
typedef struct {
    uint32_t head, count;
} Lists;

static Lists lists_of(const FxNode *node) {
    switch (node->kind) {
    case FX_NODE_IF:
        return (Lists){FX_IF_HEAD, 2};
    case FX_NODE_LOOP:
        return (Lists){FX_LOOP_HEAD, 2};
    case FX_NODE_MAP:
        return (Lists){FX_MAP_HEAD, 1};
    case FX_NODE_JOIN:
        return (Lists){0, node->operand_count / node->results};
    case FX_NODE_REPEAT:
        return (Lists){FX_REPEAT_HEAD, fx_node_carries_over(node) ? 0 : 2};
    case FX_NODE_STATE:
    case FX_NODE_HISTORY:
        return (Lists){0, 2};
    default:
        return (Lists){0, 0};
    }
}

/* The member of a binder's variable that is its result 0, or FX_NONE if no member is a result. */
static uint32_t first_carry(const FxNode *binder) {
    if (binder->kind == FX_NODE_REPEAT)
        return 0;
    return binder->kind == FX_NODE_LOOP || fx_node_is_state(binder) ? 1 : FX_NONE;
}

static uint32_t operand_cell(const Resolver *resolver, uint32_t at, uint32_t operand) {
    return resolver->first_cells[resolver->walk.visits.items[at].operands[operand]];
}

/* The cell of the result that a pick, a follow or a member is, or FX_NONE. */
static uint32_t result_cell(const Resolver *resolver, uint32_t at) {
    const FxWalk *walk = &resolver->walk;
    const FxVisit *visit = &walk->visits.items[at];
    const FxNode *node = fx_visited(walk, at);
    if (node->kind == FX_NODE_BOUND) {
        const uint32_t first = first_carry(fx_visited(walk, visit->binder));
        return node->number < first ? FX_NONE
                                    : resolver->first_cells[visit->binder] + node->number - first;
    }
    if (node->kind != FX_NODE_PICK && node->kind != FX_NODE_FOLLOW)
        return FX_NONE;
    const uint32_t source = visit->operands[0];
    if (fx_visited(walk, source)->kind != FX_NODE_TAP)
        return resolver->first_cells[source] + node->number;
    return operand_cell(resolver, source, 0) +
           node->number % (fx_visited(walk, source)->results / 2);
}

static uint32_t web_of(Resolver *resolver, uint32_t cell) {
    Cell *cells = resolver->cells;
    while (cells[cell].parent != cell)
        cell = cells[cell].parent = cells[cells[cell].parent].parent;
    return cell;
}

static const FxWords *keys_of(Resolver *resolver, uint32_t cell) {
    return &resolver->cells[web_of(resolver, cell)].keys;
}

/* Joins the webs of a cell and its source, if that may hold a dictionary. True if that is news. */
static bool pass_on(Resolver *resolver, uint32_t from, uint32_t to) {
    if (from == FX_NONE || !resolver->cells[from].is_dictionary)
        return false;
    const bool is_news = !resolver->cells[to].is_dictionary;
    resolver->cells[to].is_dictionary = true;
    resolver->cells[web_of(resolver, to)].parent = web_of(resolver, from);
    return is_news;
}

static bool is_select(const FxNode *node) {
    return node->kind == FX_NODE_OP && node->number == FX_OP_SELECT;
}

static bool join_sources(Resolver *resolver, uint32_t at) {
    const FxNode *node = fx_visited(&resolver->walk, at);
    const uint32_t own = resolver->first_cells[at];
    resolver->cells[own].is_dictionary |= node->kind == FX_NODE_DICTIONARY;
    bool has_news = pass_on(resolver, result_cell(resolver, at), own);
    if (node->kind == FX_NODE_LOAD)
        has_news |= pass_on(resolver, operand_cell(resolver, at, 0), own);
    for (uint32_t i = 1; is_select(node) && i < 3; i++)
        has_news |= pass_on(resolver, operand_cell(resolver, at, i), own);
    const Lists lists = lists_of(node);
    for (uint32_t i = 0; i < lists.count * node->results; i++)
        has_news |=
            pass_on(resolver, operand_cell(resolver, at, lists.head + i), own + i % node->results);
    return has_news;
}

/* A member comes before its binder, so it takes a further round. */
static void find_webs(Resolver *resolver) {
    const uint32_t count = resolver->walk.visits.count;
    uint32_t cells = 0;
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t results = fx_visited(&resolver->walk, at)->results;
        resolver->first_cells[at] = cells;
        cells += results ? results : 1;
    }
    resolver->cells = FX_NEW(resolver->scratch, Cell, cells);
    for (uint32_t i = 0; i < cells; i++)
        resolver->cells[i].parent = i;
    for (bool has_news = true; has_news;) {
        has_news = false;
        for (uint32_t at = 0; at < count; at++)
            has_news |= join_sources(resolver, at);
    }
}

/* A web has lanes for the keys that are looked up in it, in its dictionaries' order. One that a
 * state holds has all, since what reads a state may not change it. */
static void choose_lanes(Resolver *resolver) {
    const FxWalk *walk = &resolver->walk;
    FxMap wanted = {0};
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxNode *node = fx_visited(walk, at);
        if (node->kind == FX_NODE_LOOKUP)
            fx_map_set(resolver->scratch, &wanted,
                       fx_pair(web_of(resolver, operand_cell(resolver, at, 0)), node->number), 0);
        for (uint32_t k = 0; fx_node_is_state(node) && k < node->results; k++)
            resolver->cells[web_of(resolver, resolver->first_cells[at] + k)].is_in_state = true;
    }
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxNode *node = fx_visited(walk, at);
        if (node->kind != FX_NODE_DICTIONARY)
            continue;
        const FxNode *keys = fx_operand(resolver->graph, node, 0);
        for (uint32_t i = 0; i < keys->operand_count; i++) {
            const uint32_t number = web_of(resolver, resolver->first_cells[at]);
            const uint32_t key = fx_operand(resolver->graph, keys, i)->value.word;
            Cell *web = &resolver->cells[number];
            if (fx_map_get(&resolver->lane_by_key, fx_pair(number, key)) != FX_NONE ||
                (!web->is_in_state && fx_map_get(&wanted, fx_pair(number, key)) == FX_NONE))
                continue;
            fx_map_set(resolver->scratch, &resolver->lane_by_key, fx_pair(number, key),
                       web->keys.count);
            FX_PUSH(resolver->scratch, web->keys, key);
        }
    }
}

/* The lanes of a node's results come after all of its own. */
static void number_lanes(Resolver *resolver, uint32_t at) {
    const uint32_t own = fx_visited(&resolver->walk, at)->results;
    resolver->results[at] = own;
    for (uint32_t cell = resolver->first_cells[at]; cell < resolver->first_cells[at] + own;
         cell++) {
        resolver->cells[cell].first_lane = resolver->results[at];
        resolver->results[at] += keys_of(resolver, cell)->count;
    }
}

/* What holds no dictionary holds zeros, and serves for every lane, as a column too. */
static FxRef operand_lane(const Resolver *resolver, uint32_t at, uint32_t operand, uint32_t lane) {
    const FxRef *lanes = resolver->cells[operand_cell(resolver, at, operand)].lanes;
    return lanes ? lanes[lane]
                 : resolver->rebuilt[resolver->walk.visits.items[at].operands[operand]];
}

static const FxLabel *with_lane_names(Resolver *resolver, uint32_t at, const FxLabel *label) {
    FxArena *arena = resolver->graph->arena;
    if (!label || !label->columns)
        return label;
    FxColumnInfo *columns = FX_NEW(arena, FxColumnInfo, resolver->results[at]);
    for (uint32_t k = 0; k < fx_visited(&resolver->walk, at)->results; k++) {
        const uint32_t cell = resolver->first_cells[at] + k;
        columns[k] = label->columns[k];
        for (uint32_t lane = 0; lane < keys_of(resolver, cell)->count; lane++)
            columns[resolver->cells[cell].first_lane + lane] =
                (FxColumnInfo){fx_format(arena, "%s[%u]", columns[k].name, lane), FX_AS_UINT};
    }
    FxLabel *longer = fx_arena_copy(arena, label, 1, sizeof *label);
    longer->columns = columns;
    return longer;
}

static FxRef with_lane_results(Resolver *resolver, uint32_t at) {
    const uint32_t *visits = resolver->walk.visits.items[at].operands;
    FxNode node = *fx_visited(&resolver->walk, at);
    const Lists lists = lists_of(&node);
    FxWords operands = {0};
    for (uint32_t i = 0; i < node.operand_count; i++) {
        FX_PUSH(resolver->scratch, operands, resolver->rebuilt[visits[i]]);
        const uint32_t end = i + 1;
        if (end <= lists.head || end > lists.head + lists.count * node.results ||
            (end - lists.head) % node.results)
            continue;
        for (uint32_t k = 0; k < node.results; k++)
            for (uint32_t lane = 0; lane < keys_of(resolver, resolver->first_cells[at] + k)->count;
                 lane++)
                FX_PUSH(resolver->scratch, operands,
                        operand_lane(resolver, at, end - node.results + k, lane));
    }
    node.label = with_lane_names(resolver, at, node.label);
    node.results = resolver->results[at];
    node.operands = operands.items;
    node.operand_count = operands.count;
    return fx_graph_add(resolver->graph, node);
}

/* The node at a visit with another of its source's results, as a pick, a follow or a member. */
static FxRef with_result(const Resolver *resolver, uint32_t at, uint32_t result) {
    const FxWalk *walk = &resolver->walk;
    const FxVisit *visit = &walk->visits.items[at];
    FxNode node = *fx_visited(walk, at);
    if (node.kind == FX_NODE_BOUND) {
        node.number = first_carry(fx_visited(walk, visit->binder)) + result;
        return fx_graph_add(resolver->graph, node);
    }
    const FxNode *source = fx_visited(walk, visit->operands[0]);
    node.operands = &resolver->rebuilt[visit->operands[0]];
    if (source->kind == FX_NODE_TAP && node.number >= source->results / 2)
        result += fx_operand(resolver->graph, &node, 0)->results / 2;
    node.number = result;
    return fx_graph_add(resolver->graph, node);
}

static FxRef make_lane(Resolver *resolver, uint32_t at, uint32_t lane) {
    FxGraph *graph = resolver->graph;
    const uint32_t *operands = resolver->walk.visits.items[at].operands;
    const FxNode *node = fx_visited(&resolver->walk, at);
    if (node->kind == FX_NODE_DICTIONARY) {
        const uint32_t key = keys_of(resolver, resolver->first_cells[at])->items[lane];
        const uint32_t entry = fx_dictionary_entry(graph, node, key);
        return entry == FX_NONE ? fx_graph_word(graph, 0) : resolver->rebuilt[operands[entry]];
    }
    if (node->kind == FX_NODE_LOAD)
        return fx_graph_load(graph, operand_lane(resolver, at, 0, lane),
                             resolver->rebuilt[operands[1]]);
    if (is_select(node))
        return fx_graph_op(graph, FX_OP_SELECT, resolver->rebuilt[operands[0]],
                           operand_lane(resolver, at, 1, lane),
                           operand_lane(resolver, at, 2, lane));
    return with_result(resolver, at, resolver->cells[result_cell(resolver, at)].first_lane + lane);
}

static FxRef resolve(Resolver *resolver, uint32_t at) {
    const FxWalk *walk = &resolver->walk;
    const FxNode *node = fx_visited(walk, at);
    const uint32_t own = resolver->first_cells[at];
    if (resolver->results[at] > node->results)
        return with_lane_results(resolver, at);
    if (!node->results && resolver->cells[own].is_dictionary) {
        const uint32_t count = keys_of(resolver, own)->count;
        FxRef *lanes = FX_NEW(resolver->scratch, FxRef, count);
        for (uint32_t lane = 0; lane < count; lane++)
            lanes[lane] = make_lane(resolver, at, lane);
        resolver->cells[own].lanes = lanes;
    }
    if (node->kind == FX_NODE_DICTIONARY)
        return fx_graph_word(resolver->graph, 0);
    if (node->kind == FX_NODE_LOOKUP) {
        const uint32_t web = web_of(resolver, operand_cell(resolver, at, 0));
        const uint32_t lane = fx_map_get(&resolver->lane_by_key, fx_pair(web, node->number));
        return lane == FX_NONE ? fx_graph_word(resolver->graph, 0)
                               : operand_lane(resolver, at, 0, lane);
    }
    const FxNode *source = node->kind == FX_NODE_PICK ? fx_operand(resolver->graph, node, 0) : NULL;
    if (source && source->kind == FX_NODE_TAP)
        return with_result(resolver, at, node->number % (source->results / 2));
    return fx_rebuild(resolver->graph, walk, at, resolver->rebuilt);
}

static bool has_kind(const FxGraph *graph, FxNodeKind kind) {
    for (FxRef ref = 1; ref < graph->nodes.count; ref++)
        if (fx_node(graph, ref)->kind == kind)
            return true;
    return false;
}

void fx_resolve_dictionaries(FxGraph *graph) {
    if (has_kind(graph, FX_NODE_SHIFT))
        fx_spell_out_shifts(graph);
    if (!has_kind(graph, FX_NODE_DICTIONARY) && !has_kind(graph, FX_NODE_LOOKUP))
        return;
    FxArena scratch = {.exhausted = graph->arena->exhausted};
    Resolver resolver = {graph, &scratch,
                         .walk = {.graph = graph, .arena = &scratch, .keeps_dead = true}};
    const FxWords roots = fx_output_roots(graph, &scratch, false);
    fx_walk(&resolver.walk, roots.items, roots.count);
    const uint32_t count = resolver.walk.visits.count;
    resolver.first_cells = FX_NEW(&scratch, uint32_t, count);
    resolver.results = FX_NEW(&scratch, uint32_t, count);
    resolver.rebuilt = FX_NEW(&scratch, FxRef, count);
    find_webs(&resolver);
    choose_lanes(&resolver);
    for (uint32_t at = 0; at < count; at++)
        number_lanes(&resolver, at);
    for (uint32_t at = 0; at < count; at++)
        resolver.rebuilt[at] = resolve(&resolver, at);
    fx_replace_outputs(graph, &resolver.walk, resolver.rebuilt);
    fx_arena_free(&scratch);
}
