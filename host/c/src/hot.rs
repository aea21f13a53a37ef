//! The calls that take integers and arrays.

use std::cell::RefCell;
use std::ffi::c_void;

use craftbox_bindings::{Code, Error, Handle, Lender, Result, Slot, TankLevel, TickEvent, hot};

use crate::outcome::{ended, keep};
use crate::pointers::{array, give, give_back};

thread_local! {
    static EVENTS: RefCell<Vec<TickEvent>> = RefCell::default();
}

/// Lends a tick the slots of the machine `key`: its inputs, followed by its outputs.
///
/// Set `slots` and `count`, and return true. The library changes the array in place, before it calls this again or the tick
/// ends. Leave `slots` null for a machine that is not loaded. Return false if something has gone wrong.
pub type Lend =
    Option<unsafe extern "C" fn(user: *mut c_void, key: u64, slots: *mut *mut Slot, count: *mut usize) -> bool>;

struct CallbackLender {
    lend: Lend,
    user: *mut c_void,
    lent: *mut Slot,
}

impl Lender for CallbackLender {
    fn read(&mut self, key: u64, slots: &mut Vec<Slot>) -> Result<bool> {
        let mut count = 0;
        self.lent = std::ptr::null_mut();
        // SAFETY: it is the game's own function, with its own pointer.
        if !self.lend.is_some_and(|lend| unsafe { lend(self.user, key, &mut self.lent, &mut count) }) {
            return Err(Error::new(
                Code::CallbackFailed,
                format!("the callback failed to lend the slots of machine {key}"),
            ));
        }
        if self.lent.is_null() {
            return Ok(false);
        }
        // SAFETY: by the crate's rule.
        slots.extend(unsafe { array(self.lent, count, "slots") }?);
        Ok(true)
    }

    fn write(&mut self, slots: &[Slot]) {
        // SAFETY: the layer writes as many as it has read.
        unsafe { give_back(self.lent, slots) }
    }
}

/// Finds the recipe that a kind of machine makes of its input slots, which are its grid row by row. `recipe` becomes the
/// recipe's number, or -1 if there is none. It calls no mod, and allocates nothing for grids of up to 81 slots.
///
/// Here and below, a pointer for a result may be null if you do not want it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_find(
    catalog: Handle,
    machine: u32,
    inputs: *const Slot,
    count: usize,
    recipe: *mut i32,
) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| unsafe {
        let found = hot::find(catalog, machine, array(inputs, count, "inputs")?)?;
        give(recipe, found.map_or(-1, |number| number as i32));
        Ok(())
    })
}

/// Uses a machine up to `times` times. `slots` are its inputs followed by its outputs, and are changed in place. `actor` points
/// to the id of who is acting, and is null for a stranger. `crafts` becomes how many crafts were made or started, which is 0
/// if the inputs give nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_craft(
    runtime: Handle,
    key: u64,
    slots: *mut Slot,
    count: usize,
    actor: *const u64,
    times: u32,
    crafts: *mut u32,
) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| unsafe {
        let actor = (!actor.is_null()).then(|| actor.read_unaligned());
        let (made, changed) = hot::craft(runtime, key, array(slots, count, "slots")?.into(), actor, times)?;
        give_back(slots, &changed);
        give(crafts, made);
        Ok(())
    })
}

/// Has the next tick look at a machine. Call it whenever the game has changed the machine's slots.
#[unsafe(no_mangle)]
pub extern "C" fn craftbox_wake(runtime: Handle, key: u64) -> Code {
    ended(|| hot::wake(runtime, key))
}

/// Advances a runtime or a world by one tick, and gives what the machines did. For a world, `lend` is null.
///
/// If `lend` fails or gives bad slots, the tick is finished without that machine, which then sleeps until it is woken.
/// The call fails, and its events come with those of the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_tick(
    runtime_or_world: Handle,
    lend: Lend,
    user: *mut c_void,
    events: *mut *const TickEvent,
    count: *mut usize,
) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| unsafe {
        give(count, 0);
        let mut lender = CallbackLender { lend, user, lent: std::ptr::null_mut() };
        let happened = hot::tick(runtime_or_world, lend.map(|_| &mut lender as &mut dyn Lender))?;
        give(events, happened.as_ptr());
        give(count, happened.len());
        keep(&EVENTS, happened);
        Ok(())
    })
}

/// Gives how much of a machine's job is done, from 0 to 1, or -1 if it has no job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_progress(runtime_or_world: Handle, key: u64, progress: *mut f64) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| hot::progress(runtime_or_world, key).map(|done| unsafe { give(progress, done.unwrap_or(-1.0)) }))
}

/// Gives what is in one of a machine's tanks. They are counted from 0, in the order of their definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_level(runtime_or_world: Handle, key: u64, tank: u32, level: *mut TankLevel) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| hot::level(runtime_or_world, key, tank).map(|found| unsafe { give(level, found) }))
}

/// Puts as much of a fluid or an energy as fits into a machine's tanks. The operation `thing_number` gives `thing`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_fill(runtime: Handle, key: u64, thing: u32, amount: u64, moved: *mut u64) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| hot::fill(runtime, key, thing, amount).map(|amount| unsafe { give(moved, amount) }))
}

/// Takes up to `amount` of it out of a machine's tanks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_drain(runtime: Handle, key: u64, thing: u32, amount: u64, moved: *mut u64) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| hot::drain(runtime, key, thing, amount).map(|amount| unsafe { give(moved, amount) }))
}
