/* Rewrites a kernel so that an invocation stops before a driver's cap on loops would stop it, and
 * goes on from there in the next dispatch.
 *
 * Each loop has a record, in which its phis are saved on the way out. An invocation that has spent
 * its budget suspends: it leaves the loops that it is in, each as at the start of its iteration,
 * and enters no more.
 *
 * The next dispatch replays it from the top. No column is both read and changed, so all outside the
 * loops comes out as before. Each loop starts from its record, and is skipped if it had ended. The
 * replay is over at the loop that suspended. Scatters and tallies take effect only between that and
 * the next suspension. Stores always do, since the last is right.
 *
 * All of this is kept in the report's buffer, so it takes no binding. */
#ifndef FX_RUNTIME_VULKAN_RESUMABLE_H
#define FX_RUNTIME_VULKAN_RESUMABLE_H

#include "format/spirv_convention.h"
#include "runtime/vulkan/rewrite.h"

/* Words of that buffer. The host sets the first four, which place an invocation's own words at
 * first + dot(strides, GlobalInvocationId). Those are its state and then its records. */
enum {
    FX_RESUME_FIRST = FX_SPIRV_REPORT_WORDS,
    FX_RESUME_STRIDES,
    FX_RESUME_STATES = FX_RESUME_STRIDES + 3,
};

/* An invocation's state, as a signed word. One that suspends leaves the place of the loop's record
 * with the sign bit set, and is replayed up to there if the host clears the bit. */
enum {
    FX_RESUME_RUNNING = 0, /* from the start; and what it leaves once it has reached the end */
    FX_RESUME_DONE = 1,    /* the place of no record, so all is replayed */
};
#define FX_RESUME_SUSPENDED 0x80000000U

typedef struct {
    uint32_t words; /* that an invocation needs */
    uint32_t loops;
} FxResumeFrame;

/* In one dispatch, an invocation takes at most `budget` iterations, or as many as the kernel has
 * loops. Each also counts one for every loop inside it, which a driver that runs code under a mask
 * goes through once even if no lane does. */
FxStatus fx_make_resumable(FxSpirv *module, uint32_t budget, FxResumeFrame *frame, FxError *error);

#endif
