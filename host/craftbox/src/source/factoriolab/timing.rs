//! Turns seconds into whole ticks without changing any rate.
//!
//! A third of a second is no whole number of ticks. But 20 ticks of work at three times the speed are just that, so
//! machines that share recipes, however indirectly, get one factor for their speeds and their recipes' ticks.

use std::collections::BTreeMap;

use super::crafts::Craft;
use super::gaps::Gap;
use super::number::{common_factor, count, is_whole};
use super::reader::Reader;
use super::workers::Workers;
use crate::value::SPEEDS;

pub(super) const TICKS_PER_SECOND: f64 = 20.0;
const MAX_FACTOR: u32 = 240;
/// Less than a tick in ten minutes.
const TOLERANCE: f64 = 5e-5;

/// The factor of each thing that is a machine, by its place.
pub(super) struct Timing(Vec<f64>);

fn head_of(heads: &mut [usize], mut machine: usize) -> usize {
    while heads[machine] != machine {
        heads[machine] = heads[heads[machine]];
        machine = heads[machine];
    }
    machine
}

impl Timing {
    pub fn new(things: usize, workers: &Workers<'_>, crafts: &[Craft<'_>]) -> Self {
        let (mut heads, running) = (Vec::from_iter(0..things), crafts.iter().filter(|craft| !craft.is_guide_only));
        for pair in running.clone().flat_map(|craft| craft.producers.windows(2)) {
            let head = head_of(&mut heads, pair[1]);
            heads[head] = head_of(&mut heads, pair[0]);
        }
        let (mut times, mut fastest) = (BTreeMap::<_, Vec<_>>::new(), vec![0f64; things]);
        for (craft, &machine) in running.filter_map(|craft| Some((craft, craft.producers.first()?))) {
            times.entry(head_of(&mut heads, machine)).or_default().push(craft.seconds * TICKS_PER_SECOND);
        }
        for (&machine, worker) in workers {
            let head = head_of(&mut heads, machine);
            fastest[head] = fastest[head].max(worker.speed);
        }
        let mut factors = vec![1; things];
        for (head, times) in times {
            let most = ((SPEEDS.end() / fastest[head]) as u32).clamp(1, MAX_FACTOR);
            factors[head] = common_factor(&times, most, TOLERANCE).unwrap_or(most);
        }
        Self((0..things).map(|thing| factors[head_of(&mut heads, thing)].into()).collect())
    }

    pub fn factor(&self, machine: usize) -> f64 {
        self.0[machine]
    }

    pub fn ticks(&self, craft: &Craft<'_>, reader: &mut Reader<'_>) -> u32 {
        let factor = craft.producers.first().filter(|_| !craft.is_guide_only).map_or(1.0, |&first| self.factor(first));
        let exact = craft.seconds * TICKS_PER_SECOND * factor;
        let ticks = u32::try_from(count(exact));
        let is_rounded = exact == 0.0 || ticks.is_err() || !is_whole(exact, TOLERANCE);
        reader.gaps.add_if(is_rounded, Gap::RoundedTime, &craft.name);
        ticks.unwrap_or(u32::MAX)
    }
}
