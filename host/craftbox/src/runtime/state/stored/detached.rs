//! A detached machine through serde.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::sections::Sections;
use super::{MAX_COUNTER, StateError, v1};
use crate::catalog::Fingerprint;
use crate::runtime::state::{DetachedMachine, MachineState};
use crate::value::Format;

/// Positional, like every stored form. New data goes in the sections.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    format: Format<1>,
    seed: u64,
    tick: u64,
    fingerprints: [Fingerprint; 2],
    item_versions: BTreeMap<String, String>,
    machine: v1::MachineState<'a>,
    sections: Sections,
}

impl Serialize for DetachedMachine {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self { seed, tick, fingerprints, item_versions, machine }, mut sections) = (self, Sections::default());
        let (machine, item_versions) = (machine.stored_with(&mut sections), item_versions.clone());
        Stored {
            format: Format(1),
            seed: *seed,
            tick: *tick,
            fingerprints: *fingerprints,
            item_versions,
            machine,
            sections,
        }
        .serialize(serializer)
    }
}

fn restore(stored: Stored<'_>) -> Result<DetachedMachine, StateError> {
    let Stored { format: _, seed, tick, fingerprints, item_versions, machine, mut sections } = stored;
    if tick.max(machine.crafts) > MAX_COUNTER {
        return Err(StateError("a counter is impossibly large".into()));
    }
    let machine = MachineState::restored_with(machine, &mut sections)?;
    sections.finish()?;
    Ok(DetachedMachine { seed, tick, fingerprints, item_versions, machine })
}

impl<'de> Deserialize<'de> for DetachedMachine {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        restore(Stored::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
