"""The workload of bench/boids.fx, for the peers to share.

Birds start spread evenly through a ball that holds about 24 within reach of each, at speed 1 in any
direction. Each step sorts them into cells again, and steers each by the first 32 that it finds
within distance 1. All arithmetic is single precision.
"""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

NEIGHBOR_LIMIT = 32
STEP = 1 / 60
SOFTENING = 0.01
SEPARATION = 0.5
WALL_STIFFNESS = 50.0
TOP_SPEED = 2.0
WARM_UP_STEPS = 10
TIMED_STEPS = 60


def ball_radius(count: int) -> float:
    return float(np.cbrt(count / 24))


def cells_across(count: int) -> int:
    """Unit cells along each axis, with room for birds that overshoot the wall."""
    return 2 * int(ball_radius(count) + 3)


def first_state(count: int) -> tuple[Floats, Floats]:
    """Positions and velocities, a row for each bird."""
    random = np.random.default_rng(1)
    directions = random.normal(size=(2, count, 3))
    directions /= np.sqrt(np.square(directions).sum(axis=2))[..., np.newaxis]
    distances = ball_radius(count) * np.cbrt(random.uniform(size=(count, 1)))
    return (directions[0] * distances).astype(np.float32), directions[1].astype(np.float32)


def seconds_a_step(step: Callable[[], None]) -> float:
    for _ in range(WARM_UP_STEPS):
        step()
    started = time.perf_counter()
    for _ in range(TIMED_STEPS):
        step()
    return (time.perf_counter() - started) / TIMED_STEPS
