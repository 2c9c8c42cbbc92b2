"""Boids in Taichi, on every core or on Vulkan. Prints the seconds that a step takes.

usage: boids_taichi.py COUNT [cpu|vulkan]
"""

import sys

import taichi as ti
from boids import (
    NEIGHBOR_LIMIT,
    SEPARATION,
    SOFTENING,
    STEP,
    TOP_SPEED,
    WALL_STIFFNESS,
    ball_radius,
    cells_across,
    first_state,
    seconds_a_step,
)

COUNT = int(sys.argv[1])
BACK_END = sys.argv[2] if len(sys.argv) > 2 else "cpu"
RADIUS = ball_radius(COUNT)
ACROSS = cells_across(COUNT)

ti.init(arch=getattr(ti, BACK_END), enable_fallback=False, offline_cache=False, log_level=ti.ERROR)

Bird = ti.types.struct(position=ti.math.vec3, velocity=ti.math.vec3)
birds = Bird.field(shape=COUNT)
by_cell = Bird.field(shape=COUNT)
ranks = ti.field(ti.i32, COUNT)
counts = ti.field(ti.i32, ACROSS**3)
starts = ti.field(ti.i32, ACROSS**3 + 1)
row_starts = ti.field(ti.i32, ACROSS**2)


@ti.func
def cell_of(position: ti.math.vec3) -> ti.i32:
    """The outermost cells stay empty, so that every bird has all 27 around it."""
    place = ti.math.clamp(ti.cast(position + ACROSS // 2, ti.i32), 1, ACROSS - 2)
    return place.x + ACROSS * (place.y + ACROSS * place.z)


@ti.func
def sort_by_cell() -> None:
    """A counting sort, whose prefix sum is parallel by rows of cells."""
    for cell in counts:
        counts[cell] = 0
    for bird in birds:
        ranks[bird] = ti.atomic_add(counts[cell_of(birds[bird].position)], 1)
    for row in row_starts:
        total = 0
        for x in range(ACROSS):
            total += counts[row * ACROSS + x]
        row_starts[row] = total
    for _ in range(1):
        total = 0
        for row in range(ACROSS**2):
            row_starts[row], total = total, total + row_starts[row]
    for row in row_starts:
        total = row_starts[row]
        for x in range(ACROSS):
            starts[row * ACROSS + x] = total
            total += counts[row * ACROSS + x]
    for bird in birds:
        by_cell[starts[cell_of(birds[bird].position)] + ranks[bird]] = birds[bird]


@ti.func
def steer(bird: ti.i32) -> ti.math.vec3:
    here = by_cell[bird].position
    cell = cell_of(here)
    pull = ti.math.vec3(0)
    push = ti.math.vec3(0)
    seen = 0
    for run in range(9):
        left = cell - 1 + ACROSS * (run % 3 - 1 + ACROSS * (run // 3 - 1))
        other, end = starts[left], starts[left + 3]
        while other < end and seen < NEIGHBOR_LIMIT:
            offset = by_cell[other].position - here
            square = offset.norm_sqr()
            if square < 1 and other != bird:
                pull += offset + by_cell[other].velocity
                push += offset * (SEPARATION / (square + SOFTENING))
                seen += 1
            other += 1
    return pull / ti.max(seen, 1) - by_cell[bird].velocity - push if seen > 0 else ti.math.vec3(0)


@ti.kernel
def step():  # type: ignore[no-untyped-def]  # noqa: ANN201 (Taichi refuses `-> None`)
    sort_by_cell()
    for bird in by_cell:
        position = by_cell[bird].position
        distance = ti.max(position.norm(), RADIUS)
        wall = WALL_STIFFNESS * (distance - RADIUS) / distance
        velocity = by_cell[bird].velocity + (steer(bird) - wall * position) * STEP
        velocity *= TOP_SPEED / ti.max(velocity.norm(), TOP_SPEED)
        birds[bird] = Bird(position + velocity * STEP, velocity)


def step_and_wait() -> None:
    step()
    ti.sync()


if __name__ == "__main__":
    positions, velocities = first_state(COUNT)
    birds.from_numpy({"position": positions, "velocity": velocities})
    print(seconds_a_step(step_and_wait))
