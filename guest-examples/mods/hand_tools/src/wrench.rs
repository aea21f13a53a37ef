//! Used on a block, a wrench turns it or picks it up. Used alone, it switches between the two.

use craftbox_sdk::hooks::ItemUse;
use craftbox_sdk::prelude::*;

pub const USES: u32 = 200;
const LIFTS: &str = "hand_tools:lifts";

/// Each `?` may refuse the use, and the requests before it are then taken back.
pub fn on_use(used: &ItemUse) -> Result<UseOutcome, String> {
    let (hand, mut wrench) = (Holder::InventorySlot(used.slot), Stack { count: 1, ..used.held.clone() });
    let lifts = wrench.data.contains_key(LIFTS);
    let Some((block, at)) = context::block().zip(context::position()) else {
        wrench.data.remove(LIFTS);
        world::take_items(hand, 1, None)?;
        world::give(hand, if lifts { wrench } else { wrench.with(LIFTS, true) })?;
        return Ok(UseOutcome::Done(
            if lifts { "the wrench now turns blocks" } else { "the wrench now picks up blocks" }.into(),
        ));
    };

    world::take_items(hand, 1, None)?;
    let damage = wrench.damage().saturating_add(1);
    if damage < USES {
        world::give(hand, wrench.with_damage(damage))?;
    }
    if lifts {
        world::break_block(at, Holder::Inventory)?;
        return Ok(UseOutcome::Done(format!("picked up {block}")));
    }
    let facing =
        used.face.or_else(|| world::block_at(at).map(|block| next(block.facing))).ok_or("it is out of reach")?;
    world::turn_block(at, facing)?;
    Ok(UseOutcome::Done(format!("{block} now faces {}", facing.name())))
}

fn next(facing: Face) -> Face {
    match facing {
        Face::North => Face::East,
        Face::East => Face::South,
        Face::South => Face::West,
        Face::West => Face::Up,
        Face::Up => Face::Down,
        Face::Down => Face::North,
    }
}
