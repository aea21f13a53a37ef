//! Level 2: machines that leave with their chunk, and come back.

use std::collections::BTreeMap;

use craftbox::{MachineKey, MachineSlots, RuntimeError, SlotSource, Stack};

use super::factory_records::{Attached, Behind, Forwarded};
use super::{Bytes, Runtime};
use crate::error::Result;
use crate::plain::Slot;
use crate::runtime_save::Chunk;
use crate::site::Site;

/// The slots of the one machine that is being caught up.
struct Lone<'a> {
    key: u64,
    site: &'a Site,
    stacks: &'a mut [Option<Stack>],
}

impl SlotSource for Lone<'_> {
    fn slots(&mut self, _: &MachineKey) -> Option<MachineSlots<'_>> {
        let (inputs, outputs) = self.stacks.split_at_mut(self.site.inputs);
        Some(MachineSlots::new(inputs, outputs, self.site.context(self.key, None)))
    }
}

impl Runtime {
    /// Takes machines out of the runtime, with their jobs, tanks, storage and timers, as bytes for the game to store with a
    /// chunk. Pass the slots of each, by its key, and they are stored too.
    pub fn detach(&mut self, machines: BTreeMap<u64, Vec<Slot>>) -> Result<Bytes> {
        let mut checked = Vec::new();
        for (key, slots) in machines {
            self.site_for(key, &slots)?;
            checked.push((key, self.site(key)?.clone(), self.content.stored_slots(&slots)?));
        }
        let mut chunk = Chunk { versions: self.versions.clone(), machines: BTreeMap::new() };
        for (key, site, slots) in checked {
            chunk.machines.insert(key, (self.runtime.detach(&mut self.state, &key.into())?, site, slots));
            self.sites.remove(&key);
        }
        chunk.to_bytes()
    }

    /// Puts back the machines that `detach` gave, in this runtime or another, whichever mods they were detached with. If it
    /// fails, none is attached. With `catch_up`, each makes up the time for which it was away. `key_offset` is added to
    /// each key, for a runtime in which those are taken.
    pub fn attach(&mut self, chunk: Bytes, catch_up: Option<bool>, key_offset: Option<u64>) -> Result<Attached> {
        let Chunk { versions, machines } = Chunk::from_bytes(&chunk)?;
        let moved = machines.into_iter().map(|(key, machine)| (key.wrapping_add(key_offset.unwrap_or(0)), machine));
        let mut machines: Vec<_> = moved.collect();
        let stacks = machines.iter_mut().flat_map(|(_, (_, _, slots))| slots).flatten();
        self.runtime.migrate_stacks(&self.state, &versions, stacks.map(|stack| (&stack.item, &mut stack.data)))?;
        let detached = machines.iter().map(|(key, (machine, ..))| (*key, machine.clone()));
        self.runtime.attach_all(&mut self.state, &versions, detached)?;

        let mut attached = Attached::default();
        for (key, (machine, mut site, slots)) in machines {
            let mut stacks = self.content.resolved(&slots);
            let spilled = site.refit(&self.content.catalog, machine.machine().machine_id(), Some(&mut stacks));
            attached.spilled.extend((!spilled.is_empty()).then(|| (key, self.content.loose(spilled))));
            if catch_up == Some(true) {
                let away = self.state.current_tick().saturating_sub(machine.detached_at());
                let mut lone = Lone { key, site: &site, stacks: &mut stacks };
                let ticks = self.runtime.fast_forward(&mut self.state, &key.into(), &mut lone, away)?;
                attached.behind.extend((ticks > 0).then_some(Behind { key, position: site.position, ticks }));
            }
            attached.machines.insert(key, self.content.slots(&stacks));
            self.sites.insert(key, site);
        }
        Ok(attached)
    }

    /// Lets so many ticks pass for one machine alone, with nothing going in or out. Crafts that repeat take next to no time.
    pub fn fast_forward(&mut self, key: u64, slots: Vec<Slot>, ticks: u64) -> Result<Forwarded> {
        let site = self.sites.get(&key).ok_or(RuntimeError::UnknownKey(key.into()))?;
        site.check_count(key, slots.len())?;
        let mut stacks: Vec<_> = self.content.stacks(&slots)?;
        let mut lone = Lone { key, site, stacks: &mut stacks };
        let ticks_left = self.runtime.fast_forward(&mut self.state, &key.into(), &mut lone, ticks)?;
        Ok(Forwarded { slots: self.content.slots(&stacks), ticks_left })
    }
}
