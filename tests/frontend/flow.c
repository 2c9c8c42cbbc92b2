/* Random functions of nested branches, loops, generators and exits, against a direct interpreter.
 * Each is called with constants, with `time` on the host, and with an index inside a `map`. */
#include "tests/common/random.h"
#include "tests/stdlib/stage.h"

#include <stdlib.h>

enum {
    FUNCTIONS = 120,
    DEVICE_FUNCTIONS = 12, /* the first ones; each costs a kernel */
    MAX_BLOCKS = 7,        /* in a function */
    INPUTS = 24,
    CONSTANT_INPUTS = 4,
    VARIABLES = 3,
    MAX_DEPTH = 4
};

typedef enum {
    ASSIGN,
    BREAK,
    CONTINUE,
    RETURN,
    IF,
    /* The loops */
    SHORT_RANGE,
    LONG_RANGE,
    VARYING_RANGE,
    LIST,
    GENERATOR,
    KIND_COUNT
} Kind;

/* Its operand is (v[a] * factor + v[b] + the innermost loop's item) % 101. */
typedef struct Statement {
    Kind kind;
    uint32_t target, a, b;
    int factor;
    const struct Statement *body, *otherwise, *next;
} Statement;

static const char generator[] = "fn some(x: int) {\n"
                                "    yield 7\n"
                                "    for i in 0..12 {\n"
                                "        if i > x % 11 { return }\n"
                                "        if i % 3 != 1 { yield i }\n"
                                "    }\n"
                                "}\n";

static uint64_t seed = 1;

static uint32_t below(uint32_t limit) {
    return random_below(&seed, limit);
}

static const Statement *random_block(FxArena *arena, uint32_t depth, uint32_t loops,
                                     uint32_t *blocks) {
    ++*blocks;
    const Statement *first = NULL;
    for (uint32_t count = 1 + below(3); count > 0; count--) {
        Statement *statement = FX_NEW(arena, Statement, 1);
        Kind kind = below(3) ? (Kind)below(KIND_COUNT) : IF;
        const bool is_exit = kind >= BREAK && kind <= RETURN;
        if ((kind >= IF && (depth == MAX_DEPTH || *blocks >= MAX_BLOCKS)) ||
            (kind > IF && loops == 2) ||
            (is_exit && (first || !depth || (kind != RETURN && !loops))))
            kind = ASSIGN;
        statement->kind = kind;
        statement->target = below(VARIABLES);
        statement->a = below(VARIABLES);
        statement->b = below(VARIABLES);
        statement->factor = 2 + (int)below(20);
        if (kind >= IF)
            statement->body = random_block(arena, depth + 1, loops + (kind > IF), blocks);
        if (kind == IF && below(2))
            statement->otherwise = random_block(arena, depth + 1, loops, blocks);
        statement->next = first;
        first = statement;
    }
    return first;
}

static void print_block(FxText *text, const Statement *statement) {
    static const char *const forms[KIND_COUNT][2] = {
        [RETURN] = {"return 1000 + ", ""},
        [IF] = {"if ", " % 3 == 0"},
        [VARYING_RANGE] = {"for item in 1..", " % 5"},
        [LIST] = {"for item in [4, ", "]"},
        [GENERATOR] = {"for item in some(", ")"},
    };
    fx_text_print(text, "{\n");
    for (; statement; statement = statement->next) {
        const char *operand = fx_format(text->arena, "(v%u * %d + v%u + item) %% 101", statement->a,
                                        statement->factor, statement->b);
        const Kind kind = statement->kind;
        if (kind == ASSIGN)
            fx_text_print(text, "v%u = %s", statement->target, operand);
        else if (kind == BREAK || kind == CONTINUE)
            fx_text_print(text, "%s", kind == BREAK ? "break" : "continue");
        else if (kind == SHORT_RANGE || kind == LONG_RANGE)
            fx_text_print(text, "for item in 0..%d", kind == SHORT_RANGE ? 2 : 9);
        else
            fx_text_print(text, "%s%s%s", forms[kind][0], operand, forms[kind][1]);
        if (statement->body)
            print_block(text, statement->body);
        if (statement->otherwise) {
            fx_text_print(text, " else ");
            print_block(text, statement->otherwise);
        }
        fx_text_print(text, "\n");
    }
    fx_text_print(text, "}");
}

static int loop_items(Kind kind, int operand, int items[16]) {
    int count = 0;
    if (kind == LIST) {
        items[count++] = 4;
        items[count++] = operand;
    } else if (kind == GENERATOR) {
        items[count++] = 7;
        for (int i = 0; i <= operand % 11; i++)
            if (i % 3 != 1)
                items[count++] = i;
    } else {
        const int end = kind == SHORT_RANGE ? 2 : kind == LONG_RANGE ? 9 : operand % 5;
        for (int i = kind == VARYING_RANGE; i < end; i++)
            items[count++] = i;
    }
    return count;
}

/* Gives the exit that was taken, or ASSIGN if there was none. */
static Kind interpret(const Statement *statement, int v[VARIABLES], int item, int *result) {
    for (; statement; statement = statement->next) {
        const int operand = (v[statement->a] * statement->factor + v[statement->b] + item) % 101;
        Kind exit = ASSIGN;
        if (statement->kind == ASSIGN) {
            v[statement->target] = operand;
        } else if (statement->kind < IF) {
            *result = 1000 + operand;
            exit = statement->kind;
        } else if (statement->kind == IF) {
            exit = interpret(operand % 3 ? statement->otherwise : statement->body, v, item, result);
        } else {
            int items[16];
            const int count = loop_items(statement->kind, operand, items);
            for (int i = 0; i < count && exit != BREAK && exit != RETURN; i++)
                exit = interpret(statement->body, v, items[i], result);
            exit = exit == RETURN ? RETURN : ASSIGN;
        }
        if (exit != ASSIGN)
            return exit;
    }
    return ASSIGN;
}

static int expected(const Statement *body, int input) {
    int v[VARIABLES] = {input, input * 3, 5};
    int result = 0;
    return interpret(body, v, 0, &result) == RETURN ? result : v[0] + v[1] * 101 + v[2] * 10201;
}

static const char *scene_of(FxArena *arena, const Statement *const *bodies) {
    FxText text = fx_text(arena);
    fx_text_print(&text, "%s" EMPTY_MAIN, generator);
    for (int f = 0; f < FUNCTIONS; f++) {
        fx_text_print(&text, "fn f%d(x: int) {\nvar v0 = x; var v1 = x * 3; var v2 = 5\n", f);
        fx_text_print(&text, "let item = 0\nif none == none ");
        print_block(&text, bodies[f]);
        fx_text_print(&text, "\nreturn v0 + v1 * 101 + v2 * 10201\n}\n");
        fx_text_print(&text, "host%d = f%d(int(time))\n", f, f);
        fx_text_print(&text, "known%d = (f%d(0), f%d(1), f%d(2), f%d(3))\n", f, f, f, f, f);
        if (f < DEVICE_FUNCTIONS)
            fx_text_print(&text, "device%d = map(%d, f%d)\n", f, INPUTS, f);
    }
    return text.data;
}

static void check(Stage *stage, const Statement *body, const char *node, uint32_t input,
                  double got) {
    if (got == expected(body, (int)input))
        return;
    FxText text = fx_text(&stage->arena);
    print_block(&text, body);
    fail_msg("%s gives %g for %u, not %d:\n%s", node, got, input, expected(body, (int)input),
             text.data);
}

static void random_functions_match_the_interpreter(void **state) {
    (void)state;
    FxArena arena = {0};
    const Statement *bodies[FUNCTIONS];
    for (int f = 0; f < FUNCTIONS; f++)
        bodies[f] = random_block(&arena, 0, 0, &(uint32_t){0});
    Stage *stage = stage_open(scene_of(&arena, bodies));
    for (int f = 0; f < FUNCTIONS; f++) {
        const char *node = fx_format(&arena, "host%d", f);
        for (uint32_t x = 0; x < INPUTS; x++)
            check(stage, bodies[f], node, x, stage_number(stage, node, x));
        node = fx_format(&arena, "known%d", f);
        const Table known = stage_read(stage, node, 0);
        for (uint32_t x = 0; x < CONSTANT_INPUTS; x++)
            check(stage, bodies[f], node, x, cell_at(known, 0, x));
    }
    for (int f = 0; f < DEVICE_FUNCTIONS; f++) {
        const char *node = fx_format(&arena, "device%d", f);
        const Table device = stage_read(stage, node, 0);
        for (uint32_t x = 0; x < INPUTS; x++)
            check(stage, bodies[f], node, x, cell_at(device, x, 0));
    }
    stage_close(stage);
    fx_arena_free(&arena);
}

/* An argument is another seed. */
int main(int argc, char **argv) {
    if (argc > 1)
        seed = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_functions_match_the_interpreter)};
    return RUN_STAGE_TESTS(tests, NULL);
}
