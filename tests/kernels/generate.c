/* Only one argument of a call may draw a random number or add an instruction, since C leaves the
 * order of arguments open. */
#include "tests/kernels/generate.h"

#include "tests/kernels/draft.h"
#include "tests/kernels/edges.h"

enum {
    LONG_INPUT,
    SHORT_INPUT, /* sometimes empty */
    OUTPUT,      /* its first columns are inputs too */
    TARGET,      /* a column for each scatter op */
};

enum {
    INPUT_COLUMNS = 4, /* floats in the even ones */
    STORED_COLUMNS = 5,
    UNIFORM_COUNT = 9,
    MAX_DEPTH = 3,
    MAX_JOINED = 4, /* merges or carries */
    FUNCTION_COUNT = 3,
    JOB_COUNT = 6,
};

static const FxOp scatter_ops[] = {FX_OP_ADD, FX_OP_SMIN, FX_OP_SMAX, FX_OP_UMIN, FX_OP_UMAX};

typedef struct {
    uint32_t value;
    bool is_uniform; /* a guess, which steers choices and no more */
    bool is_used;
} Known;

typedef struct {
    Draft draft;
    uint64_t random;
    FX_LIST(Known) visible;
    uint32_t axes[3];
    uint32_t depth;
    uint32_t counter; /* of the innermost loop, else x */
    FxWords functions;
    bool is_in_function;
    bool is_arithmetic;  /* in a function with no load, effect or loop */
    bool is_twinned;     /* it keeps to what the C back end runs two vectors at a time */
    uint32_t nest_until; /* the length of the code past which no block is opened */
} Generator;

static uint32_t below(Generator *generator, size_t limit) {
    return random_below(&generator->random, limit);
}

static bool one_in(Generator *generator, uint32_t odds) {
    return below(generator, odds) == 0;
}

static FxType any_type(Generator *generator) {
    return (FxType)(FX_BOOL + below(generator, 3));
}

/* Mostly small, so that comparisons go both ways and indices land inside. */
static uint32_t any_bits(Generator *generator, FxType type) {
    if (type == FX_BOOL)
        return below(generator, 2);
    if (one_in(generator, 8)) {
        const uint32_t edge = below(generator, EDGE_COUNT);
        return type == FX_WORD ? edge_words[edge] : bits_of(edge_factors[edge][0]);
    }
    if (type == FX_WORD)
        return below(generator, 48) - 6;
    return bits_of((float)((int32_t)below(generator, 1U << 24) - (1 << 23)) * 0x1p-20F);
}

static uint32_t offer(Generator *generator, uint32_t value, bool is_uniform) {
    FX_PUSH(generator->draft.arena, generator->visible, (Known){value, is_uniform, false});
    return value;
}

/* Favours recent values, and those that nothing has used yet. */
static uint32_t pick(Generator *generator, FxType type, bool is_uniform) {
    for (;;) {
        for (uint32_t i = generator->visible.count; i-- > 0;) {
            Known *known = &generator->visible.items[i];
            if (type_of(generator->draft, known->value) != type ||
                (is_uniform && !known->is_uniform))
                continue;
            if (one_in(generator, known->is_used || known->is_uniform != is_uniform ? 5 : 2)) {
                known->is_used = true;
                return known->value;
            }
        }
    }
}

static uint32_t with_word(Generator *generator, FxOp op, uint32_t a, uint32_t word) {
    return put_op(generator->draft, op, a, put_word(generator->draft, word));
}

static uint32_t masked(Generator *generator, uint32_t mask, bool is_uniform) {
    return with_word(generator, FX_OP_AND, pick(generator, FX_WORD, is_uniform), mask);
}

static void add_constant(Generator *generator, FxType type) {
    const uint32_t bits = any_bits(generator, type);
    offer(generator, PUT(generator->draft, CONSTANT, .type = type, .number = bits), true);
}

static void add_op(Generator *generator) {
    const FxOp op = (FxOp)below(generator, FX_OP_SELECT + 1);
    const FxType chosen = any_type(generator);
    const bool is_uniform = one_in(generator, 4);
    uint32_t operands[3] = {0};
    for (uint32_t i = 0; i < fx_ops[op].arity; i++) {
        const FxType type = fx_ops[op].operands[i];
        operands[i] = pick(generator, type == FX_ANY ? chosen : type, is_uniform);
    }
    const Draft draft = generator->draft;
    offer(generator,
          fx_kernel_op(draft.arena, draft.kernel, op, operands[0], operands[1], operands[2]),
          is_uniform);
}

/* The forms that a back end may treat as uniform or consecutive, and some that only look so. */
static uint32_t any_index(Generator *generator) {
    static const FxOp bends[] = {FX_OP_ADD,  FX_OP_SUB,  FX_OP_MUL,  FX_OP_SHR,
                                 FX_OP_SAR,  FX_OP_SHL,  FX_OP_AND,  FX_OP_OR,
                                 FX_OP_UDIV, FX_OP_UREM, FX_OP_SMIN, FX_OP_SMAX};
    static const uint32_t amounts[] = {1, 2, 3, 4, 4, 7, 8, 15, 16, UINT32_MAX};
    const Draft draft = generator->draft;
    uint32_t index = generator->axes[0];
    if (one_in(generator, 3))
        index = generator->counter;
    else if (one_in(generator, 4))
        index = generator->axes[below(generator, draft.kernel->dimensions)];
    for (uint32_t iterations = below(generator, 3); iterations > 0; iterations--) {
        const uint32_t form = below(generator, 8);
        const FxOp bend = bends[below(generator, FX_COUNT_OF(bends))];
        if (form < 2)
            index = put_op(draft, FX_OP_ADD, index, pick(generator, FX_WORD, true));
        else if (form == 2)
            index = put_op(draft, bend, pick(generator, FX_WORD, true), index);
        else if (form == 3)
            index = put_op(draft, FX_OP_ADD, index, masked(generator, 31, false));
        else if (form == 4)
            index = with_word(generator, FX_OP_SHR, index, 2 + below(generator, 3));
        else
            index =
                with_word(generator, bend, index, amounts[below(generator, FX_COUNT_OF(amounts))]);
    }
    return index;
}

static void add_load(Generator *generator, uint32_t column) {
    const uint32_t binding = one_in(generator, 2) ? LONG_INPUT : below(generator, TARGET);
    const bool is_uniform = one_in(generator, 5);
    const uint32_t index = is_uniform ? pick(generator, FX_WORD, true) : any_index(generator);
    const FxType type = column % 2 ? FX_WORD : FX_FLOAT;
    offer(generator, put_load(generator->draft, type, binding, column, index), is_uniform);
}

static void add_effect(Generator *generator) {
    const Draft draft = generator->draft;
    const uint32_t form =
        below(generator, generator->is_in_function || generator->is_twinned ? 2 : 4);
    const bool is_uniform = one_in(generator, 4);
    if (form == 0) {
        const uint32_t real = pick(generator, FX_FLOAT, is_uniform);
        offer(generator, PUT(draft, CANONICAL, FX_FLOAT, .operands = {real}), is_uniform);
    } else if (form == 1) {
        const uint32_t holds = pick(generator, FX_BOOL, is_uniform);
        PUT(draft, COUNT, .operands = {holds}, .number = below(generator, FX_MAX_COUNTERS));
    } else {
        const uint32_t column = below(generator, FX_COUNT_OF(scatter_ops));
        const uint32_t index = is_uniform ? masked(generator, 15, true) : any_index(generator);
        const uint32_t word = pick(generator, FX_WORD, one_in(generator, 4));
        PUT(draft, SCATTER, .op = scatter_ops[column], .operands = {index, word}, .number = TARGET,
            .column = column);
    }
}

/* A condition that is neither nearly always true nor nearly always false. */
static uint32_t any_condition(Generator *generator, bool is_uniform) {
    if (one_in(generator, 3))
        return pick(generator, FX_BOOL, is_uniform);
    if (is_uniform || one_in(generator, 2))
        return with_word(generator, FX_OP_EQ, masked(generator, 1, is_uniform), 0);
    const uint32_t index = any_index(generator);
    return with_word(generator, FX_OP_SLT, index, below(generator, 24));
}

/* Ends a block's scope. Its unused values go into the digest, so that none is dead. */
static uint32_t sweep_up(Generator *generator, uint32_t scope, uint32_t digest) {
    const Draft draft = generator->draft;
    for (uint32_t i = scope; i < generator->visible.count; i++) {
        const Known known = generator->visible.items[i];
        if (!known.is_used)
            digest = put_op(draft, i % 2 ? FX_OP_ADD : FX_OP_XOR, digest,
                            put_as_word(draft, known.value));
    }
    generator->visible.count = scope;
    return digest;
}

static void add_statements(Generator *generator, uint32_t count);
static void add_call(Generator *generator);

static void add_body(Generator *generator) {
    generator->depth++;
    add_statements(generator, below(generator, 7));
    if (generator->functions.count > 0 && one_in(generator, 3))
        add_call(generator);
    generator->depth--;
}

/* The first merge is the digest of the arm taken. */
static void add_if(Generator *generator) {
    const Draft draft = generator->draft;
    const bool is_uniform = one_in(generator, 3);
    const uint32_t count = 1 + below(generator, MAX_JOINED);
    const uint32_t scope = generator->visible.count;
    FxInst merges[MAX_JOINED] = {{.type = FX_WORD}};
    for (uint32_t i = 1; i < count; i++)
        merges[i].type = any_type(generator);
    const uint32_t condition = any_condition(generator, is_uniform);
    PUT(draft, IF, .operands = {condition});
    for (uint32_t arm = 0; arm < 2; arm++) {
        if (arm == 0 || one_in(generator, 2))
            add_body(generator);
        for (uint32_t i = 1; i < count; i++)
            merges[i].operands[arm] = pick(generator, merges[i].type, i % 2);
        merges[0].operands[arm] = sweep_up(generator, scope, put_word(draft, arm));
        fx_kernel_add(draft.arena, draft.kernel,
                      (FxInst){.kind = arm ? FX_INST_END_IF : FX_INST_ELSE});
    }
    for (uint32_t i = 0; i < count; i++) {
        merges[i].kind = FX_INST_MERGE;
        offer(generator, fx_kernel_add(draft.arena, draft.kernel, merges[i]), is_uniform && i % 2);
    }
}

/* At most 15 iterations, from anywhere: near the ends of the signed range too. */
static FxInst any_loop(Generator *generator, bool is_uniform) {
    FxInst loop = {.kind = FX_INST_LOOP, .type = FX_WORD};
    uint32_t *bounds = loop.operands;
    if (generator->is_twinned) {
        for (uint32_t i = 0; i < 3; i++)
            bounds[i] = put_word(generator->draft, below(generator, i == 1 ? 9 : 3));
        return loop;
    }
    loop.number = one_in(generator, is_uniform ? 4 : 2) ? FX_LOOP_SHARED : 0;
    if (one_in(generator, 6))
        bounds[0] = pick(generator, FX_WORD, is_uniform);
    else
        bounds[0] = masked(generator, 15, is_uniform || one_in(generator, 3));
    if (one_in(generator, 8))
        bounds[0] = with_word(generator, FX_OP_ADD, bounds[0], INT32_MAX - 18);
    const uint32_t span = masked(generator, generator->depth ? 7 : 15, is_uniform);
    bounds[1] = put_op(generator->draft, FX_OP_ADD, bounds[0], span);
    if (one_in(generator, 4))
        bounds[1] =
            put_op(generator->draft, FX_OP_SMIN, bounds[1], pick(generator, FX_WORD, is_uniform));
    const uint32_t form = below(generator, 8);
    if (form == 0)
        bounds[2] = pick(generator, FX_WORD, is_uniform);
    else if (form < 3)
        bounds[2] = masked(generator, 3, is_uniform || form == 1);
    else
        bounds[2] = put_word(generator->draft, form == 3 ? 3 : 1);
    return loop;
}

/* The first carry is a digest of every iteration, in order. */
static void add_loop(Generator *generator) {
    const Draft draft = generator->draft;
    const bool is_uniform = one_in(generator, 3);
    const uint32_t count = 1 + below(generator, MAX_JOINED);
    const uint32_t scope = generator->visible.count;
    const uint32_t outer_counter = generator->counter;
    const bool swaps = count > 2 && one_in(generator, 2);
    FxInst carries[MAX_JOINED];
    for (uint32_t i = 0; i < count; i++) {
        FxType type = i == 0 ? FX_WORD : any_type(generator);
        if (swaps && i == 2)
            type = carries[1].type;
        carries[i] = (FxInst){FX_INST_CARRY, type, .operands = {pick(generator, type, i % 2)}};
    }
    const uint32_t loop = fx_kernel_add(draft.arena, draft.kernel, any_loop(generator, is_uniform));
    generator->counter = offer(generator, loop, is_uniform);
    for (uint32_t i = 0; i < count; i++)
        offer(generator, fx_kernel_add(draft.arena, draft.kernel, carries[i]), is_uniform && i % 2);
    generator->visible.items[scope + 1].is_used = true;
    add_load(generator, below(generator, INPUT_COLUMNS));
    add_body(generator);

    uint32_t nexts[MAX_JOINED] = {0};
    for (uint32_t i = 1; i < count; i++)
        nexts[i] = swaps && i < 3 ? loop + 4 - i : pick(generator, carries[i].type, i % 2);
    const uint32_t stop = one_in(generator, 2) ? PUT(draft, CONSTANT, .type = FX_BOOL)
                                               : any_condition(generator, one_in(generator, 3));
    nexts[0] = sweep_up(generator, scope, with_word(generator, FX_OP_MUL, loop + 1, 31));
    PUT(draft, END_LOOP, .operands = {stop});
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t carry = loop + 1 + i;
        draft.kernel->code.items[carry].operands[1] = nexts[i];
        offer(generator, PUT(draft, RESULT, carries[i].type, .operands = {carry}),
              is_uniform && i % 2);
    }
    generator->counter = outer_counter;
}

/* The shape of a neighbour search: a long shared loop that works only on the iterations that pass a
 * test. Sometimes a failed iteration has an effect after all, or the test depends on the carry. */
static void add_search(Generator *generator) {
    const Draft draft = generator->draft;
    const uint32_t scope = generator->visible.count;
    const uint32_t never = PUT(draft, CONSTANT, .type = FX_BOOL);
    const uint32_t first = pick(generator, FX_WORD, false);
    FxInst head = any_loop(generator, false);
    head.number = FX_LOOP_SHARED;
    head.operands[1] = put_op(draft, FX_OP_ADD, head.operands[0], masked(generator, 127, false));
    const uint32_t loop = fx_kernel_add(draft.arena, draft.kernel, head);
    generator->counter = offer(generator, loop, false);
    const uint32_t carry = PUT(draft, CARRY, FX_WORD, .operands = {first});
    const uint32_t candidate = put_load(draft, FX_WORD, LONG_INPUT, 1, loop);
    const uint32_t mixed =
        put_op(draft, FX_OP_XOR, candidate, one_in(generator, 6) ? carry : first);
    uint32_t passes = with_word(generator, FX_OP_EQ, with_word(generator, FX_OP_AND, mixed, 3), 0);
    if (one_in(generator, 2))
        passes = put_op(draft, FX_OP_BOTH, passes, any_condition(generator, false));
    PUT(draft, IF, .operands = {passes});
    generator->depth = MAX_DEPTH - 1;
    add_statements(generator, 5);
    const uint32_t divided = put_op(draft, FX_OP_UREM, carry, candidate);
    const uint32_t next =
        sweep_up(generator, scope,
                 put_op(draft, FX_OP_ADD, divided, with_word(generator, FX_OP_MUL, carry, 31)));
    const uint32_t is_done = with_word(generator, FX_OP_ULT, next, 1U << 27);
    PUT(draft, ELSE, .type = FX_VOID);
    if (one_in(generator, 8))
        PUT(draft, COUNT, .operands = {put_op(draft, FX_OP_NOT, never, 0)}, .number = 1);
    PUT(draft, END_IF, .type = FX_VOID);
    const uint32_t merged =
        PUT(draft, MERGE, FX_WORD, .operands = {next, one_in(generator, 8) ? loop : carry});
    const uint32_t stop = PUT(draft, MERGE, FX_BOOL, .operands = {is_done, never});
    draft.kernel->code.items[carry].operands[1] = merged;
    PUT(draft, END_LOOP, .operands = {one_in(generator, 2) ? stop : never});
    offer(generator, PUT(draft, RESULT, FX_WORD, .operands = {carry}), false);
    generator->depth = 0;
    generator->counter = generator->axes[0];
}

static FxType uniform_type(uint32_t number) {
    return (FxType)(FX_BOOL + number % 3);
}

static uint32_t any_argument(Generator *generator, FxInst parameter) {
    const Draft draft = generator->draft;
    if (parameter.number & FX_PARAMETER_CONSECUTIVE)
        return with_word(generator, FX_OP_ADD, generator->axes[0], 16 * below(generator, 2));
    if (!(parameter.number & FX_PARAMETER_UNIFORM))
        return pick(generator, parameter.type, one_in(generator, 4));
    if (one_in(generator, 2))
        return PUT(draft, UNIFORM, parameter.type, .number = parameter.type - FX_BOOL);
    return PUT(draft, CONSTANT, parameter.type, .number = any_bits(generator, parameter.type));
}

static void add_call(Generator *generator) {
    const Draft draft = generator->draft;
    const FxKernelInsts *code = &draft.kernel->code;
    const uint32_t function =
        generator->functions.items[below(generator, generator->functions.count)];
    FxWords arguments = {0};
    uint32_t at = function + 1;
    for (; code->items[at].kind == FX_INST_PARAMETER; at++) {
        const uint32_t argument = any_argument(generator, code->items[at]);
        FX_PUSH(draft.arena, arguments, argument);
    }
    PUT(draft, CALL, .number = function);
    for (uint32_t i = 0; i < arguments.count; i++)
        PUT(draft, ARGUMENT, .operands = {arguments.items[i]});
    for (; code->items[at].kind != FX_INST_END_FUNCTION; at++)
        if (code->items[at].kind == FX_INST_RETURN)
            offer(generator,
                  PUT(draft, RETURNED, type_of(draft, code->items[at].operands[0]), .number = at),
                  false);
}

static void add_statements(Generator *generator, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t form = below(generator, 21);
        const bool may_nest = generator->depth < MAX_DEPTH &&
                              generator->draft.kernel->code.count < generator->nest_until;
        if (form < 2 && may_nest)
            add_if(generator);
        else if (form == 20 && generator->functions.count > 0)
            add_call(generator);
        else if (generator->is_arithmetic)
            add_op(generator);
        else if (form < 5 && may_nest)
            add_loop(generator);
        else if (form < 8)
            add_load(generator, below(generator, INPUT_COLUMNS));
        else if (form < 10)
            add_effect(generator);
        else if (form < 11)
            add_constant(generator, any_type(generator));
        else
            add_op(generator);
    }
}

static void add_axes(Generator *generator) {
    for (uint32_t axis = 0; axis < generator->draft.kernel->dimensions; axis++)
        generator->axes[axis] = offer(generator, put_index(generator->draft, axis), false);
    generator->counter = generator->axes[0];
}

/* It takes x, and a uniform and a varying value of each type. Its first result is a digest. */
static void add_function(Generator *generator, bool is_arithmetic) {
    const Draft draft = generator->draft;
    const uint32_t function = PUT(draft, FUNCTION, .type = FX_VOID);
    const uint32_t x =
        PUT(draft, PARAMETER, FX_WORD, .number = FX_PARAMETER_CONSECUTIVE | FX_PARAMETER_ALIGNED);
    for (uint32_t i = 0; i < 6; i++)
        offer(generator,
              PUT(draft, PARAMETER, uniform_type(i), .number = i < 3 ? FX_PARAMETER_UNIFORM : 0),
              i < 3);
    generator->counter = generator->axes[0] = generator->axes[1] = generator->axes[2] = x;
    if (!is_arithmetic)
        add_axes(generator);
    generator->is_in_function = true;
    generator->is_arithmetic = is_arithmetic;
    generator->nest_until = function + 30;
    add_statements(generator, 7);
    generator->is_in_function = generator->is_arithmetic = false;

    uint32_t results[MAX_JOINED] = {0};
    const uint32_t count = 1 + below(generator, MAX_JOINED);
    for (uint32_t i = 1; i < count; i++) {
        const FxType type = any_type(generator);
        results[i] = pick(generator, type, i % 2);
    }
    results[0] = sweep_up(generator, 0, x);
    for (uint32_t i = 0; i < count; i++)
        PUT(draft, RETURN, .operands = {results[i]});
    PUT(draft, END_FUNCTION, .type = FX_VOID);
    FX_PUSH(draft.arena, generator->functions, function);
}

/* Loops in loops about a little arithmetic, which each lane leaves in its own time. */
static uint32_t add_chain(Generator *generator, uint32_t first, uint32_t depth) {
    const Draft draft = generator->draft;
    if (depth == 0)
        return with_word(generator, FX_OP_ADD, with_word(generator, FX_OP_MUL, first, 69069), 1);
    PUT(draft, LOOP, FX_WORD,
        .operands = {put_word(draft, 0), put_word(draft, 8), put_word(draft, 1)});
    const uint32_t carry = PUT(draft, CARRY, FX_WORD, .operands = {first});
    const uint32_t next = add_chain(generator, carry, depth - 1);
    draft.kernel->code.items[carry].operands[1] = next;
    PUT(draft, END_LOOP, .operands = {with_word(generator, FX_OP_SLT, next, 0)});
    return PUT(draft, RESULT, FX_WORD, .operands = {carry});
}

static void add_kernel(Generator *generator) {
    const Draft draft = generator->draft;
    for (uint32_t i = 0; i < FUNCTION_COUNT; i++)
        add_function(generator, i + 1 < FUNCTION_COUNT);
    generator->nest_until = draft.kernel->code.count + 300;
    add_axes(generator);
    for (uint32_t i = 0; i < UNIFORM_COUNT; i++)
        offer(generator, PUT(draft, UNIFORM, .type = uniform_type(i), .number = i), true);
    for (uint32_t column = 0; column < INPUT_COLUMNS; column++)
        add_load(generator, column);
    if (generator->is_twinned)
        offer(generator, add_chain(generator, generator->axes[0], 4), false);
    else
        add_search(generator);
    for (uint32_t column = INPUT_COLUMNS + 1; column < INPUT_COLUMNS + STORED_COLUMNS; column++) {
        add_statements(generator, 5);
        add_call(generator);
        uint32_t value = pick(generator, column % 2 ? FX_WORD : FX_FLOAT, one_in(generator, 8));
        if (column % 2 == 0)
            value = PUT(draft, CANONICAL, FX_FLOAT, .operands = {value});
        put_store(draft, OUTPUT, column, value);
    }
    put_store(draft, OUTPUT, INPUT_COLUMNS, sweep_up(generator, 0, generator->axes[0]));
}

static Table any_table(Generator *generator, uint32_t length, uint32_t columns) {
    const Table table = new_table(generator->draft.arena, length, columns);
    for (uint32_t column = 0; column < columns; column++)
        for (uint32_t i = 0; i < length; i++)
            table_column(&table, column)[i] = any_bits(generator, column % 2 ? FX_WORD : FX_FLOAT);
    return table;
}

/* The first job is large enough to be split among threads. */
static Job any_job(Generator *generator, bool is_large) {
    static const uint32_t sizes[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 64, 67};
    static const uint32_t large[3][3] = {{2053, 1, 1}, {70, 29, 1}, {35, 9, 6}};
    const uint32_t dimensions = generator->draft.kernel->dimensions;
    Job job = {.extent = {1, 1, 1}};
    for (uint32_t axis = 0; axis < dimensions; axis++)
        job.extent[axis] = is_large
                               ? large[dimensions - 1][axis]
                               : sizes[below(generator, FX_COUNT_OF(sizes) - (size_t)5 * axis)];
    uint32_t *uniforms = FX_NEW(generator->draft.arena, uint32_t, UNIFORM_COUNT);
    for (uint32_t i = 0; i < UNIFORM_COUNT; i++)
        uniforms[i] = any_bits(generator, uniform_type(i));
    job.uniforms = uniforms;
    const uint32_t elements = job.extent[0] * job.extent[1] * job.extent[2];
    const uint32_t short_length = one_in(generator, 4) ? 0 : below(generator, 20);
    job.tables[LONG_INPUT] =
        any_table(generator, job.extent[0] + below(generator, 40), INPUT_COLUMNS);
    job.tables[SHORT_INPUT] = any_table(generator, short_length, INPUT_COLUMNS);
    job.tables[OUTPUT] = any_table(generator, elements, INPUT_COLUMNS + STORED_COLUMNS);
    job.tables[TARGET] = any_table(generator, below(generator, 50), FX_COUNT_OF(scatter_ops));
    return job;
}

static Trial generate(FxArena *arena, uint32_t seed, bool is_twinned) {
    Trial trial = {.name = fx_format(arena, "seed %u", seed),
                   .kernel = {.dimensions = 1 + seed % 3}};
    Generator generator = {
        .draft = {arena, &trial.kernel}, .random = seed, .is_twinned = is_twinned};
    add_kernel(&generator);
    for (uint32_t i = 0; i < JOB_COUNT; i++) {
        const Job job = any_job(&generator, i == 0);
        FX_PUSH(arena, trial.jobs, job);
    }
    return trial;
}

Trial generate_trial(FxArena *arena, uint32_t seed) {
    return generate(arena, seed, false);
}

Trial generate_twinned_trial(FxArena *arena, uint32_t seed) {
    return generate(arena, seed, true);
}
