"""Boids in NVIDIA Warp, whose CPU device has one thread. Prints the seconds that a step takes.

usage: boids_warp.py COUNT
       boids_warp.py compile    prints the seconds that compiling the kernel takes instead
"""

import sys
import tempfile
import time

import warp as wp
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

wp.set_module_options({"fast_math": True, "enable_backward": False})


@wp.func
def steer(
    grid: wp.uint64, bird: int, positions: wp.array[wp.vec3], velocities: wp.array[wp.vec3]
) -> wp.vec3:
    here = positions[bird]
    pull = wp.vec3(0.0)
    push = wp.vec3(0.0)
    seen = wp.int32(0)
    for other in wp.hash_grid_query(grid, here, 1.0):
        offset = positions[other] - here
        square = wp.length_sq(offset)
        if square < 1.0 and other != bird:
            pull += offset + velocities[other]
            push += offset * (SEPARATION / (square + SOFTENING))
            seen += 1
            if seen == NEIGHBOR_LIMIT:
                break
    if seen == 0:
        return wp.vec3(0.0)
    return pull / float(seen) - velocities[bird] - push


@wp.kernel
def fly(
    grid: wp.uint64,
    radius: float,
    positions: wp.array[wp.vec3],
    velocities: wp.array[wp.vec3],
    next_positions: wp.array[wp.vec3],
    next_velocities: wp.array[wp.vec3],
) -> None:
    # Birds are stored in the grid's order, which keeps neighbours close in memory.
    place = wp.tid()
    bird = wp.hash_grid_point_id(grid, place)
    here = positions[bird]
    distance = wp.max(wp.length(here), radius)
    wall = here * (WALL_STIFFNESS * (distance - radius) / distance)
    velocity = velocities[bird] + (steer(grid, bird, positions, velocities) - wall) * STEP
    velocity *= TOP_SPEED / wp.max(wp.length(velocity), TOP_SPEED)
    next_positions[place] = here + velocity * STEP
    next_velocities[place] = velocity


class Flock:
    def __init__(self, count: int) -> None:
        wp.init()
        self.count = count
        self.radius = ball_radius(count)
        self.grid = wp.HashGrid(*[cells_across(count)] * 3, device="cpu")
        self.now = [wp.array(rows, dtype=wp.vec3, device="cpu") for rows in first_state(count)]
        self.next = [wp.empty_like(column) for column in self.now]

    def step(self) -> None:
        self.grid.build(self.now[0], 1.0)
        inputs = [self.grid.id, self.radius, *self.now, *self.next]
        wp.launch(fly, self.count, inputs, device="cpu")
        self.now, self.next = self.next, self.now


def seconds_to_compile() -> float:
    """From an empty cache, leaving out the start of Python and of Warp."""
    with tempfile.TemporaryDirectory() as cache:
        wp.config.kernel_cache_dir = cache
        wp.init()
        started = time.perf_counter()
        wp.load_module(device="cpu")
        return time.perf_counter() - started


if __name__ == "__main__":
    if sys.argv[1] == "compile":
        print(seconds_to_compile())
    else:
        print(seconds_a_step(Flock(int(sys.argv[1])).step))
