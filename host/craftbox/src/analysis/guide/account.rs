//! Works out how many of one item a tree needs, when steps hand it on to each other.

use super::flows::{Flow, ToolSlot};

/// What one step does with the item.
///
/// A container, such as a bucket, is filled by one step and handed back by a later one. If the first
/// waits until the second needs it, a few go round. So the later step borrows them itself, and the
/// earlier one does not count them.
#[derive(Default)]
pub(super) struct Use {
    pub flow: Flow,
    pub times: u64,
    /// The containers that are filled for each craft.
    pub borrowed: u64,
    /// The most that stand filled besides, because they are filled in batches.
    pub spare: u64,
    /// How many of all that it consumes are borrowed by later steps.
    pub lent: u64,
    /// Whether some of its crafts wait for a later step, so that it hands nothing on before that.
    pub waits: bool,
}

/// A stack of tools that are in use.
pub(super) struct Worn {
    pub count: u64,
    pub damage: u32,
}

pub(super) struct Account {
    /// How many have to be made or brought.
    pub needed: u64,
    /// How many are left as new, if just that many were.
    pub left: u64,
    pub worn: Vec<Worn>,
}

/// `uses` are in the order of the steps. Gives `None` if a total does not fit.
pub(super) fn settle(mut uses: Vec<Use>, max_damage: u32) -> Option<Account> {
    let (mut worn, mut new_tools) = (Vec::new(), Vec::new());
    for each in &mut uses {
        new_tools.push(wear_tools(each, &mut worn, max_damage)?);
    }
    let needed = [true, false].into_iter().filter_map(|go_round| least_supply(&uses, &new_tools, go_round)).min()?;
    let mut left = i128::from(needed);
    for (Use { flow, times, .. }, new_tools) in uses.iter().zip(new_tools) {
        let gain = (i128::from(flow.returned) - i128::from(flow.consumed)).checked_mul((*times).into())?;
        left = left.checked_add(gain)?.checked_sub(new_tools.into())?;
    }
    Some(Account { needed, left: left.try_into().ok()?, worn })
}

/// Uses up worn tools first, and gives the number of new ones that the step starts on.
fn wear_tools(step: &mut Use, worn: &mut Vec<Worn>, max_damage: u32) -> Option<u64> {
    let (mut new_tools, mut in_use) = (0u64, Vec::new());
    for &slot in &step.flow.tools {
        let (ToolSlot { count, wear }, mut crafts) = (slot, step.times);
        if let Some(place) = worn.iter().position(|tool| tool.count == count) {
            let damage = worn.remove(place).damage;
            let lasts = slot.crafts_from(max_damage - damage);
            in_use.extend((crafts < lasts).then(|| Worn { count, damage: damage + crafts as u32 * wear }));
            crafts = crafts.saturating_sub(lasts);
        }
        let lasts = slot.crafts_from(max_damage);
        new_tools = new_tools.checked_add(crafts.div_ceil(lasts).checked_mul(count)?)?;
        in_use.extend((crafts % lasts > 0).then(|| Worn { count, damage: (crafts % lasts) as u32 * wear }));
    }
    // A worn tool will do as a catalyst.
    if step.flow.kept == 1 && !step.waits && !worn.is_empty() {
        step.flow.kept = 0;
    }
    worn.append(&mut in_use);
    Some(new_tools)
}

/// The fewest to start with, so that no step runs short.
fn least_supply(uses: &[Use], new_tools: &[u64], go_round: bool) -> Option<u64> {
    let (mut supply, mut stock, mut reserved) = (0u64, 0u64, 0u64);
    for (step, &new_tools) in uses.iter().zip(new_tools) {
        let (borrowed, spare, lent) = if go_round { (step.borrowed, step.spare, step.lent) } else { (0, 0, 0) };
        let (taken, returned) = (step.flow.consumed.checked_add(borrowed)?, step.flow.returned);
        let lost =
            taken.saturating_sub(returned).checked_mul(step.times)?.saturating_sub(lent).checked_add(new_tools)?;
        let in_hand = spare.checked_add(step.flow.kept + taken.min(returned))?;
        let short = lost.checked_add(in_hand.max(reserved))?.saturating_sub(stock);
        supply = supply.checked_add(short)?;
        stock = stock + short - lost;
        if step.waits {
            reserved = reserved.max(in_hand);
        } else {
            stock = stock.checked_add(returned.saturating_sub(taken).checked_mul(step.times)?)?;
        }
    }
    Some(supply)
}
