"""What is the same in every call, `init` included."""

from typing import Any

from wit_world.imports import environment as wit

from . import _check as check
from ._data import lift_value
from ._state import only_in


@only_in("init", "play")
def mod_id() -> str:
    """This mod's id."""
    return wit.mod_id()


@only_in("init", "play")
def mod_version(id: str) -> str | None:
    """The version of a loaded mod or the game."""
    return wit.mod_version(check.text(id, "id"))


@only_in("init", "play")
def setting(name: str, default: object = None) -> Any:
    """A setting from `[settings]` in `mod.toml`, or the game's override of it."""
    return lift_value(wit.setting(check.text(name, "name")), default)


@only_in("init", "play")
def asset(path: str) -> bytes | None:
    """A file from the mod's `assets` folder, by its path from there."""
    return wit.asset(check.text(path, "path"))
