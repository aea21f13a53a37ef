//! Asking the host. Functions that take or give no nested values are the WIT's own.

/// What is the same in every call, `init` included.
pub mod environment {
    use crate::data::{Value, lift_value};
    use crate::wit::environment as wit;
    pub use crate::wit::environment::{asset, mod_id, mod_version};

    /// A setting from `[settings]` in `mod.toml`, or the game's override of it.
    pub fn setting(name: &str) -> Option<Value> {
        lift_value(wit::setting(name))
    }
}

/// Questions about what the mods registered. Not for `init`.
pub mod catalog {
    use crate::craft::Stack;
    use crate::data::{Value, lift_value};
    use crate::wit::catalog as wit;
    pub use crate::wit::catalog::{has_tag, is_among, max_damage, max_stack, tag_items};

    /// A property of an entry of the registry `kind`: `item`, `block` or one of the game's.
    pub fn property(kind: &str, id: &str, name: &str) -> Option<Value> {
        lift_value(wit::property(kind, id, name))
    }

    /// A processor's [odds](crate::Processor::odds) with every mod's edits, ready for
    /// [`context::draw`](crate::context::draw). They are the same in every call, so they may be kept.
    pub fn odds(id: &str) -> Vec<(u32, Stack)> {
        wit::odds(id).into_iter().map(|(weight, stack)| (weight, Stack::lift(stack))).collect()
    }
}

/// What the present call is about. Not for `init`.
pub mod context {
    use crate::craft::Slots;
    use crate::data::{Data, Value, lift_data, lift_value, lower_data};
    use crate::wit::context as wit;
    pub use crate::wit::context::{actor, block, builder, owner, pass, position, random, tick, wait};

    /// One of the machine's slot groups.
    pub fn slot_group(name: &str) -> Option<Slots> {
        wit::slot_group(name).map(Slots::lift)
    }

    /// One of the machine's parameters.
    pub fn parameter(name: &str) -> Option<Value> {
        lift_value(wit::parameter(name))
    }

    /// One of `choices`, drawn by weight with one call of [`random`]. `None` if no weight is above 0.
    pub fn draw<T>(choices: &[(u32, T)]) -> Option<&T> {
        let total = choices.iter().map(|&(weight, _)| u64::from(weight)).sum();
        let mut roll = (total > 0).then(|| random(total))?;
        for (weight, choice) in choices {
            match roll.checked_sub((*weight).into()) {
                Some(rest) => roll = rest,
                None => return Some(choice),
            }
        }
        None
    }

    /// Calls a function of the game, or of a mod that this one depends on, by its full id.
    pub fn call(function: &str, arguments: Data) -> Result<Data, String> {
        wit::call(function, &lower_data(arguments)).map(lift_data)
    }
}

/// Values that are saved with the world. Not for `init`.
///
/// A processor's or handler's writes take effect only if its craft does.
pub mod storage {
    use crate::Scope;
    use crate::data::{Value, lift_value, lower_value};
    use crate::wit::storage as wit;
    pub use crate::wit::storage::{keys, remove};

    /// The value at `key`.
    pub fn get(scope: Scope, key: &str) -> Option<Value> {
        lift_value(wit::get(scope, key))
    }

    /// Sets the value at `key`.
    pub fn set(scope: Scope, key: &str, value: impl Into<Value>) {
        wit::set(scope, key, &lower_value(value));
    }
}

/// One-off timers, which run [`hooks::on_timer`](crate::hooks::on_timer). Not for `init`.
pub mod timers {
    pub use crate::wit::timers::{cancel, start};
}

/// The tanks of the machine or block that the call is about. Not for `init`.
///
/// Only a processor or a handler may drain and fill them, and that takes effect only if its craft does.
pub mod tanks {
    pub use crate::wit::tanks::{Level, drain, fill, get, names};
}
