"""Reading and changing the blocks around the call.

This is for a use of an item or a command, which act for a person; and for a change of a neighbour, a machine's timer
or a mod's event, which act for the block and have its owner's rights. In any other call it is a fault.

The functions that change something need `permissions = ["act"]` in `mod.toml`. Each is checked at once, and raises
`Refused` if it is not allowed. Those that were granted take effect together when the call returns, unless it fails.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from componentize_py_types import Err
from wit_world.imports import requests, surroundings

from . import _check as check
from ._craft import Slots, Stack, lift_slots, lift_stack, lower_stack
from ._place import FACES as FACES
from ._place import Face, Position, lift_face, lower_face, lower_position
from ._place import opposite as opposite
from ._state import only_in
from .tanks import Level

T = TypeVar("T")

_has_requested = False


class Refused(Exception):
    """A request is refused, and has changed nothing. If a use or a command lets it pass, the player is told why."""


@dataclass(frozen=True)
class PlacedBlock:
    """What anybody can see of a block."""

    id: str
    facing: Face
    is_own: bool
    """Whether it belongs to the one whose rights the call has."""


@dataclass(frozen=True)
class Contents:
    """What is in a block. Its slots are numbered from 0: first the inputs, then the outputs, and then each group."""

    inputs: Slots
    """A container's slots, or a machine's grid."""
    outputs: Slots
    slot_groups: dict[str, Slots]
    tanks: dict[str, Level]


@dataclass(frozen=True)
class Slot:
    """One slot of the inventory, or of a block."""

    of: Literal["inventory"] | Position
    slot: int


Holder: TypeAlias = Literal["inventory"] | Position | Slot
"""Where items come from or go to. A machine gives from its outputs, and takes into its inputs and slot groups."""


def _lower_holder(holder: object) -> requests.Holder:
    if holder == "inventory":
        return requests.Holder_Inventory()
    if isinstance(holder, tuple):
        return requests.Holder_Block(lower_position(holder))
    if not isinstance(holder, Slot):
        raise check.wrong("a holder", '"inventory", a Position or a Slot', holder)
    number = check.whole(holder.slot, "a slot's number")
    if holder.of == "inventory":
        return requests.Holder_InventorySlot(number)
    return requests.Holder_Slot((lower_position(holder.of), number))


def _request(function: Callable[..., T], *arguments: object) -> T:
    global _has_requested
    _has_requested = True
    try:
        return function(*arguments)
    except Err as error:
        raise Refused(error.value) from None


@only_in("play")
def block_at(at: Position) -> PlacedBlock | None:
    """The block at a position, unless that is empty, not loaded or out of reach."""
    block = surroundings.block_at(lower_position(at))
    return None if block is None else PlacedBlock(block.id, lift_face(block.facing), block.is_own)


@only_in("play")
def contents_at(at: Position) -> Contents | None:
    """What the block at a position holds, if the call would be allowed to take from it."""
    held = surroundings.contents_at(lower_position(at))
    if held is None:
        return None
    groups = {name: lift_slots(slots) for name, slots in held.slot_groups}
    tanks = {name: Level(tank.kind, tank.capacity, tank.id, tank.amount, tank.room) for name, tank in held.tanks}
    return Contents(lift_slots(held.inputs), lift_slots(held.outputs), groups, tanks)


@only_in("play")
def inventory() -> Slots | None:
    """The inventory of the person for whom the call acts. A block has none."""
    slots = surroundings.inventory()
    return None if slots is None else lift_slots(slots)


@only_in("play")
def move_items(source: Holder, target: Holder, most: int, *, only: str | None = None) -> int:
    """Moves up to `most` items as far as there is room, and says how many. `only` is an item or a `#tag`."""
    holders = _lower_holder(source), _lower_holder(target)
    return _request(requests.move_items, *holders, check.whole(most, "most"), check.optional_text(only, "only"))


@only_in("play")
def move_amount(source: Position, target: Position, id: str, most: int) -> int:
    """Moves up to `most` of a measured thing from one block's tanks to another's, and says how much."""
    positions = lower_position(source), lower_position(target)
    return _request(requests.move_amount, *positions, check.text(id, "id"), check.amount(most, "most"))


@only_in("play")
def give(target: Holder, stack: Stack | str) -> None:
    """Makes a stack out of nothing, if all of it fits."""
    _request(requests.give, _lower_holder(target), lower_stack(stack))


@only_in("play")
def take_items(source: Holder, count: int, *, only: str | None = None) -> list[Stack]:
    """Uses up exactly `count` items, and says what they were. `only` is an item or a `#tag`."""
    arguments = _lower_holder(source), check.whole(count, "count"), check.optional_text(only, "only")
    return [lift_stack(stack) for stack in _request(requests.take_items, *arguments)]


@only_in("play")
def place_block(source: Holder, block: str, at: Position, facing: Face) -> None:
    """Places a block, whose item it takes from `source`."""
    place = lower_position(at), lower_face(facing)
    _request(requests.place_block, _lower_holder(source), check.text(block, "block"), *place)


@only_in("play")
def break_block(at: Position, target: Holder) -> None:
    """Breaks a block. Its item and all that it holds go to `target`, which must have room."""
    _request(requests.break_block, lower_position(at), _lower_holder(target))


@only_in("play")
def turn_block(at: Position, facing: Face) -> None:
    """Turns a block, which needs the right to break it."""
    _request(requests.turn_block, lower_position(at), lower_face(facing))


@only_in("play")
def undo() -> None:
    """Takes back every request that the call has made so far. Its writes to storage stay."""
    global _has_requested
    # Without the permission the host would fault, and there is nothing to take back.
    if _has_requested:
        _has_requested = False
        requests.undo()
