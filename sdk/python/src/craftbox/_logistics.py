"""What blocks move by themselves, and what pipes and cables carry."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from wit_world.imports import registry as wit

from . import _check as check


@dataclass(frozen=True)
class Mover:
    """Moves up to `amount` at a time, as a hopper does: `Mover(1, from_=["up"], to=["down"])`.

    A face is `up`, `down`, `north`, `south`, `east` or `west`; or `front`, `back`, `left` or `right`, which turn
    with the block. `sides` is the four that are not up or down, `all` is all six, and `self` is the block itself.
    """

    amount: int
    _: KW_ONLY
    kind: str = "item"
    """Or a measured kind, such as `fluid`."""
    from_: Sequence[str] = ()
    """Where it takes from. With none, from its own block."""
    to: Sequence[str] = ()
    """Where it gives to. With none, to its own block."""
    every: int = 1
    """It moves once in so many ticks."""
    filter: Sequence[str] = ()
    """The things and `#tags` that it may move. With none, it moves anything of its kind."""
    except_: Sequence[str] = ()
    """The things and `#tags` that it never moves."""


@dataclass(frozen=True)
class Conduit:
    """A pipe or a cable, whose network carries up to `rate` in a tick. `kind` is `item` or a measured kind."""

    kind: str
    rate: int


def _lower_mover(mover: object) -> wit.Mover:
    if not isinstance(mover, Mover):
        raise check.wrong("a mover", "a Mover", mover)
    return wit.Mover(
        check.text(mover.kind, "a mover's kind"),
        check.texts(mover.from_, "from_"),
        check.texts(mover.to, "to"),
        check.amount(mover.amount, "a mover's amount"),
        check.whole(mover.every, "every"),
        check.texts(mover.filter, "a mover's filter"),
        check.texts(mover.except_, "except_"),
    )


def describe_automation(
    handle: wit.Entry | wit.Machine, movers: Mapping[str, Mover] | None, faces: Mapping[str, Iterable[str]] | None
) -> None:
    for name, mover in check.pairs(movers, "movers"):
        handle.mover(check.text(name, "a mover's name"), _lower_mover(mover))
    for part, reached in check.pairs(faces, "faces"):
        handle.faces(check.text(part, "a part's name"), check.texts(reached, "a part's faces"))


def describe_conduit(handle: wit.Entry, conduit: object) -> None:
    if not isinstance(conduit, Conduit):
        raise check.wrong("conduit", "a Conduit", conduit)
    handle.conduit(check.text(conduit.kind, "a conduit's kind"), check.amount(conduit.rate, "a conduit's rate"))
