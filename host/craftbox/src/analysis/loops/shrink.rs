//! Takes goods out of a part, and keeps its loops.
//!
//! In a loop, all that is taken of a good is also given. So the steps that touch it can be replaced by
//! each pair of a giver and a taker, and by each giver with the good left over. That is done wherever
//! it leaves no more steps than before. Chains, rings and recycling fold up completely.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::economy::{Economy, SURPLUS};
use super::mixes::{Mixes, Round};
use super::net::Net;
use crate::analysis::budget::Budget;
use crate::value::HashMap;

/// A longer mix would cost the solver more than it saves.
const MAX_GOODS_IN_MIX: usize = 64;
/// Amounts that lie further apart would lose the smaller one to rounding.
const MAX_RATIO: f64 = 1e6;
const COST_OF_CHANGE: usize = 8;

#[derive(Default)]
struct Users {
    /// Some may have been replaced since.
    mixes: Vec<usize>,
    givers: usize,
    takers: usize,
    was_tried: bool,
}

impl Users {
    /// `None` if there would be more pairs than steps.
    fn pairs(&self) -> Option<usize> {
        Some(self.givers.saturating_mul(self.takers)).filter(|&pairs| pairs <= self.givers + self.takers)
    }
}

struct Shrinker<'s> {
    mixes: &'s mut Mixes,
    economy: &'s Economy<'s>,
    is_present: Vec<bool>,
    users: HashMap<usize, Users>,
    /// Goods by their number of pairs, which may be out of date.
    queue: BinaryHeap<Reverse<(usize, usize)>>,
    work: usize,
}

/// Gives the mixes that are left. One that takes nothing is a loop by itself.
pub(super) fn shrink(mixes: &mut Mixes, economy: &Economy<'_>, budget: &mut Budget) -> Vec<usize> {
    let (steps, (users, queue)) = (mixes.len(), Default::default());
    let mut shrinker = Shrinker { mixes, economy, is_present: vec![false; steps], users, queue, work: 0 };
    (0..steps).for_each(|step| shrinker.set_present(step, true));
    // What is left of the budget has to do for the search.
    while let Some(Reverse((pairs, good))) = shrinker.queue.pop().filter(|_| shrinker.work < budget.left() / 2) {
        if let Some(users) = shrinker.users.get_mut(&good)
            && users.pairs() == Some(pairs)
            && !std::mem::replace(&mut users.was_tried, true)
        {
            shrinker.take_out(good);
        }
    }
    budget.charge(shrinker.work);
    (0..shrinker.is_present.len()).filter(|&mix| shrinker.is_present[mix]).collect()
}

impl Shrinker<'_> {
    fn set_present(&mut self, mix: usize, is_present: bool) {
        self.is_present[mix] = is_present;
        for &(good, amount) in self.mixes.net(mix).changes().iter().filter(|change| change.0 != SURPLUS) {
            self.work += COST_OF_CHANGE;
            let users = self.users.entry(good).or_default();
            let count = if amount > 0.0 { &mut users.givers } else { &mut users.takers };
            *count = if is_present { *count + 1 } else { *count - 1 };
            users.mixes.extend(is_present.then_some(mix));
            self.queue.extend(users.pairs().filter(|_| !users.was_tried).map(|pairs| Reverse((pairs, good))));
        }
    }

    fn take_out(&mut self, good: usize) -> Option<()> {
        let old: Vec<_> = self.users[&good].mixes.iter().copied().filter(|&mix| self.is_present[mix]).collect();
        let (givers, takers): (Vec<usize>, Vec<usize>) =
            old.iter().partition(|&&mix| self.mixes.net(mix).amount(good) > 0.0);
        // A strict pile holds no surplus, so a gain has to stay visible before it.
        if takers.iter().any(|&mix| self.mixes.net(mix).gives().any(|good| self.economy.is_strict(good))) {
            return None;
        }
        let mut new = Vec::new();
        for &giver in &givers {
            for &taker in &takers {
                let share = -self.mixes.net(taker).amount(good) / self.mixes.net(giver).amount(good);
                new.push(self.combine(vec![(giver, share), (taker, 1.0)], good)?);
            }
            if !self.economy.is_strict(good) {
                new.push(self.combine(vec![(giver, 1.0)], good)?);
            }
        }
        new.retain(|(net, _)| self.is_of_use(net));
        if new.len() > old.len() {
            return None;
        }
        old.into_iter().for_each(|mix| self.set_present(mix, false));
        for (net, made_of) in new {
            let mix = self.mixes.add(net, made_of);
            self.is_present.push(false);
            self.set_present(mix, true);
        }
        Some(())
    }

    /// Whether it is a loop, or could feed one.
    fn is_of_use(&self, net: &Net) -> bool {
        match net.takes().next() {
            None => net.gives().next().is_some(),
            Some(_) => net.gives().any(|good| good != SURPLUS),
        }
    }

    /// The round's net, scaled so that its largest amount is 1. What is left of `spare` is surplus.
    fn combine(&mut self, mut round: Round, spare: usize) -> Option<(Net, Round)> {
        let changes = round.iter().flat_map(|&(mix, share)| self.mixes.net(mix).times(share));
        let sum = Net::sum(changes.collect());
        self.work += COST_OF_CHANGE * round.iter().map(|&(mix, _)| self.mixes.net(mix).changes().len()).sum::<usize>();
        let sizes = || sum.changes().iter().map(|change| change.1.abs());
        let (least, most) = (sizes().reduce(f64::min).unwrap_or(1.0), sizes().reduce(f64::max).unwrap_or(1.0));
        let changes = sum.times(1.0 / most).map(|(good, amount)| (if good == spare { SURPLUS } else { good }, amount));
        let net = Net::sum(changes.collect());
        round.iter_mut().for_each(|(_, share)| *share /= most);
        let is_handy = net.changes().len() <= MAX_GOODS_IN_MIX && most <= least * MAX_RATIO;
        (is_handy || !self.is_of_use(&net)).then_some((net, round))
    }
}
