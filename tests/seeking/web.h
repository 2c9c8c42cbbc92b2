/* A web of small simulations that read each other, as a scene and as plain C. Each carries four
 * words, and mixes into them every step of another that it reads, so any wrong step shows. */
#ifndef FX_TESTS_SEEKING_WEB_H
#define FX_TESTS_SEEKING_WEB_H

#include "tests/seeking/desk.h"

enum {
    WEB_FPS = 16,
    WEB_FRAMES = 6 * WEB_FPS,
    WEB_MOST = 6, /* simulations, and views of them */
    WEB_READS = 2,
    WEB_WIDTH = 4,
    WEB_STEPS = 400, /* more than anything can ask for */
};

/* At its reader's step or frame n, it is of the first step at or after that time, plus `shift`. */
typedef struct {
    bool is_used;
    uint32_t of;
    int shift;
    bool is_of_history;
    uint32_t period; /* if above 1, it is read only when n is a multiple of this */
} Read;

#define READ(...) ((Read){.is_used = true, .of = __VA_ARGS__})

/* It is called "s" and its number. Its param "gain" and that number counts from the step "turn". */
typedef struct {
    uint32_t rate;
    Read reads[WEB_READS];
    uint32_t gain, turn;
    Read history_read; /* from step 1 */
    uint32_t history_gain;
} Strand;

typedef struct {
    Strand strands[WEB_MOST];
    Read views[WEB_MOST];
} Web;

const FxPlan *web_compile(FxArena *arena, const Web *web, FxStage stage);
/* The step that a read is of, or FX_NONE if it is skipped. */
uint32_t web_step_read(const Web *web, Read read, uint32_t rate, uint32_t n);
/* Runs a frame, and checks all that it shows against the web as C works it out. */
void web_show(const Web *web, FxPlayer *player, uint32_t frame);
/* The plan's number for a strand, or FX_NONE if nothing needs it. */
uint32_t web_system(const FxPlan *plan, uint32_t strand);
/* How many steps of a strand the player has made with its present plan. */
uint64_t web_steps(const FxPlayer *player, uint32_t strand);

/* An empty folder for a cache. There is one at a time. */
const char *web_make_folder(void);
/* Removes that, and frees a player and the arena of its plans. */
void web_tidy(FxPlayer **player, FxArena *arena);

#endif
