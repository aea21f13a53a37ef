"""Registering what the mod adds."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, TypeAlias, TypeVar

from wit_world.imports import registry as wit

from . import _check as check
from ._craft import Craft, Refuse, Slots, Stack
from ._data import Value, lower_value
from ._equipment import Fuel, SlotGroup, Tank, Upgrade, lower_fuel, lower_slot_group, lower_tank, lower_upgrade
from ._ingredient import Example, Ingredient, Odds, Output, lower_ingredients, lower_outputs, lower_pool
from ._logistics import Conduit, Mover, describe_automation, describe_conduit
from ._state import at_init, callback, only_in

Structure: TypeAlias = Literal["identical", "rotating", "shaped", "shapeless", "subset"]
"""How a recipe's inputs must lie in the grid."""

_STRUCTURES = {structure.name.lower(): structure for structure in wit.Structure}

Init = TypeVar("Init", bound=Callable[[], object])
Plan = TypeVar("Plan", bound=Callable[[Slots], Craft | None])
Amend = TypeVar("Amend", bound=Callable[[str, Slots, Craft], Craft | Refuse | None])


def init(function: Init) -> Init:
    """Marks a function that registers what the mod adds. If there are several, they run in order."""
    if not callable(function):
        raise check.wrong("what @craftbox.init marks", "a function", function)
    at_init(function)
    return function


def describe(
    handle: wit.Entry, name: str | None, renamed_from: Iterable[str], properties: Mapping[str, Value] | None
) -> None:
    if name is not None:
        handle.name(check.text(name, "name"))
    for old_id in check.texts(renamed_from, "renamed_from"):
        handle.renamed_from(old_id)
    for key, value in check.pairs(properties, "properties"):
        handle.property(check.text(key, "a property's name"), lower_value(value))


def describe_item(handle: wit.Entry, max_stack: int | None, max_damage: int | None, remainder: str | None) -> None:
    if max_stack is not None:
        handle.max_stack(check.whole(max_stack, "max_stack"))
    if max_damage is not None:
        handle.max_damage(check.whole(max_damage, "max_damage"))
    if remainder is not None:
        handle.remainder(check.text(remainder, "remainder"))


def describe_uses(handle: wit.Entry, fuel: Fuel | None, upgrade: Upgrade | None) -> None:
    if fuel is not None:
        handle.fuel(lower_fuel(fuel))
    if upgrade is not None:
        handle.upgrade(lower_upgrade(upgrade))


def _describe_contents(handle: wit.Entry | wit.Machine, tanks: Mapping[str, Tank] | None, is_kept: bool) -> None:
    for name, tank in check.pairs(tanks, "tanks"):
        handle.tank(check.text(name, "a tank's name"), lower_tank(tank))
    if is_kept:
        handle.keeps_contents()


@only_in("init")
def item(
    id: str,
    *,
    name: str | None = None,
    max_stack: int | None = None,
    max_damage: int | None = None,
    remainder: str | None = None,
    fuel: Fuel | None = None,
    upgrade: Upgrade | None = None,
    renamed_from: Iterable[str] = (),
    properties: Mapping[str, Value] | None = None,
) -> None:
    """Registers an item.

    `max_stack` is 64 by default, or 1 with a `max_damage`. `remainder` is what each one leaves when
    a recipe uses it up. What `properties` mean is up to the game.
    """
    with wit.add_item(check.text(id, "id")) as handle:
        describe(handle, name, renamed_from, properties)
        describe_item(handle, max_stack, max_damage, remainder)
        describe_uses(handle, fuel, upgrade)


@only_in("init")
def block(
    id: str,
    *,
    name: str | None = None,
    slots: int | None = None,
    tanks: Mapping[str, Tank] | None = None,
    keeps_contents: bool = False,
    movers: Mapping[str, Mover] | None = None,
    faces: Mapping[str, Iterable[str]] | None = None,
    conduit: Conduit | None = None,
    renamed_from: Iterable[str] = (),
    properties: Mapping[str, Value] | None = None,
) -> None:
    """Registers a block, and the item of the same id that places it. `slots` makes it a container.

    One that `keeps_contents` keeps its tanks, and what the mod stores on it, in the item that breaking it gives.
    `faces` lets movers and conduits reach its `"slots"`, or a tank, only through the faces that it lists.
    """
    with wit.add_block(check.text(id, "id")) as handle:
        describe(handle, name, renamed_from, properties)
        if slots is not None:
            handle.slots(check.whole(slots, "slots"))
        _describe_contents(handle, tanks, keeps_contents)
        describe_automation(handle, movers, faces)
        if conduit is not None:
            describe_conduit(handle, conduit)


@only_in("init")
def entry(
    kind: str,
    id: str,
    *,
    name: str | None = None,
    renamed_from: Iterable[str] = (),
    properties: Mapping[str, Value] | None = None,
) -> None:
    """Registers an entry of one of the game's kinds, such as `creature`."""
    with wit.add_entry(check.text(kind, "kind"), check.text(id, "id")) as handle:
        describe(handle, name, renamed_from, properties)


@only_in("init")
def tag(id: str, members: Iterable[str]) -> None:
    """Adds items, and tags written `#like:this`, to any mod's tag."""
    wit.add_to_tag(check.text(id, "id"), check.texts(members, "members"))


@only_in("init")
def tag_of_kind(kind: str, id: str, members: Iterable[str]) -> None:
    """The same for a tag of a measured kind, such as `fluid`."""
    wit.add_to_tag_of_kind(check.text(kind, "kind"), check.text(id, "id"), check.texts(members, "members"))


@only_in("init")
def category(id: str, name: str) -> None:
    """Registers a category of recipes, with a name for players."""
    wit.add_category(check.text(id, "id"), check.text(name, "name"))


@only_in("init")
def machine(
    id: str,
    *,
    name: str | None = None,
    grid: tuple[int, int] | None = None,
    output_slots: int | None = None,
    categories: Iterable[str] = (),
    processor: str | None = None,
    automatic: bool = False,
    speed: float | None = None,
    tanks: Mapping[str, Tank] | None = None,
    keeps_contents: bool = False,
    slot_groups: Mapping[str, SlotGroup] | None = None,
    movers: Mapping[str, Mover] | None = None,
    faces: Mapping[str, Iterable[str]] | None = None,
    draws: Iterable[str] = (),
    handler: str | None = None,
    parameters: Mapping[str, Value] | None = None,
    renamed_from: Iterable[str] = (),
) -> None:
    """Registers a machine, with its block and item.

    `grid` is (width, height), by default (1, 1); `output_slots` is 9 by default. It makes the recipes
    of its `categories`, and asks its `processor` when none matches. An `automatic` one starts by itself.
    It `draws` amounts such as `"5 base:power"` from its `tanks` in each tick in which it works. Its
    `handler` has a say in every recipe that it makes. `faces` lets movers and conduits reach its `"inputs"`,
    its `"outputs"`, a slot group or a tank only through the faces that it lists.
    """
    with wit.add_machine(check.text(id, "id")) as handle:
        if name is not None:
            handle.name(check.text(name, "name"))
        if grid is not None:
            if not isinstance(grid, tuple | list) or len(grid) != 2:
                raise check.wrong("grid", "a pair (width, height)", grid)
            handle.grid(check.whole(grid[0], "the grid's width"), check.whole(grid[1], "the grid's height"))
        if output_slots is not None:
            handle.output_slots(check.whole(output_slots, "output_slots"))
        for category_id in check.texts(categories, "categories"):
            handle.category(category_id)
        if processor is not None:
            handle.processor(check.text(processor, "processor"))
        if automatic:
            handle.automatic()
        if speed is not None:
            handle.speed(check.number(speed, "speed"))
        _describe_contents(handle, tanks, keeps_contents)
        for key, group in check.pairs(slot_groups, "slot_groups"):
            handle.slot_group(check.text(key, "a slot group's name"), lower_slot_group(group))
        describe_automation(handle, movers, faces)
        for amount in check.texts(draws, "draws"):
            handle.draws(amount)
        if handler is not None:
            handle.handler(check.text(handler, "handler"))
        for key, value in check.pairs(parameters, "parameters"):
            handle.parameter(check.text(key, "a parameter's name"), lower_value(value))
        for old_id in check.texts(renamed_from, "renamed_from"):
            handle.renamed_from(old_id)


@only_in("init")
def recipe(
    id: str,
    category: str,
    structure: Structure | None = None,
    *,
    inputs: Iterable[Ingredient | str] | None = None,
    rows: Iterable[Iterable[Ingredient | str]] = (),
    outputs: Iterable[Output | Stack | str] = (),
    ticks: int = 0,
    priority: int = 0,
    mirrored: bool = False,
    guide_only: bool = False,
    data_from: int | None = None,
    handler: str | None = None,
    needs: Iterable[str] = (),
    draws: Iterable[str] = (),
    yields: Iterable[str] = (),
    gives: Iterable[str] = (),
    catalysts: Iterable[str] = (),
    fixed_yield: bool = False,
    closed: bool = False,
    without_inputs: bool = False,
    without_outputs: bool = False,
    for_each: str | None = None,
    renamed_from: Iterable[str] = (),
    properties: Mapping[str, Value] | None = None,
) -> None:
    """Registers a recipe. Every machine that lists `category` makes it.

    Give a pattern as `rows`, or a single row as `inputs`. Of several recipes that match, the highest
    `priority` wins. One that is `guide_only` is listed, but never matches. `data_from` gives the first
    output the data of the stack that met that ingredient, counted from 0.

    It `needs` amounts such as `"100 base:water"` at its start, and `yields` them at its end. It `draws`
    and `gives` them for each of its ticks. Upgrades add nothing to its `catalysts`, or with `fixed_yield`
    to anything. The game has to unlock one that is `closed`. With no inputs, it needs no `structure`.

    With `for_each="c:ores/*"` it stands for one recipe for each tag that fits. What the `*` matches
    replaces each `*` in the recipe, and is added to its id after a slash.
    """
    rows = check.listed(rows, "rows")
    if inputs is not None and rows:
        raise ValueError("a recipe takes `inputs` or `rows`, not both")
    if structure is None and inputs is None and not rows:
        structure = "shapeless"
    layout = check.choice(structure, "structure", _STRUCTURES)
    with wit.add_recipe(check.text(id, "id"), check.text(category, "category"), layout) as handle:
        if inputs is not None:
            handle.row(lower_ingredients(inputs, "inputs"))
        for row in rows:
            handle.row(lower_ingredients(row, "each of rows"))
        for output in lower_outputs(outputs):
            handle.output(output)
        handle.ticks(check.whole(ticks, "ticks"))
        handle.priority(check.whole(priority, "priority", -(2**31), 2**31 - 1))
        if mirrored:
            handle.mirrored()
        if guide_only:
            handle.guide_only()
        if data_from is not None:
            handle.data_from(check.whole(data_from, "data_from"))
        if handler is not None:
            handle.handler(check.text(handler, "handler"))
        amounts = [
            ("needs", needs, handle.needs),
            ("draws", draws, handle.draws),
            ("yields", yields, handle.yields),
            ("gives", gives, handle.gives),
            ("catalysts", catalysts, handle.catalyst),
        ]
        for what, given, add in amounts:
            for amount in check.texts(given, what):
                add(amount)
        if fixed_yield:
            handle.fixed_yield()
        if closed:
            handle.closed()
        if without_inputs:
            handle.without_inputs()
        if without_outputs:
            handle.without_outputs()
        if for_each is not None:
            handle.for_each(check.text(for_each, "for_each"))
        for old_id in check.texts(renamed_from, "renamed_from"):
            handle.renamed_from(old_id)
        for key, value in check.pairs(properties, "properties"):
            handle.property(check.text(key, "a property's name"), lower_value(value))


def processor(
    name: str, *, examples: Iterable[Example] = (), odds: Mapping[str, Odds] | None = None
) -> Callable[[Plan], Plan]:
    """Marks a function that plans a `Craft` from a machine's slots, or gives None.

    The plan may never be carried out, so change nothing but storage, timers and tanks in it.
    Other mods can edit its `odds` by their ids, so draw from `catalog.odds`.
    """
    lowered = []
    for example in check.listed(examples, "examples"):
        if not isinstance(example, Example):
            raise check.wrong("each of examples", "an Example", example)
        lowered.append((lower_ingredients(example.inputs, "inputs"), lower_outputs(example.outputs)))
    pools = []
    for id, each in check.pairs(odds, "odds"):
        if not isinstance(each, Odds):
            raise check.wrong("each of odds", "an Odds", each)
        pools.append((check.text(id, "an id"), lower_ingredients(each.inputs, "inputs"), lower_pool(each.pool)))

    def announce() -> None:
        with wit.add_processor(name) as handle:
            for inputs, outputs in lowered:
                handle.example(inputs, outputs)
            for pool in pools:
                handle.odds(*pool)

    return callback("processor", name, announce)


def handler(name: str) -> Callable[[Amend], Amend]:
    """Marks a function that has a say in the crafts of the recipes and machines that name it.

    It gets the recipe's id, the slots and the planned craft. It gives None to keep the plan, a
    `Craft` to do in its place, or a `Refuse`.
    """
    return callback("handler", name, lambda: wit.add_handler(name))
