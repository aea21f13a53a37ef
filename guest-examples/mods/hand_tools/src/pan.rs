//! A pan sifts the gravel that it is used on, or else one from the inventory, with the Gold Pan's own odds.

use craftbox_sdk::prelude::*;

const GRAVEL: &str = "base:gravel";

pub fn on_use() -> Result<UseOutcome, String> {
    if context::block().is_some_and(|block| block != GRAVEL) {
        return Ok(UseOutcome::Pass);
    }
    let odds = context::call("gold_pan:gravel_odds", Data::new())?;
    let weighted = |(item, weight): (String, Value)| Some((u32::try_from(weight.as_integer()?).ok()?, item));
    let drops: Vec<_> = odds.into_iter().filter_map(weighted).filter(|(weight, _)| *weight > 0).collect();

    // Every drop must fit, or a player with room for only the best could try until it is drawn.
    for (_, item) in &drops {
        sift(item)?;
        world::undo();
    }
    let item = context::draw(&drops).ok_or("gravel gives nothing")?;
    sift(item)?;
    Ok(UseOutcome::Done(format!("found {item}")))
}

fn sift(drop: &str) -> Result<(), String> {
    if let Some((_, at)) = context::block().zip(context::position()) {
        world::break_block(at, Holder::Inventory)?;
    }
    world::take_items(Holder::Inventory, 1, Some(GRAVEL)).map_err(|_| "there is no gravel to pan")?;
    world::give(Holder::Inventory, Stack::new(drop, 1))
}
