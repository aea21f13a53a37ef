//! What happens in a day.

use bevy_ecs::prelude::*;
use craftbox::{Action, Context, Data, Ownership, SaveId, TickEvent, Value};

use crate::TICKS_A_DAY;
use crate::content::SOIL;
use crate::farm::{BAG_SLOTS, Creature, Farmer, Field, Mods, Station, Stations, StationsByKey};

/// The farmer builds each machine that the farm lacks.
pub fn build(
    mut commands: Commands,
    mods: ResMut<Mods>,
    mut field: ResMut<Field>,
    mut by_key: ResMut<StationsByKey>,
    farmer: Single<&Farmer>,
) -> Result {
    let Mods { runtime, state, tables } = mods.into_inner();
    let catalog = runtime.catalog().clone();
    for machine in catalog.machines() {
        let (id, block) = (machine.id(), catalog.parse_block(machine.id().as_str())?);
        let integer = u16::try_from(tables.integer("block", id.as_str())?.0)?;
        let free = field.0.iter().position(|&block| block == SOIL);
        let Some(plot) = free.filter(|_| !field.0.contains(&integer)) else { continue };
        let station = Station {
            plot: plot.try_into()?,
            ownership: Ownership::new(block, farmer.id),
            width: machine.width(),
            inputs: vec![None; machine.input_slots()],
            outputs: vec![None; machine.output_slots()],
        };
        let context = station.context().by(farmer.id);
        if let Err(refusal) = runtime.check_place(state, id, &context) {
            println!("{refusal}");
            continue;
        }
        field.0[plot] = integer;
        state.add_machine(station.key(), machine)?;
        by_key.0.insert(station.key(), commands.spawn(station).id());
        runtime.notify_placed(state, id, &context);
    }
    Ok(())
}

pub fn dawn(mut commands: Commands, mods: ResMut<Mods>) -> Result {
    let Mods { runtime, state, tables } = mods.into_inner();
    let day = Data::new().with("farm:day", i64::try_from(state.current_tick() / TICKS_A_DAY + 1)?)?;
    for answer in runtime.emit(state, "dawn", &day, &Context::new())? {
        if let Some(Ok(kind)) =
            answer.data.get("farm:spawn").and_then(Value::as_text).map(|id| tables.integer("creature", id))
        {
            commands.spawn(Creature(kind));
        }
    }
    Ok(())
}

/// Each machine gets its share of the harvest.
pub fn feed(mods: ResMut<Mods>, field: Res<Field>, farmer: Single<&Farmer>, stations: Query<&mut Station>) -> Result {
    let Mods { runtime, state, tables } = mods.into_inner();
    let wheat = runtime.catalog().parse_stack("4 wheat")?;
    for mut station in stations {
        let block = tables.id("block", SaveId(field.0[usize::from(station.plot)].into()))?;
        if runtime.check_access(state, Action::Insert, block, &station.context().by(farmer.id)).is_ok() {
            runtime.catalog().add_to_slots(&mut station.inputs, &wheat);
            state.wake(&station.key());
        }
    }
    Ok(())
}

pub fn work(mods: ResMut<Mods>, mut stations: Stations) {
    let Mods { runtime, state, .. } = mods.into_inner();
    for event in runtime.tick(state, &mut stations) {
        if let TickEvent::Stalled(plot, error) = event {
            println!("plot {plot} stalled: {error}");
        }
    }
}

/// The farmer takes what the machines have made.
pub fn collect(
    mods: ResMut<Mods>,
    field: Res<Field>,
    mut farmer: Single<&mut Farmer>,
    stations: Query<&mut Station>,
) -> Result {
    let Mods { runtime, state, tables } = mods.into_inner();
    for mut station in stations {
        let block = tables.id("block", SaveId(field.0[usize::from(station.plot)].into()))?;
        let context = station.context().by(farmer.id);
        if runtime.check_access(state, Action::Take, block, &context).is_ok() {
            for slot in &mut station.outputs {
                slot.take_if(|stack| runtime.pick_up(state, &mut farmer.bag, BAG_SLOTS, stack, &context).is_ok());
            }
            state.wake(&station.key());
        }
    }
    Ok(())
}

pub fn report(mods: Res<Mods>, field: Res<Field>, farmer: Single<&Farmer>, creatures: Query<&Creature>) -> Result {
    println!("day {}", mods.state.current_tick() / TICKS_A_DAY);
    for (plot, &block) in (0..).zip(&field.0).filter(|(_, block)| **block != SOIL) {
        let job = mods.state.machine(&plot.into()).and_then(|machine| machine.job());
        let doing = job.map_or("idle".into(), |job| format!("on a job that is due at tick {}", job.done_at()));
        println!("plot {plot}: block {block}, {}, {doing}", mods.tables.id("block", SaveId(block.into()))?);
    }
    for Creature(kind) in creatures {
        println!("creature: {}", mods.tables.id("creature", *kind)?);
    }
    for stack in farmer.bag.iter().flatten().map(|stack| mods.runtime.catalog().name_stack(stack)) {
        println!("bag: {} {}", stack.count, stack.item);
    }
    Ok(())
}
