"""Write a craftbox mod in Python.

    import craftbox

    @craftbox.init
    def register():
        craftbox.item("dust", name="Stone Dust")

A bare name such as `dust` takes the mod's own prefix; the host always gives full ids.

Memory is disposable: the host may start a new instance at any time, and `init` must then register
the same things. Keep what must last in `storage`.
"""

from . import catalog, context, environment, hooks, storage, tanks, timers
from ._craft import Craft, Refuse, Slots, Stack
from ._data import Data, Value
from ._edits import add_draw, add_tank, add_to_machine, edit_item, edit_recipes, remove_from_tag, set_handler, set_speed
from ._equipment import Fuel, SlotGroup, Tank, Upgrade
from ._ingredient import Example, Ingredient, Output
from ._registry import Structure, block, category, entry, handler, init, item, machine, processor, recipe, tag
from .context import GameError, Identity, Position
from .hooks import Action, Carry, Pickup
from .storage import Scope

__all__ = [
    "Action",
    "Carry",
    "Craft",
    "Data",
    "Example",
    "Fuel",
    "GameError",
    "Identity",
    "Ingredient",
    "Output",
    "Pickup",
    "Position",
    "Refuse",
    "Scope",
    "SlotGroup",
    "Slots",
    "Stack",
    "Structure",
    "Tank",
    "Upgrade",
    "Value",
    "add_draw",
    "add_tank",
    "add_to_machine",
    "block",
    "catalog",
    "category",
    "context",
    "edit_item",
    "edit_recipes",
    "entry",
    "environment",
    "handler",
    "hooks",
    "init",
    "item",
    "machine",
    "processor",
    "recipe",
    "remove_from_tag",
    "set_handler",
    "set_speed",
    "storage",
    "tag",
    "tanks",
    "timers",
]
