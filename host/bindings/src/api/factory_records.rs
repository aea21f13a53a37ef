//! What the operations of a large factory give. A record may gain fields.

use std::collections::BTreeMap;

use craftbox::{Id, IdentityId, MachineKey, Position};
use serde::Serialize;

use super::records::{ItemStack, Quantity};
use crate::content::Content;
use crate::plain::Slot;

/// News of one machine.
#[derive(Serialize, Default)]
pub struct Activity {
    /// The machine's key.
    pub key: u64,
    /// Where it is, if it has a position.
    pub position: Option<Position>,
    /// `working`, `made`, `ran-dry` or `stopped`. A later release may add words.
    pub kind: String,
    /// For `made`: the recipe, unless a processor planned the craft.
    pub recipe: Option<Id>,
    /// For `made`: the items of one craft.
    pub items: Vec<ItemStack>,
    /// For `made`: what one craft puts in tanks.
    pub amounts: Vec<Quantity>,
    /// For `made`: how many such crafts there were.
    pub times: u64,
    /// For `stopped`: a word for why, such as `no-power`.
    pub stop: Option<String>,
    /// The same in a sentence for the player.
    pub cause: Option<String>,
}

impl Activity {
    pub(super) fn all(
        news: Vec<(MachineKey, craftbox::Activity)>,
        content: &Content,
        position_of: impl Fn(u64) -> Option<Position>,
    ) -> Vec<Self> {
        let plain = |(key, activity)| {
            let MachineKey::Number(key) = key else { return None };
            let of_kind = |kind: &str| Self { key, position: position_of(key), kind: kind.into(), ..Self::default() };
            Some(match activity {
                craftbox::Activity::Working => of_kind("working"),
                craftbox::Activity::RanDry => of_kind("ran-dry"),
                craftbox::Activity::Made { products, times, .. } => Self {
                    recipe: products.recipe.clone(),
                    items: products.items.iter().cloned().map(Into::into).collect(),
                    amounts: products.amounts.iter().map(Into::into).collect(),
                    times,
                    ..of_kind("made")
                },
                craftbox::Activity::Stopped(stop) => {
                    let cause = content.say(&stop.phrase()).unwrap_or_else(|| stop.to_string());
                    Self { stop: Some(stop.code().into()), cause: Some(cause), ..of_kind("stopped") }
                }
                _ => return None,
            })
        };
        news.into_iter().filter_map(plain).collect()
    }
}

/// Where a machine wants some of a stack.
#[derive(Serialize)]
pub struct Want {
    /// The name of a slot group, unless it is for the inputs.
    pub group: Option<String>,
    /// Which slot of those, counted from 0.
    pub slot: usize,
    /// How many. It may want more after that.
    pub count: u32,
}

impl From<craftbox::Want> for Want {
    fn from(craftbox::Want { group, slot, count, .. }: craftbox::Want) -> Self {
        Self { group: group.map(|name| name.to_string()), slot, count }
    }
}

/// Crafts of one recipe that wait in a machine's queue.
#[derive(Serialize)]
pub struct Order {
    /// What to make.
    pub recipe: Id,
    /// How many crafts have yet to start.
    pub times: u32,
    /// Who has asked for them.
    pub actor: Option<IdentityId>,
}

impl From<&craftbox::Order> for Order {
    fn from(order: &craftbox::Order) -> Self {
        Self { recipe: order.recipe.clone(), times: order.times.get(), actor: order.actor }
    }
}

/// The slots of machines that have been attached.
#[derive(Serialize, Default)]
pub struct Attached {
    /// The slots of each machine, by its key, in the shape that the machine has now.
    pub machines: BTreeMap<u64, Vec<Slot>>,
    /// The stacks that no longer fit, for each machine that has shrunk. Give them to the player.
    pub spilled: BTreeMap<u64, Vec<Slot>>,
    /// The machines that could not be caught up all the way.
    pub behind: Vec<Behind>,
}

/// A machine that has yet to make up some time. Pass that to `fast_forward` after the next tick, or drop it.
#[derive(Serialize)]
pub struct Behind {
    /// The machine's key.
    pub key: u64,
    /// Where it is, if it has a position.
    pub position: Option<Position>,
    /// How many ticks are left.
    pub ticks: u64,
}

/// A machine's slots after time has passed for it.
#[derive(Serialize)]
pub struct Forwarded {
    /// The slots.
    pub slots: Vec<Slot>,
    /// The ticks that it did not get to. That is 0 unless a mod has run out of time.
    pub ticks_left: u64,
}

/// What loading a region has done.
#[derive(Serialize)]
pub struct LoadedRegion {
    /// How many blocks have come back.
    pub blocks: usize,
    /// The machines that could not be caught up all the way.
    pub behind: Vec<Behind>,
}
