"""Stacks, slots and crafts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from wit_world.imports import environment
from wit_world.imports import types as wit

from . import _check as check
from ._data import Data, lift_data, lower_data

_DAMAGE_KEY = "craftbox:damage"


@dataclass
class Stack:
    """Some of one item. Wherever one is asked for, text such as `"8 copper_wire"` will do."""

    item: str
    count: int = 1
    data: Data = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Checked again on the way out, but only now can an error show the mod's line.
        check.text(self.item, "a stack's item")
        check.whole(self.count, "a stack's count")

    @property
    def damage(self) -> int:
        """How worn it is; 0 if it is new."""
        damage = self.data.get(_DAMAGE_KEY)
        return max(damage, 0) if type(damage) is int else 0

    def with_damage(self, damage: int) -> "Stack":
        """A copy with this damage. At 0 it stacks with new ones again."""
        data = {**self.data, _DAMAGE_KEY: check.whole(damage, "damage")}
        if damage == 0:
            del data[_DAMAGE_KEY]
        return Stack(self.item, self.count, data)


class Slots(list[Stack | None]):
    """A machine's input slots, row by row, or an inventory."""

    def filled(self) -> list[tuple[int, Stack]]:
        """The filled slots, each with its number."""
        return [(slot, stack) for slot, stack in enumerate(self) if stack is not None]

    def find(self, item: str) -> int | None:
        """The first slot that holds `item`. Slots count from 0, so test with `is None`.

        An id without a prefix is the mod's own.
        """
        if isinstance(item, str) and ":" not in item:
            item = f"{environment.mod_id()}:{item}"
        for slot, stack in enumerate(self):
            if stack is not None and stack.item == item:
                return slot
        return None


@dataclass(init=False)
class Craft:
    """What a craft does. The host checks it, and carries it out whole or not at all."""

    consume: dict[int, int]
    """How many to take, by slot."""
    produce: list[Stack]
    ticks: int
    """How long it takes; 0 is at once."""

    def __init__(
        self, consume: Mapping[int, int] | None = None, produce: Iterable[Stack | str] = (), ticks: int = 0
    ) -> None:
        self.consume = dict(_takes(consume))
        self.produce = [as_stack(stack) for stack in check.listed(produce, "produce")]
        self.ticks = check.whole(ticks, "ticks")


@dataclass(frozen=True)
class Refuse:
    """A handler's or veto hook's answer: stop it, and tell the player why."""

    reason: str

    def __post_init__(self) -> None:
        check.text(self.reason, "the reason")


def _takes(consume: Mapping[int, int] | None) -> list[tuple[int, int]]:
    return [
        (check.whole(slot, "a slot to consume from"), check.whole(count, "a count to consume"))
        for slot, count in check.pairs(consume, "consume")
    ]


def split_count(text: str) -> tuple[int, str]:
    """A count that is no number stays in the id, where the host reports it."""
    count, _, rest = text.strip().partition(" ")
    return (int(count), rest.lstrip()) if rest and count.isdecimal() else (1, text.strip())


def as_stack(stack: object) -> Stack:
    if isinstance(stack, Stack):
        return stack
    if not isinstance(stack, str):
        raise check.wrong("a stack", 'a Stack, or text such as "2 base:stone"', stack)
    count, item = split_count(stack)
    return Stack(item, count)


def lift_stack(stack: wit.Stack) -> Stack:
    return Stack(stack.item, stack.count, lift_data(stack.data) if stack.data else {})


def lower_stack(stack: Stack | str) -> wit.Stack:
    stack = as_stack(stack)
    item, count = check.text(stack.item, "a stack's item"), check.whole(stack.count, "a stack's count")
    return wit.Stack(item, count, lower_data(stack.data))


def lift_slots(slots: list[wit.Stack | None]) -> Slots:
    return Slots([None if stack is None else lift_stack(stack) for stack in slots])


def lift_craft(craft: wit.Craft) -> Craft:
    consume: dict[int, int] = {}
    for take in craft.consume:
        consume[take.slot] = consume.get(take.slot, 0) + take.count
    return Craft(consume, [lift_stack(stack) for stack in craft.produce], craft.ticks)


def lower_craft(craft: Craft) -> wit.Craft:
    consume = [wit.Take(slot, count) for slot, count in _takes(craft.consume)]
    produce = [lower_stack(stack) for stack in check.listed(craft.produce, "produce")]
    return wit.Craft(consume, produce, check.whole(craft.ticks, "ticks"))
