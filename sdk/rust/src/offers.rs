//! What a mod offers to players and to other mods.

use std::rc::Rc;

use crate::data::Data;
use crate::dispatch::register;
use crate::wit::registry as wit;

/// Registers a command, with one line of help. `run` gets the words that follow its name, and answers with text for the
/// player. After an error, nothing that it did takes effect. This is for `init`.
pub fn command(name: &str, help: &str, run: impl Fn(&[String]) -> Result<String, String> + 'static) {
    register(|callbacks| callbacks.commands.push((name.into(), Rc::new(run))));
    wit::add_command(name, help);
}

/// Offers a function to the mods that depend on this one, which reach it with [`context::call`](crate::context::call).
/// `answer` gets the calling mod's id and its arguments. It may read storage, but not write it. This is for `init`.
pub fn offer(name: &str, answer: impl Fn(&str, &Data) -> Result<Data, String> + 'static) {
    register(|callbacks| callbacks.functions.push((name.into(), Rc::new(answer))));
    wit::add_function(name);
}

/// The mod's own events, to which any mod can [subscribe](crate::hooks::on_event).
pub mod events {
    use crate::data::{Data, lower_data};
    use crate::wit;

    /// Declares one. This is for `init`.
    pub fn declare(id: &str) {
        wit::registry::add_event(id);
    }

    /// Sends one, if the call's writes take effect. Its subscribers hear of it in the next tick.
    pub fn emit(id: &str, arguments: Data) {
        wit::events::emit(id, &lower_data(arguments));
    }
}
