//! Long random runs, in which every item is accounted for.

use std::collections::BTreeMap;

use craftbox::{Holder, Limits, Loader, NamedStack, Position, Share, WorldError};
use craftbox_tests::guests::{base, example, hooked, probe};
use craftbox_tests::packages::data_mod;
use fastrand::Rng;

use crate::site::{ADA, BOB, EVE, Site};

/// Every craft here keeps each of a few sums as it was.
const MILL: &str = r#"
machines.mill = { grid = [2, 1], output_slots = 2, automatic = true, categories = ["c"] }
machines.quern = { grid = [2, 1], output_slots = 1, categories = ["c"] }
[recipes]
cake = { category = "c", structure = "subset", inputs = ["base:milk_bucket"], outputs = ["base:cake"], ticks = 4 }
sugar = { category = "c", structure = "subset", inputs = ["base:cake"], outputs = ["40 base:sugar"] }
roll = { category = "c", structure = "subset", inputs = ["2 base:gravel"], outputs = [{ pool = ["2 base:flint", "2 base:clay_ball"] }], ticks = 2 }
"#;
const BLOCKS: [&str; 7] = ["chest", "armor_block", "m:mill", "m:quern", "gold_pan:gold_pan", "p:automatic", "p:manual"];

/// What one of an item counts for, in which sums.
fn worth(item: &str) -> Vec<(&str, u64)> {
    match item {
        "milk_bucket" => vec![("bucket", 1), ("sugar", 40)],
        "cake" => vec![("sugar", 40)],
        "flint" | "clay_ball" | "sifted_ore" | "iron_nugget" => vec![("gravel", 1)],
        "paper" => vec![("stone", 1)],
        other => vec![(other, 1)],
    }
}

fn add(sums: &mut BTreeMap<String, u64>, item: &str, count: u32) {
    worth(item).into_iter().for_each(|(sum, each)| *sums.entry(sum.into()).or_default() += each * u64::from(count));
}

fn census(site: &Site) -> BTreeMap<String, u64> {
    let (world, mut sums) = (&site.world, BTreeMap::new());
    world.blocks().for_each(|block| add(&mut sums, block.id().name(), 1));
    let in_blocks = world.blocks().flat_map(|block| block.inputs().iter().chain(block.outputs()));
    let carried = world.state().identities().flat_map(|who| world.inventory(who.id()).unwrap());
    let loose =
        in_blocks.chain(carried).flatten().inspect(|stack| assert!(stack.count() <= site.catalog.slot_limit(stack)));
    let in_jobs =
        world.state().machines().into_iter().filter_map(|machine| machine.job()).flat_map(|job| job.held().to_vec());
    for NamedStack { item, count, .. } in loose.map(|stack| site.catalog.name_stack(stack)).chain(in_jobs) {
        add(&mut sums, item.name(), count.get());
    }
    sums
}

pub fn loader() -> Loader {
    let mut limits = Limits::default();
    limits.faults = u64::MAX;
    let watcher = hooked("w", &["after-craft", "after-break", "access", "check-inventory", "every"], "");
    base().limits(limits).mods(data_mod("m", "", MILL)).mods(example("gold_pan")).mods(probe("p", "")).mods(watcher)
}

/// One random action. Gives its name, and adds what it brings into the world to `brought`.
pub fn act(
    site: &mut Site,
    rng: &mut Rng,
    brought: &mut BTreeMap<String, u64>,
) -> (&'static str, Result<(), WorldError>) {
    let spot = |rng: &mut Rng| -> Position { [rng.i32(0..4), rng.i32(0..2), 0] };
    let (at, other, anyone) = (spot(rng), spot(rng), rng.choice([ADA, BOB, EVE]).unwrap());
    let owner = site.world.block(at).and_then(|block| block.ownership().owner());
    let who = owner.filter(|_| rng.u8(..5) > 0).unwrap_or(anyone);
    let holder = |rng: &mut Rng, at| if rng.bool() { Holder::Block(at) } else { Holder::Slot(at, rng.usize(..4)) };
    let held: Vec<_> = site.world.inventory(who).unwrap().iter().flatten().map(|stack| stack.item()).collect();
    let (catalog, most) = (site.catalog.clone(), rng.u32(1..20));
    match rng.u8(..40) {
        0..3 => {
            let order = rng
                .choice([
                    "nothing",
                    "slowly 3",
                    "count",
                    "timer 4",
                    "panic",
                    "count-then panic",
                    "answer take-overflow",
                ])
                .unwrap();
            let plain =
                rng.choice(["milk_bucket", "9 gravel", "9 gravel", BLOCKS[usize::from(most as u8) % 7]]).unwrap();
            let stack = if rng.u8(..3) == 0 { site.order(3, order) } else { site.stack(plain) };
            (
                "give",
                site.world
                    .give(who, &stack)
                    .map(|()| add(brought, catalog.name_stack(&stack).item.name(), stack.count())),
            )
        }
        3..8 => (
            "place",
            site.world.place(who, catalog.parse_block(rng.choice(BLOCKS).unwrap()).unwrap(), at, None).map(drop),
        ),
        8 => ("break", site.world.break_block(who, at).map(drop)),
        9..18 => {
            ("insert", site.world.move_items(who, Holder::Inventory, holder(rng, at), rng.choice(held), most).map(drop))
        }
        18..24 => ("take", site.world.move_items(who, holder(rng, at), Holder::Inventory, None, most).map(drop)),
        24..27 => ("automate", site.world.automate(at, holder(rng, at), holder(rng, other), None, most).map(drop)),
        27..32 => ("use", site.world.craft(who, at, most).map(drop)),
        32 => ("transfer", site.world.transfer(who, at, rng.choice([Some(anyone), None]).unwrap())),
        33 => (
            "grid",
            site.world
                .block(at)
                .map(|b| b.grid())
                .ok_or(WorldError::NoBlock(at))
                .and_then(|g| site.world.transfer_grid(who, g, Some(anyone)).map(drop)),
        ),
        34 => ("share", site.world.share(who, at, Share::Everybody)),
        _ => {
            site.world.tick();
            ("tick", Ok(()))
        }
    }
}

#[test]
fn nothing_is_lost_or_doubled() {
    let (loader, mut outcomes, mut faults, mut crafts) = (loader(), BTreeMap::<_, u32>::new(), 0, 0);
    for seed in 0..4 {
        let (mut site, mut rng, mut brought) = (Site::new(&loader), Rng::with_seed(seed), BTreeMap::new());
        for step in 0..5000 {
            let slots = |site: &Site| site.world.blocks().cloned().collect::<Vec<_>>();
            let before = slots(&site);
            let (action, result) = act(&mut site, &mut rng, &mut brought);
            assert_eq!(census(&site), brought, "seed {seed}, step {step}, {action}");
            assert!(
                result.is_ok() || slots(&site) == before,
                "seed {seed}, step {step}: a failed {action} changed a block"
            );
            *outcomes.entry((action, result.is_ok())).or_default() += 1;
        }
        (faults, crafts) = (
            faults + site.stats("p").faults,
            crafts + site.notes("w").iter().filter(|note| note.starts_with("Some")).count(),
        );
    }
    assert!(outcomes.len() == 21 && outcomes.values().all(|&count| count >= 20), "{outcomes:?}");
    assert!(faults > 20 && crafts > 50, "{faults} faults, {crafts} crafts");
}
