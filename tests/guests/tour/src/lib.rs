//! Uses every function of the WIT. Each SDK has a port of it, which must behave exactly alike.

mod acting;

use craftbox_sdk::Identity;
use craftbox_sdk::prelude::*;

craftbox_sdk::init!(|| {
    define();
    define_works();
    define_sieve();
    subscribe();
    subscribe_again();
    processor("report", report).example(["2 base:stone | #base:logs"], [Output::from("base:paper").chance(0.5)]);
    handler("amend", amend);
    processor("pump", pump);
    handler("gauge", gauge);
    acting::subscribe();
});

fn define() {
    item("saw").name("Saw").max_damage(9).renamed_from("old_saw").property("sharp", true);
    item("jar").max_stack(4).remainder("base:bowl");
    block("crate").name("Crate").slots(3);
    entry("creature", "elk").property("legs", 4);
    tag("tools", ["saw", "jar", "#base:copper", "#base:logs"]);
    category("sawing", "Sawing");
    machine("desk")
        .name("Desk")
        .grid(2, 2)
        .output_slots(3)
        .category("sawing")
        .processor("report")
        .parameter("tier", 3)
        .renamed_from("old_desk");
    machine("robot").automatic().processor("report");

    recipe("cut", "sawing", Structure::Shaped)
        .row([Ingredient::from("#base:logs"), Ingredient::from("saw").worn(2)])
        .row([Ingredient::from(""), Ingredient::from("jar").with("tour:lid", true).kept()])
        .output(Stack::new("base:stick", 2).with("tour:cut", "fine"))
        .output(Output::pool([(3, "base:coal"), (1, "2 base:flint")]).chance(0.5))
        .mirrored()
        .ticks(3)
        .priority(-1)
        .data_from(0);
    recipe("shown", "sawing", Structure::Identical).row(["jar"]).output("saw").guide_only();
    recipe("handled", "sawing", Structure::Subset).row(["base:sugar"]).output("base:cake").handler("amend");

    edit_recipes().with_id("base:torch").with_id("base:hammer").remove();
    edit_recipes()
        .with_mod("tour")
        .with_category("sawing")
        .with_input("base:oak_log")
        .with_output("base:coal")
        .replace_input("#base:logs", "base:oak_log | base:paper")
        .replace_output("base:stick", "3 base:string")
        .set_weight("base:coal", 7)
        .set_chance("base:flint", 0.25)
        .set_ticks(4);
    remove_from_tag("tools", ["jar", "#base:logs"]);
    edit_item("base:string").name("Twine").max_stack(8);
    add_to_machine("base:furnace", "sawing");
}

/// Tanks, slot groups, and the recipes and edits that use them.
fn define_works() {
    entry("fluid", "steam");
    tag_of_kind("fluid", "wet", ["steam", "base:water"]);
    item("peat").fuel(Fuel::new("solid", "40 base:power").leaves("base:salt"));
    item("cog").upgrade(Upgrade::new().category("cogs").speed(0.5).draw(0.25).extra_yield(0.125).only_with("hot"));
    edit_item("base:paper").fuel(Fuel::new("solid", "3 base:power"));
    edit_item("base:quartz").upgrade(Upgrade::new().speed(1.0));
    block("vat").tank("held", Tank::store("fluid", 5_000_000_000).filter("#wet")).keeps_contents();
    block("duct").conduit("fluid", 5_000_000_000);
    block("chute")
        .slots(2)
        .mover(
            "drop",
            Mover::new(3).from("self").from("back").to("down").every(4).filter("base:stone").except("base:coal"),
        )
        .faces("slots", &["up", "sides"]);
    machine("still")
        .mover("vent", Mover::new(5_000_000_000).kind("fluid").to("up"))
        .faces("cogs", &["front"])
        .category("boiling")
        .processor("pump")
        .handler("gauge")
        .speed(2.0)
        .tank("water", Tank::store("fluid", 100).filter("base:water"))
        .tank("steam", Tank::output("fluid", 5_000_000_000))
        .slot_group("cogs", SlotGroup::upgrade(2).category("cogs"))
        .keeps_contents();
    machine("engine")
        .category("burning")
        .tank("power", Tank::input("energy", 50))
        .tank("steam", Tank::input("fluid", 50))
        .tank("water", Tank::output("fluid", 50))
        .slot_group("fuel", SlotGroup::fuel(1).category("solid"))
        .slot_group("blade", SlotGroup::tool(1).filter("saw").wear(2))
        .draws("2 base:power");

    let boiling = |id| recipe(id, "boiling", Structure::Shapeless);
    boiling("melt").row(["base:salt"]).yields("30 base:water").priority(1);
    boiling("boil").row(["base:salt"]).needs("10 base:water").yields("20 steam").property("hot", true);
    let burning = |id| recipe(id, "burning", Structure::Shapeless);
    burning("condense").draws("2 #wet").gives("1 base:water").ticks(4).closed().fixed_yield();
    burning("breed").row(["peat"]).output("3 peat").catalyst("peat").ticks(6);
    burning("drill").output("base:gravel").without_inputs().ticks(9);
    burning("burn").row(["base:stick"]).without_outputs().ticks(1);

    edit_recipes()
        .with_id("breed")
        .add_need("3 steam")
        .add_draw("4 base:power")
        .add_yield("5 base:water")
        .set_closed(true);
    edit_recipes().with_id("drill").add_give("6 base:water");
    edit_recipes().with_id("condense").remove_amount("base:water").set_closed(false);
    edit_recipes().with_id("boil").replace_amount("steam", "25 steam");
    add_machine_tank("engine", "spare", Tank::input("fluid", 7));
    add_machine_draw("engine", "1 steam");
    set_machine_speed("engine", 0.5);
    set_machine_handler("engine", "amend");
}

/// A pattern, renames, odds and the migration of items.
fn define_sieve() {
    tag("ores/iron", ["base:iron_ore"]);
    tag("ores/stone", ["base:stone"]);
    tag("old_bits", ["base:iron_nugget", "base:gold_nugget"]);
    rename_tag("old_bits", "bits/iron");
    rename_category("old_sifting", "sifting");
    rename_data_key("old_grit", "grit");
    machine("sieve").category("sifting").processor("sift");
    recipe("sift", "old_sifting", Structure::Shapeless)
        .for_each("ores/*")
        .row(["#ores/*"])
        .output(Stack::new("#bits/*", 2).with("tour:old_grit", 1))
        .renamed_from("old_sift");

    let finds = [(3, Stack::from("base:flint")), (1, Stack::new("base:coal", 2).with("tour:grit", 2))];
    processor("sift", sift).odds("finds", ["base:wheat"], finds);
    set_odds("finds", "base:flint", 5);
    set_odds("finds", "3 base:string", 2);
    hooks::on_migrate_item(|previous, item, data| {
        if data.contains_key("tour:grit") {
            data.insert("tour:grit".into(), format!("{item} from {previous}").into());
        }
    });
}

/// Turns wheat into all that its odds hold, each with its weight.
fn sift(slots: &Slots) -> Option<Craft> {
    let craft = Craft::new().consume(slots.find("base:wheat")?, 1);
    let finds = catalog::odds("finds").into_iter().chain(catalog::odds("absent"));
    Some(finds.fold(craft, |craft, (weight, stack)| craft.produce(stack.with("tour:weight", weight))))
}

/// Turns stone into paper that tells of the tanks and the cogs, and water into steam.
fn pump(slots: &Slots) -> Option<Craft> {
    let slot = slots.find("base:stone")?;
    if tanks::drain("water", 15) < 15 {
        context::wait("too dry");
        return None;
    }
    let filled = tanks::fill("steam", "steam", 6_000_000_000);
    let level = |name: &str| {
        let tanks::Level { kind, capacity, id, amount, room } = tanks::get(name)?;
        Some(vec![kind.into(), (capacity as i64).into(), or_false(id), (amount as i64).into(), (room as i64).into()])
    };
    let group = |name: &str| {
        let slots = context::slot_group(name)?;
        Some(slots.iter().map(|slot| or_false(slot.as_ref().map(|stack| stack.item.as_str()))).collect::<Vec<_>>())
    };
    let mut facts = vec![(filled as i64).into(), texts(tanks::names())];
    facts.extend([level("water"), level("steam"), level("absent"), group("cogs"), group("absent")].map(or_false));
    Some(Craft::new().consume(slot, 1).produce(Stack::new("base:paper", 1).with("tour:facts", facts)))
}

/// Lets salt melt only while there is little water.
fn gauge(recipe: &str, _: &Slots, _: Craft) -> Amendment {
    if recipe == "tour:melt" && tanks::get("water").is_some_and(|level| level.amount >= 20) {
        context::pass();
    }
    Amendment::Keep
}

fn names(identity: Option<Identity>) -> Value {
    match identity {
        Some(Identity { id, name, faction }) => vec![id.to_string().into(), name.into(), or_false(faction)].into(),
        None => false.into(),
    }
}

fn or_false(value: Option<impl Into<Value>>) -> Value {
    value.map_or(false.into(), Into::into)
}

fn texts(list: Vec<String>) -> Value {
    Value::List(list.into_iter().map(Into::into).collect())
}

/// The tick, block, position, actor, owner and builder; `false` for what is absent.
fn situation() -> Value {
    let position = context::position().map(|at| vec![at.x.into(), at.y.into(), at.z.into()]);
    let people = [context::actor(), context::owner(), context::builder()].map(names);
    [(context::tick() as i64).into(), or_false(context::block()), or_false(position)]
        .into_iter()
        .chain(people)
        .collect::<Vec<_>>()
        .into()
}

fn count(scope: Scope) -> i64 {
    let count = storage::get(scope, "count").and_then(|count| count.as_integer()).unwrap_or(0) + 1;
    storage::set(scope, "count", count);
    count
}

/// Turns stone into paper that holds all that it can find out.
fn report(slots: &Slots) -> Option<Craft> {
    let slot = slots.find("base:stone")?;
    println!("reporting on slot {slot}");
    storage::set(Scope::Mod, "scratch", 1);
    storage::remove(Scope::Mod, "scratch");
    timers::start(Scope::Machine, "ring", 5);
    timers::start(Scope::Mod, "ring", 1);
    timers::cancel(Scope::Mod, "ring");
    let facts: Vec<Value> = vec![
        environment::mod_id().into(),
        or_false(environment::mod_version("base")),
        or_false(environment::mod_version("absent")),
        or_false(environment::setting("nested")),
        or_false(environment::asset("greeting.txt").map(Value::Bytes)),
        or_false(environment::asset("absent").map(Value::Bytes)),
        or_false(catalog::max_stack("jar")),
        or_false(catalog::max_damage("absent")),
        catalog::has_tag("saw", "#tools").into(),
        texts(catalog::tag_items("tools")),
        or_false(catalog::property("creature", "elk", "legs")),
        or_false(context::parameter("tier")),
        (context::random(1000) as i64).into(),
        context::call("base:absent", Data::from([("tour:x".into(), 1.into())])).map_or_else(Into::into, Into::into),
        count(Scope::Mod).into(),
        count(Scope::Machine).into(),
        texts(storage::keys(Scope::Machine, "c")),
        situation(),
    ];
    let paper = Stack { item: "base:paper".into(), count: 1, ..slots[slot].clone()? }.with("tour:facts", facts);
    Some(Craft::new().consume(slot, 1).produce(paper).ticks(2))
}

fn amend(recipe: &str, slots: &Slots, planned: Craft) -> Amendment {
    match (slots.find("base:salt"), slots.find("base:coal")) {
        (Some(_), _) => {
            let reason = phrase(format!("no salt in {recipe}"), "no-salt", &[("recipe", &recipe), ("most", &0)]);
            Amendment::Refuse(reason)
        }
        (None, Some(coal)) => Amendment::Replace(planned.consume(coal, 1).produce("base:torch")),
        (None, None) => Amendment::Keep,
    }
}

fn refuse_if(condition: bool, reason: &str) -> Verdict {
    if condition { Verdict::Refuse(reason.into()) } else { Verdict::NoObjection }
}

fn is_about(block: &str) -> bool {
    context::block().is_some_and(|id| id == block)
}

fn subscribe() {
    hooks::check_inventory(|pickup| match pickup.incoming.item.as_str() {
        "base:diamond" => Carry::CannotCarryMore,
        "base:cake" if pickup.needed <= pickup.capacity + 1 && pickup.slots.find("saw").is_some() => {
            Carry::CanCarryMore
        }
        _ => Carry::Default,
    });
    hooks::before_craft(|recipe, slots, planned| {
        let is_bowls = recipe == Some("base:bowl") && slots.filled().count() == 3 && planned.produce[0].count == 4;
        refuse_if(is_bowls, "no bowls")
    });
    hooks::before_place(|| refuse_if(is_about("base:gravel"), "no gravel"));
    hooks::before_break(|| refuse_if(is_about("base:armor_block"), "too hard"));
    hooks::access(|action| refuse_if(action == Action::Take && is_about("tour:crate"), "sealed"));
    hooks::after_craft(|recipe, produced| {
        storage::set(
            Scope::Mod,
            "crafted",
            vec![or_false(recipe), or_false(produced.first().map(|stack| stack.item.as_str()))],
        )
    });
    hooks::after_place(|| storage::set(Scope::Mod, "placed", situation()));
    hooks::after_break(|| storage::set(Scope::Mod, "broken", situation()));
    hooks::on_timer("ring", || storage::set(Scope::Machine, "rang", situation()));
    hooks::every(10, "ten", || storage::set(Scope::Mod, "ten", context::tick() as i64));
    hooks::on_event("base:player_joined", |arguments| Data::from([("tour:echo".into(), arguments.clone().into())]));
    hooks::on_migrate(|previous| {
        storage::set(if context::block().is_some() { Scope::Machine } else { Scope::Mod }, "from", previous)
    });
}

/// Second functions for hooks, timers and an event. They run after the first ones.
fn subscribe_again() {
    hooks::check_inventory(|pickup| match pickup.incoming.item.as_str() {
        "base:diamond" => Carry::CanCarryMore,
        "base:quartz" => Carry::CannotCarryMore,
        _ => Carry::Default,
    });
    hooks::before_place(|| refuse_if(is_about("base:gravel") || is_about("base:chest"), "second thoughts"));
    hooks::after_break(|| storage::set(Scope::Mod, "second", storage::get(Scope::Mod, "broken").is_some()));
    hooks::on_timer("ring", || storage::set(Scope::Mod, "rang", storage::get(Scope::Machine, "rang").is_some()));
    hooks::every(4, "ten", || storage::set(Scope::Mod, "four", context::tick() as i64));
    hooks::on_event("base:player_joined", |_| Data::from([("tour:second".into(), true.into())]));
}
