//! What a block moves by itself.

use crate::wit::registry as wit;

/// A mover, for [`Entry::mover`](crate::Entry::mover) or [`Machine::mover`](crate::Machine::mover).
///
/// A face is `up`, `down`, `north`, `south`, `east` or `west`; or `front`, `back`, `left` or `right`, which turn with the
/// block. `sides` is the four that are not up or down, `all` is all six, and `self` is the block itself.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Mover(pub(crate) wit::Mover);

impl Mover {
    /// It moves up to `amount` items in every tick.
    pub fn new(amount: u64) -> Self {
        let (from, to, filter, except) = Default::default();
        Self(wit::Mover { kind: "item".into(), from, to, amount, every: 1, filter, except })
    }

    /// Has it move things of a measured kind, such as `fluid`, in place of items.
    pub fn kind(self, kind: &str) -> Self {
        Self(wit::Mover { kind: kind.into(), ..self.0 })
    }

    /// Adds a face from which it takes. Without any, it takes from its own block.
    pub fn from(mut self, face: &str) -> Self {
        self.0.from.push(face.into());
        self
    }

    /// Adds a face to which it gives. Without any, it gives to its own block.
    pub fn to(mut self, face: &str) -> Self {
        self.0.to.push(face.into());
        self
    }

    /// Has it move only once in so many ticks.
    pub fn every(self, ticks: u32) -> Self {
        Self(wit::Mover { every: ticks, ..self.0 })
    }

    /// Lets it move this thing, or those of this `#tag`. Without any filter it moves anything of its kind.
    pub fn filter(mut self, id: &str) -> Self {
        self.0.filter.push(id.into());
        self
    }

    /// Keeps it from moving this thing, or those of this `#tag`.
    pub fn except(mut self, id: &str) -> Self {
        self.0.except.push(id.into());
        self
    }
}
