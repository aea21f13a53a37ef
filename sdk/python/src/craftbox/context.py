"""What the present call is about. Not for `init`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from componentize_py_types import Err
from wit_world.imports import context as wit
from wit_world.imports import types

from . import _check as check
from ._craft import Slots, lift_slots
from ._data import Data, Value, lift_data, lift_value, lower_data
from ._place import Position as Position
from ._state import only_in

T = TypeVar("T")


@dataclass(frozen=True)
class Identity:
    """A player or an agent."""

    id: int
    """Lasts for the life of the world. It may be too large to store as an int: store `str(id)`."""
    name: str
    faction: str | None


class GameError(Exception):
    """A function of the game or of another mod failed, or there is no such function."""


def _identity(who: types.Identity | None) -> Identity | None:
    return None if who is None else Identity(who.id, who.name, who.faction)


@only_in("play")
def tick() -> int:
    """The world's age in ticks."""
    return wit.tick()


@only_in("play")
def block() -> str | None:
    """The id of the machine or block that the call is about."""
    return wit.block()


@only_in("play")
def position() -> Position | None:
    """Where that is, if the game says."""
    at = wit.position()
    return None if at is None else Position(at.x, at.y, at.z)


@only_in("play")
def parameter(name: str, default: object = None) -> Any:
    """One of the machine's parameters."""
    return lift_value(wit.parameter(check.text(name, "name")), default)


@only_in("play")
def actor() -> Identity | None:
    """Who is acting. An automatic machine acts as its owner."""
    return _identity(wit.actor())


@only_in("play")
def owner() -> Identity | None:
    """Who owns the block. Only machines and containers have owners."""
    return _identity(wit.owner())


@only_in("play")
def builder() -> Identity | None:
    """Who built the block."""
    return _identity(wit.builder())


@only_in("play")
def random(below: int) -> int:
    """A whole number from 0 to `below - 1`.

    Draw drops from here and not from the `random` module: no player can then fish for a better
    roll. Having drawn, go through with the craft, or the machine will draw the same for ever.
    """
    return wit.random(check.whole(below, "below", 1, 2**64 - 1))


@only_in("play")
def draw(choices: Iterable[tuple[int, T]]) -> T | None:
    """One of the (weight, choice) pairs' choices, by one call of `random`. None if no weight is above 0."""
    choices = check.listed(choices, "choices")
    if total := sum([check.whole(weight, "a weight") for weight, _ in choices]):
        roll = wit.random(total)
        for weight, choice in choices:
            roll -= weight
            if roll < 0:
                return choice
    return None


@only_in("play")
def call(function: str, arguments: Mapping[str, Value] | None = None) -> Data:
    """Calls a function of the game or of a dependency, by its full id. Raises `GameError` if that fails."""
    try:
        return lift_data(wit.call(check.text(function, "function"), lower_data(arguments)))
    except Err as error:
        raise GameError(error.value) from None


@only_in("play")
def slot_group(name: str) -> Slots | None:
    """One of the machine's slot groups."""
    slots = wit.slot_group(check.text(name, "name"))
    return None if slots is None else lift_slots(slots)


@only_in("play")
def wait(reason: str) -> None:
    """In a processor or handler: makes nothing until something that this call read has changed.

    Players see the reason. Whatever the call then returns is ignored, and its changes are dropped.
    """
    wit.wait(check.text(reason, "the reason"))


@only_in("play")
def pass_() -> None:
    """In a handler: has the machine try the next recipe that matches. The call's answer and changes are dropped."""
    wit.pass_()
