//! The arithmetic of a job that has a speed, draws or gives.
//!
//! Nothing is done tick by tick. A job knows how far it had got at one moment, and up to which tick its tanks can
//! keep it going. Whoever looks at it, or changes anything about it, first works out the ticks in between. Work is
//! counted in millionths of a tick, and every sum comes out the same however the time is divided.

use std::sync::Arc;

use super::tanks::{InTank, Tanks};
use crate::catalog::Tank;
use crate::runtime::stop::{Shortage, Stop};
use crate::value::{Id, NamedStack, Quantity};

pub(crate) const ONE: u64 = 1_000_000;
/// A draw is an amount times two counts of millionths.
const DRAW_UNIT: u128 = ONE as u128 * ONE as u128;

/// In millionths.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pace {
    /// The work done in a tick.
    pub rate: u64,
    /// What all draws are multiplied by.
    pub draw: u64,
    /// The share of a free craft that a whole job earns.
    pub bonus: u64,
}

impl Pace {
    pub const PLAIN: Self = Self { rate: ONE, draw: ONE, bonus: 0 };
}

/// All that a job takes from one tank as it goes.
#[derive(Debug, Clone)]
pub(crate) struct Draw {
    pub tank: Arc<str>,
    pub kind: Arc<str>,
    /// Sorted.
    pub ids: Arc<[Id]>,
    /// The recipe's, for each tick of work.
    pub per_work: u64,
    /// The machine's, for each tick of time.
    pub per_tick: u64,
    /// The part of a unit that has been taken and not yet used.
    pub credit: u64,
}

impl Draw {
    pub fn accepts(&self, thing: &Quantity) -> bool {
        self.kind == thing.kind && self.ids.binary_search(&thing.id).is_ok()
    }

    fn held(&self, tanks: &Tanks) -> u64 {
        tanks.get(&self.tank).filter(|held| self.accepts(held)).map_or(0, |held| held.amount)
    }

    /// The whole units that a stretch takes, and the credit after it.
    fn cost(&self, Stretch { work, ticks }: Stretch, multiplier: u64) -> (u64, u64) {
        let by_time = (u128::from(self.per_tick) * u128::from(ticks)).saturating_mul(ONE.into());
        let exact =
            by_time.saturating_add(u128::from(self.per_work) * u128::from(work)).saturating_mul(multiplier.into());
        let whole = exact.saturating_sub(self.credit.into()).div_ceil(DRAW_UNIT);
        let credit = whole.saturating_mul(DRAW_UNIT).saturating_add(self.credit.into()).saturating_sub(exact);
        (whole.try_into().unwrap_or(u64::MAX), credit.try_into().unwrap_or(0))
    }
}

/// Some work, and the time that it takes.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub work: u64,
    pub ticks: u64,
}

#[derive(Debug, Clone)]
pub(crate) struct Work {
    pub total: u64,
    /// As of the tick `since`.
    pub done: u64,
    pub since: u64,
    /// The last tick in which it can work, as things stand.
    pub until: u64,
    pub pace: Pace,
    /// What its last tick could have done besides. A job that follows at once starts with that much done.
    pub spare: u64,
    pub draws: Vec<Draw>,
    /// For each tick of work.
    pub gives: Vec<InTank>,
    /// What it took at its start, and gives back if it is cancelled.
    pub needs: Vec<InTank>,
    /// What it has yet to deliver.
    pub yields: Vec<InTank>,
    /// What each free craft adds.
    pub bonus_outputs: Vec<NamedStack>,
    pub bonus_yields: Vec<InTank>,
}

/// `amount × part ÷ whole`, rounded down.
fn share(amount: u64, part: u64, whole: u64) -> u64 {
    (u128::from(amount) * u128::from(part) / u128::from(whole.max(1))).try_into().unwrap_or(u64::MAX)
}

impl Work {
    pub fn new(ticks: u64, pace: Pace, now: u64) -> Self {
        Self {
            total: ticks.saturating_mul(ONE),
            done: 0,
            since: now,
            until: now,
            pace,
            spare: 0,
            draws: Vec::new(),
            gives: Vec::new(),
            needs: Vec::new(),
            yields: Vec::new(),
            bonus_outputs: Vec::new(),
            bonus_yields: Vec::new(),
        }
    }

    /// Whether a job with only a start and an end would do the same.
    pub fn is_plain(&self) -> bool {
        let lists = [&self.gives, &self.needs, &self.yields];
        self.pace == Pace::PLAIN && self.draws.is_empty() && lists.iter().all(|list| list.is_empty())
    }

    /// Whether it draws or gives anything of a kind as it goes.
    pub fn flows(&self, kind: &str) -> bool {
        self.draws.iter().any(|draw| *draw.kind == *kind) || self.gives.iter().any(|(_, give)| *give.kind == *kind)
    }

    /// What it gives over all of its work, and what it has yet to deliver.
    pub fn amounts_made(&self) -> Vec<Quantity> {
        let given = self.gives.iter().map(|(_, give)| give.with_amount(share(give.amount, self.total, ONE)));
        given.chain(self.yields.iter().map(|(_, thing)| thing.clone())).collect()
    }

    pub fn left(&self) -> u64 {
        self.total - self.done
    }

    pub fn ticks_left(&self) -> u64 {
        self.left().div_ceil(self.pace.rate)
    }

    pub fn next(&self, ticks: u64) -> Stretch {
        Stretch { work: self.pace.rate.saturating_mul(ticks).min(self.left()), ticks }
    }

    fn given(&self, give: &Quantity, work: u64) -> u64 {
        share(give.amount, self.done + work, ONE) - share(give.amount, self.done, ONE)
    }

    /// The draws that the tanks cannot cover, each with how much is missing.
    pub fn lacking<'a>(&'a self, tanks: &'a Tanks, stretch: Stretch) -> impl Iterator<Item = (&'a Draw, u64)> {
        let missing = move |draw: &Draw| draw.cost(stretch, self.pace.draw).0.saturating_sub(draw.held(tanks));
        self.draws.iter().map(move |draw| (draw, missing(draw))).filter(|(_, missing)| *missing > 0)
    }

    fn has_room(&self, tanks: &Tanks, defs: &[Tank], stretch: Stretch) -> bool {
        self.gives.iter().all(|(name, give)| {
            let room = defs.iter().find(|tank| tank.name == *name).map_or(0, |tank| tanks.room(tank, give));
            // Even while it gives less than a unit, the tank must be one that could take it.
            room > 0 && self.given(give, stretch.work) <= room
        })
    }

    pub fn can_do(&self, tanks: &Tanks, defs: &[Tank], stretch: Stretch) -> bool {
        self.has_room(tanks, defs, stretch) && self.lacking(tanks, stretch).next().is_none()
    }

    /// What keeps it from its next tick.
    pub fn obstacle(&self, tanks: &Tanks, defs: &[Tank]) -> Option<Stop> {
        if !self.has_room(tanks, defs, self.next(1)) {
            return Some(Stop::NoRoom);
        }
        let (draw, missing) = self.lacking(tanks, self.next(1)).next()?;
        let (wanted, held) = (draw.ids.iter().take(3).map(Id::as_str).collect::<Vec<_>>(), draw.held(tanks));
        let (wanted, kind) = (wanted.join(" | "), draw.kind.clone());
        Some(Stop::NoPower(Shortage { wanted, kind, needed: held.saturating_add(missing), held }))
    }

    /// For how many ticks it can go on.
    pub fn affordable_ticks(&self, tanks: &Tanks, defs: &[Tank]) -> u64 {
        let (mut possible, mut impossible) = (0, self.ticks_left());
        if self.can_do(tanks, defs, self.next(impossible)) {
            return impossible;
        }
        while possible + 1 < impossible {
            let middle = possible.midpoint(impossible);
            *if self.can_do(tanks, defs, self.next(middle)) { &mut possible } else { &mut impossible } = middle;
        }
        possible
    }

    /// Does a stretch that it [can do](Self::can_do), and gives the bonus that this earns.
    pub fn advance(&mut self, tanks: &mut Tanks, stretch: Stretch) -> u64 {
        for draw in &mut self.draws {
            let (amount, credit) = draw.cost(stretch, self.pace.draw);
            tanks.take(&draw.tank, amount);
            draw.credit = credit;
        }
        for (name, give) in &self.gives {
            tanks.add(name, &give.with_amount(self.given(give, stretch.work)));
        }
        let earned_at = |done| share(self.pace.bonus, done, self.total);
        let earned = earned_at(self.done + stretch.work) - earned_at(self.done);
        self.done += stretch.work;
        earned
    }

    /// Works out the ticks up to `now`, and gives the bonus that they earn.
    pub fn catch_up(&mut self, tanks: &mut Tanks, now: u64) -> u64 {
        let ticks = self.until.min(now).saturating_sub(self.since);
        (self.since, self.until) = (now, self.until.max(now));
        if ticks == 0 {
            return 0;
        }
        self.spare = self.pace.rate.saturating_mul(ticks).saturating_sub(self.left());
        self.advance(tanks, self.next(ticks))
    }
}
