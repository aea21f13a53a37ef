"""The parts of a recipe."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field

from wit_world.imports import registry as wit

from . import _check as check
from ._craft import Stack, lower_stack, split_count
from ._data import Data, lower_data


@dataclass
class Ingredient:
    """What a recipe needs in one slot. Without options, the text alone will do."""

    text: str
    """`"stick"`, `"2 #base:planks"`, a choice such as `"coal | charcoal"`, or `""` for an empty cell."""
    _: KW_ONLY
    data: Data = field(default_factory=dict)
    """Keys that the stack must have, with equal values."""
    keep: bool = False
    """Leaves it as it is: a catalyst."""
    wear: int | None = None
    """Adds this much damage to it, and destroys it at its maximum: a tool."""


@dataclass
class Output:
    """One thing that a recipe yields. Without options, a stack or its text will do."""

    stack: Stack | str | None = None
    _: KW_ONLY
    pool: Sequence[tuple[int, Stack | str]] | None = None
    """In place of `stack`: weights and stacks, of which exactly one is drawn."""
    chance: float = 1.0
    """The probability, from 0 to 1, that it is yielded at all."""


@dataclass
class Example:
    """A processor's typical craft, for players. List all that a random processor can draw."""

    inputs: Sequence[Ingredient | str]
    outputs: Sequence[Output | Stack | str]


@dataclass
class Odds:
    """The weights and stacks of which a processor draws one for `inputs`. They count as an example too."""

    inputs: Sequence[Ingredient | str]
    pool: Sequence[tuple[int, Stack | str]]


def _lower_ingredient(ingredient: object) -> wit.Ingredient:
    if isinstance(ingredient, str):
        ingredient = Ingredient(ingredient)
    if not isinstance(ingredient, Ingredient):
        raise check.wrong("an ingredient", 'an Ingredient, or text such as "2 base:stone"', ingredient)
    usage: wit.Usage = wit.Usage_Keep() if ingredient.keep else wit.Usage_Consume()
    if ingredient.wear is not None:
        if ingredient.keep:
            raise ValueError("an ingredient takes `keep` or `wear`, not both")
        usage = wit.Usage_Wear(check.whole(ingredient.wear, "wear"))
    count, choices = split_count(check.text(ingredient.text, "an ingredient's text"))
    any_of = [choice.strip() for choice in choices.split("|")] if choices else []
    return wit.Ingredient(any_of, check.whole(count, "an ingredient's count"), lower_data(ingredient.data), usage)


def _lower_output(output: Output | Stack | str) -> wit.Output:
    if not isinstance(output, Output):
        output = Output(output)
    if output.stack is not None and output.pool is None:
        pool = [(1, output.stack)]
    elif output.stack is None and output.pool is not None:
        pool = check.listed(output.pool, "a pool")
    else:
        raise ValueError("an output takes either a stack or a pool")
    if not isinstance(output.chance, int | float):
        raise check.wrong("chance", "a number", output.chance)
    return wit.Output(lower_pool(pool), float(output.chance))


def lower_pool(pool: Iterable[tuple[int, Stack | str]]) -> list[wit.Weighted]:
    choices = []
    for pair in check.listed(pool, "a pool"):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise check.wrong("each of a pool", "a pair (weight, stack)", pair)
        choices.append(wit.Weighted(check.whole(pair[0], "a weight"), lower_stack(pair[1])))
    return choices


def lower_ingredients(ingredients: Iterable[Ingredient | str], what: str) -> list[wit.Ingredient]:
    return [_lower_ingredient(ingredient) for ingredient in check.listed(ingredients, what)]


def lower_outputs(outputs: Iterable[Output | Stack | str]) -> list[wit.Output]:
    return [_lower_output(output) for output in check.listed(outputs, "outputs")]
