//! Which damage an item can have.

use super::data::{DAMAGE_KEY, Data, Value};

impl Data {
    /// The value at `craftbox:damage`, whatever its type.
    pub(crate) fn written_damage(&self) -> Option<&Value> {
        self.get(DAMAGE_KEY)
    }

    /// What is wrong with the damage, for an item that breaks at `max`. It follows the word "with".
    pub(crate) fn damage_flaw(&self, max: u32) -> Option<String> {
        match *self.written_damage()? {
            Value::Integer(damage) if damage < 0 => Some(format!("a damage of {damage}, which is negative")),
            Value::Integer(damage) if damage > max.into() => {
                Some(format!("a damage of {damage}, which is above its maximum of {max}"))
            }
            Value::Integer(_) => None,
            _ => Some("a damage that is not an integer".into()),
        }
    }

    /// A copy with the nearest damage that such an item can have.
    pub(crate) fn with_damage_within(&self, max: u32) -> Self {
        self.with_damage(self.damage().min(max))
    }
}
