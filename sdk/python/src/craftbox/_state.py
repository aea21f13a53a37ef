"""What the mod registered, and what it may call at the moment."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, ParamSpec, TypeVar

from . import _check as check

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
Phase = Literal["build", "init", "play"]

phase: Phase = "build"
# What the top level asked for, in order. It runs at build time, when there is no host to tell.
pending: list[Callable[[], object]] = []
# By kind and name, in the order in which they were registered.
callbacks: dict[tuple[str, str], list[Callable[..., Any]]] = {}


def only_in(*phases: Phase) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Raises, and so shows the mod's line, where the host would fault or is not there."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @wraps(function)
        def guarded(*arguments: P.args, **keywords: P.kwargs) -> R:
            if phase not in phases:
                raise _misplaced(f"{function.__module__.partition('._')[0]}.{function.__name__}()", phases)
            return function(*arguments, **keywords)

        return guarded

    return decorate


def _misplaced(name: str, phases: tuple[Phase, ...]) -> RuntimeError:
    when = {
        "build": "at the top level, which runs when the mod is built",
        "init": "during init, when there is no world yet",
        "play": "once init is over",
    }[phase]
    where = "a function marked @craftbox.init" if "init" in phases else "a processor, handler or hook"
    return RuntimeError(f"{name} cannot be called {when}: call it in {where}")


def at_init(action: Callable[[], object]) -> None:
    if phase == "play":
        raise RuntimeError("nothing can be registered once init is over: do it at the top level or during init")
    if phase == "build":
        pending.append(action)
    else:
        action()


def callback(kind: str, name: str, announce: Callable[[], object] | None = None) -> Callable[[F], F]:
    """A decorator that keeps its function, and has `announce` tell the host of it during init."""
    if callable(name):
        raise TypeError(f'the {kind} needs a name in its decorator, in brackets: ("name")')
    check.text(name, f"the name of the {kind}")

    def decorate(function: F) -> F:
        if not callable(function):
            raise check.wrong(f"the {kind}", "a function", function)
        # The host knows each of these by its name, so there can be only one.
        if kind in ("processor", "handler", "command", "function") and (kind, name) in callbacks:
            raise ValueError(f"the {kind} `{name}` has a function already")
        at_init(announce or (lambda: None))
        callbacks.setdefault((kind, name), []).append(function)
        return function

    return decorate
