"""Two pans, each a processor that turns one block into one drop, drawn by weight."""

from collections import Counter
from functools import cache

import craftbox
from craftbox import Craft, Data, Odds, Slots, catalog, context, environment


@craftbox.init
def register() -> None:
    craftbox.item("sifted_ore", name="Sifted Ore")
    pan("gold_pan", "Gold Pan", ["base:gravel"], "gravel_drops")
    pan("nether_gold_pan", "Nether Gold Pan", ["base:soul_sand", "base:soul_soil"], "nether_drops")

    craftbox.recipe(
        "gold_pan",
        "base:crafting",
        "shaped",
        rows=[
            ["base:stone", "base:bowl", "base:stone"],
            ["base:stone", "base:stone", "base:stone"],
        ],
        outputs=["gold_pan"],
    )
    craftbox.recipe(
        "nether_gold_pan",
        "base:crafting",
        "shapeless",
        inputs=["gold_pan", "4 base:quartz"],
        outputs=["nether_gold_pan"],
    )


@craftbox.offer("gravel_odds")
def gravel_odds(_caller: str, _arguments: Data) -> Counter[str]:
    """For add-ons: the weight of each item that gravel can give."""
    weights = Counter[str]()
    for weight, stack in catalog.odds("gravel_drops"):
        weights[stack.item] += weight
    return weights


def pan(id: str, name: str, inputs: list[str], drops: str) -> None:
    """`drops` names both the setting with the first weights, and the odds that other mods can edit."""
    weights = [(weight, item) for item, weight in sorted(environment.setting(drops).items())]
    edited = cache(lambda: catalog.odds(drops))
    craftbox.machine(id, name=name, processor=id)

    @craftbox.processor(id, odds={drops: Odds(["|".join(inputs)], weights)})
    def sift(slots: Slots) -> Craft | None:
        for item in inputs:
            slot = slots.find(item)
            if slot is not None:
                drop = context.draw(edited())
                return None if drop is None else Craft(consume={slot: 1}, produce=[drop])
        return None
