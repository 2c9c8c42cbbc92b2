"""The dam of bench/dam.fx in Blender's Mantaflow. Its last line is the seconds that a step takes.

    blender --background --factory-startup --python dam_blender.py -- STEPS

It is the same work: APIC on 64 cells an axis, 8 particles a cell, steps of 1/120 s, and no mesh,
narrow band or reseeding. Blender writes a cache file each frame, so a frame is many steps long, and
the times of those files give the time of the steps between them.
"""

import os
import sys
import tempfile
from pathlib import Path

import bpy  # type: ignore[import-not-found]

TANK = 4.0
CELLS = 64
RATE = 120
STEPS_A_FRAME = 10


def fluid_cube(size: float, middle: float, kind: str) -> bpy.types.FluidModifier:
    bpy.ops.mesh.primitive_cube_add(size=size, location=(middle, middle, middle))
    modifier = bpy.context.object.modifiers.new(kind, "FLUID")
    modifier.fluid_type = kind
    return modifier


def configure(settings: object, **values: object) -> None:
    for name, value in values.items():
        setattr(settings, name, value)


def key_steps(domain: bpy.types.FluidDomainSettings, frame: int, steps: int) -> None:
    values = {"timesteps_min": steps, "timesteps_max": steps, "time_scale": steps / STEPS_A_FRAME}
    configure(domain, **values)
    for name in values:
        domain.keyframe_insert(name, frame=frame)


def bake(cache: Path, frames: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = RATE // STEPS_A_FRAME
    # Mantaflow's outermost cells are its walls, so the block starts one cell in.
    block = fluid_cube(TANK / 2, TANK / CELLS - TANK / 4, "FLOW").flow_settings
    configure(block, flow_type="LIQUID", flow_behavior="GEOMETRY", surface_distance=0)
    domain = fluid_cube(TANK, 0, "DOMAIN").domain_settings
    configure(domain, domain_type="LIQUID", simulation_method="APIC", resolution_max=CELLS)
    configure(domain, particle_number=2, particle_min=0, particle_max=1000)
    configure(domain, particle_band_width=1000, use_mesh=False)
    configure(domain, use_adaptive_timesteps=True, cfl_condition=10)
    configure(domain, cache_directory=str(cache), cache_type="ALL", cache_frame_end=frames)
    # Every step of the first frame fills the block anew, so it has one step and is not timed.
    key_steps(domain, 2, STEPS_A_FRAME)
    key_steps(domain, 1, 1)
    bpy.ops.fluid.bake_all()


def main() -> None:
    frames = int(sys.argv[-1]) // STEPS_A_FRAME
    with tempfile.TemporaryDirectory() as cache:
        bake(Path(cache), frames + 1)
        written = [file.stat().st_mtime for file in Path(cache, "config").iterdir()]
    if len(written) != frames + 1:
        sys.exit(f"Blender baked {len(written)} frames of {frames + 1}")
    print((max(written) - min(written)) / (frames * STEPS_A_FRAME), flush=True)
    os._exit(0)  # Blender would print a farewell after the figure.


if __name__ == "__main__":
    main()
