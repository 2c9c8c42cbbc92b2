/* usage: threads PACK
 * Two players of one pack at once, each with threads of its own, must give what one gives alone.
 * One is confined, and outlives the thread that attached it. */
#include "tests/api/show.h"

#include <pthread.h>
#include <stdio.h>

static FxPack *pack;

static void *open_confined(void *show) {
    show_open(show, pack, true);
    return NULL;
}

static void *run(void *show_memory) {
    Show *show = show_memory;
    if (!show->player)
        show_open(show, pack, false);
    show_play(show, 10);
    show->is_in_bands = true;
    show_play(show, 10);
    show_close(show);
    return NULL;
}

int main(int argc, char **argv) {
    static Show alone;
    static Show pair[2];
    pthread_t other;
    pthread_t opener;
    show_check(fx_pack_open(argv[argc - 1], &pack, &alone.error), &alone.error);
    if (pthread_create(&other, NULL, run, &pair[0]) != 0 ||
        pthread_create(&opener, NULL, open_confined, &pair[1]) != 0 ||
        pthread_join(opener, NULL) != 0)
        return FX_MACHINE;
    run(&pair[1]);
    pthread_join(other, NULL);
    run(&alone);
    fx_pack_close(pack);
    if (pair[0].digest == alone.digest && pair[1].digest == alone.digest)
        return 0;
    fputs("the players disturbed each other\n", stderr);
    return 1;
}
