"""Questions about what the mods registered. Not for `init`."""

from collections.abc import Iterable
from typing import Any

from wit_world.imports import catalog as wit

from . import _check as check
from ._craft import Stack, lift_stack
from ._data import lift_value
from ._state import only_in


@only_in("play")
def max_stack(item: str) -> int | None:
    """How many of an item fit in a slot; None if there is no such item."""
    return wit.max_stack(check.text(item, "item"))


@only_in("play")
def max_damage(item: str) -> int | None:
    """The damage at which an item breaks, 0 if it takes none; None if there is no such item."""
    return wit.max_damage(check.text(item, "item"))


@only_in("play")
def has_tag(item: str, tag: str) -> bool:
    """Whether a tag, with or without its `#`, holds an item."""
    return wit.has_tag(check.text(item, "item"), check.text(tag, "tag"))


@only_in("play")
def is_among(id: str, names: Iterable[str]) -> bool:
    """Whether an item or a block is one of `names`, each an id or a `#tag`. Former ids count."""
    return wit.is_among(check.text(id, "id"), check.texts(names, "names"))


@only_in("play")
def tag_items(tag: str) -> list[str]:
    """A tag's items, sorted by id."""
    return wit.tag_items(check.text(tag, "tag"))


@only_in("play")
def property(kind: str, id: str, name: str, default: object = None) -> Any:
    """A property of an entry of the registry `kind`: `item`, `block` or one of the game's."""
    return lift_value(wit.property(check.text(kind, "kind"), check.text(id, "id"), check.text(name, "name")), default)


@only_in("play")
def odds(id: str) -> list[tuple[int, Stack]]:
    """A processor's odds with every mod's edits, ready for `context.draw`. They never change, so they may be kept."""
    return [(weight, lift_stack(stack)) for weight, stack in wit.odds(check.text(id, "id"))]
