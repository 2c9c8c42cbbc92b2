/* The readers, each as a function of any bytes. One that finds a fault aborts. scripts/fuzz links
 * them with libFuzzer, and replay.c gives them the inputs that once found one, and others. */
#ifndef FX_TESTS_FUZZ_TARGETS_H
#define FX_TESTS_FUZZ_TARGETS_H

#include "base/text.h"

/* Each gives the status and the message of its reader. The arena lasts for one call. */
typedef FxStatus FuzzTarget(FxArena *arena, FxBytes input, FxError *error);

FuzzTarget fuzz_scene, fuzz_formatter, fuzz_pack, fuzz_checkpoint, fuzz_recording, fuzz_track_text,
    fuzz_still, fuzz_cube, fuzz_table, fuzz_xyz, fuzz_ply, fuzz_obj;

/* Aborts unless a failure is blamed on the input, and has a message. */
FxStatus fuzz_expect_refusal(FxStatus status, const char *message);
/* Aborts unless two results are the same. */
void fuzz_expect_same(FxBytes first, FxBytes second);

#endif
