"""The list of old bakes, and their removal."""

import importlib.util
import os
import sys
from datetime import datetime

import bpy
import numpy as np
import pytest

from shoal_blender import old_bakes
from support import add_school, bake_anew, caches, positions, reopen, save


def remove(picked=(), unpicked=()):
    bpy.ops.shoal.remove_old_bakes(bakes=[{"name": str(path), "remove": path in picked}
                                          for path in [*picked, *unpicked]])


@pytest.fixture
def bakes(school, tmp_path):
    """Three, of which the last is played and was never saved."""
    bpy.context.preferences.filepaths.save_version = 1
    save(tmp_path / "shot.blend")
    found = []
    for _ in range(3):
        bpy.ops.wm.save_mainfile(compress=False)
        bake_anew()
        found += caches()
    return found


def test_only_the_picked_bakes_are_removed(bakes):
    fish = positions(4)
    assert old_bakes.sizes() == {path: path.stat().st_size for path in bakes[:2]}
    bpy.ops.shoal.remove_old_bakes()
    assert all(path.exists() for path in bakes)
    remove(bakes[:1], bakes[1:2])
    assert [path.exists() for path in bakes] == [False, True, True] and np.array_equal(positions(4), fish)


def test_bakes_in_use_and_other_files_are_neither_offered_nor_removed(bakes, tmp_path):
    other_scene = bpy.data.scenes.new("Other")
    by_hand = bpy.data.objects.new("By Hand", bpy.data.meshes.new("By Hand"))
    other_scene.collection.objects.link(by_hand)
    (tmp_path / "alias").symlink_to(bakes[0].parent)
    by_hand.modifiers.new("Cache", "MESH_CACHE").filepath = str(tmp_path / "alias" / bakes[0].name)
    mine = bakes[0].with_name("mine.pc2")
    mine.touch()
    assert list(old_bakes.sizes()) == [bakes[1]]
    kept = [bakes[0], bakes[2], mine, tmp_path / "shot.blend"]
    remove(kept)
    assert all(path.exists() for path in kept)


def test_the_bake_of_a_deleted_school_is_offered(school, bakes):
    bpy.ops.wm.save_mainfile()
    bpy.data.objects.remove(school)
    assert set(old_bakes.sizes()) == set(bakes)


def test_the_bake_of_a_linked_school_is_not_offered(bakes, tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    library = (tmp_path / "shot.blend").rename(tmp_path / "library.blend")
    save(tmp_path / "shot.blend")
    with bpy.data.libraries.load(str(library), link=True) as (_, wanted):
        wanted.objects = ["School"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    assert set(old_bakes.sizes()) == {bakes[0], bakes[2]}


def test_the_folder_of_a_renamed_file_is_listed_and_that_of_a_neighbor_is_not(bakes, tmp_path):
    save(tmp_path / "next.blend")
    assert not old_bakes.sizes()
    (tmp_path / "shot.blend").rename(tmp_path / "final.blend")
    reopen(tmp_path / "final.blend")
    assert set(old_bakes.sizes()) == {bakes[0], bakes[2]}


def test_the_bakes_from_before_the_first_save_are_listed(school, tmp_path):
    bake_anew()
    save(tmp_path / "copy.blend", copy=True)
    copied = caches()[0]
    bpy.ops.wm.read_homefile(use_empty=True)
    add_school()
    bake_anew()
    temporary = caches()[0]
    bake_anew()
    assert {copied, temporary} <= set(old_bakes.sizes())
    remove([copied])
    assert not copied.parent.exists()


def test_the_list_tells_the_size_date_contents_and_players(bakes, tmp_path):
    date = datetime(2026, 3, 4, 5, 6, 7)
    os.utime(bakes[0], (0, date.timestamp()))
    os.link(bakes[1], tmp_path / "shared")
    newer, older = old_bakes.survey().bakes.values()
    size = 32 + 6 * 12 * (1 + 2 * 10 + 5 * 10)
    assert older == ("School", size, date, (10, 1, 6), False, [tmp_path / "shot.blend1"])
    assert str(older.contents) == "10 fish, frames 1 to 6"
    assert newer.is_shared and newer.players == [tmp_path / "shot.blend"]
    for size in 100, 10, 0:
        os.truncate(bakes[0], size)
        assert old_bakes.survey().bakes[bakes[0]].contents is None


def test_a_name_is_found_across_two_chunks(bakes, tmp_path):
    blend = tmp_path / "cut.blend"
    for cut in range(1, len(bakes[0].name)):
        blend.write_bytes(bytes(old_bakes.CHUNK_SIZE - cut) + bakes[0].name.encode())
        assert blend in old_bakes.survey().bakes[bakes[0]].players


def test_a_file_that_is_not_searched_is_named(bakes, tmp_path, monkeypatch):
    packed, broken = tmp_path / "packed.blend", tmp_path / "broken.blend"
    save(packed, copy=True, compress=True)
    broken.write_bytes(old_bakes.ZSTD_MAGIC + b"\xff" * 100)
    bake_anew()
    survey = old_bakes.survey()
    if sys.version_info >= (3, 14) or importlib.util.find_spec("zstandard"):
        assert (survey.bakes[bakes[2]].players, survey.skipped) == ([packed], [broken])
    else:
        assert (survey.bakes[bakes[2]].players, survey.skipped) == ([], [broken, packed])
    monkeypatch.setattr(old_bakes, "SEARCH_TIME", -1)
    assert old_bakes.survey().skipped == sorted(tmp_path.glob("*.blend*"))
