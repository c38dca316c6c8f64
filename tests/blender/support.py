"""Helpers that drive the add-on as a user's script would, and read what Blender then shows."""

from pathlib import Path

import bpy
import numpy as np
import pytest


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def add_school(count=10, location=(0, 0, 0), **keys):
    assert bpy.ops.shoal.add_school() == {"FINISHED"}
    school = bpy.context.object
    school.location = location
    for name, value in {"count": count, **keys}.items():
        setattr(school.shoal.species, name, value)
    return school


def add_object(name="Empty", data=None, location=(0, 0, 0)):
    new = bpy.data.objects.new(name, data)
    new.location = location
    bpy.context.scene.collection.objects.link(new)
    return new


def add_cube(**options):
    bpy.ops.mesh.primitive_cube_add(**options)
    return bpy.context.object


def link(school, role, other):
    added = school.shoal.links.add()
    added.role, added.object = role, other
    return added


def animate(owner, path, values):
    """Straight from each frame's value to the next."""
    bpy.context.preferences.edit.keyframe_new_interpolation_type = "LINEAR"
    frames = sorted(values)
    for frame in range(frames[0], frames[-1] + 1):
        columns = np.array([values[known] for known in frames], float).reshape(len(frames), -1).T
        value = [np.interp(frame, frames, column) for column in columns]
        setattr(owner, path, value if len(value) > 1 else value[0])
        owner.keyframe_insert(path, frame=frame)


def bake(last_frame=None):
    if last_frame:
        bpy.context.scene.frame_end = last_frame
    assert bpy.ops.shoal.bake() == {"FINISHED"}


def save(path, **options):
    path.parent.mkdir(exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), **options)


def reopen(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))


def bake_anew():
    """Bakes other fish than before, and returns where they are in frame 4."""
    bpy.context.scene.shoal.world.seed += 1
    bake()
    return positions(4)


def instances(frame, school=None):
    whole, part = divmod(frame, 1)
    bpy.context.scene.frame_set(int(whole), subframe=part)
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.is_instance and school in (None, instance.parent.original):
            yield instance


def matrices(frame, school=None):
    found = [np.array(instance.matrix_world) for instance in instances(frame, school)]
    return np.array(found).reshape(-1, 4, 4)


def positions(frame, school=None):
    return matrices(frame, school)[:, :3, 3]


def shapes(frame):
    """Each fish's vertices, in its own space."""
    found = []
    for instance in instances(frame):
        found.append(np.empty((len(instance.object.data.vertices), 3), np.float32))
        instance.object.data.vertices.foreach_get("co", found[-1].ravel())
    return found


def caches():
    return [Path(bpy.path.abspath(modifier.filepath)) for owner in bpy.data.objects
            for modifier in owner.modifiers if modifier.type == "MESH_CACHE"]


def to_blender(vectors):
    return np.asarray(vectors)[..., [0, 2, 1]] * (1, -1, 1)


def render(frame, path, width, shutter=0, pixels=(96, 32), samples=24):
    """How much of each pixel the fish cover in Cycles, seen from +X without perspective: +Y is right."""
    scene = bpy.context.scene
    if scene.camera is None:
        scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), (20, 0, 0))
        scene.camera.rotation_euler = np.pi / 2, 0, np.pi / 2
        scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = width
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.filter_width = samples, 0, 0.01
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.render.resolution_x, scene.render.resolution_y = pixels
    scene.render.film_transparent = True
    scene.render.use_motion_blur, scene.render.motion_blur_shutter = shutter > 0, shutter
    scene.render.filepath = str(path)
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(str(path))
    alpha = np.array(image.pixels).reshape(pixels[1], pixels[0], 4)[..., 3]
    bpy.data.images.remove(image)
    return alpha
