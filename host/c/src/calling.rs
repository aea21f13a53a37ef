//! Handles and operations.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_void};
use std::path::Path;

use craftbox_bindings::{self as layer, Code, Handle};

use crate::outcome::{c_text, ended, keep};
use crate::pointers::{array, give, null, optional_text, text};

thread_local! {
    static ANSWER: RefCell<(CString, Vec<u8>)> = RefCell::default();
}

/// What an operation has given.
#[repr(C)]
pub struct Answer {
    /// Its result as JSON, which is `null` if it has none.
    pub json: *const c_char,
    /// The same, if the result is an integer or a new object's handle. Otherwise 0.
    pub integer: u64,
    /// The result, if it is bytes.
    pub bytes: *const u8,
    /// How many bytes those are.
    pub length: usize,
}

/// The library's version, such as "0.1.0". This text is valid for ever.
#[unsafe(no_mangle)]
pub extern "C" fn craftbox_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes a loader, from which all other objects come. `game` is the path of the game's own content: a folder or a zip with a
/// mod.toml. With null it is the example game `base`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_new_loader(game: *const c_char, loader: *mut Handle) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| unsafe {
        if loader.is_null() {
            return Err(null("loader"));
        }
        give(loader, 0);
        give(loader, layer::new_loader(optional_text(game, "game")?.map(Path::new))?);
        Ok(())
    })
}

/// Ends an object. The objects that were made from it go on working. A world is not saved by this.
#[unsafe(no_mangle)]
pub extern "C" fn craftbox_free(object: Handle) -> Code {
    ended(|| layer::free(object))
}

/// Runs one of an object's operations. `arguments` is a JSON object, or null if there are none. `answer` may be null, unless
/// the operation makes an object. After a failure the answer is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_call(
    object: Handle,
    operation: *const c_char,
    arguments: *const c_char,
    answer: *mut Answer,
) -> Code {
    // SAFETY: by the crate's rule.
    unsafe { craftbox_call_with_bytes(object, operation, arguments, std::ptr::null(), 0, answer) }
}

/// The same for an operation that takes bytes, such as `accept` or `restore`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_call_with_bytes(
    object: Handle,
    operation: *const c_char,
    arguments: *const c_char,
    bytes: *const c_void,
    length: usize,
    answer: *mut Answer,
) -> Code {
    // SAFETY: by the crate's rule.
    ended(|| unsafe {
        give(answer, Answer { json: c"null".as_ptr(), integer: 0, bytes: std::ptr::null(), length: 0 });
        // Copies, because these may be an earlier answer, which a call from a callback would replace.
        let operation = text(operation, "operation")?.to_owned();
        let arguments = optional_text(arguments, "arguments")?.unwrap_or_default().to_owned();
        let bytes = array(bytes.cast::<u8>(), length, "bytes")?.to_vec();

        let layer::Answer { json, bytes } = layer::call(object, &operation, &arguments, &bytes)?;
        let (integer, json) = (json.parse().unwrap_or(0), c_text(json));
        give(answer, Answer { json: json.as_ptr(), integer, bytes: bytes.as_ptr(), length: bytes.len() });
        keep(&ANSWER, (json, bytes));
        Ok(())
    })
}
