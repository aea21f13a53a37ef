//! What a game does in every frame or tick. These take integers and arrays, where operations take JSON.

use std::mem::ManuallyDrop;

use craftbox::{IdentityId, ItemId, MachineKey, Position, RuntimeError, Stack, State, Ticked};
use smallvec::SmallVec;

use crate::api::{Runtime, World};
use crate::content::Content;
use crate::error::{Error, Result, code_of, contained};
use crate::handles::{self, Kind};
use crate::latest;
use crate::lending::{Lender, Lending};
use crate::plain::{Code, EventKind, Handle, Slot, TankLevel, TickEvent};

/// Grids of up to 9 by 9 stay on the stack.
type Stacks = SmallVec<[Option<Stack>; 81]>;

/// A copy of a machine's slots.
pub type Slots = SmallVec<[Slot; 24]>;

/// The number of the recipe that a machine makes of its input slots.
#[inline]
pub fn find(catalog: Handle, machine: u32, inputs: &[Slot]) -> Result<Option<u32>> {
    contained(|| {
        latest::with_catalog(catalog, |content| {
            let mut grid = ManuallyDrop::new([const { None }; 9]);
            let is_plain = match inputs.as_array::<9>() {
                // With the length known, the loop is unrolled.
                Some(full) => fill_plain_grid(content, full, &mut grid),
                None => fill_plain_grid(content, inputs, &mut grid),
            };
            match is_plain {
                true => find_among(content, machine, &grid[..inputs.len()]),
                false => find_slowly(content, machine, inputs),
            }
        })
    })
}

/// Converts the usual grid, a small one without item data, with no branch on any slot: those are mispredicted half the
/// time, and would cost more than the lookup. Stacks without data own nothing, so they need not be dropped either.
/// It fills the grid in place, because copying what has just been written stalls the processor.
#[inline(always)]
fn fill_plain_grid(content: &Content, inputs: &[Slot], grid: &mut [Option<Stack>; 9]) -> bool {
    let (items, mut any_data, mut of_unknown_items) = (content.items.as_slice(), 0, 0);
    for (cell, slot) in grid.iter_mut().zip(inputs) {
        let item = items.get(slot.item as usize).copied().unwrap_or(ItemId::UNKNOWN);
        any_data |= slot.data;
        of_unknown_items |= if item == ItemId::UNKNOWN { slot.count } else { 0 };
        std::mem::forget(std::mem::replace(cell, Stack::new(item, slot.count)));
    }
    inputs.len() <= grid.len() && any_data | of_unknown_items == 0
}

#[inline(never)]
fn find_slowly(content: &Content, machine: u32, inputs: &[Slot]) -> Result<Option<u32>> {
    find_among(content, machine, &content.stacks::<Stacks>(inputs)?)
}

#[inline]
fn find_among(content: &Content, machine: u32, grid: &[Option<Stack>]) -> Result<Option<u32>> {
    let found = content.catalog.find(content.machine(machine)?, grid)?;
    Ok(found.map(|found| content.recipe_number(found.recipe())))
}

fn with_runtime<R>(handle: Handle, work: impl FnOnce(&mut Runtime) -> Result<R>) -> Result<R> {
    contained(|| handles::write(handle, |runtime| work(runtime).map_err(|error| runtime.content.in_language(error))))
}

fn with_world<R>(handle: Handle, work: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
    contained(|| handles::write(handle, |world| work(world).map_err(|error| world.content.in_language(error))))
}

fn is_world(handle: Handle) -> Result<bool> {
    Ok(handles::kind_of(handle)? == Kind::World)
}

/// Uses a machine up to `times` times, on its inputs followed by its outputs. Gives how many crafts that made or started,
/// and the slots afterwards.
pub fn craft(runtime: Handle, key: u64, slots: Slots, actor: Option<u64>, times: u32) -> Result<(u32, Slots)> {
    with_runtime(runtime, |own| {
        let site = own.site(key)?;
        site.check_count(key, slots.len())?;
        let (context, mut stacks) = (site.context(key, actor.map(IdentityId)), own.content.stacks::<Stacks>(&slots)?);
        let (inputs, outputs) = stacks.split_at_mut(site.inputs);
        let crafts = own.runtime.craft_many(&mut own.state, &key.into(), inputs, outputs, &context, times)?;
        Ok((crafts, own.content.slots(&stacks)))
    })
}

/// Has the next tick look at a machine. Call it whenever the game has changed the machine's slots.
pub fn wake(runtime: Handle, key: u64) -> Result<()> {
    with_runtime(runtime, |own| {
        own.site(key)?;
        own.state.wake(&key.into());
        Ok(())
    })
}

/// Advances a runtime or a world by one tick. A world has its own slots, and needs no `lender`.
///
/// If the lender fails, the tick is finished without that machine, which then sleeps until it is woken. The error is
/// given in place of the events, and those come with the next tick's.
pub fn tick(handle: Handle, lender: Option<&mut dyn Lender>) -> Result<Vec<TickEvent>> {
    if is_world(handle)? {
        return with_world(handle, |World { world, ticking, .. }| {
            let Ticked { events, cut, .. } = world.tick_within(ticking.limit());
            ticking.last_cut = cut;
            Ok(events.iter().filter_map(|event| plain_event(event, |key| world.position_of(&key.into()))).collect())
        });
    }
    with_runtime(handle, |own| {
        let lender =
            lender.ok_or_else(|| Error::new(Code::BadArgument, "a Runtime needs a callback that lends slots"))?;
        let mut lending = Lending::new(lender, &own.content, &own.sites);
        let Ticked { events, cut, .. } = own.runtime.tick_within(&mut own.state, &mut lending, own.ticking.limit());
        own.ticking.last_cut = cut;
        let position_of = |key| own.sites.get(&key)?.position;
        own.unreported.extend(events.iter().filter_map(|event| plain_event(event, position_of)));
        lending.end()?;
        Ok(std::mem::take(&mut own.unreported))
    })
}

fn plain_event(event: &craftbox::TickEvent, position_of: impl Fn(u64) -> Option<Position>) -> Option<TickEvent> {
    let (kind, key, code) = match event {
        craftbox::TickEvent::Started(key) => (EventKind::Started, key, Code::Ok),
        craftbox::TickEvent::Delivered(key) => (EventKind::Delivered, key, Code::Ok),
        craftbox::TickEvent::Stalled(key, cause) => (EventKind::Stalled, key, code_of(cause)),
        _ => return None,
    };
    let &MachineKey::Number(key) = key else { return None };
    Some(TickEvent { key, kind, code, position: position_of(key).unwrap_or_default() })
}

fn has_job(state: &State, key: u64) -> Result<bool> {
    Ok(state.machine(&key.into()).ok_or(RuntimeError::UnknownKey(key.into()))?.job().is_some())
}

/// How much of a machine's job is done, from 0 to 1, in a runtime or a world. `None` if it has no job.
pub fn progress(handle: Handle, key: u64) -> Result<Option<f64>> {
    if is_world(handle)? {
        return with_world(handle, |World { world, .. }| {
            match (has_job(world.state(), key)?, world.position_of(&key.into())) {
                (true, Some(position)) => Ok(world.status(position)?.progress),
                _ => Ok(None),
            }
        });
    }
    with_runtime(handle, |own| match has_job(&own.state, key)? {
        // The status of a job does not depend on the slots.
        true => Ok(own.runtime.status(&own.state, &key.into(), &[], &[], &craftbox::Context::new())?.progress),
        false => Ok(None),
    })
}

/// What is in one of a machine's tanks, in a runtime or a world. Tanks are counted from 0, in the order of their definition.
pub fn level(handle: Handle, key: u64, tank: u32) -> Result<TankLevel> {
    let read = |runtime: &craftbox::Runtime, state: &State, content: &Content| {
        let tanks = runtime.tanks(state, &key.into())?;
        let level = tanks.get(tank as usize).ok_or_else(|| RuntimeError::UnknownTank(tank.to_string()))?;
        let thing = level.id.as_ref().and_then(|id| content.thing_number(&level.kind, id));
        Ok(TankLevel {
            amount: level.amount,
            capacity: level.capacity,
            thing: thing.map_or(-1, |number| number as i32),
        })
    };
    match is_world(handle)? {
        true => with_world(handle, |own| read(own.world.runtime(), own.world.state(), &own.content)),
        false => with_runtime(handle, |own| read(&own.runtime, &own.state, &own.content)),
    }
}

/// Puts as much of a thing as fits into a machine's tanks, and says how much.
pub fn fill(runtime: Handle, key: u64, thing: u32, amount: u64) -> Result<u64> {
    with_runtime(runtime, |own| {
        Ok(own.runtime.fill(&mut own.state, &key.into(), None, &own.content.thing(thing, amount)?)?)
    })
}

/// Takes up to `amount` of a thing out of a machine's tanks, and says how much.
pub fn drain(runtime: Handle, key: u64, thing: u32, amount: u64) -> Result<u64> {
    with_runtime(runtime, |own| {
        Ok(own.runtime.drain(&mut own.state, &key.into(), None, &own.content.thing(thing, amount)?)?)
    })
}
