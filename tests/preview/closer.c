/* Preloaded into fxplay, this closes its window once the file `close` exists. No key could, since
 * any input wakes the compositor. */
#include <SDL.h>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

static void *close_when_told(void *unused) {
    while (access("close", F_OK) != 0)
        usleep(10000);
    void *sdl = dlopen("libSDL2-2.0.so.0", RTLD_NOW | RTLD_NOLOAD);
    if (sdl)
        ((int (*)(SDL_Event *))dlsym(sdl, "SDL_PushEvent"))(&(SDL_Event){.type = SDL_QUIT});
    return unused;
}

__attribute__((constructor)) static void start(void) {
    pthread_t thread;
    unsetenv("LD_PRELOAD");
    pthread_create(&thread, NULL, close_when_told, NULL);
}
