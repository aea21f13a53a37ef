//! The sections that hold a machine's equipment and its job's work.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sections::{Need, Sections};
use super::{MAX_COUNTER, StateError};
use crate::runtime::state::Equipment;
use crate::runtime::state::tanks::InTank;
use crate::runtime::state::work::{Draw, Pace, Work};
use crate::value::{Id, NamedStack, SPEEDS};

const TANKS: &str = "tanks";
const SLOT_GROUPS: &str = "slot-groups";
const SPEED: &str = "speed";
const PAUSED: &str = "paused";
const BONUS: &str = "bonus";
const WORK: &str = "work";

/// Positional, like every stored form, so a later field needs a section of its own.
#[derive(PartialEq, Serialize, Deserialize)]
struct StoredWork {
    total: u64,
    done: u64,
    since: u64,
    until: u64,
    /// The rate, the draw and the bonus.
    pace: [u64; 3],
    spare: u64,
    draws: Vec<StoredDraw>,
    gives: Vec<InTank>,
    needs: Vec<InTank>,
    yields: Vec<InTank>,
    bonus_outputs: Vec<NamedStack>,
    bonus_yields: Vec<InTank>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredDraw {
    tank: Arc<str>,
    kind: Arc<str>,
    ids: Arc<[Id]>,
    per_work: u64,
    per_tick: u64,
    credit: u64,
}

impl Equipment {
    pub(super) fn store(&self, sections: &mut Sections) {
        let Self { tanks, groups, speed, is_paused, bonus } = self;
        sections.put(TANKS, Need::Required, &tanks.iter().collect::<Vec<_>>());
        sections.put(SLOT_GROUPS, Need::Required, groups);
        sections.put(SPEED, Need::Required, speed);
        sections.put(PAUSED, Need::Required, is_paused);
        sections.put(BONUS, Need::Required, bonus);
    }

    pub(super) fn restore(sections: &mut Sections) -> Result<Self, StateError> {
        let speed: Option<f64> = sections.take(SPEED)?;
        if speed.is_some_and(|speed| !SPEEDS.contains(&speed)) {
            return Err(StateError("a machine has an impossible speed".into()));
        }
        Ok(Self {
            tanks: sections.take::<Vec<InTank>>(TANKS)?.into_iter().collect(),
            groups: sections.take(SLOT_GROUPS)?,
            speed,
            is_paused: sections.take(PAUSED)?,
            bonus: sections.take(BONUS)?,
        })
    }
}

impl Work {
    pub(super) fn store(&self, sections: &mut Sections) {
        let Self { total, done, since, until, pace, spare, draws, gives, needs, yields, bonus_outputs, bonus_yields } =
            self.clone();
        let Pace { rate, draw, bonus } = pace;
        let draws = draws.into_iter().map(|Draw { tank, kind, ids, per_work, per_tick, credit }| StoredDraw {
            tank,
            kind,
            ids,
            per_work,
            per_tick,
            credit,
        });
        let (pace, draws) = ([rate, draw, bonus], draws.collect());
        let stored = StoredWork {
            total,
            done,
            since,
            until,
            pace,
            spare,
            draws,
            gives,
            needs,
            yields,
            bonus_outputs,
            bonus_yields,
        };
        sections.put(WORK, Need::Required, &Some(stored));
    }

    pub(super) fn restore(sections: &mut Sections) -> Result<Option<Self>, StateError> {
        let Some(stored) = sections.take(WORK)? else { return Ok(None) };
        let StoredWork {
            total,
            done,
            since,
            until,
            pace,
            spare,
            draws,
            gives,
            needs,
            yields,
            bonus_outputs,
            bonus_yields,
        } = stored;
        let [rate, draw, bonus] = pace;
        if rate == 0 || done > total || since > until || total.max(until) > MAX_COUNTER {
            return Err(StateError("a job contradicts itself".into()));
        }
        let draws = draws.into_iter().map(|StoredDraw { tank, kind, ids, per_work, per_tick, credit }| Draw {
            tank,
            kind,
            ids,
            per_work,
            per_tick,
            credit,
        });
        let (pace, draws) = (Pace { rate, draw, bonus }, draws.collect());
        Ok(Some(Self {
            total,
            done,
            since,
            until,
            pace,
            spare,
            draws,
            gives,
            needs,
            yields,
            bonus_outputs,
            bonus_yields,
        }))
    }
}
