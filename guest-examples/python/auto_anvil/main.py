"""One processor behind two machines, which differ only in a parameter."""

import craftbox
from craftbox import Craft, Example, Ingredient, Slots, Stack, catalog, context

TAPE = "auto_anvil:duct_tape"
TICKS = 60
EXAMPLE = Example(
    inputs=[Ingredient("base:iron_pickaxe", data={"craftbox:damage": 100}), TAPE],
    outputs=[Stack("base:iron_pickaxe").with_damage(75)],
)


@craftbox.init
def register() -> None:
    craftbox.item(TAPE, name="Duct Tape")
    craftbox.recipe(
        "duct_tape", "base:crafting", "shapeless", inputs=["base:paper", "base:clay_ball"], outputs=["2 duct_tape"]
    )
    for id, name, factor in [("auto_anvil", "Auto Anvil", 10), ("auto_anvil_2", "Auto Anvil II", 25)]:
        craftbox.machine(
            id,
            name=name,
            grid=(2, 1),
            output_slots=2,
            automatic=True,
            processor="repair",
            parameters={"repair_factor": factor},
        )


@craftbox.processor("repair", examples=[EXAMPLE])
def repair(slots: Slots) -> Craft | None:
    tape_slot = slots.find(TAPE)
    damaged = [(slot, stack) for slot, stack in slots.filled() if stack.damage > 0]
    if tape_slot is None or not damaged:
        return None
    tool_slot, tool = damaged[0]
    max_damage = catalog.max_damage(tool.item)
    factor = context.parameter("repair_factor")
    if not max_damage or type(factor) is not int:
        return None

    # Both divisions round down, so a factor of 30 mends a third.
    mends = max_damage // (100 // min(max(factor, 1), 100))
    mended = Stack(tool.item, 1, tool.data).with_damage(max(tool.damage - mends, 0))
    return Craft(consume={tape_slot: 1, tool_slot: 1}, produce=[mended], ticks=TICKS)
