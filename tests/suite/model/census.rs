//! Counts every item in a world.

use std::collections::BTreeMap;

use craftbox::NamedStack;

use crate::site::Site;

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

pub fn add(sums: &mut BTreeMap<String, u64>, item: &str, count: u32) {
    worth(item).into_iter().for_each(|(sum, each)| *sums.entry(sum.into()).or_default() += each * u64::from(count));
}

pub fn census(site: &Site) -> BTreeMap<String, u64> {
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
