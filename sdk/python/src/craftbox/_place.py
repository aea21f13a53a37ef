"""Positions and faces."""

from typing import Literal, NamedTuple, TypeAlias

from wit_world.imports import types as wit

from . import _check as check

Face: TypeAlias = Literal["down", "up", "north", "south", "west", "east"]
"""One of a block's six sides. Up is towards greater y, south towards greater z, and east towards greater x."""

FACES: tuple[Face, ...] = ("down", "up", "north", "south", "west", "east")
_STEPS = ((0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0))
_LOWERED = {face.name.lower(): face for face in wit.Face}


def _wrapped(coordinate: int) -> int:
    return (coordinate + 0x8000_0000) % 0x1_0000_0000 - 0x8000_0000


class Position(NamedTuple):
    """A place in the world, in blocks."""

    x: int
    y: int
    z: int

    def step(self, face: Face) -> "Position":
        """The position that touches this one at that face. Past the end of the world it wraps, and is out of reach."""
        x, y, z = _STEPS[lower_face(face).value]
        return Position(_wrapped(self.x + x), _wrapped(self.y + y), _wrapped(self.z + z))


def opposite(face: Face) -> Face:
    """The face on the other side."""
    return FACES[lower_face(face).value ^ 1]


def lift_face(face: wit.Face) -> Face:
    return FACES[face.value]


def lower_face(face: object) -> wit.Face:
    return check.choice(face, "a face", _LOWERED)


def lower_position(at: object) -> wit.Position:
    if not isinstance(at, tuple) or len(at) != 3:
        raise check.wrong("a position", "a Position", at)
    return wit.Position(*[check.whole(coordinate, "a coordinate", -(2**31), 2**31 - 1) for coordinate in at])
