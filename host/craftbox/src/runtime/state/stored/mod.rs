//! [`State`] as stored: whole through serde, or as separate records of which only the changed ones need writing.

mod convert;
mod detached;
mod equipment;
mod records;
mod sections;
mod v1;
mod whole;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use records::Changes;
use sections::{Need, Sections};

use super::changes::Record;
use super::schedule::Turn;
use super::storage::Bucket;
use super::{MachineState, Mail, Notice, Place, State};
use crate::runtime::identity::{Identity, IdentityId};
use crate::value::Format;

/// No real world counts this far, and arithmetic on counters below it cannot overflow.
pub(super) const MAX_COUNTER: u64 = 1 << 62;
const HEADER: &str = "header";
const FINGERPRINT: &str = "fingerprint";
const EQUIPMENT: &str = "equipment";
const UNLOCKS: &str = "unlocks";
const MISSED: &str = "missed";
const MAIL: &str = "mail";

/// Stored state that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the saved state is unusable: {0}")]
pub struct StateError(String);

/// All of a state.
#[derive(serde::Serialize, serde::Deserialize)]
struct Stored<'a> {
    header: v1::Header,
    identities: Vec<v1::Identity>,
    machines: Vec<v1::MachineState<'a>>,
    mods: Vec<v1::StoredMod>,
    values: Vec<v1::StoredValue<'a>>,
    /// By the name of the record that they belong to.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sections: BTreeMap<String, Sections>,
}

impl State {
    /// A required section elsewhere needs one here too, since the header alone gives the format.
    fn stored_header(&self, sections: &mut Sections) -> v1::Header {
        let [fingerprint, later_fingerprint] = self.fingerprints;
        sections.put(FINGERPRINT, Need::Optional, &later_fingerprint);
        sections.put(EQUIPMENT, Need::Required, &self.is_extended);
        v1::Header {
            format: Format(if sections.has_required() { 2 } else { 1 }),
            seed: self.seed,
            tick: self.tick,
            next_serial: self.next_serial,
            next_turn: self.next_turn,
            fingerprint,
        }
    }

    fn stored_identity(&self, id: IdentityId, sections: &mut Sections) -> Option<v1::Identity> {
        sections.put(UNLOCKS, Need::Required, &self.unlocked(id).collect::<Vec<_>>());
        Some(self.identities.get(&id)?.stored())
    }

    fn stored_mod(&self, id: &Arc<str>, sections: &mut Sections) -> Option<v1::StoredMod> {
        let state = self.mods.get(id)?;
        sections.put(MISSED, Need::Optional, &state.missed);
        sections.put(MAIL, Need::Optional, &state.mail);
        Some(v1::StoredMod {
            id: id.clone(),
            version: state.version.clone(),
            draws: state.draws,
            backlog: state.backlog.iter().map(Notice::stored).collect(),
            timers: state.bucket.timers.clone(),
        })
    }

    fn restore(stored: Stored<'_>) -> Result<Self, StateError> {
        let Stored { header, identities, mut machines, mods, values, mut sections } = stored;
        let v1::Header { format: _, seed, tick, next_serial, next_turn, fingerprint } = header;
        let counters = machines.iter().map(|machine| machine.crafts).chain(mods.iter().map(|each| each.draws));
        if counters.chain([tick, next_serial, next_turn]).any(|counter| counter > MAX_COUNTER) {
            return Err(StateError("a counter is impossibly large".into()));
        }
        let own = sections.entry(HEADER.into()).or_default();
        let (fingerprints, is_extended) = ([fingerprint, own.take(FINGERPRINT)?], own.take(EQUIPMENT)?);
        let mut state = Self { tick, next_serial, next_turn, fingerprints, is_extended, ..Self::new(seed) };
        for identity in identities {
            if let Some(own) = sections.get_mut(&Record::Identity(identity.id).name()) {
                state.unlocks.insert(identity.id, own.take(UNLOCKS)?);
            }
            if let Some(twice) = state.identities.insert(identity.id, Identity::restored(identity)?.into()) {
                return Err(StateError(format!("the identity {} is there twice", twice.id)));
            }
        }
        state.restore_mods(mods, values, &mut sections)?;

        // Those that were placed together then lie together.
        machines.sort_by_cached_key(|machine| machine.serial);
        let mut turns = Vec::new();
        for machine in machines {
            if machine.serial >= next_serial
                || state.machines.has_serial(machine.serial)
                || state.machine(&machine.key).is_some()
            {
                return Err(StateError(format!("the machine {} has another's key or serial", machine.key)));
            }
            let own = (!sections.is_empty()).then(|| sections.remove(&Record::Machine(machine.serial).name()));
            let (mut own, turn) = (own.flatten().unwrap_or_default(), machine.wake_at);
            let place = state.insert(MachineState::restored_with(machine, &mut own)?);
            turns.extend(turn.map(|turn| (turn, place)));
            own.finish()?;
        }
        state.restore_turns(turns)?;
        sections.into_values().try_for_each(Sections::finish)?;
        Ok(state)
    }

    fn restore_mods(
        &mut self,
        mods: Vec<v1::StoredMod>,
        values: Vec<v1::StoredValue<'_>>,
        sections: &mut BTreeMap<String, Sections>,
    ) -> Result<(), StateError> {
        let mut buckets = BTreeMap::<_, Bucket>::new();
        for v1::StoredMod { id, version, draws, backlog, timers } in mods {
            let own = sections.entry(Record::Mod(id.clone()).name()).or_default();
            let missed: usize = own.take(MISSED)?;
            let restored = self.mods.entry(id.clone()).or_default();
            restored.mail = own.take::<Mail>(MAIL)?.recounted();
            (restored.version, restored.draws, restored.missed) = (version, draws, missed.min(backlog.len()));
            restored.backlog = backlog.into_iter().map(Notice::restored).collect::<Result<_, _>>()?;
            buckets.entry(id).or_default().timers = timers;
        }
        for (id, key, value) in values {
            buckets.entry(id).or_default().values.insert(key, value.into_owned());
        }
        for (id, bucket) in buckets {
            let restored = self.mods.entry(id).or_default();
            restored.remember(&bucket, None);
            restored.bucket = Arc::new(bucket);
        }
        Ok(())
    }

    fn restore_turns(&mut self, mut turns: Vec<(Turn, Place)>) -> Result<(), StateError> {
        turns.sort_unstable();
        let mut last = None;
        for (turn, place) in turns {
            if turn.1 >= self.next_turn || last.replace(turn) == Some(turn) {
                let key = self.machine_at(place).map(|machine| machine.key.to_string()).unwrap_or_default();
                return Err(StateError(format!("the machine {key} has another's turn")));
            }
            self.schedule.upcoming.insert(turn, place);
        }
        Ok(())
    }
}
