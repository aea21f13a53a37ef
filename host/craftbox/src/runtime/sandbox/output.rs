//! A guest's standard output and error, as log lines.

use std::sync::Arc;

use super::built_js;
use crate::value::excerpt;

/// A longer line is broken.
const LINE_BYTES: usize = 2000;
/// How much of standard error is kept for a fault's message.
const TAIL_BYTES: usize = 4000;
/// What a line counts for besides its text, so that empty lines are no loophole.
const LINE_COST: u64 = 32;

pub(super) struct Output {
    mod_id: Arc<str>,
    /// The unfinished lines of standard output and standard error.
    lines: [Vec<u8>; 2],
    tail: Vec<u8>,
    limit: u64,
    spent: u64,
    /// The tick that `spent` is for; `None` in `init`.
    tick: Option<u64>,
    pub is_built_js: bool,
    /// Whether the rest of this call's standard error is the JavaScript engine's.
    has_panicked: bool,
}

impl Output {
    pub fn new(mod_id: Arc<str>, limit: u64) -> Self {
        let (lines, tail) = Default::default();
        Self { mod_id, lines, tail, limit, spent: 0, tick: None, is_built_js: false, has_panicked: false }
    }

    pub fn begin_call(&mut self, tick: u64) {
        self.tail.clear();
        self.has_panicked = false;
        if self.tick.replace(tick) != Some(tick) {
            self.spent = 0;
        }
    }

    pub fn write(&mut self, is_error: bool, bytes: &[u8]) {
        if is_error {
            self.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
            self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        }
        for &byte in bytes {
            if self.spent > self.limit {
                return;
            }
            let line = &mut self.lines[usize::from(is_error)];
            line.extend((byte != b'\n').then_some(byte));
            if byte == b'\n' || line.len() == LINE_BYTES {
                self.emit(is_error);
            }
        }
    }

    pub fn flush(&mut self) {
        for is_error in [false, true] {
            if !self.lines[usize::from(is_error)].is_empty() {
                self.emit(is_error);
            }
        }
    }

    fn emit(&mut self, is_error: bool) {
        let line = std::mem::take(&mut self.lines[usize::from(is_error)]);
        let (mod_id, was_over) = (&*self.mod_id, self.spent > self.limit);
        self.spent += LINE_COST + line.len() as u64;
        if self.spent > self.limit {
            if !was_over {
                tracing::warn!(target: "craftbox", mod_id, "over the limit `log_bytes_per_tick`; dropping the rest");
            }
            return;
        }
        let line = excerpt(String::from_utf8_lossy(&line).trim_end(), 3 * LINE_BYTES);
        self.has_panicked |= is_error && self.is_built_js && built_js::starts_panic(&line);
        match is_error {
            true if self.has_panicked => {}
            _ if line.is_empty() => {}
            true => tracing::warn!(target: "craftbox::guest", mod_id, "{line}"),
            false => tracing::info!(target: "craftbox::guest", mod_id, "{line}"),
        }
    }

    /// What the guest last wrote to standard error in this call.
    pub fn last_words(&self) -> Vec<String> {
        let tail = String::from_utf8_lossy(&self.tail);
        // Rust advises an environment variable, and a guest has no environment.
        let lines = tail
            .lines()
            .map(str::trim)
            .take_while(|line| !(self.is_built_js && built_js::starts_panic(line)))
            .filter(|line| !line.is_empty() && !line.starts_with("note: run with `RUST_BACKTRACE"));
        lines.map(|line| excerpt(line, LINE_BYTES)).collect()
    }
}
