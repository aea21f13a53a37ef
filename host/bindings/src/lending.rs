//! Lends a game's own slots to the runtime.

use craftbox::{MachineKey, MachineSlots, SlotSource, Stack};
use foldhash::HashMap;

use crate::content::Content;
use crate::error::{Error, Result};
use crate::plain::Slot;
use crate::site::Site;

/// How a tick reaches the slots of the machines that have something to do.
pub trait Lender {
    /// Adds the machine's inputs and then its outputs to `slots`. Says `false` if the machine is not loaded.
    fn read(&mut self, key: u64, slots: &mut Vec<Slot>) -> Result<bool>;

    /// Stores what has become of the slots that were read last. It must not fail, or items would be made or lost.
    fn write(&mut self, slots: &[Slot]);
}

/// One machine at a time is lent, and is given back before the next.
pub(crate) struct Lending<'a> {
    lender: &'a mut dyn Lender,
    content: &'a Content,
    sites: &'a HashMap<u64, Site>,
    slots: Vec<Slot>,
    stacks: Vec<Option<Stack>>,
    failure: Option<Error>,
}

impl<'a> Lending<'a> {
    pub fn new(lender: &'a mut dyn Lender, content: &'a Content, sites: &'a HashMap<u64, Site>) -> Self {
        Self { lender, content, sites, slots: Vec::new(), stacks: Vec::new(), failure: None }
    }

    /// Gives the first failure, if there was one.
    pub fn end(mut self) -> Result<()> {
        self.give_back();
        self.failure.map_or(Ok(()), Err)
    }

    fn give_back(&mut self) {
        if !self.stacks.is_empty() {
            self.slots.clear();
            self.slots.extend(self.stacks.drain(..).map(|stack| self.content.slot(stack.as_ref())));
            self.lender.write(&self.slots);
        }
    }

    fn borrow(&mut self, key: u64, site: &Site) -> Result<bool> {
        self.slots.clear();
        if !self.lender.read(key, &mut self.slots)? {
            return Ok(false);
        }
        site.check_count(key, self.slots.len())?;
        for &slot in &self.slots {
            self.stacks.push(self.content.stack(slot)?);
        }
        Ok(true)
    }
}

impl SlotSource for Lending<'_> {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        self.give_back();
        let &MachineKey::Number(key) = key else { return None };
        let site = self.sites.get(&key)?;
        // A block with tanks alone has nothing to lend.
        if site.inputs + site.outputs > 0 {
            match self.borrow(key, site) {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => {
                    self.stacks.clear();
                    self.failure.get_or_insert(error);
                    return None;
                }
            }
        }
        let (inputs, outputs) = self.stacks.split_at_mut(site.inputs);
        Some(MachineSlots::new(inputs, outputs, site.context(key, None)))
    }
}
