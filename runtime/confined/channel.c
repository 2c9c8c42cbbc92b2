#include "runtime/confined/channel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

/* The bytes that a send or a receive moved. */
static size_t count_transferred(FxChannel *channel, ssize_t result) {
    channel->is_broken = result == 0 || (result < 0 && errno != EINTR);
    return result > 0 ? (size_t)result : 0;
}

static void send_all(FxChannel *channel, const char *data, size_t size) {
    for (size_t sent = 0; sent < size && !channel->is_broken;)
        sent += count_transferred(channel,
                                  send(channel->sender, data + sent, size - sent, MSG_NOSIGNAL));
}

void fx_channel_flush(FxChannel *channel) {
    send_all(channel, channel->out, channel->unsent);
    channel->unsent = 0;
}

void fx_channel_put(FxChannel *channel, const void *data, size_t size) {
    if (size > FX_CHANNEL_BYTES - channel->unsent)
        fx_channel_flush(channel);
    if (size > FX_CHANNEL_BYTES) {
        send_all(channel, data, size);
    } else if (size) {
        memcpy(channel->out + channel->unsent, data, size);
        channel->unsent += size;
    }
}

bool fx_channel_get(FxChannel *channel, void *data, size_t size) {
    fx_channel_flush(channel);
    for (size_t got = 0; got < size && !channel->is_broken;) {
        const size_t wanted = size - got;
        const size_t ready = channel->received - channel->taken;
        if (ready) {
            const size_t part = ready < wanted ? ready : wanted;
            memcpy((char *)data + got, channel->in + channel->taken, part);
            channel->taken += part;
            got += part;
        } else if (wanted >= FX_CHANNEL_BYTES) {
            got +=
                count_transferred(channel, recv(channel->receiver, (char *)data + got, wanted, 0));
        } else {
            channel->taken = 0;
            channel->received = count_transferred(
                channel, recv(channel->receiver, channel->in, FX_CHANNEL_BYTES, 0));
        }
    }
    return !channel->is_broken;
}

bool fx_channel_is_quiet(const FxChannel *channel) {
    struct pollfd watched = {.fd = channel->receiver, .events = POLLIN};
    return !channel->is_broken && poll(&watched, 1, 0) == 0;
}
