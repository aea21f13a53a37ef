"""One-off timers, which run a `hooks.on_timer` function. They are saved with the world. Not for `init`."""

from wit_world.imports import timers as wit

from . import _check as check
from ._data import lower_scope
from ._state import only_in
from .storage import Scope


@only_in("play")
def start(scope: Scope, name: str, ticks: int) -> None:
    """Starts a timer, in place of any of that name. A machine's timer also wakes the machine."""
    wit.start(lower_scope(scope), check.text(name, "name"), check.whole(ticks, "ticks", 1))


@only_in("play")
def cancel(scope: Scope, name: str) -> None:
    """Stops a timer, if there is one."""
    wit.cancel(lower_scope(scope), check.text(name, "name"))
