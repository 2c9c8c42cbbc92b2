/* Turns changes to variables into the values of branches and loops.
 *
 * While an arm or an iteration runs, each change to an older variable is written on a trail.
 * Afterwards the trail is undone, and the changes become the results of a node. `return`, `break`
 * and `continue` only set an exit's flag, which is a variable like any other; what follows them
 * runs in a branch on that flag. */
#include "compiler/frontend/expand/expander.h"
#include "compiler/ir/kernel/kernel.h"

#include <string.h>

void fx_declare(FxExpander *expander, FxCell *cell, const FxValue *value) {
    *cell = (FxCell){value, expander->clock};
}

void fx_assign(FxExpander *expander, FxCell *cell, const FxValue *value) {
    if (cell->born < expander->mark)
        FX_PUSH(expander->arena, expander->trail, (FxChange){cell, cell->value});
    cell->value = value;
}

FxExit *fx_exit_open(FxExpander *expander) {
    FxExit *exit = FX_NEW(expander->arena, FxExit, 1);
    fx_declare(expander, &exit->taken, expander->truths[false]);
    fx_declare(expander, &exit->result, NULL);
    exit->outer = expander->exits;
    exit->depth = exit->outer ? exit->outer->depth + 1 : 0;
    expander->exits = exit;
    return exit;
}

void fx_exit_close(FxExpander *expander, const FxExit *exit) {
    expander->exits = exit->outer;
}

void fx_exit_take(FxExpander *expander, FxExit *exit, const FxValue *result) {
    fx_assign(expander, &exit->taken, expander->truths[true]);
    if (result)
        fx_assign(expander, &exit->result, result);
}

static FxRef any_exit_taken(const FxExpander *expander) {
    const FxRef never = expander->truths[false]->number.parts[0];
    FxRef any = never;
    for (const FxExit *exit = expander->exits; exit; exit = exit->outer) {
        const FxRef taken = exit->taken.value->number.parts[0];
        if (taken != never)
            any = fx_graph_op(expander->graph, FX_OP_EITHER, any, taken, 0);
    }
    return any;
}

static const FxValue *changed_value(const FxChanges *changes, const FxCell *cell) {
    for (uint32_t i = 0; i < changes->count; i++)
        if (changes->items[i].cell == cell)
            return changes->items[i].value;
    return NULL;
}

/* Runs work and takes its changes back. Gives the last value of each variable that it changed. */
static FxChanges run_apart(FxExpander *expander, const FxWork *work, uint32_t which) {
    const uint32_t outer_mark = expander->mark;
    const uint32_t first = expander->trail.count;
    expander->mark = ++expander->clock;
    work->run(expander, work->context, which);
    FxChanges changes = {0};
    for (uint32_t i = first; i < expander->trail.count; i++) {
        FxCell *cell = expander->trail.items[i].cell;
        if (!changed_value(&changes, cell))
            FX_PUSH(expander->arena, changes, (FxChange){cell, cell->value});
    }
    while (expander->trail.count > first) {
        const FxChange old = expander->trail.items[--expander->trail.count];
        old.cell->value = old.value;
    }
    expander->mark = outer_mark;
    return changes;
}

static void apply(FxExpander *expander, const FxChanges *changes) {
    for (uint32_t i = 0; i < changes->count; i++)
        fx_assign(expander, changes->items[i].cell, changes->items[i].value);
}

bool fx_run_if_sound(FxExpander *expander, const FxWork *work) {
    FxDiagnostics *diagnostics = expander->diagnostics;
    FxDiagnostics scratch = {.arena = expander->arena};
    expander->diagnostics = &scratch;
    const FxChanges changes = run_apart(expander, work, 0);
    expander->diagnostics = diagnostics;
    if (!scratch.reports)
        apply(expander, &changes);
    return !scratch.reports;
}

static void append(FxArena *arena, FxWords *list, const FxWords *more) {
    for (uint32_t i = 0; i < more->count; i++)
        FX_PUSH(arena, *list, more->items[i]);
}

/* Makes a node of `head`, `left` and `right`, and gives its results to the variables in `changes`,
 * in the shapes that those hold. */
static const FxRef *results_of(FxExpander *expander, FxNode node, FxWords head, const FxWords *left,
                               const FxWords *right) {
    append(expander->arena, &head, left);
    append(expander->arena, &head, right);
    node.results = left->count;
    node.operands = head.items;
    node.operand_count = head.count;
    const FxRef ref = node.results ? fx_graph_add(expander->graph, node) : 0;
    FxRef *results = FX_NEW(expander->arena, FxRef, node.results);
    for (uint32_t i = 0; i < node.results; i++)
        results[i] = fx_graph_pick(expander->graph, ref, i);
    return results;
}

static void assign_results(FxExpander *expander, const FxRef *next, FxChanges *changes) {
    for (uint32_t i = 0; i < changes->count; i++)
        changes->items[i].value =
            fx_value_with_leaves(expander->arena, changes->items[i].value, FX_SCALARS, &next);
    apply(expander, changes);
}

typedef struct {
    FxSpan span;
    FxRef condition;
    FxChanges merged;
    FxWords arms[2];
    const FxValue *misfits[2];
} Merge;

/* A variable that one arm leaves without a value is only read where the other was taken. It is zero
 * in that arm: were it the same in both, its work would no longer belong to the branch. Only an
 * Image stays, since its numbers say how its arrays are read. */
static void merge_cell(FxExpander *expander, Merge *merge, FxCell *cell, const FxChanges arms[2]) {
    const FxValue *values[2];
    for (int i = 0; i < 2; i++) {
        values[i] = changed_value(&arms[i], cell);
        values[i] = values[i] ? values[i] : cell->value;
    }
    for (int i = 0; i < 2; i++)
        if (!values[i])
            values[i] =
                fx_keep_images(expander->arena, fx_zeros_like(expander, values[!i]), values[!i]);
    values[0] = fx_weighed(expander, merge->span, values[0]);
    const FxValue *model = fx_common_model(expander, values[0], values[1]);
    if (!model) {
        const FxValue *both =
            fx_choose_images(expander, merge->span, fx_value_list(expander->arena, values, 2),
                             fx_storable(expander->graph, merge->condition));
        for (int i = 0; i < 2; i++)
            values[i] = fx_is_poison(both) ? both : both->group.items[i];
        model = fx_common_model(expander, values[0], values[1]);
    }
    if (!model) {
        merge->misfits[0] = values[0];
        merge->misfits[1] = values[1];
        model = &fx_poison;
    }
    FX_PUSH(expander->arena, merge->merged, (FxChange){cell, model});
    for (int i = 0; i < 2; i++)
        fx_value_leaves(expander->arena, fx_convert_like(expander, values[i], model), FX_SCALARS,
                        &merge->arms[i]);
}

static const FxRef *branch_results(FxExpander *expander, FxRef condition, const FxWords arms[2]) {
    FxWords head = {0};
    FX_PUSH(expander->arena, head, condition);
    return results_of(expander, (FxNode){.kind = FX_NODE_IF}, head, &arms[true], &arms[false]);
}

/* A hash of which signals a result uses, in either arm. */
static uint64_t signals_in(const FxExpander *expander, const FxWords arms[2], uint32_t result) {
    FxHash hash = {0};
    for (uint32_t i = 0; i < expander->signals.count; i++) {
        const FxVariable variable = expander->signals.items[i].variable;
        if (fx_graph_uses(expander->graph, arms[0].items[result], variable) ||
            fx_graph_uses(expander->graph, arms[1].items[result], variable))
            hash = fx_hash_chain(hash, &variable, sizeof variable);
    }
    return hash.low;
}

/* A result needs every signal that its branch does, but each field of a force or a layer is given
 * only its own. So results that use different signals get different branches. */
static const FxRef *results_by_signals(FxExpander *expander, FxRef condition,
                                       const FxWords arms[2]) {
    const uint32_t count = arms[0].count;
    uint64_t *keys = FX_NEW(expander->arena, uint64_t, count);
    FxRef *results = FX_NEW(expander->arena, FxRef, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = signals_in(expander, arms, i);
    for (uint32_t first = 0; first < count; first++) {
        if (results[first])
            continue;
        FxWords alike[2] = {{0}};
        for (uint32_t i = first; i < count; i++)
            for (int arm = 0; arm < 2 && keys[i] == keys[first]; arm++)
                FX_PUSH(expander->arena, alike[arm], arms[arm].items[i]);
        const FxRef *next = branch_results(expander, condition, alike);
        for (uint32_t i = first; i < count; i++)
            if (keys[i] == keys[first])
                results[i] = *next++;
    }
    return results;
}

static bool merges_more_than_numbers(const Merge *merge) {
    for (uint32_t i = 0; i < merge->merged.count; i++)
        if (merge->merged.items[i].value->kind != FX_VALUE_NUMBER)
            return true;
    return false;
}

bool fx_is_settled(const FxExpander *expander, const FxScope *scope, FxRef condition) {
    const FxNode *node = fx_node(expander->graph, condition);
    return node->kind == FX_NODE_CONSTANT ||
           (node->is_known && !node->has_param && fx_scope_in_library(scope));
}

/* A constant condition stays data if it can. Where the arm that it does not take has an error, or
 * gives another kind of value, it is compiled in after all. */
void fx_run_branch(FxExpander *expander, FxRef condition, const FxWork *work) {
    const FxNode known = *fx_node(expander->graph, condition);
    if (fx_is_settled(expander, work->scope, condition)) {
        work->run(expander, work->context, known.value.word);
        return;
    }
    FxDiagnostics *diagnostics = expander->diagnostics;
    FxDiagnostics untaken = {.arena = expander->arena};
    FxChanges arms[2];
    for (uint32_t holds = 2; holds-- > 0;) {
        expander->diagnostics =
            known.is_known && holds != known.value.word ? &untaken : diagnostics;
        arms[holds] = run_apart(expander, work, holds);
    }
    expander->diagnostics = diagnostics;
    Merge merge = {.span = work->span, .condition = condition};
    for (uint32_t holds = 2; holds-- > 0;)
        for (uint32_t i = 0; i < arms[holds].count; i++)
            if (!changed_value(&merge.merged, arms[holds].items[i].cell))
                merge_cell(expander, &merge, arms[holds].items[i].cell, arms);
    FxScalar holds;
    if ((untaken.reports || merge.misfits[0]) && fx_bake(expander, condition, &holds)) {
        apply(expander, &arms[holds.word]);
        return;
    }
    if (merge.misfits[0]) {
        const char *one = fx_value_describe(expander->arena, merge.misfits[1]);
        const char *other = fx_value_describe(expander->arena, merge.misfits[0]);
        fx_fail(expander, work->span, "this gives %s or %s by a condition that is not constant",
                one, strcmp(one, other) == 0 ? "one that is made differently" : other);
        fx_report_help(diagnostics, "only numbers can differ while a scene runs; `enabled:` turns "
                                    "a force, a layer or an effect on and off");
    }
    const bool is_split = !fx_scope_in_library(work->scope) && merges_more_than_numbers(&merge);
    assign_results(expander,
                   is_split ? results_by_signals(expander, condition, merge.arms)
                            : branch_results(expander, condition, merge.arms),
                   &merge.merged);
}

typedef struct {
    const FxWork *work;
    uint32_t next, count;
} Sequence;

static void run_pieces(FxExpander *expander, Sequence sequence);

/* What a scalar is where a condition holds, if it is the result of a branch on just that. */
static FxRef given_that(FxGraph *graph, FxRef condition, FxRef scalar) {
    const FxNode *pick = fx_node(graph, scalar);
    const FxNode *branch = pick->kind == FX_NODE_PICK ? fx_node(graph, pick->operands[0]) : NULL;
    if (!branch || branch->kind != FX_NODE_IF)
        return scalar;
    const FxRef *arms = branch->operands + FX_IF_HEAD + pick->number;
    if (branch->operands[0] == condition)
        return arms[0];
    return branch->operands[0] == fx_graph_op(graph, FX_OP_NOT, condition, 0, 0)
               ? arms[branch->results]
               : scalar;
}

static void narrow_result(FxExpander *expander, FxRef condition, FxCell *result) {
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, result->value, FX_SCALARS, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++)
        leaves.items[i] = given_that(expander->graph, condition, leaves.items[i]);
    fx_assign(expander, result,
              fx_value_with_leaves(expander->arena, result->value, FX_SCALARS,
                                   &(const FxRef *){leaves.items}));
}

/* Each arm learns what it can about the exits, so that they fold when the arms meet. */
static void run_rest(FxExpander *expander, void *context, uint32_t has_left) {
    const FxRef any = any_exit_taken(expander);
    for (FxExit *exit = expander->exits; exit; exit = exit->outer) {
        if (exit->taken.value == expander->truths[has_left] ||
            (has_left && exit->taken.value->number.parts[0] != any))
            continue;
        fx_assign(expander, &exit->taken, expander->truths[has_left]);
        if (has_left && exit->result.value)
            narrow_result(expander, any, &exit->result);
    }
    if (!has_left)
        run_pieces(expander, *(const Sequence *)context);
}

static void run_pieces(FxExpander *expander, Sequence sequence) {
    while (sequence.next < sequence.count &&
           fx_spend(expander, sequence.work->span, expander->exits->depth / 8)) {
        const FxRef has_left = any_exit_taken(expander);
        if (has_left != expander->truths[false]->number.parts[0]) {
            const FxWork rest = {run_rest, &sequence, sequence.work->scope, sequence.work->span};
            expander->depth++;
            fx_run_branch(expander, has_left, &rest);
            expander->depth--;
            return;
        }
        sequence.work->run(expander, sequence.work->context, sequence.next++);
    }
}

void fx_run_sequence(FxExpander *expander, uint32_t count, const FxWork *work) {
    run_pieces(expander, (Sequence){work, 0, count});
}

typedef struct {
    const FxWork *work;
    const FxChanges *carried;
    FxVariable variable;
    FxWords first, next;
    FxRef stop;
} Loop;

static void run_iteration(FxExpander *expander, void *context, uint32_t unused) {
    (void)unused;
    Loop *loop = context;
    FxGraph *graph = expander->graph;
    for (uint32_t i = 0; i < loop->carried->count; i++) {
        FxCell *cell = loop->carried->items[i].cell;
        const uint32_t start = loop->first.count;
        fx_value_leaves(expander->arena, cell->value, FX_SCALARS, &loop->first);
        FxRef *members = FX_NEW(expander->arena, FxRef, loop->first.count - start);
        for (uint32_t k = start; k < loop->first.count; k++)
            members[k - start] = fx_graph_member(graph, loop->variable, 1 + k,
                                                 fx_node(graph, loop->first.items[k])->type);
        fx_assign(expander, cell,
                  fx_value_with_leaves(expander->arena, cell->value, FX_SCALARS,
                                       &(const FxRef *){members}));
    }
    loop->work->run(expander, loop->work->context,
                    fx_graph_member(graph, loop->variable, 0, FX_WORD));
    loop->stop = any_exit_taken(expander);
}

static const FxRef *loop_results(FxExpander *expander, const Loop *loop, const FxValue *range,
                                 uint32_t most_iterations) {
    FxRef head[] = {range->range.from, range->range.to, range->range.step, loop->stop};
    if (most_iterations)
        fx_cut_loop(expander, loop->work->span, most_iterations,
                    fx_graph_member(expander->graph, loop->variable, 0, FX_WORD), head);
    const FxNode node = {.kind = FX_NODE_LOOP,
                         .variable = loop->variable,
                         .number = range->range.is_shared ? FX_LOOP_SHARED : 0};
    return results_of(expander, node, (FxWords){head, FX_LOOP_HEAD, FX_LOOP_HEAD}, &loop->first,
                      &loop->next);
}

/* The same loop, with a variable of its own. */
static Loop copy_of(FxExpander *expander, const Loop *loop) {
    FxGraph *graph = expander->graph;
    const uint32_t known = graph->nodes.count;
    Loop copy = {loop->work, .variable = fx_graph_variable(graph, FX_VARIABLE_LOOP),
                 .first = loop->first};
    FxSubstitution *substitution = fx_substitution_new(graph, graph->arena);
    for (uint32_t k = 0; k <= loop->first.count; k++) {
        const FxType type = k ? fx_node(graph, loop->first.items[k - 1])->type : FX_WORD;
        fx_substitution_set(substitution, loop->variable, k,
                            fx_graph_member(graph, copy.variable, k, type));
    }
    copy.stop = fx_substitute(substitution, loop->stop);
    for (uint32_t i = 0; i < loop->next.count; i++)
        FX_PUSH(expander->arena, copy.next, fx_substitute(substitution, loop->next.items[i]));
    fx_spend(expander, loop->work->span, graph->nodes.count - known);
    return copy;
}

/* Only a device needs a loop to be cut: the host counts its own iterations, and fails by itself. So
 * one that may yet run on either side is made both ways. */
static const FxRef *limited_results(FxExpander *expander, const Loop *loop, const FxValue *range) {
    const FxRef *whole = loop_results(expander, loop, range, 0);
    const uint32_t most_iterations = range->range.most_iterations;
    if (!most_iterations || !fx_spend(expander, loop->work->span, 1))
        return whole;
    for (uint32_t i = 0; i < loop->next.count; i++)
        if (fx_node(expander->graph, whole[i])->rate == FX_RATE_ELEMENT)
            return loop_results(expander, loop, range, most_iterations);
    const Loop copy = copy_of(expander, loop);
    const FxRef *cut = loop_results(expander, &copy, range, most_iterations);
    FxRef *results = FX_NEW(expander->arena, FxRef, loop->next.count);
    for (uint32_t i = 0; i < loop->next.count; i++)
        results[i] = fx_graph_add(expander->graph, (FxNode){.kind = FX_NODE_BY_RATE,
                                                            .operands = (FxRef[]){whole[i], cut[i]},
                                                            .operand_count = 2});
    return results;
}

/* The carried variables come first among an iteration's changes. The rest belong to exits: they are
 * set only in the last iteration, so they may start as anything. */
void fx_run_loop(FxExpander *expander, const FxValue *range, const FxChanges *carried,
                 const FxWork *work) {
    FxArena *arena = expander->arena;
    Loop loop = {work, carried, .variable = fx_graph_variable(expander->graph, FX_VARIABLE_LOOP)};
    FxChanges changes =
        run_apart(expander, &(FxWork){run_iteration, &loop, work->scope, work->span}, 0);
    for (uint32_t i = 0; i < changes.count; i++) {
        FxChange *change = &changes.items[i];
        const FxValue *first = change->cell->value;
        const FxValue *model =
            i < carried->count ? fx_common_model(expander, first, change->value) : change->value;
        if (model && i < carried->count)
            model = fx_convert_like(expander, model, first)
                        ? fx_convert_like(expander, change->value, first)
                        : NULL;
        if (i >= carried->count && fx_holds_image(change->value)) {
            model = NULL;
            fx_fail(expander, work->span, "this loop returns an image");
        } else if (!model) {
            fx_fail(expander, work->span, "this loop turns %s into %s",
                    fx_value_describe(arena, first), fx_value_describe(arena, change->value));
        }
        if (!model) {
            fx_report_help(expander->diagnostics,
                           "a loop that runs with the scene can change only numbers; "
                           "one over a list runs at compile time");
        }
        change->value = model ? model : &fx_poison;
        fx_value_leaves(arena, change->value, FX_SCALARS, &loop.next);
        if (fx_is_poison(change->value)) {
            fx_exit_take(expander, work->scope->on_return, &fx_poison);
            return;
        }
    }
    for (uint32_t i = loop.first.count; i < loop.next.count; i++) {
        const FxType type = fx_node(expander->graph, loop.next.items[i])->type;
        FX_PUSH(arena, loop.first, fx_graph_constant(expander->graph, type, fx_word(0)));
    }
    assign_results(expander, limited_results(expander, &loop, range), &changes);
}
