//! The game's resources and components.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use craftbox::{
    Context, IdentityId, MachineKey, MachineSlots, Ownership, Runtime, SaveId, SaveTables, SlotSource, Stack, State,
};

pub const PLOTS: usize = 16;
pub const BAG_SLOTS: usize = 36;

/// All that is craftbox's.
#[derive(Resource)]
pub struct Mods {
    pub runtime: Runtime,
    pub state: State,
    pub tables: SaveTables,
}

/// The block in each plot, by the save's integers, which never change their meaning.
#[derive(Resource)]
pub struct Field(pub [u16; PLOTS]);

/// An `Entity` does not outlive a run, so a machine's key is its plot.
#[derive(Resource, Default)]
pub struct StationsByKey(pub HashMap<MachineKey, Entity>);

#[derive(Component)]
pub struct Farmer {
    pub id: IdentityId,
    pub bag: Vec<Option<Stack>>,
}

#[derive(Component)]
pub struct Creature(pub SaveId);

/// A machine in a plot.
#[derive(Component)]
pub struct Station {
    pub plot: u8,
    pub ownership: Ownership,
    pub width: usize,
    pub inputs: Vec<Option<Stack>>,
    pub outputs: Vec<Option<Stack>>,
}

impl Station {
    pub fn key(&self) -> MachineKey {
        u64::from(self.plot).into()
    }

    pub fn context(&self) -> Context {
        Context::new().at([self.plot.into(), 0, 0]).owned(self.ownership).machine(self.key())
    }
}

#[derive(SystemParam)]
pub struct Stations<'w, 's> {
    by_key: Res<'w, StationsByKey>,
    all: Query<'w, 's, &'static mut Station>,
}

impl SlotSource for Stations<'_, '_> {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        let station = self.all.get_mut(*self.by_key.0.get(key)?).ok()?.into_inner();
        let context = station.context();
        Some(MachineSlots::new(&mut station.inputs, &mut station.outputs, context))
    }
}
