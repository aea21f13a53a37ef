//! Built JavaScript mods. Their SDK prints an exception, and their engine then panics to end the call.

use crate::runtime::error::FaultCause;

/// What componentize-qjs calls its engine, in the sections that follow a component's code.
const ENGINE_NAME: &[u8] = b"componentize_qjs_runtime.wasm";
const SEARCHED_BYTES: usize = 128 << 10;

pub(super) fn is_built_js(component: &[u8]) -> bool {
    component.windows(ENGINE_NAME.len()).rev().take(SEARCHED_BYTES).any(|bytes| bytes == ENGINE_NAME)
}

/// Whether a line of standard error starts the engine's report, which tells a mod's author nothing.
pub(super) fn starts_panic(line: &str) -> bool {
    line.starts_with("thread '") && line.contains(" panicked at ")
}

/// Names the exception in place of the instruction that a panic ends in.
pub(super) fn reword(cause: FaultCause, last_words: &[String]) -> FaultCause {
    match cause {
        FaultCause::Trap(text) if text.contains("`unreachable`") && !last_words.is_empty() => {
            FaultCause::Trap("an uncaught exception".into())
        }
        other => other,
    }
}
