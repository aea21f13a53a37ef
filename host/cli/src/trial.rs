//! A machine to try crafts on, outside any world.

use craftbox::{Machine, MachineKey, RuntimeError, State};

pub const KEY: MachineKey = MachineKey::Number(0);

/// Sees to it that the machine at [`KEY`] is free. A job is not waited for: a new machine takes over.
pub fn make_ready(state: &mut State, machine: &Machine) -> Result<(), RuntimeError> {
    if state.machine(&KEY).is_some_and(|present| present.job().is_some()) {
        state.remove_machine(&KEY)?;
    }
    if state.machine(&KEY).is_none() { state.add_machine(KEY, machine) } else { Ok(()) }
}
