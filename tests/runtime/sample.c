#include "tests/runtime/sample.h"

const uint32_t sample_keys[KEYS] = {2, 0, 7, 2, 1, 0};

uint32_t sample_particle(uint32_t gain, uint32_t step, uint32_t index) {
    uint32_t value = index * gain;
    for (uint32_t made = 1; made <= step; made++)
        value = value * 5 + made + (index % 4 + 1) * gain;
    return value;
}

uint32_t sample_pixel(uint32_t gain, uint32_t step, uint32_t x, uint32_t y) {
    const uint32_t now = x < PARTICLES ? sample_particle(gain, step, x) : 0;
    const uint32_t before = x < PARTICLES ? sample_particle(gain, step ? step - 1 : 0, x) : 0;
    return now * 3 + before + y;
}

typedef struct {
    FxArena *arena;
    FxKernel kernel;
} Builder;

static uint32_t leaf(Builder *b, FxInstKind kind, uint32_t number) {
    return fx_kernel_add(b->arena, &b->kernel,
                         (FxInst){.kind = kind, .type = FX_WORD, .number = number});
}

static uint32_t op(Builder *b, FxOp which, uint32_t first, uint32_t second) {
    return fx_kernel_op(b->arena, &b->kernel, which, first, second, 0);
}

static uint32_t op_with(Builder *b, FxOp which, uint32_t first, uint32_t constant) {
    return op(b, which, first, leaf(b, FX_INST_CONSTANT, constant));
}

static uint32_t as_word(Builder *b, uint32_t truth) {
    const uint32_t one = leaf(b, FX_INST_CONSTANT, 1);
    const uint32_t zero = leaf(b, FX_INST_CONSTANT, 0);
    return fx_kernel_op(b->arena, &b->kernel, FX_OP_SELECT, truth, one, zero);
}

static uint32_t load(Builder *b, uint32_t binding, uint32_t index) {
    return fx_kernel_add(
        b->arena, &b->kernel,
        (FxInst){.kind = FX_INST_LOAD, .type = FX_WORD, .operands = {index}, .number = binding});
}

static void store(Builder *b, uint32_t binding, uint32_t column, uint32_t value) {
    fx_kernel_add(
        b->arena, &b->kernel,
        (FxInst){.kind = FX_INST_STORE, .operands = {value}, .number = binding, .column = column});
}

static FxKernel seed_kernel(FxArena *arena) {
    Builder b = {arena, {.dimensions = 1}};
    const uint32_t index = leaf(&b, FX_INST_INDEX, 0);
    store(&b, 0, 0, op(&b, FX_OP_MUL, index, leaf(&b, FX_INST_UNIFORM, 0)));
    return b.kernel;
}

FxKernel sample_step_kernel(FxArena *arena, uint32_t wrong_step, uint32_t wrong_element) {
    Builder b = {arena, {.dimensions = 1}};
    const uint32_t index = leaf(&b, FX_INST_INDEX, 0);
    const uint32_t step = leaf(&b, FX_INST_UNIFORM, 0);
    uint32_t value = op(&b, FX_OP_ADD, op_with(&b, FX_OP_MUL, load(&b, 0, index), 5), step);
    value = op(&b, FX_OP_ADD, value, load(&b, 1, op_with(&b, FX_OP_AND, index, 3)));
    const uint32_t is_now = op_with(&b, FX_OP_EQ, step, wrong_step);
    const uint32_t is_here = op_with(&b, FX_OP_EQ, index, wrong_element);
    store(&b, 2, 0, op(&b, FX_OP_XOR, value, as_word(&b, op(&b, FX_OP_BOTH, is_now, is_here))));
    return b.kernel;
}

static FxKernel draw_kernel(FxArena *arena) {
    Builder b = {arena, {.dimensions = 2}};
    const uint32_t x = leaf(&b, FX_INST_INDEX, 0);
    const uint32_t now = op_with(&b, FX_OP_MUL, load(&b, 0, x), 3);
    const uint32_t both = op(&b, FX_OP_ADD, now, load(&b, 1, x));
    store(&b, 2, 0, op(&b, FX_OP_ADD, both, leaf(&b, FX_INST_INDEX, 1)));
    return b.kernel;
}

/* Counter 1 counts its runs. */
static FxKernel tally_kernel(FxArena *arena) {
    Builder b = {arena, {.dimensions = 1}};
    const uint32_t next = op_with(&b, FX_OP_ADD, load(&b, 0, leaf(&b, FX_INST_INDEX, 0)), 1);
    const uint32_t has_run = op_with(&b, FX_OP_NE, next, 0);
    fx_kernel_add(arena, &b.kernel,
                  (FxInst){.kind = FX_INST_COUNT, .operands = {has_run}, .number = 1});
    store(&b, 1, 0, next);
    store(&b, 1, 1, as_word(&b, op(&b, FX_OP_ULE, leaf(&b, FX_INST_UNIFORM, 0), next)));
    return b.kernel;
}

/* The initialiser of an FX_LIST, whose items are copied to `arena`. */
#define LIST(type, ...) LIST_OF(((const type[]){__VA_ARGS__}))
#define LIST_OF(array)                                                                      \
    {                                                                                       \
        fx_arena_copy(arena, array, FX_COUNT_OF(array), sizeof *array), FX_COUNT_OF(array), \
            FX_COUNT_OF(array)                                                              \
    }

typedef const char *Name;

static FxPlan values_and_setup(FxArena *arena) {
    const FxScalar values[R_VALUE_COUNT] = {
        [R_ONE] = fx_word(1),
        [R_FOUR] = fx_word(4),
        [R_PARTICLES] = fx_word(PARTICLES),
        [R_GAIN] = fx_word(GAIN),
        [R_TRAIL] = fx_word(9),
        [R_SHOWN] = fx_word(1),
        [R_LIMIT] = fx_word(10),
        [R_GOAL] = fx_word(4),
        [R_TINT] = fx_float(0.1),
        [R_TINT + 1] = fx_float(-0.0),
        [R_WIDTH] = fx_float(1),
        [R_HEIGHT] = fx_float(1),
        [R_SCENE_WIDTH] = fx_word(SCENE_WIDTH),
        [R_SCENE_HEIGHT] = fx_word(SCENE_HEIGHT),
        [R_FPS] = fx_float(30),
        [R_DURATION] = fx_float(2),
        [R_RATE] = fx_float(STEPS_A_SECOND),
        [R_KEYS] = fx_word(KEYS),
        [R_KEYS_AND_ONE] = fx_word(KEYS + 1),
    };
    static const FxHostInstruction setup[] = {
        {FX_OP_FTOS, R_COLUMNS, R_WIDTH, 0, 0},
        {FX_OP_FTOS, R_ROWS, R_HEIGHT, 0, 0},
        {FX_OP_MUL, R_PIXELS, R_COLUMNS, R_ROWS, 0},
        {FX_HOST_MOVE, R_TABLE, R_GAIN, 0, 0},
        {FX_OP_ADD, R_TABLE + 1, R_TABLE, R_GAIN, 0},
        {FX_OP_ADD, R_TABLE + 2, R_TABLE + 1, R_GAIN, 0},
        {FX_OP_ADD, R_TABLE + 3, R_TABLE + 2, R_GAIN, 0},
    };
    return (FxPlan){
        .hashes = {{1, 2}, {UINT64_MAX, 0}, {0, 0}, {0x0123456789abcdefU, 0xfedcba9876543210U}},
        .register_count = R_COUNT,
        .values = LIST_OF(values),
        .setup = LIST_OF(setup),
        .inputs = LIST(FxInput, {"time", R_TIME, false}, {"width", R_WIDTH, true},
                       {"height", R_HEIGHT, true}),
        .counters = LIST(Name, "non-finite", "iterations"),
        .assets = LIST(FxBytes, {sample_keys, sizeof sample_keys}),
        .asset_names = LIST(Name, "keys.bin"),
    };
}

static void add_params(FxArena *arena, FxPlan *plan) {
    static const char awkward[] = "\"Kr\303\244fte\"\\\n\001";
    static const FxParam params[] = {
        {"count", NULL, "int", NULL, FX_AS_INT, 1, {R_PARTICLES}, .is_const = true},
        {"gain", awkward, "int", NULL, FX_AS_INT, 1, {R_GAIN}, .has_range = true, 1, 100},
        {"trail", "", "uint", NULL, FX_AS_UINT, 1, .registers = {R_TRAIL}},
        {"shown", NULL, "bool", NULL, FX_AS_BOOL, 1, .registers = {R_SHOWN}},
        {"limit", NULL, "int", NULL, FX_AS_INT, 1, .registers = {R_LIMIT}},
        {"goal", NULL, "int", NULL, FX_AS_INT, 1, .registers = {R_GOAL}},
        {"tint", NULL, "vec2", NULL, FX_AS_FLOAT, 2, {R_TINT, R_TINT + 1}, 0, 1, -0.0, 0.1 + 0.2},
        {"mode", NULL, "enum", "wrap", .is_const = true},
    };
    for (size_t i = 0; i < FX_COUNT_OF(params); i++)
        FX_PUSH(arena, plan->params, params[i]);
}

static void add_buffer(FxArena *arena, FxPlan *plan, const char *name, FxRegister length,
                       uint32_t columns) {
    FxBuffer buffer = {.name = name, .length = length, .asset = FX_NONE};
    for (uint32_t i = 0; i < columns; i++)
        FX_PUSH(arena, buffer.columns, (FxColumnInfo){i ? "stop" : "value", FX_AS_UINT});
    FX_PUSH(arena, plan->buffers, buffer);
}

static void add_buffers(FxArena *arena, FxPlan *plan) {
    add_buffer(arena, plan, "particles before", R_PARTICLES, 1);
    add_buffer(arena, plan, "particles", R_PARTICLES, 1);
    add_buffer(arena, plan, "trail before", R_PARTICLES, 1);
    add_buffer(arena, plan, "trail", R_PARTICLES, 1);
    add_buffer(arena, plan, "table", R_FOUR, 1);
    add_buffer(arena, plan, "image", R_PIXELS, 1);
    add_buffer(arena, plan, "tally", R_ONE, 2);
    add_buffer(arena, plan, "next tally", R_ONE, 2);
    add_buffer(arena, plan, "keys", R_KEYS, 1);
    add_buffer(arena, plan, "order", R_KEYS, 1);
    add_buffer(arena, plan, "starts", R_FOUR, 1);
    add_buffer(arena, plan, "sums", R_KEYS_AND_ONE, 1);
    add_buffer(arena, plan, "clock", R_ONE, 1);
    plan->buffers.items[B_KEYS].asset = 0;
}

static FxPass kernel_pass(FxArena *arena, const char *name, uint32_t kernel, FxRegister length,
                          FxRegister uniform, FxWords buffers) {
    return (FxPass){
        FX_PASS_KERNEL, name, FX_NONE,
        .kernel = {kernel, {length, R_ONE, R_ONE}, buffers, LIST(FxUniform, {uniform, FX_WORD})}};
}

#define KERNEL(name, kernel, length, uniform, ...) \
    kernel_pass(arena, name, kernel, length, uniform, (FxWords)LIST(uint32_t, __VA_ARGS__))

static void add_routines(FxArena *arena, FxPlan *plan) {
    const FxPass start[] = {
        KERNEL("seed", K_SEED, R_PARTICLES, R_GAIN, B_BACK),
        KERNEL("seed trail", K_SEED, R_PARTICLES, R_TRAIL, B_TRAIL_BACK),
    };
    const FxPass advance[] = {
        {FX_PASS_UPLOAD, "table", FX_NONE, .upload = {{B_TABLE, 0}, {R_TABLE, FX_WORD}, true}},
        KERNEL("move", K_STEP, R_PARTICLES, R_STEP, B_FRONT, B_TABLE, B_BACK),
        KERNEL("trail", K_SEED, R_PARTICLES, R_TRAIL, B_TRAIL_BACK),
    };
    static const FxHostInstruction image_code[] = {
        {FX_OP_FMUL, R_SOUGHT, R_TIME, R_RATE, 0},
        {FX_OP_FTOS, R_SOUGHT, R_SOUGHT, 0, 0},
    };
    const FxWords drawn = LIST(uint32_t, B_FRONT, B_BACK, B_IMAGE);
    const FxPass image[] = {
        {FX_PASS_FILL, "clear", FX_NONE, .fill = {{B_IMAGE, 0}, BLANK}},
        {FX_PASS_SEEK, "seek", R_SHOWN, .seek = {0, R_SOUGHT}},
        {FX_PASS_KERNEL, "draw", R_SHOWN,
         .kernel = {K_DRAW, {R_COLUMNS, R_ROWS, R_ONE}, drawn, {0}}},
    };
    const FxPass tally[] = {
        {FX_PASS_FILL, "zero", FX_NONE, .fill = {{B_TALLY, 0}, 0}},
        {FX_PASS_FILL, "lower", FX_NONE, .fill = {{B_TALLY, 1}, 0}},
        {FX_PASS_REPEAT, "repeat", R_SHOWN, .repeat = {3, R_LIMIT, {B_TALLY, 1}}},
        KERNEL("count", K_TALLY, R_ONE, R_GOAL, B_TALLY, B_NEXT_TALLY),
        {FX_PASS_COPY, "flag", FX_NONE, .copy = {{B_TALLY, 1}, {B_NEXT_TALLY, 1}}},
        {FX_PASS_COPY, "keep", FX_NONE, .copy = {{B_TALLY, 0}, {B_NEXT_TALLY, 0}}},
    };
    const FxColumn keys = {B_KEYS, 0};
    const FxPass bins[] = {
        {FX_PASS_SORT, "sort", FX_NONE,
         .sort = {keys, {FX_NONE, 0}, {B_ORDER, 0}, {B_STARTS, 0}, 0}},
        {FX_PASS_SCAN, "scan", FX_NONE, .scan = {{B_SUMS, 0}, keys}},
    };
    static const FxHostInstruction clock_code[] = {{FX_OP_FMUL, R_CLOCK, R_TIME, R_TINT, 0}};
    const FxPass clock[] = {
        {FX_PASS_UPLOAD, "clock", FX_NONE, .upload = {{B_CLOCK, 0}, {R_CLOCK, FX_FLOAT}, false}},
    };
    const FxRoutine routines[] = {
        [ROUTINE_START] = {.passes = LIST_OF(start)},
        [ROUTINE_ADVANCE] = {.passes = LIST_OF(advance)},
        [ROUTINE_IMAGE] = {LIST_OF(image_code), LIST_OF(image)},
        [ROUTINE_TALLY] = {.passes = LIST_OF(tally)},
        [ROUTINE_BINS] = {.passes = LIST_OF(bins)},
        [ROUTINE_CLOCK] = {LIST_OF(clock_code), LIST_OF(clock)},
    };
    for (size_t i = 0; i < FX_COUNT_OF(routines); i++)
        FX_PUSH(arena, plan->routines, routines[i]);
    FX_PUSH(arena, plan->systems,
            (FxSystem){
                "swarm",
                LIST(FxState, {B_FRONT, B_BACK, false, 0}, {B_TRAIL_FRONT, B_TRAIL_BACK, true, 0}),
                R_STEP, ROUTINE_START, ROUTINE_ADVANCE, STEPS_A_SECOND, 0});
}

static FxField host_field(FxNotation notation, FxRegister source) {
    return (FxField){"", notation, source, {FX_NONE, 0}};
}

static FxOutput array(FxArena *arena, const char *name, uint32_t routine, uint32_t buffer,
                      FxRegister width, FxRegister height) {
    return (FxOutput){name,
                      routine,
                      true,
                      {width, height, R_ONE},
                      LIST(FxField, {"value", FX_AS_UINT, FX_NONE, {buffer, 0}})};
}

static void add_outputs(FxArena *arena, FxPlan *plan) {
    const FxOutput outputs[] = {
        {"size", ROUTINE_NONE,
         .fields = LIST(FxField, host_field(FX_AS_INT, R_SCENE_WIDTH),
                        host_field(FX_AS_INT, R_SCENE_HEIGHT))},
        {"fps", ROUTINE_NONE, .fields = LIST(FxField, host_field(FX_AS_FLOAT, R_FPS))},
        {"duration", ROUTINE_NONE, .fields = LIST(FxField, host_field(FX_AS_FLOAT, R_DURATION))},
        array(arena, "image", ROUTINE_IMAGE, B_IMAGE, R_COLUMNS, R_ROWS),
        array(arena, "particles", ROUTINE_IMAGE, B_FRONT, R_PARTICLES, R_ONE),
        array(arena, "tally", ROUTINE_TALLY, B_TALLY, R_ONE, R_ONE),
        array(arena, "keys", ROUTINE_NONE, B_KEYS, R_KEYS, R_ONE),
        array(arena, "order", ROUTINE_BINS, B_ORDER, R_KEYS, R_ONE),
        array(arena, "starts", ROUTINE_BINS, B_STARTS, R_FOUR, R_ONE),
        array(arena, "sums", ROUTINE_BINS, B_SUMS, R_KEYS_AND_ONE, R_ONE),
        array(arena, "clock", ROUTINE_CLOCK, B_CLOCK, R_ONE, R_ONE),
    };
    for (size_t i = 0; i < FX_COUNT_OF(outputs); i++)
        FX_PUSH(arena, plan->outputs, outputs[i]);
    FX_PUSH(arena, plan->picture.planes,
            (FxPicturePlane){"rgba8", .fields = LIST(char *, "value")});
}

FxProgram sample_program(FxArena *arena) {
    FxProgram program = {values_and_setup(arena),
                         LIST(FxKernel, seed_kernel(arena), sample_step_kernel(arena, FX_NONE, 0),
                              draw_kernel(arena), tally_kernel(arena))};
    for (uint32_t i = 0; i < program.kernels.count; i++)
        FX_PUSH(arena, program.plan.kernels, fx_kernel_describe(arena, &program.kernels.items[i]));
    add_params(arena, &program.plan);
    add_buffers(arena, &program.plan);
    add_routines(arena, &program.plan);
    add_outputs(arena, &program.plan);
    return program;
}

FxPass *sample_pass(const FxPlan *plan, const char *name) {
    for (uint32_t i = 0; i < plan->routines.count; i++)
        for (uint32_t j = 0; j < plan->routines.items[i].passes.count; j++)
            if (strcmp(plan->routines.items[i].passes.items[j].name, name) == 0)
                return &plan->routines.items[i].passes.items[j];
    fail_msg("no pass %s", name);
    return NULL;
}
