"""The sheet of bench/cloth.fx in Blender. Its last line is the seconds that 1/30 s of it takes.

    blender --background --factory-startup --python cloth_blender.py -- FRAMES true|false END.csv

Its mass and tension are Blender's defaults, which stretch as much as ours. Its quality is the least
that lets it fall: at 1 the solver stops so far short that the sheet sinks a third as far. Air and
damping are off. The second argument turns on self-collision, and the third takes the last frame.
"""

import math
import os
import sys
import time
from pathlib import Path

import bpy  # type: ignore[import-not-found]

SIDE = 128
QUALITY = 2
FPS = 30
# Whatever the scene's rate, cloth takes a frame to be this many seconds.
CLOTH_FRAME = math.sqrt(0.001)


def add_sheet() -> bpy.types.Object:
    places = [
        (i % SIDE / (SIDE - 1) - 0.5, 0.5 - i // SIDE / (SIDE - 1), 0) for i in range(SIDE**2)
    ]
    firsts = [i for i in range(SIDE * (SIDE - 1)) if (i + 1) % SIDE]
    mesh = bpy.data.meshes.new("sheet")
    mesh.from_pydata(places, [], [(i, i + SIDE, i + SIDE + 1, i + 1) for i in firsts])
    sheet = bpy.data.objects.new("sheet", mesh)
    bpy.context.scene.collection.objects.link(sheet)
    sheet.vertex_groups.new(name="pins").add(list(range(SIDE)), 1, "REPLACE")
    return sheet


def make_cloth(sheet: bpy.types.Object, self_collision: bool) -> None:
    cloth = sheet.modifiers.new("cloth", "CLOTH")
    settings = cloth.settings
    settings.vertex_group_mass = "pins"
    settings.quality = QUALITY
    settings.time_scale = 1 / (FPS * CLOTH_FRAME)
    settings.shear_stiffness = settings.tension_stiffness / 10
    settings.bending_stiffness = 0.05
    for part in ("air", "tension", "compression", "shear", "bending"):
        setattr(settings, f"{part}_damping", 0)
    cloth.collision_settings.use_collision = False
    cloth.collision_settings.use_self_collision = self_collision
    # The default is wider than a cell, so that every neighbour would collide.
    cloth.collision_settings.self_distance_min = 0.25 / (SIDE - 1)


def main() -> None:
    frames, self_collision, end = int(sys.argv[-3]), sys.argv[-2] == "true", Path(sys.argv[-1])
    bpy.ops.wm.read_factory_settings(use_empty=True)
    sheet = add_sheet()
    make_cloth(sheet, self_collision)
    bpy.context.scene.frame_set(1)
    start = time.perf_counter()
    for frame in range(2, frames + 2):
        bpy.context.scene.frame_set(frame)
    seconds = time.perf_counter() - start
    vertices = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    end.write_text("x,y,z\n" + "".join(f"{v.co.x},{v.co.z},{-v.co.y}\n" for v in vertices))
    print(seconds / frames, flush=True)
    os._exit(0)  # Blender would print a farewell after the figure.


if __name__ == "__main__":
    main()
