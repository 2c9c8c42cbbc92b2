/* What the confined device and its child say to each other.
 *
 * The child is the CPU device in a process of its own. The two share no memory, so its columns keep
 * their huge pages, and nothing that the parent has checked can change afterwards. The child trusts
 * the parent. The parent takes no size from the child, and never follows a pointer of the child's:
 * it only hands one back. No struct here has padding, which would carry the parent's memory. */
#ifndef FX_RUNTIME_CONFINED_PROTOCOL_H
#define FX_RUNTIME_CONFINED_PROTOCOL_H

#include <stdint.h>

/* The child's only descriptors. Nothing is sent on the lifeline: the child dies when it closes. */
enum {
    FX_CHILD_REQUESTS,
    FX_CHILD_ANSWERS,
    FX_CHILD_LIFELINE,
    FX_CHILD_DESCRIPTORS,
};

enum {
    FX_MAX_TIMED = 2048 /* requests between two answers */
};

/* Beside each kind: its numbers; what follows the request; and what follows a good answer. */
typedef enum {
    /* Passes, which may be timed, and have no answer. */
    FX_REQUEST_DISPATCH, /* the extent; a buffer for each binding, and the uniforms */
    FX_REQUEST_FILL,     /* the word and the count of columns; the target */
    FX_REQUEST_COPY,     /* 0 and that count; the target and the source */
    FX_REQUEST_MOVE,     /* likewise */
    FX_REQUEST_SCAN,     /* likewise */
    FX_REQUEST_SORT,     /* the tie bits and that count; the order, starts, keys and ties */
    FX_REQUEST_WRITE,    /* 0 and that count; the target, and its words */

    /* Nor have these. */
    FX_REQUEST_BEGIN_GATE, /* the column of the subject, and the most iterations */
    FX_REQUEST_END_GATE,
    FX_REQUEST_FREE_BUFFER,
    FX_REQUEST_FREE_KERNEL,

    /* These are answered. */
    FX_REQUEST_OPEN,       /* the target and the threads; nothing; the device's name */
    FX_REQUEST_NEW_BUFFER, /* the length and the columns; nothing; the buffer */
    FX_REQUEST_NEW_KERNEL, /* the bindings, uniforms and bytes; bindings and bytes; the kernel */
    FX_REQUEST_LOCATE,     /* whether the subject is an output; nothing; its columns' addresses */
    FX_REQUEST_READ,       /* the column of the subject; nothing; its words */
    FX_REQUEST_FINISH,     /* none; nothing; the counters */
    FX_REQUEST_WAIT,
} FxRequestKind;

typedef struct {
    uint16_t kind;
    uint16_t is_timed;
    uint32_t numbers[3];
    void *subject; /* the kernel or buffer, if there is one */
} FxRequest;

typedef struct {
    void *buffer;
    uint64_t column;
} FxChildColumn;

/* The nanoseconds of each timed request follow, as 64 bits: 0 if it was skipped. Then comes an
 * FxError if the status is a failure, which may be that of any request since the last answer. */
typedef struct {
    uint32_t status;
    uint32_t is_shut; /* some gate that has not ended */
} FxAnswer;

#define FX_CANNOT_CONFINE \
    "this system cannot confine a pack's machine code (%s). If you trust the pack, use --trust"

#endif
