"""The mod's own events, to which any mod can subscribe with `hooks.on_event`."""

from collections.abc import Mapping

from wit_world.imports import events, registry

from . import _check as check
from ._data import Value, lower_data
from ._state import only_in


@only_in("init")
def declare(id: str) -> None:
    """Declares one."""
    registry.add_event(check.text(id, "id"))


@only_in("play")
def emit(id: str, arguments: Mapping[str, Value] | None = None) -> None:
    """Sends one, if the call's writes take effect. Its subscribers hear of it in the next tick."""
    events.emit(check.text(id, "id"), lower_data(arguments))
