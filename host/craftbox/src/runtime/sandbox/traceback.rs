//! Where a script was when its call failed.

use wasmtime::{Store, WasmCoreDump};

use super::host::Host;
use crate::source::package::Scripts;
use crate::value::{Origin, excerpt};

const MAX_FRAMES: usize = 32;
const MAX_TEXT_BYTES: usize = 16 << 10;
/// Finding a line or a function's name takes time in proportion to the function's size.
const WHEREABOUTS_FUEL: u64 = 20_000_000;

/// An exception that the script did not catch.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct ScriptError {
    pub is_syntax_error: bool,
    pub message: String,
    pub frames: String,
}

/// The innermost line of the mod's own, and all of its frames.
pub(super) fn of(error: &wasmtime::Error, store: &mut Store<Host>, scripts: &Scripts) -> (Origin, Vec<String>) {
    let text = match error.downcast_ref::<ScriptError>() {
        Some(error) => error.frames.clone(),
        None => whereabouts(error, store).unwrap_or_default(),
    };
    let (mut origin, mut frames) = (Origin::default(), Vec::new());
    for frame in text.lines() {
        let mut parts = frame.splitn(3, '\t');
        let (path, line) = (parts.next().unwrap_or_default(), parts.next().and_then(|line| line.parse().ok()));
        let (Some(file), Some(line), true) = (scripts.get(path), line, frames.len() < MAX_FRAMES) else { continue };
        origin.0.get_or_insert_with(|| file.shown.line(line));
        let frame = match parts.next().unwrap_or_default() {
            "" => format!("{path}:{line}"),
            function => format!("{function} ({path}:{line})"),
        };
        frames.push(excerpt(&frame, 300));
    }
    (origin, frames)
}

/// A component that has trapped refuses every call, but its core instance can still read its own memory.
fn whereabouts(error: &wasmtime::Error, store: &mut Store<Host>) -> Option<String> {
    let instances = error.downcast_ref::<WasmCoreDump>()?.instances();
    let (function, memory) = instances.iter().find_map(|instance| {
        let function = instance.get_typed_func::<(), u32>(&mut *store, "craftbox_whereabouts").ok()?;
        Some((function, instance.get_memory(&mut *store, "memory")?))
    })?;
    store.set_fuel(WHEREABOUTS_FUEL).ok()?;
    let address = function.call(&mut *store, ()).ok()?;
    let text = memory.data(&*store).get(address as usize..)?.iter().take(MAX_TEXT_BYTES);
    Some(String::from_utf8_lossy(&text.copied().take_while(|&byte| byte != 0).collect::<Vec<_>>()).into())
}
