// Usage: shaders NAME PICTURE.ppm. Frames of one shader, with OpenMP for the threads. It writes the
// first, and prints the seconds that each of the others took.

#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    FRAMES = 10,
    FPS = 30
};

typedef void Shader(uint32_t *row, int y, float time);
Shader marble_row, blobs_row, plasma_row;

static Shader *shader_named(const char *name) {
    return strcmp(name, "marble") == 0   ? marble_row
           : strcmp(name, "blobs") == 0  ? blobs_row
           : strcmp(name, "plasma") == 0 ? plasma_row
                                         : NULL;
}

static uint32_t picture[HEIGHT][WIDTH];

static void draw(Shader *shader, int frame) {
#pragma omp parallel for schedule(dynamic, 4)
    for (int y = 0; y < HEIGHT; y++)
        shader(picture[y], y, ((float)frame + 0.25F) / FPS); // the middle of our shutter
}

static int save(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return -1;
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            fwrite(&picture[y][x], 3, 1, file);
    return fclose(file);
}

int main(int argc, char **argv) {
    Shader *shader = argc == 3 ? shader_named(argv[1]) : NULL;
    if (!shader) {
        fputs("usage: shaders marble|blobs|plasma PICTURE.ppm\n", stderr);
        return 2;
    }
    draw(shader, 0);
    if (save(argv[2]) != 0) {
        perror(argv[2]);
        return 1;
    }
    double began = omp_get_wtime();
    for (int frame = 1; frame <= FRAMES; frame++)
        draw(shader, frame);
    printf("%.9f\n", (omp_get_wtime() - began) / FRAMES);
    return 0;
}
