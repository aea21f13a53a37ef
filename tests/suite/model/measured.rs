//! Long random runs, in which every measured thing is accounted for.

use std::collections::BTreeMap;

use craftbox::{Data, Holder, Limits, Loader, NamedStack, Position, Value};
use craftbox_tests::guests::{base, hooked};
use craftbox_tests::packages::data_mod;
use fastrand::Rng;

use crate::site::{ADA, Site};

/// Ice is 10 water and steam is 1. A pellet is 50 power and its ash, and heat is 1 power.
const PLANT: &str = r#"
entries.fluid.steam = {}
entries.energy.heat = {}
items.ice = {}
items.ash = {}
items.pellet.fuel = { category = "c", gives = "50 base:power", leaves = "ash" }
items.turbo.upgrade = { speed = 0.7 }
[blocks.vat]
tanks.a = { kind = "fluid", capacity = 100, role = "store" }
[machines.plant]
automatic = true
keeps_contents = true
categories = ["c"]
speed = 1
output_slots = 2
tanks.water = { kind = "fluid", capacity = 60, role = "store", filter = ["base:water"] }
tanks.steam = { kind = "fluid", capacity = 30, role = "output", filter = ["steam"] }
tanks.power = { kind = "energy", capacity = 40, role = "input", filter = ["base:power"] }
tanks.heat = { kind = "energy", capacity = 70, role = "output", filter = ["heat"] }
slot_groups.fuel = { role = "fuel" }
slot_groups.upgrades = { role = "upgrade", slots = 2 }
[recipes]
freeze = { category = "c", structure = "subset", needs = ["10 base:water"], outputs = ["ice"], ticks = 5 }
melt = { category = "c", structure = "subset", inputs = ["ice"], yields = ["10 base:water"], ticks = 3 }
flash = { category = "c", structure = "subset", needs = ["7 base:water"], yields = ["7 steam"] }
warm = { category = "c", structure = "subset", draws = ["3 base:power"], gives = ["3 heat"], ticks = 7 }
"#;

/// With `is_updated`, the machine is faster and has less room. The mod `w` faults in every craft while it is on.
fn loader(is_updated: bool) -> Loader {
    let mut limits = Limits::default();
    limits.faults = u64::MAX;
    let update = PLANT.replace("speed = 1\n", "speed = 1.3\n").replace("capacity = 60", "capacity = 25");
    let plant = data_mod("m", "", if is_updated { &update } else { PLANT });
    base().limits(limits).mods(plant).mods(hooked("w", &["before-craft"], "panic"))
}

#[derive(Debug, Default, Clone, Copy)]
struct Sums {
    water: i64,
    power: i64,
    pellets: i64,
    /// Units of power that may have been inside jobs whose machines were broken.
    perhaps_lost: i64,
}

impl Sums {
    fn add(&mut self, name: &str, amount: i64) {
        match name.rsplit(':').next().unwrap() {
            "water" | "steam" => self.water += amount,
            "ice" => self.water += 10 * amount,
            "power" | "heat" => self.power += amount,
            "pellet" => (self.power, self.pellets) = (self.power + 50 * amount, self.pellets + amount),
            "ash" => self.pellets += amount,
            _ => {}
        }
    }

    fn add_kept(&mut self, data: &Data) {
        for tank in data.get("craftbox:tanks").and_then(Value::as_map).into_iter().flat_map(BTreeMap::values) {
            let tank = tank.as_map().unwrap();
            self.add(tank["id"].as_text().unwrap(), tank["amount"].as_integer().unwrap());
        }
    }

    fn add_stack(&mut self, stack: &NamedStack) {
        self.add(stack.item.as_str(), stack.count.get().into());
        (0..stack.count.get()).for_each(|_| self.add_kept(&stack.data));
    }
}

/// All that is in the world, with each job counted as what breaking its machine would give.
fn census(site: &Site) -> Sums {
    let (world, mut sums) = (&site.world, Sums::default());
    let in_blocks = world.blocks().flat_map(|block| block.inputs().iter().chain(block.outputs()));
    for stack in in_blocks.chain(world.inventory(ADA).unwrap()).flatten() {
        sums.add_stack(&site.catalog.name_stack(stack));
    }
    for machine in world.state().machines() {
        let mut state = world.state().clone();
        state.empty_machine(machine.key()).unwrap().iter().for_each(|stack| sums.add_stack(stack));
        for tank in world.runtime().tanks(&state, machine.key()).unwrap() {
            tank.id.inspect(|id| sums.add(id.as_str(), tank.amount as i64));
        }
    }
    sums
}

/// A job takes whole units and gives whole units, so one that is under way may have one unit inside it.
fn is_warming(site: &Site, at: Position) -> bool {
    let machine = site.world.block(at).and_then(|block| site.world.state().machine(&block.machine_key()?));
    machine.and_then(|machine| machine.job()?.recipe()).is_some_and(|recipe| recipe.as_str() == "m:warm")
}

const SPOTS: [Position; 3] = [[0, 0, 0], [2, 0, 0], [4, 0, 0]];

/// One random action, its name, and whether it worked. It keeps `brought` up to date.
fn act(site: &mut Site, rng: &mut Rng, brought: &mut Sums) -> (&'static str, bool) {
    let (at, catalog) = (rng.choice(SPOTS).unwrap(), site.catalog.clone());
    let thing = rng.choice(["water", "water", "power", "m:steam", "m:heat"]).unwrap();
    let quantity = site.quantity(&format!("{} {thing}", rng.u8(1..60)));
    match rng.u8(..40) {
        0..3 => {
            let block = catalog.parse_block(if rng.u8(..6) == 0 { "m:vat" } else { "m:plant" }).unwrap();
            let placed = site.world.place(ADA, block, at, None).or_else(|_| site.world.build(ADA, block, at, None));
            ("place", placed.is_ok())
        }
        3 => {
            let is_vat = site.world.block(at).is_some_and(|block| block.id().name() == "vat");
            let spilt = if is_vat { site.world.tanks(at).unwrap()[0].amount } else { 0 };
            let was_warming = is_warming(site, at);
            let is_broken = site.world.break_block(ADA, at).is_ok();
            brought.water -= if is_broken { spilt as i64 } else { 0 };
            brought.perhaps_lost += i64::from(is_broken && was_warming);
            ("break", is_broken)
        }
        4..10 => ("fill", site.world.fill(ADA, at, None, &quantity).map(|n| brought.add(thing, n as i64)).is_ok()),
        10..17 => {
            ("drain", site.world.drain(ADA, at, None, &quantity).map(|n| brought.add(thing, -(n as i64))).is_ok())
        }
        17..20 => {
            let item = rng.choice(["m:ice", "m:pellet", "m:turbo"]).unwrap();
            let stack = site.stack(item);
            brought.add(item, site.world.give(ADA, &stack).is_ok().into());
            ("insert", site.world.move_items(ADA, Holder::Inventory, Holder::Block(at), Some(stack.item()), 1).is_ok())
        }
        20..22 => {
            let from = rng.choice([Holder::Block(at), Holder::Group(at, 0), Holder::Group(at, 1)]).unwrap();
            ("take", site.world.move_items(ADA, from, Holder::Inventory, None, 64).is_ok())
        }
        22 => ("speed", site.world.set_speed(at, rng.choice([0.13, 1.0, 1.0, 2.5, 19.0]).unwrap()).is_ok()),
        23 => ("pause", site.world.set_paused(ADA, at, rng.u8(..4) == 0).is_ok()),
        24..26 => {
            let recipe = catalog.recipe(rng.choice(["m:freeze", "m:melt", "m:flash", "m:warm"]).unwrap()).unwrap();
            let set =
                if rng.bool() { site.world.lock(ADA, at, recipe) } else { site.world.choose(ADA, at, Some(recipe)) };
            ("choose", set.is_ok())
        }
        26 => ("switch", site.world.set_mod_enabled("w", rng.u8(..8) == 0).is_ok()),
        _ => ("tick", !site.tick(rng.u32(1..4)).is_empty()),
    }
}

#[test]
fn every_measured_thing_is_conserved() {
    let (folder, loaders) = (tempfile::tempdir().unwrap(), [loader(false), loader(true)]);
    let (mut outcomes, mut faults) = (BTreeMap::<_, u32>::new(), 0);
    for seed in 0..4 {
        let (mut site, mut rng, mut brought) = (Site::new(&loaders[0]), Rng::with_seed(seed), Sums::default());
        let path = folder.path().join(seed.to_string());
        site.world.save_as(&path).unwrap();
        for number in 1..=2500 {
            let step = if number % 125 > 0 {
                act(&mut site, &mut rng, &mut brought)
            } else {
                faults += site.stats("w").faults;
                let loader = &loaders[rng.usize(..2)];
                if rng.bool() {
                    site.swap_to(loader);
                } else {
                    site.world.save().unwrap();
                    drop(site);
                    site = Site::open(loader, &path);
                }
                ("reload", true)
            };
            let (found, warming) = (census(&site), SPOTS.iter().filter(|&&at| is_warming(&site, at)).count() as i64);
            let place = format!("seed {seed}, step {number}, {step:?}: {found:?} of {brought:?}");
            assert!((0..=warming + brought.perhaps_lost).contains(&(brought.power - found.power)), "{place}");
            if warming == 0 {
                (brought.power, brought.perhaps_lost) = (found.power, 0);
            }
            assert_eq!((found.water, found.pellets), (brought.water, brought.pellets), "{place}");
            *outcomes.entry(step).or_default() += 1;
            let jobs = site.world.state().machines().into_iter().filter_map(|machine| machine.job()?.recipe());
            for recipe in
                ["freeze", "melt", "warm"].into_iter().filter(|name| jobs.clone().any(|id| id.name() == *name))
            {
                *outcomes.entry((recipe, true)).or_default() += 1;
            }
        }
    }
    let successes: Vec<_> = outcomes.iter().filter(|((_, worked), _)| *worked).map(|(_, &count)| count).collect();
    assert!(
        successes.len() == 15 && successes.iter().all(|&count| count >= 20) && faults > 20,
        "{faults}, {outcomes:?}"
    );
}
