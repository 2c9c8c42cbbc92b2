/* Folding: the rules that replace a node by a simpler one as it is built.
 *
 * No rule looks at a slot's value or at the order of node numbers, since neither may reach code.
 * Those that look at a size's only compare it with another that is settled. */
#include "compiler/ir/graph/builder.h"

#include <math.h>

static bool is_constant(const FxGraph *graph, FxRef ref) {
    return fx_node(graph, ref)->kind == FX_NODE_CONSTANT;
}

static bool is_settled(const FxGraph *graph, FxRef ref) {
    return is_constant(graph, ref) || fx_node_is_size(fx_node(graph, ref));
}

static uint32_t word_of(const FxGraph *graph, FxRef ref) {
    return fx_node(graph, ref)->value.word;
}

static bool is_op(const FxNode *node, FxOp op) {
    return node->kind == FX_NODE_OP && node->number == op;
}

static FxRef op_by_word(FxGraph *graph, FxOp op, FxRef a, uint32_t word) {
    return fx_graph_op(graph, op, a, fx_graph_word(graph, word), 0);
}

static FxRef negation(FxGraph *graph, FxRef truth) {
    return fx_graph_op(graph, FX_OP_NOT, truth, 0, 0);
}

static FxRef fold_by_float(FxGraph *graph, FxOp op, FxRef a, double constant) {
    int exponent;
    if ((op == FX_OP_FMUL && constant == 1) || (op == FX_OP_FSUB && !fx_float(constant).raw))
        return a;
    if (op == FX_OP_FMUL && constant == -1)
        return fx_graph_op(graph, FX_OP_FNEG, a, 0, 0);
    /* Both the divisor and its inverse must survive being made canonical. */
    if (op == FX_OP_FDIV && fabs(frexp(constant, &exponent)) == 0.5 && exponent > -90 &&
        exponent < 90)
        return fx_graph_op(graph, FX_OP_FMUL, a,
                           fx_graph_constant(graph, FX_FLOAT, fx_float(1 / constant)), 0);
    return 0;
}

static FxRef fold_by_power(FxGraph *graph, FxOp op, FxRef a, uint32_t power) {
    const uint32_t shift = (uint32_t)__builtin_ctz(power);
    switch (op) {
    case FX_OP_MUL:
        return op_by_word(graph, FX_OP_SHL, a, shift);
    case FX_OP_UDIV:
        return op_by_word(graph, FX_OP_SHR, a, shift);
    case FX_OP_UREM:
        return op_by_word(graph, FX_OP_AND, a, power - 1);
    case FX_OP_SDIV: {
        if (shift == 0 || shift == 31)
            return shift ? 0 : a;
        /* A shift rounds down, so a negative dividend is first raised by power - 1. */
        const FxRef bias =
            op_by_word(graph, FX_OP_AND, op_by_word(graph, FX_OP_SAR, a, 31), power - 1);
        return op_by_word(graph, FX_OP_SAR, fx_graph_op(graph, FX_OP_ADD, a, bias, 0), shift);
    }
    case FX_OP_SREM: {
        const FxRef whole =
            op_by_word(graph, FX_OP_SHL, op_by_word(graph, FX_OP_SDIV, a, power), shift);
        return shift ? fx_graph_op(graph, FX_OP_SUB, a, whole, 0) : fx_graph_word(graph, 0);
    }
    default:
        return 0;
    }
}

static FxRef fold_by_word(FxGraph *graph, FxOp op, FxRef a, FxRef b) {
    const uint32_t word = word_of(graph, b);
    const FxNode *left = fx_node(graph, a);
    switch (op) {
    case FX_OP_ADD:
        if (is_op(left, FX_OP_ADD) && is_constant(graph, left->operands[1]))
            return op_by_word(graph, op, left->operands[0],
                              word + word_of(graph, left->operands[1]));
        return word ? 0 : a;
    case FX_OP_SUB:
        return op_by_word(graph, FX_OP_ADD, a, -word);
    case FX_OP_OR:
    case FX_OP_XOR:
    case FX_OP_UMAX:
        return word ? 0 : a;
    case FX_OP_SHL:
    case FX_OP_SHR:
    case FX_OP_SAR:
        return word % 32 ? 0 : a;
    case FX_OP_AND:
    case FX_OP_UMIN:
        if (word == UINT32_MAX)
            return a;
        return word ? 0 : b;
    case FX_OP_MUL:
    case FX_OP_UDIV:
    case FX_OP_SDIV:
    case FX_OP_UREM:
    case FX_OP_SREM:
        if (!word)
            return b;
        return word & (word - 1) ? 0 : fold_by_power(graph, op, a, word);
    case FX_OP_EQ:
    case FX_OP_NE:
        /* This is how a bool comes back from being stored as a word. */
        if (!is_op(left, FX_OP_SELECT) || !is_constant(graph, left->operands[1]) ||
            !is_constant(graph, left->operands[2]))
            return 0;
        return fx_graph_op(graph, FX_OP_SELECT, left->operands[0],
                           op_by_word(graph, op, left->operands[1], word),
                           op_by_word(graph, op, left->operands[2], word));
    case FX_OP_BOTH:
        return word ? a : b;
    case FX_OP_EITHER:
        return word ? b : a;
    case FX_OP_DIFFER:
        return word ? negation(graph, a) : a;
    default:
        return 0;
    }
}

/* A float comparison has no opposite, because of NaN, except for equality. */
static FxRef fold_not(FxGraph *graph, const FxNode *truth) {
    static const FxOp opposites[][2] = {{FX_OP_EQ, FX_OP_NE},
                                        {FX_OP_FEQ, FX_OP_FNE},
                                        {FX_OP_SLT, FX_OP_SLE},
                                        {FX_OP_ULT, FX_OP_ULE}};
    if (is_op(truth, FX_OP_NOT))
        return truth->operands[0];
    for (size_t i = 0; i < FX_COUNT_OF(opposites); i++)
        for (size_t side = 0; side < 2; side++)
            if (is_op(truth, opposites[i][side]))
                return fx_graph_op(graph, opposites[i][1 - side], truth->operands[1],
                                   truth->operands[0], 0);
    return 0;
}

/* What holds for a branch as well as for a select. */
static FxRef fold_choice(FxGraph *graph, FxRef condition, FxRef then, FxRef otherwise) {
    if (is_constant(graph, condition))
        return word_of(graph, condition) ? then : otherwise;
    if (then == otherwise)
        return then;
    /* Either way a kernel is given one uniform, but this one can still size an array. */
    if (is_settled(graph, then) && is_settled(graph, otherwise) &&
        fx_graph_on_host(graph, condition) &&
        fx_node(graph, then)->value.raw == fx_node(graph, otherwise)->value.raw)
        return is_constant(graph, then) ? otherwise : then;
    if (fx_node(graph, then)->type == FX_BOOL && is_constant(graph, then) &&
        is_constant(graph, otherwise))
        return word_of(graph, then) ? condition : negation(graph, condition);
    return 0;
}

static FxRef fold_select(FxGraph *graph, FxRef condition, FxRef then, FxRef otherwise) {
    const FxRef folded = fold_choice(graph, condition, then, otherwise);
    if (folded)
        return folded;
    const FxNode *test = fx_node(graph, condition);
    if (is_op(test, FX_OP_NOT))
        return fx_graph_op(graph, FX_OP_SELECT, test->operands[0], otherwise, then);
    if (fx_node(graph, then)->type != FX_BOOL)
        return 0;
    if (is_constant(graph, then))
        return word_of(graph, then)
                   ? fx_graph_op(graph, FX_OP_EITHER, condition, otherwise, 0)
                   : fx_graph_op(graph, FX_OP_BOTH, negation(graph, condition), otherwise, 0);
    if (is_constant(graph, otherwise))
        return word_of(graph, otherwise)
                   ? fx_graph_op(graph, FX_OP_EITHER, negation(graph, condition), then, 0)
                   : fx_graph_op(graph, FX_OP_BOTH, condition, then, 0);
    return 0;
}

static FxRef fold_unary(FxGraph *graph, FxOp op, FxRef a) {
    const FxNode *operand = fx_node(graph, a);
    if (op == FX_OP_NOT)
        return fold_not(graph, operand);
    if (op == FX_OP_FNEG && is_op(operand, FX_OP_FNEG))
        return operand->operands[0];
    if (op == FX_OP_FABS && is_op(operand, FX_OP_FNEG))
        return fx_graph_op(graph, op, operand->operands[0], 0, 0);
    if ((op == FX_OP_FABS || op == FX_OP_FFLOOR) && is_op(operand, op))
        return a;
    return 0;
}

static bool is_idempotent(FxOp op) {
    return op == FX_OP_AND || op == FX_OP_OR || op == FX_OP_BOTH || op == FX_OP_EITHER ||
           op == FX_OP_SMIN || op == FX_OP_SMAX || op == FX_OP_UMIN || op == FX_OP_UMAX ||
           op == FX_OP_FMIN || op == FX_OP_FMAX;
}

static FxRef fold_binary(FxGraph *graph, FxOp op, FxRef a, FxRef b) {
    if (a == b)
        return is_idempotent(op) ? a : 0;
    if (is_constant(graph, a))
        return fx_ops[op].flags & FX_COMMUTES ? fx_graph_op(graph, op, b, a, 0) : 0;
    if (!is_constant(graph, b))
        return 0;
    const FxNode *right = fx_node(graph, b);
    return right->type == FX_FLOAT ? fold_by_float(graph, op, a, right->value.real)
                                   : fold_by_word(graph, op, a, b);
}

static FxRef fold_op(FxGraph *graph, const FxNode *node) {
    const FxOp op = (FxOp)node->number;
    const FxRef *operands = node->operands;
    if (op == FX_OP_SELECT)
        return fold_select(graph, operands[0], operands[1], operands[2]);
    const FxRef last = operands[node->operand_count - 1];
    const bool decides =
        fx_ops[op].result == FX_BOOL && is_settled(graph, operands[0]) && is_settled(graph, last);
    if (decides || (is_constant(graph, operands[0]) && is_constant(graph, last))) {
        const FxScalar value = fx_op_evaluate(op, fx_node(graph, operands[0])->value,
                                              fx_node(graph, last)->value, fx_word(0));
        return fx_graph_constant(graph, fx_ops[op].result, value);
    }
    return node->operand_count == 1 ? fold_unary(graph, op, last)
                                    : fold_binary(graph, op, operands[0], last);
}

/* A signal may yet be replaced by something of another rate, and a loop may run on either side. */
static FxRef fold_by_rate(const FxGraph *graph, FxRef host, FxRef device) {
    const FxNode *node = fx_node(graph, host);
    if (host == device)
        return host;
    if (fx_set_has_kind(graph, node->free, FX_VARIABLE_SIGNAL))
        return 0;
    if (node->rate == FX_RATE_ELEMENT)
        return device;
    return fx_graph_on_host(graph, host) ? host : 0;
}

static FxRef fold_canonical(const FxGraph *graph, FxRef value) {
    const FxNode *node = fx_node(graph, value);
    const bool is_stored =
        node->kind == FX_NODE_LOAD && fx_operand(graph, node, 0)->rate == FX_RATE_ELEMENT;
    return node->kind == FX_NODE_CANONICAL || is_stored ? value : 0;
}

static FxRef fold_lookup(FxGraph *graph, FxRef dictionary, uint32_t key) {
    const FxNode *node = fx_node(graph, dictionary);
    if (node->kind == FX_NODE_SHIFT)
        return fx_graph_lookup(graph, node->operands[0], key + node->number);
    if (node->kind != FX_NODE_DICTIONARY && !node->is_known)
        return 0;
    const uint32_t entry = node->is_known ? FX_NONE : fx_dictionary_entry(graph, node, key);
    return entry == FX_NONE ? fx_graph_word(graph, 0) : node->operands[entry];
}

/* A table that the host cannot fill has no buffer, so a load from it chooses among its entries. */
static FxRef choose_entry(FxGraph *graph, const FxNode *table, FxRef index) {
    FxRef chosen = fx_graph_constant(graph, table->type, fx_word(0));
    for (uint32_t i = 0; i < table->operand_count; i++)
        chosen = fx_graph_op(graph, FX_OP_SELECT, op_by_word(graph, FX_OP_EQ, index, i),
                             table->operands[i], chosen);
    return chosen;
}

static FxRef fold_load(FxGraph *graph, FxRef column, FxRef index) {
    const FxNode *node = fx_node(graph, column);
    if (node->kind == FX_NODE_PICK && fx_operand(graph, node, 0)->kind == FX_NODE_IF) {
        const FxNode *branch = fx_operand(graph, node, 0);
        const FxRef *arm = branch->operands + FX_IF_HEAD + node->number;
        const FxRef then = fx_graph_load(graph, arm[0], index);
        const FxRef otherwise = fx_graph_load(graph, arm[branch->results], index);
        return fx_graph_if(graph, branch->operands[0], then, otherwise);
    }
    if (node->kind != FX_NODE_TABLE)
        return 0;
    if (is_constant(graph, index) || !node->operand_count)
        return word_of(graph, index) < node->operand_count
                   ? node->operands[word_of(graph, index)]
                   : fx_graph_constant(graph, node->type, fx_word(0));
    return fx_graph_on_host(graph, column) ? 0 : choose_entry(graph, node, index);
}

/* A result that could be had sooner than the rest of its branch gets a branch of its own. */
static FxRef fold_branch_pick(FxGraph *graph, FxRef ref, uint32_t result) {
    const FxNode *branch = fx_node(graph, ref);
    const FxRef own[] = {branch->operands[0], branch->operands[FX_IF_HEAD + result],
                         branch->operands[FX_IF_HEAD + branch->results + result]};
    const FxRef folded = fold_choice(graph, own[0], own[1], own[2]);
    if (folded || branch->results == 1)
        return folded;
    bool is_slower = true;
    bool is_on_host = true;
    for (size_t i = 0; i < FX_COUNT_OF(own); i++) {
        is_slower &= fx_node(graph, own[i])->rate < branch->rate;
        is_on_host &= fx_graph_on_host(graph, own[i]);
    }
    if (is_slower || (is_on_host && !fx_graph_on_host(graph, ref)))
        return fx_graph_if(graph, own[0], own[1], own[2]);
    return 0;
}

static bool is_unchanged(const FxGraph *graph, const FxNode *loop, uint32_t carry) {
    const FxNode *next = fx_operand(graph, loop, FX_LOOP_HEAD + loop->results + carry);
    return next->kind == FX_NODE_BOUND && next->variable == loop->variable &&
           next->number == 1 + carry;
}

/* A carry that never changes gives way to its first value, so that what uses it can be hoisted. */
static FxRef fold_loop(FxGraph *graph, const FxNode *loop) {
    FxSubstitution *substitution = NULL;
    for (uint32_t k = 0; k < loop->results; k++) {
        if (!is_unchanged(graph, loop, k))
            continue;
        substitution = substitution ? substitution : fx_substitution_new(graph, graph->arena);
        fx_substitution_set(substitution, loop->variable, 1 + k, loop->operands[FX_LOOP_HEAD + k]);
    }
    if (!substitution)
        return 0;
    FxRef *operands = FX_NEW(graph->arena, FxRef, loop->operand_count);
    for (uint32_t i = 0; i < loop->operand_count; i++)
        operands[i] = fx_substitute(substitution, loop->operands[i]);
    FxNode simpler = *loop;
    simpler.operands = operands;
    return fx_graph_add(graph, simpler);
}

static FxRef fold_loop_pick(const FxGraph *graph, const FxNode *loop, uint32_t result) {
    const FxRef from = loop->operands[0];
    const FxRef to = loop->operands[1];
    const FxRef first = loop->operands[FX_LOOP_HEAD + result];
    const FxRef next = loop->operands[FX_LOOP_HEAD + loop->results + result];
    const bool is_empty = is_constant(graph, from) && is_constant(graph, to) &&
                          (int32_t)word_of(graph, from) >= (int32_t)word_of(graph, to);
    return is_empty || next == first ? first : 0;
}

static FxRef fold_pick(FxGraph *graph, FxRef ref, uint32_t result) {
    const FxNode *source = fx_node(graph, ref);
    if (!source->results)
        return ref;
    if (source->kind == FX_NODE_IF)
        return fold_branch_pick(graph, ref, result);
    return source->kind == FX_NODE_LOOP ? fold_loop_pick(graph, source, result) : 0;
}

FxRef fx_node_fold(FxGraph *graph, const FxNode *node) {
    switch (node->kind) {
    case FX_NODE_OP:
        return fold_op(graph, node);
    case FX_NODE_BY_RATE:
        return fold_by_rate(graph, node->operands[0], node->operands[1]);
    case FX_NODE_CANONICAL:
        return fold_canonical(graph, node->operands[0]);
    case FX_NODE_LOOKUP:
        return fold_lookup(graph, node->operands[0], node->number);
    case FX_NODE_LOAD:
        return fold_load(graph, node->operands[0], node->operands[1]);
    case FX_NODE_LOOP:
        return fold_loop(graph, node);
    case FX_NODE_PICK:
        return fold_pick(graph, node->operands[0], node->number);
    default:
        return 0;
    }
}
