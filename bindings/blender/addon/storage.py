"""Where caches lie: in a folder beside the .blend, or until there is one, in Blender's temporary folder.

A cache is never changed, since each bake writes a new file. One is deleted only when neither the open
scene nor the saved file plays it.
"""

import contextlib
import os
import re
import secrets
import shutil
import sys
from pathlib import Path
from typing import Any, Optional

import bpy

from . import playback

OURS = re.compile(r"[A-Za-z0-9_]*-[0-9a-f]{12}\.pc2")

_reserved: set[Path] = set()
_unsaved: set[Path] = set()  # baked since the last save, so that no .blend plays them
_file_before_save: Optional[tuple[object, ...]] = None
_is_saving_again = False


def folder() -> Path:
    if not bpy.data.filepath:
        return Path(bpy.app.tempdir, "shoal")
    blend = Path(bpy.data.filepath)
    return blend.with_name(f"{blend.stem}_shoal")


def reserve(school: Any) -> Path:
    """A name for a new cache, which is safe from deletion until `release`."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", school.name).strip("_")[:40] or "school"
    path = folder() / f"{stem}-{secrets.token_hex(6)}.pc2"
    _reserved.add(path)
    return path


def release(paths: list[Path]) -> None:
    _reserved.difference_update(paths)
    _discard(set(paths))


def stored(path: Path) -> str:
    """As the .blend holds it: relative where it can be, so that the two can move together."""
    return f"//{path.parent.name}/{path.name}" if bpy.data.filepath and path.parent == folder() else str(path)


def path_of(reader: Any) -> Path:
    return Path(os.path.normpath(bpy.path.abspath(reader.filepath, library=reader.id_data.library)))


def _readers() -> list[Any]:
    return [modifier for owner in bpy.data.objects if owner.users for modifier in owner.modifiers
            if modifier.type == "MESH_CACHE"]


def in_use() -> set[Path]:
    return {path_of(reader) for reader in _readers()}


def _delete(paths: set[Path]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):  # as when another program has it open on Windows
            path.unlink()


def _discard(paths: set[Path]) -> None:
    """Deletes those of these that the scene does not play."""
    _delete(paths - in_use() - _reserved)


def tidy(baked: set[Path], replaced: set[Path]) -> None:
    """After a bake. The caches that it replaced are kept, for Undo."""
    _unsaved.update(baked)
    unwanted = _unsaved - in_use() - replaced
    _delete(unwanted)
    _unsaved.difference_update(unwanted)


def _bring_home(reader: Any) -> bool:
    """Gives this .blend its own link to a cache, or copy of it. Returns whether the path changed."""
    source = path_of(reader)
    target = folder() / source.name
    if playback.TAG not in reader.id_data or reader.id_data.library or not OURS.fullmatch(source.name):
        return False
    if reader.filepath == stored(target) or not (source.is_file() or target.is_file()):
        return False
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        try:
            os.link(source, target)
        except OSError:
            part = target.with_suffix(".part")
            try:
                shutil.copyfile(source, part)
                part.replace(target)
            finally:
                _delete({part})
    reader.filepath = stored(target)
    return True


def _file_state() -> Optional[tuple[object, ...]]:
    try:
        status = os.stat(bpy.data.filepath)
    except OSError:
        return None
    return bpy.data.filepath, status.st_ino, status.st_mtime_ns


def _save_again() -> None:
    """Blender tells where a file goes only after it is written. The backups stay as they are."""
    global _is_saving_again
    preferences = bpy.context.preferences
    versions, was_dirty = preferences.filepaths.save_version, preferences.is_dirty
    _is_saving_again, preferences.filepaths.save_version = True, 0
    try:
        bpy.ops.wm.save_mainfile()
    finally:
        _is_saving_again, preferences.filepaths.save_version = False, versions
        preferences.is_dirty = was_dirty


def _warn(text: str) -> None:
    def show() -> None:
        manager = bpy.context.window_manager
        with bpy.context.temp_override(window=manager.windows[0]):
            manager.popup_menu(lambda menu, _: menu.layout.label(text=text), title="Shoal", icon="ERROR")

    print(f"Shoal: {text}", file=sys.stderr)
    if not bpy.app.background:
        bpy.app.timers.register(show, first_interval=0.2)  # while a file loads, no window is ready for it


def _before_save(*_: Any) -> None:
    global _file_before_save
    _file_before_save = _file_state()


def _after_save(*_: Any) -> None:
    if _is_saving_again:
        return
    baked = set(_unsaved)
    _unsaved.clear()
    if _file_state() == _file_before_save:
        return  # it was Save Copy, and the copy plays this file's caches
    try:
        if [reader for reader in _readers() if _bring_home(reader)]:
            _save_again()
    except (OSError, RuntimeError) as error:
        _warn(f"The file is saved, but its fish are not beside it: {error}")
        return
    _discard(baked | {path for path in folder().glob("*.pc2") if OURS.fullmatch(path.name)})


def _after_load(*_: Any) -> None:
    _unsaved.clear()
    missing = [path_of(reader) for reader in _readers()
               if playback.TAG in reader.id_data and not os.path.isfile(path_of(reader))]
    if missing:
        _warn(f"A school's cache is missing, so it has no fish until it is baked again: {missing[0]}")


HANDLERS = {"save_pre": _before_save, "save_post": _after_save, "load_post": _after_load}


def register() -> None:
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
