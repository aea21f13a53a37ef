//! The game's own save file.

use std::path::{Path, PathBuf};

use bevy_ecs::prelude::*;
use craftbox::{
    IdChangeKind, IdentityId, IdentityKind, Ownership, PackedStack, Runtime, SaveId, SaveTables, State, refit_slots,
};
use serde::{Deserialize, Serialize};

use crate::content::SOIL;
use crate::farm::{Creature, Farmer, Field, Mods, PLOTS, Station, StationsByKey};

type Slots = Vec<Option<PackedStack<SaveId>>>;

#[derive(Serialize, Deserialize)]
struct Save {
    tables: SaveTables,
    state: State,
    field: [u16; PLOTS],
    farmer: IdentityId,
    bag: Slots,
    stations: Vec<SavedStation>,
    creatures: Vec<SaveId>,
}

#[derive(Serialize, Deserialize)]
struct SavedStation {
    plot: u8,
    ownership: Ownership,
    width: usize,
    inputs: Slots,
    outputs: Slots,
}

fn new_farm(runtime: &Runtime) -> Result<Save> {
    let (mut state, tables) = (State::new(1), SaveTables::new(runtime.catalog()));
    let farmer = state.add_identity(IdentityKind::Player, "farmer", None)?;
    Ok(Save { tables, state, field: [SOIL; PLOTS], farmer, bag: vec![], stations: vec![], creatures: vec![] })
}

pub fn open(world: &mut World, mut runtime: Runtime, file: &Path) -> Result {
    let save = if file.try_exists()? { serde_json::from_slice(&std::fs::read(file)?)? } else { new_farm(&runtime)? };
    let (Save { mut tables, mut state, field, farmer, bag, stations, creatures }, catalog) =
        (save, runtime.catalog().clone());
    for found in tables.reconcile(&catalog)?.iter().filter(|found| found.change == IdChangeKind::Missing) {
        println!("kept, though its mod is missing: the {} {}", found.kind, found.id);
    }
    runtime.reconcile(&mut state)?;

    let (mut bag, mut by_key) = (tables.unpack_slots(&catalog, &bag)?, StationsByKey::default());
    for SavedStation { plot, ownership, width, inputs, outputs } in stations {
        let (inputs, outputs) = (tables.unpack_slots(&catalog, &inputs)?, tables.unpack_slots(&catalog, &outputs)?);
        let mut station = Station { plot, ownership, width, inputs, outputs };
        // Its mod may have resized it.
        if let Some(machine) =
            state.machine(&station.key()).and_then(|saved| catalog.machine(saved.machine_id().as_str()))
        {
            let inputs = refit_slots(&mut station.inputs, width, machine.width(), machine.height());
            let outputs = refit_slots(&mut station.outputs, 1, 1, machine.output_slots());
            bag.extend(inputs.into_iter().chain(outputs).map(Some));
            station.width = machine.width();
        }
        by_key.0.insert(station.key(), world.spawn(station).id());
    }
    world.spawn(Farmer { id: farmer, bag });
    world.spawn_batch(creatures.into_iter().map(Creature));
    world.insert_resource(Field(field));
    world.insert_resource(by_key);
    world.insert_resource(Mods { runtime, state, tables });
    Ok(())
}

pub fn write(
    In(file): In<PathBuf>,
    mods: Res<Mods>,
    field: Res<Field>,
    farmer: Single<&Farmer>,
    stations: Query<&Station>,
    creatures: Query<&Creature>,
) -> Result {
    let mut tables = mods.tables.clone();
    let mut pack = |slots| tables.pack_slots(mods.runtime.catalog(), slots);
    let mut saved = Vec::new();
    for station @ &Station { plot, ownership, width, .. } in stations {
        saved.push(SavedStation {
            plot,
            ownership,
            width,
            inputs: pack(&station.inputs)?,
            outputs: pack(&station.outputs)?,
        });
    }
    let (bag, creatures) = (pack(&farmer.bag)?, creatures.iter().map(|creature| creature.0).collect());
    let save =
        Save { tables, state: mods.state.clone(), field: field.0, farmer: farmer.id, bag, stations: saved, creatures };

    // By renaming, so that a crash leaves the old save whole.
    let draft = file.with_added_extension("draft");
    std::fs::write(&draft, serde_json::to_vec(&save)?)?;
    Ok(std::fs::rename(draft, file)?)
}
