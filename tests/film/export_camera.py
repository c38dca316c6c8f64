"""Run by Blender: exports a camera on a turning crane, and says where it sees a point in each frame."""
import json

import bpy
import numpy
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

numpy.bool = bool  # which Blender 3.4's exporter uses, and Debian's NumPy lacks

scene = bpy.context.scene
scene.render.resolution_x, scene.render.resolution_y = 320, 180
scene.frame_end = 12
crane = bpy.data.objects.new("crane", None)
scene.collection.objects.link(crane)
camera = scene.camera
camera.parent = crane
camera.data.lens = 28
for frame, turn, height, roll in [(1, 0, 5, 0), (7, 0.5, 3, 0.2), (12, 1.4, 6, -0.1)]:
    crane.rotation_euler.z = turn
    camera.location.z = height
    camera.rotation_euler.y = roll
    crane.keyframe_insert("rotation_euler", frame=frame)
    camera.keyframe_insert("location", frame=frame)
    camera.keyframe_insert("rotation_euler", frame=frame)

seen = []
for frame in range(1, 13):
    scene.frame_set(frame)
    seen.append(list(world_to_camera_view(scene, camera, Vector((1, 2, 0.5)))))
bpy.ops.export_scene.gltf(filepath="shot.glb", export_cameras=True, export_lights=True)
with open("seen.json", "w") as file:
    json.dump(seen, file)
