/* The formatter's promises, on the library, the examples and the tests' scenes, each laid out again
 * at random with comments wherever the language allows them. */
#include "compiler/frontend/print/formatter.h"

#include "base/file.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/syntax/tokens.h"
#include "compiler/ir/lower/lower.h"
#include "generated/parser.h"
#include "tests/common/random.h"

#include <glob.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef void Check(FxArena *arena, const char *path, const char *text);

static void for_each_file(const char *pattern, Check *check) {
    glob_t found;
    FxArena arena = {0};
    assert_non_null(getenv("FX_SOURCE"));
    assert_int_equal(
        glob(fx_format(&arena, "%s/%s", getenv("FX_SOURCE"), pattern), GLOB_BRACE, NULL, &found),
        0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FxBytes text;
        assert_int_equal(fx_file_read(&arena, found.gl_pathv[i], &text, &(FxError){0}), FX_OK);
        check(&arena, found.gl_pathv[i], text.data);
        fx_arena_free(&arena);
    }
    globfree(&found);
}

static const char *formatted(FxArena *arena, const char *text) {
    FxText result;
    if (fx_format_scene(arena, "scene.fx", (FxBytes){text, strlen(text)}, &result) != FX_OK)
        fail_msg("%s", result.data);
    return result.data;
}

static void assert_same_text(const char *path, const char *got, const char *expected) {
    size_t at = 0;
    while (got[at] && got[at] == expected[at])
        at++;
    const size_t from = at > 200 ? at - 200 : 0;
    if (got[at] != expected[at])
        fail_msg("%s gave\n%.400s\nand not\n%.400s", path, got + from, expected + from);
}

static FxTokens tokens_of(FxArena *arena, const char *text) {
    FxNames names = fx_names_new(arena);
    const FxSource *source =
        fx_source_decode(arena, "", (FxBytes){text, strlen(text)}, FX_FROM_USER);
    return fx_split(&names, (FxSpan){source, 0, source->size});
}

typedef struct {
    FxText text;
    uint64_t random;
    uint32_t comment_odds; /* in 16 */
    uint32_t comments;
} Scrambler;

static void end_line(Scrambler *scrambler) {
    static const char *const openings[] = {"//", " // ", "\n// ", "\n\n\t/// ", "\n//// \"("};
    while (random_below(&scrambler->random, 16) < scrambler->comment_odds)
        fx_text_print(&scrambler->text, " %s@%u@%s\n",
                      openings[random_below(&scrambler->random, FX_COUNT_OF(openings))],
                      scrambler->comments++, random_below(&scrambler->random, 2) ? " \t" : "");
    if (!scrambler->text.size || scrambler->text.data[scrambler->text.size - 1] != '\n')
        fx_text_print(&scrambler->text, "\n");
}

static void add_token(FxText *text, const FxToken *token) {
    fx_text_append(text, token->span.source->text + token->span.start,
                   token->span.end - token->span.start);
}

static Scrambler scrambled(FxArena *arena, const char *text, uint64_t seed, uint32_t comment_odds) {
    Scrambler scrambler = {fx_text(arena), seed, comment_odds, 0};
    const FxTokens tokens = tokens_of(arena, text);
    char open[FX_MAX_BRACKETS + 1] = "{";
    uint32_t depth = 0;
    end_line(&scrambler);
    for (const FxToken *token = tokens.items; token < tokens.items + tokens.count; token++) {
        const uint32_t luck = random_below(&scrambler.random, 8);
        if (token->kind == FX_TOKEN_NEWLINE) {
            if (luck)
                end_line(&scrambler);
            else
                fx_text_print(&scrambler.text, ";");
            continue;
        }
        if (token->kind == ',' && fx_is_closer(token[1].kind) && luck % 2)
            continue;
        add_token(&scrambler.text, token);
        depth -= fx_is_closer(token->kind);
        if (fx_is_opener(token->kind))
            open[++depth] = (char)token->kind;
        const bool goes_on = open[depth] != '{' || token->symbol || token->kind == '=' ||
                             token->kind == '{' || token[1].kind == FX_TOKEN_ELSE;
        if (goes_on && luck < 2 && !(token->name && token[1].kind == ':'))
            end_line(&scrambler);
        if (token[1].kind != FX_TOKEN_NEWLINE)
            fx_text_print(&scrambler.text, "%s", luck % 3 ? " " : "\t ");
    }
    return scrambler;
}

/* The tokens, less the commas and new lines that mean nothing. */
static const char *essence(FxArena *arena, const char *text) {
    FxText result = fx_text(arena);
    const FxTokens tokens = tokens_of(arena, text);
    for (const FxToken *token = tokens.items; token < tokens.items + tokens.count; token++) {
        const bool closes = token + 1 < tokens.items + tokens.count && fx_is_closer(token[1].kind);
        if (closes && (token->kind == ',' || token->kind == FX_TOKEN_NEWLINE))
            continue;
        if (token->kind != FX_TOKEN_NEWLINE)
            add_token(&result, token);
        fx_text_print(&result, "\n");
    }
    return result.data;
}

static void check_scrambles(FxArena *arena, const char *path, const char *text) {
    const char *plain = formatted(arena, scrambled(arena, text, 0, 0).text.data);
    assert_same_text(path, formatted(arena, scrambled(arena, text, 1, 0).text.data), plain);
    for (const char *line = plain; *line; line += strcspn(line, "\n") + 1)
        if (fx_utf8_count(line, strcspn(line, "\n")) > FX_FORMAT_COLUMNS)
            fail_msg("%s has a long line: %.120s", path, line);
    for (uint32_t odds = 1; odds < 10; odds += 4) {
        const Scrambler scrambler = scrambled(arena, text, odds, odds);
        const char *once = formatted(arena, scrambler.text.data);
        assert_same_text(path, formatted(arena, once), once);
        assert_same_text(path, essence(arena, once), essence(arena, text));
        assert_null(strstr(once, " \n"));
        const char *at = once;
        for (uint32_t i = 0; at && i < scrambler.comments; i++)
            at = strstr(at, fx_format(arena, "@%u@\n", i));
        assert_non_null(at);
    }
}

static void any_layout_gives_one_that_lasts_and_loses_nothing(void **state) {
    (void)state;
    for_each_file("{stdlib/*,stdlib/*/*,examples/*,tests/frontend/cases/"
                  "{layout,control,lists,operators,qualified}}.fx",
                  check_scrambles);
}

static void hash(FxArena *arena, const char *path, const char *text, FxHash *hashes) {
    const FxFrontendOptions options = {.path = path, .source = {text, strlen(text)}};
    FxFrontendResult result;
    if (fx_frontend_run(arena, &options, &result) != FX_OK)
        fail_msg("%s", result.diagnostics);
    fx_graph_hashes(result.graph, hashes);
}

static void check_hashes(FxArena *arena, const char *path, const char *text) {
    FxHash before[FX_HASH_CLASS_COUNT];
    FxHash after[FX_HASH_CLASS_COUNT];
    hash(arena, path, text, before);
    hash(arena, path, formatted(arena, scrambled(arena, text, 7, 3).text.data), after);
    assert_memory_equal(before, after, sizeof before);
}

static void no_hash_changes(void **state) {
    (void)state;
    for_each_file("{examples/{f,t}*,tests/tools/small}.fx", check_hashes);
}

/* Every few numbers in turn get another sign and more digits, for as long as their line has room.
 */
static void check_edits(FxArena *arena, const char *path, const char *text) {
    text = formatted(arena, text);
    const FxTokens tokens = tokens_of(arena, text);
    for (uint32_t i = 1, numbers = 0; i < tokens.count; i++) {
        if (tokens.items[i].kind != FX_TOKEN_NUMBER || numbers++ % 3)
            continue;
        const FxSpan span = tokens.items[i].span;
        const char *line = text + fx_source_place(span.source, span.start).line_start;
        const int room = FX_FORMAT_COLUMNS - (int)strcspn(line, "\n");
        const char *more = tokens.items[i - 1].kind == '-' ? "123456789" : "-12345678";
        FxArena scratch = {0};
        const char *edited = fx_format(&scratch, "%.*s%.*s%s", (int)span.start, text,
                                       room < 0 ? 0 : room, more, text + span.start);
        assert_same_text(path, formatted(&scratch, edited), edited);
        fx_arena_free(&scratch);
    }
}

static void a_value_that_grows_moves_nothing(void **state) {
    (void)state;
    for_each_file("examples/*.fx", check_edits);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layout_gives_one_that_lasts_and_loses_nothing),
        cmocka_unit_test(no_hash_changes),
        cmocka_unit_test(a_value_that_grows_moves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
