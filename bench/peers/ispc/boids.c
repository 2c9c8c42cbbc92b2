// Usage: boids COUNT. The workload of ../boids.py, with OpenMP for the threads. It prints the
// birds' mean speed at the end, and then the seconds that a step took.

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WARM_UP_STEPS = 10,
    TIMED_STEPS = 60,
    COLUMNS = 6,
    CHUNK = 1024
};

// Cells are thinner along X, where a run of them is read at once, so that a run overshoots less.
enum {
    CELLS_A_UNIT = 4
};

void steer(const float *old, float *out, const int *cell, const int *start, int count, int from,
           int to, int reach, int row_y, int row_z, float radius);

typedef struct {
    int count, across, cells;
    float radius;
    float *now, *sorted;
    int *key, *order, *cell, *start;
} Flock;

static void *allocate(size_t words) {
    void *memory = calloc(words, 4);
    if (!memory)
        abort();
    return memory;
}

static void draw_in_ball(float point[3]) {
    float square;
    do {
        square = 0;
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = (float)(2 * drand48() - 1);
            square += point[axis] * point[axis];
        }
    } while (square > 1 || square < 1e-6f);
}

static Flock first_state(int count) {
    Flock flock = {.count = count, .radius = cbrtf((float)count / 24)};
    flock.across = 2 * (int)(flock.radius + 3);
    flock.cells = CELLS_A_UNIT * flock.across * flock.across * flock.across;
    flock.now = allocate((size_t)COLUMNS * count);
    flock.sorted = allocate((size_t)COLUMNS * count);
    flock.key = allocate(count);
    flock.order = allocate(count);
    flock.cell = allocate(count);
    flock.start = allocate(flock.cells + 1);
    for (int i = 0; i < count; i++) {
        float place[3], way[3];
        draw_in_ball(place);
        draw_in_ball(way);
        for (int axis = 0; axis < 3; axis++) {
            flock.now[axis * count + i] = place[axis] * flock.radius;
            flock.now[(3 + axis) * count + i] = way[axis] / hypotf(hypotf(way[0], way[1]), way[2]);
        }
    }
    return flock;
}

static int coordinate(float position, int across, int cells_a_unit) {
    int at = (int)((position + 0.5f * (float)across) * (float)cells_a_unit);
    int last = (across - 1) * cells_a_unit - 1;
    return at < cells_a_unit ? cells_a_unit : at > last ? last : at;
}

static void step(const Flock *flock) {
    int count = flock->count, across = flock->across, cells = flock->cells;
    int row_y = CELLS_A_UNIT * across, row_z = row_y * across;
    float *restrict now = flock->now, *restrict sorted = flock->sorted;
    int *restrict key = flock->key, *restrict order = flock->order;
    int *restrict cell = flock->cell, *restrict start = flock->start;
#pragma omp parallel for simd
    for (int i = 0; i < count; i++)
        key[i] = coordinate(now[i], across, CELLS_A_UNIT) +
                 coordinate(now[count + i], across, 1) * row_y +
                 coordinate(now[2 * count + i], across, 1) * row_z;
    memset(start, 0, sizeof *start * (cells + 1));
    for (int i = 0; i < count; i++)
        start[key[i]]++;
    for (int at = 1; at <= cells; at++)
        start[at] += start[at - 1];
    for (int i = count - 1; i >= 0; i--)
        order[--start[key[i]]] = i;
#pragma omp parallel for
    for (int i = 0; i < count; i++) {
        cell[i] = key[order[i]];
        for (int column = 0; column < COLUMNS; column++)
            sorted[column * count + i] = now[column * count + order[i]];
    }
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < count; i += CHUNK)
        steer(sorted, now, cell, start, count, i, i + CHUNK < count ? i + CHUNK : count,
              CELLS_A_UNIT, row_y, row_z, flock->radius);
}

static double mean_speed(const Flock *flock) {
    int count = flock->count;
    const float *now = flock->now;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += hypotf(hypotf(now[3 * count + i], now[4 * count + i]), now[5 * count + i]);
    return sum / count;
}

int main(int argc, char **argv) {
    long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > 1 << 24) {
        fputs("usage: boids COUNT\n", stderr);
        return 2;
    }
    static Flock flock;
    flock = first_state((int)count);
    for (int i = 0; i < WARM_UP_STEPS; i++)
        step(&flock);
    double began = omp_get_wtime();
    for (int i = 0; i < TIMED_STEPS; i++)
        step(&flock);
    double seconds = (omp_get_wtime() - began) / TIMED_STEPS;
    printf("%.6f\n%.9f\n", mean_speed(&flock), seconds);
    return 0;
}
