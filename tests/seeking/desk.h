/* An artist's desk: tests/seeking/scene.fx, a player on it, and edits to either. Every frame that
 * is shown is checked against a new CPU player that plays straight to it. */
#ifndef FX_TESTS_SEEKING_DESK_H
#define FX_TESTS_SEEKING_DESK_H

#include "compiler/compile.h"
#include "runtime/player.h"
#include "tests/runtime/sample.h"

/* Of the scene. Frame n shows step n. */
enum {
    RATE = 16,
    FRAMES = 12 * RATE,
    TRAIL_ROWS = 7, /* so its history forgets in this many times `interval` steps */
};

/* The scene's params. */
typedef enum {
    COUNT,
    EARLY,
    LATE,
    TURN,
    INTERVAL,
    TINT,
    LENGTH,
    PARAM_COUNT,
} Param;

typedef struct {
    FxPlayer *player;
    FxArena arena; /* of the plan that it plays */
    const FxPlan *plan;
    double written[PARAM_COUNT]; /* in the file */
    double values[PARAM_COUNT];  /* in the player */
} Desk;

/* Any scene, as if it were among the examples. */
FxPlan *compile_text(FxArena *arena, const char *source, FxStage stage);
FxPlayer *attached_player(const FxPlan *plan, FxDeviceKind kind);

/* Skips the test if there is no such device. */
void desk_open(Desk *desk, FxDeviceKind kind);
void desk_close(Desk *desk);

/* Compiles the scene with another value, reloads it, and frees the plan before. */
FxEdit desk_save(Desk *desk, Param param, double value);
void desk_set(Desk *desk, Param param, double value);
/* Gives the number of steps that it took. */
uint64_t desk_show(Desk *desk, uint32_t frame);
/* Makes a Vulkan device fail as a lost one does, from its next submission on. */
void desk_lose_device(Desk *desk);
FxCacheStats desk_cache_stats(const Desk *desk);

#endif
