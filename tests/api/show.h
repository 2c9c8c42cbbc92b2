/* A busy host's frames of layers.fx, made through the public interface alone. Each edits the tree,
 * has animations of every kind running, draws whole or in bands, and reads the particles. */
#ifndef FX_TESTS_API_SHOW_H
#define FX_TESTS_API_SHOW_H

#include <fx.h>

enum {
    SHOW_WIDTH = 96,
    SHOW_HEIGHT = 54,
    SHOW_BAND_ROWS = 16,
};

typedef struct {
    FxPlayer *player;
    FxTree *tree;
    FxRenderList *list;
    FxBitmap *bitmap;
    FxHandle newest;
    bool is_in_bands;
    uint32_t frame;
    uint64_t digest; /* of all that has been drawn and read */
    uint32_t pixels[SHOW_HEIGHT][SHOW_WIDTH];
    uint16_t bands[2][SHOW_BAND_ROWS][SHOW_WIDTH];
    FxError error;
} Show;

/* Each of these ends the program if it fails. The show runs on the CPU, with two threads. */
void show_check(FxStatus status, const FxError *error);
void show_open(Show *show, const FxPack *pack, bool confine);
void show_play(Show *show, uint32_t frames);
void show_close(Show *show);

#endif
