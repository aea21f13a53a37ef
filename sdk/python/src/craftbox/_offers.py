"""What a mod offers to players and to other mods."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from wit_world.imports import registry as wit

from . import _check as check
from ._craft import Refuse
from ._data import Data, Value
from ._state import callback

Run = TypeVar("Run", bound=Callable[[list[str]], str | Refuse | None])
Answer = TypeVar("Answer", bound=Callable[[str, Data], Mapping[str, Value] | Refuse | None])


def command(name: str, help: str) -> Callable[[Run], Run]:
    """Marks a command, with one line of help. It gets the words that follow its name, and gives text for the player.

    After a `Refuse`, nothing that it did takes effect.
    """
    check.text(help, "help")
    return callback("command", name, lambda: wit.add_command(name, help))


def offer(name: str) -> Callable[[Answer], Answer]:
    """Marks a function that the mods which depend on this one can reach with `context.call`.

    It gets the calling mod's id and a dict, and gives a dict or a `Refuse`. It may read storage, but not write it.
    """
    return callback("function", name, lambda: wit.add_function(name))
