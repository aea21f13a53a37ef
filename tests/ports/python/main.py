"""Uses every function of the WIT. A port of tests/guests/tour, which it must behave exactly like."""

import craftbox
from craftbox import (
    Action,
    Carry,
    Craft,
    Data,
    Example,
    GameError,
    Identity,
    Ingredient,
    Output,
    Pickup,
    Refuse,
    Scope,
    Slots,
    Stack,
    Value,
    catalog,
    context,
    environment,
    hooks,
    storage,
    timers,
)


@craftbox.init
def define() -> None:
    craftbox.item("saw", name="Saw", max_damage=9, renamed_from=["old_saw"], properties={"sharp": True})
    craftbox.item("jar", max_stack=4, remainder="base:bowl")
    craftbox.block("crate", name="Crate", slots=3)
    craftbox.entry("creature", "elk", properties={"legs": 4})
    craftbox.tag("tools", ["saw", "jar", "#base:copper", "#base:logs"])
    craftbox.category("sawing", "Sawing")
    craftbox.machine(
        "desk",
        name="Desk",
        grid=(2, 2),
        output_slots=3,
        categories=["sawing"],
        processor="report",
        parameters={"tier": 3},
        renamed_from=["old_desk"],
    )
    craftbox.machine("robot", automatic=True, processor="report")

    craftbox.recipe(
        "cut",
        "sawing",
        "shaped",
        rows=[
            ["#base:logs", Ingredient("saw", wear=2)],
            ["", Ingredient("jar", data={"tour:lid": True}, keep=True)],
        ],
        outputs=[
            Stack("base:stick", 2, {"tour:cut": "fine"}),
            Output(pool=[(3, "base:coal"), (1, "2 base:flint")], chance=0.5),
        ],
        mirrored=True,
        ticks=3,
        priority=-1,
        data_from=0,
    )
    craftbox.recipe("shown", "sawing", "identical", inputs=["jar"], outputs=["saw"], guide_only=True)
    craftbox.recipe("handled", "sawing", "subset", inputs=["base:sugar"], outputs=["base:cake"], handler="amend")

    craftbox.edit_recipes(id=["base:torch", "base:hammer"], remove=True)
    craftbox.edit_recipes(
        mod="tour",
        category="sawing",
        input="base:oak_log",
        output="base:coal",
        replace_input={"#base:logs": "base:oak_log | base:paper"},
        replace_output={"base:stick": "3 base:string"},
        set_weight={"base:coal": 7},
        set_chance={"base:flint": 0.25},
        set_ticks=4,
    )
    craftbox.remove_from_tag("tools", ["jar", "#base:logs"])
    craftbox.edit_item("base:string", name="Twine", max_stack=8)
    craftbox.add_to_machine("base:furnace", "sawing")


def or_false(value: Value | None) -> Value:
    return False if value is None else value


def names(who: Identity | None) -> Value:
    return False if who is None else [str(who.id), who.name, or_false(who.faction)]


def situation() -> Value:
    """The tick, block, position, actor, owner and builder; False for what is absent."""
    people = [names(who) for who in (context.actor(), context.owner(), context.builder())]
    return [context.tick(), or_false(context.block()), or_false(context.position()), *people]


def count(scope: Scope) -> int:
    total: int = storage.get(scope, "count", 0) + 1
    storage.set(scope, "count", total)
    return total


def call_absent() -> Value:
    try:
        return context.call("base:absent", {"tour:x": 1})
    except GameError as error:
        return str(error)


@hooks.check_inventory
def check_inventory(pickup: Pickup) -> Carry | None:
    if pickup.incoming.item == "base:diamond":
        return "cannot_carry_more"
    has_saw = pickup.slots.find("tour:saw") is not None
    if pickup.incoming.item == "base:cake" and pickup.needed <= pickup.capacity + 1 and has_saw:
        return "can_carry_more"
    return None


@hooks.before_craft
def before_craft(recipe: str | None, slots: Slots, planned: Craft) -> Refuse | None:
    is_bowls = recipe == "base:bowl" and len(slots.filled()) == 3 and planned.produce[0].count == 4
    return Refuse("no bowls") if is_bowls else None


@hooks.before_place
def before_place() -> Refuse | None:
    return Refuse("no gravel") if context.block() == "base:gravel" else None


@hooks.before_break
def before_break() -> Refuse | None:
    return Refuse("too hard") if context.block() == "base:armor_block" else None


@hooks.access
def access(action: Action) -> Refuse | None:
    return Refuse("sealed") if action == "take" and context.block() == "tour:crate" else None


@hooks.after_craft
def after_craft(recipe: str | None, produced: list[Stack]) -> None:
    storage.set("mod", "crafted", [or_false(recipe), produced[0].item])


@hooks.after_place
def after_place() -> None:
    storage.set("mod", "placed", situation())


@hooks.after_break
def after_break() -> None:
    storage.set("mod", "broken", situation())


@hooks.on_timer("ring")
def ring() -> None:
    storage.set("machine", "rang", situation())


@hooks.every(10, "ten")
def ten() -> None:
    storage.set("mod", "ten", context.tick())


@hooks.on_event("base:player_joined")
def echo(arguments: Data) -> Data:
    return {"tour:echo": arguments}


@hooks.on_migrate
def migrate(previous: str) -> None:
    storage.set("mod" if context.block() is None else "machine", "from", previous)


# Second functions for hooks, timers and an event. They run after the first ones.


@hooks.check_inventory
def check_inventory_again(pickup: Pickup) -> Carry | None:
    if pickup.incoming.item == "base:diamond":
        return "can_carry_more"
    return "cannot_carry_more" if pickup.incoming.item == "base:quartz" else None


@hooks.before_place
def before_place_again() -> Refuse | None:
    return Refuse("second thoughts") if context.block() in ("base:gravel", "base:chest") else None


@hooks.after_break
def after_break_again() -> None:
    storage.set("mod", "second", storage.get("mod", "broken") is not None)


@hooks.on_timer("ring")
def ring_again() -> None:
    storage.set("mod", "rang", storage.get("machine", "rang") is not None)


@hooks.every(4, "ten")
def four() -> None:
    storage.set("mod", "four", context.tick())


@hooks.on_event("base:player_joined")
def echo_again(_arguments: Data) -> Data:
    return {"tour:second": True}


@craftbox.processor("report", examples=[Example(["2 base:stone | #base:logs"], [Output("base:paper", chance=0.5)])])
def report(slots: Slots) -> Craft | None:
    """Turns stone into paper that holds all that it can find out. Flint makes it fail."""
    if slots.find("base:flint") is not None:
        raise ValueError("flint is not welcome")
    slot = slots.find("base:stone")
    if slot is None or (stone := slots[slot]) is None:
        return None
    print(f"reporting on slot {slot}")
    storage.set("mod", "scratch", 1)
    storage.remove("mod", "scratch")
    timers.start("machine", "ring", 5)
    timers.start("mod", "ring", 1)
    timers.cancel("mod", "ring")
    facts = [
        environment.mod_id(),
        or_false(environment.mod_version("base")),
        or_false(environment.mod_version("absent")),
        environment.setting("nested", False),
        or_false(environment.asset("greeting.txt")),
        or_false(environment.asset("absent")),
        or_false(catalog.max_stack("jar")),
        or_false(catalog.max_damage("absent")),
        catalog.has_tag("saw", "#tools"),
        catalog.tag_items("tools"),
        catalog.property("creature", "elk", "legs", False),
        context.parameter("tier", False),
        context.random(1000),
        call_absent(),
        count("mod"),
        count("machine"),
        storage.keys("machine", "c"),
        situation(),
    ]
    return Craft(consume={slot: 1}, produce=[Stack("base:paper", 1, {**stone.data, "tour:facts": facts})], ticks=2)


@craftbox.handler("amend")
def amend(recipe: str, slots: Slots, planned: Craft) -> Craft | Refuse | None:
    if slots.find("base:salt") is not None:
        return Refuse(f"no salt in {recipe}")
    coal = slots.find("base:coal")
    if coal is None:
        return None
    planned.consume[coal] = 1
    planned.produce.append(Stack("base:torch"))
    return planned
