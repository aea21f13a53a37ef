"""A first mod: a mill that grinds stone to dust, and a recipe that turns the dust back to stone."""

import craftbox
from craftbox import Craft, Slots, Stack, context


# This runs when the game loads the mod, and says what the mod adds.
@craftbox.init
def register() -> None:
    # A name without a prefix is this mod's own: "dust" is short for "MOD_ID:dust".
    craftbox.item("dust", name="Stone Dust")

    # At a crafting table, 4 dust in any one slot make a stone. "base" is the game itself.
    craftbox.recipe("brick", "base:crafting", "shapeless", inputs=["4 dust"], outputs=["base:stone"])

    # The mill has no recipes. It asks the processor below what to make.
    craftbox.machine("mill", name="Mill", processor="grind")


# A processor looks at a machine's slots, and answers with a craft, or None if there is nothing to do.
@craftbox.processor("grind")
def grind(slots: Slots) -> Craft | None:
    # The game always gives full ids, so look for your own items as "MOD_ID:dust".
    slot = slots.find("base:stone")
    if slot is None:
        return None

    # random(3) is 0, 1 or 2. To see what came up, try print(count): it goes to the game's log.
    count = 1 + context.random(3)
    return Craft(consume={slot: 1}, produce=[Stack("dust", count)])
