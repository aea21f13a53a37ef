"""Decorators, for being called when something happens. `context` says who and where.

Hooks that may give a `Refuse` need `permissions = ["veto"]` in `mod.toml`; None is no objection.
They and `check_inventory` may read storage, but not write it.

Several functions for one hook, timer or event run in the order in which they were registered.
The first refusal ends the call, and the answers to an event are merged key by key.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from wit_world.imports import registry as wit

from . import _check as check
from ._craft import Craft, Refuse, Slots, Stack
from ._data import Data, Value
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
    """Runs for an event of the game, given by its full id. It gets a dict, and may answer with one."""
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
