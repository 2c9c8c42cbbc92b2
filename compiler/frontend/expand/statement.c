/* Statements. */
#include "compiler/frontend/expand/expander.h"

#include <string.h>

enum {
    MAX_UNROLLED = 8,   /* iterations of a constant range that cannot end early */
    MAX_FALLBACK = 4096 /* iterations of a user's loop that does what only compile time can */
};

static void run(FxExpander *expander, FxScope *scope, const FxSyntax *statement);

/* The statement that a piece of work belongs to. */
typedef struct {
    FxScope *scope;
    const FxSyntax *syntax;
    const FxValue *items; /* of a loop: its range, or a list if it is written out */
} Running;

#define WORK(function, running) \
    (&(FxWork){function, running, (running)->scope, (running)->syntax->span})

/* After an error that decides where control goes, the function's result is unknown. */
static void abandon(FxExpander *expander, const FxScope *scope) {
    fx_exit_take(expander, scope->on_return, &fx_poison);
}

static void run_nth_statement(FxExpander *expander, void *context, uint32_t nth) {
    const Running *block = context;
    run(expander, block->scope, block->syntax->items.items[nth]);
}

static void run_arm(FxExpander *expander, void *context, uint32_t holds) {
    const Running *branch = context;
    const FxSyntax *arm = holds ? branch->syntax->body : branch->syntax->other;
    if (arm)
        run(expander, branch->scope, arm);
}

static void store(FxExpander *expander, FxScope *scope, const FxSyntax *target,
                  const FxValue *value) {
    if (target->kind == FX_SYNTAX_NAME) {
        FxCell *cell = &scope->cells[target->slot];
        fx_assign(expander, cell, fx_replacement(expander, target->span, cell->value, value));
        return;
    }
    const FxValue *whole = fx_expand(expander, scope, target->value);
    store(expander, scope, target->value,
          target->kind == FX_SYNTAX_MEMBER
              ? fx_with_member(expander, target, whole, value)
              : fx_with_index(expander, target->span, whole,
                              fx_expand_index(expander, scope, target), value));
}

static void run_assignment(FxExpander *expander, FxScope *scope, const FxSyntax *assignment) {
    const FxValue *value = fx_expand(expander, scope, assignment->value);
    if (assignment->symbol)
        value = fx_binary(expander, assignment->span, assignment->symbol,
                          fx_expand(expander, scope, assignment->other), value);
    store(expander, scope, assignment->other, value);
}

static void run_let(FxExpander *expander, FxScope *scope, const FxSyntax *let) {
    scope->naming = let->name->text;
    const FxValue *value = fx_expand(expander, scope, let->value);
    scope->naming = NULL;
    if (let->type)
        value = fx_admit(expander, scope, let, value, let->value->span);
    fx_declare(expander, &scope->cells[let->slot], value);
}

static void run_return(FxExpander *expander, FxScope *scope, const FxSyntax *statement) {
    const FxValue *value =
        statement->value ? fx_expand(expander, scope, statement->value) : &fx_none;
    if (scope->owner->type && !scope->consumer)
        value = fx_admit(expander, scope, scope->owner, value,
                         (statement->value ? statement->value : statement)->span);
    fx_exit_take(expander, scope->on_return, value);
}

static void run_loop_body(FxExpander *expander, FxScope scope, const FxSyntax *loop,
                          const FxValue *item) {
    fx_declare(expander, &scope.cells[loop->slot], item);
    scope.on_continue = fx_exit_open(expander);
    run(expander, &scope, loop->body);
    fx_exit_close(expander, scope.on_continue);
}

static void run_nth_item(FxExpander *expander, void *context, uint32_t nth) {
    const Running *loop = context;
    const uint32_t reports = expander->diagnostics->reports;
    run_loop_body(expander, *loop->scope, loop->syntax, loop->items->group.items[nth]);
    if (expander->diagnostics->reports > reports)
        abandon(expander, loop->scope);
}

static void run_counted_iteration(FxExpander *expander, void *context, uint32_t counter) {
    const Running *loop = context;
    run_loop_body(expander, *loop->scope, loop->syntax,
                  fx_value_scalar(expander->arena, FX_AS_INT, counter));
}

/* A loop that yields also changes whatever the `for` that it yields to does. */
static void find_carried(FxArena *arena, const FxScope *scope, const FxSyntax *loop,
                         FxChanges *carried) {
    for (uint32_t i = 0; i < loop->assigned.count; i++)
        FX_PUSH(arena, *carried, (FxChange){.cell = &scope->cells[loop->assigned.items[i]]});
    if (loop->flags & FX_HAS_YIELD)
        find_carried(arena, &scope->consumer->scope, scope->consumer->loop, carried);
}

static bool constant_count(const FxGraph *graph, const FxValue *range, uint32_t *count) {
    const FxNode *from = fx_node(graph, range->range.from);
    const FxNode *to = fx_node(graph, range->range.to);
    *count =
        (int32_t)to->value.word > (int32_t)from->value.word ? to->value.word - from->value.word : 0;
    return range->range.may_unroll && from->is_known && from->rate <= FX_RATE_SIZE &&
           to->is_known && to->rate <= FX_RATE_SIZE;
}

const FxValue *fx_unroll(FxExpander *expander, FxSpan span, const FxValue *sequence) {
    if (sequence->kind == FX_VALUE_LIST || fx_is_poison(sequence))
        return sequence;
    uint32_t count;
    if (sequence->kind != FX_VALUE_RANGE) {
        fx_fail(expander, span, "this must be a list or a range, but it is %s",
                fx_value_describe(expander->arena, sequence));
        if (sequence->kind == FX_VALUE_ARRAY)
            fx_report_help(expander->diagnostics, "loop over `0..len(array)`, and index it");
        else if (fx_is_scalar(sequence, FX_AS_INT))
            fx_report_help(expander->diagnostics, "a range is written `0..n`");
        return &fx_poison;
    }
    if (!constant_count(expander->graph, sequence, &count))
        return fx_fail(expander, span,
                       "this must be a constant `a..b`, since it decides a list's length");
    if (!fx_spend(expander, span, count < UINT32_MAX / 8 ? count * 8 : UINT32_MAX))
        return &fx_poison;
    const FxValue **items = FX_NEW(expander->arena, const FxValue *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = fx_value_scalar(expander->arena, FX_AS_INT,
                                   fx_graph_op(expander->graph, FX_OP_ADD, sequence->range.from,
                                               fx_graph_word(expander->graph, i), 0));
    return fx_value_list(expander->arena, items, count);
}

static bool runs_to_a_lists_length(FxExpander *expander, const Running *loop) {
    const FxSyntax *range = loop->syntax->value;
    const FxSyntax *end = range->kind == FX_SYNTAX_RANGE ? range->other : NULL;
    while (end && end->kind == FX_SYNTAX_BINARY)
        end = end->value;
    return end && end->kind == FX_SYNTAX_CALL && end->value->name && end->items.count == 1 &&
           strcmp(end->value->name->text, "len") == 0 &&
           fx_expand(expander, loop->scope, end->items.items[0]->value)->kind != FX_VALUE_ARRAY;
}

static void run_as_loop(FxExpander *expander, void *context, uint32_t unused) {
    (void)unused;
    Running *loop = context;
    FxChanges carried = {0};
    find_carried(expander->arena, loop->scope, loop->syntax, &carried);
    fx_run_loop(expander, loop->items, &carried, WORK(run_counted_iteration, loop));
}

/* False if the loop is to be written out instead. */
static bool run_over_range(FxExpander *expander, Running loop) {
    uint32_t count;
    const bool is_constant = constant_count(expander->graph, loop.items, &count);
    if (is_constant && ((count <= MAX_UNROLLED && !(loop.syntax->flags & FX_HAS_EXIT)) ||
                        runs_to_a_lists_length(expander, &loop)))
        return false;
    const bool is_users = !fx_scope_in_library(loop.scope);
    if (is_users)
        loop.items = fx_limit_iterations(expander, loop.syntax->value->span, loop.items);
    if (fx_is_poison(loop.items))
        abandon(expander, loop.scope);
    else if (is_users && is_constant && count <= MAX_FALLBACK)
        return fx_run_if_sound(expander, WORK(run_as_loop, &loop));
    else
        run_as_loop(expander, &loop, 0);
    return true;
}

static void run_generator(FxExpander *expander, const Running *loop, const FxValue *generator) {
    const FxConsumer consumer = {loop->syntax, *loop->scope, expander->site};
    FxScope scope =
        fx_scope_new(expander, generator->function.syntax, generator->function.captured);
    scope.consumer = &consumer;
    scope.on_return = fx_exit_open(expander);
    expander->site = generator->function.site;
    run(expander, &scope, scope.owner->body);
    expander->site = consumer.site;
    fx_exit_close(expander, scope.on_return);
    if (scope.on_return->result.value && fx_is_poison(scope.on_return->result.value))
        abandon(expander, loop->scope);
}

static void run_yield(FxExpander *expander, FxScope *scope, const FxSyntax *statement) {
    const FxValue *item = fx_expand(expander, scope, statement->value);
    const FxSpan site = expander->site;
    expander->site = scope->consumer->site;
    run_loop_body(expander, scope->consumer->scope, scope->consumer->loop, item);
    expander->site = site;
}

static void run_for(FxExpander *expander, FxScope scope, const FxSyntax *syntax) {
    const FxValue *sequence = fx_expand(expander, &scope, syntax->value);
    Running loop = {&scope, syntax, sequence};
    const uint32_t iterations = expander->iterations;
    scope.on_break = fx_exit_open(expander);
    if (sequence->kind == FX_VALUE_GENERATOR) {
        run_generator(expander, &loop, sequence);
    } else if (sequence->kind != FX_VALUE_RANGE || !run_over_range(expander, loop)) {
        loop.items = fx_unroll(expander, syntax->value->span, sequence);
        if (fx_is_poison(loop.items))
            abandon(expander, &scope);
        else
            fx_run_sequence(expander, loop.items->group.count, WORK(run_nth_item, &loop));
    }
    fx_exit_close(expander, scope.on_break);
    expander->iterations = iterations;
}

static void run(FxExpander *expander, FxScope *scope, const FxSyntax *statement) {
    Running running = {.scope = scope, .syntax = statement};
    if (!fx_descend(expander, statement->span))
        return;
    switch (statement->kind) {
    case FX_SYNTAX_BLOCK:
        fx_run_sequence(expander, statement->items.count, WORK(run_nth_statement, &running));
        break;
    case FX_SYNTAX_LET:
        run_let(expander, scope, statement);
        break;
    case FX_SYNTAX_ASSIGN:
        run_assignment(expander, scope, statement);
        break;
    case FX_SYNTAX_IF: {
        const FxRef condition = fx_expand_condition(expander, scope, statement->condition);
        if (condition)
            fx_run_branch(expander, condition, WORK(run_arm, &running));
        else
            abandon(expander, scope);
        break;
    }
    case FX_SYNTAX_FOR:
        run_for(expander, *scope, statement);
        break;
    case FX_SYNTAX_BREAK:
    case FX_SYNTAX_CONTINUE:
        fx_exit_take(expander,
                     statement->kind == FX_SYNTAX_BREAK ? scope->on_break : scope->on_continue,
                     NULL);
        break;
    case FX_SYNTAX_RETURN:
        run_return(expander, scope, statement);
        break;
    case FX_SYNTAX_YIELD:
        run_yield(expander, scope, statement);
        break;
    default: {
        const FxValue *value = fx_expand(expander, scope, statement);
        if (value->kind != FX_VALUE_NONE && !fx_is_poison(value)) {
            fx_fail(expander, statement->span, "this value is not used");
            fx_report_help(expander->diagnostics, "`return` it, or name it with `let`");
        }
        if (value->kind != FX_VALUE_NONE)
            abandon(expander, scope);
    }
    }
    expander->depth--;
}

const FxValue *fx_run_body(FxExpander *expander, FxScope *scope) {
    FxExit *callers = expander->exits;
    expander->exits = NULL;
    scope->on_return = fx_exit_open(expander);
    run(expander, scope, scope->owner->body);
    expander->exits = callers;
    const FxValue *result = scope->on_return->result.value;
    if (expander->has_given_up)
        return &fx_poison;
    if (result && (fx_is_poison(result) || result->kind == FX_VALUE_NONE))
        return result;
    FxScalar always;
    if (result && fx_bake(expander, scope->on_return->taken.value->number.parts[0], &always) &&
        always.word)
        return result;
    if (!result && !scope->owner->type)
        return &fx_none;
    fx_fail(expander, scope->owner->name_span, "this function can end without a result");
    fx_report_help(expander->diagnostics, "end it with `return`");
    return &fx_poison;
}
