// Usage: bulb PICTURE.pgm. The frames of ../bulb_taichi.py, with OpenMP for the threads. It writes
// the first, and prints the seconds that each of the others took.

#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
    FRAMES = 10
};

void bulb_rows(uint8_t *picture, int first, float azimuth);

static void draw(uint8_t *picture, int frame) {
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < HEIGHT; y += 4)
        bulb_rows(picture, y, (float)(frame * M_PI / 540));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bulb PICTURE.pgm\n", stderr);
        return 2;
    }
    static uint8_t picture[WIDTH * HEIGHT];
    draw(picture, 0);
    FILE *file = fopen(argv[1], "wb");
    if (!file || fprintf(file, "P5 %d %d 255\n", WIDTH, HEIGHT) < 0 ||
        fwrite(picture, sizeof picture, 1, file) != 1 || fclose(file) != 0) {
        perror(argv[1]);
        return 1;
    }
    double began = omp_get_wtime();
    for (int frame = 1; frame <= FRAMES; frame++)
        draw(picture, frame);
    printf("%.9f\n", (omp_get_wtime() - began) / FRAMES);
    return 0;
}
