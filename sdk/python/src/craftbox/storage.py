"""Values that are saved with the world. Not for `init`.

A processor's or handler's writes take effect only if its craft does. What `get` gives is a copy.
"""

from typing import Any, Literal, TypeAlias

from wit_world.imports import storage as wit

from . import _check as check
from ._data import Value, lift_value, lower_scope, lower_value
from ._state import only_in

Scope: TypeAlias = Literal["mod", "machine"]
"""Whose storage or timer is meant: the mod's own, or its part of the machine that the call is about."""


@only_in("play")
def get(scope: Scope, key: str, default: object = None) -> Any:
    """The value at `key`."""
    return lift_value(wit.get(lower_scope(scope), check.text(key, "key")), default)


@only_in("play")
def set(scope: Scope, key: str, value: Value) -> None:
    """Sets the value at `key`."""
    wit.set(lower_scope(scope), check.text(key, "key"), lower_value(value))


@only_in("play")
def remove(scope: Scope, key: str) -> None:
    """Removes the value at `key`, if there is one."""
    wit.remove(lower_scope(scope), check.text(key, "key"))


@only_in("play")
def keys(scope: Scope, prefix: str = "") -> list[str]:
    """The keys that start with `prefix`, sorted."""
    return wit.keys(lower_scope(scope), check.text(prefix, "prefix"))
