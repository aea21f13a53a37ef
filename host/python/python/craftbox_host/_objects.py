"""What the objects have besides their operations: their lifetimes, the callbacks, and the calls that take integers."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from . import _native
from ._codes import Code, EventKind, LogLevel
from ._plain import CraftboxError, FunctionCall, Path, Refusal, Slot, TankLevel, TickEvent

_logger = logging.getLogger("craftbox")
_LEVELS = {LogLevel.INFO: logging.INFO, LogLevel.WARNING: logging.WARNING, LogLevel.ERROR: logging.ERROR}
_Self = TypeVar("_Self", bound="Object")


class Answer(NamedTuple):
    value: Any
    payload: bytes


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, bytes):
        return {"$bytes": list(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence):
        return list(value)
    raise TypeError(f"craftbox has no form for a {type(value).__name__}")


def _to_json(value: object) -> str:
    return json.dumps(value, default=_plain, allow_nan=False)


def _from_json(text: str) -> Any:
    return json.loads(text, object_hook=lambda fields: bytes(fields["$bytes"]) if "$bytes" in fields else fields)


def _log(level: int, line: str) -> None:
    _logger.log(_LEVELS[LogLevel(level)], "%s", line)


def _slots_in(slots: object) -> list[Slot]:
    """Storing the result must not fail, so this is checked before anything changes."""
    if not isinstance(slots, list):
        raise TypeError(f"slots are changed in place, so they must be a list and not a {type(slots).__name__}")
    return slots


class Object:
    _handle = 0

    @classmethod
    def _adopt(cls: type[_Self], handle: int) -> _Self:
        adopted = object.__new__(cls)
        adopted._handle = handle
        return adopted

    def _call(self, operation: str, arguments: dict[str, object], payload: bytes = b"") -> Answer:
        text, payload = _native.call(self._live_handle(), operation, _to_json(arguments), payload)
        return Answer(_from_json(text), payload)

    def _live_handle(self) -> int:
        if not self._handle:
            raise CraftboxError(Code.BAD_HANDLE, f"the {type(self).__name__} is closed")
        return self._handle

    def close(self, _free: Callable[[int], None] = _native.free) -> None:
        """Ends the object now, as leaving a `with` block does. Otherwise it ends when it is collected."""
        # `_free` is bound beforehand, since modules may be gone when the last objects are collected.
        if self._handle:
            _free(self._handle)
            self._handle = 0

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


class Loader(Object):
    def __init__(self, game: Path | None = None) -> None:
        """`game` is the folder or zip of the game's own content. By default it is the example game `base`."""
        _native.set_log(_log)
        self._handle = _native.new_loader(game)

    def add_function(self, id: str, function: Callable[[FunctionCall], Mapping[str, Any] | None]) -> None:
        """Declares a function that mods can call. It gives data, or raises `Refusal`. Other exceptions are logged."""

        def adapted(call: str) -> tuple[bool, str]:
            try:
                return True, _to_json(function(FunctionCall(**_from_json(call))))
            except Refusal as refusal:
                return False, str(refusal)
            except Exception:
                _logger.exception("the game's function %r failed", id)
                return False, "the game's function failed"

        _native.add_function(self._live_handle(), id, adapted)


class Catalog(Object):
    def find(self, machine: int, inputs: Sequence[Slot]) -> int | None:
        """The number of the recipe that a kind of machine makes of its input slots. It calls no mod."""
        return _native.find(self._live_handle(), machine, inputs)


class Ticking(Object):
    def _tick(self, lender: _native._Lender | None) -> list[TickEvent]:
        events = _native.tick(self._live_handle(), lender)
        return [TickEvent(key, EventKind(kind), Code(code), (x, y, z)) for key, kind, code, (x, y, z) in events]

    def progress(self, key: int) -> float | None:
        """How much of a machine's job is done, from 0 to 1, if it has one."""
        return _native.progress(self._live_handle(), key)

    def level(self, key: int, tank: int) -> TankLevel:
        """What is in one of a machine's tanks. They are counted from 0, in the order of their definition."""
        return TankLevel(*_native.level(self._live_handle(), key, tank))


class Runtime(Ticking):
    def craft(self, key: int, slots: list[Slot], actor: int | None = None, times: int = 1) -> int:
        """Uses a machine on its inputs followed by its outputs, which change in place. Says how many crafts it made."""
        crafts, changed = _native.craft(self._live_handle(), key, _slots_in(slots), actor, times)
        slots[:] = [Slot(*slot) for slot in changed]
        return crafts

    def wake(self, key: int) -> None:
        """Has the next tick look at a machine. Call it whenever you have changed the machine's slots."""
        _native.wake(self._live_handle(), key)

    def tick(self, lend: Callable[[int], list[Slot] | None]) -> list[TickEvent]:
        """Advances by one tick. `lend` gives a machine's slots by its key, or `None` if it is not loaded.

        If it raises, the tick is finished without that machine, and its events come with those of the next tick.
        """
        lent: list[Slot] = []

        def read(key: int) -> list[Slot] | None:
            nonlocal lent
            slots = lend(key)
            if slots is not None:
                lent = _slots_in(slots)
            return slots

        def write(changed: Sequence[Sequence[int]]) -> None:
            lent[:] = [Slot(*slot) for slot in changed]

        return self._tick((read, write))

    def fill(self, key: int, thing: int, amount: int) -> int:
        """Puts as much of a fluid or an energy as fits into a machine's tanks, and says how much."""
        return _native.fill(self._live_handle(), key, thing, amount)

    def drain(self, key: int, thing: int, amount: int) -> int:
        """Takes up to `amount` of it out of a machine's tanks, and says how much."""
        return _native.drain(self._live_handle(), key, thing, amount)


class World(Ticking):
    def tick(self, ticks: int = 1) -> list[TickEvent]:
        """Lets time pass, and says what the machines did."""
        return [event for _ in range(ticks) for event in self._tick(None)]


class Guide(Object):
    pass


class Session(Object):
    pass


class Upload(Object):
    pass


class Download(Object):
    pass


class View(Object):
    pass
