//! [`State`] as stored: whole through serde, or as separate records of which only the changed ones need writing.

mod convert;
mod equipment;
mod records;
mod sections;
mod v1;
mod whole;

use std::collections::BTreeMap;
use std::sync::Arc;

use sections::{Need, Sections};

use super::changes::Record;
use super::storage::Bucket;
use super::{MachineState, Mail, Notice, State};
use crate::runtime::identity::{Identity, IdentityId};
use crate::value::{Format, HashSet};

/// No real world counts this far, and arithmetic on counters below it cannot overflow.
const MAX_COUNTER: u64 = 1 << 62;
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
        let Stored { header, identities, machines, mods, values, mut sections } = stored;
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

        let mut serials = HashSet::default();
        for machine in machines {
            if machine.serial >= next_serial
                || !serials.insert(machine.serial)
                || state.machines.contains_key(&machine.key)
            {
                return Err(StateError(format!("the machine {} has another's key or serial", machine.key)));
            }
            let name = Record::Machine(machine.serial, machine.key.clone()).name();
            let mut own = sections.remove(&name).unwrap_or_default();
            state.restore_machine(MachineState::restored_with(machine, &mut own)?)?;
            own.finish()?;
        }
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

    fn restore_machine(&mut self, machine: MachineState) -> Result<(), StateError> {
        for (id, bucket) in &machine.storage {
            self.mods.entry(id.clone()).or_default().remember(bucket, Some(&machine));
        }
        if machine.wake_at.is_some_and(|at| at.1 >= self.next_turn || !self.schedule.insert(at, machine.key.clone())) {
            return Err(StateError(format!("the machine {} has another's turn", machine.key)));
        }
        self.machines.insert(machine.key.clone(), machine);
        Ok(())
    }
}
