"""Run inside Blender by scripts/blender-check. It compares where Blender's camera sees imported
particles with the dots in fxplay's pictures."""

import math
import sys
from pathlib import Path

import bpy  # type: ignore[import-not-found]
import numpy as np
from bpy_extras.object_utils import world_to_camera_view  # type: ignore[import-not-found]
from mathutils import Matrix, Vector  # type: ignore[import-not-found]
from numpy.typing import NDArray

WIDTH, HEIGHT, FPS, FRAMES = 960, 540, 10, 20
REACH = 6  # pixels, which hold a whole dot
TOLERANCE = 0.25  # pixels
Y_UP = Matrix.Rotation(math.pi / 2, 4, "X")


def light_of(path: Path) -> NDArray[np.float32]:
    """A picture's linear red, bottom row first."""
    image = bpy.data.images.load(str(path))
    pixels = np.empty(WIDTH * HEIGHT * 4, dtype=np.float32)
    image.pixels.foreach_get(pixels)
    red = pixels.reshape(HEIGHT, WIDTH, 4)[:, :, 0]
    return np.where(red <= 0.04045, red / 12.92, ((red + 0.055) / 1.055) ** 2.4)


def errors_of(points: list[Vector], light: NDArray[np.float32]) -> list[float]:
    """How far each dot that stands alone is from its point. Every dot must have a point."""
    scene = bpy.context.scene
    seen = [world_to_camera_view(scene, scene.camera, point) for point in points]
    places = [(each.x * WIDTH, each.y * HEIGHT) for each in seen if each.z > 0]
    rows, columns = np.nonzero(light)
    is_claimed = np.zeros(len(rows), dtype=bool)
    errors: list[float] = []
    for x, y in places:
        near = np.hypot(columns + 0.5 - x, rows + 0.5 - y) < REACH
        is_claimed |= near
        is_inside = REACH < x < WIDTH - REACH and REACH < y < HEIGHT - REACH
        if not is_inside or sum(math.dist((x, y), other) < 2 * REACH for other in places) > 1:
            continue
        assert near.any(), f"nothing is drawn at {x:.1f}, {y:.1f}"
        weights = light[rows[near], columns[near]]
        centre = [np.average(axis[near] + 0.5, weights=weights) for axis in (columns, rows)]
        errors.append(math.dist((x, y), centre))
    assert is_claimed.all(), f"in frame {scene.frame_current}, a dot has no particle"
    return errors


def points_in_ply(path: Path) -> list[Vector]:
    bpy.ops.import_mesh.ply(filepath=str(path))
    return [Y_UP @ vertex.co for vertex in bpy.context.active_object.data.vertices]


def check(folder: Path, extension: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y, scene.render.fps = WIDTH, HEIGHT, FPS
    path = str(folder / f"scene.{extension}")
    if extension == "fbx":
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    else:
        # With its default shading, Debian 12's importer fails on any mesh, by a fault of its own.
        bpy.ops.import_scene.gltf(filepath=path, import_shading="FLAT")
    cameras = [each for each in scene.objects if each.type == "CAMERA"]
    scene.camera = next(each for each in cameras if each.name.startswith("camera"))
    particles = [each for each in scene.objects if each.name.startswith("swarm.")]
    errors: dict[str, list[float]] = {extension: [], "ply": []}
    for frame in range(FRAMES):
        scene.frame_set(frame)
        light = light_of(folder / extension / f"{frame:02}.png")
        alive = [each.matrix_world.translation for each in particles if each.scale.x > 0.5]
        errors[extension] += errors_of(alive, light)
        cloud = points_in_ply(folder / extension / f"{frame:02}.ply")
        errors["ply"] += errors_of(cloud, light)
    for name, found in errors.items():
        print(f"check: {name}, {extension}'s camera: {len(found)} dots, off by {max(found):.3f} px")
        assert len(found) > 100 and max(found) < TOLERANCE


print(f"check: Blender {bpy.app.version_string}")
for each_extension in ("fbx", "glb"):
    check(Path(sys.argv[-1]), each_extension)
