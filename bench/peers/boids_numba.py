"""Boids in numba, on every core. Prints the seconds that a step takes.

usage: boids_numba.py COUNT
"""

import sys

import numba
import numpy as np
from boids import (
    NEIGHBOR_LIMIT,
    SEPARATION,
    SOFTENING,
    STEP,
    TOP_SPEED,
    WALL_STIFFNESS,
    Floats,
    ball_radius,
    cells_across,
    first_state,
    seconds_a_step,
)
from numpy.typing import NDArray

Indices = NDArray[np.uint32]
Vector = tuple[np.float32, np.float32, np.float32]

OPTIONS = {"fastmath": True, "error_model": "numpy", "cache": True}
ZERO = np.float32(0)
ONE = np.float32(1)


@numba.njit(parallel=True, **OPTIONS)
def find_cells(birds: Floats, across: int, cells: Indices) -> None:
    """The outermost cells stay empty, so that every bird has all 27 around it."""
    for bird in numba.prange(len(birds)):
        cell = 0
        for axis in (2, 1, 0):
            place = int(birds[bird, axis] + np.float32(across // 2))
            cell = cell * across + min(max(place, 1), across - 2)
        cells[bird] = cell


@numba.njit(**OPTIONS)
def rank(cells: Indices, starts: Indices, order: Indices) -> None:
    """A counting sort. Cell c ends up with order[starts[c]:starts[c + 1]]."""
    starts[:] = 0
    ends = starts[1:]
    for cell in cells:
        ends[cell] += 1
    total = 0
    for index in range(len(ends)):
        ends[index], total = total, total + ends[index]
    for bird, cell in enumerate(cells):
        order[ends[cell]] = bird
        ends[cell] += 1


@numba.njit(parallel=True, **OPTIONS)
def gather(birds: Floats, order: Indices, sorted_birds: Floats) -> None:
    for bird in numba.prange(len(birds)):
        for column in range(6):
            sorted_birds[bird, column] = birds[order[bird], column]


@numba.njit(inline="always", **OPTIONS)
def steer(birds: Floats, bird: np.uint64, cell: int, starts: Indices, across: int) -> Vector:
    pull_x = pull_y = pull_z = push_x = push_y = push_z = ZERO
    x, y, z = birds[bird, 0], birds[bird, 1], birds[bird, 2]
    seen = 0
    for run in range(9):
        left = np.uint64(cell - 1 + across * (run % 3 - 1 + across * (run // 3 - 1)))
        other, end = np.uint64(starts[left]), np.uint64(starts[left + np.uint64(3)])
        while other < end and seen < NEIGHBOR_LIMIT:
            to_x, to_y, to_z = birds[other, 0] - x, birds[other, 1] - y, birds[other, 2] - z
            square = to_x * to_x + to_y * to_y + to_z * to_z
            if square < ONE and other != bird:
                closeness = np.float32(SEPARATION) / (square + np.float32(SOFTENING))
                pull_x += to_x + birds[other, 3]
                pull_y += to_y + birds[other, 4]
                pull_z += to_z + birds[other, 5]
                push_x += to_x * closeness
                push_y += to_y * closeness
                push_z += to_z * closeness
                seen += 1
            other += np.uint64(1)
    if seen == 0:
        return ZERO, ZERO, ZERO
    share = ONE / np.float32(seen)
    return (
        pull_x * share - birds[bird, 3] - push_x,
        pull_y * share - birds[bird, 4] - push_y,
        pull_z * share - birds[bird, 5] - push_z,
    )


@numba.njit(parallel=True, **OPTIONS)
def fly(
    birds: Floats,
    cells: Indices,
    order: Indices,
    starts: Indices,
    across: int,
    radius: np.float32,
    moved: Floats,
) -> None:
    step = np.float32(STEP)
    for bird in numba.prange(len(birds)):
        turn = steer(birds, np.uint64(bird), np.int64(cells[order[bird]]), starts, across)
        x, y, z = birds[bird, 0], birds[bird, 1], birds[bird, 2]
        distance = max(np.sqrt(x * x + y * y + z * z), radius)
        wall = np.float32(WALL_STIFFNESS) * (distance - radius) / distance
        u = birds[bird, 3] + (turn[0] - wall * x) * step
        v = birds[bird, 4] + (turn[1] - wall * y) * step
        w = birds[bird, 5] + (turn[2] - wall * z) * step
        brake = np.float32(TOP_SPEED) / max(np.sqrt(u * u + v * v + w * w), np.float32(TOP_SPEED))
        for axis, speed in enumerate((u * brake, v * brake, w * brake)):
            moved[bird, axis] = birds[bird, axis] + speed * step
            moved[bird, 3 + axis] = speed


class Flock:
    """Each row of `birds` is a position and a velocity. Rows stay in the order of their cells."""

    def __init__(self, count: int) -> None:
        self.birds = np.hstack(first_state(count))
        self.sorted = np.empty_like(self.birds)
        self.radius = np.float32(ball_radius(count))
        self.across = cells_across(count)
        self.cells = np.empty(count, np.uint32)
        self.order = np.empty(count, np.uint32)
        self.starts = np.empty(self.across**3 + 1, np.uint32)

    def step(self) -> None:
        find_cells(self.birds, self.across, self.cells)
        rank(self.cells, self.starts, self.order)
        gather(self.birds, self.order, self.sorted)
        fly(self.sorted, self.cells, self.order, self.starts, self.across, self.radius, self.birds)


if __name__ == "__main__":
    print(seconds_a_step(Flock(int(sys.argv[1])).step))
