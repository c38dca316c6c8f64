"""A wrong argument gets an error that names it, and leaves the world as it was."""

import numpy as np
import pytest

import shoal
from shoal import Query

NAN = float("nan")


def changed(world, field, value):
    fish = world.fish()
    fish["position"] = 0
    fish[field][-1] = value
    return fish


@pytest.mark.parametrize("call, named", [
    (lambda w: w.step(-1), "steps"), (lambda w: w.step(2**32), "steps"), (lambda w: w.step(1.5), "steps"),
    (lambda w: w.step(2**32 - 1), "steps"), (lambda w: w.step("3"), "steps"),
    (lambda w: w.step(True), "steps"),
    (lambda w: w.save("a\0b"), "path.*NUL"), (lambda w: w.save(None), "path"),
    (lambda w: w.get(3), "key"), (lambda w: w.get("sardine.cohesoin"), "cohesoin"),
    (lambda w: w.get("\ud800"), "key.*Unicode"), (lambda w: w.reset("nobody.cohesion"), "nobody"),
    (lambda w: w.set("sardine.cohesion", NAN), "cohesion"), (lambda w: w.set("sardine.count", -1), "count"),
    (lambda w: w.set("sardine.cohesion", None), "cohesion"), (lambda w: w.set("world.seed", 2**32), "seed"),
    (lambda w: w.set("world.seed", 10**400), "seed"), (lambda w: w.set("sardine.cohesion", 1j), "cohesion"),
    (lambda w: w.set("sardine.cohesion", "2\0"), "cohesion.*NUL"), (lambda w: w.set("a.b=2", 1), "key"),
    (lambda w: w.set("food.center", (1, 2)), "center"), (lambda w: w.set("food.center", [1, [2]]), "center"),
    (lambda w: w.add_section("[goal a]", weight="1\n[goal b]"), "weight"),
    (lambda w: w.add_section(None), "text"), (lambda w: w.remove_section("nobody"), "nobody"),
    (lambda w: w.move("food", (1, 2)), "center.*shape"),
    (lambda w: w.move("food", (0, NAN, 0)), r"center\[1\]"),
    (lambda w: w.move("rock", (3, 3, 3), "abc"), "rotation"),
    (lambda w: w.add_mesh("m", np.eye(3), [(0, 1, -1)]), r"triangles\[0, 2\]"),
    (lambda w: w.add_mesh("m", np.eye(3), [(0, 1, 3)]), "shoal_add_mesh.*3"),
    (lambda w: w.add_mesh("m", np.eye(3), [(0, 1, 2)], uvs=[(0, 0)]), "uvs"),
    (lambda w: w.set_forces(np.ones((52, 3))), r"forces.*\(53, 3\)"), (lambda w: w.set_forces([]), "forces"),
    (lambda w: w.set_forces(np.full((53, 3), 1e300)), r"forces\[0, 0\]"),
    (lambda w: w.set_fish(np.zeros(3)), "fish"), (lambda w: w.set_fish(changed(w, "id", 99)), "id 99"),
    (lambda w: w.set_fish(changed(w, "velocity", NAN)), r"velocity\[52, 0\]"),
    (lambda w: w.set_fish(changed(w, "position", 50)), "outside"),
    (lambda w: w.add_fish("cod", [(0, 0, 0)], [(1, 0, 0)]), "species.*cod"),
    (lambda w: w.add_fish(0, np.zeros((2, 3)), [(1, 0, 0)]), "velocity"),
    (lambda w: w.remove_fish([1, 2**32]), r"ids\[1\]"), (lambda w: w.remove_fish([1.5]), "ids"),
    (lambda w: w.remove_fish(np.ones(53, bool)), "ids"), (lambda w: w.remove_fish([1, 99]), "id 99"),
    (lambda w: w.query("sphere"), "query"), (lambda w: w.query(Query("ball")), "kind"),
    (lambda w: w.query(Query.sphere((0, 0, 0), -1)), "radius"),
    (lambda w: w.query(Query.sphere((0, 0, 0), NAN)), "radius"),
    (lambda w: w.query(Query.ray((0, 0, 0), (0, 0, 0))), "direction"),
    (lambda w: w.query(Query.nearest((0, 0, 0), reach=0)), "reach"),
    (lambda w: w.ask(Query.catches(limit=0)), "limit"),
    (lambda w: w.ask(Query.statistics(species=[])), "species"),
    (lambda w: w.collect(-1), "ticket"), (lambda w: w.measure(2), "species"),
    (lambda w: w.render(0, 1), "width"), (lambda w: w.render(1, 2**32 + 1), "height"),
    (lambda w: w.species_model(0, lod=4), "lod")])
def test_a_call_is_refused(make, call, named):
    world, twin = make(), make()
    world.step()
    with pytest.raises(shoal.InputError, match=named):
        call(world)
    world.step(2)
    twin.step(3)
    assert world.checksum == twin.checksum


@pytest.mark.parametrize("name, value", [
    ("backend", "cuda"), ("threads", -1), ("threads", 2**32 + 1), ("threads", 10**6), ("settings", ["a.b=1"]),
    ("text", b"[world]"), ("start", 3), ("scale", NAN), ("scale", -1), ("columns", "x=a"), ("device", 1.5),
    ("search", "fastest"), ("cache_folder", "a\0")])
def test_a_world_is_refused(name, value):
    with pytest.raises(shoal.InputError, match=name):
        shoal.World("pair", **{name: value})


def test_a_wrong_type_is_also_a_type_error(world):
    with pytest.raises(TypeError, match="`steps` is 1.5; it takes an integer"):
        world.step(1.5)
