#include "tests/seeking/web.h"

#include "base/text.h"
#include "runtime/player_parts.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

static FxError error;
static char folder[32];

/* The expression of a read, at element `i`, for a reader whose step or frame is `n`. */
static const char *read_text(FxArena *arena, const Web *web, Read read, uint32_t rate,
                             const char *n) {
    const char *tap = fx_format(arena, "at_step(%c%u, div(%s * %u + %u, %u) + %d)",
                                read.is_of_history ? 'h' : 's', read.of, n,
                                web->strands[read.of].rate, rate - 1, rate, read.shift);
    const char *value = fx_format(arena, "mixed(%s, i)", tap);
    return read.period > 1 ? fx_format(arena, "(%s %% %u == 0 ? %s : 0)", n, read.period, value)
                           : value;
}

static void print_reads(FxText *text, const Web *web, const Strand *strand, const char *n) {
    for (const Read *read = strand->reads; read < strand->reads + WEB_READS; read++)
        if (read->is_used)
            fx_text_print(text, " + %s", read_text(text->arena, web, *read, strand->rate, n));
}

const FxPlan *web_compile(FxArena *arena, const Web *web, FxStage stage) {
    FxText text = fx_text(arena);
    fx_text_print(&text, "fn mixed(steps, i) => steps.now[i] * 3 + steps.before[3 - i]\n");
    for (uint32_t k = 0; k < WEB_MOST && web->strands[k].rate; k++) {
        const Strand *strand = &web->strands[k];
        fx_text_print(&text, "param gain%u = %u\nparam turn%u = %u\n", k, strand->gain, k,
                      strand->turn);
        fx_text_print(&text, "s%u = state(map(4, fn(i) => i + %u", k, k);
        print_reads(&text, web, strand, "0");
        fx_text_print(&text,
                      "), fn(before, step) => map(4, fn(i) => before[i] * 31 + "
                      "(step >= turn%u ? gain%u : 0)",
                      k, k);
        print_reads(&text, web, strand, "step");
        const Read read = strand->history_read;
        fx_text_print(&text,
                      "), rate: %u)\nh%u = history(s%u, fn(now) => now, fn(before, now, step) => "
                      "map(4, fn(i) => before[i] * 5 + now[i] + %u + %s))\n",
                      strand->rate, k, k, strand->history_gain,
                      read.is_used ? read_text(arena, web, read, strand->rate, "step") : "0");
    }
    fx_text_print(&text, "frame = int(time * %d)\nseen = map(4, fn(i) => 0", WEB_FPS);
    for (const Read *view = web->views; view < web->views + WEB_MOST && view->is_used; view++)
        fx_text_print(&text, " + %u * %s", 2 * (uint32_t)(view - web->views) + 1,
                      read_text(arena, web, *view, WEB_FPS, "frame"));
    fx_text_print(&text,
                  ")\nmain = scene(size: (8, 8), fps: %d, shots: [shot(%d)], "
                  "sky: #ffffff * (seen[0] %% 256 / 256))\n",
                  WEB_FPS, WEB_FRAMES / WEB_FPS);
    return compile_text(arena, text.data, stage);
}

uint32_t web_step_read(const Web *web, Read read, uint32_t rate, uint32_t n) {
    if (!read.is_used || (read.period > 1 && n % read.period))
        return FX_NONE;
    const int step = (int)((n * web->strands[read.of].rate + rate - 1) / rate) + read.shift;
    return step < 0 ? 0 : (uint32_t)step;
}

/* By strand, part and step, as far as `counts`. */
static uint32_t words[WEB_MOST][FX_PART_COUNT][WEB_STEPS][WEB_WIDTH];
static uint32_t counts[WEB_MOST];

static void work_out(const Web *web, uint32_t k, uint32_t last);

static uint32_t value_read(const Web *web, Read read, uint32_t rate, uint32_t n, uint32_t i) {
    const uint32_t step = web_step_read(web, read, rate, n);
    if (step == FX_NONE)
        return 0;
    work_out(web, read.of, step);
    return words[read.of][read.is_of_history][step][i] * 3 +
           words[read.of][read.is_of_history][step ? step - 1 : 0][WEB_WIDTH - 1 - i];
}

static void work_out(const Web *web, uint32_t k, uint32_t last) {
    const Strand *strand = &web->strands[k];
    assert_in_range(last, 0, WEB_STEPS - 1);
    for (uint32_t n = counts[k]; n <= last; counts[k] = ++n) {
        for (uint32_t i = 0; i < WEB_WIDTH; i++) {
            uint32_t word = i + k;
            if (n)
                word = words[k][0][n - 1][i] * 31 + (n >= strand->turn ? strand->gain : 0);
            for (uint32_t r = 0; r < WEB_READS; r++)
                word += value_read(web, strand->reads[r], strand->rate, n, i);
            words[k][0][n][i] = word;
            if (n)
                word += words[k][1][n - 1][i] * 5 + strand->history_gain +
                        value_read(web, strand->history_read, strand->rate, n, i);
            words[k][1][n][i] = word;
        }
    }
}

void web_show(const Web *web, FxPlayer *player, uint32_t frame) {
    const FxOutput *output = fx_plan_output(player->plan, "node.seen");
    uint32_t seen[WEB_WIDTH];
    assert_ok(fx_player_run(player, output, (double)frame / WEB_FPS, NULL, &error));
    assert_ok(fx_player_read(player, output->fields.items, seen, &error));
    memset(counts, 0, sizeof counts);
    for (uint32_t i = 0; i < WEB_WIDTH; i++) {
        uint32_t expected = 0;
        for (uint32_t v = 0; v < WEB_MOST; v++)
            expected += (2 * v + 1) * value_read(web, web->views[v], WEB_FPS, frame, i);
        if (seen[i] != expected)
            fail_msg("word %u of frame %u is %u, and not %u", i, frame, seen[i], expected);
    }
}

uint32_t web_system(const FxPlan *plan, uint32_t strand) {
    for (uint32_t i = 0; i < plan->systems.count; i++)
        if (strtoul(plan->systems.items[i].name + 1, NULL, 10) == strand)
            return i;
    return FX_NONE;
}

/* Its step's last pass runs once a step. That of step 0 may be constant, so it is not counted. */
uint64_t web_steps(const FxPlayer *player, uint32_t strand) {
    const uint32_t routine = player->plan->systems.items[web_system(player->plan, strand)].advance;
    const uint32_t last = player->plan->routines.items[routine].passes.count - 1;
    return player->pass_times[player->routines[routine].first_pass + last].runs;
}

const char *web_make_folder(void) {
    strcpy(folder, "/tmp/fx-test-XXXXXX");
    assert_non_null(mkdtemp(folder));
    return folder;
}

void web_tidy(FxPlayer **player, FxArena *arena) {
    fx_player_free(*player);
    *player = NULL;
    fx_arena_free(arena);
    DIR *directory = opendir(folder);
    if (!directory)
        return;
    for (const struct dirent *file; (file = readdir(directory));)
        unlinkat(dirfd(directory), file->d_name, 0);
    closedir(directory);
    rmdir(folder);
}
