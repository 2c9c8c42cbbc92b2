/* --dump: a node of the scene at one time. */
#include "tools/common/print.h"
#include "tools/common/progress.h"
#include "tools/fxplay/jobs.h"

#include <stdio.h>
#include <string.h>

static const char node_prefix[] = "node.";

static FxStatus unknown_node(const FxSession *session, FxError *error) {
    FxText names = fx_text(session->arena);
    for (uint32_t i = 0; i < session->info.output_count; i++) {
        const char *name = fx_output_info(session->pack, fx_pack_output(session->pack, i)).name;
        if (strncmp(name, node_prefix, strlen(node_prefix)) == 0)
            fx_text_print(&names, "%s%s", names.size ? ", " : "", name + strlen(node_prefix));
    }
    return FX_FAIL(error, FX_BAD_USAGE, "--dump: there is no '%s' to print; the scene has %s",
                   session->options->dump, names.size ? names.data : "no such nodes");
}

static bool show_step(void *bar, uint32_t step, uint32_t goal) {
    fx_progress_show(bar, goal ? (double)step / goal : 0, "simulating");
    return true;
}

static FxStatus compute(FxSession *session, const FxOutput *output, FxError *error) {
    if (fx_output_info(session->pack, output).needs_device)
        FX_TRY(fx_session_attach(session, error));
    FxProgressBar bar = fx_progress_start();
    fx_player_on_progress(session->player, show_step, &bar);
    FxStatus status;
    do
        status = fx_player_run(session->player, output, session->options->time, NULL, error);
    while (fx_session_retries(session, &status, error));
    fx_player_on_progress(session->player, NULL, NULL);
    fx_progress_clear(&bar);
    return status;
}

static void print_values(const FxPlayer *player, const FxOutput *output) {
    const FxField *field;
    for (uint32_t i = 0; (field = fx_output_field(output, i)); i++) {
        printf("%s%s", i ? " " : "",
               fx_scalar_text(fx_field_notation(field), fx_player_value(player, field)).text);
    }
    putchar('\n');
}

typedef struct {
    const FxField *field;
    const uint32_t *words;
} Column;

static FxStatus print_array(FxSession *session, const FxOutput *output, FxError *error) {
    uint32_t extent[3];
    fx_player_extent(session->player, output, extent);
    const size_t rows = (size_t)extent[0] * extent[1] * extent[2];
    FX_LIST(Column) columns = {0};
    const uint32_t *live = NULL;
    const FxField *field;
    for (uint32_t i = 0; (field = fx_output_field(output, i)); i++) {
        uint32_t *words = FX_NEW(session->arena, uint32_t, rows);
        FX_TRY(fx_player_read(session->player, field, words, error));
        if (fx_field_notation(field) == FX_AS_BOOL && strcmp(fx_field_name(field), "live") == 0)
            live = words;
        else if (strcmp(fx_field_name(field), "fate.generation") != 0)
            FX_PUSH(session->arena, columns, (Column){field, words});
    }
    for (uint32_t i = 0; i < columns.count; i++) {
        const char *name = fx_field_name(columns.items[i].field);
        printf("%s%s", i ? "," : "", name[0] ? name : "value");
    }
    putchar('\n');
    for (size_t row = 0; row < rows && !ferror(stdout); row++) {
        if (live && !live[row])
            continue;
        for (uint32_t i = 0; i < columns.count; i++) {
            const Column *column = &columns.items[i];
            printf("%s%s", i ? "," : "",
                   fx_word_text(fx_field_notation(column->field), column->words[row]).text);
        }
        putchar('\n');
    }
    return FX_OK;
}

FxStatus fx_job_dump(FxSession *session, FxError *error) {
    const FxOutput *output = fx_pack_find_output(
        session->pack, fx_format(session->arena, "%s%s", node_prefix, session->options->dump));
    if (!output)
        return unknown_node(session, error);
    FX_TRY(compute(session, output, error));
    if (fx_output_info(session->pack, output).is_array)
        return print_array(session, output, error);
    print_values(session->player, output);
    return FX_OK;
}
