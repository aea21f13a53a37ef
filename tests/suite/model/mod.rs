//! Long random runs, in which every item is accounted for and nobody gets past a rule.

mod census;
mod measured;
mod rights;

use std::collections::{BTreeMap, BTreeSet};

use census::{add, census};
use craftbox::{Holder, IdentityId, Limits, Loader, Position, Share, WorldError};
use craftbox_tests::guests::{base, example, hooked, probe};
use craftbox_tests::packages::data_mod;
use fastrand::Rng;
use rights::{Rules, STONE};

use crate::site::{ADA, BOB, EVE, Site};

/// Every craft here keeps each of a few sums as it was.
const MILL: &str = r#"
machines.mill = { grid = [2, 1], output_slots = 2, automatic = true, categories = ["c"] }
machines.quern = { grid = [2, 1], output_slots = 1, categories = ["c"] }
[recipes]
cake = { category = "c", structure = "subset", inputs = ["base:milk_bucket"], outputs = ["base:cake"], ticks = 4 }
sugar = { category = "c", structure = "subset", inputs = ["base:cake"], outputs = ["40 base:sugar"] }
roll = { category = "c", structure = "subset", inputs = ["2 base:gravel"], outputs = [{ pool = ["base:flint", "base:clay_ball"] }, "base:iron_nugget"], ticks = 2 }
"#;
const BLOCKS: [&str; 7] = ["chest", "armor_block", "m:mill", "m:quern", "gold_pan:gold_pan", "p:automatic", "p:manual"];
const ORDERS: [&str; 7] =
    ["nothing", "slowly 3", "count", "timer 4", "panic", "count-then panic", "answer take-overflow"];

pub fn loader() -> Loader {
    let mut limits = Limits::default();
    limits.faults = u64::MAX;
    let watcher = hooked("w", &["after-craft", "after-break", "access", "check-inventory", "every"], "");
    let mods = [data_mod("m", "", MILL), example("gold_pan"), example("land_claim"), probe("p", ""), watcher];
    mods.into_iter().fold(base().limits(limits), Loader::mods)
}

/// An action, and how it went.
pub struct Step {
    pub name: &'static str,
    pub who: IdentityId,
    pub at: Position,
    /// For automation, where items were to come from and to go.
    pub route: [Position; 2],
    pub result: Result<(), WorldError>,
}

/// They lie in two columns of land.
fn spot(rng: &mut Rng) -> Position {
    [rng.i32(14..18), rng.i32(0..2), 0]
}

/// One whose job waits for room. That state is rare, and worth a closer look.
fn stuck_machine(site: &Site) -> Option<Position> {
    let machines = site.world.state().machines();
    let stuck = machines.iter().find(|machine| machine.job().is_some_and(|job| job.is_done()))?;
    site.world.position_of(stuck.key())
}

/// One random action. It adds what it brings into the world to `brought`.
pub fn act(site: &mut Site, rng: &mut Rng, brought: &mut BTreeMap<String, u64>) -> Step {
    let at = stuck_machine(site).filter(|_| rng.u8(..3) == 0).unwrap_or_else(|| spot(rng));
    let anyone = rng.choice([ADA, BOB, EVE]).unwrap();
    let route = [if rng.bool() { at } else { spot(rng) }, spot(rng)];
    let owner = site.world.block(at).and_then(|block| block.ownership().owner());
    let who = owner.filter(|_| rng.u8(..5) > 0).unwrap_or(anyone);
    let holder = |rng: &mut Rng, at| if rng.bool() { Holder::Block(at) } else { Holder::Slot(at, rng.usize(..4)) };
    let held: Vec<_> = site.world.inventory(who).unwrap().iter().flatten().map(|stack| stack.item()).collect();
    let grid_at = |site: &Site, at| site.world.block(at).map(|block| block.grid());
    let (catalog, most) = (site.catalog.clone(), rng.u32(1..20));
    let (name, result) = match rng.u8(..48) {
        0..3 => {
            let (order, block) = (rng.choice(ORDERS).unwrap(), rng.choice(BLOCKS).unwrap());
            let plain = rng.choice(["milk_bucket", "9 gravel", "9 gravel", block]).unwrap();
            let stack = if rng.u8(..3) == 0 { site.order(3, order) } else { site.stack(plain) };
            let name = catalog.name_stack(&stack).item;
            ("give", site.world.give(who, &stack).map(|()| add(brought, name.name(), stack.count())))
        }
        3..8 => {
            let (block, grid) = (rng.choice(BLOCKS).unwrap(), grid_at(site, route[1]).filter(|_| rng.bool()));
            ("place", site.world.place(who, catalog.parse_block(block).unwrap(), at, grid).map(drop))
        }
        8 => ("break", site.world.break_block(who, at).map(drop)),
        9..18 => {
            ("insert", site.world.move_items(who, Holder::Inventory, holder(rng, at), rng.choice(held), most).map(drop))
        }
        18..24 => ("take", site.world.move_items(who, holder(rng, at), Holder::Inventory, None, most).map(drop)),
        24..30 => {
            ("automate", site.world.automate(at, holder(rng, route[0]), holder(rng, route[1]), None, most).map(drop))
        }
        30..36 => ("use", site.world.craft(if rng.bool() { who } else { anyone }, at, most).map(drop)),
        36 => ("transfer", site.world.transfer(who, at, rng.choice([Some(anyone), None]).unwrap())),
        37 => {
            let grid = grid_at(site, at).ok_or(WorldError::NoBlock(at));
            ("grid", grid.and_then(|grid| site.world.transfer_grid(who, grid, Some(anyone)).map(drop)))
        }
        38 => ("share", site.world.share(who, at, rng.choice([Share::Faction, Share::Everybody]).unwrap())),
        39 => ("claim", site.world.claim(who, at)),
        40 => ("faction", site.world.set_faction(anyone, rng.bool().then_some("red"))),
        _ => {
            site.world.tick();
            ("tick", Ok(()))
        }
    };
    Step { name, who, at, route, result }
}

/// Places or breaks a column's claim stone, or switches its mod off or on. A save does not keep that switch.
fn meddle(site: &mut Site, rng: &mut Rng, brought: &mut BTreeMap<String, u64>, rules: &mut Rules) -> Step {
    let (at, who) = ([rng.choice([8, 24]).unwrap(), 9, 0], rng.choice([ADA, BOB, EVE]).unwrap());
    let (name, result) = match (rng.u8(..4), site.world.block(at)) {
        (0, _) => {
            rules.claims_count = rng.u8(..3) > 0;
            ("switch", site.world.set_mod_enabled("land_claim", rules.claims_count))
        }
        (1, None) => ("place", site.try_build(who, STONE, at).map(|()| add(brought, "claim_stone", 1))),
        _ => ("break", site.world.break_block(who, at).map(drop)),
    };
    Step { name, who, at, route: [at; 2], result }
}

#[test]
fn nothing_is_lost_doubled_or_stolen() {
    let (loader, mut outcomes, mut faults, mut crafts) = (loader(), BTreeMap::<_, u32>::new(), 0, 0);
    let mut broken = BTreeMap::new();
    for seed in 0..6 {
        let (mut site, mut rng, mut brought) = (Site::new(&loader), Rng::with_seed(seed), BTreeMap::new());
        let mut rules = Rules::new(&site);
        for number in 0..5000 {
            let step = match rng.u8(..30) {
                0 => meddle(&mut site, &mut rng, &mut brought, &mut rules),
                _ => act(&mut site, &mut rng, &mut brought),
            };
            assert_eq!(census(&site), brought, "seed {seed}, step {number}, {}", step.name);
            for rule in rules.broken_by(&step, &site) {
                broken.entry(rule).or_insert_with(|| format!("seed {seed}, step {number}, {}", step.name));
            }
            *outcomes.entry((step.name, step.result.is_ok())).or_default() += 1;
        }
        faults += site.stats("p").faults;
        crafts += site.notes("w").iter().filter(|note| note.starts_with("Some")).count();
    }
    assert!(broken.is_empty(), "{broken:#?}");
    let names: BTreeSet<_> = outcomes.keys().map(|(name, _)| name).collect();
    assert!(names.len() == 14 && outcomes.len() == 25 && outcomes.values().all(|&count| count >= 10), "{outcomes:?}");
    assert!(faults > 20 && crafts > 50, "{faults} faults, {crafts} crafts");
}
