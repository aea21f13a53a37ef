"""Write a craftbox mod in Python.

    import craftbox

    @craftbox.init
    def register():
        craftbox.item("dust", name="Stone Dust")

A bare name such as `dust` takes the mod's own prefix; the host always gives full ids.

Memory is disposable: the host may start a new instance at any time, and `init` must then register
the same things. Keep what must last in `storage`.
"""

from . import catalog, context, environment, events, hooks, storage, tanks, timers, world
from ._craft import Craft, Refuse, Slots, Stack
from ._data import Data, Value
from ._edits import (
    add_machine_draw,
    add_machine_tank,
    add_to_machine,
    edit_item,
    edit_recipes,
    remove_from_tag,
    set_machine_handler,
    set_machine_speed,
    set_odds,
)
from ._equipment import Fuel, SlotGroup, Tank, Upgrade
from ._ingredient import Example, Ingredient, Odds, Output
from ._logistics import Conduit, Mover
from ._offers import command, offer
from ._phrase import phrase
from ._place import Face
from ._registry import (
    Structure,
    block,
    category,
    entry,
    handler,
    init,
    item,
    machine,
    processor,
    recipe,
    tag,
    tag_of_kind,
)
from ._renames import rename_category, rename_data_key, rename_tag
from .context import GameError, Identity, Position
from .hooks import Action, Carry, ItemUse, Pickup
from .storage import Scope

__all__ = [
    "Action",
    "Carry",
    "Conduit",
    "Craft",
    "Data",
    "Example",
    "Face",
    "Fuel",
    "GameError",
    "Identity",
    "Ingredient",
    "ItemUse",
    "Mover",
    "Odds",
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
    "add_machine_draw",
    "add_machine_tank",
    "add_to_machine",
    "block",
    "catalog",
    "category",
    "command",
    "context",
    "edit_item",
    "edit_recipes",
    "entry",
    "environment",
    "events",
    "handler",
    "hooks",
    "init",
    "item",
    "machine",
    "offer",
    "phrase",
    "processor",
    "recipe",
    "remove_from_tag",
    "rename_category",
    "rename_data_key",
    "rename_tag",
    "set_machine_handler",
    "set_machine_speed",
    "set_odds",
    "storage",
    "tag",
    "tag_of_kind",
    "tanks",
    "timers",
    "world",
]
