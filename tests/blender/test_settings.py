"""The panel's properties match the table of scene keys."""

import zipfile
from pathlib import Path

import bpy
import pytest

import shoal_blender as addon
from shoal_blender import panels
from shoal_blender.library import shoal
from shoal_blender.roles import ROLES


def test_each_key_of_a_species_is_in_a_panel_or_comes_from_an_object(school):
    shown = sum(panels.keys_by_panel().values(), [])
    table = [key for key in shoal.keys() if key.section == "species"]
    from_objects = ["mesh", "center", "heading", *(role.key for role in ROLES.values() if role.key)]
    assert sorted(shown + from_objects) == sorted(key.name for key in table)
    found = school.shoal.species.bl_rna.properties
    assert all(found[key.name].is_animatable == key.timed for key in table if key.name in shown)


def test_defaults_go_with_the_length_until_they_are_set(school):
    species = school.shoal.species
    radius = species.spawn_radius
    species.cohesion_radius = 1
    species.length, species.count = 0.8, 80
    assert (species.separation_radius, species.cruise_speed) == pytest.approx((1, 1.6))
    assert species.cohesion_radius == 1
    assert species.spawn_radius == pytest.approx(8 * radius)
    bpy.ops.shoal.reset_key(key="cohesion_radius")
    species.model, species.cruise_speed = "reynolds", 3.2
    assert (species.cohesion_radius, species.regroup, species.max_speed) == pytest.approx((2.4, 0, 10))


def test_the_zip_holds_the_folder_with_its_library_and_version():
    folder = Path(addon.__file__).parent
    with zipfile.ZipFile(folder.with_name("shoal.zip")) as archive:
        for name in "__init__.py", "_shoal/libshoal.so", "blender_manifest.toml", "licenses/stb.txt":
            assert archive.read(f"shoal_blender/{name}") == (folder / name).read_bytes()
    assert f'\nversion = "{shoal.__version__}"' in (folder / "blender_manifest.toml").read_text()
    assert f'"version": ({shoal.__version__.replace(".", ", ")})' in (folder / "__init__.py").read_text()
