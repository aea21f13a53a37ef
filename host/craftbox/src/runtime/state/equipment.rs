//! What lasts of a machine's tanks, slot groups and controls.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::tanks::Tanks;
use super::work::{ONE, Pace};
use crate::catalog::{Catalog, Item, Machine, Recipe, Shares, SlotGroup};
use crate::runtime::stop::Stop;
use crate::value::{Id, NamedStack, SPEEDS, SlotRole, Stack};

pub(crate) type GroupSlots = Vec<Option<NamedStack>>;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Equipment {
    pub tanks: Tanks,
    /// A group that its machine no longer has keeps what it holds.
    pub groups: BTreeMap<Arc<str>, GroupSlots>,
    /// What the game multiplies its speed by.
    pub speed: Option<f64>,
    pub is_paused: bool,
    /// The millionths of a free craft that upgrades have earned, and on which recipe.
    pub bonus: Option<(Id, u64)>,
}

pub(crate) fn take_from(slot: &mut Option<NamedStack>, count: u32) {
    *slot = slot.take().and_then(|held| {
        let count = NonZeroU32::new(held.count.get().saturating_sub(count))?;
        Some(NamedStack { count, ..held })
    });
}

impl Equipment {
    /// The slots of a group whose items count, each with its item.
    pub fn usable<'a>(&self, catalog: &'a Catalog, group: &SlotGroup) -> Vec<(usize, &'a Item)> {
        let slots = self.groups.get(&group.name).into_iter().flatten().take(group.slots).enumerate();
        let items = slots
            .filter_map(|(slot, held)| Some((slot, catalog.item(catalog.item_id(held.as_ref()?.item.as_str())?)?)));
        items.filter(|(_, item)| group.accepts(item)).collect()
    }

    pub fn set_group(&mut self, catalog: &Catalog, name: Arc<str>, slots: &[Option<Stack>]) {
        let filled = &slots[..slots.iter().rposition(Option::is_some).map_or(0, |last| last + 1)];
        let named = filled.iter().map(|slot| slot.as_ref().map(|held| catalog.name_stack(held)));
        self.groups.insert(name, named.collect());
        self.groups.retain(|_, slots| !slots.is_empty());
    }

    pub fn slot_mut(&mut self, group: &str, slot: usize) -> Option<&mut Option<NamedStack>> {
        self.groups.get_mut(group)?.get_mut(slot)
    }

    /// How the machine runs a recipe, or with `None` a processor's craft.
    pub fn pace(&self, catalog: &Catalog, kind: &Machine, recipe: Option<&Recipe>) -> Pace {
        let groups = kind.slot_groups().iter().filter(|group| group.role == SlotRole::Upgrade);
        let upgrades = groups.flat_map(|group| self.usable(catalog, group)).filter_map(|(_, item)| item.upgrade());
        let Shares { speed, draw, bonus } = Shares::of(upgrades, recipe);
        let rate = kind.speed() * self.speed.unwrap_or(1.0) * speed as f64;
        // Rounded up, so that at a third of the speed 20 ticks of work take 60, and not 61.
        Pace { rate: ((rate - 1e-6).ceil() as u64).clamp(1, *SPEEDS.end() as u64 * ONE), draw, bonus }
    }

    /// Wears one tool of each tool group, for one craft.
    pub fn use_tools(&mut self, catalog: &Catalog, kind: &Machine) -> Result<(), Stop> {
        for group in kind.slot_groups().iter().filter(|group| group.role == SlotRole::Tool) {
            let Some(&(slot, item)) = self.usable(catalog, group).first() else {
                return Err(Stop::NoTool(group.name().into()));
            };
            let Some(slot) = self.slot_mut(&group.name, slot).filter(|_| group.wear > 0 && item.max_damage > 0) else {
                continue;
            };
            let Some(tool) = slot else { continue };
            // The damage of a stack is that of the one on top, which is in use.
            let damage = tool.data.damage().saturating_add(group.wear);
            tool.data = tool.data.with_damage(if damage < item.max_damage { damage } else { 0 });
            take_from(slot, u32::from(damage >= item.max_damage));
        }
        Ok(())
    }
}
