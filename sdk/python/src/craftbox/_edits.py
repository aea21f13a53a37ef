"""Changing what is registered. What other mods or the game defined needs the `edit` permission."""

from collections.abc import Iterable, Mapping

from wit_world.imports import registry as wit

from . import _check as check
from ._data import Value
from ._equipment import Fuel, Tank, Upgrade, lower_tank
from ._registry import describe, describe_item, describe_uses
from ._state import only_in


@only_in("init")
def edit_recipes(
    *,
    id: str | Iterable[str] | None = None,
    mod: str | Iterable[str] | None = None,
    category: str | Iterable[str] | None = None,
    input: str | Iterable[str] | None = None,
    output: str | Iterable[str] | None = None,
    remove: bool = False,
    replace_input: Mapping[str, str] | None = None,
    replace_output: Mapping[str, str] | None = None,
    set_weight: Mapping[str, int] | None = None,
    set_chance: Mapping[str, float] | None = None,
    set_ticks: int | None = None,
    add_needs: Iterable[str] = (),
    add_draws: Iterable[str] = (),
    add_yields: Iterable[str] = (),
    add_gives: Iterable[str] = (),
    remove_amounts: Iterable[str] = (),
    replace_amount: Mapping[str, str] | None = None,
    set_closed: bool | None = None,
) -> None:
    """Edits the recipes that meet every selector given: `id`, `mod`, `category`, `input` and `output`.

    Each selector is one name, or a list of alternatives. The `replace_` dicts lead from old items to
    new ones; counts stay, unless a new output has one, as in `"8 stick"`. The same goes for measured things
    in `replace_amount`. Each `add_` option is a list of amounts such as `"100 base:water"`.
    """
    with wit.edit_recipes() as edit:
        selectors = [
            ("id", id, edit.with_id),
            ("mod", mod, edit.with_mod),
            ("category", category, edit.with_category),
            ("input", input, edit.with_input),
            ("output", output, edit.with_output),
        ]
        for what, given, select in selectors:
            if given is None:
                continue
            names = check.texts([given] if isinstance(given, str) else given, what)
            if not names:
                raise ValueError(f"{what} is an empty list, which would select nothing")
            for name in names:
                select(name)
        if remove:
            edit.remove()
        for old, new in check.pairs(replace_input, "replace_input"):
            edit.replace_input(check.text(old, "an item"), check.text(new, "a replacement"))
        for old, new in check.pairs(replace_output, "replace_output"):
            edit.replace_output(check.text(old, "an item"), check.text(new, "a replacement"))
        for item, weight in check.pairs(set_weight, "set_weight"):
            edit.set_weight(check.text(item, "an item"), check.whole(weight, "a weight"))
        for item, chance in check.pairs(set_chance, "set_chance"):
            if not isinstance(chance, int | float):
                raise check.wrong("a chance", "a number", chance)
            edit.set_chance(check.text(item, "an item"), float(chance))
        if set_ticks is not None:
            edit.set_ticks(check.whole(set_ticks, "set_ticks"))
        for old in check.texts(remove_amounts, "remove_amounts"):
            edit.remove_amount(old)
        for old, new in check.pairs(replace_amount, "replace_amount"):
            edit.replace_amount(check.text(old, "a measured thing"), check.text(new, "a replacement"))
        additions = [
            ("add_needs", add_needs, edit.add_need),
            ("add_draws", add_draws, edit.add_draw),
            ("add_yields", add_yields, edit.add_yield),
            ("add_gives", add_gives, edit.add_give),
        ]
        for what, amounts, add in additions:
            for amount in check.texts(amounts, what):
                add(amount)
        if set_closed is not None:
            edit.set_closed(bool(set_closed))


@only_in("init")
def edit_item(
    id: str,
    *,
    name: str | None = None,
    max_stack: int | None = None,
    max_damage: int | None = None,
    remainder: str | None = None,
    fuel: Fuel | None = None,
    upgrade: Upgrade | None = None,
    properties: Mapping[str, Value] | None = None,
) -> None:
    """Changes what is given of an item, and keeps the rest."""
    with wit.edit_item(check.text(id, "id")) as handle:
        describe(handle, name, (), properties)
        describe_item(handle, max_stack, max_damage, remainder)
        describe_uses(handle, fuel, upgrade)


@only_in("init")
def remove_from_tag(id: str, members: Iterable[str]) -> None:
    """Takes items out of a tag. A member written `#like:this` takes out every item of that tag."""
    wit.remove_from_tag(check.text(id, "id"), check.texts(members, "members"))


@only_in("init")
def add_to_machine(machine: str, category: str) -> None:
    """Lets a machine make the recipes of one more category."""
    wit.add_to_machine(check.text(machine, "machine"), check.text(category, "category"))


@only_in("init")
def add_machine_tank(machine: str, name: str, tank: Tank) -> None:
    """Gives a machine one more tank."""
    wit.add_machine_tank(check.text(machine, "machine"), check.text(name, "name"), lower_tank(tank))


@only_in("init")
def add_machine_draw(machine: str, amount: str) -> None:
    """Adds an amount that a machine takes from its tanks in each tick in which it works."""
    wit.add_machine_draw(check.text(machine, "machine"), check.text(amount, "amount"))


@only_in("init")
def set_machine_speed(machine: str, speed: float) -> None:
    """Sets a machine's speed."""
    wit.set_machine_speed(check.text(machine, "machine"), check.number(speed, "speed"))


@only_in("init")
def set_machine_handler(machine: str, handler: str) -> None:
    """Sets the handler that has a say in every recipe that a machine makes."""
    wit.set_machine_handler(check.text(machine, "machine"), check.text(handler, "handler"))


@only_in("init")
def set_odds(odds: str, item: str, weight: int) -> None:
    """Sets an item's weight in a processor's odds, adding the item if it is not there. 0 takes it out.

    With a count, as in `"2 base:flint"`, it means only that choice.
    """
    wit.set_odds(check.text(odds, "odds"), check.text(item, "item"), check.whole(weight, "weight"))
