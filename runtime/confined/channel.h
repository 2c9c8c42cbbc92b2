/* One end of the socket between parent and child, buffered both ways. Once the other end has gone,
 * the channel is broken for good and every call does nothing, so a caller need only check at the
 * end of an exchange. */
#ifndef FX_RUNTIME_CONFINED_CHANNEL_H
#define FX_RUNTIME_CONFINED_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    FX_CHANNEL_BYTES = 64 << 10
};

typedef struct {
    /* Stream sockets. With only one, a process that waits would be woken when the other reads. */
    int sender, receiver;
    bool is_broken;
    size_t unsent;          /* of `out` */
    size_t taken, received; /* of `in` */
    char out[FX_CHANNEL_BYTES], in[FX_CHANNEL_BYTES];
} FxChannel;

void fx_channel_put(FxChannel *channel, const void *data, size_t size);
void fx_channel_flush(FxChannel *channel);
/* Flushes, and waits for all of `size`. False if the channel is broken. */
bool fx_channel_get(FxChannel *channel, void *data, size_t size);
/* Whether the other end is still there, and has said nothing more. */
bool fx_channel_is_quiet(const FxChannel *channel);

#endif
