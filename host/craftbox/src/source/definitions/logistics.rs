//! Definitions of movers and conduits, and of where they may reach.

use super::{ITEM, Name};

/// What a block moves by itself, for [`EntryDef::mover`](crate::EntryDef::mover) or
/// [`MachineDef::mover`](crate::MachineDef::mover).
///
/// A face is `up`, `down`, `north`, `south`, `east` or `west`; or `front`, `back`, `left` or `right`, which turn with the
/// block. `sides` is the four that are not up or down, `all` is all six, and `self` is the block itself.
///
/// ```
/// # use craftbox::{Definitions, MoverDef};
/// # let mut game = Definitions::new();
/// game.block("hopper").mover("drop", MoverDef::new(4).from("up").to("down").every(8));
/// ```
#[derive(Debug, Clone, Hash)]
#[must_use]
pub struct MoverDef {
    pub(crate) kind: Name,
    pub(crate) from: Vec<Name>,
    pub(crate) to: Vec<Name>,
    pub(crate) amount: u64,
    pub(crate) every: u32,
    pub(crate) filter: Vec<Name>,
    pub(crate) except: Vec<Name>,
}

impl MoverDef {
    /// It moves up to `amount` items in every tick.
    pub fn new(amount: u64) -> Self {
        let (from, to, filter, except) = Default::default();
        Self { kind: ITEM.into(), from, to, amount, every: 1, filter, except }
    }

    /// Has it move things of a [measured](crate::KindDef::measured) kind, in place of items.
    pub fn kind(self, kind: &str) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// Adds a face from which it takes. Without any, it takes from its own block.
    pub fn from(mut self, face: &str) -> Self {
        self.from.push(face.into());
        self
    }

    /// Adds a face to which it gives. Without any, it gives to its own block.
    pub fn to(mut self, face: &str) -> Self {
        self.to.push(face.into());
        self
    }

    /// Has it move only once in so many ticks.
    pub fn every(self, ticks: u32) -> Self {
        Self { every: ticks, ..self }
    }

    /// Lets it move this thing, or those of this `#tag`. Without any filter it moves anything of its kind.
    pub fn filter(mut self, id: &str) -> Self {
        self.filter.push(id.into());
        self
    }

    /// Keeps it from moving this thing, or those of this `#tag`.
    pub fn except(mut self, id: &str) -> Self {
        self.except.push(id.into());
        self
    }
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct ConduitDef {
    pub kind: Name,
    pub rate: u64,
}

/// A block's part in moving things.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct LogisticsDef {
    pub movers: Vec<(Name, MoverDef)>,
    pub conduit: Option<ConduitDef>,
    /// Parts of the block, each with the faces through which it may be reached.
    pub faces: Vec<(Name, Vec<Name>)>,
}

impl LogisticsDef {
    pub fn add_faces(&mut self, part: &str, faces: impl IntoIterator<Item = impl Into<String>>) {
        self.faces.push((part.into(), faces.into_iter().map(|face| face.into().into()).collect()));
    }
}
