//! The game's functions, and its log.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};

use craftbox_bindings::{self as layer, Code, Error, Handle, LogLevel};

use crate::outcome::{c_text, ended};
use crate::pointers::{null, text};

/// One of the game's functions, which a mod is calling. `call` is JSON: {"mod_id", "actor", "arguments"}.
///
/// To answer, pass a JSON object to craftbox_reply and return true. To refuse, pass a reason and return false. It runs on the
/// thread that called the library. No callback may throw or jump out of the call.
pub type Function = Option<unsafe extern "C" fn(user: *mut c_void, call: *const c_char) -> bool>;

/// Gets a line that a mod has printed, or a warning of the library's. It may be called on any thread.
pub type Log = Option<unsafe extern "C" fn(user: *mut c_void, level: LogLevel, line: *const c_char)>;

/// Is called once, on any thread, when a callback will never be called again. That includes when registering it fails.
pub type Release = Option<unsafe extern "C" fn(user: *mut c_void)>;

struct User {
    pointer: *mut c_void,
    release: Release,
}

// SAFETY: the library only hands the pointer back, and the header says on which threads.
unsafe impl Send for User {}
// SAFETY: the same.
unsafe impl Sync for User {}

impl User {
    fn pointer(&self) -> *mut c_void {
        self.pointer
    }
}

impl Drop for User {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: it is the game's own function, with its own pointer.
            unsafe { release(self.pointer) }
        }
    }
}

thread_local! {
    /// One for each function that is running on this thread, the innermost last.
    static REPLIES: RefCell<Vec<Option<String>>> = RefCell::default();
}

/// Declares a function that mods can call, for all that the loader loads from now on. `release` may be null.
///
/// A function may be called while a craft is only being planned, so make it a quick question and not an action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_add_function(
    loader: Handle,
    id: *const c_char,
    function: Function,
    user: *mut c_void,
    release: Release,
) -> Code {
    let user = User { pointer: user, release };
    ended(|| {
        let function = function.ok_or_else(|| null("function"))?;
        let adapted = move |call: &str| {
            REPLIES.with_borrow_mut(|replies| replies.push(None));
            // SAFETY: it is the game's own function, with its own pointer.
            let has_answered = unsafe { function(user.pointer(), c_text(call).as_ptr()) };
            let reply = REPLIES.with_borrow_mut(Vec::pop).flatten();
            match has_answered {
                true => Ok(reply.unwrap_or_else(|| "{}".into())),
                false => Err(reply.unwrap_or_else(|| "the game's function failed".into())),
            }
        };
        // SAFETY: by the crate's rule.
        layer::add_function(loader, unsafe { text(id, "id") }?, Box::new(adapted))
    })
}

/// Inside a craftbox_function, sets its answer or its reason to refuse. The text is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_reply(reply: *const c_char) -> Code {
    ended(|| {
        // SAFETY: by the crate's rule.
        let reply = unsafe { text(reply, "reply") }?;
        let set = REPLIES.try_with(|replies| replies.borrow_mut().last_mut().map(|last| *last = Some(reply.into())));
        set.ok()
            .flatten()
            .ok_or_else(|| Error::new(Code::NotPossible, "no function of the game is running on this thread"))
    })
}

/// Sets the log of the whole process, or with null removes it. Without one, nothing is printed. `release` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn craftbox_set_log(log: Log, user: *mut c_void, release: Release) {
    let user = User { pointer: user, release };
    layer::set_log(log.map(|log| -> Box<layer::Log> {
        // SAFETY: it is the game's own function, with its own pointer.
        Box::new(move |level, line| unsafe { log(user.pointer(), level, c_text(line).as_ptr()) })
    }));
}
