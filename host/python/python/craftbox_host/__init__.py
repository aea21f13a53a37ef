"""Loads craftbox mods and plays with them. Start with a `Loader`."""

from ._codes import Code as Code
from ._codes import EventKind as EventKind
from ._generated import *  # noqa: F403
from ._plain import CraftboxError as CraftboxError
from ._plain import FunctionCall as FunctionCall
from ._plain import Position as Position
from ._plain import Refusal as Refusal
from ._plain import Slot as Slot
from ._plain import TankLevel as TankLevel
from ._plain import TickEvent as TickEvent
