"""Tanks and slot groups, and the items that go in the latter."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from wit_world.imports import registry as wit

from . import _check as check

_TANK_ROLES = {role.name.lower(): role for role in wit.TankRole}
_SLOT_ROLES = {role.name.lower(): role for role in wit.SlotRole}


@dataclass(frozen=True)
class Tank:
    """A part of a machine or a block that holds one thing of a measured kind, such as `fluid`, at a time."""

    kind: str
    capacity: int
    role: Literal["input", "output", "store"]
    """Crafts take from an input, and fill an output. A store is both."""
    _: KW_ONLY
    filter: Sequence[str] = ()
    """The things and `#tags` that it may hold. With none, it holds anything of its kind."""


@dataclass(frozen=True)
class SlotGroup:
    """From 1 to 64 slots of a machine, whose items never meet a recipe's ingredients."""

    role: Literal["fuel", "upgrade", "tool"]
    slots: int = 1
    _: KW_ONLY
    categories: Sequence[str] = ()
    """The categories of fuels or upgrades that it holds. With none, it holds all."""
    filter: Sequence[str] = ()
    """The items and `#tags` that it may hold. With none, it holds whatever suits its role."""
    wear: int = 0
    """For a tool: the damage that each craft does to it."""


@dataclass(frozen=True)
class Fuel:
    """What an item gives when a machine burns it: `Fuel("chemical", "4000 base:power", leaves="ash")`."""

    category: str
    gives: str
    _: KW_ONLY
    leaves: str | None = None


@dataclass(frozen=True, kw_only=True)
class Upgrade:
    """What an item does in an upgrade slot. Each figure is a share of the machine's own: 0.5 is half as much again."""

    category: str | None = None
    speed: float = 0
    draw: float = 0
    extra_yield: float = 0
    """With 0.1, every tenth craft makes its products twice."""
    only_with: str | None = None
    """Makes it count only for the recipes that have a property of this name."""


def lower_tank(tank: object) -> wit.Tank:
    if not isinstance(tank, Tank):
        raise check.wrong("a tank", "a Tank", tank)
    return wit.Tank(
        check.text(tank.kind, "a tank's kind"),
        check.amount(tank.capacity, "a tank's capacity"),
        check.choice(tank.role, "a tank's role", _TANK_ROLES),
        check.texts(tank.filter, "a tank's filter"),
    )


def lower_slot_group(group: object) -> wit.SlotGroup:
    if not isinstance(group, SlotGroup):
        raise check.wrong("a slot group", "a SlotGroup", group)
    return wit.SlotGroup(
        check.choice(group.role, "a slot group's role", _SLOT_ROLES),
        check.whole(group.slots, "a slot group's slots"),
        check.texts(group.categories, "a slot group's categories"),
        check.texts(group.filter, "a slot group's filter"),
        check.whole(group.wear, "wear"),
    )


def lower_fuel(fuel: object) -> wit.Fuel:
    if not isinstance(fuel, Fuel):
        raise check.wrong("fuel", "a Fuel", fuel)
    return wit.Fuel(
        check.text(fuel.category, "a fuel's category"),
        check.text(fuel.gives, "what a fuel gives"),
        check.optional_text(fuel.leaves, "what a fuel leaves"),
    )


def lower_upgrade(upgrade: object) -> wit.Upgrade:
    if not isinstance(upgrade, Upgrade):
        raise check.wrong("upgrade", "an Upgrade", upgrade)
    return wit.Upgrade(
        check.optional_text(upgrade.category, "an upgrade's category"),
        check.number(upgrade.speed, "an upgrade's speed"),
        check.number(upgrade.draw, "an upgrade's draw"),
        check.number(upgrade.extra_yield, "extra_yield"),
        check.optional_text(upgrade.only_with, "only_with"),
    )
