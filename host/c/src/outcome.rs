//! What each thread's latest call has given: its error, or the text and arrays of its answer.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::thread::LocalKey;

use craftbox_bindings::{Code, Error, Result};

thread_local! {
    /// The message and the diagnostics.
    static ERROR: RefCell<[CString; 2]> = RefCell::default();
}

/// Messages and JSON have no zero bytes, as both escape them.
pub(crate) fn c_text(text: impl Into<Vec<u8>>) -> CString {
    CString::new(text).unwrap_or_default()
}

/// Keeps a value for the thread, so that pointers into its heap stay valid until it is replaced.
pub(crate) fn keep<T>(place: &'static LocalKey<RefCell<T>>, value: T) {
    // While a thread ends, its storage is gone but C's own destructors may still call. Leaking keeps their pointers valid.
    let mut value = Some(value);
    place.try_with(|kept| value.take().map(|value| kept.replace(value))).ok();
    std::mem::forget(value);
}

#[inline]
pub(crate) fn ended(work: impl FnOnce() -> Result<()>) -> Code {
    work().map_or_else(failed, |()| Code::Ok)
}

#[cold]
fn failed(error: Error) -> Code {
    keep(&ERROR, [c_text(error.message()), c_text(error.diagnostics())]);
    error.code()
}

fn part_of_error(part: usize) -> *const c_char {
    ERROR.try_with(|error| error.borrow()[part].as_ptr()).unwrap_or(c"".as_ptr())
}

/// Why this thread's latest failed call failed, in words that are safe to print. It is never null.
#[unsafe(no_mangle)]
pub extern "C" fn craftbox_error_message() -> *const c_char {
    part_of_error(0)
}

/// After CRAFTBOX_CODE_LOAD_FAILED, every problem that the load found, as a JSON list of Diagnostic records.
#[unsafe(no_mangle)]
pub extern "C" fn craftbox_error_diagnostics() -> *const c_char {
    part_of_error(1)
}
