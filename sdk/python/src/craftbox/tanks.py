"""The tanks of the machine or block that the call is about. Not for `init`.

Only a processor or a handler may drain and fill them, and that takes effect only if its craft does.
"""

from dataclasses import dataclass

from wit_world.imports import tanks as wit

from . import _check as check
from ._state import only_in


@dataclass(frozen=True)
class Level:
    """One tank, with the changes that the craft has made so far."""

    kind: str
    capacity: int
    id: str | None
    """What it holds, or will hold at the craft's end."""
    amount: int
    """How much is there to drain."""
    room: int
    """How much more fits at the craft's end."""


@only_in("play")
def names() -> list[str]:
    """The tanks' names, in the order of their definition."""
    return wit.names()


@only_in("play")
def get(name: str) -> Level | None:
    """The tank of that name, if there is one."""
    level = wit.get(check.text(name, "name"))
    return None if level is None else Level(level.kind, level.capacity, level.id, level.amount, level.room)


@only_in("play")
def drain(name: str, most: int) -> int:
    """Takes up to `most` out of an input or a store at the craft's start, and says how much."""
    return wit.drain(check.text(name, "name"), check.amount(most, "most"))


@only_in("play")
def fill(name: str, id: str, most: int) -> int:
    """Puts up to `most` of the thing `id` in an output or a store at the craft's end, and says how much."""
    return wit.fill(check.text(name, "name"), check.text(id, "id"), check.amount(most, "most"))
