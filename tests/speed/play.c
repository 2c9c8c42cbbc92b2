/* usage: play PACK NODE TIME LATER-TIME
 * Works a node out at two times, on one thread. The first makes all that is needed, so the second,
 * in `counted`, is nothing but steps or a frame. */
#include "api/player.h"

#include <stdio.h>
#include <stdlib.h>

static FxError error;

static void must(FxStatus status) {
    if (status == FX_OK)
        return;
    fprintf(stderr, "play: %s\n", error.message);
    exit(EXIT_FAILURE);
}

void counted(FxPlayer *player, const FxOutput *output, double time);
__attribute__((noinline)) void counted(FxPlayer *player, const FxOutput *output, double time) {
    must(fx_player_run(player, output, time, NULL, &error));
}

int main(int count, char **arguments) {
    if (count != 5)
        return EXIT_FAILURE;
    FxPack *pack;
    FxPlayer *player;
    FxDeviceChoice choice = fx_device_choice(FX_DEVICE_CPU);
    choice.threads = 1;
    choice.inexact = true; /* valgrind does not flush subnormals, so the self-test fails */
    must(fx_pack_open(arguments[1], &pack, &error));
    const FxOutput *output = fx_pack_find_output(pack, arguments[2]);
    if (!output)
        return EXIT_FAILURE;
    must(fx_player_open(pack, &player, &error));
    must(fx_player_set_size(player, 160, 90, &error));
    must(fx_player_attach(player, &choice, &error));
    must(fx_player_run(player, output, strtod(arguments[3], NULL), NULL, &error));
    counted(player, output, strtod(arguments[4], NULL));
    fx_player_free(player);
    fx_pack_close(pack);
    return EXIT_SUCCESS;
}
