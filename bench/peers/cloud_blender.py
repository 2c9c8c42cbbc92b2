"""Run inside Blender, with a PLY file and its count of points. Prints how long the import takes."""

import sys
import time

import bpy  # type: ignore[import-not-found]

path, count = sys.argv[sys.argv.index("--") + 1 :]
importer = bpy.ops.wm.ply_import if bpy.app.version >= (3, 6) else bpy.ops.import_mesh.ply
started = time.perf_counter()
importer(filepath=path)
seconds = time.perf_counter() - started
if len(bpy.context.object.data.vertices) != int(count):
    sys.exit("Blender read another number of points")
print("seconds", seconds)
