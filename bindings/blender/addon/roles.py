"""What an object can be to a school."""

from typing import NamedTuple


class Role(NamedTuple):
    label: str
    icon: str
    help: str
    section: str = ""  #: the kind of section that the object becomes ...
    key: str = ""  #: ... or the school's list of species that it joins


# A file holds a role by its place here.
ROLES = {
    "GOAL": Role("Goal", "EMPTY_AXIS", "Fish swim toward it", section="goal"),
    "PATH": Role("Path", "CURVE_DATA", "Fish travel along the curve", section="path"),
    "OBSTACLE": Role("Obstacle", "MOD_PHYSICS", "Fish of every school keep out of it", section="obstacle"),
    "HOME": Role("Home", "HOME", "Fish swim freely near it, and turn back when they stray", section="home"),
    "PREDATOR": Role("Predator", "FORCE_FORCE", "Fish flee from this object or school", key="flees"),
    "PREY": Role("Prey", "TRACKER", "Fish hunt this school or object", key="hunts"),
    "AVOID": Role("Avoid", "FULLSCREEN_ENTER", "Fish keep their distance from this school or object",
                  key="avoids"),
    "MATE": Role("Schoolmate", "COMMUNITY", "Fish school with this school or object", key="schools_with"),
}
ROLE_ITEMS = [(name, role.label, role.help, role.icon, number)
              for number, (name, role) in enumerate(ROLES.items())]
