"""Plain values and exceptions."""

from __future__ import annotations

import json
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from ._codes import Code, EventKind

if TYPE_CHECKING:
    from ._generated import Diagnostic

Path = str | PathLike[str]
Position = tuple[int, int, int]


class Slot(NamedTuple):
    """One of the game's own slots. `Slot()` is an empty one, and `Catalog.slot` makes a filled one.

    Its numbers hold for one load of the mods. `Catalog.read_slots` names what they stand for.
    """

    item: int = 0
    count: int = 0  # type: ignore[assignment]  # It hides the method of tuples.
    data: int = 0


@dataclass(frozen=True)
class TickEvent:
    """Something that a machine did in a tick. `code` says why it stalled, if it did."""

    key: int
    kind: EventKind
    code: Code
    position: Position


@dataclass(frozen=True)
class TankLevel:
    """What is in one tank. `thing` is a number from `Catalog.thing_number`, or -1 if the tank is empty."""

    amount: int
    capacity: int
    thing: int


@dataclass(frozen=True)
class FunctionCall:
    """A mod's call of one of the game's functions."""

    mod_id: str
    actor: int | None
    arguments: dict[str, Any]


class Refusal(Exception):
    """Raise it in one of the game's functions, to refuse the mod's call with a reason."""


class CraftboxError(Exception):
    """A call has failed."""

    def __init__(self, code: int, message: str, diagnostics: str = "[]") -> None:
        super().__init__(code, message, diagnostics)
        self.code = Code(code)
        self.message = message
        self._diagnostics = diagnostics

    def __str__(self) -> str:
        return self.message

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Every problem that a failed load has found."""
        from ._generated import Diagnostic  # That module imports this one.

        return [Diagnostic._read(fields) for fields in json.loads(self._diagnostics)]
