"""Uses every function of the WIT. A port of tests/guests/tour, which it must behave exactly like."""

import craftbox
from craftbox import (
    Action,
    Carry,
    Conduit,
    Craft,
    Data,
    Example,
    Face,
    Fuel,
    GameError,
    Identity,
    Ingredient,
    ItemUse,
    Mover,
    Odds,
    Output,
    Pickup,
    Refuse,
    Scope,
    SlotGroup,
    Slots,
    Stack,
    Tank,
    Upgrade,
    Value,
    catalog,
    context,
    environment,
    events,
    hooks,
    storage,
    tanks,
    timers,
    world,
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


@craftbox.init
def define_works() -> None:
    """Tanks, slot groups, and the recipes and edits that use them."""
    craftbox.entry("fluid", "steam")
    craftbox.tag_of_kind("fluid", "wet", ["steam", "base:water"])
    craftbox.item("peat", fuel=Fuel("solid", "40 base:power", leaves="base:salt"))
    craftbox.item("cog", upgrade=Upgrade(category="cogs", speed=0.5, draw=0.25, extra_yield=0.125, only_with="hot"))
    craftbox.edit_item("base:paper", fuel=Fuel("solid", "3 base:power"))
    craftbox.edit_item("base:quartz", upgrade=Upgrade(speed=1))
    craftbox.block("vat", tanks={"held": Tank("fluid", 5_000_000_000, "store", filter=["#wet"])}, keeps_contents=True)
    craftbox.block("duct", conduit=Conduit("fluid", 5_000_000_000))
    drop = Mover(3, from_=["self", "back"], to=["down"], every=4, filter=["base:stone"], except_=["base:coal"])
    craftbox.block("chute", slots=2, movers={"drop": drop}, faces={"slots": ["up", "sides"]})
    craftbox.machine(
        "still",
        movers={"vent": Mover(5_000_000_000, kind="fluid", to=["up"])},
        faces={"cogs": ["front"]},
        categories=["boiling"],
        processor="pump",
        handler="gauge",
        speed=2,
        tanks={
            "water": Tank("fluid", 100, "store", filter=["base:water"]),
            "steam": Tank("fluid", 5_000_000_000, "output"),
        },
        slot_groups={"cogs": SlotGroup("upgrade", 2, categories=["cogs"])},
        keeps_contents=True,
    )
    craftbox.machine(
        "engine",
        categories=["burning"],
        tanks={
            "power": Tank("energy", 50, "input"),
            "steam": Tank("fluid", 50, "input"),
            "water": Tank("fluid", 50, "output"),
        },
        slot_groups={
            "fuel": SlotGroup("fuel", categories=["solid"]),
            "blade": SlotGroup("tool", filter=["saw"], wear=2),
        },
        draws=["2 base:power"],
    )

    craftbox.recipe("melt", "boiling", "shapeless", inputs=["base:salt"], yields=["30 base:water"], priority=1)
    craftbox.recipe(
        "boil",
        "boiling",
        "shapeless",
        inputs=["base:salt"],
        needs=["10 base:water"],
        yields=["20 steam"],
        properties={"hot": True},
    )
    craftbox.recipe(
        "condense", "burning", draws=["2 #wet"], gives=["1 base:water"], ticks=4, closed=True, fixed_yield=True
    )
    craftbox.recipe("breed", "burning", "shapeless", inputs=["peat"], outputs=["3 peat"], catalysts=["peat"], ticks=6)
    craftbox.recipe("drill", "burning", outputs=["base:gravel"], without_inputs=True, ticks=9)
    craftbox.recipe("burn", "burning", "shapeless", inputs=["base:stick"], without_outputs=True, ticks=1)

    craftbox.edit_recipes(
        id="breed", add_needs=["3 steam"], add_draws=["4 base:power"], add_yields=["5 base:water"], set_closed=True
    )
    craftbox.edit_recipes(id="drill", add_gives=["6 base:water"])
    craftbox.edit_recipes(id="condense", remove_amounts=["base:water"], set_closed=False)
    craftbox.edit_recipes(id="boil", replace_amount={"steam": "25 steam"})
    craftbox.add_machine_tank("engine", "spare", Tank("fluid", 7, "input"))
    craftbox.add_machine_draw("engine", "1 steam")
    craftbox.set_machine_speed("engine", 0.5)
    craftbox.set_machine_handler("engine", "amend")


@craftbox.init
def define_sieve() -> None:
    """A pattern, renames, odds and the migration of items."""
    craftbox.tag("ores/iron", ["base:iron_ore"])
    craftbox.tag("ores/stone", ["base:stone"])
    craftbox.tag("old_bits", ["base:iron_nugget", "base:gold_nugget"])
    craftbox.rename_tag("old_bits", "bits/iron")
    craftbox.rename_category("old_sifting", "sifting")
    craftbox.rename_data_key("old_grit", "grit")
    craftbox.machine("sieve", categories=["sifting"], processor="sift")
    craftbox.recipe(
        "sift",
        "old_sifting",
        "shapeless",
        for_each="ores/*",
        inputs=["#ores/*"],
        outputs=[Stack("#bits/*", 2, {"tour:old_grit": 1})],
        renamed_from=["old_sift"],
    )
    craftbox.set_odds("finds", "base:flint", 5)
    craftbox.set_odds("finds", "3 base:string", 2)


@craftbox.processor(
    "sift", odds={"finds": Odds(["base:wheat"], [(3, "base:flint"), (1, Stack("base:coal", 2, {"tour:grit": 2}))])}
)
def sift(slots: Slots) -> Craft | None:
    """Turns wheat into all that its odds hold, each with its weight."""
    slot = slots.find("base:wheat")
    if slot is None:
        return None
    finds = catalog.odds("finds") + catalog.odds("absent")
    produce = [Stack(stack.item, stack.count, {**stack.data, "tour:weight": weight}) for weight, stack in finds]
    return Craft(consume={slot: 1}, produce=produce)


@hooks.on_migrate_item
def migrate_item(previous: str, item: str, data: Data) -> None:
    if "tour:grit" in data:
        data["tour:grit"] = f"{item} from {previous}"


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
    has_saw = pickup.slots.find("saw") is not None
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
    storage.set("mod", "crafted", [or_false(recipe), produced[0].item if produced else False])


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
    """Turns stone into paper that holds all that it can find out."""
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
        return Refuse(craftbox.phrase(f"no salt in {recipe}", "no-salt", recipe=recipe, most=0))
    coal = slots.find("base:coal")
    if coal is None:
        return None
    planned.consume[coal] = 1
    planned.produce.append(Stack("base:torch"))
    return planned


def level(name: str) -> Value:
    tank = tanks.get(name)
    return False if tank is None else [tank.kind, tank.capacity, or_false(tank.id), tank.amount, tank.room]


def group(name: str) -> Value:
    slots = context.slot_group(name)
    return False if slots is None else [False if stack is None else stack.item for stack in slots]


@craftbox.processor("pump")
def pump(slots: Slots) -> Craft | None:
    """Turns stone into paper that tells of the tanks and the cogs, and water into steam."""
    slot = slots.find("base:stone")
    if slot is None:
        return None
    if tanks.drain("water", 15) < 15:
        context.wait("too dry")
        return None
    filled = tanks.fill("steam", "steam", 6_000_000_000)
    facts = [filled, tanks.names(), level("water"), level("steam"), level("absent"), group("cogs"), group("absent")]
    return Craft(consume={slot: 1}, produce=[Stack("base:paper", 1, {"tour:facts": facts})])


@craftbox.handler("gauge")
def gauge(recipe: str, _slots: Slots, _planned: Craft) -> None:
    """Lets salt melt only while there is little water."""
    water = tanks.get("water")
    if recipe == "tour:melt" and water is not None and water.amount >= 20:
        context.pass_()


# The part that reads and changes the world, and that other mods and players call.


@craftbox.init
def define_bell() -> None:
    craftbox.item("wand")
    craftbox.block("bell")
    events.declare("rung")


BELL_OR_PLANKS = hooks.for_blocks(["bell", "#base:planks"])


@BELL_OR_PLANKS.before_place
def not_too_deep() -> Refuse | None:
    at = context.position()
    return Refuse("too deep") if at is not None and at.y < 0 else None


@BELL_OR_PLANKS.on_neighbour
def neighbour(face: Face) -> None:
    storage.set("mod", "neighbour", [face, situation()])


@hooks.for_blocks(["bell"]).on_use()
def ring_bell(use: ItemUse) -> str | None:
    """Any item but the wand rings a bell. For the wand it passes, which takes its gift back."""
    world.give("inventory", "base:gold_nugget")
    if catalog.is_among(use.held.item, ["wand"]):
        return None
    events.emit("rung", {"with": use.held.item})
    return ""


@hooks.on_use(["wand"])
def wave(use: ItemUse) -> str | Refuse:
    if use.face is None:
        return Refuse("touch a face")
    return f"{use.held.count} {use.held.item} from slot {use.slot} on {use.face}"


@hooks.on_event("rung")
def rung(arguments: Data) -> None:
    storage.set("mod", "rung", [arguments, situation()])


def items(slots: Slots) -> str:
    stacks = " ".join(f"{slot}={stack.count} {stack.item}" for slot, stack in slots.filled())
    return f"{len(slots)}[{stacks}]"


@craftbox.command("survey", "Lists what is here")
def survey(words: list[str]) -> str | Refuse:
    if words == ["badly"]:
        raise ValueError("it fails on purpose")
    if (at := context.position()) is None:
        return Refuse("point at something")
    if (inventory := world.inventory()) is None:
        return Refuse("no inventory")
    parts = ["+".join(words), items(inventory)]
    if block := world.block_at(at):
        parts.append(f"{block.id} {block.facing} {str(block.is_own).lower()}")
    if contents := world.contents_at(at):
        parts += [items(contents.inputs), items(contents.outputs)]
        parts += [f"{name} {items(slots)}" for name, slots in contents.slot_groups.items()]
        parts += [f"{name} {tank.amount}/{tank.capacity}" for name, tank in contents.tanks.items()]
    return "; ".join(parts)


@craftbox.command("shuffle", "Makes every kind of request")
def shuffle(_words: list[str]) -> str | Refuse:
    """For a still with water in it, a vat to its east, and a bell in the first slot of the inventory."""
    if (still := context.position()) is None:
        return Refuse("point at a still")
    vat, above = still.step("east"), still.step("up")
    world.give("inventory", "base:cake")
    world.undo()
    world.give("inventory", Stack("base:stick", 5, {"mark": True}))
    moved = world.move_items("inventory", world.Slot(still, 0), 3, only="base:stick")
    taken = world.take_items(world.Slot(still, 0), 1)
    poured = world.move_amount(still, vat, "base:water", 7)
    world.turn_block(still, world.opposite("west"))
    world.place_block(world.Slot("inventory", 0), "bell", above, "down")
    world.break_block(vat, "inventory")
    refusal = None
    try:
        world.give(vat, "base:stick")
    except world.Refused as error:
        refusal = str(error)
    storage.set("mod", "shuffled", [taken[0].data, or_false(refusal)])
    return f"moved {moved}, poured {poured}"


@craftbox.offer("echo")
def answer(caller: str, arguments: Data) -> Data | Refuse:
    return {"base:text": caller, "echo": arguments} if arguments else Refuse("nothing to echo")
