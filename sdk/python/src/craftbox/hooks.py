"""Decorators, for being called when something happens. `context` says who and where.

Hooks that may give a `Refuse` need `permissions = ["veto"]` in `mod.toml`; None is no objection.
They and `check_inventory` may read storage, but not write it.

Several functions for one hook, timer or event run in the order in which they were registered.
The first refusal ends the call, and the answers to an event are merged key by key.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal, TypeAlias, TypeVar

from wit_world.imports import registry as wit

from . import _check as check
from . import catalog, context
from ._craft import Craft, Refuse, Slots, Stack
from ._data import Data, Value
from ._place import Face
from ._state import F, callback

Action: TypeAlias = Literal["use", "insert", "take", "break", "transfer"]
"""What somebody wants to do with a block."""

Carry: TypeAlias = Literal["can_carry_more", "cannot_carry_more"]
"""Take the stack even if it does not fit, or leave it even if it does. The latter needs `veto`."""


@dataclass
class Pickup:
    """Somebody is about to pick up a stack."""

    slots: Slots
    incoming: Stack
    capacity: int
    """How many filled slots the game allows by itself."""
    needed: int
    """How many would be filled afterwards."""


@dataclass
class ItemUse:
    """Somebody is using an item. If they use it on a block, that is `context.block()`."""

    slot: int
    """Where it is in their inventory."""
    held: Stack
    face: Face | None
    """The face of the block that they touch, if the game has said."""


_Use = TypeVar("_Use", bound=Callable[[ItemUse], str | Refuse | None])
_Neighbour = TypeVar("_Neighbour", bound=Callable[[Face], None])
_Inventory = TypeVar("_Inventory", bound=Callable[[Pickup], Carry | None])
_BeforeCraft = TypeVar("_BeforeCraft", bound=Callable[[str | None, Slots, Craft], Refuse | None])
_AfterCraft = TypeVar("_AfterCraft", bound=Callable[[str | None, list[Stack]], None])
_Veto = TypeVar("_Veto", bound=Callable[[], Refuse | None])
_Access = TypeVar("_Access", bound=Callable[[Action], Refuse | None])
_Notice = TypeVar("_Notice", bound=Callable[[], None])
_Event = TypeVar("_Event", bound=Callable[[Data], Mapping[str, Value] | None])
_Migrate = TypeVar("_Migrate", bound=Callable[[str], None])
_MigrateItem = TypeVar("_MigrateItem", bound=Callable[[str, str, Data], Mapping[str, Value] | None])

# The first period that each repeating timer's name was given.
_periods: dict[str, int] = {}


def _subscribe(hook: wit.Hook, function: F) -> F:
    return callback("hook", hook.name.lower(), lambda: wit.subscribe(hook))(function)


def check_inventory(function: _Inventory) -> _Inventory:
    """Asked whenever the actor is about to pick something up. None leaves it to the other mods."""
    return _subscribe(wit.Hook.CHECK_INVENTORY, function)


def before_craft(function: _BeforeCraft) -> _BeforeCraft:
    """Asked with the recipe's id (None for a processor's craft), the slots and the planned craft."""
    return _subscribe(wit.Hook.BEFORE_CRAFT, function)


def after_craft(function: _AfterCraft) -> _AfterCraft:
    """Told the recipe's id and what was produced, once a craft's time is up."""
    return _subscribe(wit.Hook.AFTER_CRAFT, function)


def before_place(function: _Veto) -> _Veto:
    """The actor wants to place the block."""
    return _subscribe(wit.Hook.BEFORE_PLACE, function)


def after_place(function: _Notice) -> _Notice:
    """The actor placed the block."""
    return _subscribe(wit.Hook.AFTER_PLACE, function)


def before_break(function: _Veto) -> _Veto:
    """The actor wants to break the block, and has access to it."""
    return _subscribe(wit.Hook.BEFORE_BREAK, function)


def after_break(function: _Notice) -> _Notice:
    """The actor broke the block. A machine's storage is gone by now."""
    return _subscribe(wit.Hook.AFTER_BREAK, function)


def access(function: _Access) -> _Access:
    """The actor wants to do something with the block, and its owner's share mode allows it."""
    return _subscribe(wit.Hook.ACCESS, function)


def _is_about(blocks: list[str] | None) -> bool:
    return blocks is None or ((block := context.block()) is not None and catalog.is_among(block, blocks))


def _subscribe_if(name: str, is_meant: Callable[..., bool], announce: Callable[[], object], function: F) -> F:
    """The host calls the mod once for all of a hook's functions, and those may have different filters."""
    if not callable(function):
        raise check.wrong("the hook", "a function", function)

    @wraps(function)
    def filtered(*arguments: object) -> Any:
        return function(*arguments) if is_meant(*arguments) else None

    callback("hook", name, announce)(filtered)
    return function


def _subscribe_use(items: Iterable[str], blocks: list[str] | None) -> Callable[[_Use], _Use]:
    if callable(items):
        raise TypeError('on_use needs brackets, for the items that it is about: (["wrench"])')
    names = check.texts(items, "items") or None

    def is_meant(use: ItemUse) -> bool:
        return (names is None or catalog.is_among(use.held.item, names)) and _is_about(blocks)

    return lambda function: _subscribe_if("on_use", is_meant, lambda: wit.subscribe_use(names, blocks), function)


def on_use(items: Iterable[str] = ()) -> Callable[[_Use], _Use]:
    """Runs when somebody uses one of these items and `#tags`, alone or on a block. With none, any item counts.

    It gives text for the player, which may be empty, if it has dealt with the use. After a `Refuse`, nothing that
    it did takes effect. None leaves the use to the next function or mod, and takes back its requests.
    """
    return _subscribe_use(items, None)


class ForBlocks:
    """Hooks that are called only for certain blocks. Each is like the function of the same name."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks = check.texts(blocks, "blocks")

    def _is_meant(self, *_arguments: object) -> bool:
        return _is_about(self._blocks)

    def _subscribe(self, hook: wit.Hook, function: F) -> F:
        return _subscribe_if(hook.name.lower(), self._is_meant, lambda: wit.subscribe_for(hook, self._blocks), function)

    def before_craft(self, function: _BeforeCraft) -> _BeforeCraft:
        return self._subscribe(wit.Hook.BEFORE_CRAFT, function)

    def after_craft(self, function: _AfterCraft) -> _AfterCraft:
        return self._subscribe(wit.Hook.AFTER_CRAFT, function)

    def before_place(self, function: _Veto) -> _Veto:
        return self._subscribe(wit.Hook.BEFORE_PLACE, function)

    def after_place(self, function: _Notice) -> _Notice:
        return self._subscribe(wit.Hook.AFTER_PLACE, function)

    def before_break(self, function: _Veto) -> _Veto:
        return self._subscribe(wit.Hook.BEFORE_BREAK, function)

    def after_break(self, function: _Notice) -> _Notice:
        return self._subscribe(wit.Hook.AFTER_BREAK, function)

    def access(self, function: _Access) -> _Access:
        return self._subscribe(wit.Hook.ACCESS, function)

    def on_use(self, items: Iterable[str] = ()) -> Callable[[_Use], _Use]:
        return _subscribe_use(items, self._blocks)

    def on_neighbour(self, function: _Neighbour) -> _Neighbour:
        """Runs in the tick after a block was placed, broken or turned at that face of one of these."""
        return _subscribe_if("on_neighbour", self._is_meant, lambda: wit.subscribe_neighbours(self._blocks), function)


def for_blocks(blocks: Iterable[str]) -> ForBlocks:
    """Narrows a hook to these blocks and `#tags`, as in `@hooks.for_blocks(["mill"]).after_place`."""
    return ForBlocks(blocks)


def on_timer(name: str) -> Callable[[_Notice], _Notice]:
    """Runs when a timer from `timers.start` is due. For a machine's, the call is about that machine."""
    return callback("timer", name)


def every(ticks: int, name: str) -> Callable[[_Notice], _Notice]:
    """Runs at every tick that `ticks` divides. `name` is a timer's name, and is not shared with one."""
    check.whole(ticks, "ticks", 1)
    # The host keeps one period for each name, so another period needs a name of its own.
    if _periods.setdefault(name, ticks) != ticks:
        name = f"{name} (every {ticks})"
    return callback("timer", name, lambda: wit.every(ticks, name))


def on_event(id: str) -> Callable[[_Event], _Event]:
    """Runs for an event of the game or a mod, given by its full id. It gets a dict, and may answer with one."""
    return callback("event", id, lambda: wit.subscribe_event(id))


def on_migrate(function: _Migrate) -> _Migrate:
    """Runs, with the version that the world was saved with, when that is not this one.

    It runs once for the mod's own storage, and then for each machine on which it has any, with
    `context.block()` set. All of those calls take effect, or none.
    """
    return callback("hook", "on_migrate")(function)


def on_migrate_item(function: _MigrateItem) -> _MigrateItem:
    """The same for each saved stack that is one of the mod's items or has one of its keys.

    It gets the version, the item and its data, and changes the data or returns new data. Only the mod's
    own keys may differ, and the damage of its own items.
    """
    return callback("hook", "on_migrate_item", wit.migrate_items)(function)
