"""Checks of all that goes to the host. The bindings abort on a wrong type, and do not say where."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")


def wrong(what: str, expected: str, value: object) -> TypeError:
    shown = repr(value)
    return TypeError(f"{what} must be {expected}, not {shown if len(shown) <= 80 else shown[:77] + '...'}")


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise wrong(what, "a str", value)
    if not value.isascii():
        value.encode()  # Raises on a lone surrogate, which cannot cross to the host.
    return value


def whole(value: object, what: str, least: int = 0, most: int = 2**32 - 1) -> int:
    if not isinstance(value, int) or isinstance(value, bool):
        raise wrong(what, "an int", value)
    if not least <= value <= most:
        raise ValueError(f"{what} must be from {least} to {most}, not {value}")
    return value


def optional_text(value: object, what: str) -> str | None:
    return None if value is None else text(value, what)


def amount(value: object, what: str) -> int:
    return whole(value, what, 0, 2**64 - 1)


def number(value: object, what: str) -> float:
    if not isinstance(value, int | float) or isinstance(value, bool):
        raise wrong(what, "a number", value)
    return float(value)


def choice(value: object, what: str, choices: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in choices:
        raise wrong(what, "one of " + ", ".join(map(repr, choices)), value)
    return choices[value]


def listed(values: Iterable[T], what: str) -> list[T]:
    """Refuses a str, which would otherwise pass for a list of letters."""
    if type(values) is list:
        return values
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise wrong(what, "a list", values)
    return list(values)


def texts(values: Iterable[str], what: str) -> list[str]:
    return [text(value, f"each of {what}") for value in listed(values, what)]


def pairs(values: Mapping[K, T] | None, what: str) -> Iterable[tuple[K, T]]:
    if values is None:
        return ()
    if not isinstance(values, dict | Mapping):
        raise wrong(what, "a dict", values)
    return values.items()
